//! What glTF and MTL have in common: they list every material, and do without an unusable image.

use super::losses::header_of;
use super::session::{Image, Session};
use super::surface::{Map, Surface};
use crate::Diagnostic;
use crate::diagnostic::{Quoted, code};
use crate::model::Material;

impl<'a> Session<'a> {
    /// One surface for each name, from the definition that a look-up of that name finds.
    pub(super) fn surfaces(&self) -> impl Iterator<Item = Surface<'a>> + use<'a> {
        let compiled = self.compiled;
        let is_found = move |material: &&Material| {
            compiled.material(material.name()).is_some_and(|found| std::ptr::eq(found, *material))
        };
        compiled.materials().filter(is_found).map(Surface::of)
    }

    /// The image of `map`, or `None` once it has been reported as left out.
    pub(super) fn image(&mut self, surface: &Surface<'_>, map: &Map<'_>) -> Option<Image> {
        let material = surface.material;
        let image = self.find_image(material, map.image);
        let report = |reason: &String| {
            let (image, name) = (Quoted(map.image), Quoted(material.name()));
            let message = format!("the image {image} is left out of {name}: {reason}");
            self.report(Diagnostic::new(code::UNUSABLE_IMAGE, header_of(material), message));
        };
        image.inspect_err(report).ok()
    }

    /// One image can serve a material twice, and is still one fault.
    fn report(&mut self, diagnostic: Diagnostic) {
        if self.diagnostics.last() != Some(&diagnostic) {
            self.diagnostics.push(diagnostic);
        }
    }
}

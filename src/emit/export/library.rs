//! Code that the glTF and MTL exporters share. Both list every material, and leave out any image
//! that cannot be used.

use super::losses::header_or_name;
use super::session::{Image, Session};
use crate::Diagnostic;
use crate::base::diagnostic::{Quoted, code};
use crate::compiler::model::{Definition, ResourceKind};
use crate::inspect::surface::{Map, Surface};

impl<'a> Session<'a> {
    /// Returns one surface for each material name, from the definition that a lookup of the name
    /// finds. Materials that do not fit in the memory limit are reported and left out.
    pub(super) fn surfaces(&mut self) -> impl Iterator<Item = Surface<'a>> + use<'a> {
        /// The estimated memory for one material: its JSON tree, its text and its losses.
        const BYTES_PER_MATERIAL: usize = 8 << 10;
        let compiled = self.compiled;
        let is_found = move |material: &&Definition| {
            compiled.registry.referred_to(ResourceKind::Material, material.name()).is_some_and(
                |found| found.span() == material.span() && found.kind() == material.kind(),
            )
        };
        let materials = compiled.definitions().iter().filter(is_found);
        let room = compiled.spare_memory / BYTES_PER_MATERIAL;
        if let Some(first_left_out) = materials.clone().nth(room) {
            let message = format!("the memory limit allows only {room} materials to be exported");
            let help = "this material and those after it are left out; export fewer at a time, or \
                raise the option `limit memory=BYTES`";
            let error = Diagnostic::new(
                code::LIMIT_EXCEEDED,
                header_or_name(first_left_out.span(), first_left_out.name()),
                message,
            );
            self.diagnostics.push(error.with_help(help));
        }
        materials.take(room).filter_map(Surface::of_definition)
    }

    /// Returns the image of `map`. If the image cannot be used, reports that and returns `None`.
    pub(super) fn image(&mut self, surface: &Surface<'_>, map: &Map<'_>) -> Option<Image> {
        let image = self.find_image(&surface.header, map.image);
        image.inspect_err(|reason| self.report_left_out(surface, map.image, reason)).ok()
    }

    pub(super) fn report_left_out(&mut self, surface: &Surface<'_>, image: &str, reason: &str) {
        let (image, name) = (Quoted(image), Quoted(surface.name));
        let message = format!("the image {image} is left out of {name}: {reason}");
        self.report(Diagnostic::new(code::UNUSABLE_IMAGE, surface.header.clone(), message));
    }

    /// Adds a diagnostic unless it repeats the last one, as it does when a material uses the same
    /// bad image twice.
    fn report(&mut self, diagnostic: Diagnostic) {
        if self.diagnostics.last() != Some(&diagnostic) {
            self.diagnostics.push(diagnostic);
        }
    }
}

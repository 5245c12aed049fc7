//! Guesses each texture's role from its sampler's name in the fragment program.

use super::{Map, Surface};
use crate::compiler::model::{ParameterTarget, Pass, ProgramSlot, TextureUnit};

/// The words that mark a colour image. They take priority over the other lists, as in
/// `diffuse_specular.png`.
pub(super) const COLOUR: [&str; 4] = ["diffuse", "albedo", "colo", "decal"];
const NORMALS: [&str; 3] = ["normal", "bump", "nrm"];
const OTHER_DATA: [&str; 7] = ["specular", "gloss", "rough", "metal", "height", "noise", "shadow"];

impl<'a> Surface<'a> {
    /// Returns whether the pass's fragment program reads `unit` as something other than colour. If
    /// the unit holds normals, it also becomes the surface's normal map.
    pub(super) fn take_as_data(&mut self, pass: &'a Pass, unit: &'a TextureUnit) -> bool {
        let Some(program) = pass.program_ref(ProgramSlot::Fragment) else { return false };
        let index = pass.texture_units().iter().position(|other| std::ptr::eq(other, unit));
        let sampler = program.parameters().params().iter().find_map(|parameter| {
            let is_whole_number =
                parameter.value_type().is_some_and(|kind| kind.to_string() == "int");
            match (parameter.target(), parameter.values()) {
                (ParameterTarget::Named(name), &[value]) if is_whole_number => {
                    (Some(value as usize) == index).then_some(name)
                }
                _ => None,
            }
        });
        let image = unit.texture().and_then(|texture| texture.name());
        let names = [sampler, unit.name(), image].into_iter().flatten();
        for (name, is_image) in names.map(|name| (name.to_ascii_lowercase(), Some(name) == image)) {
            let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
            if has(&COLOUR) {
                return false;
            } else if has(&NORMALS) {
                self.normal_map = self.normal_map.or_else(|| Map::of(unit, &mut self.lost));
                return true;
            // Such a word in a file's name proves nothing, since it may be a picture of metal or of
            // rough ground.
            } else if has(&OTHER_DATA) && !is_image {
                self.lose("an image that a program reads as data");
                return true;
            }
        }
        false
    }
}

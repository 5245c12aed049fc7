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
        for name in names {
            let (lower_case, is_image) = (name.to_ascii_lowercase(), Some(name) == image);
            let has = |words: &[&str]| words.iter().any(|word| lower_case.contains(word));
            if has(&COLOUR) {
                return false;
            } else if has(&NORMALS) && (!is_image || is_named_for_normals(name)) {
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

/// Returns whether an image's name marks it as a normal map, as `wall_bump.png` does. A name such
/// as `bumper.png` does not, because there `bump` is only the start of another word.
fn is_named_for_normals(image: &str) -> bool {
    const ENDINGS: [&str; 5] = ["s", "map", "height", "tex", "spec"];
    let lower_case = image.to_ascii_lowercase();
    let found = NORMALS.iter().flat_map(|word| lower_case.match_indices(word));
    found.map(|(start, word)| start + word.len()).any(|end| {
        let (last, rest) = (&image[end - 1..], &image[end..]);
        let is_lower = |text: &str| text.starts_with(|letter: char| letter.is_ascii_lowercase());
        let starts_new_word = !rest.starts_with(|letter: char| letter.is_ascii_alphabetic())
            || (is_lower(last) && !is_lower(rest));
        starts_new_word || ENDINGS.iter().any(|ending| lower_case[end..].starts_with(ending))
    })
}

#[test]
fn a_picture_of_a_bumper_is_not_a_normal_map() {
    let normals = ["wall_NRM.dds", "rocknormalmap.png", "RockBumpHigh.png", "normals2.tga"];
    assert!(normals.into_iter().all(is_named_for_normals));
    assert!(!["bumper.png", "BUMPER.PNG", "bumpy_road.jpg"].into_iter().any(is_named_for_normals));
}

//! `cubic_texture`: a cube map, or six faces.

use super::TextureUnit;
use super::texture::{COMBINED, FACE_SUFFIXES, SEPARATE, Texture, TextureType, with_suffix};
use crate::compiler::model::prelude::*;
use crate::compiler::syntax::quoted;

const CUBE_MODES: Shape = Words(&[COMBINED, SEPARATE]);
pub(super) const CUBE: Shape = Sequence(&[
    Choice(&[
        Text("image"),
        Sequence(&[
            Text("front"),
            Text("back"),
            Text("left"),
            Text("right"),
            Text("up"),
            Text("down"),
        ]),
    ]),
    CUBE_MODES,
]);

pub(super) fn read_cube(unit: &mut TextureUnit, args: &mut Args<'_>) -> Step {
    args.count_in(&[2, 7])?;
    let (words, shares_options) = (args.rest(), args.has(Dialect::shares_texture_options));
    let is_combined = words[words.len() - 1] == COMBINED;
    let content = (unit.content_type, unit.compositor.take());
    let first = args.link()?;
    if words.len() == 2 {
        args.check_room_for_names(&first, FACE_SUFFIXES.len())?;
        let advice = || format!("write `texture {} cubic`", quoted(words[0]));
        if args.deprecate(None, &"`cubic_texture` with one name", &advice) {
            args.offer_safe_fix(&|| {
                vec![Rewrite::Keyword("texture"), Rewrite::Value(1, "cubic".to_owned())]
            });
        }
        if is_combined || args.has(Dialect::cube_maps_are_combined) {
            unit.set_image(Some(first), Some(TextureType::Cubic), shares_options);
        } else {
            unit.set_faces(FACE_SUFFIXES.map(|suffix| with_suffix(&first, suffix)), shares_options);
        }
    } else if is_combined && args.has(Dialect::combined_cube_has_one_image) {
        args.warn(code::IGNORED_VALUE, Some(1), &|| {
            (
                format!("with `{COMBINED}`, OGRE 1.10 uses only the first name"),
                format!("write `{SEPARATE}`, or name one cube map"),
            )
        });
        args.offer_guess(&|| Some(Rewrite::Value(6, SEPARATE.to_owned())));
        unit.set_image(Some(first), Some(TextureType::Cubic), shares_options);
    } else {
        let advice = || format!("write `cubic_texture {} {COMBINED}`", words[..6].join(" "));
        if !is_combined && args.deprecate(Some(6), &format_args!("`{SEPARATE}`"), &advice) {
            args.offer_safe_fix(&|| vec![Rewrite::Value(6, COMBINED.to_owned())]);
        }
        unit.set_faces(
            std::array::from_fn(|face| {
                if face == 0 { first.clone() } else { args.link_to(face, words[face]) }
            }),
            shares_options,
        );
    }
    args.seek(words.len());
    if !args.in_script() {
        (unit.content_type, unit.compositor) = content;
    }
    Ok(())
}

/// Writes the six faces, followed by the mode that keeps all six in the dialect being written.
pub(super) fn write_cube(unit: &TextureUnit, lines: &mut Lines) {
    if let Some(faces) = &unit.cubic_texture {
        for face in faces.all() {
            face.write(lines);
        }
        lines.bare(if lines.dialect().cube_maps_are_combined() { COMBINED } else { SEPARATE });
    }
}

/// Removes the faces. Any texture options are kept for the faces that are set next, but a texture
/// that only marks the unit as a cube is removed too.
pub(super) fn clear_cube(unit: &mut TextureUnit, _: &str) {
    if unit.cubic_texture.take().is_some() {
        unit.texture.take_if(|texture| {
            *texture == Texture { texture_type: TextureType::Cubic, ..Texture::default() }
        });
    }
}

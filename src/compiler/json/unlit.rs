//! The keys of an `unlit` datablock.

use super::images::{Scope, TextureSettings};
use super::reader::{Object, Reader};
use super::tree::{Member, elements_of, member_of, span_of, string_of};
use crate::compiler::model::Colour;
use crate::compiler::model::next::keys::{Field, UNLIT_SLOTS};
use crate::compiler::model::next::{Datablock, UnlitLayer};

pub(super) fn read(
    reader: &mut Reader<'_>,
    scope: &mut Scope<'_, '_>,
    object: &mut Object<'_>,
    datablock: &mut Datablock,
) {
    let Datablock { unlit: Some(unlit), textures, .. } = datablock else { return };
    unlit.diffuse = object.get("diffuse").and_then(|member| colour(reader, member));
    for (layer, slot) in (0..).zip(UNLIT_SLOTS) {
        let Some(member) = object.get(slot) else { continue };
        let inner = string_of(&member.value).map(|_| "texture");
        let Some(mut part) = reader.object_around(member, inner) else { continue };
        let settings = TextureSettings::read(reader, scope, &mut part);
        settings.enter(slot, textures);
        let mut blend_mode = UnlitLayer::default().blend_mode;
        if let Some(member) = part.get("blendmode") {
            reader.field(member, &member.value, Field::Word(&mut blend_mode));
        }
        let animate = part.get("animate").and_then(|member| matrix(reader, member));
        if let Some(texture) = textures.last_mut().filter(|texture| texture.slot == slot) {
            texture.animate = animate;
        }
        let uv = settings.uv_set.unwrap_or(0);
        let with_image = |texture| UnlitLayer { layer, texture, uv, blend_mode };
        unlit.diffuse_maps.extend(settings.image.map(with_image));
        reader.finish(part, |_| None);
    }
}

fn colour(reader: &mut Reader<'_>, member: &Member<'_>) -> Option<Colour> {
    // An object with a `value` is the syntax for `pbs`, which `unlit` does not accept.
    if let Some(inner) = member_of(&member.value, "value") {
        let is_alone = member.value.as_object().is_some_and(|part| part.properties.len() == 1);
        let meant = is_alone.then(|| span_of(reader.source, &inner.value).text().to_owned());
        reader.wrong_type(member, &member.value, "a list of 4 numbers", meant);
        return None;
    }
    let mut colour = Colour::WHITE;
    reader.field(member, &member.value, Field::Numbers(colour.rgba_mut(), 1.0)).then_some(colour)
}

/// Reads a 4×4 matrix. Missing elements are taken from the identity matrix.
fn matrix(reader: &mut Reader<'_>, member: &Member<'_>) -> Option<[[f32; 4]; 4]> {
    if member.value.as_array().is_none() {
        reader.wrong_type(member, &member.value, "a list of 4 rows", None);
        return None;
    }
    let mut rows: [[f32; 4]; 4] =
        std::array::from_fn(|row| std::array::from_fn(|at| f32::from(at == row)));
    for (row, written) in rows.iter_mut().zip(elements_of(&member.value)) {
        match written.as_array() {
            Some(_) => reader.numbers(member, written, row),
            None => reader.wrong_type(member, written, "a list of 4 numbers", None),
        }
    }
    Some(rows)
}

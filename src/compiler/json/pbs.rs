//! The keys of a `pbs` datablock.

use super::images::{Scope, TextureSettings};
use super::reader::{Object, Reader};
use super::tree::{Member, Value, string_of};
use crate::base::diagnostic::code;
use crate::base::sorting::IndirectSort;
use crate::compiler::model::CullHardware;
use crate::compiler::model::next::keys::{Block, Field, PBS_SLOTS};
use crate::compiler::model::next::{
    Blendblock, Datablock, DetailLayer, Macroblock, Pbs, TextureSlot, TransparencyMode, Workflow,
};

/// The keys of a datablock's nested objects, which this module calls parts, in the order in which
/// Ogre-Next reads them.
pub(super) const PARTS: [&str; 20] = [
    "transparency",
    "clear_coat",
    "diffuse",
    "specular",
    "roughness",
    "fresnel",
    "metalness",
    "normal",
    "detail_weight",
    "detail_diffuse0",
    "detail_normal0",
    "detail_diffuse1",
    "detail_normal1",
    "detail_diffuse2",
    "detail_normal2",
    "detail_diffuse3",
    "detail_normal3",
    "emissive",
    "reflection",
    "user_values",
];

/// A misspelling that early versions wrote. Ogre-Next still reads it if `metalness` is absent.
const OLD_METALNESS: &str = "metallness";

const FRESNEL_MODES: [&str; 4] = ["coeff", "ior", "coloured", "coloured_ior"];

/// The state of reading the parts of one datablock.
struct Parts<'a, 'r, 't> {
    reader: &'a mut Reader<'r>,
    pbs: &'a mut Pbs,
    textures: &'a mut Vec<TextureSlot>,
    /// The `texture` key that last set the slot that `specular`, `fresnel` and `metalness` share.
    specular_texture: Option<&'t Member<'t>>,
}

pub(super) fn read<'t>(
    reader: &mut Reader<'_>,
    scope: &mut Scope<'_, '_>,
    object: &mut Object<'t>,
    datablock: &mut Datablock,
) {
    let Datablock { pbs: Some(pbs), textures, .. } = datablock else { return };
    reader.fill(pbs, object, "");
    let mut parts = Parts { reader, pbs, textures, specular_texture: None };
    for name in PARTS {
        let member = object.get(name);
        let member = member.or_else(|| (name == "metalness").then(|| object.get(OLD_METALNESS))?);
        member.into_iter().for_each(|member| parts.read(scope, name, member));
    }
    textures.indirect_sort_by_key(|texture| slot_of(&texture.slot));
    pbs.metalness =
        pbs.fresnel_coeff.first().copied().filter(|_| pbs.workflow == Workflow::Metallic);

    let (is_two_sided, mode) = (pbs.two_sided, pbs.transparency_mode);
    if is_two_sided {
        let cull_mode = datablock.shadow_blocks().0.cull_mode;
        datablock.macroblock.cull_mode = CullHardware::None;
        datablock.shadow_macroblock = Some(Macroblock { cull_mode, ..datablock.macroblock });
    }
    // Transparency changes the blocks only if no blendblock is named, not even an undefined one.
    if object.peek(Blendblock::KEY).is_none() {
        datablock.blend_for(mode);
        if mode == TransparencyMode::Refractive && datablock.macroblock.depth_write {
            (datablock.macroblock.depth_write, datablock.shadow_macroblock) = (false, None);
        }
    }
}

/// Returns the index in [`PBS_SLOTS`] of the part's image, or `None` if it cannot have an image.
fn slot_of(part: &str) -> Option<usize> {
    let part = if matches!(part, "fresnel" | "metalness") { "specular" } else { part };
    PBS_SLOTS.iter().position(|(slot, _)| *slot == part)
}

impl<'t> Parts<'_, '_, 't> {
    fn read(&mut self, scope: &mut Scope<'_, '_>, name: &'static str, member: &'t Member<'t>) {
        let inner = match member.value {
            Value::StringLit(_) => slot_of(name).map(|_| "texture"),
            Value::NumberLit(_) | Value::Array(_) => {
                (!matches!(name, "detail_weight" | "reflection" | "user_values")).then_some("value")
            }
            _ => None,
        };
        let Some(mut part) = self.reader.object_around(member, inner) else { return };
        let has_image = slot_of(name).is_some_and(|slot| self.image(scope, slot, &mut part));
        let layer =
            name.strip_prefix("detail_normal").and_then(|digit| digit.parse::<usize>().ok());
        let replaced = layer.map(|layer| {
            let usual = DetailLayer::default().detail_offset_scale;
            (layer, std::mem::replace(&mut self.pbs.details[layer].detail_offset_scale, usual))
        });
        self.reader.fill(self.pbs, &mut part, name);
        match name {
            "fresnel" => self.fresnel(&mut part),
            "metalness" => self.metalness(&mut part),
            "diffuse" if !has_image => {
                clear_flag_without_image(
                    self.reader,
                    &part,
                    "grayscale",
                    &mut self.pbs.diffuse_map_grayscale,
                );
            }
            "emissive" if !has_image => {
                clear_flag_without_image(self.reader, &part, "lightmap", &mut self.pbs.lightmap);
            }
            _ => {}
        }
        replaced
            .into_iter()
            .for_each(|(layer, before)| self.check_offset_and_scale(member, layer, before));
        self.reader.finish(part, |_| None);
    }

    /// Reads the part's image, sampler and UV set. Returns `true` if the part names an image.
    fn image(&mut self, scope: &mut Scope<'_, '_>, slot: usize, part: &mut Object<'t>) -> bool {
        let (key, settings) = (PBS_SLOTS[slot].0, TextureSettings::read(self.reader, scope, part));
        settings.enter(key, self.textures);
        let (image, uv_set) = self.pbs.slot_mut(slot);
        match (uv_set, settings.uv_set.zip(part.peek("uv"))) {
            (Some(uv_set), Some((written, _))) => *uv_set = written,
            (None, Some((_, member))) => {
                self.reader.sink.report(
                    code::INVALID_VALUE,
                    self.reader.key_span(member),
                    |draft| {
                        draft
                            .with_message("`reflection` cannot have a UV set")
                            .with_help("remove `uv`; Ogre-Next stops loading the group here")
                    },
                );
            }
            (_, None) => {}
        }
        let Some((new, member)) = settings.image.zip(part.peek("texture")) else { return false };
        if key == "specular"
            && let Some(earlier) = self.specular_texture.replace(member)
            && image.as_ref() != Some(&new)
        {
            let why = "`specular`, `fresnel` and `metalness` share one image";
            self.reader.overridden(earlier, member, why);
        }
        *image = Some(new);
        true
    }

    fn fresnel(&mut self, part: &mut Object<'_>) {
        let mode = part.get("mode").and_then(|member| {
            let written = string_of(&member.value);
            match written.map(|word| FRESNEL_MODES.contains(&word)) {
                Some(true) => return written,
                Some(false) => {
                    self.reader.unknown_word(member, &member.value, &FRESNEL_MODES, "coeff", None);
                }
                None => self.reader.wrong_type(member, &member.value, "a string", None),
            }
            None
        });
        let (mode, Some(member)) = (mode.unwrap_or_default(), part.get("value")) else { return };
        let (mut values, is_coloured) = ([0.0; 3], mode.starts_with("coloured"));
        if member.value.as_array().is_none() {
            if !self.reader.field(member, &member.value, Field::Number(&mut values[0])) {
                return;
            }
            values = [values[0]; 3];
        } else if is_coloured {
            self.reader.field(member, &member.value, Field::Numbers(&mut values, 0.0));
        } else {
            self.reader.numbers(member, &member.value, &mut values);
            if member.value.as_array().is_some_and(|list| list.elements.len() > 1)
                && values != [values[0]; 3]
            {
                self.reader.ignored(&member.value, || {
                    let help = "to use all three, set `mode` to `coloured` or `coloured_ior`";
                    ("Ogre-Next uses only the first of these numbers".to_owned(), help.into())
                });
            }
        }
        let values = if mode.ends_with("ior") { values.map(Pbs::fresnel_of_index) } else { values };
        self.pbs.fresnel_coeff = values[..if is_coloured { 3 } else { 1 }].to_vec();
    }

    fn metalness(&mut self, part: &mut Object<'_>) {
        let Some((member, first)) = part.get("value").zip(self.pbs.fresnel_coeff.first_mut())
        else {
            return;
        };
        let is_taken = self.reader.field(member, &member.value, Field::Number(first));
        if is_taken && self.pbs.workflow != Workflow::Metallic {
            self.reader.ignored(&member.value, || {
                let message = "outside the `metallic` workflow, Ogre-Next reads this as `fresnel`";
                (message.to_owned(), "add `\"workflow\": \"metallic\"`".into())
            });
        }
    }

    /// Warns if a detail layer's normal map has overwritten the offset and scale of its diffuse
    /// map.
    fn check_offset_and_scale(&mut self, normal_map: &Member<'_>, layer: usize, before: [f32; 4]) {
        let usual = DetailLayer::default().detail_offset_scale;
        if before != usual && before != self.pbs.details[layer].detail_offset_scale {
            let span = self.reader.key_span(normal_map);
            self.reader.sink.report(code::OVERRIDDEN_SETTING, span, |draft| {
                draft
                    .with_message(format!(
                        "this replaces the `offset` and `scale` of `detail_diffuse{layer}`"
                    ))
                    .with_help("the two maps share these settings, so give both the same values")
            });
        }
    }
}

/// Clears `flag` and warns if it was set. Call it for a part that has no image, because Ogre-Next
/// reads the flag only after it has found an image.
fn clear_flag_without_image(
    reader: &mut Reader<'_>,
    part: &Object<'_>,
    key: &str,
    flag: &mut bool,
) {
    if let Some(member) = part.peek(key).filter(|_| std::mem::take(flag)) {
        reader.ignored(&member.value, || {
            (
                format!("Ogre-Next ignores `{key}` without an image"),
                "add `texture` beside it".into(),
            )
        });
    }
}

//! Writes a datablock as a JSON object from which Ogre-Next rebuilds the same datablock.

use super::blocks::{Blocks, Table, changed_keys};
use super::document::{Json, Object};
use crate::compiler::model::CullHardware;
use crate::compiler::model::next::json_words::Word;
use crate::compiler::model::next::keys::{
    Block, PBS_SLOTS, UNLIT_SLOTS, matrix_as_json, number_as_json, numbers_as_json,
};
use crate::compiler::model::next::{
    AlphaTest, Blendblock, Datablock, Macroblock, Pbs, Samplerblock, Unlit, UnlitLayer,
};

pub(super) fn datablock(datablock: &Datablock, blocks: &mut Blocks) -> Object {
    let mut writer = Writer { datablock, blocks, object: Object::default() };
    writer.blocks();
    writer.alpha_test();
    writer.object.0.append(&mut changed_keys(datablock).0);
    datablock.pbs().into_iter().for_each(|pbs| writer.pbs(pbs));
    datablock.unlit().into_iter().for_each(|unlit| writer.unlit(unlit));
    writer.object
}

struct Writer<'a> {
    datablock: &'a Datablock,
    blocks: &'a mut Blocks,
    object: Object,
}

impl Writer<'_> {
    fn blocks(&mut self) {
        let Datablock { macroblock, blendblock, pbs, .. } = self.datablock;
        let (shadow_macroblock, shadow_blendblock) = self.datablock.shadow_blocks();
        // `two_sided` turns culling off, but shadows keep the culling of the original block.
        let is_two_sided = pbs.as_ref().is_some_and(Pbs::two_sided);
        let is_implied = is_two_sided
            && *macroblock == Macroblock { cull_mode: CullHardware::None, ..shadow_macroblock };
        let macroblock = if is_implied { &shadow_macroblock } else { macroblock };
        let for_shadows = Some(&shadow_macroblock).filter(|&block| block != macroblock);
        if *macroblock != Macroblock::default() || for_shadows.is_some() {
            name_blocks(&mut self.object, &mut self.blocks.macroblocks, macroblock, for_shadows);
        }

        let [blendblock, shadow_blendblock] = [blendblock, &shadow_blendblock].map(as_written);
        let for_shadows =
            Some(&shadow_blendblock).filter(|&block| *block != blendblock.for_shadows());
        // Without an explicit blendblock, `transparency` would choose the blending.
        let has_transparency = pbs.as_ref().is_some_and(Pbs::needs_transparency);
        if blendblock != Blendblock::default() || for_shadows.is_some() || has_transparency {
            name_blocks(&mut self.object, &mut self.blocks.blendblocks, &blendblock, for_shadows);
        }
    }

    fn alpha_test(&mut self) {
        let test = self.datablock.alpha_test;
        if test != AlphaTest::default() {
            let function = Json::string(Some(test.func).word());
            let mut values = vec![function, Json::Raw(number_as_json(test.threshold))];
            values.extend(test.shadow_caster_only.then(|| Json::Raw(true.to_string())));
            self.object.put("alpha_test", Json::List(values));
        }
    }

    fn pbs(&mut self, pbs: &Pbs) {
        let mut slots = pbs.clone();
        slots.diffuse_map_grayscale &= !loses_grayscale(pbs);
        self.object.0.append(&mut changed_keys(&slots).0);
        for (index, (slot, _)) in PBS_SLOTS.into_iter().enumerate() {
            let part =
                if slot == "specular" && pbs.metalness.is_some() { "metalness" } else { slot };
            let (image, uv_set) = slots.slot_mut(index);
            self.image((slot, part), image.as_deref(), uv_set.map_or(0, |set| *set));
        }
        // A layer's offset and scale appear in both its diffuse part and its normal part, so we
        // drop a normal part that has nothing else.
        self.object.0.retain(|(part, value)| match value {
            Json::Object(members) if part.starts_with("detail_normal") => {
                members.0.iter().any(|(key, _)| !matches!(key.as_str(), "offset" | "scale"))
            }
            _ => true,
        });
        match (&pbs.fresnel_coeff[..], pbs.metalness) {
            (coloured @ [_, _, ..], _) => {
                self.object.put_in("fresnel", "mode", Json::string("coloured"));
                self.object.put_in("fresnel", "value", Json::Raw(numbers_as_json(coloured)));
            }
            (&[value], None) if pbs.fresnel_coeff != Pbs::default().fresnel_coeff => {
                self.object.put_in("fresnel", "value", Json::Raw(number_as_json(value)));
            }
            (&[value], Some(_)) => {
                self.object.put_in("metalness", "value", Json::Raw(number_as_json(value)));
            }
            _ => {}
        }
    }

    fn unlit(&mut self, unlit: &Unlit) {
        if let Some(colour) = unlit.diffuse {
            self.object.put("diffuse", Json::Raw(numbers_as_json(&colour.rgba())));
        }
        for (number, slot) in (0..).zip(UNLIT_SLOTS) {
            let layer = unlit.diffuse_maps.iter().find(|layer| layer.layer == number);
            self.image(
                (slot, slot),
                layer.map(UnlitLayer::texture),
                layer.map_or(0, UnlitLayer::uv),
            );
            let mode = layer.map(UnlitLayer::blend_mode);
            if let Some(mode) = mode.filter(|&mode| mode != UnlitLayer::default().blend_mode) {
                self.object.put_in(slot, "blendmode", Json::string(mode.word()));
            }
            if let Some(rows) =
                self.datablock.texture_slot(slot).and_then(|texture| texture.animate)
            {
                self.object.put_in(slot, "animate", Json::Raw(matrix_as_json(&rows)));
            }
        }
    }

    /// Writes the image, sampler and UV set of `slot` into the nested object `part`.
    fn image(&mut self, (slot, part): (&str, &str), image: Option<&str>, uv_set: u8) {
        let texture = self.datablock.texture_slot(slot);
        if let Some(image) = image.map(Json::string) {
            let value = match texture.and_then(|texture| texture.alias()) {
                Some(alias) => Json::List(vec![image, Json::string(alias)]),
                None => image,
            };
            self.object.put_in(part, "texture", value);
        }
        // An image implies the default sampler, so that sampler need not be written.
        let sampler = texture.map(|texture| texture.sampler);
        if let Some(sampler) =
            sampler.filter(|&own| image.is_none() || own != Samplerblock::default())
        {
            self.object.put_in(part, Samplerblock::KEY, self.blocks.samplers.name_of(&sampler));
        }
        if uv_set != 0 {
            self.object.put_in(part, "uv", Json::Raw(uv_set.to_string()));
        }
    }
}

/// Returns whether `diffuse_map_grayscale` is lost. A script can set the flag for an image that
/// code assigns later, but JSON cannot.
pub(super) fn loses_grayscale(pbs: &Pbs) -> bool {
    pbs.diffuse_map_grayscale && pbs.diffuse_map.is_none()
}

fn name_blocks<T: Block>(
    object: &mut Object,
    table: &mut Table<T>,
    own: &T,
    for_shadows: Option<&T>,
) {
    let own = table.name_of(own);
    match for_shadows {
        Some(block) => object.put(T::KEY, Json::List(vec![own, table.name_of(block)])),
        None => object.put(T::KEY, own),
    }
}

/// Returns the block in the form in which it is written. Unless blending is separate, Ogre-Next
/// does not read the alpha factors, so they are reset to their defaults.
pub(super) fn as_written(block: &Blendblock) -> Blendblock {
    let (mut block, defaults) = (block.clone(), Blendblock::default().scene_blend);
    let factors = &mut block.scene_blend;
    block.separate_blend |= (factors.src, factors.dest) != (factors.alpha_src, factors.alpha_dest);
    if !block.separate_blend {
        (factors.alpha_src, factors.alpha_dest) = (defaults.alpha_src, defaults.alpha_dest);
    }
    block
}

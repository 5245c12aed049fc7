//! The keys of a `.material.json`, and the field that each stands for.
//!
//! Reading, writing, `diff`, `explain` and the editor all use these tables. A setting that an
//! `hlms` block also has is declared with that block's rows, and its key only names the row. A few
//! keys cover more than one field, such as `texture` and `fresnel`, and are handled by separate
//! code.

use smol_str::SmolStr;

use super::json_words::Word;
use super::{Blendblock, Datablock, Macroblock, Pbs, Samplerblock};

/// A mutable reference to a field, by its type in JSON.
pub(crate) enum Field<'a> {
    Flag(&'a mut bool),
    Number(&'a mut f32),
    /// A list of numbers, and the value that pads a list that is too short.
    Numbers(&'a mut [f32], f32),
    Word(&'a mut dyn Word),
    Channels(&'a mut SmolStr),
}

pub(crate) struct Key<T> {
    /// The key of the object that contains this key. It is empty if the key is directly in its
    /// block.
    pub(crate) part: &'static str,
    pub(crate) name: &'static str,
    /// The keyword for the setting in an `hlms` block. It is empty if only JSON has the setting.
    pub(crate) keyword: &'static str,
    pub(crate) field: fn(&mut T) -> Field<'_>,
}

/// A type that is stored as one JSON object.
pub(crate) trait Keyed: Clone + Default + PartialEq + 'static {
    const KEYS: &[Key<Self>];

    /// Returns each key whose value differs from the value in `usual`, with its value as JSON.
    fn keys_differing_from(
        &self,
        usual: &Self,
    ) -> impl Iterator<Item = (&'static Key<Self>, String)> {
        let (mut own, mut usual) = (self.clone(), usual.clone());
        let keys = if own == usual { &[] } else { Self::KEYS };
        keys.iter().filter_map(move |key| {
            let (own, usual) = ((key.field)(&mut own), (key.field)(&mut usual));
            (own != usual).then(|| (key, own.to_json()))
        })
    }
}

/// A type whose objects are listed by name in their own section, so that datablocks can share them.
pub(crate) trait Block: Keyed {
    const SECTION: &str;
    /// The key with which a datablock refers to a block of this type.
    const KEY: &str;
    /// The number of distinct blocks that Ogre-Next can hold, in addition to the default block and
    /// the others that it creates itself.
    const MAX_COUNT: usize;
}

/// Implements [`Keyed`]. Each entry has the form `"part"."key" = "keyword" => field`.
///
/// The part is omitted for a key that is directly in its block. The keyword names the row of an
/// `hlms` block that holds the same setting, and is omitted if there is no such row.
macro_rules! keys {
    ($($type:ty, |$object:ident| {
        $($($path:literal).+ $(= $keyword:literal)? => $field:expr;)*
    })*) => {$(
        impl Keyed for $type {
            const KEYS: &[Key<Self>] = {
                use Field::*;
                &[$({
                    let (part, name) = split(&[$($path),+]);
                    Key { part, name, keyword: first!($($keyword,)? ""), field: |$object| $field }
                }),*]
            };
        }
    )*};
}

const fn split(path: &[&'static str]) -> (&'static str, &'static str) {
    (if path.len() > 1 { path[0] } else { "" }, path[path.len() - 1])
}

keys! {
    Samplerblock, |sampler| {
        "min" => Word(&mut sampler.min);
        "mag" => Word(&mut sampler.mag);
        "mip" => Word(&mut sampler.mip);
        "u" => Word(&mut sampler.u);
        "v" => Word(&mut sampler.v);
        "w" => Word(&mut sampler.w);
        "miplodbias" => Number(&mut sampler.miplodbias);
        "max_anisotropic" => Number(&mut sampler.max_anisotropic);
        "compare_function" => Word(&mut sampler.compare_function);
        "border" => Numbers(sampler.border.rgba_mut(), 1.0);
        "min_lod" => Number(&mut sampler.min_lod);
        "max_lod" => Number(&mut sampler.max_lod);
    }
    Macroblock, |block| {
        "scissor_test" => Flag(&mut block.scissor_test);
        "depth_clamp" => Flag(&mut block.depth_clamp);
        "depth_check" = "depth_check" => Flag(&mut block.depth_check);
        "depth_write" = "depth_write" => Flag(&mut block.depth_write);
        "depth_function" = "depth_func" => Word(&mut block.depth_func);
        "depth_bias_constant" = "depth_bias" => Number(&mut block.depth_bias.constant);
        "depth_bias_slope_scale" = "depth_bias" => Number(&mut block.depth_bias.slope_scale);
        "cull_mode" = "cull_mode" => Word(&mut block.cull_mode);
        "polygon_mode" = "polygon_mode" => Word(&mut block.polygon_mode);
    }
    Blendblock, |block| {
        "alpha_to_coverage" = "alpha_to_coverage" => Flag(&mut block.alpha_to_coverage);
        "blendmask" = "channel_mask" => Channels(&mut block.channel_mask);
        "separate_blend" = "separate_scene_blend" => Flag(&mut block.separate_blend);
        "src_blend_factor" = "scene_blend" => Word(&mut block.scene_blend.src);
        "dst_blend_factor" = "scene_blend" => Word(&mut block.scene_blend.dest);
        "src_alpha_blend_factor" = "separate_scene_blend" => Word(&mut block.scene_blend.alpha_src);
        "dst_alpha_blend_factor" = "separate_scene_blend"
            => Word(&mut block.scene_blend.alpha_dest);
        "blend_operation" = "scene_blend_op" => Word(&mut block.scene_blend_op.colour);
        "blend_operation_alpha" = "separate_scene_blend_op"
            => Word(&mut block.scene_blend_op.alpha);
    }
    Datablock, |datablock| {
        "shadow_const_bias" => Number(&mut datablock.shadow_const_bias);
    }
    Pbs, |pbs| {
        "workflow" => Word(&mut pbs.workflow);
        "brdf" => Word(&mut pbs.brdf);
        "two_sided" => Flag(&mut pbs.two_sided);
        "receive_shadows" => Flag(&mut pbs.receive_shadows);
        "transparency"."value" = "transparency" => Number(&mut pbs.transparency);
        "transparency"."mode" = "transparency_mode" => Word(&mut pbs.transparency_mode);
        "transparency"."use_alpha_from_textures" = "alpha_from_textures"
            => Flag(&mut pbs.alpha_from_textures);
        "clear_coat"."value" => Number(&mut pbs.clear_coat.value);
        "clear_coat"."roughness" => Number(&mut pbs.clear_coat.roughness);
        "diffuse"."value" = "diffuse" => Numbers(&mut pbs.diffuse, 0.0);
        "diffuse"."background" = "background_diffuse"
            => Numbers(pbs.background_diffuse.rgba_mut(), 1.0);
        "diffuse"."grayscale" = "diffuse_map_grayscale" => Flag(&mut pbs.diffuse_map_grayscale);
        "specular"."value" = "specular" => Numbers(&mut pbs.specular, 0.0);
        "roughness"."value" = "roughness" => Number(&mut pbs.roughness);
        "normal"."value" => Number(&mut pbs.normal_value);
        "emissive"."value" = "emissive" => Numbers(&mut pbs.emissive, 0.0);
        "emissive"."lightmap" => Flag(&mut pbs.lightmap);
        "user_values"."0" => Numbers(&mut pbs.user_values[0], 0.0);
        "user_values"."1" => Numbers(&mut pbs.user_values[1], 0.0);
        "user_values"."2" => Numbers(&mut pbs.user_values[2], 0.0);
        "detail_diffuse0"."value" => Number(&mut pbs.detail_diffuse_values[0]);
        "detail_diffuse0"."mode" = "detail_blend_mode0"
            => Word(&mut pbs.details[0].detail_blend_mode);
        "detail_diffuse0"."offset" = "detail_offset_scale0" => offset(pbs, 0);
        "detail_diffuse0"."scale" = "detail_offset_scale0" => scale(pbs, 0);
        "detail_normal0"."value" => Number(&mut pbs.detail_normal_values[0]);
        "detail_normal0"."offset" = "detail_offset_scale0" => offset(pbs, 0);
        "detail_normal0"."scale" = "detail_offset_scale0" => scale(pbs, 0);
        "detail_diffuse1"."value" => Number(&mut pbs.detail_diffuse_values[1]);
        "detail_diffuse1"."mode" = "detail_blend_mode1"
            => Word(&mut pbs.details[1].detail_blend_mode);
        "detail_diffuse1"."offset" = "detail_offset_scale1" => offset(pbs, 1);
        "detail_diffuse1"."scale" = "detail_offset_scale1" => scale(pbs, 1);
        "detail_normal1"."value" => Number(&mut pbs.detail_normal_values[1]);
        "detail_normal1"."offset" = "detail_offset_scale1" => offset(pbs, 1);
        "detail_normal1"."scale" = "detail_offset_scale1" => scale(pbs, 1);
        "detail_diffuse2"."value" => Number(&mut pbs.detail_diffuse_values[2]);
        "detail_diffuse2"."mode" = "detail_blend_mode2"
            => Word(&mut pbs.details[2].detail_blend_mode);
        "detail_diffuse2"."offset" = "detail_offset_scale2" => offset(pbs, 2);
        "detail_diffuse2"."scale" = "detail_offset_scale2" => scale(pbs, 2);
        "detail_normal2"."value" => Number(&mut pbs.detail_normal_values[2]);
        "detail_normal2"."offset" = "detail_offset_scale2" => offset(pbs, 2);
        "detail_normal2"."scale" = "detail_offset_scale2" => scale(pbs, 2);
        "detail_diffuse3"."value" => Number(&mut pbs.detail_diffuse_values[3]);
        "detail_diffuse3"."mode" = "detail_blend_mode3"
            => Word(&mut pbs.details[3].detail_blend_mode);
        "detail_diffuse3"."offset" = "detail_offset_scale3" => offset(pbs, 3);
        "detail_diffuse3"."scale" = "detail_offset_scale3" => scale(pbs, 3);
        "detail_normal3"."value" => Number(&mut pbs.detail_normal_values[3]);
        "detail_normal3"."offset" = "detail_offset_scale3" => offset(pbs, 3);
        "detail_normal3"."scale" = "detail_offset_scale3" => scale(pbs, 3);
    }
}

fn offset(pbs: &mut Pbs, layer: usize) -> Field<'_> {
    Field::Numbers(&mut pbs.details[layer].detail_offset_scale[..2], 0.0)
}

fn scale(pbs: &mut Pbs, layer: usize) -> Field<'_> {
    Field::Numbers(&mut pbs.details[layer].detail_offset_scale[2..], 1.0)
}

impl Block for Samplerblock {
    const SECTION: &str = "samplers";
    const KEY: &str = "sampler";
    const MAX_COUNT: usize = 59;
}

impl Block for Macroblock {
    const SECTION: &str = "macroblocks";
    const KEY: &str = "macroblock";
    const MAX_COUNT: usize = 31;
}

impl Block for Blendblock {
    const SECTION: &str = "blendblocks";
    const KEY: &str = "blendblock";
    const MAX_COUNT: usize = 31;
}

/// The JSON key and the script keyword of each image of a `pbs` datablock, in the order of
/// Ogre-Next's slots.
pub(crate) const PBS_SLOTS: [(&str, &str); 15] = [
    ("diffuse", "diffuse_map"),
    ("normal", "normal_map"),
    ("specular", "specular_map"),
    ("roughness", "roughness_map"),
    ("detail_weight", "detail_weight_map"),
    ("detail_diffuse0", "detail_map0"),
    ("detail_diffuse1", "detail_map1"),
    ("detail_diffuse2", "detail_map2"),
    ("detail_diffuse3", "detail_map3"),
    ("detail_normal0", "detail_normal_map0"),
    ("detail_normal1", "detail_normal_map1"),
    ("detail_normal2", "detail_normal_map2"),
    ("detail_normal3", "detail_normal_map3"),
    ("emissive", "emissive_map"),
    ("reflection", "reflection_map"),
];

/// The key of each layer of an `unlit` datablock.
pub(crate) const UNLIT_SLOTS: [&str; 16] = [
    "diffuse_map0",
    "diffuse_map1",
    "diffuse_map2",
    "diffuse_map3",
    "diffuse_map4",
    "diffuse_map5",
    "diffuse_map6",
    "diffuse_map7",
    "diffuse_map8",
    "diffuse_map9",
    "diffuse_map10",
    "diffuse_map11",
    "diffuse_map12",
    "diffuse_map13",
    "diffuse_map14",
    "diffuse_map15",
];

impl<T> Key<T> {
    /// Returns the key's path, which is `part.name`, or just the name if there is no part.
    pub(crate) fn path(&self) -> String {
        match self.part {
            "" => self.name.to_owned(),
            part => format!("{part}.{}", self.name),
        }
    }
}

/// Returns the paths of the JSON keys that correspond to a keyword of an `hlms` block.
///
/// If a file has several of the keys, the earliest in the list takes effect. A path can continue
/// into a block that the datablock refers to by name.
pub(crate) fn paths_of(keyword: &str, is_pbs: bool) -> Vec<String> {
    fn in_block<T: Block>(keyword: &str) -> impl Iterator<Item = String> {
        let keys = T::KEYS.iter().filter(move |key| key.keyword == keyword);
        keys.map(|key| format!("{}.{}", T::KEY, key.name))
    }
    let own = |paths: &[&str]| Vec::from_iter(paths.iter().map(|&path| path.to_owned()));
    let (image, key) = keyword.strip_prefix("uv_").map_or((keyword, "texture"), |map| (map, "uv"));
    let slot = PBS_SLOTS.iter().find(|(_, known)| *known == image).map(|(slot, _)| *slot);
    let mut paths = match (keyword, slot, is_pbs) {
        ("", ..) => return Vec::new(),
        ("alpha_test", ..) | ("diffuse", _, false) => own(&[keyword]),
        ("diffuse_map", _, false) => own(&UNLIT_SLOTS[..1]),
        (_, _, false) => {
            own(if UNLIT_SLOTS.contains(&keyword) { std::slice::from_ref(&keyword) } else { &[] })
        }
        ("fresnel" | "fresnel_coeff", ..) => {
            own(&["metalness.value", "metallness.value", "fresnel.value"])
        }
        (_, Some(slot @ "specular"), _) => {
            ["metalness", "metallness", "fresnel", slot].map(|part| format!("{part}.{key}")).into()
        }
        (_, Some(slot), _) => vec![format!("{slot}.{key}")],
        _ => Pbs::KEYS.iter().rev().filter(|key| key.keyword == keyword).map(Key::path).collect(),
    };
    paths.extend(in_block::<Macroblock>(keyword).chain(in_block::<Blendblock>(keyword)));
    paths
}

impl Field<'_> {
    /// Describes the expected value in a phrase, such as "a number".
    pub(crate) fn expected(&self) -> String {
        match self {
            Self::Flag(_) => "`true` or `false`".to_owned(),
            Self::Number(_) => "a number".to_owned(),
            Self::Numbers(numbers, _) => format!("a list of {} numbers", numbers.len()),
            Self::Word(word) => format!("one of `{}`", word.words().join("`, `")),
            Self::Channels(_) => "some of the letters `rgba`, or `force_disabled`".to_owned(),
        }
    }

    pub(crate) fn to_json(&self) -> String {
        match self {
            Self::Flag(flag) => flag.to_string(),
            Self::Number(number) => number_as_json(**number),
            Self::Numbers(numbers, _) => numbers_as_json(numbers),
            Self::Word(word) => format!("\"{}\"", word.word()),
            Self::Channels(letters) => format!("\"{letters}\""),
        }
    }
}

impl PartialEq for Field<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Flag(own), Self::Flag(other)) => own == other,
            (Self::Number(own), Self::Number(other)) => own == other,
            (Self::Numbers(own, _), Self::Numbers(other, _)) => own == other,
            (Self::Word(own), Self::Word(other)) => own.word() == other.word(),
            (Self::Channels(own), Self::Channels(other)) => own == other,
            _ => false,
        }
    }
}

/// Formats a number as JSON. JSON has no infinity, so infinity is written as a number that is too
/// large for an `f32`, which Ogre-Next reads back as infinity.
pub(crate) fn number_as_json(number: f32) -> String {
    match number {
        f32::INFINITY => "1e39".to_owned(),
        f32::NEG_INFINITY => "-1e39".to_owned(),
        _ if number.is_nan() => "0".to_owned(),
        _ if number.abs() >= 1e9 => format!("{number:e}"),
        _ => number.to_string(),
    }
}

pub(crate) fn numbers_as_json(numbers: &[f32]) -> String {
    format!("[{}]", Vec::from_iter(numbers.iter().copied().map(number_as_json)).join(", "))
}

pub(crate) fn matrix_as_json(rows: &[[f32; 4]; 4]) -> String {
    format!("[{}]", rows.map(|row| numbers_as_json(&row)).join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Properties;

    #[test]
    fn every_row_that_holds_a_setting_has_a_key() {
        for type_name in Datablock::TYPES {
            let datablock = Datablock::from_type_name(type_name).unwrap();
            let rows = datablock.parameters().filter(|row| !row.is_shorthand());
            let lacks_key = |keyword: &&str| paths_of(keyword, datablock.pbs.is_some()).is_empty();
            assert_eq!(Vec::from_iter(rows.map(|row| row.name()).filter(lacks_key)), [""; 0]);
        }
    }

    #[test]
    fn every_keyword_of_a_key_is_a_row() {
        fn keywords<T: Keyed>() -> impl Iterator<Item = &'static str> {
            T::KEYS.iter().map(|key| key.keyword).filter(|keyword| !keyword.is_empty())
        }
        let all = keywords::<Pbs>().chain(keywords::<Macroblock>()).chain(keywords::<Blendblock>());
        for keyword in all.chain(PBS_SLOTS.map(|(_, keyword)| keyword)) {
            assert!(Datablock::dictionary().parameter(keyword).is_some(), "{keyword}");
        }
    }
}

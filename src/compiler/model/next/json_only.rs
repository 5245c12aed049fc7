//! The settings of a datablock that an `hlms` block cannot hold.

use super::json_words::Word;
use super::keys::{Block, Keyed, matrix_as_json};
use super::{Blendblock, Datablock, Macroblock, Pbs, Samplerblock};

/// A setting's path in JSON, and its value.
type Setting = (String, String);

/// Keywords that people are likely to try in an `hlms` block for a JSON-only setting, each with the
/// setting's path. Keywords that match a JSON key need no entry here.
const LIKELY_KEYWORDS: [(&str, &str); 16] = [
    ("tex_address_mode", Samplerblock::KEY),
    ("tex_border_colour", Samplerblock::KEY),
    ("filtering", Samplerblock::KEY),
    ("max_anisotropy", Samplerblock::KEY),
    ("mipmap_bias", Samplerblock::KEY),
    ("compare_func", Samplerblock::KEY),
    ("sampler_ref", Samplerblock::KEY),
    ("sampler", Samplerblock::KEY),
    ("macroblock", Macroblock::KEY),
    ("blendblock", Blendblock::KEY),
    ("metalness", "metalness.value"),
    ("metallic", "metalness.value"),
    ("metalness_map", "metalness.texture"),
    ("metallic_map", "metalness.texture"),
    ("normal_map_weight", "normal.value"),
    ("uv_emissive_map", "emissive.uv"),
];

impl Datablock {
    /// Returns the JSON path of the setting that `keyword` is meant to set, if only JSON has that
    /// setting.
    pub(crate) fn json_path_for(keyword: &str) -> Option<String> {
        fn among<T: Keyed>(keyword: &str) -> Option<String> {
            let mut keys = T::KEYS.iter().filter(|key| key.keyword.is_empty());
            let names = |part: &str, name: &str| match name {
                "value" | "0" => keyword == part,
                _ => keyword == name || keyword.strip_prefix(part) == Some(&format!("_{name}")),
            };
            keys.find(|key| names(key.part, key.name)).map(|key| key.path())
        }
        fn in_block<T: Block>(keyword: &str) -> Option<String> {
            Some(format!("{}.{}", T::KEY, among::<T>(keyword)?))
        }
        let likely = LIKELY_KEYWORDS.iter().find(|(known, _)| *known == keyword);
        (likely.map(|(_, path)| (*path).to_owned()))
            .or_else(|| among::<Self>(keyword))
            .or_else(|| among::<Pbs>(keyword))
            .or_else(|| in_block::<Macroblock>(keyword))
            .or_else(|| in_block::<Samplerblock>(keyword))
    }

    /// Returns the settings that an `hlms` block cannot express. A setting is left out if it has
    /// the value that an `hlms` block would give it anyway.
    pub(crate) fn json_only_settings(&self) -> Vec<Setting> {
        let mut settings = Vec::from_iter(without_rows("", self));
        settings.extend(without_rows("macroblock.", &self.macroblock));
        if self.macroblock.depth_func.is_none() {
            settings.push(("depth_func".into(), self.macroblock.depth_func.word().into()));
        }
        if !self.blendblock.separate_blend && self.blendblock.has_separate_alpha() {
            settings.push(("blendblock.separate_blend".into(), false.to_string()));
        }
        let (macroblock, blendblock) = self.shadow_blocks();
        settings.extend(changes("shadow_macroblock.", &macroblock, &self.macroblock));
        settings.extend(changes("shadow_blendblock.", &blendblock, &self.blendblock.for_shadows()));
        if let Some(pbs) = &self.pbs {
            settings.extend(without_rows("", pbs));
            let uv_set = Some(pbs.uv_emissive_map).filter(|&set| set != 0);
            settings.extend(uv_set.map(|set| ("emissive.uv".into(), set.to_string())));
        }
        for texture in &self.textures {
            let path = |key: &str| format!("{}.{key}", texture.slot);
            settings.extend(texture.alias.iter().map(|alias| (path("alias"), alias.to_string())));
            settings.extend(changes(&path("sampler."), &texture.sampler, &Samplerblock::default()));
            let matrix = texture.animate.as_ref().map(matrix_as_json);
            settings.extend(matrix.map(|matrix| (path("animate"), matrix)));
        }
        settings
    }
}

fn without_rows<T: Keyed>(prefix: &str, object: &T) -> Vec<Setting> {
    let usual = T::default();
    let keys = object.keys_differing_from(&usual).filter(|(key, _)| key.keyword.is_empty());
    keys.map(|(key, json)| setting(prefix, &key.path(), &json)).collect()
}

fn changes<T: Keyed>(prefix: &str, object: &T, usual: &T) -> Vec<Setting> {
    object
        .keys_differing_from(usual)
        .map(|(key, json)| setting(prefix, &key.path(), &json))
        .collect()
}

fn setting(prefix: &str, path: &str, json: &str) -> Setting {
    (format!("{prefix}{path}"), json.trim_matches('"').to_owned())
}

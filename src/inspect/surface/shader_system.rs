//! The normal-map and metal-roughness settings of OGRE's run-time shader system.

use super::{Map, Metal, Surface};
use crate::base::diagnostic::Quoted;
use crate::compiler::model::{Pass, PluginBlock, TextureUnit};

/// Returns the words of each property in `blocks`.
fn statements(blocks: &[PluginBlock]) -> impl Iterator<Item = Vec<&str>> {
    let properties = blocks.iter().flat_map(PluginBlock::properties);
    properties.map(|property| std::iter::once(property.name()).chain(property.values()).collect())
}

impl<'a> Surface<'a> {
    /// Reads the shader system's settings, and returns the units that remain as colour layers.
    pub(super) fn read_shader_system(
        &mut self,
        pass: &'a Pass,
        units: &[&'a TextureUnit],
    ) -> Vec<&'a TextureUnit> {
        for words in statements(pass.rtshader_systems()) {
            match words[..] {
                ["lighting_stage", "normal_map", image, ref options @ ..] => {
                    let map = self.sampled(image, options.get(1), options.get(2));
                    self.set_normal_map(Some(map), options.first().copied());
                }
                ["lighting_stage", "metal_roughness", "texture", image, ref options @ ..] => {
                    let map = Some(self.sampled(image, options.get(1), options.first()));
                    self.metal = Some(Metal::new(1.0, 1.0, map));
                }
                ["lighting_stage", "metal_roughness"] => {
                    let [roughness, metalness, _] = pass.specular().rgb();
                    self.metal = Some(Metal::new(metalness, roughness, None));
                }
                // Every target format uses per-pixel lighting.
                ["lighting_stage", "per_pixel" | "ffp", ..] => {}
                _ => self.lose_statement(&words),
            }
        }
        let is_colour = |unit: &&'a TextureUnit| {
            !self.take_as_normal_map(unit) && !self.take_as_data(pass, unit)
        };
        units.iter().copied().filter(is_colour).collect()
    }

    fn take_as_normal_map(&mut self, unit: &'a TextureUnit) -> bool {
        let mut is_normal_map = false;
        for words in statements(unit.rtshader_systems()) {
            if let ["normal_map", space, ..] = words[..] {
                let map = Map::of(unit, &mut self.lost);
                self.set_normal_map(map, Some(space));
                is_normal_map = true;
            } else {
                self.lose_statement(&words);
            }
        }
        is_normal_map
    }

    fn sampled(&mut self, image: &'a str, set: Option<&&str>, sampler: Option<&&str>) -> Map<'a> {
        if sampler.is_some() {
            self.lose("the sampler of a `lighting_stage`");
        }
        Map {
            coordinate_set: set.and_then(|set| set.parse().ok()).unwrap_or(0),
            ..Map::plain(image)
        }
    }

    fn set_normal_map(&mut self, map: Option<Map<'a>>, space: Option<&str>) {
        match space {
            Some("object_space") => return self.lose("a `normal_map` in `object_space`"),
            Some("parallax" | "parallax_occlusion") => {
                self.lose("the `parallax` of a `normal_map`")
            }
            _ => {}
        }
        self.normal_map = map;
    }

    fn lose_statement(&mut self, words: &[&str]) {
        let keyword = words.first().copied().unwrap_or_default();
        self.lost.push(format!("{} in `rtshader_system`", Quoted(keyword)));
    }
}

//! Writes a surface as a glTF material, with its textures and samplers.

use serde_json::{Value, json};

use super::buffer::Buffer;
use super::document::{Document, Object};
use super::quantization::{Decoding, TEXTURE_TRANSFORM};
use crate::base::paths::uri_escaped;
use crate::base::source::encoding::lossy_name;
use crate::compiler::model::{AddressMode, Filter};
use crate::emit::export::number::{fraction, linear, tidy};
use crate::emit::export::session::{Place, Session};
use crate::inspect::surface::{BLACK, Coverage, Map, Placement, Surface};

pub(super) const UNLIT: &str = "KHR_materials_unlit";
pub(super) const SPECULAR: &str = "KHR_materials_specular";
pub(super) const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";

const METAL_TEXTURE: &str = "/pbrMetallicRoughness/metallicRoughnessTexture";

pub(super) struct MaterialWriter<'a, 'c> {
    session: &'a mut Session<'c>,
    document: &'a mut Document,
    buffer: &'a mut Buffer,
    surface: &'a Surface<'a>,
    replaced: &'a Replaced,
}

/// Information about the existing material that the new one replaces.
#[derive(Default)]
pub(super) struct Replaced {
    pub(super) material: Value,
    /// The number of texture coordinate sets that its meshes have, or `None` if no mesh uses it.
    pub(super) coordinate_sets: Option<u32>,
    pub(super) decoding: Decoding,
}

impl<'a, 'c> MaterialWriter<'a, 'c> {
    pub(super) fn new(
        session: &'a mut Session<'c>,
        document: &'a mut Document,
        buffer: &'a mut Buffer,
        surface: &'a Surface<'a>,
        replaced: &'a Replaced,
    ) -> Self {
        Self { session, document, buffer, surface, replaced }
    }

    pub(super) fn write(mut self) -> Object {
        let surface = self.surface;
        self.session.accept(surface);
        self.session.lose(
            surface,
            &[(surface.has_own_ambient(), "an `ambient` that differs from `diffuse`")],
        );

        let (mode, cutoff) = match surface.coverage {
            Coverage::Opaque => (None, None),
            Coverage::Cutout(cutoff) => (Some("MASK"), Some(tidy(cutoff))),
            Coverage::Blended => (Some("BLEND"), None),
        };
        let strength = surface.emission.into_iter().fold(1.0, f32::max);
        let emission = surface.emission.map(|value| fraction(linear(value / strength)));
        // Without its texture, an added layer would glow evenly all over.
        let emission_texture = self.texture(surface.emission_map, "/emissiveTexture");
        let lacks_glow_map = emission_texture.is_none()
            && surface.emission_map.is_some_and(|map| Some(map) != surface.colour_map);
        let glows = surface.emission != BLACK && !lacks_glow_map;
        let specular = self.specular();
        let extensions = self.extensions([
            (UNLIT, surface.is_unlit.then(|| json!({}))),
            (SPECULAR, specular),
            (
                EMISSIVE_STRENGTH,
                (glows && strength > 1.0).then(|| json!({ "emissiveStrength": tidy(strength) })),
            ),
        ]);
        object([
            ("name", Some(lossy_name(surface.name).into())),
            ("pbrMetallicRoughness", Some(self.metallic_roughness().into())),
            ("normalTexture", self.texture(surface.normal_map, "/normalTexture")),
            ("emissiveFactor", glows.then(|| json!(emission))),
            ("emissiveTexture", emission_texture),
            ("alphaMode", mode.map(Value::from)),
            ("alphaCutoff", cutoff.map(Value::from)),
            ("doubleSided", surface.is_double_sided.then_some(true.into())),
            ("extensions", extensions),
        ])
    }

    fn metallic_roughness(&mut self) -> Object {
        let surface = self.surface;
        let [red, green, blue] = surface.colour.map(linear);
        let colour_texture =
            self.texture(surface.colour_map, "/pbrMetallicRoughness/baseColorTexture");
        if let (Some(_), Some(map)) = (&colour_texture, surface.colour_map) {
            let ignores_alpha = surface.coverage != Coverage::Opaque && !surface.uses_map_alpha;
            let has_alpha = self.session.image(surface, &map).is_some_and(|image| image.has_alpha);
            let setting = "an `alpha_op_ex` that ignores the image's alpha";
            self.session.lose(surface, &[(ignores_alpha && has_alpha, setting)]);
        }
        let metal_map = surface.metal.and_then(|metal| metal.maps().next());
        let metal_texture = self.texture(metal_map, METAL_TEXTURE);
        // The factor is 1 when there is a texture, so without the texture the whole surface would
        // be metal.
        let lacks_metal_map = metal_map.is_some() && metal_texture.is_none();
        let metalness = if lacks_metal_map { 0.0 } else { surface.metalness() };
        object([
            ("baseColorFactor", Some(json!([red, green, blue, surface.opacity].map(fraction)))),
            ("baseColorTexture", colour_texture),
            ("metallicFactor", Some(fraction(metalness).into())),
            ("roughnessFactor", Some(fraction(surface.roughness()).into())),
            ("metallicRoughnessTexture", metal_texture),
        ])
    }

    fn specular(&mut self) -> Option<Value> {
        /// The share of light that a glTF surface reflects head-on, before the factor is applied.
        const DEFAULT_REFLECTANCE: f32 = 0.04;
        let surface = self.surface;
        if let Some(reflection) = &surface.reflection {
            let factor = json!(reflection.head_on.map(|share| tidy(share / DEFAULT_REFLECTANCE)));
            let texture = self
                .texture(reflection.map, &format!("/extensions/{SPECULAR}/specularColorTexture"));
            return Some(
                object([("specularColorFactor", Some(factor)), ("specularColorTexture", texture)])
                    .into(),
            );
        }
        (!surface.is_unlit && surface.metal.is_none()).then(|| match surface.specular {
            // A black colour alone would leave the reflection at grazing angles.
            BLACK => json!({ "specularFactor": 0.0 }),
            colour => json!({ "specularColorFactor": colour.map(linear).map(fraction) }),
        })
    }

    /// Returns the texture info for `map`. If the script's image cannot be used, returns the
    /// texture that the replaced material has at the JSON pointer `pointer`.
    fn texture(&mut self, map: Option<Map<'_>>, pointer: &str) -> Option<Value> {
        self.new_texture(map?, pointer).or_else(|| self.replaced.material.pointer(pointer).cloned())
    }

    fn new_texture(&mut self, map: Map<'_>, pointer: &str) -> Option<Value> {
        if self.replaced.coordinate_sets.is_some_and(|count| map.coordinate_set >= count) {
            self.session.lose(
                self.surface,
                &[(true, "a `texture` whose coordinate set is missing from the mesh")],
            );
            return None;
        }
        let image = match pointer {
            METAL_TEXTURE => self.session.metal_image(self.surface)?,
            _ => self.session.image(self.surface, &map)?,
        };
        let filters = [map.filtering.min(), map.filtering.mag()];
        self.session.lose(
            self.surface,
            &[
                (map.addressing.contains(&AddressMode::Border), "`tex_address_mode border`"),
                (filters.contains(&Filter::Anisotropic), "`filtering anisotropic`"),
            ],
        );
        let source = match &image.place {
            Place::Path(path) => self.document.share("images", json!({ "uri": uri_escaped(path) })),
            Place::Inside(bytes) => self.buffer.shared_image(self.document, bytes),
        };
        let sampler = self.document.share("samplers", sampler(&map));
        let index =
            self.document.share("textures", json!({ "source": source, "sampler": sampler }));
        let placement = self.replaced.decoding.before(map.placement, map.coordinate_set);
        let info = object([
            ("index", Some(index.into())),
            ("texCoord", (map.coordinate_set != 0).then(|| map.coordinate_set.into())),
            ("extensions", self.extensions([(TEXTURE_TRANSFORM, transform(placement))])),
        ]);
        Some(info.into())
    }

    /// Builds an `extensions` object from the entries that have a value, and lists them in the
    /// document's `extensionsUsed`.
    fn extensions<const N: usize>(&mut self, entries: [(&str, Option<Value>); N]) -> Option<Value> {
        let extensions = object(entries);
        for name in extensions.keys() {
            self.document.share("extensionsUsed", name.as_str().into());
        }
        (!extensions.is_empty()).then(|| extensions.into())
    }
}

fn object<const N: usize>(entries: [(&str, Option<Value>); N]) -> Object {
    entries.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

fn transform(placement: Placement) -> Option<Value> {
    let Placement { scale, rotation, offset } = placement;
    let transform = object([
        ("scale", Some(json!(scale.map(tidy)))),
        // In glTF, a positive rotation goes from the v axis towards the u axis.
        ("rotation", (rotation != 0.0).then(|| tidy(-rotation).into())),
        ("offset", Some(json!(offset.map(tidy)))),
    ]);
    (placement != Placement::NONE).then(|| transform.into())
}

/// Returns the glTF sampler for `map`. glTF uses OpenGL's constants.
fn sampler(map: &Map<'_>) -> Value {
    const NEAREST: u32 = 9728;
    const NEAREST_MIPMAP_NEAREST: u32 = 9984;
    const NEAREST_MIPMAP_LINEAR: u32 = 9986;
    const REPEAT: u32 = 10497;
    const CLAMP_TO_EDGE: u32 = 33071;
    const MIRRORED_REPEAT: u32 = 33648;

    // The constant for each linear filter is one more than that for its nearest filter.
    let linear = |filter| u32::from(matches!(filter, Filter::Linear | Filter::Anisotropic));
    let between_mipmaps = match map.filtering.mip() {
        Filter::None => NEAREST,
        Filter::Point => NEAREST_MIPMAP_NEAREST,
        Filter::Linear | Filter::Anisotropic => NEAREST_MIPMAP_LINEAR,
    };
    let [across, down] = map.addressing.map(|mode| match mode {
        AddressMode::Wrap => REPEAT,
        AddressMode::Mirror => MIRRORED_REPEAT,
        AddressMode::Clamp | AddressMode::Border => CLAMP_TO_EDGE,
    });
    json!({
        "magFilter": NEAREST + linear(map.filtering.mag()),
        "minFilter": between_mipmaps + linear(map.filtering.min()),
        "wrapS": across,
        "wrapT": down,
    })
}

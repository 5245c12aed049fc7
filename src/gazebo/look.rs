//! Computes all the values that gz-sim needs to show a surface as Classic did.

use std::sync::Arc;

use super::colours::{self, Colours, Facing};
use super::redraw::Layout;
use super::texture::{Alpha, Recipe, Texture};
use super::uses::Shape;
use super::visible;
use crate::base::text::split_path;
use crate::inspect::surface::{BLACK, Coverage, Map, Rgb, Surface};

/// gz-sim uses an image's alpha for blending only if the visual's opacity is below 1.
const ALMOST_OPAQUE: f32 = 0.99;

/// gz-sim's roughness for a material without a `<pbr>`, which the conversion of lights assumes too.
/// On a surface without highlights, a higher roughness would only make it darker.
const USUAL_ROUGHNESS: f32 = 0.5;

pub(super) struct Look {
    pub(super) colours: Colours,
    pub(super) opacity: f32,
    pub(super) is_double_sided: bool,
    pub(super) maps: Vec<TextureMap>,
    /// The metalness and the roughness, if the material needs a `<pbr>`.
    pub(super) metal: Option<[f32; 2]>,
    /// Descriptions of the settings that will look different in gz-sim.
    pub(super) lost: Vec<String>,
}

#[derive(Clone)]
pub(super) struct TextureMap {
    pub(super) element: &'static str,
    /// The original image's name, without its folder or extension.
    pub(super) stem: String,
    pub(super) texture: Arc<Texture>,
}

impl TextureMap {
    /// Creates a map that has a single colour.
    pub(super) fn plain(element: &'static str, stem: &str, colour: Rgb) -> Option<Self> {
        let texture = Arc::new(Texture::of_colour(colour).ok()?);
        Some(Self { element, stem: stem.to_owned(), texture })
    }
}

impl Look {
    /// Computes the look of a surface. `make` looks up an image by name and applies a recipe to it.
    pub(super) fn of<E>(
        mut surface: Surface<'_>,
        shape: Shape,
        mut make: impl FnMut(&str, Recipe) -> Result<Arc<Texture>, E>,
    ) -> Result<Self, E> {
        let mut lost = visible::losses(&surface);
        let mut lose = |is_lost: bool, what: &str| lost.extend(is_lost.then(|| what.to_owned()));
        let facing =
            if shape == (Shape::Plane { is_level: true }) { Facing::Level } else { Facing::Any };
        let mut map = |element, map: Option<Map<'_>>, alpha, gain| {
            let Some(map) = map else { return Ok(None) };
            let layout = Layout::of(&map);
            let texture = make(map.image, Recipe { layout, alpha, tint: [gain; 3] })?;
            let has_unit_coordinates = matches!(shape, Shape::Solid | Shape::Plane { .. });
            lose(
                texture.has_lost_detail,
                "some image detail (the tiles are merged into one image)",
            );
            lose(texture.fade.is_cut_short, "the parts of an image that are less than half opaque");
            lose(
                !has_unit_coordinates && !layout.tiles_correctly(),
                "an image's layout where a mesh's texture coordinates are outside 0 to 1",
            );
            let stem = split_path(map.image).base_name().to_owned();
            Ok(Some(TextureMap { element, stem, texture }))
        };
        let mut albedo = map(
            "albedo_map",
            surface.colour_map,
            alpha(&surface),
            colours::gain(&surface, facing),
        )?;
        let normal = map("normal_map", surface.normal_map, Alpha::Ignored, 1.0)?;
        let emissive = if surface.is_unlit || surface.emission_map == surface.colour_map {
            albedo.clone().map(|albedo| TextureMap { element: "emissive_map", ..albedo })
        } else {
            map("emissive_map", surface.emission_map, Alpha::Ignored, 1.0)?
        };

        if let Some(fade) = albedo.as_ref().map(|albedo| albedo.texture.fade) {
            surface.opacity *= fade.opacity;
            surface.opacity = surface.opacity.min(if fade.is_soft { ALMOST_OPAQUE } else { 1.0 });
        }
        // Only an albedo map can cut holes, and `<double_sided>` works only if there is an albedo
        // map.
        let shows_back = surface.is_double_sided && shape != Shape::Solid;
        albedo
            .take_if(|map| surface.is_unlit && !map.texture.has_alpha && !surface.is_double_sided);
        if albedo.is_none() && shows_back {
            albedo = TextureMap::plain("albedo_map", "white", [1.0; 3]);
        }
        let colours = Colours::of(&surface, facing);
        lose(colours.lack_sheen, "the broad highlight of `specular`");

        let maps: Vec<_> = [albedo, normal, emissive].into_iter().flatten().collect();
        let has_packed_map = surface.metal.iter().any(|metal| metal.map.is_some());
        let metalness = if has_packed_map { 0.0 } else { surface.metalness() };
        let needs_pbr = surface.metal.is_some() || !maps.is_empty();
        let is_matt = surface.metal.is_none() && colours.specular == BLACK;
        let roughness = if is_matt { USUAL_ROUGHNESS } else { surface.roughness() };
        let metal = needs_pbr.then_some([metalness, roughness]);
        let (opacity, is_double_sided) = (surface.opacity, surface.is_double_sided);
        Ok(Self { colours, opacity, is_double_sided, maps, metal, lost })
    }
}

fn alpha(surface: &Surface<'_>) -> Alpha {
    match surface.coverage {
        Coverage::Cutout(least) if surface.uses_map_alpha => Alpha::Tested(least),
        Coverage::Blended if surface.uses_map_alpha => Alpha::Blended,
        _ => Alpha::Ignored,
    }
}

//! A script on a heightmap. gz-sim ignores the material there, and shows only a `<texture>`.

use std::sync::Arc;

use super::colours::Lie;
use super::edits::{New, XmlEdits};
use super::look::TextureMap;
use super::redraw::Layout;
use super::texture::{Alpha, Recipe, Texture};
use super::visible;
use super::xml::Element;
use crate::base::text::split_path;
use crate::emit::export::number::significant;
use crate::inspect::surface::{Placement, Surface};

/// The colour of a normal that points straight out of the surface.
const FLAT: [f32; 3] = [0.5, 0.5, 1.0];

pub(super) struct Drape {
    /// The colours, and then the normals, without which gz-sim aborts.
    pub(super) maps: Vec<TextureMap>,
    /// How many times the image repeats each way.
    tiles: f32,
    pub(super) lost: Vec<String>,
}

impl Drape {
    /// `make` finds the image of a name, and treats it by a recipe.
    pub(super) fn of<E>(
        surface: &Surface<'_>,
        mut make: impl FnMut(&str, Recipe) -> Result<Arc<Texture>, E>,
    ) -> Result<Self, E> {
        let (tint, mut tiles) = (Lie::Level.lit_colour(surface), 1.0);
        let colours = match surface.colour_map {
            None => TextureMap::plain("diffuse", "colour", tint),
            Some(mut map) => {
                // The heightmap repeats its texture, which keeps more detail than redrawing does.
                let Placement { scale: [across, down], rotation, offset } = map.placement;
                if across == down && across >= 1.0 && rotation == 0.0 {
                    let offset = offset.map(|offset| offset.rem_euclid(1.0));
                    (tiles, map.placement) = (across, Placement { offset, ..Placement::NONE });
                }
                let recipe = Recipe { layout: Layout::of(&map), alpha: Alpha::Ignored, tint };
                let stem = split_path(map.image).base_name().to_owned();
                Some(TextureMap { element: "diffuse", stem, texture: make(map.image, recipe)? })
            }
        };
        let maps = colours.into_iter().chain(TextureMap::plain("normal", "flat", FLAT)).collect();
        Ok(Self { maps, tiles, lost: visible::losses(surface) })
    }

    /// Takes the place of the heightmap's own textures, which Classic does not show under a script.
    /// `children` has an element for each of the maps.
    pub(super) fn write(
        &self,
        heightmap: Element<'_>,
        mut children: Vec<New>,
        edits: &mut XmlEdits,
    ) {
        let [width, ..] = heightmap.child("size").and_then(Element::numbers).unwrap_or([1.0; 3]);
        children.push(New::text("size", significant(width / self.tiles)));
        for old in heightmap.children("texture").chain(heightmap.children("blend")) {
            edits.replace(old, &[]);
        }
        edits.append_children(heightmap, &[New::Parent("texture", children)]);
    }
}

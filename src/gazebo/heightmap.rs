//! Converts heightmaps. gz-sim ignores a heightmap's material, and shows only its `<texture>`.

use std::sync::Arc;

use super::colours::Facing;
use super::document::Document;
use super::edits::{New, XmlEdits};
use super::look::TextureMap;
use super::new_files::NewFiles;
use super::outcome::Outcome;
use super::places::Places;
use super::redraw::Layout;
use super::texture::{Alpha, Recipe, Texture};
use super::visible;
use super::xml::Element;
use crate::Diagnostic;
use crate::base::diagnostic::{Quoted, code};
use crate::base::text::split_path;
use crate::emit::export::number::significant;
use crate::inspect::surface::{Placement, Surface};

/// The colour of a normal that points straight out of the surface.
const FLAT: [f32; 3] = [0.5, 0.5, 1.0];

pub(super) struct TerrainTexture {
    /// The colour map, followed by a normal map. gz-sim aborts without the normal map.
    pub(super) maps: Vec<TextureMap>,
    /// The number of times that the image repeats along each axis.
    tiles: f32,
    pub(super) lost: Vec<String>,
}

impl TerrainTexture {
    /// Computes the texture for a surface. `make` looks up an image by name and applies a recipe to
    /// it.
    pub(super) fn of<E>(
        surface: &Surface<'_>,
        mut make: impl FnMut(&str, Recipe) -> Result<Arc<Texture>, E>,
    ) -> Result<Self, E> {
        let (tint, mut tiles) = (Facing::Level.lit_colour(surface), 1.0);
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

    /// Replaces the heightmap's own textures, which Classic does not show when there is a script.
    /// `children` holds an element for each of the maps.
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

/// Copies a heightmap's `file://media/...` images into the project. Classic finds them on its
/// resource path, but gz-sim does not, and refuses to load the world.
pub(super) fn copy_images_from_media(
    document: &Document,
    places: &Places<'_>,
    new_files: &mut NewFiles<'_>,
    edits: &mut XmlEdits,
    outcome: &mut Outcome,
) {
    let images = document.drawn("heightmap").flat_map(|heightmap| {
        let paths = ["uri", "texture/diffuse", "texture/normal"].into_iter();
        paths.flat_map(move |path| heightmap.descendants(path))
    });
    let in_media =
        images.filter(|uri| uri.text().starts_with("file://media/") && !document.computes(*uri));
    for uri in in_media {
        let mut copy = || {
            let path = places.locate(uri.text()).filter(|path| places.may_copy(path))?;
            let stem = path.file_stem()?.to_string_lossy().into_owned();
            let texture = Arc::new(Texture::copy_of(path).ok()?);
            new_files.uri_of(&TextureMap { element: "uri", stem, texture }).ok()
        };
        match copy() {
            Some(copy) => edits.set_text(uri, &copy),
            None => {
                let message = format!("gz-sim will not find {}", Quoted(uri.text()));
                let help = "to copy the image, add the folder that contains `media` with the \
                    option `resource-path`";
                let warning = Diagnostic::new(code::MISSING_FILE.as_warning(), uri.span(), message);
                outcome.diagnostics.push(warning.with_help(help));
            }
        }
    }
}

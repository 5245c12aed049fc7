//! Resolves the use of a script to its material, its images and its look in gz-sim.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::classic::Overrides;
use super::document::{Document, Together};
use super::groups::Group;
use super::heightmap::TerrainTexture;
use super::look::Look;
use super::search::Search;
use super::stock;
use super::texture::{Recipe, Texture};
use super::uses::{Kind, Shape, Use};
use crate::Diagnostic;
use crate::base::diagnostic::Quoted;
use crate::base::text::split_path;
use crate::compiler::model::Material;
use crate::emit::export::losses::header_of;
use crate::inspect::surface::{Map, Surface};

/// The elements beside a script that change what it looks like.
const OVERRIDES: [&str; 6] = ["ambient", "diffuse", "specular", "emissive", "lighting", "pbr"];

/// Why a use cannot be converted.
pub(super) enum Obstacle {
    StockImage,
    Other { reason: String, help: Option<String> },
}

impl Obstacle {
    pub(super) fn other(reason: impl Into<String>, help: Option<String>) -> Self {
        Self::Other { reason: reason.into(), help }
    }
}

pub(super) enum Appearance {
    /// The mesh keeps its own materials. The use has no effect in Classic, but would hide them in
    /// gz-sim.
    OfTheMesh,
    Material(Look),
    Heightmap(TerrainTexture),
}

/// A function that makes the texture for the image at a path.
pub(super) type Make<'a> = dyn FnMut(&Path, Recipe) -> Result<Arc<Texture>, String> + 'a;

pub(super) struct Resolver<'a> {
    pub(super) document: &'a Document,
    pub(super) search: Search<'a>,
    /// The images that were read, each with a diagnostic if its name was ambiguous.
    pub(super) images: BTreeMap<PathBuf, Option<Diagnostic>>,
}

impl Resolver<'_> {
    /// Returns how Classic shows the use. If the use names a script, also returns the group that
    /// defines it.
    pub(super) fn resolve(
        &mut self,
        usage: Use<'_>,
        make: &mut Make<'_>,
    ) -> Result<(Appearance, Option<Rc<Group>>), Obstacle> {
        self.refuse_templates(usage)?;
        let overrides = Overrides::of(usage);
        let Some(name) = usage.name() else {
            let has_own_look =
                matches!(usage.shape(), Shape::Mesh { has_own_look: true } | Shape::Heightmap);
            let is_hidden = overrides.hide_mesh_materials() && usage.shape() != Shape::Heightmap;
            let appearance = match has_own_look && !is_hidden {
                true => Appearance::OfTheMesh,
                false => self.appearance(usage, &overrides, &stock::PLAIN_WHITE, make)?,
            };
            return Ok((appearance, None));
        };
        let group = self.search.group_with(usage, name);
        let Some(definition) = group.as_ref().and_then(|group| group.compiled.material(name))
        else {
            let help = self.search.advice_on_material(usage, name);
            return Err(Obstacle::other("no script file defines it", help));
        };
        if group.as_ref().is_some_and(|group| group.is_incomplete(definition)) {
            let reason = "it inherits from something that no script file defines";
            return Err(Obstacle::other(reason, self.search.advice_on_base(usage)));
        }
        Ok((self.appearance(usage, &overrides, definition, make)?, group))
    }

    fn refuse_templates(&self, usage: Use<'_>) -> Result<(), Obstacle> {
        let help = || {
            Some(
                "write the colours in the template, or convert the file that it generates"
                    .to_owned(),
            )
        };
        if usage.kind != Kind::Bare && self.document.computes(usage.element) {
            return Err(Obstacle::other("a template computes it", help()));
        }
        for (other, together) in usage.neighbours() {
            if other.original_name() == "script" && together != Together::Never {
                return Err(Obstacle::other("its `<material>` has several scripts", None));
            }
            if OVERRIDES.contains(&other.name()) && together == Together::Sometimes {
                return Err(Obstacle::other(
                    "a template decides whether a colour overrides it",
                    help(),
                ));
            }
        }
        Ok(())
    }

    fn appearance(
        &mut self,
        usage: Use<'_>,
        overrides: &Overrides,
        definition: &Material,
        make: &mut Make<'_>,
    ) -> Result<Appearance, Obstacle> {
        let material = overrides.applied_to(definition);
        let mut surface = Surface::of(&material);
        overrides.apply_opacity(&material, &mut surface);
        if let Some(pbr) = usage.own("pbr") {
            let albedo =
                ["metal/albedo_map", "specular/albedo_map"].map(|path| pbr.descendants(path));
            if surface.colour_map.is_some() && albedo.concat().is_empty() {
                surface.lost.push("a texture (the existing `<pbr>` takes precedence)".to_owned());
            }
            (surface.colour_map, surface.emission_map, surface.normal_map) = (None, None, None);
            surface.is_double_sided &= usage.shape() == Shape::Solid || !albedo.concat().is_empty();
        } else if let Some(image) = shader_normal_map(usage, "normal_map_tangent_space")
            && self.search.image(usage, definition, image).is_some()
        {
            surface.normal_map = surface.normal_map.or(Some(Map::plain(image)));
        }
        if shader_normal_map(usage, "normal_map_object_space")
            .is_some_and(|image| self.search.image(usage, definition, image).is_some())
        {
            surface.lost.push("a normal map in object space".to_owned());
        }
        let texture = |image: &str, recipe| {
            let path = self.find(usage, definition, image)?;
            make(&path, recipe).map_err(|reason| unusable(image, &reason, None))
        };
        Ok(match usage.shape() {
            Shape::Heightmap => Appearance::Heightmap(TerrainTexture::of(&surface, texture)?),
            _ if usage.own("pbr").is_some() => {
                Appearance::Material(Look::of(surface, Shape::Solid, texture)?)
            }
            shape => Appearance::Material(Look::of(surface, shape, texture)?),
        })
    }

    fn find(
        &mut self,
        usage: Use<'_>,
        material: &Material,
        image: &str,
    ) -> Result<PathBuf, Obstacle> {
        let Some((path, ambiguity)) = self.search.image(usage, material, image) else {
            let script = header_of(material);
            return Err(match split_path(script.source().name()).file_name() {
                stock::SCRIPT if material.name().starts_with(stock::PREFIX) => Obstacle::StockImage,
                _ => unusable(
                    image,
                    "there is no such file",
                    self.search.advice_on_image(usage, image),
                ),
            });
        };
        if !self.search.places.may_copy(&path) {
            let reason = format!("it points outside the project, to {}", path.display());
            let help = "to copy it, add its folder with the option `resource-path`";
            return Err(unusable(image, &reason, Some(help.to_owned())));
        }
        self.images.entry(path.clone()).or_insert(ambiguity);
        Ok(path)
    }
}

fn unusable(image: &str, reason: &str, help: Option<String>) -> Obstacle {
    Obstacle::other(format!("its image {} cannot be used: {reason}", Quoted(image)), help)
}

/// Returns the normal map of a `<shader>` of the `wanted` type. Classic reads it from there, but
/// gz-sim does not.
fn shader_normal_map<'a>(usage: Use<'a>, wanted: &str) -> Option<&'a str> {
    let shader = usage.own("shader")?;
    shader.attribute_text("type").filter(|&kind| kind == wanted)?;
    Some(split_path(shader.child("normal_map")?.text()).file_name())
}

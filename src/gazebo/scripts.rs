//! From the use of a script to what gz-sim must be told: the material, its images and its look.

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

pub(super) fn because(reason: impl Into<String>, help: Option<String>) -> Obstacle {
    Obstacle::Other { reason: reason.into(), help }
}

pub(super) enum Appearance {
    /// The use changes nothing in Classic, and would hide the mesh's own materials in gz-sim.
    OfTheMesh,
    Material(Look),
    Heightmap(TerrainTexture),
}

/// Makes the texture for the image at a path.
pub(super) type Make<'a> = dyn FnMut(&Path, Recipe) -> Result<Arc<Texture>, String> + 'a;

pub(super) struct Resolver<'a> {
    pub(super) document: &'a Document,
    pub(super) search: Search<'a>,
    /// The images that were read, each with any doubt about how it was found.
    pub(super) images: BTreeMap<PathBuf, Option<Diagnostic>>,
}

impl Resolver<'_> {
    /// How Classic shows the use, and the group that has its script, if it names one.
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
            return Err(because("no script file defines it", help));
        };
        if group.as_ref().is_some_and(|group| group.is_incomplete(definition)) {
            let reason = "it inherits from something that no script file defines";
            return Err(because(reason, self.search.advice_on_base(usage)));
        }
        Ok((self.appearance(usage, &overrides, definition, make)?, group))
    }

    fn refuse_templates(&self, usage: Use<'_>) -> Result<(), Obstacle> {
        let help = || {
            Some("write the colours in the template, or convert the file that it makes".to_owned())
        };
        if usage.kind != Kind::Bare && self.document.computes(usage.element) {
            return Err(because("a template computes it", help()));
        }
        for (other, together) in usage.neighbours() {
            if other.original_name() == "script" && together != Together::Never {
                return Err(because("its `<material>` has several scripts", None));
            }
            if OVERRIDES.contains(&other.name()) && together == Together::Sometimes {
                return Err(because("a template decides whether a colour is laid over it", help()));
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
        overrides.fade(&material, &mut surface);
        if let Some(pbr) = usage.own("pbr") {
            let albedo = ["metal/albedo_map", "specular/albedo_map"].map(|it| pbr.descendants(it));
            if surface.colour_map.is_some() && albedo.concat().is_empty() {
                surface.lost.push("a texture, to the `<pbr>` that is there,".to_owned());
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
        let Some((path, doubt)) = self.search.image(usage, material, image) else {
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
            let reason = format!("it leads outside the project, to {}", path.display());
            let help = "to copy it, add its folder with the option `resource-path`";
            return Err(unusable(image, &reason, Some(help.to_owned())));
        }
        self.images.entry(path.clone()).or_insert(doubt);
        Ok(path)
    }
}

fn unusable(image: &str, reason: &str, help: Option<String>) -> Obstacle {
    because(format!("its image {} cannot be used: {reason}", Quoted(image)), help)
}

/// Classic takes a normal map from `<shader>`, where gz-sim does not look.
fn shader_normal_map<'a>(usage: Use<'a>, wanted: &str) -> Option<&'a str> {
    let shader = usage.own("shader")?;
    shader.attribute_text("type").filter(|&kind| kind == wanted)?;
    Some(split_path(shader.child("normal_map")?.text()).file_name())
}

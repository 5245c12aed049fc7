//! Converting one file.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::classic::Overrides;
use super::document::Document;
use super::edits::{New, XmlEdits};
use super::groups::Groups;
use super::look::{Look, TextureMap};
use super::material::Replacement;
use super::options::Options;
use super::outcome::Outcome;
use super::package::name_of;
use super::places::Places;
use super::search::Search;
use super::template::Form;
use super::texture::{Recipe, Texture, Textures};
use super::uses::{Shape, Use};
use super::{stock, version};
use crate::base::diagnostic::{Quoted, code};
use crate::base::text::split_path;
use crate::compiler::model::Material;
use crate::emit::export::attachments::Attachments;
use crate::emit::export::losses::header_of;
use crate::emit::export::{Export, Model, ModelError};
use crate::emit::write::Writer;
use crate::inspect::surface::{Map, Surface};
use crate::{Diagnostic, Span};

/// What the conversions of several files share.
#[derive(Default)]
pub(super) struct Caches {
    groups: Groups,
    textures: Textures,
}

/// Why a use stays.
enum Obstacle {
    StockImage,
    Other { reason: String, help: Option<String> },
}

fn because(reason: impl Into<String>, help: Option<String>) -> Obstacle {
    Obstacle::Other { reason: reason.into(), help }
}

struct Conversion<'a> {
    document: &'a Document,
    options: &'a Options,
    search: Search<'a>,
    textures: &'a mut Textures,
    attachments: Attachments,
    /// What comes before the path of a new image, and before its name.
    uri_prefix: String,
    owner: String,
    /// By the address of a texture, which is kept alive here.
    uris: HashMap<*const Texture, (Rc<Texture>, String)>,
    images: HashSet<PathBuf>,
    edits: XmlEdits,
    outcome: Outcome,
}

/// The file with its scripts replaced. The export has no diagnostics yet.
pub(super) fn convert(
    path: &Path,
    model: Model,
    document: &Document,
    places: &Places<'_>,
    options: &Options,
    caches: &mut Caches,
) -> Result<(Export, Outcome), ModelError> {
    let uses = document.uses();
    let is_robot = document.root().is_some_and(|root| root.name() == "robot");
    let uris =
        uses.iter().flat_map(|usage| usage.uris()).collect::<std::collections::BTreeSet<_>>();
    let (attachments, uri_prefix) =
        places.attachments(document.is_world(), is_robot, uris.into_iter());
    let package = places.package.as_ref().filter(|_| places.model.is_none());
    let mut conversion = Conversion {
        document,
        options,
        search: Search::new(&uses, options, places, &mut caches.groups),
        textures: &mut caches.textures,
        attachments,
        uri_prefix,
        owner: package.map_or_else(|| name_of(places.home()), |package| package.name.clone()),
        uris: HashMap::default(),
        images: HashSet::default(),
        edits: XmlEdits::default(),
        outcome: Outcome::default(),
    };
    for &usage in &uses {
        match conversion.replace(usage) {
            Ok(()) => conversion.outcome.converted += 1,
            Err(obstacle) => conversion.leave(usage.element.span(), usage.written_name(), obstacle),
        }
    }
    for span in document.scripts_in_code() {
        conversion.leave(span, "", because("it is within the template's own code", None));
    }
    conversion.finish(path, model)
}

impl Conversion<'_> {
    fn replace(&mut self, usage: Use<'_>) -> Result<(), Obstacle> {
        if self.document.computes(usage.element) {
            let help = "write the colours in the template, or convert the file that it makes";
            return Err(because("a template computes it", Some(help.to_owned())));
        }
        if usage.material.is_some_and(|it| it.children("script").nth(1).is_some()) {
            return Err(because("its `<material>` has several scripts", None));
        }
        let (overrides, shape) = (Overrides::of(usage, self.document), usage.shape());
        let is_mesh_alone = usage.name().is_none() && matches!(shape, Shape::Mesh { .. });
        if is_mesh_alone && let Some(material) = usage.material {
            if usage.own("pbr").is_some() {
                self.edits.replace(usage.element, &[]);
                return Ok(());
            }
            // Any `<material>` at all would hide the mesh's own.
            if !overrides.tint() && !self.document.computes(material) {
                self.edits.replace(material, &[]);
                return Ok(());
            }
        }

        let name = usage.name().unwrap_or(stock::DEFAULT);
        let group = self.search.group_with(usage, name);
        let Some(definition) = group.as_ref().and_then(|group| group.compiled.material(name))
        else {
            let help = self.search.advice_on_material(usage, name);
            return Err(because("no script file defines it", help));
        };
        let mut look = self.look(usage, &overrides, definition)?;
        if is_mesh_alone && shape == (Shape::Mesh { has_own_look: true }) {
            look.lost.push("a mesh's own materials, under the colours beside its script,".into());
        }
        if look.opacity < 1.0 && usage.visual.is_none() && !usage.is_urdf() {
            look.lost.push("alpha outside a `<visual>`".into());
        }
        let maps = look.maps.iter().map(|map| Ok(New::text(map.element, self.uri_of(map)?)));
        let maps = maps.collect::<Result<_, String>>().map_err(|reason| because(reason, None))?;
        Replacement { usage, overrides: &overrides, look: &look, maps }.write(&mut self.edits);

        let span = usage.element.span();
        for setting in look.lost {
            self.outcome.losses.add(usage.name().unwrap_or("no name"), &span, setting);
        }
        self.note_definition(definition, &span);
        Ok(())
    }

    fn look(
        &mut self,
        usage: Use<'_>,
        overrides: &Overrides,
        definition: &Material,
    ) -> Result<Look, Obstacle> {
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
        let shape = if usage.own("pbr").is_some() { Shape::Solid } else { usage.shape() };
        Look::of(surface, shape, |image, recipe| self.texture(usage, definition, image, recipe))
    }

    fn texture(
        &mut self,
        usage: Use<'_>,
        material: &Material,
        image: &str,
        recipe: Recipe,
    ) -> Result<Rc<Texture>, Obstacle> {
        let unusable =
            |reason: &str| format!("its image {} cannot be used: {reason}", Quoted(image));
        let Some((path, doubts)) = self.search.image(usage, material, image) else {
            let script = header_of(material);
            return Err(match split_path(script.source().name()).file_name() {
                stock::SCRIPT if material.name().starts_with(stock::PREFIX) => Obstacle::StockImage,
                _ => because(
                    unusable("there is no such file"),
                    self.search.advice_on_image(usage, image),
                ),
            });
        };
        if !self.search.places.may_copy(&path) {
            let reason = format!("it leads outside the project, to {}", path.display());
            let help = "to copy it, add its folder with the option `resource-path`";
            return Err(because(unusable(&reason), Some(help.to_owned())));
        }
        let texture = self.textures.get(&path, recipe);
        if self.images.insert(path) {
            self.outcome.diagnostics.extend(doubts);
        }
        texture.map_err(|reason| because(unusable(&reason), None))
    }

    /// gz-sim knows an image by its file name alone, so that has its model and a checksum in it.
    fn uri_of(&mut self, map: &TextureMap) -> Result<String, String> {
        let TextureMap { stem, texture, .. } = map;
        if let Some((_, uri)) = self.uris.get(&Rc::as_ptr(texture)) {
            return Ok(uri.clone());
        }
        let name =
            if stem.starts_with(&self.owner) { stem } else { &format!("{}_{stem}", self.owner) };
        let name: String = name.chars().take(48).collect();
        let name = format!("{name}_{:08x}", crc32fast::hash(&texture.bytes));
        let path =
            self.attachments.add(&name, texture.format.extensions_str()[0], &texture.bytes)?;
        let uri = format!("{}{path}", self.uri_prefix);
        self.uris.insert(Rc::as_ptr(texture), (Rc::clone(texture), uri.clone()));
        Ok(uri)
    }

    fn note_definition(&mut self, material: &Material, at: &Span) {
        let header = header_of(material);
        if split_path(header.source().name()).file_name() == stock::SCRIPT {
            return;
        }
        let mut writer = Writer::new(self.options.dialect);
        let look = crc32fast::hash(writer.definition(&material.clone().into()).as_bytes());
        let warning = self.outcome.definitions.add(material.name(), &header, look, at);
        self.outcome.diagnostics.extend(warning);
    }

    fn leave(&mut self, span: Span, name: &str, obstacle: Obstacle) {
        let reason = match obstacle {
            Obstacle::StockImage => {
                self.outcome.lacking_images.entry(name.to_owned()).or_insert(span.clone());
                "it needs an image of Gazebo Classic's".to_owned()
            }
            Obstacle::Other { reason, help } => {
                let message = match name {
                    "" => format!("a script stays as it is: {reason}"),
                    name => format!("the script {} stays as it is: {reason}", Quoted(name)),
                };
                let error = Diagnostic::new(code::UNCONVERTED_SCRIPT, span.clone(), message);
                self.outcome.diagnostics.push(error.with_optional_help(help));
                reason
            }
        };
        self.outcome.left.push((span, name.to_owned(), reason));
    }

    fn finish(mut self, path: &Path, model: Model) -> Result<(Export, Outcome), ModelError> {
        if !self.uris.is_empty() && self.document.form == Form::Plain {
            version::raise(self.document.xml.elements(), &mut self.edits);
        }
        let bytes = self.edits.apply(self.document.xml.source());
        let bytes = bytes.map_err(|error| ModelError::new(path, error))?;
        let groups = &self.search.used;
        self.outcome.diagnostics.splice(0..0, groups.iter().flat_map(|it| &it.faults).cloned());
        let scripts = groups.iter().flat_map(|group| group.inventory.script_paths.iter().cloned());
        let mut export = Export::new(bytes, self.attachments, Some(model), Arc::from_iter(scripts));
        (export.images, export.material_count) =
            (Vec::from_iter(self.images), self.outcome.converted);
        Ok((export, self.outcome))
    }
}

/// Classic takes a normal map from `<shader>`, where gz-sim does not look.
fn shader_normal_map<'a>(usage: Use<'a>, wanted: &str) -> Option<&'a str> {
    let shader = usage.own("shader")?;
    shader.attribute_text("type").filter(|&kind| kind == wanted)?;
    Some(split_path(shader.child("normal_map")?.text()).file_name())
}

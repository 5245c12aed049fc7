//! Converts a single file.

use std::path::Path;
use std::sync::Arc;

use super::classic::Overrides;
use super::colours::{Colours, Facing};
use super::document::Document;
use super::edits::{New, XmlEdits};
use super::era::{self, Era};
use super::groups::Groups;
use super::look::TextureMap;
use super::material::{Replacement, colour_text};
use super::meshes::Meshes;
use super::new_files::NewFiles;
use super::options::Options;
use super::outcome::Outcome;
use super::places::Places;
use super::scripts::{Appearance, Obstacle, Resolver};
use super::search::Search;
use super::template::Form;
use super::texture::Texture;
use super::textures::Textures;
use super::uses::{Kind, Shape, Use};
use super::xml::Element;
use super::{aside, heightmap, links, stock, version, world};
use crate::base::diagnostic::{Quoted, code};
use crate::base::paths::shown;
use crate::base::text::split_path;
use crate::compiler::model::Material;
use crate::emit::export::losses::header_of;
use crate::emit::export::{Export, Model, ModelError};
use crate::emit::write::Writer;
use crate::inspect::surface::Surface;
use crate::{Diagnostic, Span};

/// The caches that the conversions of several files share.
#[derive(Default)]
pub(super) struct Shared {
    groups: Groups,
    pub(super) textures: Textures,
    meshes: Meshes,
}

/// A file to convert.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub(super) document: &'a Document,
    pub(super) places: &'a Places<'a>,
    pub(super) options: &'a Options,
}

impl<'a> Input<'a> {
    fn resolver(self, scripts: &[Use<'a>], groups: &'a mut Groups) -> Resolver<'a> {
        let search = Search::new(scripts, self.options, self.places, groups);
        Resolver { document: self.document, search, images: Default::default() }
    }
}

impl Shared {
    /// Requests the textures that a file needs. This runs before any file is converted, so that all
    /// the textures can be made in parallel.
    pub(super) fn survey(&mut self, input: Input<'_>, era: Option<Era>) {
        if Era::may_be_classic(era) {
            self.meshes.survey(input.document, input.places, &mut self.textures);
        }
        let scripts = input.document.scripts();
        if scripts.is_empty() {
            return;
        }
        let Ok(blank) = Texture::of_colour([1.0; 3]).map(Arc::new) else { return };
        let mut resolver = input.resolver(&scripts, &mut self.groups);
        for &usage in &scripts {
            // Errors are ignored here, because the conversion will hit them again and report them.
            _ = resolver.resolve(usage, &mut |path, recipe| {
                self.textures.request(path, recipe);
                Ok(Arc::clone(&blank))
            });
        }
    }
}

struct Conversion<'a> {
    input: Input<'a>,
    resolver: Resolver<'a>,
    textures: &'a mut Textures,
    new_files: NewFiles<'a>,
    edits: XmlEdits,
    outcome: Outcome,
}

/// Converts one file. The caller must still fill in the export's diagnostics and scripts.
pub(super) fn convert(
    model: Model,
    input: Input<'_>,
    era: Era,
    shared: &mut Shared,
) -> Result<(Export, Outcome), ModelError> {
    let (Input { document, places, .. }, scripts) = (input, input.document.scripts());
    let mut conversion = Conversion {
        input,
        resolver: input.resolver(&scripts, &mut shared.groups),
        textures: &mut shared.textures,
        new_files: NewFiles::of(document, places),
        edits: XmlEdits::default(),
        outcome: Outcome::default(),
    };
    scripts.iter().for_each(|&usage| conversion.convert_script(usage));
    for span in document.scripts_in_code() {
        conversion.leave(
            span,
            "",
            Obstacle::other("it is inside the template's code", None),
            false,
        );
    }
    if era != Era::New {
        let Conversion { new_files, edits, outcome, .. } = &mut conversion;
        heightmap::copy_images_from_media(document, places, new_files, edits, outcome);
    }
    if era == Era::Classic {
        document.plain_uses().into_iter().for_each(|usage| conversion.convert_plain(usage));
        let Conversion { textures, new_files, edits, outcome, .. } = &mut conversion;
        shared.meshes.convert((document, places), (textures, new_files), edits, outcome);
        world::convert(document, places, edits, outcome);
        outcome.adjusted += links::whiten(document, edits);
        if !edits.is_empty() {
            era::mark(document, edits);
        }
    }
    conversion.finish(model)
}

impl Conversion<'_> {
    fn convert_script(&mut self, usage: Use<'_>) {
        let aside = usage.material.filter(|material| material.is_aside());
        let stand_in =
            aside.and_then(|material| aside::stand_in_for(material, self.input.document));
        if stand_in.is_some_and(|stand_in| !aside::is_untouched(stand_in, &plain_colour(usage))) {
            return;
        }
        match self.replace(usage) {
            Ok(()) => {
                aside.into_iter().for_each(|material| aside::bring_back(material, &mut self.edits));
                stand_in.into_iter().for_each(|stand_in| self.edits.replace(stand_in, &[]));
                self.outcome.converted += 1;
                let colours = ["ambient", "diffuse", "specular", "emissive"].into_iter();
                let mut colours = colours.filter_map(|name| usage.own(name));
                if let Some(colour) = colours.find(|&own| self.input.document.computes(own)) {
                    self.outcome.report_computed_values(colour);
                }
            }
            Err(obstacle) => {
                let is_aside =
                    aside.is_some() || usage.element.is_aside() || self.set_script_aside(usage);
                self.leave(usage.element.span(), usage.written_name(), obstacle, is_aside);
            }
        }
    }

    fn convert_plain(&mut self, usage: Use<'_>) {
        let is_bare = usage.kind == Kind::Bare;
        if usage.own("pbr").is_some() || (is_bare && !usage.shape().is_white_by_default()) {
            return;
        }
        match self.replace(usage) {
            Ok(()) => self.outcome.adjusted += 1,
            Err(_) => {
                // Without a diffuse colour, gz-sim would draw it black.
                let is_dark = usage.own("diffuse").is_none() && !usage.is_optional();
                if let Some(ambient) = usage.own("ambient").filter(|_| is_dark) {
                    let diffuse = format!("<diffuse>{}</diffuse>", ambient.written_content());
                    self.edits.insert_after(ambient, &[New::Verbatim(diffuse)]);
                }
                self.outcome.report_computed_values(usage.element);
            }
        }
    }

    fn replace(&mut self, usage: Use<'_>) -> Result<(), Obstacle> {
        let (appearance, group) =
            self.resolver.resolve(usage, &mut |path, recipe| self.textures.get(path, recipe))?;
        let lost = match appearance {
            Appearance::OfTheMesh => {
                self.remove(usage);
                lost_on_mesh(usage)
            }
            Appearance::Heightmap(terrain) => {
                let maps = self.elements_for(&terrain.maps)?;
                let heightmap = usage.geometry().and_then(|geometry| geometry.child("heightmap"));
                heightmap
                    .into_iter()
                    .for_each(|heightmap| terrain.write(heightmap, maps.clone(), &mut self.edits));
                self.remove(usage);
                terrain.lost
            }
            Appearance::Material(mut look) => {
                let (maps, overrides) = (self.elements_for(&look.maps)?, &Overrides::of(usage));
                Replacement { usage, overrides, look: &look, maps }.write(&mut self.edits);
                if look.opacity < 1.0 && !Replacement::holds_opacity(usage) {
                    look.lost.push("alpha that `<transparency>` cannot express".into());
                }
                look.lost
            }
        };
        let span = usage.element.span();
        for setting in lost {
            self.outcome.losses.add(usage.name().unwrap_or("no name"), &span, setting);
        }
        let material = group.as_ref().and_then(|group| group.compiled.material(usage.name()?));
        material.into_iter().for_each(|material| self.note_definition(material, &span));
        Ok(())
    }

    /// Removes a use. Even an empty `<material>` would hide a mesh's own materials, so the whole
    /// element is removed if possible.
    fn remove(&mut self, usage: Use<'_>) {
        let is_needed = usage.own("pbr").is_some() || usage.is_optional();
        let whole = usage.material.filter(|_| !is_needed);
        self.edits.replace(whole.unwrap_or(usage.element), &[]);
    }

    fn elements_for(&mut self, maps: &[TextureMap]) -> Result<Vec<New>, Obstacle> {
        let elements =
            maps.iter().map(|map| Ok(New::text(map.element, self.new_files.uri_of(map)?)));
        elements.collect::<Result<_, String>>().map_err(|reason| Obstacle::other(reason, None))
    }

    /// Sets a script aside so that gz-sim can load the file, unless the script is harmless where it
    /// is. Returns whether it was set aside.
    fn set_script_aside(&mut self, usage: Use<'_>) -> bool {
        // gz-sim accepts a script from the stock file, and uses its colours if it knows the name.
        let is_stock = usage.uris().next().is_some_and(|uri| uri == stock::URI);
        let is_computed = self.input.document.computes(usage.element);
        let Some(material) = usage.material.filter(|_| usage.kind == Kind::Script) else {
            return false;
        };
        if is_stock && is_computed {
            return false;
        }
        let is_shared =
            usage.neighbours().any(|(other, _)| ["pbr", "script"].contains(&other.name()));
        if is_shared || usage.is_optional() || material.parent() != usage.visual {
            aside::set_aside(usage.element, &mut self.edits);
            return true;
        }
        aside::set_aside(material, &mut self.edits);
        aside::prefix(usage.element, &mut self.edits);
        // Without the script, Classic shows a mesh's own materials, and draws any other shape
        // white.
        let has_own_look = usage.shape() == Shape::Mesh { has_own_look: true };
        if !has_own_look || Overrides::of(usage).hide_mesh_materials() {
            self.edits.insert_after(material, &[aside::stand_in(&plain_colour(usage))]);
        }
        true
    }

    fn note_definition(&mut self, material: &Material, at: &Span) {
        let header = header_of(material);
        if split_path(header.source().name()).file_name() == stock::SCRIPT {
            return;
        }
        let mut writer = Writer::new(self.input.options.dialect);
        let look = crc32fast::hash(writer.definition(&material.clone().into()).as_bytes());
        let warning = self.outcome.definitions.add(material.name(), &header, look, at);
        self.outcome.diagnostics.extend(warning);
    }

    fn leave(&mut self, span: Span, name: &str, obstacle: Obstacle, is_aside: bool) {
        let reason = match obstacle {
            Obstacle::StockImage => {
                self.outcome.missing_stock_images.entry(name.to_owned()).or_insert(span.clone());
                "it needs an image from Gazebo Classic".to_owned()
            }
            Obstacle::Other { reason, help } => {
                let fate = if is_aside {
                    "cannot be converted, so it is hidden from gz-sim"
                } else {
                    "cannot be converted, so it was not changed"
                };
                let message = match name {
                    "" => format!("a script {fate}: {reason}"),
                    name => format!("the script {} {fate}: {reason}", Quoted(name)),
                };
                let error = Diagnostic::new(code::UNCONVERTED_SCRIPT, span.clone(), message);
                self.outcome.diagnostics.push(error.with_optional_help(help));
                reason
            }
        };
        self.outcome.left.push((span, name.to_owned(), reason));
    }

    fn finish(self, model: Model) -> Result<(Export, Outcome), ModelError> {
        let Self {
            input: Input { document, options, .. },
            resolver,
            new_files,
            mut edits,
            mut outcome,
            ..
        } = self;
        if new_files.has_textures() && document.form == Form::Plain {
            version::raise(document.xml.elements(), &mut edits);
        }
        let bytes = edits.apply(document.xml.source());
        let bytes = bytes.map_err(|error| ModelError::new(&model.path, error))?;
        let groups = &resolver.search.used;
        let faults = groups.iter().flat_map(|group| group.faults_to_report(&options.levels));
        outcome.diagnostics.splice(0..0, faults.cloned());
        outcome.diagnostics.extend(resolver.images.values().flatten().cloned());
        let not_installed = new_files.not_installed.as_deref().zip(document.root());
        outcome
            .diagnostics
            .extend(not_installed.map(|(file, root)| not_installed_warning(file, root)));
        outcome.scripts.extend(groups.iter().map(|group| group.inventory.script_paths.clone()));
        let mut export = Export::new(bytes, new_files.attachments, Some(model), Arc::default());
        export.images = resolver.images.into_keys().collect();
        export.material_count = outcome.converted;
        Ok((export, outcome))
    }
}

/// Describes what Classic applies on top of a mesh's own materials, which gz-sim cannot do.
fn lost_on_mesh(usage: Use<'_>) -> Vec<String> {
    let overrides = Overrides::of(usage);
    let normal_map = usage.own("shader").filter(|shader| {
        shader.attribute_text("type").is_some_and(|kind| kind.starts_with("normal_map"))
    });
    let settings = [
        ("emissive", overrides.emissive.is_some_and(|glow| glow.rgb() != [0.0; 3])),
        ("lighting", overrides.is_unlit),
        ("shader", normal_map.is_some()),
    ];
    let lost = settings.into_iter().filter(|&(_, is_set)| is_set);
    lost.map(|(name, _)| format!("`<{name}>` over a mesh's own materials")).collect()
}

/// Returns the diffuse colour that a use would have without its script.
fn plain_colour(usage: Use<'_>) -> String {
    let material = Overrides::of(usage).applied_to(&stock::PLAIN_WHITE);
    colour_text(Colours::of(&Surface::of(&material), Facing::Any).diffuse)
}

fn not_installed_warning(file: &Path, root: Element<'_>) -> Diagnostic {
    let message = format!("the package's `setup.py` may not install {}", shown(file).display());
    Diagnostic::new(code::MISSING_FILE.as_warning(), root.span(), message)
        .with_help("add the new images of that folder to its `data_files`")
}

//! The state that the writers share while they make one document: its images, losses and
//! diagnostics.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::attachments::Attachments;
use super::conversions::{Conversions, Converted, convert};
use super::inventory::Inventory;
use super::losses::Losses;
use super::{Export, Model};
use crate::base::sorting::IndirectSort;
use crate::base::text::split_path;
use crate::compiler::loader::{File, FileId};
use crate::inspect::surface::Surface;
use crate::names::Taken;
use crate::{Compilation, Diagnostic, Source, Span};

/// Repacked images, keyed by the suffix of the new file's name and by the source files.
type Repacked = HashMap<(&'static str, [Option<FileId>; 2]), Result<Image, String>>;

/// A PNG or JPEG that the document can refer to.
#[derive(Clone)]
pub(super) struct Image {
    pub(super) place: Place,
    pub(super) has_alpha: bool,
}

#[derive(Clone)]
pub(super) enum Place {
    /// A path relative to the document, with `/` between folders.
    Path(String),
    /// The bytes to embed in the document.
    Inside(Arc<[u8]>),
}

pub(super) struct Session<'a> {
    pub(super) compiled: &'a Compilation,
    pub(super) inventory: Arc<Inventory>,
    /// The shared cache of converted images, if other documents are being made at the same time.
    conversions: Option<Arc<Conversions>>,
    /// Whether images are embedded in the document rather than saved beside it.
    pub(super) embeds: bool,
    /// Whether the document is made from a mesh or a scene.
    pub(super) has_meshes: bool,
    pub(super) attachments: Attachments,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// The result for each image file, so that it is decoded once however many materials use it.
    images: HashMap<FileId, Result<Image, String>>,
    pub(super) image_paths: Vec<PathBuf>,
    /// The images that have been built from the channels of other images.
    pub(super) repacked: Repacked,
    pub(super) losses: Losses,
    /// The headers of the materials that are written.
    pub(super) headers: Vec<Span>,
    /// For a model, the names of its materials that no script defines.
    pub(super) unmatched: Vec<String>,
}

/// The diagnostics and losses of one document in a batch.
pub(super) struct Findings {
    diagnostics: Vec<Diagnostic>,
    losses: Losses,
    headers: Vec<Span>,
    unmatched: Vec<String>,
}

impl<'a> Session<'a> {
    pub(super) fn new(compiled: &'a Compilation, attachments: Attachments) -> Self {
        Self::with_inventory(compiled, Arc::new(Inventory::of(compiled)), attachments)
    }

    /// Creates a session for a batch of documents with embedded images. Each document is made in a
    /// [branch](Self::branch) of this session.
    pub(super) fn for_many(compiled: &'a Compilation) -> Self {
        let session = Self::new(compiled, Attachments::new(PathBuf::new(), PathBuf::new()));
        Self { conversions: Some(Arc::default()), embeds: true, has_meshes: true, ..session }
    }

    pub(super) fn branch(&self) -> Self {
        let attachments = Attachments::new(PathBuf::new(), PathBuf::new());
        let session = Self::with_inventory(self.compiled, Arc::clone(&self.inventory), attachments);
        Self { conversions: self.conversions.clone(), embeds: self.embeds, ..session }
    }

    pub(super) fn into_findings(self) -> Findings {
        let Self { diagnostics, losses, headers, unmatched, .. } = self;
        Findings { diagnostics, losses, headers, unmatched }
    }

    /// Merges the findings of this session's branches. Duplicate diagnostics are dropped, since
    /// many branches may report the same fault in a material.
    pub(super) fn absorb(&mut self, all: impl Iterator<Item = Findings>) {
        let mut seen = HashSet::default();
        for Findings { mut diagnostics, losses, headers, unmatched } in all {
            diagnostics
                .retain(|fault| seen.insert((fault.span().place(), fault.message().to_owned())));
            self.diagnostics.extend(diagnostics);
            self.losses.extend(losses);
            self.headers.extend(headers);
            self.unmatched.extend(unmatched);
        }
        self.unmatched.indirect_sort();
        self.unmatched.dedup();
    }

    fn with_inventory(
        compiled: &'a Compilation,
        inventory: Arc<Inventory>,
        attachments: Attachments,
    ) -> Self {
        Self {
            compiled,
            inventory,
            conversions: None,
            has_meshes: false,
            embeds: false,
            attachments,
            diagnostics: Vec::new(),
            images: HashMap::default(),
            image_paths: Vec::new(),
            repacked: Default::default(),
            losses: Losses::default(),
            headers: Vec::new(),
            unmatched: Vec::new(),
        }
    }

    /// Suggests a similar name for a material that is not defined.
    pub(super) fn did_you_mean(&self, name: &str) -> Option<String> {
        self.inventory.did_you_mean(self.compiled, name)
    }

    /// Counts `surface` as written, and records the settings that were lost in reducing its
    /// material to a surface.
    pub(super) fn accept(&mut self, surface: &Surface<'_>) {
        self.headers.push(surface.header.clone());
        for setting in &surface.lost {
            self.losses.add(surface.name, &surface.header, setting);
        }
    }

    /// Records each setting that is paired with `true` as lost.
    pub(super) fn lose(&mut self, surface: &Surface<'_>, settings: &[(bool, &str)]) {
        for (_, setting) in settings.iter().filter(|(is_lost, _)| *is_lost) {
            self.losses.add(surface.name, &surface.header, *setting);
        }
    }

    /// Records that a feature of a mesh or a scene is lost.
    pub(super) fn lose_from_file(&mut self, file: File<'_>, what: &str) {
        self.losses.add(file.entry.file_name(), &file.span(), what);
    }

    /// Records that the document depends on a file, or on the zip that contains it.
    pub(super) fn note_input(&mut self, file: File<'_>) {
        let on_disk = file.path();
        let mut places = on_disk.iter().flat_map(|path| path.ancestors());
        self.image_paths.extend(places.find(|place| place.is_file()).map(PathBuf::from));
    }

    /// Returns the image that `name` refers to in the material with this header, or the reason why
    /// it cannot be used.
    pub(super) fn find_image(&mut self, header: &Span, name: &str) -> Result<Image, String> {
        let found =
            self.inventory.find(self.compiled, header, name).ok_or("there is no such file")?;
        if let Some(image) = self.images.get(&found.file.id()) {
            return image.clone();
        }
        self.diagnostics.extend(found.ambiguity(name, header));
        let image = self.attach_image(found.file);
        if found.file.index.is_none() && image.is_ok() {
            self.diagnostics.extend(found.escape(name, header));
        }
        self.images.insert(found.file.id(), image.clone());
        image
    }

    fn attach_image(&mut self, file: File<'_>) -> Result<Image, String> {
        self.note_input(file);
        let converted = self.conversions.as_ref().map_or_else(|| convert(file), |all| all.of(file));
        let Converted { bytes, format, has_alpha, is_original } = converted?;
        let original_path = file.path().filter(|_| is_original && !self.embeds);
        if let Some(path) = original_path.and_then(|path| self.attachments.refer_to_file(&path)) {
            return Ok(Image { place: Place::Path(path), has_alpha });
        }
        // A reference to a file outside the project reveals nothing, but a copy of the file could.
        if let Some(outside) = file.path_outside_group() {
            return Err(outside_the_project(outside));
        }
        let place = if self.embeds {
            self.attachments.reserve(bytes.len())?;
            Place::Inside(bytes)
        } else {
            let stem = split_path(&file.entry.path).base_name();
            Place::Path(self.attachments.add(stem, format.extensions_str()[0], &bytes)?)
        };
        Ok(Image { place, has_alpha })
    }

    /// Builds the finished export. `target` is the name of the format, for use in messages.
    pub(super) fn finish(mut self, target: &str, bytes: Vec<u8>, model: Option<Model>) -> Export {
        self.diagnostics.extend(self.losses.into_diagnostics(target));
        // A mistake in a script may be the reason why a material is not defined.
        let may_hide = |script: &Source| match model.is_some() || self.has_meshes {
            true => self.unmatched.iter().any(|name| script.text().contains(name.as_str())),
            false => script.name().to_ascii_lowercase().ends_with(".material"),
        };
        let key = |diagnostic: &Diagnostic| (diagnostic.span().place(), diagnostic.code());
        let mut unrelated = HashSet::from_iter(self.compiled.diagnostics().iter().map(key));
        for related in self.compiled.diagnostics_about(Taken::Looks, &self.headers, may_hide) {
            unrelated.remove(&key(related));
        }
        Export {
            images: self.image_paths,
            has_meshes: self.has_meshes,
            material_count: self.headers.len(),
            unrelated,
            diagnostics: self.diagnostics,
            ..Export::new(bytes, self.attachments, model, Arc::clone(&self.inventory.script_paths))
        }
    }
}

/// Returns the reason why a file outside the project is not copied.
pub(super) fn outside_the_project(path: &std::path::Path) -> String {
    format!(
        "it points outside the project, to {}; to copy it, add its folder with the option \
         `include`",
        path.display()
    )
}

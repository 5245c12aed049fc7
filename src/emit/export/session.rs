//! What the writers share while one document is made: its images, its losses and its diagnostics.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use image::ImageFormat;

use super::attachments::Attachments;
use super::inventory::Inventory;
use super::losses::Losses;
use super::picture::{Picture, encode};
use super::{Export, Model};
use crate::base::text::split_path;
use crate::compiler::loader::{File, FileId};
use crate::inspect::surface::Surface;
use crate::names::Taken;
use crate::{Compilation, Diagnostic, Source, Span};

/// By the end of the new file's name, and the files that it is made of.
type Remixed = HashMap<(&'static str, [Option<FileId>; 2]), Result<Image, String>>;

/// A PNG or JPEG that the document can refer to.
#[derive(Clone)]
pub(super) struct Image {
    pub(super) place: Place,
    pub(super) has_alpha: bool,
}

#[derive(Clone)]
pub(super) enum Place {
    /// Relative to the document, with `/` between folders.
    Path(String),
    /// These bytes are to go into the document.
    Inside(Arc<[u8]>),
}

pub(super) struct Session<'a> {
    pub(super) compiled: &'a Compilation,
    pub(super) inventory: Inventory,
    /// Whether images go into the document, and not beside it.
    pub(super) embeds: bool,
    pub(super) attachments: Attachments,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// Each file is decoded once, however many materials show it.
    images: HashMap<FileId, Result<Image, String>>,
    pub(super) image_paths: Vec<PathBuf>,
    /// The images that have been made of the channels of others.
    pub(super) remixed: Remixed,
    pub(super) losses: Losses,
    /// The headers of the materials that are written.
    pub(super) headers: Vec<Span>,
    /// For a model that is filled in, the names of its materials that no script defines.
    pub(super) unmatched: Vec<String>,
}

impl<'a> Session<'a> {
    pub(super) fn new(compiled: &'a Compilation, attachments: Attachments) -> Self {
        Self {
            compiled,
            inventory: Inventory::of(compiled),
            embeds: false,
            attachments,
            diagnostics: Vec::new(),
            images: HashMap::default(),
            image_paths: Vec::new(),
            remixed: Default::default(),
            losses: Losses::default(),
            headers: Vec::new(),
            unmatched: Vec::new(),
        }
    }

    /// Advice on the name of a material that is not defined.
    pub(super) fn did_you_mean(&self, name: &str) -> Option<String> {
        self.inventory.did_you_mean(self.compiled, name)
    }

    /// Counts `surface` as written, and takes over what its reduction lost.
    pub(super) fn accept(&mut self, surface: &Surface<'_>) {
        self.headers.push(surface.header.clone());
        for setting in &surface.lost {
            self.losses.add(surface.name, &surface.header, setting);
        }
    }

    /// Notes each of the settings that is paired with `true` as lost.
    pub(super) fn lose(&mut self, surface: &Surface<'_>, settings: &[(bool, &str)]) {
        for (_, setting) in settings.iter().filter(|(is_lost, _)| *is_lost) {
            self.losses.add(surface.name, &surface.header, *setting);
        }
    }

    /// The image that `name` stands for in `material`, or why it cannot be used.
    pub(super) fn find_image(&mut self, header: &Span, name: &str) -> Result<Image, String> {
        let found =
            self.inventory.find(self.compiled, header, name).ok_or("there is no such file")?;
        if let Some(image) = self.images.get(&found.file.id()) {
            return image.clone();
        }
        self.diagnostics.extend(found.ambiguity(name, header));
        let image = self.place(found.file);
        if found.file.index.is_none() && image.is_ok() {
            self.diagnostics.extend(found.escape(name, header));
        }
        self.images.insert(found.file.id(), image.clone());
        image
    }

    /// Notes that the document depends on a file, or on the zip that has it.
    pub(super) fn note_input(&mut self, file: File<'_>) {
        let on_disk = file.path();
        let mut places = on_disk.iter().flat_map(|path| path.ancestors());
        self.image_paths.extend(places.find(|place| place.is_file()).map(PathBuf::from));
    }

    fn place(&mut self, file: File<'_>) -> Result<Image, String> {
        let (on_disk, name) = (file.path(), file.entry.path.as_str());
        self.note_input(file);
        let bytes = file.read().map_err(|error| error.to_string())?;
        let picture = Picture::read(name, &bytes).map_err(|error| error.to_string())?;
        let (has_alpha, is_portable) = (picture.has_alpha(), picture.is_portable());
        let is_named_truly = ImageFormat::from_path(name).is_ok_and(|it| it == picture.format);
        let as_it_is = on_disk.filter(|_| is_portable && is_named_truly && !self.embeds);
        if let Some(path) = as_it_is.and_then(|path| self.attachments.refer_to_file(&path)) {
            return Ok(Image { place: Place::Path(path), has_alpha });
        }
        // An image that is only referred to gives nothing away, but a copy could.
        if let Some(outside) = file.path_outside_group() {
            return Err(outside_the_project(outside));
        }
        let (format, bytes) = match is_portable {
            true => (picture.format, bytes),
            false => {
                let png = encode(&picture.pixels, ImageFormat::Png);
                (ImageFormat::Png, png.map_err(|error| error.to_string())?.into())
            }
        };
        let place = if self.embeds {
            self.attachments.reserve(bytes.len())?;
            Place::Inside(bytes.into())
        } else {
            let stem = split_path(name).base_name();
            Place::Path(self.attachments.add(stem, format.extensions_str()[0], &bytes)?)
        };
        Ok(Image { place, has_alpha })
    }

    /// `target` is the format's name in messages.
    pub(super) fn finish(mut self, target: &str, bytes: Vec<u8>, model: Option<Model>) -> Export {
        self.diagnostics.extend(self.losses.into_diagnostics(target));
        // A mistake may be the very reason that a material is not defined.
        let may_hide = |script: &Source| match model {
            Some(_) => self.unmatched.iter().any(|name| script.text().contains(name.as_str())),
            None => script.name().to_ascii_lowercase().ends_with(".material"),
        };
        let key = |it: &Diagnostic| (it.span().place(), it.code());
        let mut unrelated = HashSet::from_iter(self.compiled.diagnostics().iter().map(key));
        for related in self.compiled.diagnostics_about(Taken::Looks, &self.headers, may_hide) {
            unrelated.remove(&key(related));
        }
        Export {
            images: self.image_paths,
            material_count: self.headers.len(),
            unrelated,
            diagnostics: self.diagnostics,
            ..Export::new(bytes, self.attachments, model, self.inventory.script_paths)
        }
    }
}

/// Why an image is not copied.
pub(super) fn outside_the_project(path: &std::path::Path) -> String {
    format!(
        "it leads outside the project, to {}; to copy it, add its folder with the option `include`",
        path.display()
    )
}

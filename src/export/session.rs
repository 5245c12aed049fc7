//! What the writers share while one document is made: its images, its losses and its diagnostics.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::attachments::Attachments;
use super::losses::{Losses, header_of};
use super::picture::Picture;
use super::surface::Surface;
use super::{Export, Model};
use crate::diagnostic::names::NameIndex;
use crate::loader::{File, FileId, Home};
use crate::model::Material;
use crate::source::SourceId;
use crate::text::split_path;
use crate::{Compilation, Diagnostic};

/// A PNG or JPEG that the document can refer to.
#[derive(Clone)]
pub(super) struct Image {
    /// Relative to the document, with `/` between folders.
    pub(super) path: String,
    pub(super) has_alpha: bool,
    is_copy: bool,
}

/// What every export from one compilation needs to know of it.
pub(super) struct Inventory {
    homes: HashMap<SourceId, Home>,
    script_paths: Arc<[PathBuf]>,
    material_names: OnceCell<NameIndex>,
}

impl Inventory {
    pub(super) fn of(compiled: &Compilation) -> Self {
        Self {
            homes: compiled.scripts.iter().map(|it| (it.source.id(), it.home)).collect(),
            script_paths: compiled.script_paths().into(),
            material_names: OnceCell::new(),
        }
    }
}

pub(super) struct Session<'a> {
    pub(super) compiled: &'a Compilation,
    inventory: &'a Inventory,
    pub(super) attachments: Attachments,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// Each file is decoded once, however many materials show it.
    images: HashMap<FileId, Result<Image, String>>,
    image_paths: Vec<PathBuf>,
    losses: Losses,
    material_count: usize,
}

impl<'a> Session<'a> {
    pub(super) fn new(
        compiled: &'a Compilation,
        inventory: &'a Inventory,
        attachments: Attachments,
    ) -> Self {
        Self {
            compiled,
            inventory,
            attachments,
            diagnostics: Vec::new(),
            images: HashMap::default(),
            image_paths: Vec::new(),
            losses: Losses::default(),
            material_count: 0,
        }
    }

    /// Advice on the name of a material that is not defined.
    pub(super) fn did_you_mean(&self, name: &str) -> Option<String> {
        let all = || self.compiled.materials().map(Material::name).collect();
        self.inventory
            .material_names
            .get_or_init(all)
            .did_you_mean(name)
            .map(|advice| advice.help.into())
    }

    /// Counts `surface` as written, and takes over what its reduction lost.
    pub(super) fn accept(&mut self, surface: &Surface<'_>) {
        self.material_count += 1;
        for setting in &surface.lost {
            self.losses.add(surface.material, setting);
        }
    }

    /// Notes each of the settings that is paired with `true` as lost.
    pub(super) fn lose(&mut self, surface: &Surface<'_>, settings: &[(bool, &str)]) {
        for (_, setting) in settings.iter().filter(|(is_lost, _)| *is_lost) {
            self.losses.add(surface.material, *setting);
        }
    }

    /// The image that `name` stands for in `material`, or why it cannot be used.
    pub(super) fn find_image(&mut self, material: &Material, name: &str) -> Result<Image, String> {
        let header = header_of(material);
        let home = self.inventory.homes.get(&header.source().id()).copied().unwrap_or_default();
        let found = self.compiled.catalogue.find(name, home).ok_or("there is no such file")?;
        if let Some(image) = self.images.get(&found.file.id()) {
            return image.clone();
        }
        self.diagnostics.extend(found.ambiguity(name, &header));
        let image = self.place(found.file);
        // A link that is only referred to gives nothing away.
        let is_copied = image.as_ref().is_ok_and(|image| image.is_copy);
        if is_copied || found.file.index.is_none() {
            self.diagnostics.extend(found.escape(name, &header));
        }
        self.images.insert(found.file.id(), image.clone());
        image
    }

    fn place(&mut self, file: File<'_>) -> Result<Image, String> {
        let (on_disk, name) = (file.path(), file.entry.path.as_str());
        let file_or_archive =
            on_disk.iter().flat_map(|path| path.ancestors()).find(|it| it.is_file());
        self.image_paths.extend(file_or_archive.map(PathBuf::from));

        let bytes = file.read().map_err(|error| error.to_string())?;
        let picture = Picture::read(name, &bytes).map_err(|error| error.to_string())?;
        let is_named_truly =
            image::ImageFormat::from_path(name).is_ok_and(|it| it == picture.format);
        let as_it_is = if picture.converted.is_none() && is_named_truly { on_disk } else { None };
        let reference = as_it_is.and_then(|path| self.attachments.refer_to_file(&path));
        let is_copy = reference.is_none();
        let path = match reference {
            Some(path) => path,
            None => self.attachments.add(
                split_path(name).base_name(),
                picture.format.extensions_str()[0],
                picture.converted.as_deref().unwrap_or(&bytes),
            )?,
        };
        Ok(Image { path, has_alpha: picture.has_alpha, is_copy })
    }

    /// `target` is the format's name in messages.
    pub(super) fn finish(mut self, target: &str, bytes: Vec<u8>, model: Option<Model>) -> Export {
        self.diagnostics.extend(self.losses.into_diagnostics(target));
        Export {
            bytes,
            #[cfg(feature = "save")]
            reused: std::mem::take(&mut self.attachments.reused),
            attachments: self.attachments.into_files(),
            model,
            scripts: Arc::clone(&self.inventory.script_paths),
            images: self.image_paths,
            inputs: OnceLock::new(),
            material_count: self.material_count,
            diagnostics: self.diagnostics,
        }
    }
}

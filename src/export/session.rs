//! What the writers share while one document is made: its images, its losses and its diagnostics.

use std::collections::BTreeSet;
use std::path::PathBuf;

use foldhash::HashMap;

use super::Export;
use super::attachments::Attachments;
use super::losses::{Losses, header_of};
use super::picture::Picture;
use super::surface::Surface;
use crate::loader::File;
use crate::model::Material;
use crate::text::split_path;
use crate::{Compilation, Diagnostic};

/// A PNG or JPEG that the document can refer to.
#[derive(Clone)]
pub(super) struct Image {
    /// Relative to the document, with `/` between folders.
    pub(super) path: String,
    pub(super) has_alpha: bool,
}

pub(super) struct Session<'a> {
    pub(super) compiled: &'a Compilation,
    pub(super) attachments: Attachments,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// Each file is decoded once, however many materials show it.
    images: HashMap<(usize, &'a str), Result<Image, String>>,
    /// The resource group of each script, by its source's id.
    groups: HashMap<usize, u16>,
    inputs: BTreeSet<PathBuf>,
    losses: Losses,
    material_count: usize,
}

impl<'a> Session<'a> {
    pub(super) fn new(compiled: &'a Compilation, attachments: Attachments) -> Self {
        Self {
            compiled,
            attachments,
            diagnostics: Vec::new(),
            images: HashMap::default(),
            groups: compiled.scripts.iter().map(|it| (it.source.id(), it.group)).collect(),
            inputs: compiled.script_paths().into_iter().collect(),
            losses: Losses::default(),
            material_count: 0,
        }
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
        let group = self.groups.get(&header.source().id()).copied().unwrap_or(0);
        let found = self.compiled.catalogue.find(name, group).ok_or("there is no such file")?;
        if let Some(image) = self.images.get(&found.file.key()) {
            return image.clone();
        }
        self.diagnostics.extend(found.ambiguity(name, &header));
        let image = self.place(found.file);
        self.images.insert(found.file.key(), image.clone());
        image
    }

    fn place(&mut self, file: File<'_>) -> Result<Image, String> {
        let (on_disk, name) = (file.path(), file.key().1);
        let file_or_archive =
            on_disk.iter().flat_map(|path| path.ancestors()).find(|it| it.is_file());
        self.inputs.extend(file_or_archive.map(PathBuf::from));

        let bytes = file.read().map_err(|error| error.to_string())?;
        let picture = Picture::read(name, &bytes).map_err(|error| error.to_string())?;
        let is_named_truly =
            image::ImageFormat::from_path(name).is_ok_and(|it| it == picture.format);
        let as_it_is = on_disk.filter(|_| picture.converted.is_none() && is_named_truly);
        let path = match as_it_is.and_then(|path| self.attachments.refer_to_file(&path)) {
            Some(path) => path,
            None => self.attachments.add(
                split_path(name).base_name(),
                picture.format.extensions_str()[0],
                picture.converted.as_deref().unwrap_or(&bytes),
            )?,
        };
        Ok(Image { path, has_alpha: picture.has_alpha })
    }

    /// `target` is the format's name in messages.
    pub(super) fn finish(mut self, target: &str, bytes: Vec<u8>) -> Export {
        self.diagnostics.extend(self.losses.into_diagnostics(target));
        Export {
            bytes,
            attachments: self.attachments.into_files(),
            inputs: self.inputs.into_iter().collect(),
            material_count: self.material_count,
            diagnostics: self.diagnostics,
        }
    }
}

//! Decides where the new images and meshes of one file go, and how the file refers to them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::document::Document;
use super::look::TextureMap;
use super::package::name_of;
use super::places::Places;
use super::texture::Texture;
use crate::emit::export::attachments::Attachments;

/// The maximum length of a new file's name before the checksum is added, so that the name stays
/// readable.
pub(super) const MAX_STEM_LENGTH: usize = 48;

pub(super) struct NewFiles<'a> {
    places: &'a Places<'a>,
    pub(super) attachments: Attachments,
    /// The folder that new URIs are relative to, and the URI prefix for that folder.
    base: (PathBuf, String),
    /// The name of the model or the package.
    owner: String,
    /// The URI of each texture, keyed by its address. The `Arc` keeps that address valid.
    uris: HashMap<*const Texture, (Arc<Texture>, String)>,
    /// The first new file that the package's `setup.py` seems not to install.
    pub(super) not_installed: Option<PathBuf>,
}

impl<'a> NewFiles<'a> {
    pub(super) fn of(document: &Document, places: &'a Places<'a>) -> Self {
        let base = places.base_of_new_uris(document);
        let attachments = Attachments::new(base.0.clone(), places.folder.clone());
        let package = places.package.as_ref().filter(|_| places.model.is_none());
        let owner = package.map_or_else(|| name_of(places.home()), |package| package.name.clone());
        Self { places, attachments, base, owner, uris: HashMap::default(), not_installed: None }
    }

    /// Returns whether the file refers to a new image directly, rather than through a mesh.
    pub(super) fn has_textures(&self) -> bool {
        !self.uris.is_empty()
    }

    pub(super) fn uri_of(&mut self, map: &TextureMap) -> Result<String, String> {
        let address = Arc::as_ptr(&map.texture);
        if let Some((_, uri)) = self.uris.get(&address) {
            return Ok(uri.clone());
        }
        let places = self.places;
        let usual = places.home().join("materials/textures");
        let path = self.add_image(&map.stem, &map.texture, &[usual, places.folder.clone()])?;
        let relative = self
            .attachments
            .reference(&path)
            .ok_or("there is no URI that can refer to its copy")?;
        let uri = format!("{}{relative}", self.base.1);
        self.uris.insert(address, (Arc::clone(&map.texture), uri.clone()));
        Ok(uri)
    }

    /// Adds an image to the first of `folders`, and returns its path. In a Python package, it
    /// prefers a folder that `setup.py` installs, and falls back to the second of `folders`.
    pub(super) fn add_image(
        &mut self,
        stem: &str,
        texture: &Texture,
        folders: &[PathBuf; 2],
    ) -> Result<PathBuf, String> {
        // gz-sim identifies an image by its file name alone, so the owner and a checksum are added
        // to make the name unique.
        let owner = &self.owner;
        let name = if stem.starts_with(owner) { stem } else { &format!("{owner}_{stem}") };
        let name: String = name.chars().take(MAX_STEM_LENGTH).collect();
        let name = format!("{name}_{:08x}", crc32fast::hash(&texture.bytes));
        let extension = texture.format.extensions_str()[0];
        let Some(setup) = self.places.setup() else {
            return self.attachments.add_in(&folders[0], &name, extension, &texture.bytes);
        };
        let beside_original = texture.original.as_deref().and_then(Path::parent);
        // A `model://` URI cannot leave its model.
        let is_reached =
            |folder: &&Path| self.base.1.is_empty() || folder.starts_with(&self.base.0);
        let beside_original = beside_original.filter(is_reached);
        let mut candidates = folders.iter().map(PathBuf::as_path).chain(beside_original);
        let file = format!("{name}.{extension}");
        let listed = candidates.find(|folder| folder.is_dir() && setup.lists(&folder.join(&file)));
        let folder = listed.unwrap_or(&folders[1]);
        let path = self.attachments.add_in(folder, &name, extension, &texture.bytes)?;
        if listed.is_none() && !setup.walks_folders {
            self.not_installed.get_or_insert(path.clone());
        }
        Ok(path)
    }
}

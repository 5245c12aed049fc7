//! Prevents outputs from overwriting inputs and other files of the project.

use std::io::Read;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use memchr::memmem;

use super::target::Target;
use super::{Change, Expected, Reason, SaveError};
use crate::base::paths;
use crate::base::paths::identity::Identity;
use crate::base::sorting::IndirectSort;
use crate::compiler::loader::{
    Asset, Catalogue, has_script_extension, has_zip_signature, is_json_material,
};

#[derive(Default)]
pub(super) struct Guard<'a> {
    pub(super) files: Vec<PathBuf>,
    pub(super) groups: Vec<&'a Catalogue>,
    /// The outputs that are complete models. The result of an earlier run looks like any other
    /// mesh, but may be replaced.
    pub(super) replaceable_models: HashSet<PathBuf>,
    /// The outputs that may replace an existing model, but only a model that an earlier run wrote.
    pub(super) exported_models: HashSet<PathBuf>,
    /// The only output that may replace a zip.
    pub(super) replaceable_zip: Option<PathBuf>,
}

impl Guard<'_> {
    pub(super) fn check<'c, 'a: 'c>(
        &self,
        changes: impl Iterator<Item = (&'c Change<'a>, &'c Target)>,
    ) -> Result<(), SaveError> {
        let (mut places, mut replaced) = (HashSet::default(), HashMap::default());
        for (change, target) in changes {
            let identity = || Identity::of(&change.path);
            let place = identity().unwrap_or_else(|| Identity::of_place(&target.real_path));
            if !target.is_stream() && !places.insert(place) {
                return Err(Reason::Twice.at(&change.path));
            }
            let is_output = matches!(change.expected, Expected::AnythingUnprotected);
            if is_output && target.existing.as_ref().is_some_and(|existing| existing.is_file()) {
                replaced.extend(identity().map(|identity| (identity, (change, target))));
            }
        }
        if replaced.is_empty() {
            return Ok(());
        }
        let replaces = |path: &Path| Some(&replaced.get(&Identity::of(path)?)?.0.path);
        if let Some(output) = self.inputs().iter().find_map(|input| replaces(input)) {
            return Err(Reason::Input.at(output));
        }
        for file in self.groups.iter().flat_map(|group| group.listed_files()) {
            let is_script = (has_script_extension(&*file.entry.path)
                || is_json_material(&file.entry.path))
                && file.entry.is_in_location();
            let kind = if is_script { Some("a script") } else { asset_kind(&file.entry.path) };
            if let Some(kind) = kind
                && !file.entry.in_zip
                && let Some(output) = file.path().and_then(|path| replaces(&path))
            {
                return Err(Reason::Asset(kind).at(output));
            }
        }
        let mut replaced: Vec<_> = replaced.into_values().collect();
        replaced.indirect_sort_by_key(|(change, _)| &change.path);
        for (change, target) in replaced {
            if let Some(kind) = self.unlisted_kind(&change.path, &target.real_path) {
                return Err(Reason::Asset(kind).at(&change.path));
            }
        }
        Ok(())
    }

    fn inputs(&self) -> Vec<PathBuf> {
        let mut inputs = self.files.clone();
        for group in &self.groups {
            inputs.extend(group.places.watched.iter().chain(&group.places.surroundings).cloned());
            inputs.extend(group.paths_read().map(Path::to_owned));
        }
        inputs
    }

    /// Describes a file in a group's folders that must be protected although the listing does not
    /// show it as an asset. Such a file can be hidden, behind a symbolic link, in a group that was
    /// not selected, or a glTF model.
    fn unlisted_kind(&self, path: &Path, real_path: &Path) -> Option<&'static str> {
        // The user did not choose these names. So wherever they are, they may only replace models
        // that this crate exported.
        if self.exported_models.contains(path) {
            if real_path.extension() != path.extension() {
                return Some("a link to another kind of file");
            }
            return has_meshes(real_path, true).then_some("a mesh");
        }
        let real_folders = |folders: fn(&Catalogue) -> &Vec<PathBuf>| -> HashSet<_> {
            let all = self.groups.iter().flat_map(|group| folders(group));
            all.flat_map(paths::canonical).collect()
        };
        let mut unselected = real_folders(|group| &group.places.surroundings);
        // The folder of a project file also holds build outputs, which may be replaced.
        unselected.retain(|folder| !folder.join("ogre-script.toml").is_file());
        if has_script_extension(real_path) && unselected.contains(&paths::folder_of(path)) {
            return Some("a script");
        }
        let given = real_folders(|group| &group.places.folders);
        let is_given = |folder: PathBuf| given.contains(&folder) || unselected.contains(&folder);
        // A path that leaves a folder again through `..` is not inside that folder.
        let named_folders = path.ancestors().take_while(|ancestor| ancestor.file_name().is_some());
        let mut folders =
            named_folders.map(paths::folder_of).chain(real_path.ancestors().map(Into::into));
        if !folders.any(is_given) {
            return None;
        }
        let is_model = !self.replaceable_models.contains(path) && has_meshes(real_path, false);
        let is_archive =
            self.replaceable_zip.as_deref() != Some(path) && has_zip_signature(real_path);
        asset_kind(&real_path.to_string_lossy())
            .or(is_model.then_some("a mesh"))
            .or(is_archive.then_some("an archive"))
    }
}

fn asset_kind(path: &str) -> Option<&'static str> {
    Some(match Asset::of(path)? {
        Asset::Image => "an image",
        Asset::Shader => "a shader",
        Asset::Font => "a font",
        Asset::Scene => "a scene",
        Asset::Mesh | Asset::Skeleton => "a mesh",
    })
}

/// Returns whether `path` is a glTF file with geometry, rather than an earlier export of materials
/// alone. If `unless_ours` is `true`, returns `false` for every file that this crate exported.
fn has_meshes(path: &Path, unless_ours: bool) -> bool {
    /// A file that is longer than this cannot be an export of materials alone.
    const MAX_BYTES_READ: u64 = 256 << 20;
    let extension = path.extension().unwrap_or_default();
    if !extension.eq_ignore_ascii_case("gltf") && !extension.eq_ignore_ascii_case("glb") {
        return false;
    }
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path)
        .and_then(|file| file.take(MAX_BYTES_READ).read_to_end(&mut bytes));
    let has_key = |key: &&str| memmem::find(&bytes, key.as_bytes()).is_some();
    let signed = |gap| format!("\"generator\":{gap}\"{}\"", env!("CARGO_PKG_NAME"));
    if unless_ours && ["", " "].into_iter().any(|gap| has_key(&&*signed(gap))) {
        return false;
    }
    read.is_ok_and(|length| length as u64 == MAX_BYTES_READ)
        || ["\"meshes\"", "\"primitives\""].iter().all(has_key)
}

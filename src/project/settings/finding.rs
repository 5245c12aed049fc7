//! Finds the project file that applies to a path.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{FILE_NAME, Settings};
use crate::base::paths::{Speller, plain_path, real_path, relative_to};
use crate::project::{Project, ProjectError};

/// Which project file to read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Config {
    /// The nearest project file at or above each path. If there are no paths, the search starts
    /// from the working folder.
    #[default]
    Nearest,
    /// The project file at this path.
    File(PathBuf),
    /// No project file.
    None,
}

impl Settings {
    /// Returns the settings of the single project that these paths are in, with the paths selected.
    /// A path that has no project file joins the project of the other paths.
    ///
    /// # Errors
    ///
    /// Fails in the same cases as [`Self::read`], and also if the paths belong to more than one
    /// project file.
    pub fn for_paths(paths: &[PathBuf], config: &Config) -> Result<Self, ProjectError> {
        let all = Self::for_each_project(paths, config)?;
        let files = Vec::from_iter(all.iter().filter_map(|settings| settings.file.as_deref()));
        if let [first, second, ..] = files[..] {
            return Err(ProjectError::Option(format!(
                "the paths are in two projects, {} and {}; run on one project at a time, or choose \
                 a project file with the option `config`",
                first.display(),
                second.display()
            )));
        }
        let settings = all.into_iter().max_by_key(|settings| settings.file.is_some());
        Ok(Self { selected: as_on_disk(paths), ..settings.unwrap_or_default() })
    }

    /// Groups the paths by project, and returns the settings of each project with its paths
    /// selected. All the paths that have no project file form one project.
    ///
    /// # Errors
    ///
    /// Fails in the same cases as [`Self::read`].
    pub fn for_each_project(paths: &[PathBuf], config: &Config) -> Result<Vec<Self>, ProjectError> {
        let paths = &as_on_disk(paths);
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        let (mut of_working_folder, here) = (None, || nearest_file(Path::new("")));
        for path in paths {
            let file = match config {
                Config::Nearest => nearest_file(path).or_else(|| {
                    // The working folder's project may still load this path, because its `paths`
                    // can lead outside its folder.
                    let open = || Project::open(Self::read(here()?).ok()?).ok();
                    let project = of_working_folder.get_or_insert_with(open).as_ref()?;
                    project.has_files_at(path).then(here)?
                }),
                Config::File(file) => Some(file.clone()),
                Config::None => None,
            };
            let known = |other: &&Option<PathBuf>| {
                **other == file || other.as_deref().map(real_path) == file.as_deref().map(real_path)
            };
            let file = by_file.keys().find(known).cloned().unwrap_or(file.clone());
            by_file.entry(file).or_default().push(path.clone());
        }
        if paths.is_empty() {
            let named = if let Config::File(file) = config { Some(file.clone()) } else { None };
            by_file.insert(if *config == Config::Nearest { here() } else { named }, Vec::new());
        }
        let read = |(file, selected): (Option<PathBuf>, _)| {
            let settings = file.map(Self::read).transpose()?.unwrap_or_default();
            Ok(Self { selected, is_nearest: *config == Config::Nearest, ..settings })
        };
        by_file.into_iter().map(read).collect()
    }
}

fn as_on_disk(paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut speller = Speller::default();
    paths.iter().map(|path| speller.as_on_disk(path)).collect()
}

/// Returns the nearest project file at or above a path.
///
/// It searches above the path as written, and then above the path with its links resolved. If the
/// path is relative, so is the result, which keeps messages short.
pub fn nearest_file(path: &Path) -> Option<PathBuf> {
    let above = |start: PathBuf| {
        start.ancestors().map(|folder| folder.join(FILE_NAME)).find(|file| file.is_file())
    };
    let file = above(plain_path(path)).or_else(|| above(real_path(path)))?;
    Some(if path.is_relative() { relative_to(Path::new(""), &file) } else { file })
}

//! Proposes a first project file, based on what a folder contains.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use foldhash::HashSet;
use serde_json::Value;

use super::made_textures::made_textures;
use crate::base::diagnostic::{Summary, code};
use crate::base::sorting::sorted_unique;
use crate::compiler::loader::{Asset, File, has_script_extension, is_zip};
use crate::project::{Project, ProjectError, Settings};
use crate::{Compilation, Dialect};

/// The folders in which builds and package managers put their copies of the media.
const BUILD_FOLDERS: [&str; 4] = ["build", "target", "install", "node_modules"];

/// If there are two copies of the media, the copy whose path contains one of these words is left
/// out.
const COPY_FOLDER_WORDS: [&str; 8] =
    ["backup", "bin", "copy", "debug", "dist", "old", "release", "test"];

#[derive(Clone)]
struct Layout {
    paths: Vec<String>,
    exclude: Vec<String>,
}

impl Layout {
    fn settings(&self, dialect: Option<Dialect>) -> Result<Settings, ProjectError> {
        let mut settings = Settings { dialect, jobs: Some(0), ..Settings::default() };
        settings.set("paths", &self.paths)?;
        settings.set("exclude", &self.exclude)?;
        Ok(settings)
    }

    fn open(&self, dialect: Option<Dialect>) -> Result<Project, ProjectError> {
        Project::open(self.settings(dialect)?)
    }

    /// Opens the project so that the rest of the working folder is searched for names, as it will
    /// be once there is a project file.
    fn open_among_neighbours(&self, dialect: Dialect) -> Result<Project, ProjectError> {
        Project::open(Settings { surroundings: vec![".".into()], ..self.settings(Some(dialect))? })
    }

    fn errors(&self) -> Result<usize, ProjectError> {
        Ok(Summary::of(self.open(None)?.check_each_place(None).diagnostics()).errors())
    }
}

/// Returns the text of a project file for the working folder, or `None` if the folder contains no
/// scripts.
pub fn propose() -> Result<Option<String>, ProjectError> {
    let builds = BUILD_FOLDERS.iter().filter(|folder| Path::new(folder).is_dir());
    let exclude = builds.map(|folder| format!("/{folder}")).collect();
    let mut layout = Layout { paths: vec![".".into()], exclude };
    let whole = layout.open(None)?.compile();
    let config = config_in(&whole);
    if let Some(config) = &config {
        layout = Layout { paths: vec![config.clone()], exclude: Vec::new() };
    } else {
        layout.exclude.extend(copies_in(&whole));
        layout.exclude.extend(superseded_in(&whole).map(glob_for));
    }
    let zips = add_zips(&mut layout, config.is_none())?;
    if config.is_none() {
        let folders = folders_of(&layout.open(None)?.compile(), &zips);
        let is_within = |glob: &&String| {
            let top = glob.strip_prefix('/').and_then(|path| path.split_once('/'));
            top.is_some_and(|(top, _)| {
                folders.binary_search_by(|folder| folder.as_str().cmp(top)).is_ok()
            })
        };
        let exclude = layout.exclude.iter().filter(is_within).cloned().collect();
        let narrow = Layout { exclude, paths: [&folders[..], &zips].concat() };
        // A name can be a path from the root, which would not be found from the folders alone. So
        // narrow the paths only if that adds no errors.
        if !folders.is_empty() && narrow.errors()? <= layout.errors()? {
            layout = narrow;
        }
    }

    let mut trials = Vec::new();
    for dialect in Dialect::ALL {
        let checked = layout.open(Some(dialect))?.check_each_place(None);
        if checked.sources().next().is_none() {
            return Ok(None);
        }
        trials.push((Summary::of(checked.diagnostics()).errors(), dialect, classes_in(&checked)));
    }
    let counts = trials.iter().map(|(errors, dialect, _)| format!("{errors} in {dialect}"));
    let counts = Vec::from_iter(counts).join(", ");
    let best =
        trials.iter().min_by_key(|(errors, dialect, _)| (*errors, *dialect != whole.dialect()));
    let Some((_, dialect, classes)) = best else {
        return Ok(None);
    };

    let mut text = format!("paths = {}\n", list(&layout.paths));
    if !layout.exclude.is_empty() {
        text += "\n# Build outputs, or copies that would define the same names again.\n";
        text += &format!("exclude = {}\n", list(&layout.exclude));
    }
    text += &format!("\n# Places with errors when this file was written: {counts}.\n");
    text += &format!("dialect = \"{dialect}\"\n");
    let made = made_textures(&layout.open_among_neighbours(*dialect)?.compile());
    if !made.is_empty() {
        text += "\n# These textures have no files, but the source code seems to create them.\n";
        text += &format!("allow-missing = {}\n", list(&made));
    }
    if !classes.is_empty() {
        text += "\n# These classes are not part of OGRE. List those that your plug-ins register.\n";
        text += &format!("# classes = {}\n", list(classes).replace('\n', "\n# "));
    }
    Ok(Some(text))
}

/// Formats the words as a TOML array. They are quoted as JSON strings. TOML differs only in that
/// the character DEL must be escaped too.
fn list(words: &[String]) -> String {
    let quote = |word: &String| Value::from(word.as_str()).to_string().replace('\x7f', "\\u007f");
    let quoted = Vec::from_iter(words.iter().map(quote));
    match quoted.join(", ") {
        line if line.len() <= 80 => format!("[{line}]"),
        _ => format!("[\n    {},\n]", quoted.join(",\n    ")),
    }
}

/// Returns the `resources.cfg` that loads the most scripts. It is ignored if it finds fewer than
/// half of the folder's script names, since it must then be meant for another place, such as the
/// installed game.
fn config_in(whole: &Compilation) -> Option<String> {
    let configs = whole.catalogue().files_named("resources.cfg").filter(|file| file.is_loaded());
    let counted = configs.filter_map(|file| {
        let layout = Layout { paths: vec![file.name().into()], exclude: Vec::new() };
        let scripts = layout.open(None).ok()?.files.scripts().len();
        Some((std::cmp::Reverse(scripts), file.name().len(), file.name().into_owned()))
    });
    let (scripts, _, best) = counted.min()?;
    let names =
        HashSet::from_iter(whole.catalogue().scripts().map(|script| script.entry.file_name()));
    (scripts.0 > 0 && 2 * scripts.0 >= names.len()).then_some(best)
}

/// Returns the top-level folders that contain a script, a mesh or a file that one of them names, in
/// sorted order. The result is empty if the root itself contains such a file, or if a folder's name
/// cannot be written in a project file.
fn folders_of(whole: &Compilation, zips: &[String]) -> Vec<String> {
    let top = |file: &PathBuf| {
        let folder = file.strip_prefix(".").unwrap_or(file).parent()?.iter().next()?;
        Some(folder.to_str()?.to_owned())
    };
    let mut files = whole.dependencies().paths();
    files.retain(|file| !zips.iter().any(|zip| file == Path::new(zip)));
    let folders: Option<Vec<_>> = files.iter().map(top).collect();
    sorted_unique(folders.unwrap_or_default())
}

/// Returns globs for the folders whose scripts mostly repeat the definitions of another folder.
/// OGRE stops at a name that is defined twice, so no game can load both.
fn copies_in(whole: &Compilation) -> Vec<String> {
    let mut by_folder = BTreeMap::<_, HashSet<_>>::new();
    for script in &whole.scripts {
        let folder = Path::new(script.source.name()).parent().unwrap_or(Path::new(""));
        let lower_case = folder.to_string_lossy().to_lowercase();
        let looks_like_copy = lower_case
            .split(|character: char| !character.is_alphabetic())
            .any(|word| COPY_FOLDER_WORDS.contains(&word));
        let defined = whole.registry.definitions[script.definitions.clone()].iter();
        let names = by_folder.entry((looks_like_copy, folder.iter().count(), folder)).or_default();
        names.extend(defined.map(|definition| (definition.kind(), definition.name())));
    }
    let (mut known, mut kept, mut copies) = (HashSet::default(), HashSet::default(), Vec::new());
    for ((.., folder), names) in by_folder {
        if 2 * names.intersection(&known).count() > names.len() {
            copies.push(folder);
        } else {
            kept.extend(folder.ancestors().filter(|_| !names.is_empty()));
            known.extend(names);
        }
    }
    let (files, needed) = (whole.catalogue(), whole.dependencies());
    let is_in = |file: File<'_>, folder: &Path| Path::new(&*file.entry.path).starts_with(folder);
    // A whole folder can be excluded only if it does not hold the only copy of a needed file.
    for name in sorted_unique(needed.iter().filter_map(|dependency| dependency.file())) {
        let is_only_in = |folder: &&Path| {
            !files
                .files_named(name)
                .any(|namesake| namesake.is_loaded() && !is_in(namesake, folder))
        };
        kept.extend(Path::new(name).ancestors().filter(is_only_in));
    }
    let (mut globs, mut mixed) = (Vec::new(), HashSet::default());
    for copy in copies {
        let folders = copy.ancestors().filter(|ancestor| ancestor.file_name().is_some());
        match folders.filter(|folder| !kept.contains(folder)).last() {
            Some(folder) => globs.push(folder),
            None => _ = mixed.insert(copy),
        }
    }
    let scripts = whole.sources().map(|source| Path::new(source.name()));
    globs.extend(
        scripts.filter(|script| script.parent().is_some_and(|parent| mixed.contains(parent))),
    );
    sorted_unique(globs).into_iter().map(glob_for).collect()
}

/// Returns the scripts that build nothing, and whose objects without a class word are mostly
/// defined elsewhere. Such scripts are left over from before OGRE required the class word.
fn superseded_in(whole: &Compilation) -> impl Iterator<Item = &Path> {
    let defined =
        HashSet::from_iter(whole.definitions().iter().map(|definition| definition.name()));
    let mut votes = HashMap::<_, isize>::default();
    for object in whole.untyped().iter().filter(|object| object.has_block && object.name.is_none())
    {
        let Some(span) = object.span() else { continue };
        let vote = if defined.contains(object.keyword.as_str()) { 1 } else { -1 };
        *votes.entry(span.source().name()).or_default() += vote;
    }
    let without_definitions = whole.scripts.iter().filter(|script| script.definitions.is_empty());
    let names = without_definitions.map(|script| script.source.name());
    names.filter(move |name| votes.get(name).is_some_and(|score| *score > 0)).map(Path::new)
}

fn glob_for(path: &Path) -> String {
    let escaped = |character: char| {
        if "*?[{".contains(character) { format!("[{character}]") } else { character.to_string() }
    };
    format!("/{}", String::from_iter(path.to_string_lossy().chars().map(escaped)))
}

/// Adds to the layout each zip that contains a name which the project lacks. With `takes_media`,
/// also adds each zip that has scripts or meshes of its own. A zip that mostly repeats the
/// project's files is a release of it, and is skipped. Returns the added paths.
fn add_zips(layout: &mut Layout, takes_media: bool) -> Result<Vec<String>, ProjectError> {
    let all = Layout { paths: vec![".".into()], ..layout.clone() }.open(None)?;
    let first = layout.paths.len();
    let could_be_zip = |file: &File<'_>| {
        file.is_loaded() && file.entry.rank.is_none() && Asset::of(&file.entry.path).is_none()
    };
    let paths = all.files.files().filter(could_be_zip).filter_map(File::path);
    let zips = paths.filter(|path| is_zip(path)).filter_map(|path| {
        let name = path.strip_prefix(".").unwrap_or(&path).to_str()?.replace('\\', "/");
        let alone = Layout { paths: vec![name.clone()], exclude: Vec::new() };
        Some((name, alone.open(None).ok()?.compile()))
    });
    let mut zips = Vec::from_iter(zips);
    while !zips.is_empty() {
        let project = layout.open(None)?.compile();
        let needed = project.dependencies();
        let missing = needed
            .iter()
            .filter(|dependency| dependency.file().is_none())
            .map(|dependency| dependency.name());
        let imports = project
            .diagnostics()
            .iter()
            .filter(|diagnostic| diagnostic.code() == code::IMPORT_NOT_FOUND.name);
        let mut missing = HashSet::from_iter(
            missing.chain(imports.map(|import| import.span().text().trim_matches('"'))),
        );
        let mut known =
            HashSet::from_iter(project.catalogue().files().map(|file| file.entry.file_name()));
        let mut wanted = Vec::new();
        for (name, zip) in &zips {
            let files = Vec::from_iter(zip.catalogue().files().map(|file| file.entry.file_name()));
            let media = files
                .iter()
                .filter(|file| has_script_extension(file) || Asset::of(file) == Some(Asset::Mesh));
            let (old, new): (Vec<&str>, Vec<&str>) = media.partition(|file| known.contains(*file));
            let before = missing.len();
            let defined =
                HashSet::from_iter(zip.definitions().iter().map(|definition| definition.name()));
            if old.len() > new.len() {
                continue;
            }
            missing.retain(|name| zip.file(name).is_none() && !defined.contains(name));
            if missing.len() < before || (takes_media && !new.is_empty()) {
                known.extend(files);
                wanted.push(name.clone());
            }
        }
        if wanted.is_empty() {
            break;
        }
        zips.retain(|(name, _)| !wanted.contains(name));
        layout.paths.extend(wanted);
    }
    Ok(layout.paths[first..].to_vec())
}

/// Returns the unknown top-level classes, except for those that seem to be typos.
fn classes_in(checked: &Compilation) -> Vec<String> {
    let faults = checked
        .diagnostics()
        .iter()
        .filter(|diagnostic| diagnostic.code() == code::UNKNOWN_CLASS.name);
    let faults = faults.filter(|fault| fault.fixes().is_empty());
    let unknown: HashSet<_> =
        faults.flat_map(|fault| fault.span().text().split_whitespace()).collect();
    let classes = checked.untyped().iter().map(|object| object.keyword.as_str());
    let classes = sorted_unique(classes.filter(|class| unknown.contains(class)));
    classes.into_iter().map(String::from).collect()
}

//! A first project file, from what a folder holds.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::made_textures::made_textures;
use crate::base::diagnostic::{Summary, code};
use crate::compiler::loader::{Asset, File, has_script_extension, is_zip};
use crate::project::{Project, ProjectError, Settings};
use crate::{Compilation, Dialect};

/// Where builds and package managers put their copies.
const BUILDS: [&str; 4] = ["build", "target", "install", "node_modules"];

/// Of two copies of the media, the one in a folder of such a name is left out.
const SPARES: [&str; 8] = ["backup", "bin", "copy", "debug", "dist", "old", "release", "test"];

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

    /// The rest of the working folder is searched for names, as it will be with a project file.
    fn open_among_neighbours(&self, dialect: Dialect) -> Result<Project, ProjectError> {
        Project::open(Settings { surroundings: vec![".".into()], ..self.settings(Some(dialect))? })
    }

    fn errors(&self) -> Result<usize, ProjectError> {
        Ok(Summary::of(self.open(None)?.check_each_place(None).diagnostics()).errors())
    }
}

/// The text of a project file for the working folder. `None` if there is no script in it.
pub fn propose() -> Result<Option<String>, ProjectError> {
    let builds = BUILDS.iter().filter(|folder| Path::new(folder).is_dir());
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
            top.is_some_and(|(top, _)| folders.binary_search_by(|it| it.as_str().cmp(top)).is_ok())
        };
        let exclude = layout.exclude.iter().filter(is_within).cloned().collect();
        let narrow = Layout { exclude, paths: [&folders[..], &zips].concat() };
        // A name can be a path from the root, which the folders alone would not find.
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
        text += "\n# These are builds, or copies that would define the same names again.\n";
        text += &format!("exclude = {}\n", list(&layout.exclude));
    }
    text += &format!("\n# Errors today: {counts}.\ndialect = \"{dialect}\"\n");
    let made = made_textures(&layout.open_among_neighbours(*dialect)?.compile());
    if !made.is_empty() {
        text += "\n# No file has these textures' names, and the source code seems to make them.\n";
        text += &format!("allow-missing = {}\n", list(&made));
    }
    if !classes.is_empty() {
        text += "\n# OGRE lacks these classes. Name those that your plug-ins register.\n";
        text += &format!("# classes = {}\n", list(classes));
    }
    Ok(Some(text))
}

/// TOML takes JSON's strings.
fn list(words: &[String]) -> String {
    let quoted = Vec::from_iter(words.iter().map(|word| Value::from(word.as_str()).to_string()));
    match quoted.join(", ") {
        line if line.len() <= 80 => format!("[{line}]"),
        _ => format!("[\n    {},\n]", quoted.join(",\n    ")),
    }
}

/// The `resources.cfg` that loads the most scripts. One that finds under half of the scripts' names
/// in the folder is meant for some other place, such as where the game is installed.
fn config_in(whole: &Compilation) -> Option<String> {
    let configs = whole.catalogue().namesakes("resources.cfg").filter(|file| file.is_loaded());
    let counted = configs.filter_map(|file| {
        let layout = Layout { paths: vec![file.name().into()], exclude: Vec::new() };
        let scripts = layout.open(None).ok()?.files.scripts().len();
        Some((std::cmp::Reverse(scripts), file.name().len(), file.name().into_owned()))
    });
    let (scripts, _, best) = counted.min()?;
    let names =
        BTreeSet::from_iter(whole.catalogue().scripts().map(|script| script.entry.file_name()));
    (scripts.0 > 0 && 2 * scripts.0 >= names.len()).then_some(best)
}

/// The top folders that hold a script, a mesh, or a file that those name, in order. None if the
/// root does, or if a project file cannot spell one of them.
fn folders_of(whole: &Compilation, zips: &[String]) -> Vec<String> {
    let top = |file: &PathBuf| {
        let folder = file.strip_prefix(".").unwrap_or(file).parent()?.iter().next()?;
        Some(folder.to_str()?.to_owned())
    };
    let mut files = whole.dependencies().paths();
    files.retain(|file| !zips.iter().any(|zip| file == Path::new(zip)));
    let folders: Option<BTreeSet<_>> = files.iter().map(top).collect();
    folders.into_iter().flatten().collect()
}

/// Globs for the folders whose scripts mostly define again what another folder defines. OGRE stops
/// at a name that is defined twice, so no game loads both.
fn copies_in(whole: &Compilation) -> Vec<String> {
    let mut by_folder = BTreeMap::<_, BTreeSet<_>>::new();
    for script in &whole.scripts {
        let folder = Path::new(script.source.name()).parent().unwrap_or(Path::new(""));
        let lower_case = folder.to_string_lossy().to_lowercase();
        let is_spare =
            lower_case.split(|it: char| !it.is_alphabetic()).any(|it| SPARES.contains(&it));
        let defined = whole.registry.definitions[script.definitions.clone()].iter();
        let names = by_folder.entry((is_spare, folder.iter().count(), folder)).or_default();
        names.extend(defined.map(|it| (it.kind(), it.name())));
    }
    let (mut known, mut kept, mut copies) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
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
    // A folder can go whole if nothing that is needed is only there.
    for name in BTreeSet::from_iter(needed.iter().filter_map(|it| it.file())) {
        let is_only_in = |folder: &&Path| {
            !files.namesakes(name).any(|namesake| namesake.is_loaded() && !is_in(namesake, folder))
        };
        kept.extend(Path::new(name).ancestors().filter(is_only_in));
    }
    let (mut globs, mut mixed) = (BTreeSet::new(), BTreeSet::new());
    for copy in copies {
        let folders = copy.ancestors().filter(|ancestor| ancestor.file_name().is_some());
        match folders.filter(|folder| !kept.contains(folder)).last() {
            Some(folder) => globs.insert(folder),
            None => mixed.insert(copy),
        };
    }
    let scripts = whole.sources().map(|source| Path::new(source.name()));
    globs.extend(
        scripts.filter(|script| script.parent().is_some_and(|parent| mixed.contains(parent))),
    );
    globs.into_iter().map(glob_for).collect()
}

/// The scripts that build nothing, and whose objects without a class word are mostly defined
/// elsewhere. A game keeps those from before OGRE needed the word.
fn superseded_in(whole: &Compilation) -> impl Iterator<Item = &Path> {
    let defined =
        BTreeSet::from_iter(whole.definitions().iter().map(|definition| definition.name()));
    let mut leads = BTreeMap::<_, isize>::new();
    for object in whole.untyped().iter().filter(|it| it.has_block && it.name.is_none()) {
        let Some(span) = object.span() else { continue };
        let vote = if defined.contains(object.keyword.as_str()) { 1 } else { -1 };
        *leads.entry(span.source().name()).or_default() += vote;
    }
    let idle = whole.scripts.iter().filter(|script| script.definitions.is_empty());
    let names = idle.map(|it| it.source.name());
    names.filter(move |name| leads.get(name).is_some_and(|lead| *lead > 0)).map(Path::new)
}

fn glob_for(path: &Path) -> String {
    let escaped = |it: char| if "*?[{".contains(it) { format!("[{it}]") } else { it.to_string() };
    format!("/{}", String::from_iter(path.to_string_lossy().chars().map(escaped)))
}

/// Adds the zips that have a name which the project lacks and, if it `takes_media`, those that have
/// scripts or meshes of their own. A zip of what the project has already is a release of it.
/// Returns the paths that it has added.
fn add_zips(layout: &mut Layout, takes_media: bool) -> Result<Vec<String>, ProjectError> {
    let all = Layout { paths: vec![".".into()], ..layout.clone() }.open(None)?;
    let first = layout.paths.len();
    let could_be_zip = |it: &File<'_>| {
        it.is_loaded() && it.entry.rank.is_none() && Asset::of(&it.entry.path).is_none()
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
        let missing = needed.iter().filter(|it| it.file().is_none()).map(|it| it.name());
        let imports = project
            .diagnostics()
            .iter()
            .filter(|diagnostic| diagnostic.code() == code::IMPORT_NOT_FOUND.name);
        let mut missing = BTreeSet::from_iter(
            missing.chain(imports.map(|import| import.span().text().trim_matches('"'))),
        );
        let mut known =
            BTreeSet::from_iter(project.catalogue().files().map(|file| file.entry.file_name()));
        let mut wanted = Vec::new();
        for (name, zip) in &zips {
            let files = Vec::from_iter(zip.catalogue().files().map(|file| file.entry.file_name()));
            let media =
                files.iter().filter(|file| has_script_extension(file) || file.ends_with(".mesh"));
            let (old, new): (Vec<&str>, Vec<&str>) = media.partition(|it| known.contains(*it));
            let before = missing.len();
            let defined =
                BTreeSet::from_iter(zip.definitions().iter().map(|definition| definition.name()));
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

/// The unknown classes at the top level, unless they seem to be slips.
fn classes_in(checked: &Compilation) -> Vec<String> {
    let faults = checked
        .diagnostics()
        .iter()
        .filter(|diagnostic| diagnostic.code() == code::UNKNOWN_CLASS.name);
    let faults = faults.filter(|fault| fault.fixes().is_empty());
    let unknown: BTreeSet<_> =
        faults.flat_map(|fault| fault.span().text().split_whitespace()).collect();
    let classes = checked.untyped().iter().map(|object| object.keyword.as_str());
    let classes: BTreeSet<_> = classes.filter(|class| unknown.contains(class)).collect();
    classes.into_iter().map(String::from).collect()
}

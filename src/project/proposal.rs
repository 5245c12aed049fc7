//! A first project file, from what a folder holds.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::error::ProjectError;
use super::settings::Settings;
use crate::base::diagnostic::{Summary, code};
use crate::compiler::loader::File;
use crate::{Compilation, Compiler, Dialect};

/// Where builds and package managers put their copies.
const COPIES: [&str; 4] = ["build", "target", "install", "node_modules"];

/// The text of a project file for the working folder. `None` if there is no script in it.
pub(crate) fn propose() -> Result<Option<String>, ProjectError> {
    let mut settings = Settings::default();
    settings.set("paths", ["."])?;
    settings.set("exclude", COPIES.map(|folder| format!("/{folder}")))?;
    let whole = settings.builder()?.build().compile();
    let paths = config_in(&whole).map_or_else(|| folders_of(&whole), |config| vec![config]);
    if paths.is_empty() {
        return Ok(None);
    }
    settings.set("paths", &paths)?;
    let mut trials = Vec::new();
    for dialect in Dialect::ALL {
        let checked = Settings { dialect, ..settings.clone() }.builder()?.build().check();
        trials.push((Summary::of(checked.diagnostics()).errors(), dialect, classes_in(&checked)));
    }
    let counts = trials.iter().map(|(errors, dialect, _)| format!("{errors} in {dialect}"));
    let counts = Vec::from_iter(counts).join(", ");
    let is_gazebos = whole.catalogue().namesakes("model.config").next().is_some();
    let usual = if is_gazebos { Dialect::OF_GAZEBO_CLASSIC } else { Dialect::default() };
    let best = trials.iter().min_by_key(|(errors, dialect, _)| (*errors, *dialect != usual));
    let Some((_, dialect, classes)) = best else {
        return Ok(None);
    };

    let mut text = format!("paths = {}\n", list(&paths));
    let copies = COPIES.iter().filter(|it| paths == ["."] && Path::new(it).is_dir());
    let copies = Vec::from_iter(copies.map(|folder| format!("/{folder}")));
    if !copies.is_empty() {
        text += &format!("exclude = {}\n", list(&copies));
    }
    text += &format!("\n# Errors today: {counts}.\ndialect = \"{dialect}\"\n");
    if !classes.is_empty() {
        text += "\n# OGRE lacks these classes. Name those that your plug-ins register.\n";
        text += &format!("# classes = {}\n", list(classes));
    }
    Ok(Some(text))
}

/// TOML takes JSON's strings.
fn list(words: &[String]) -> String {
    let quoted = words.iter().map(|word| Value::from(word.as_str()).to_string());
    format!("[{}]", Vec::from_iter(quoted).join(", "))
}

/// The `resources.cfg` that loads the most scripts. One that finds under half of those in the
/// folder is meant for some other place, such as where the game is installed.
fn config_in(whole: &Compilation) -> Option<String> {
    let is_config = |file: &File<'_>| file.entry.file_name().eq_ignore_ascii_case("resources.cfg");
    let counted = whole.catalogue().files().filter(is_config).filter_map(|file| {
        let scripts = Compiler::open(&*file.name()).ok()?.files().scripts().len();
        Some((std::cmp::Reverse(scripts), file.name().len(), file.name().into_owned()))
    });
    let (scripts, _, best) = counted.min()?;
    (scripts.0 > 0 && 2 * scripts.0 >= whole.sources().count()).then_some(best)
}

/// The top folders that hold a script, a mesh, or a file that a script names.
fn folders_of(whole: &Compilation) -> Vec<String> {
    let mut files: Vec<PathBuf> = whole.sources().map(|source| source.name().into()).collect();
    if files.is_empty() {
        return Vec::new();
    }
    files.extend(whole.dependencies().paths());
    files.extend(whole.meshes().filter_map(File::path));
    let top = |file: &PathBuf| {
        let folder =
            file.strip_prefix(".").unwrap_or(file).parent().and_then(|it| it.iter().next());
        folder.map_or(".".to_owned(), |name| name.to_string_lossy().into_owned())
    };
    let folders: BTreeSet<_> = files.iter().map(top).collect();
    if folders.contains(".") { vec![".".to_owned()] } else { folders.into_iter().collect() }
}

/// The unknown classes at the top level, unless they seem to be slips.
fn classes_in(checked: &Compilation) -> Vec<String> {
    let faults = checked.diagnostics().iter().filter(|it| it.code() == code::UNKNOWN_CLASS.name);
    let faults = faults.filter(|fault| fault.fixes().is_empty());
    let unknown: BTreeSet<_> = faults.flat_map(|it| it.span().text().split_whitespace()).collect();
    let classes = checked.untyped().iter().map(|object| object.keyword.as_str());
    let classes: BTreeSet<_> = classes.filter(|class| unknown.contains(class)).collect();
    classes.into_iter().map(String::from).collect()
}

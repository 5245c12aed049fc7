//! Holds the source against the rules of `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::NONE;

/// The code of each file of the library, without its comments.
fn sources() -> BTreeMap<PathBuf, String> {
    let mut files = BTreeMap::new();
    for entry in walkdir::WalkDir::new("src") {
        let path = entry.unwrap().into_path();
        if path.is_file() && path != Path::new("src/main.rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            files.insert(path, code.collect::<Vec<_>>().join("\n"));
        }
    }
    files
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
}

/// What directly follows `prefix` in the code's paths: `a` and `b` for `crate::{a::X, b}`.
fn names_after<'a>(prefix: &str, code: &'a str) -> BTreeSet<&'a str> {
    let mut names = BTreeSet::new();
    for rest in code.split(prefix).skip(1) {
        match rest.strip_prefix('{').and_then(|list| list.split_once("};")) {
            Some((list, _)) => names.extend(list.split(',').filter_map(|item| words(item).next())),
            None => names.extend(words(rest).next().filter(|word| rest.starts_with(word))),
        }
    }
    names
}

/// The modules that a name stands for in `parent`: its own, or the one that it is taken from.
fn home_of<'a>(name: &'a str, parent: &'a str) -> &'a str {
    let statements = parent.split(';').filter_map(|statement| statement.split_once("use "));
    let mut paths = statements.filter_map(|(_, path)| path.split_once("::"));
    let is_type = name.starts_with(char::is_uppercase);
    let import = paths.find(|(_, names)| is_type && words(names).any(|word| word == name));
    import.map_or(name, |(module, _)| module)
}

/// The names in the first column of the table under a heading, in order.
fn table_under(heading: &str) -> Vec<String> {
    let page = std::fs::read_to_string("docs/architecture.md").unwrap();
    let section = page
        .split("\n#")
        .find(|section| section.trim_start_matches(['#', ' ']).starts_with(heading));
    let rows =
        section.unwrap().lines().filter_map(|row| row.strip_prefix("| `")?.split('|').next());
    rows.flat_map(words).map(String::from).collect()
}

#[test]
fn a_module_uses_only_those_before_it_on_the_map() {
    let sources = sources();
    let mut upward = Vec::new();
    for (folder, root, prefix, heading) in [
        ("src", "src/lib.rs", "crate::", "The map"),
        ("src/base", "src/base/mod.rs", "crate::base::", "Inside `base`"),
        ("src/compiler", "src/compiler/mod.rs", "crate::compiler::", "Inside `compiler`"),
    ] {
        let order = table_under(heading);
        // The files that no row lists are the folder's own, and go with its last row.
        let place = |module: &str| {
            order.iter().position(|listed| listed == module).unwrap_or(order.len() - 1)
        };
        for (path, code) in sources.iter().filter(|(path, _)| *path != Path::new(root)) {
            let Ok(within) = path.strip_prefix(folder) else { continue };
            let module = within.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
            let is_listed = order.iter().any(|listed| listed == module);
            assert!(is_listed || within.iter().count() == 1, "`{module}` is not on the map");
            for name in names_after(prefix, code) {
                if place(home_of(name, &sources[Path::new(root)])) > place(module) {
                    upward.push(format!("{} uses {name}", path.display()));
                }
            }
        }
    }
    assert_eq!(upward, NONE);
}

#[test]
fn no_two_files_of_a_folder_use_each_other() {
    let sources = sources();
    let mut uses = BTreeSet::new();
    for (path, code) in &sources {
        let Some(parent) = sources.get(&path.with_file_name("mod.rs")) else { continue };
        for name in names_after("super::", code) {
            // A type of the model and the functions of its rows need each other by nature.
            let sibling =
                if path.starts_with("src/compiler/model") { name } else { home_of(name, parent) };
            uses.insert((path.clone(), path.with_file_name(format!("{sibling}.rs"))));
        }
    }
    let is_mutual = |(user, used): &&(PathBuf, PathBuf)| {
        user < used && uses.contains(&(used.clone(), user.clone()))
    };
    assert!(uses.len() > 100, "the imports were not found");
    let pairs: Vec<_> = uses.iter().filter(is_mutual).map(|pair| format!("{pair:?}")).collect();
    assert_eq!(pairs, NONE);
}

#[test]
fn only_the_module_dialect_names_a_version() {
    let mut naming = Vec::new();
    for (path, code) in sources() {
        let names_one = words(&code).any(|word| ["V14", "V1_10"].contains(&word))
            || names_after("Dialect::", &code).contains("Next");
        if !path.starts_with("src/base/dialect") && names_one {
            naming.push(path.display().to_string());
        }
    }
    assert_eq!(naming, NONE);
}

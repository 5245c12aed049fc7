//! Finds the missing textures that an application seems to create in its own code.

use std::collections::BTreeSet;

use crate::Compilation;
use crate::base::text::split_path;
use crate::compiler::loader::File;
use crate::compiler::model::ResourceKind;
use crate::names::Scope;

const SOURCE_CODE: [&str; 12] =
    ["as", "c", "cc", "cpp", "cs", "cxx", "h", "hpp", "java", "lua", "mm", "py"];

/// Returns the missing textures whose names have no extension, unlike an image file's, and appear
/// as a string in the source code.
pub fn made_textures(checked: &Compilation) -> Vec<String> {
    let needed = checked.dependencies();
    let missing = needed.iter().filter(|dependency| dependency.file().is_none());
    let textures = missing.filter(|dependency| dependency.kind() == Some(ResourceKind::Texture));
    // The names become `allow-missing` patterns, which cannot match a wildcard character literally.
    let names =
        textures.map(|texture| texture.name()).filter(|name| !name.contains(['.', '*', '?']));
    let names = Vec::from_iter(names);
    if names.is_empty() {
        return Vec::new();
    }
    let strings = Vec::from_iter(names.iter().map(|name| format!("\"{name}\"")));
    let strings = Vec::from_iter(strings.iter().map(String::as_str));
    let is_code = |file: File<'_>| {
        split_path(&file.entry.path)
            .extension()
            .is_some_and(|extension| SOURCE_CODE.contains(&extension))
    };
    let mut made = BTreeSet::new();
    checked.names().search(&strings, Scope::Everything, &is_code, &mut |mention| {
        if mention.is_spelt(strings[mention.pattern]) {
            made.insert(names[mention.pattern].to_owned());
        }
    });
    made.into_iter().collect()
}

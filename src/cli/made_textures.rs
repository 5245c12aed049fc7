//! The missing textures that an application's own code seems to make.

use std::collections::BTreeSet;

use crate::Compilation;
use crate::base::text::split_path;
use crate::compiler::loader::File;
use crate::compiler::model::ResourceKind;
use crate::names::Scope;

const SOURCE_CODE: [&str; 12] =
    ["as", "c", "cc", "cpp", "cs", "cxx", "h", "hpp", "java", "lua", "mm", "py"];

/// Those whose name has no extension, as an image's would, and is a string in the source code.
pub fn made_textures(checked: &Compilation) -> Vec<String> {
    let needed = checked.dependencies();
    let missing = needed.iter().filter(|it| it.file().is_none());
    let textures = missing.filter(|it| it.kind() == Some(ResourceKind::Texture));
    // A pattern cannot spell a wildcard.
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

//! Finding the skeletons and the meshes that a model names.

use crate::Diagnostic;
use crate::base::diagnostic::code;
use crate::base::text::split_path;
use crate::compiler::loader::{File, LoadStatus};
use crate::emit::export::session::{Session, outside_the_project};
use crate::formats::mesh::is_xml;

/// Finds the file that `user` refers to as `name`, or else that file's XML source.
///
/// Games often have a folder for each model, and use the same name in several folders. So a file in
/// the same folder as `user` is preferred to the result of a lookup in the whole group.
pub(super) fn find<'a>(name: &str, user: File<'a>, session: &mut Session<'a>) -> Option<File<'a>> {
    let (catalogue, source) = (session.compiled.catalogue(), format!("{name}.xml"));
    let folder_of =
        |file: File<'_>| (file.entry.home.loader, split_path(&file.entry.path).folder().to_owned());
    let is_beside = |file: &File<'_>| match (file.real_path(), user.real_path()) {
        (Some(path), Some(other)) if !user.entry.in_zip => path.parent() == other.parent(),
        _ => folder_of(*file) == folder_of(user),
    };
    // Lookups do not find the files that a project excludes, but such a file can still be exported.
    // We then search all the listed files for its neighbours.
    let is_excluded = user.entry.load_status == LoadStatus::Excluded;
    let beside = |name: &str| {
        let all = is_excluded.then(|| catalogue.listed_files()).into_iter().flatten();
        let candidates = catalogue.files_named(name).chain(all);
        candidates.filter(|file| file.entry.file_name() == name).find(is_beside)
    };
    let in_group = |name: &str| Some(catalogue.find(name, user.entry.home)?.file);
    // Many games were made on case-insensitive file systems, and some names include a folder on the
    // author's machine.
    let in_any_case = |name: &str| {
        catalogue.files_named(split_path(name).file_name()).min_by_key(|file| !is_beside(file))
    };
    let file = beside(name)
        .or_else(|| beside(&source).filter(|_| is_xml(&user.entry.path)))
        .or_else(|| in_group(name).or_else(|| in_any_case(name)))
        .or_else(|| {
            beside(&source).or_else(|| in_group(&source)).or_else(|| in_any_case(&source))
        })?;
    check_inside_project(file, session).then(|| session.note_input(file))?;
    Some(file)
}

/// Returns whether a file that the user did not name may be exported, and reports an error if not.
/// A symbolic link could lead to any file on the disk, so it must not leave the project.
pub(super) fn check_inside_project(file: File<'_>, session: &mut Session<'_>) -> bool {
    let Some(outside) = file.path_outside_group() else { return true };
    let message = format!("this file is not exported: {}", outside_the_project(outside));
    session.diagnostics.push(Diagnostic::new(code::UNUSABLE_MESH, file.span(), message));
    false
}

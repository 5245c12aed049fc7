//! Diagnostics for the work that the user must do before or after a rename.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::judge::NewNames;
use super::pattern::Pattern;
use crate::base::diagnostic::{Quoted, code, listed};
use crate::compiler::model::ResourceKind;
use crate::names::{Index, Kind, Use};
use crate::project::Project;
use crate::{Compilation, Diagnostic, Span};

/// Returns a warning for each occurrence of an old name whose meaning is unknown, such as one in
/// source code or in a plug-in's block.
pub(super) fn mentions(
    found: Vec<(String, Span)>,
    index: &Index,
    names: &NewNames,
    kind: Kind,
) -> Vec<Diagnostic> {
    let spans = index
        .occurrences
        .iter()
        .filter(|occurrence| names.contains_key(&occurrence.name))
        .map(|occurrence| occurrence.span());
    // A word's span can start with its quotation mark.
    let known =
        spans.flat_map(|span| [0, 1].map(|step| (span.source().label(), span.start + step)));
    let known = HashSet::from_iter(known);
    let unknown =
        found.into_iter().filter(|(_, span)| !known.contains(&(span.source().label(), span.start)));
    let warnings = unknown.filter_map(|(name, span)| {
        let help = format!("if this refers to the {kind}, write {}", Quoted(names.get(&*name)?));
        let message = format!("{} also appears here, and was not changed", Quoted(&name));
        Some(Diagnostic::new(code::OLD_NAME, span, message).with_help(help))
    });
    warnings.collect()
}

fn images_in(compiled: &Compilation) -> impl Iterator<Item = Use<'_>> {
    compiled.names().uses().filter(|used| used.kind == ResourceKind::Texture)
}

/// Removes from `names` each image whose old name refers to a file but whose new name does not.
/// Returns an error for each of them.
pub(super) fn take_out_missing_images(
    project: &Project,
    before: &Compilation,
    names: &mut NewNames,
) -> Vec<Diagnostic> {
    let (graph, mut errors) = (before.names(), Vec::new());
    for used in images_in(before) {
        // An animation's frame names are derived from the name in the script, which is the key in
        // `names`.
        let whole =
            super::judge::split_suffix(used.name).filter(|_| !names.contains_key(used.name));
        let old = whole.as_ref().map_or(used.name, |(whole, _)| whole);
        let Some(new) = super::judge::new_name(names, used.name) else { continue };
        if graph.resolves(&used) && !graph.resolves(&Use { name: &new, ..used }) {
            let message = format!(
                "{} was not renamed, because there is no file called {}",
                Quoted(old),
                Quoted(&new)
            );
            let help = "renaming does not move files, so create the file first, or use the option \
                `allow missing-file`";
            let error =
                Diagnostic::new(code::MISSING_FILE, used.span.clone(), message).with_help(help);
            if !project.is_allowed(&error) && !project.compiler.options.is_made_at_run_time(&new) {
                names.remove(old);
                errors.push(error);
            }
        }
    }
    errors
}

/// Returns a warning for each image that now has the same name as another, unless their contents
/// are identical.
pub(super) fn merged_images(before: &Compilation, after: &Compilation) -> Vec<Diagnostic> {
    let mut old_names = BTreeMap::<_, BTreeMap<_, _>>::new();
    for (old, new) in images_in(before).zip(images_in(after)) {
        old_names.entry(new.name).or_default().entry(old.name).or_insert(new.span);
    }
    let bytes = |name| before.file(name).and_then(|file| file.read().ok());
    let mut warnings = Vec::new();
    for (new, olds) in old_names.into_iter().filter(|(_, olds)| olds.len() > 1) {
        let images = HashSet::from_iter(olds.keys().filter_map(|old| bytes(old)));
        let renamed = olds.iter().find(|(old, _)| **old != new);
        if let Some((_, span)) = renamed.filter(|_| images.len() > 1) {
            let names = listed(olds.keys(), 5);
            let message =
                format!("the different images {names} now all have the name {}", Quoted(new));
            let warning = Diagnostic::new(code::CHANGED_RESULT, (*span).clone(), message);
            warnings.push(warning.with_help("to keep them separate, choose another new name"));
        }
    }
    warnings
}

/// Returns a diagnostic for each renamed image that has no file yet, and for each image that still
/// has its old name.
pub(super) fn images(
    before: &Compilation,
    after: &Compilation,
    pattern: &Pattern<'_>,
    names: &NewNames,
) -> Vec<Diagnostic> {
    let (mut found, mut seen) = (Vec::new(), HashSet::default());
    for (old, new) in images_in(before).zip(images_in(after)) {
        let (name, span) = (Quoted(new.name), new.span.clone());
        let is_skipped = || new.span.text() == new.name && !names.contains_key(new.name);
        if old.name != new.name {
            if !after.names().resolves(&new) && seen.insert(new.name) {
                let message = format!("there is no file called {name} yet");
                let has_faces = before.names().targets(&old).len() > 1;
                let what = if has_faces { "its six faces from those of" } else { "it from" };
                let help =
                    format!("create {what} {}; renaming does not move files", Quoted(old.name));
                found.push(
                    Diagnostic::new(code::MISSING_FILE.as_warning(), span, message).with_help(help),
                );
            }
        } else if pattern.apply(new.name).is_some() && !is_skipped() && seen.insert(new.name) {
            let message = format!("{name} was not renamed here");
            let help = "it is derived from another name, or comes from a preset variable or a file \
                that was not changed";
            found.push(Diagnostic::new(code::OLD_NAME, span, message).with_help(help));
        }
    }
    found
}

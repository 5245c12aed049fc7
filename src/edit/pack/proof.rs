//! Checks a package on its own, and compares its definitions with the project's.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::contents::Contents;
use super::needs::Needs;
use crate::base::diagnostic::code;
use crate::base::sorting::IndirectSort;
use crate::compiler::loader::{Asset, Listing, LoadStatus, Loader};
use crate::compiler::model::Definition;
use crate::edit::trial::Objection;
use crate::project::Project;
use crate::{Compilation, Diagnostic};

/// Returns all the package's diagnostics, with spans that point into the project. `found_earlier`
/// holds the diagnostics from building the package.
pub(super) fn run(
    project: &Project,
    compiled: &Compilation,
    needs: &Needs<'_>,
    contents: &Arc<Contents>,
    mut found_earlier: Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    let checked = check(project, contents);
    // An `allow` comment may be for a diagnostic that only the whole project has.
    let faults =
        checked.diagnostics().iter().filter(|fault| !fault.is_among(&[code::UNUSED_ALLOW]));
    let moved = faults.map(|fault| fault.moved(|span| contents.origin_of(span)));
    let mut all = Vec::from_iter(moved.map(deny_missing_mesh_parts));
    let errors = all.iter().filter(|fault| fault.is_error());
    let with_errors = HashSet::from_iter(errors.map(|fault| (fault.code(), fault.span().place())));
    found_earlier.retain(|doubt| !with_errors.contains(&(doubt.code(), doubt.span().place())));
    all.append(&mut found_earlier);
    all.extend(differences(compiled, needs, &checked, contents));
    all.retain(|fault| !project.allows_in_file(fault));
    all.indirect_sort_by(|a, b| a.place().cmp(&b.place()));
    project.compiler.options.publish(&mut all, |shown| {
        drop_consequences(shown);
        copy_help_from_project(project, shown);
    });
    all
}

/// Turns a mesh's missing skeleton or level of detail into an error. `check` only warns about
/// those, because OGRE still draws the mesh.
fn deny_missing_mesh_parts(fault: Diagnostic) -> Diagnostic {
    let user = Asset::of(fault.span().source().name());
    let is_of_mesh = matches!(user, Some(Asset::Mesh | Asset::Skeleton));
    if is_of_mesh && fault.is_among(&[code::MISSING_FILE]) { fault.into_error() } else { fault }
}

/// Removes the "missing file" diagnostics for files that are already reported as impossible to
/// pack.
fn drop_consequences(faults: &mut Vec<Diagnostic>) {
    let refusals = faults.iter().filter(|fault| fault.is_among(&[code::UNPACKABLE_FILE]));
    let refused = HashSet::from_iter(refusals.map(|refusal| refusal.span().place()));
    faults.retain(|fault| {
        !fault.is_among(&[code::MISSING_FILE]) || !refused.contains(&fault.span().place())
    });
}

/// Checks the package with the project's options and included files, but without the project's own
/// files.
fn check(project: &Project, contents: &Arc<Contents>) -> Compilation {
    let mut compiler = project.compiler.with_own_loader(Arc::clone(contents) as Arc<dyn Loader>);
    compiler.options.encoding = contents.encoding();
    // The project's own files can be inside an included folder, so they must be excluded
    // explicitly.
    let load_statuses = HashMap::from_iter(project.files.listed_files().filter_map(|file| {
        let load_status =
            if file.is_included() { file.entry.load_status } else { LoadStatus::Excluded };
        Some((file.real_path()?, load_status))
    }));
    let amend = |listing: &mut Listing, first: usize, _: &dyn Loader| {
        for entry in &mut listing.entries[first..] {
            let load_status = entry.real_path.as_deref().and_then(|path| load_statuses.get(path));
            entry.load_status = load_status.copied().unwrap_or(entry.load_status);
        }
    };
    let files = compiler.list(Arc::clone(&project.files.disk), amend);
    compiler.with_files(files).check_unfiltered(true)
}

/// Returns an error for each definition that the package loses, changes or adds.
fn differences(
    compiled: &Compilation,
    needs: &Needs<'_>,
    packed: &Compilation,
    contents: &Contents,
) -> Vec<Diagnostic> {
    fn by_name(definition: &Definition) -> (impl Eq + std::hash::Hash + use<'_>, &Definition) {
        ((definition.kind(), definition.name()), definition)
    }
    let places = || needs.definitions.keys().chain(&needs.definitions_in_json);
    let needed = || places().map(|&index| &compiled.registry.definitions[index]);
    let before = HashMap::from_iter(needed().map(by_name));
    let after = HashMap::from_iter(packed.registry.definitions.iter().map(by_name));
    let kept = needed().map(|old| (Some(old), after.get(&by_name(old).0).copied()));
    let added = packed.definitions().iter().filter(|new| !before.contains_key(&by_name(new).0));
    let pairs = kept.chain(added.map(|new| (None, Some(new))));
    let errors = pairs.filter_map(|(old, new)| {
        let reason = Objection::to_any_change(old, new)?.reason;
        let place = match old {
            Some(old) => old.span()?.clone(),
            None => contents.origin_of(new?.span()?),
        };
        let message = format!("the package would differ from the project: {reason}");
        let help = "the result depends on the load order, or on a definition that is not referred \
            to by name; remove that dependency, or pack that definition too";
        Some(Diagnostic::new(code::CHANGED_RESULT, place, message).into_error().with_help(help))
    });
    errors.collect()
}

/// If the package has errors, copies the help for them from a check of the whole project. Only the
/// whole project can suggest what a missing name was meant to be.
fn copy_help_from_project(project: &Project, faults: &mut [Diagnostic]) {
    if !faults.iter().any(Diagnostic::is_error) {
        return;
    }
    let checked = project.compiler.check_unfiltered(true);
    let key = |fault: &Diagnostic| (fault.code(), fault.span().place(), fault.message().to_owned());
    let known = HashMap::from_iter(checked.diagnostics().iter().map(|fault| (key(fault), fault)));
    for fault in faults {
        if let Some(help) = known.get(&key(fault)).and_then(|known| known.help()) {
            fault.set_help(help.to_owned());
        }
    }
}

//! Checks a package by itself, and compares what it builds with what the project does.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::contents::Contents;
use super::needs::Needs;
use crate::base::diagnostic::code;
use crate::compiler::loader::{Asset, Listing, Loader, Standing};
use crate::compiler::model::Definition;
use crate::edit::trial::Objection;
use crate::project::Project;
use crate::{Compilation, Diagnostic};

/// All that can be held against the package, with its places in the project. `doubts` are what
/// making it has shown.
pub(super) fn run(
    project: &Project,
    compiled: &Compilation,
    needs: &Needs<'_>,
    contents: &Arc<Contents>,
    mut doubts: Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    let checked = check(project, contents);
    // A comment may hide something that only the whole project has.
    let faults =
        checked.diagnostics().iter().filter(|fault| !fault.is_among(&[code::UNUSED_ALLOW]));
    let moved = faults.map(|fault| fault.moved(|span| contents.origin_of(span)));
    let mut all = Vec::from_iter(moved.map(insist_on_parts_of_meshes));
    let errors = all.iter().filter(|fault| fault.is_error());
    let with_errors = HashSet::from_iter(errors.map(|fault| (fault.code(), fault.span().place())));
    doubts.retain(|doubt| !with_errors.contains(&(doubt.code(), doubt.span().place())));
    all.append(&mut doubts);
    all.extend(differences(compiled, needs, &checked, contents));
    all.retain(|fault| !project.allows_in_file(fault));
    all.sort_by(|a, b| a.place().cmp(&b.place()));
    project.compiler.options.publish(&mut all, |shown| {
        drop_consequences(shown);
        take_projects_advice(project, shown);
    });
    all
}

/// `check` only warns of a missing skeleton or level of detail, since OGRE still draws the mesh.
fn insist_on_parts_of_meshes(fault: Diagnostic) -> Diagnostic {
    let user = Asset::of(fault.span().source().name());
    let is_of_mesh = matches!(user, Some(Asset::Mesh | Asset::Skeleton));
    if is_of_mesh && fault.is_among(&[code::MISSING_FILE]) { fault.into_error() } else { fault }
}

/// A file that was refused is not told of again as missing.
fn drop_consequences(faults: &mut Vec<Diagnostic>) {
    let refusals = faults.iter().filter(|fault| fault.is_among(&[code::UNPACKABLE_FILE]));
    let refused = HashSet::from_iter(refusals.map(|refusal| refusal.span().place()));
    faults.retain(|fault| {
        !fault.is_among(&[code::MISSING_FILE]) || !refused.contains(&fault.span().place())
    });
}

/// Checks the package with the project's options and included files, but none of its own.
fn check(project: &Project, contents: &Arc<Contents>) -> Compilation {
    let mut compiler = project.compiler.with_own_loader(Arc::clone(contents) as Arc<dyn Loader>);
    compiler.options.encoding = contents.encoding();
    // An included folder can have the project's own inside it.
    let standings = HashMap::from_iter(project.files.listed_files().filter_map(|file| {
        let standing = if file.is_included() { file.entry.standing } else { Standing::Excluded };
        Some((file.real_path()?, standing))
    }));
    let amend = |listing: &mut Listing, first: usize, _: &dyn Loader| {
        for entry in &mut listing.entries[first..] {
            let standing = entry.real_path.as_deref().and_then(|path| standings.get(path));
            entry.standing = standing.copied().unwrap_or(entry.standing);
        }
    };
    let files = compiler.list(Arc::clone(&project.files.disk), amend);
    compiler.with_files(files).check_unpublished(true)
}

/// An error for each definition that is lost, changed or new.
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
        let help = "it depends on the order of loading, or on a definition that it does not name; \
                    mend that, or pack that definition too";
        Some(Diagnostic::new(code::CHANGED_RESULT, place, message).into_error().with_help(help))
    });
    errors.collect()
}

/// Only the whole project can say what a missing name may have meant, so it is checked if the
/// package fails.
fn take_projects_advice(project: &Project, faults: &mut [Diagnostic]) {
    if !faults.iter().any(Diagnostic::is_error) {
        return;
    }
    let checked = project.compiler.check_unpublished(true);
    let key = |fault: &Diagnostic| (fault.code(), fault.span().place(), fault.message().to_owned());
    let known = HashMap::from_iter(checked.diagnostics().iter().map(|fault| (key(fault), fault)));
    for fault in faults {
        if let Some(help) = known.get(&key(fault)).and_then(|known| known.help()) {
            fault.set_help(help.to_owned());
        }
    }
}

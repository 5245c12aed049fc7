//! Merges the diagnostics for two files that repeat the same definitions.

use foldhash::HashMap;

use super::grouping::join_by;
use crate::base::diagnostic::{Quoted, code, count, listed};
use crate::base::source::{Point, SourceId};
use crate::compiler::model::Definition;
use crate::{Compilation, Diagnostic, Span};

const MAX_NAMED: usize = 5;

pub(super) fn join(all: Vec<Diagnostic>, checked: &Compilation) -> Vec<Diagnostic> {
    if !all.iter().any(|fault| earlier_elsewhere(fault).is_some()) {
        return all;
    }
    let definitions = checked.registry.definitions.iter();
    let by_header = definitions
        .filter_map(|definition| Some((definition.span()?.start_point(), definition)))
        .collect();
    // Maps each file that is identical to an earlier file to the first file with that text.
    let mut originals = HashMap::<SourceId, SourceId>::default();
    let files = |fault: &Diagnostic| {
        Some((fault.span().source().id(), earlier_elsewhere(fault)?.source().id()))
    };
    let all = join_by(all, 1, files, |first, others| {
        let Some(earlier) = earlier_elsewhere(&first).map(|span| span.source().clone()) else {
            return first;
        };
        let is_copy = first.span().source().text() == earlier.text();
        if is_copy {
            let original = originals.get(&earlier.id()).copied().unwrap_or(earlier.id());
            originals.insert(first.span().source().id(), original);
        }
        let comparison = match is_copy {
            true => "the two files are identical".to_owned(),
            false => describe_differences(std::iter::once(&first).chain(&others), &by_header),
        };
        if others.is_empty() {
            let message = format!("{}; {comparison}", first.message());
            return first.with_message(message);
        }
        let (number, earlier) = (count(others.len() + 1, "definition"), Quoted(earlier.name()));
        let message = format!("{number} in {earlier} are defined twice; {comparison}");
        let help = match is_copy {
            true => "remove one of the files, or add it to `exclude` in the project file",
            false => {
                "keep one copy of each definition, or add one of the files to `exclude` in the \
                 project file"
            }
        };
        let joined = first.joined_with(others, |other| other.message().to_owned().into());
        joined.with_message(message).with_help(help)
    });

    // A copy has every fault that its original has, so report each fault once.
    let same_fault = |fault: &Diagnostic| {
        let file = fault.span().source().id();
        let file = originals.get(&file).copied().unwrap_or(file);
        (!originals.is_empty())
            .then(|| (file, fault.span().start, fault.code(), fault.message().to_owned()))
    };
    join_by(all, 2, same_fault, |first, others| {
        first.joined_with(others, |_| "and here, in an identical file".into())
    })
}

/// For a duplicate definition, returns the location of the first definition if it is in another
/// file.
fn earlier_elsewhere(diagnostic: &Diagnostic) -> Option<&Span> {
    let earlier = diagnostic.related().first()?.span();
    let is_elsewhere = earlier.source().label() != diagnostic.span().source().label();
    (diagnostic.code() == code::DUPLICATE_DEFINITION.name && is_elsewhere).then_some(earlier)
}

fn describe_differences<'a>(
    duplicates: impl Iterator<Item = &'a Diagnostic>,
    by_header: &HashMap<Point, &Definition>,
) -> String {
    let at = |span: &Span| by_header.get(&span.start_point());
    let pairs = duplicates
        .map(|duplicate| at(duplicate.span()).zip(earlier_elsewhere(duplicate).and_then(at)));
    let pairs = Vec::from_iter(pairs);
    let differing = pairs.iter().flatten().filter(|(later, earlier)| later != earlier);
    let differing = Vec::from_iter(differing.map(|(later, _)| later.name()));
    match (differing.len(), pairs.len()) {
        // A nested element is not a definition of its own, so it cannot be compared.
        (0, _) if pairs.contains(&None) => "the files differ".to_owned(),
        (0, _) => "the definitions are identical, though the files differ".to_owned(),
        (_, 1) => "the two definitions differ".to_owned(),
        _ => format!("the definitions of {} differ", listed(differing.iter(), MAX_NAMED)),
    }
}

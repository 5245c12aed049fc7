//! Two files that repeat the same definitions.

use foldhash::HashMap;

use super::grouping::join_by;
use crate::base::diagnostic::{Quoted, code, count, listed};
use crate::base::source::{Point, SourceId};
use crate::compiler::model::Definition;
use crate::{Compilation, Diagnostic, Span};

const MOST_NAMED: usize = 5;

pub(super) fn join(all: Vec<Diagnostic>, checked: &Compilation) -> Vec<Diagnostic> {
    if !all.iter().any(|it| earlier_elsewhere(it).is_some()) {
        return all;
    }
    let definitions = checked.registry.definitions.iter();
    let by_header = definitions
        .filter_map(|definition| Some((definition.span()?.start_point(), definition)))
        .collect();
    // For each file that is identical to an earlier one, the first of its kind.
    let mut originals = HashMap::<SourceId, SourceId>::default();
    let files =
        |it: &Diagnostic| Some((it.span().source().id(), earlier_elsewhere(it)?.source().id()));
    let all = join_by(all, 1, files, |first, others| {
        let Some(earlier) = earlier_elsewhere(&first).map(|it| it.source().clone()) else {
            return first;
        };
        let is_copy = first.span().source().text() == earlier.text();
        if is_copy {
            let original = originals.get(&earlier.id()).copied().unwrap_or(earlier.id());
            originals.insert(first.span().source().id(), original);
        }
        let likeness = match is_copy {
            true => "the two files are identical".to_owned(),
            false => likeness(std::iter::once(&first).chain(&others), &by_header),
        };
        if others.is_empty() {
            let message = format!("{}; {likeness}", first.message());
            return first.saying(message);
        }
        let (number, earlier) = (count(others.len() + 1, "definition"), Quoted(earlier.name()));
        let message = format!("{number} of {earlier} are defined twice; {likeness}");
        let help = match is_copy {
            true => "remove one of the files, or leave it out with the key `exclude`",
            false => "keep one of each, or leave a file out with the key `exclude`",
        };
        let joined = first.joined_with(others, |it| it.message().to_owned().into());
        joined.saying(message).with_help(help)
    });

    // A copy has every fault of its original.
    let same_fault = |it: &Diagnostic| {
        let file = it.span().source().id();
        let file = originals.get(&file).copied().unwrap_or(file);
        (!originals.is_empty()).then(|| (file, it.span().start, it.code(), it.message().to_owned()))
    };
    join_by(all, 2, same_fault, |first, others| {
        first.joined_with(others, |_| "and here, in an identical file".into())
    })
}

/// The first definition of a name that is defined twice, if that is in another file.
fn earlier_elsewhere(diagnostic: &Diagnostic) -> Option<&Span> {
    let earlier = diagnostic.related().first()?.span();
    let is_elsewhere = earlier.source().label() != diagnostic.span().source().label();
    (diagnostic.code() == code::DUPLICATE_DEFINITION.name && is_elsewhere).then_some(earlier)
}

fn likeness<'a>(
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
        // A nested element is no definition of its own.
        (0, _) if pairs.contains(&None) => "the files differ".to_owned(),
        (0, _) => "the definitions are identical, though the files differ".to_owned(),
        (_, 1) => "the two differ".to_owned(),
        _ => format!("they differ in {}", listed(differing.iter(), MOST_NAMED)),
    }
}

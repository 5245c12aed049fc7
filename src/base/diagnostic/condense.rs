//! Shortens a finished list of diagnostics, so that each cause is reported once.

use foldhash::HashMap;

use super::{ALSO_USED, Diagnostic, Severity, code};
use crate::Span;
use crate::base::sorting::IndirectSort;
use crate::base::source::SourceId;

/// The maximum number of related places that merging can give a diagnostic.
const MAX_RELATED: usize = 500;

/// The regions of one source that some diagnostic explains, each with that diagnostic's index.
#[derive(Default)]
struct Regions(Vec<(Span, usize)>);

impl Regions {
    /// Sorts the regions and removes those that lie inside another. Afterwards, both the starts and
    /// the ends are in ascending order.
    fn keep_outermost(&mut self) {
        self.0.indirect_sort_by_key(|(region, index)| (region.start, *index));
        self.0.dedup_by(|(inner, _), (outer, _)| outer.contains(inner));
    }

    fn explanation_of(&self, place: &Span) -> Option<usize> {
        let first = self.0.partition_point(|(region, _)| region.end < place.end);
        self.0.get(first).filter(|(region, _)| region.contains(place)).map(|&(_, index)| index)
    }
}

/// Folds consequences into their causes. A diagnostic is a consequence if it lies in a region that
/// another diagnostic explains. An error becomes a related place of its cause, and a warning is
/// dropped.
pub(super) fn fold_consequences(diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut regions: HashMap<SourceId, Regions> = HashMap::default();
    for (index, diagnostic) in diagnostics.iter().enumerate() {
        if let Some(region) = &diagnostic.0.explains {
            regions.entry(region.source().id()).or_default().0.push((region.clone(), index));
        }
    }
    regions.values_mut().for_each(Regions::keep_outermost);
    if regions.is_empty() {
        return diagnostics;
    }
    let mut slots: Vec<_> = diagnostics.into_iter().map(Some).collect();
    for index in 0..slots.len() {
        let Some(effect) = slots[index].take_if(|effect| effect.0.explains.is_none()) else {
            continue;
        };
        let places = [Some(effect.span()), effect.0.cause.as_ref()];
        let explanation = regions.get(&effect.span().source().id()).and_then(|regions| {
            places.iter().flatten().filter_map(|place| regions.explanation_of(place)).min()
        });
        match explanation.and_then(|cause| slots[cause].as_mut()) {
            Some(cause) if effect.is_error() => {
                cause.0.severity = Severity::Error;
                if effect.span().line() != cause.span().line() {
                    cause.relate(effect.0.span.clone(), effect.0.message);
                }
                // Keep the other places at which OGRE may report the error: a `set` or an import in
                // another file, or the start of the statement.
                let source = cause.span().source().id();
                let elsewhere = effect.0.related.into_iter().filter(|related| {
                    related.span.source().id() != source || related.span.contains(&effect.0.span)
                });
                cause.0.related.extend(elsewhere);
            }
            Some(_) => {}
            None => slots[index] = Some(effect),
        }
    }
    slots
        .into_iter()
        .flatten()
        .filter(|diagnostic| diagnostic.is_error() || !diagnostic.0.latent)
        .collect()
}

/// Merges the diagnostics that one bad `set` value causes, however many lines use the variable.
pub(super) fn merge_uses_of_one_value(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let (mut firsts, mut repeats) = (HashMap::default(), Vec::new());
    for (index, diagnostic) in diagnostics.iter().enumerate() {
        if let Some(cause) = diagnostic.cause() {
            let fault = (cause.start_point(), diagnostic.code(), diagnostic.message());
            let first = *firsts.entry(fault).or_insert(index);
            repeats.extend((first != index).then_some((index, first)));
        }
    }
    for &(index, first) in &repeats {
        let mut repeat = diagnostics[index].clone();
        repeat.relate(repeat.span().clone(), ALSO_USED);
        absorb(&mut diagnostics[first], repeat);
    }
    let (mut repeats, mut index) = (repeats.iter().peekable(), 0);
    diagnostics.retain(|_| {
        index += 1;
        repeats.next_if(|&&(repeat, _)| repeat + 1 == index).is_none()
    });
    diagnostics
}

/// Merges `other`, a second report of the same problem, into `known`. Returns the number of bytes
/// that the added related places occupy.
pub(super) fn absorb(known: &mut Diagnostic, other: Diagnostic) -> usize {
    let (known, mut added) = (&mut known.0, 0);
    known.severity = known.severity.max(other.severity());
    known.users.extend(other.0.users);
    for related in other.0.related {
        if known.related.len() < MAX_RELATED && !known.related.contains(&related) {
            added += related.footprint();
            known.related.push(related);
        }
    }
    added
}

pub(crate) fn limit_per_file(diagnostics: Vec<Diagnostic>, limit: usize) -> Vec<Diagnostic> {
    if diagnostics.len() <= limit {
        return diagnostics;
    }
    let mut counts: HashMap<(SourceId, Severity), usize> = HashMap::default();
    let keep = |diagnostic: Diagnostic| {
        let severity = diagnostic.severity();
        let count = counts.entry((diagnostic.span().source().id(), severity)).or_default();
        *count += 1;
        if *count == limit + 1 {
            let message =
                format!("this file has more than {limit} {severity}s; the rest are not shown");
            let note = Diagnostic::new(code::TOO_MANY_DIAGNOSTICS, diagnostic.0.span, message);
            return Some(
                note.with_help("fix the first ones, or check that the file is an OGRE script"),
            );
        }
        (*count <= limit).then_some(diagnostic)
    };
    diagnostics.into_iter().filter_map(keep).collect()
}

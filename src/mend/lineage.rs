//! Which top-level objects a place in a script can take its lines from.

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use crate::Span;
use crate::index::own_name;
use crate::resolve::Resolved;
use crate::source::Label;

/// Each top-level object has a number. A base is taken to be every object of its name.
#[derive(Default)]
pub(super) struct Lineage {
    /// For each file, the number of its first object, and where each of its objects ends.
    files: HashMap<Label, (usize, Vec<u32>)>,
    bases: Vec<Vec<SmolStr>>,
    by_name: HashMap<SmolStr, Vec<usize>>,
}

impl Lineage {
    pub(super) fn new(resolved: &Resolved) -> Self {
        let mut lineage = Self::default();
        for script in resolved.scripts() {
            let ends = script.objects().map(|object| object.span().end).collect();
            lineage.files.insert(script.source().label().clone(), (lineage.bases.len(), ends));
            for object in script.objects() {
                if let Some((name, _)) = own_name(object) {
                    lineage.by_name.entry(name.into()).or_default().push(lineage.bases.len());
                }
                let bases = object.descendants().flat_map(|it| it.bases());
                lineage.bases.push(bases.map(|base| base.text().into()).collect());
            }
        }
        lineage
    }

    /// The object that a span starts in or, if it is between two, before.
    pub(super) fn object_at(&self, span: &Span) -> Option<usize> {
        let (first, ends) = self.files.get(span.source().label())?;
        let index = ends.partition_point(|&end| end <= span.start);
        Some(first + index.min(ends.len().checked_sub(1)?))
    }

    /// The objects at these places, and their bases at any remove.
    pub(super) fn with_ancestors(&self, places: &[Span]) -> HashSet<usize> {
        let mut pending: Vec<_> = places.iter().filter_map(|span| self.object_at(span)).collect();
        let mut found = HashSet::default();
        while let Some(object) = pending.pop() {
            if found.insert(object) {
                let bases = self.bases[object].iter().filter_map(|name| self.by_name.get(name));
                pending.extend(bases.flatten());
            }
        }
        found
    }
}

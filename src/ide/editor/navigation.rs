//! Where the name at a cursor is defined and used.

use foldhash::HashSet;

use super::document::Document;
use crate::Span;
use crate::base::sorting::IndirectSort;
use crate::compiler::loader::File;
use crate::compiler::model::ResourceKind;
use crate::names::{Kind, Occurrence, Role};

impl<'a> Document<'a> {
    pub(super) fn name_at(&self, offset: u32) -> Option<&'a Occurrence> {
        // A variable's name does not include its `$`.
        let is_on_sign = self.source().text().as_bytes().get(offset as usize) == Some(&b'$');
        let all = self.analysis.index().occurrences.iter();
        let here =
            all.filter(|occurrence| self.is_at(occurrence.span(), offset + u32::from(is_on_sign)));
        here.min_by_key(|occurrence| occurrence.span().range().len())
    }

    fn occurrences_of(
        &self,
        name: &'a Occurrence,
    ) -> impl Iterator<Item = &'a Occurrence> + use<'a> {
        self.analysis.index().of_kind(name.kind).filter(|occurrence| occurrence.name == name.name)
    }

    pub(super) fn file_of(&self, name: &Occurrence) -> Option<File<'a>> {
        let Kind::Resource(kind) = name.kind else { return None };
        kind.is_file().then(|| self.find_file(&name.name))?
    }

    pub(crate) fn definitions(&self, offset: u32) -> Vec<Span> {
        match self.name_at(offset) {
            Some(name) => distinct(self.definitions_of(name)),
            None if self.file.is_json() => Vec::from_iter(self.definition_of_block(offset)),
            None => Vec::from_iter(self.uniform_at(offset).map(|(_, declaration)| declaration)),
        }
    }

    pub(super) fn definitions_of(&self, name: &'a Occurrence) -> Vec<Span> {
        if name.role == Role::Definition {
            return vec![name.span().clone()];
        }
        if let Some(file) = self.file_of(name) {
            return Vec::from_iter((!file.entry.in_zip).then(|| file.span()));
        }
        let defined =
            self.occurrences_of(name).filter(|occurrence| occurrence.role == Role::Definition);
        let mut all = Vec::from_iter(defined.map(|occurrence| occurrence.span().clone()));
        if name.kind == Kind::Variable {
            let sets =
                Vec::from_iter(self.values_of(name.span()).into_iter().flat_map(|value| value.set));
            let sets =
                HashSet::from_iter(sets.iter().map(|set| (set.source().label(), set.line())));
            prefer(&mut all, |span| sets.contains(&(span.source().label(), span.line())));
        }
        // A base or a variable can only come from the script itself or from its imports.
        if name.role != Role::Reference || name.kind == Kind::Variable {
            let visible =
                HashSet::from_iter(self.visible_scripts().map(|script| script.source().label()));
            prefer(&mut all, |span| visible.contains(span.source().label()));
        }
        if let (true, Kind::Resource(kind)) = (all.is_empty(), name.kind) {
            all.extend(self.defined_elsewhere(kind, &name.name));
        }
        all
    }

    /// Looks up a definition in the registry. The index does not cover files that are only
    /// included.
    fn defined_elsewhere(&self, kind: ResourceKind, name: &str) -> Option<Span> {
        self.analysis.checked().registry.referred_to(kind, name)?.span().cloned()
    }

    pub(crate) fn references(&self, offset: u32, with_definitions: bool) -> Vec<Span> {
        let Some(name) = self.name_at(offset) else {
            let Some((_, declaration)) = self.uniform_at(offset) else { return Vec::new() };
            let uses = self.uses_of_uniform(&declaration);
            return with_definitions.then_some(declaration).into_iter().chain(uses).collect();
        };
        let wanted = self
            .occurrences_of(name)
            .filter(|occurrence| with_definitions || occurrence.role != Role::Definition);
        distinct(wanted.map(|occurrence| occurrence.span().clone()).collect())
    }
}

/// Keeps only the spans that satisfy `fits`, unless none does.
fn prefer(spans: &mut Vec<Span>, fits: impl Fn(&Span) -> bool) {
    if spans.iter().any(&fits) {
        spans.retain(fits);
    }
}

/// Sorts the spans and removes duplicates. The index has an inherited line once for each heir.
fn distinct(mut spans: Vec<Span>) -> Vec<Span> {
    spans
        .indirect_sort_by(|a, b| (a.source().label(), a.start).cmp(&(b.source().label(), b.start)));
    spans.dedup();
    spans
}

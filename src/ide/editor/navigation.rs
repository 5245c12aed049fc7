//! Where the name at a cursor is defined and used.

use foldhash::HashSet;

use super::document::Document;
use crate::Span;
use crate::compiler::loader::File;
use crate::compiler::model::ResourceKind;
use crate::names::{Kind, Occurrence, Role};

impl<'a> Document<'a> {
    pub(super) fn name_at(&self, offset: u32) -> Option<&'a Occurrence> {
        // A variable's name does not include its `$`.
        let is_on_sign = self.source().text().as_bytes().get(offset as usize) == Some(&b'$');
        let all = self.project.index().occurrences.iter();
        let here = all.filter(|it| self.is_at(it.span(), offset + u32::from(is_on_sign)));
        here.min_by_key(|it| it.span().range().len())
    }

    fn namesakes(&self, name: &'a Occurrence) -> impl Iterator<Item = &'a Occurrence> + use<'a> {
        self.project.index().of_kind(name.kind).filter(|it| it.name == name.name)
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
        let defined = self.namesakes(name).filter(|namesake| namesake.role == Role::Definition);
        let mut all = Vec::from_iter(defined.map(|it| it.span().clone()));
        if name.kind == Kind::Variable {
            let sets =
                Vec::from_iter(self.values_of(name.span()).into_iter().flat_map(|it| it.set));
            let sets =
                HashSet::from_iter(sets.iter().map(|set| (set.source().label(), set.line())));
            narrow(&mut all, |it| sets.contains(&(it.source().label(), it.line())));
        }
        // Only what a script imports can be its base, or give it a variable.
        if name.role != Role::Reference || name.kind == Kind::Variable {
            let in_sight =
                HashSet::from_iter(self.scripts_in_sight().map(|it| it.source().label()));
            narrow(&mut all, |it| in_sight.contains(it.source().label()));
        }
        if let (true, Kind::Resource(kind)) = (all.is_empty(), name.kind) {
            all.extend(self.defined_elsewhere(kind, &name.name));
        }
        all
    }

    /// The index has nothing of a file that is only included.
    fn defined_elsewhere(&self, kind: ResourceKind, name: &str) -> Option<Span> {
        self.project.checked().registry.referred_to(kind, name)?.span().cloned()
    }

    pub(crate) fn references(&self, offset: u32, with_definitions: bool) -> Vec<Span> {
        let Some(name) = self.name_at(offset) else {
            let Some((_, declaration)) = self.uniform_at(offset) else { return Vec::new() };
            let uses = self.uses_of_uniform(&declaration);
            return with_definitions.then_some(declaration).into_iter().chain(uses).collect();
        };
        let wanted = self
            .namesakes(name)
            .filter(|namesake| with_definitions || namesake.role != Role::Definition);
        distinct(wanted.map(|it| it.span().clone()).collect())
    }
}

/// Keeps those that fit, unless none does.
fn narrow(spans: &mut Vec<Span>, fits: impl Fn(&Span) -> bool) {
    if spans.iter().any(&fits) {
        spans.retain(fits);
    }
}

/// The index has an inherited line once for each heir.
fn distinct(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_by(|a, b| (a.source().label(), a.start).cmp(&(b.source().label(), b.start)));
    spans.dedup();
    spans
}

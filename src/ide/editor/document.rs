//! One script in its project.

use std::cell::OnceCell;

use super::analysis::Analysis;
use crate::compiler::ScriptRecord;
use crate::compiler::ast::Script;
use crate::compiler::loader::{File, Home};
use crate::{Dialect, Source, Span};

pub(crate) struct Document<'a> {
    pub(super) analysis: &'a Analysis,
    pub(super) file: File<'a>,
    source: Source,
    /// The parsed script. It is empty for a `.material.json`, which has no statements.
    pub(super) script: Script,
    imported: OnceCell<Vec<Script>>,
}

impl<'a> Document<'a> {
    pub(super) fn new(analysis: &'a Analysis, file: File<'a>, source: Source) -> Self {
        let statements =
            if file.is_json() { Source::new(source.name(), "") } else { source.clone() };
        let script = analysis.compiler().parse(statements);
        Self { analysis, file, source, script, imported: OnceCell::new() }
    }

    pub(crate) fn source(&self) -> &Source {
        &self.source
    }

    pub(super) fn dialect(&self) -> Dialect {
        self.analysis.compiler().dialect()
    }

    /// Returns whether a span is in this file, even if it comes from another copy of the text.
    pub(super) fn has(&self, span: &Span) -> bool {
        span.source().label() == self.source().label()
    }

    /// Returns whether `offset` is inside the span or at its end, and the span is in this file.
    pub(super) fn is_at(&self, span: &Span, offset: u32) -> bool {
        (span.start..=span.end).contains(&offset) && self.has(span)
    }

    fn record(&self) -> Option<&'a ScriptRecord> {
        let label = self.source().label();
        self.analysis.checked().scripts.iter().find(|script| script.source.label() == label)
    }

    /// Returns this script and all the scripts that it imports.
    pub(super) fn visible_scripts(&self) -> impl Iterator<Item = &Script> {
        let imported = self.imported.get_or_init(|| {
            let sources = self.record().into_iter().flat_map(|record| record.imports.iter());
            sources.map(|source| self.analysis.compiler().parse(source.clone())).collect()
        });
        std::iter::once(&self.script).chain(imported)
    }

    /// Returns the file that `name` refers to in this script.
    pub(super) fn find_file(&self, name: &str) -> Option<File<'a>> {
        let home = self.record().map_or(Home::default(), |record| record.home);
        Some(self.analysis.checked().catalogue().find(name, home)?.file)
    }
}

//! Collects diagnostics, reporting each problem once and limiting the number for each file.

use foldhash::HashMap;

use super::code::Code;
use super::condense::{absorb, fold_consequences, limit_per_file, merge_uses_of_one_value};
use super::{Diagnostic, Levels};
use crate::base::source::{Point, SourceId};
use crate::{Limits, Source, Span};

/// Identifies a problem. Two reports with the same key are duplicates.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    code: &'static str,
    at: Point,
    cause: Option<Point>,
}

impl Key {
    fn new(code: &'static str, span: &Span, cause: Option<&Span>) -> Self {
        Self { code, at: span.start_point(), cause: cause.map(Span::start_point) }
    }
}

pub(crate) struct Sink {
    diagnostics: Vec<Diagnostic>,
    seen: HashMap<Key, usize>,
    /// The number of diagnostics for each source and code. Codes are counted separately, so that a
    /// noisy code that the user hides does not crowd out the others.
    counts: HashMap<(SourceId, &'static str), usize>,
    limit_per_file: usize,
    /// The approximate number of bytes that the diagnostics use.
    footprint: usize,
}

impl Sink {
    pub(crate) fn new(limits: &Limits) -> Self {
        Self {
            diagnostics: Vec::new(),
            seen: HashMap::default(),
            counts: HashMap::default(),
            limit_per_file: limits.diagnostics_per_file,
            footprint: 0,
        }
    }

    /// Reports a problem at `span`. `build` is called only if the problem is new and the limit has
    /// not been reached.
    #[cold]
    pub(crate) fn report(
        &mut self,
        code: Code,
        span: Span,
        build: impl FnOnce(Draft) -> Diagnostic,
    ) {
        self.report_caused(code, span, None, build);
    }

    /// Like [`Self::report`], for a diagnostic whose cause `build` will set to `cause`.
    #[cold]
    pub(crate) fn report_caused(
        &mut self,
        code: Code,
        span: Span,
        cause: Option<&Span>,
        build: impl FnOnce(Draft) -> Diagnostic,
    ) {
        if let Some(key) = self.key_if_wanted(code, &span, cause) {
            self.insert(key, build(Draft { code, span }));
        }
    }

    /// Returns the key of a diagnostic, unless it has been reported or there is no room for it.
    #[inline(never)]
    fn key_if_wanted(&self, code: Code, span: &Span, cause: Option<&Span>) -> Option<Key> {
        let key = Key::new(code.name, span, cause);
        (self.has_room(code, span.source()) && !self.seen.contains_key(&key)).then_some(key)
    }

    /// Returns `true` if another diagnostic with `code` can be added for `source`. The sink accepts
    /// one more than the limit, so that [`Self::finish`] can tell that the limit was exceeded.
    pub(crate) fn has_room(&self, code: Code, source: &Source) -> bool {
        let fits = |count: &usize| *count <= self.limit_per_file;
        // If the whole sink is within the limit, then so is each file, and no lookup is needed.
        fits(&self.len()) || self.counts.get(&(source.id(), code.name)).is_none_or(fits)
    }

    pub(crate) fn has_seen(&self, code: Code, span: &Span) -> bool {
        self.seen.contains_key(&Key::new(code.name, span, None))
    }

    /// Adds a diagnostic. If the same problem has been reported already, only the related places
    /// are added to the earlier report.
    pub(crate) fn push(&mut self, diagnostic: Diagnostic) {
        let key = Key::new(diagnostic.code(), diagnostic.span(), diagnostic.0.cause.as_ref());
        let code = Code { name: diagnostic.code(), severity: diagnostic.severity() };
        if let Some(&index) = self.seen.get(&key) {
            self.footprint += absorb(&mut self.diagnostics[index], diagnostic);
        } else if self.has_room(code, diagnostic.span().source()) {
            self.insert(key, diagnostic);
        }
    }

    /// Adds a diagnostic without checking for a duplicate, for a problem that is known to be
    /// distinct from others at the same place.
    pub(crate) fn push_distinct(&mut self, diagnostic: Diagnostic) {
        let code = Code { name: diagnostic.code(), severity: diagnostic.severity() };
        if self.has_room(code, diagnostic.span().source()) {
            self.insert(Key::new(code.name, diagnostic.span(), None), diagnostic);
        }
    }

    fn insert(&mut self, key: Key, diagnostic: Diagnostic) {
        *self.counts.entry((key.at.source, key.code)).or_default() += 1;
        self.footprint += diagnostic.footprint();
        self.seen.insert(key, self.diagnostics.len());
        self.diagnostics.push(diagnostic);
    }

    pub(crate) fn len(&self) -> usize {
        self.diagnostics.len()
    }

    pub(crate) fn footprint(&self) -> usize {
        self.footprint
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Diagnostic> {
        self.diagnostics.iter_mut()
    }

    pub(crate) fn last_mut(&mut self) -> Option<&mut Diagnostic> {
        self.diagnostics.last_mut()
    }

    pub(crate) fn relate_to_last(&mut self, span: Span, message: &'static str) {
        if let Some(last) = self.diagnostics.last_mut() {
            last.relate(span, message);
        }
    }

    pub(crate) fn retain(&mut self, keep: impl FnMut(&Diagnostic) -> bool) {
        self.diagnostics.retain(keep);
        self.seen.clear();
    }

    /// Returns the diagnostics as they were reported, so that they can be added to another sink.
    pub(crate) fn into_vec(self) -> Vec<Diagnostic> {
        self.diagnostics
    }

    /// Returns the diagnostics sorted by location, with consequences folded into their causes.
    pub(crate) fn condense(self) -> Vec<Diagnostic> {
        let mut diagnostics = self.diagnostics;
        diagnostics.sort_by(Diagnostic::compare_places);
        merge_uses_of_one_value(fold_consequences(diagnostics))
    }

    /// Like [`Self::condense`], but also applies `levels` and the limit for each file.
    pub(crate) fn finish(self, levels: &Levels) -> Vec<Diagnostic> {
        let (limit, mut diagnostics) = (self.limit_per_file, self.condense());
        levels.apply(&mut diagnostics);
        limit_per_file(diagnostics, limit)
    }
}

impl Extend<Diagnostic> for Sink {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        let diagnostics = diagnostics.into_iter();
        // Diagnostics beyond the limit are dropped, so there is no need to reserve room for them.
        self.seen.reserve(diagnostics.size_hint().0.min(self.limit_per_file));
        for diagnostic in diagnostics {
            self.push(diagnostic);
        }
    }
}

/// A diagnostic that has a code and a span, but no message yet.
pub(crate) struct Draft {
    code: Code,
    span: Span,
}

impl Draft {
    pub(crate) fn new(code: Code, span: Span) -> Self {
        Self { code, span }
    }

    pub(crate) fn with_message(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.code, self.span, message)
    }
}

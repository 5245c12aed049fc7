//! Collects diagnostics so that one cause is reported once, and a flood is cut short.

use foldhash::HashMap;

use super::code::{self, Code};
use super::{Diagnostic, Levels, Severity};
use crate::{Limits, Source, Span};

/// The most related places that merging adds to one diagnostic.
const MOST_RELATED: usize = 500;

/// A source's id and an offset in it.
type Place = (usize, u32);

/// What makes two reports the same fault.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    code: &'static str,
    at: Place,
    cause: Option<Place>,
}

impl Key {
    fn new(code: &'static str, span: &Span, cause: Option<&Span>) -> Self {
        Self { code, at: place(span), cause: cause.map(place) }
    }
}

fn place(span: &Span) -> Place {
    (span.source().id(), span.start)
}

pub(crate) struct Sink {
    diagnostics: Vec<Diagnostic>,
    seen: HashMap<Key, usize>,
    /// By source. Each code has its own count, so that hiding a noisy one uncovers the others.
    counts: HashMap<(usize, &'static str), usize>,
    most_per_file: usize,
}

impl Sink {
    pub(crate) fn new(limits: &Limits) -> Self {
        Self {
            diagnostics: Vec::new(),
            seen: HashMap::default(),
            counts: HashMap::default(),
            most_per_file: limits.diagnostics_per_file,
        }
    }

    /// Reports a fault at `span`. `build` runs only if the fault is new and there is room.
    #[cold]
    pub(crate) fn report(
        &mut self,
        code: Code,
        span: Span,
        build: impl FnOnce(Draft) -> Diagnostic,
    ) {
        self.report_caused(code, span, None, build);
    }

    /// Like [`Self::report`], for a fault that `build` traces to `cause`.
    #[cold]
    pub(crate) fn report_caused(
        &mut self,
        code: Code,
        span: Span,
        cause: Option<&Span>,
        build: impl FnOnce(Draft) -> Diagnostic,
    ) {
        let key = Key::new(code.name, &span, cause);
        if self.has_room(code, span.source()) && !self.seen.contains_key(&key) {
            self.insert(key, build(Draft { code, span }));
        }
    }

    /// One more than the limit is let in, so that [`Self::finish`] can tell that it was passed.
    pub(crate) fn has_room(&self, code: Code, source: &Source) -> bool {
        self.counts.get(&(source.id(), code.name)).is_none_or(|&count| count <= self.most_per_file)
    }

    pub(crate) fn has_seen(&self, code: Code, span: &Span) -> bool {
        self.seen.contains_key(&Key::new(code.name, span, None))
    }

    /// Adds a diagnostic, or only its related places if the fault is known.
    pub(crate) fn push(&mut self, diagnostic: Diagnostic) {
        let key = Key::new(diagnostic.code(), diagnostic.span(), diagnostic.0.cause.as_ref());
        let code = Code { name: diagnostic.code(), severity: diagnostic.severity() };
        if let Some(&index) = self.seen.get(&key) {
            let known = &mut self.diagnostics[index].0;
            known.severity = known.severity.max(code.severity);
            for related in diagnostic.0.related {
                if known.related.len() < MOST_RELATED && !known.related.contains(&related) {
                    known.related.push(related);
                }
            }
        } else if self.has_room(code, diagnostic.span().source()) {
            self.insert(key, diagnostic);
        }
    }

    fn insert(&mut self, key: Key, diagnostic: Diagnostic) {
        *self.counts.entry((key.at.0, key.code)).or_default() += 1;
        self.seen.insert(key, self.diagnostics.len());
        self.diagnostics.push(diagnostic);
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.diagnostics.len()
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

    /// The diagnostics as they were reported, to be pushed into another sink.
    pub(crate) fn into_vec(self) -> Vec<Diagnostic> {
        self.diagnostics
    }

    /// The diagnostics as the user sees them: in order of place, consequences folded into their
    /// causes, levels applied, and cut to the limit.
    pub(crate) fn finish(self, levels: &Levels) -> Vec<Diagnostic> {
        let mut diagnostics = self.diagnostics;
        diagnostics.sort_by(|a, b| a.place().cmp(&b.place()));
        let mut diagnostics = fold_consequences(diagnostics);
        levels.apply(&mut diagnostics);
        cut_floods(diagnostics, self.most_per_file)
    }
}

impl Extend<Diagnostic> for Sink {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }
}

/// A diagnostic that has its code and place, and lacks its message.
pub(crate) struct Draft {
    code: Code,
    span: Span,
}

impl Draft {
    pub(crate) fn new(code: Code, span: Span) -> Self {
        Self { code, span }
    }

    pub(crate) fn says(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.code, self.span, message)
    }
}

/// Turns each diagnostic inside a region that another one explains into a related place of that one.
fn fold_consequences(diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut regions: HashMap<usize, Vec<(Span, usize)>> = HashMap::default();
    for (index, diagnostic) in diagnostics.iter().enumerate() {
        if let Some(region) = &diagnostic.0.explains {
            regions.entry(region.source().id()).or_default().push((region.clone(), index));
        }
    }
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
            regions
                .iter()
                .find(|(region, _)| places.iter().flatten().any(|place| region.contains(place)))
        });
        match explanation.and_then(|&(_, cause)| slots[cause].as_mut()) {
            Some(cause) if effect.is_error() => {
                cause.0.severity = Severity::Error;
                if effect.span().line() != cause.span().line() {
                    cause.relate(effect.0.span, effect.0.message);
                }
                // Another file's `set` or import can be part of why OGRE complains.
                let source = cause.span().source().id();
                let elsewhere = effect
                    .0
                    .related
                    .into_iter()
                    .filter(|related| related.span.source().id() != source);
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

fn cut_floods(diagnostics: Vec<Diagnostic>, most: usize) -> Vec<Diagnostic> {
    if diagnostics.len() <= most {
        return diagnostics;
    }
    let mut counts: HashMap<(usize, Severity), usize> = HashMap::default();
    let keep = |diagnostic: Diagnostic| {
        let severity = diagnostic.severity();
        let count = counts.entry((diagnostic.span().source().id(), severity)).or_default();
        *count += 1;
        if *count == most + 1 {
            let message =
                format!("this file has more than {most} {severity}s; the rest are not shown");
            let note = Diagnostic::new(code::TOO_MANY_DIAGNOSTICS, diagnostic.0.span, message);
            return Some(
                note.with_help("mend the first ones, or check that the file is an OGRE script"),
            );
        }
        (*count <= most).then_some(diagnostic)
    };
    diagnostics.into_iter().filter_map(keep).collect()
}

//! Rendering diagnostics as text.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::Diagnostic;
use super::phrases::count;
use crate::base::source::encoding::without_byte_marks;
use crate::{Source, Span};

/// The maximum number of related places to show. The rest are only counted.
const MAX_RELATED_SHOWN: usize = 8;

/// The number of characters of a very long line to show before a span. Twice as many are shown from
/// the start of the span onwards.
const CONTEXT_CHARACTERS: usize = 160;

/// The maximum size of an excerpt in bytes. Places that are further apart get separate excerpts.
const MAX_EXCERPT_BYTES: usize = 4096;

/// The format in which a [`Diagnostic`] is rendered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Style {
    /// The message, the source lines with the places underlined, and the help.
    Plain,
    /// Like [`Plain`](Self::Plain), but with ANSI colours.
    Coloured,
    /// One line that editors understand: `file:line:column: severity[code]: message; help`.
    Short,
}

impl Diagnostic {
    /// Renders the diagnostic as text, without a final line break. Control characters from the
    /// script are replaced by visible characters.
    pub fn render(&self, style: Style) -> String {
        match style {
            Style::Plain => self.render_with(&Renderer::plain()),
            Style::Coloured => self.render_with(&Renderer::styled()),
            Style::Short => {
                let span = self.span();
                let place =
                    format!("{}:{}:{}", shown_path(span.source()), span.line(), span.column());
                let help = self.help().map(|help| format!("; {help}")).unwrap_or_default();
                let line = format!(
                    "{place}: {}[{}]: {}{help}",
                    self.severity(),
                    self.code(),
                    self.message()
                );
                printable(&line).into_owned()
            }
        }
    }

    fn render_with(&self, renderer: &Renderer) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let mut group =
            Group::with_title(level.primary_title(printable(self.message())).id(self.code()));
        let mut excerpts = vec![Excerpt::of(self.span(), None)];
        for related in self.related().iter().take(MAX_RELATED_SHOWN) {
            let alone = Excerpt::of(related.span(), Some(related.message()));
            if !excerpts.iter_mut().any(|excerpt| excerpt.absorb(&alone)) {
                excerpts.push(alone);
            }
        }
        for excerpt in &excerpts {
            group = excerpt.add_to(group);
        }
        if let Some(hidden @ 1..) = self.related().len().checked_sub(MAX_RELATED_SHOWN) {
            group = group.element(Level::NOTE.message(format!("and {hidden} more")));
        }
        if let Some(help) = self.help() {
            group = group.element(Level::HELP.message(printable(help)));
        }
        renderer.render(&[group])
    }
}

/// The lines of one source that surround some annotated places. The primary place has no label.
struct Excerpt<'a> {
    first: &'a Span,
    range: Range<usize>,
    /// Whether the excerpt starts or ends in the middle of a line.
    cut: bool,
    places: Vec<(Range<usize>, Option<&'a str>)>,
}

impl<'a> Excerpt<'a> {
    fn of(span: &'a Span, label: Option<&'a str>) -> Self {
        let (text, start) = (span.source().text(), span.range().start);
        let is_break = |&(_, character): &(usize, char)| matches!(character, '\r' | '\n');
        let before = text[..start]
            .char_indices()
            .rev()
            .take_while(|at| !is_break(at))
            .take(CONTEXT_CHARACTERS);
        let from = before.last().map_or(start, |(at, _)| at);
        let after = text[start..]
            .char_indices()
            .take_while(|at| !is_break(at))
            .take(2 * CONTEXT_CHARACTERS);
        let to = after.last().map_or(start, |(at, character)| start + at + character.len_utf8());
        let cut = !(from == 0 || text[..from].ends_with(['\r', '\n']))
            || !(to == text.len() || text[to..].starts_with(['\r', '\n']));
        Self {
            first: span,
            range: from..to,
            cut,
            places: vec![(start..span.range().end.min(to), label)],
        }
    }

    fn absorb(&mut self, other: &Self) -> bool {
        let range = self.range.start.min(other.range.start)..self.range.end.max(other.range.end);
        let fits = self.first.source().id() == other.first.source().id()
            && !(self.cut || other.cut)
            && range.len() <= MAX_EXCERPT_BYTES;
        if fits {
            if other.range.start < self.range.start {
                self.first = other.first;
            }
            self.range = range;
            self.places.extend(other.places.iter().cloned());
        }
        fits
    }

    fn add_to(&self, mut group: Group<'a>) -> Group<'a> {
        let source = self.first.source();
        let path = printable(&shown_path(source)).into_owned();
        if source.text().is_empty() {
            return group.element(Origin::path(path));
        }
        let text = &source.text()[self.range.clone()];
        let offset = |at: usize| shown_lines(&text[..at - self.range.start]).len();
        let annotations = self.places.iter().map(|(range, label)| {
            let kind =
                if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
            kind.span(offset(range.start)..offset(range.end)).label(label.map(printable))
        });
        let mut snippet = Snippet::source(shown_lines(text)).line_start(self.first.line());
        if self.cut {
            // The renderer would count the column from the start of the excerpt.
            group = group.element(
                Origin::path(path).line(self.first.line()).char_column(self.first.column()),
            );
        } else {
            snippet = snippet.path(path);
        }
        group.element(snippet.annotations(annotations))
    }
}

fn shown_path(source: &Source) -> Cow<'_, str> {
    source.path().map_or(source.name().into(), |path| path.to_string_lossy())
}

/// Converts every line break to LF, and makes every other control character except tab visible.
fn shown_lines(text: &str) -> String {
    let visible = |character| match character {
        '\r' | '\n' => '\n',
        '\t' => '\t',
        other => visible_replacement(other).unwrap_or(other),
    };
    without_byte_marks(text).replace("\r\n", "\n").chars().map(visible).collect()
}

/// Replaces each character that could control a terminal or reorder a line with a visible one.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let text = without_byte_marks(text);
    if text.chars().all(|character| visible_replacement(character).is_none()) {
        return text;
    }
    text.chars().map(|character| visible_replacement(character).unwrap_or(character)).collect()
}

fn visible_replacement(character: char) -> Option<char> {
    const CONTROL_PICTURES: u32 = 0x2400;
    match character {
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + u32::from(character)),
        '\x7f'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            Some(char::REPLACEMENT_CHARACTER)
        }
        _ => None,
    }
}

/// The numbers of errors and warnings in a list. It displays as `1 error, 2 warnings`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Summary {
    errors: usize,
    warnings: usize,
}

impl Summary {
    /// Counts the diagnostics.
    pub fn of(diagnostics: &[Diagnostic]) -> Self {
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
        Self { errors, warnings: diagnostics.len() - errors }
    }

    /// Returns the number of errors.
    pub fn errors(&self) -> usize {
        self.errors
    }

    /// Returns the number of warnings.
    pub fn warnings(&self) -> usize {
        self.warnings
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", count(self.errors, "error"), count(self.warnings, "warning"))
    }
}

#[test]
fn control_characters_are_made_visible() {
    assert_eq!(printable("a\x1b[2J"), "a␛[2J");
}

//! The exact location of a word, and how to quote or escape a replacement for it.

use super::{Assignment, Atom};
use crate::Span;
use crate::base::diagnostic::Edit;
use crate::compiler::syntax::{TokenKind, quoted};

/// A word in a script. Its span includes its quotation marks, if it has any.
#[derive(Clone)]
pub(crate) struct Word {
    pub(crate) span: Span,
    quoting: Quoting,
    /// Whether the word is quoted unnecessarily. A replacement is then quoted too, to keep the
    /// style.
    has_redundant_quotes: bool,
}

#[derive(Clone, Copy)]
enum Quoting {
    Token,
    /// The word is in a place where quotation marks have no special meaning.
    Verbatim,
    /// The word is the whole value of a `set`, and is not quoted.
    BareValue,
    /// The word is inside the quoted value of a `set`.
    InValue,
    /// The word is inside a JSON string.
    InJson,
    /// The word is inside the value of an XML attribute.
    InXml,
}

/// The characters to escape in XML. The ampersand must come first, because the other entities
/// contain one.
const XML_ENTITIES: [(char, &str); 4] =
    [('&', "&amp;"), ('<', "&lt;"), ('"', "&quot;"), ('\'', "&apos;")];

impl Word {
    pub(crate) fn of(atom: Atom<'_>) -> Self {
        let has_redundant_quotes = atom.kind() == TokenKind::Quote && is_plain(atom.text());
        let is_verbatim = atom.script.grammar().reads_lines() || atom.is_variable();
        let quoting = if is_verbatim { Quoting::Verbatim } else { Quoting::Token };
        Self { span: atom.span(), quoting, has_redundant_quotes }
    }

    pub(crate) fn verbatim(span: Span) -> Self {
        Self { span, quoting: Quoting::Verbatim, has_redundant_quotes: false }
    }

    /// Locates `word` within the value of `set`. `word` must be a slice of that value's text,
    /// without the word's own quotation marks.
    pub(crate) fn in_value(set: Assignment<'_>, word: &str) -> Option<Self> {
        let (value, text) = (set.value(), set.value().text());
        if value.kind() != TokenKind::Quote {
            let quoting = Quoting::BareValue;
            return Some(Self { span: value.span(), quoting, has_redundant_quotes: false });
        }
        let start = word.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
        let marks = usize::from(text.get(..start)?.ends_with('"'));
        let [first, last] = [start - marks, start + word.len() + marks];
        let [first, last] = [offset_in(value.lexeme(), first)?, offset_in(value.lexeme(), last)?];
        Some(Self {
            span: value.span().part(first, last - first),
            quoting: if word.starts_with('$') { Quoting::Verbatim } else { Quoting::InValue },
            has_redundant_quotes: marks == 1 && is_plain(word),
        })
    }

    pub(crate) fn in_json(span: Span) -> Self {
        Self { quoting: Quoting::InJson, ..Self::verbatim(span) }
    }

    pub(crate) fn in_xml(span: Span) -> Self {
        Self { quoting: Quoting::InXml, ..Self::verbatim(span) }
    }

    /// Returns the edit that replaces this word, quoted and escaped so that OGRE reads `new`.
    pub(crate) fn replacement_edit(&self, new: &str) -> Edit {
        let token = match self.has_redundant_quotes && is_plain(new) {
            true => format!("\"{new}\"").into(),
            false => quoted(new),
        };
        let text = match self.quoting {
            Quoting::Verbatim => new.to_owned(),
            Quoting::Token => token.into_owned(),
            Quoting::BareValue => quoted(&token).into_owned(),
            Quoting::InJson => new.replace('\\', "\\\\").replace('"', "\\\""),
            Quoting::InXml => XML_ENTITIES
                .iter()
                .fold(new.to_owned(), |text, (mark, entity)| text.replace(*mark, entity)),
            Quoting::InValue => token.replace('"', "\\\""),
        };
        Edit::replace(self.span.clone(), text)
    }
}

fn is_plain(word: &str) -> bool {
    quoted(word) == word
}

/// Converts an offset in the unescaped text of a quoted string to an offset in `quote`, which is
/// the string as written. A backslash belongs to the character that it escapes.
fn offset_in(quote: &str, offset: usize) -> Option<usize> {
    let bytes = quote.as_bytes();
    let is_kept = |&at: &usize| !matches!(bytes[at..], [b'\\', b'\\' | b'"', ..]);
    let ends = (1..bytes.len()).filter(is_kept).map(|at| at + 1);
    std::iter::once(1).chain(ends).nth(offset).filter(|&at| quote.is_char_boundary(at))
}

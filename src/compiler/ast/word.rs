//! The exact place of a word, and how to write another there.

use super::{Assignment, Atom};
use crate::Span;
use crate::base::diagnostic::Edit;
use crate::compiler::syntax::{TokenKind, quoted};

/// A word in a script, with any quotation marks of its own.
#[derive(Clone)]
pub(crate) struct Word {
    pub(crate) span: Span,
    setting: Setting,
    /// Whether it has quotation marks that it does not need, which another word then gets too.
    has_spare_quotes: bool,
}

#[derive(Clone, Copy)]
enum Setting {
    Token,
    /// In a place that knows no quotation marks.
    Verbatim,
    /// The whole value of a `set`, which is not quoted.
    BareValue,
    /// Within the quoted value of a `set`.
    InValue,
    /// Within a string of JSON.
    InJson,
    /// Within the value of an attribute in XML.
    InXml,
}

/// The ampersand comes first, since the others bring one.
const XML_ENTITIES: [(char, &str); 4] =
    [('&', "&amp;"), ('<', "&lt;"), ('"', "&quot;"), ('\'', "&apos;")];

impl Word {
    pub(crate) fn of(atom: Atom<'_>) -> Self {
        let has_spare_quotes = atom.kind() == TokenKind::Quote && is_plain(atom.text());
        let is_verbatim = atom.script.grammar().reads_lines() || atom.is_variable();
        let setting = if is_verbatim { Setting::Verbatim } else { Setting::Token };
        Self { span: atom.span(), setting, has_spare_quotes }
    }

    pub(crate) fn verbatim(span: Span) -> Self {
        Self { span, setting: Setting::Verbatim, has_spare_quotes: false }
    }

    /// `word` is a slice of the text of the value, without its own quotation marks.
    pub(crate) fn in_value(set: Assignment<'_>, word: &str) -> Option<Self> {
        let (value, text) = (set.value(), set.value().text());
        if value.kind() != TokenKind::Quote {
            let setting = Setting::BareValue;
            return Some(Self { span: value.span(), setting, has_spare_quotes: false });
        }
        let start = word.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
        let marks = usize::from(text.get(..start)?.ends_with('"'));
        let [first, last] = [start - marks, start + word.len() + marks];
        let [first, last] = [offset_in(value.lexeme(), first)?, offset_in(value.lexeme(), last)?];
        Some(Self {
            span: value.span().part(first, last - first),
            setting: if word.starts_with('$') { Setting::Verbatim } else { Setting::InValue },
            has_spare_quotes: marks == 1 && is_plain(word),
        })
    }

    pub(crate) fn in_json(span: Span) -> Self {
        Self { setting: Setting::InJson, ..Self::verbatim(span) }
    }

    pub(crate) fn in_xml(span: Span) -> Self {
        Self { setting: Setting::InXml, ..Self::verbatim(span) }
    }

    /// The edit that makes OGRE read `new` here.
    pub(crate) fn respelt(&self, new: &str) -> Edit {
        let token = match self.has_spare_quotes && is_plain(new) {
            true => format!("\"{new}\"").into(),
            false => quoted(new),
        };
        let text = match self.setting {
            Setting::Verbatim => new.to_owned(),
            Setting::Token => token.into_owned(),
            Setting::BareValue => quoted(&token).into_owned(),
            Setting::InJson => new.replace('\\', "\\\\").replace('"', "\\\""),
            Setting::InXml => XML_ENTITIES
                .iter()
                .fold(new.to_owned(), |text, (mark, entity)| text.replace(*mark, entity)),
            Setting::InValue => token.replace('"', "\\\""),
        };
        Edit::replace(self.span.clone(), text)
    }
}

fn is_plain(word: &str) -> bool {
    quoted(word) == word
}

/// Where a place in a quote's text is in the quote as written. An escape is part of the character
/// after it.
fn offset_in(quote: &str, offset: usize) -> Option<usize> {
    let bytes = quote.as_bytes();
    let is_kept = |&at: &usize| !matches!(bytes[at..], [b'\\', b'\\' | b'"', ..]);
    let ends = (1..bytes.len()).filter(is_kept).map(|at| at + 1);
    std::iter::once(1).chain(ends).nth(offset).filter(|&at| quote.is_char_boundary(at))
}

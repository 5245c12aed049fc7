//! Converts between values and script text. The text has one line for each statement, and leaves
//! out the keyword.

use std::borrow::Cow;
use std::fmt::{Display, Write};

use crate::Dialect;
use crate::compiler::syntax::{self, TokenKind, quoted};

#[derive(Debug, Default)]
pub struct Lines {
    keyword: &'static str,
    dialect: Dialect,
    text: String,
}

impl Lines {
    pub(crate) fn new(dialect: Dialect) -> Self {
        Self { dialect, ..Self::default() }
    }

    pub(crate) fn dialect(&self) -> Dialect {
        self.dialect
    }

    pub(super) fn start(&mut self, keyword: &'static str) {
        self.keyword = keyword;
        self.text.clear();
    }

    /// Returns the keyword of the row being written, so that one function can serve several rows.
    pub(crate) fn keyword(&self) -> &'static str {
        self.keyword
    }

    pub(crate) fn text(&self) -> &str {
        self.text.strip_suffix('\n').unwrap_or(&self.text)
    }

    pub(super) fn into_text(mut self) -> String {
        self.text.truncate(self.text().len());
        self.text
    }

    /// Appends a value without quoting it.
    pub(crate) fn bare(&mut self, word: impl Display) -> &mut Self {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push(' ');
        }
        // Writing to a string cannot fail.
        let _ = write!(self.text, "{word}");
        self
    }

    pub(crate) fn bare_if(&mut self, present: bool, word: &str) -> &mut Self {
        if present { self.bare(word) } else { self }
    }

    pub(crate) fn word(&mut self, text: &str) -> &mut Self {
        self.bare(quoted(text))
    }

    /// Appends text whose words OGRE will join again with single spaces. The text is quoted only if
    /// one of its words needs that.
    pub(crate) fn phrase(&mut self, text: &str) -> &mut Self {
        if text.split(' ').all(|word| quoted(word) == word) {
            self.bare(text)
        } else {
            self.word(text)
        }
    }

    /// Ends a statement.
    pub(crate) fn end(&mut self) {
        self.text.push('\n');
    }
}

/// The text of one statement, and the words that OGRE reads from it.
pub(crate) struct SplitLine<'a> {
    pub(crate) text: &'a str,
    pub(crate) words: Vec<Cow<'a, str>>,
}

/// Splits text into statements. Returns `None` if the text contains anything other than words,
/// closed quotes and comments.
pub(crate) fn statements(text: &str) -> Option<Vec<SplitLine<'_>>> {
    let mut found = Vec::new();
    for line in syntax::parse_lines(text, Dialect::default())? {
        let word = |token: &syntax::tree::RawToken| match token.kind {
            TokenKind::Word => Some(token.lexeme(text).into()),
            TokenKind::Quote => Some(syntax::unescape(token.lexeme(text))),
            _ => None,
        };
        let range = line.first()?.range().start..line.last()?.range().end;
        let words = line.iter().map(word).collect::<Option<_>>()?;
        found.push(SplitLine { text: &text[range], words });
    }
    Some(found)
}

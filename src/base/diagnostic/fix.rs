//! Edits that fix the problem that a diagnostic reports.

use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::{Source, Span};

/// A set of edits that together fix a [`Diagnostic`](super::Diagnostic).
///
/// A fix is only a suggestion. [`Compiler::fix`](crate::Compiler::fix) verifies each fix before it
/// applies it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    is_safe: bool,
    edits: SmallVec<[Edit; 1]>,
}

/// Replacement text for a span of a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    span: Span,
    text: SmolStr,
    resaves: bool,
}

impl Fix {
    pub(crate) fn new(is_safe: bool, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { is_safe, edits: edits.into_iter().collect() }
    }

    pub(crate) fn safe(edits: impl IntoIterator<Item = Edit>) -> Self {
        Self::new(true, edits)
    }

    pub(crate) fn guess(edits: impl IntoIterator<Item = Edit>) -> Self {
        Self::new(false, edits)
    }

    /// Returns `true` if the fix leaves the compiled result unchanged. Any other fix is a guess at
    /// what the author meant.
    pub fn is_safe(&self) -> bool {
        self.is_safe
    }

    /// Returns `true` if the fix only replaces text and does not re-encode the file, so that
    /// another tool can apply it.
    #[cfg(feature = "json")]
    pub(crate) fn is_textual(&self) -> bool {
        !self.edits.iter().any(Edit::resaves)
    }

    /// Returns the edits. They never overlap.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }
}

impl From<Edit> for Fix {
    fn from(edit: Edit) -> Self {
        Self::guess([edit])
    }
}

/// Combines several fixes into one, which is applied either completely or not at all.
impl FromIterator<Fix> for Fix {
    fn from_iter<I: IntoIterator<Item = Fix>>(fixes: I) -> Self {
        Self::guess(fixes.into_iter().flat_map(|fix| fix.edits))
    }
}

impl Edit {
    /// Creates an edit that replaces the text of `span` with `text`. Nothing is quoted or escaped.
    pub fn replace(span: Span, text: impl AsRef<str>) -> Self {
        Self { span, text: SmolStr::new(text), resaves: false }
    }

    /// Creates an edit that changes no text, but saves the file as UTF-8 without a byte-order mark.
    pub(crate) fn resave(source: &Source) -> Self {
        Self { resaves: true, ..Self::replace(source.between(0, 0), "") }
    }

    /// Returns `true` if the edit also saves its file as UTF-8 without a byte-order mark.
    pub fn resaves(&self) -> bool {
        self.resaves
    }

    pub(crate) fn before(span: &Span, text: impl AsRef<str>) -> Self {
        Self::replace(span.at_start(), text)
    }

    pub(crate) fn after(span: &Span, text: impl AsRef<str>) -> Self {
        Self::replace(span.at_end(), text)
    }

    /// Removes words from a line, but keeps any comments between them.
    pub(crate) fn remove_words(words: &Span) -> Self {
        Self::replace(words.with_blanks_before(), comments_in(words))
    }

    /// Replaces `words` with `text`. Any comments between the old words are moved after `text`.
    pub(crate) fn replace_words(words: Span, text: &str) -> Self {
        let text = [text, &comments_in(&words)].concat();
        Self::replace(words, text)
    }

    /// Removes a statement, but keeps any comments between its words.
    pub(crate) fn remove_statement(statement: &Span) -> Self {
        match comments_in(statement).trim_start() {
            "" => Self::remove_with_comments(statement),
            comments => Self::replace(statement.clone(), comments),
        }
    }

    /// Removes a statement together with any comments between its words, for example because it is
    /// being moved elsewhere.
    pub(crate) fn remove_with_comments(statement: &Span) -> Self {
        Self::replace(statement.with_surrounding_space(), "")
    }

    /// Inserts a line before a statement, with the same indentation as the statement.
    pub(crate) fn line_before(statement: &Span, line: &str) -> Self {
        let (line_break, indentation) = (statement.line_break(), statement.indentation());
        Self::before(statement, format!("{line}{line_break}{indentation}"))
    }

    /// Returns the span to replace. It is empty for an insertion.
    pub fn span(&self) -> &Span {
        &self.span
    }

    /// Returns the replacement text.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// Returns the block comments between `words`, each preceded by a space. A `/*` in the middle of a
/// word does not start a comment.
fn comments_in(words: &Span) -> String {
    let (mut comments, mut rest) = (String::new(), words.text());
    while let Some((before, after)) = rest.split_once("/*") {
        let is_between_words = before.is_empty() || before.ends_with([' ', '\t', '"']);
        rest = match after.split_once("*/").filter(|_| is_between_words) {
            Some((comment, rest)) => {
                comments += &format!(" /*{comment}*/");
                rest
            }
            None => after,
        };
    }
    comments
}

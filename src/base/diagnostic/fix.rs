//! Edits that mend a fault.

use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::{Source, Span};

/// Edits that mend a [`Diagnostic`](super::Diagnostic) when they are made together.
///
/// A fix is only an offer. [`Compiler::fix`](crate::Compiler::fix) proves each before it takes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    is_safe: bool,
    edits: SmallVec<[Edit; 1]>,
}

/// New text for a stretch of a script.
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

    /// Whether it leaves the compiled result as it is. If not, it is a guess at what was meant.
    pub fn is_safe(&self) -> bool {
        self.is_safe
    }

    /// Whether replacing text is all that it takes, so that another tool can make it.
    #[cfg(feature = "json")]
    pub(crate) fn is_textual(&self) -> bool {
        !self.edits.iter().any(Edit::resaves)
    }

    /// The edits, of which no two overlap.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }
}

impl From<Edit> for Fix {
    fn from(edit: Edit) -> Self {
        Self::guess([edit])
    }
}

/// Joins fixes into one, which is made whole or not at all.
impl FromIterator<Fix> for Fix {
    fn from_iter<I: IntoIterator<Item = Fix>>(fixes: I) -> Self {
        Self::guess(fixes.into_iter().flat_map(|fix| fix.edits))
    }
}

impl Edit {
    /// Puts `text` in the place of a span's, as it is.
    pub fn replace(span: Span, text: impl AsRef<str>) -> Self {
        Self { span, text: SmolStr::new(text), resaves: false }
    }

    /// Changes no text, but has the file saved as UTF-8 without a byte-order mark.
    pub(crate) fn resave(source: &Source) -> Self {
        Self { resaves: true, ..Self::replace(source.between(0, 0), "") }
    }

    /// Whether its file is also to be saved as UTF-8 without a byte-order mark.
    pub fn resaves(&self) -> bool {
        self.resaves
    }

    pub(crate) fn before(span: &Span, text: impl AsRef<str>) -> Self {
        Self::replace(span.at_start(), text)
    }

    pub(crate) fn after(span: &Span, text: impl AsRef<str>) -> Self {
        Self::replace(span.at_end(), text)
    }

    /// Removes words from within a line, but not the comments between them.
    pub(crate) fn remove_words(words: &Span) -> Self {
        Self::replace(words.with_blanks_before(), comments_in(words))
    }

    /// Puts `text` in the place of some words, and keeps the comments between them after it.
    pub(crate) fn replace_words(words: Span, text: &str) -> Self {
        let text = [text, &comments_in(&words)].concat();
        Self::replace(words, text)
    }

    /// Removes a statement, but not the comments between its words.
    pub(crate) fn remove_statement(statement: &Span) -> Self {
        match comments_in(statement).trim_start() {
            "" => Self::take_away(statement),
            comments => Self::replace(statement.clone(), comments),
        }
    }

    /// Removes a statement that is written again elsewhere.
    pub(crate) fn take_away(statement: &Span) -> Self {
        Self::replace(statement.with_its_room(), "")
    }

    /// Adds a line before a statement, with its indentation.
    pub(crate) fn line_before(statement: &Span, line: &str) -> Self {
        let (line_break, indentation) = (statement.line_break(), statement.indentation());
        Self::before(statement, format!("{line}{line_break}{indentation}"))
    }

    /// The text to replace. It is empty for an insertion.
    pub fn span(&self) -> &Span {
        &self.span
    }

    /// What takes its place.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// The block comments between some words, each after a space. Within a word, `/*` opens none.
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

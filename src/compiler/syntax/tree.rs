//! The storage of the syntax tree, which is two flat vectors over a shared source. Whitespace and
//! comments are not stored, because they are simply the gaps between the tokens.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::escapes::unescape;
use super::kind::Grammar;
use crate::{Diagnostic, Source, Span};

/// The kind of a [`Token`](super::Token).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TokenKind {
    /// An unquoted word or number. In the fonts and overlays of OGRE 1.10, a word can contain
    /// spaces.
    Word,
    /// Text in quotation marks.
    Quote,
    /// `$` and a name.
    Variable,
    /// `:`
    Colon,
    /// `{`
    OpenBrace,
    /// `}`
    CloseBrace,
    /// CR, LF or CRLF.
    Newline,
    /// Spaces and tabs, or a byte-order mark.
    Whitespace,
    /// `//` and the rest of its line.
    LineComment,
    /// `/* ... */`
    BlockComment,
}

/// The kind of a [`Node`](super::Node).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NodeKind {
    /// The whole file.
    Script,
    /// `import Name from "file"`
    Import,
    /// `set $name value`
    Assignment,
    /// A header and a block.
    Object,
    /// A word and its values.
    Property,
    /// Tokens that do not form a valid statement.
    Error,
}

#[derive(Clone, Copy)]
pub(crate) struct RawToken {
    pub(crate) start: u32,
    pub(crate) end: u32,
    pub(crate) kind: TokenKind,
}

impl RawToken {
    pub(super) fn new(start: usize, end: usize, kind: TokenKind) -> Self {
        Self { start: start as u32, end: end as u32, kind }
    }

    pub(crate) fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Returns the token as written, including any quotation marks.
    pub(crate) fn lexeme<'a>(&self, text: &'a str) -> &'a str {
        &text[self.range()]
    }
}

pub(super) const NO_PARENT: u32 = u32::MAX;

/// A statement in the flat tree. Statements are stored in pre-order, so an object's descendants are
/// the statements between the object and the index `next`.
pub(crate) struct Statement {
    pub(crate) kind: NodeKind,
    /// Whether the header has a variable, a colon, or a quoted string that a later stage must
    /// check.
    pub(crate) has_special_tokens: bool,
    pub(crate) first_token: u32,
    pub(crate) header_end: u32,
    pub(crate) tokens_end: u32,
    pub(crate) next: u32,
    pub(crate) parent: u32,
}

/// A parsed script. Cloning is cheap, and displaying it prints the source back.
#[derive(Clone)]
pub struct SyntaxTree(Arc<Storage>);

pub(crate) struct Storage {
    pub(crate) source: Source,
    pub(crate) grammar: Grammar,
    pub(crate) tokens: Vec<RawToken>,
    pub(crate) statements: Vec<Statement>,
    /// The unescaped strings, sorted by their start offsets.
    unescaped: Vec<Unescaped>,
    diagnostics: Vec<Diagnostic>,
}

/// The value of a quoted string that has escapes or is not closed, and so is not simply the text
/// between its quotation marks.
struct Unescaped {
    start: u32,
    text: Box<str>,
}

impl SyntaxTree {
    pub(super) fn new(
        source: Source,
        grammar: Grammar,
        tokens: Vec<RawToken>,
        statements: Vec<Statement>,
        escaped_quotes: &[(u32, u32)],
        diagnostics: Vec<Diagnostic>,
    ) -> Self {
        let unescape = |&(start, end): &(u32, u32)| Unescaped {
            start,
            text: unescape(&source.text()[start as usize..end as usize]).into(),
        };
        let unescaped = escaped_quotes.iter().map(unescape).collect();
        Self(Arc::new(Storage { source, grammar, tokens, statements, unescaped, diagnostics }))
    }

    /// Returns the source that was parsed.
    pub fn source(&self) -> &Source {
        &self.0.source
    }

    /// Returns the syntax errors and warnings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    pub(crate) fn storage(&self) -> &Storage {
        &self.0
    }
}

impl Storage {
    /// Returns the number of bytes of memory that the tree uses, not counting its source and
    /// diagnostics.
    pub(crate) fn footprint(&self) -> usize {
        let unescaped = self.unescaped.iter().map(|entry| size_of_val(entry) + entry.text.len());
        self.tokens.capacity() * size_of::<RawToken>()
            + self.statements.capacity() * size_of::<Statement>()
            + unescaped.sum::<usize>()
    }

    pub(crate) fn header(&self, statement: &Statement) -> &[RawToken] {
        &self.tokens[statement.first_token as usize..statement.header_end as usize]
    }

    /// Returns the value of a token. For a quoted string, the quotation marks and escapes are
    /// removed.
    #[inline(always)]
    pub(crate) fn text(&self, token: &RawToken) -> &str {
        if token.kind == TokenKind::Quote {
            self.quoted_text(token)
        } else {
            token.lexeme(self.source.text())
        }
    }

    fn quoted_text(&self, token: &RawToken) -> &str {
        match self.unescaped.binary_search_by_key(&token.start, |quote| quote.start) {
            Ok(index) => &self.unescaped[index].text,
            Err(_) => &self.source.text()[token.start as usize + 1..token.end as usize - 1],
        }
    }

    /// Returns the span from the first of `tokens` to the last.
    pub(crate) fn span(&self, tokens: &[RawToken]) -> Span {
        let (first, last) = (tokens.first(), tokens.last());
        self.source.between(first.map_or(0, |token| token.start), last.map_or(0, |token| token.end))
    }

    /// Returns the statements directly inside `parent`, or the top-level statements for `None`.
    pub(crate) fn children(&self, parent: Option<u32>) -> Siblings<'_> {
        let (next, end) = match parent {
            Some(parent) => (parent + 1, self.statements[parent as usize].next),
            None => (0, self.statements.len() as u32),
        };
        Siblings { statements: &self.statements[..end as usize], next }
    }
}

/// An iterator over the statements that share a parent, with their indices.
#[derive(Clone)]
pub(crate) struct Siblings<'a> {
    statements: &'a [Statement],
    next: u32,
}

impl<'a> Iterator for Siblings<'a> {
    type Item = (u32, &'a Statement);

    fn next(&mut self) -> Option<Self::Item> {
        let statement = self.statements.get(self.next as usize)?;
        Some((std::mem::replace(&mut self.next, statement.next), statement))
    }
}

impl fmt::Display for SyntaxTree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.root().tokens().try_for_each(|token| f.write_str(token.text()))
    }
}

impl fmt::Debug for SyntaxTree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SyntaxTree")
            .field("source", self.source())
            .field("diagnostics", &self.diagnostics())
            .finish_non_exhaustive()
    }
}

//! The public views of nodes and tokens.

use std::fmt;

use super::characters::{Comment, comment};
use super::scan;
use super::tree::{NO_PARENT, NodeKind, RawToken, Statement, Storage, SyntaxTree, TokenKind};
use crate::Span;

impl SyntaxTree {
    /// Returns the node for the whole file.
    pub fn root(&self) -> Node<'_> {
        Node { tree: self.storage(), index: None }
    }
}

/// A node of the syntax tree, which is either the whole file or one statement.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Storage,
    index: Option<u32>,
}

impl<'a> Node<'a> {
    fn statement(self) -> Option<&'a Statement> {
        Some(&self.tree.statements[self.index? as usize])
    }

    fn raw_tokens(self) -> &'a [RawToken] {
        let tokens = &self.tree.tokens;
        self.statement().map_or(tokens, |statement| {
            &tokens[statement.first_token as usize..statement.tokens_end as usize]
        })
    }

    /// Returns the node's kind.
    pub fn kind(self) -> NodeKind {
        self.statement().map_or(NodeKind::Script, |statement| statement.kind)
    }

    /// Returns the span from the node's first token to its last. The root spans the whole text.
    pub fn span(self) -> Span {
        match self.index {
            Some(_) => self.tree.span(self.raw_tokens()),
            None => {
                self.tree.source.between(0, self.tree.source.text().len().try_into().unwrap_or(0))
            }
        }
    }

    /// Returns the node that contains this node, or `None` for the root.
    pub fn parent(self) -> Option<Self> {
        let parent = self.statement()?.parent;
        Some(Self { index: (parent != NO_PARENT).then_some(parent), ..self })
    }

    /// Returns the statements directly inside this node.
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.tree.children(self.index).map(move |(index, _)| Self { index: Some(index), ..self })
    }

    /// Returns every token in the node's span in order, including whitespace, line breaks and
    /// comments.
    pub fn tokens(self) -> impl Iterator<Item = Token<'a>> + Clone {
        let (tree, mut rest) = (self.tree, self.raw_tokens());
        let range = self.span().range();
        let mut at = range.start;
        std::iter::from_fn(move || {
            let raw = match rest.split_first() {
                _ if at == range.end => return None,
                Some((first, later)) if first.start as usize == at => {
                    rest = later;
                    *first
                }
                // Stop at the next token, because in the line-based grammars it can start with a
                // space.
                Some((next, _)) => trivia(&tree.source.text()[..next.start as usize], at),
                None => trivia(tree.source.text(), at),
            };
            at = raw.end as usize;
            Some(Token { tree, raw })
        })
    }
}

/// Returns the token for the whitespace, line break or comment that starts at `at`.
fn trivia(text: &str, at: usize) -> RawToken {
    let bytes = text.as_bytes();
    let (kind, end) = match (&bytes[at..], comment(&bytes[at..])) {
        (_, Ok((rest, Comment::Line))) => (TokenKind::LineComment, bytes.len() - rest.len()),
        (_, Ok((rest, _))) => (TokenKind::BlockComment, bytes.len() - rest.len()),
        ([b'\r', b'\n', ..], _) => (TokenKind::Newline, at + 2),
        ([b'\r' | b'\n', ..], _) => (TokenKind::Newline, at + 1),
        _ => {
            let first = text[at..].chars().next().map_or(1, char::len_utf8);
            (TokenKind::Whitespace, scan::blanks_end(bytes, at + first))
        }
    };
    RawToken::new(at, end, kind)
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.tree, other.tree) && self.index == other.index
    }
}

impl Eq for Node<'_> {}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}@{:?}", self.kind(), self.span().range())
    }
}

/// A token of the syntax tree. Joining the tokens of the root gives the whole text.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    tree: &'a Storage,
    raw: RawToken,
}

impl<'a> Token<'a> {
    /// Returns the token's kind.
    pub fn kind(self) -> TokenKind {
        self.raw.kind
    }

    /// Returns the token's text, exactly as written.
    pub fn text(self) -> &'a str {
        self.raw.lexeme(self.tree.source.text())
    }

    /// Returns the token's location in the source.
    pub fn span(self) -> Span {
        self.tree.span(&[self.raw])
    }
}

impl fmt::Debug for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({:?})", self.kind(), self.text())
    }
}

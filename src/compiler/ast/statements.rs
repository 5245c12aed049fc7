//! The views of the statements that have no block, and of their words.

use std::fmt;

use super::Script;
use crate::Span;
use crate::base::source::Point;
use crate::compiler::syntax::tree::{RawToken, Statement};
use crate::compiler::syntax::{Grammar, NodeKind, TokenKind};

/// Long text counts towards the growth limit too, since the model copies it.
pub(super) fn size(statements: usize, bytes: usize) -> usize {
    statements + bytes / 128
}

/// One word, quote or variable.
#[derive(Clone, Copy)]
pub struct Atom<'a> {
    pub(super) script: &'a Script,
    pub(super) token: &'a RawToken,
}

impl<'a> Atom<'a> {
    /// The text, without quotation marks or escapes. A variable's includes its `$`.
    #[inline(always)]
    pub fn text(self) -> &'a str {
        if self.token.kind == TokenKind::Word { self.lexeme() } else { self.text_of_other_kind() }
    }

    fn text_of_other_kind(self) -> &'a str {
        match self.token.kind {
            TokenKind::Colon | TokenKind::CloseBrace
                if self.script.dialect.punctuation_is_blank() =>
            {
                ""
            }
            _ => self.script.storage().text(self.token),
        }
    }

    /// Whether this is the use of a variable.
    pub fn is_variable(self) -> bool {
        self.token.kind == TokenKind::Variable
    }

    /// Where it is written.
    pub fn span(self) -> Span {
        self.script.source().between(self.token.start, self.token.end)
    }

    pub(crate) fn kind(self) -> TokenKind {
        self.token.kind
    }

    /// The text with any quotation marks, which is how OGRE looks for a base.
    #[inline(always)]
    pub(crate) fn lexeme(self) -> &'a str {
        self.token.lexeme(self.script.source().text())
    }
}

pub(super) fn atoms<'a>(
    script: &'a Script,
    tokens: &'a [RawToken],
) -> impl ExactSizeIterator<Item = Atom<'a>> + Clone {
    tokens.iter().map(move |token| Atom { script, token })
}

/// An import.
#[derive(Clone, Copy)]
pub struct Import<'a> {
    pub(super) script: &'a Script,
    pub(super) statement: &'a Statement,
}

impl<'a> Import<'a> {
    /// The grammar of the importing script, which is also the one that the file is read with.
    pub(crate) fn grammar(self) -> Grammar {
        self.script.grammar()
    }

    /// The name of the object to import, or `*`.
    pub fn target(self) -> Atom<'a> {
        Atom { script: self.script, token: &self.script.storage().header(self.statement)[1] }
    }

    /// Whether any word stands between the target and the file.
    pub(crate) fn has_from(self) -> bool {
        self.script.storage().header(self.statement).len() > 3
    }

    /// The name of the file.
    pub fn file(self) -> Atom<'a> {
        Atom {
            script: self.script,
            token: &self.script.storage().tokens[self.statement.header_end as usize - 1],
        }
    }

    /// The whole statement.
    pub fn span(self) -> Span {
        header_span(self.script, self.statement)
    }
}

pub(super) fn header_span(script: &Script, statement: &Statement) -> Span {
    script.storage().span(script.storage().header(statement))
}

/// A `set` statement.
#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    pub(super) script: &'a Script,
    pub(super) statement: &'a Statement,
}

impl<'a> Assignment<'a> {
    /// The variable's name, with its `$`.
    pub fn name(self) -> &'a str {
        self.script.storage().text(&self.script.storage().header(self.statement)[1])
    }

    /// The text that the variable stands for.
    pub fn value(self) -> Atom<'a> {
        Atom { script: self.script, token: &self.script.storage().header(self.statement)[2] }
    }

    /// The whole statement.
    pub fn span(self) -> Span {
        header_span(self.script, self.statement)
    }
}

/// A property.
#[derive(Clone, Copy)]
pub struct Property<'a> {
    pub(super) script: &'a Script,
    pub(super) statement: &'a Statement,
}

impl<'a> Property<'a> {
    /// The first word.
    pub fn name(self) -> Atom<'a> {
        Atom {
            script: self.script,
            token: &self.script.storage().tokens[self.statement.first_token as usize],
        }
    }

    /// The values. As in OGRE, a colon and the words after it are one value, whose text is
    /// empty in dialect 14.
    pub fn values(self) -> impl Iterator<Item = Atom<'a>> + Clone {
        let is_import = self.statement.kind == NodeKind::Import;
        let last = self.plain_values().len().saturating_sub(1);
        let mut after_colon = false;
        self.plain_values().enumerate().filter_map(move |(index, atom)| {
            let is_base = after_colon && matches!(atom.kind(), TokenKind::Word | TokenKind::Quote);
            after_colon = is_base || atom.kind() == TokenKind::Colon;
            (if is_import { index == 0 || index == last } else { !is_base }).then_some(atom)
        })
    }

    /// Every token after the first: the values, unless the property needs expanding.
    pub(crate) fn plain_values(self) -> impl ExactSizeIterator<Item = Atom<'a>> + Clone {
        atoms(self.script, &self.script.storage().header(self.statement)[1..])
    }

    pub(crate) fn plain_value(self, index: usize) -> Option<Atom<'a>> {
        Some(Atom {
            script: self.script,
            token: self.script.storage().header(self.statement).get(index + 1)?,
        })
    }

    /// Whether the values are other than the tokens after the name, or may be.
    pub(crate) fn needs_expanding(self) -> bool {
        self.statement.has_special_tokens || self.statement.kind == NodeKind::Import
    }

    /// The whole statement.
    pub fn span(self) -> Span {
        header_span(self.script, self.statement)
    }

    pub(crate) fn start_point(self) -> Point {
        self.script.source().point(self.name().token.start)
    }

    pub(crate) fn grammar(self) -> Grammar {
        self.script.grammar()
    }

    #[cfg(feature = "json")]
    pub(crate) fn source(self) -> &'a crate::Source {
        self.script.source()
    }

    pub(crate) fn size(self) -> usize {
        let header = self.script.storage().header(self.statement);
        size(1, (header[header.len() - 1].end - header[0].start) as usize)
    }
}

macro_rules! debug_as_written {
    ($($view:ident),*) => {$(
        impl fmt::Debug for $view<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($view)).field(&self.span().text()).finish()
            }
        }
    )*};
}

debug_as_written!(Atom, Import, Assignment, Property);

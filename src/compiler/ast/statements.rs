//! Views of the statements that have no block, and of their words.

use std::fmt;

use super::Script;
use crate::Span;
use crate::base::source::Point;
use crate::compiler::syntax::tree::{RawToken, Statement};
use crate::compiler::syntax::{Grammar, NodeKind, TokenKind};

/// Returns a size in the units of the growth limit. Long text counts as well as statements, because
/// the model copies it.
pub(super) fn size(statements: usize, bytes: usize) -> usize {
    statements + bytes / 128
}

/// A single word, quoted string or variable.
#[derive(Clone, Copy)]
pub struct Atom<'a> {
    pub(super) script: &'a Script,
    pub(super) token: &'a RawToken,
}

impl<'a> Atom<'a> {
    /// Returns the text, without quotation marks or escapes. The text of a variable includes its
    /// `$`.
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

    /// Returns `true` if this is a use of a variable.
    pub fn is_variable(self) -> bool {
        self.token.kind == TokenKind::Variable
    }

    /// Returns the atom's location in the source.
    pub fn span(self) -> Span {
        self.script.source().between(self.token.start, self.token.end)
    }

    pub(crate) fn kind(self) -> TokenKind {
        self.token.kind
    }

    /// Returns the text as written, including any quotation marks. OGRE looks up a base by this
    /// text.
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

/// An `import` statement.
#[derive(Clone, Copy)]
pub struct Import<'a> {
    pub(super) script: &'a Script,
    pub(super) statement: &'a Statement,
}

impl<'a> Import<'a> {
    /// Returns the grammar of the importing script. The imported file is parsed with the same
    /// grammar.
    pub(crate) fn grammar(self) -> Grammar {
        self.script.grammar()
    }

    /// Returns the name of the object to import, or `*`.
    pub fn target(self) -> Atom<'a> {
        Atom { script: self.script, token: &self.script.storage().header(self.statement)[1] }
    }

    /// Returns `true` if there is a token between the target and the file, where `from` belongs.
    pub(crate) fn has_from(self) -> bool {
        self.script.storage().header(self.statement).len() > 3
    }

    /// Returns the name of the imported file.
    pub fn file(self) -> Atom<'a> {
        Atom {
            script: self.script,
            token: &self.script.storage().tokens[self.statement.header_end as usize - 1],
        }
    }

    /// Returns the span of the whole statement.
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
    /// Returns the variable's name, including its `$`.
    pub fn name(self) -> &'a str {
        self.script.storage().text(&self.script.storage().header(self.statement)[1])
    }

    /// Returns the value that is assigned to the variable.
    pub fn value(self) -> Atom<'a> {
        Atom { script: self.script, token: &self.script.storage().header(self.statement)[2] }
    }

    /// Returns the span of the whole statement.
    pub fn span(self) -> Span {
        header_span(self.script, self.statement)
    }
}

/// A property as it is written: a name, followed by values.
#[derive(Clone, Copy)]
pub struct Property<'a> {
    pub(super) script: &'a Script,
    pub(super) statement: &'a Statement,
}

impl<'a> Property<'a> {
    /// Returns the property's name, which is its first word.
    pub fn name(self) -> Atom<'a> {
        Atom {
            script: self.script,
            token: &self.script.storage().tokens[self.statement.first_token as usize],
        }
    }

    /// Returns the values. As in OGRE, a colon and the words after it form a single value, whose
    /// text is empty in the dialect 14.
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

    /// Returns every token after the name. These are the values, unless the property [needs
    /// expanding](Self::needs_expanding).
    pub(crate) fn plain_values(self) -> impl ExactSizeIterator<Item = Atom<'a>> + Clone {
        atoms(self.script, &self.script.storage().header(self.statement)[1..])
    }

    pub(crate) fn plain_value(self, index: usize) -> Option<Atom<'a>> {
        Some(Atom {
            script: self.script,
            token: self.script.storage().header(self.statement).get(index + 1)?,
        })
    }

    /// Returns `true` if the resolved values may differ from the tokens after the name.
    pub(crate) fn needs_expanding(self) -> bool {
        self.statement.has_special_tokens || self.statement.kind == NodeKind::Import
    }

    /// Returns the span of the whole statement.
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

//! The views of a script's statements.

use std::fmt;

use super::index::{ABSTRACT, CLASSLESS, INHERITS, IRREGULAR, LONG_HEADER, NAMED, SETS_VARIABLES};
use super::{Keyword, Script};
use crate::class::Class;
use crate::syntax::tree::{RawToken, Siblings, Statement};
use crate::syntax::{NodeKind, TokenKind};
use crate::{Source, Span};

/// Long text counts towards the growth limit too, since the model copies it.
pub(super) fn size(statements: usize, bytes: usize) -> usize {
    statements + bytes / 128
}

/// A statement.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Item<'a> {
    /// `import Name from "file"`, at the top level. Elsewhere OGRE takes it for a property.
    Import(Import<'a>),
    /// `set $name value`
    Assignment(Assignment<'a>),
    /// A header and a block.
    Object(Object<'a>),
    /// A word and its values.
    Property(Property<'a>),
}

#[derive(Clone)]
pub(crate) struct Items<'a> {
    script: &'a Script,
    siblings: Siblings<'a>,
    top_level: bool,
}

impl<'a> Items<'a> {
    #[inline]
    pub(super) fn new(script: &'a Script, parent: Option<u32>) -> Self {
        Self { script, siblings: script.storage().children(parent), top_level: parent.is_none() }
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Item<'a>;

    #[inline]
    fn next(&mut self) -> Option<Item<'a>> {
        let script = self.script;
        loop {
            let (index, statement) = self.siblings.next()?;
            return Some(match statement.kind {
                NodeKind::Object => Item::Object(Object { script, index }),
                NodeKind::Import if self.top_level => Item::Import(Import { script, statement }),
                NodeKind::Property | NodeKind::Import => {
                    Item::Property(Property { script, statement })
                }
                NodeKind::Assignment => Item::Assignment(Assignment { script, statement }),
                NodeKind::Script | NodeKind::Error => continue,
            });
        }
    }
}

/// One word, quote or variable.
#[derive(Clone, Copy)]
pub struct Atom<'a> {
    script: &'a Script,
    token: &'a RawToken,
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

    /// The id of the text, if OGRE knows the word. Quoting it changes nothing.
    pub fn keyword(self) -> Option<Keyword> {
        Keyword::of(self.text())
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

#[inline]
fn atoms<'a>(
    script: &'a Script,
    tokens: &'a [RawToken],
) -> impl ExactSizeIterator<Item = Atom<'a>> + Clone {
    tokens.iter().map(move |token| Atom { script, token })
}

/// An import.
#[derive(Clone, Copy)]
pub struct Import<'a> {
    script: &'a Script,
    statement: &'a Statement,
}

impl<'a> Import<'a> {
    /// The name of the object to import, or `*`.
    pub fn target(self) -> Atom<'a> {
        Atom { script: self.script, token: &self.script.storage().header(self.statement)[1] }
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

fn header_span(script: &Script, statement: &Statement) -> Span {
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
    #[inline]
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

    /// Every token after the first: the values, if the property is regular.
    #[inline]
    pub(crate) fn plain_values(self) -> impl ExactSizeIterator<Item = Atom<'a>> + Clone {
        atoms(self.script, &self.script.storage().header(self.statement)[1..])
    }

    #[inline]
    pub(crate) fn plain_value(self, index: usize) -> Option<Atom<'a>> {
        Some(Atom {
            script: self.script,
            token: self.script.storage().header(self.statement).get(index + 1)?,
        })
    }

    /// Whether the values are other than the tokens after the name, or may be.
    pub(crate) fn is_irregular(self) -> bool {
        self.statement.irregular || self.statement.kind == NodeKind::Import
    }

    /// The whole statement.
    pub fn span(self) -> Span {
        header_span(self.script, self.statement)
    }

    pub(crate) fn size(self) -> usize {
        let header = self.script.storage().header(self.statement);
        size(1, (header[header.len() - 1].end - header[0].start) as usize)
    }
}

/// Equal for views of one object, even from two parses of its source, and for no others.
pub(crate) type ObjectId = (usize, u32);

/// An object.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub(super) script: &'a Script,
    pub(super) index: u32,
}

impl<'a> Object<'a> {
    #[inline]
    fn statement(self) -> &'a Statement {
        &self.script.storage().statements[self.index as usize]
    }

    #[inline]
    fn has(self, flag: u8) -> bool {
        self.script.facts[self.index as usize].flags & flag != 0
    }

    /// The header from the class on.
    #[inline]
    fn header(self) -> &'a [RawToken] {
        &self.script.storage().header(self.statement())[usize::from(self.is_abstract())..]
    }

    /// The tokens after the name: the values, and the rest from the first colon on.
    #[inline(always)]
    fn after_name(self) -> (&'a [RawToken], &'a [RawToken]) {
        if !self.has(LONG_HEADER) {
            return (&[], &[]);
        }
        let rest = self.header().get(1 + usize::from(self.has(NAMED))..).unwrap_or_default();
        rest.split_at(
            rest.iter().position(|token| token.kind == TokenKind::Colon).unwrap_or(rest.len()),
        )
    }

    /// The class, such as `material`.
    #[inline]
    pub fn class(self) -> &'a str {
        self.header().first().map_or("", |token| self.script.storage().text(token))
    }

    /// The id of the class, if OGRE knows the word.
    pub fn keyword(self) -> Option<Keyword> {
        Keyword::of(self.class())
    }

    /// The name. `None` if there is none, if it is `""`, or if the class takes none, as `emitter` does.
    #[inline]
    pub fn name(self) -> Option<&'a str> {
        self.name_atom().map(Atom::text).filter(|name| !name.is_empty())
    }

    #[inline(always)]
    pub(crate) fn name_atom(self) -> Option<Atom<'a>> {
        let index = || self.statement().first_token as usize + 1 + usize::from(self.is_abstract());
        self.has(NAMED)
            .then(|| Atom { script: self.script, token: &self.script.storage().tokens[index()] })
    }

    /// The values in the header after the name, such as a program's language.
    #[inline]
    pub fn values(self) -> impl ExactSizeIterator<Item = Atom<'a>> + Clone {
        atoms(self.script, self.after_name().0)
    }

    /// The names after the colon.
    pub fn bases(self) -> impl Iterator<Item = Atom<'a>> + Clone {
        atoms(self.script, self.after_name().1)
            .skip(1)
            .take_while(|atom| matches!(atom.kind(), TokenKind::Word | TokenKind::Quote))
    }

    /// The tokens after the first list of bases, which OGRE drops.
    pub(super) fn dropped_tokens(self) -> &'a [RawToken] {
        self.after_name().1.get(1 + self.bases().count()..).unwrap_or_default()
    }

    /// Whether the header starts with `abstract`.
    #[inline]
    pub fn is_abstract(self) -> bool {
        self.has(ABSTRACT)
    }

    /// The statements in the block, in order.
    pub fn items(self) -> impl Iterator<Item = Item<'a>> + Clone {
        self.block()
    }

    #[inline]
    pub(crate) fn block(self) -> Items<'a> {
        Items::new(self.script, Some(self.index))
    }

    /// The object's own `set` statements.
    pub fn variables(self) -> impl Iterator<Item = Assignment<'a>> + Clone {
        let items = self.sets_variables().then(|| self.block());
        items
            .into_iter()
            .flatten()
            .filter_map(|item| if let Item::Assignment(set) = item { Some(set) } else { None })
    }

    /// The header and the block.
    pub fn span(self) -> Span {
        let (tree, statement) = (self.script.storage(), self.statement());
        tree.span(&tree.tokens[statement.first_token as usize..statement.tokens_end as usize])
    }

    /// The header alone.
    pub fn header_span(self) -> Span {
        header_span(self.script, self.statement())
    }

    pub(crate) fn source(self) -> &'a Source {
        self.script.source()
    }

    #[inline]
    pub(crate) fn class_id(self) -> Class {
        self.script.facts[self.index as usize].class
    }

    /// Whether this is a font or overlay whose first word is its name.
    pub(crate) fn is_classless(self) -> bool {
        self.has(CLASSLESS)
    }

    #[inline]
    pub(crate) fn sets_variables(self) -> bool {
        self.has(SETS_VARIABLES)
    }

    /// Whether two objects have the same class word.
    #[inline]
    pub(crate) fn has_class_of(self, other: Object<'_>) -> bool {
        let class = self.class_id();
        let has_many_words = matches!(class, Class::Other | Class::OldElement);
        if has_many_words || self.is_classless() || other.is_classless() {
            self.class() == other.class()
        } else {
            class == other.class_id()
        }
    }

    /// Whether this object, or one inside it, has bases.
    pub(crate) fn inherits(self) -> bool {
        self.has(INHERITS)
    }

    /// Whether the header, or anything inside, has values to expand.
    pub(crate) fn is_irregular(self) -> bool {
        self.has(IRREGULAR)
    }

    pub(crate) fn size(self) -> usize {
        let (tokens, statement) = (&self.script.storage().tokens, self.statement());
        let bytes = tokens[statement.tokens_end as usize - 1].end
            - tokens[statement.first_token as usize].start;
        size((statement.next - self.index) as usize, bytes as usize)
    }

    pub(crate) fn id(self) -> ObjectId {
        (self.source().id(), self.index)
    }
}

macro_rules! debug_as_written {
    ($($view:ident: $span:ident),*) => {$(
        impl fmt::Debug for $view<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($view)).field(&self.$span().text()).finish()
            }
        }
    )*};
}

debug_as_written!(Atom: span, Import: span, Assignment: span, Property: span, Object: header_span);

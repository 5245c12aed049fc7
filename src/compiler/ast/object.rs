//! Views of objects, and of the statements in a block.

use std::fmt;

use super::Script;
use super::index::{
    ABSTRACT, CLASSLESS, INHERITS, LONG_HEADER, NAMED, NEEDS_EXPANDING, SETS_VARIABLES,
};
use super::statements::{Assignment, Atom, Import, Property, atoms, header_span, size};
use crate::base::class::Class;
use crate::base::diagnostic::{Advice, suggest};
use crate::base::source::SourceId;
use crate::compiler::syntax::tree::{RawToken, Siblings, Statement};
use crate::compiler::syntax::{Grammar, NodeKind, TokenKind};
use crate::{Source, Span};

/// Identifies an object. It stays the same if the object's source is parsed again.
pub(crate) type ObjectId = (SourceId, u32);

/// An object as it is written: a header, followed by a block.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub(super) script: &'a Script,
    pub(super) index: u32,
}

/// The tokens of a header after its name.
struct AfterName<'a> {
    values: &'a [RawToken],
    from_colon: &'a [RawToken],
}

impl<'a> Object<'a> {
    fn statement(self) -> &'a Statement {
        &self.script.storage().statements[self.index as usize]
    }

    fn has(self, flag: u8) -> bool {
        self.script.facts[self.index as usize].flags & flag != 0
    }

    /// Returns the tokens of the header, without a leading `abstract`.
    fn header(self) -> &'a [RawToken] {
        &self.script.storage().header(self.statement())[usize::from(self.is_abstract())..]
    }

    #[inline(always)]
    fn after_name(self) -> AfterName<'a> {
        if !self.has(LONG_HEADER) {
            return AfterName { values: &[], from_colon: &[] };
        }
        let rest = self.header().get(1 + usize::from(self.has(NAMED))..).unwrap_or_default();
        let colon = rest.iter().position(|token| token.kind == TokenKind::Colon);
        let (values, from_colon) = rest.split_at(colon.unwrap_or(rest.len()));
        AfterName { values, from_colon }
    }

    /// Returns the class, such as `material`.
    pub fn class(self) -> &'a str {
        self.header().first().map_or("", |token| self.script.storage().text(token))
    }

    /// Returns the name. Returns `None` if the name is missing or `""`, or if the class takes no
    /// name, as with `emitter`.
    pub fn name(self) -> Option<&'a str> {
        self.name_atom().map(Atom::text).filter(|name| !name.is_empty())
    }

    #[inline(always)]
    pub(crate) fn name_atom(self) -> Option<Atom<'a>> {
        let index = || self.statement().first_token as usize + 1 + usize::from(self.is_abstract());
        self.has(NAMED)
            .then(|| Atom { script: self.script, token: &self.script.storage().tokens[index()] })
    }

    /// Returns the values that follow the name in the header, such as a program's language.
    pub fn values(self) -> impl ExactSizeIterator<Item = Atom<'a>> + Clone {
        atoms(self.script, self.after_name().values)
    }

    /// Returns the names of the bases, which follow the colon.
    pub fn bases(self) -> impl Iterator<Item = Atom<'a>> + Clone {
        atoms(self.script, self.after_name().from_colon)
            .skip(1)
            .take_while(|atom| matches!(atom.kind(), TokenKind::Word | TokenKind::Quote))
    }

    /// Returns the tokens after the first list of bases, which OGRE ignores.
    pub(super) fn dropped_tokens(self) -> &'a [RawToken] {
        self.after_name().from_colon.get(1 + self.bases().count()..).unwrap_or_default()
    }

    /// Returns `true` if the header starts with `abstract`.
    pub fn is_abstract(self) -> bool {
        self.has(ABSTRACT)
    }

    /// Returns the statements in the block, in order.
    pub fn items(self) -> impl Iterator<Item = Item<'a>> + Clone {
        self.block()
    }

    pub(crate) fn block(self) -> Items<'a> {
        Items::new(self.script, Some(self.index))
    }

    /// Returns the `set` statements that are directly in the block.
    pub fn variables(self) -> impl Iterator<Item = Assignment<'a>> + Clone {
        let items = self.sets_variables().then(|| self.block());
        items
            .into_iter()
            .flatten()
            .filter_map(|item| if let Item::Assignment(set) = item { Some(set) } else { None })
    }

    /// Returns the span of the whole object, including its block.
    pub fn span(self) -> Span {
        let (tree, statement) = (self.script.storage(), self.statement());
        tree.span(&tree.tokens[statement.first_token as usize..statement.tokens_end as usize])
    }

    /// Returns the span of the header, without the block.
    pub fn header_span(self) -> Span {
        header_span(self.script, self.statement())
    }

    pub(crate) fn grammar(self) -> Grammar {
        self.script.grammar()
    }

    pub(crate) fn source(self) -> &'a Source {
        self.script.source()
    }

    pub(crate) fn class_id(self) -> Class {
        self.script.facts[self.index as usize].class
    }

    /// Returns `true` for a font or overlay without a class word, whose first word is its name.
    pub(crate) fn is_classless(self) -> bool {
        self.has(CLASSLESS)
    }

    pub(crate) fn sets_variables(self) -> bool {
        self.has(SETS_VARIABLES)
    }

    /// Returns advice if the class was written with a space instead of `_`, as in `texture unit`.
    pub(crate) fn split_class(self) -> Option<Advice> {
        let words = [self.class(), self.name()?];
        let joined = words.join("_");
        (Class::meant_by(&joined, self.script.dialect) != Class::Other)
            .then(|| suggest::instead_of(&words.join(" "), &joined))
    }

    /// Returns `true` if both objects have the same class word.
    pub(crate) fn has_class_of(self, other: Object<'_>) -> bool {
        let class = self.class_id();
        let has_many_words = matches!(class, Class::Other | Class::OldElement);
        if has_many_words || self.is_classless() || other.is_classless() {
            self.class() == other.class()
        } else {
            class == other.class_id()
        }
    }

    /// Returns `true` if this object, or any object inside it, has bases.
    pub(crate) fn inherits(self) -> bool {
        self.has(INHERITS)
    }

    /// Returns `true` if the header, or anything inside the block, has values to expand.
    pub(crate) fn needs_expanding(self) -> bool {
        self.has(NEEDS_EXPANDING)
    }

    pub(crate) fn size(self) -> usize {
        let (tokens, statement) = (&self.script.storage().tokens, self.statement());
        let bytes = tokens[statement.tokens_end as usize - 1].end
            - tokens[statement.first_token as usize].start;
        size((statement.next - self.index) as usize, bytes as usize)
    }

    /// Returns `true` if the property is written inside this object, at any depth.
    pub(crate) fn holds(self, property: Property<'_>) -> bool {
        let tokens = self.statement().first_token..self.statement().tokens_end;
        std::ptr::eq(self.script, property.script)
            && tokens.contains(&property.statement.first_token)
    }

    pub(crate) fn id(self) -> ObjectId {
        (self.source().id(), self.index)
    }
}

impl fmt::Debug for Object<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Object").field(&self.header_span().text()).finish()
    }
}

/// A statement.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Item<'a> {
    /// `import Name from "file"` at the top level. Inside a block, OGRE reads it as a property.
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
    /// Whether an import is returned as such. In a block, the script compiler reads it as a
    /// property.
    has_imports: bool,
}

impl<'a> Items<'a> {
    pub(super) fn new(script: &'a Script, parent: Option<u32>) -> Self {
        let has_imports = parent.is_none() || script.grammar().reads_lines();
        Self { script, siblings: script.storage().children(parent), has_imports }
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Item<'a>;

    fn next(&mut self) -> Option<Item<'a>> {
        let script = self.script;
        loop {
            let (index, statement) = self.siblings.next()?;
            return Some(match statement.kind {
                NodeKind::Object => Item::Object(Object { script, index }),
                NodeKind::Import if self.has_imports => Item::Import(Import { script, statement }),
                NodeKind::Property | NodeKind::Import => {
                    Item::Property(Property { script, statement })
                }
                NodeKind::Assignment => Item::Assignment(Assignment { script, statement }),
                NodeKind::Script | NodeKind::Error => continue,
            });
        }
    }
}

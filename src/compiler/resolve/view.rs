//! The views of resolved objects and properties that callers and translators use.

use std::{fmt, slice};

use smallvec::SmallVec;

use super::tree::{Child, Expanded, ExpandedValue, Merged, ObjectNode};
use crate::Span;
use crate::base::class::Class;
use crate::compiler::ast::{self, Item, Items};
use crate::compiler::syntax::TokenKind;

/// A resolved statement.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Node<'a> {
    /// An object, with its bases merged in.
    Object(Object<'a>),
    /// A property, with its variables replaced.
    Property(Property<'a>),
}

impl<'a> Node<'a> {
    /// Returns the span of the object's header, or of the property.
    pub fn span(self) -> Span {
        match self {
            Self::Object(object) => object.span(),
            Self::Property(property) => property.span(),
        }
    }

    /// Returns the object, or `None` if this is a property.
    pub fn as_object(self) -> Option<Object<'a>> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    /// Returns the property, or `None` if this is an object.
    pub fn as_property(self) -> Option<Property<'a>> {
        if let Self::Property(property) = self { Some(property) } else { None }
    }
}

/// An iterator over the children of an object. The `bool` is `true` if that object is a copy.
#[derive(Clone)]
pub(super) enum Children<'a> {
    Written(Items<'a>, bool),
    Merged(slice::Iter<'a, Child<'a>>, bool),
}

impl<'a> Iterator for Children<'a> {
    type Item = Node<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Node<'a>> {
        match self {
            Self::Written(items, copied) => loop {
                match items.next()? {
                    Item::Property(written) => {
                        return Some(Node::Property(Property { written, expanded: None }));
                    }
                    Item::Object(written) => {
                        return Some(Node::Object(Object {
                            written,
                            merged: None,
                            copied: *copied,
                        }));
                    }
                    _ => {}
                }
            },
            Self::Merged(children, copied) => Some(match children.next()? {
                Child::Property(written, expanded) => {
                    Node::Property(Property { written: *written, expanded: expanded.as_ref() })
                }
                Child::Object(node) => Node::Object(Object::of(node, *copied)),
            }),
        }
    }
}

/// A resolved object.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub(crate) written: ast::Object<'a>,
    merged: Option<&'a Merged<'a>>,
    copied: bool,
}

impl<'a> Object<'a> {
    pub(super) fn of(node: &'a ObjectNode<'a>, is_in_copy: bool) -> Self {
        Self {
            written: node.written,
            merged: node.merged.as_deref(),
            copied: is_in_copy || node.copied,
        }
    }

    /// Returns the class, such as `material`.
    pub fn class(self) -> &'a str {
        self.written.class()
    }

    /// Returns the name, if the object has one.
    pub fn name(self) -> Option<&'a str> {
        self.merged.map_or_else(
            || self.written.name(),
            |merged| Some(merged.name).filter(|name| !name.is_empty()),
        )
    }

    /// Returns the values that follow the name in the header, such as a program's language.
    pub fn values(self) -> impl Iterator<Item = Value<'a>> + Clone {
        values(self.written.values(), self.merged.and_then(|merged| merged.values.as_ref()))
    }

    /// Returns `true` if the object is abstract. Translators skip an abstract object, and its
    /// variables are not replaced.
    pub fn is_abstract(self) -> bool {
        self.written.is_abstract()
    }

    /// Returns `true` if OGRE skips the object because it is abstract. A block of program
    /// parameters is never skipped, because OGRE reads it as part of its parent without checking.
    #[inline]
    pub(crate) fn is_skipped(self) -> bool {
        self.is_abstract()
            && !matches!(self.class_id(), Class::ProgramRef(_) | Class::DefaultParams)
    }

    /// Returns the properties and objects in the block. Inherited properties come first. If the
    /// object sets the same property itself, both are returned.
    pub fn children(self) -> impl Iterator<Item = Node<'a>> + Clone {
        match self.merged {
            Some(merged) => Children::Merged(merged.children.iter(), self.copied),
            None => Children::Written(self.written.block(), self.copied),
        }
    }

    /// Returns the properties in the block.
    pub fn properties(self) -> impl Iterator<Item = Property<'a>> + Clone {
        self.children().filter_map(Node::as_property)
    }

    /// Returns the objects in the block that are not abstract.
    pub fn objects(self) -> impl Iterator<Item = Self> + Clone {
        self.children().filter_map(Node::as_object).filter(|object| !object.is_abstract())
    }

    /// Returns the span of the header. For an inherited child, the span lies in the base.
    pub fn span(self) -> Span {
        self.written.header_span()
    }

    pub(crate) fn class_id(self) -> Class {
        self.written.class_id()
    }

    /// Returns the name of the base that an overlay element copies when it is built, if it has one.
    pub(crate) fn template(self) -> Option<ast::Atom<'a>> {
        let is_element = self.class_id().is_overlay_element();
        let keeps_base = !self.copied && self.merged.is_none_or(|merged| merged.has_template);
        if is_element && keeps_base { self.written.bases().next() } else { None }
    }
}

/// A resolved property.
#[derive(Clone, Copy)]
pub struct Property<'a> {
    pub(crate) written: ast::Property<'a>,
    expanded: Option<&'a Expanded<'a>>,
}

impl<'a> Property<'a> {
    /// Returns the property's name, which is its first word.
    #[inline(always)]
    pub fn name(self) -> &'a str {
        self.written.name().text()
    }

    /// Returns the values, with each variable replaced by its words.
    pub fn values(self) -> impl Iterator<Item = Value<'a>> + Clone {
        values(self.written.plain_values(), self.expanded)
    }

    /// Returns the name, followed by the values.
    pub(crate) fn words(self) -> impl Iterator<Item = &'a str> {
        std::iter::once(self.name()).chain(self.values().map(|value| value.text()))
    }

    pub(crate) fn value(self, index: usize) -> Option<Value<'a>> {
        match self.expanded {
            Some(expanded) => expanded.values.get(index).copied().map(Value),
            None => self
                .written
                .plain_value(index)
                .map(|atom| Value(ExpandedValue { text: atom.text(), atom, set: None })),
        }
    }

    /// Returns the span of the statement as it is written.
    pub fn span(self) -> Span {
        self.written.span()
    }

    #[inline(always)]
    pub(crate) fn collect_words(self, words: &mut SmallVec<[&'a str; 8]>) {
        match self.expanded {
            Some(expanded) => words.extend(expanded.values.iter().map(|value| value.text)),
            None => {
                for atom in self.written.plain_values() {
                    words.push(atom.text());
                }
            }
        }
    }

    /// Returns `true` if a variable failed to expand. The error has already been reported.
    pub(crate) fn is_incomplete(self) -> bool {
        self.expanded.is_some_and(|expanded| expanded.incomplete)
    }

    /// Returns the index of the value that represents a colon and the words after it, if there is
    /// one.
    pub(crate) fn colon(self) -> Option<usize> {
        self.expanded?.values.iter().position(|value| value.atom.kind() == TokenKind::Colon)
    }

    /// Returns `true` if the statement is a single word. OGRE does not treat that as a property.
    pub(crate) fn is_bare(self) -> bool {
        self.written.plain_values().len() == 0
    }
}

fn values<'a>(
    written: impl Iterator<Item = ast::Atom<'a>> + Clone,
    expanded: Option<&'a Expanded<'a>>,
) -> impl Iterator<Item = Value<'a>> + Clone {
    let written = written.take(if expanded.is_some() { 0 } else { usize::MAX });
    let expanded = expanded.map_or(&[][..], |expanded| &expanded.values).iter().copied();
    written
        .map(|atom| ExpandedValue { text: atom.text(), atom, set: None })
        .chain(expanded)
        .map(Value)
}

/// One word of a resolved property or header.
#[derive(Clone, Copy)]
pub struct Value<'a>(ExpandedValue<'a>);

impl<'a> Value<'a> {
    /// Returns the text, without quotation marks.
    pub fn text(self) -> &'a str {
        self.0.text
    }

    /// Returns the span of the word in the statement, or of the variable that produced the word.
    pub fn span(self) -> Span {
        self.0.atom.span()
    }

    /// Returns the `set` statement that contains the word, if the word came from one.
    pub fn assignment(self) -> Option<ast::Assignment<'a>> {
        self.0.set
    }

    /// Returns the place where the word itself is written, or `None` if it came from a preset.
    pub(crate) fn word(self) -> Option<ast::Word> {
        match self.0.set {
            Some(set) => ast::Word::in_value(set, self.0.text),
            None => (!self.0.atom.is_variable()).then(|| ast::Word::of(self.0.atom)),
        }
    }

    /// Returns the token in the statement, which is either the word or the variable that produced
    /// it.
    pub(crate) fn atom(self) -> ast::Atom<'a> {
        self.0.atom
    }
}

impl fmt::Debug for Object<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?} ", self.class(), self.name())?;
        f.debug_list().entries(self.children()).finish()
    }
}

impl fmt::Debug for Property<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.name())?;
        f.debug_list().entries(self.values()).finish()
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text().fmt(f)
    }
}

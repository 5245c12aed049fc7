//! A script's blocks, for an outline and for folding.

use super::document::Document;
use crate::Span;
use crate::base::class::Class;
use crate::compiler::ast::own_name;
use crate::compiler::ast::{Item, Items, Object};
use crate::compiler::json::Places;
use crate::compiler::syntax::TokenKind;
use crate::names::{Kind, kind_of};

/// The maximum depth of an outline. Editors show no more, and JSON readers reject deeper nesting.
const MAX_DEPTH: usize = 32;

pub(crate) struct Symbol {
    /// The object's name, or its header if it has no name.
    pub(crate) name: String,
    pub(crate) class: String,
    pub(crate) kind: Kind,
    pub(crate) whole: Span,
    pub(crate) name_span: Span,
    pub(crate) children: Vec<Symbol>,
}

fn symbols(items: Items<'_>, depth: usize) -> Vec<Symbol> {
    let symbol = |item| match item {
        Item::Object(object) => {
            let own = own_name(object).filter(|(name, _)| !name.trim().is_empty());
            let header = || (object.header_span().text().to_owned(), object.header_span());
            let (name, name_span) =
                own.map_or_else(header, |(name, word)| (name.to_owned(), word.span));
            let children = symbols(object.block(), depth + 1);
            let (class, kind) = (object.class().to_owned(), kind_of(object.class_id()));
            Some(Symbol { name, class, kind, whole: object.span(), name_span, children })
        }
        Item::Assignment(set) => Some(Symbol {
            name: set.name().to_owned(),
            class: set.value().text().to_owned(),
            kind: Kind::Variable,
            whole: set.span(),
            name_span: set.span().find_word(set.name())?,
            children: Vec::new(),
        }),
        _ => None,
    };
    items.take_while(|_| depth < MAX_DEPTH).filter_map(symbol).collect()
}

impl Document<'_> {
    pub(crate) fn symbols(&self) -> Vec<Symbol> {
        if !self.file.is_json() {
            return symbols(self.script.top_level(), 0);
        }
        let places = Places::of(self.source());
        let datablocks = places.iter().flat_map(Places::datablocks);
        let symbol = |(name, span): (&str, Span)| Symbol {
            name: name.to_owned(),
            class: Class::Datablock.word().to_owned(),
            kind: kind_of(Class::Datablock),
            whole: span.clone(),
            name_span: span,
            children: Vec::new(),
        };
        datablocks.filter(|(name, _)| !name.trim().is_empty()).map(symbol).collect()
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = Span> {
        self.script.objects().flat_map(Object::descendants).map(Object::span)
    }

    /// Returns the span of each block comment, and of each run of lines that contain only a
    /// comment.
    pub(crate) fn comments(&self) -> Vec<Span> {
        let (mut all, mut is_in_run) = (Vec::<Span>::new(), false);
        for token in self.script.syntax().root().tokens() {
            let is_line = token.kind() == TokenKind::LineComment && token.span().is_first_on_line();
            match (token.kind(), all.last_mut()) {
                (TokenKind::Whitespace | TokenKind::Newline, _) => continue,
                (_, Some(run)) if is_line && is_in_run => *run = run.through(&token.span()),
                (kind, _) if is_line || kind == TokenKind::BlockComment => all.push(token.span()),
                _ => {}
            }
            is_in_run = is_line;
        }
        all
    }
}

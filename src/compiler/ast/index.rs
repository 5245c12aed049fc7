//! A single pass that interprets each object's header, and finds the subtrees that the resolver can
//! share because they need no changes.

use super::globals::Globals;
use super::{Extensions, Script, is_keyword};
use crate::Dialect;
use crate::base::class::Class;
use crate::compiler::syntax::tree::{RawToken, Statement, Storage};
use crate::compiler::syntax::{Grammar, NodeKind, TokenKind};

pub(super) const ABSTRACT: u8 = 1;
pub(super) const NAMED: u8 = 1 << 1;
/// The object is a font or overlay without a class word, so its first word is its name.
pub(super) const CLASSLESS: u8 = 1 << 2;
pub(super) const SETS_VARIABLES: u8 = 1 << 3;
/// This flag and the next are also set on every ancestor of an object that has them.
pub(super) const INHERITS: u8 = 1 << 4;
pub(super) const NEEDS_EXPANDING: u8 = 1 << 5;
/// The header has more tokens after the name.
pub(super) const LONG_HEADER: u8 = 1 << 6;

#[derive(Clone, Copy)]
pub(super) struct Facts {
    pub(super) class: Class,
    pub(super) flags: u8,
}

/// Fills in the script's facts. Returns the indices of the statements that the lints must check.
pub(super) fn build(script: &mut Script, extensions: &dyn Extensions) -> Vec<u32> {
    let tree = script.tree.storage();
    let bytes = tree.source.text().as_bytes();
    let classless = classless_class(tree.source.name(), script.dialect);
    let mut indexer = Indexer {
        tree,
        dialect: script.dialect,
        classless,
        extensions,
        facts: vec![Facts { class: Class::Other, flags: 0 }; tree.statements.len()],
    };
    let (mut statements_to_lint, mut globals) = (Vec::new(), Vec::new());
    for (statement, index) in tree.statements.iter().zip(0..) {
        let is_top_level = tree.statements.get(statement.parent as usize).is_none();
        let is_plain_property = statement.kind == NodeKind::Property
            && !(is_top_level || statement.has_special_tokens)
            && statement.header_end - statement.first_token > 1;
        if is_plain_property {
            // A line that starts with `<` may be the marker of a merge conflict.
            if bytes[tree.tokens[statement.first_token as usize].start as usize] == b'<' {
                statements_to_lint.push(index);
            }
            continue;
        }
        let header = tree.header(statement);
        let starts_with = |symbol| move |token: &RawToken| bytes[token.start as usize] == symbol;
        let needs_lint = match statement.kind {
            NodeKind::Property => true,
            NodeKind::Object => {
                let facts = match tree.grammar {
                    Grammar::Script => indexer.object(statement, header),
                    _ => line_object(tree, header),
                };
                indexer.facts[index as usize] = facts;
                facts.class == Class::Other
                    || tree.grammar.reads_lines()
                    || facts.flags & CLASSLESS != 0
                    || header[1..].iter().any(starts_with(b':'))
            }
            NodeKind::Assignment => {
                match indexer.facts.get_mut(statement.parent as usize) {
                    Some(parent) => parent.flags |= SETS_VARIABLES,
                    None => globals.push(index),
                }
                true
            }
            _ => false,
        };
        if needs_lint {
            statements_to_lint.push(index);
        }
        // OGRE reads a nested import as a property, whose values are two of the three operands.
        let is_import = statement.kind == NodeKind::Import;
        if is_import && (is_top_level || tree.grammar.reads_lines()) {
            script.imports.push(index);
        }
        script.has_nodes |= matches!(statement.kind, NodeKind::Property | NodeKind::Object);
        if statement.has_special_tokens || is_import {
            script.needs_resolving = true;
            if matches!(statement.kind, NodeKind::Property | NodeKind::Object) || is_import {
                indexer.mark_with_ancestors(index, statement, header);
            }
        }
    }
    script.facts = indexer.facts;
    script.globals = Globals::new(script, &globals);
    statements_to_lint
}

/// Returns the class that the file's extension implies for a top-level object with no known class.
fn classless_class(file: &str, dialect: Dialect) -> Option<Class> {
    if !dialect.compiles_fonts_and_overlays() {
        return None;
    }
    let extension = file.rsplit_once('.')?.1;
    let classes = [("fontdef", Class::Font), ("overlay", Class::Overlay)];
    classes
        .into_iter()
        .find_map(|(known, class)| known.eq_ignore_ascii_case(extension).then_some(class))
}

/// Interprets a header that one of the line-based grammars parsed. Such headers have only a few
/// forms.
fn line_object(tree: &Storage, header: &[RawToken]) -> Facts {
    let own_class = if tree.grammar == Grammar::FontLines { Class::Font } else { Class::Overlay };
    match header {
        [_name] => Facts { class: own_class, flags: CLASSLESS },
        [word, _name] if tree.text(word).eq_ignore_ascii_case(own_class.word()) => {
            Facts { class: own_class, flags: NAMED }
        }
        _ => Facts { class: Class::OldElement, flags: NAMED | LONG_HEADER },
    }
}

struct Indexer<'a> {
    tree: &'a Storage,
    dialect: Dialect,
    classless: Option<Class>,
    extensions: &'a dyn Extensions,
    facts: Vec<Facts>,
}

impl Indexer<'_> {
    fn object(&self, statement: &Statement, header: &[RawToken]) -> Facts {
        let first = self.tree.text(&header[0]);
        let (mut flags, header, word) = match (first, header) {
            ("abstract", [_, rest @ ..]) => {
                (ABSTRACT, rest, rest.first().map_or("", |class| self.tree.text(class)))
            }
            _ => (0, header, first),
        };
        let mut class = self.in_dialect(Class::of(word));
        let parent = self.tree.statements.get(statement.parent as usize);
        if let (Class::Other, Some(implied), None) = (class, self.classless, parent)
            && !(word.is_empty()
                || is_keyword(word, self.dialect)
                || self.extensions.is_class(word))
        {
            (class, flags) = (implied, flags | CLASSLESS);
        }
        let has_name = header.get(1).is_some_and(|token| match token.kind {
            TokenKind::Variable => self.dialect.variable_can_be_name(),
            kind => kind != TokenKind::Colon,
        });
        let parent_class = || parent.and_then(|parent| self.class_word(parent));
        let is_named = has_name
            && !self.takes_no_name(class, statement)
            && !self.extensions.takes_no_name(word, &parent_class);
        if is_named {
            flags |= NAMED;
        }
        if header.len() > 1 + usize::from(is_named) {
            flags |= LONG_HEADER;
        }
        Facts { class, flags }
    }

    fn class_word(&self, object: &Statement) -> Option<&str> {
        self.tree
            .header(object)
            .iter()
            .take(2)
            .map(|token| self.tree.text(token))
            .find(|&word| word != "abstract")
    }

    fn in_dialect(&self, class: Class) -> Class {
        if class.dialects().contains(self.dialect) { class } else { Class::Other }
    }

    /// Returns `true` if the word after the class is a type rather than a name, as in
    /// `emitter Box`.
    fn takes_no_name(&self, class: Class, statement: &Statement) -> bool {
        let Some(homes) = class.unnamed_within(self.dialect) else { return false };
        let parent = |index: &u32| Some(self.tree.statements.get(*index as usize)?.parent);
        std::iter::successors(Some(statement.parent), parent)
            .filter_map(|index| self.class_by_word(index as usize))
            .any(|ancestor| homes.contains(&ancestor))
    }

    /// Returns the class that an ancestor's first word names, even if the dialect no longer builds
    /// that class. OGRE also looks only at the word here.
    fn class_by_word(&self, index: usize) -> Option<Class> {
        match self.facts.get(index)?.class {
            Class::Other => self.class_word(&self.tree.statements[index]).map(Class::of),
            class => Some(class),
        }
    }

    fn mark_with_ancestors(&mut self, mut index: u32, statement: &Statement, header: &[RawToken]) {
        let has = |kind| header.iter().any(|token| token.kind == kind);
        let flags = match statement.kind {
            NodeKind::Object => {
                (if has(TokenKind::Colon) { INHERITS } else { 0 })
                    | (if has(TokenKind::Variable) { NEEDS_EXPANDING } else { 0 })
            }
            _ => NEEDS_EXPANDING,
        };
        while let Some(facts) =
            self.facts.get_mut(index as usize).filter(|facts| facts.flags & flags != flags)
        {
            facts.flags |= flags;
            index = self.tree.statements[index as usize].parent;
        }
    }
}

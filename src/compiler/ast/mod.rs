//! A script as it is written, before its imports, inheritance and variables are resolved.
//!
//! The types here are `Copy` views of the [`SyntaxTree`]; there is no second tree.
//!
//! ```
//! use ogre_script::Compiler;
//! use ogre_script::ast::Item;
//!
//! let script = Compiler::default().parse("abstract pass Lit : Base { diffuse $tint }");
//! let Some(Item::Object(pass)) = script.items().next() else { unreachable!() };
//! assert_eq!((pass.class(), pass.name(), pass.is_abstract()), ("pass", Some("Lit"), true));
//! assert_eq!(pass.bases().next().unwrap().text(), "Base");
//! let Some(Item::Property(diffuse)) = pass.items().next() else { unreachable!() };
//! assert!(diffuse.values().all(|value| value.is_variable()));
//! ```

mod editing;
mod globals;
mod header;
mod index;
pub(crate) mod keyword;
mod lint;
mod object;
mod statements;
mod surroundings;
mod word;

use std::fmt;

pub(crate) use header::{element, own_name};
pub(crate) use keyword::{is_keyword, is_keyword_in_any_dialect};
pub use object::{Item, Object};
pub(crate) use object::{Items, ObjectId};
pub use statements::{Assignment, Atom, Import, Property};

pub(crate) use word::Word;

use crate::base::class::Class;
use crate::base::diagnostic::Sink;
use crate::compiler::syntax::tree::Storage;
use crate::compiler::syntax::{Grammar, SyntaxTree};
use crate::{Diagnostic, Dialect, Limits, Source};
use globals::Globals;
use index::Facts;

/// The classes and rules that an application adds to the language.
pub(crate) trait Extensions {
    fn is_class(&self, word: &str) -> bool;
    /// Returns `true` if objects of this class, and everything in them, are kept as written.
    fn keeps(&self, word: &str) -> bool;
    fn classes(&self) -> Vec<&str>;
    fn takes_no_name<'a>(&self, class: &str, parent: &dyn Fn() -> Option<&'a str>) -> bool;
}

/// A parsed script, as returned by [`Compiler::parse`](crate::Compiler::parse).
pub struct Script {
    tree: SyntaxTree,
    dialect: Dialect,
    /// The class and flags of each statement, by its index.
    facts: Vec<Facts>,
    /// Whether there is any import, base or variable.
    needs_resolving: bool,
    /// Whether there is any object or property.
    has_nodes: bool,
    /// The indices of the statements that import a file.
    imports: Vec<u32>,
    globals: Globals,
    diagnostics: Vec<Diagnostic>,
}

impl Script {
    pub(crate) fn new(
        tree: SyntaxTree,
        dialect: Dialect,
        limits: &Limits,
        extensions: &dyn Extensions,
    ) -> Self {
        let mut script = Self {
            tree,
            dialect,
            facts: Vec::new(),
            needs_resolving: false,
            has_nodes: false,
            imports: Vec::new(),
            globals: Globals::default(),
            diagnostics: Vec::new(),
        };
        let statements_to_lint = index::build(&mut script, extensions);
        let mut sink = Sink::new(limits);
        sink.extend(script.tree.diagnostics().iter().cloned());
        lint::check(&script, &statements_to_lint, extensions, &mut sink);
        script.diagnostics = sink.into_vec();
        script
    }

    /// Returns the concrete syntax tree that the script is a view of.
    pub fn syntax(&self) -> &SyntaxTree {
        &self.tree
    }

    /// Returns the script's name and text.
    pub fn source(&self) -> &Source {
        self.tree.source()
    }

    /// Returns the top-level statements, in order.
    pub fn items(&self) -> impl Iterator<Item = Item<'_>> + Clone {
        self.top_level()
    }

    pub(crate) fn grammar(&self) -> Grammar {
        self.storage().grammar
    }

    pub(crate) fn top_level(&self) -> Items<'_> {
        Items::new(self, None)
    }

    pub(crate) fn imports(&self) -> impl ExactSizeIterator<Item = Import<'_>> {
        let statements = &self.storage().statements;
        let import = |&index: &u32| Import { script: self, statement: &statements[index as usize] };
        self.imports.iter().map(import)
    }

    pub(crate) fn has_nodes(&self) -> bool {
        self.has_nodes
    }

    pub(crate) fn objects(&self) -> impl Iterator<Item = Object<'_>> {
        self.top_level().filter_map(|item| match item {
            Item::Object(object) => Some(object),
            _ => None,
        })
    }

    /// Returns `true` if the file seems to be some other kind of text. Its top level then has lines
    /// that OGRE ignores, and nothing that OGRE recognises.
    pub(crate) fn is_other_text(&self) -> bool {
        let is_known = |item: Item<'_>| match item {
            Item::Object(object) => {
                object.class_id() != Class::Other
                    || object.is_abstract()
                    || is_keyword_in_any_dialect(object.class())
            }
            Item::Import(_) | Item::Assignment(_) => true,
            Item::Property(_) => false,
        };
        let is_line_of_text =
            |item| matches!(item, Item::Property(line) if line.plain_values().len() > 0);
        !self.top_level().any(is_known) && self.top_level().any(is_line_of_text)
    }

    /// Returns the number of bytes of memory that the script uses, not counting its source.
    pub(crate) fn footprint(&self) -> usize {
        let diagnostics: usize = self.diagnostics.iter().map(Diagnostic::footprint).sum();
        let facts = self.facts.len() * size_of::<Facts>();
        // The concrete tree has its own copy of most diagnostics.
        self.storage().footprint() + facts + self.globals.footprint() + 2 * diagnostics
    }

    /// Returns the top-level objects that can only be used as bases.
    pub(crate) fn templates(&self) -> impl Iterator<Item = Object<'_>> {
        self.objects().filter(|object| object.is_abstract() || object.class_id().is_nested())
    }

    /// Returns the problems that can be found in this file alone. Consequences have not been folded
    /// into their causes yet.
    pub(crate) fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    pub(crate) fn needs_resolving(&self) -> bool {
        self.needs_resolving
    }

    /// Returns the size of the script, in the units of the growth limit.
    pub(crate) fn size(&self) -> usize {
        statements::size(self.facts.len(), self.source().text().len())
    }

    fn storage(&self) -> &Storage {
        self.tree.storage()
    }
}

impl fmt::Debug for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Script").field("source", self.source()).finish_non_exhaustive()
    }
}

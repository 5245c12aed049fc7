//! Hooks into the steps of a compilation.
//!
//! ```
//! use ogre_script::listener::{Listener, ResourceName};
//! use ogre_script::model::ResourceKind;
//!
//! struct HighResolution;
//!
//! impl Listener for HighResolution {
//!     fn rename(&self, resource: &ResourceName<'_>) -> Option<String> {
//!         (resource.kind() == ResourceKind::Texture).then(|| format!("4k/{}", resource.name()))
//!     }
//! }
//!
//! let compiler = ogre_script::Compiler::builder().listener(HighResolution).build();
//! let text = "material M { technique { pass { texture_unit { texture a.png } } } }";
//! let compiled = compiler.compile_source(text);
//! assert_eq!(compiled.definitions()[0].references().next().unwrap().name(), "4k/a.png");
//! ```

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::compiler::model::{Definition, ResourceKind};
use crate::compiler::resolve;
use crate::compiler::syntax::SyntaxTree;
use crate::{Diagnostic, Span};

/// Observes or influences a compilation. Every method is optional.
///
/// Listeners are called on one thread, in the order in which they were added, and they see the
/// scripts in load order. To read the data that a listener has collected, wrap it in an `Arc` and
/// keep a clone.
pub trait Listener: Send + Sync {
    /// Supplies the text of an imported file, overriding the loaders. The first listener that
    /// returns `Some` wins.
    fn import(&self, _file: &ResourceName<'_>) -> Option<String> {
        None
    }

    /// Called with a file's concrete syntax tree, before the abstract tree is built. A compilation
    /// parses each file at most once.
    fn parsed(&self, _tree: &SyntaxTree) {}

    /// Returns `true` if the word after this class is a value rather than a name, as in
    /// `emitter Box`.
    fn takes_no_name(&self, _header: &Header<'_>) -> bool {
        false
    }

    /// Called with each resolved script. Return `Break` to prevent the script from being
    /// translated.
    fn resolved(&self, _file: resolve::File<'_>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Returns a replacement for the name of a texture, material, program or other resource that a
    /// script refers to. Each listener receives the name as the previous listener left it.
    fn rename(&self, _resource: &ResourceName<'_>) -> Option<String> {
        None
    }

    /// Called with each definition when it is built.
    fn definition(&self, _definition: &Definition) {}

    /// Called with each diagnostic, after all of them have been found and those with the same cause
    /// have been merged.
    fn diagnostic(&self, _diagnostic: &Diagnostic) {}
}

impl<L: Listener + ?Sized> Listener for Arc<L> {
    fn import(&self, file: &ResourceName<'_>) -> Option<String> {
        L::import(self, file)
    }

    fn parsed(&self, tree: &SyntaxTree) {
        L::parsed(self, tree);
    }

    fn takes_no_name(&self, header: &Header<'_>) -> bool {
        L::takes_no_name(self, header)
    }

    fn resolved(&self, file: resolve::File<'_>) -> ControlFlow<()> {
        L::resolved(self, file)
    }

    fn rename(&self, resource: &ResourceName<'_>) -> Option<String> {
        L::rename(self, resource)
    }

    fn definition(&self, definition: &Definition) {
        L::definition(self, definition);
    }

    fn diagnostic(&self, diagnostic: &Diagnostic) {
        L::diagnostic(self, diagnostic);
    }
}

/// A name that a script uses for a file or a definition.
#[derive(Clone, Copy, Debug)]
pub struct ResourceName<'a> {
    pub(crate) kind: ResourceKind,
    pub(crate) name: &'a str,
    pub(crate) span: &'a Span,
}

impl<'a> ResourceName<'a> {
    /// Returns the kind of resource that the name refers to.
    pub fn kind(&self) -> ResourceKind {
        self.kind
    }

    /// Returns the name.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// Returns the location of the name in the script.
    pub fn span(&self) -> &'a Span {
        self.span
    }
}

/// The start of an object's header.
#[derive(Clone, Copy, Debug)]
pub struct Header<'a> {
    pub(crate) class: &'a str,
    pub(crate) parent: Option<&'a str>,
}

impl<'a> Header<'a> {
    /// Returns the object's class.
    pub fn class(&self) -> &'a str {
        self.class
    }

    /// Returns the class of the enclosing object, or `None` at the top level.
    pub fn parent(&self) -> Option<&'a str> {
        self.parent
    }
}

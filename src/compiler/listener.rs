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

/// Watches or steers a compilation. Every method is optional.
///
/// Listeners are called in the order in which they were added, on one thread, in load order.
/// To read what one has gathered, add it in an `Arc` and keep a clone.
pub trait Listener: Send + Sync {
    /// The text of an imported file, in place of the loaders'. The first listener to give one wins.
    fn import(&self, _file: &ResourceName<'_>) -> Option<String> {
        None
    }

    /// Sees a file's syntax tree before it is converted. A compilation parses each file once at
    /// most.
    fn parsed(&self, _tree: &SyntaxTree) {}

    /// Whether the word after this class is a value rather than a name, as in `emitter Box`.
    fn takes_no_name(&self, _header: &Header<'_>) -> bool {
        false
    }

    /// Sees a resolved script. `Break` keeps it from being translated.
    fn resolved(&self, _file: resolve::File<'_>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Another name for a texture, material, program or other resource that a script refers to.
    /// Each listener sees the name that the one before it gave.
    fn rename(&self, _resource: &ResourceName<'_>) -> Option<String> {
        None
    }

    /// Hears of each definition as it is built.
    fn definition(&self, _definition: &Definition) {}

    /// Hears each diagnostic, once all are known and each cause has only one.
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
    /// What the name stands for.
    pub fn kind(&self) -> ResourceKind {
        self.kind
    }

    /// The name.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// Where it is written.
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
    /// The object's class.
    pub fn class(&self) -> &'a str {
        self.class
    }

    /// The class of the object around it.
    pub fn parent(&self) -> Option<&'a str> {
        self.parent
    }
}

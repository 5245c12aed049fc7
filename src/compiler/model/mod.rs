//! The typed data that scripts compile to.
//!
//! Every type has OGRE's defaults as its `Default`, and a getter for each property, named as in
//! scripts. A material, and all that is inside one, has setters too. Equality ignores where things
//! were written. Most types also implement
//! [`Properties`](crate::Properties), to get and set properties by name.
//!
//! ```
//! use ogre_script::model::{Colour, CullHardware, Material, Pass, Technique};
//!
//! let mut pass = Pass::default();
//! pass.set_diffuse(Colour::new(1.0, 0.0, 0.0, 1.0));
//! pass.set_cull_hardware(CullHardware::None);
//! let mut technique = Technique::default();
//! technique.passes_mut().push(pass);
//! let mut material = Material::default();
//! material.set_name("Red");
//! material.techniques_mut().push(technique);
//!
//! let text = "material Red { technique { pass { diffuse 1 0 0 \n cull_hardware none } } }";
//! let compiled = ogre_script::Compiler::default().compile_source(text);
//! assert_eq!(compiled.material("Red"), Some(&material));
//! ```

#[macro_use]
pub(crate) mod declare;

mod compositor;
mod definition;
mod font;
#[cfg(test)]
mod keyword_tests;
pub(crate) mod material;
pub mod next;
mod particle;
pub(crate) mod program;
mod rare;
mod references;
mod support;
mod ui;
mod untyped;

pub use compositor::*;
pub use definition::Definition;
pub(crate) use definition::with_any;
pub use font::*;
pub use material::*;
pub use particle::*;
pub use program::*;
pub use references::Reference;
pub(crate) use support::Origin;
pub use ui::*;
pub use untyped::{PluginBlock, PluginProperty, Untyped};

pub use crate::base::class::{ProgramSlot, ProgramType};
pub use crate::base::text::values::{Angle, Colour};
pub use crate::compiler::dictionary::ResourceKind;

/// What the tables are written with.
mod prelude {
    pub(super) use super::rare::{Rare, Usual};
    pub(super) use super::support::{Origin, Transient, upsert};
    pub(super) use super::{Angle, Colour, ResourceKind, Untyped};
    pub(super) use crate::Dialect;
    pub(super) use crate::base::diagnostic::{Quoted, code};
    pub(super) use crate::base::dialect::{CLASSIC, NEXT, OGRE_1_10, OGRE_14};
    pub(super) use crate::compiler::dictionary::Link;
    pub(super) use crate::compiler::dictionary::args::{Args, Step, Stop};
    pub(super) use crate::compiler::dictionary::field::Field;
    pub(super) use crate::compiler::dictionary::lines::Lines;
    pub(super) use crate::compiler::dictionary::rewrite::Rewrite;
    pub(super) use crate::compiler::dictionary::shape::Shape::{
        self, Bool, Choice, Integer, Optional, Real, Repeated, Sequence, Text, Words,
    };
}

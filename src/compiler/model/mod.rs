//! The typed data that scripts compile to.
//!
//! Every type has OGRE's defaults as its `Default`, and has a getter for each property, named as in
//! scripts. A material and the types inside it also have setters. Equality ignores where things
//! were written. Most types also implement [`Properties`](crate::Properties), which gets and sets
//! properties by name.
//!
//! ```
//! use ogre_script::model::{Material, Pass, SceneBlend, TextureUnit};
//!
//! let mut pass = Pass::default().with_unit(TextureUnit::showing("glass.png"));
//! pass.set_scene_blend(SceneBlend::ALPHA_BLEND);
//! let material = Material::new("Glass").with_pass(pass);
//!
//! let text = "material Glass { technique { pass {
//!     scene_blend alpha_blend
//!     texture_unit { texture glass.png }
//! } } }";
//! let compiled = ogre_script::Compiler::default().compile_source(text);
//! assert_eq!(compiled.material("Glass"), Some(&material));
//! ```

#[macro_use]
pub(crate) mod declare;

#[cfg(feature = "json")]
pub(crate) mod cache;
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

/// The imports that the `model!` declarations and their functions share.
mod prelude {
    pub(super) use super::rare::{Rare, StaticDefault};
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

//! The macros that declare the model, so that each property is declared once.
//!
//! | File | Macro | Makes |
//! |---|---|---|
//! | `words.rs` | `words!` | An enumeration whose variants are script words |
//! | `cached.rs` | `cached!` | The exact form of a type for serde |
//! | `record.rs` | `record!` | A struct with private fields, accessors, defaults and JSON |
//! | `rows.rs` | `model!` | A record, and a dictionary with a row for each property |
//!
//! # One row, and what it expands to
//!
//! ```text
//! model! {
//!     pub struct Pass("pass") with setters {
//!         properties {
//!             /// The width of lines, in pixels.
//!             line_width: f32 = 1.0 => only(OGRE_14);
//!         }
//!     }
//! }
//! ```
//!
//! ```text
//! pub struct Pass { line_width: f32 }
//!
//! impl Default for Pass {
//!     fn default() -> Self { Self { line_width: 1.0 } }
//! }
//!
//! impl Pass {
//!     pub fn line_width(&self) -> f32 { self.line_width }
//!     pub fn set_line_width(&mut self, value: f32) { self.line_width = value; }
//! }
//!
//! // In the dictionary that `impl Properties for Pass` gives:
//! Parameter {
//!     declaration: Declaration::new("line_width", " The width of lines, in pixels.", f32::SHAPE),
//!     access: Access::Functions {
//!         applies: None,
//!         read: |pass, args| args.assign(&mut pass.line_width),
//!         write: |pass, lines| _ = lines.put(&pass.line_width),
//!         clear: |pass, _| pass.line_width = 1.0,
//!         links: None,
//!     },
//! }
//! .only(OGRE_14)
//! ```
//!
//! After its default, a row can have its own `read:`, `write:`, `clear:` and `shape:`, in that
//! order and each after a comma. Any of the modifiers at the end of `dictionary/parameter.rs` can
//! follow `=>`, such as `keyword("type")` or `mentions(ResourceKind::Texture)`.
//!
//! # The type of a field
//!
//! A field's type is written as one token tree, which also determines the accessors. Only a
//! material and the types inside it are declared `with setters`. Other types have only getters.
//!
//! | Type | Stored as | Accessors |
//! |---|---|---|
//! | `str`, `Link`, `(Option<str>)`, `(Option<Link>)` | a string | `&str` in and out |
//! | `[str]`, `[Link]` | a list of strings | iterators in and out |
//! | `[T]` | `Vec<T>` | a slice, and `_mut` |
//! | `(&T)`, `(Option<&T>)`, `(Option<Box<T>>)` | by value | a reference, and `_mut` or `set_` |
//! | `(rare T)`, where `T: StaticDefault` | out of line, once it is set | those of `T` |
//! | `{T}` | `T` | none |
//! | anything else | itself | by value |
//!
//! A `Link` is the name of a file or a definition, together with the place where it is written.

#[macro_use]
mod cached;
mod parts;
#[macro_use]
mod record;
#[macro_use]
mod rows;
#[macro_use]
mod words;

pub(crate) use parts::{Holds, Rows, Table};

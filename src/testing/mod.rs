//! [`proptest`] strategies for testing any tool that reads OGRE scripts.
//! Needs the feature `proptest`.
//!
//! | Strategy | Gives |
//! |---|---|
//! | [`scripts`] | Text with valid syntax and no meaning |
//! | [`layouts`] | Ways to respace and comment a script without changing what it says |
//! | [`definitions`], [`materials`] | Valid typed definitions, drawn from the dictionaries |
//! | [`projects`] | Several files with imports, bases, variables and shared resources |
//! | [`mistakes`] | A valid script with one mistake planted in it |
//!
//! A failing case shrinks first by dropping files, statements and comments, and then by simplifying
//! values. The values that a seed generates may change in any release.
//!
//! ```
//! use ogre_script::{Compiler, Dialect, testing, write};
//! use proptest::prelude::*;
//!
//! let cases = (testing::definitions(Dialect::V14), testing::layouts());
//! proptest!(ProptestConfig::with_cases(8), |((definitions, layout) in cases)| {
//!     let (text, _) = write::script(&definitions, Dialect::V14);
//!     let compiled = Compiler::default().compile_source(layout.apply(&text).as_str());
//!     prop_assert_eq!(compiled.definitions(), definitions);
//! });
//! ```

mod definitions;
mod draft;
mod kinds;
mod layout;
mod mistakes;
mod next;
mod objects;
mod project;
mod scripts;
mod sketch;
mod sketching;
mod values;
mod walk;

pub use definitions::{definitions, materials};
pub use layout::{Layout, layouts};
pub use mistakes::{Mistake, mistakes};
pub use project::{Project, projects};
pub use scripts::scripts;

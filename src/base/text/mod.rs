//! Values and strings as OGRE reads and writes them, whatever the locale.
//!
//! This module is the equivalent of OGRE's `StringConverter`, and of the parts of its `StringUtil`
//! that `std` lacks.
//!
//! ```
//! use ogre_script::{model::Colour, text};
//!
//! assert_eq!(text::parse::<bool>("Yes"), Some(true));
//! assert_eq!(text::parse::<f32>("0.5f"), Some(0.5));
//! assert_eq!(text::parse::<Colour>("1 0 0"), Some(Colour::new(1.0, 0.0, 0.0, 1.0)));
//! assert_eq!(text::format(&[1.0 / 3.0, 2.5e-7]), "0.333333 2.5e-07");
//! assert!(text::wildcard_match("Wall/*", "Wall/Brick"));
//! ```
//!
//! | OGRE | Rust |
//! |---|---|
//! | `StringConverter::parse`, `parseReal`, ... | [`parse`], with `unwrap_or` for the default |
//! | `StringConverter::toString` | [`format()`] |
//! | `StringConverter::isNumber` | [`is_number`] |
//! | `StringUtil::match` | [`wildcard_match`]; to ignore case, pass both in lower case |
//! | `StringUtil::tokenise` | [`split_quoted`] |
//! | `StringUtil::standardisePath` | [`standardise_path`] |
//! | `splitFilename`, `splitBaseFilename`, `splitFullFilename` | [`split_path`] |
//! | `StringUtil::split` | [`str::split_ascii_whitespace`], or [`str::split`] minus empty parts |
//! | `StringUtil::trim` | [`str::trim`], [`str::trim_start`], [`str::trim_end`] |
//! | `toLowerCase`, `toUpperCase` | [`str::to_ascii_lowercase`], [`str::to_ascii_uppercase`] |
//! | `startsWith`, `endsWith` | [`str::starts_with`], [`str::ends_with`], in lower case |
//! | `replaceAll` | [`str::replace`] |
//! | `StringUtil::format` | [`format!`] |

mod convert;
pub(crate) mod number;
mod patterns;
mod strings;
pub(crate) mod values;

pub use convert::{Convert, format, parse};
pub use number::is_number;
pub(crate) use patterns::Patterns;
pub use strings::{PathParts, split_path, split_quoted, standardise_path, wildcard_match};
pub use values::Quaternion;
pub(crate) use values::{Angle, Colour};

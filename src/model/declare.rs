//! The macros that declare the model, so that each property is spelt once.
//!
//! A field's type is one token tree, which also chooses its accessors:
//!
//! | Type | Stored as | Accessors |
//! |---|---|---|
//! | `str`, `Link`, `(Option<str>)`, `(Option<Link>)` | a string | `&str` in and out |
//! | `[str]`, `[Link]` | a list of strings | iterators in and out |
//! | `[T]` | `Vec<T>` | a slice, and `_mut` |
//! | `(&T)`, `(Option<&T>)`, `(Option<Box<T>>)` | by value | a reference, and `_mut` or `set_` |
//! | `{T}` | `T` | none |
//! | anything else | itself | by value |

use crate::dictionary::Parameter;

/// An object that has, or may have, a part with rows of its own. Every object holds itself.
pub(crate) trait Holds<Part> {
    const ALWAYS: bool;
    fn part(&self) -> Option<&Part>;
    fn part_mut(&mut self) -> Option<&mut Part>;
}

/// The rows of a part, for use in the dictionary of `T`.
pub(crate) trait Rows<T: 'static> {
    /// Whether the rows take any text, unless they say otherwise.
    const LOOSE: bool;
    const ROWS: &'static [Parameter<T>];
}

/// An enumeration whose variants are script words.
macro_rules! words {
    ($($(#[$attribute:meta])* pub enum $name:ident { $($variant:ident = $word:literal),* $(,)? })*) => {$(
        words!(@bare $(#[$attribute])* pub enum $name { $($variant = $word),* });

        impl $crate::dictionary::field::Field for $name {
            const SHAPE: $crate::dictionary::shape::Shape = $crate::dictionary::shape::Shape::Words(Self::WORDS);

            #[inline]
            fn take(args: &mut $crate::dictionary::args::Args<'_>) -> $crate::dictionary::args::Step<Self> {
                Self::from_word(args.word(&Self::SHAPE)?).ok_or_else(|| args.invalid(&Self::SHAPE))
            }

            fn write(&self, lines: &mut $crate::dictionary::lines::Lines) {
                lines.word(self.as_str());
            }
        }
    )*};
    (@bare $(#[$attribute:meta])* pub enum $name:ident { $($variant:ident = $word:literal),* $(,)? }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "json", derive(serde::Serialize, schemars::JsonSchema))]
        #[non_exhaustive]
        pub enum $name {$(
            #[doc = concat!("`", $word, "`")]
            #[cfg_attr(feature = "json", serde(rename = $word), schemars(description = ""))]
            $variant,
        )*}

        impl $name {
            pub(crate) const WORDS: &[&str] = &[$($word),*];

            /// The value that a script spells in exactly this way.
            #[inline]
            pub fn from_word(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The word for this value in a script.
            pub fn as_str(self) -> &'static str {
                Self::WORDS[self as usize]
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.as_str())
            }
        }
    };
}

/// A struct with private fields, their accessors and defaults, and its JSON.
macro_rules! record {
    ($($(#[$attribute:meta])* pub struct $name:ident {
        $($(#[doc = $doc:literal])* $(#[json($($json:tt)*)])? $field:ident: $type:tt $(= $default:expr)?;)*
    })*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "json", derive(serde::Serialize, schemars::JsonSchema))]
        pub struct $name {$(
            $(#[doc = $doc])*
            $(#[cfg_attr(feature = "json", serde($($json)*))])?
            pub(crate) $field: storage!($type),
        )*}

        impl Default for $name {
            #[inline]
            fn default() -> Self {
                Self { $($field: first!($($default,)? Default::default())),* }
            }
        }

        pastey::paste! {
            impl $name {
                $(accessors!($(#[doc = $doc])* $field, [<set_ $field>], [<$field _mut>], $type);)*
            }
        }
    )*};
}

/// A record with a dictionary.
///
/// Each of `properties` is a field and a row; `rows` have no field of their own, and `data` no
/// row. A row can name its own `read`, `write`, `clear` and `shape`, and after `=>` any of
/// [`Parameter`]'s modifiers. `loose` after the class makes that the default for the rows.
macro_rules! model {
    ($($(#[$attribute:meta])* pub struct $name:ident($class:literal $(, $loose:ident)?) {
        $(header { $($header:tt)* })?
        properties {$(
            #[doc = $doc:literal] $(#[json($($json:tt)*)])?
            $field:ident: $type:tt $(= $default:expr)?
            $(, read: $read:expr)? $(, write: $write:expr)? $(, clear: $clear:expr)? $(, shape: $shape:expr)?
            $(=> $($modifier:ident $arguments:tt)*)?;
        )*}
        $(rows {$(
            #[doc = $row_doc:literal]
            $keyword:ident, read: $row_read:expr, write: $row_write:expr $(, clear: $row_clear:expr)?, shape: $row_shape:expr
            $(=> $($row_modifier:ident $row_arguments:tt)*)?;
        )*})?
        $(includes {$(#[doc = $part_doc:literal] #[json($($part_json:tt)*)] $part:ident: $part_type:tt;)*})?
        $(data { $($data:tt)* })?
    })*) => {$(
        record! {
            $(#[$attribute])*
            pub struct $name {
                $($($header)*)?
                $(#[doc = $doc] $(#[json($($json)*)])? $field: $type $(= $default)?;)*
                $($(#[doc = $part_doc] #[json($($part_json)*)] $part: $part_type;)*)?
                $($($data)*)?
            }
        }
        holds!($name, $name, true, |it| Some(it), Some(it));
        $($(holds!($name, $part: $part_type);)*)?

        const _: () = {
            use $crate::model::declare::{Holds, Rows};

            impl<T: Holds<$name> + 'static> Rows<T> for $name {
                const LOOSE: bool = first!($(!stringify!($loose).is_empty(),)? false);
                const ROWS: &'static [$crate::dictionary::Parameter<T>] = &[
                    $(row!($name, $field, $doc,
                        first!($($read,)? |it, args| args.assign(&mut it.$field)),
                        first!($($write,)? |it, lines| _ = lines.put(&it.$field)),
                        first!($($clear,)? |it, _| it.$field = first!($($default,)? Default::default())),
                        first!($($shape,)? <storage!($type) as $crate::dictionary::field::Field>::SHAPE)
                    )$($(.$modifier $arguments)*)?,)*
                    $($(row!($name, $keyword, $row_doc, $row_read, $row_write, first!($($row_clear,)? |_, _| ()), $row_shape)
                        $($(.$row_modifier $row_arguments)*)?,)*)?
                ];
            }

            impl $crate::Properties for $name {
                fn dictionary() -> &'static $crate::dictionary::Dictionary<Self> {
                    static DICTIONARY: $crate::dictionary::Dictionary<$name> = $crate::dictionary::Dictionary::including(
                        $class,
                        <$name as Rows<$name>>::ROWS,
                        &[$($(<part!($part_type) as Rows<$name>>::ROWS),*)?],
                    );
                    &DICTIONARY
                }
            }
        };
    )*};
}

macro_rules! row {
    ($model:ident, $keyword:ident, $doc:literal, $read:expr, $write:expr, $clear:expr, $shape:expr) => {
        $crate::dictionary::Parameter::<T>::with_access(
            stringify!($keyword),
            $doc,
            $crate::dictionary::Access::Functions {
                shape: $shape,
                applies: if T::ALWAYS { None } else { Some(|object| object.part().is_some()) },
                read: |object, args| {
                    let read: fn(
                        &mut $model,
                        &mut $crate::dictionary::args::Args<'_>,
                    ) -> $crate::dictionary::args::Step = $read;
                    object.part_mut().map_or(Ok(()), |part| read(part, args))
                },
                write: |object, lines| {
                    let write: fn(&$model, &mut $crate::dictionary::lines::Lines) = $write;
                    object.part().into_iter().for_each(|part| write(part, lines));
                },
                clear: |object, keyword| {
                    let clear: fn(&mut $model, &str) = $clear;
                    object.part_mut().into_iter().for_each(|part| clear(part, keyword));
                },
            },
        )
        .loose(<$model as Rows<T>>::LOOSE)
    };
}

macro_rules! holds {
    ($holder:ty, $field:ident: (&$part:ty)) => {
        holds!($holder, $part, true, |it| Some(&it.$field), Some(&mut it.$field));
    };
    ($holder:ty, $field:ident: (Option<&$part:ty>)) => {
        holds!($holder, $part, false, |it| it.$field.as_ref(), it.$field.as_mut());
    };
    ($holder:ty, $part:ty, $always:literal, |$it:ident| $get:expr, $get_mut:expr) => {
        impl $crate::model::declare::Holds<$part> for $holder {
            const ALWAYS: bool = $always;

            #[inline]
            fn part(&self) -> Option<&$part> {
                let $it = self;
                $get
            }

            #[inline]
            fn part_mut(&mut self) -> Option<&mut $part> {
                let $it = self;
                $get_mut
            }
        }
    };
}

macro_rules! first {
    ($first:expr $(, $fallback:expr)?) => {
        $first
    };
}

macro_rules! part {
    ((&$part:ty)) => {
        $part
    };
    ((Option<&$part:ty>)) => {
        $part
    };
}

macro_rules! storage {
    (str) => { smol_str::SmolStr };
    ([$item:tt]) => { Vec<storage!($item)> };
    ((Option<&$type:ty>)) => { Option<$type> };
    ((Option<str>)) => { Option<smol_str::SmolStr> };
    ((&$type:ty)) => { $type };
    (($type:ty)) => { $type };
    ({$type:ty}) => { $type };
    ($type:ty) => { $type };
}

macro_rules! accessors {
    ($(#[$doc:meta])* $field:ident, $set:ident, $edit:ident, $type:tt) => {
        accessors!(@match [$(#[$doc])*] [#[doc = concat!("Changes [`Self::", stringify!($field), "`].")]] $field $set $edit $type);
    };
    (@match $doc:tt $change:tt $field:ident $set:ident $edit:ident {$type:ty}) => {};
    (@match $doc:tt $change:tt $field:ident $set:ident $edit:ident Link) => { accessors!(@match $doc $change $field $set $edit str); };
    (@match $doc:tt $change:tt $field:ident $set:ident $edit:ident [Link]) => { accessors!(@match $doc $change $field $set $edit [str]); };
    (@match $doc:tt $change:tt $field:ident $set:ident $edit:ident (Option<Link>)) => { accessors!(@match $doc $change $field $set $edit (Option<str>)); };
    (@match [$($doc:tt)*] [$($change:tt)*] $field:ident $set:ident $edit:ident str) => {
        $($doc)* pub fn $field(&self) -> &str { &self.$field }
        $($change)* pub fn $set(&mut self, text: &str) { self.$field = text.into(); }
    };
    (@match [$($doc:tt)*] [$($change:tt)*] $field:ident $set:ident $edit:ident (Option<str>)) => {
        $($doc)* pub fn $field(&self) -> Option<&str> { self.$field.as_deref() }
        $($change)* pub fn $set(&mut self, text: Option<&str>) { self.$field = text.map(Into::into); }
    };
    (@match [$($doc:tt)*] [$($change:tt)*] $field:ident $set:ident $edit:ident [str]) => {
        $($doc)* pub fn $field(&self) -> impl ExactSizeIterator<Item = &str> + Clone { self.$field.iter().map(|text| &**text) }
        $($change)* pub fn $set(&mut self, texts: impl IntoIterator<Item = impl AsRef<str>>) {
            self.$field = texts.into_iter().map(|text| text.as_ref().into()).collect();
        }
    };
    (@match [$($doc:tt)*] [$($change:tt)*] $field:ident $set:ident $edit:ident [$item:tt]) => {
        $($doc)* pub fn $field(&self) -> &[storage!($item)] { &self.$field }
        $($change)* pub fn $edit(&mut self) -> &mut Vec<storage!($item)> { &mut self.$field }
    };
    (@match [$($doc:tt)*] [$($change:tt)*] $field:ident $set:ident $edit:ident (&$type:ty)) => {
        $($doc)* pub fn $field(&self) -> &$type { &self.$field }
        $($change)* pub fn $edit(&mut self) -> &mut $type { &mut self.$field }
    };
    (@match [$($doc:tt)*] [$($change:tt)*] $field:ident $set:ident $edit:ident (Option<&$type:ty>)) => {
        $($doc)* pub fn $field(&self) -> Option<&$type> { self.$field.as_ref() }
        $($change)* pub fn $edit(&mut self) -> Option<&mut $type> { self.$field.as_mut() }
        $($change)* pub fn $set(&mut self, value: Option<$type>) { self.$field = value; }
    };
    (@match [$($doc:tt)*] [$($change:tt)*] $field:ident $set:ident $edit:ident (Option<Box<$type:ty>>)) => {
        $($doc)* pub fn $field(&self) -> Option<&$type> { self.$field.as_deref() }
        $($change)* pub fn $edit(&mut self) -> Option<&mut $type> { self.$field.as_deref_mut() }
        $($change)* pub fn $set(&mut self, value: Option<$type>) { self.$field = value.map(Box::new); }
    };
    (@match [$($doc:tt)*] [$($change:tt)*] $field:ident $set:ident $edit:ident $type:tt) => {
        $($doc)* pub fn $field(&self) -> storage!($type) { self.$field }
        $($change)* pub fn $set(&mut self, value: storage!($type)) { self.$field = value; }
    };
}

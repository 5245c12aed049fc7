//! `words!`, for enumerations whose variants are script words.

/// Declares an enumeration that a row can read and write.
///
/// With `@bare`, the enumeration gets its words but does not implement `Field`. That is for a type
/// that needs its own parsing.
macro_rules! words {
    ($(
        $(#[$attribute:meta])*
        pub enum $name:ident { $($variant:ident = $word:literal),* $(,)? }
    )*) => {$(
        words!(@bare $(#[$attribute])* pub enum $name { $($variant = $word),* });

        const _: () = {
            use $crate::compiler::dictionary::args::{Args, Step};
            use $crate::compiler::dictionary::field::Field;
            use $crate::compiler::dictionary::lines::Lines;
            use $crate::compiler::dictionary::shape::Shape;

            impl Field for $name {
                const SHAPE: Shape = Shape::Words(Self::WORDS);

                fn take(args: &mut Args<'_>) -> Step<Self> {
                    let word = args.word(&Self::SHAPE)?;
                    Self::from_word(word).ok_or_else(|| args.invalid(&Self::SHAPE))
                }

                fn write(&self, lines: &mut Lines) {
                    lines.word(self.as_str());
                }
            }
        };
    )*};
    (@bare
        $(#[$attribute:meta])*
        pub enum $name:ident { $($variant:ident = $word:literal),* $(,)? }
    ) => {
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

            /// Returns the value whose word is exactly `word`.
            pub(crate) fn from_word(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// Returns the word for this value in a script.
            pub fn as_str(self) -> &'static str {
                Self::WORDS[self as usize]
            }
        }

        cached!(for $name as smol_str::SmolStr, |value| value.as_str().into(), |word| {
            Self::from_word(&word)
        });

        impl std::str::FromStr for $name {
            type Err = $crate::UnknownName;

            fn from_str(word: &str) -> Result<Self, Self::Err> {
                Self::from_word(word).ok_or_else(|| $crate::UnknownName::among(word, Self::WORDS))
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.as_str())
            }
        }
    };
}

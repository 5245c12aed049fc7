//! The `cached!` macro, which gives a type a lossless serde representation.
//!
//! The model's own `Serialize` produces the JSON that the commands print. That JSON is flattened
//! and padded for its readers, so it cannot be read back. `Definition` uses the lossless form
//! instead.

/// Implements `Cached` for a type.
///
/// The input is a struct's fields, an enumeration's variants, or `for A as B` followed by a
/// conversion function for each direction.
macro_rules! cached {
    ($name:ident $(: $default:ident)? { $($field:ident: $type:ty),* $(,)? }) => {
        cached!(@derived $name, $(@$default)? struct Form {
            $(#[serde(with = "cache")] $field: $type),*
        });
    };
    (enum $name:ident { $($variant:ident $(($($type:ty),*))?),* $(,)? }) => {
        cached!(@derived $name, enum Form {
            $($variant $(($(#[serde(with = "cache")] $type),*))?),*
        });
    };
    (@derived $name:ident, $(@$default:ident)? $keyword:ident Form $body:tt) => {
        #[cfg(feature = "json")]
        const _: () = {
            use serde::{Deserialize, Deserializer, Serialize, Serializer};
            use $crate::compiler::model::cache;

            type This = $name;
            $(fn default() -> This {
                <This as $default>::default()
            })?

            #[derive(Serialize, Deserialize)]
            #[serde(remote = "This")]
            $(
 #[doc = concat!("A missing field is as `", stringify!($default), "` has it.")]
 #[serde(default = "default")]
 )?
            $keyword Form $body

            impl cache::Cached for This {
                fn save<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    Form::serialize(self, serializer)
                }

                fn load<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    Form::deserialize(deserializer)
                }
            }
        };
    };
    ($(<$generic:ident>)? for $name:ty as $form:ty, $save:expr, $load:expr) => {
        #[cfg(feature = "json")]
        const _: () = {
            use serde::{Deserializer, Serializer, de};
            use $crate::compiler::model::cache::Cached;

            impl $(<const $generic: usize>)? Cached for $name {
                fn save<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    let save: fn(&Self) -> $form = $save;
                    save(self).save(serializer)
                }

                fn load<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    let load: fn($form) -> Option<Self> = $load;
                    let invalid = concat!("invalid ", stringify!($name));
                    load(<$form>::load(deserializer)?).ok_or_else(|| de::Error::custom(invalid))
                }
            }
        };
    };
}

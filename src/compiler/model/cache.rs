//! Lossless serialization and deserialization of definitions, in any serde format.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::{Array, SmallVec};
use smol_str::SmolStr;

use super::rare::{Rare, StaticDefault};
use super::support::{Origin, Transient};
use super::{Angle, Colour, Definition, ProgramSlot, ProgramType};
use crate::compiler::dictionary::Link;

/// A lossless alternative to a type's own `Serialize` and `Deserialize`. `cached!` implements it.
pub(crate) trait Cached: Sized {
    fn save<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error>;
    fn load<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error>;
}

// These two functions let the module be used with `#[serde(with)]`.
pub(crate) fn serialize<T: Cached, S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
    value.save(to)
}

pub(crate) fn deserialize<'de, T: Cached, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    T::load(from)
}

impl Serialize for Definition {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.save(serializer)
    }
}

impl<'de> Deserialize<'de> for Definition {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::load(deserializer)
    }
}

#[derive(Serialize)]
#[serde(transparent, bound = "T: Cached")]
struct Borrowed<'a, T>(#[serde(serialize_with = "T::save")] &'a T);

#[derive(Deserialize)]
#[serde(transparent, bound = "T: Cached")]
struct Owned<T>(#[serde(deserialize_with = "T::load")] T);

/// Implements [`Cached`] by converting to a value that serde supports, and back from the owned form
/// of that value.
macro_rules! cached_by_conversion {
    ($(
        [$($generics:tt)*] $type:ty: |$this:ident| $save:expr, |$form:ident: $owned:ty| $load:expr;
    )*) => {$(
        impl<$($generics)*> Cached for $type {
            fn save<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let $this = self;
                $save.serialize(serializer)
            }

            fn load<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let $form = <$owned>::deserialize(deserializer)?;
                Ok($load)
            }
        }
    )*};
}

macro_rules! cached_unchanged {
    ($($type:ty),*) => {
        cached_by_conversion! { $([] $type: |value| value, |value: $type| value;)* }
    };
}

cached_unchanged!(bool, u8, u16, u32, u64, usize, i16, i32, SmolStr, ProgramType, ProgramSlot);

cached_by_conversion! {
    [T: Cached] Box<T>: |boxed| Borrowed(&**boxed), |owned: Owned<T>| Box::new(owned.0);
    [T: Cached + StaticDefault] Rare<T>: |rare| Borrowed(&**rare), |owned: Owned<T>| owned.0.into();
    [T: Cached] Transient<T>: |transient| Borrowed(&transient.0),
        |owned: Owned<T>| Transient(owned.0);
    [] Origin: |_origin| (), |_unit: ()| Self::default();
    [T: Cached] Option<T>: |option| option.as_ref().map(Borrowed),
        |owned: Option<Owned<T>>| owned.map(|owned| owned.0);
    [T: Cached] Vec<T>: |list| Vec::from_iter(list.iter().map(Borrowed)),
        |all: Vec<Owned<T>>| all.into_iter().map(|owned| owned.0).collect();
    [A: Array<Item: Cached>] SmallVec<A>: |list| Vec::from_iter(list.iter().map(Borrowed)),
        |all: Owned<Vec<A::Item>>| all.0.into();
    [A: Cached, B: Cached] (A, B): |pair| (Borrowed(&pair.0), Borrowed(&pair.1)),
        |owned: (Owned<A>, Owned<B>)| (owned.0.0, owned.1.0);
}

impl<T: Cached, const N: usize> Cached for [T; N] {
    fn save<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(Borrowed))
    }

    fn load<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let wrong =
            |all: Vec<T>| D::Error::invalid_length(all.len(), &"an array of another length");
        Vec::load(deserializer)?.try_into().map_err(wrong)
    }
}

/// Implements [`Cached`] for floats. JSON has no number for NaN or infinity, so human-readable
/// formats store those values as text.
macro_rules! reals {
    ($($type:ty),*) => {$(
        impl Cached for $type {
            fn save<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match serializer.is_human_readable() && !self.is_finite() {
                    true => serializer.collect_str(self),
                    false => self.serialize(serializer),
                }
            }

            fn load<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                #[derive(Deserialize)]
                #[serde(untagged)]
                enum Real {
                    Number($type),
                    Text(SmolStr),
                }
                if !deserializer.is_human_readable() {
                    return Self::deserialize(deserializer);
                }
                match Real::deserialize(deserializer)? {
                    Real::Number(number) => Ok(number),
                    Real::Text(text) => text.parse().map_err(D::Error::custom),
                }
            }
        }
    )*};
}

reals!(f32, f64);

cached!(for Link as SmolStr, |link| link.name.clone(), |name| Some(Self { name, span: None }));
cached!(for Angle as f32, |angle| angle.degrees(), |degrees| Some(Self::from_degrees(degrees)));
cached!(for Colour as [f32; 4], |colour| colour.rgba(), |[red, green, blue, alpha]| {
    Some(Self::new(red, green, blue, alpha))
});

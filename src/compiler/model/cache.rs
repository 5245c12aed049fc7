//! Definitions through serde and back, with nothing lost, in any format.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::{Array, SmallVec};
use smol_str::SmolStr;

use super::rare::{Rare, Usual};
use super::support::{Origin, Transient};
use super::{Angle, Colour, Definition, ProgramSlot, ProgramType};
use crate::compiler::dictionary::Link;

/// A second pair of `Serialize` and `Deserialize`. `cached!` implements it.
pub(crate) trait Cached: Sized {
    fn save<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error>;
    fn load<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error>;
}

// These two make the module fit for `#[serde(with)]`.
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

/// Implements [`Cached`] with a value that serde knows, and a function from its owned form.
macro_rules! by_way_of {
    ($(
        [$($generics:tt)*] $type:ty: |$it:ident| $save:expr, |$form:ident: $owned:ty| $load:expr;
    )*) => {$(
        impl<$($generics)*> Cached for $type {
            fn save<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let $it = self;
                $save.serialize(serializer)
            }

            fn load<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let $form = <$owned>::deserialize(deserializer)?;
                Ok($load)
            }
        }
    )*};
}

macro_rules! as_they_are {
    ($($type:ty),*) => { by_way_of! { $([] $type: |it| it, |it: $type| it;)* } };
}

as_they_are!(bool, u8, u16, u32, u64, usize, i16, i32, SmolStr, ProgramType, ProgramSlot);

by_way_of! {
    [T: Cached] Box<T>: |it| Borrowed(&**it), |it: Owned<T>| Box::new(it.0);
    [T: Cached + Usual] Rare<T>: |it| Borrowed(&**it), |it: Owned<T>| it.0.into();
    [T: Cached] Transient<T>: |it| Borrowed(&it.0), |it: Owned<T>| Transient(it.0);
    [] Origin: |_it| (), |_it: ()| Self::default();
    [T: Cached] Option<T>: |it| it.as_ref().map(Borrowed), |it: Option<Owned<T>>| it.map(|it| it.0);
    [T: Cached] Vec<T>: |it| Vec::from_iter(it.iter().map(Borrowed)),
        |all: Vec<Owned<T>>| all.into_iter().map(|it| it.0).collect();
    [A: Array<Item: Cached>] SmallVec<A>: |it| Vec::from_iter(it.iter().map(Borrowed)),
        |all: Owned<Vec<A::Item>>| all.0.into();
    [A: Cached, B: Cached] (A, B): |it| (Borrowed(&it.0), Borrowed(&it.1)),
        |it: (Owned<A>, Owned<B>)| (it.0.0, it.1.0);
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

/// JSON has no number for NaN or infinity, so in a format for people those are text.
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

cached!(for Link as SmolStr, |it| it.name.clone(), |name| Some(Self { name, span: None }));
cached!(for Angle as f32, |it| it.degrees(), |degrees| Some(Self::from_degrees(degrees)));
cached!(for Colour as [f32; 4], |it| it.rgba(), |[red, green, blue, alpha]| {
    Some(Self::new(red, green, blue, alpha))
});

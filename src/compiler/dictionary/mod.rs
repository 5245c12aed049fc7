//! Properties by name: OGRE's `StringInterface`, `ParamDictionary` and `ParamCommand`.

pub(crate) mod args;
mod faults;
pub(crate) mod field;
pub(crate) mod lines;
mod naming;
mod parameter;
pub(crate) mod rewrite;
pub(crate) mod shape;
mod strict;

use std::fmt;

pub use field::{Choice, Value};
pub use naming::ResourceKind;
pub(crate) use naming::{Link, Naming};
pub(crate) use parameter::Access;
pub use parameter::Parameter;
pub use shape::ValueType;
pub use strict::SetError;

use crate::Dialect;

/// A type whose properties can be listed, read and set by name, as script text.
///
/// To give a type of your own a dictionary, implement [`Self::dictionary`]:
///
/// ```
/// use ogre_script::Properties;
/// use ogre_script::dictionary::{Dictionary, Parameter};
///
/// #[derive(Clone, Default)]
/// struct Sound {
///     volume: f32,
/// }
///
/// impl Properties for Sound {
///     fn dictionary() -> &'static Dictionary<Self> {
///         static DICTIONARY: Dictionary<Sound> = Dictionary::new(
///             "sound",
///             &[Parameter::new("volume", "Its loudness.", |it| &it.volume, |it| &mut it.volume)],
///         );
///         &DICTIONARY
///     }
/// }
///
/// let mut sound = Sound::default();
/// sound.set("volume", "0.5").unwrap();
/// assert_eq!(sound.volume, 0.5);
/// ```
pub trait Properties: Clone + Default + 'static {
    /// The dictionary that all values of this type share.
    fn dictionary() -> &'static Dictionary<Self>;

    /// The parameters that this value has. A `Point` emitter, say, has no `width`.
    fn parameters(&self) -> impl Iterator<Item = &'static Parameter<Self>> {
        Self::dictionary().parameters().filter(|parameter| parameter.applies_to(self))
    }

    /// The value of a parameter as script text, or `None` if there is no such parameter.
    ///
    /// A repeated property gives one line for each statement. The text is empty if the property
    /// is absent, or if it is a shorthand that cannot express the present value.
    fn get(&self, name: &str) -> Option<String> {
        Some(Self::dictionary().find(name, self, None)?.text(self))
    }

    /// Replaces the value of a parameter, given as [`Self::get`] gives it.
    ///
    /// Unlike a script, this is strict, takes the words of every dialect, and has none of OGRE's
    /// side effects on other parameters.
    ///
    /// # Errors
    ///
    /// If there is no such parameter, or the text is not a value of it. Nothing is changed then.
    fn set(&mut self, name: &str, text: &str) -> Result<(), SetError> {
        strict::set(self, name, text)
    }

    /// Gives `other` the value of each parameter that both have.
    ///
    /// # Errors
    ///
    /// If `other` has a parameter of the same name that does not take the value. It is unchanged
    /// then.
    fn copy_parameters_to<T: Properties>(&self, other: &mut T) -> Result<(), SetError> {
        let mut copy = other.clone();
        for parameter in self.parameters().filter(|parameter| !parameter.is_shorthand()) {
            let text = parameter.text(self);
            if copy.get(parameter.name()).is_some_and(|present| present != text) {
                copy.set(parameter.name(), &text)?;
            }
        }
        *other = copy;
        Ok(())
    }
}

/// A power of two, and twice the rows that the fullest table has.
const SLOTS: usize = 128;

/// The parameters of one class of object.
pub struct Dictionary<T: 'static> {
    class: &'static str,
    own: &'static [Parameter<T>],
    /// The rows of parts that the type holds, such as a texture unit's sampling.
    included: &'static [&'static [Parameter<T>]],
    /// An open-addressed hash table, or `None` if there are too many rows for it.
    slots: Option<[Option<&'static Parameter<T>>; SLOTS]>,
}

impl<T> Dictionary<T> {
    /// A dictionary for the class of this name.
    pub const fn new(class: &'static str, parameters: &'static [Parameter<T>]) -> Self {
        Self::including(class, parameters, &[])
    }

    pub(crate) const fn including(
        class: &'static str,
        own: &'static [Parameter<T>],
        included: &'static [&'static [Parameter<T>]],
    ) -> Self {
        let mut slots = [None; SLOTS];
        let (mut group, mut count) = (0, 0);
        while group <= included.len() {
            let mut rows = if group == 0 { own } else { included[group - 1] };
            while let [row, rest @ ..] = rows {
                count += 1;
                if count == SLOTS {
                    return Self { class, own, included, slots: None };
                }
                let mut slot = hash(row.name());
                while slots[slot].is_some() {
                    slot = (slot + 1) % SLOTS;
                }
                (slots[slot], rows) = (Some(row), rest);
            }
            group += 1;
        }
        Self { class, own, included, slots: Some(slots) }
    }

    /// The class, such as `pass`.
    pub fn class(&self) -> &'static str {
        self.class
    }

    /// Every parameter, in the order in which they are written.
    pub fn parameters(&self) -> impl Iterator<Item = &'static Parameter<T>> + Clone + use<T> {
        self.own.iter().chain(self.included.iter().copied().flatten())
    }

    /// The first parameter of this name.
    pub fn parameter(&self, name: &str) -> Option<&'static Parameter<T>> {
        self.search(name, |_| true)
    }

    /// The parameter that `name` means for `object`, in one dialect or in any.
    pub(crate) fn find(
        &self,
        name: &str,
        object: &T,
        dialect: Option<Dialect>,
    ) -> Option<&'static Parameter<T>> {
        self.search(name, |row| {
            row.applies_to(object) && dialect.is_none_or(|dialect| row.exists_in(dialect))
        })
    }

    fn search(
        &self,
        name: &str,
        fits: impl Fn(&Parameter<T>) -> bool,
    ) -> Option<&'static Parameter<T>> {
        let Some(slots) = &self.slots else {
            return self.parameters().find(|row| row.name() == name && fits(row));
        };
        let mut slot = hash(name);
        loop {
            let row = slots[slot % SLOTS]?;
            if row.name() == name && fits(row) {
                return Some(row);
            }
            slot += 1;
        }
    }
}

const fn hash(name: &str) -> usize {
    match name.as_bytes() {
        [first, .., before, last] => {
            (name.len() * 17 + *first as usize * 5 + *before as usize * 3 + *last as usize * 11)
                % SLOTS
        }
        _ => 0,
    }
}

impl<T> fmt::Debug for Dictionary<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dictionary").field("class", &self.class).finish_non_exhaustive()
    }
}

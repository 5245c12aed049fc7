//! Access to properties by name, like OGRE's `StringInterface`, `ParamDictionary` and
//! `ParamCommand`.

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
    /// Returns the dictionary that all values of this type share.
    fn dictionary() -> &'static Dictionary<Self>;

    /// Returns the parameters that apply to this value. For example, a `Point` emitter has no
    /// `width`.
    fn parameters(&self) -> impl Iterator<Item = &'static Parameter<Self>> {
        Self::dictionary().parameters().filter(|parameter| parameter.applies_to(self))
    }

    /// Returns the value of a parameter as script text, or `None` if there is no such parameter.
    ///
    /// A repeated property has one line for each statement. The text is empty if the property is
    /// absent, or if it is a shorthand that cannot express the current value.
    fn get(&self, name: &str) -> Option<String> {
        Some(Self::dictionary().find(name, self, None)?.text(self))
    }

    /// Replaces the value of a parameter. `text` has the form that [`Self::get`] returns.
    ///
    /// Unlike compiling a script, this is strict, accepts the words of every dialect, and has none
    /// of OGRE's side effects on other parameters.
    ///
    /// # Errors
    ///
    /// Returns an error if there is no such parameter, or if `text` is not a valid value for it. In
    /// that case nothing is changed.
    fn set(&mut self, name: &str, text: &str) -> Result<(), SetError> {
        strict::set(self, name, text)
    }

    /// Copies to `other` the value of each parameter that both objects have.
    ///
    /// # Errors
    ///
    /// Returns an error if `other` has a parameter of the same name that does not accept the value.
    /// In that case `other` is unchanged.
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

/// The size of a dictionary's hash table. It is a power of two, and twice the number of rows in the
/// largest dictionary.
const SLOTS: usize = 128;

/// The parameters of one class of object.
pub struct Dictionary<T: 'static> {
    class: &'static str,
    own: &'static [Parameter<T>],
    /// The rows of the parts that the type contains, such as a texture unit's sampling settings.
    included: &'static [&'static [Parameter<T>]],
    /// An open-addressed hash table, or `None` if there are too many rows for it.
    slots: Option<[Option<&'static Parameter<T>>; SLOTS]>,
}

impl<T> Dictionary<T> {
    /// Creates a dictionary for the class with this name.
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

    /// Returns the name of the class, such as `pass`.
    pub fn class(&self) -> &'static str {
        self.class
    }

    /// Returns all the parameters, in the order in which they are written to a script.
    pub fn parameters(&self) -> impl Iterator<Item = &'static Parameter<T>> + Clone + use<T> {
        self.own.iter().chain(self.included.iter().copied().flatten())
    }

    /// Returns the first parameter with this name.
    pub fn parameter(&self, name: &str) -> Option<&'static Parameter<T>> {
        self.search(name, |_| true)
    }

    /// Returns the parameter called `name` that applies to `object` and exists in `dialect`. If
    /// `dialect` is `None`, any dialect will do.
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

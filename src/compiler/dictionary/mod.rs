//! Access to properties by name, like OGRE's `StringInterface`, `ParamDictionary` and
//! `ParamCommand`.

mod access;
pub(crate) mod args;
mod declaration;
mod faults;
pub(crate) mod field;
pub(crate) mod lines;
mod naming;
mod parameter;
pub(crate) mod rewrite;
mod row;
pub(crate) mod shape;
mod strict;

use std::fmt;

pub(crate) use access::{Access, PartAccess};
pub(crate) use declaration::Declaration;
pub use field::{Choice, Value};
pub use naming::ResourceKind;
pub(crate) use naming::{Link, Naming};
pub use parameter::Parameter;
pub(crate) use row::{AnyProperties, Constructor, Row, blank, rows};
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
///             &[Parameter::new(
///                 "volume",
///                 "Its loudness.",
///                 |sound| &sound.volume,
///                 |sound| &mut sound.volume,
///             )],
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
        Self::dictionary().parameters().filter(|parameter| parameter.access.applies_to(self))
    }

    /// Returns the value of a parameter as script text, or `None` if there is no such parameter.
    ///
    /// A repeated property has one line for each statement. The text is empty if the property is
    /// absent, or if it is a shorthand that cannot express the current value.
    fn get(&self, name: &str) -> Option<String> {
        Some(self.find_row(name, None)?.text(self))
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
        for row in rows(self).filter(|row| !row.is_shorthand()) {
            let text = row.text(self);
            if copy.get(row.name()).is_some_and(|present| present != text) {
                copy.set(row.name(), &text)?;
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
    parameters: &'static [Parameter<T>],
    /// An open-addressed hash table of indices, or `None` if there are too many rows for one.
    slots: Option<[Option<u8>; SLOTS]>,
}

impl<T> Dictionary<T> {
    /// Creates a dictionary for the class of this name.
    pub const fn new(class: &'static str, parameters: &'static [Parameter<T>]) -> Self {
        if parameters.len() >= SLOTS {
            return Self { class, parameters, slots: None };
        }
        let (mut slots, mut index) = ([None; SLOTS], 0);
        while index < parameters.len() {
            let mut slot = hash(parameters[index].name());
            while slots[slot].is_some() {
                slot = (slot + 1) % SLOTS;
            }
            slots[slot] = Some(index as u8);
            index += 1;
        }
        Self { class, parameters, slots: Some(slots) }
    }

    /// Returns the name of the class, such as `pass`.
    pub fn class(&self) -> &'static str {
        self.class
    }

    /// Returns all the parameters, in the order in which they are written to a script.
    pub fn parameters(&self) -> impl Iterator<Item = &'static Parameter<T>> + Clone + use<T> {
        self.parameters.iter()
    }

    /// Returns the first parameter with this name.
    pub fn parameter(&self, name: &str) -> Option<&'static Parameter<T>> {
        Some(&self.parameters[self.row(name)?.index])
    }

    /// Returns the first row with this keyword.
    pub(crate) fn row(&self, keyword: &str) -> Option<Row> {
        self.search(keyword, None, None)
    }

    /// Returns the first row with this keyword that the object and the dialect have, if given.
    fn search(&self, keyword: &str, object: Option<&T>, dialect: Option<Dialect>) -> Option<Row> {
        let (start, mut step) = (hash(keyword), 0);
        loop {
            let index = match &self.slots {
                Some(slots) => usize::from(slots[(start + step) % SLOTS]?),
                None => step,
            };
            let Parameter { declaration, access } = self.parameters.get(index)?;
            if declaration.name == keyword
                && dialect.is_none_or(|dialect| declaration.exists_in(dialect))
                && object.is_none_or(|object| access.applies_to(object))
            {
                return Some(Row { index, declaration });
            }
            step += 1;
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

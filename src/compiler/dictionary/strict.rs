//! Setting a parameter from code.

use super::args::{Description, Host};
use super::shape::ValueType;
use super::{AnyProperties, Properties, Row, lines, rows};
use crate::base::diagnostic::code::Code;
use crate::base::diagnostic::{Quoted, suggest};

/// The error returned by [`Properties::set`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetError {
    /// The object has no parameter of that name.
    #[error("there is no parameter {}{}", Quoted(name), advice(*suggestion))]
    #[non_exhaustive]
    UnknownParameter {
        /// The name that was asked for.
        name: String,
        /// A parameter with a similar name.
        suggestion: Option<&'static str>,
    },
    /// The text is not a valid value for the parameter.
    #[error("{reason}; `{parameter}` takes `{expected}`")]
    #[non_exhaustive]
    InvalidValue {
        /// The parameter's name.
        parameter: &'static str,
        /// The syntax that the parameter's value must have.
        expected: ValueType,
        /// What is wrong with the text.
        reason: String,
    },
}

/// A host that keeps the first message. Even a problem that is only a warning in a script is an
/// error here.
#[derive(Default)]
struct FirstFault(Option<String>);

impl Host for FirstFault {
    fn report(&mut self, _: Code, _: Option<usize>, describe: &dyn Fn() -> Description) {
        self.0.get_or_insert_with(|| describe().0);
    }
}

pub(super) fn set<T: Properties>(object: &mut T, name: &str, text: &str) -> Result<(), SetError> {
    let row = object.find_row(name, None).ok_or_else(|| unknown_parameter(object, name))?;
    let parameter = &T::dictionary().parameters[row.index];
    let mut changed = object.clone();
    parameter.access.clear(&mut changed, name);
    read_strictly(&mut changed, row, text).map_err(|reason| SetError::InvalidValue {
        parameter: row.name(),
        expected: ValueType(parameter.shape(object)),
        reason,
    })?;
    *object = changed;
    Ok(())
}

fn unknown_parameter(object: &dyn AnyProperties, name: &str) -> SetError {
    let suggestion = suggest::nearest(name, rows(object).map(|row| row.name()));
    SetError::UnknownParameter { name: name.to_owned(), suggestion }
}

/// Reads `text` into a row that has just been cleared.
fn read_strictly(object: &mut dyn AnyProperties, row: Row, text: &str) -> Result<(), String> {
    let statements = lines::statements(text)
        .ok_or("a colon, brace or `$` must be inside quotation marks, and those must be closed")?;
    if statements.len() > 1 && !row.is_repeated() {
        return Err("the value has several lines".to_owned());
    }
    if statements.is_empty() && !row.text(object).is_empty() {
        return Err("the value is missing".to_owned());
    }
    for statement in &statements {
        let words: Vec<&str> = statement.words.iter().map(AsRef::as_ref).collect();
        let mut fault = FirstFault::default();
        let mut args = row.args(&words, None, &mut fault);
        if row.read(object, &mut args).is_ok() {
            args.ignore_rest();
        }
        fault.0.map_or(Ok(()), Err)?;
    }
    Ok(())
}

fn advice(suggestion: Option<&str>) -> String {
    suggestion.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default()
}

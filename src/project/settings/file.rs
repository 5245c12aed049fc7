//! Reading and changing `ogre-script.toml`.

use std::ops::Range;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Settings;
use super::keys::{Form, Key, Value};
use crate::base::diagnostic::{Edit, code};
use crate::base::paths::as_on_disk;
use crate::base::source::Label;
use crate::compiler::loader::read_whole;
use crate::project::ProjectError;
use crate::project::journal;
use crate::{Diagnostic, Dialect, Encoding, Source};

const LARGEST: u64 = 1 << 20;

/// A place in the file, and what is wrong there.
type Mistake = (Range<usize>, String);

impl Settings {
    /// The settings in a project file. Its paths are relative to it.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or has a wrong key or value.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ProjectError> {
        let path = &*as_on_disk(path.as_ref());
        // An interrupted upgrade may have been about to change this very file.
        let notes = journal::recover_above([path], Vec::new())?;
        let source = source_at(path)?;
        let mut settings = Self { file: Some(path.to_owned()), notes, ..Self::default() };
        settings.take_from(source.text()).map_err(|(range, message)| {
            let span = source.span(range).unwrap_or_else(|| source.between(0, 0));
            ProjectError::File(Diagnostic::new(code::INVALID_SETTING, span, message))
        })?;
        Ok(settings)
    }

    /// The edit that gives the project file this dialect, if there is such a file.
    pub(crate) fn edit_for(&self, dialect: Dialect) -> Option<Edit> {
        let source = source_at(self.file.as_ref()?).ok()?;
        let table = DeTable::parse(source.text()).ok()?;
        let mut entries = table.get_ref().iter();
        Some(match entries.find(|(name, _)| name.get_ref() == "dialect") {
            Some((_, value)) => Edit::replace(source.span(value.span())?, format!("\"{dialect}\"")),
            // A key at the very top cannot fall into a table.
            None => Edit::line_before(&source.between(0, 0), &format!("dialect = \"{dialect}\"")),
        })
    }

    fn take_from(&mut self, text: &str) -> Result<(), Mistake> {
        let table = DeTable::parse(text).map_err(|error| {
            (error.span().unwrap_or_default(), format!("this is not TOML: {}", error.message()))
        })?;
        // Of `allow` and `deny`, the later holds.
        let mut entries = Vec::from_iter(table.get_ref());
        entries.sort_by_key(|(name, _)| name.span().start);
        for (name, value) in entries {
            let key = Key::called(name.get_ref()).map_err(|message| (name.span(), message))?;
            match (key.form, value.get_ref()) {
                (Form::One | Form::List, _) => self.take_values(key, "", value)?,
                (_, DeValue::Table(table)) => {
                    for (name, value) in table {
                        let verdict = key.names.check(key.name, name.get_ref());
                        verdict.map_err(|message| (name.span(), message))?;
                        self.take_values(key, name.get_ref(), value)?;
                    }
                }
                _ => return Err(wrong_form(key, value)),
            }
        }
        Ok(())
    }

    fn take_values(
        &mut self,
        key: &Key,
        name: &str,
        value: &Spanned<DeValue<'_>>,
    ) -> Result<(), Mistake> {
        let folder = self.folder().to_owned();
        let values = match (key.form, value.get_ref()) {
            (Form::List | Form::TableOfLists, DeValue::Array(values)) => &values[..],
            _ => std::slice::from_ref(value),
        };
        for (index, value) in values.iter().enumerate() {
            // A number is taken as it is written, so that `dialect = 1.10` is not 1.1.
            let text = match value.get_ref() {
                DeValue::String(text) => text.to_string(),
                DeValue::Integer(number) => number.to_string(),
                DeValue::Float(number) => number.to_string(),
                DeValue::Boolean(truth) if key.form == Form::Table => truth.to_string(),
                _ => return Err(wrong_form(key, value)),
            };
            key.apply(self, Value { name, text: text.as_ref(), index, folder: &folder })
                .map_err(|message| (value.span(), message))?;
        }
        Ok(())
    }
}

fn source_at(path: &Path) -> Result<Source, ProjectError> {
    let label = Label::new(path.to_string_lossy(), Some(path.to_owned()));
    Ok(Source::of_bytes(label, read_whole(path, LARGEST)?.into(), Encoding::default()))
}

fn wrong_form(key: &Key, value: &Spanned<DeValue<'_>>) -> Mistake {
    let form = match key.form {
        Form::One => "one value",
        Form::List => "a list of strings",
        Form::Table => "a table of names and values",
        Form::TableOfLists => "a table of names and lists",
    };
    (value.span(), format!("`{}` takes {form}, not this {}", key.name, value.get_ref().type_str()))
}

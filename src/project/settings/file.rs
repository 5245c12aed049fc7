//! Reads and edits `ogre-script.toml`.

use std::ops::Range;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Settings;
use super::keys::{Form, Key, Value};
use crate::base::diagnostic::{Edit, code};
use crate::base::paths::as_on_disk;
use crate::base::sorting::IndirectSort;
use crate::base::source::Label;
use crate::compiler::loader::read_whole;
use crate::project::ProjectError;
use crate::project::journal;
use crate::{Diagnostic, Dialect, Encoding, Source};

const MAX_BYTES: u64 = 1 << 20;

/// A range of bytes in the file, and a message that says what is wrong there.
type Mistake = (Range<usize>, String);

impl Settings {
    /// Reads the settings from a project file. The paths in the file are relative to its folder.
    ///
    /// # Errors
    ///
    /// Returns an error if the file cannot be read, or has an unknown key or an invalid value.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ProjectError> {
        let path = &*as_on_disk(path.as_ref());
        // Recover first, because an interrupted upgrade may have been about to change this file.
        let notes = journal::recover_above([path], Vec::new())?;
        let source = source_at(path)?;
        let mut settings = Self { file: Some(path.to_owned()), notes, ..Self::default() };
        settings.take_from(source.text()).map_err(|(range, message)| {
            let span = source.span(range).unwrap_or_else(|| source.between(0, 0));
            ProjectError::File(Diagnostic::new(code::INVALID_SETTING, span, message))
        })?;
        Ok(settings)
    }

    /// Returns an edit that sets the dialect in the project file, or `None` if there is no project
    /// file.
    pub(crate) fn edit_for(&self, dialect: Dialect) -> Option<Edit> {
        let source = source_at(self.file.as_ref()?).ok()?;
        let table = DeTable::parse(source.text()).ok()?;
        let mut entries = table.get_ref().iter();
        Some(match entries.find(|(name, _)| name.get_ref() == "dialect") {
            Some((_, value)) => Edit::replace(source.span(value.span())?, format!("\"{dialect}\"")),
            // Insert the key at the very top, where it cannot end up inside a table.
            None => Edit::line_before(&source.between(0, 0), &format!("dialect = \"{dialect}\"")),
        })
    }

    fn take_from(&mut self, text: &str) -> Result<(), Mistake> {
        let table = DeTable::parse(text).map_err(|error| {
            (
                error.span().unwrap_or_default(),
                format!("this is not valid TOML: {}", error.message()),
            )
        })?;
        // Apply the keys in file order, because the later of `allow` and `deny` wins.
        let mut entries = Vec::from_iter(table.get_ref());
        entries.indirect_sort_by_key(|(name, _)| name.span().start);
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
            // A number is taken as it is written, so that `dialect = 1.10` is not read as 1.1.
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
    Ok(Source::of_bytes(label, read_whole(path, MAX_BYTES)?.into(), Encoding::default()))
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

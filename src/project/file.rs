//! Finding and reading `ogre-script.toml`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::error::ProjectError;
use super::keys::{Form, Key, Value};
use super::settings::Settings;
use crate::base::diagnostic::code;
use crate::base::source::Label;
use crate::compiler::loader::read_whole;
use crate::{Diagnostic, Encoding, Source};

pub(crate) const FILE_NAME: &str = "ogre-script.toml";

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
        let path = path.as_ref();
        let label = Label::new(path.to_string_lossy(), Some(path.to_owned()));
        let source =
            Source::of_bytes(label, read_whole(path, LARGEST)?.into(), Encoding::default());
        let mut settings = Self { file: Some(path.to_owned()), ..Self::default() };
        settings.take_from(source.text()).map_err(|(range, message)| {
            let span = source.span(range).unwrap_or_else(|| source.between(0, 0));
            ProjectError::File(Diagnostic::new(code::INVALID_SETTING, span, message))
        })?;
        Ok(settings)
    }

    /// The settings in the nearest `ogre-script.toml` in `folder` or above it, if there is one.
    ///
    /// # Errors
    ///
    /// As for [`Self::read`].
    pub fn find(folder: impl AsRef<Path>) -> Result<Option<Self>, ProjectError> {
        Self::file_for(folder.as_ref()).map(Self::read).transpose()
    }

    /// From a relative folder it gives a relative path, which keeps messages short.
    pub(crate) fn file_for(folder: &Path) -> Option<PathBuf> {
        let whole = std::path::absolute(folder.join(".")).ok()?;
        let mut above = whole.ancestors().enumerate();
        let (steps, found) = above.find(|(_, folder)| folder.join(FILE_NAME).is_file())?;
        let mut path = folder.strip_prefix(".").unwrap_or(folder).to_owned();
        path.extend(std::iter::repeat_n("..", steps));
        Some(if folder.is_relative() { &path } else { found }.join(FILE_NAME))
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

fn wrong_form(key: &Key, value: &Spanned<DeValue<'_>>) -> Mistake {
    let form = match key.form {
        Form::One => "one value",
        Form::List => "a list of strings",
        Form::Table => "a table of names and values",
        Form::TableOfLists => "a table of names and lists",
    };
    (value.span(), format!("`{}` takes {form}, not this {}", key.name, value.get_ref().type_str()))
}

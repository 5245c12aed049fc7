//! The table of options. The project file, the flags and Python all store their values through it.

use std::ffi::OsStr;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::Settings;
use super::globs::Globs;
use crate::base::diagnostic::{self, EVERY_WARNING, Quoted, suggest};
use crate::base::paths::as_on_disk;
use crate::base::platform::{Plugin, RenderSystem};
use crate::project::ProjectError;
use crate::{Dialect, Limits};

/// If there are more choices than this, an error that suggests one of them does not list the rest.
const MAX_LISTED: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    One,
    List,
    /// A table with one value for each name. A flag gives an entry as `NAME=VALUE`.
    Table,
    /// A table with a list of values for each name.
    TableOfLists,
}

#[derive(Clone, Copy)]
pub(super) enum Values {
    Text,
    Number,
    Words(fn() -> Vec<&'static str>),
}

pub(super) struct Key {
    pub(super) name: &'static str,
    pub(super) about: &'static str,
    pub(super) form: Form,
    /// For a table, the names that it accepts.
    pub(super) names: Values,
    pub(super) values: Values,
    store: fn(&mut Settings, &Value<'_>) -> Result<(), String>,
}

/// One value of an option.
pub(super) struct Value<'a> {
    /// For an entry in a table, the entry's name.
    pub(super) name: &'a str,
    pub(super) text: &'a OsStr,
    /// The value's index in its list.
    pub(super) index: usize,
    /// The folder that a path is relative to.
    pub(super) folder: &'a Path,
}

impl Value<'_> {
    fn string(&self) -> String {
        self.text.to_string_lossy().into_owned()
    }

    fn path(&self) -> PathBuf {
        let is_folder_itself = self.text == "." && !self.folder.as_os_str().is_empty();
        if is_folder_itself {
            self.folder.to_owned()
        } else {
            as_on_disk(&self.folder.join(self.text))
        }
    }

    fn parse<T: FromStr<Err: Display>>(&self) -> Result<T, String> {
        self.string().parse().map_err(|error: T::Err| error.to_string())
    }

    /// Adds a value to a list. The first value replaces any that were set earlier, such as those
    /// from a project file.
    fn replace_in<T>(&self, list: &mut Vec<T>, value: T) {
        list.truncate(self.index);
        list.push(value);
    }
}

type SetLimit = fn(Limits, usize) -> Limits;

const LIMITS: [(&str, SetLimit); 6] = [
    ("file-size", |limits, bytes| limits.with_file_size(bytes as u64)),
    ("memory", Limits::with_memory),
    ("nesting-depth", Limits::with_nesting_depth),
    ("import-depth", Limits::with_import_depth),
    ("growth", Limits::with_growth),
    ("diagnostics-per-file", Limits::with_diagnostics_per_file),
];

const CODES: Values = Values::Words(|| diagnostic::codes().chain([EVERY_WARNING]).collect());

fn add_glob(globs: &mut Globs, text: &str) -> Result<(), String> {
    globs.add(text).map_err(|error| match error {
        ignore::Error::Glob { err, .. } => format!("{} is not a valid glob: {err}", Quoted(text)),
        other => other.to_string(),
    })
}

macro_rules! keys {
    ($(
        #[doc = $about:literal]
        $name:literal: $form:ident of $values:expr $(, named $names:expr)?
            => |$settings:ident, $value:ident| $store:expr;
    )*) => {
        pub(super) const KEYS: &[Key] = {
            use Values::{Number, Text, Words};
            &[$(Key {
                name: $name,
                about: $about.trim_ascii(),
                form: Form::$form,
                // Picks `$names` if it is given, and otherwise `Text`.
                names: [$($names,)? Text][0],
                values: $values,
                store: |$settings, $value| {
                    $store;
                    Ok(())
                },
            }),*]
        };
    };
}

keys! {
    /// The scripts, folders, zips or resources.cfg files that make up the project.
    "paths": List of Text => |settings, value| value.replace_in(&mut settings.paths, value.path());
    /// Globs for files and folders that are not loaded, checked or formatted.
    "exclude": List of Text => |settings, value| add_glob(&mut settings.exclude, &value.string())?;
    /// Paths that supply imports, definitions and files, but whose problems are not reported.
    "include": List of Text
        => |settings, value| settings.includes.insert(value.index, value.path());
    /// Load only these groups of a resources.cfg.
    "group": List of Text
        => |settings, value| value.replace_in(&mut settings.groups, value.string());
    /// The OGRE version that the scripts are for.
    "dialect": One of Words(|| Dialect::ALL.map(Dialect::name).to_vec())
        => |settings, value| settings.dialect = Some(value.parse()?);
    /// The encoding of files without a byte-order mark, such as latin1 or gbk.
    "encoding": One of Text => |settings, value| settings.encoding = value.parse()?;
    /// Global variables, which override any top-level set of them in the scripts.
    "define": Table of Text => |settings, value| {
        settings.variables.insert(value.name.trim_start_matches('$').to_owned(), value.string())
    };
    /// The classes that the application's plug-ins register, which are kept as written.
    "classes": List of Text => |settings, value| settings.classes.push(value.string());
    /// The render systems that must be able to draw every material.
    "render-system": List of Words(|| RenderSystem::NAMES.to_vec())
        => |settings, value| {
            value.replace_in(&mut settings.platform.render_systems, value.parse()?)
        };
    /// All the plug-ins that the application loads.
    "plugin": List of Words(|| Plugin::NAMES.to_vec())
        => |settings, value| value.replace_in(&mut settings.platform.plugins, value.parse()?);
    /// The codes of the diagnostics to hide.
    "allow": List of CODES
        => |settings, value| settings.levels = settings.levels.clone().allow(value.string());
    /// The codes of the diagnostics to treat as errors.
    "deny": List of CODES
        => |settings, value| settings.levels = settings.levels.clone().deny(value.string());
    /// Fix only the diagnostics with these codes.
    "fixable": List of CODES
        => |settings, value| value.replace_in(&mut settings.fixable, value.string());
    /// Missing names to accept, because the application creates them. * and ? are wildcards.
    "allow-missing": List of Text => |settings, value| settings.allow_missing.push(value.string());
    /// For each glob, the codes to hide in the files that it matches.
    "per-file-allow": TableOfLists of CODES => |settings, value| {
        let files = settings.per_file_allow.entry(value.string()).or_default();
        match value.name.strip_prefix('!') {
            Some(exception) => add_glob(&mut files.exceptions, exception)?,
            None => add_glob(&mut files.allowed, value.name)?,
        }
    };
    /// A baseline file. The diagnostics that it records are not reported by check.
    "baseline": One of Text => |settings, value| settings.baseline = Some(value.path());
    /// Make check report only on these meshes, scenes and definitions, and what they need.
    "of": List of Text => |settings, value| value.replace_in(&mut settings.of, value.string());
    /// The names that deps --unused never lists. * and ? are wildcards.
    "keep": List of Text => |settings, value| settings.keep.push(value.string());
    /// The number of threads, or 0 for one on each core.
    "jobs": One of Number => |settings, value| settings.jobs = Some(value.parse()?);
    /// Limits on the size of the input.
    "limit": Table of Number, named Words(|| LIMITS.map(|(name, _)| name).to_vec())
        => |settings, value| {
            for (_, set) in LIMITS.iter().filter(|(name, _)| *name == value.name) {
                settings.limits = set(settings.limits, value.parse()?);
            }
        };
}

/// Returns the error message for a word that is not in `known`.
fn unknown(noun: &str, word: &str, known: &[&str]) -> String {
    let nearest = suggest::nearest(word, known.iter().copied()).or_else(|| {
        known
            .iter()
            .copied()
            .find(|choice| word.len() > 2 && (choice.contains(word) || word.contains(choice)))
    });
    let listed = format!("; expected one of {}", known.join(", "));
    let listed = if nearest.is_some() && known.len() > MAX_LISTED { "" } else { &listed };
    let question =
        nearest.map(|nearest| format!("; {}", suggest::question(nearest))).unwrap_or_default();
    format!("there is no {noun} {}{listed}{question}", Quoted(word))
}

impl Values {
    /// Checks that `text` is one of these values. `noun` is what the error message calls them.
    pub(super) fn check(self, noun: &str, text: &str) -> Result<(), String> {
        match self {
            Self::Number if text.parse::<usize>().is_err() => {
                Err(format!("`{noun}` takes a whole number, not {}", Quoted(text)))
            }
            Self::Words(words) if !words().iter().any(|word| word.eq_ignore_ascii_case(text)) => {
                let takes_codes = noun.ends_with("allow") || matches!(noun, "deny" | "fixable");
                let noun = if takes_codes { "code" } else { noun };
                Err(unknown(noun, text, &words()))
            }
            _ => Ok(()),
        }
    }
}

impl Key {
    pub(super) fn called(name: &str) -> Result<&'static Self, String> {
        let names = || Vec::from_iter(KEYS.iter().map(|key| key.name));
        KEYS.iter().find(|key| key.name == name).ok_or_else(|| unknown("key", name, &names()))
    }

    pub(super) fn apply(&self, settings: &mut Settings, value: Value<'_>) -> Result<(), String> {
        let text = value.string();
        self.values.check(self.name, &text)?;
        let lower_case = text.to_ascii_lowercase();
        let is_word = matches!(self.values, Values::Words(_));
        let text = if is_word { lower_case.as_ref() } else { value.text };
        (self.store)(settings, &Value { text, ..value })
    }
}

impl Settings {
    /// Sets an option as command-line flags would, so that the values override those from a project
    /// file. `key` is a key of the project file. For a table, each value has the form `NAME=VALUE`.
    ///
    /// The lists `paths`, `group`, `of`, `fixable`, `render-system` and `plugin` are replaced.
    /// Other lists are extended.
    ///
    /// # Errors
    ///
    /// Returns an error if there is no such key, or if it does not accept one of the values.
    pub fn set(
        &mut self,
        key: &str,
        values: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<(), ProjectError> {
        let key = Key::called(key).map_err(ProjectError::Option)?;
        let outcome = values.into_iter().enumerate().try_for_each(|(index, whole)| {
            let (mut name, mut text) = ("", whole.as_ref());
            if matches!(key.form, Form::Table | Form::TableOfLists) {
                let pair = text.to_str().and_then(|pair| pair.split_once('='));
                let pair = pair.filter(|(name, _)| !name.is_empty());
                let pair = pair.ok_or_else(|| {
                    format!(
                        "`{}` takes NAME=VALUE, not {}",
                        key.name,
                        Quoted(&text.to_string_lossy())
                    )
                })?;
                (name, text) = (pair.0, pair.1.as_ref());
                key.names.check(key.name, name)?;
            }
            key.apply(self, Value { name, text, index, folder: Path::new("") })
        });
        outcome.map_err(ProjectError::Option)
    }
}

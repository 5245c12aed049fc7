//! The options, in one table. The project file, the flags and Python store their values through it.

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

/// A longer list of choices is not spelt out if one of them is near.
const MOST_LISTED: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    One,
    List,
    /// Names with a value each. A flag gives one as `NAME=VALUE`.
    Table,
    /// Names with a list each.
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
    /// What the names in a table can be.
    pub(super) names: Values,
    pub(super) values: Values,
    store: fn(&mut Settings, &Value<'_>) -> Result<(), String>,
}

/// One value of an option.
pub(super) struct Value<'a> {
    /// Its name, in a table.
    pub(super) name: &'a str,
    pub(super) text: &'a OsStr,
    /// How many values come before it in its list.
    pub(super) index: usize,
    /// What a path is relative to.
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

    /// Adds to a list whose earlier values, such as a project file's, are not wanted beside it.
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
        ignore::Error::Glob { err, .. } => format!("{} is no glob: {err}", Quoted(text)),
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
                // The first is the one that is given, or else the default.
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
    "paths": List of Text => |it, value| value.replace_in(&mut it.paths, value.path());
    /// Globs for files and folders that are not loaded, checked or formatted.
    "exclude": List of Text => |it, value| add_glob(&mut it.exclude, &value.string())?;
    /// Paths that supply imports, definitions and files, but whose problems are not reported.
    "include": List of Text => |it, value| it.includes.insert(value.index, value.path());
    /// Load only these groups of a resources.cfg.
    "group": List of Text => |it, value| value.replace_in(&mut it.groups, value.string());
    /// The OGRE version that the scripts are for.
    "dialect": One of Words(|| Dialect::ALL.map(Dialect::name).to_vec())
        => |it, value| it.dialect = Some(value.parse()?);
    /// The encoding of files without a byte-order mark, such as latin1 or gbk.
    "encoding": One of Text => |it, value| it.encoding = value.parse()?;
    /// Global variables, which override any top-level set of them in the scripts.
    "define": Table of Text => |it, value| {
        it.variables.insert(value.name.trim_start_matches('$').to_owned(), value.string())
    };
    /// The classes that the application's plug-ins register, which are kept as written.
    "classes": List of Text => |it, value| it.classes.push(value.string());
    /// The render systems that must be able to draw every material.
    "render-system": List of Words(|| RenderSystem::NAMES.to_vec())
        => |it, value| value.replace_in(&mut it.platform.render_systems, value.parse()?);
    /// All the plug-ins that the application loads.
    "plugin": List of Words(|| Plugin::NAMES.to_vec())
        => |it, value| value.replace_in(&mut it.platform.plugins, value.parse()?);
    /// The codes of the diagnostics to hide.
    "allow": List of CODES => |it, value| it.levels = it.levels.clone().allow(value.string());
    /// The codes of the diagnostics to treat as errors.
    "deny": List of CODES => |it, value| it.levels = it.levels.clone().deny(value.string());
    /// Fix only the diagnostics with these codes.
    "fixable": List of CODES => |it, value| value.replace_in(&mut it.fixable, value.string());
    /// Missing names to accept, because the application creates them. * and ? are wildcards.
    "allow-missing": List of Text => |it, value| it.allow_missing.push(value.string());
    /// For each glob, the codes to hide in the files that it matches.
    "per-file-allow": TableOfLists of CODES => |it, value| {
        // A table has no order, so a glob with `!` has no earlier one to take files out of.
        match value.name.starts_with('!') {
            true => add_glob(&mut Globs::default(), value.name)?,
            false => add_glob(it.per_file_allow.entry(value.string()).or_default(), value.name)?,
        }
    };
    /// A baseline file. The diagnostics that it records are not reported by check.
    "baseline": One of Text => |it, value| it.baseline = Some(value.path());
    /// Make check report only on these meshes, scenes and definitions, and what they need.
    "of": List of Text => |it, value| value.replace_in(&mut it.of, value.string());
    /// The names that deps --unused never lists. * and ? are wildcards.
    "keep": List of Text => |it, value| it.keep.push(value.string());
    /// The number of threads, or 0 for one on each core.
    "jobs": One of Number => |it, value| it.jobs = Some(value.parse()?);
    /// Limits on the size of the input.
    "limit": Table of Number, named Words(|| LIMITS.map(|(name, _)| name).to_vec()) => |it, value| {
        for (_, set) in LIMITS.iter().filter(|(name, _)| *name == value.name) {
            it.limits = set(it.limits, value.parse()?);
        }
    };
}

/// The error for a word that is not among the `known` ones.
fn unknown(noun: &str, word: &str, known: &[&str]) -> String {
    let nearest = suggest::nearest(word, known.iter().copied()).or_else(|| {
        known.iter().copied().find(|it| word.len() > 2 && (it.contains(word) || word.contains(it)))
    });
    let listed = format!("; expected one of {}", known.join(", "));
    let listed = if nearest.is_some() && known.len() > MOST_LISTED { "" } else { &listed };
    let question = nearest.map(|it| format!("; {}", suggest::question(it))).unwrap_or_default();
    format!("there is no {noun} {}{listed}{question}", Quoted(word))
}

impl Values {
    /// `noun` is what they are called.
    pub(super) fn check(self, noun: &str, text: &str) -> Result<(), String> {
        match self {
            Self::Number if text.parse::<usize>().is_err() => {
                Err(format!("`{noun}` takes a whole number, not {}", Quoted(text)))
            }
            Self::Words(words) if !words().iter().any(|word| word.eq_ignore_ascii_case(text)) => {
                let noun = if noun.ends_with("allow") || noun == "deny" { "code" } else { noun };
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
    /// Gives an option its values as flags would, so that they win over a project file's. `key` is
    /// one of that file's, and a table's values have the form `NAME=VALUE`.
    ///
    /// `paths`, `group`, `of`, `render-system` and `plugin` are replaced. Other lists are added to.
    ///
    /// # Errors
    ///
    /// If there is no such key, or it does not take one of the values.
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

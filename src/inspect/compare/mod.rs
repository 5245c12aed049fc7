//! Compares two versions of a project by what they compile to.
//!
//! ```
//! use ogre_script::{Compiler, compare};
//!
//! let project = |blend: &str| {
//!     Compiler::default().compile_source(&*format!(
//!         "material Fire {{ technique {{ pass {{ scene_blend {blend} }} }} }}
//!          material Smoke : Fire {{ }}"
//!     ))
//! };
//! let found = compare::differences(&project("alpha_blend"), &project("add"));
//! assert_eq!(
//!     found[0].to_string(),
//!     "`scene_blend` changed from `alpha_blend` to `add` in 2 materials"
//! );
//! assert_eq!(found[0].names(), ["Fire", "Smoke"]);
//! ```

mod alignment;
mod changes;
mod load_faults;
mod next;
mod outline;
mod pairs;
mod part;

use std::fmt;

use foldhash::HashMap;

pub(crate) use changes::{Change, changes};
pub(crate) use pairs::pairs;
pub(crate) use part::{Part, Setting, joined};

use crate::Compilation;
use crate::compiler::model::{Definition, Untyped};

/// One change, with every definition that it affects. It is displayed as a sentence.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "json", derive(serde::Serialize, schemars::JsonSchema))]
pub struct Difference {
    /// The kind of the definitions, such as `material`.
    kind: String,
    /// The keyword or class that differs, or null if whole definitions were added or removed.
    setting: Option<String>,
    /// The old value, or null if it was added. If whole definitions were removed, this is their
    /// kind.
    before: Option<String>,
    /// The new value, or null if it was removed.
    after: Option<String>,
    /// The names of the definitions.
    names: Vec<String>,
}

impl Difference {
    /// Returns the kind of the definitions, such as `material`.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// Returns the keyword or class that differs, or `None` if whole definitions were added or
    /// removed.
    pub fn setting(&self) -> Option<&str> {
        self.setting.as_deref()
    }

    /// Returns the old value, or `None` if the setting or the definitions were added.
    pub fn before(&self) -> Option<&str> {
        self.before.as_deref()
    }

    /// Returns the new value, or `None` if the setting or the definitions were removed.
    pub fn after(&self) -> Option<&str> {
        self.after.as_deref()
    }

    /// Returns the names of the definitions, in order.
    pub fn names(&self) -> &[String] {
        &self.names
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, kind) = (self.names.len(), &self.kind);
        let plural = if count == 1 || kind.ends_with('s') { "" } else { "s" };
        match &self.setting {
            Some(key) if key == load_faults::SETTING => match (self.before(), self.after()) {
                (Some(code), _) => {
                    write!(f, "`{code}` no longer affects {count} {kind}{plural}")
                }
                (_, code) => {
                    let code = code.unwrap_or_default();
                    write!(
                        f,
                        "OGRE may fail to load {count} {kind}{plural}, because a script now causes \
                         `{code}`"
                    )
                }
            },
            Some(key) => {
                changes::describe(f, key, self.before(), self.after())?;
                write!(f, " in {count} {kind}{plural}")
            }
            None => {
                let verb = if count == 1 { "was" } else { "were" };
                let fate = if self.before.is_some() { "removed" } else { "added" };
                write!(f, "{count} {kind}{plural} {verb} {fate}")
            }
        }
    }
}

/// Returns the differences between two compilations, which may be in different dialects.
///
/// Layout, comments, the order of definitions, where a line is written, and lines that OGRE skips
/// are all ignored. A fault that would make OGRE lose definitions is reported, under the setting
/// `load fault`.
pub fn differences(old: &Compilation, new: &Compilation) -> Vec<Difference> {
    let mut tally = Tally::default();
    for (old, new) in pairs_of_definitions(old.definitions(), new.definitions()) {
        tally.add_definition(old, new);
    }
    let key = |object: &Untyped| (object.keyword().to_owned(), object.name().map(String::from));
    for (old, new) in pairs(old.untyped(), new.untyped(), key) {
        if let Some(either) = old.or(new).filter(|_| old != new) {
            let parts = [old, new].map(|side| side.map(Part::of_untyped));
            tally.add(either.keyword(), either.name().unwrap_or_default(), parts);
        }
    }
    load_faults::add_to(&mut tally, old, new);
    tally.differences
}

pub(crate) fn pairs_of_definitions<'a>(
    first: &'a [Definition],
    second: &'a [Definition],
) -> Vec<(Option<&'a Definition>, Option<&'a Definition>)> {
    pairs(first, second, |definition| (definition.kind(), definition.name()))
}

/// Collects the definitions that each change affects.
#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) differences: Vec<Difference>,
    /// The index of each entry in `differences`, keyed by the difference without its names.
    indices: HashMap<Difference, usize>,
}

impl Tally {
    pub(crate) fn add_definition(&mut self, old: Option<&Definition>, new: Option<&Definition>) {
        if let Some(either) = old.or(new).filter(|_| old != new) {
            let parts = [old, new].map(|side| side.map(Part::of));
            self.add(&either.kind().to_string(), either.name(), parts);
        }
    }

    fn add(&mut self, kind: &str, name: &str, [old, new]: [Option<Part>; 2]) {
        let Some((old, new)) = old.as_ref().zip(new.as_ref()) else {
            return self.note(kind, name, [None, old.and(Some(kind)), new.and(Some(kind))]);
        };
        for Change { key, before, after, .. } in changes::fewest_changes(old, new) {
            self.note(kind, name, [Some(&key), before.as_deref(), after.as_deref()]);
        }
    }

    /// Records a change to a definition. `change` is the setting, its old value and its new value.
    fn note(&mut self, kind: &str, name: &str, change: [Option<&str>; 3]) {
        let [setting, before, after] = change.map(|text| text.map(String::from));
        let key = Difference { kind: kind.into(), setting, before, after, names: Vec::new() };
        let index = *self.indices.entry(key).or_insert_with_key(|key| {
            self.differences.push(key.clone());
            self.differences.len() - 1
        });
        let names = &mut self.differences[index].names;
        if names.last().is_none_or(|last| last != name) {
            names.push(name.to_owned());
        }
    }
}

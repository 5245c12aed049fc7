//! The table of a script's top-level variables. It is built once, however many scripts import it.

use std::sync::OnceLock;

use foldhash::HashMap;
use smol_str::SmolStr;

use super::{Assignment, Script};
use crate::base::diagnostic::names::NameIndex;

/// A script's top-level `set` statements, each stored as the index of the statement.
#[derive(Default)]
pub(super) struct Globals {
    /// The first `set` of each variable, which is the one that takes effect.
    firsts: HashMap<SmolStr, u32>,
    /// The later `set` statements that give a variable a different value.
    repeats: Vec<u32>,
    names: OnceLock<NameIndex>,
}

impl Globals {
    pub(super) fn new(script: &Script, sets: &[u32]) -> Self {
        let mut globals = Self::default();
        for &index in sets {
            let set = script.assignment(index);
            let first = *globals.firsts.entry(set.name().into()).or_insert(index);
            if script.assignment(first).value().text() != set.value().text() {
                globals.repeats.push(index);
            }
        }
        globals
    }

    pub(super) fn footprint(&self) -> usize {
        self.firsts.capacity() * 2 * size_of::<(SmolStr, u32)>()
    }
}

impl Script {
    fn assignment(&self, index: u32) -> Assignment<'_> {
        Assignment { script: self, statement: &self.storage().statements[index as usize] }
    }

    pub(crate) fn global(&self, name: &str) -> Option<Assignment<'_>> {
        Some(self.assignment(*self.globals.firsts.get(name)?))
    }

    /// Returns the names of the top-level variables, in no particular order.
    pub(crate) fn global_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.globals.firsts.keys().map(SmolStr::as_str)
    }

    pub(crate) fn global_names_near(&self, word: &str) -> impl Iterator<Item = &str> {
        self.globals.names.get_or_init(|| self.global_names().collect()).near(word)
    }

    /// Returns the top-level `set` statements that are ignored because the variable was already set
    /// to a different value.
    pub(crate) fn repeated_globals(&self) -> impl Iterator<Item = Assignment<'_>> {
        self.globals.repeats.iter().map(|&index| self.assignment(index))
    }
}

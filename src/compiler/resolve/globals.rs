//! The global variables of a script. The first definition of a name wins. Presets come first, then
//! the script's own variables, and then those of its imports.

use std::collections::BTreeMap;

use super::layers::{Layer, Layers};
use super::library::MAX_FILES_FOR_SUGGESTIONS;
use crate::base::diagnostic::{Quoted, Sink, code};
use crate::compiler::ast::{Assignment, Script};

/// The variables that the caller presets, keyed by their names including the `$`.
pub(crate) type Presets = BTreeMap<String, String>;

/// A variable's value.
#[derive(Clone, Copy)]
pub(super) struct Binding<'f> {
    pub(super) text: &'f str,
    /// The statement that set the value, or `None` for a preset.
    pub(super) set: Option<Assignment<'f>>,
}

impl<'f> Binding<'f> {
    pub(super) fn of(set: Assignment<'f>) -> Self {
        Self { text: set.value().text(), set: Some(set) }
    }
}

pub(super) struct Globals<'f> {
    presets: &'f Presets,
    scripts: Layers<&'f Script>,
}

impl Layer for &Script {
    fn has(&self, name: &str) -> bool {
        self.global(name).is_some()
    }

    fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.global_names()
    }
}

impl<'f> Globals<'f> {
    pub(super) fn new(presets: &'f Presets, scripts: impl Iterator<Item = &'f Script>) -> Self {
        let mut layers = Layers::default();
        for script in scripts.filter(|script| script.global_names().len() > 0) {
            layers.push(script);
        }
        Self { presets, scripts: layers }
    }

    pub(super) fn get(&self, name: &str) -> Option<Binding<'f>> {
        match self.presets.get(name) {
            Some(text) => Some(Binding { text, set: None }),
            None => self.scripts.find(name)?.global(name).map(Binding::of),
        }
    }

    /// Returns the names of variables that are worth comparing with `word` for a suggestion.
    pub(super) fn names_near<'a>(&'a self, word: &'a str) -> impl Iterator<Item = &'a str> {
        let scripts = self.scripts.iter().take(MAX_FILES_FOR_SUGGESTIONS);
        let presets = self.presets.keys().map(String::as_str);
        presets.chain(scripts.flat_map(move |script| script.global_names_near(word)))
    }

    /// Reports the global `set` statements that have no effect, up to `most` for each script.
    pub(super) fn report_repeats(&self, most: usize, sink: &mut Sink) {
        for set in self.scripts.iter().flat_map(|script| script.repeated_globals().take(most)) {
            let Some(first) = self.get(set.name()).and_then(|binding| binding.set) else {
                continue;
            };
            // An importer overrides a library's default by setting it, which is not a mistake.
            if first.span().source().id() != set.span().source().id() {
                continue;
            }
            sink.report(code::REPEATED_GLOBAL, set.span(), |draft| {
                let name = Quoted(set.name());
                draft
                    .with_message(format!(
                        "this has no effect: the first global value of {name} is used for the \
                         whole file"
                    ))
                    .with_related(first.span(), "first set here")
                    .with_help("set it inside the objects that need another value")
            });
        }
    }
}

//! The state that all the checks share.

use foldhash::HashSet;

use super::advice::FileAdvice;
use crate::base::diagnostic::Sink;
use crate::base::source::SourceId;
use crate::compiler::Options;
use crate::compiler::loader::Home;
use crate::compiler::model::{Definition, Material};
use crate::compiler::translate::Suggestions;
use crate::{Compilation, Span};

pub(super) struct Checker<'a> {
    pub(super) options: &'a Options,
    pub(super) compiled: &'a Compilation,
    pub(super) sink: Sink,
    pub(super) suggestions: Suggestions,
    pub(super) advice: FileAdvice<'a>,
    included_scripts: HashSet<SourceId>,
}

/// A definition, together with the script and the location that it came from.
pub(super) struct Placed<'a, T = Definition> {
    pub(super) definition: &'a T,
    /// The definition's index in the registry.
    pub(super) index: usize,
    pub(super) script: usize,
    pub(super) home: Home,
}

// Deriving `Copy` would require `T: Copy`.
impl<T> Copy for Placed<'_, T> {}

impl<T> Clone for Placed<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a> Checker<'a> {
    pub(super) fn new(options: &'a Options, compiled: &'a Compilation) -> Self {
        let included = compiled.scripts.iter().filter(|script| script.is_included);
        Self {
            options,
            compiled,
            sink: Sink::new(&options.limits),
            suggestions: Suggestions::default(),
            advice: FileAdvice::new(&compiled.catalogue),
            included_scripts: included.map(|script| script.source.id()).collect(),
        }
    }

    /// Returns whether the span is in a file that the user can edit, as opposed to an included
    /// script.
    pub(super) fn is_own(&self, span: &Span) -> bool {
        !self.included_scripts.contains(&span.source().id())
    }

    pub(super) fn is_allowed_missing(&self, name: &str) -> bool {
        self.options.is_made_at_run_time(name)
    }

    /// Returns every definition, including those from included loaders.
    pub(super) fn all_definitions(&self) -> impl Iterator<Item = Placed<'a>> + use<'a> {
        let Compilation { scripts, registry, .. } = self.compiled;
        scripts.iter().enumerate().flat_map(move |(script, record)| {
            record.definitions.clone().map(move |index| Placed {
                definition: &registry.definitions[index],
                index,
                script,
                home: record.home,
            })
        })
    }

    pub(super) fn own_definitions(&self) -> impl Iterator<Item = Placed<'a>> + use<'a> {
        let scripts = &self.compiled.scripts;
        self.all_definitions().filter(|placed| !scripts[placed.script].is_included)
    }

    pub(super) fn own_materials(&self) -> impl Iterator<Item = Placed<'a, Material>> + use<'a> {
        self.own_definitions().filter_map(|Placed { definition, index, script, home }| {
            let Definition::Material(material) = definition else { return None };
            Some(Placed { definition: &**material, index, script, home })
        })
    }
}

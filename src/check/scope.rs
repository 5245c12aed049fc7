//! Narrows the diagnostics to the part of a project that some meshes, scenes or definitions need.

use foldhash::HashSet;

use crate::base::diagnostic::code::{self, Code};
use crate::compiler::lineage::Lineage;
use crate::compiler::model::ResourceKind;
use crate::names::Extent;
use crate::project::ProjectError;
use crate::{Compilation, Diagnostic, Span};

/// The codes for faults that can make OGRE lose the rest of a script, wherever in it they are.
const WHOLE_SCRIPT_CODES: [Code; 4] =
    [code::UNCLOSED_BRACE, code::UNMATCHED_BRACE, code::UNCLOSED_QUOTE, code::UNCLOSED_COMMENT];

/// The codes that mean that a file was not fully read, which could explain any missing name.
const UNREAD_FILE_CODES: [Code; 3] =
    [code::UNREADABLE_FILE, code::NOT_A_SCRIPT, code::LIMIT_EXCEEDED];

pub(super) struct Scope {
    lineage: Lineage,
    /// The top-level objects that are needed.
    definitions: HashSet<usize>,
    /// The same objects, together with their bases.
    with_bases: HashSet<usize>,
    /// The files that are needed, under the names that diagnostics use for them.
    files: HashSet<String>,
    lacks_names: bool,
}

impl Scope {
    pub(super) fn of(names: &[String], checked: &Compilation) -> Result<Self, ProjectError> {
        let list = checked.dependencies_of_all(names, Extent::Exact);
        let list = list.map_err(|unknown| ProjectError::Option(unknown.to_string()))?;
        let all = || list.iter();
        let listed: HashSet<(Option<ResourceKind>, &str)> =
            all().map(|dependency| (dependency.kind(), dependency.name())).collect();
        let definitions = checked.registry.definitions.iter();
        let needed = definitions
            .filter(|definition| listed.contains(&(Some(definition.kind()), definition.name())));
        let headers = Vec::from_iter(needed.filter_map(|definition| definition.span().cloned()));
        let lineage = Lineage::of(checked.parse_again().values());
        Ok(Self {
            definitions: headers.iter().filter_map(|header| lineage.object_at(header)).collect(),
            with_bases: lineage.with_ancestors(&headers),
            lineage,
            files: all().filter_map(|dependency| dependency.file()).map(String::from).collect(),
            lacks_names: all().any(|dependency| dependency.file().is_none()),
        })
    }

    pub(super) fn narrow(&self, all: &mut Vec<Diagnostic>) {
        let is_needed = |span: &Span| self.contains_span(span, &self.with_bases);
        all.retain_mut(|fault| {
            if (self.lacks_names && fault.is_among(&UNREAD_FILE_CODES))
                || (fault.is_among(&WHOLE_SCRIPT_CODES) && self.has_file_of(fault.span()))
            {
                return true;
            }
            // A line in a base matters only if a needed definition inherits it without overriding
            // it.
            let mut users = fault.users().iter().map(|(user, _)| user);
            let user = users.find(|user| self.contains_span(user, &self.definitions)).cloned();
            (user.is_some() || fault.users().is_empty())
                && fault.cause().is_none_or(is_needed)
                && fault.keep_uses(is_needed, user)
        });
    }

    fn contains_span(&self, span: &Span, objects: &HashSet<usize>) -> bool {
        match self.lineage.object_around(span) {
            Some(object) => objects.contains(&object),
            None => self.has_file_of(span),
        }
    }

    fn has_file_of(&self, span: &Span) -> bool {
        self.files.contains(span.source().name())
    }
}

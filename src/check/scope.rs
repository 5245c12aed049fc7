//! The part of a project that some meshes, scenes or definitions need, and its diagnostics.

use foldhash::HashSet;

use crate::base::diagnostic::code::{self, Code};
use crate::compiler::lineage::Lineage;
use crate::compiler::model::ResourceKind;
use crate::names::Extent;
use crate::project::ProjectError;
use crate::{Compilation, Diagnostic, Span};

/// Wherever one of these is in a script, OGRE may lose the rest of that script.
const OF_WHOLE_SCRIPTS: [Code; 4] =
    [code::UNCLOSED_BRACE, code::UNMATCHED_BRACE, code::UNCLOSED_QUOTE, code::UNCLOSED_COMMENT];

/// After one of these, any name may be missing.
const OF_UNREAD_FILES: [Code; 3] =
    [code::UNREADABLE_FILE, code::NOT_A_SCRIPT, code::LIMIT_EXCEEDED];

pub(super) struct Scope {
    lineage: Lineage,
    /// The top-level objects that are needed, and the same with their bases.
    definitions: HashSet<usize>,
    with_bases: HashSet<usize>,
    /// By the names that diagnostics give them.
    files: HashSet<String>,
    lacks_names: bool,
}

impl Scope {
    pub(super) fn of(names: &[String], checked: &Compilation) -> Result<Self, ProjectError> {
        let list = checked.dependencies_of_all(names, Extent::Exact);
        let list = list.map_err(|unknown| ProjectError::Option(unknown.to_string()))?;
        let all = || list.iter();
        let listed: HashSet<(Option<ResourceKind>, &str)> =
            all().map(|it| (it.kind(), it.name())).collect();
        let definitions = checked.registry.definitions.iter();
        let needed = definitions
            .filter(|definition| listed.contains(&(Some(definition.kind()), definition.name())));
        let headers = Vec::from_iter(needed.filter_map(|it| it.span().cloned()));
        let lineage = Lineage::of(checked.parse_again().values());
        Ok(Self {
            definitions: headers.iter().filter_map(|header| lineage.object_at(header)).collect(),
            with_bases: lineage.with_ancestors(&headers),
            lineage,
            files: all().filter_map(|it| it.file()).map(String::from).collect(),
            lacks_names: all().any(|it| it.file().is_none()),
        })
    }

    pub(super) fn narrow(&self, all: &mut Vec<Diagnostic>) {
        let is_needed = |span: &Span| self.holds(span, &self.with_bases);
        all.retain_mut(|fault| {
            if (self.lacks_names && fault.is_among(&OF_UNREAD_FILES))
                || (fault.is_among(&OF_WHOLE_SCRIPTS) && self.has_file_of(fault.span()))
            {
                return true;
            }
            // A base's line matters only if a needed heir is left with it.
            let mut users = fault.users().iter().map(|(user, _)| user);
            let user = users.find(|user| self.holds(user, &self.definitions)).cloned();
            (user.is_some() || fault.users().is_empty())
                && fault.cause().is_none_or(is_needed)
                && fault.keep_uses(is_needed, user)
        });
    }

    fn holds(&self, span: &Span, objects: &HashSet<usize>) -> bool {
        match self.lineage.object_around(span) {
            Some(object) => objects.contains(&object),
            None => self.has_file_of(span),
        }
    }

    fn has_file_of(&self, span: &Span) -> bool {
        self.files.contains(span.source().name())
    }
}

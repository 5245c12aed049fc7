//! Applies a caller's own edits, and verifies them in the same way as unsafe fixes.

use foldhash::{HashMap, HashSet};

use super::draft::Draft;
use super::fix::prove_guesses;
use super::plan::Plan;
use super::proof::without_overlaps;
use super::trial::Proposal;
use crate::base::diagnostic::{Edit, Fix, code};
use crate::project::Project;
use crate::{Compiler, Diagnostic};

impl Compiler {
    /// Applies each fix that adds no error and removes no definition that is still used.
    ///
    /// Duplicate fixes are applied once. They are common, because every object that inherits from a
    /// base can produce the same fix for that base.
    ///
    /// Each fix that is not applied is reported as an error in the revision's diagnostics. That
    /// includes a fix that overlaps another, and a fix for a file that may not be changed, such as
    /// a file in a zip.
    pub fn revise(&self, fixes: impl IntoIterator<Item = Fix>) -> Plan {
        Project::of(self).revise(fixes)
    }
}

impl Project {
    /// Like [`Compiler::revise`]. Only the selected files may be changed.
    pub fn revise(&self, fixes: impl IntoIterator<Item = Fix>) -> Plan {
        let (mut draft, dialect) = (Draft::new(self), self.compiler.dialect());
        let refusal = |proposal: &Proposal, reason: &str| {
            let message = format!("this edit was not applied, because {reason}");
            Diagnostic::new(code::REFUSED_EDIT, proposal.subject.clone(), message)
                .with_optional_help(proposal.describe())
        };
        let (mut seen, mut left) = (HashSet::default(), Vec::new());
        let proposals = fixes.into_iter().filter_map(|fix| {
            let proposal = Proposal::new(fix.edits().first()?.span().clone(), fix.edits().to_vec());
            let edits = fix
                .edits()
                .iter()
                .map(|edit| (edit.span().place(), edit.span().end, edit.text().to_owned()));
            seen.insert(Vec::from_iter(edits)).then_some(())?;
            let reason = fix.edits().iter().find_map(|edit| draft.role_at(edit.span()).reason());
            left.extend(reason.map(|reason| refusal(&proposal, &format!("its file {reason}"))));
            reason.is_none().then_some(proposal)
        });
        let (proposals, overlapping) = without_overlaps(proposals.collect());
        left.extend(
            overlapping
                .iter()
                .map(|proposal| refusal(proposal, "another edit changes the same text")),
        );

        let before = draft.compiler_for(dialect).check_unfiltered(false);
        let current_sources =
            HashMap::from_iter(before.sources().map(|source| (source.label(), source)));
        let mut compared = HashSet::default();
        let mut is_stale = |edit: &Edit| {
            let edited_source = edit.span().source();
            compared.insert(edited_source.id())
                && current_sources
                    .get(edited_source.label())
                    .is_some_and(|source| source.bytes() != edited_source.bytes())
        };
        if let Some(stale) =
            proposals.iter().find(|proposal| proposal.edits.iter().any(&mut is_stale))
        {
            return draft.refuse(vec![refusal(stale, "its file has changed since it was read")]);
        }
        left.extend(prove_guesses(&mut draft, &before, proposals).refused);
        draft.finish(before.sources(), left.into_iter().map(Diagnostic::into_error).collect())
    }
}

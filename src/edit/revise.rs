//! A caller's own changes, held to the same proof as a guess.

use foldhash::{HashMap, HashSet};

use super::draft::Draft;
use super::fix::judge_guesses;
use super::plan::Plan;
use super::proof::{prove, without_overlaps};
use super::trial::Proposal;
use crate::base::diagnostic::{Edit, Fix, code};
use crate::project::Project;
use crate::{Compiler, Diagnostic};

impl Compiler {
    /// Makes each fix that adds no error and takes no definition from its users. The same fix may
    /// be given several times, as one for a base is by each of its heirs.
    ///
    /// A fix that is not made is an error among the revision's diagnostics. So is one for a file
    /// that may not be changed, such as one in a zip, and one that overlaps another.
    pub fn revise(&self, fixes: impl IntoIterator<Item = Fix>) -> Plan {
        Project::of(self).revise(fixes)
    }
}

impl Project {
    /// Like [`Compiler::revise`]. Only the selected files may be changed.
    pub fn revise(&self, fixes: impl IntoIterator<Item = Fix>) -> Plan {
        let (mut draft, dialect) = (Draft::new(self), self.compiler.dialect());
        let refusal = |it: &Proposal, reason: &str| {
            let message = format!("this edit is not made, since {reason}");
            Diagnostic::new(code::REFUSED_EDIT, it.subject.clone(), message)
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
            left.extend(reason.map(|it| refusal(&proposal, &format!("its file {it}"))));
            reason.is_none().then_some(proposal)
        });
        let (proposals, overlapping) = without_overlaps(proposals.collect());
        left.extend(overlapping.iter().map(|it| refusal(it, "another changes the same text")));

        let before = draft.compiler_for(dialect).check_unpublished(false);
        let now = HashMap::from_iter(before.sources().map(|source| (source.label(), source)));
        let mut compared = HashSet::default();
        let mut is_stale = |edit: &Edit| {
            let then = edit.span().source();
            compared.insert(then.id())
                && now.get(then.label()).is_some_and(|it| it.bytes() != then.bytes())
        };
        if let Some(stale) =
            proposals.iter().find(|proposal| proposal.edits.iter().any(&mut is_stale))
        {
            return draft.refuse(vec![refusal(stale, "its file has changed since it was read")]);
        }
        left.extend(
            prove(&mut draft, dialect, proposals, &|it| judge_guesses(self, &before, it)).refused,
        );
        draft.finish(before.sources(), left.into_iter().map(Diagnostic::into_error).collect())
    }
}

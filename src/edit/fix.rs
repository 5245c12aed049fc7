//! Applies the fixes of diagnostics.

use foldhash::HashSet;

use super::draft::Draft;
use super::outside::{Outside, named_in};
use super::plan::Plan;
use super::proof::{Attempt, Verdict, prove};
use super::trial::{Grounds, Objection, Proposal, lost_definitions};
use crate::compiler::loader::has_script_extension;
use crate::inspect::compare::pairs_of_definitions;
use crate::project::Project;
use crate::{Compilation, Compiler, Diagnostic};

/// The maximum number of rounds. One fix can uncover a problem that has a fix of its own, so fixing
/// is repeated, but it must end.
pub(super) const MAX_ROUNDS: usize = 32;

/// Which fixes to make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fixes {
    /// Only the fixes that leave every definition unchanged.
    #[default]
    Safe,
    /// The safe fixes, and also those that guess what the author meant. A guess is applied only if
    /// it removes its diagnostic and adds no error.
    SafeAndUnsafe,
}

impl Compiler {
    /// Fixes the problems that [`Self::check`] finds, and repeats until no fix is left. A
    /// diagnostic that is hidden by the [levels](crate::CompilerBuilder::levels) or by a comment is
    /// not fixed.
    pub fn fix(&self, fixes: Fixes) -> Plan {
        Project::of(self).fix(fixes)
    }
}

impl Project {
    /// Like [`Compiler::fix`], but changes only the selected files.
    pub fn fix(&self, fixes: Fixes) -> Plan {
        self.fix_where(fixes, |_| true)
    }

    /// Like [`Self::fix`], but fixes only the diagnostics for which `is_wanted` returns `true`.
    pub(crate) fn fix_where(&self, fixes: Fixes, is_wanted: impl Fn(&Diagnostic) -> bool) -> Plan {
        let (mut draft, dialect) = (Draft::new(self), self.compiler.dialect());
        let original = draft.compiler_for(dialect).check_unfiltered(false);
        if let Some(evidence) = self.evidence_of_other_dialect(&original) {
            return draft.refuse(vec![evidence]);
        }
        let (mut latest, mut refused) = (None, Vec::new());
        for _ in 0..MAX_ROUNDS {
            let before = latest.as_ref().unwrap_or(&original);
            let mut faults = before.diagnostics().to_vec();
            faults.retain(|fault| is_wanted(fault) && self.may_fix(fault));
            self.compiler.options.select(&mut faults);
            let proposals = |is_safe: bool| {
                let fits =
                    |fault: &&Diagnostic| fault.fixes().iter().any(|fix| fix.is_safe() == is_safe);
                faults.iter().filter(fits).filter_map(Proposal::of_fix).collect()
            };
            let judge = |attempt: &Attempt<'_>| judge_safe(before, attempt);
            let mut verdict =
                prove(&mut draft, dialect, proposals(true), Compiler::compile_unfiltered, &judge);
            refused = verdict.refused;
            let mut checked = None;
            if verdict.accepted == 0 && fixes == Fixes::SafeAndUnsafe {
                verdict = prove_guesses(&mut draft, before, proposals(false));
                refused.extend(verdict.refused);
                checked = verdict.after;
            }
            if verdict.accepted == 0 {
                break;
            }
            latest = checked.or_else(|| Some(draft.compiler_for(dialect).check_unfiltered(false)));
        }
        draft.finish(original.sources(), refused)
    }

    /// Returns a diagnostic that shows the default dialect to be wrong for this project. Returns
    /// `None` if there is none, or if the settings name a dialect.
    fn evidence_of_other_dialect(&self, _compiled: &Compilation) -> Option<Diagnostic> {
        #[cfg(feature = "project")]
        if self.settings.dialect.is_none() {
            let is_evidence = |diagnostic: &&Diagnostic| {
                diagnostic.code() == crate::base::diagnostic::code::OTHER_DIALECT.name
                    && !self.is_allowed(diagnostic)
            };
            return _compiled.diagnostics().iter().find(is_evidence).cloned();
        }
        None
    }
}

fn judge_safe(before: &Compilation, attempt: &Attempt<'_>) -> Vec<Objection> {
    let after = attempt.after;
    let mut objections = attempt.trial.harms(before, after);
    let pairs = pairs_of_definitions(&before.registry.definitions, &after.registry.definitions);
    objections
        .extend(pairs.into_iter().filter_map(|(old, new)| Objection::to_any_change(old, new)));
    objections
}

/// Applies the proposals that fix their diagnostics and add no error. `before` is the result of
/// checking the draft.
pub(super) fn prove_guesses(
    draft: &mut Draft<'_>,
    before: &Compilation,
    proposals: Vec<Proposal>,
) -> Verdict {
    let project = draft.project;
    let check = |compiler: &Compiler| compiler.check_unfiltered(false);
    prove(draft, before.dialect, proposals, check, &|attempt| {
        judge_unsafe(project, before, attempt)
    })
}

fn judge_unsafe(project: &Project, before: &Compilation, attempt: &Attempt<'_>) -> Vec<Objection> {
    let after = attempt.after;
    let left = after.diagnostics().iter().map(|diagnostic| {
        (Some(diagnostic.code()), attempt.trial.origin(diagnostic.span()).place())
    });
    let left: HashSet<_> = left.collect();
    let ineffective = attempt
        .proposals
        .iter()
        .filter(|(_, proposal)| left.contains(&(proposal.fixed_code, proposal.subject.place())));
    let ineffective = ineffective.map(|&(index, _)| Objection {
        reason: "it does not fix the problem".to_owned(),
        grounds: Grounds::Proposal(index),
    });
    let mut objections = Vec::from_iter(ineffective.chain(attempt.trial.harms(before, after)));
    // A guess can rename a definition, and a file that is not compiled may still use the old name.
    let lost = Vec::from_iter(lost_definitions(before, after));
    if objections.is_empty() && !lost.is_empty() {
        let names = Vec::from_iter(
            lost.iter().map(|definition| definition.name()).filter(|name| !name.is_empty()),
        );
        let places = lost.iter().filter_map(|definition| definition.span().cloned()).collect();
        let outside = Outside::search(project, before, &names, None);
        let mut in_code =
            outside.mentions.iter().filter(|(_, span)| !has_script_extension(span.source().name()));
        let in_code = in_code.next().map(|(name, span)| named_in(name, span, "may need it"));
        let obstacle = outside.obstacle().or(in_code);
        objections
            .extend(obstacle.map(|reason| Objection { reason, grounds: Grounds::Near(places) }));
    }
    objections
}

//! Applies the fixes of diagnostics.

use foldhash::HashSet;

use super::draft::Draft;
use super::outside::{Outside, named_in};
use super::plan::Plan;
use super::proof::{Attempt, prove};
use super::trial::{Grounds, Objection, Proposal, lost_definitions};
use crate::compiler::loader::has_script_extension;
use crate::inspect::compare::pairs_of_definitions;
use crate::project::Project;
use crate::{Compilation, Compiler, Diagnostic};

/// A fix can uncover a fault that has a fix of its own, but not for ever.
pub(super) const MOST_ROUNDS: usize = 32;

/// Which fixes to make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fixes {
    /// Those that leave every definition as it is.
    #[default]
    Safe,
    /// Also each guess at what was meant that removes its diagnostic and adds no error.
    SafeAndUnsafe,
}

impl Compiler {
    /// Mends what [`Self::check`] finds, round by round, until no fix is left. A diagnostic that
    /// the [levels](crate::CompilerBuilder::levels) or a comment hide is not mended.
    pub fn fix(&self, fixes: Fixes) -> Plan {
        Project::of(self).fix(fixes)
    }
}

impl Project {
    /// Like [`Compiler::fix`], for the selected files.
    pub fn fix(&self, fixes: Fixes) -> Plan {
        self.fix_where(fixes, |_| true)
    }

    /// Mends only the faults for which `is_wanted` holds.
    pub(crate) fn fix_where(&self, fixes: Fixes, is_wanted: impl Fn(&Diagnostic) -> bool) -> Plan {
        let (mut draft, dialect) = (Draft::new(self), self.compiler.dialect());
        let original = draft.compiler_for(dialect).check_unpublished(false);
        if let Some(evidence) = self.evidence_of_other_dialect(&original) {
            return draft.refuse(vec![evidence]);
        }
        let (mut latest, mut refused) = (None, Vec::new());
        for _ in 0..MOST_ROUNDS {
            let before = latest.as_ref().unwrap_or(&original);
            let mut faults = before.diagnostics().to_vec();
            faults.retain(|fault| is_wanted(fault) && self.may_fix(fault));
            self.compiler.options.select(&mut faults);
            let proposals = |is_safe: bool| {
                let fits = |it: &&Diagnostic| it.fixes().iter().any(|fix| fix.is_safe() == is_safe);
                faults.iter().filter(fits).filter_map(Proposal::of_fix).collect()
            };
            let mut verdict =
                prove(&mut draft, dialect, proposals(true), &|it| judge_safe(before, it));
            refused = verdict.refused;
            if verdict.accepted == 0 && fixes == Fixes::SafeAndUnsafe {
                let judge = |attempt: &Attempt<'_>| judge_guesses(self, before, attempt);
                verdict = prove(&mut draft, dialect, proposals(false), &judge);
                refused.extend(verdict.refused);
            }
            if verdict.accepted == 0 {
                break;
            }
            latest = Some(draft.compiler_for(dialect).check_unpublished(false));
        }
        draft.finish(original.sources(), refused)
    }

    /// What shows that the default dialect is the wrong one, if the settings name none.
    fn evidence_of_other_dialect(&self, _compiled: &Compilation) -> Option<Diagnostic> {
        #[cfg(feature = "project")]
        if self.settings.dialect.is_none() {
            let is_evidence = |it: &&Diagnostic| {
                it.code() == crate::base::diagnostic::code::OTHER_DIALECT.name && !self.waives(it)
            };
            return _compiled.diagnostics().iter().find(is_evidence).cloned();
        }
        None
    }
}

fn judge_safe(before: &Compilation, attempt: &Attempt<'_>) -> Vec<Objection> {
    let after = attempt.compiler.compile_unpublished();
    let mut objections = attempt.trial.harms(before, &after);
    let pairs = pairs_of_definitions(&before.registry.definitions, &after.registry.definitions);
    objections
        .extend(pairs.into_iter().filter_map(|(old, new)| Objection::to_any_change(old, new)));
    objections
}

pub(super) fn judge_guesses(
    project: &Project,
    before: &Compilation,
    attempt: &Attempt<'_>,
) -> Vec<Objection> {
    let after = attempt.compiler.check_unpublished(false);
    let left = after.diagnostics().iter().map(|diagnostic| {
        (Some(diagnostic.code()), attempt.trial.origin(diagnostic.span()).place())
    });
    let left: HashSet<_> = left.collect();
    let futile =
        attempt.proposals.iter().filter(|(_, it)| left.contains(&(it.mends, it.subject.place())));
    let futile = futile.map(|&(index, _)| Objection {
        reason: "it does not remove the fault".to_owned(),
        grounds: Grounds::Proposal(index),
    });
    let mut objections = Vec::from_iter(futile.chain(attempt.trial.harms(before, &after)));
    // A guess can change a definition's name, which a file that is not compiled may use.
    let lost = Vec::from_iter(lost_definitions(before, &after));
    if objections.is_empty() && !lost.is_empty() {
        let names = Vec::from_iter(lost.iter().map(|it| it.name()).filter(|map| !map.is_empty()));
        let places = lost.iter().filter_map(|it| it.span().cloned()).collect();
        let outside = Outside::search(project, before, &names, None);
        let mut in_code =
            outside.mentions.iter().filter(|(_, it)| !has_script_extension(it.source().name()));
        let in_code = in_code.next().map(|(name, span)| named_in(name, span, "may need it"));
        let obstacle = outside.obstacle().or(in_code);
        objections
            .extend(obstacle.map(|reason| Objection { reason, grounds: Grounds::Near(places) }));
    }
    objections
}

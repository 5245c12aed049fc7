//! Applies the fixes of diagnostics.

use foldhash::HashSet;

use super::project::Project;
use super::proof::{Hearing, prove};
use super::revision::Revision;
use super::trial::{Grounds, Objection, Proposal};
use crate::inspect::compare::pairs_of_definitions;
use crate::{Compilation, Compiler, Diagnostic};

/// A fix can uncover a fault that has a fix of its own, but not for ever.
pub(super) const MOST_ROUNDS: usize = 32;

/// Which fixes to make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
    pub fn fix(&self, fixes: Fixes) -> Revision {
        let mut project = Project::new(self, &self.files());
        let (dialect, mut refused) = (self.dialect(), Vec::new());
        for _ in 0..MOST_ROUNDS {
            let before = project.compiler_for(dialect).check();
            let mut faults = before.diagnostics().to_vec();
            self.options.select(&mut faults);
            let proposals = |is_safe: bool| {
                let fits = |it: &&Diagnostic| it.fixes().iter().any(|it| it.is_safe() == is_safe);
                faults.iter().filter(fits).filter_map(Proposal::of_fix).collect()
            };
            let mut verdict =
                prove(&mut project, dialect, proposals(true), &|it| judge_safe(&before, it));
            refused = verdict.refused;
            if verdict.accepted == 0 && fixes == Fixes::SafeAndUnsafe {
                verdict = prove(&mut project, dialect, proposals(false), &|it| {
                    judge_guesses(&before, it)
                });
                refused.extend(verdict.refused);
            }
            if verdict.accepted == 0 {
                break;
            }
        }
        project.finish(refused)
    }
}

fn judge_safe(before: &Compilation, hearing: &Hearing<'_>) -> Vec<Objection> {
    let after = hearing.compiler.compile();
    let mut objections = hearing.trial.new_errors(before, &after);
    let pairs = pairs_of_definitions(&before.registry.definitions, &after.registry.definitions);
    objections
        .extend(pairs.into_iter().filter_map(|(old, new)| Objection::to_any_change(old, new)));
    objections
}

fn judge_guesses(before: &Compilation, hearing: &Hearing<'_>) -> Vec<Objection> {
    let after = hearing.compiler.check();
    let left = after
        .diagnostics()
        .iter()
        .map(|it| (Some(it.code()), hearing.trial.origin(it.span()).place()));
    let left: HashSet<_> = left.collect();
    let futile =
        hearing.proposals.iter().filter(|(_, it)| left.contains(&(it.mends, it.subject.place())));
    let futile = futile.map(|&(index, _)| Objection {
        reason: "it does not remove the fault".to_owned(),
        grounds: Grounds::Proposal(index),
    });
    futile.chain(hearing.trial.new_errors(before, &after)).collect()
}

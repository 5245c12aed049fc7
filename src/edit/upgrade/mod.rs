//! Rewrites a project for OGRE 1.10 so that 14 builds the same from it.

mod aliases;
mod blocks;
mod essence;
mod judge;
mod leftovers;
mod line_files;

use std::cell::OnceCell;

use judge::Goal;

use super::fix::MOST_ROUNDS;
use super::project::{Project, is_bystander};
use super::proof::{Hearing, Verdict, prove};
use super::revision::Revision;
use super::trial::Proposal;
use crate::base::class::Class;
use crate::base::diagnostic::{Edit, code};
use crate::compiler::ast::Keyword;
use crate::compiler::resolve::Resolved;
use crate::formats::image;
use crate::names::Lineage;
use crate::names::text_files::text_of;
use crate::{Compilation, Compiler, Diagnostic, Dialect};

type Step = fn(&Upgrade<'_>) -> Vec<Proposal>;

/// An alias must do nothing before its line goes, and a unit must keep its name until then.
const STEPS: [Step; 7] = [
    |it| it.fixes(),
    |it| blocks::unnaming(it.resolved(), it.compiled()),
    |it| blocks::casters(it.resolved(), it.compiled()),
    |it| it.restatements_of_bases(),
    |it| it.restatements(),
    |it| aliases::removals(it.resolved(), "set_texture_alias"),
    |it| it.idle_aliases(),
];

impl Compiler {
    /// Rewrites a project for OGRE 1.10 so that 14 builds what 1.10 built, with no deprecations.
    /// The compiler's own dialect is not asked. What cannot be rewritten safely stays as it is,
    /// and is among the revision's diagnostics.
    pub fn upgrade(&self) -> Revision {
        let (older, newer) = Dialect::UPGRADE;
        let project = Project::new(self, &self.files());
        let original = project.compiler_for(older).compile();
        let goal = Goal::new(&original);
        let mut upgrade =
            Upgrade { project, goal, newer, known: Known::default(), refused: Vec::new() };
        let of_line_files = upgrade.take(|it| {
            line_files::proposals(&it.project.compiler_for(it.goal.compiled.dialect).resolve())
        });
        for _ in 0..MOST_ROUNDS {
            upgrade.refused.clear();
            let mut has_changed = false;
            for step in STEPS {
                has_changed |= upgrade.repeat(step);
            }
            if !has_changed || upgrade.refused.is_empty() && upgrade.faults().is_empty() {
                break;
            }
        }
        let mut left = leftovers::differences(upgrade.compiled(), &upgrade.goal);
        left.extend(upgrade.faults().into_iter().cloned());
        let mut seen = foldhash::HashSet::default();
        let refused = of_line_files.refused.into_iter().chain(upgrade.refused);
        left.extend(refused.filter(|it| seen.insert(it.span().place())));
        upgrade.project.finish(left)
    }
}

struct Upgrade<'a> {
    project: Project<'a>,
    goal: Goal<'a>,
    newer: Dialect,
    known: Known,
    refused: Vec<Diagnostic>,
}

/// What has been worked out for the present text.
#[derive(Default)]
struct Known {
    compiled: OnceCell<Compilation>,
    resolved: OnceCell<Resolved>,
    in_older: OnceCell<Compilation>,
}

impl Upgrade<'_> {
    fn compiled(&self) -> &Compilation {
        self.known.compiled.get_or_init(|| self.project.compiler_for(self.newer).compile())
    }

    fn resolved(&self) -> &Resolved {
        self.known.resolved.get_or_init(|| self.project.compiler_for(self.newer).resolve())
    }

    /// The deprecations, and the errors that only the newer version has.
    fn faults(&self) -> Vec<&Diagnostic> {
        let compile = || self.project.compiler_for(self.goal.compiled.dialect).compile();
        let older = match self.project.contents.is_empty() || !self.compiled().has_errors() {
            true => self.goal.compiled,
            false => self.known.in_older.get_or_init(compile),
        };
        leftovers::faults(self.compiled(), older)
    }

    /// Takes a step until it does nothing, since heirs wait until their bases have had their
    /// turn. Returns whether anything changed.
    fn repeat(&mut self, step: Step) -> bool {
        for round in 0..MOST_ROUNDS {
            let verdict = self.take(step);
            if verdict.accepted == 0 {
                self.refused.extend(verdict.refused);
                return round > 0;
            }
        }
        true
    }

    fn take(&mut self, step: Step) -> Verdict {
        let proposals = step(self);
        if proposals.is_empty() {
            return Verdict::default();
        }
        let compile = || self.project.compiler_for(self.newer).compile();
        let before = self.known.compiled.get_or_init(compile);
        let judge = |hearing: &Hearing<'_>| self.goal.objections(before, hearing);
        let verdict = prove(&mut self.project, self.newer, proposals, &judge);
        if verdict.accepted > 0 {
            self.known = Known::default();
        }
        verdict
    }

    /// An error is mended only by removing what 1.10 passed over, or has no use for in 14.
    fn fixes(&self) -> Vec<Proposal> {
        let faults = self.faults().into_iter().filter(|it| !self.is_alpha_of_grey_image(it));
        let is_wanted = |it: &Proposal| {
            it.mends == Some(code::DEPRECATED.name)
                || it
                    .edits
                    .iter()
                    .all(|edit| edit.text().is_empty() || edit.text().starts_with("/*"))
        };
        faults
            .filter_map(|it| Proposal::of_fix(it).or_else(|| without_bare_keyword(it)))
            .filter(is_wanted)
            .collect()
    }

    /// Such an image differs from 1.10's with the option and without it.
    fn is_alpha_of_grey_image(&self, fault: &Diagnostic) -> bool {
        let span = fault.span();
        let is_grey =
            |name: &str| self.compiled().file(name.trim_matches('"')).is_some_and(image::is_grey);
        let line = || span.source().text()[..span.range().start].rsplit(['\r', '\n', '{']).next();
        span.text() == "alpha" && line().is_some_and(|line| line.split_whitespace().any(is_grey))
    }

    /// A script that is only beside the named ones may still set an alias.
    fn idle_aliases(&self) -> Vec<Proposal> {
        let bystanders = self.compiled().catalogue().files().filter(|&file| is_bystander(file));
        let may_be_set =
            bystanders.filter_map(text_of).any(|it| it.text().contains("set_texture_alias"));
        if may_be_set { Vec::new() } else { aliases::removals(self.resolved(), "texture_alias") }
    }

    fn restatements(&self) -> Vec<Proposal> {
        aliases::restatements(self.resolved(), self.compiled(), &self.goal)
    }

    fn restatements_of_bases(&self) -> Vec<Proposal> {
        let all = self.restatements();
        if all.is_empty() { all } else { aliases::of_eldest(&all, &Lineage::new(self.resolved())) }
    }
}

/// Removes a keyword that stands alone on its line, which 1.10 passed over.
fn without_bare_keyword(fault: &Diagnostic) -> Option<Proposal> {
    let span = fault.span();
    let is_bare = fault.code() == code::MISSING_VALUE.name && Keyword::of(span.text()).is_some();
    let is_block = Class::of(span.text()) != Class::Other;
    (is_bare && !is_block && span.is_first_on_line())
        .then(|| Proposal::new(span.clone(), [Edit::remove_statement(span)]))
}

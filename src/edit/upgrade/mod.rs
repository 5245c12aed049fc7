//! Rewrites a project for OGRE 1.10 so that 14 builds the same from it.

mod aliases;
mod blocks;
mod judge;
mod leftovers;
mod line_files;
mod normal_form;
mod particles;
mod restating;
mod summary;
mod variables;

use std::cell::OnceCell;

use aliases::{Heir, SET_ALIAS};
use foldhash::HashSet;
use judge::Goal;

use super::draft::Draft;
use super::fix::MOST_ROUNDS;
use super::outside::{Outside, named_in};
use super::plan::Plan;
use super::proof::{Attempt, Verdict, prove};
use super::trial::Proposal;
use crate::base::class::Class;
use crate::base::diagnostic::{Edit, code};
use crate::compiler::ast::{self, is_keyword_in_any_dialect};
use crate::compiler::lineage::Lineage;
use crate::compiler::resolve::Resolved;
use crate::formats::image;
use crate::project::Project;
use crate::{Compilation, Compiler, Diagnostic, Dialect};

type Step = fn(&Upgrade<'_>) -> Vec<Proposal>;

/// An alias must do nothing before its line goes, and a unit must keep its name until then.
const STEPS: [Step; 10] = [
    |it| it.fixes(),
    |it| blocks::unnaming(it.resolved(), it.compiled()),
    |it| blocks::casters(it.resolved(), it.compiled()),
    |it| variables::introductions(it.resolved(), &it.heirs(), |base| it.is_shared(base)),
    |it| variables::assignments(&it.heirs()),
    |it| variables::shared_bases(it.resolved(), &it.eldest(&it.heirs())),
    |it| restating::restatements(it.eldest(&it.heirs())),
    |it| restating::restatements(&it.heirs()),
    |it| aliases::idle_setters(it.resolved(), it.compiled()),
    |it| it.idle_aliases(),
];

/// The steps for which restating is the fallback.
const WITH_VARIABLES: std::ops::Range<usize> = 3..6;

impl Compiler {
    /// Rewrites a project for OGRE 1.10 so that 14 builds what 1.10 built, with no deprecations.
    /// The compiler's own dialect is not asked. What cannot be rewritten safely stays as it is,
    /// and is among the revision's diagnostics.
    pub fn upgrade(&self) -> Plan {
        upgrade(&Project::of(self)).0
    }
}

#[cfg(feature = "project")]
impl Project {
    /// Like [`Compiler::upgrade`], for the selected files. It refuses a project that is set to
    /// another dialect than 1.10. If every script is selected, it sets the project file to 14.
    pub fn upgrade(&self) -> Plan {
        let ((older, newer), settings) = (Dialect::UPGRADE, &self.settings);
        if let Some(dialect) = settings.dialect.filter(|&dialect| dialect != older) {
            let name =
                settings.file.as_deref().map_or("--dialect".into(), |it| it.to_string_lossy());
            let message = format!(
                "the project is set to the dialect {dialect}, and only {older} can be upgraded"
            );
            let refusal = Diagnostic::new(
                code::INVALID_SETTING,
                crate::Span::of_file(&name, settings.file.clone()),
                message,
            );
            let help =
                format!("if its scripts are still for {older}, use the option `dialect {older}`");
            return Draft::new(self).refuse(vec![refusal.with_help(help)]);
        }
        let (mut plan, was_tried) = upgrade(self);
        let is_news =
            !plan.changes.is_empty() || (self.compiler.dialect() == older && !plan.has_errors());
        if was_tried && is_news && self.is_whole() && settings.groups.is_empty() {
            let change = settings.edit_for(newer).and_then(super::trial::change_by);
            plan.edits += change.iter().len();
            plan.changes.extend(change);
        }
        plan
    }
}

/// The plan, and whether the project could be read well enough to try.
fn upgrade(project: &Project) -> (Plan, bool) {
    let ((older, newer), mut draft) = (Dialect::UPGRADE, Draft::new(project));
    let original = draft.compiler_for(older).compile_unpublished();
    let outside = Outside::in_heirs(project, &original, &[SET_ALIAS]);
    if !outside.gaps.is_empty() {
        return (draft.refuse(outside.gaps), false);
    }
    // The proof sees the scripts that are only included, so those need no such care.
    let is_unseen = |span: &crate::Span| {
        original.scripts.iter().all(|script| script.source.label() != span.source().label())
    };
    let alias_outside = outside.uses.into_iter().find(|(_, span, _)| is_unseen(span));
    let shared =
        outside.bases.into_iter().filter(|(_, span)| is_unseen(span)).map(|base| base.0).collect();
    let of_particles = particles::give_classes(&mut draft, &original);
    let with_particles =
        (of_particles.accepted > 0).then(|| draft.compiler_for(older).compile_unpublished());
    let goal = Goal::new(with_particles.as_ref().unwrap_or(&original));
    let (keeps_aliases, (known, refused)) = (alias_outside.is_some(), Default::default());
    let mut upgrade = Upgrade { draft, goal, newer, keeps_aliases, shared, known, refused };
    let of_line_files = upgrade.take(|it| {
        line_files::proposals(
            &it.draft.compiler_for(it.goal.compiled.dialect).resolve_unpublished(),
        )
    });
    for _ in 0..MOST_ROUNDS {
        upgrade.refused.clear();
        let mut has_changed = false;
        for (index, step) in STEPS.into_iter().enumerate() {
            has_changed |= upgrade.repeat(step, !WITH_VARIABLES.contains(&index));
        }
        if !has_changed || upgrade.refused.is_empty() && upgrade.faults().is_empty() {
            break;
        }
    }
    let mut left = leftovers::differences(upgrade.compiled(), &upgrade.goal);
    left.extend(upgrade.faults().into_iter().cloned());
    let mut seen = HashSet::default();
    let refused =
        [of_particles.refused, of_line_files.refused, upgrade.refused].into_iter().flatten();
    left.extend(refused.filter(|it| seen.insert(it.span().place())));
    project.retain_selected(&mut left, &Default::default());
    left.extend(alias_outside.map(|(word, span, reason)| {
        let message =
            format!("every `texture_alias` stays, since {}", named_in(word, &span, reason));
        Diagnostic::new(code::REFUSED_EDIT, span, message)
    }));
    let upgraded = upgrade.known.compiled.take();
    let mut plan = upgrade.draft.finish(original.sources(), left);
    plan.summary = upgraded.map(|it| summary::lines(project, &it, &plan.left)).unwrap_or_default();
    (plan, true)
}

struct Upgrade<'a> {
    draft: Draft<'a>,
    goal: Goal<'a>,
    newer: Dialect,
    /// Whether a script that is not compiled may set an alias of one that is.
    keeps_aliases: bool,
    /// The names of the top-level objects that such a script uses.
    shared: HashSet<String>,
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
        self.known
            .compiled
            .get_or_init(|| self.draft.compiler_for(self.newer).compile_unpublished())
    }

    fn resolved(&self) -> &Resolved {
        self.known
            .resolved
            .get_or_init(|| self.draft.compiler_for(self.newer).resolve_unpublished())
    }

    /// The deprecations, and the errors that only the newer version has.
    fn faults(&self) -> Vec<&Diagnostic> {
        let compile = || self.draft.compiler_for(self.goal.compiled.dialect).compile_unpublished();
        let older = match self.draft.contents.is_empty() || !self.compiled().has_errors() {
            true => self.goal.compiled,
            false => self.known.in_older.get_or_init(compile),
        };
        leftovers::faults(self.compiled(), older)
    }

    /// Takes a step until it does nothing, since heirs wait until their bases have had their
    /// turn. Returns whether anything changed.
    fn repeat(&mut self, step: Step, is_last_resort: bool) -> bool {
        for round in 0..MOST_ROUNDS {
            let verdict = self.take(step);
            if verdict.accepted == 0 {
                // A later step may do what this one could not.
                self.refused.extend(verdict.refused.into_iter().filter(|_| is_last_resort));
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
        let compile = || self.draft.compiler_for(self.newer).compile_unpublished();
        let before = self.known.compiled.get_or_init(compile);
        let judge = |attempt: &Attempt<'_>| self.goal.objections(before, attempt);
        let verdict = prove(&mut self.draft, self.newer, proposals, &judge);
        if verdict.accepted > 0 {
            self.known = Known::default();
        }
        verdict
    }

    /// An error is mended only by removing what 1.10 passed over, or has no use for in 14.
    fn fixes(&self) -> Vec<Proposal> {
        let faults = self.faults().into_iter().filter(|fault| !self.is_alpha_of_grey_image(fault));
        let is_wanted = |it: &Proposal| {
            it.mends == Some(code::DEPRECATED.name)
                || it
                    .edits
                    .iter()
                    .all(|edit| edit.text().is_empty() || edit.text().starts_with("/*"))
        };
        faults
            .filter_map(|fault| Proposal::of_fix(fault).or_else(|| without_bare_keyword(fault)))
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

    fn idle_aliases(&self) -> Vec<Proposal> {
        if self.keeps_aliases {
            Vec::new()
        } else {
            aliases::removals(self.resolved(), "texture_alias")
        }
    }

    fn heirs(&self) -> Vec<Heir<'_>> {
        aliases::heirs(self.resolved(), self.compiled(), &self.goal)
    }

    fn eldest<'h, 'a>(&self, heirs: &'h [Heir<'a>]) -> Vec<&'h Heir<'a>> {
        if heirs.is_empty() {
            Vec::new()
        } else {
            restating::eldest(heirs, &Lineage::new(self.resolved()))
        }
    }

    fn is_shared(&self, base: ast::Object<'_>) -> bool {
        base.name().is_some_and(|name| self.shared.contains(name))
    }
}

/// Removes a keyword that stands alone on its line, which 1.10 passed over.
fn without_bare_keyword(fault: &Diagnostic) -> Option<Proposal> {
    let span = fault.span();
    let is_bare =
        fault.code() == code::MISSING_VALUE.name && is_keyword_in_any_dialect(span.text());
    let is_block = Class::of(span.text()) != Class::Other;
    (is_bare && !is_block && span.is_first_on_line())
        .then(|| Proposal::new(span.clone(), [Edit::remove_statement(span)]))
}

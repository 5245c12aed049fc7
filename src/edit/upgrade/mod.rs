//! Rewrites a project that was written for OGRE 1.10, so that OGRE 14 builds the same definitions
//! from it.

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
use super::fix::MAX_ROUNDS;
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

/// The steps of the upgrade, in order. An alias must have no effect before its line is removed, and
/// a texture unit must keep its name until then.
const STEPS: [Step; 10] = [
    |upgrade| upgrade.fixes(),
    |upgrade| blocks::name_removals(upgrade.resolved(), upgrade.compiled()),
    |upgrade| blocks::casters(upgrade.resolved(), upgrade.compiled()),
    |upgrade| {
        variables::introductions(upgrade.resolved(), &upgrade.heirs(), |base| {
            upgrade.is_shared(base)
        })
    },
    |upgrade| variables::assignments(&upgrade.heirs()),
    |upgrade| {
        variables::shared_bases(
            upgrade.resolved(),
            &upgrade.topmost_missing_images(&upgrade.heirs()),
        )
    },
    |upgrade| restating::restatements(upgrade.topmost_missing_images(&upgrade.heirs())),
    |upgrade| restating::restatements(&upgrade.heirs()),
    |upgrade| aliases::setter_removals(upgrade.resolved(), upgrade.compiled()),
    |upgrade| upgrade.alias_removals(),
];

/// The indices of the steps that use variables. Their refusals are not reported, because restating
/// the units is the fallback.
const WITH_VARIABLES: std::ops::Range<usize> = 3..6;

impl Compiler {
    /// Rewrites a project that was written for OGRE 1.10, so that OGRE 14 builds the same
    /// definitions with no deprecation warnings.
    ///
    /// The compiler's own dialect is ignored. Anything that cannot be rewritten safely is left
    /// unchanged, and is reported in the revision's diagnostics.
    pub fn upgrade(&self) -> Plan {
        upgrade(&Project::of(self)).0
    }
}

#[cfg(feature = "project")]
impl Project {
    /// Like [`Compiler::upgrade`], but changes only the selected files. It refuses a project whose
    /// dialect is set to anything but 1.10. If every script is selected, it also sets the dialect
    /// in the project file to 14.
    pub fn upgrade(&self) -> Plan {
        let ((older, newer), settings) = (Dialect::UPGRADE, &self.settings);
        if let Some(dialect) = settings.dialect.filter(|&dialect| dialect != older) {
            let name =
                settings.file.as_deref().map_or("<options>".into(), |path| path.to_string_lossy());
            let message =
                format!("the project's dialect is {dialect}, but only {older} can be upgraded");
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
        let should_set_dialect =
            !plan.changes.is_empty() || (self.compiler.dialect() == older && !plan.has_errors());
        if was_tried && should_set_dialect && self.is_whole() && settings.groups.is_empty() {
            let change = settings.edit_for(newer).and_then(super::trial::change_by);
            plan.edits += change.iter().len();
            plan.changes.extend(change);
        }
        plan
    }
}

/// Returns the plan, and whether enough of the project could be read to attempt the upgrade.
fn upgrade(project: &Project) -> (Plan, bool) {
    let ((older, newer), mut draft) = (Dialect::UPGRADE, Draft::new(project));
    let original = draft.compiler_for(older).compile_unfiltered();
    let outside = Outside::in_heirs(project, &original, &[SET_ALIAS]);
    if !outside.gaps.is_empty() {
        return (draft.refuse(outside.gaps), false);
    }
    // Included scripts are compiled when edits are verified, so only the other outside scripts need
    // special care.
    let is_unseen = |span: &crate::Span| {
        original.scripts.iter().all(|script| script.source.label() != span.source().label())
    };
    let alias_outside = outside.uses.into_iter().find(|(_, span, _)| is_unseen(span));
    let shared =
        outside.bases.into_iter().filter(|(_, span)| is_unseen(span)).map(|base| base.0).collect();
    let of_particles = particles::add_missing_classes(&mut draft, &original);
    let with_particles = (of_particles.accepted > 0).then(|| {
        of_particles.after.unwrap_or_else(|| draft.compiler_for(older).compile_unfiltered())
    });
    let goal = Goal::new(with_particles.as_ref().unwrap_or(&original));
    let (keeps_aliases, (cache, refused)) = (alias_outside.is_some(), Default::default());
    let mut upgrade = Upgrade { draft, goal, newer, keeps_aliases, shared, cache, refused };
    let of_line_files = upgrade.take(|upgrade| {
        line_files::proposals(
            &upgrade.draft.compiler_for(upgrade.goal.compiled.dialect).resolve_unfiltered(),
        )
    });
    for _ in 0..MAX_ROUNDS {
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
    left.extend(refused.filter(|refusal| seen.insert(refusal.span().place())));
    project.retain_selected(&mut left, &Default::default());
    left.extend(alias_outside.map(|(word, span, reason)| {
        let message =
            format!("no `texture_alias` was removed, because {}", named_in(word, &span, reason));
        Diagnostic::new(code::REFUSED_EDIT, span, message)
    }));
    let upgraded = upgrade.cache.compiled.take();
    let mut plan = upgrade.draft.finish(original.sources(), left);
    plan.summary =
        upgraded.map(|compiled| summary::lines(project, &compiled, &plan.left)).unwrap_or_default();
    (plan, true)
}

struct Upgrade<'a> {
    draft: Draft<'a>,
    goal: Goal<'a>,
    newer: Dialect,
    /// Whether a script that is not compiled may set an alias that a compiled script declares.
    keeps_aliases: bool,
    /// The names of the top-level objects that scripts outside the compilation use.
    shared: HashSet<String>,
    cache: Cache,
    refused: Vec<Diagnostic>,
}

/// Cached results for the current text.
#[derive(Default)]
struct Cache {
    compiled: OnceCell<Compilation>,
    resolved: OnceCell<Resolved>,
    in_older: OnceCell<Compilation>,
}

impl Upgrade<'_> {
    fn compiled(&self) -> &Compilation {
        self.cache.compiled.get_or_init(|| self.draft.compiler_for(self.newer).compile_unfiltered())
    }

    fn resolved(&self) -> &Resolved {
        self.cache.resolved.get_or_init(|| self.draft.compiler_for(self.newer).resolve_unfiltered())
    }

    /// Returns the deprecations, and the errors that only the newer version has.
    fn faults(&self) -> Vec<&Diagnostic> {
        let compile = || self.draft.compiler_for(self.goal.compiled.dialect).compile_unfiltered();
        let older = match self.draft.contents.is_empty() || !self.compiled().has_errors() {
            true => self.goal.compiled,
            false => self.cache.in_older.get_or_init(compile),
        };
        leftovers::faults(self.compiled(), older)
    }

    /// Repeats a step until it changes nothing, because an object is only edited after its bases
    /// have been. Returns whether anything changed.
    fn repeat(&mut self, step: Step, is_last_resort: bool) -> bool {
        for round in 0..MAX_ROUNDS {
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
        let compile = || self.draft.compiler_for(self.newer).compile_unfiltered();
        let before = self.cache.compiled.get_or_init(compile);
        let judge = |attempt: &Attempt<'_>| self.goal.objections(before, attempt);
        let mut verdict =
            prove(&mut self.draft, self.newer, proposals, Compiler::compile_unfiltered, &judge);
        if verdict.accepted > 0 {
            let compiled = verdict.after.take().map_or_else(OnceCell::new, OnceCell::from);
            self.cache = Cache { compiled, ..Cache::default() };
        }
        verdict
    }

    /// Returns proposals to fix the deprecations and errors. An error is fixed only by removing
    /// text that OGRE 1.10 ignored, or that has no use in OGRE 14.
    fn fixes(&self) -> Vec<Proposal> {
        let faults = self.faults().into_iter().filter(|fault| !self.is_alpha_of_grey_image(fault));
        let is_wanted = |proposal: &Proposal| {
            proposal.fixed_code == Some(code::DEPRECATED.name)
                || proposal
                    .edits
                    .iter()
                    .all(|edit| edit.text().is_empty() || edit.text().starts_with("/*"))
        };
        faults
            .filter_map(|fault| Proposal::of_fix(fault).or_else(|| without_bare_keyword(fault)))
            .filter(is_wanted)
            .collect()
    }

    /// Returns whether `fault` is about the `alpha` option of a greyscale image. Such an image
    /// differs from OGRE 1.10's both with and without the option.
    fn is_alpha_of_grey_image(&self, fault: &Diagnostic) -> bool {
        let span = fault.span();
        let is_grey =
            |name: &str| self.compiled().file(name.trim_matches('"')).is_some_and(image::is_grey);
        let line = || span.source().text()[..span.range().start].rsplit(['\r', '\n', '{']).next();
        span.text() == "alpha" && line().is_some_and(|line| line.split_whitespace().any(is_grey))
    }

    fn alias_removals(&self) -> Vec<Proposal> {
        if self.keeps_aliases {
            Vec::new()
        } else {
            aliases::removals(self.resolved(), "texture_alias")
        }
    }

    fn heirs(&self) -> Vec<Heir<'_>> {
        aliases::heirs(self.resolved(), self.compiled(), &self.goal)
    }

    fn topmost_missing_images<'h, 'a>(&self, heirs: &'h [Heir<'a>]) -> Vec<&'h Heir<'a>> {
        if heirs.is_empty() {
            Vec::new()
        } else {
            restating::topmost_missing_images(heirs, &Lineage::new(self.resolved()))
        }
    }

    fn is_shared(&self, base: ast::Object<'_>) -> bool {
        base.name().is_some_and(|name| self.shared.contains(name))
    }
}

/// Returns a proposal to remove a keyword that is alone on its line. OGRE 1.10 ignored such a line.
fn without_bare_keyword(fault: &Diagnostic) -> Option<Proposal> {
    let span = fault.span();
    let is_bare =
        fault.code() == code::MISSING_VALUE.name && is_keyword_in_any_dialect(span.text());
    let is_block = Class::of(span.text()) != Class::Other;
    (is_bare && !is_block && span.is_first_on_line())
        .then(|| Proposal::new(span.clone(), [Edit::remove_statement(span)]))
}

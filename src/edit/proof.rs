//! Verifies many proposed edits with few compilations.
//!
//! All proposals are first tried together. For each objection to the result, the suspects are the
//! edits in the objects concerned and in their bases. A single suspect is refused. If there are
//! several, half of them wait for a later trial. The number of trials therefore depends on the
//! number of edits in one inheritance tree, and not on the size of the project.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::draft::Draft;
use super::trial::{Grounds, Objection, Proposal, Trial};
use crate::base::diagnostic::{Edit, code};
use crate::base::source::Label;
use crate::compiler::lineage::Lineage;
use crate::{Compilation, Compiler, Diagnostic, Dialect};

/// A proposal that is still undecided after this many compilations is refused.
const MAX_TRIALS: usize = 64;

/// One trial of a set of proposals, as the judge sees it.
pub(super) struct Attempt<'a> {
    /// The result of compiling the edited text.
    pub(super) after: &'a Compilation,
    pub(super) trial: &'a Trial,
    /// The proposals that were applied, each with its index.
    pub(super) proposals: Vec<(usize, &'a Proposal)>,
}

#[derive(Default)]
pub(super) struct Verdict {
    pub(super) accepted: usize,
    pub(super) refused: Vec<Diagnostic>,
    /// The compilation of the new draft, if the last trial happened to be exactly that.
    pub(super) after: Option<Compilation>,
}

/// Applies to the draft the proposals that `judge` does not object to. `compile` compiles or checks
/// the text of each trial.
///
/// A proposal that overlaps an earlier one is skipped. A proposal that edits a file which may not
/// be changed is refused.
pub(super) fn prove(
    draft: &mut Draft<'_>,
    dialect: Dialect,
    mut proposals: Vec<Proposal>,
    compile: fn(&Compiler) -> Compilation,
    judge: &dyn Fn(&Attempt<'_>) -> Vec<Objection>,
) -> Verdict {
    let mut in_read_only_files = Vec::new();
    proposals.retain(|Proposal { subject, edits, .. }| {
        let mut spans = edits.iter().map(Edit::span);
        let read_only = spans.find_map(|span| Some((span, draft.role_at(span).reason()?)));
        let Some((span, reason)) = read_only else { return true };
        if draft.own_file(subject).is_some() {
            let message = format!("this needs an edit in {}, which {reason}", span.source().name());
            in_read_only_files.push(Diagnostic::new(code::REFUSED_EDIT, subject.clone(), message));
        }
        draft.leave_untouched(subject);
        false
    });
    let (proposals, _) = without_overlaps(proposals);
    let run_trial = |chosen: &BTreeSet<usize>| {
        let trial = Trial::new(chosen.iter().map(|&index| &proposals[index]))
            .map_err(|objection| vec![objection])?;
        let mut contents = draft.contents.clone();
        for file in trial.files.values() {
            let id = draft.own_file(&file.old.between(0, 0));
            contents.extend(id.map(|id| (id, file.new.clone())));
        }
        let after = compile(&draft.compiler_with(dialect, &contents));
        let objections = judge(&Attempt {
            after: &after,
            trial: &trial,
            proposals: chosen.iter().map(|&index| (index, &proposals[index])).collect(),
        });
        if objections.is_empty() { Ok((trial, after)) } else { Err(objections) }
    };
    let suspects = LazyCell::new(|| Suspects::new(&proposals, &draft.compiler_for(dialect)));
    let mut bisection =
        Bisection { candidates: (0..proposals.len()).collect(), ..Bisection::default() };
    let (mut proved, mut after) = (None, None);
    for _ in 0..MAX_TRIALS {
        if bisection.candidates.is_empty() {
            bisection.candidates = std::mem::take(&mut bisection.waiting);
        }
        if bisection.candidates.is_empty() {
            break;
        }
        // Holding it during the next trial would raise the peak of memory by a whole compilation.
        after = None;
        match run_trial(&(&bisection.accepted | &bisection.candidates)) {
            Ok((trial, compiled)) => {
                bisection.accepted.append(&mut bisection.candidates);
                (proved, after) = (Some(trial), Some(compiled));
            }
            Err(objections) => bisection.narrow(objections, &suspects),
        }
    }
    for (label, file) in proved.iter().flat_map(|trial| &trial.files) {
        draft.replace(label, file.old.bytes(), file.new.clone());
    }
    draft.edits_made += bisection.accepted.len();
    let mut verdict = Verdict { after, ..bisection.verdict(&proposals) };
    verdict.refused.append(&mut in_read_only_files);
    verdict
}

/// Splits the proposals into those that overlap no earlier proposal, and the rest.
pub(super) fn without_overlaps(proposals: Vec<Proposal>) -> (Vec<Proposal>, Vec<Proposal>) {
    let mut taken = HashMap::<Label, BTreeMap<(u32, u32), HashSet<String>>>::default();
    proposals.into_iter().partition(|proposal| {
        let clashes = |edit: &Edit| {
            let (span, text) = (edit.span(), edit.text());
            let Some(taken) = taken.get(span.source().label()) else { return false };
            // Several insertions at the same offset are allowed, unless they insert the same text.
            let is_repeat =
                taken.get(&(span.start, span.end)).is_some_and(|texts| texts.contains(text));
            let last = taken.range(..(span.end, 0)).next_back();
            is_repeat || last.is_some_and(|(&(_, end), _)| end > span.start)
        };
        if proposal.edits.is_empty() || proposal.edits.iter().any(clashes) {
            return false;
        }
        for edit in &proposal.edits {
            let file = taken.entry(edit.span().source().label().clone()).or_default();
            file.entry((edit.span().start, edit.span().end))
                .or_default()
                .insert(edit.text().into());
        }
        true
    })
}

struct Suspects {
    lineage: Lineage,
    /// The proposals that edit each top-level object.
    by_object: HashMap<usize, BTreeSet<usize>>,
}

impl Suspects {
    fn new(proposals: &[Proposal], compiler: &Compiler) -> Self {
        let lineage = Lineage::new(&compiler.resolve_unfiltered());
        let mut by_object = HashMap::<_, BTreeSet<_>>::default();
        for (index, proposal) in proposals.iter().enumerate() {
            for object in proposal.edits.iter().filter_map(|edit| lineage.object_at(edit.span())) {
                by_object.entry(object).or_default().insert(index);
            }
        }
        Self { lineage, by_object }
    }

    fn for_grounds(&self, grounds: &Grounds) -> BTreeSet<usize> {
        match grounds {
            Grounds::Proposal(index) => BTreeSet::from([*index]),
            Grounds::Near(places) => {
                let objects = self.lineage.with_ancestors(places);
                objects
                    .iter()
                    .filter_map(|object| self.by_object.get(object))
                    .flatten()
                    .copied()
                    .collect()
            }
        }
    }
}

/// The state of the bisection. Proposals are identified by their indices.
#[derive(Default)]
struct Bisection {
    accepted: BTreeSet<usize>,
    /// The proposals to try next, together with the accepted ones.
    candidates: BTreeSet<usize>,
    waiting: BTreeSet<usize>,
    /// The refused proposals, each with the reason.
    refused: BTreeMap<usize, String>,
    /// The proposals that were refused and then retried. Each is retried at most once.
    retried: HashSet<usize>,
}

impl Bisection {
    fn narrow(&mut self, objections: Vec<Objection>, suspects: &Suspects) {
        self.retry_wrongly_refused(&objections);
        let (mut set_aside, mut kept) = (BTreeSet::new(), BTreeSet::new());
        let mut untraced = None;
        for Objection { reason, grounds } in objections {
            let mut group = suspects.for_grounds(&grounds);
            group.retain(|index| self.candidates.contains(index));
            if group.is_empty() {
                untraced.get_or_insert(reason);
            } else {
                self.split(&group, reason, &mut set_aside, &mut kept);
            }
        }
        if let Some(reason) = untraced.filter(|_| set_aside.is_empty()) {
            self.split(&self.candidates.clone(), reason, &mut set_aside, &mut kept);
        }
        self.candidates.retain(|index| !set_aside.contains(index));
        self.waiting
            .extend(set_aside.into_iter().filter(|index| !self.refused.contains_key(index)));
    }

    /// Refuses the suspect if `group` has only one, and otherwise sets half of the suspects aside.
    ///
    /// A suspect that one group keeps for the next trial is never set aside by another group.
    /// Otherwise that trial might tell us nothing.
    fn split(
        &mut self,
        group: &BTreeSet<usize>,
        reason: String,
        set_aside: &mut BTreeSet<usize>,
        kept: &mut BTreeSet<usize>,
    ) {
        if let (Some(&only), 1) = (group.first(), group.len()) {
            self.refused.entry(only).or_insert(reason);
            set_aside.insert(only);
            return;
        }
        let mut aside = group.iter().filter(|index| set_aside.contains(index)).count();
        for &index in group.iter().rev() {
            if aside < group.len() / 2 && !kept.contains(&index) && set_aside.insert(index) {
                aside += 1;
            } else if !set_aside.contains(&index) {
                kept.insert(index);
            }
        }
    }

    /// Gives a refused proposal one more try if the objection to it is still raised, because the
    /// objection must then have had another cause.
    fn retry_wrongly_refused(&mut self, objections: &[Objection]) {
        let is_traced = |objection: &&Objection| matches!(objection.grounds, Grounds::Near(_));
        let reasons: HashSet<_> =
            objections.iter().filter(is_traced).map(|objection| &objection.reason).collect();
        self.refused.retain(|&index, reason| {
            let is_retried = reasons.contains(reason) && self.retried.insert(index);
            self.waiting.extend(is_retried.then_some(index));
            !is_retried
        });
    }

    fn verdict(mut self, proposals: &[Proposal]) -> Verdict {
        for &index in self.candidates.union(&self.waiting) {
            self.refused.insert(
                index,
                format!(
                    "it could not be verified within the limit of {MAX_TRIALS} trial compilations"
                ),
            );
        }
        let refused = self.refused.into_iter().map(|(index, reason)| {
            let message = format!("an edit here was not applied: {reason}");
            Diagnostic::new(code::REFUSED_EDIT, proposals[index].subject.clone(), message)
                .with_optional_help(proposals[index].describe())
        });
        Verdict { accepted: self.accepted.len(), refused: refused.collect(), after: None }
    }
}

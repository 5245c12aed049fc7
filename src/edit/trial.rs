//! Applies proposed edits to files in memory, and finds objections to the result.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use crate::base::diagnostic::code;
use crate::base::diagnostic::{Edit, Quoted, count};
use crate::base::sorting::IndirectSort;
use crate::base::source::Label;
use crate::base::source::encoding::BYTE_ORDER_MARK;
use crate::compiler::model::Definition;
use crate::inspect::compare::{Part, changes};
use crate::{Compilation, Diagnostic, EditError, Edits, Source, Span};

/// A set of edits that are accepted or refused together.
#[derive(Clone)]
pub(super) struct Proposal {
    /// The span that a message about these edits points to.
    pub(super) subject: Span,
    pub(super) edits: Vec<Edit>,
    /// The code of the diagnostic at `subject` that these edits fix.
    pub(super) fixed_code: Option<&'static str>,
}

impl Proposal {
    pub(super) fn new(subject: Span, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { subject, edits: edits.into_iter().collect(), fixed_code: None }
    }

    pub(super) fn of_fix(fault: &Diagnostic) -> Option<Self> {
        let edits = fault.fixes().first()?.edits().iter().cloned();
        Some(Self { fixed_code: Some(fault.code()), ..Self::new(fault.span().clone(), edits) })
    }

    /// Describes what the edits would have done, for the help of a refusal. Returns `None` if they
    /// change only whitespace or the encoding.
    pub(super) fn describe(&self) -> Option<String> {
        let on_one_line = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
        let first = self.edits.iter().find_map(|edit| {
            let (old, new) = (on_one_line(edit.span().text()), on_one_line(edit.text()));
            match (old.as_str(), new.as_str()) {
                (old, new) if old == new => None,
                ("", new) => Some(format!("inserted {}", Quoted(new))),
                (old, "") => Some(format!("removed {}", Quoted(old))),
                (old, new) => Some(format!("replaced {} with {}", Quoted(old), Quoted(new))),
            }
        })?;
        Some(match self.edits.len() - 1 {
            0 => format!("the edit would have {first}"),
            others => {
                format!("the edit would have {first}, and made {}", count(others, "other change"))
            }
        })
    }
}

/// An unacceptable effect of the edits in a trial.
pub(super) struct Objection {
    /// The text that follows "an edit here was not applied" in the message.
    pub(super) reason: String,
    pub(super) grounds: Grounds,
}

pub(super) enum Grounds {
    /// Spans in the old text. The likely cause is an edit in an object that contains one of them,
    /// or in one of that object's bases.
    Near(Vec<Span>),
    /// The proposal with this index is the cause.
    Proposal(usize),
}

impl Objection {
    pub(super) fn near(place: Option<&Span>, reason: String) -> Self {
        Self { reason, grounds: Grounds::Near(place.into_iter().cloned().collect()) }
    }

    /// Creates an objection about `definition`, which must come from the compilation before the
    /// trial. `what` describes what would happen to it.
    pub(super) fn about(definition: &Definition, what: impl std::fmt::Display) -> Self {
        let (kind, name) = (definition.kind(), Quoted(definition.name()));
        let file = definition.span().map(|span| format!(" in {}", span.source().name()));
        Self::near(
            definition.span(),
            format!("it would change the {kind} {name}{}: {what}", file.unwrap_or_default()),
        )
    }

    /// Returns an objection if the definition was added, removed or changed in any way.
    pub(super) fn to_any_change(
        old: Option<&Definition>,
        new: Option<&Definition>,
    ) -> Option<Self> {
        match (old, new) {
            _ if old == new => None,
            (Some(old), Some(new)) => match changes(&Part::of(old), &Part::of(new)).first() {
                Some(change) => Some(Self::about(old, change)),
                // A number that is NaN makes a definition differ even from itself.
                None => (*old == old.clone())
                    .then(|| Self::about(old, "the lines that OGRE skips changed")),
            },
            (Some(old), None) => Some(Self::about(old, "the whole definition was lost")),
            (None, new) => {
                let (kind, name) = (new?.kind(), Quoted(new?.name()));
                Some(Self::near(None, format!("it would create a new {kind}, {name}")))
            }
        }
    }
}

pub(super) struct Trial {
    pub(super) files: BTreeMap<Label, Spliced>,
}

pub(super) struct Spliced {
    pub(super) old: Source,
    pub(super) new: Arc<[u8]>,
    /// For each edit in order, its start and end in the new text, followed by its start and end in
    /// the old text.
    shifts: Vec<[u32; 4]>,
}

impl Trial {
    pub(super) fn new<'a>(
        proposals: impl Iterator<Item = &'a Proposal>,
    ) -> Result<Self, Objection> {
        let mut by_file = BTreeMap::<&Label, Vec<&Edit>>::new();
        for edit in proposals.flat_map(|proposal| &proposal.edits) {
            by_file.entry(edit.span().source().label()).or_default().push(edit);
        }
        let files = by_file.into_iter().map(|(label, edits)| Ok((label.clone(), splice(edits)?)));
        Ok(Self { files: files.collect::<Result<_, _>>()? })
    }

    /// Maps the start of a span in the new text back to the old text. An offset in inserted text
    /// maps to the start of its edit.
    pub(super) fn origin(&self, span: &Span) -> Span {
        let Some(file) = self.files.get(span.source().label()) else { return span.at_start() };
        let passed = file.shifts.partition_point(|&[start, ..]| start <= span.start);
        let offset = match passed.checked_sub(1).map(|last| file.shifts[last]) {
            Some([_, end, old_start, _]) if span.start < end => old_start,
            Some([_, end, _, old_end]) => old_end + (span.start - end),
            None => span.start,
        };
        let offset = offset as usize;
        file.old.span(offset..offset).unwrap_or_else(|| file.old.between(0, 0))
    }

    /// Returns objections to the effects that no edit may have, whatever its purpose: adding an
    /// error, or removing a definition that is still used.
    pub(super) fn harms(&self, before: &Compilation, after: &Compilation) -> Vec<Objection> {
        let mut objections = self.new_errors(before, after);
        let lost = HashMap::from_iter(lost_definitions(before, after).map(|definition| {
            ((definition.kind().as_referred_to(), definition.name()), definition)
        }));
        let uses = (!lost.is_empty()).then(|| after.names().uses()).into_iter().flatten();
        objections.extend(uses.filter_map(|used| {
            let user = used.span.source().name();
            let what = format!("the name would no longer be defined, but {user} still uses it");
            lost.get(&(used.kind, used.name)).map(|definition| Objection::about(definition, what))
        }));
        objections
    }

    /// Returns an objection to each new error. An error is new if its line had fewer errors with
    /// that code before.
    fn new_errors(&self, before: &Compilation, after: &Compilation) -> Vec<Objection> {
        let key = |code, span: &Span| (code, span.source().label().clone(), span.line());
        // OGRE does not report an inheritance cycle, but an edit must not create one.
        let is_error = |diagnostic: &&Diagnostic| {
            diagnostic.is_error() || diagnostic.code() == code::INHERITANCE_CYCLE.name
        };
        let mut known = HashMap::<_, usize>::default();
        for error in before.diagnostics().iter().filter(is_error) {
            *known.entry(key(error.code(), error.span())).or_default() += 1;
        }
        let mut objections = Vec::new();
        for error in after.diagnostics().iter().filter(is_error) {
            let place = self.origin(error.span());
            match known.get_mut(&key(error.code(), &place)) {
                Some(count @ 1..) => *count -= 1,
                _ => {
                    let related = error.related().iter().map(|related| self.origin(related.span()));
                    let name = place.source().name();
                    objections.push(Objection {
                        reason: format!(
                            "it would cause an error at {name}:{}: {}",
                            place.line(),
                            error.message()
                        ),
                        grounds: Grounds::Near(related.chain([place]).collect()),
                    });
                }
            }
        }
        objections
    }
}

/// Returns the definitions in `before` whose names are not defined in `after`.
pub(super) fn lost_definitions<'a>(
    before: &'a Compilation,
    after: &'a Compilation,
) -> impl Iterator<Item = &'a Definition> {
    before
        .registry
        .definitions
        .iter()
        .filter(|definition| !after.registry.has(definition.kind(), definition.name()))
}

fn splice(mut edits: Vec<&Edit>) -> Result<Spliced, Objection> {
    edits.indirect_sort_by_key(|edit| (edit.span().start, edit.span().end));
    let old = edits[0].span().source().clone();
    let resaves = edits.iter().any(|edit| edit.resaves());
    let (mut spliced, mut shifts, mut growth) = (Edits::new(&old), Vec::new(), 0_u32);
    for edit in edits {
        let (span, length) = (edit.span(), edit.text().len() as u32);
        spliced.replace(span.range(), edit.text());
        let start = span.start.wrapping_add(growth);
        shifts.push([start, start.wrapping_add(length), span.start, span.end]);
        growth = growth.wrapping_add(length).wrapping_sub(span.end - span.start);
    }
    let mut new = spliced.apply().map_err(|error| match &error {
        EditError::Overlap(span, _) | EditError::Unencodable(span) => {
            Objection::near(Some(span), error.to_string())
        }
        EditError::OutOfRange(_) => Objection::near(None, error.to_string()),
    })?;
    if resaves {
        let read = Source::decode("", &new, old.decoding().encoding);
        new = read.text().trim_start_matches(BYTE_ORDER_MARK).into();
    }
    Ok(Spliced { old, new: new.into(), shifts })
}

/// Returns the change that `edit` makes to its file, or `None` if it changes nothing or cannot be
/// applied.
#[cfg(feature = "project")]
pub(super) fn change_by(edit: Edit) -> Option<super::FileChange> {
    let Spliced { old, new, .. } = splice(vec![&edit]).ok()?;
    let before = super::plan::Before::Bytes(old.bytes().into());
    (*new != *old.bytes()).then(|| super::FileChange {
        label: old.label().clone(),
        before,
        after: new.to_vec(),
    })
}

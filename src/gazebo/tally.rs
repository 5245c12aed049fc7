//! Gathering the outcomes of a project's files into its report.

use std::collections::BTreeMap;

use super::outcome::{Outcome, lacking_images};
use super::repeats::Repeats;
use crate::base::diagnostic::{Levels, code};
use crate::emit::export::ModelError;
use crate::emit::export::losses::Losses;
use crate::emit::sdf_report::{Approximation, Leftover, ModelReport, SdfReport};
use crate::{Diagnostic, Span};

#[derive(Default)]
pub(super) struct Tally {
    pub(super) report: SdfReport,
    models: BTreeMap<String, ModelReport>,
    losses: Losses,
    lacking_images: BTreeMap<String, Span>,
    repeats: Repeats,
}

impl Tally {
    fn model(&mut self, model: &str) -> &mut ModelReport {
        let new = || ModelReport { path: model.to_owned(), ..ModelReport::default() };
        self.models.entry(model.to_owned()).or_insert_with(new)
    }

    /// `refusal` is why the file's conversion was not saved, if it was not.
    pub(super) fn add(
        &mut self,
        model: &str,
        file: &str,
        outcome: Outcome,
        refusal: Option<String>,
    ) {
        self.tell(outcome.diagnostics);
        for (name, span) in outcome.lacking_images {
            self.lacking_images.entry(name).or_insert(span);
        }
        if outcome.converted > 0 || !outcome.left.is_empty() {
            let report = self.model(model);
            report.approximated.extend(outcome.losses.pairs().map(|(material, lost)| {
                Approximation {
                    material: material.to_owned(),
                    lost: lost.trim_end_matches(',').to_owned(),
                }
            }));
            report.left.extend(outcome.left.into_iter().map(|(span, name, reason)| Leftover {
                file: file.to_owned(),
                line: Some(span.line()),
                material: Some(name).filter(|name| !name.is_empty()),
                reason,
            }));
            match refusal {
                Some(reason) => self.leave_file(model, file, reason),
                None => report.converted += outcome.converted,
            }
        }
        self.losses.extend(outcome.losses);
    }

    pub(super) fn tell(&mut self, mut diagnostics: Vec<Diagnostic>) {
        self.repeats.drop_from(&mut diagnostics);
        self.report.diagnostics.append(&mut diagnostics);
    }

    pub(super) fn leave_file(&mut self, model: &str, file: &str, reason: String) {
        let leftover = Leftover { file: file.to_owned(), line: None, material: None, reason };
        self.model(model).left.push(leftover);
    }

    /// For a file that was not named, and so fails no more than its own conversion.
    pub(super) fn unusable(&mut self, model: &str, error: ModelError) {
        let file = error.path.to_string_lossy();
        let span = Span::of_file(&file, Some(error.path.clone()));
        self.tell(vec![Diagnostic::new(code::UNREADABLE_FILE, span, error.to_string())]);
        self.leave_file(model, &file, error.reason);
    }

    pub(super) fn finish(mut self, levels: &Levels) -> SdfReport {
        let diagnostics = &mut self.report.diagnostics;
        diagnostics.extend(self.losses.into_diagnostics("SDF"));
        diagnostics.extend(lacking_images(&self.lacking_images));
        levels.apply(diagnostics);
        SdfReport { models: self.models.into_values().collect(), ..self.report }
    }
}

//! Collects the outcomes of a project's files into one report.

use std::collections::BTreeMap;

use super::document::Document;
use super::era::Era;
use super::outcome::{Outcome, missing_stock_images};
use super::repeats::Repeats;
use super::uses::{Kind, Use};
use crate::base::diagnostic::{Levels, Quoted, code};
use crate::emit::export::ModelError;
use crate::emit::export::losses::Losses;
use crate::emit::sdf_report::{Approximation, Leftover, ModelReport, SdfReport};
use crate::{Diagnostic, Span};

#[derive(Default)]
pub(super) struct Tally {
    pub(super) report: SdfReport,
    models: BTreeMap<String, ModelReport>,
    losses: Losses,
    missing_stock_images: BTreeMap<String, Span>,
    repeats: Repeats,
}

impl Tally {
    fn model(&mut self, model: &str) -> &mut ModelReport {
        let new = || ModelReport { path: model.to_owned(), ..ModelReport::default() };
        self.models.entry(model.to_owned()).or_insert_with(new)
    }

    /// Adds the outcome of one file. `refusal` is the reason why the converted file is not saved,
    /// if there is one.
    pub(super) fn add(
        &mut self,
        model: &str,
        file: &str,
        outcome: Outcome,
        refusal: Option<String>,
    ) {
        self.add_diagnostics(outcome.diagnostics);
        for (name, span) in outcome.missing_stock_images {
            self.missing_stock_images.entry(name).or_insert(span);
        }
        let is_approximated = outcome.losses.pairs().next().is_some();
        if outcome.converted + outcome.adjusted + outcome.left.len() > 0 || is_approximated {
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
                None => {
                    report.converted += outcome.converted;
                    report.adjusted += outcome.adjusted;
                }
            }
        }
        self.losses.extend(outcome.losses);
    }

    pub(super) fn add_diagnostics(&mut self, mut diagnostics: Vec<Diagnostic>) {
        self.repeats.drop_from(&mut diagnostics);
        self.report.diagnostics.append(&mut diagnostics);
    }

    /// Reports a file outside the project if it still needs converting. `included_at` is the
    /// include or the symbolic link that leads to it.
    pub(super) fn add_foreign_file(
        &mut self,
        model: &str,
        file: &str,
        document: &Document,
        era: Era,
        included_at: &Span,
    ) {
        let is_changed = |usage: Use<'_>| {
            usage.own("pbr").is_none()
                && (usage.kind == Kind::Colours || usage.shape().is_white_by_default())
        };
        let (code, reason) = if !document.scripts().is_empty() {
            (code::UNCONVERTED_SCRIPT, "it is outside the project, and still has a script")
        } else if era == Era::Classic && document.plain_uses().into_iter().any(is_changed) {
            (code::LOST_SETTING, "it is outside the project, and still has Classic's colours")
        } else {
            return;
        };
        let message = format!("{} was not changed: {reason}", Quoted(file));
        self.add_diagnostics(vec![
            Diagnostic::new(code, included_at.clone(), message)
                .with_help("add it to the paths to convert"),
        ]);
        self.leave_file(model, file, reason.to_owned());
    }

    fn leave_file(&mut self, model: &str, file: &str, reason: String) {
        let leftover = Leftover { file: file.to_owned(), line: None, material: None, reason };
        self.model(model).left.push(leftover);
    }

    /// Reports an unreadable file that the user did not name. Only that file's conversion fails.
    pub(super) fn add_unreadable_file(&mut self, model: &str, error: ModelError) {
        let file = error.path.to_string_lossy();
        let span = Span::of_file(&file, Some(error.path.clone()));
        self.add_diagnostics(vec![Diagnostic::new(code::UNREADABLE_FILE, span, error.to_string())]);
        self.leave_file(model, &file, error.reason);
    }

    pub(super) fn finish(mut self, levels: &Levels) -> SdfReport {
        let diagnostics = &mut self.report.diagnostics;
        diagnostics.extend(self.losses.into_diagnostics("SDF"));
        diagnostics.extend(missing_stock_images(&self.missing_stock_images));
        levels.apply(diagnostics);
        SdfReport { models: self.models.into_values().collect(), ..self.report }
    }
}

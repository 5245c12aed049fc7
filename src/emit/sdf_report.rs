//! The report on converting a whole Gazebo project, model by model.

use std::collections::BTreeSet;
use std::fmt;

use crate::Diagnostic;
use crate::base::diagnostic::{Quoted, count, printable};
use crate::emit::export::ModelError;

/// The result of [`SdfConverter::convert_project`](crate::export::SdfConverter::convert_project).
///
/// It is displayed as a summary, with a line for each model and for each task that remains in that
/// model.
#[derive(Debug, Default)]
#[cfg_attr(feature = "json", derive(serde::Serialize, schemars::JsonSchema))]
pub struct SdfReport {
    /// The models, worlds and robots that had something to convert.
    pub(crate) models: Vec<ModelReport>,
    /// The URIs of the included models that were not found, and so were not examined.
    pub(crate) includes_not_found: BTreeSet<String>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    #[cfg_attr(feature = "json", serde(skip))]
    pub(crate) failures: Vec<ModelError>,
}

#[derive(Debug, Default)]
#[cfg_attr(feature = "json", derive(serde::Serialize, schemars::JsonSchema))]
pub(crate) struct ModelReport {
    /// The model's folder, or the file if it is not in a model's folder.
    pub(crate) path: String,
    /// The number of scripts that were replaced.
    pub(crate) converted: usize,
    /// The number of plain colours, shapes without a material, meshes, lights and scenes that were
    /// converted.
    pub(crate) adjusted: usize,
    /// The materials that will look different, and what each of them loses.
    pub(crate) approximated: BTreeSet<Approximation>,
    /// The problems that have to be fixed by hand.
    pub(crate) left: Vec<Leftover>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "json", derive(serde::Serialize, schemars::JsonSchema))]
pub(crate) struct Approximation {
    pub(crate) material: String,
    pub(crate) lost: String,
}

#[derive(Debug)]
#[cfg_attr(feature = "json", derive(serde::Serialize, schemars::JsonSchema))]
pub(crate) struct Leftover {
    pub(crate) file: String,
    /// The line of the problem, or null if it concerns the whole file.
    pub(crate) line: Option<usize>,
    /// The material's name in the script, if it has one.
    pub(crate) material: Option<String>,
    pub(crate) reason: String,
}

impl SdfReport {
    /// Returns the number of scripts that were replaced.
    pub fn converted_count(&self) -> usize {
        self.models.iter().map(|model| model.converted).sum()
    }

    /// Returns the number of plain colours, shapes without a material, meshes, lights and scenes
    /// that were converted.
    pub fn adjusted_count(&self) -> usize {
        self.models.iter().map(|model| model.adjusted).sum()
    }

    /// Returns the errors and warnings. A loss that many materials share is a single warning.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Returns an error for each path that the caller named and that cannot be used.
    pub fn failures(&self) -> &[ModelError] {
        &self.failures
    }
}

/// Describes the two counts in words, such as "2 scripts and 5 colours or lights".
pub(crate) fn tally(scripts: usize, adjusted: usize) -> String {
    let others = if adjusted == 1 { "colour or light" } else { "colours or lights" };
    match (scripts, adjusted) {
        (_, 0) => count(scripts, "script"),
        (0, _) => format!("{adjusted} {others}"),
        _ => format!("{} and {adjusted} {others}", count(scripts, "script")),
    }
}

impl fmt::Display for SdfReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = |text: String| writeln!(f, "{}", printable(&text));
        for ModelReport { path, converted, adjusted, approximated, left } in &self.models {
            line(format!("{path}: {} converted", tally(*converted, *adjusted)))?;
            for Approximation { material, lost } in approximated {
                line(format!("  approximated: {} loses {lost}", Quoted(material)))?;
            }
            let is_alike = |a: &Leftover, b: &Leftover| {
                (&a.file, &a.material, &a.reason) == (&b.file, &b.material, &b.reason)
            };
            for alike in left.chunk_by(is_alike) {
                let Leftover { file, line: number, material, reason } = &alike[0];
                let number = number.map(|number| format!(":{number}")).unwrap_or_default();
                let more = match alike.len() - 1 {
                    0 => String::new(),
                    more => format!(" and {more} more"),
                };
                let material = material.as_ref().map(|name| format!("{}: ", Quoted(name)));
                let material = material.unwrap_or_default();
                line(format!("  fix by hand: {file}{number}{more}: {material}{reason}"))?;
            }
        }
        if !self.includes_not_found.is_empty() {
            let uris = Vec::from_iter(self.includes_not_found.iter().map(String::as_str));
            line(format!(
                "these included models were not found, so they were not converted: {}",
                uris.join(", ")
            ))?;
            line("  add the folders that contain them with the option `model-path`".to_owned())?;
        }
        Ok(())
    }
}

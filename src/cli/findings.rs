//! Prints the results of `check`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use clap::ValueEnum;

use super::{causes, github, report, sarif};
use crate::Diagnostic;
use crate::base::diagnostic::{Style, Summary, count};
use crate::base::sorting::IndirectSort;
use crate::emit::json;
use crate::project::Hidden;

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    /// With source lines, and a summary
    #[default]
    Text,
    /// One line each, for editors
    Short,
    /// One JSON document
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

impl Format {
    pub fn is_document(self) -> bool {
        matches!(self, Self::Json | Self::Sarif)
    }
}

pub struct Findings {
    pub diagnostics: Vec<Diagnostic>,
    /// The number of scripts that were checked.
    pub files: usize,
    /// The number of definitions in those scripts.
    pub definitions: usize,
    /// The effect of the baseline, if there is one.
    pub hidden: Option<Hidden>,
    pub format: Format,
    pub counts_only: bool,
    /// A line that says how many diagnostics can be fixed.
    pub fix_hint: Option<String>,
}

impl Findings {
    pub fn print(&self, out: &mut dyn Write, style: Style) -> io::Result<()> {
        let diagnostics = &self.diagnostics[..];
        match self.format {
            Format::Json => {
                return json::write_findings(out, self.files, self.definitions, diagnostics);
            }
            Format::Sarif => return sarif::write(out, diagnostics),
            Format::Github => {
                return diagnostics
                    .iter()
                    .try_for_each(|diagnostic| github::write(out, diagnostic));
            }
            Format::Short => return report::write_all(out, diagnostics, Style::Short),
            Format::Text if self.counts_only => self.statistics(out)?,
            Format::Text => {
                report::write_all(out, diagnostics, style)?;
                causes::write(out, diagnostics)?;
            }
        }
        let files = count(self.files, "file");
        let definitions = count(self.definitions, "definition");
        self.fix_hint.iter().try_for_each(|line| writeln!(out, "{line}"))?;
        write!(out, "checked {files} and {definitions}: {}", Summary::of(diagnostics))?;
        if let Some(Hidden { still_there, fixed }) = self.hidden {
            write!(
                out,
                "; {still_there} hidden by the baseline, {fixed} fixed since it was written"
            )?;
        }
        writeln!(out)
    }

    /// Prints the number of diagnostics with each code, the most common first.
    fn statistics(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut counts = BTreeMap::<_, usize>::new();
        for diagnostic in &self.diagnostics {
            *counts.entry(diagnostic.code()).or_default() += 1;
        }
        let mut counts = Vec::from_iter(counts);
        counts.indirect_sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let width = counts.first().map_or(0, |(_, most)| most.to_string().len());
        counts.iter().try_for_each(|(code, count)| writeln!(out, "{count:width$}  {code}"))
    }
}

//! The `check` command.

use std::io;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use clap::Args;

use super::findings::{Findings, Format};
use super::flags::{self, Group};
use super::output::Destination;
use super::{Failure, Outcome, mend, report, wording};
use crate::base::diagnostic::{Fix, Style, count};
use crate::edit::save::Changes;
use crate::edit::{Fixes, Plan};
use crate::project::{Baseline, Hidden, Project};
use crate::{Compilation, Diagnostic};

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    group: Group,
    /// Report the materials that this render system cannot draw: gl, gl3plus, gles2, d3d9, d3d11,
    /// metal or vulkan. Can be repeated
    #[arg(long = "render-system", value_name = "NAME")]
    render_systems: Vec<String>,
    /// A plug-in that your application loads: rtss, cg, glslang, stbi, freeimage, rsimage, exr or
    /// pvrtc. If you name one, name them all
    #[arg(long = "plugin", value_name = "NAME")]
    plugins: Vec<String>,
    /// Report only on this mesh, scene or definition, and what it needs. Can be repeated
    #[arg(long, value_name = "NAME", conflicts_with_all = ["fixing", "write_baseline"])]
    of: Vec<String>,
    /// Report only the diagnostics that are not recorded in FILE
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Record the whole project's diagnostics in FILE, instead of reporting them
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "diff", "output", "format"])]
    write_baseline: Option<PathBuf>,
    /// Write the safe fixes, which do not change the compiled result, and report what remains
    #[arg(long, visible_alias = "in-place", group = "fixing", conflicts_with = "depfile")]
    fix: bool,
    /// Show the fixes as a diff, and write nothing
    #[arg(long, group = "fixing", conflicts_with_all = ["output", "format"])]
    diff: bool,
    /// With --fix or --diff, also make the fixes that guess at what you meant
    #[arg(long, requires = "fixing")]
    unsafe_fixes: bool,
    /// Fix only the diagnostics with this code
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    fixable: Vec<String>,
    /// How to print the diagnostics
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Print only the number of diagnostics for each code
    #[arg(long, conflicts_with_all = ["format", "write_baseline"])]
    statistics: bool,
    #[command(flatten)]
    destination: Destination,
}

impl Check {
    pub fn run(self) -> Result<Outcome, Failure> {
        let is_stdout = self.destination.is_stdout();
        let all = match is_stdout && self.write_baseline.is_none() {
            true => self.group.all_settings()?,
            false => vec![self.group.settings()?],
        };
        let mut projects = Vec::new();
        for mut settings in all {
            settings.set("render-system", &self.render_systems)?;
            settings.set("plugin", &self.plugins)?;
            settings.set("fixable", &self.fixable)?;
            settings.set("of", &self.of)?;
            settings.set("baseline", &self.baseline)?;
            // A run that writes a new baseline ignores the old one.
            let has_baseline =
                settings.baseline.take_if(|_| self.write_baseline.is_some()).is_some();
            let baseline = settings.baseline.as_deref().map(Baseline::read).transpose()?;
            projects.push((flags::open(settings)?, baseline, has_baseline));
        }

        // Standard output can hold only one thing. That is the diff, unless a JSON or SARIF
        // document is to be written there.
        let shows_diff = (self.fix || self.diff) && !(self.format.is_document() && is_stdout);
        let mut is_refused = false;
        if self.fix || self.diff {
            let fixes = if self.unsafe_fixes { Fixes::SafeAndUnsafe } else { Fixes::Safe };
            let mut plan = Plan::default();
            projects.iter().for_each(|(project, ..)| plan.append(project.fix(fixes)));
            mend::apply_plan(&plan, self.fix, shows_diff)?;
            report::without_summary(plan.diagnostics());
            mend::summarise(&plan, "edit", self.diff.then_some("--fix"));
            is_refused = plan.has_errors();
        }
        if let (Some(path), Some((project, _, has_baseline))) =
            (&self.write_baseline, projects.first())
        {
            return write_baseline(path, project, *has_baseline);
        }
        let results =
            projects.iter().map(|(project, baseline, _)| project.report(baseline.as_ref()));
        let results = ManuallyDrop::new(results.collect::<Result<Vec<_>, _>>()?);
        results.iter().for_each(|(checked, _)| report::note_if_no_scripts(checked.catalogue()));
        if let programs @ 1.. =
            results.iter().map(|(checked, _)| checked.uncompiled_programs()).sum()
        {
            report::note(&format!(
                "note: {} could not be compiled without OGRE's own headers; to compile them, add \
                 OGRE's `Media` folder with `-I`",
                count(programs, "GLSL program")
            ));
        }
        let findings = Findings {
            diagnostics: results
                .iter()
                .flat_map(|(checked, _)| checked.diagnostics())
                .map(wording::reworded)
                .collect(),
            files: results.iter().map(|(checked, _)| checked.sources().count()).sum(),
            definitions: results.iter().map(|(checked, _)| checked.definitions().len()).sum(),
            hidden: results.iter().filter_map(|(_, hidden)| *hidden).reduce(Hidden::and),
            format: self.format,
            counts_only: self.statistics,
            fix_hint: (self.format == Format::Text && !self.diff && !self.unsafe_fixes)
                .then(|| {
                    fix_hint(
                        projects
                            .iter()
                            .map(|project| &project.0)
                            .zip(results.iter().map(|result| &result.0)),
                    )
                })
                .flatten(),
        };
        if !(shows_diff && is_stdout) {
            let style = if is_stdout { report::style_for(io::stdout()) } else { Style::Plain };
            let checked = &results[0].0;
            let inputs = || [checked.dependencies().paths(), checked.script_paths()].concat();
            self.destination
                .write(checked.catalogue(), inputs, |out| findings.print(out, style))?;
        } else if self.fix {
            let mut out = io::BufWriter::new(io::stderr().lock());
            // There is nowhere left to report a failure to.
            let _ = findings.print(&mut out, report::style_for(io::stderr()));
        }
        Ok(Outcome::faulty_if(is_refused || findings.diagnostics.iter().any(Diagnostic::is_error)))
    }
}

/// Returns a line that says how many diagnostics `--fix` and `--unsafe-fixes` would fix.
///
/// The only way to count them is to verify the fixes. On a large project that would take several
/// times as long as the check, so the line suggests `--diff` instead.
fn fix_hint<'a>(results: impl Iterator<Item = (&'a Project, &'a Compilation)>) -> Option<String> {
    const MAX_FILES: usize = 500;
    const MAX_BYTES: usize = 128 << 10;
    let (mut safe, mut all) = (0, 0);
    for (project, checked) in results {
        let offers = checked.diagnostics().iter().filter(|diagnostic| project.may_fix(diagnostic));
        let offers = Vec::from_iter(offers.flat_map(Diagnostic::fixes).map(Fix::is_safe));
        let has_guesses = offers.contains(&false);
        let bytes = || checked.sources().map(|source| source.text().len()).sum::<usize>();
        if offers.is_empty() {
            continue;
        } else if project.files.entries.len() > MAX_FILES || bytes() > MAX_BYTES {
            let guesses = if has_guesses { " --unsafe-fixes" } else { "" };
            return Some(format!("to see which of these can be fixed, use --diff{guesses}"));
        }
        let verified = if offers.contains(&true) { project.fix(Fixes::Safe).count() } else { 0 };
        safe += verified;
        all += if has_guesses { project.fix(Fixes::SafeAndUnsafe).count() } else { verified };
    }
    Some(match (safe, all.saturating_sub(safe)) {
        (0, 0) => return None,
        (safe, 0) => format!("{safe} can be fixed with --in-place"),
        (0, guesses) => format!("{guesses} can be fixed with --in-place --unsafe-fixes"),
        (safe, guesses) => {
            format!("{safe} can be fixed with --in-place, and {guesses} more with --unsafe-fixes")
        }
    })
}

fn write_baseline(path: &Path, project: &Project, is_configured: bool) -> Result<Outcome, Failure> {
    if !Baseline::may_replace(path) {
        let reason = format!("{} is not a baseline, so it was not overwritten", path.display());
        return Err(Failure::Misuse(reason));
    }
    // A baseline covers the whole project, whatever is selected.
    let (project, mut all) = (project.whole(), Vec::new());
    let checked = project.check_and_sift(true, |found, _| all.append(found));
    let (text, entries) = (Baseline::text(&all, &project, path), all.len());
    report::note_if_no_scripts(checked.catalogue());
    let mut changes = Changes::default();
    changes.protect_group(checked.catalogue());
    changes.output(path, text.as_bytes());
    changes.commit()?;
    let path = path.display();
    report::note(&format!("recorded {} in {path}", count(entries, "diagnostic")));
    if !is_configured {
        report::note(&format!(
            "use it with `--baseline {path}`, or set `baseline` in the project file"
        ));
    }
    Ok(Outcome::Clean)
}

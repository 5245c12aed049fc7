//! `check`.

use std::io;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use clap::Args;

use super::findings::{Findings, Format};
use super::flags::Group;
use super::output::Destination;
use super::{Failure, Outcome, mend, progress, report, scope};
use crate::CompilerBuilder;
use crate::base::diagnostic::{Style, count};
use crate::edit::Fixes;
use crate::edit::save::Changes;
use crate::project::{Baseline, Settings};

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    group: Group,
    /// Report the materials that cannot be drawn on gl, gl3plus, gles2, d3d9, d3d11, metal or
    /// vulkan
    #[arg(long = "render-system", value_name = "NAME")]
    render_systems: Vec<String>,
    /// The application loads rtss, cg, glslang, stbi, freeimage, rsimage, exr or pvrtc. Name all
    /// that it loads, or none
    #[arg(long = "plugin", value_name = "NAME")]
    plugins: Vec<String>,
    /// Report only the diagnostics that are not recorded in FILE
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Record the whole project's diagnostics in FILE, instead of reporting them
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "diff", "output", "format"])]
    write_baseline: Option<PathBuf>,
    /// Write the fixes that leave the compiled result as it is, and report what remains
    #[arg(long, group = "fixing", conflicts_with = "depfile")]
    fix: bool,
    /// Show what --fix would write, and change nothing
    #[arg(long, group = "fixing", conflicts_with_all = ["output", "format"])]
    diff: bool,
    /// With --fix or --diff, also take the guesses at what was meant
    #[arg(long, requires = "fixing")]
    unsafe_fixes: bool,
    /// How to print the diagnostics
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Print only how many diagnostics there are of each code
    #[arg(long, conflicts_with_all = ["format", "write_baseline"])]
    statistics: bool,
    #[command(flatten)]
    destination: Destination,
}

impl Check {
    pub fn run(self) -> Result<Outcome, Failure> {
        let mut settings = self.group.project_settings()?;
        settings.set("render-system", &self.render_systems)?;
        settings.set("plugin", &self.plugins)?;
        settings.set("baseline", &self.baseline)?;
        let only = scope::choose(&mut settings, &self.group.paths)?;
        let builder = || -> Result<CompilerBuilder, Failure> {
            let mut builder = settings.builder()?;
            builder.options.selection.only = only.clone();
            Ok(builder)
        };
        let baseline = settings.baseline.as_deref().filter(|_| self.write_baseline.is_none());
        let baseline = baseline.map(Baseline::read).transpose()?;

        // Standard output holds one thing: a diff, unless a document is asked for there.
        let is_stdout = self.destination.is_stdout();
        let shows_diff = (self.fix || self.diff) && !(self.format.is_document() && is_stdout);
        if self.fix || self.diff {
            self.mend(builder()?, shows_diff)?;
        }
        if let Some(path) = &self.write_baseline {
            return write_baseline(path, &settings);
        }
        let (checked, hidden) = progress::run(builder()?, |compiler| match &baseline {
            Some(baseline) => {
                let (checked, hidden) = baseline.check(compiler);
                (checked, Some(hidden))
            }
            None => (compiler.check(), None),
        });
        let checked = ManuallyDrop::new(checked);
        report::if_no_scripts(checked.catalogue());
        let findings = Findings {
            checked: &checked,
            hidden,
            format: self.format,
            counts_only: self.statistics,
            has_fixed: self.fix,
            has_guessed: self.unsafe_fixes,
        };
        if !(shows_diff && is_stdout) {
            let style = if is_stdout { report::style_for(&io::stdout()) } else { Style::Plain };
            let inputs = || checked.dependencies().paths();
            self.destination
                .write(checked.catalogue(), inputs, |out| findings.print(out, style))?;
        } else if self.fix {
            let mut out = io::BufWriter::new(io::stderr().lock());
            // There is nowhere left to report a failure to.
            let _ = findings.print(&mut out, report::style_for(&io::stderr()));
        }
        Ok(Outcome::faulty_if(checked.has_errors()))
    }

    fn mend(&self, builder: CompilerBuilder, shows_diff: bool) -> Result<(), Failure> {
        let fixes = if self.unsafe_fixes { Fixes::SafeAndUnsafe } else { Fixes::Safe };
        let revision = progress::run(builder, |compiler| compiler.fix(fixes));
        if self.fix {
            mend::write(&revision)?;
        }
        if shows_diff {
            mend::show(&revision)?;
        }
        report::without_summary(revision.diagnostics());
        mend::summarise(&revision, "edit", self.diff.then_some("--fix"));
        Ok(())
    }
}

fn write_baseline(path: &Path, settings: &Settings) -> Result<Outcome, Failure> {
    // The old baseline is no input of this run, and so may be replaced.
    let mut without_old = settings.clone();
    without_old.baseline = None;
    let (checked, text, entries) =
        progress::run(without_old.builder()?, |compiler| Baseline::record(compiler, path));
    report::if_no_scripts(checked.catalogue());
    let mut changes = Changes::default();
    changes.protect_group(checked.catalogue());
    changes.output(path, text.as_bytes());
    changes.commit()?;
    let path = path.display();
    report::note(&format!("recorded {} in {path}", count(entries, "diagnostic")));
    if settings.baseline.is_none() {
        report::note(&format!("use it with `--baseline {path}`, or the key `baseline`"));
    }
    Ok(Outcome::Clean)
}

//! `check`.

use std::io::{self, Write};
use std::mem::ManuallyDrop;

use clap::{Args, ValueEnum};
use ogre_script::diagnostic::{Style, Summary};
use ogre_script::mend::Fixes;
use ogre_script::pipeline::{Plugin, RenderSystem};
use ogre_script::{Compilation, Compiler, CompilerBuilder, json};

use crate::group::Group;
use crate::output::Destination;
use crate::report::{self, count};
use crate::{Failure, Outcome, mend};

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    group: Group,
    #[command(flatten)]
    platform: Platform,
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
    format: CheckFormat,
    #[command(flatten)]
    destination: Destination,
}

/// What the application runs on, and loads.
#[derive(Args)]
struct Platform {
    /// Report the materials that cannot be drawn on gl, gl3plus, gles2, d3d9, d3d11, metal or
    /// vulkan
    #[arg(long = "render-system", value_name = "NAME")]
    render_systems: Vec<RenderSystem>,
    /// The application loads rtss, cg, glslang, stbi, freeimage, rsimage, exr or pvrtc. Name all
    /// that it loads, or none
    #[arg(long = "plugin", value_name = "NAME")]
    plugins: Vec<Plugin>,
}

impl Platform {
    fn configure(&self, builder: CompilerBuilder) -> CompilerBuilder {
        let builder =
            self.render_systems.iter().copied().fold(builder, CompilerBuilder::render_system);
        self.plugins.iter().copied().fold(builder, CompilerBuilder::plugin)
    }
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum CheckFormat {
    /// With source lines, and a summary
    #[default]
    Text,
    /// One line each, for editors
    Short,
    /// One JSON document
    Json,
}

impl Check {
    pub fn run(self) -> Result<Outcome, Failure> {
        // Standard output holds one thing: a diff, unless JSON is asked for there.
        let is_json = self.format == CheckFormat::Json && self.destination.is_stdout();
        let shows_diff = (self.fix || self.diff) && !is_json;
        if self.fix || self.diff {
            self.mend(shows_diff)?;
        }
        let checked = ManuallyDrop::new(self.with_compiler(Compiler::check)?);
        report::if_no_scripts(checked.catalogue());
        if !(shows_diff && self.destination.is_stdout()) {
            let is_stdout = self.destination.is_stdout();
            let style = if is_stdout { report::style_for(&io::stdout()) } else { Style::Plain };
            let inputs = || checked.dependencies().paths();
            self.destination
                .write(checked.catalogue(), inputs, |out| self.print(out, &checked, style))?;
        } else if self.fix {
            let mut out = io::BufWriter::new(io::stderr().lock());
            // There is nowhere left to report a failure to.
            let _ = self.print(&mut out, &checked, report::style_for(&io::stderr()));
        }
        Ok(Outcome::faulty_if(checked.has_errors()))
    }

    fn with_compiler<T>(&self, work: impl FnOnce(&Compiler) -> T) -> Result<T, Failure> {
        self.group.run_with(|builder| self.platform.configure(builder), work)
    }

    fn mend(&self, shows_diff: bool) -> Result<(), Failure> {
        let fixes = if self.unsafe_fixes { Fixes::SafeAndUnsafe } else { Fixes::Safe };
        let revision = self.with_compiler(|compiler| compiler.fix(fixes))?;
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

    fn print(&self, out: &mut dyn Write, checked: &Compilation, style: Style) -> io::Result<()> {
        let diagnostics = checked.diagnostics();
        match self.format {
            CheckFormat::Json => json::write_check(out, checked),
            CheckFormat::Short => report::write_all(out, diagnostics, Style::Short),
            CheckFormat::Text => {
                report::write_all(out, diagnostics, style)?;
                let files = count(checked.sources().count(), "file");
                let definitions = count(checked.definitions().len(), "definition");
                self.fixable(checked).iter().try_for_each(|line| writeln!(out, "{line}"))?;
                writeln!(out, "checked {files} and {definitions}: {}", Summary::of(diagnostics))
            }
        }
    }

    /// What the flags that were not given would mend.
    fn fixable(&self, checked: &Compilation) -> Option<String> {
        let on_disk = checked.diagnostics().iter().filter(|it| !it.fixes().is_empty());
        let on_disk = on_disk.filter(|it| it.span().source().path().is_some_and(|it| it.is_file()));
        let (safe, guesses): (Vec<_>, Vec<_>) = on_disk.partition(|it| it.fixes()[0].is_safe());
        let safe = if self.fix { 0 } else { safe.len() };
        Some(match (safe, if self.unsafe_fixes { 0 } else { guesses.len() }) {
            (0, 0) => return None,
            (safe, 0) => format!("{safe} can be fixed with --fix"),
            (0, guesses) => format!("{guesses} can be fixed with --fix --unsafe-fixes"),
            (safe, guesses) => {
                format!("{safe} can be fixed with --fix, and {guesses} more with --unsafe-fixes")
            }
        })
    }
}

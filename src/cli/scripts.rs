//! The `compile` and `resolve` commands.

use std::borrow::Cow;
use std::collections::HashSet;
use std::mem::ManuallyDrop;
use std::ops::Range;
use std::path::Path;

use clap::{Args, ValueEnum};

use super::flags::Group;
use super::output::{Destination, flat_script};
use super::wording::with_flags;
use super::{Failure, Outcome, report};
use crate::Diagnostic;
use crate::base::diagnostic::{Style, code};
use crate::emit::json;
use crate::emit::write::Writer;
use crate::project::Settings;

#[derive(Args)]
pub struct Printing {
    #[command(flatten)]
    group: Group,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    /// A single script, with the diagnostics on standard error
    #[default]
    Script,
    /// One JSON document, with the diagnostics in it
    Json,
    /// Only the diagnostics, on standard error
    None,
    /// Only the diagnostics, one line each
    Short,
}

impl Printing {
    pub fn compile(self) -> Result<Outcome, Failure> {
        let project = ManuallyDrop::new(self.group.open()?);
        let mut compiled = ManuallyDrop::new(project.compile());
        compiled.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.reword(with_flags));
        report::note_if_no_scripts(compiled.catalogue());
        let mut writer =
            Writer::for_definitions(compiled.definitions(), project.compiler.dialect());
        let is_terminal = self.destination.is_terminal();
        self.destination.write(
            compiled.catalogue(),
            || compiled.script_paths(),
            |out| match self.format {
                Format::Json => json::write_compilation(out, &compiled),
                Format::Script => {
                    compiled.definitions().iter().try_for_each(|definition| {
                        flat_script(
                            out,
                            writer.definition(definition),
                            definition.span(),
                            is_terminal,
                        )
                    })?;
                    compiled.untyped().iter().try_for_each(|object| {
                        flat_script(out, writer.untyped(object), object.span(), is_terminal)
                    })
                }
                Format::Short => report::write_all(out, compiled.diagnostics(), Style::Short),
                Format::None => Ok(()),
            },
        )?;
        Ok(self.conclude(compiled.diagnostics(), &writer, &project.settings))
    }

    pub fn resolve(self) -> Result<Outcome, Failure> {
        let project = ManuallyDrop::new(self.group.open()?);
        let mut resolved = ManuallyDrop::new(project.resolve());
        resolved.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.reword(with_flags));
        report::note_if_no_scripts(resolved.catalogue());
        let (mut writer, is_terminal) =
            (Writer::new(project.compiler.dialect()), self.destination.is_terminal());
        self.destination.write(
            resolved.catalogue(),
            || resolved.script_paths(),
            |out| match self.format {
                Format::Json => json::write_resolved(out, &resolved),
                Format::Script => {
                    resolved.files().flat_map(|file| file.nodes()).try_for_each(|node| {
                        flat_script(out, writer.resolved(node), Some(&node.span()), is_terminal)
                    })
                }
                Format::Short => report::write_all(out, resolved.diagnostics(), Style::Short),
                Format::None => Ok(()),
            },
        )?;
        Ok(self.conclude(resolved.diagnostics(), &writer, &project.settings))
    }

    fn conclude(
        &self,
        diagnostics: &[Diagnostic],
        writer: &Writer,
        settings: &Settings,
    ) -> Outcome {
        let duplicates = diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.code() == code::DUPLICATE_DEFINITION.name);
        let duplicates: HashSet<_> = duplicates.map(place).collect();
        let mut from_writing = writer.diagnostics().to_vec();
        from_writing.retain(|warning| !duplicates.contains(&place(warning)));
        settings.levels.apply(&mut from_writing);
        let all = match from_writing.is_empty() {
            true => Cow::from(diagnostics),
            false => [diagnostics, &from_writing].concat().into(),
        };
        if matches!(self.format, Format::Script | Format::None) {
            report::to_stderr(&all);
        }
        Outcome::faulty_if(all.iter().any(Diagnostic::is_error))
    }
}

fn place(diagnostic: &Diagnostic) -> (&str, Option<&Path>, Range<usize>) {
    let span = diagnostic.span();
    (span.source().name(), span.source().path(), span.range())
}

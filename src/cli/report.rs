//! Prints diagnostics and failures for people to read.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anstream::{AutoStream, ColorChoice};

use super::Failure;
use super::wording::{reworded, with_flags};
use crate::base::diagnostic::{Quoted, Style, Summary, printable, suggest};
use crate::base::paths::{plain_path, relative_to, with_slashes};
use crate::compiler::loader::Catalogue;
use crate::project::ProjectError;
use crate::{Compilation, Diagnostic, Source};

/// Returns the style for a stream. It depends on whether the stream is a terminal, and on
/// `NO_COLOR` and similar variables.
pub fn style_for(stream: impl anstream::stream::RawStream) -> Style {
    // Creating the `AutoStream` also asks a Windows console to accept escape sequences, which an
    // old console cannot do.
    match AutoStream::auto(stream).current_choice() {
        ColorChoice::AlwaysAnsi => Style::Coloured,
        _ => Style::Plain,
    }
}

pub fn write_all(out: &mut dyn Write, diagnostics: &[Diagnostic], style: Style) -> io::Result<()> {
    let gap = if style == Style::Short { "" } else { "\n" };
    diagnostics
        .iter()
        .try_for_each(|diagnostic| writeln!(out, "{}{gap}", reworded(diagnostic).render(style)))
}

/// Prints the diagnostics, if there are any, and a summary on standard error.
pub fn to_stderr(diagnostics: &[Diagnostic]) {
    without_summary(diagnostics);
    summary(diagnostics);
}

pub fn without_summary(diagnostics: &[Diagnostic]) {
    let mut out = BufWriter::new(io::stderr().lock());
    // There is nowhere left to report a failure to.
    let _ = write_all(&mut out, diagnostics, style_for(io::stderr()));
}

pub fn summary(diagnostics: &[Diagnostic]) {
    if !diagnostics.is_empty() {
        note(&Summary::of(diagnostics).to_string());
    }
}

/// Prints a note if no scripts were found, since an empty result is rarely what the user wanted.
pub fn note_if_no_scripts(files: &Catalogue) {
    if files.scripts().len() == 0 && files.diagnostics().is_empty() {
        note("note: no scripts were found; if they are in a zip or elsewhere, name that as a PATH");
    }
}

/// Prints one line on standard error.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(with_flags(text).as_deref().unwrap_or(text)));
}

pub fn failure(failure: &Failure) {
    match failure {
        Failure::Project(ProjectError::File(mistake)) => {
            without_summary(std::slice::from_ref(mistake));
        }
        _ => note(&format!("error: {failure}")),
    }
}

/// Returns a file's path as a CI service expects it: relative to the working folder if the file is
/// inside it, and otherwise absolute.
pub fn path_for_ci(source: &Source) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    let whole = plain_path(&here.join(source.path().unwrap_or(source.name().as_ref())));
    let relative = relative_to(&here, &whole);
    if relative.starts_with("..") { with_slashes(whole) } else { relative }
}

/// Returns a message that says that nothing is called `name`, and suggests what may have been
/// meant.
pub fn no_such(what: &str, name: &str, compiled: &Compilation) -> String {
    let names = compiled.registry.definitions.iter().map(|definition| definition.name());
    let advice = match suggest::nearest(name, names) {
        Some(meant) => suggest::question(meant),
        None => "abstract objects cannot be used here, because they are not compiled".to_owned(),
    };
    format!("there is no {what} called {}; {advice}", Quoted(name))
}

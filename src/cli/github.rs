//! Prints diagnostics as the workflow commands that GitHub Actions shows as annotations.

use std::io::{self, Write};

use super::report::path_for_ci;
use crate::Diagnostic;
use crate::base::diagnostic::printable;

pub fn write(out: &mut dyn Write, diagnostic: &Diagnostic) -> io::Result<()> {
    let (span, end) = (diagnostic.span(), diagnostic.span().at_end());
    let file = path_for_ci(span.source()).to_string_lossy().into_owned();
    write!(out, "::{} file={}", diagnostic.severity(), escape_property(&file))?;
    write!(out, ",line={},endLine={}", span.line(), end.line())?;
    // GitHub accepts columns only for a span within one line, and its end column is inclusive.
    if span.line() == end.line() {
        write!(out, ",col={},endColumn={}", span.column(), span.column().max(end.column() - 1))?;
    }
    let help = diagnostic.help().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
    // After ten annotations of one severity, GitHub shows only the text, in the log. So the text
    // repeats the location.
    let place = format!("{file}:{}:{}", span.line(), span.column());
    let text = escape_data(&format!("{place}: {}{help}", diagnostic.message()));
    writeln!(
        out,
        ",title={}::{text}",
        escape_property(&format!("ogre-script ({})", diagnostic.code()))
    )
}

fn escape_data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}

//! The summary at the end of a long report, which lists the largest causes and the next step for
//! each.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::Diagnostic;
use crate::base::diagnostic::{Quoted, code, count, printable};
use crate::check::NEARBY;

/// A report with fewer diagnostics than this needs no summary.
const MIN_DIAGNOSTICS: usize = 15;
const MAX_CAUSES: usize = 5;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Cause<'a> {
    /// A zip or a folder that is not loaded, but contains missing names.
    NotLoaded(&'a str),
    Code(&'a str),
}

impl<'a> Cause<'a> {
    fn of(diagnostic: &'a Diagnostic) -> Self {
        match diagnostic.related().iter().find(|related| related.message() == NEARBY) {
            Some(container) => Self::NotLoaded(container.span().source().name()),
            None => Self::Code(diagnostic.code()),
        }
    }

    /// Returns a description of the cause, and the next step to take.
    fn describe(&self, all: &[&Diagnostic]) -> Option<(String, String)> {
        let code = match *self {
            Self::Code(code) => code,
            Self::NotLoaded(container) => {
                let what = format!("{} in {}", count(all.len(), "missing name"), Quoted(container));
                return Some((what, format!("load it with `-I {container}`")));
            }
        };
        let largest = all.iter().min_by_key(|diagnostic| Reverse(diagnostic.count_of_uses()))?;
        let what = match all.len() {
            1 => format!("`{code}`: {}", largest.message()),
            number => format!("{number} `{code}` diagnostics, such as: {}", largest.message()),
        };
        let is_missing = [code::MISSING_FILE.name, code::UNDEFINED_REFERENCE.name].contains(&code);
        let step = match largest.help() {
            _ if is_missing && all.len() > 1 => {
                "add the folders that contain them with `-I`, use `--allow-missing` for those that \
                 the application creates, and fix or remove the rest"
                    .to_owned()
            }
            Some(help) => help.to_owned(),
            None => format!("fix it, or hide it with `--allow {code}`"),
        };
        Some((what, step))
    }
}

pub fn write(out: &mut dyn Write, diagnostics: &[Diagnostic]) -> io::Result<()> {
    if diagnostics.len() < MIN_DIAGNOSTICS {
        return Ok(());
    }
    let mut causes = BTreeMap::<_, Vec<_>>::new();
    for diagnostic in diagnostics {
        causes.entry(Cause::of(diagnostic)).or_default().push(diagnostic);
    }
    let places = |all: &[&Diagnostic]| {
        all.iter().map(|diagnostic| diagnostic.count_of_uses()).sum::<usize>()
    };
    let mut causes = Vec::from_iter(causes);
    causes.sort_by_cached_key(|(_, all)| Reverse(places(all)));
    writeln!(out, "the most common problems:")?;
    for (cause, all) in causes.iter().take(MAX_CAUSES) {
        let Some((what, step)) = cause.describe(all) else { continue };
        writeln!(out, "  {}: {}", count(places(all), "place"), printable(&what))?;
        writeln!(out, "    help: {}", printable(&step))?;
    }
    writeln!(out)
}

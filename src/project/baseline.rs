//! A record of old diagnostics, so that only new ones are reported.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Project;
use super::fingerprint::{Fingerprint, Fingerprinter};
use crate::base::diagnostic::Quoted;
use crate::compiler::loader::{OpenError, read_whole};
use crate::{Diagnostic, Encoding, Source};

const VERSION: u64 = 2;
const LARGEST: u64 = 256 << 20;
/// More whole entries than this do not fit in [`LARGEST`] bytes.
const MOST_ENTRIES: usize = 5_000_000;
const MOST_NEW_USES: usize = 100;

pub(crate) struct Baseline {
    path: PathBuf,
    counts: BTreeMap<Fingerprint, usize>,
    /// Version 1 has one entry for a name that is at fault, however many use it.
    records_users: bool,
}

/// What became of a baseline's entries.
#[derive(Clone, Copy, Default)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) struct Hidden {
    pub(crate) still_there: usize,
    pub(crate) mended: usize,
}

#[cfg(feature = "cli")]
impl Hidden {
    pub(crate) fn and(self, other: Self) -> Self {
        Self {
            still_there: self.still_there + other.still_there,
            mended: self.mended + other.mended,
        }
    }
}

impl Baseline {
    pub(crate) fn read(path: &Path) -> Result<Self, OpenError> {
        let source = Source::decode("", &read_whole(path, LARGEST)?, Encoding::default());
        let (version, counts) = parse(source.text()).map_err(|reason| {
            OpenError::new(path, io::Error::new(io::ErrorKind::InvalidData, reason))
        })?;
        Ok(Self { path: path.to_owned(), counts, records_users: version > 1 })
    }

    /// Whether a file may be replaced by a baseline: it is one, however damaged, or holds nothing.
    #[cfg(feature = "cli")]
    pub(crate) fn may_replace(path: &Path) -> bool {
        let bytes = read_whole(path, LARGEST).unwrap_or_else(|_| b"unknown".to_vec());
        let source = Source::decode("", &bytes, Encoding::default());
        let text = source.text().trim();
        let has_keys = text.starts_with('{') && text.contains("\"entries\"");
        let has_entries = parse(text).is_ok() || (has_keys && text.contains("\"definition\""));
        !path.is_file() || text.is_empty() || has_entries
    }

    /// Drops the diagnostics that are recorded here.
    pub(crate) fn hide(&self, diagnostics: &mut Vec<Diagnostic>, project: &Project) -> Hidden {
        let mut prints = Fingerprinter::new(&project.compiler, &self.path);
        let mut left =
            BTreeMap::from_iter(self.counts.iter().map(|(print, &count)| (print, count)));
        let mut take = |print: Fingerprint| {
            left.get_mut(&print).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
        };
        let before = diagnostics.len();
        let goes_by_users = |it: &Diagnostic, prints: &Fingerprinter<'_>| {
            self.records_users && prints.has_users(it)
        };
        diagnostics.retain(|diagnostic| {
            goes_by_users(diagnostic, &prints) || !take(prints.of(diagnostic))
        });
        // A fault that several lines share is told at the first, and they may have changed places.
        diagnostics.retain(|it| {
            goes_by_users(it, &prints)
                || !it.related().iter().any(|also| take(prints.at(also.span(), it)))
        });
        diagnostics.retain_mut(|diagnostic| {
            if !goes_by_users(diagnostic, &prints) {
                return true;
            }
            let mut new = prints.of_users(diagnostic);
            let count = new.len();
            new.retain(|print, _| !take(print.clone()));
            for (print, user) in new.iter().filter(|_| new.len() < count).take(MOST_NEW_USES) {
                let label = format!("this use of {} is not in the baseline", Quoted(&print.text));
                diagnostic.relate(user.clone(), label);
            }
            // The frames of an animation share one diagnostic, whose message may name an old one.
            if let Some(name) = new.keys().next().map(|print| Quoted(&print.text).to_string()) {
                let own = diagnostic.related().iter().filter(|it| it.span() == diagnostic.span());
                let mut messages = own.map(|it| it.message().to_owned());
                let of_new = messages
                    .find(|message| message.contains(&name) && !message.starts_with("this use"));
                if let Some(message) = of_new {
                    *diagnostic = diagnostic.clone().saying(message);
                }
            }
            !new.is_empty()
        });

        if let Some(only) = project.selected_paths() {
            let files: BTreeSet<_> = only.iter().map(|path| prints.file(path)).collect();
            left.retain(|print, _| files.contains(&print.file));
        }
        let mended = left.into_values().fold(0, usize::saturating_add);
        Hidden { still_there: before - diagnostics.len(), mended }
    }

    /// The text of a baseline at `path` that records these diagnostics.
    #[cfg(feature = "cli")]
    pub(crate) fn text(all: &[Diagnostic], project: &Project, path: &Path) -> String {
        let (mut prints, mut counts) =
            (Fingerprinter::new(&project.compiler, path), BTreeMap::new());
        for diagnostic in all {
            let own = (!prints.has_users(diagnostic)).then(|| prints.of(diagnostic));
            for print in prints.of_users(diagnostic).into_keys().chain(own) {
                *counts.entry(print).or_insert(0_usize) += 1;
            }
        }
        // With a line for each entry, a diff shows what came and what went.
        let lines = counts.iter().map(|(Fingerprint { file, definition, code, text }, count)| {
            let [file, definition, code, text] =
                [file, definition, code, text].map(|text| serde_json::Value::from(text.as_str()));
            format!(
                "\n    {{\"file\": {file}, \"definition\": {definition}, \"code\": {code}, \
                 \"text\": {text}, \"count\": {count}}}"
            )
        });
        let entries = Vec::from_iter(lines).join(",");
        format!("{{\n  \"version\": {VERSION},\n  \"entries\": [{entries}\n  ]\n}}\n")
    }
}

/// A baseline is read into these types, since a tree of JSON values can take 100 times its text.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Document<Entries> {
    version: Option<u64>,
    entries: Option<Entries>,
}

#[derive(Deserialize)]
#[serde(expecting = "an entry")]
struct Entry {
    file: Option<String>,
    definition: Option<String>,
    code: Option<String>,
    text: Option<String>,
    count: Option<u64>,
}

fn parse(text: &str) -> Result<(u64, BTreeMap<Fingerprint, usize>), String> {
    const ADVICE: &str = "write the baseline again";
    let malformed = |error| format!("it is not a baseline: {error}; {ADVICE}");
    // A later version can have entries of any form.
    let outline: Document<IgnoredAny> = serde_json::from_str(text).map_err(malformed)?;
    let version = match (outline.version, outline.entries) {
        (Some(version @ 1..=VERSION), Some(_)) => version,
        (Some(later), _) if later > VERSION => {
            return Err(format!("it is a baseline of version {later}; update ogre-script"));
        }
        _ => {
            return Err(format!("it is not a baseline: it lacks `version` or `entries`; {ADVICE}"));
        }
    };
    let unread: Document<Vec<IgnoredAny>> = serde_json::from_str(text).map_err(malformed)?;
    if unread.entries.is_some_and(|entries| entries.len() > MOST_ENTRIES) {
        return Err(format!("it has more than {MOST_ENTRIES} entries; {ADVICE}"));
    }
    let document: Document<Vec<Entry>> = serde_json::from_str(text).map_err(malformed)?;
    let mut counts = BTreeMap::<_, usize>::new();
    for (index, entry) in document.entries.into_iter().flatten().enumerate() {
        let lacks = |key| format!("its entry {} has no `{key}`; {ADVICE}", index + 1);
        let print = Fingerprint {
            file: entry.file.ok_or_else(|| lacks("file"))?,
            definition: entry.definition.ok_or_else(|| lacks("definition"))?,
            code: entry.code.ok_or_else(|| lacks("code"))?,
            text: entry.text.ok_or_else(|| lacks("text"))?,
        };
        let count = entry.count.ok_or_else(|| lacks("count"))?;
        let total = counts.entry(print).or_default();
        *total = total.saturating_add(count as usize);
    }
    Ok((version, counts))
}

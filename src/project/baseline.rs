//! A record of known diagnostics, so that only new ones are reported.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use foldhash::HashSet;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Project;
use super::fingerprint::{Fingerprint, Fingerprinter};
use crate::base::diagnostic::Quoted;
use crate::compiler::loader::{OpenError, read_whole};
use crate::{Diagnostic, Encoding, Source};

const VERSION: u64 = 2;
const MAX_BYTES: u64 = 256 << 20;
/// The maximum number of entries. No more than this many complete ones fit in [`MAX_BYTES`].
const MAX_ENTRIES: usize = 5_000_000;
const MAX_NEW_USES: usize = 100;

pub(crate) struct Baseline {
    path: PathBuf,
    counts: BTreeMap<Fingerprint, usize>,
    /// Whether there is an entry for each user of a faulty name. Version 1 has only one entry for
    /// the name, however many definitions use it.
    records_users: bool,
}

/// The numbers of a baseline's entries that still match a diagnostic, and that no longer do.
#[derive(Clone, Copy, Default)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) struct Hidden {
    pub(crate) still_there: usize,
    pub(crate) fixed: usize,
}

#[cfg(feature = "cli")]
impl Hidden {
    pub(crate) fn and(self, other: Self) -> Self {
        Self { still_there: self.still_there + other.still_there, fixed: self.fixed + other.fixed }
    }
}

impl Baseline {
    pub(crate) fn read(path: &Path) -> Result<Self, OpenError> {
        let source = Source::decode("", &read_whole(path, MAX_BYTES)?, Encoding::default());
        let (version, counts) = parse(source.text()).map_err(|reason| {
            OpenError::new(path, io::Error::new(io::ErrorKind::InvalidData, reason))
        })?;
        Ok(Self { path: path.to_owned(), counts, records_users: version > 1 })
    }

    /// Returns whether a file may be overwritten with a baseline. That is so if it is missing, is
    /// empty, or is already a baseline, even a damaged one.
    #[cfg(feature = "cli")]
    pub(crate) fn may_replace(path: &Path) -> bool {
        let bytes = read_whole(path, MAX_BYTES).unwrap_or_else(|_| b"unknown".to_vec());
        let source = Source::decode("", &bytes, Encoding::default());
        let text = source.text().trim();
        let has_keys = text.starts_with('{') && text.contains("\"entries\"");
        let has_entries = parse(text).is_ok() || (has_keys && text.contains("\"definition\""));
        !path.is_file() || text.is_empty() || has_entries
    }

    /// Removes the diagnostics that this baseline records.
    pub(crate) fn hide(&self, diagnostics: &mut Vec<Diagnostic>, project: &Project) -> Hidden {
        let mut fingerprints = Fingerprinter::new(&project.compiler, &self.path);
        let mut left = HashMap::from_iter(
            self.counts.iter().map(|(fingerprint, &count)| (fingerprint, count)),
        );
        let mut take = |fingerprint: Fingerprint| {
            left.get_mut(&fingerprint)
                .filter(|count| **count > 0)
                .map(|count| *count -= 1)
                .is_some()
        };
        let before = diagnostics.len();
        let is_matched_by_users = |diagnostic: &Diagnostic, fingerprints: &Fingerprinter<'_>| {
            self.records_users && fingerprints.has_users(diagnostic)
        };
        diagnostics.retain(|diagnostic| {
            is_matched_by_users(diagnostic, &fingerprints) || !take(fingerprints.of(diagnostic))
        });
        // A fault that several lines share is reported at the first of them. The lines may have
        // been reordered, so try the related locations too.
        diagnostics.retain(|diagnostic| {
            is_matched_by_users(diagnostic, &fingerprints)
                || !diagnostic
                    .related()
                    .iter()
                    .any(|also| take(fingerprints.at(also.span(), diagnostic)))
        });
        diagnostics.retain_mut(|diagnostic| {
            if !is_matched_by_users(diagnostic, &fingerprints) {
                return true;
            }
            let mut new = fingerprints.of_users(diagnostic);
            let count = new.len();
            new.retain(|fingerprint, _| !take(fingerprint.clone()));
            // The frames of an animation share one diagnostic, whose message may name a frame that
            // is in the baseline. Use the message for a new frame instead.
            if let Some(name) =
                new.keys().next().map(|fingerprint| Quoted(&fingerprint.text).to_string())
            {
                let own = diagnostic
                    .related()
                    .iter()
                    .filter(|related| related.span() == diagnostic.span());
                let mut messages = own.map(|related| related.message().to_owned());
                if let Some(message) = messages.find(|message| message.contains(&name)) {
                    *diagnostic = diagnostic.clone().with_message(message);
                }
            }
            for (fingerprint, user) in new.iter().filter(|_| new.len() < count).take(MAX_NEW_USES) {
                let label =
                    format!("this use of {} is not in the baseline", Quoted(&fingerprint.text));
                diagnostic.relate(user.clone(), label);
            }
            !new.is_empty()
        });

        if let Some(only) = project.selected_paths() {
            let files: HashSet<_> = only.iter().map(|path| fingerprints.file(path)).collect();
            left.retain(|fingerprint, _| files.contains(&fingerprint.file));
        }
        let fixed = left.into_values().fold(0, usize::saturating_add);
        Hidden { still_there: before - diagnostics.len(), fixed }
    }

    /// Returns the text of a baseline that records these diagnostics and will be saved at `path`.
    #[cfg(feature = "cli")]
    pub(crate) fn text(all: &[Diagnostic], project: &Project, path: &Path) -> String {
        let (mut fingerprints, mut counts) =
            (Fingerprinter::new(&project.compiler, path), BTreeMap::new());
        for diagnostic in all {
            let own = (!fingerprints.has_users(diagnostic)).then(|| fingerprints.of(diagnostic));
            for fingerprint in fingerprints.of_users(diagnostic).into_keys().chain(own) {
                *counts.entry(fingerprint).or_insert(0_usize) += 1;
            }
        }
        // One line per entry makes a diff show which entries were added and removed.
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

/// The top level of a baseline file. We deserialise into these types because a tree of JSON values
/// can take 100 times as much memory as its text.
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
    // Read only the version first, because a later version may have entries of any form.
    let outline: Document<IgnoredAny> = serde_json::from_str(text).map_err(malformed)?;
    let version = match (outline.version, outline.entries) {
        (Some(version @ 1..=VERSION), Some(_)) => version,
        (Some(later), _) if later > VERSION => {
            return Err(format!(
                "this baseline has the newer format version {later}; update ogre-script"
            ));
        }
        _ => {
            return Err(format!(
                "it is not a baseline: `version` or `entries` is missing; {ADVICE}"
            ));
        }
    };
    let unread: Document<Vec<IgnoredAny>> = serde_json::from_str(text).map_err(malformed)?;
    if unread.entries.is_some_and(|entries| entries.len() > MAX_ENTRIES) {
        return Err(format!("it has more than {MAX_ENTRIES} entries; {ADVICE}"));
    }
    let document: Document<Vec<Entry>> = serde_json::from_str(text).map_err(malformed)?;
    let mut counts = BTreeMap::<_, usize>::new();
    for (index, entry) in document.entries.into_iter().flatten().enumerate() {
        let lacks = |key| format!("its entry {} has no `{key}`; {ADVICE}", index + 1);
        let fingerprint = Fingerprint {
            file: entry.file.ok_or_else(|| lacks("file"))?,
            definition: entry.definition.ok_or_else(|| lacks("definition"))?,
            code: entry.code.ok_or_else(|| lacks("code"))?,
            text: entry.text.ok_or_else(|| lacks("text"))?,
        };
        let count = entry.count.ok_or_else(|| lacks("count"))?;
        let total = counts.entry(fingerprint).or_default();
        *total = total.saturating_add(count as usize);
    }
    Ok((version, counts))
}

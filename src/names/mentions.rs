//! Which of many names are written anywhere in a project's files.

use std::collections::BTreeMap;
use std::fmt;

use aho_corasick::{AhoCorasick, BuildError};

use super::text_files::{
    files_in, for_each_neighbour, is_whole_file_name, is_whole_name, start_of,
};
use crate::Source;
use crate::base::class::Class;
use crate::base::diagnostic::{count, listed, printable};
use crate::base::source::encoding::is_binary;
use crate::compiler::loader::{Catalogue, File, FileId};
use crate::compiler::syntax::{self, Grammar, NodeKind};
use crate::formats::mesh;

/// One way to write the name of a candidate.
pub(super) struct Spelling {
    pub(super) text: String,
    pub(super) candidate: usize,
    /// The file that it names, or `None` for a definition.
    pub(super) file: Option<FileId>,
}

/// What was looked at.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Coverage {
    scripts: usize,
    meshes: usize,
    other_texts: usize,
    /// The files that could not be read.
    unread: Vec<String>,
}

pub(super) struct Search {
    automaton: AhoCorasick,
    /// For each of its patterns, the spellings that have not been found yet.
    waiting: Vec<Vec<Spelling>>,
    /// By candidate.
    pub(super) is_named: Vec<bool>,
    pub(super) coverage: Coverage,
}

impl Search {
    pub(super) fn new(spellings: Vec<Spelling>, candidates: usize) -> Result<Self, BuildError> {
        let mut by_text = BTreeMap::<_, Vec<_>>::new();
        for spelling in spellings.into_iter().filter(|it| !it.text.is_empty()) {
            by_text.entry(spelling.text.clone()).or_default().push(spelling);
        }
        Ok(Self {
            automaton: AhoCorasick::builder().ascii_case_insensitive(true).build(by_text.keys())?,
            waiting: by_text.into_values().collect(),
            is_named: vec![false; candidates],
            coverage: Coverage::default(),
        })
    }

    /// Reads each file of the group and its neighbours once, but for those that `is_left_out`.
    pub(super) fn in_project(&mut self, files: &Catalogue, is_left_out: &dyn Fn(File<'_>) -> bool) {
        let mut seen = foldhash::HashSet::default();
        for file in files.files().filter(|&file| seen.insert(file.id()) && !is_left_out(file)) {
            self.in_file(file, Some(&file.id()));
        }
        for_each_neighbour(files, |file| {
            if !is_left_out(file) {
                self.in_file(file, None);
            }
        });
    }

    /// Only a file of the group itself has an `id`.
    fn in_file(&mut self, file: File<'_>, id: Option<&FileId>) {
        if self.read(file, id).is_none() {
            self.coverage.unread.push(file.name().into_owned());
        }
    }

    /// `None` if the file cannot be read.
    fn read(&mut self, file: File<'_>, id: Option<&FileId>) -> Option<()> {
        if mesh::is_mesh(&file.entry.path)
            && let Ok(mesh) = mesh::read(file)
        {
            self.coverage.meshes += 1;
            let textures = mesh.aliases.iter().map(|alias| &alias.texture);
            mesh.materials.iter().chain(textures).for_each(|name| self.in_text(name, None));
            return Some(());
        }
        let start = start_of(file)?;
        if start.starts_with(b"PK\x03\x04") {
            // An archive inside another counts as unread.
            let path = file.path().filter(|_| !file.entry.in_zip)?;
            files_in(&path, file.rules())?.files().for_each(|file| self.in_file(file, None));
            return Some(());
        }
        let is_script = file.entry.rank.is_some();
        if mesh::is_mesh(&file.entry.path) && !mesh::is_xml(&file.entry.path) {
            return None;
        }
        if is_script || !is_binary(&start) {
            let source = file.decode(file.read().ok()?);
            if is_script {
                self.in_script(source, file);
            } else {
                self.coverage.other_texts += 1;
                self.in_text(source.text(), id);
            }
        }
        Some(())
    }

    /// Comments name nothing, and nor does the name that a header gives its own object.
    fn in_script(&mut self, source: Source, file: File<'_>) {
        self.coverage.scripts += 1;
        let dialect = file.rules().dialect;
        let grammar = Grammar::of(&file.entry.path, dialect);
        let tree = syntax::parse_with(source, grammar, dialect, &crate::Limits::default());
        let tree = tree.storage();
        let mut is_own_name = vec![false; tree.tokens.len()];
        for object in tree.statements.iter().filter(|it| it.kind == NodeKind::Object) {
            let header = tree.header(object);
            let class = usize::from(header.first().is_some_and(|it| tree.text(it) == "abstract"));
            if header.len() > class + 1 && Class::of(tree.text(&header[class])) != Class::Other {
                is_own_name[object.first_token as usize + class + 1] = true;
            }
        }
        for (token, _) in tree.tokens.iter().zip(is_own_name).filter(|(_, is_own)| !is_own) {
            self.in_text(tree.text(token), None);
        }
    }

    /// A file does not keep itself by naming itself.
    fn in_text(&mut self, text: &str, within: Option<&FileId>) {
        for found in self.automaton.find_overlapping_iter(text) {
            let (bytes, waiting) = (text.as_bytes(), &mut self.waiting[found.pattern()]);
            let (before, after) = (&bytes[..found.start()], &bytes[found.end()..]);
            if !is_whole_file_name(before, after) {
                continue;
            }
            let is_meant = |spelling: &mut Spelling| match &spelling.file {
                Some(file) => Some(file) != within,
                // A definition is known by its exact name, in its own letter case.
                None => text[found.range()] == spelling.text && is_whole_name(before, after),
            };
            for spelling in waiting.extract_if(.., is_meant) {
                self.is_named[spelling.candidate] = true;
            }
        }
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_NAMED: usize = 10;
        let (scripts, meshes) = (count(self.scripts, "script"), count(self.meshes, "mesh"));
        let others = count(self.other_texts, "other text file");
        write!(f, "looked at {scripts}, {meshes} and {others}")?;
        if !self.unread.is_empty() {
            let unread = listed(self.unread.iter(), MOST_NAMED);
            write!(f, ", but could not read {}", printable(&unread))?;
        }
        write!(f, "; names that are built at run time cannot be seen")
    }
}

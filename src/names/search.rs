//! Searches for many names at once, in every file of a project and in its neighbours.

use std::io::{self, Read};
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input, Match};
use flate2::bufread::{MultiGzDecoder, ZlibDecoder};

use super::file_names::FileNames;
use super::gaps::Gap;
use super::graph::Names;
use super::prefilter::Prefilter;
use crate::base::class::Class;
use crate::base::diagnostic::code;
use crate::base::source::encoding::is_binary;
use crate::base::text::split_path;
use crate::compiler::json::Places;
use crate::compiler::loader::{Asset, Catalogue, File, has_script_extension};
use crate::compiler::model::ResourceKind;
use crate::compiler::syntax::{self, Grammar, NodeKind};
use crate::formats::{Placeholder, mesh, scene};
use crate::project::{list_beside, neighbours};
use crate::{Diagnostic, Limits, Source, Span};

/// The number of bytes at the start of a file that are used to detect its type.
const SAMPLE_BYTES: u64 = 4096;

/// The number of bytes of a binary file that are searched at a time.
const WINDOW_BYTES: u64 = 1 << 20;

/// The number of bytes on each side of a mention that are needed to tell whether it is a whole
/// name.
const CONTEXT_BYTES: usize = 3;

/// The largest total length of the patterns, in bytes, for which a DFA is used. A DFA searches
/// fastest, but takes too long to build for more.
const MAX_DFA_BYTES: usize = 16 << 10;

const TOO_LARGE: &str = "it is larger than the file size limit when decompressed";

/// The extensions of audio and video files. They contain no names, and can be most of a game's
/// bytes, so they are skipped.
const MEDIA_EXTENSIONS: [&str; 9] =
    ["ogg", "wav", "mp3", "flac", "opus", "ogv", "avi", "mp4", "webm"];

/// Which kinds of file are searched.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    /// Only the files that the engine reads names from: scripts, meshes and scenes.
    Engine,
    /// All other text and binary files too, since an application may read a name from them.
    Everything,
}

/// The kind of place in which a name was found.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Context {
    /// The name that an object's header in a script defines. Comments in scripts are not searched.
    Header(Class),
    Script,
    /// A name that a mesh or a scene uses.
    Mesh,
    Text,
    Binary,
}

/// A place where one of the patterns matches, ignoring ASCII case.
pub(crate) struct Mention<'s> {
    pub(crate) pattern: usize,
    pub(crate) file: File<'s>,
    pub(crate) context: Context,
    bytes: &'s [u8],
    range: Range<usize>,
    source: Option<&'s Source>,
}

impl<'s> Mention<'s> {
    fn of(
        found: Match,
        file: File<'s>,
        context: Context,
        bytes: &'s [u8],
        source: Option<&'s Source>,
    ) -> Self {
        Self {
            pattern: found.pattern().as_usize(),
            file,
            context,
            bytes,
            range: found.range(),
            source,
        }
    }

    pub(crate) fn span(&self) -> Span {
        self.source
            .and_then(|source| source.span(self.range.clone()))
            .unwrap_or_else(|| self.file.span())
    }

    fn neighbours(&self) -> (&[u8], &[u8]) {
        (&self.bytes[..self.range.start], &self.bytes[self.range.end..])
    }

    /// Returns whether the match is not part of a longer word.
    pub(crate) fn is_whole_file_name(&self) -> bool {
        let (before, after) = self.neighbours();
        // In source code and in URLs, a letter or digit before a name may be the end of an escape,
        // such as `\n` or `%20`.
        let ends_escape = matches!(before, [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', _, _]);
        (ends_escape || !before.last().is_some_and(is_in_word))
            && !after.first().is_some_and(is_in_word)
    }

    pub(crate) fn is_spelt(&self, name: &str) -> bool {
        self.bytes[self.range.clone()] == *name.as_bytes()
    }

    /// Returns whether the match is exactly the definition `name`. For example, `rock`, `Rock/Wet`,
    /// `Wet/Rock` and `Rock.png` do not name `Rock`.
    pub(crate) fn is_definition_called(&self, name: &str) -> bool {
        let (before, after) = self.neighbours();
        let is_joined = |joint: &u8, other: &u8| b"/.-".contains(joint) && is_in_word(other);
        self.is_spelt(name)
            && self.is_whole_file_name()
            && !matches!(before, [.., other, joint] if is_joined(joint, other))
            && !matches!(after, [joint, other, ..] if is_joined(joint, other))
    }
}

fn is_in_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// A count of the files that a search read, and a list of those that it could not read.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Coverage {
    pub(super) scripts: usize,
    pub(super) meshes: usize,
    pub(super) others: usize,
    /// Whether some text was in an unknown encoding, in which only ASCII names can be found.
    pub(super) has_undecodable_text: bool,
    pub(crate) gaps: Vec<Gap>,
}

struct Search<'s> {
    names: Names<'s>,
    automaton: AhoCorasick,
    prefilter: Prefilter,
    scope: Scope,
    is_wanted: &'s dyn Fn(File<'_>) -> bool,
    visit: &'s mut dyn FnMut(&Mention<'_>),
    coverage: Coverage,
}

impl Names<'_> {
    /// Searches each file for which `is_wanted` returns true, and calls `visit` with each mention.
    /// Every file is read once.
    pub(crate) fn search(
        self,
        patterns: &[&str],
        scope: Scope,
        is_wanted: &dyn Fn(File<'_>) -> bool,
        visit: &mut dyn FnMut(&Mention<'_>),
    ) -> Coverage {
        let mut coverage =
            Coverage { gaps: self.gaps_from_compiling().collect(), ..Coverage::default() };
        let is_small = patterns.iter().map(|pattern| pattern.len()).sum::<usize>() <= MAX_DFA_BYTES;
        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(true).prefilter(false);
        let Ok(automaton) = builder.kind(is_small.then_some(AhoCorasickKind::DFA)).build(patterns)
        else {
            let (whole, message) =
                (Span::of_file("", None), "there are too many names to search for");
            coverage.gaps.push(Gap::of(Diagnostic::new(code::LIMIT_EXCEEDED, whole, message)));
            return coverage;
        };
        let prefilter = Prefilter::new(patterns);
        let mut search =
            Search { names: self, automaton, prefilter, scope, is_wanted, visit, coverage };
        let files = &self.compiled.catalogue;
        files.listed_files().for_each(|file| search.file(file));
        search.beside(&neighbours(files));
        search.coverage
    }
}

impl Search<'_> {
    fn beside(&mut self, files: &Catalogue) {
        self.coverage.gaps.extend(files.unlistable.iter().cloned().map(Gap::of));
        files.listed_files().for_each(|file| self.file(file));
    }

    fn file(&mut self, file: File<'_>) {
        let extension = split_path(&file.entry.path).extension().unwrap_or_default();
        let asset = Asset::of(&file.entry.path);
        let names_nothing = matches!(asset, Some(Asset::Image | Asset::Font | Asset::Skeleton))
            || MEDIA_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension));
        if names_nothing || !(self.is_wanted)(file) {
            return;
        }
        // A scene is searched as text too, because an application's own loader may read other names
        // from it.
        if scene::is_scene(&file.entry.path) {
            self.names_in(ResourceKind::Scene, file);
        }
        let result =
            if mesh::is_mesh(&file.entry.path) { self.mesh(file) } else { self.other(file) };
        match result {
            // `InvalidInput` means a pipe or a socket, which is not a file and so is not a gap.
            Err(error) if error.kind() != io::ErrorKind::InvalidInput => {
                self.coverage.gaps.push(Gap::in_file(file, code::UNREADABLE_FILE, error));
            }
            _ => {}
        }
    }

    fn mesh(&mut self, file: File<'_>) -> io::Result<()> {
        if self.names_in(ResourceKind::Mesh, file) {
            self.coverage.meshes += 1;
        } else {
            // The user may waive the gap, so still search the raw bytes for names.
            let _ = file.stream(|stream| self.binary(file, stream.reader()));
        }
        Ok(())
    }

    /// Searches the names that a mesh or a scene uses. Returns whether all of them could be read.
    fn names_in(&mut self, kind: ResourceKind, file: File<'_>) -> bool {
        // Only the project's own files have ids in the graph, so a neighbour is read without the
        // cache.
        let (names, beside) = (self.names, std::cell::OnceCell::new());
        let read = match names.compiled.catalogue.lists(file) {
            true => names.in_file(kind, file),
            false => beside.get_or_init(|| FileNames::read(kind, file)),
        };
        for name in read.names() {
            self.coverage.has_undecodable_text |= name.contains(char::REPLACEMENT_CHARACTER);
            self.bytes(file, Context::Mesh, name.as_bytes(), None);
        }
        let gap = Gap::in_names(kind, file, read);
        let is_whole = gap.is_none();
        self.coverage.gaps.extend(gap);
        is_whole
    }

    fn other(&mut self, file: File<'_>) -> io::Result<()> {
        let start = file.stream(|stream| stream.up_to(SAMPLE_BYTES)).flatten()?;
        let is_script = file.entry.rank.is_some() || has_script_extension(&*file.entry.path);
        if let Some(pointer @ Placeholder::LfsPointer) = Placeholder::of(&start) {
            return Err(io::Error::other(format!("{pointer}; {}", pointer.help())));
        }
        match start[..] {
            #[cfg(feature = "zip")]
            [b'P', b'K', 3, 4, ..] if file.entry.in_zip => self.inner_zip(file)?,
            [b'P', b'K', 3, 4, ..] => {
                let path = file.path().filter(|_| !file.entry.in_zip);
                let path = path
                    .ok_or(io::Error::other("it is a zip that is not a separate file on disk"))?;
                let files = list_beside(&self.names.compiled.catalogue, &path);
                self.beside(&files.map_err(|error| error.cause)?);
                return Ok(());
            }
            [1..=127, 0, 1..=127, 0, ..] | [0, 1..=127, 0, 1..=127, ..] if is_script => {
                let reason = "it is in UTF-16 without a byte-order mark";
                self.coverage.gaps.push(Gap::in_file(file, code::UNDECODABLE_TEXT, reason));
            }
            _ if self.scope == Scope::Engine && !is_script && !file.is_json() => return Ok(()),
            _ if is_binary(&start) || has_zlib_header(&start) => {
                self.binary_or_compressed(file, &start)?
            }
            _ if file.is_json() => {
                self.json(file, &file.decode(file.read()?));
                return Ok(());
            }
            _ if is_script => {
                self.script(file, file.decode(file.read()?));
                return Ok(());
            }
            _ => {
                let source = file.decode(file.read()?);
                self.coverage.has_undecodable_text |= source.decoding().has_undecodable_bytes;
                self.bytes(file, Context::Text, source.text().as_bytes(), Some(&source));
            }
        }
        self.coverage.others += 1;
        Ok(())
    }

    /// Searches a zip that is inside another zip. OGRE cannot load such a zip, so its files are
    /// searched only as bytes.
    #[cfg(feature = "zip")]
    fn inner_zip(&mut self, file: File<'_>) -> io::Result<()> {
        let mut zip = zip::ZipArchive::new(io::Cursor::new(file.read()?))?;
        let mut room = file.rules().size_limit;
        for index in 0..zip.len() {
            let mut member = zip.by_index(index)?.take(room);
            self.binary(file, &mut member)?;
            room = member.limit();
        }
        (room > 0).then_some(()).ok_or(io::Error::other(TOO_LARGE))
    }

    fn binary_or_compressed(&mut self, file: File<'_>, start: &[u8]) -> io::Result<()> {
        file.stream(|stream| self.binary(file, stream.reader())).flatten()?;
        let inflated = match start {
            [0x1f, 0x8b, ..] => {
                file.stream(|stream| self.inflated(file, MultiGzDecoder::new(stream.reader())))
            }
            _ if has_zlib_header(start) => {
                file.stream(|stream| self.inflated(file, ZlibDecoder::new(stream.reader())))
            }
            // OGRE's terrain pages start with uncompressed chunks, and store their layers in a
            // later zlib stream.
            _ if memchr::memmem::find(&start[..start.len().min(32)], b"TERR").is_some() => {
                let bytes = file.read()?;
                let mut rest = &bytes[..];
                while let Some(offset) = rest.windows(2).position(has_zlib_header) {
                    let mut stream = ZlibDecoder::new(&rest[offset..]);
                    self.inflated(file, &mut stream)?;
                    rest = &rest[offset + (stream.total_in() as usize).max(1)..];
                }
                return Ok(());
            }
            _ => return Ok(()),
        };
        inflated.flatten()
    }

    /// Searches a decompressed stream. A corrupt stream is not an error, because other data can
    /// happen to start like one.
    fn inflated(&mut self, file: File<'_>, stream: impl Read) -> io::Result<()> {
        let mut limited = stream.take(file.rules().size_limit);
        let _ = self.binary(file, &mut limited);
        match limited.limit() {
            0 => Err(io::Error::other(TOO_LARGE)),
            _ => Ok(()),
        }
    }

    fn binary(&mut self, file: File<'_>, mut reader: impl Read) -> io::Result<()> {
        let mut window = Vec::new();
        loop {
            let read = reader.by_ref().take(WINDOW_BYTES).read_to_end(&mut window);
            self.bytes(file, Context::Binary, &window, None);
            // Windows programs store their strings in UTF-16.
            for start in 0..window.len().min(2) {
                let units = window[start..].as_chunks().0;
                let narrow = |[low, high]: [u8; 2]| if high == 0 { low } else { 0 };
                for run in self.prefilter.runs(units, narrow) {
                    let first = run.start.saturating_sub(CONTEXT_BYTES);
                    let around = &units[first..units.len().min(run.end + CONTEXT_BYTES)];
                    let bytes = Vec::from_iter(around.iter().copied().map(narrow));
                    let within = Input::new(&bytes).range(run.start - first..run.end - first);
                    for found in self.automaton.find_overlapping_iter(within) {
                        (self.visit)(&Mention::of(found, file, Context::Binary, &bytes, None));
                    }
                }
            }
            if read? < WINDOW_BYTES as usize {
                return Ok(());
            }
            // Keep the end of this window, because a name can span two windows.
            window.drain(..window.len().saturating_sub(2 * self.automaton.max_pattern_len()));
        }
    }

    fn script(&mut self, file: File<'_>, source: Source) {
        self.coverage.scripts += 1;
        let (dialect, text) = (file.rules().dialect, source.text());
        let grammar = Grammar::of(&file.entry.path, dialect);
        let tree = syntax::parse_with(source.clone(), grammar, dialect, &Limits::default());
        let tree = tree.storage();
        let mut contexts = vec![Context::Script; tree.tokens.len()];
        for object in tree.statements.iter().filter(|statement| statement.kind == NodeKind::Object)
        {
            let header = tree.header(object);
            let class =
                usize::from(header.first().is_some_and(|token| tree.text(token) == "abstract"));
            let Some([word, _]) = header.get(class..class + 2) else { continue };
            match Class::of(tree.text(word)) {
                Class::Other | Class::ProgramRef(_) => {}
                known => contexts[object.first_token as usize + class + 1] = Context::Header(known),
            }
        }
        let is_garbled = |token| tree.text(token).contains(char::REPLACEMENT_CHARACTER);
        if source.decoding().has_undecodable_bytes && tree.tokens.iter().any(is_garbled) {
            let reason = "it is in another encoding; set that with the option `encoding`";
            self.coverage.gaps.push(Gap::in_file(file, code::UNDECODABLE_TEXT, reason));
        }
        for found in self.automaton.find_overlapping_iter(text) {
            let token = tree.tokens.partition_point(|token| token.range().end <= found.start());
            if tree.tokens.get(token).is_some_and(|token| token.range().contains(&found.start())) {
                (self.visit)(&Mention::of(
                    found,
                    file,
                    contexts[token],
                    text.as_bytes(),
                    Some(&source),
                ));
            }
        }
    }

    fn json(&mut self, file: File<'_>, source: &Source) {
        self.coverage.scripts += 1;
        self.coverage.has_undecodable_text |= source.decoding().has_undecodable_bytes;
        let places = Places::of(source);
        let headers = places.iter().flat_map(Places::datablocks);
        let headers = foldhash::HashSet::from_iter(headers.map(|(_, header)| header.range()));
        for found in self.automaton.find_overlapping_iter(source.text()) {
            let (pattern, range) = (found.pattern().as_usize(), found.range());
            let is_header = headers.contains(&range);
            let context = if is_header { Context::Header(Class::Datablock) } else { Context::Text };
            let (bytes, source) = (source.text().as_bytes(), Some(source));
            (self.visit)(&Mention { pattern, file, context, bytes, range, source });
        }
    }

    fn bytes(&mut self, file: File<'_>, context: Context, bytes: &[u8], source: Option<&Source>) {
        for run in self.prefilter.runs(bytes, |byte| byte) {
            for found in self.automaton.find_overlapping_iter(Input::new(bytes).range(run)) {
                (self.visit)(&Mention::of(found, file, context, bytes, source));
            }
        }
    }
}

/// Returns whether the bytes start with one of the headers that zlib writes (RFC 1950).
fn has_zlib_header(bytes: &[u8]) -> bool {
    matches!(bytes, [0x78, 0x01 | 0x5e | 0x9c | 0xda, ..])
}

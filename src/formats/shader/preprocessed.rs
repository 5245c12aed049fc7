//! The text that OGRE hands to the driver, and where each of its lines comes from.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::file::Shader;
use super::flaws::Flaw;
use super::interface::Interface;
use super::tokens::{Gap, Token, directive, lines};
use crate::{Source, Span};

/// The GLSL version of a shader that has no `#version`.
const DEFAULT_VERSION: u32 = 110;

static NEXT_ID: AtomicU64 = AtomicU64::new(0);

pub(crate) struct Preprocessed {
    /// A unique id, which is a cheap cache key for results that are derived from the text.
    pub(crate) id: u64,
    /// The text, or `None` if OGRE's preprocessor fails or its output cannot be predicted.
    pub(crate) text: Option<Arc<str>>,
    pub(crate) flaws: Vec<(Flaw, Span)>,
    /// Whether the shader is certain to fail on every driver.
    pub(crate) fails: bool,
    pub(crate) interface: Interface,
    pub(crate) version: u32,
    /// The word after the version's number, such as `es`.
    pub(crate) profile: String,
    /// The file and the offset at which each line starts.
    origins: Vec<(Option<u16>, u32)>,
    sources: Vec<Source>,
}

impl Preprocessed {
    pub(super) fn new(
        tokens: Option<&[Token]>,
        flaws: Vec<(Flaw, Span)>,
        fails: bool,
        files: &[Arc<Shader>],
    ) -> Self {
        let known = tokens.unwrap_or_default();
        let (version, profile) = match lines(known).next().and_then(directive) {
            Some(("version", [number, rest @ ..])) => (number.text.parse().ok(), rest.first()),
            _ => (None, None),
        };
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            text: tokens.map(|tokens| text_of(tokens).into()),
            flaws,
            fails,
            interface: Interface::of(known),
            version: version.unwrap_or(DEFAULT_VERSION),
            profile: profile.map(|word| word.text.to_string()).unwrap_or_default(),
            origins: lines(known).map(|line| (line[0].file, line[0].offset)).collect(),
            sources: files.iter().map(|file| file.source.clone()).collect(),
        }
    }

    /// Returns the approximate memory use in bytes.
    pub(crate) fn footprint(&self) -> usize {
        4 * self.text.as_deref().map_or(0, str::len)
            + size_of_val(&self.origins[..])
            + size_of_val(&self.sources[..])
            + size_of_val(&self.flaws[..])
    }

    /// Returns the source span of a line of the text, counted from 1. If `word` is on that line,
    /// the span covers only the word.
    pub(crate) fn place(&self, line: usize, word: &str) -> Span {
        let origin = self.origins.get(line.saturating_sub(1)).or(self.origins.last());
        let (file, start) = origin.and_then(|&(file, at)| Some((file?, at))).unwrap_or_default();
        let source = &self.sources[usize::from(file)];
        let line = source.between(start, start).to_end_of_line();
        let mut words = super::tokens::words(line.text());
        let found = words.find(|known| *known == word).and_then(|found| {
            let start = found.as_ptr().addr() - source.text().as_ptr().addr();
            source.span(start..start + found.len())
        });
        found.unwrap_or_else(|| line.clone())
    }

    /// Returns the source span for the first line of the text that contains `word`.
    pub(crate) fn place_of(&self, word: &str) -> Span {
        let mut lines = self.text.as_deref().unwrap_or_default().lines();
        let index = lines.position(|line| super::tokens::words(line).any(|known| known == word));
        self.place(index.unwrap_or(0) + 1, word)
    }
}

fn text_of(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        match token.gap {
            Gap::Space if !text.is_empty() => text.push(' '),
            Gap::LineBreak if !text.is_empty() => text.push('\n'),
            _ => {}
        }
        // Keep only the first line of a string, or the lines would no longer match their origins.
        text.push_str(token.text.lines().next().unwrap_or_default());
    }
    text + "\n"
}

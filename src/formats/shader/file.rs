//! A single shader file, and what can be learned from it without preprocessing.

use std::io;
use std::sync::OnceLock;

use foldhash::HashSet;
use smol_str::SmolStr;

use super::tokens::{Token, directive, lines, tokens, tokens_with_strings};
use crate::compiler::loader::File;
use crate::formats::Placeholder;
use crate::{Source, Span};

/// The maximum size of a shader file. The largest real ones are a few hundred kilobytes, and tokens
/// take many times as much memory as their text.
const MAX_FILE_SIZE: u64 = 4 << 20;

pub(crate) struct Shader {
    pub(crate) source: Source,
    pub(super) tokens: Vec<Token>,
    pub(crate) includes: Vec<Include>,
    /// Every name outside its comments and includes.
    words: HashSet<SmolStr>,
    /// The text of every token that the preprocessor would see.
    spellings: OnceLock<HashSet<SmolStr>>,
}

pub(crate) struct Include {
    pub(crate) name: String,
    pub(crate) span: Span,
    /// Whether the include is inside a conditional, other than the file's own include guard.
    pub(crate) is_conditional: bool,
    /// Whether OGRE expands the include itself. It leaves the include to the compiler if there is a
    /// space after the `#`, or if it thinks that the include is in a comment.
    pub(crate) is_seen_by_ogre: bool,
}

impl Shader {
    pub(crate) fn read(file: File<'_>) -> io::Result<Self> {
        let bytes = file.stream(|stream| match stream.left() {
            0..=MAX_FILE_SIZE => stream.up_to(MAX_FILE_SIZE),
            _ => Err(io::Error::other(format!("it is larger than {MAX_FILE_SIZE} bytes"))),
        });
        let bytes = bytes.flatten()?;
        if let Some(pointer @ Placeholder::LfsPointer) = Placeholder::of(&bytes) {
            return Err(io::Error::other(format!("{pointer}; {}", pointer.help())));
        }
        Ok(Self::new(file.decode(bytes.into())))
    }

    pub(crate) fn new(source: Source) -> Self {
        let tokens = tokens(source.text());
        let (mut includes, mut words) = (Vec::new(), HashSet::default());
        let (guard_depth, mut depth) = (usize::from(has_guard(&tokens)), 0_usize);
        for line in lines(&tokens) {
            match directive(line) {
                Some(("if" | "ifdef" | "ifndef", _)) => depth += 1,
                Some(("endif", _)) => depth = depth.saturating_sub(1),
                Some(("include", _)) => {
                    includes.extend(Include::parse(line, &source, depth > guard_depth));
                    continue;
                }
                _ => {}
            }
            let is_kept = |token: &&Token| token.is_name() || token.text == "##";
            words.extend(line.iter().filter(is_kept).map(|token| token.text.clone()));
        }
        hide_includes_in_open_comments(&mut includes, source.text());
        Self { source, tokens, includes, words, spellings: OnceLock::new() }
    }

    /// Returns the approximate memory use in bytes.
    pub(crate) fn footprint(&self) -> usize {
        self.source.footprint() + 2 * size_of_val(&self.tokens[..])
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.tokens.is_empty()
    }

    pub(crate) fn has_word(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    /// Returns the tokens as OGRE's preprocessor sees them. There, a string is one token, and can
    /// contain text that looks like a comment.
    pub(super) fn tokens_to_preprocess(&self) -> Vec<Token> {
        match self.tokens.iter().any(Token::is_quoted) {
            true => tokens_with_strings(self.source.text()),
            false => self.tokens.clone(),
        }
    }

    /// Returns whether preprocessing this file could look up a macro with this name.
    pub(super) fn may_use_macro(&self, name: &str) -> bool {
        let all = || self.tokens_to_preprocess().into_iter().map(|token| token.text).collect();
        let spellings = self.spellings.get_or_init(all);
        spellings.contains(name) || spellings.contains("##")
    }

    /// Returns whether `name` is followed by a `(`, or whether a macro could put it before one.
    pub(crate) fn may_have_function(&self, name: &str) -> bool {
        let has_name = |line: &[Token]| line.iter().any(|token| token.text == name);
        let is_argument =
            |pair: &[&Token]| matches!(&*pair[0].text, "(" | ",") && pair[1].text == name;
        self.tokens.windows(2).any(|pair| pair[0].text == name && pair[1].text == "(")
            || lines(&self.tokens).any(|line| directive(line).is_some() && has_name(line))
            || self.outer_tokens().windows(2).any(is_argument)
    }

    /// Returns whether the file uses `##`, with which a macro can form names that are written
    /// nowhere.
    pub(crate) fn pastes_words(&self) -> bool {
        self.has_word("##")
    }

    /// Returns the names of the functions that the file defines. A function is recognized by a
    /// type, a name and a `(` outside all braces.
    pub(crate) fn functions(&self) -> Vec<&str> {
        let outer = self.outer_tokens();
        let is_header =
            |three: &&[&Token]| three[0].is_name() && three[1].is_name() && three[2].text == "(";
        outer.windows(3).filter(is_header).map(|three| three[1].text.as_str()).collect()
    }

    /// Returns the names that follow `uniform` and a type. This is only a guess, for use in
    /// suggestions.
    pub(crate) fn likely_uniforms(&self) -> impl Iterator<Item = &str> {
        let declarations = self.tokens.split(|token| token.text == "uniform").skip(1);
        // The name is the last of the words that follow, after the qualifiers and the type.
        let names = declarations
            .filter_map(|rest| rest.iter().take_while(|token| token.is_name()).skip(1).last());
        names.map(|name| name.text.as_str())
    }

    /// Returns the span of the first occurrence of each name that `is_wanted` accepts.
    #[cfg(feature = "cli")]
    pub(crate) fn first_places(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Span> {
        let mut seen = HashSet::default();
        let names = self.tokens.iter().filter(|token| token.is_name() && seen.insert(&token.text));
        let range = |token: &Token| token.offset as usize..token.offset as usize + token.text.len();
        names
            .filter(|name| is_wanted(&name.text))
            .filter_map(|name| self.source.span(range(name)))
            .collect()
    }

    fn outer_tokens(&self) -> Vec<&Token> {
        let (mut outer, mut depth) = (Vec::new(), 0_usize);
        for token in lines(&self.tokens).filter(|line| directive(line).is_none()).flatten() {
            if depth == 0 {
                outer.push(token);
            }
            match token.text.as_str() {
                "{" => depth += 1,
                "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        outer
    }
}

/// Marks the includes that OGRE thinks are in a comment. It checks only whether the last `/*`
/// before an include has been closed, so it is misled by a `/*` in a line comment.
fn hide_includes_in_open_comments(includes: &mut [Include], text: &str) {
    let (mut searched, mut is_open) = (0, false);
    for include in includes {
        let since = &text[searched..include.span.start as usize];
        match (since.rfind("/*"), since.rfind("*/")) {
            (None, None) => {}
            (open, close) => is_open = open > close,
        }
        include.is_seen_by_ogre &= !is_open;
        searched = include.span.start as usize;
    }
}

/// Returns whether the file starts with `#ifndef NAME` and `#define NAME`.
fn has_guard(tokens: &[Token]) -> bool {
    let mut directives = lines(tokens).map(directive);
    match (directives.next().flatten(), directives.next().flatten()) {
        (Some(("ifndef", [tested])), Some(("define", [defined, ..]))) => {
            tested.text == defined.text
        }
        _ => false,
    }
}

impl Include {
    /// Parses an `#include` line. Returns `None` if the file's name comes from a macro.
    fn parse(line: &[Token], source: &Source, is_conditional: bool) -> Option<Self> {
        let [hash, keyword, open, rest @ ..] = line else { return None };
        let close = match open.text.as_str() {
            "\"" => "\"",
            "<" => ">",
            _ => return None,
        };
        let close = rest.iter().find(|token| token.text == close)?;
        let span = source.between(open.offset + 1, close.offset);
        let is_seen_by_ogre = keyword.offset == hash.offset + 1;
        Some(Self { name: span.text().to_owned(), span, is_conditional, is_seen_by_ogre })
    }
}

//! One shader file, and what can be told of it without preprocessing.

use std::io;
use std::sync::OnceLock;

use foldhash::HashSet;
use smol_str::SmolStr;

use super::tokens::{Token, directive, lines, tokens, tokens_with_strings};
use crate::compiler::loader::File;
use crate::formats::StandIn;
use crate::{Source, Span};

/// The largest real ones have a few hundred kilobytes, and tokens take many times their text.
const LARGEST: u64 = 4 << 20;

pub(crate) struct Shader {
    pub(crate) source: Source,
    pub(super) tokens: Vec<Token>,
    pub(crate) includes: Vec<Include>,
    /// Every name outside its comments and includes.
    words: HashSet<SmolStr>,
    /// The text of every token that the preprocessor would meet.
    spellings: OnceLock<HashSet<SmolStr>>,
}

pub(crate) struct Include {
    pub(crate) name: String,
    pub(crate) span: Span,
    /// Whether a condition other than the file's own guard could leave it out.
    pub(crate) is_conditional: bool,
    /// OGRE leaves `# include`, with a space, to the compiler, and also one that it takes to be
    /// in a comment.
    pub(crate) is_seen_by_ogre: bool,
}

impl Shader {
    pub(crate) fn read(file: File<'_>) -> io::Result<Self> {
        let bytes = file.stream(|stream| match stream.left() {
            0..=LARGEST => stream.up_to(LARGEST),
            _ => Err(io::Error::other(format!("it is larger than {LARGEST} bytes"))),
        });
        let bytes = bytes.flatten()?;
        if let Some(pointer @ StandIn::LfsPointer) = StandIn::of(&bytes) {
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
                    includes.extend(Include::on(line, &source, depth > guard_depth));
                    continue;
                }
                _ => {}
            }
            let is_kept = |token: &&Token| token.is_name() || token.text == "##";
            words.extend(line.iter().filter(is_kept).map(|token| token.text.clone()));
        }
        hide_those_after_open_comments(&mut includes, source.text());
        Self { source, tokens, includes, words, spellings: OnceLock::new() }
    }

    /// About how many bytes of memory it takes.
    pub(crate) fn footprint(&self) -> usize {
        self.source.footprint() + 2 * size_of_val(&self.tokens[..])
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.tokens.is_empty()
    }

    pub(crate) fn has_word(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    /// To OGRE's preprocessor, a string is one token, and can hold what looks like a comment.
    pub(super) fn tokens_to_preprocess(&self) -> Vec<Token> {
        match self.tokens.iter().any(Token::is_quoted) {
            true => tokens_with_strings(self.source.text()),
            false => self.tokens.clone(),
        }
    }

    /// Whether preprocessing it could look up a macro of this name.
    pub(super) fn may_use_macro(&self, name: &str) -> bool {
        let all = || self.tokens_to_preprocess().into_iter().map(|token| token.text).collect();
        let spellings = self.spellings.get_or_init(all);
        spellings.contains(name) || spellings.contains("##")
    }

    /// Whether the word comes before a `(`, or is one that a macro can put there.
    pub(crate) fn may_have_function(&self, name: &str) -> bool {
        let has_name = |line: &[Token]| line.iter().any(|token| token.text == name);
        let is_argument = |it: &[&Token]| matches!(&*it[0].text, "(" | ",") && it[1].text == name;
        self.tokens.windows(2).any(|pair| pair[0].text == name && pair[1].text == "(")
            || lines(&self.tokens).any(|line| directive(line).is_some() && has_name(line))
            || self.outer_tokens().windows(2).any(is_argument)
    }

    /// Whether a macro can make names that are written nowhere.
    pub(crate) fn pastes_words(&self) -> bool {
        self.has_word("##")
    }

    /// The functions that it defines: a type, a name and a `(`, outside all braces.
    pub(crate) fn functions(&self) -> Vec<&str> {
        let outer = self.outer_tokens();
        let is_header =
            |three: &&[&Token]| three[0].is_name() && three[1].is_name() && three[2].text == "(";
        outer.windows(3).filter(is_header).map(|three| three[1].text.as_str()).collect()
    }

    /// The names that look like those of uniforms, for advice: `uniform`, a type and a name.
    pub(crate) fn likely_uniforms(&self) -> impl Iterator<Item = &str> {
        let declarations = self.tokens.split(|token| token.text == "uniform").skip(1);
        // The name is the last of the words that follow, after the qualifiers and the type.
        let names =
            declarations.filter_map(|it| it.iter().take_while(|it| it.is_name()).skip(1).last());
        names.map(|name| name.text.as_str())
    }

    /// Where each of the wanted names first stands.
    #[cfg(feature = "cli")]
    pub(crate) fn first_places(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Span> {
        let mut seen = HashSet::default();
        let names = self.tokens.iter().filter(|token| token.is_name() && seen.insert(&token.text));
        let range = |it: &Token| it.offset as usize..it.offset as usize + it.text.len();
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

/// OGRE looks only at whether the last `/*` before an include has a `*/` after it. So it is
/// misled by a `/*` in a line comment.
fn hide_those_after_open_comments(includes: &mut [Include], text: &str) {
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

/// Whether the file starts with `#ifndef NAME` and `#define NAME`.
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
    /// `None` if a macro gives the name.
    fn on(line: &[Token], source: &Source, is_conditional: bool) -> Option<Self> {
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

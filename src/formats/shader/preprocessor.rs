//! Reproduces OGRE's own GLSL preprocessor, which runs before the driver's.

use std::sync::Arc;

use foldhash::HashSet;

use super::condition;
use super::file::Shader;
use super::flaws::{Flaw, Flaws};
use super::macros::Macros;
use super::preprocessed::Preprocessed;
use super::tokens::{Gap, Token, directive, lines, tokens};
use crate::Dialect;

/// The maximum depth of nested includes.
const MAX_INCLUDE_DEPTH: usize = 32;

/// OGRE keeps one bit of a 32-bit word for each open conditional.
const MAX_CONDITIONALS: usize = 31;

/// The directives that OGRE acts on. It hands the others to the driver.
const OWN_DIRECTIVES: [&str; 8] =
    ["if", "ifdef", "ifndef", "elif", "else", "endif", "define", "undef"];

/// A function that returns the index of the file with an included name, or `None` if OGRE would not
/// insert one.
type Includer<'a> = &'a dyn Fn(&str) -> Option<usize>;

/// Returns `defines` without the macros that the files cannot look up. Programs that differ only in
/// such macros can then share one result.
pub(crate) fn defines_in_use(files: &[Arc<Shader>], defines: &str) -> String {
    let values = defines.split([',', ';']).flat_map(|define| tokens(name_and_value(define).1));
    let in_values = HashSet::from_iter(values.map(|token| token.text));
    let is_in_use = |define: &&str| {
        let name = name_and_value(define).0;
        // `defined` produces these tokens, even if they are written nowhere.
        ["0", "1"].contains(&name)
            || in_values.contains(name)
            || in_values.contains("##")
            || files.iter().any(|file| file.may_use_macro(name))
    };
    Vec::from_iter(defines.split([',', ';']).filter(is_in_use)).join(",")
}

/// Splits one entry of a list of defines. Nothing is trimmed, so a name after `, ` starts with a
/// space and matches no token.
fn name_and_value(define: &str) -> (&str, &str) {
    define.split_once('=').unwrap_or((define, "1"))
}

/// Preprocesses the first of `files`, removing its comments and inactive branches and expanding its
/// macros. Returns `None` if that would take too long.
///
/// `defines` is a list such as `A=1,B`, in which a bare name has the value 1. The number of tokens
/// that were processed is added to `steps`.
pub(crate) fn preprocess(
    files: &[Arc<Shader>],
    defines: &str,
    dialect: Dialect,
    include: Includer<'_>,
    steps: &mut usize,
) -> Option<Preprocessed> {
    let mut macros = Macros::new(dialect, Flaws::new(files));
    for (name, value) in defines.split([',', ';']).map(name_and_value) {
        macros.define_as(name, tokens(value));
    }
    let mut preprocessor = Preprocessor {
        files,
        include,
        dialect,
        macros,
        conditionals: Vec::new(),
        pending: Vec::new(),
        has_pasted: false,
        output: Some(Vec::new()),
    };
    let outcome = preprocessor.file(0, 0).and_then(|()| preprocessor.flush(None));
    *steps += preprocessor.macros.steps;
    outcome?;
    let Preprocessor { macros: Macros { mut flaws, .. }, conditionals, output, .. } = preprocessor;
    if let Some(Conditional { start: [hash, keyword], .. }) = conditionals.last() {
        flaws.note(Flaw::UnclosedConditional, hash, keyword);
    }
    let fails = flaws.is_fatal;
    let output = output.as_deref().filter(|_| !fails);
    Some(Preprocessed::new(output, flaws.into_causes(), fails, files))
}

/// An `#if` whose `#endif` has not been reached.
struct Conditional {
    start: [Token; 2],
    /// Whether the text around the conditional is active.
    is_reached: bool,
    /// Whether the current branch is taken.
    is_taken: bool,
    /// Whether any branch so far has been taken.
    was_taken: bool,
}

struct Preprocessor<'a> {
    files: &'a [Arc<Shader>],
    include: Includer<'a>,
    dialect: Dialect,
    macros: Macros<'a>,
    conditionals: Vec<Conditional>,
    /// Active text whose macros have not been expanded yet, because their arguments can span lines.
    pending: Vec<Token>,
    has_pasted: bool,
    /// The output so far, or `None` once it can no longer be predicted.
    output: Option<Vec<Token>>,
}

impl Preprocessor<'_> {
    fn is_live(&self) -> bool {
        self.conditionals
            .last()
            .is_none_or(|conditional| conditional.is_reached && conditional.is_taken)
    }

    fn note(&mut self, flaw: Flaw, tokens: &[Token]) {
        if let (Some(first), Some(last)) = (tokens.first(), tokens.last()) {
            self.macros.flaws.note(flaw, first, last);
        }
    }

    fn file(&mut self, index: usize, depth: usize) -> Option<()> {
        let shader = &*self.files[index];
        self.macros.spend(&shader.tokens).filter(|()| depth < MAX_INCLUDE_DEPTH)?;
        let (text, file) = (shader.source.text(), Some(u16::try_from(index).ok()?));
        let mut tokens = shader.tokens_to_preprocess();
        tokens.iter_mut().for_each(|token| token.file = file);
        for line in lines(&tokens) {
            if let Some(string) =
                line.iter().find(|token| token.is_quoted() && token.text.contains('\n'))
            {
                self.note(Flaw::OpenQuote, &[Token { text: string.text[..1].into(), ..*string }]);
            }
            match directive(line) {
                Some(("include", [name, ..])) => self.include(shader, line, name, depth)?,
                Some((keyword, rest)) if self.is_own_directive(keyword, line, text) => {
                    self.directive(keyword, line, rest)?;
                }
                // `#line` is dropped, so that the driver's line numbers match the text.
                Some(("line", _)) => {}
                _ if self.is_live() => self.text(line),
                _ => {}
            }
        }
        Some(())
    }

    /// Returns whether OGRE acts on this directive, and records a flaw if OGRE misses it. OGRE
    /// reads everything up to the next space as the directive's name.
    fn is_own_directive(&mut self, keyword: &str, line: &[Token], text: &str) -> bool {
        let (before, after) = (&text[..line[0].offset as usize], &text[line[1].end() as usize..]);
        let flaw = match () {
            () if !OWN_DIRECTIVES.contains(&keyword) => return false,
            () if after.starts_with(|next: char| !next.is_whitespace()) => Flaw::GluedDirective,
            () if before.trim_end_matches([' ', '\t']).ends_with("*/") => {
                Flaw::DirectiveAfterComment
            }
            () => return true,
        };
        self.note(flaw, &line[..2]);
        false
    }

    fn directive(&mut self, keyword: &str, line: &[Token], rest: &[Token]) -> Option<()> {
        self.flush(Some(&line[..2]))?;
        let name = rest.first().filter(|name| name.is_name());
        match (keyword, name) {
            ("define" | "undef", _) if !self.is_live() => {}
            ("define", Some(_)) => self.macros.define(rest),
            ("undef", Some(name)) => self.macros.undefine(&name.text),
            ("define" | "undef", None) => self.note(Flaw::MissingName, line),
            ("ifdef" | "ifndef", _) => {
                if name.is_none() {
                    self.note(Flaw::MissingName, line);
                }
                let is_defined = name.is_some_and(|name| self.macros.has(&name.text));
                self.open(line, is_defined == (keyword == "ifdef"));
            }
            ("if", _) => self.evaluate_condition(line).map(|holds| self.open(line, holds))?,
            _ if self.conditionals.is_empty() => self.note(Flaw::UnopenedConditional, &line[..2]),
            ("elif", _) => {
                self.evaluate_condition(line).map(|holds| self.next_branch(line, Some(holds)))?
            }
            ("else", _) => self.next_branch(line, None),
            _ => _ = self.conditionals.pop(),
        }
        Some(())
    }

    fn open(&mut self, line: &[Token], is_taken: bool) {
        if self.conditionals.len() == MAX_CONDITIONALS {
            self.note(Flaw::DeepConditional, &line[..2]);
        }
        let (start, is_reached) = ([line[0].clone(), line[1].clone()], self.is_live());
        self.conditionals.push(Conditional { start, is_reached, is_taken, was_taken: is_taken });
    }

    /// Handles an `#elif` or an `#else`. `holds` is the value of the condition, or `None` for
    /// `#else`.
    fn next_branch(&mut self, line: &[Token], holds: Option<bool>) {
        let Some(open) = self.conditionals.last_mut() else { return };
        open.is_taken = match self.dialect.takes_one_glsl_branch() {
            true => holds.unwrap_or(true) && !open.was_taken,
            false => holds.unwrap_or(!open.is_taken),
        };
        let is_second = open.is_reached && open.is_taken && open.was_taken;
        open.was_taken |= open.is_taken;
        if is_second {
            self.note(Flaw::SecondBranch, &line[..2]);
        }
    }

    fn include(
        &mut self,
        shader: &Shader,
        line: &[Token],
        name: &Token,
        depth: usize,
    ) -> Option<()> {
        let found =
            shader.includes.binary_search_by_key(&(name.offset + 1), |include| include.span.start);
        let include = found.ok().map(|index| &shader.includes[index]);
        match include
            .filter(|include| include.is_seen_by_ogre)
            .and_then(|include| (self.include)(&include.name))
        {
            // OGRE evaluates the included file's conditions even in an inactive branch.
            Some(index) => {
                self.has_pasted |= self.is_live();
                return self.file(index, depth + 1);
            }
            None if self.is_live() => self.note(Flaw::UnpastedInclude, line),
            None => {}
        }
        Some(())
    }

    fn text(&mut self, line: &[Token]) {
        let is_first = self.pending.is_empty() && self.output.as_ref().is_none_or(Vec::is_empty);
        // OGRE puts a `#line` before each file that it includes.
        if matches!(directive(line), Some(("version", _))) && (self.has_pasted || !is_first) {
            self.note(Flaw::LateVersion, line);
        }
        self.pending.extend_from_slice(line);
    }

    /// Expands the macros in the pending text, on reaching a directive or the end of the input.
    fn flush(&mut self, directive: Option<&[Token]>) -> Option<()> {
        let (pending, mut expanded) = (std::mem::take(&mut self.pending), Vec::new());
        let unfinished = self.macros.expand(&pending, &mut expanded)?;
        match (unfinished, directive) {
            ([], _) => self.output.iter_mut().for_each(|output| output.append(&mut expanded)),
            ([_, _], Some(directive)) => {
                self.note(Flaw::DirectiveBeforeArguments, directive);
                self.output = None;
            }
            (_, Some(directive)) => self.note(Flaw::DirectiveInArguments, directive),
            (call, None) => self.note(Flaw::UnfinishedCall, &call[..2]),
        }
        Some(())
    }

    /// Evaluates the condition of an `#if` or an `#elif`. OGRE evaluates every condition in full,
    /// even if the result is not needed.
    fn evaluate_condition(&mut self, line: &[Token]) -> Option<bool> {
        let (answered, mut expanded) = (self.replace_defined(&line[2..]), Vec::new());
        let is_whole = self.macros.expand(&answered, &mut expanded)?.is_empty();
        // A macro can expand to `defined` too.
        let value = condition::evaluate(&self.replace_defined(&expanded)).filter(|_| is_whole);
        if value.is_none() {
            self.note(Flaw::BadCondition, line);
        }
        Some(value == Some(true))
    }

    /// Replaces each `defined NAME` and `defined(NAME)` with 0 or 1.
    fn replace_defined(&mut self, mut rest: &[Token]) -> Vec<Token> {
        let mut answered = Vec::new();
        while let [token, after @ ..] = rest {
            let (name, length) = match after {
                _ if token.text != "defined" => (None, 1),
                [open, name, close, ..] if open.text == "(" && close.text == ")" => (Some(name), 4),
                [name, ..] if name.is_name() => (Some(name), 2),
                _ => (None, 1),
            };
            if name.is_some() && (length == 2 || after[0].gap != Gap::None) {
                self.note(Flaw::BareDefined, &rest[..length]);
            }
            let answer = name.map(|name| if self.macros.has(&name.text) { "1" } else { "0" });
            answered.push(Token { text: answer.map_or(token.text.clone(), Into::into), ..*token });
            rest = &rest[length..];
        }
        answered
    }
}

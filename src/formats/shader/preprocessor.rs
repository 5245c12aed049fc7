//! A GLSL shader as it is after OGRE's own preprocessor, which runs before uniforms are looked for.

use std::rc::Rc;

use super::condition;
use super::file::Shader;
use super::macros::Macros;
use super::tokens::{Gap, Token, directive, lines, tokens};
use crate::Dialect;

/// How deep files may include files.
const DEEPEST: usize = 32;

/// The file that an include brings, if it brings any.
type Includer<'a> = &'a dyn Fn(&str) -> Option<Rc<Shader>>;

/// The text without comments, dead branches and macros. `None` if that cannot be told.
///
/// `defines` is a list such as `A=1,B`, in which a bare name stands for 1.
pub(crate) fn preprocess(
    shader: &Shader,
    defines: &str,
    dialect: Dialect,
    include: Includer<'_>,
) -> Option<String> {
    let mut preprocessor = Preprocessor {
        include,
        macros: Macros::new(dialect),
        branches: Vec::new(),
        waiting: Vec::new(),
        open_brackets: 0,
        output: Vec::new(),
    };
    for define in defines.split([',', ';']).filter(|define| !define.trim().is_empty()) {
        let (name, value) = define.split_once('=').unwrap_or((define, "1"));
        preprocessor.macros.define(&tokens(&format!("{name} {value}")))?;
    }
    preprocessor.file(shader, 0)?;
    // A bracket that is never closed is for the compiler to report.
    preprocessor.open_brackets = 0;
    preprocessor.flush().filter(|()| preprocessor.branches.is_empty())?;
    let pieces = preprocessor.output.iter().flat_map(|token| {
        let gap = match token.gap {
            Gap::None => "",
            Gap::Space => " ",
            Gap::LineBreak => "\n",
        };
        [gap, &token.text]
    });
    Some(pieces.collect())
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    /// A later `#elif` or `#else` may still be taken.
    NotYet,
    /// An earlier one was taken, or the whole conditional is in a dead branch.
    Never,
}

struct Preprocessor<'a> {
    include: Includer<'a>,
    macros: Macros,
    /// One for each `#if` that is open.
    branches: Vec<Branch>,
    /// Live text whose macros are not replaced yet, since their arguments can hold directives.
    waiting: Vec<Token>,
    open_brackets: usize,
    output: Vec<Token>,
}

impl Preprocessor<'_> {
    fn is_live(&self) -> bool {
        self.branches.last().is_none_or(|&branch| branch == Branch::Taken)
    }

    fn file(&mut self, shader: &Shader, depth: usize) -> Option<()> {
        self.macros.spend(&shader.tokens).filter(|()| depth < DEEPEST)?;
        for line in lines(&shader.tokens) {
            match directive(line) {
                Some((keyword @ ("if" | "ifdef" | "ifndef"), rest)) => {
                    let branch =
                        if self.is_live() { self.branch(keyword, rest)? } else { Branch::Never };
                    self.branches.push(branch);
                }
                Some((keyword @ ("elif" | "else"), rest)) => {
                    let branch = match self.branches.pop()? {
                        Branch::NotYet => self.branch(keyword, rest)?,
                        _ => Branch::Never,
                    };
                    self.branches.push(branch);
                }
                Some(("endif", _)) => _ = self.branches.pop()?,
                _ if !self.is_live() => {}
                Some(("define", rest)) => self.flush().and_then(|()| self.macros.define(rest))?,
                Some(("undef", [name, ..])) => {
                    self.flush()?;
                    self.macros.undefine(&name.text);
                }
                Some(("include", [open, ..])) => self.include(shader, open.offset + 1, depth)?,
                Some(_) => {}
                None => self.text(line),
            }
        }
        Some(())
    }

    fn include(&mut self, shader: &Shader, offset: u32, depth: usize) -> Option<()> {
        let found = shader.includes.binary_search_by_key(&offset, |include| include.span.start);
        match found.ok().and_then(|index| (self.include)(&shader.includes[index].name)) {
            Some(included) => self.file(&included, depth + 1),
            None => Some(()),
        }
    }

    fn text(&mut self, line: &[Token]) {
        for token in line {
            match token.text.as_str() {
                "(" => self.open_brackets += 1,
                ")" => self.open_brackets = self.open_brackets.saturating_sub(1),
                _ => {}
            }
        }
        self.waiting.extend_from_slice(line);
    }

    /// Replaces the macros in the text so far, unless that ends inside brackets.
    fn flush(&mut self) -> Option<()> {
        if self.open_brackets == 0 {
            self.macros.expand(&std::mem::take(&mut self.waiting), &mut self.output)?;
        }
        Some(())
    }

    fn branch(&mut self, keyword: &str, condition: &[Token]) -> Option<Branch> {
        let is_taken = match keyword {
            "else" => true,
            "ifdef" => self.macros.has(&condition.first()?.text),
            "ifndef" => !self.macros.has(&condition.first()?.text),
            _ => {
                let mut expanded = Vec::new();
                self.macros.expand(&self.answer_defined(condition)?, &mut expanded)?;
                condition::holds(&expanded)?
            }
        };
        Some(if is_taken { Branch::Taken } else { Branch::NotYet })
    }

    /// Puts 0 or 1 in the place of each `defined NAME` and `defined(NAME)`.
    fn answer_defined(&self, mut rest: &[Token]) -> Option<Vec<Token>> {
        let mut answered = Vec::new();
        while let Some(token) = rest.split_off_first() {
            if token.text != "defined" {
                answered.push(token.clone());
                continue;
            }
            let name;
            (name, rest) = match rest {
                [open, name, _close, rest @ ..] if open.text == "(" => (name, rest),
                _ => rest.split_first()?,
            };
            let answer = if self.macros.has(&name.text) { "1" } else { "0" };
            answered.push(Token { text: answer.into(), ..*token });
        }
        Some(answered)
    }
}

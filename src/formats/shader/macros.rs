//! Defines and expands a shader's macros.

use std::rc::Rc;

use foldhash::HashMap;
use smol_str::SmolStr;

use super::flaws::{Flaw, Flaws};
use super::tokens::{Gap, Token};
use crate::Dialect;

/// The maximum depth of nested macro expansions.
const MAX_DEPTH: usize = 64;

/// The maximum number of tokens that may be processed for one shader. Without a limit, macros or
/// includes that each use the next one twice would take exponential time.
const MAX_STEPS: usize = 4_000_000;

struct Macro {
    /// The index of each parameter, keyed by its name. `None` for a macro that is used without
    /// brackets.
    parameters: Option<HashMap<SmolStr, usize>>,
    body: Vec<Token>,
}

pub(super) struct Macros<'a> {
    dialect: Dialect,
    /// A stack of definitions for each name. A second `#define` shadows the first, and `#undef`
    /// restores it.
    by_name: HashMap<SmolStr, Vec<Rc<Macro>>>,
    /// The macros that are being expanded, which must not be expanded again inside themselves.
    active: Vec<SmolStr>,
    pub(super) steps: usize,
    pub(super) flaws: Flaws<'a>,
}

impl<'a> Macros<'a> {
    pub(super) fn new(dialect: Dialect, flaws: Flaws<'a>) -> Self {
        Self { dialect, by_name: HashMap::default(), active: Vec::new(), steps: 0, flaws }
    }

    /// Counts the work of processing `tokens`. Returns `None` once the limit is exceeded.
    pub(super) fn spend(&mut self, tokens: &[Token]) -> Option<()> {
        self.steps += tokens.iter().map(|token| 1 + token.text.len() / 32).sum::<usize>();
        (self.steps <= MAX_STEPS).then_some(())
    }

    fn get(&self, name: &str) -> Option<&Rc<Macro>> {
        self.by_name.get(name)?.last()
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// Defines a macro from the tokens that follow `#define`.
    pub(super) fn define(&mut self, definition: &[Token]) {
        let [name, body @ ..] = definition else { return };
        if !body.first().is_some_and(|open| open.text == "(" && open.gap == Gap::None) {
            return self.define_as(&name.text, body.to_vec());
        }
        let Some((list, body)) = arguments(body) else {
            return self.flaws.note(Flaw::UnfinishedCall, name, &body[0]);
        };
        let names = list.iter().filter_map(|parameter| Some(parameter.first()?.text.clone()));
        let defined = Macro { parameters: Some(names.zip(0..).collect()), body: body.to_vec() };
        self.by_name.entry(name.text.clone()).or_default().push(Rc::new(defined));
    }

    pub(super) fn define_as(&mut self, name: &str, body: Vec<Token>) {
        let defined = Macro { parameters: None, body };
        self.by_name.entry(name.into()).or_default().push(Rc::new(defined));
    }

    pub(super) fn undefine(&mut self, name: &str) {
        self.by_name.get_mut(name).and_then(Vec::pop);
    }

    /// Expands the macros in `tokens`, and appends the result to `output`.
    ///
    /// If the tokens end inside the brackets of a call, returns that unfinished call, and otherwise
    /// an empty slice. Returns `None` if a limit is exceeded.
    pub(super) fn expand<'t>(
        &mut self,
        tokens: &'t [Token],
        output: &mut Vec<Token>,
    ) -> Option<&'t [Token]> {
        self.expand_at(0, tokens, output)
    }

    fn expand_at<'t>(
        &mut self,
        depth: usize,
        mut rest: &'t [Token],
        out: &mut Vec<Token>,
    ) -> Option<&'t [Token]> {
        self.spend(rest).filter(|()| depth < MAX_DEPTH)?;
        // If a macro expands to nothing, the next token takes over the whitespace before it.
        let mut gap = Gap::None;
        while let [token, after @ ..] = rest {
            gap = gap.max(token.gap);
            let open = after.first().filter(|next| next.text == "(" && next.gap != Gap::LineBreak);
            let is_replaced = open.is_some() || !self.dialect.keeps_uncalled_glsl_macros();
            let used = self.get(&token.text).filter(|used| {
                (is_replaced || used.parameters.is_none()) && !self.active.contains(&token.text)
            });
            let Some(used) = used.cloned() else {
                out.push(Token { gap: std::mem::take(&mut gap), ..token.clone() });
                rest = after;
                continue;
            };
            let (given, after) = match (&used.parameters, open) {
                (Some(_), Some(open)) if open.gap == Gap::Space => {
                    self.flaws.note(Flaw::SpacedCall, token, open);
                    (Vec::new(), after)
                }
                (Some(parameters), Some(open)) => {
                    let Some((given, after)) = arguments(after) else { return Some(rest) };
                    if given.iter().any(|argument| argument.is_empty()) {
                        self.flaws.note(Flaw::EmptyArgument, token, open);
                    } else if given.len() > parameters.len() {
                        self.flaws.note(Flaw::TooManyArguments, token, open);
                    }
                    (given, after)
                }
                _ => (Vec::new(), after),
            };
            let (body, start) = (self.substitute(depth, &used, &given)?, out.len());
            self.active.push(token.text.clone());
            // A macro can open a call that the text after it closes.
            let unfinished = self.expand_at(depth + 1, &body, out)?;
            out.extend_from_slice(unfinished);
            self.active.pop();
            // The first token takes the call's location, so that if the macro starts a line, an
            // error on that line is shown at the call.
            if let Some(first) = out.get_mut(start) {
                *first =
                    Token { text: first.text.clone(), gap: std::mem::take(&mut gap), ..*token };
            }
            rest = after;
        }
        Some(rest)
    }

    /// Returns the macro's body with its parameters replaced by the arguments.
    fn substitute(&mut self, depth: usize, used: &Macro, given: &[&[Token]]) -> Option<Vec<Token>> {
        self.spend(&used.body)?;
        let (mut body, mut is_pasting) = (Vec::<Token>::new(), false);
        for (index, token) in used.body.iter().enumerate() {
            if token.text == "##" && self.dialect.pastes_glsl_words() {
                // OGRE only removes the `##`, so any space around it stays.
                let (last, next) = (&used.body[index.saturating_sub(1)], used.body.get(index + 1));
                is_pasting =
                    token.gap == Gap::None && next.is_some_and(|next| next.gap == Gap::None);
                if let Some(next) = next.filter(|_| !is_pasting) {
                    self.flaws.note(Flaw::SpacedPaste, last, next);
                }
                continue;
            }
            let mut piece = Vec::new();
            match used.parameters.as_ref().and_then(|parameters| parameters.get(&token.text)) {
                Some(&index) => {
                    let argument = given.get(index).copied().unwrap_or_default();
                    self.expand_at(depth + 1, argument, &mut piece)?;
                }
                None => piece.push(token.clone()),
            }
            let mut piece = piece.into_iter();
            match (piece.next(), body.last_mut()) {
                (Some(first), Some(last)) if is_pasting => {
                    last.text = [last.text.as_str(), &first.text].concat().into();
                    self.spend(std::slice::from_ref(last))?;
                }
                (first, _) => body.extend(first.map(|first| Token { gap: token.gap, ..first })),
            }
            body.extend(piece);
            is_pasting = false;
        }
        Some(body)
    }
}

/// Splits the bracketed list at the start of `tokens` at its commas. Also returns the tokens after
/// the list.
fn arguments(tokens: &[Token]) -> Option<(Vec<&[Token]>, &[Token])> {
    let (mut list, mut start, mut depth) = (Vec::new(), 1, 0_usize);
    for (index, token) in tokens.iter().enumerate() {
        match (token.text.as_str(), depth) {
            ("(", _) => depth += 1,
            (",", 1) => list.push(&tokens[std::mem::replace(&mut start, index + 1)..index]),
            (")", 1) => {
                list.push(&tokens[start..index]);
                return Some((list, &tokens[index + 1..]));
            }
            (")", _) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}

//! A shader's macros, and replacing them.

use std::rc::Rc;

use foldhash::HashMap;
use smol_str::SmolStr;

use super::tokens::{Gap, Token};
use crate::Dialect;

/// How deep macros may use macros.
const DEEPEST: usize = 64;

/// How many tokens one shader may take to preprocess. Macros that each use another twice, or
/// files that each include another twice, would otherwise take for ever.
const MOST_STEPS: usize = 4_000_000;

struct Macro {
    /// By name. `None` if it is used without brackets.
    parameters: Option<HashMap<SmolStr, usize>>,
    body: Vec<Token>,
}

#[derive(Default)]
pub(super) struct Macros {
    by_name: HashMap<SmolStr, Rc<Macro>>,
    /// Those whose bodies are being read, which are not replaced again.
    active: Vec<SmolStr>,
    steps: usize,
    /// Whether `##` joins two words.
    pastes: bool,
}

impl Macros {
    pub(super) fn new(dialect: Dialect) -> Self {
        Self { pastes: dialect.pastes_glsl_words(), ..Self::default() }
    }

    /// Counts work. `None` once there has been too much.
    pub(super) fn spend(&mut self, tokens: &[Token]) -> Option<()> {
        self.steps += tokens.iter().map(|token| 1 + token.text.len() / 32).sum::<usize>();
        (self.steps <= MOST_STEPS).then_some(())
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// Takes what follows `#define`.
    pub(super) fn define(&mut self, definition: &[Token]) -> Option<()> {
        let (name, mut body) = definition.split_first()?;
        let mut parameters = None;
        if body.first().is_some_and(|open| open.text == "(" && open.gap == Gap::None) {
            let (list, rest) = arguments(body)?;
            let names = list.iter().filter_map(|parameter| Some(parameter.first()?.text.clone()));
            (parameters, body) = (Some(names.zip(0..).collect()), rest);
        }
        self.by_name.insert(name.text.clone(), Rc::new(Macro { parameters, body: body.to_vec() }));
        Some(())
    }

    pub(super) fn undefine(&mut self, name: &str) {
        self.by_name.remove(name);
    }

    pub(super) fn expand(&mut self, tokens: &[Token], output: &mut Vec<Token>) -> Option<()> {
        self.expand_at(0, tokens, output)
    }

    fn expand_at(&mut self, depth: usize, mut rest: &[Token], out: &mut Vec<Token>) -> Option<()> {
        self.spend(rest).filter(|()| depth < DEEPEST)?;
        while let Some(token) = rest.split_off_first() {
            let is_call = rest.first().is_some_and(|next| next.text == "(");
            let used = self.by_name.get(&token.text).filter(|used| {
                (is_call || used.parameters.is_none()) && !self.active.contains(&token.text)
            });
            let Some(used) = used.cloned() else {
                out.push(token.clone());
                continue;
            };
            let mut given = Vec::new();
            if used.parameters.is_some() {
                (given, rest) = arguments(rest)?;
            }
            let mut body = self.substitute(depth, &used, &given)?;
            if let Some(first) = body.first_mut() {
                first.gap = token.gap;
            }
            self.active.push(token.text.clone());
            self.expand_at(depth + 1, &body, out)?;
            self.active.pop();
        }
        Some(())
    }

    /// The body, with the arguments in the places of the parameters.
    fn substitute(&mut self, depth: usize, used: &Macro, given: &[&[Token]]) -> Option<Vec<Token>> {
        self.spend(&used.body)?;
        let (mut body, mut is_pasting) = (Vec::<Token>::new(), false);
        for token in &used.body {
            if token.text == "##" && self.pastes {
                is_pasting = true;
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

/// Splits the list in brackets with which `tokens` start. Also returns what follows it.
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

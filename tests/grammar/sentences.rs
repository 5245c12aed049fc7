//! Runs the grammar, forwards to make sentences and backwards to recognise them.

use std::collections::{BTreeSet, HashSet};

use ogre_script::{Compiler, Dialect, Source, syntax, testing};
use pretty_assertions::assert_eq;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::ebnf::{self, Expression, Rules};

const CHARACTERS: &[&str] =
    &["a", "b", "1", "é", " ", "\n", "{", "}", ":", "\"", "\\", "$", "/", "*", ";"];

/// Past this many rules deep, options and repetitions are left empty.
const DEEPEST: usize = 14;

struct Recogniser<'a> {
    rules: &'a Rules,
    text: &'a str,
    /// Each rule that has matched, with where it ended.
    ends: HashSet<(&'a str, usize)>,
}

impl<'a> Recogniser<'a> {
    fn rule(&mut self, name: &'a str, at: usize) -> Option<usize> {
        let end = self.take(&self.rules[name], at)?;
        self.ends.insert((name, end));
        Some(end)
    }

    /// Where the match that starts at `at` ends.
    fn take(&mut self, expression: &'a Expression, at: usize) -> Option<usize> {
        match expression {
            Expression::Text(text) => self.text[at..].starts_with(text).then_some(at + text.len()),
            Expression::AnyCharacter => Some(at + self.text[at..].chars().next()?.len_utf8()),
            Expression::Rule(name) => self.rule(name, at),
            Expression::NotBefore(name) => self.rule(name, at).is_none().then_some(at),
            Expression::After(name) => self.ends.contains(&(name, at)).then_some(at),
            Expression::Sequence(parts) => {
                parts.iter().try_fold(at, |at, part| self.take(part, at))
            }
            Expression::Choice(parts) => parts.iter().find_map(|part| self.take(part, at)),
            Expression::Optional(inner) => self.take(inner, at).or(Some(at)),
            Expression::Repeated(inner) => {
                std::iter::successors(Some(at), |&at| self.take(inner, at)).last()
            }
            Expression::Except(wanted, unwanted) => match self.take(unwanted, at) {
                Some(_) => None,
                None => self.take(wanted, at),
            },
        }
    }
}

/// The rules that matched on the way, if `text` is a sentence.
fn recognise<'a>(rules: &'a Rules, text: &'a str) -> Option<BTreeSet<&'a str>> {
    recognise_as("script", rules, text)
}

fn recognise_as<'a>(start: &'a str, rules: &'a Rules, text: &'a str) -> Option<BTreeSet<&'a str>> {
    let mut recogniser = Recogniser { rules, text, ends: HashSet::new() };
    let is_whole = recogniser.rule(start, 0) == Some(text.len());
    is_whole.then(|| recogniser.ends.into_iter().map(|(name, _)| name).collect())
}

fn sample<S: Strategy>(strategy: S, runner: &mut TestRunner) -> S::Value {
    strategy.new_tree(runner).unwrap().current()
}

/// Ignores the order of choices and the tests of place, so the result may not be a sentence.
fn derive(rules: &Rules, expression: &Expression, depth: usize, runner: &mut TestRunner) -> String {
    let mut repeat = |inner, most: usize| {
        let count = if depth < DEEPEST { sample(0..=most, runner) } else { 0 };
        (0..count).map(|_| derive(rules, inner, depth, runner)).collect()
    };
    match expression {
        Expression::Optional(inner) => repeat(inner, 1),
        Expression::Repeated(inner) => repeat(inner, 2),
        Expression::Text(text) => text.clone(),
        Expression::AnyCharacter => sample(select(CHARACTERS), runner).into(),
        Expression::Rule(name) => derive(rules, &rules[name], depth + 1, runner),
        // A space is what most often satisfies the test.
        Expression::NotBefore(_) => " ".into(),
        Expression::After(_) => String::new(),
        Expression::Sequence(parts) => {
            parts.iter().map(|part| derive(rules, part, depth, runner)).collect()
        }
        Expression::Choice(parts) => {
            derive(rules, &parts[sample(0..parts.len(), runner)], depth, runner)
        }
        Expression::Except(wanted, unwanted) => {
            let is_allowed = |text: &String| {
                Recogniser { rules, text, ends: HashSet::new() }.take(unwanted, 0).is_none()
            };
            (0..100)
                .map(|_| derive(rules, wanted, depth, runner))
                .find(is_allowed)
                .unwrap_or_default()
        }
    }
}

#[test]
fn the_parser_accepts_every_sentence() {
    let (rules, mut runner) = (ebnf::rules(&ebnf::file()), TestRunner::deterministic());
    let texts: Vec<_> =
        (0..2000).map(|_| derive(&rules, &rules["script"], 0, &mut runner)).collect();
    let mut unused: BTreeSet<_> = rules.keys().map(String::as_str).collect();
    let mut sentences = BTreeSet::new();
    for text in &texts {
        if let Some(matched) = recognise(&rules, text) {
            assert_eq!(syntax::parse(text.as_str()).diagnostics(), [], "in {text:?}");
            unused.retain(|name| !matched.contains(name));
            sentences.insert(text);
        }
    }
    assert!(sentences.len() > 500, "only {} texts were sentences", sentences.len());
    // The one only rules texts out, and the other is a start rule of its own.
    assert_eq!(unused, ["keyword", "value"].into(), "every other rule has its turn");
}

#[test]
fn the_grammar_and_the_parser_agree_on_random_tokens() {
    let (rules, mut runner) = (ebnf::rules(&ebnf::file()), TestRunner::deterministic());
    let pieces =
        [CHARACTERS, &["a ", "a {", " }", "\n", "set ", "import ", "$a ", "/*", "*/"]].concat();
    let texts = vec(select(pieces), 0..9).prop_map(|pieces| pieces.concat());
    for _ in 0..6000 {
        let text = sample(&texts, &mut runner);
        let tree = syntax::parse(text.as_str());
        // The one thing that the parser lets pass and the grammar does not.
        let has_brace_in_word = (tree.root().tokens())
            .any(|token| token.kind() == syntax::TokenKind::Word && token.text().starts_with('{'));
        let is_valid = tree.diagnostics().is_empty() && !has_brace_in_word;
        assert_eq!(
            recognise(&rules, &text).is_some(),
            is_valid,
            "{text:?}: {:?}",
            tree.diagnostics()
        );
    }
}

#[test]
fn generated_scripts_are_sentences() {
    let (rules, mut runner) = (ebnf::rules(&ebnf::file()), TestRunner::deterministic());
    let scripts = testing::scripts();
    for _ in 0..50 {
        let text = sample(&scripts, &mut runner);
        assert!(recognise(&rules, &text).is_some(), "{text:?}");
    }
}

#[test]
fn the_line_grammars_and_their_parsers_agree_on_random_lines() {
    const PIECES: &str = "{\n|}\n|}\n|{|\n| |\t|A|A\n{\n|A {\n|// c|font |overlay |template |\
        element |container P(Q)\n{\n}\n|element P Q|P ( Q )| : |:|element P(Q): T\n{\n}|\n{\n}\n|\
        import * from |#include|<a>|\"a\"|(|a b\n";
    let (rules, mut runner) = (ebnf::rules(&ebnf::lines_file()), TestRunner::deterministic());
    let compiler = Compiler::builder().dialect(Dialect::V1_10).build();
    let texts = vec(select(PIECES.split('|').collect::<Vec<_>>()), 0..7);
    let mut unused: BTreeSet<_> = rules.keys().cloned().collect();
    for _ in 0..30_000 {
        let text = sample(&texts, &mut runner).concat();
        for (start, name) in [("fonts", "a.fontdef"), ("overlays", "a.overlay")] {
            let script = compiler.parse(Source::new(name, &text));
            let (matched, faults) =
                (recognise_as(start, &rules, &text), script.syntax().diagnostics());
            assert_eq!(matched.is_some(), faults.is_empty(), "{name} {text:?}: {faults:?}");
            unused.retain(|name| !matched.iter().flatten().any(|used| used == name));
        }
    }
    // The pieces have no mark, and the others only rule texts out.
    assert_eq!(
        unused,
        ["bom", "code", "element_start", "include_start", "inner_start", "reserved_start"]
            .map(String::from)
            .into()
    );
}

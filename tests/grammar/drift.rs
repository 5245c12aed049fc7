//! The productions and the combinator functions correspond one to one.

use std::collections::BTreeSet;

use pretty_assertions::assert_eq;

use crate::ebnf::{self, Rules};

/// Each EBNF's text, with the files that have its structure and its tokens.
fn grammars() -> [(String, &'static str, &'static str); 2] {
    [
        (ebnf::file(), "src/compiler/syntax/grammar.rs", "src/compiler/syntax/lexical.rs"),
        (
            ebnf::lines_file(),
            "src/compiler/syntax/lines/structure.rs",
            "src/compiler/syntax/lines/tokens.rs",
        ),
    ]
}

/// The rules from one heading of the text to the next.
fn section(text: &str, heading: &str) -> Rules {
    let mut sections = text.split("(* ---- ");
    ebnf::rules(
        sections
            .find_map(|section| section.strip_prefix(heading)?.strip_prefix(" ---- *)"))
            .unwrap(),
    )
}

struct Combinator {
    name: String,
    /// The first thing in backticks in the doc comment.
    quoted_rule: String,
    body: String,
}

/// The functions that take the input and nothing else.
fn combinators(file: &str) -> Vec<Combinator> {
    let combinator = |item: &str| {
        let (head, body) = item.split_once("(input: ")?;
        let body =
            body.split_once('\n').filter(|(signature, _)| signature.contains("<'_>) -> "))?.1;
        let head = head.rsplit("\n\n").next()?;
        let doc: String = head.lines().filter_map(|line| line.strip_prefix("///")).collect();
        Some(Combinator {
            name: head.rsplit(' ').next()?.into(),
            quoted_rule: doc.split('`').nth(1).unwrap_or_default().into(),
            body: body.into(),
        })
    };
    crate::read(file).split("\n}\n").filter_map(combinator).collect()
}

fn quoted_rules(file: &str) -> Rules {
    let mut quoted = Rules::new();
    for Combinator { name, quoted_rule, .. } in combinators(file) {
        assert!(quoted_rule.starts_with(&format!("{name} = ")), "`{name}` should quote its rule");
        quoted.extend(ebnf::rules(&format!("{quoted_rule} ;")));
    }
    quoted
}

#[test]
fn each_production_has_a_function_that_quotes_it() {
    for (text, structure_file, tokens_file) in grammars() {
        assert_eq!(quoted_rules(structure_file), section(&text, "Structure"));
        assert_eq!(quoted_rules(tokens_file), section(&text, "Tokens"));
    }
}

#[test]
fn each_structural_function_calls_what_its_production_names() {
    for (text, structure_file, _) in grammars() {
        let (structure, tokens) = (section(&text, "Structure"), section(&text, "Tokens"));
        let is_function = |name: &&str| structure.contains_key(*name) || tokens.contains_key(*name);
        for Combinator { name, body, .. } in combinators(structure_file) {
            // A look-ahead takes nothing, and only saves time.
            let body = body.replace("not(line_break)", "");
            let code = body.lines().filter(|line| !line.trim().starts_with("//"));
            let ends_word =
                |character: char| !character.is_alphabetic() && !"_\"".contains(character);
            let words = code.flat_map(|line| line.split(ends_word));
            let called: BTreeSet<_> = words.filter(is_function).collect();
            let named = structure[&name].uses().into_iter().filter(is_function);
            assert_eq!(called, named.collect(), "in `{name}`");
        }
    }
}

#[test]
fn every_rule_is_defined_and_used() {
    for (text, starts) in
        [(ebnf::file(), ["script", "value"]), (ebnf::lines_file(), ["fonts", "overlays"])]
    {
        let rules = ebnf::rules(&text);
        let used: BTreeSet<_> = rules.values().flat_map(|body| body.uses()).chain(starts).collect();
        assert_eq!(used, rules.keys().map(String::as_str).collect());
    }
}

//! Generates the VS Code extension's TextMate grammar from the classes and the rows. With
//! `UPDATE=1` in the environment, the test rewrites the file instead of comparing it.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::base::class::Class;
use crate::compiler::dictionary::shape::Shape;

const GRAMMAR: &str = "integrations/vscode/syntaxes/ogre-script.tmLanguage.json";

/// Words have the same boundaries as in OGRE's lexer, so that `pass.png` is not a keyword.
const START: &str = r"(?<![^\s{}:])";
const END: &str = r"(?![^\s{}:])";
const NAME: &str = r#"[^\s{}:"$/][^\s{}:]*"#;
const STATEMENT: &str = r"(?:^|(?<=[{}]))\s*";

fn any_of<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    Vec::from_iter(BTreeSet::from_iter(words)).join("|")
}

fn grammar() -> Value {
    let reference = std::fs::read_to_string("grammar/properties.json").unwrap();
    let reference: Value = serde_json::from_str(&reference).unwrap();
    let tables = reference["tables"].as_array().unwrap();
    let rows = || tables.iter().flat_map(|table| table["properties"].as_array().unwrap());
    let properties = any_of(rows().map(|row| row["keyword"].as_str().unwrap()));
    let parts =
        rows().flat_map(|row| row["arguments"].as_str().unwrap().split(|c| " |()[].".contains(c)));
    let is_word = |part: &&str| part.starts_with(|first: char| first.is_ascii_alphabetic());
    let values = any_of(parts.filter(is_word).chain(Shape::BOOLEANS.iter().copied()));
    let classes = any_of(Class::WORDS.iter().copied());
    let name = |scope: &str| json!({ "name": format!("{scope}.ogre-script") });
    let rule =
        |scope: &str, pattern: String| json!({ "name": name(scope)["name"], "match": pattern });
    let variable = rule("variable.other", r#"\$[^\s{}:"]+"#.into());
    let patterns = json!([
        rule("comment.line.double-slash", format!("{START}//.*")),
        { "name": name("comment.block")["name"], "begin": format!(r"{START}/\*"), "end": r"\*/" },
        {
            "name": name("string.quoted.double")["name"], "begin": "\"", "end": "\"|$",
            "patterns": [rule("constant.character.escape", r#"\\""#.into()), variable],
        },
        {
            "match": format!(r"{STATEMENT}(?:(abstract)\s+)?({classes}){END}(?:\s+({NAME}))?"),
            "captures": {
                "1": name("storage.modifier"),
                "2": name("storage.type"),
                "3": name("entity.name.type"),
            },
        },
        rule("keyword.control", format!("{START}(?:import|from|set){END}")),
        {
            "match": format!("{STATEMENT}({properties}){END}"),
            "captures": { "1": name("support.type.property-name") },
        },
        {
            "match": r#":\s*([^\s{}:"/][^\s{}:]*)"#,
            "captures": { "1": name("entity.other.inherited-class") },
        },
        variable,
        rule("constant.numeric", format!(r"{START}[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?{END}")),
        rule("constant.language", format!("{START}(?:{values}){END}")),
    ]);
    json!({ "name": "OGRE script", "scopeName": "source.ogre-script", "patterns": patterns })
}

#[test]
fn the_textmate_grammar_is_current() {
    let mut grammar = grammar();
    grammar.sort_all_objects();
    let text = format!("{grammar:#}\n");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(GRAMMAR, &text).unwrap();
    }
    assert!(std::fs::read_to_string(GRAMMAR).unwrap() == text, "run this test with UPDATE=1");
}

//! Scripts with valid syntax and no meaning.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::draft::{self, DraftStatement, join};
use super::layout::layouts;

/// Words that can start a statement.
const KEYWORDS: &[&str] = &["pass", "material", "ambient", "x", "settle", "imports", "größe"];

/// Words that can be values. Each of the later ones has been misread by some parser.
const WORDS: &[&str] = &[
    "a", "1", "-0.5", "on", "A/b.png", "*", "set", "import", "a//b", "a/*b", "/", "a\"b", "a$b",
    "a\\", "3;", "日本",
];

const QUOTE_PARTS: &[&str] =
    &["a", " ", "{", "}", ":", "//", "/*", "$a", "\\\"", "\\n", "\n", "\t", "é"];

const VARIABLES: &[&str] = &["$a", "$b", "$a.png", "$$"];

/// Generates scripts that parse without a syntax diagnostic in either dialect, in any layout.
///
/// They are meant for testing lexers, parsers and formatters. Most of their classes, properties and
/// bases do not exist.
pub fn scripts() -> impl Strategy<Value = String> {
    let import = (atom(), atom()).prop_map(|(target, file)| format!("import {target} from {file}"));
    let top_level = prop_oneof![5 => statements(), 1 => import.prop_map(DraftStatement::line)];
    (vec(top_level, 0..6), layouts())
        .prop_map(|(statements, layout)| layout.apply(&draft::text(&statements)))
}

fn statements() -> impl Strategy<Value = DraftStatement> {
    let assignment =
        (select(VARIABLES), atom()).prop_map(|(name, value)| format!("set {name} {value}"));
    let line = prop_oneof![4 => words(), 1 => assignment].prop_map(DraftStatement::line);
    line.prop_recursive(4, 24, 4, |inner| {
        (any::<bool>(), words(), vec(atom(), 0..3), vec(inner, 0..5)).prop_map(
            |(is_abstract, words, bases, block)| {
                let prefix = if is_abstract { "abstract" } else { "" };
                let colon = if bases.is_empty() { "" } else { ":" };
                DraftStatement::object(join([prefix, &words, colon, &join(bases)]), block)
            },
        )
    })
}

/// Generates a keyword and its values.
fn words() -> impl Strategy<Value = String> {
    let value = prop_oneof![5 => atom(), 1 => select(VARIABLES).prop_map(String::from)];
    (select(KEYWORDS), vec(value, 0..4)).prop_map(|(first, values)| join([first, &join(values)]))
}

fn atom() -> impl Strategy<Value = String> {
    let quote = vec(select(QUOTE_PARTS), 0..4).prop_map(|parts| format!("\"{}\"", parts.concat()));
    prop_oneof![3 => select(WORDS).prop_map(String::from), 1 => quote]
}

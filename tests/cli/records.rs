//! Holds new text to a record, which may gain promises but never lose one.

use std::fs;
use std::path::Path;

use pretty_assertions::{StrComparison, assert_eq};
use serde_json::json;

use crate::Project;
use crate::promises::{self, Promises};

type Reader = fn(&str) -> Promises;

/// Panics unless the record is `text`. With `UPDATE` set, it first takes what breaks no promise.
pub fn assert_is_current(path: &str, text: &str, read: Reader) {
    let may_update = std::env::var_os("UPDATE").is_some();
    if let Err(fault) = reconcile(Path::new(path), text, read, may_update) {
        panic!("{path} {fault}");
    }
}

fn reconcile(path: &Path, text: &str, read: Reader, may_update: bool) -> Result<(), String> {
    let record = fs::read_to_string(path).unwrap();
    let lost = lost(&record, text, read);
    if !lost.is_empty() {
        return Err(format!("has these, which are released and must stay:\n{}", lost.join("\n")));
    }
    if record == text {
        return Ok(());
    }
    if !may_update {
        let difference = StrComparison::new(&record, text);
        return Err(format!("is out of date; run this test with UPDATE=1\n{difference}"));
    }
    fs::write(path, text).unwrap();
    Ok(())
}

fn lost(record: &str, text: &str, read: Reader) -> Vec<String> {
    read(record).difference(&read(text)).cloned().collect()
}

#[test]
fn an_update_writes_an_addition_and_never_a_removal() {
    for (text, may_update, is_accepted, left) in [
        ("a\nb\n", false, true, "a\nb\n"),
        ("a\nb\nc\n", false, false, "a\nb\n"),
        ("a\nb\nc\n", true, true, "a\nb\nc\n"),
        ("a\nc\n", false, false, "a\nb\n"),
        ("a\nc\n", true, false, "a\nb\n"),
    ] {
        let project = Project::new(&[("api", "a\nb\n")]);
        let outcome = reconcile(&project.path().join("api"), text, promises::of_api, may_update);
        assert_eq!(outcome.is_ok(), is_accepted, "{text:?} gave {outcome:?}");
        assert_eq!(project.read("api"), left);
    }
}

#[test]
fn help_may_change_its_wording_but_not_what_can_be_typed() {
    let record = "\
Commands:
  check  Report mistakes
  fmt    Tidy

## check
Options:
  -j, --jobs <N>  Threads
      --to <FORMAT>  Unlike --jobs [possible values: text, json]

## fmt
Arguments:
  <SHELL>  [possible values: bash, zsh]

Options:
      --jobs <COUNT>  Workers
";
    let cases: [(&str, &str, &[&str]); 8] = [
        ("Report mistakes", "Find faults", &[]),
        ("Unlike --jobs", "The format", &[]),
        ("text, json", "json, xml, text", &[]),
        ("  fmt    Tidy\n", "", &["ogre-script fmt"]),
        ("-j, ", "    ", &["check -j"]),
        ("--jobs <N>", "--threads <N>", &["check --jobs"]),
        ("text, json", "text", &["check --to json"]),
        ("bash, zsh", "zsh", &["fmt ARGUMENT bash"]),
    ];
    for (old, new, expected) in cases {
        assert_eq!(lost(record, &record.replace(old, new), promises::of_help), expected);
    }
}

#[test]
fn a_schema_may_change_its_descriptions_but_not_its_keys_or_words() {
    let record = json!({ "$defs": {
        "Mode": { "description": "How.", "oneOf": [{ "const": "wrap" }, { "enum": ["clamp"] }] },
        "Shape": { "oneOf": [
            { "properties": { "type": { "const": "Box" }, "size": { "title": "Edge" } } },
            { "properties": { "type": { "const": "Ring" }, "size": {} } },
        ] },
        "Unit": { "properties": { "description": { "items": { "$ref": "Mode" } } } },
    } })
    .to_string();
    let cases: [(&str, &str, &[&str]); 6] = [
        ("How.", "In what way.", &[]),
        (r#"{"const":"wrap"}"#, r#"{"const":"new"},{"enum":["wrap"]}"#, &[]),
        ("wrap", "repeat", &[r#"#/Mode = "wrap""#]),
        ("clamp", "edge", &[r#"#/Mode = "clamp""#]),
        (r#""size":{}"#, r#""radius":{}"#, &[r#"#/Shape("Ring")/size"#]),
        (r#""$ref":"Mode""#, "", &[r#"#/Unit/description/* is "Mode""#]),
    ];
    for (old, new, expected) in cases {
        assert!(record.contains(old), "{old} is in {record}");
        assert_eq!(lost(&record, &record.replace(old, new), promises::of_schema), expected);
    }
}

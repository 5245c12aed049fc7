//! What users' programs depend on is on record in `docs/`, so that no change to it goes unnoticed.
//! After a change that breaks no one, run these tests with `UPDATE=1`. It accepts no removal.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::records::assert_is_current;
use crate::{Project, promises};

#[test]
fn json_schema() {
    assert_is_current(
        "docs/ogre-script.schema.json",
        &ogre_script::json::schema(),
        promises::of_schema,
    );
}

/// The place of the first value in `old` that `new` lacks. Keys may have been added.
fn first_loss(old: &Value, new: &Value) -> Option<String> {
    match (old, new) {
        (Value::Object(old), _) => old.iter().find_map(|(key, old)| {
            let lost = new.get(key).map_or(Some(String::new()), |new| first_loss(old, new));
            // Messages may be reworded.
            lost.filter(|_| key != "message" && key != "help").map(|rest| format!(".{key}{rest}"))
        }),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).find_map(|(old, new)| first_loss(old, new))
        }
        _ => (old != new).then(String::new),
    }
}

#[test]
fn the_json_of_the_first_release_is_still_written() {
    let stored = serde_json::from_str(include_str!("../fixtures/stored/compile-1.json")).unwrap();
    let project = Project::new(&[("kinds.os", include_str!("../fixtures/stored/kinds.os"))]);
    assert_eq!(first_loss(&stored, &project.run("compile --format json kinds.os").json()), None);
}

#[test]
fn command_line_help() {
    let project = Project::new(&[]);
    let overview = project.run("--help").out;
    let commands = overview
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let pages = commands.filter(|command| *command != "help").map(|command| {
        format!("\n## {command}\n\n```text\n{}```\n", project.run(&format!("{command} -h")).out)
    });
    assert_is_current(
        "docs/cli.md",
        &format!("# The command line\n\n```text\n{overview}```\n{}", pages.collect::<String>()),
        promises::of_help,
    );
}

#[test]
#[ignore = "reads rustdoc's unstable JSON, whose format goes with the toolchain; .ci/run runs it"]
fn public_api() {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("api");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["rustdoc", "--quiet", "--lib", "--all-features", "--target-dir"]).arg(&target);
    assert!(
        cargo
            .args(["--", "-Zunstable-options", "--output-format", "json"])
            .env("RUSTC_BOOTSTRAP", "1")
            .status()
            .unwrap()
            .success()
    );
    let api = public_api::Builder::from_rustdoc_json(target.join("doc/ogre_script.json"))
        .omit_blanket_impls(true)
        .build()
        .unwrap();
    // A trait's methods follow from the line that says that it is implemented.
    let follows_from_trait = |line: &String| {
        [
            "::fmt(",
            "::clone(",
            "::eq(",
            "::hash<",
            "::cmp(",
            "::partial_cmp(",
            "::serialize<",
            "::json_schema(",
            "::schema_",
            "::inline_schema(",
            "core::marker::Freeze",
            "core::marker::UnsafeUnpin",
            "core::marker::Unpin",
            "UnwindSafe",
            "StructuralPartialEq",
        ]
        .iter()
        .any(|part| line.contains(part))
    };
    let lines = api
        .items()
        .map(|item| item.to_string().replace("ogre_script::", ""))
        .filter(|line| !follows_from_trait(line));
    let text: String = lines.map(|line| line + "\n").collect();
    assert_is_current("docs/public-api.txt", &text, promises::of_api);
}

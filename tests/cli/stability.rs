//! The pages of `docs/` that are generated, and the JSON that the first release wrote.

use serde_json::Value;

use crate::Project;
use crate::records::assert_is_current;

#[test]
fn json_schema() {
    assert_is_current("docs/ogre-script.schema.json", &ogre_script::json::schema());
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
    );
}

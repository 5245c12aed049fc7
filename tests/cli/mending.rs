//! `check --fix`, `upgrade`, `rename`, `explain` and `diff`.

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::Project;

const OLD: &str = "material M\n{\n\tlod_distances 9\n\treceive_shadows of\n}\n";

fn project() -> Project {
    Project::new(&[("media/a.material", OLD)])
}

#[test]
fn a_plain_check_says_what_can_be_fixed() {
    let project = project();
    let summary = "1 can be fixed with --in-place, and 1 more with --unsafe-fixes\n\
                   checked 1 file and 1 definition: 1 error, 1 warning\n";
    assert!(project.run("check media").out.ends_with(summary));
    let fault = &project.run("check media --format json").json()["diagnostics"][0];
    assert_eq!((&fault["end_line"], &fault["end_column"]), (&json!(3), &json!(17)));
    let edit = json!({
        "file": "a.material", "line": 3, "column": 2,
        "end_line": 3, "end_column": 15, "text": "lod_values",
    });
    assert_eq!(fault["fixes"], json!([{"safe": true, "edits": [edit]}]));
}

#[test]
fn diff_shows_what_fix_writes() {
    let project = project();
    let shown = project.run("check media --diff");
    assert!(shown.out.starts_with("--- media/a.material\n+++ media/a.material\n@@"));
    assert!(shown.out.contains("-\tlod_distances 9\n+\tlod_values 9\n"));
    assert_eq!(
        (project.read("media/a.material").as_str(), shown.err.as_str()),
        (OLD, "--fix would write 1 edit in 1 file\n")
    );

    let fixed = project.run("check media --fix");
    assert_eq!((fixed.code, fixed.out), (1, shown.out));
    assert!(fixed.err.contains("error[invalid-value]"));
    let guessed = project.run("check media --fix --unsafe-fixes --format json");
    assert_eq!((guessed.code, &guessed.json()["diagnostics"]), (0, &json!([])));
    assert_eq!(
        project.read("media/a.material"),
        OLD.replace("distances", "values").replace("of", "off")
    );
    assert_eq!(project.run("check media --unsafe-fixes").code, 2);
}

#[test]
fn upgrade_and_rename_write_only_in_place() {
    for (command, word) in [("upgrade", "lod_values"), ("rename material M Wall", "Wall")] {
        let project = project();
        let shown = project.run(&format!("{command} media"));
        assert_eq!((shown.code, project.read("media/a.material").as_str()), (0, OLD));
        assert_eq!(project.run(&format!("{command} media --in-place")).out, shown.out);
        assert!(project.read("media/a.material").contains(word));
        let again = project.run(&format!("{command} media --in-place"));
        assert_eq!((again.code, again.out.as_str()), (0, ""));
        assert!(again.err.contains("nothing was changed\n"), "{}", again.err);
    }
    let refused = project().run("rename material Nope Wall media --in-place");
    assert_eq!(
        (refused.code, refused.err.as_str()),
        (1, "error: nothing was renamed: there is no material called `Nope`\n")
    );
}

#[test]
fn explain_has_json_and_knows_no_other_name() {
    let project = project();
    let lines = &project.run("explain M media --format json").json()["explanations"][0]["lines"];
    assert_eq!(
        (&lines[1]["text"], &lines[1]["origin"]["line"]),
        (&json!("lod_values 9"), &json!(3))
    );
    assert_eq!(project.run("explain Nope media").code, 2);
}

#[test]
fn diff_exits_with_1_for_a_difference() {
    let project = project();
    project.write("new/a.material", "material M { lod_values 8 }");
    let found = project.run("diff media new --old-dialect 1.10");
    assert_eq!(
        (found.code, found.out.as_str()),
        (1, "`lod_values` changed from `9` to `8` in 1 material:\n    M\n")
    );
    assert_eq!(
        project.run("diff media new --format json").json()["differences"][0]["names"],
        json!(["M"])
    );
    assert_eq!(project.run("diff new new").code, 0);
}

#[test]
fn a_diff_names_its_files_as_git_does() {
    let shown = project().run("check . --diff").out;
    assert!(shown.starts_with("--- media/a.material\n+++ media/a.material\n"), "{shown}");
}

#[test]
fn each_command_suggests_the_name_that_was_meant() {
    let project = Project::new(&[("a.material", "material Stone { }")]);
    for command in ["explain Stome .", "deps --of Stome .", "rename material Stome Rock ."] {
        let said = project.run(command).err;
        assert!(said.ends_with(" called `Stome`; did you mean `Stone`?\n"), "{said}");
    }
}

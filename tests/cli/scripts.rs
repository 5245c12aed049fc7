//! `check`, `compile`, `resolve` and `fmt`.

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::{Project, finish};

fn faulty() -> Project {
    Project::new(&[(
        "mod/sub/a.material",
        "material A\n{\n    receive_shadows of\n    lod_values 0.1 2,5\n}\n",
    )])
}

#[test]
fn exit_codes_tell_clean_from_faulty_from_misuse() {
    let project = faulty();
    let commands = [
        "check mod --allow invalid-value",
        "check mod",
        "compile mod",
        "resolve mod",
        "check absent",
        "check",
        "check mod --dialect 13",
        "check mod --allow typo",
        "check mod --group G",
        "check mod --encoding klingon",
    ];
    assert_eq!(commands.map(|command| project.run(command).code), [0, 1, 1, 0, 2, 2, 2, 2, 2, 2]);
}

#[test]
fn the_output_is_written_in_spite_of_errors() {
    let run = faulty().run("compile mod");
    assert_eq!(run.out, "material A\n{\n    lod_values 0.1 2\n}\n");
    assert!(
        run.err.starts_with("error[invalid-value]") && run.err.ends_with("\n1 error, 1 warning\n"),
        "{}",
        run.err
    );
    assert_eq!(faulty().run("compile --format none mod").out, "");
}

#[test]
fn check_has_three_formats() {
    let project = faulty();
    assert!(
        project
            .run("check mod")
            .out
            .ends_with("\nchecked 1 file and 1 definition: 1 error, 1 warning\n")
    );
    assert_eq!(
        project.run("check mod --format short --allow warnings").out.replace('\\', "/"),
        "mod/sub/a.material:3:21: error[invalid-value]: expected `on` or `off`, found `of`; \
         did you mean `off`?\n"
    );
    let expected = json!({
        "code": "invalid-value", "severity": "error",
        "file": "sub/a.material", "line": 3, "column": 21,
        "message": "expected `on` or `off`, found `of`",
        "help": "did you mean `off`?", "related": [],
        "end_line": 3, "end_column": 23,
        "fixes": [{"safe": false, "edits": [{
            "file": "sub/a.material", "line": 3, "column": 21,
            "end_line": 3, "end_column": 23, "text": "off",
        }]}],
    });
    assert_eq!(project.run("check mod --format json").json()["diagnostics"][0], expected);
}

#[test]
fn json_has_a_version_and_short_floats() {
    let project = faulty();
    let run = project.run("compile mod --format json");
    assert!(
        run.out.starts_with(
            r#"{"version":1,"materials":[{"name":"A","file":"sub/a.material","line":1,"#
        ) && run.out.contains("[0.1,2.0]"),
        "{}",
        run.out
    );
    let nodes = &project.run("resolve mod --format json").json()["files"][0]["nodes"];
    assert_eq!(
        nodes[0]["children"][0],
        json!({"property": "receive_shadows", "values": ["of"], "line": 3})
    );
}

#[test]
fn the_later_of_allow_and_deny_holds() {
    let project = faulty();
    let code = |flags: &str| project.run(&format!("check mod --allow invalid-value {flags}")).code;
    assert_eq!(
        [
            "--deny warnings",
            "--deny misread-number --allow misread-number",
            "--allow misread-number --deny misread-number"
        ]
        .map(code),
        [1, 0, 1]
    );
}

#[test]
fn colour_is_for_terminals_and_no_color_turns_it_off() {
    let project = faulty();
    let has_colour = |variables: &[&str]| {
        finish(project.command("check mod").envs(variables.iter().map(|name| (name, "1"))), "")
            .out
            .contains('\x1b')
    };
    assert_eq!(
        [&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(has_colour),
        [false, true, false]
    );
}

#[test]
fn variables_includes_limits_and_dialects_reach_the_compiler() {
    let project = Project::new(&[
        ("game/base.material", "material Base { lod_values $far }"),
        (
            "a.material",
            "import * from base.material\nmaterial A : Base { technique { pass { \
             normalise_normals on } } }",
        ),
    ]);
    let run = project.run("compile a.material -I game -D far=30 --dialect 1.10");
    assert_eq!(
        (run.code, run.out.split_whitespace().collect::<Vec<_>>().join(" ")),
        (0, "material A { lod_values 30 technique { pass { normalise_normals on } } }".to_owned())
    );
    assert!(project.run("check a.material --limit nesting-depth=2").out.contains("limit-exceeded"));
}

#[test]
fn several_scripts_are_one_group() {
    let project = Project::new(&[
        ("a.material", "material A { technique { pass { vertex_program_ref V { } } } }"),
        ("p/v.program", "vertex_program V glsl { source v }"),
        ("other.material", "broken {"),
    ]);
    assert_eq!(
        project.run("compile --format none a.material p/v.program"),
        crate::Run { code: 0, out: String::new(), err: String::new() }
    );
}

#[test]
fn fmt_rewrites_checks_and_filters() {
    let project = Project::new(&[
        ("m/a.material", "material A{}"),
        ("m/b.material", "material B\n{\n}\n"),
        ("m/notes.txt", "a  b"),
    ]);
    let listing = project.run("fmt --check m");
    assert_eq!(
        (listing.code, listing.out.replace('\\', "/"), project.read("m/a.material")),
        (1, "m/a.material\n".to_owned(), "material A{}".to_owned())
    );
    assert_eq!(
        (project.run("fmt m").code, project.read("m/a.material"), project.read("m/notes.txt")),
        (0, "material A\n{\n}\n".to_owned(), "a  b".to_owned())
    );
    assert_eq!(
        (project.run("fmt --check m").code, project.path().join("m").read_dir().unwrap().count()),
        (0, 3)
    );
    assert_eq!(finish(&mut project.command("fmt -"), "pass{}").out, "pass\n{\n}\n");
}

#[test]
fn fmt_leaves_a_broken_file_alone_and_goes_on() {
    let project = Project::new(&[("a.material", "material  A {"), ("b.material", "material B{}")]);
    let run = project.run("fmt .");
    assert!(
        run.code == 1
            && run.err.contains("unclosed-brace")
            && run.err.contains("a.material was not formatted"),
        "{run:?}"
    );
    assert_eq!(
        [project.read("a.material"), project.read("b.material")],
        ["material  A {", "material B\n{\n}\n"]
    );
    assert_eq!(finish(&mut project.command("fmt -"), "pass  {").out, "pass  {");
}

#[cfg(unix)]
#[test]
fn fmt_keeps_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new(&[("real.txt", "pass{}")]);
    let (real, link) = (project.path().join("real.txt"), project.path().join("a.material"));
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    assert_eq!(project.run("fmt .").code, 0);
    assert_eq!(
        (
            link.is_symlink(),
            real.metadata().unwrap().permissions().mode() & 0o777,
            project.read("real.txt")
        ),
        (true, 0o640, "pass\n{\n}\n".to_owned())
    );
}

#[test]
fn completions_name_the_commands() {
    assert!(faulty().run("completions bash").out.contains("--allow-missing"));
}

#[test]
fn a_file_that_is_no_script_is_not_written_over() {
    let script = "material M { technique { pass { texture_unit { texture u.png } } } }";
    let project = Project::new(&[("a.material", script), ("u.png", "an  {image}")]);
    for command in ["fmt u.png", "compile . -o u.png", "export --to gltf -o a.mtl ."] {
        assert_eq!(project.run(command).code, 2, "{command}");
    }
    assert_eq!(project.read("u.png"), "an  {image}");
}

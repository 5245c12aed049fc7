//! What `diff`, baselines and reports must show, and what they must leave out.

use pretty_assertions::assert_eq;

use crate::mesh::Mesh;
use crate::{IMAGE, Project, Run, showing};

fn diff(old: &str, new: &str) -> Run {
    Project::new(&[("old/a.material", old), ("new/a.material", new)])
        .run("diff old new --classes wind")
}

#[test]
fn diff_and_explain_see_a_plugins_block_at_any_depth() {
    let leaf =
        |speed| format!("material Leaf {{ technique {{ wind {{ gust {{ speed {speed} }} }} }} }}");
    assert_eq!(
        diff(&leaf(1), &leaf(2)).out,
        "`speed` changed from `1` to `2` in 1 material:\n    Leaf\n"
    );
    let project = Project::new(&[("a.material", &leaf(3))]);
    let text = project.run("explain Leaf . --classes wind").out;
    assert!(
        text.lines().any(|line| line.contains("speed 3") && line.ends_with("a.material:1")),
        "{text}"
    );
}

#[test]
fn diff_tells_a_removed_pass_once_and_a_new_order_too() {
    let passes = |lights: &[u8]| {
        let each = lights.iter().map(|count| format!("pass {{ max_lights {count} }}\n"));
        format!("material M {{ technique {{ {} }} }}", String::from_iter(each))
    };
    let removed = diff(&passes(&[1, 2, 3]), &passes(&[2, 3])).out;
    assert_eq!(removed, "`pass { max_lights 1 }` was removed in 1 material:\n    M\n");
    assert_eq!(diff(&passes(&[1, 2]), &passes(&[2, 1])).code, 1);
}

#[test]
fn diff_tells_of_a_fault_for_which_ogre_loses_definitions() {
    let (sound, glued) =
        ("material A {\n}\n", "material A {\n}; // ogre-script: allow(glued-brace)\n");
    assert!(diff(sound, glued).out.starts_with("OGRE may fail to load 1 material"));
    assert_eq!((diff(glued, sound).code, diff(glued, glued).code), (1, 0));
}

#[test]
fn a_baseline_hides_no_new_heir_or_mesh() {
    let old = showing("Old", "gone.png")
        + "material P { technique { pass { vertex_program_ref V { } } } }\n";
    let project = Project::new(&[("m/a.material", &old)]);
    project.write("m/a.mesh", Mesh::new(&["Gone"]).bytes());
    project.run("check m --write-baseline b.json");
    let check = || project.run("check m --baseline b.json");
    assert_eq!(check().code, 0);
    for base in ["Old", "P"] {
        project.write("m/a.material", format!("{old}material New : {base} {{ }}"));
        assert!(check().out.contains("is not in the baseline"), "{base}");
    }
    project.write("m/a.material", &old);
    project.write("m/b.mesh", Mesh::new(&["Gone"]).bytes());
    assert_eq!(check().code, 1);
}

#[test]
fn deps_and_export_fail_only_for_what_changes_their_result() {
    let project = Project::new(&[
        ("m/a.material", &(showing("A", "a.ppm") + "material B { lod_distances 9 }")),
        ("m/a.ppm", IMAGE),
        ("m/a.particle", "particle_system P { quotta 1 }"),
    ]);
    for command in ["deps m", "export m -o out/a.mtl"] {
        let run = project.run(command);
        assert_eq!((run.code, run.err.contains("-->")), (0, run.err.contains("lost-setting")));
    }
    project.write("m/b.material", "material C : Gone { }");
    assert_eq!(project.run("deps m").code, 1);
    assert_eq!(project.run("export m -o out/a.mtl").code, 1);
    assert_eq!(project.run("deps m --of A").code, 0);
    project.write("m/b.material", "material C : Gone { }\n".to_owned() + &showing("D", "gone.png"));
    assert_eq!(project.run("deps m --of D").code, 0);
}

#[test]
fn a_flat_script_has_the_bytes_that_its_names_had() {
    let project = Project::new(&[]);
    project.write("m/a.material", b"material \xb0\xa1 { }");
    for command in ["compile m", "resolve m --encoding gbk"] {
        let output = project.command(command).output().unwrap();
        assert!(output.stdout.starts_with(b"material \xb0\xa1\n"), "{command}");
    }
}

#[cfg(unix)]
#[test]
fn a_diff_quotes_odd_names_and_never_climbs() {
    let project =
        Project::new(&[("m/\"a\".material", "material A { lod_distances 1 }"), ("x/y", "")]);
    let run = crate::finish(
        project.command("check ../m --diff").current_dir(project.path().join("x")),
        "",
    );
    assert!(run.out.starts_with("--- \"\\042a\\042.material\"\n"), "{}", run.out);
    assert!(run.err.contains("the paths in the diff are relative to"));
}

#[test]
fn sarif_keeps_the_errors_when_it_must_cut() {
    let lines =
        String::from_iter((0..25_000).map(|number| format!("material M{number} extra {{ }}\n")));
    let project = Project::new(&[("a.material", &format!("{lines}material A {{ oops 1 }}"))]);
    let run = project.run("check . --format sarif --limit diagnostics-per-file=30000");
    let results = run.json()["runs"][0]["results"].take();
    assert_eq!(
        (results.as_array().unwrap().len(), &results[0]["level"]),
        (25_000, &"error".into())
    );
    assert!(run.err.contains("25000 of the"));
}

//! Baselines, and the comments that hide diagnostics.

use pretty_assertions::assert_eq;

use crate::Project;

const OLD: &str = "\
material A {
    lod_distances 9
    technique { pass { texture_unit { texture gone.png } } }
}
material B { technique { pass { texture_unit { texture gone.png } } } }
";

fn recorded(script: &str) -> Project {
    let project = Project::new(&[("media/a.material", script)]);
    assert_eq!(project.run("check media --write-baseline old.json").code, 0);
    project
}

fn summary(project: &Project) -> String {
    let run = project.run("check media --baseline old.json");
    run.out.lines().last().unwrap().split_once(": ").unwrap().1.to_owned()
}

/// The line and the code of each diagnostic.
fn found(project: &Project, options: &str) -> Vec<String> {
    let report = project.run(&format!("check media --format json {options}")).json();
    let all = report["diagnostics"].as_array().unwrap().iter();
    all.map(|fault| format!("{} {}", fault["line"], fault["code"].as_str().unwrap())).collect()
}

#[test]
fn the_file_is_sorted_and_has_a_line_for_each_entry() {
    assert_eq!(recorded(OLD).read("old.json"), include_str!("../fixtures/stored/baseline-2.json"));
}

#[test]
fn version_1_still_hides_what_it_hid() {
    let project = recorded(OLD);
    project.write("old.json", include_str!("../fixtures/stored/baseline-1.json"));
    assert_eq!(
        summary(&project),
        "0 errors, 0 warnings; 2 hidden by the baseline, 0 fixed since it was written"
    );
}

#[test]
fn entries_survive_formatting_and_moving() {
    let project = recorded(OLD);
    let (a, b) = OLD.split_at(OLD.find("material B").unwrap());
    project.write("media/a.material", format!("// New.\r\n{b}\n\n{a}"));
    assert_eq!(project.run("fmt media").code, 0);
    let green = "0 errors, 0 warnings; 2 hidden by the baseline, 0 fixed since it was written";
    assert_eq!(summary(&project), green);
}

#[test]
fn only_what_is_new_is_reported_and_what_is_mended_is_counted() {
    let project = recorded(OLD);
    let twice = OLD.replace("lod_distances 9", "lod_distances 9\nlod_distances 9");
    project.write("media/a.material", twice.replace("texture gone.png", ""));
    assert_eq!(found(&project, "--baseline old.json"), ["3 deprecated"]);
    let counts = "0 errors, 1 warning; 1 hidden by the baseline, 2 fixed since it was written";
    assert_eq!(summary(&project), counts);
}

#[test]
fn a_new_fault_is_seen_behind_a_flood_of_old_ones() {
    let many = |comment: &str| {
        String::from_iter(
            (0..600).map(|n| format!("material M{n} {{ lod_distances 9 }}{comment}\n")),
        )
    };
    let new = "material New { lod_distances 9 }";
    let project = recorded(&many(""));
    project.write("media/a.material", &(many("") + new));
    assert_eq!(found(&project, "--baseline old.json"), ["601 deprecated"]);
    project.write("media/a.material", &(many(" // ogre-script: allow(deprecated)") + new));
    assert_eq!(found(&project, ""), ["601 deprecated"]);
}

#[test]
fn the_project_file_can_name_it_and_one_file_mends_no_other_files_entries() {
    let project = recorded(OLD);
    project.write("ogre-script.toml", "paths = ['media']\nbaseline = 'old.json'");
    project.write("media/b.material", "material C { }");
    assert!(
        project
            .run("check media/b.material")
            .out
            .ends_with("0 hidden by the baseline, 0 fixed since it was written\n")
    );
    assert_eq!(project.run("check --write-baseline old.json").code, 0);
    assert!(
        project
            .run("check")
            .out
            .ends_with("2 hidden by the baseline, 0 fixed since it was written\n")
    );
}

#[test]
fn what_is_no_baseline_is_refused_with_the_cause() {
    for (text, cause) in [
        ("<<<<<<< HEAD", "it is not a baseline: expected value at line 1"),
        (
            r#"{"version": 3, "entries": []}"#,
            "this baseline has the newer format version 3; update ogre-script",
        ),
        (r#"{"entries": {"a": 1}, "version": 3}"#, "this baseline has the newer format version 3"),
        (&format!(r#"{{"version": 2, "entries": [{}0]}}"#, "0,".repeat(5_000_000)), "more than"),
        (r#"{"version": 1, "entries": [{"file": "a"}]}"#, "its entry 1 has no `definition`"),
    ] {
        let project = Project::new(&[("a.material", OLD), ("old.json", text)]);
        let run = project.run("check a.material --baseline old.json");
        assert!(run.code == 2 && run.err.contains(cause), "{run:?}");
    }
    assert_eq!(recorded(OLD).run("check media --write-baseline media/a.material").code, 2);
}

#[test]
fn a_comment_hides_its_line_or_what_follows_it() {
    let script = "\
// ogre-script: allow(deprecated, invalid-value) The exporter writes these.
material A {
    lod_distances 9
    // ogre-script: allow(missing-file)
    technique { pass { texture_unit { texture gone.png } } }
    receive_shadows maybe
}
material B { // ogre-script: allow(deprecated)
    lod_distances 9
    receive_shadows maybe // ogre-script: allow(invalid-value)
    // ogre-script: allow(warnings)
}
// ogre-script: allow(depreciated)
// ogre-script: alow(deprecated)
material C { lod_distances 9 }
";
    let project = Project::new(&[("media/a.material", script)]);
    let left =
        ["8 unused-allow", "9 deprecated", "11 unused-allow", "13 unused-allow", "14 unused-allow"];
    assert_eq!(found(&project, ""), [&left[..], &["15 deprecated"]].concat());
    assert_eq!(project.run("compile --format short media").out.lines().count(), 2);
    project.run("check media --fix");
    assert_eq!(project.read("media/a.material").matches("lod_distances").count(), 1);
}

#[test]
fn a_comment_is_not_unused_because_a_flag_hides_the_same() {
    let script = "material A { lod_distances 9 } // ogre-script: allow(deprecated)";
    assert_eq!(
        found(&Project::new(&[("media/a.material", script)]), "--allow deprecated"),
        [""; 0]
    );
}

#[test]
fn the_files_that_the_first_release_stored_still_open() {
    let own = "import * from lit.material\nsky_system Day { }\nstray words\n\
        material C : Lit { receive_shadows $shadows \n\
        technique { pass { texture_unit { texture rtt_1 } } } }";
    let project = Project::new(&[
        ("ogre-script.toml", include_str!("../fixtures/stored/ogre-script.toml")),
        ("old.json", include_str!("../fixtures/stored/baseline-1.json")),
        ("resources.cfg", "[Game]\nFileSystem=./media\n[Other]\nFileSystem=./absent\n"),
        ("engine/lit.material", "abstract material Lit { }"),
        ("media/a.material", OLD),
        ("media/a.bak.material", OLD),
        ("media/c.material", own),
        ("media/vendor.material", "material V { receive_shadows maybe \n technique { pass { } } }"),
    ]);
    let run = project.run("check");
    let summary = "0 errors, 0 warnings; 2 hidden by the baseline, 0 fixed since it was written\n";
    assert!(run.code == 0 && run.out.ends_with(summary), "{run:?}");
}

#[test]
fn a_new_heir_of_an_old_error_is_reported() {
    let base = "abstract material Base { receive_shadows perhaps }\nmaterial A : Base { }\n";
    let project = recorded(base);
    assert_eq!(found(&project, "--baseline old.json"), [""; 0]);
    project.write("media/a.material", format!("{base}material B : A {{ }}"));
    assert_eq!(found(&project, "--baseline old.json"), ["1 invalid-value"]);
}

#[test]
fn a_new_frame_is_reported_by_its_own_name() {
    let frames = |count| {
        format!(
            "material M {{ technique {{ pass {{ texture_unit {{ anim_texture f.png {count} 1 }}"
        ) + " } } }"
    };
    let project = recorded(&frames(2));
    project.write("media/a.material", frames(3));
    let report = project.run("check media --baseline old.json --format short").out;
    assert!(report.contains("`f_2.png`") && !report.contains("`f_0.png`"), "{report}");
}

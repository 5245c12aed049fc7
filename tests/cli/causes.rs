//! `check` tells each cause once, and sums up a long report.

use pretty_assertions::assert_eq;
use serde_json::Value;

use crate::{Project, showing};

fn diagnostics(project: &Project, options: &str) -> Vec<Value> {
    let report = project.run(&format!("check --format json {options}")).json();
    report["diagnostics"].as_array().unwrap().clone()
}

/// For each diagnostic, its code and then all its places.
pub fn places(project: &Project, options: &str) -> Vec<String> {
    let place =
        |located: &Value| format!("{}:{}", located["file"].as_str().unwrap(), located["line"]);
    let line = |fault: &Value| {
        let related = fault["related"].as_array().into_iter().flatten();
        let all = Vec::from_iter([fault].into_iter().chain(related).map(place));
        format!("{} {}", fault["code"].as_str().unwrap(), all.join(" "))
    };
    diagnostics(project, options).iter().map(line).collect()
}

fn messages(project: &Project) -> Vec<String> {
    diagnostics(project, ".")
        .iter()
        .map(|fault| fault["message"].as_str().unwrap().into())
        .collect()
}

fn three_users() -> Project {
    let [a, b, c] = ["A", "B", "C"].map(|name| showing(name, "gone.png"));
    Project::new(&[("a.material", &a), ("b.material", &b), ("c.material", &c)])
}

#[test]
fn a_missing_name_is_one_diagnostic_with_its_uses() {
    assert_eq!(
        places(&three_users(), "."),
        ["missing-file a.material:1 b.material:1 c.material:1"]
    );
    let project = Project::new(&[
        ("a.particle", "particle_system A { material Gone }\nparticle_system B { material Gone }"),
        ("b.particle", "particle_system C { material Gone }\nparticle_system D { material Lost }"),
    ]);
    assert_eq!(
        places(&project, "."),
        [
            "undefined-reference a.particle:1 a.particle:2 b.particle:1",
            "undefined-reference b.particle:2"
        ]
    );
}

#[test]
fn compile_still_tells_each_place() {
    let import = "import * from \"gone.material\"\n";
    let project = Project::new(&[("a.material", import), ("b.material", import)]);
    assert_eq!(places(&project, "."), ["import-not-found a.material:1 b.material:1"]);
    let compiled = project.run("compile . --format json").json();
    assert_eq!(compiled["diagnostics"].as_array().unwrap().len(), 2);
}

#[test]
fn a_selected_use_is_told_when_the_first_is_not_selected() {
    assert_eq!(places(&three_users(), "c.material"), ["missing-file c.material:1"]);
}

#[test]
fn a_comment_or_a_baseline_hides_only_its_own_uses() {
    let project = three_users();
    project.run("check . --write-baseline old.json");
    project.write("d.material", showing("D", "gone.png"));
    assert_eq!(places(&project, ". --baseline old.json"), ["missing-file d.material:1"]);
    let allowed = format!("// ogre-script: allow(missing-file)\n{}", showing("A", "gone.png"));
    project.write("a.material", allowed);
    assert_eq!(places(&project, "."), ["missing-file b.material:1 c.material:1 d.material:1"]);
}

#[test]
fn the_fix_of_a_joined_diagnostic_mends_every_use() {
    let project = three_users();
    project.write("gone.jpg", crate::IMAGE);
    let found = diagnostics(&project, ".");
    assert_eq!((found.len(), found[0]["fixes"][0]["edits"].as_array().unwrap().len()), (1, 3));
    assert_eq!(project.run("check . --fix --unsafe-fixes").code, 0);
    assert_eq!(project.read("c.material"), showing("C", "gone.jpg"));
}

#[test]
fn two_files_with_the_same_definitions_are_one_diagnostic() {
    let script = "material A { }\nmaterial B { }\n";
    let project = Project::new(&[("a.material", script)]);
    for (copy, likeness) in [
        (script, "the two files are identical"),
        ("material A {}\nmaterial B {}", "the definitions are identical, though the files differ"),
        ("material A { }\nmaterial B { receive_shadows off }", "the definitions of `B` differ"),
    ] {
        project.write("b.material", copy);
        let expected = format!("2 definitions in `a.material` are defined twice; {likeness}");
        assert_eq!(messages(&project), [expected]);
    }
}

#[test]
fn a_fault_in_identical_files_is_told_once() {
    let script = "material A { shiny on }";
    let project = Project::new(&[("a.material", script), ("b.material", script)]);
    assert_eq!(
        places(&project, "."),
        [
            "unknown-property a.material:1 b.material:1",
            "duplicate-definition b.material:1 a.material:1"
        ]
    );
}

#[test]
fn what_follows_from_a_fault_is_a_place_of_that_one() {
    let sky = "sky_system A {\n sun { }\n}\nsky_system B {\n moon { }\n}";
    assert_eq!(
        places(&Project::new(&[("a.os", sky)]), "."),
        ["unknown-class a.os:1 a.os:2 a.os:4 a.os:5"]
    );
    let slip = Project::new(&[
        ("a.material", "materail Smoke { }"),
        ("a.particle", "particle_system P { material Smoke }"),
    ]);
    assert_eq!(places(&slip, "."), ["unknown-class a.material:1 a.particle:1"]);
    let heir = "material A : Gone {\n technique { pass { diffuse $tint } }\n}";
    assert_eq!(
        places(&Project::new(&[("a.material", heir)]), "."),
        ["base-not-found a.material:1 a.material:2"]
    );
}

#[test]
fn a_file_without_class_words_is_one_diagnostic() {
    let project = Project::new(&[("a.particle", "Rain\n{\n}\nSnow\n{\n}\nSmoke\n{\n}\n")]);
    assert_eq!(
        messages(&project),
        ["3 objects in this file have no class keyword, such as `Rain`"]
    );
}

#[test]
fn a_mistake_in_five_places_is_told_once() {
    let script = |lines| {
        String::from_iter((0..lines).map(|number| format!("material M{number} {{ shiny on }}\n")))
    };
    assert_eq!(messages(&Project::new(&[("a.material", &script(4))])).len(), 4);
    assert_eq!(
        messages(&Project::new(&[("a.material", &script(5))])),
        ["`material` has no property `shiny` (in 5 places)"]
    );
}

#[test]
fn a_long_report_ends_with_its_largest_causes() {
    let script = (0..15).map(|number| showing(&format!("M{number}"), &format!("{number}.png")));
    let script = String::from_iter(script) + "material N { shiny on }";
    let project = Project::new(&[("media/a.material", &script)]);
    (0..12).for_each(|number| project.write(&format!("art/{number}.png"), crate::IMAGE));
    let out = project.run("check media").out;
    let summary = Vec::from_iter(out.split_once("the most common problems:\n").unwrap().1.lines());
    assert_eq!(
        summary[..2],
        ["  12 places: 12 missing names in `art`", "    help: load it with `-I art`"]
    );
    assert!(summary[2].starts_with("  3 places: 3 `missing-file` diagnostics"), "{out}");
    assert!(summary[4].starts_with("  1 place: `unknown-property`"), "{out}");
    assert!(!project.run("check media -I art").out.contains("most common problems"));
    assert!(!project.run("check media --format short").out.contains("most common problems"));
}

#[test]
fn the_help_names_a_zip_or_a_folder_that_has_the_name() {
    let project = Project::new(&[
        ("media/a.material", &showing("A", "van.png")),
        ("media/a.particle", "particle_system P { material Smoke }"),
        ("media/b.particle", "particle_system Q { material Fire }"),
        ("spare/smoke.material", "material Smoke { }\nparticle_system Fire { }"),
    ]);
    crate::init::zip(&project, "media/paint.zip", &[("van.png", crate::IMAGE)]);
    let found = diagnostics(&project, "media");
    let help = Vec::from_iter(found.iter().map(|fault| fault["help"].as_str().unwrap()));
    assert!(help[0].starts_with("`media/paint.zip` has `van.png`, but is not loaded"), "{help:?}");
    assert!(help[1].starts_with("`spare` has it in `smoke.material`, but is not"), "{help:?}");
    assert!(help[2].starts_with("define it"), "{help:?}");
    assert_eq!(diagnostics(&project, "media -I media/paint.zip -I spare").len(), 1);
}

#[test]
fn init_excuses_the_textures_that_the_source_code_makes() {
    let script = showing("A", "Mirror") + &showing("B", "Lost") + &showing("C", "gone.png");
    let code = r#"createManual("Mirror"); load("gone.png"); // Lost"#;
    let project = Project::new(&[("media/a.material", &script), ("src/main.cpp", code)]);
    project.run("init");
    assert!(project.read("ogre-script.toml").contains("\nallow-missing = [\"Mirror\"]\n"));
    assert_eq!(diagnostics(&project, "").len(), 2);
}

#[test]
fn a_base_that_an_ambiguous_import_misses_follows_from_that() {
    let project = Project::new(&[
        ("a.material", "import * from \"shade.material\"\nmaterial A : Soft { }"),
        ("off/shade.material", "abstract material Hard { }"),
        ("on/shade.material", "abstract material Soft { }"),
    ]);
    assert_eq!(
        places(&project, "."),
        ["ambiguous-file a.material:1 a.material:2 on/shade.material:1"]
    );
    assert_eq!(project.run("check .").code, 1);
}

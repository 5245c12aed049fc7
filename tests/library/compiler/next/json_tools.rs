//! `diff`, `explain`, `rename`, `deps` and flat scripts, on a `.material.json`.

use ogre_script::pipeline::UnusedSearch;
use ogre_script::{Dialect, compare, write};
use pretty_assertions::assert_eq;

use super::{JSON_FILE, compile_json, project};
use crate::{IMAGE, revised};

const BRICK: &str = r#"{
    "samplers": { "Tiled": { "u": "wrap" } },
    "macroblocks": { "Open": { "depth_write": false } },
    "pbs": { "Brick": {
        "macroblock": "Open",
        "roughness": { "value": 0.5 },
        "diffuse": { "texture": ["brick.png", "Wall"], "sampler": "Tiled" },
        "normal": { "texture": "Wall" },
        "two_sided": true } },
    "Terra": { "Hill": { "detail0": { "diffuse_map": "brick.png" } } }
}"#;

#[test]
fn diff_sees_settings_and_not_the_names_of_blocks() {
    let changed = |old: &str, new: &str| {
        let found =
            compare::differences(&compile_json(BRICK), &compile_json(&BRICK.replace(old, new)));
        Vec::from_iter(found.iter().map(ToString::to_string))
    };
    assert_eq!(changed("Tiled", "Repeated"), crate::NONE);
    assert_eq!(changed("0.5", "0.25"), ["`roughness` changed from `0.5` to `0.25` in 1 datablock"]);
    assert_eq!(
        changed("wrap", "mirror"),
        ["`diffuse.sampler.u` changed from `wrap` to `mirror` in 1 datablock"]
    );
    assert_eq!(
        changed("detail0\": {", "detail0\": { \"roughness\": 1,"),
        ["`roughness 1` was added in 1 hlms"]
    );
    assert_eq!(
        changed("true", "true,"),
        ["OGRE may fail to load 1 datablock, because a script now causes `invalid-json`"]
    );
}

#[test]
fn explain_names_the_line_of_each_key() {
    let told =
        project(&[(JSON_FILE, BRICK), ("a.particle", "particle_system P { material Brick }")]);
    let told = told.explain("Brick")[0].to_string();
    for (setting, line) in [
        ("hlms Brick pbs", 4),
        ("depth_write off", 3),
        ("cull_mode none", 9),
        ("roughness 0.5", 6),
        ("diffuse_map brick.png", 7),
        ("diffuse.sampler.u wrap", 2),
        ("normal.alias Wall", 8),
    ] {
        let shown = told.lines().find(|shown| shown.trim_start().starts_with(setting));
        assert!(
            shown.is_some_and(|shown| shown.ends_with(&format!(".json:{line}"))),
            "{setting}: {told}"
        );
    }
    assert!(told.contains("`P`, at a.particle:1") && !told.contains("specular"), "{told}");
}

#[test]
fn renaming_an_image_leaves_its_alias_and_reaches_other_types() {
    let compiler = project(&[(JSON_FILE, BRICK), ("brick.png", IMAGE), ("clay.png", IMAGE)]);
    let revision = compiler.rename("texture".parse().unwrap(), "brick.png", "clay.png").unwrap();
    assert_eq!(revised(&revision, JSON_FILE, BRICK), BRICK.replace("brick.png", "clay.png"));
}

#[test]
fn a_new_name_is_escaped_and_must_be_free() {
    let (compiler, kind) = (project(&[(JSON_FILE, BRICK)]), "datablock".parse().unwrap());
    let revision = compiler.rename(kind, "Brick", "Old \"Brick\"").unwrap();
    assert_eq!(revised(&revision, JSON_FILE, BRICK), BRICK.replace("Brick", r#"Old \"Brick\""#));
    assert!(compiler.rename(kind, "Brick", "Hill").is_err());
    assert!(compiler.rename(kind, "Hill", "Slope").is_ok());
}

#[test]
fn a_datablock_that_nothing_names_is_unused_unless_a_file_cannot_be_read() {
    let unused = |other: &str| {
        let files = [(JSON_FILE, BRICK), ("b.material.json", other), ("old.png", IMAGE)];
        let found = UnusedSearch::default().materials(true).run(&project(&files).compile());
        Vec::from_iter(found.list().iter().map(|unused| unused.name().to_owned()))
    };
    assert_eq!(unused("{}"), ["Brick", "Hill", "old.png"]);
    assert_eq!(unused("{"), crate::NONE);
}

#[test]
fn a_flat_script_says_what_it_cannot_hold() {
    let json = r#"{ "pbs": { "Glass": { "brdf": "cook_torrance", "diffuse_map": "ignored.png",
        "transparency": { "mode": "Refractive" } } } }"#;
    let (script, warnings) = write::script(compile_json(json).definitions(), Dialect::Next);
    assert_eq!(script, "hlms Glass pbs\n{\n    depth_write off\n}\n");
    assert_eq!(
        Vec::from_iter(warnings.iter().map(|warning| warning.message())),
        ["a script for Ogre-Next cannot express `brdf`, `transparency_mode refractive` of the \
          datablock `Glass`"]
    );
}

//! The commands `export` and `sdf`.

use std::fs;
use std::process::Command;

use pretty_assertions::assert_eq;

use crate::exporting::{OPAQUE, Project, material};

#[derive(Debug, PartialEq)]
struct Run {
    code: i32,
    out: String,
}

fn run(project: &Project, arguments: &str) -> Run {
    let output = Command::new(env!("CARGO_BIN_EXE_ogre-script"))
        .args(arguments.split(' '))
        .current_dir(project.path(""))
        .env_remove("GAZEBO_MODEL_PATH")
        .env("GAZEBO_RESOURCE_PATH", project.path("stock"))
        .output()
        .unwrap();
    Run { code: output.status.code().unwrap(), out: String::from_utf8(output.stdout).unwrap() }
}

fn read(project: &Project, name: &str) -> String {
    fs::read_to_string(project.path(name)).unwrap()
}

#[test]
fn export_writes_the_document_its_images_and_a_depfile() {
    let project = Project::of_pass("texture_unit {; texture t.tga; }").with_image("t.tga", OPAQUE);
    assert_eq!(run(&project, "export --to mtl -o out/m.mtl --depfile out/m.d m.material").code, 0);
    assert_eq!(read(&project, "out/m.mtl").lines().last(), Some("map_Kd t.png"));
    assert_eq!(image::open(project.path("out/t.png")).unwrap().to_rgba8()[(0, 0)].0, OPAQUE);
    let depfile = read(&project, "out/m.d");
    assert!(depfile.contains("m.material") && depfile.contains("t.tga"), "{depfile}");
}

#[test]
fn errors_do_not_stop_an_export() {
    let project = Project::of_pass("diffuse 1 0 0; lighting maybe");
    assert_eq!(run(&project, "export --to mtl -o m.mtl .").code, 1);
    assert!(read(&project, "m.mtl").contains("Kd 1 0 0"));
}

#[test]
fn exit_codes_tell_losses_from_misuse() {
    let project = Project::of_pass("depth_bias 1; texture_unit {; texture a.png; }");
    for (arguments, code) in [
        ("export --to gltf -o m.gltf .", 0),
        ("export --into m.gltf -o m.gltf .", 0),
        ("export --to gltf -o m.gltf --deny lost-setting .", 1),
        ("export --to gltf -o m.material .", 2),
        ("export --to gltf -o a.png .", 2),
        ("export --to mtl --into m.gltf -o m.mtl .", 2),
        ("export --into absent.gltf -o m.gltf .", 2),
        ("export --to mtl --embed -o m.mtl .", 2),
        ("export --into m.gltf --preview -o m.gltf .", 2),
        ("sdf absent.sdf", 2),
    ] {
        assert_eq!(run(&project, arguments).code, code, "{arguments}");
    }
}

#[test]
fn sdf_prints_a_diff_until_it_is_told_to_write() {
    let model = "<sdf version='1.6'>\n<material>\n<script><name>Gazebo/Red</name></script>\n\
        </material></sdf>\n";
    let project = Project::new()
        .with(
            "stock/media/materials/scripts/gazebo.material",
            material("Gazebo/Red", "ambient 1 0 0; diffuse 1 0 0"),
        )
        .with("model.sdf", model);
    let diff = "\
--- model.sdf
+++ model.sdf
@@ -1,4 +1,6 @@
 <sdf version='1.6'>
+<!-- Converted for gz-sim by ogre-script. Keep this, or it is converted again. -->
 <material>
-<script><name>Gazebo/Red</name></script>
+<ambient>1 0 0 1</ambient>
+<diffuse>1 0 0 1</diffuse>
 </material></sdf>
";
    assert_eq!(run(&project, "sdf model.sdf"), Run { code: 0, out: diff.to_owned() });
    assert_eq!(read(&project, "model.sdf"), model);
    assert_eq!(run(&project, "sdf --in-place model.sdf"), Run { code: 0, out: String::new() });
    assert!(read(&project, "model.sdf").contains("<diffuse>1 0 0 1</diffuse>"));
    assert_eq!(run(&project, "sdf model.sdf"), Run { code: 0, out: String::new() });
}

#[test]
fn sdf_takes_a_folder_and_gives_its_summary_as_json() {
    let using =
        |name| format!("<sdf><material><script><name>{name}</name></script></material></sdf>");
    let project = Project::new().with("a/a.sdf", using("Gazebo/Red"));
    assert_eq!(run(&project, "sdf .").code, 0);
    let project = project.with("b.world", using("Tartan"));
    let Run { code, out } = run(&project, "sdf --in-place --format json .");
    let report: serde_json::Value = serde_json::from_str(&out).unwrap();
    let left = serde_json::json!({
        "file": "b.world", "line": 1, "material": "Tartan", "reason": "no script file defines it",
    });
    let expected = serde_json::json!([
        { "path": "a/a.sdf", "converted": 1, "adjusted": 0, "approximated": [], "left": [] },
        { "path": "b.world", "converted": 0, "adjusted": 0, "approximated": [], "left": [left] },
    ]);
    assert_eq!((code, &report["models"], &report["version"]), (1, &expected, &1.into()));
    assert!(!read(&project, "a/a.sdf").contains("<script>"));
}

#[test]
fn only_the_scripts_that_a_model_uses_can_fail_its_filling() {
    let model = r#"{"asset":{"version":"2.0"},"materials":[{"name":"M"}]}"#;
    let broken = "abstract material Base { receive_shadows maybe }\nmaterial Other : Base { }\n";
    for (own, code) in [("material M { }", 0), ("material M : Base { }", 1)] {
        let project =
            Project::new().with("m.material", [broken, own].concat()).with("m.gltf", model);
        assert_eq!(run(&project, "export --into m.gltf -o new.gltf .").code, code, "{own}");
    }
}

#[test]
fn export_writes_datablocks_and_never_over_one_that_it_has_read() {
    let project = Project::of_pass("diffuse 1 0 0");
    assert_eq!(run(&project, "export . -o out/all.material.json").code, 0);
    assert_eq!(run(&project, "export . -o out/all.material.json --embed").code, 2);
    let written = read(&project, "out/all.material.json");
    let flat = run(&project, "compile out/all.material.json --dialect next");
    assert!(flat.code == 0 && flat.out.contains("diffuse 1 0 0"), "{flat:?}");
    assert_eq!(run(&project, "export out --dialect next -o out/all.material.json").code, 2);
    assert_eq!(read(&project, "out/all.material.json"), written);
}

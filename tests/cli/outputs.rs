//! What an output may replace, and what every command tells.

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::{Project, finish};

const MODEL: &str = r#"{"asset":{"version":"2.0"},"meshes":[{"primitives":[]}]}"#;

const FILES: [(&str, &str); 13] = [
    ("d/a.material", "import * from base.txt\nmaterial A : Base { }"),
    ("d/base.txt", "abstract material Base { }"),
    ("d/SKIPPED.MATERIAL", "material S { }"),
    ("d/unused.png", "image"),
    ("d/.old/unused.png", "image"),
    ("d/gl/unused.frag", "shader"),
    ("d/cart.mesh", "mesh"),
    ("d/cart.mesh.xml", "mesh"),
    ("d/ship.gltf", MODEL),
    ("other/b.material", "material B { }"),
    ("other/b.png", "image"),
    ("r.cfg", "[A]\nFileSystem=./d\n[B]\nFileSystem=./other"),
    ("report.txt", "an earlier run's"),
];

#[test]
fn no_output_replaces_a_file_of_the_project() {
    let project = Project::new(&FILES);
    for (victim, text) in &FILES[..FILES.len() - 1] {
        for command in [
            format!("resolve r.cfg --group A -o {victim}"),
            format!("deps d -I r.cfg -o new.txt --depfile ./{victim}"),
            format!("export d other -I r.cfg -o new/new.mtl --depfile d/../{victim}"),
        ] {
            assert_eq!(project.run(&command).code, 2, "{command}");
            assert_eq!(project.read(victim), *text);
            assert!(
                !project.path().join("new.txt").exists() && !project.path().join("new").exists()
            );
        }
    }
    assert_eq!(project.run("export d -o d/ship.gltf").code, 2);
    assert_eq!(project.run("check d -o same --depfile ./same").code, 2);
}

#[test]
fn an_earlier_runs_own_output_is_replaced() {
    let project = Project::new(&FILES);
    for command in [
        "check d -o report.txt --allow unusable-mesh",
        "check d -o d/report.txt --depfile d/report.d --allow unusable-mesh",
        "compile d/a.material -o flat.material",
        "compile other -o other/.cache.material",
        "export d -o d/out.gltf",
        "export d --into d/ship.gltf -o d/painted.gltf",
        "export d --into d/ship.gltf -o d/ship.gltf",
    ] {
        assert_eq!([project.run(command).code, project.run(command).code], [0, 0], "{command}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_stream_is_written_where_it_stands() {
    let project = Project::new(&[("a.material", "material A { }")]);
    let script = format!("echo first; '{}' compile . -o /dev/stdout; echo last", crate::BINARY);
    let log = std::fs::File::create(project.path().join("log")).unwrap();
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &script]).current_dir(project.path()).stdout(log).status().unwrap();
    assert_eq!(project.read("log"), "first\nmaterial A\n{\n}\nlast\n");
    assert_eq!(project.run("compile . -o /dev/full --depfile d").code, 2);
    assert!(!project.path().join("d").exists());
}

#[cfg(not(windows))]
#[test]
fn every_command_tells_of_a_script_that_ogre_skips() {
    let model = "<sdf version='1.6'><material><script><uri>file://d</uri><name>Gazebo/Red</name>\
        </script></material></sdf>";
    let project = Project::new(&[FILES[2], ("m.sdf", model)]);
    for command in ["check d", "resolve d", "deps d", "fmt d", "export d -o o.mtl", "sdf m.sdf"] {
        let run = project.run(command);
        assert!((run.out + &run.err).contains("SKIPPED.MATERIAL"), "{command}");
    }
}

#[test]
fn standard_input_past_the_limit_is_refused_and_none_of_it_is_printed() {
    let project = Project::new(&[]);
    let run = finish(&mut project.command("fmt - --limit file-size=10"), "material Wall { }");
    assert_eq!((run.code, run.out.as_str(), run.err.contains("limit-exceeded")), (1, "", true));
}

#[test]
fn an_inherited_node_has_its_file_in_json() {
    let project = Project::new(&[
        ("base.inc", "\nabstract material Base { technique { } }"),
        ("a.material", "import * from base.inc\nmaterial A : Base { technique Own { } }"),
    ]);
    let json = project.run("resolve . --format json").json();
    let children = json["files"][0]["nodes"][0]["children"].as_array().unwrap();
    let files: Vec<_> = children.iter().map(|child| child.get("file")).collect();
    assert_eq!(files, [Some(&json!("base.inc")), None]);
}

#[test]
fn json_has_a_bare_replacement_character_unless_the_encoding_is_named() {
    let project = Project::new(&[]);
    std::fs::write(project.path().join("a.material"), b"material caf\xe9 { }").unwrap();
    std::fs::write(project.path().join("r.cfg"), b"[G\xe9]\nFileSystem=.").unwrap();
    let name = |options| project.run(&format!("compile r.cfg --format json {options}")).json();
    assert_eq!(name("")["materials"][0]["name"], "caf\u{fffd}");
    assert_eq!(name("--encoding latin1 --group Gé")["materials"][0]["name"], "café");
}

#[cfg(unix)]
#[test]
fn a_subfolder_that_cannot_be_listed_matters_only_where_it_is_a_location() {
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    let project = Project::new(&[("r.cfg", "FileSystem=./a"), ("a/locked/notes", "")]);
    let set_mode = |name: &str, mode| {
        std::fs::set_permissions(project.path().join(name), PermissionsExt::from_mode(mode))
            .unwrap()
    };
    set_mode("", 0o755);
    set_mode("a/locked", 0);
    // Root can list anything, so it runs a copy of the program as another user.
    let is_root = project.path().join("a/locked").read_dir().is_ok();
    let copy = project.path().join("program");
    assert!(Command::new("cp").arg(crate::BINARY).arg(&copy).status().unwrap().success());
    let codes = ["r.cfg", "a"].map(|path| {
        let mut command = Command::new(&copy);
        if is_root {
            command.uid(65534);
        }
        finish(command.args(["check", path]).current_dir(project.path()), "").code
    });
    set_mode("a/locked", 0o755);
    assert_eq!(codes, [0, 1]);
}

#[test]
fn a_json_material_of_the_project_is_not_replaced_in_any_dialect() {
    let project = Project::new(&[("m/a.material", "material A { }"), ("m/a.material.json", "{}")]);
    assert_eq!(project.run("export m -o m/a.material.json").code, 2);
    assert_eq!(project.read("m/a.material.json"), "{}");
}

#[test]
fn a_model_keeps_its_path_and_replaces_only_our_own() {
    let theirs = r#"{"meshes": [{"primitives": []}]}"#;
    let settings = ("ogre-script.toml", "paths = ['a', 'b']");
    let project = Project::new(&[settings, ("a/a.material", "material A { }")]);
    for name in ["a/m.mesh", "b/m.mesh"] {
        project.write(name, include_bytes!("../../examples/harbour/jetty.mesh"));
    }
    project.run("export --models b -o out");
    assert!(project.files().keys().filter(|name| name.starts_with("out/")).eq(["out/m-2.glb"]));
    project.write("out/m.glb", theirs);
    assert_ne!(project.run("export --models -o out").code, 0);
    assert_eq!(project.read("out/m.glb"), theirs);
}

#[test]
fn the_library_writes_the_json_of_check() {
    let project = Project::new(&[("a.material", "material A { slip on }")]);
    let (checked, mut json) =
        (ogre_script::Compiler::open(project.path()).unwrap().check(), Vec::new());
    ogre_script::json::write_check(&mut json, &checked).unwrap();
    let json: serde_json::Value = serde_json::from_slice(&json).unwrap();
    assert_eq!(json["diagnostics"][0]["code"], "unknown-property");
}

#[cfg(unix)]
#[test]
fn a_mesh_or_a_skeleton_behind_a_link_out_of_the_project_is_not_exported() {
    let project = Project::new(&[("m/a.material", "material A { }")]);
    project.write("m/beacon.mesh", include_bytes!("../../examples/harbour/beacon.mesh"));
    project.write("x/beacon.skeleton", include_bytes!("../../examples/harbour/beacon.skeleton"));
    project.write("x/jetty.mesh", include_bytes!("../../examples/harbour/jetty.mesh"));
    for name in ["beacon.skeleton", "jetty.mesh"] {
        project.link(&format!("m/{name}"), &format!("../x/{name}"));
    }
    let has_skin = || {
        let model = std::fs::read(project.path().join("out/beacon.glb")).unwrap();
        String::from_utf8_lossy(&model).contains("\"skins\"")
    };
    let run = project.run("export --models m -o out");
    assert_eq!(
        (run.code, run.err.matches("points outside the project").count()),
        (1, 2),
        "{run:?}"
    );
    assert!(!has_skin() && !project.path().join("out/jetty.glb").exists());
    project.run("export --models m -I x -o out");
    assert!(has_skin());
}

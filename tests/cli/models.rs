//! `export` of meshes and scenes.

use std::io::Write;

use crate::mesh::Mesh;
use crate::{IMAGE, Project, showing};

fn game() -> Project {
    let script = showing("Wood", "wood.ppm") + "material Other { receive_shadows maybe }";
    let project = Project::new(&[("media/a.material", &script), ("media/wood.ppm", IMAGE)]);
    project.write("media/props/crate.mesh", Mesh::new(&["Wood"]).bytes());
    project
}

#[test]
fn a_model_is_named_by_its_path_by_its_name_or_within_a_zip() {
    let project = game();
    let mut archive =
        zip::ZipWriter::new(std::fs::File::create(project.path().join("mod.zip")).unwrap());
    archive.start_file("in/crate.mesh", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(&Mesh::new(&["Wood"]).bytes()).unwrap();
    archive.finish().unwrap();
    let mut results = Vec::new();
    for model in ["media/props/crate.mesh", "crate.mesh", "mod.zip/in/crate.mesh"] {
        let run = project.run(&format!("export {model} media --allow lost-setting -o out/a.glb"));
        assert_eq!((run.code, &*run.err), (0, "wrote crate.mesh with 1 material to out/a.glb\n"));
        results.push(std::fs::read(project.path().join("out/a.glb")).unwrap());
    }
    assert!(results[0].windows(4).any(|bytes| bytes == b"\x89PNG"));
    assert!(results.iter().all(|bytes| *bytes == results[0]));
}

#[test]
fn the_project_file_supplies_the_materials_and_their_errors() {
    let project = game();
    project.write("ogre-script.toml", "paths = ['media']");
    project.write("media/a.material", "material Wood { receive_shadows maybe }");
    let run = project.run("export media/props/crate.mesh -o a.gltf --depfile a.d");
    assert!(run.code == 1 && run.err.starts_with("error[invalid-value]"), "{run:?}");
    assert!(project.read("a.gltf").contains("Wood") && project.read("a.d").contains("crate.mesh"));
}

#[test]
fn a_name_that_may_be_missing_is_not_reported() {
    let project = game();
    project.write("media/sign.mesh", Mesh::new(&["rtt_Text"]).bytes());
    let strict = "export sign.mesh media --deny unmatched-material -o a.glb";
    assert_eq!(project.run(strict).code, 1);
    assert_eq!(project.run(&format!("{strict} --allow-missing rtt_*")).code, 0);
}

#[test]
fn a_bad_request_writes_nothing_and_says_why() {
    let project = game();
    project.write("media/cut.mesh", &Mesh::new(&["Wood"]).bytes()[..70]);
    let before = project.files();
    for (arguments, reason) in [
        ("media/cut.mesh -o a.glb", "cut.mesh: it is truncated; export it again"),
        ("gone.mesh media -o a.glb", "cannot find gone.mesh"),
        ("media/cut.mesh media/props/crate.mesh -o a.glb", "use --models"),
        ("media/props/crate.mesh -o a.mtl", "can only be exported as glTF"),
        ("media/props/crate.mesh --to gltf -o media/props/crate.mesh", "must not be overwritten"),
        ("--models media -o media/wood.ppm", "must be a folder"),
    ] {
        let run = project.run(&format!("export {arguments}"));
        assert!(run.code == 2 && run.err.contains(reason), "{arguments}: {run:?}");
    }
    assert!(project.files() == before);
}

#[test]
fn every_mesh_is_written_after_a_bad_one() {
    let project = game();
    project.write("media/cut.mesh", &Mesh::new(&["Wood"]).bytes()[..70]);
    let run = project.run("export --models media --allow lost-setting -o out");
    assert!(run.code == 1 && run.err.starts_with("error[unusable-mesh]"), "{run:?}");
    assert!(run.err.ends_with("1 error, 0 warnings\nwrote 1 of 2 meshes to out\n"), "{run:?}");
    project.run("export media/props/crate.mesh media -o alone.glb");
    let read = |name| std::fs::read(project.path().join(name)).unwrap();
    assert!(read("out/props/crate.glb") == read("alone.glb"));
}

#[test]
fn an_earlier_export_is_replaced_but_a_model_of_the_users_own_is_not() {
    let project = game();
    let own = r#"{"asset": {"version": "2.0"}, "meshes": [{"primitives": []}]}"#;
    project.write("media/barrel.mesh", Mesh::new(&["Wood"]).bytes());
    project.write("media/barrel.glb", own);
    for _ in 0..2 {
        let run = project.run("export --models media -o media");
        assert!(run.code == 2 && run.err.contains("wrote 1 of 2 meshes"), "{run:?}");
        assert_eq!(project.run("export crate.mesh media -o media/props/crate.glb").code, 0);
    }
    assert_eq!(project.run("export barrel.mesh media -o media/barrel.glb").code, 2);
    assert_eq!(project.read("media/barrel.glb"), own);
}

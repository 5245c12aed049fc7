//! `check --of`.

use pretty_assertions::assert_eq;

use crate::causes::places;
use crate::{Project, showing};

fn harbour() -> Project {
    let script = showing("Other", "gone.png")
        + &showing("Hull", "gone.png")
        + "material Base { shiny on }\nmaterial Sail : Base { }\nmaterial Idle { dull on }\n";
    let mesh = r#"<mesh><submeshes><submesh material="Hull"/></submeshes></mesh>"#;
    Project::new(&[
        ("a.material", &script),
        ("a.particle", "particle_system Wind { material Sail }"),
        ("boat.mesh.xml", mesh),
    ])
}

#[test]
fn only_the_uses_that_a_mesh_needs_are_told() {
    assert_eq!(places(&harbour(), ". --of boat.mesh.xml"), ["missing-file a.material:2"]);
}

#[test]
fn a_definition_needs_what_it_names_and_their_bases() {
    assert_eq!(places(&harbour(), ". --of Wind"), ["unknown-property a.material:3"]);
}

#[test]
fn it_can_be_repeated() {
    assert_eq!(
        places(&harbour(), ". --of Hull --of Idle"),
        ["missing-file a.material:2", "unknown-property a.material:5"]
    );
}

#[test]
fn a_sound_definition_passes_in_a_faulty_project() {
    let project = harbour();
    project.write("b.material", "material Sound { }");
    assert_eq!((project.run("check . --of Sound").code, project.run("check .").code), (0, 1));
}

#[test]
fn a_failed_import_of_its_script_is_told() {
    let project = harbour();
    project.write("b.material", "import * from \"gone.material\"\nmaterial B { }");
    assert_eq!(places(&project, ". --of B"), ["import-not-found b.material:1"]);
}

#[test]
fn a_name_of_nothing_is_misuse() {
    let run = harbour().run("check . --of Hul");
    assert_eq!(run.code, 2);
    assert!(run.err.contains("called `Hul`; did you mean `Hull`?"), "{run:?}");
}

#[test]
fn a_scene_needs_what_its_meshes_need() {
    let project = harbour();
    let nodes = r#"<nodes><node><entity meshFile="boat.mesh.xml"/></node></nodes>"#;
    project.write("bay.scene", format!("<scene formatVersion=\"1.1\">{nodes}</scene>"));
    assert_eq!(places(&project, ". --of bay.scene"), ["missing-file a.material:2"]);
}

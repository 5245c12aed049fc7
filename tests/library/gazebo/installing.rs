//! Where new images go, and whether gz-sim finds them wherever the project is installed.

use std::fs;

use ogre_script::export::{Export, SdfConverter};
use pretty_assertions::assert_eq;

use super::{element, projects, script, sdf};
use crate::exporting::{OPAQUE, Project, material, messages};

fn package() -> Project {
    Project::new()
        .with("package.xml", "<package><name>yard</name></package>")
        .with(
            "media/materials/scripts/a.material",
            material("A", "texture_unit {; texture t.png; }"),
        )
        .with_image("media/materials/textures/t.png", OPAQUE)
}

fn using(root: &str) -> String {
    sdf("1.6", &format!("<{root}><material>{}</material></{root}>", script("A")))
}

fn convert(project: &Project, name: &str) -> Export {
    SdfConverter::default().convert(project.path(name)).unwrap()
}

/// The URI of the new image, without its file name.
fn folder(export: &Export) -> &str {
    element(export, "albedo_map").unwrap().trim_end_matches(|letter| letter != '/')
}

#[test]
fn only_a_world_that_is_loaded_from_its_place_has_a_relative_path() {
    for (name, root, expected) in [
        ("worlds/a.world", "world", "materials/textures/"),
        ("worlds/a.world.xacro", "world", "model://yard/worlds/materials/textures/"),
        ("worlds/a.world.jinja", "world", "model://yard/worlds/materials/textures/"),
        ("models/deck/deck.xacro", "world", "model://deck/materials/textures/"),
        ("models/boats/punt/model.sdf", "model", "model://boats/punt/materials/textures/"),
        ("models/a${b}/model.sdf", "model", "materials/textures/"),
    ] {
        let manifests =
            ["deck", "boats/punt", "a${b}"].map(|model| format!("models/{model}/model.config"));
        let project =
            manifests.iter().fold(package(), |project, name| project.with(name, "<model/>"));
        assert_eq!(folder(&convert(&project.with(name, using(root)), name)), expected, "{name}");
    }
}

#[test]
fn a_model_goes_by_the_name_that_its_world_includes_it_by() {
    let world = sdf("1.6", "<world><include><uri>model://boats/punt</uri></include></world>");
    let project = package()
        .with("boats/punt/model.config", "<model/>")
        .with("boats/punt/model.sdf", using("model"))
        .with("a.world", world);
    _ = projects::convert(&project, "");
    let model = fs::read_to_string(project.path("boats/punt/model.sdf")).unwrap();
    assert!(model.contains("model://boats/punt/materials/"), "{model}");
}

#[test]
fn a_python_package_gets_its_images_where_its_setup_installs_from() {
    for (patterns, expected, warnings) in [
        ("glob('worlds/*')", "", 0),
        (
            "glob(os.path.join('worlds', '*.world')), glob(\"media/materials/textures/*.png\")",
            "../media/materials/textures/",
            0,
        ),
        ("glob('worlds/*.world')", "", 1),
    ] {
        let project = package().with("setup.py", patterns).with("worlds/a.world", using("world"));
        let export = convert(&project, "worlds/a.world");
        assert_eq!((folder(&export), messages(&export).len()), (expected, warnings), "{patterns}");
    }
}

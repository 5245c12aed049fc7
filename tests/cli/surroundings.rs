//! Files around a project that name its definitions, or that it must not change.

use pretty_assertions::assert_eq;

use crate::mesh::Mesh;
use crate::{IMAGE, Project};

const ROCK: &str = "material Rock { }\n";

#[test]
fn an_inner_project_sees_the_outer_one_that_loads_it() {
    let project = Project::new(&[
        ("ogre-script.toml", ""),
        ("dlc/ogre-script.toml", ""),
        ("dlc/a.material", ROCK),
    ]);
    project.write("r.mesh", Mesh::new(&["Rock"]).bytes());
    assert_eq!(project.run("rename material Rock Stone dlc --in-place").code, 1);
}

#[test]
fn a_stray_namesake_does_not_excuse_a_use() {
    let project = Project::new(&[
        ("ogre-script.toml", "exclude = ['vendor']"),
        ("a.material", ROCK),
        ("vendor/h.material", "import Rock from \"a.material\"\nmaterial H : Rock { }"),
        ("vendor/old/z.material", ROCK),
    ]);
    assert_eq!(project.run("rename material Rock Stone --in-place").code, 1);
}

#[test]
fn a_location_outside_the_project_is_changed_only_if_it_is_named() {
    let project = Project::new(&[
        ("game/ogre-script.toml", "paths = ['resources.cfg']"),
        ("game/resources.cfg", "[General]\nFileSystem=../sdk\n"),
        ("sdk/a.material", ROCK),
    ]);
    project.run("fmt --config game/ogre-script.toml");
    assert_eq!(project.read("sdk/a.material"), ROCK);
    project.run("fmt --config game/ogre-script.toml sdk");
    assert_ne!(project.read("sdk/a.material"), ROCK);
}

#[test]
fn a_gazebo_model_is_searched_whole() {
    let project = Project::new(&[
        ("m/model.config", ""),
        ("m/model.sdf", "<name>Rock</name>"),
        ("m/materials/scripts/a.material", ROCK),
    ]);
    assert!(
        project.run("rename material Rock Stone m/materials/scripts").err.contains("model.sdf")
    );
}

#[test]
fn naming_its_folder_loads_a_script_that_git_ignores() {
    let project = Project::new(&[
        (".git/HEAD", ""),
        (".gitignore", "gen_*"),
        ("ogre-script.toml", ""),
        ("s/a.material", ROCK),
        ("s/gen_b.material", "material {"),
    ]);
    assert_eq!((project.run("check").code, project.run("check s").code), (0, 1));
}

#[test]
fn a_name_in_utf_16_counts_as_a_use() {
    let project = Project::new(&[("a.material", ROCK), ("logo.ppm", IMAGE), ("spare.ppm", IMAGE)]);
    project.write(
        "game.dll",
        Vec::from_iter("\0\0logo.ppm".encode_utf16().flat_map(u16::to_le_bytes)),
    );
    let list = project.run("deps . --unused").out;
    assert_eq!((list.contains("spare.ppm"), list.contains("logo.ppm")), (true, false));
}

//! `pack`, and the lists of `deps` that packages are made from by hand.

use std::io::Read;

use pretty_assertions::assert_eq;

use crate::mesh::Mesh;
use crate::{IMAGE, Project, showing};

const SCENE: &str = "<scene formatVersion='1.1'><nodes><node name='barrel'>\
    <entity meshFile='crate.mesh'/></node></nodes></scene>";

fn yard() -> Project {
    let project = Project::new(&[
        ("m/props.material", &(showing("Crate", "wood.ppm") + &showing("Lamp", "lamp.ppm"))),
        ("m/sky.material", &showing("Sky", "sky.ppm")),
        ("m/images/wood.ppm", IMAGE),
        ("m/images/lamp.ppm", IMAGE),
        ("m/images/sky.ppm", IMAGE),
        ("m/yard.scene", SCENE),
    ]);
    let far = vec!["crate_far.mesh".to_owned()];
    project.write("m/crate.mesh", Mesh { lod_meshes: far, ..Mesh::new(&["Crate"]) }.bytes());
    project.write("m/crate_far.mesh", Mesh::new(&["Crate"]).bytes());
    project
}

fn members(project: &Project, name: &str) -> Vec<(Vec<u8>, Vec<u8>)> {
    let file = std::fs::File::open(project.path().join(name)).unwrap();
    let mut zip = zip::ZipArchive::new(file).unwrap();
    let indices = 0..zip.len();
    let read = |index| {
        let (mut member, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        member.read_to_end(&mut bytes).unwrap();
        (member.name_raw().to_vec(), bytes)
    };
    indices.map(read).collect()
}

fn names_in(project: &Project, zip: &str) -> Vec<String> {
    members(project, zip).into_iter().map(|(name, _)| String::from_utf8(name).unwrap()).collect()
}

#[test]
fn a_zip_and_a_folder_have_the_same_files_and_check_clean() {
    let project = yard();
    for output in ["out/yard.zip", "out/yard"] {
        let run = project.run(&format!("pack m --of yard.scene -o {output}"));
        assert_eq!((run.code, run.err), (0, format!("wrote 5 files to {output}\n")));
        assert_eq!(project.run(&format!("check --deny warnings {output}")).code, 0);
    }
    let expected = ["crate.mesh", "crate_far.mesh", "props.material", "wood.ppm", "yard.scene"];
    assert_eq!(names_in(&project, "out/yard.zip"), expected);
    for (name, (_, bytes)) in expected.iter().zip(members(&project, "out/yard.zip")) {
        assert_eq!(std::fs::read(project.path().join("out/yard").join(name)).unwrap(), bytes);
    }
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    let (one, other) = (yard(), yard());
    one.run("pack m --of crate.mesh --of Sky -o a.zip --depfile a.d");
    other.run("pack m --of Sky --of m/crate.mesh --of Sky -o b.zip -j 1");
    other.run("pack b.zip --of Sky --of crate.mesh -o c.zip");
    assert_eq!(one.files()["a.zip"], other.files()["b.zip"]);
    assert_eq!(one.files()["a.zip"], other.files()["c.zip"]);
    assert!(one.read("a.d").contains("wood.ppm") && !one.read("a.d").contains("lamp.ppm"));
}

#[test]
fn nothing_is_written_if_something_is_missing() {
    let project = yard();
    project.write("m/props.material", showing("Crate", "wod.ppm"));
    project.write("a.zip", "an earlier package");
    let before = project.files();
    for output in ["a.zip", "folder"] {
        let run = project.run(&format!("pack m --of crate.mesh -o {output}"));
        assert_eq!(run.code, 1);
        assert!(run.err.contains("m/props.material:1:") && run.err.contains("`wood.ppm`?"));
    }
    assert_eq!(project.run("pack m --of Nobody -o a.zip").code, 2);
    assert_eq!(project.files(), before);
    assert!(!project.path().join("folder").exists());
}

#[test]
fn a_zip_that_holds_someone_s_work_is_not_replaced() {
    let project = yard();
    assert_eq!(project.run("pack m --of Sky -o mod.zip").code, 0);
    let mut file = std::fs::File::options();
    let file = file.read(true).write(true).open(project.path().join("mod.zip")).unwrap();
    let mut zip = zip::ZipWriter::new_append(file).unwrap();
    zip.start_file("LICENSE", zip::write::SimpleFileOptions::default()).unwrap();
    zip.finish().unwrap();
    project.write("other.zip", "PK\x03\x04, and the rest of someone's archive");
    let before = project.files();
    for output in ["mod.zip", "other.zip"] {
        let run = project.run(&format!("pack m --of Sky -o {output}"));
        assert!(run.code == 2 && run.err.contains("would be lost"), "{run:?}");
    }
    assert_eq!(project.files(), before);
}

#[test]
fn another_command_does_not_write_over_a_package_in_the_project() {
    let project = yard();
    assert_eq!(project.run("pack m --of Sky -o m/mod.zip").code, 0);
    let before = project.files();
    let run = project.run("compile m -o m/mod.zip");
    assert!(run.code == 2 && run.err.contains("it is an archive of the project"), "{run:?}");
    assert_eq!(project.files(), before);
}

#[test]
fn only_an_earlier_zip_of_our_own_is_written_over() {
    let project = yard();
    assert_eq!(project.run("pack m --of Sky -o out").code, 0);
    project.write("m/sky.material", showing("Sky", "sky.ppm") + "// new\n" + &showing("B", "b"));
    for output in ["out", "m.zip", "m/own.zip", "m/own.zip"] {
        assert_eq!(project.run(&format!("pack m --of Sky -o {output}")).code, 0, "{output}");
    }

    project.write("m/images/sky.ppm", "P6 1 1 255 bgr");
    project.write("m/base.zip", "PK\x03\x04, and the rest of someone's archive");
    project.write("mine/sky.material", "material Mine { }");
    let before = project.files();
    for arguments in [
        "m --of Sky -o out",
        "m --of Sky -o m/base.zip",
        "m --of Lamp -o out",
        "m --of Sky -o mine",
        "m --of Sky -o m",
        "out --of Sky -o out",
        "m.zip --of Sky -o m.zip",
    ] {
        assert_eq!(project.run(&format!("pack {arguments}")).code, 2, "{arguments}");
    }
    assert_eq!(project.files(), before);
    assert!(project.run("pack m --of Sky -o m/out").err.contains("within the project"));
}

#[test]
fn a_mod_within_its_game_leaves_the_game_out() {
    let project = yard();
    project.write("m/mod/van.material", showing("Van", "sky.ppm") + &showing("Bus", "bus.ppm"));
    project.write("m/mod/van.mesh", Mesh::new(&["Van", "Crate"]).bytes());
    assert_eq!(project.run("pack m/mod -I m --of van.mesh -o van.zip").code, 0);
    assert_eq!(names_in(&project, "van.zip"), ["van.material", "van.mesh"]);
}

#[test]
#[cfg(unix)]
fn a_file_outside_the_project_is_not_shipped() {
    let project = Project::new(&[("m/a.material", &showing("A", "x.ppm")), ("x.ppm", IMAGE)]);
    project.link("m/x.ppm", "../x.ppm");
    let run = project.run("pack m --of A -o a.zip");
    assert!(
        run.err.starts_with("error[unpackable-file]") && run.err.contains("1 error"),
        "{run:?}"
    );
}

#[test]
fn two_groups_files_of_one_name_are_refused() {
    let project = Project::new(&[
        ("resources.cfg", "[A]\nFileSystem=./a\n[B]\nFileSystem=./b\n"),
        ("a/a.material", &showing("A", "x.ppm")),
        ("a/x.ppm", IMAGE),
        ("b/b.material", &showing("B", "x.ppm")),
        ("b/x.ppm", "P6 1 1 255 bgr"),
    ]);
    let run = project.run("pack resources.cfg --of A --of B -o a.zip");
    assert!(run.code == 1 && run.err.contains("`x.ppm` refers to both"), "{run:?}");
}

#[test]
fn a_mesh_gets_the_material_of_its_own_group() {
    let project = Project::new(&[
        ("resources.cfg", "[A]\nFileSystem=./a\n[B]\nFileSystem=./b\n"),
        ("a/a.material", &showing("Paint", "a.ppm")),
        ("a/a.ppm", IMAGE),
        ("b/b.material", &showing("Paint", "b.ppm")),
    ]);
    project.write("a/van.mesh", Mesh::new(&["Paint"]).bytes());
    assert_eq!(project.run("pack resources.cfg --of van.mesh -o a.zip").code, 0);
    assert_eq!(names_in(&project, "a.zip"), ["a.material", "a.ppm", "van.mesh"]);
}

#[test]
fn names_keep_the_bytes_that_the_scripts_have() {
    let project = Project::new(&[("m/café.ppm", IMAGE)]);
    let script = b"material A { technique { pass { texture_unit { texture caf\xe9.ppm } } } }\n";
    project.write("m/a.material", script);
    assert_eq!(project.run("pack m --encoding latin1 --of A -o a.zip").code, 0);
    let expected: [(&[u8], &[u8]); 2] = [(b"a.material", script), (b"caf\xe9.ppm", IMAGE.as_ref())];
    assert_eq!(
        members(&project, "a.zip"),
        expected.map(|(name, bytes)| (name.into(), bytes.into()))
    );
}

fn listed(project: &Project, arguments: &str, kind: &str) -> Vec<String> {
    let list = project.run(&format!("deps m {arguments}")).out;
    let rows = list.lines().filter_map(|line| line.strip_prefix(kind)?.split('\t').nth(1));
    rows.map(String::from).collect()
}

#[test]
fn deps_lists_all_that_the_listed_scripts_need() {
    let project = yard();
    let images = |arguments| listed(&project, arguments, "texture");
    assert_eq!(images("--of crate.mesh"), ["lamp.ppm", "wood.ppm"]);
    assert_eq!(images("--of crate.mesh --of Sky --exact"), ["sky.ppm", "wood.ppm"]);
    // OGRE also loads a script that is there only to be imported.
    project.write("m/a.material", "import * from sky.material\nmaterial A { }");
    assert_eq!(images("--of A"), ["sky.ppm"]);

    project.write("m/a.overlay", "template container Panel(Frame)\n{\n}\n");
    project.write("m/b.overlay", "Hud\n{\ncontainer Panel(Bar) : Frame\n{\n}\n}\n");
    assert_eq!(listed(&project, "--dialect 1.10 --of Hud", "script"), ["a.overlay", "b.overlay"]);
}

#[test]
fn deps_lists_the_meshes_that_nothing_names() {
    let project = yard();
    for name in ["barrel", "cart", "rock", "wood"] {
        project.write(&format!("m/{name}.mesh"), Mesh::new(&["Crate"]).bytes());
    }
    project.write("m/crate.mesh.xml", "<mesh/>");
    project.write("m/main.cpp", "load(\"cart.mesh\"); load(\"rock\" + ending); f(\"wood.ppm\");");
    assert_eq!(listed(&project, "--unused --meshes", "mesh"), ["barrel.mesh", "wood.mesh"]);
    assert_eq!(listed(&project, "--unused --meshes --keep w*", "mesh"), ["barrel.mesh"]);
    assert!(listed(&project, "--unused", "mesh").is_empty());
    // A mesh that cannot be read may have any other as a level of detail.
    project.write("m/cart.mesh", &Mesh::new(&["Crate"]).bytes()[..60]);
    assert!(listed(&project, "--unused --meshes", "mesh").is_empty());
}

#[test]
fn a_mesh_is_not_packed_without_its_skeleton() {
    let project = yard();
    let skeleton = Some("gone.skeleton".to_owned());
    project.write("m/crate.mesh", Mesh { skeleton, ..Mesh::new(&["Crate"]) }.bytes());
    assert_eq!(project.run("pack m --of crate.mesh -o a.zip").code, 1);
    assert_eq!(project.run("pack m --of crate.mesh -o a.zip --allow-missing *.skeleton").code, 0);
}

#[test]
fn two_files_whose_names_differ_only_in_case_are_refused() {
    let project = yard();
    project.write("m/loud.material", showing("Loud", "SKY.ppm"));
    project.write("m/other/SKY.ppm", "P6 1 1 255 bgr");
    let run = project.run("pack m --of Sky --of Loud -o a.zip");
    assert!(run.code == 1 && run.err.contains("refers to both"), "{run:?}");
}

#[cfg(unix)]
#[test]
fn a_script_behind_a_link_out_of_the_project_is_not_shipped() {
    let project = yard();
    project.write("private/p.material", "material P { }");
    project.link("m/p.material", "../private/p.material");
    let run = project.run("pack m --of P -o a.zip");
    assert!(run.code == 1 && run.err.contains("points outside the project"), "{run:?}");
}

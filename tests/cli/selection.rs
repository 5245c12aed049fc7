//! Which project a command works on, and which of its files it may change.

use pretty_assertions::assert_eq;

use crate::mesh::Mesh;
use crate::{IMAGE, LFS_POINTER, Project, showing};

const BASE: &str = "material Hull { lod_distances 9 }\n";
const HEIR: &str = "import Hull from hull.material\nmaterial Tank : Hull { }\n";
const RENAME: &str = "rename material Hull Body --in-place";

/// The command changes no file and fails, and what it says has this in it.
#[track_caller]
fn assert_refuses(project: &Project, arguments: &str, said: &str) {
    let (before, run) = (project.files(), project.run(arguments));
    assert!(run.code != 0 && run.err.contains(said), "{arguments}: {run:?}");
    assert_eq!(project.files(), before);
}

#[test]
fn a_rename_refuses_and_names_a_file_that_it_may_not_change() {
    for (settings, arguments, reason) in [
        ("", "core", "is not among the given paths"),
        ("exclude = ['tanks']", "", "is excluded"),
        ("paths = ['core']", "", "is not loaded by the project"),
        ("include = ['tanks']", "", "comes from an include path"),
        ("paths = ['r.cfg']", "--group A", "is not loaded by the project"),
    ] {
        for (user, bytes) in [("t.material", HEIR.into()), ("t.mesh", Mesh::new(&["Hull"]).bytes())]
        {
            let project = Project::new(&[
                ("ogre-script.toml", settings),
                ("r.cfg", "[A]\nFileSystem=./core\n[B]\nFileSystem=./tanks"),
                ("core/hull.material", BASE),
            ]);
            project.write(&format!("tanks/{user}"), bytes);
            assert_refuses(
                &project,
                &format!("{RENAME} {arguments}"),
                &format!("{user}, which {reason}"),
            );
        }
    }
}

#[test]
fn a_copy_with_its_own_definition_does_not_stand_in_the_way_of_a_rename() {
    let project = Project::new(&[
        (".git/HEAD", ""),
        (".gitignore", "out/"),
        ("media/hull.material", BASE),
        ("out/media/hull.material", BASE),
        ("out/media/tank.material", HEIR),
    ]);
    assert_eq!(project.run(&format!("{RENAME} .")).code, 0);
    assert!(project.read("media/hull.material").contains("Body"));
    assert_eq!(project.read("out/media/hull.material"), BASE);
}

#[test]
fn a_named_script_is_seen_with_its_folder() {
    let project = Project::new(&[("m/hull.material", BASE), ("m/tanks/t.material", HEIR)]);
    assert_refuses(&project, &format!("{RENAME} m/hull.material"), "t.material");
    project.write("m/t.material", HEIR.replace("Tank", "Van"));
    let compiled = project.run("compile m/t.material");
    assert!(
        compiled.out.starts_with("material Van") && !compiled.out.contains("Tank"),
        "{compiled:?}"
    );
    assert_eq!(
        project.run("export m/t.material -o van.mtl").err.lines().last(),
        Some("wrote 1 material to van.mtl")
    );
}

#[test]
fn a_variable_is_not_renamed_while_an_excluded_heir_sets_it() {
    let project = Project::new(&[
        ("ogre-script.toml", "exclude = ['mods']"),
        ("hull.material", "abstract material Hull { receive_shadows $lit }"),
        ("own.material", "import * from hull.material\nmaterial A : Hull { set $lit on }"),
        ("mods/other.material", "material Other { set $lit on }"),
    ]);
    assert_eq!(project.run("rename variable lit shaded").code, 0);
    project.write("mods/heir.material", HEIR.replace("{ }", "{ set $lit off }"));
    assert_refuses(&project, "rename variable lit shaded --in-place", "heir.material");
}

#[test]
fn a_gap_stops_rename_and_upgrade_until_its_code_is_allowed() {
    for (name, content, code) in [
        ("rock.mesh", LFS_POINTER.as_bytes(), "unusable-mesh"),
        ("rock.mesh", &Mesh::new(&["Rock"]).bytes()[..50], "unusable-mesh"),
        ("rock.material", b"material Roch\xe9 { }", "undecodable-text"),
        ("mod.zip", LFS_POINTER.as_bytes(), "unreadable-file"),
    ] {
        for command in [RENAME, "upgrade --in-place"] {
            let project = Project::new(&[("hull.material", BASE)]);
            project.write(name, content);
            assert_refuses(&project, &format!("{command} ."), name);
            assert_refuses(&project, &format!("{command} . --allow warnings"), code);
            assert_eq!(project.run(&format!("{command} . --allow {code}")).code, 0);
            assert_ne!(project.read("hull.material"), BASE);
        }
    }
}

#[test]
fn an_image_keeps_its_name_until_the_new_file_is_there() {
    let project = Project::new(&[("a.material", &showing("A", "a.png")), ("a.png", IMAGE)]);
    let rename = "rename texture *.png *.ppm . --in-place";
    assert_refuses(&project, rename, "there is no file called `a.ppm`");
    project.write("a.ppm", IMAGE);
    assert_eq!(project.run(rename).code, 0);
    assert_eq!(project.read("a.material"), showing("A", "a.ppm"));
}

#[test]
fn a_rename_points_the_uses_of_a_missing_name_at_a_definition() {
    let project = Project::new(&[("a.material", "material hull { }")]);
    project.write("t.mesh", Mesh::new(&["Hull"]).bytes());
    assert_eq!(project.run("check .").code, 1);
    assert_eq!(project.run("rename material Hull hull . --in-place").code, 0);
    assert_eq!(project.run("check .").code, 0);
}

#[test]
#[cfg(unix)]
fn a_link_into_an_ignored_folder_is_loaded() {
    let files = [(".git/HEAD", ""), (".gitignore", "build/"), ("build/media/hull.material", BASE)];
    let project = Project::new(&files);
    std::os::unix::fs::symlink("build/media", project.path().join("media")).unwrap();
    assert!(project.run("check .").out.contains("checked 1 file "));
}

#[test]
fn an_ignored_file_is_loaded_only_if_it_is_named_but_can_be_an_image() {
    let project = Project::new(&[
        (".git/HEAD", ""),
        (".gitignore", "made/\n*.png"),
        ("media/a.material", &showing("A", "a.png")),
        ("media/art/a.png", IMAGE),
        ("made/deep/b.material", "material B { nonsense 1 }"),
    ]);
    assert_eq!(
        project.run("check .").out,
        "checked 1 file and 1 definition: 0 errors, 0 warnings\n"
    );
    assert_eq!(project.run("check made").code, 1);
    project.write("ogre-script.toml", "");
    assert_eq!(project.run("check").code, 0);
    assert_eq!(project.run("check made/deep/b.material").code, 1);
}

#[test]
fn each_path_is_checked_and_formatted_by_its_own_project_file() {
    let project = Project::new(&[
        ("old/ogre-script.toml", "dialect = '1.10'"),
        ("old/a.material", BASE),
        ("new/ogre-script.toml", "exclude = ['*.material', '!a.material']"),
        ("new/a.material", BASE),
        ("new/b.material", BASE),
    ]);
    let found = project.run("check old new --format short").out;
    assert!(
        found.contains("old/a.material:1:17: error")
            && found.contains("new/a.material:1:17: warning"),
        "{found}"
    );
    assert_eq!(project.run("fmt --check old new").out, "new/a.material\nold/a.material\n");
    assert_eq!(project.run("fmt --check .").out, "");
    assert_refuses(&project, "compile old new", "two projects");
}

#[test]
#[cfg(unix)]
fn a_link_to_a_script_outside_the_project_is_not_written_through() {
    let project = Project::new(&[
        ("game/own.material", "material A{}"),
        ("private/p.material", "material P{}"),
    ]);
    project.link("game/p.material", "../private/p.material");
    assert!(project.run("fmt game").err.contains("outside the project"));
    assert_eq!(project.read("private/p.material"), "material P{}");
    project.run("fmt game/p.material");
    assert_eq!(project.read("private/p.material"), "material P\n{\n}\n");
}

#[test]
fn sdf_does_not_copy_an_image_from_outside_the_project() {
    let model = "<sdf version='1.6'><model><material><script>\
        <uri>model://m/s</uri><name>M</name></script></material></model></sdf>";
    let project = Project::new(&[
        ("models/m/model.config", ""),
        ("models/m/model.sdf", model),
        ("models/m/s/a.material", &showing("M", "../../../private/p.ppm")),
        ("private/p.ppm", IMAGE),
        ("private/package.xml", "<package><name>private</name></package>"),
    ]);
    let (before, run) = (project.files(), project.run("sdf models --in-place"));
    assert!(run.code == 1 && run.err.contains("outside the project"), "{}", run.err);
    assert!(project.files().keys().eq(before.keys()));
    assert_eq!(project.run("sdf models --in-place --resource-path private").code, 0);
}

#[test]
fn a_command_that_writes_follows_the_evidence_of_the_dialect() {
    let project = Project::new(&[("a.material", &format!("hlms H pbs {{ }}\n{BASE}"))]);
    assert_refuses(&project, "check . --fix", "--dialect next");
    let script = showing("A", "a.png\ncompare_func less");
    let project = Project::new(&[("m/model.config", ""), ("m/s/a.material", &script)]);
    assert!(project.run("check m/s/a.material --fix").err.contains("using the dialect 1.10"));
    assert_eq!(project.read("m/s/a.material"), script);
}

#[test]
fn upgrading_a_whole_project_sets_its_dialect() {
    for (before, after) in [
        ("dialect = 1.10 # old\r\n", "dialect = \"14\" # old\r\n"),
        ("[define]\na = 'b'\n", "dialect = \"14\"\n[define]\na = 'b'\n"),
    ] {
        let project = Project::new(&[
            ("ogre-script.toml", before),
            ("a/hull.material", BASE),
            ("b/other.material", &BASE.replace("Hull", "Other")),
        ]);
        assert_eq!(project.run("upgrade a --in-place").code, 0);
        assert_eq!(project.read("ogre-script.toml"), before);
        assert_eq!(project.run("upgrade --in-place").code, 0);
        assert_eq!(project.read("ogre-script.toml"), after);
        assert_refuses(&project, "upgrade --in-place", "the project's dialect is 14");
    }
}

#[test]
fn a_fault_that_two_meshes_share_is_reported_for_either() {
    let project = Project::new(&[("ogre-script.toml", ""), ("a.material", "")]);
    for name in ["a.mesh", "b.mesh"] {
        project.write(name, Mesh::new(&["Gone"]).bytes());
    }
    assert_eq!(
        ["a.mesh", "b.mesh", "a.material"].map(|file| project.run(&format!("check {file}")).code),
        [1, 1, 0]
    );
}

#[test]
fn a_baseline_replaces_only_a_baseline() {
    let project = Project::new(&[("m/a.material", BASE), ("notes.json", "{\"entries\": 1}")]);
    assert_refuses(&project, "check m --write-baseline notes.json", "is not a baseline");
    assert_eq!([0; 2].map(|_| project.run("check m --write-baseline old.json").code), [0, 0]);
}

#[test]
fn sdf_reads_the_models_that_classic_has_downloaded_and_never_changes_them() {
    let model = "<sdf version='1.6'><material><script>\
        <uri>model://paints</uri><name>M</name></script></material></sdf>";
    let world =
        model.replace("<material>", "<include><uri>model://paints</uri></include><material>");
    let project = Project::new(&[
        (".gazebo/models/paints/model.sdf", model),
        (".gazebo/models/paints/a.material", "material M { }"),
        ("a.world", &world),
    ]);
    let mut command = project.command("sdf . --in-place");
    command.env("HOME", project.path()).env("USERPROFILE", project.path());
    assert_eq!(command.output().unwrap().status.code(), Some(1));
    assert!(project.read("a.world").contains("<diffuse>"));
    assert_eq!(project.read(".gazebo/models/paints/model.sdf"), model);
}

//! `ogre-script.toml`, and `init`.

use pretty_assertions::assert_eq;

use crate::{Project, finish};

const OLD: &str = "material Old { lod_distances 9 }\n";
const FAULTY: &str = "material Faulty { receive_shadows maybe }\n";

fn game(settings: &str) -> Project {
    Project::new(&[
        ("ogre-script.toml", &format!("paths = ['media']\n{settings}")),
        ("media/base/base.material", "abstract material Base { }\n"),
        (
            "media/a.material",
            &format!("import * from base.material\nmaterial A : Base {{ }}\n{OLD}"),
        ),
        ("media/old/b.material", FAULTY),
        ("tools/c.material", "material C : Base { }\n"),
    ])
}

/// The file, the severity and the code of each diagnostic.
fn found(project: &Project, arguments: &str) -> Vec<String> {
    let run = project.run(&format!("check --format short {arguments}"));
    assert_ne!(run.code, 2, "{run:?}");
    let brief = |line: &str| {
        let (file, rest) = line.split_once(':').unwrap();
        format!("{file} {}", rest.split(": ").nth(1).unwrap())
    };
    run.out.lines().map(brief).collect()
}

const IN_A: &str = "media/a.material warning[deprecated]";
const IN_B: &str = "media/old/b.material error[invalid-value]";

#[test]
fn a_bare_command_means_the_project_from_any_folder_in_it() {
    let project = game("");
    assert_eq!(found(&project, ""), [IN_A, IN_B]);
    assert!(project.run("compile").out.contains("material A"));
    assert!(project.run("deps").out.contains("media/base/base.material"));
    assert_eq!(project.run("fmt --check").out.lines().count(), 3);
    let mut from_tools = project.command("check --format short");
    let run = finish(from_tools.current_dir(project.path().join("tools")), "");
    assert!(run.out.starts_with("../media/a.material:3:"), "{run:?}");
}

#[test]
fn a_named_file_is_checked_within_the_project_and_reported_alone() {
    let project = game("");
    assert_eq!(found(&project, "media/a.material"), [IN_A]);
    assert_eq!(found(&project, "./media/old"), [IN_B]);
    let outside = "tools/c.material error[base-not-found]";
    assert_eq!(found(&project, "tools/c.material"), [outside]);
    assert_eq!(found(&project, "media/a.material tools/c.material"), [IN_A, outside]);
    assert_eq!(found(&project, "--no-config media/a.material"), [IN_A]);
    assert_eq!(project.run("check media/absent.material").code, 2);
}

#[test]
fn only_the_named_file_is_fixed() {
    let project = game("");
    project.write("media/old/b.material", OLD.replace("Old", "B"));
    assert_eq!(project.run("check --fix media/a.material").code, 0);
    assert!(project.read("media/a.material").contains("lod_values"));
    assert!(project.read("media/old/b.material").contains("lod_distances"));
}

#[test]
fn a_flag_wins_over_the_file() {
    let project = game("dialect = 1.10\nallow = ['invalid-value']\n");
    assert_eq!(found(&project, ""), ["media/a.material error[unknown-property]"]);
    assert_eq!(found(&project, "--dialect 14 --deny invalid-value"), [IN_A, IN_B]);
    project.write("tools/other.toml", "paths = '../media/old'");
    assert_eq!(found(&project, "--config tools/other.toml"), [format!("tools/../{IN_B}")]);
    assert_eq!(project.run("check --no-config").code, 2);
}

#[test]
fn globs_exclude_files_and_hide_codes_in_them() {
    for (settings, left) in [
        ("exclude = ['media/old']", &[IN_A][..]),
        ("exclude = ['old/']", &[IN_A]),
        ("exclude = ['media/*.material']", &[IN_B]),
        ("[per-file-allow]\n'media/old/**' = ['invalid-value', 'deprecated']", &[IN_A]),
        ("exclude = ['a.material', 'b.material', '!a.*']", &[IN_A]),
        ("[per-file-allow]\n'!b.*' = ['invalid-value']\n'b.*' = ['invalid-value']", &[IN_A, IN_B]),
        ("[per-file-allow]\n'!a.*' = ['invalid-value']\n'b.*' = ['invalid-value']", &[IN_A]),
        ("[per-file-allow]\n'*.material' = ['warnings']", &[IN_B]),
    ] {
        assert_eq!(found(&game(settings), ""), left, "{settings}");
    }
    let project = game("exclude = ['old']");
    assert_eq!(found(&project, "media/old/b.material"), [""; 0]);
    assert_eq!(project.run("fmt media/old/b.material").code, 0);
    assert_eq!(project.read("media/old/b.material"), FAULTY);
}

#[test]
fn a_plug_ins_class_is_kept_with_all_that_is_in_it() {
    let project = Project::new(&[("sky.os", "sky_system Day { sun { colour 1 1 0 } }")]);
    assert_eq!(crate::causes::places(&project, "sky.os"), ["unknown-class sky.os:1 sky.os:1"]);
    let compiled = project.run("compile --classes other,sky_system sky.os");
    assert_eq!((compiled.code, &*compiled.err), (0, ""));
    assert!(compiled.out.contains("colour 1 1 0"));
    project.write("ogre-script.toml", "classes = ['sky_system']");
    assert_eq!(found(&project, ""), [""; 0]);
}

#[test]
fn a_mistake_has_its_line_and_the_nearest_right_word() {
    for (line, message) in [
        ("dialekt = '14'", "there is no key `dialekt`; did you mean `dialect`?"),
        ("allow_missing = []", "did you mean `allow-missing`?"),
        ("allow = ['depreciated']", "there is no code `depreciated`; did you mean `deprecated`?"),
        ("render-system = ['gl3']", "did you mean `gl`?"),
        ("dialect = '1.1'", "did you mean `1.10`?"),
        ("limit.memmory = 1", "did you mean `memory`?"),
        ("jobs = 'all'", "`jobs` takes a whole number, not `all`"),
        ("dialect = ['14']", "`dialect` takes one value, not this array"),
        ("exclude = ['a[']", "`a[` is not a valid glob"),
        ("dialect = ", "this is not valid TOML"),
    ] {
        let run = game(line).run("check");
        assert_eq!(run.code, 2, "{line}");
        assert!(
            run.err.contains(message) && run.err.contains("ogre-script.toml:2:"),
            "{}",
            run.err
        );
    }
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same() {
    let project = game("");
    project.write("ogre-script.toml", "\u{feff}paths = ['media']\r\nexclude = ['media\\old']\r\n");
    assert_eq!(found(&project, ""), [IN_A]);
}

#[test]
fn a_depfile_names_the_project_file() {
    let project = game("");
    project.run("compile -o all.out --depfile all.d");
    assert!(project.read("all.d").contains("ogre-script.toml"));
}

#[test]
fn init_finds_the_folders_and_the_dialect_and_replaces_nothing() {
    let unit = "material A { technique { pass { texture_unit { texture a.png } } } }";
    let project = Project::new(&[
        ("scripts/a.material", unit),
        ("scripts/sky.os", "sky_system Day { }"),
        ("scripts/f.fontdef", "Old\n{\ntype image\nsource a.png\n}\n"),
        ("art/a.png", "P6 1 1 255 rgb"),
        ("docs/b.png", ""),
        ("build/a.material", unit),
    ]);
    assert_eq!(project.run("init").code, 0);
    let expected = "\
paths = [\"art\", \"scripts\"]

# Places with errors when this file was written: 2 in 14, 1 in 1.10, 1 in next.
dialect = \"1.10\"

# These classes are not part of OGRE. List those that your plug-ins register.
# classes = [\"sky_system\"]
";
    assert_eq!(project.read("ogre-script.toml"), expected);
    assert_eq!((project.run("init").code, project.run("check").code), (2, 1));
    assert_eq!(Project::new(&[]).run("init").code, 2);
}

#[test]
fn init_takes_a_resources_cfg_only_if_that_finds_the_scripts() {
    for (location, paths) in [("../media", "bin/resources.cfg"), ("/absent", "media")] {
        let config = format!("[General]\nFileSystem={location}\n");
        let project = Project::new(&[("bin/resources.cfg", &config), ("media/a.material", OLD)]);
        assert!(project.run("init").out.starts_with(&format!("paths = [\"{paths}\"]\n")));
    }
}

#[test]
fn the_published_schema_is_current() {
    let schema = ogre_script::project::schema();
    crate::records::assert_is_current("docs/project.schema.json", &schema);
}

#[test]
fn init_takes_gazebos_dialect_for_its_models_if_that_is_no_worse() {
    let project = Project::new(&[("box/model.config", ""), ("box/a.material", "material A { }")]);
    assert!(project.run("init").out.ends_with("dialect = \"1.10\"\n"));
}

#[test]
fn the_source_code_beside_the_paths_is_searched_for_names() {
    let project = Project::new(&[
        ("ogre-script.toml", "paths = ['media']"),
        ("media/a.material", "material Sky { }"),
        ("media/logo.png", "\0"),
        ("media/old.glsl", "// old.glsl"),
        ("src/main.cpp", "show(\"logo.png\", \"Sky\");"),
    ]);
    let unused = project.run("deps --unused --materials");
    assert_eq!(unused.out, "shader\told.glsl\tmedia/old.glsl\n");
    assert!(unused.err.contains("1 script, 0 meshes and 2 other files"), "{unused:?}");
    let renamed = project.run("rename material Sky Heaven");
    assert!(renamed.err.contains("src/main.cpp:1:19"), "{renamed:?}");
}

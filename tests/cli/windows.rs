//! What is different on Windows. `.ci/windows test` runs these in Wine.

use std::fs::{self, File};
use std::io::{BufReader, Write};
use std::os::windows::fs::OpenOptionsExt;
use std::process::Stdio;
use std::time::Duration;

use lsp_server::Message;
use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::mesh::Mesh;
use crate::{IMAGE, Project, finish, showing};

const RENAME: &str = "rename material Hull Body media --in-place";
const FILE_SHARE_READ: u32 = 1;
const FILE_SHARE_DELETE: u32 = 4;

fn game() -> Project {
    Project::new(&[
        ("ogre-script.toml", r"paths = ['media\Ships', 'media\textures']"),
        ("media/Ships/Hull.material", &showing("Hull", "hull.png")),
        ("media/Ships/tank.material", "import * from Hull.material\nmaterial Tank : Hull { }\n"),
        ("media/textures/hull.png", IMAGE),
    ])
}

/// Opens a file as many editors do: others may read it, and may not replace it.
fn hold(project: &Project, name: &str) -> File {
    File::options().read(true).share_mode(FILE_SHARE_READ).open(project.path().join(name)).unwrap()
}

/// The journal in `folder` of a run that is about to change `file`.
fn write_journal(project: &Project, folder: &str, file: &str) -> String {
    let begun = json!({ "token": 1, "files": [std::ffi::OsString::from(file)], "new_folders": [] });
    let name = format!("{folder}/.ogre-script-journal");
    project.write(&name, json!({ "Begun": begun }).to_string());
    name
}

/// Opens a journal as the run that owns it does.
fn lock(project: &Project, journal: &str) -> File {
    let mut options = File::options();
    options.append(true).share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE);
    options.open(project.path().join(journal)).unwrap()
}

#[test]
fn wildcards_are_expanded_in_paths_and_not_in_names() {
    let project = game();
    project.write("stray.png", IMAGE);
    project.write("media/textures/hull.dds", IMAGE);
    project.write("media/Ships/[old].material", "material Old{}");
    let untidy = project.run(r"fmt --check media\*\?OLD?.mat*");
    assert_eq!(untidy.out, "media/Ships/[old].material\n");
    let renamed = project.run("rename texture *.png *.dds med*");
    assert!(renamed.out.contains("texture hull.dds"), "{renamed:?}");
    let unmatched = project.run("check *.particle");
    assert_eq!((unmatched.code, &*unmatched.err), (2, "error: nothing matches *.particle\n"));
}

#[test]
fn every_spelling_of_a_path_selects_the_same_file_of_the_project() {
    let project = game();
    project.write("media/Ships/Hull.material", showing("Hull", "hull.png") + "nonsense\n");
    let folder = project.path().to_str().unwrap();
    for start in ["", r".\", &format!(r"{}\", folder.to_uppercase()), &format!(r"\\?\{folder}\")] {
        let mut command = project.command("check --format github");
        let run = finish(command.arg(format!(r"{start}MEDIA\ships\hull.material")), "");
        assert_eq!(run.out.lines().count(), 1, "{start}: {run:?}");
        assert!(run.out.contains(" file=media/Ships/Hull.material,"), "{start}: {run:?}");
    }
}

#[test]
fn a_baseline_holds_whatever_the_letter_case_of_the_path() {
    let project = Project::new(&[("Media/a.material", &showing("A", "lost.png"))]);
    project.run("check MEDIA --write-baseline known.json");
    assert!(project.read("known.json").contains("Media/a.material"));
    assert_eq!(project.run("check media --baseline known.json").code, 0);
}

#[test]
fn written_paths_have_slashes() {
    let project = game();
    let diff = project.run("rename material Hull Body").out;
    assert!(diff.starts_with("--- media/Ships/Hull.material\n"), "{diff}");
    for arguments in ["deps", "deps --format json", "compile --format json"] {
        let out = project.run(arguments).out;
        assert!(out.contains("media/") && !out.contains('\\'), "{arguments}: {out}");
    }
    fs::create_dir(project.path().join("out")).unwrap();
    assert_eq!(project.run(r"export -o out\a.gltf --depfile out\a.d").code, 0);
    assert!(project.read("out/a.d").starts_with("out/a.gltf: \\\n  media/Ships"));
    assert!(project.read("out/a.gltf").contains("\"hull.png\""));
}

#[test]
fn a_file_with_a_long_path_is_part_of_its_project() {
    let (project, folder) = (game(), format!("media/Ships/{}", "a long name/".repeat(25)));
    let name = format!("{folder}deep.material");
    project.write(&name, "import * from Hull.material\nmaterial Deep : Hull { }\n");
    assert!(project.run("rename material Hull Body").out.contains(&format!("--- {name}\t\n")));
    assert_eq!(project.run(RENAME).code, 0);
    assert!(project.read(&name).contains("Deep : Body"));
}

#[test]
fn a_model_is_found_in_any_letter_case_and_among_wildcards() {
    let project = game();
    project.write("media/Ships/Boat.mesh", Mesh::new(&["Hull"]).bytes());
    for arguments in [
        r"export MEDIA\ships\boat.mesh --allow lost-setting -o a.glb",
        r"export --models *\*\*.mesh -o out",
    ] {
        let run = project.run(arguments);
        assert_eq!(run.code, 0, "{run:?}");
    }
    let files = project.files();
    assert!(
        files.contains_key("a.glb") && files.contains_key("out/Boat.glb"),
        "{:?}",
        files.keys()
    );
}

#[test]
fn an_output_can_be_a_device() {
    let project = game();
    let (before, run) = (project.files(), project.run("compile -o NUL"));
    assert_eq!((run.code, project.files()), (0, before), "{run:?}");
}

#[test]
fn an_output_replaces_no_input_and_no_other_output_in_another_letter_case() {
    let project = game();
    let before = project.files();
    assert!(project.run("compile -o MEDIA/ships/HULL.material").err.contains("it is an input"));
    assert!(project.run("compile -o a.txt --depfile A.TXT").err.contains("two outputs"));
    assert_eq!(project.files(), before);
}

#[test]
fn a_file_with_another_hard_link_is_left_alone() {
    let project = game();
    let script = project.path().join("media/Ships/Hull.material");
    fs::hard_link(script, project.path().join("link")).unwrap();
    assert!(project.run(RENAME).err.contains("other hard links"));
}

#[test]
fn nothing_changes_while_another_program_keeps_one_of_the_files_open() {
    let project = game();
    let (before, _held) = (project.files(), hold(&project, "media/Ships/tank.material"));
    let run = project.run(RENAME);
    assert!(run.code == 2 && run.err.contains("tank.material: another program"), "{run:?}");
    assert_eq!(project.files(), before);
}

#[test]
fn a_file_that_is_open_for_a_moment_is_waited_for() {
    let project = game();
    let held = hold(&project, "media/Ships/tank.material");
    let mut run =
        project.command(RENAME).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let has_begun = || {
        let first = fs::read_to_string(project.path().join("media/Ships/Hull.material"));
        first.is_ok_and(|text| text.contains("Body"))
    };
    while !has_begun() && run.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    drop(held);
    assert!(run.wait().unwrap().success());
    assert!(project.read("media/Ships/tank.material").contains("Body"));
}

#[test]
fn the_journal_of_a_killed_run_is_recovered() {
    let project = game();
    let before = project.files();
    write_journal(&project, "media", r"Ships\Hull.material");
    project.write("media/Ships/.ogre-script-1-0.new", "half");
    assert!(project.run("check").err.contains("undone"));
    assert_eq!(project.files(), before);
}

#[test]
fn a_run_in_a_folder_above_keeps_only_its_own_files() {
    let project = game();
    let _lock = lock(&project, &write_journal(&project, "media", r"Ships\tank.material"));
    assert!(project.run(RENAME).err.contains("another ogre-script process is changing it"));
    assert_eq!(project.run("fmt media/Ships/Hull.material").code, 0);
}

#[test]
fn a_run_waits_for_the_lock() {
    let project = game();
    let journal = write_journal(&project, "media/Ships", "other.material");
    let (before, lock) = (project.files(), lock(&project, &journal));
    let mut run =
        project.command(RENAME).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    std::thread::sleep(Duration::from_secs(3));
    assert_eq!((run.try_wait().unwrap(), project.files()), (None, before));
    fs::remove_file(project.path().join(journal)).unwrap();
    drop(lock);
    assert!(run.wait().unwrap().success());
}

#[test]
fn a_uri_in_a_model_can_have_a_drive() {
    let project = Project::new(&[("scripts/a.material", &showing("A", "a.png"))]);
    project.write("scripts/a.png", IMAGE);
    let folder = project.path().to_str().unwrap().replace('\\', "/");
    let script = format!("<script><uri>file:///{folder}/scripts</uri><name>A</name></script>");
    let visual = format!("<visual name='v'><material>{script}</material></visual>");
    let model = format!("<model name='m'><link name='l'>{visual}</link></model>");
    project.write("m/model.config", "<model/>");
    project.write("m/model.sdf", format!("<sdf version='1.6'>{model}</sdf>"));
    let run = project.run("sdf . --in-place");
    let converted = project.read("m/model.sdf");
    assert!(converted.contains("<albedo_map>model://m/materials/"), "{converted} {run:?}");
}

#[test]
fn the_server_reads_a_drive_as_vs_code_writes_it() {
    let project = game();
    let (drive, rest) = project.path().to_str().unwrap().split_once(':').unwrap();
    let root = format!("file:///{}%3A{}", drive.to_lowercase(), rest.replace('\\', "/"));
    let uri = format!("{root}/media/Ships/Hull.material");
    let mut command = project.command("lsp");
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let text = showing("Hull", "hull.png") + &showing("Mast", "lost.png");
    let document = json!({ "uri": uri, "languageId": "ogre", "version": 7, "text": text });
    let mut input = server.stdin.take().unwrap();
    for message in [
        json!({ "id": 1, "method": "initialize", "params": { "rootUri": root } }),
        json!({ "method": "initialized", "params": {} }),
        json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }),
    ] {
        let message = message.to_string();
        write!(input, "Content-Length: {}\r\n\r\n{message}", message.len()).unwrap();
    }
    let mut output = BufReader::new(server.stdout.take().unwrap());
    let published = std::iter::from_fn(|| Message::read(&mut output).unwrap())
        .map(|message| serde_json::to_value(message).unwrap()["params"].take())
        .find(|params: &Value| params["version"] == 7)
        .unwrap();
    server.kill().and_then(|()| server.wait()).unwrap();
    assert_eq!(published["uri"], uri);
    let [missing] = &published["diagnostics"].as_array().unwrap()[..] else {
        panic!("{published}")
    };
    assert!(missing["message"].as_str().unwrap().contains("lost.png"));
}

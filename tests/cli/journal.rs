//! Commits that are interrupted. These tests need `strace`, so `.ci/run` runs them.

use std::process::{Command, Stdio};

use pretty_assertions::assert_eq;

use crate::{BINARY, Project};

const RENAME: &str = "rename material Hull Body m --in-place";
pub const MOVES: &str = "rename,renameat,renameat2";

/// The command, with a fault in some system calls, such as `signal=KILL:when=2`.
pub fn with_fault(project: &Project, calls: &str, fault: &str, arguments: &str) -> Command {
    let mut command = Command::new("strace");
    command.args(["-f", "-o", "/dev/null", "-e", &format!("trace={calls}")]);
    command
        .args(["-e", &format!("inject={calls}:{fault}"), BINARY])
        .args(arguments.split_whitespace());
    command.current_dir(project.path()).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

fn game() -> Project {
    let project = Project::new(&[("m/a/hull.material", "material Hull { }")]);
    for name in ["b", "c", "d"] {
        let heir = format!("import * from hull.material\nmaterial {name} : Hull {{ }}");
        project.write(&format!("m/{name}/{name}.material"), heir);
    }
    project
}

#[test]
#[ignore = "needs strace"]
fn after_a_fault_at_any_step_the_next_run_leaves_all_or_nothing() {
    let done = game();
    let (before, _, after) = (done.files(), done.run(RENAME), done.files());
    let mut outcomes = [0; 2];
    for calls in [MOVES, "fsync", "link,linkat", "unlink,unlinkat", "write"] {
        for fault in ["signal=KILL:when=#", "error=EIO:when=#", "error=EIO:when=#+"] {
            for step in 1..16 {
                let (project, fault) = (game(), fault.replace('#', &step.to_string()));
                with_fault(&project, calls, &fault, RENAME).status().unwrap();
                assert_eq!(project.run("check m").code, 0, "{calls} {fault}");
                let mut files = project.files();
                // If the system refuses to remove a file, nothing can help that.
                files.retain(|name, _| {
                    !(calls.starts_with("unlink")
                        && fault.starts_with("error")
                        && name.contains("/."))
                });
                assert!(files == before || files == after, "{calls} {fault}: {:?}", files.keys());
                outcomes[usize::from(files == after)] += 1;
            }
        }
    }
    assert!(outcomes[0] > 20 && outcomes[1] > 20, "{outcomes:?}");
}

#[test]
#[ignore = "needs strace"]
fn an_edit_after_an_interruption_is_never_lost() {
    for (edited, is_finished) in [("m/a/hull.material", true), ("m/d/d.material", false)] {
        let project = game();
        with_fault(&project, MOVES, "signal=KILL:when=3", RENAME).status().unwrap();
        project.write(edited, project.read(edited) + " // mine");
        assert_eq!(project.run("check m").code, 0);
        assert!(project.read(edited).ends_with("// mine"));
        assert_eq!(project.read("m/b/b.material").contains("Body"), is_finished);
        assert_eq!(project.files().len(), 4);
    }
}

#[test]
#[ignore = "needs strace"]
fn files_that_were_restored_by_hand_stay_so() {
    let project = game();
    let before = project.files();
    with_fault(&project, MOVES, "signal=KILL:when=3", RENAME).status().unwrap();
    for (name, bytes) in &before {
        project.write(name, bytes);
    }
    assert!(project.run("check m").err.contains("undone"));
    assert_eq!(project.files(), before);
}

#[test]
#[ignore = "needs strace"]
fn two_runs_cannot_both_take_one_name_in_different_files() {
    let project = game();
    let slow = "rename material b New m --in-place";
    let mut first = with_fault(&project, MOVES, "delay_enter=1500000", slow).spawn().unwrap();
    while !project.path().join("m/.ogre-script-journal").exists()
        && first.try_wait().unwrap().is_none()
    {
        std::thread::yield_now();
    }
    let second = project.run("rename material c New m --in-place");
    assert!(first.wait().unwrap().success() != (second.code == 0), "{second:?}");
    assert_eq!(project.run("check m").code, 0);
}

#[test]
fn a_journal_from_elsewhere_cannot_remove_a_folder_outside_its_own() {
    let project = game();
    let folder = format!(r#"{{"Unix":{:?}}}"#, b"../empty");
    let begun = format!(r#"{{"Begun":{{"token":1,"files":[],"new_folders":[{folder}]}}}}"#);
    std::fs::create_dir(project.path().join("empty")).unwrap();
    project.write("m/.ogre-script-journal", begun);
    assert_eq!(project.run("check m").code, 0);
    assert!(project.path().join("empty").is_dir());
}

#[test]
fn a_journal_from_elsewhere_cannot_touch_a_file() {
    let project = game();
    let bytes = Vec::from_iter("../keep.txt".bytes());
    let begun =
        format!(r#"{{"Begun":{{"token":1,"files":[{{"Unix":{bytes:?}}}],"new_folders":[]}}}}"#);
    project.write("keep.txt", "");
    project.write("m/.ogre-script-journal", begun + r#"{"Staged":[[null,0]]}"Undoing""#);
    assert_eq!(project.run("check m").code, 0);
    assert_eq!(project.files().len(), 5);
}

#[test]
fn a_file_keeps_its_access_list() {
    let project = Project::new(&[("a.material", "material A{}")]);
    let entries = [(1_u16, 6_u16, !0_u32), (2, 6, 1234), (4, 0, !0), (0x10, 6, !0), (0x20, 0, !0)];
    let entries = entries.map(|(tag, rights, id)| {
        [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat()
    });
    let list = [&2_u32.to_le_bytes()[..], &entries.concat()].concat();
    let (path, name) = (project.path().join("a.material"), "system.posix_acl_access");
    // Not every file system has access lists.
    let expected = xattr::set(&path, name, &list).ok().map(|()| list);
    assert_eq!(project.run("fmt .").code, 0);
    assert_eq!(project.read("a.material"), "material A\n{\n}\n");
    assert_eq!(xattr::get(&path, name).unwrap_or_default(), expected);
}

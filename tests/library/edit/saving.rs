//! The writer: a set of changes is made whole, or not at all.

#![cfg(feature = "save")]

use std::fs;
use std::path::Path;

use ogre_script::save::Changes;
use pretty_assertions::assert_eq;

use crate::folder;

/// Every file and folder, with the text of the files.
fn contents(root: &Path) -> Vec<String> {
    let entries = fs::read_dir(root).unwrap().map(Result::unwrap);
    let describe = |entry: fs::DirEntry| {
        let text = fs::read_to_string(entry.path()).unwrap_or_default();
        format!("{}={text}", entry.file_name().display())
    };
    let mut all: Vec<_> = entries.map(describe).collect();
    all.sort();
    all
}

#[test]
fn a_file_that_has_changed_stops_the_whole_set() {
    let root = folder(&[("a", "old"), ("b", "edited")]);
    let mut changes = Changes::default();
    changes.rewrite(root.path().join("a"), b"old", b"new");
    changes.rewrite(root.path().join("b"), b"old", b"new");
    let error = changes.commit().unwrap_err();
    assert!(error.path().ends_with("b") && error.to_string().contains("has changed"));
    assert_eq!(contents(root.path()), ["a=old", "b=edited"]);
}

#[test]
fn a_file_that_changes_while_another_is_staged_is_left_alone() {
    let root = folder(&[("a", "old")]);
    let mut changes = Changes::default();
    changes.rewrite(root.path().join("a"), b"old", b"new");
    changes.stream(root.path().join("b"), |_| fs::write(root.path().join("a"), "now"));
    assert!(changes.commit().is_err());
    assert_eq!(contents(root.path()), ["a=now"]);
}

#[test]
fn a_failure_half_way_leaves_nothing_behind() {
    let root = folder(&[("b", "earlier")]);
    let mut changes = Changes::default();
    changes.output(root.path().join("a"), b"new");
    changes.stream(root.path().join("b"), |out| {
        out.write_all(&[b'x'; 100_000])?;
        Err(std::io::ErrorKind::StorageFull.into())
    });
    assert!(changes.commit().is_err());
    assert_eq!(contents(root.path()), ["b=earlier"]);
}

#[test]
fn two_outputs_cannot_share_a_place() {
    let root = folder(&[("sub/x", "")]);
    let mut changes = Changes::default();
    changes.output(root.path().join("a"), b"one");
    changes.output(root.path().join("sub/../a"), b"two");
    assert!(changes.commit().unwrap_err().to_string().contains("two outputs"));
    assert_eq!(contents(root.path()), ["sub="]);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::{Changes, contents, folder, fs};

    #[test]
    fn a_read_only_file_and_one_with_hard_links_are_refused_with_the_reason() {
        let root = folder(&[("locked", "old"), ("linked", "old")]);
        fs::set_permissions(root.path().join("locked"), PermissionsExt::from_mode(0o444)).unwrap();
        fs::hard_link(root.path().join("linked"), root.path().join("twin")).unwrap();
        for (name, reason) in [("locked", "read-only"), ("linked", "hard links")] {
            let mut changes = Changes::default();
            changes.output(root.path().join(name), b"new");
            assert!(changes.commit().unwrap_err().to_string().contains(reason));
        }
        assert_eq!(contents(root.path()), ["linked=old", "locked=old", "twin=old"]);
    }

    #[test]
    fn a_link_is_followed_even_to_nothing_and_hides_no_protected_file() {
        let root = folder(&[("input", "old")]);
        symlink("made", root.path().join("a")).unwrap();
        symlink("input", root.path().join("b")).unwrap();
        for (name, is_written) in [("a", true), ("b", false)] {
            let mut changes = Changes::default();
            changes.protect(root.path().join("input"));
            changes.output(root.path().join(name), b"new");
            assert_eq!(changes.commit().is_ok(), is_written);
        }
        assert_eq!(contents(root.path()), ["a=new", "b=old", "input=old", "made=new"]);
    }

    #[test]
    fn a_device_is_written_to() {
        let mut changes = Changes::default();
        changes.output("/dev/null", b"one");
        changes.output("/dev/null", b"two");
        changes.commit().unwrap();
        assert!(!fs::metadata("/dev/null").unwrap().is_file());
    }
}

#[test]
fn a_diff_has_the_files_own_bytes_and_lines_that_patch_knows() {
    let mut diff = Vec::new();
    ogre_script::save::write_diff(&mut diff, "a b", b"caf\xe9\na\rb", b"caf\xe9\na\rc").unwrap();
    let (start, end) =
        (b"--- a b\t\n+++ a b\t\n@@ -1,2 +1,2 @@\n", b"\n\\ No newline at end of file\n");
    assert_eq!(diff, [start, &b" caf\xe9\n-a\rb"[..], end, b"+a\rc", end].concat());
}

#[test]
fn changes_share_a_hunk_only_if_their_context_would_touch() {
    let diff = |old: &str, new: &str| {
        let [old, new] = [old, new]
            .map(|text| String::from_iter(text.chars().flat_map(|letter| [letter, '\n'])));
        let mut diff = Vec::new();
        ogre_script::save::write_diff(&mut diff, "f", old.as_bytes(), new.as_bytes()).unwrap();
        String::from_utf8(diff).unwrap().lines().skip(2).collect::<Vec<_>>().join("|")
    };
    assert_eq!(diff("a123456b", "A123456"), "@@ -1,8 +1,7 @@|-a|+A| 1| 2| 3| 4| 5| 6|-b");
    assert_eq!(
        diff("a1234567b", "1234567bc"),
        "@@ -1,4 +1,3 @@|-a| 1| 2| 3|@@ -7,3 +6,4 @@| 6| 7| b|+c"
    );
    assert_eq!(diff("", "a"), "@@ -0,0 +1 @@|+a");
    assert_eq!(diff("a", "a"), "");
}

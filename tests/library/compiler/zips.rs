//! Archives.

#![cfg(feature = "zip")]

use std::io::{Cursor, Write};
use std::path::Path;

use ogre_script::{Compiler, Dialect};
use pretty_assertions::assert_eq;
use zip::write::SimpleFileOptions;

use crate::{faults, folder, in_unit, names};

fn archive(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn check(root: &Path, bytes: &[u8], path: &str) -> ogre_script::Compilation {
    std::fs::write(root.join("mod.zip"), bytes).unwrap();
    Compiler::open(root.join(path)).unwrap().check()
}

#[test]
fn is_known_by_its_first_bytes_whatever_its_name() {
    let root = folder(&[]);
    let path = root.path().join("car.skinzip");
    std::fs::write(&path, archive(&[("a.material", b"material A { }")])).unwrap();
    assert_eq!(names(&Compiler::open(path).unwrap().compile()), ["A"]);
}

#[test]
fn loads_in_the_order_of_its_directory_whatever_the_case_of_the_extension() {
    let bytes = archive(&[
        ("b.MATERIAL", b"material B { }"),
        ("__MACOSX/._b.material", b"\0\x05"),
        ("a\\a.material", b"material A { }"),
    ]);
    let checked = check(folder(&[]).path(), &bytes, "mod.zip");
    assert_eq!((names(&checked), faults(checked.diagnostics())), (vec!["B", "A"], vec![]));
}

#[test]
fn in_a_config_only_lenient_builds_find_a_bare_name_or_another_case() {
    let uses = in_unit(
        "texture img/rock.png }\ntexture_unit { texture rock.png }\n\
         texture_unit { texture TOP.png }\ntexture_unit { texture twin.png",
    );
    let bytes = archive(&[
        ("s/m.material", uses.as_bytes()),
        ("img/rock.png", crate::PNG),
        ("top.png", crate::PNG),
        ("a/twin.png", crate::PNG),
        ("b/twin.png", crate::PNG),
    ]);
    let checked = check(folder(&[("r.cfg", "Zip=./mod.zip")]).path(), &bytes, "r.cfg");
    assert_eq!(
        faults(checked.diagnostics()),
        ["warning unportable-name 3", "warning unportable-name 4", "error missing-file 5"]
    );
    assert!(checked.diagnostics()[0].message().contains("OGRE_RESOURCEMANAGER_STRICT=0"));
}

#[test]
fn a_bad_entry_gets_a_clear_error_and_the_others_still_load() {
    let files: [(&str, &[u8]); 2] =
        [("a.material", b"material A { } // padding padding"), ("b.material", b"material B { }")];
    let central =
        |bytes: &[u8]| bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    type Damage = fn(&mut [u8], usize);
    let damages: [(&str, Damage); 4] = [
        ("encrypted", |bytes, central| (bytes[6], bytes[central + 8]) = (1, 1)),
        ("corrupt", |bytes, _| bytes[45] ^= 0xff),
        // It claims to be smaller than it is, and then to be 256 MiB.
        ("corrupt", |bytes, central| bytes[central + 24] = 3),
        ("may be a zip bomb", |bytes, central| bytes[central + 27] = 0x10),
    ];
    for (expected, damage) in damages {
        let mut bytes = archive(&files);
        let offset = central(&bytes);
        damage(&mut bytes, offset);
        let checked = check(folder(&[]).path(), &bytes, "mod.zip");
        assert!(checked.diagnostics()[0].message().contains(expected), "{checked:?}");
        assert_eq!(names(&checked), ["B"]);
    }
}

#[test]
fn a_truncated_archive_cannot_be_opened() {
    let root = folder(&[]);
    std::fs::write(
        root.path().join("mod.zip"),
        &archive(&[("a.material", b"material A { }")])[..40],
    )
    .unwrap();
    assert!(
        Compiler::open(root.path().join("mod.zip")).unwrap_err().to_string().contains("corrupt")
    );
}

#[test]
fn a_zip_hides_nothing_that_starts_with_a_dot() {
    let bytes =
        archive(&[("../up.material", b"material Up { }"), (".a.material", b"material A { }")]);
    assert_eq!(names(&check(folder(&[]).path(), &bytes, "mod.zip")), ["Up", "A"]);
}

/// An archive in which the name `??.png` has these bytes for the marks, as old tools store them.
fn with_raw_name(script: &[u8], raw: &[u8; 2]) -> Vec<u8> {
    let mut bytes = archive(&[("a.material", script), ("??.png", crate::PNG)]);
    while let Some(at) = bytes.windows(6).position(|window| window == b"??.png") {
        bytes[at..at + 2].copy_from_slice(raw);
    }
    bytes
}

#[test]
fn names_are_read_in_the_encoding_unless_they_are_marked_as_utf_8() {
    // The second byte of this character is a backslash.
    const TABLE: &[u8; 2] = b"\x95\x5c";
    let script =
        [b"material M { technique { pass { texture_unit { texture ", &TABLE[..], b".png } } } }"];
    let script = script.concat();
    let root = folder(&[]);
    for bytes in
        [with_raw_name(&script, TABLE), archive(&[("a.material", &script), ("表.png", crate::PNG)])]
    {
        let path = root.path().join("mod.zip");
        std::fs::write(&path, bytes).unwrap();
        let builder = Compiler::builder().encoding("shift_jis".parse().unwrap());
        let checked = builder.loader(ogre_script::loader::open(path).unwrap()).build().check();
        assert_eq!(checked.diagnostics(), []);
        assert_eq!(checked.file("表.png").unwrap().name(), "表.png");
    }
}

#[test]
fn in_1_10_a_later_zip_wins_a_name_even_from_its_subfolder() {
    let script = in_unit("texture t.png");
    let root = folder(&[
        ("r.cfg", "Zip=./mod.zip\nFileSystem=./base"),
        ("base/m.material", &script),
        ("base/t.png", "old"),
    ]);
    std::fs::write(root.path().join("mod.zip"), archive(&[("art/t.png", b"new")])).unwrap();
    for (dialect, winner) in [(Dialect::V14, "base/t.png"), (Dialect::V1_10, "mod.zip/art/t.png")] {
        let loader = ogre_script::loader::open(root.path().join("r.cfg")).unwrap();
        let compiled = Compiler::builder().dialect(dialect).loader(loader).build().compile();
        assert_eq!(compiled.file("t.png").unwrap().name(), winner);
    }
}

#[test]
fn a_missing_zip_is_skipped_by_14_and_stops_1_10() {
    let root = folder(&[("r.cfg", "Zip=./gone.zip\nFileSystem=.")]);
    for (dialect, severity) in [(Dialect::V14, "warning"), (Dialect::V1_10, "error")] {
        let loader = ogre_script::loader::open(root.path().join("r.cfg")).unwrap();
        let compiled = Compiler::builder().dialect(dialect).loader(loader).build().compile();
        assert_eq!(faults(compiled.diagnostics()), [format!("{severity} unreadable-file 1")]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_archive_stays_open() {
    let root = folder(&[]);
    let checked = check(root.path(), &archive(&[("a.material", b"material A { }")]), "mod.zip");
    let open_files = std::fs::read_dir("/proc/self/fd").unwrap().flatten();
    let mut open_files = open_files.flat_map(|entry| entry.path().read_link());
    assert_eq!(open_files.find(|path| path.starts_with(root.path())), None);
    assert_eq!(*checked.file("a.material").unwrap().read().unwrap(), *b"material A { }");
}

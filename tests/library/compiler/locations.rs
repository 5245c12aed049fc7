//! Which file a name finds, and what is said about the files that are passed over.

use ogre_script::loader::{self, Directory, Memory};
use ogre_script::{Compiler, Dialect};
use pretty_assertions::assert_eq;

use crate::{NONE, faults, folder, group, in_unit, names};

#[test]
fn the_first_location_wins_an_import_in_14_and_the_last_in_1_10() {
    let root = folder(&[
        ("r.cfg", "[G]\nFileSystem=./a\nFileSystem=.\\\\b\\.\\\n[H]\nFileSystem=./c"),
        ("a/m.material", "import * from base.inc\nmaterial M : Base { }"),
        ("a/base.inc", "abstract material Base { lod_values 1 }"),
        ("b/base.inc", "abstract material Base { lod_values 2 }"),
        ("c/base.inc", "abstract material Base { lod_values 3 }"),
    ]);
    for (dialect, value) in [(Dialect::V14, 1.0), (Dialect::V1_10, 2.0)] {
        let loader = loader::open(root.path().join("r.cfg")).unwrap();
        let compiled = Compiler::builder().dialect(dialect).loader(loader).build().compile();
        assert_eq!(compiled.material("M").unwrap().lod_values(), [value]);
        assert_eq!(faults(compiled.diagnostics()), ["warning ambiguous-file 1"]);
    }
}

#[test]
fn a_folder_beside_the_config_is_not_taken_for_one_in_the_working_folder() {
    let root = folder(&[
        ("r.cfg", "FileSystem=examples/harbour\nFileSystem=./examples/harbour"),
        ("examples/harbour/harbour.material", "material Own { }"),
    ]);
    let compiled = Compiler::open(root.path().join("r.cfg")).unwrap().compile();
    assert!(compiled.material("Own").is_some() && compiled.material("Harbour/Buoy").is_some());
}

#[test]
fn a_location_that_a_group_lists_twice_is_told() {
    let root =
        folder(&[("r.cfg", "FileSystem=./a\nFileSystem=./a/"), ("a/m.material", "material M { }")]);
    let compiled = Compiler::open(root.path().join("r.cfg")).unwrap().compile();
    assert_eq!(faults(compiled.diagnostics()), ["warning duplicate-definition 2"]);
    assert_eq!(names(&compiled), ["M"]);
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_loaded_and_a_file_counts_once_however_many_links_lead_to_it() {
    let root = folder(&[("a/m.material", "material M { }"), ("b/n.material", "material N { }")]);
    for (target, link) in [("../b", "a/link"), ("../b", "a/twin"), ("m.material", "a/k.material")] {
        std::os::unix::fs::symlink(target, root.path().join(link)).unwrap();
    }
    let compile = || Compiler::open(root.path().join("a")).unwrap().compile();
    assert_eq!((names(&compile()), faults(compile().diagnostics())), (vec!["N", "M"], vec![]));
    std::os::unix::fs::symlink("..", root.path().join("a/up")).unwrap();
    assert_eq!(faults(compile().diagnostics()), ["warning unreadable-file 1"]);
}

#[cfg(not(windows))]
#[test]
fn every_stage_tells_of_a_script_with_its_extension_in_capitals() {
    let compiler = group(&[("a.Material", "material A { }")]).build();
    let (resolved, checked, files) = (compiler.resolve(), compiler.check(), compiler.files());
    for diagnostics in [resolved.diagnostics(), checked.diagnostics(), files.diagnostics()] {
        assert_eq!(faults(diagnostics), ["warning unportable-name 1"]);
    }
}

#[test]
fn each_named_script_finds_the_file_beside_itself() {
    let user = |name| format!("import * from inc/base.inc\nmaterial {name} : Base {{ }}");
    let root = folder(&[
        ("a/m.material", &user("A")),
        ("a/inc/base.inc", "abstract material Base { lod_values 1 }"),
        ("b/m.material", &user("B")),
        ("b/inc/base.inc", "abstract material Base { lod_values 2 }"),
    ]);
    let only = |name| Directory::with_only(root.path().join(name), ["m.material"]).unwrap();
    let compiled = Compiler::builder().loader(only("a")).loader(only("b")).build().compile();
    let values: Vec<_> = compiled.materials().map(|material| material.lod_values()[0]).collect();
    assert_eq!(values, [1.0, 2.0]);
}

#[test]
fn a_name_that_leads_outside_is_told_unless_that_folder_is_given() {
    let script = in_unit("texture ../art/t.png");
    let root = folder(&[("in/a.material", &script), ("art/t.png", crate::IMAGE)]);
    let builder =
        || Compiler::builder().loader(loader::open(root.path().join("in/a.material")).unwrap());
    let alone = builder().build().check();
    assert!(alone.diagnostics()[0].message().contains("outside the group's locations"));
    let art = Directory::open(root.path().join("art")).unwrap();
    assert_eq!(faults(builder().include(art).build().check().diagnostics()), NONE);
}

#[test]
fn two_files_of_one_name_have_their_own_faults() {
    let files = |name| Memory::from_iter([("a.material", format!("material {name} {{ glow 1 }}"))]);
    let compiled = Compiler::builder().loader(files("A")).loader(files("B")).build().compile();
    let [first, second] = compiled.diagnostics() else { panic!("{compiled:?}") };
    assert_eq!(first.span().range(), second.span().range());
    assert_ne!(first, second);
}

#[test]
fn a_base_that_is_not_imported_is_pointed_to_wherever_it_is() {
    let user = "material A : Concrete { }\nmaterial B : Template { }";
    let root = folder(&[
        ("a.material", user),
        ("b.material", "material Concrete { }"),
        ("c.material", "\nabstract material Template { }"),
    ]);
    for path in ["", "a.material"] {
        let compiler = Compiler::open(root.path().join(path)).unwrap();
        let (compiled, resolved) = (compiler.compile(), compiler.resolve());
        for diagnostics in [compiled.diagnostics(), resolved.diagnostics()] {
            let places = diagnostics.iter().map(|fault| fault.related()[0].span().to_string());
            assert_eq!(places.collect::<Vec<_>>(), ["b.material:1:1", "c.material:2:1"]);
            assert!(
                diagnostics[0].help().unwrap().ends_with("`import Concrete from \"b.material\"`")
            );
        }
    }
}

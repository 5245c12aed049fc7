//! Large groups are searched by other means than small ones, and must get the same answers.

use ogre_script::Compiler;
use ogre_script::loader::Memory;
use pretty_assertions::assert_eq;

use crate::{NONE, faults, in_unit};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

#[test]
fn a_path_finds_its_file_among_many_of_that_name() {
    let mut files: Memory =
        (0..30).map(|n| (format!("art/m{n}/skin.png"), format!("P6 1 1 255 {n:03}"))).collect();
    files.insert("a.material", in_unit("texture M1/skin.png }\ntexture_unit { texture skin.png"));
    let checked = Compiler::builder().loader(files).build().check();
    for n in 0..30 {
        assert_eq!(
            checked.file(&format!("m{n}/skin.png")).unwrap().name(),
            format!("art/m{n}/skin.png")
        );
    }
    assert_eq!(checked.file("skin.png").unwrap().name(), "art/m0/skin.png");
    assert!(checked.file("1/skin.png").is_none());
    assert_eq!(
        faults(checked.diagnostics()),
        ["warning unportable-name 2", "warning ambiguous-file 3"]
    );
}

#[test]
fn the_first_of_many_imports_still_wins_each_base_and_variable() {
    let library = |n: usize| {
        let bases =
            lines(2, |k| format!("abstract material B{} {{ lod_values {n} $v{n} }}", n + k));
        (format!("{n:02}.inc"), format!("set $v{n} {n}\nset $v{} {n}\n{bases}", n + 1))
    };
    let mut files: Memory = (0..40).map(library).collect();
    let imports = lines(40, |n| format!("import * from {n:02}.inc"));
    files.insert(
        "a.material",
        imports + &lines(39, |n| format!("material M{n} : B{} {{ }}", n + 2)),
    );
    let compiled = Compiler::builder().loader(files).build().compile();
    assert_eq!(faults(compiled.diagnostics()), NONE);
    for (material, n) in compiled.materials().zip(1_u8..) {
        assert_eq!(material.lod_values(), [n, n - 1].map(f32::from));
    }
}

#[test]
fn a_slip_is_found_at_either_end_among_thousands_of_names() {
    let bases = lines(5000, |n| format!("abstract material Stone{n}Wall {{ }}"));
    let user =
        "import * from lib.inc\nmaterial A : Stone4321Wakl { }\nmaterial B : Atone4999Wall { }";
    let files = Memory::from_iter([("lib.inc", bases.as_str()), ("a.material", user)]);
    let compiled = Compiler::builder().loader(files).build().compile();
    assert_eq!(
        compiled.diagnostics().iter().map(|fault| fault.help().unwrap()).collect::<Vec<_>>(),
        ["did you mean `Stone4321Wall`?", "did you mean `Stone4999Wall`?"]
    );
}

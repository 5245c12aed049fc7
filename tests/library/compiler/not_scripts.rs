//! Files that are not scripts are named for what they are, and are never tidied.

use ogre_script::Compiler;
use pretty_assertions::assert_eq;

use crate::{faults, folder, group, in_pass, names};

const OTHERS: [(&str, &str); 6] = [
    ("an OGRE mesh", "\0\x10[MeshSerializer_v1.8]\n"),
    ("XML", "\u{feff}\n<material>\n  <technique name='a' />\n</material>"),
    ("JSON", "{\n  \"pbs\": { }\n}"),
    ("binary data", "RSRC\0\0\0\0\x03\0\0\0a  b"),
    ("UTF-16", "p\0a\0s\0s\0{\0}\0"),
    ("some other kind of text", "solid cube\n  facet normal 0 0 1\n"),
];

#[test]
fn a_named_file_of_another_kind_is_an_error() {
    for (kind, text) in OTHERS {
        let root = folder(&[("thing", text)]);
        let checked = Compiler::open(root.path().join("thing")).unwrap().check();
        assert_eq!(faults(checked.diagnostics()), ["error not-a-script 1"], "{kind}");
        assert!(checked.diagnostics()[0].message().contains(kind), "{checked:?}");
    }
}

#[test]
fn a_script_compiles_under_any_name_and_with_zeros_after_it() {
    let root = folder(&[("wall.txt", "Title of the file\nmaterial Wall { }\n\0\0\0\0\0\0\0\0")]);
    assert_eq!(names(&Compiler::open(root.path().join("wall.txt")).unwrap().compile()), ["Wall"]);
}

#[test]
fn one_that_ogre_would_load_gets_one_diagnostic() {
    let compiled = group(&[("a.material", OTHERS[1].1)]).build().compile();
    assert_eq!(faults(compiled.diagnostics()), ["warning not-a-script 1"]);
}

fn refusal(bytes: &[u8]) -> &'static str {
    Compiler::default().format("a.material", bytes).unwrap_err().diagnostics()[0].code()
}

#[test]
fn the_formatter_leaves_them_alone() {
    let late_zero = format!("{}\0", "pass { }\n".repeat(100));
    for text in OTHERS.map(|(_, text)| text).into_iter().chain([late_zero.as_str()]) {
        assert_eq!(refusal(text.as_bytes()), "not-a-script", "{text:?}");
    }
}

#[test]
fn the_formatter_leaves_a_template_alone() {
    for line in [
        "diffuse {{ colour }}",
        "diffuse {{colour}}",
        "diffuse ${ colour }",
        "texture #{name}.png",
        "texture wall_{index}.png",
        "{% if lit %}",
        "diffuse <%= a ? b:c %>",
    ] {
        assert_eq!(refusal(in_pass(line).as_bytes()), "template-placeholder", "{line}");
    }
    let harmless = b"pass\n{\n    texture \"${A}  {{ b }}\" // ${C}\n}\n";
    assert_eq!(Compiler::default().format("a.material", harmless).unwrap(), harmless);
}

#[test]
fn the_formatter_splits_no_character_of_an_encoding_that_was_not_named() {
    // In each, a character ends in a brace or a backslash. The first happens to be valid UTF-8.
    let cases: [(&[u8], _); 3] = [
        (b"// \x81\npass \xe6\x97\x83{\n{\n}\n", "shift_jis"),
        (b"pass\n{\n    a \xa4}\n}\n", "big5"),
        (b"pass\n{\n    a \"\x95\\\" \"b  c\"\n}\n", "shift_jis"),
    ];
    for (bytes, _) in cases {
        let error = Compiler::default().format("a.material", bytes).unwrap_err();
        assert!(error.diagnostics()[0].help().unwrap().contains("option `encoding"), "{error:?}");
    }
    for (bytes, encoding) in &cases[1..] {
        let compiler = Compiler::builder().encoding(encoding.parse().unwrap()).build();
        assert_eq!(compiler.format("a.material", bytes).unwrap(), *bytes);
    }
}

//! Fonts and overlays as OGRE 1.10's line parsers read them.

use std::slice::from_ref;

use ogre_script::model::{Definition, FontType, OverlayElement};
use ogre_script::{Compilation, Compiler, Dialect, Source, write};
use pretty_assertions::assert_eq;

use crate::{NONE, faults, group, names};

fn compiler() -> Compiler {
    Compiler::builder().dialect(Dialect::V1_10).build()
}

fn read(name: &str, text: &str) -> Compilation {
    compiler().compile_source(Source::new(name, text))
}

fn read_group(files: &[(&str, &str)]) -> Compilation {
    group(files).dialect(Dialect::V1_10).build().compile()
}

fn element<'a>(compiled: &'a Compilation, name: &str) -> &'a OverlayElement {
    let in_overlays = compiled.overlays().flat_map(|overlay| overlay.elements());
    in_overlays
        .chain(compiled.overlay_element(name))
        .find(|element| element.name() == name)
        .unwrap()
}

fn text_area(lines: &str) -> String {
    format!("template element TextArea(T)\n{{\n{lines}\n}}\n")
}

#[test]
fn a_caption_is_the_rest_of_its_line() {
    for caption in ["Password:", "\"Hi\"", "a   b", "$5 // each", "{x}", "say \"", "/* c"] {
        let compiled = read("a.overlay", &text_area(&format!("caption \t {caption} \t")));
        assert_eq!(faults(compiled.diagnostics()), NONE, "{caption}");
        assert_eq!(element(&compiled, "T").caption(), Some(caption));
    }
}

#[test]
fn a_keyword_counts_in_any_letter_case() {
    let compiled = read("a.overlay", &text_area("LEFT 0.5"));
    assert_eq!((element(&compiled, "T").left(), faults(compiled.diagnostics())), (0.5, vec![]));
    let compiled = read("a.fontdef", "FONT A\n{\nType Image\n}\nB\n{\ntype TrueType\n}");
    let types = ["A", "B"].map(|name| compiled.font(name).unwrap().font_type());
    assert_eq!(types, [FontType::Image, FontType::TrueType]);
    assert_eq!(faults(compiled.diagnostics()), NONE);
}

#[test]
fn any_character_can_be_a_glyph() {
    let glyphs: String =
        "\"${}:/".chars().map(|character| format!("glyph {character} 0 0 1 1\n")).collect();
    let compiled = read("a.fontdef", &format!("Big Red\n{{\n{glyphs}}}\nNext\n{{\n}}"));
    assert_eq!(
        (names(&compiled), faults(compiled.diagnostics())),
        (vec!["Big Red", "Next"], vec![])
    );
    let glyphs = compiled.font("Big Red").unwrap().glyphs();
    let characters = glyphs.iter().filter_map(|glyph| char::from_u32(glyph.code_point()));
    assert_eq!(characters.collect::<String>(), "\"$/:{}");
}

#[test]
fn a_line_of_a_font_with_a_second_value_is_ignored() {
    let compiled = read("a.fontdef", "A\n{\nsize 12 // points\nkerning on\n}");
    assert_eq!(compiled.font("A").unwrap().size(), 0.0);
    let expected = ["error too-many-values 3", "warning unknown-property 4"];
    assert_eq!(faults(compiled.diagnostics()), expected);
}

#[test]
fn a_brace_after_the_name_of_a_font_is_part_of_it() {
    let compiled = read("a.fontdef", "font A {\nsize 1\n}\nfont B\n{\nsize 2\n}");
    assert_eq!(compiled.font("A {").unwrap().size(), 2.0);
    assert_eq!(faults(compiled.diagnostics()), ["error ignored-text 1"]);
}

#[test]
fn each_form_of_header_names_the_same_element() {
    let headers = [
        "template container Panel(P)",
        "container Panel ( P )",
        "overlay_element P Panel",
        "template element P\tPanel",
    ];
    for header in headers {
        let text = format!(
            "{header}\n{{\nleft 2\n}}\noverlay O {{\n\
            container Panel(Q): P\n{{\n}}\nzorder 7 // high\n}}"
        );
        let compiled = read("a.overlay", &text);
        assert_eq!(names(&compiled), ["P", "O"], "{header}");
        assert_eq!(element(&compiled, "Q").left(), 2.0);
        assert_eq!(compiled.overlay("O").unwrap().zorder(), 7);
        assert!(!compiled.has_errors());
    }
}

#[test]
fn what_the_parser_of_overlays_cannot_read_is_one_error() {
    let cases = [
        ("O\n{\ncontainer Panel(P) {\nleft 1\n}\n}", "error invalid-value 3"),
        ("O\n{\ncontainer Panel(P):T\n{\n}\n}", "error invalid-value 3"),
        ("O\n{\ncontainer Panel(A B)\n{\nelement Panel(C)\n{\n}\n}\n}", "error invalid-value 3"),
        ("O\n{\ntemplate container Panel(P)\n{\n}\n}", "error misplaced-object 3"),
        ("/* old\n*/\nO\n{\n}", "error ignored-text 1"),
        ("import *\nO\n{\n}", "error malformed-import 1"),
        (&text_area("caption"), "error missing-value 3"),
        (&text_area("element Panel(P)\n{\n}"), "error misplaced-object 3"),
        ("O\n{\ncontainer Panel(P)\n{\n", "warning unclosed-brace 3"),
    ];
    for (text, expected) in cases {
        assert_eq!(faults(read("a.overlay", text).diagnostics()), [expected], "{text}");
    }
}

#[test]
fn only_a_template_is_a_base_and_its_name_is_free_in_an_overlay() {
    let text = "container Panel(P)\n{\nleft 1\n}\n\
        O\n{\ncontainer Panel(P)\n{\nleft 2\n}\ncontainer Panel(Q) : P\n{\n}\n\
        container Panel(R) : Q\n{\n}\n}\n\
        Later\n{\ncontainer Panel(S) : P\n{\n}\ncontainer Panel(U) : Q\n{\n}\n}";
    let compiled = read("a.overlay", text);
    assert_eq!(["Q", "S"].map(|name| element(&compiled, name).left()), [1.0, 1.0]);
    let expected = ["error undefined-reference 14", "error undefined-reference 23"];
    assert_eq!(faults(compiled.diagnostics()), expected);
}

#[test]
fn an_included_file_is_read_in_its_place_and_once() {
    let user = |line: &str, name: &str| {
        format!("{line}\n{name}\n{{\ncontainer Panel({name}/P) : Z\n{{\n}}\n}}")
    };
    let compiled = read_group(&[
        ("a.overlay", &user("import * from \"z.overlay\"", "A")),
        ("b.overlay", &user("#include <z.overlay> // again", "B")),
        ("y.inc", "template element TextArea(Y)\n{\ncaption Name:\n}"),
        ("z.overlay", "#include y.inc\ntemplate container Panel(Z)\n{\ntop 3\n}"),
    ]);
    assert_eq!(faults(compiled.diagnostics()), NONE);
    assert_eq!(names(&compiled), ["Y", "Z", "A", "B"]);
    assert_eq!(element(&compiled, "Y").caption(), Some("Name:"));
    assert_eq!(element(&compiled, "B/P").top(), 3.0);
}

#[test]
fn an_include_that_is_missing_or_circular_is_an_error() {
    let compiled = read_group(&[("a.overlay", "#include none\n#include a.overlay")]);
    let expected = ["error import-not-found 1", "error import-cycle 2"];
    assert_eq!(faults(compiled.diagnostics()), expected);
}

#[test]
fn each_form_of_include_strips_only_its_own_marks() {
    let lines = "#include \"t\"\nimport * from <t>\n#include (t) and more";
    let compiled = read_group(&[("a.overlay", lines), ("t", "container Panel(T)\n{\n}")]);
    let expected =
        ["error import-not-found 1", "error import-not-found 2", "warning ignored-text 3"];
    assert_eq!(
        (names(&compiled), faults(compiled.diagnostics())),
        (vec!["T"], expected.map(String::from).into())
    );
    let tidy = compiler().format("a.overlay", b"#include t   and more").unwrap();
    assert_eq!(tidy, b"#include t and more\n");
}

#[test]
fn a_flat_script_has_an_included_file_once() {
    let files = [("a.overlay", "#include z.overlay"), ("z.overlay", "container Panel(Z)\n{\n}")];
    let resolved = group(&files).dialect(Dialect::V1_10).build().resolve();
    let mut writer = write::Writer::new(Dialect::V1_10);
    let nodes = resolved.files().flat_map(|file| file.nodes());
    let flat: String = nodes.map(|node| writer.resolved(node).to_owned()).collect();
    assert_eq!(flat, "container Panel(Z)\n{\n}\n");
}

#[test]
fn a_font_has_the_defaults_and_the_spacer_of_1_10() {
    let compiled = read("a.fontdef", "A\n{\n}\nB\n{\nantialias_colour true\ncharacter_spacer 9\n}");
    let (script, _) = write::script(compiled.definitions(), Dialect::V1_10);
    let again = read("a.fontdef", &script);
    let settings = again.fonts().map(|font| (font.antialias_colour(), font.character_spacer()));
    assert_eq!(settings.collect::<Vec<_>>(), [(false, None), (true, Some(9))]);
}

#[test]
fn a_name_that_takes_in_a_comment_or_a_base_is_warned_about() {
    for header in ["overlay O // main", "overlay O : Base", "overlay\tO", "overlay  O"] {
        let compiled = read("a.overlay", &format!("{header}\n{{\n}}"));
        assert_eq!(faults(compiled.diagnostics()), ["warning unquoted-value 1"], "{header}");
    }
}

#[test]
fn a_text_without_a_font_cannot_be_copied() {
    let text = text_area("") + "template element TextArea(U) : T\n{\n}";
    assert_eq!(faults(read("a.overlay", &text).diagnostics()), ["error missing-value 5"]);
}

#[test]
fn a_mark_and_lone_returns_give_the_clean_result_with_a_warning() {
    let text = format!("// Help\n{}", text_area("caption a"));
    let clean = read("a.overlay", &text);
    for (saved, expected) in [
        (text.replace('\n', "\r\n"), &[][..]),
        (text.replace('\n', "\r"), &["warning ignored-text 1"]),
        (format!("\u{feff}{text}"), &["warning byte-order-mark 2"]),
    ] {
        let compiled = read("a.overlay", &saved);
        assert_eq!(compiled.definitions(), clean.definitions());
        assert_eq!(faults(compiled.diagnostics()), expected);
    }
}

#[test]
fn deep_nesting_is_refused() {
    let text = "container Panel(P)\n{\n".repeat(100_000);
    let compiled = read("a.overlay", &text);
    assert!(compiled.diagnostics().iter().any(|fault| fault.code() == "limit-exceeded"));
}

#[test]
fn formatting_moves_only_what_the_line_parsers_ignore() {
    let text = "overlay  O {\ncontainer   Panel( P ):  T\n{\n// A note\ncaption\ta:   \"b\n}\n}";
    let tidy = "overlay  O\n{\n    container Panel( P ) : T\n    {\n        // A note\n        \
        caption a:   \"b\n    }\n}\n";
    let formatted = compiler().format("a.overlay", text.as_bytes()).unwrap();
    assert_eq!(String::from_utf8(formatted).unwrap(), tidy);
    assert!(compiler().format("a.overlay", b"O\n{\nzorder 1").is_err());
}

#[test]
fn fonts_and_overlays_are_written_as_lines() {
    let overlay = "template element TextArea(T)\n{\ncaption \"a:  b\" // c\ncolour 1 0 0\n}\n\
        My overlay\n{\nzorder 3\ncontainer BorderPanel(P)\n{\nborder_size 1 2 3 4\n\
        element TextArea(U) : T\n{\n}\n}\n}";
    let font = "Big Red\n{\ntype image\nsource a:b.png\nglyph \" 0 0 1 1\ncode_points 1-2\n}";
    for (name, text) in [("a.overlay", overlay), ("a.fontdef", font)] {
        let compiled = read(name, text);
        let (script, warnings) = write::script(compiled.definitions(), Dialect::V1_10);
        assert_eq!(warnings, []);
        assert_eq!(read(name, &script).definitions(), compiled.definitions());

        let (script, _) = write::script(compiled.definitions(), Dialect::V14);
        assert_eq!(crate::compile(&script).definitions(), compiled.definitions());

        let resolved = compiler().resolve_source(Source::new(name, text));
        let mut writer = write::Writer::new(Dialect::V1_10);
        let nodes = resolved.files().flat_map(|file| file.nodes());
        let flat: String = nodes.map(|node| writer.resolved(node).to_owned()).collect();
        assert_eq!(read(name, &flat).definitions(), compiled.definitions());
    }
}

#[test]
fn what_a_line_cannot_hold_is_warned_about() {
    let newer = crate::compile(
        "font F { source \"a b.ttf\" }\noverlay_element \"A B\" TextArea { caption \"x\ny\" }",
    );
    let warnings = |definitions: &[Definition]| write::script(definitions, Dialect::V1_10).1.len();
    let [font, text] = newer.definitions() else { panic!() };
    assert_eq!((warnings(from_ref(font)), warnings(from_ref(text))), (1, 2));
    assert_eq!(write::script(newer.definitions(), Dialect::V1_10).0, "");
}

#[test]
fn ogre_14_reads_a_font_without_a_class_whatever_the_case_of_the_extension() {
    for name in ["a.fontdef", "A.FONTDEF"] {
        let source = Source::new(name, "Title\n{\ntype truetype\nsource a.ttf\n}\n");
        let compiled = Compiler::builder().build().compile_source(source);
        assert!(compiled.font("Title").is_some(), "{name}");
    }
}

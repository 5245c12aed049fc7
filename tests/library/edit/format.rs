//! The formatter.

use ogre_script::Compiler;
use pretty_assertions::assert_eq;

use crate::base::files::utf16;

fn tidy(bytes: &[u8]) -> Vec<u8> {
    let once = Compiler::default().format("a.material", bytes).unwrap();
    assert_eq!(
        Compiler::default().format("a.material", &once).unwrap(),
        once,
        "a second run changes it"
    );
    once
}

#[test]
fn layout_is_set_and_comments_and_single_blank_lines_stay() {
    let messy = "\n\n// head  \n\n\nmaterial A:B{ // why\n\n\
        \ttechnique { pass{lighting   off /* a\n  b */\n\n\n/* c */ depth_write off\n// last\n\n\
        }}\nset $c 1 0 0\n}";
    let expected = "\
// head

material A : B
{ // why
    technique
    {
        pass
        {
            lighting off /* a
  b */

            /* c */ depth_write off
            // last
        }
    }
    set $c 1 0 0
}
";
    assert_eq!(String::from_utf8(tidy(messy.as_bytes())).unwrap(), expected);
}

#[test]
fn line_ends_marks_and_encodings_stay() {
    assert_eq!(tidy(b"pass{\r\na b}"), b"pass\r\n{\r\n    a b\r\n}\r\n");
    assert_eq!(tidy(b"pass{\ra b}"), b"pass\r{\r    a b\r}\r");
    assert_eq!(tidy(b"\xef\xbb\xbf\n\npass{}"), b"\xef\xbb\xbf\npass\n{\n}\n");
    assert_eq!(
        tidy(b"pass{} // Gr\xf6\xdfe \xc3\xa9\xa0"),
        b"pass\n{\n} // Gr\xf6\xdfe \xc3\xa9\xa0\n"
    );
    assert_eq!(
        tidy(&utf16("pass é{}", u16::to_le_bytes)),
        utf16("pass é\n{\n}\n", u16::to_le_bytes)
    );
    assert_eq!(tidy(b""), b"");
    assert_eq!(tidy(b"\n\xef\xbb\xbf"), b"\n\xef\xbb\xbf\n");
}

#[test]
fn a_brace_that_is_half_of_a_character_is_left_in_it() {
    let gbk = Compiler::builder().encoding("gbk".parse().unwrap()).build();
    assert_eq!(gbk.format("a", b"pass \x81\x7b{}").unwrap(), b"pass \x81\x7b\n{\n}\n");
    assert_eq!(
        gbk.format("a", b"pass{} // \xff").unwrap_err().diagnostics()[0].code(),
        "undecodable-text"
    );
}

#[test]
fn a_broken_file_is_left_alone_with_the_reason() {
    for (text, code) in [
        ("material M {", "unclosed-brace"),
        ("material M { };", "glued-brace"),
        ("<<<<<<< HEAD\n", "merge-conflict"),
    ] {
        assert_eq!(
            Compiler::default().format("a", text.as_bytes()).unwrap_err().diagnostics()[0].code(),
            code
        );
    }
}

#[test]
fn a_colon_in_a_value_keeps_its_spacing_and_a_brace_glyph_stops_the_run() {
    assert_eq!(tidy(b"a{texture  C:\\a.png\n}"), b"a\n{\n    texture C:\\a.png\n}\n");
    let font = b"font F {\nglyph { 0 0 1 1\nglyph } 0 0 1 1\n}";
    assert!(Compiler::default().format("a.fontdef", font).is_err());
}

#[test]
fn a_file_that_would_pass_for_binary_once_tidied_is_left_alone() {
    let text = format!("a\x01\x01{}", " ".repeat(40));
    let error = Compiler::default().format("a", text.as_bytes()).unwrap_err();
    assert_eq!(error.diagnostics()[0].code(), "not-a-script");
}

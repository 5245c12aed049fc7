//! A source's own bytes: places in them, edits to them, and those that cannot be decoded.

use ogre_script::loader::Memory;
use ogre_script::{Compiler, EditError, Edits, Source};
use pretty_assertions::assert_eq;

use crate::base::files::utf16;
use crate::{faults, folder, in_unit};

fn source(bytes: &[u8], encoding: &str) -> Source {
    Source::decode("a", bytes, encoding.parse().unwrap())
}

#[test]
fn a_span_leads_to_the_files_own_bytes() {
    let utf16 = utf16("é x y", u16::to_be_bytes);
    let cases: [(&[u8], _, &[u8]); 6] = [
        (b"\xef\xbb\xbf\xc3\xa9 x y", "latin1", b"x"),
        (b"\xe9\xe9 x y", "utf-8", b"x"),
        (b"\x83\x7b x y", "shift_jis", b"x"),
        (b"\x81\x30 x y", "gb18030", b"x"),
        (b"\x1b$BF|\x1b(Bx y", "iso-2022-jp", b"x"),
        (&utf16, "utf-8", b"\0x"),
    ];
    for (bytes, encoding, expected) in cases {
        let source = source(bytes, encoding);
        let at = source.text().find('x').unwrap();
        assert_eq!(source.bytes(), bytes);
        assert_eq!(&bytes[source.span(at..at + 1).unwrap().byte_range()], expected, "{encoding}");
    }
}

#[test]
fn edits_say_why_they_cannot_be_made() {
    let apply = |source: &Source, changes: &[(std::ops::Range<usize>, &str)]| {
        let mut edits = Edits::new(source);
        changes.iter().for_each(|(range, text)| edits.replace(range.clone(), *text));
        edits.apply()
    };
    let latin1 = source(b"abcd\xe9", "latin1");
    let span = |range| latin1.span(range).unwrap();
    assert_eq!(apply(&latin1, &[(1..3, "ü"), (1..1, "x"), (1..1, "y")]).unwrap(), b"axy\xfcd\xe9");
    assert_eq!(
        apply(&latin1, &[(2..4, ""), (0..3, "")]),
        Err(EditError::Overlap(span(0..3), span(2..4)))
    );
    assert_eq!(apply(&latin1, &[(0..5, "")]), Err(EditError::OutOfRange(0..5)));
    assert_eq!(apply(&latin1, &[(0..1, "Ж")]), Err(EditError::Unencodable(span(0..1))));

    // The brace would become the second half of a character.
    let cut = source(b"\x83 ", "shift_jis");
    let end = cut.text().len();
    assert!(matches!(apply(&cut, &[(end - 1..end, "{")]), Err(EditError::Unencodable(_))));
}

#[test]
fn names_that_differ_in_undecodable_bytes_are_two_names() {
    let script = b"material \xe0\xe1 { receive_shadows off }\nmaterial \xe2\xe3 { }\n\
        set $\xe0 on\nset $\xe1 off\nmaterial A : \xe0\xe1 { transparency_casts_shadows $\xe1 }";
    let compiled = Compiler::default().compile_source(source(script, "utf-8"));
    assert!(compiled.diagnostics().iter().all(|fault| fault.code() == "undecodable-text"));
    let heir = compiled.material("A").unwrap();
    assert_eq!((heir.receive_shadows(), heir.transparency_casts_shadows()), (false, false));
}

#[test]
fn undecodable_bytes_take_one_column_and_show_as_one_character() {
    let compiled = Compiler::default().compile_source(source(b"/*\xe9*/ material { }", "utf-8"));
    let error = &compiled.diagnostics()[0];
    assert_eq!(error.span().column(), 7);
    assert!(error.to_string().contains("/*\u{fffd}*/ material"), "{error}");
}

#[test]
fn columns_are_right_along_a_very_long_line() {
    let text = format!("x\r\n{}\n{}", "aé日".repeat(700), "b".repeat(2100));
    let source = Source::new("a", text.as_str());
    let mut column = 1;
    for (offset, character) in text.char_indices() {
        assert_eq!(source.span(offset..offset).unwrap().column(), column, "{offset}");
        column = if character == '\n' { 1 } else { column + 1 };
    }
}

#[test]
fn a_shader_is_read_in_the_encoding() {
    let files = Memory::from_iter([
        ("a.program", &b"vertex_program P glsl { source p.glsl }"[..]),
        ("p.glsl", b"// old Mac\r#include \"\xe9.glsl\"\r"),
        ("é.glsl", b""),
    ]);
    let compiler = Compiler::builder().encoding("latin1".parse().unwrap()).loader(files).build();
    assert!(
        compiler.compile().dependencies().iter().any(|dependency| dependency.name() == "é.glsl")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_on_disk_that_is_not_unicode_is_read_like_the_script() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    let root = folder(&[]);
    let write = |name: &[u8], bytes: &[u8]| {
        let path = root.path().join(OsStr::from_bytes(name));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    };
    let script = in_unit("texture ?.png }\ntexture_unit { texture !.png").into_bytes();
    let cyrillic = |byte| match byte {
        b'?' => 0xe0,
        b'!' => 0xe1,
        other => other,
    };
    write(b"r.cfg", b"FileSystem=./\xff");
    write(b"\xff/a.material", &script.into_iter().map(cyrillic).collect::<Vec<_>>());
    write(b"\xff/\xe0.png", crate::PNG);
    for encoding in ["utf-8", "windows-1251"] {
        let loader = ogre_script::loader::open(root.path().join("r.cfg")).unwrap();
        let levels = ogre_script::diagnostic::Levels::default().allow("undecodable-text");
        let builder = Compiler::builder().encoding(encoding.parse().unwrap()).levels(levels);
        let checked = builder.loader(loader).build().check();
        assert_eq!(faults(checked.diagnostics()), ["error missing-file 3"], "{encoding}");
    }
}

#[test]
fn a_lone_carriage_return_ends_a_line_even_among_crlf() {
    for (before, line) in [("\r\n\r\n", 3), ("\r\n\r", 3), ("\r\r\n", 3), ("\n\r\n\r\r\n", 5)] {
        for after in ["", "\r", "\r\n"] {
            let text = format!("{before}material A : Missing {{}}{after}");
            let compiled = Compiler::default().compile_source(text.as_str());
            assert_eq!(compiled.diagnostics()[0].span().line(), line, "{text:?}");
        }
    }
}

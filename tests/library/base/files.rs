//! Files as people save them.

use ogre_script::loader::Memory;
use ogre_script::{Compilation, Compiler};
use pretty_assertions::assert_eq;

use crate::{NONE, faults, names};

const CLEAN: &str = "// note\nmaterial M\n{\n    receive_shadows off\n    lod_values 10 20\n}\n";

fn compile_bytes(bytes: &[u8], encoding: &str) -> Compilation {
    Compiler::builder()
        .encoding(encoding.parse().unwrap())
        .loader(Memory::from_iter([("a.material", bytes)]))
        .build()
        .compile()
}

pub fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

fn with_comment(bytes: &[u8]) -> Vec<u8> {
    [b"// ", bytes, &CLEAN.as_bytes()[7..]].concat()
}

#[test]
fn every_kind_of_line_end_counts_once_at_any_offset() {
    for (end, padding) in
        ["\n", "\r", "\r\n"].into_iter().flat_map(|end| (0..8).map(move |n| (end, n)))
    {
        let line = format!("{}{end}", "x".repeat(padding));
        let source = ogre_script::Source::new("a", line.repeat(500));
        for offset in 0..=source.text().len() {
            let span = source.span(offset..offset).unwrap();
            let expected = (offset / line.len() + 1, offset % line.len() + 1);
            assert_eq!((span.line(), span.column()), expected, "{line:?} {offset}");
        }
    }
}

#[test]
fn every_way_of_saving_gives_the_clean_result() {
    let clean = compile_bytes(CLEAN.as_bytes(), "utf-8");
    let variants = [
        ("BOM", format!("\u{feff}{CLEAN}").into_bytes()),
        ("CRLF", CLEAN.replace('\n', "\r\n").into_bytes()),
        ("CR", CLEAN.replace('\n', "\r").into_bytes()),
        ("tabs", CLEAN.replace(' ', "\t").into_bytes()),
        ("no final newline", CLEAN.trim_end().into()),
        ("Latin-1", with_comment(b"Gr\xf6\xdfe \xe9")),
        ("GBK", with_comment(b"\xb2\xc4\xd6\xca\x81\x7b")),
        ("CP1251", with_comment(b"\xec\xe0\xf2\xe5\xf0\xe8\xe0\xeb")),
    ];
    for (variant, bytes) in variants {
        let compiled = compile_bytes(&bytes, "utf-8");
        assert_eq!(
            (compiled.definitions(), faults(compiled.diagnostics())),
            (clean.definitions(), vec![]),
            "{variant}"
        );
        assert_eq!(compiled.definitions()[0].span().unwrap().line(), 2, "{variant}");
    }
}

#[test]
fn what_ogre_would_trip_on_is_compiled_with_a_warning() {
    let clean = compile_bytes(CLEAN.as_bytes(), "utf-8");
    for bytes in [
        utf16(CLEAN, u16::to_le_bytes),
        utf16(CLEAN, u16::to_be_bytes),
        format!("\u{feff}{}", &CLEAN[8..]).into_bytes(),
    ] {
        let compiled = compile_bytes(&bytes, "utf-8");
        assert_eq!(compiled.definitions(), clean.definitions());
        assert_eq!(
            compiled
                .diagnostics()
                .iter()
                .map(|fault| (fault.code(), fault.is_error()))
                .collect::<Vec<_>>(),
            [("byte-order-mark", false)]
        );
    }
}

#[test]
fn undecodable_bytes_in_a_name_point_to_the_option_that_mends_them() {
    let bytes = b"material Gr\xf6\xdfe { }";
    let guessed = compile_bytes(bytes, "utf-8");
    assert_eq!(faults(guessed.diagnostics()), ["warning undecodable-text 1"]);
    assert!(guessed.diagnostics()[0].help().unwrap().contains("option `encoding"));
    let named = compile_bytes(bytes, "latin1");
    assert_eq!(names(&named), ["Größe"]);
    assert_eq!(faults(named.diagnostics()), NONE);
}

#[test]
fn lines_are_counted_across_every_alignment_of_crlf() {
    for padding in 0..40 {
        let source = ogre_script::Source::new("a", format!("{}\r\n\r\r\n\nx", " ".repeat(padding)));
        assert_eq!(source.span(padding + 6..padding + 7).unwrap().to_string(), "a:5:1");
    }
}

//! An edit changes no byte outside its range, in any encoding.

use ogre_script::{EditError, Edits, Source};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::for_all;

/// How a file is saved: its label, its mark, and the bytes of some characters, `x` first. Those
/// after the third are no character at all.
type Saving = (&'static str, &'static [u8], &'static [&'static [u8]]);

const SAVINGS: &[Saving] = &[
    ("utf-8", b"", &[b"x", b"{", "日".as_bytes(), b"\xe9", b"\xff"]),
    ("utf-8", b"\xef\xbb\xbf", &[b"x", b"\r", "😀".as_bytes(), b"\xe6\x97"]),
    ("latin1", b"", &[b"x", b"\xe9", b"\x80"]),
    ("shift_jis", b"", &[b"x", b"\x83\x7d", b"\xb1", b"\xfd"]),
    ("gb18030", b"", &[b"x", b"\x81\x7b", b"\x81\x30\x81\x30", b"\xff"]),
    ("big5", b"", &[b"x", b"\xa4\x7d", b"\xb3\x5c", b"\xff"]),
    ("utf-8", b"\xff\xfe", &[b"x\0", b"\xe5\x65", b"\x3d\xd8\x00\xde", b"\x3d\xd8"]),
    ("utf-16be", b"", &[b"\0x", b"\0\n", b"\x65\xe5", b"\xde\x00"]),
];

#[test]
fn an_edit_changes_only_the_bytes_of_its_range() {
    let cases = |_| (select(SAVINGS), vec(any::<Index>(), 0..20), any::<[Index; 2]>(), 0..3_usize);
    for_all(500, cases, |((label, mark, characters), picks, ends, count), _| {
        let pieces: Vec<&[u8]> = picks.iter().map(|pick| *pick.get(characters)).collect();
        let mut ends = ends.map(|end| end.index(pieces.len() + 1));
        ends.sort_unstable();
        let source_of = |pieces: &[&[u8]]| {
            Source::decode("a", &[mark, &pieces.concat()].concat(), label.parse().unwrap())
        };
        let [start, end] = ends.map(|end| source_of(&pieces[..end]).text().len());

        let mut edits = Edits::new(&source_of(&pieces));
        edits.replace(start..end, "x".repeat(count));
        let (before, after) = (pieces[..ends[0]].concat(), pieces[ends[1]..].concat());
        let expected = [mark, &before, &characters[0].repeat(count), &after].concat();
        assert_eq!(edits.apply(), Ok::<_, EditError>(expected));
    });
}

#[test]
fn any_bytes_are_kept_around_an_edit_that_is_not_refused() {
    let labels = select(&["utf-8", "gbk", "euc-jp", "euc-kr", "iso-2022-jp", "utf-16le"][..]);
    let byte = prop_oneof![any::<u8>(), select(&b"\x1b$(B0 "[..])];
    let cases = |_| (labels.clone(), vec(byte.clone(), 0..24), any::<[Index; 2]>());
    for_all(500, cases, |(label, bytes, ends), _| {
        let source = Source::decode("a", &bytes, label.parse().unwrap());
        let text = source.text();
        let boundaries: Vec<_> = (0..=text.len()).filter(|&at| text.is_char_boundary(at)).collect();
        let [a, b] = ends.map(|end| *end.get(&boundaries));
        let span = source.span(a.min(b)..a.max(b)).unwrap();
        let mut edits = Edits::new(&source);
        edits.replace(span.range(), "");
        if let Ok(edited) = edits.apply() {
            let range = span.byte_range();
            assert_eq!(edited, [&bytes[..range.start], &bytes[range.end..]].concat());
        }
    });
}

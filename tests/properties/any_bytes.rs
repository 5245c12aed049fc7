//! The invariants, on input that is ever less like a script.

use ogre_script::loader::Memory;
use ogre_script::{Compiler, Dialect, Source, testing, write};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::invariants::input::EXTENSIONS;
use crate::{for_all, invariants};

/// The pieces that the lexer treats specially, and enough words to reach the later stages.
const PIECES: &str = "{|}|:|\"|\\|$|$a |/|*|/*|*/|//| |\t|\n|\r|\0|é|\u{feff}|\x1c|1 |A |set |\
    import * from b.material\n|abstract |material |technique |pass |ambient |\x1c\x06|\x1c\x07|\
    font |glyph |overlay |container Panel(A)|<<<<<<< |<%|_";

fn pieces() -> impl Strategy<Value = &'static str> {
    select(PIECES.split('|').collect::<Vec<_>>())
}

/// The byte that gives the first file its extension.
fn marks() -> impl Strategy<Value = u8> {
    select(&EXTENSIONS[..]).prop_map(|(mark, _)| mark)
}

fn check(mark: u8, bytes: &[u8]) {
    invariants::check(&[&[mark], bytes].concat());
}

/// Where to cut, how many bytes to take out, and what to put in.
fn damage() -> impl Strategy<Value = Vec<(Index, usize, &'static str)>> {
    vec((any::<Index>(), 0..4_usize, pieces()), 0..4)
}

fn damaged(script: String, damage: Vec<(Index, usize, &str)>) -> Vec<u8> {
    let mut bytes = script.into_bytes();
    for (place, length, piece) in damage {
        let start = place.index(bytes.len() + 1);
        bytes.splice(start..bytes.len().min(start + length), piece.bytes());
    }
    bytes
}

#[test]
fn random_bytes_keep_the_invariants() {
    let cases = |_| (marks(), vec(any::<u8>(), 0..200));
    for_all(50, cases, |(mark, bytes), _| check(mark, &bytes));
}

#[test]
fn random_tokens_keep_the_invariants() {
    let cases = |_| (marks(), vec(pieces(), 0..40));
    for_all(150, cases, |(mark, text), _| check(mark, text.concat().as_bytes()));
}

#[test]
fn damaged_scripts_keep_the_invariants() {
    let cases = |_| (marks(), testing::scripts(), damage());
    for_all(60, cases, |(mark, script, damage), _| check(mark, &damaged(script, damage)));
}

#[test]
fn random_lines_of_fonts_and_overlays_keep_the_invariants_and_their_meaning() {
    const LINES: &str = "{\n|{\n|}\n|}\n|\t| |\n|\r|A\n|overlay |font |B {\n|// c\n|template |\
        container Panel(P)\n{\n|element T TextArea : P\n{\n|caption |a:  \"b\n|size 1\n|glyph |\
        #include a.overlay\n|(|)";
    let lines = |_| (6..=7_u8, vec(select(LINES.split('|').collect::<Vec<_>>()), 0..16));
    for_all(400, lines, |(mark, lines), _| {
        let text = lines.concat();
        check(mark, text.as_bytes());
        let name = if mark == 6 { "a.fontdef" } else { "a.overlay" };
        let compiler = Compiler::builder().dialect(Dialect::V1_10).build();
        let compile = |bytes| compiler.compile_source(Source::decode(name, bytes, <_>::default()));
        if let Ok(tidy) = compiler.format(name, text.as_bytes()) {
            assert_eq!(compile(&tidy).definitions(), compile(text.as_bytes()).definitions());
        }
    });
}

/// These name images, shaders and fonts, which gives `check` something to look for.
#[test]
fn damaged_definitions_keep_the_invariants() {
    let cases = |dialect| (marks(), testing::definitions(dialect), damage());
    for_all(15, cases, |(mark, definitions, damage), dialect| {
        let (script, _) = write::script(&definitions, dialect);
        check(mark, &damaged(script, damage));
    });
}

#[test]
fn the_input_can_name_a_script_of_every_kind() {
    let mut names = Vec::new();
    for (mark, _) in EXTENSIONS {
        let files: Memory = invariants::input::scripts(&[mark]).into_iter().collect();
        let compiled = Compiler::builder().loader(files).build().compile();
        names.extend(compiled.sources().map(|source| source.name().to_owned()));
    }
    let expected = "a.program a.material a.particle a.compositor a.os a.fontdef a.overlay";
    assert_eq!(names.join(" "), expected);
}

//! The invariants, on input that is ever less like a script.

use ogre_script::testing;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::{for_all, invariants};

/// The pieces that the lexer treats specially, and enough words to reach the later stages.
const PIECES: &str = "{|}|:|\"|\\|$|$a |/|*|/*|*/|//| |\t|\n|\r|\0|é|\u{feff}|\x1c|1 |A |set |\
    import * from b.material\n|abstract |material |technique |pass |ambient ";

fn pieces() -> impl Strategy<Value = &'static str> {
    select(PIECES.split('|').collect::<Vec<_>>())
}

#[test]
fn random_bytes_keep_the_invariants() {
    for_all(50, |_| vec(any::<u8>(), 0..200), |bytes, _| invariants::check(&bytes));
}

#[test]
fn random_tokens_keep_the_invariants() {
    for_all(150, |_| vec(pieces(), 0..40), |text, _| invariants::check(text.concat().as_bytes()));
}

#[test]
fn damaged_scripts_keep_the_invariants() {
    let cases = |_| (testing::scripts(), vec((any::<Index>(), 0..4_usize, pieces()), 0..4));
    for_all(60, cases, |(script, edits), _| {
        let mut bytes = script.into_bytes();
        for (place, length, piece) in edits {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + length), piece.bytes());
        }
        invariants::check(&bytes);
    });
}

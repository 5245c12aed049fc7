//! Tests a material reader of your own against this library.
//!
//!     cargo run --features proptest --example test_your_reader
//!
//! The reader in this example counts a material's passes. Its first version does not skip comments,
//! and the test shrinks the failing input to a script of a few lines.

use ogre_script::model::Definition;
use ogre_script::{Compiler, Dialect, testing, write};
use proptest::prelude::*;
use proptest::test_runner::{TestError, TestRunner};

/// Counts the blocks that are two deep, and is fooled by a brace in a comment.
fn hasty_reader(script: &str) -> usize {
    count_passes(script, |_| None)
}

fn careful_reader(script: &str) -> usize {
    count_passes(script, |rest| match rest.get(..2)? {
        "//" => Some(rest.find(['\r', '\n']).unwrap_or(rest.len())),
        "/*" => Some(rest[1..].find("*/").map_or(rest.len(), |at| at + 3)),
        _ => None,
    })
}

/// Counts the passes in a script. `comment` returns the length of the comment at the start of its
/// argument, if there is one.
fn count_passes(mut rest: &str, comment: fn(&str) -> Option<usize>) -> usize {
    let (mut depth, mut passes) = (0, 0);
    while let Some(first) = rest.chars().next() {
        let quote = || Some(rest.strip_prefix('"')?.find('"')? + 2);
        passes += usize::from(first == '{' && depth == 2);
        depth += i32::from(first == '{') - i32::from(first == '}');
        rest = &rest[comment(rest).or_else(quote).unwrap_or(first.len_utf8())..];
    }
    passes
}

/// Fails with the smallest script on which `reader` and the library disagree.
fn test(reader: fn(&str) -> usize) -> Result<(), TestError<String>> {
    let scripts =
        (testing::materials(Dialect::V14), testing::layouts()).prop_map(|(material, layout)| {
            let (text, _) = write::script([&Definition::from(material)], Dialect::V14);
            layout.apply(&text)
        });
    TestRunner::deterministic().run(&scripts, |script| {
        let compiled = Compiler::default().compile_source(script.as_str());
        let techniques = compiled.materials().flat_map(|material| material.techniques());
        let passes: usize = techniques.map(|technique| technique.passes().len()).sum();
        prop_assert_eq!(reader(&script), passes);
        Ok(())
    })
}

fn main() {
    for (name, outcome) in [("hasty", test(hasty_reader)), ("careful", test(careful_reader))] {
        match outcome {
            Ok(()) => println!("The {name} reader agrees with the library."),
            Err(TestError::Fail(_, script)) => println!("The {name} reader misreads:\n{script}\n"),
            Err(error) => println!("The {name} reader was not tested: {error}"),
        }
    }
}

#[test]
fn only_the_hasty_reader_fails() {
    let Err(TestError::Fail(_, script)) = test(hasty_reader) else { panic!("it should fail") };
    assert!(script.len() < 300, "this should have shrunk further: {script}");
    pretty_assertions::assert_eq!(test(careful_reader), Ok(()));
}

//! Ogre-Next's `.material.json`: what is written is read back, and damage is survived.

use ogre_script::loader::Memory;
use ogre_script::mend::Fixes;
use ogre_script::model::Definition;
use ogre_script::{Compilation, Compiler, Dialect, compare, export, testing, write};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::for_all;

const EVERY_KEY: &str = include_str!("../fixtures/conformance/next-json/every-key.material.json");

const PIECES: [&str; 16] = [
    "{", "}", "[", "]", ",", ":", "\"", "\\", "//", "/**/", "\0", "é", "\u{feff}", "null", "-1e50",
    "\"\"",
];

fn compiler(name: &str, bytes: &[u8]) -> Compiler {
    Compiler::builder().dialect(Dialect::Next).loader(Memory::from_iter([(name, bytes)])).build()
}

/// The settings of datablocks that an export has changed without saying so.
fn changed_by_export(original: &Compilation) -> Vec<String> {
    let written = export::datablocks(original, "all.material.json");
    let again = compiler("all.material.json", written.bytes()).compile();
    assert!(!again.has_errors(), "{again:?}");
    let differences = compare::differences(original, &again);
    let is_reported = |setting: &str| {
        let quoted = format!("`{setting}` without an image");
        written.diagnostics().iter().any(|loss| loss.message().contains(&quoted))
    };
    let of_datablocks = differences.iter().filter(|difference| difference.kind() == "datablock");
    let silent = of_datablocks.filter(|difference| !difference.setting().is_some_and(is_reported));
    silent.map(ToString::to_string).collect()
}

#[test]
fn generated_datablocks_are_the_same_in_json() {
    for_all(
        100,
        |_| testing::definitions(Dialect::Next),
        |mut definitions, _| {
            definitions.retain(|definition| matches!(definition, Definition::Datablock(_)));
            let (script, _) = write::script(&definitions, Dialect::Next);
            let original = compiler("a.material", script.as_bytes()).compile();
            assert_eq!(changed_by_export(&original), [""; 0], "in\n{script}");
        },
    );
}

#[test]
fn every_tool_survives_damaged_json() {
    let damage = |_| vec((any::<Index>(), 0..4_usize, select(&PIECES[..])), 1..3);
    for_all(60, damage, |damage, _| {
        let mut bytes = EVERY_KEY.as_bytes().to_vec();
        for (place, length, piece) in damage {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + length), piece.bytes());
        }
        let compiler = compiler("a.material.json", &bytes);
        let compiled = compiler.compile();
        assert!(
            compiled.has_errors()
                || serde_json::from_slice::<serde_json::Value>(
                    bytes.split(|&byte| byte == 0).next().unwrap()
                )
                .is_ok()
        );
        for datablock in compiled.datablocks().take(1) {
            assert!(!compiler.explain(datablock.name()).is_empty());
        }
        let mended = compiler.fix(Fixes::Safe);
        for file in mended.files() {
            let after = self::compiler("a.material.json", file.after()).compile();
            assert_eq!(after.definitions(), compiled.definitions());
        }
        let written = export::datablocks(&compiled, "all.material.json");
        assert!(!self::compiler("all.material.json", written.bytes()).compile().has_errors());
    });
}

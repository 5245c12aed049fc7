//! The scripts that between them name the whole language. `.ci/run` holds the same results
//! against real OGRE; the snapshots here keep them fixed where OGRE is not at hand.

use ogre_script::loader::Directory;
use ogre_script::{Compilation, Compiler, Dialect, write};
use pretty_assertions::assert_eq;

use crate::{NONE, faults, fixture};

pub const VALID_SETS: [(&str, Dialect); 10] = [
    ("syntax", Dialect::V14),
    ("resolve", Dialect::V14),
    ("materials", Dialect::V14),
    ("programs", Dialect::V14),
    ("particles", Dialect::V14),
    ("compositors", Dialect::V14),
    ("overlays", Dialect::V14),
    ("resolve", Dialect::V1_10),
    ("legacy", Dialect::V1_10),
    ("next", Dialect::Next),
];

pub fn compile_set(set: &str, dialect: Dialect) -> Compilation {
    Compiler::builder()
        .dialect(dialect)
        .loader(Directory::open(fixture("conformance").join(set)).unwrap())
        .build()
        .compile()
}

#[test]
fn valid_sets_compile_to_the_recorded_definitions() {
    for (set, dialect) in VALID_SETS {
        let (script, _) = write::script(compile_set(set, dialect).definitions(), dialect);
        // One definition to a line keeps the record short.
        let definitions = script
            .split("\n\n")
            .map(|definition| definition.lines().map(str::trim).collect::<Vec<_>>().join(" "));
        insta::assert_snapshot!(
            format!("{set}-{dialect}"),
            definitions.collect::<Vec<_>>().join("\n")
        );
    }
}

#[test]
fn valid_sets_have_no_errors_but_the_lost_objects() {
    for (set, dialect) in VALID_SETS {
        let is_expected = |file: &str| {
            file.starts_with("lost-after")
                || (dialect == Dialect::V1_10 && file.starts_with("dialect-"))
        };
        let mut errors = compile_set(set, dialect).diagnostics().to_vec();
        errors.retain(|fault| fault.is_error() && !is_expected(fault.span().source().name()));
        assert_eq!(faults(&errors), NONE, "{set} {dialect}: {errors:?}");
    }
}

#[test]
fn every_faulty_script_gets_the_recorded_diagnostics() {
    let compiled = compile_set("errors", Dialect::V14);
    let lines = compiled.diagnostics().iter().map(|fault| {
        format!("{} {}[{}] {}", fault.span(), fault.severity(), fault.code(), fault.message())
    });
    insta::assert_snapshot!(lines.collect::<Vec<_>>().join("\n"));

    for source in compiled.sources().filter(|source| !source.name().starts_with("lib-")) {
        let mut places = compiled.diagnostics().iter().flat_map(|fault| {
            fault.related().iter().map(|related| related.span()).chain([fault.span()])
        });
        assert!(
            places.any(|span| span.source().name() == source.name()),
            "nothing is said of {}",
            source.name()
        );
    }
}

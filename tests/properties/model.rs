//! Typed definitions, and mistakes among them.

use std::cell::RefCell;
use std::collections::BTreeSet;

use ogre_script::model::{Definition, ResourceKind};
use ogre_script::{Diagnostic, Dialect, testing, write};
use pretty_assertions::assert_eq;

use crate::kinds::*;
use crate::{bare, for_all};

macro_rules! every_kind {
    ($($kind:ident $word:tt $methods:tt $key:tt)*) => {
        const EVERY_KIND: &[ResourceKind] = &[$(ResourceKind::$kind),*];
    };
}
definition_kinds!(every_kind);

fn faults(diagnostics: &[Diagnostic]) -> Vec<&Diagnostic> {
    diagnostics.iter().filter(|fault| fault.code() != "deprecated").collect()
}

fn check_round_trip(definitions: &[Definition], dialect: Dialect) {
    let (text, warnings) = write::script(definitions, dialect);
    assert_eq!(warnings, []);
    let compiled = bare(dialect).compile_source(text.as_str());
    assert_eq!(faults(compiled.diagnostics()), [] as [&Diagnostic; 0], "in\n{text}");
    assert_eq!(compiled.definitions(), definitions, "from\n{text}");
}

#[test]
fn written_definitions_compile_to_themselves() {
    let kinds = RefCell::new(BTreeSet::new());
    for_all(100, testing::definitions, |definitions, dialect| {
        kinds.borrow_mut().extend(definitions.iter().map(Definition::kind));
        check_round_trip(&definitions, dialect);
    });
    assert_eq!(Vec::from_iter(kinds.take()), EVERY_KIND, "every kind is generated");
}

#[test]
fn a_written_material_compiles_to_itself_alone() {
    for_all(200, testing::materials, |material, dialect| {
        check_round_trip(&[material.into()], dialect)
    });
}

#[test]
fn a_mistake_is_reported_at_its_place_and_spares_the_rest() {
    for_all(80, testing::mistakes, |mistake, dialect| {
        let compiled = bare(dialect).compile_source(mistake.text());
        let found = faults(compiled.diagnostics());
        let places: Vec<_> =
            found.iter().map(|fault| (fault.code(), fault.span().line())).collect();
        assert_eq!(places, [(mistake.code(), mistake.line())]);
        assert!(mistake.range().contains(&found[0].span().range().start), "{:?}", found[0]);
        for intact in mistake.intact() {
            assert_eq!(compiled.definition(intact.kind(), intact.name()), Some(intact));
        }
    });
}

//! What fuzzing and generated projects have found.

use ogre_script::{Dialect, write};
use pretty_assertions::assert_eq;

use crate::{bare, invariants, outline};

fn assert_resolves_to(script: &str, flat: &str) {
    let resolve = |text| outline::of(&bare(Dialect::V14).resolve_source(text));
    assert_eq!(resolve(script), resolve(flat));
}

#[test]
fn a_nested_import_is_written_whole() {
    let script = "material M\n{\n    import * from b.material\n}\n";
    let compiled = bare(Dialect::V14).compile_source(script);
    let (written, _) = write::script(compiled.definitions(), Dialect::V14);
    assert_eq!(written, script);
    invariants::check(script.as_bytes());
}

#[test]
fn an_enclosing_base_has_what_its_heir_has_inherited_so_far() {
    assert_resolves_to(
        "material M { technique a { } technique b : M { } }",
        "material M { technique a { } technique b { technique a { } technique b { technique a { } \
         } } }",
    );
}

#[test]
fn a_missing_import_is_reported_on_its_first_line() {
    let resolved = bare(Dialect::V14).resolve_source("import * /*\n*/ from missing.material");
    assert_eq!(resolved.diagnostics()[0].span().line(), 1);
}

#[test]
fn an_unset_variable_points_at_the_first_line_of_its_property() {
    let resolved = bare(Dialect::V14).resolve_source("pass P { ambient /*\n*/ $unset }");
    let fault = &resolved.diagnostics()[0];
    assert_eq!((fault.span().line(), fault.related()[0].span().line()), (2, 1));
}

#[test]
fn an_unset_variable_that_empties_a_property_ends_a_particle_system() {
    let script = "particle_system P { quota $unset \n emitter Point { } }";
    assert_eq!(
        bare(Dialect::V14).compile_source(script).particle_system("P").unwrap().emitters(),
        []
    );
}

#[test]
fn an_emitter_inherited_into_a_material_is_written_without_a_name() {
    let script = "abstract particle_system P { emitter Box { } } material M : P { }";
    let resolved = bare(Dialect::V14).resolve_source(script);
    let material = resolved.files().next().unwrap().nodes().next().unwrap();
    assert_resolves_to(script, write::Writer::new(Dialect::V14).resolved(material));
}

#[test]
fn an_elements_missing_base_is_reported_once() {
    let compiled = bare(Dialect::V14).compile_source("overlay_element E Panel : Missing { }");
    let codes: Vec<_> = compiled.diagnostics().iter().map(|fault| fault.code()).collect();
    assert_eq!(codes, ["base-not-found"]);
}

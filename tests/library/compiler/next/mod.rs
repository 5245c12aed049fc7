//! The dialect `next`.

mod checking;
mod datablocks;
mod json;
mod json_mistakes;
mod json_tools;
mod meshes;
mod nodes;
mod tools;
mod unwritten;

use ogre_script::mend::Fixes;
use ogre_script::{Compilation, Compiler, Dialect};

use crate::{faults, group, revised};

fn project(files: &[(&str, &str)]) -> Compiler {
    group(files).dialect(Dialect::Next).build()
}

/// In the text, a semicolon stands for a line break.
fn compile(text: &str) -> Compilation {
    project(&[("a.compositor", &text.replace(';', "\n"))]).compile()
}

const JSON_FILE: &str = "a.material.json";

fn compile_json(text: &str) -> Compilation {
    project(&[(JSON_FILE, text)]).compile()
}

#[track_caller]
fn assert_fixes(before: &str, after: &str) {
    let before = before.replace(';', "\n");
    let revision = project(&[("a.material", &before)]).fix(Fixes::SafeAndUnsafe);
    assert_eq!(revised(&revision, "a.material", &before), after.replace(';', "\n"));
}

#[test]
fn a_surplus_brace_is_only_a_warning_and_an_open_one_keeps_what_is_intact() {
    let compiled = compile("hlms A pbs { } };hlms B pbs { }");
    assert_eq!(faults(compiled.diagnostics()), ["warning unmatched-brace 1"]);
    let compiled = compile("hlms A pbs;{;roughness 0.5;hlms B pbs;{;}");
    assert_eq!(faults(compiled.diagnostics()), ["error unclosed-brace 2"]);
    assert_eq!(crate::names(&compiled), ["A", "B"]);
}

#[test]
fn any_beginning_of_set_is_that_keyword() {
    let compiled = compile("hlms A pbs { s $r 0.25;roughness $r }");
    assert_eq!(compiled.datablock("A").unwrap().pbs().unwrap().roughness(), 0.25);
    assert!(crate::compile("material A { s $r 0.25 }").has_errors());
}

#[test]
fn a_project_in_another_dialect_gets_one_warning_beside_its_errors() {
    let text = "hlms A pbs { }\nworkspace W { }\nmaterial M { }";
    assert_eq!(
        faults(crate::compile(text).diagnostics()),
        ["warning other-dialect 1", "error unknown-class 1", "error unknown-class 2"]
    );
    let many: String = (0..11).map(|number| format!("material M{number} {{ }}\n")).collect();
    let with_one = crate::compile(&format!("hlms A pbs {{ }}\n{many}"));
    assert_eq!(faults(with_one.diagnostics()), ["error unknown-class 1"]);
}

#[test]
fn a_plus_sign_loses_a_particles_number() {
    let script = |sign| format!("particle_system P {{ affector ColourFader {{ red {sign}0.5 }} }}");
    assert_eq!(faults(compile(&script("+")).diagnostics()), ["warning misread-number 1"]);
    assert_fixes(&script("+"), &script(""));
}

#[test]
fn a_shared_parameter_cannot_be_unsigned() {
    let text = "shared_params S;{;shared_param_named a uint2 1 2;shared_param_named b int 1;}";
    assert_eq!(faults(compile(text).diagnostics()), ["error invalid-value 3"]);
    assert!(!crate::compile(&text.replace(';', "\n")).has_errors());
}

#[test]
fn a_matrix_with_too_few_values_is_a_warning() {
    let program = |values: &str| {
        let params = format!("default_params {{ param_named m matrix4x4 {values} }}");
        compile(&format!("vertex_program V glsl;{{;source v.glsl;{params};}}"))
    };
    assert_eq!(faults(program("1 0 0").diagnostics()), ["warning missing-value 4"]);
    assert!(program(&"1 ".repeat(16)).diagnostics().is_empty());
}

#[test]
fn only_a_vertex_program_has_clip_distances() {
    let program = |class| compile(&format!("{class} P glsl;{{;source p;num_clip_distances 2;}}"));
    assert_eq!(faults(program("fragment_program").diagnostics()), ["error invalid-value 1"]);
    assert!(program("vertex_program").diagnostics().is_empty());
}

#[test]
fn a_missing_import_names_the_files_that_are_lost_with_it() {
    let files = [
        ("a.material", "import * from gone.material\nmaterial A { }"),
        ("b.material", "import * from a.material\nmaterial B : A { }"),
    ];
    let lost = |compiled: Compilation| {
        assert_eq!(faults(compiled.diagnostics()), ["error import-not-found 1"]);
        let related = compiled.diagnostics()[0].related().iter();
        Vec::from_iter(related.map(|place| place.span().source().name().to_owned()))
    };
    assert_eq!(lost(project(&files).compile()), ["b.material"]);
    assert_eq!(lost(group(&files).build().compile()), crate::NONE);
}

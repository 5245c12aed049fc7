//! After a syntax error, everything intact still compiles, and the error is the only one.

use pretty_assertions::assert_eq;

use crate::{compile, faults, first_pass, names};

fn between_intact_materials(broken: &str) -> ogre_script::Compilation {
    compile(&format!(
        "material Before {{ }}\n{broken}\nmaterial After\n\
         {{\n    technique {{ scheme \"Night\" }}\n}}\n"
    ))
}

#[test]
fn one_fault_gives_one_error_and_loses_nothing() {
    let cases = [
        ("material M { };", "glued-brace 2"),
        ("material M\n{// settings\n}", "glued-brace 3"),
        ("material M { technique {scheme Night\n} }", "glued-brace 2"),
        ("material M { technique { }; }", "glued-brace 2"),
        ("material M { }// end", "glued-brace 2"),
        ("material M {", "unclosed-brace 2"),
        ("material M { technique { pass {", "unclosed-brace 2"),
        ("material M { } }", "unmatched-brace 2"),
        ("material M : { }", "missing-base 2"),
        ("material M : $base { }", "missing-base 2"),
        ("material M { set size 2 }", "malformed-set 2"),
        ("material M { set $a $b }", "malformed-set 2"),
        ("import * \"lib.material\"\n\nmaterial M { }", "malformed-import 2"),
        // The quote would run on to the one in the next material.
        (
            "material M { technique { pass { texture_unit {\ntexture \"a\n} } } }",
            "unclosed-quote 3",
        ),
    ];
    for (broken, expected) in cases {
        let compiled = between_intact_materials(broken);
        assert_eq!(faults(compiled.diagnostics()), [format!("error {expected}")], "{broken}");
        assert_eq!(names(&compiled), ["Before", "M", "After"], "{broken}");
    }
}

#[test]
fn a_runaway_quote_that_ogre_accepts_is_still_named_as_the_cause() {
    let compiled = between_intact_materials("material M { technique {\nscheme \"Day\n} }");
    assert_eq!(faults(compiled.diagnostics()), ["error unclosed-quote 3"]);
    assert_eq!(compiled.diagnostics()[0].related()[0].span().line(), 7);
}

#[test]
fn a_missing_brace_is_found_before_the_next_sibling() {
    let compiled =
        between_intact_materials("material M { technique {\npass {\nlighting off\npass {\n}\n} }");
    assert_eq!(faults(compiled.diagnostics()), ["error unclosed-brace 3"]);
    assert_eq!(compiled.material("M").unwrap().passes().count(), 2);
}

#[test]
fn indentation_shows_which_block_lacks_its_brace() {
    let compiled =
        compile("material M\n{\n    technique\n    {\n        pass\n        {\n    }\n}\n");
    let related = &compiled.diagnostics()[0].related()[0];
    assert_eq!(
        (related.span().line(), related.message()),
        (6, "judging by the indentation, this is the block that is missing its `}`")
    );
}

#[test]
fn a_material_inside_a_material_is_left_there_if_the_braces_balance() {
    let compiled = compile("material Outer { material Inner { } receive_shadows off }");
    assert_eq!((names(&compiled), compiled.diagnostics()), (vec!["Inner", "Outer"], &[][..]));
}

#[test]
fn a_closed_quote_may_span_lines_and_paired_braces_may_be_text() {
    let compiled = compile(
        "overlay_element A TextArea { caption \"one\ntwo\" }\n\
         overlay_element B TextArea { caption {a b }c\n}",
    );
    assert_eq!(compiled.diagnostics(), []);
    assert_eq!(
        compiled.overlay_elements().map(|element| element.caption().unwrap()).collect::<Vec<_>>(),
        ["one\ntwo", "{a b }c"]
    );
}

#[test]
fn a_file_that_is_cut_short_keeps_what_it_has() {
    let compiled = compile("material M { technique { pass { lighting off");
    assert_eq!(
        (faults(compiled.diagnostics()).len(), first_pass(&compiled, "M").lighting()),
        (1, false)
    );
}

#[test]
fn a_missing_open_brace_is_found_at_its_header() {
    let whole = "material M\n{\ntechnique\n{\npass\n{\ntexture_unit\n{\ntexture a.png\n}\n}\n}\n}";
    for (level, (at, _)) in whole.match_indices('{').enumerate() {
        let compiled = between_intact_materials(&[&whole[..at], &whole[at + 1..]].concat());
        let line = 2 + 2 * level;
        assert_eq!(faults(compiled.diagnostics()), [format!("error unmatched-brace {line}")]);
        assert_eq!(compiled.material("M"), compile(whole).material("M"));
        assert_eq!(names(&compiled), ["Before", "M", "After"]);
    }
}

#[test]
fn an_import_of_a_file_alone_is_one_fault() {
    let compiled = compile("import \"b.material\"\nmaterial A { }");
    assert_eq!(faults(compiled.diagnostics()), ["error malformed-import 1"]);
}

//! The fixes of diagnostics, and their proof.

use ogre_script::diagnostic::Levels;
use ogre_script::loader::Memory;
use ogre_script::mend::Fixes;
use ogre_script::{Compiler, Dialect};
use pretty_assertions::assert_eq;

use crate::{IMAGE, NONE, binary_group, group, in_pass, in_unit, messages, revised};

/// The text after fixing, which a second run must leave as it is.
#[track_caller]
fn fixed(name: &str, text: &str, fixes: Fixes) -> String {
    let run = |text: &str| {
        let files =
            [(name, text), ("a.png", IMAGE), ("base.material", "abstract material Far { }")];
        revised(&group(&files).build().fix(fixes), name, text)
    };
    let once = run(text);
    assert_eq!(run(&once), once);
    once
}

#[track_caller]
fn assert_safe(before: &str, after: &str) {
    assert_eq!(fixed("a.material", before, Fixes::Safe), after);
}

#[track_caller]
fn assert_guess(before: &str, after: &str) {
    assert_safe(before, before);
    assert_eq!(fixed("a.material", before, Fixes::SafeAndUnsafe), after);
}

#[test]
fn a_deprecated_form_gets_its_successor() {
    assert_safe(&in_unit("compare_func less"), &in_unit("comp_func less"));
    assert_safe(&in_unit("cubic_texture a.png combinedUVW"), &in_unit("texture a.png cubic"));
    assert_safe("material M { lod_strategy Distance }", "material M { lod_strategy distance_box }");
    assert_safe(
        "shared_params S { shared_param_named a float }",
        "shared_params S { param_named a float }",
    );
    assert_safe("template container Panel(P) { }", "overlay_element P Panel { }");
    assert_safe(&in_pass("  cull_software back\nlighting off"), &in_pass("lighting off"));
}

#[test]
fn lod_distances_keeps_the_strategy_that_it_set() {
    assert_safe(
        "material M {\n\tlod_strategy pixel_count\n\tlod_distances 9\n}",
        "material M {\n\tlod_strategy pixel_count\n\tlod_strategy \
             distance_sphere\n\tlod_values 9\n}",
    );
    let old = group(&[("a.material", "material M { lod_distances 9 }")]).dialect(Dialect::V1_10);
    assert_eq!(
        revised(&old.build().fix(Fixes::Safe), "a.material", ""),
        "material M { lod_values 9 }"
    );
}

#[test]
fn a_misspelt_word_is_a_guess() {
    assert_guess(&in_pass("lighting of"), &in_pass("lighting off"));
    assert_guess(&in_pass("lightin off"), &in_pass("lighting off"));
    assert_guess(&in_unit("texture a.dds"), &in_unit("texture a.png"));
    assert_guess("materail M { }", "material M { }");
    assert_guess(&in_pass("texture unit { }"), &in_pass("texture_unit { }"));
    assert_guess(
        "material Base { }\nmaterial M : Bsae { }",
        "material Base { }\nmaterial M : Base { }",
    );
    assert_guess(
        &in_pass("set $tint on\nlighting $tnit"),
        &in_pass("set $tint on\nlighting $tint"),
    );
    assert_guess(&in_pass("set $a \"of\"\nlighting $a"), &in_pass("set $a \"off\"\nlighting $a"));
}

#[test]
fn punctuation_from_other_languages_is_a_guess() {
    assert_guess(&in_pass("lighting off;"), &in_pass("lighting off"));
    assert_guess(&in_pass("lighting = off"), &in_pass("lighting off"));
    assert_guess(&in_pass("diffuse 0,5 0,5 1"), &in_pass("diffuse 0.5 0.5 1"));
    assert_guess(&in_pass("# no light"), &in_pass("// no light"));
    assert_guess(&in_pass("set $c 1 0 0\ndiffuse $c"), &in_pass("set $c \"1 0 0\"\ndiffuse $c"));
    assert_guess("material A { }\nmaterial B :A { }", "material A { }\nmaterial B : A { }");
    assert_guess("material Old Wall { }", "material \"Old Wall\" { }");
}

#[test]
fn other_help_that_says_what_to_write_is_a_guess() {
    assert_guess(&in_pass("cull_software /* a */ none // b"), &in_pass("/* a */ // b"));
    assert_eq!(fixed("a.fontdef", "Old Face { }", Fixes::SafeAndUnsafe), "font \"Old Face\" { }");
    let spaced = Compiler::default().compile_source(&*in_unit("texture my wall.png"));
    assert_eq!(spaced.diagnostics()[0].fixes()[0].edits()[0].text(), "\"my wall.png\"");
    assert_guess(&in_pass("\"lighting\" off"), &in_pass("lighting off"));
    let shared = |second| format!("shared_params S {{\nparam_named a float\n{second}}}");
    assert_guess(&shared("param_named a int\n"), &shared(""));
}

#[test]
fn a_missing_brace_goes_where_the_indentation_says() {
    let whole = "material A\n{\n\ttechnique\n\t{\n\t\tpass\n\t\t{\n\t\t\tlighting off // \
         dark\n\t\t}\n\t}\n}\nmaterial B { }\n";
    for missing in ["\t\t}\n", "\t}\n}\n"] {
        assert_guess(&whole.replacen(missing, "", 1), whole);
    }
    assert_guess("material A { }\n}\n", "material A { }\n");
}

#[test]
fn a_property_moves_to_its_block_with_its_comment() {
    let script = |outer, inner| {
        let pass = format!("    pass\n    {{\n{inner}    }}\n");
        format!("material M\n{{\n{outer}  technique\n  {{\n{pass}  }}\n}}\n")
    };
    assert_guess(
        &script("  lighting off // dark\n", ""),
        &script("", "      lighting off // dark\n"),
    );
    for passes in ["pass { } pass { }", "pass { lighting on }"] {
        let unclear = format!("material M {{ lighting off\ntechnique {{ {passes} }} }}");
        assert_eq!(fixed("a.material", &unclear, Fixes::SafeAndUnsafe), unclear);
    }
}

#[test]
fn a_base_in_another_file_is_imported_once() {
    let heirs = "material A : Far { }\nmaterial B : Far { }";
    assert_guess(
        &format!("// Licence\n{heirs}"),
        &format!("// Licence\nimport Far from \"base.material\"\n{heirs}"),
    );
}

#[test]
fn an_edit_that_changes_an_heir_is_refused_and_the_others_are_made() {
    let script = "material Idle { technique { pass { cull_software back\n} } }
        material Base { lod_distances 5\ntechnique { pass { cull_software back\n} } }
        abstract material Other { lod_strategy pixel_count }
        material Heir : Other Base { }";
    let revision = group(&[("a.material", script)]).build().fix(Fixes::Safe);
    assert_eq!(revised(&revision, "a.material", script), script.replace(" cull_software back", ""));
    assert_eq!(
        messages(&revision),
        ["refused-edit: an edit here was not applied: it would change the material `Heir` in \
            a.material: `lod_strategy` changed from `distance_sphere` to `pixel_count`"]
    );
}

#[test]
fn a_guess_that_adds_an_error_is_refused() {
    let script = in_pass("textur_unit { no_such_property 1 }");
    let revision = group(&[("a.material", &script)]).build().fix(Fixes::SafeAndUnsafe);
    assert!(revision.files().is_empty());
    assert!(messages(&revision)[0].contains("it would cause an error at a.material:2"));
}

#[test]
fn faults_past_the_cap_are_mended_and_a_line_in_a_base_once() {
    let materials =
        (0..250).map(|number| format!("material M{number} : B {{ lod_distances {number} }}\n"));
    let script =
        "abstract material B { lod_distances 1 }\n".to_owned() + &materials.collect::<String>();
    let revision = group(&[("a.material", &script)]).build().fix(Fixes::Safe);
    assert_eq!(revision.count(), 251);
    assert_eq!(revised(&revision, "a.material", ""), script.replace("lod_distances", "lod_values"));
}

#[test]
fn included_files_and_hidden_diagnostics_are_left_alone() {
    let base = Memory::from_iter([("b.material", "abstract material B { lod_distances 1 }")]);
    let heir = [("a.material", "import * from b.material\nmaterial M : B { }")];
    assert!(group(&heir).include(base).build().fix(Fixes::Safe).files().is_empty());
    let hidden = group(&[("a.material", "material M { lod_distances 1 }")]);
    let revision = hidden.levels(Levels::default().allow("deprecated")).build().fix(Fixes::Safe);
    assert!(revision.files().is_empty());
    assert_eq!(messages(&revision), NONE);
}

#[test]
fn every_other_byte_stays() {
    let script = |word| format!("\u{feff}material M\r\n{{\r\n\t{word} 9 // café\r\n}}");
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let latin1 = |word: &str| [b"// caf\xe9\rmaterial M { ", word.as_bytes(), b" 9 }"].concat();
    for (before, after) in [
        (script("lod_distances").into_bytes(), script("lod_values").into_bytes()),
        (utf16(script("lod_distances")), utf16(script("lod_values"))),
        (latin1("lod_distances"), latin1("lod_values")),
    ] {
        // The mark has a fix of its own.
        let levels = Levels::default().allow("byte-order-mark");
        let revision =
            binary_group(&[("a.material", &before)]).levels(levels).build().fix(Fixes::Safe);
        assert_eq!(revision.files()[0].after(), after);
    }
}

#[test]
fn no_hint_leads_to_another_result() {
    let help = |text: &str| {
        let compiled = Compiler::default().compile_source(text);
        compiled
            .diagnostics()
            .iter()
            .find(|fault| fault.code() == "deprecated")
            .unwrap()
            .help()
            .unwrap()
            .to_owned()
    };
    assert!(help("material M { set_texture_alias A a.png }").starts_with("use a variable"));
    assert!(help(&in_unit("texture_alias A")).starts_with("remove the line once"));
    assert!(help(&in_unit("texture a.png alpha")).starts_with("remove it; for a greyscale image"));
    assert!(
        help(&in_pass("shadow_receiver_vertex_program_ref P { }")).contains("`scene_blend add`")
    );
    assert!(help("material M { lod_distances 1 }").contains("`lod_strategy distance_sphere`"));
}

#[test]
fn a_colon_or_a_brace_in_a_value_is_quoted() {
    let url = Compiler::default().compile_source(&*in_unit("texture local://a.png // b\nrotate 1"));
    assert_eq!(url.diagnostics()[0].fixes()[0].edits()[0].text(), "\"local://a.png\"");
    let font = |open, close| format!("font F {{\nglyph {open} 0 0 1 1\nglyph {close} 0 0 1 1\n}}");
    let quoted = fixed("a.fontdef", &font("{", "}"), Fixes::SafeAndUnsafe);
    assert_eq!(quoted, font("\"{\"", "\"}\""));
}

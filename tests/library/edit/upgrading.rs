//! From OGRE 1.10 to 14.

use ogre_script::Dialect;
use ogre_script::mend::Revision;
use pretty_assertions::assert_eq;

use crate::{NONE, PNG, binary_group, group, in_pass, in_unit, messages, revised};

fn upgrade(name: &str, text: &str) -> Revision {
    group(&[(name, text)]).build().upgrade()
}

/// The text after upgrading, in which 14 must find no fault, and which a second run must keep.
#[track_caller]
fn upgraded(name: &str, text: &str) -> String {
    let revision = upgrade(name, text);
    assert_eq!(messages(&revision), NONE);
    let new = revised(&revision, name, text);
    assert_eq!(group(&[(name, &new)]).build().compile().diagnostics(), []);
    assert!(upgrade(name, &new).files().is_empty());
    new
}

#[test]
fn what_14_has_no_use_for_is_removed() {
    let old = in_pass(
        "cull_software none // both\nnormalise_normals \
         on\nillumination_stage\nlighting off",
    );
    assert_eq!(upgraded("a.material", &old), in_pass("// both\nlighting off"));
    assert_eq!(
        upgraded("a.material", &in_unit("texture a.png alpha\nbinding_type vertex")),
        in_unit("texture a.png")
    );
}

#[test]
fn a_program_names_its_syntax_and_no_needless_argument() {
    let program = |header, syntax, extra| {
        format!(
            "vertex_program P {header} {{\nsource a\n{syntax}default_params {{ \
             param_named_auto m world_matrix{extra} }} }}"
        )
    };
    assert_eq!(
        upgraded("a.program", &program("asm", "syntax arbvp1\n", " 0")),
        program("arbvp1", "", "")
    );
}

#[test]
fn fonts_get_a_class_and_glyphs_a_number() {
    let font = |header, quote, colon| {
        format!(
            "{header}\n{{\n\ttype image\n\tsource a.png\n\tglyph {quote} 0 0 1 \
             1\n\tglyph {colon} 0 0 1 1\n}}\n"
        )
    };
    let old = font("Old Face", "\"", ":") + &font("Old Hand", "{", "a");
    let new = font("font \"Old Face\"", "u34", "u58") + &font("font \"Old Hand\"", "u123", "a");
    assert_eq!(upgraded("a.fontdef", &old), new);
}

#[test]
fn overlays_get_new_headers_and_quoted_captions() {
    let old = "template container Panel(Box)\n{\n\tWidth 1\n}\nHud\n{\n\tcontainer Panel(Top) : \
         Box\n\t{\n\t\telement TextArea(Fps)\n\t\t{\n\t\t\tcaption Frames:\n\t\t\tleft \
         1\n\t\t}\n\t}\n}\n";
    let new = "overlay_element Box Panel\n{\n\twidth 1\n}\noverlay Hud\n{\n\toverlay_element Top \
         Panel : Box\n\t{\n\t\toverlay_element Fps TextArea\n\t\t{\n\t\t\tcaption \
         \"Frames:\"\n\t\t\tleft 1\n\t\t}\n\t}\n}\n";
    assert_eq!(upgraded("a.overlay", old), new);
}

const BASE: &str = "abstract material Base { technique { pass {
texture_unit { texture first.png }
texture_unit { texture_alias Skin\ntexture plain.png gamma }
} } }\n";

#[test]
fn a_lone_heir_of_a_blank_unit_restates_it_for_its_own_heirs_too() {
    let base = BASE.replace("abstract ", "").replace("texture plain.png gamma", "scale 2 2");
    let old = format!(
        "{base}material A : Base\r\n{{\r\n\tset_texture_alias Skin \"a \
         b.png\"\r\n}}\r\nmaterial B : A {{ set_texture_alias Skin lost.png }}"
    );
    let new = upgraded("a.material", &old.replace("\r\n", "\n").replace('\n', "\r\n"));
    let unit = |lines| format!("\t\t\ttexture_unit\n\t\t\t{{\n{lines}\t\t\t}}\n");
    let units = unit("") + &unit("\t\t\t\ttexture \"a b.png\"\n");
    let technique = format!("\ttechnique\n\t{{\n\t\tpass\n\t\t{{\n{units}\t\t}}\n\t}}\n");
    let restated = format!("material A : Base\n{{\n{technique}}}\nmaterial B : A {{ }}");
    let expected = base.replace(" texture_alias Skin", "") + &restated;
    assert_eq!(new, expected.replace('\n', "\r\n"));
}

#[test]
fn an_alias_beats_the_heirs_own_line_and_reaches_frames() {
    let old = "abstract material B {
            technique { pass { texture_unit Fire { anim_texture f.png 2 1 } } } }
        material Own : B { set_texture_alias Fire g.png
            technique { pass { texture_unit Fire { anim_texture own.png 3 1 } } } }";
    let new = upgraded("a.material", old);
    assert!(new.contains("texture_unit Fire { anim_texture g.png 3 1 }"), "{new}");
}

#[test]
fn a_named_heir_of_an_unnamed_block_loses_its_name_and_so_do_its_heirs() {
    let script = |name| {
        format!(
            "material A {{ technique {{ pass {{ lighting off }} }} }}
        material B : A {{ technique {{ pass{name} {{ depth_write off }} }} }}
        material C : B {{ technique {{ pass{name} {{ depth_check off }} }} }}"
        )
    };
    assert_eq!(upgraded("a.material", &script(" Main")), script(""));
}

#[test]
fn a_shadow_caster_gets_a_material() {
    let program = "vertex_program P glsl { source a }\n";
    let old = "material \
         M\n{\n\ttechnique\n\t{\n\t\tpass\n\t\t{\n\t\t\tshadow_caster_vertex_program_ref \
         P\n\t\t\t{\n\t\t\t\tparam_named a float 1\n\t\t\t}\n\t\t}\n\t}\n}\n";
    let caster = old.replace("M\n", "M/ShadowCaster\n").replace("shadow_caster_", "");
    let rest = "material M\n{\n\ttechnique\n\t{\n\t\tshadow_caster_material \
         M/ShadowCaster\n\t\tpass\n\t\t{\n\t\t}\n\t}\n}\n";
    assert_eq!(
        upgraded("a.material", &format!("{program}{old}")),
        format!("{program}{caster}\n{rest}")
    );
}

#[test]
fn what_has_no_safe_rewrite_stays_and_is_listed() {
    let program = "vertex_program L glsl { source l }\nvertex_program P \
         glsl { source a\nattach L }";
    let revision = upgrade("a.program", program);
    assert!(revision.files().is_empty());
    assert_eq!(messages(&revision), ["deprecated: `attach` is deprecated"]);

    let mut grey = PNG.to_vec();
    grey[25] = 0;
    let script = in_unit("texture a.png alpha");
    let revision =
        binary_group(&[("a.material", script.as_bytes()), ("a.png", &grey)]).build().upgrade();
    assert_eq!(messages(&revision), ["deprecated: the option `alpha` is deprecated"]);

    let revision = upgrade("a.material", &in_unit("cubic_texture a.png separateUV"));
    assert_eq!(revised(&revision, "a.material", ""), in_unit("texture a.png cubic"));
    assert!(
        messages(&revision)[0]
            .starts_with("changed-result: OGRE 14 combines the six `separateUV` faces")
    );
}

#[test]
fn an_alias_stays_if_restating_would_clash_with_another_use() {
    let script = format!("{BASE}material A : Base {{ set_texture_alias Skin first.png }}");
    let revision = upgrade("a.material", &script);
    assert!(
        revised(&revision, "a.material", &script).ends_with("{ set_texture_alias Skin first.png }")
    );
    assert!(
        messages(&revision)
            .iter()
            .any(|message| message.contains("is used with different options"))
    );
}

#[test]
fn an_overlay_that_neither_version_reads_is_no_new_error() {
    let revision = upgrade("a.overlay", "template container Panel(My Box)\n{\n}\n");
    assert!(!revision.has_errors());
}

#[test]
fn an_alias_stays_while_a_script_that_was_not_named_may_set_it() {
    let heir = "import * from base.material\nmaterial A : Base { set_texture_alias Skin a.png }";
    let root = crate::folder(&[("base.material", BASE), ("heir.material", heir)]);
    let revision =
        ogre_script::Compiler::open(root.path().join("base.material")).unwrap().upgrade();
    assert!(revision.files().is_empty());
}

#[test]
fn a_refused_font_is_listed_even_if_another_is_upgraded() {
    let files = [
        ("a.fontdef", "\"éé\"\n{\ntype image\n}"),
        ("b.fontdef", "Good\n{\nType image\nsource a.png\n}"),
    ];
    let revision = group(&files).build().upgrade();
    assert_eq!(revision.files()[0].name(), "b.fontdef");
    let refused = revision.diagnostics().iter().filter(|fault| fault.code() == "refused-edit");
    assert_eq!(Vec::from_iter(refused.map(|fault| fault.span().source().name())), ["a.fontdef"]);
}

#[test]
fn a_program_setting_that_only_1_10_has_is_removed_and_listed() {
    for (keyword, value) in
        [("uses_adjacency_information", "true"), ("compute_group_dimensions", "8 4 1")]
    {
        for (language, body) in [("hlsl", "source a"), ("unified", "delegate Q")] {
            let program = |line| format!("geometry_program P {language} {{\n{body}\n{line}}}");
            let script = program(format!("{keyword} {value}\n"));
            let files = [("a.program", script.as_str())];

            let old = group(&files).dialect(Dialect::V1_10).build().compile();
            assert_eq!(old.diagnostics(), []);
            assert_eq!(old.program("P").unwrap().option(keyword), Some(value));

            let revision = upgrade("a.program", &script);
            assert_eq!(revised(&revision, "a.program", &script), program(String::new()));
            let [message] = &messages(&revision)[..] else { panic!("{script}") };
            assert!(message.starts_with("changed-result") && message.contains(keyword));
        }
    }
}

fn with_unit(header: &str, lines: &str) -> String {
    format!("{header}\n{{\ntechnique {{ pass {{ texture_unit {{\n{lines}\n}} }} }}\n}}\n")
}

fn heirs_of(base: &str) -> String {
    let heir = |(name, image)| {
        format!("material {name} : {base}\n{{\nset_texture_alias Skin {image}\n}}\n")
    };
    [("A", "a.png"), ("B", "\"b c.png\"")].map(heir).concat()
}

const SETTING: [&str; 2] = ["{\nset $Skin a.png\n}", "{\nset $Skin \"\\\"b c.png\\\"\"\n}"];

#[test]
fn an_alias_becomes_a_variable_with_its_default_in_the_first_material() {
    let pass = "abstract pass Lit { texture_unit {\ntexture_alias Skin\ntexture plain.png\n} }\n";
    let base = "material Base\n{\ntechnique { pass : Lit { } }\n}\n";
    let new = upgraded("a.material", &format!("{pass}{base}{}", heirs_of("Base")));
    assert!(new.contains("texture_unit {\ntexture $Skin\n}"), "{new}");
    assert!(new.contains("material Base\n{\nset $Skin plain.png\n"), "{new}");
    assert!(SETTING.iter().all(|setting| new.contains(setting)), "{new}");
}

#[test]
fn a_blank_unit_gets_a_variable_in_its_abstract_base_or_else_in_a_new_one() {
    let script = |header| with_unit(header, "texture_alias Skin") + &heirs_of("Base");
    let new = upgraded("a.material", &script("abstract material Base"));
    assert_eq!((new.matches("technique").count(), new.matches("texture $Skin").count()), (1, 1));
    let new = upgraded("a.material", &script("material Base"));
    assert!(new.contains("abstract material Base/Textured : Base"), "{new}");
    assert!(new.contains("material B : Base/Textured"), "{new}");
    assert!(SETTING.iter().all(|setting| new.contains(setting)), "{new}");
}

#[test]
fn two_defaults_take_two_variables() {
    let unit = |image| format!("texture_unit {{\ntexture_alias Skin\ntexture {image}\n}}\n");
    let base = format!(
        "material Base {{ technique {{ pass {{ {}{} }} }} }}\n",
        unit("x.png"),
        unit("y.png")
    );
    let new = upgraded("a.material", &(base + &heirs_of("Base")));
    assert!(new.contains("set $Skin a.png") && new.contains("set $Skin_2 a.png"), "{new}");
}

#[test]
fn a_particle_system_gets_its_class() {
    assert_eq!(
        upgraded("a.particle", "Rain\n{\nquota 5\n}\n"),
        "particle_system Rain\n{\nquota 5\n}\n"
    );
    assert_eq!(
        upgraded("a.particle", "Soft Rain\n{\nquota 5\n}\n"),
        "particle_system \"Soft Rain\"\n{\nquota 5\n}\n"
    );
}

#[test]
fn an_error_that_1_10_has_too_is_not_left_to_do() {
    let overlay = "Hud\n{\ncontainer Panel(P)\n{\nmaterial Gone\n}\n}\n";
    assert!(!upgrade("a.overlay", overlay).has_errors());
}

#[test]
fn the_summary_counts_what_is_left_by_kind() {
    let script = "vertex_program V cg {\nsource v.cg\nprofiles arbvp1\n}\n\
        material Blank { technique { pass { vertex_program_ref V { } } } }\n\
        material Plain : Blank { technique { } technique { pass { } } }";
    let revision = upgrade("a.material", script);
    let starts = [
        "1 Cg file",
        "  v.cg is needed by 1 material (`Blank`)",
        "1 material (`Plain`) will",
        "1 material without",
    ];
    assert_eq!(revision.summary().len(), starts.len());
    for (line, start) in revision.summary().iter().zip(starts) {
        assert!(line.starts_with(start), "{line}");
    }
}

#[test]
fn an_alias_stays_while_its_base_is_missing() {
    assert!(upgrade("a.material", &heirs_of("InTheGame")).files().is_empty());
    let imported = format!("import * from \"game.material\"\n{}", heirs_of("InTheGame"));
    assert!(upgrade("a.material", &imported).files().is_empty());
}

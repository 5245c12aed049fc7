//! What a diagnostic holds, and how it is shown.

use ogre_script::diagnostic::{self, Levels, Style, Summary};
use ogre_script::loader::Memory;
use ogre_script::{Compiler, Diagnostic, Dialect};
use pretty_assertions::assert_eq;

use crate::{compile, faults, group, in_pass};

fn related(diagnostic: &Diagnostic) -> Vec<String> {
    diagnostic
        .related()
        .iter()
        .map(|place| {
            format!("{}:{} {}", place.span().source().name(), place.span().line(), place.message())
        })
        .collect()
}

#[test]
fn the_manual_lists_every_code_and_its_examples_are_true() {
    let manual = std::fs::read_to_string("docs/diagnostics.md").unwrap();
    let sections: Vec<_> =
        manual.split("\n### ").skip(1).map(|section| section.split_once('\n').unwrap()).collect();
    assert_eq!(
        sections.iter().map(|(code, _)| *code).collect::<Vec<_>>(),
        diagnostic::codes().collect::<Vec<_>>()
    );
    for (code, section) in sections {
        let blocks: Vec<_> = section
            .split("```")
            .skip(1)
            .step_by(2)
            .map(|block| block.split_once('\n').unwrap())
            .collect();
        assert!(!blocks.is_empty(), "{code} has no example");
        // The others show what no script by itself can bring about.
        let files: Memory = blocks
            .iter()
            .filter_map(|(kind, text)| Some((kind.split_once(' ')?.1, *text)))
            .collect();
        if files != Memory::default() {
            let dialect = if section.contains("```next ") { Dialect::Next } else { Dialect::V14 };
            let checked = Compiler::builder().dialect(dialect).loader(files).build().check();
            assert_eq!(
                checked.diagnostics().iter().map(Diagnostic::code).collect::<Vec<_>>(),
                [code]
            );
            assert!(checked.diagnostics()[0].help().is_some(), "{code} gives no help");
        }
    }
}

#[test]
fn a_bad_value_is_traced_through_its_variable_base_and_import() {
    let library = format!("abstract {}", in_pass("shading $mode"));
    let user = "import M from lib.inc\nmaterial Van : M\n{\nset $mode phog\n}";
    let compiled = group(&[("lib.inc", &library), ("van.material", user)]).build().compile();
    let [error] = compiled.diagnostics() else { panic!("{compiled:?}") };
    assert_eq!(
        (error.span().to_string().as_str(), error.help()),
        ("lib.inc:2:9", Some("did you mean `phong`?"))
    );
    assert_eq!(
        related(error),
        [
            "van.material:4 `$mode` is set here",
            "van.material:2 inherited by `Van`",
            "van.material:1 imported here"
        ]
    );
}

#[test]
fn a_faulty_line_in_a_template_is_reported_once_across_files() {
    let library = format!("abstract {}", in_pass("lighting dim"));
    let user = |name| {
        format!(
            "import * from lib.material\nmaterial {name}1 : M {{ }}\nmaterial {name}2 : M {{ }}"
        )
    };
    let compiled = group(&[
        ("lib.material", &library),
        ("a.material", &user("A")),
        ("b.material", &user("B")),
    ])
    .build()
    .compile();
    assert_eq!(faults(compiled.diagnostics()), ["error invalid-value 2"]);
}

#[test]
fn a_bad_value_that_several_lines_use_is_reported_once() {
    let compiled = compile(&in_pass("set $tint \"0,5 0,5 0\"\nambient $tint\ndiffuse $tint"));
    let [warning] = compiled.diagnostics() else { panic!("{compiled:?}") };
    assert_eq!(warning.help(), Some("use a decimal point: `0.5 0.5 0`"));
    assert_eq!(related(warning), ["<text>:2 `$tint` is set here", "<text>:4 also used here"]);
}

#[test]
fn an_undefined_variable_is_not_also_a_missing_value() {
    let compiled = compile(&in_pass("set $tint \"1 0 0\"\ndiffuse $tnit"));
    assert_eq!(
        (faults(compiled.diagnostics()), compiled.diagnostics()[0].help()),
        (vec!["error undefined-variable 3".to_owned()], Some("did you mean `$tint`?"))
    );
}

#[test]
fn near_matches_are_suggested() {
    let help = |text: &str| compile(text).diagnostics()[0].help().unwrap().to_owned();
    assert_eq!(help("materail M { }"), "did you mean `material`?");
    assert_eq!(
        help("abstract material Wooden { }\nmaterial M : Woden { }"),
        "did you mean `Wooden`?"
    );
    assert_eq!(
        help("material Smoke { }\nparticle_system P { material smoke }"),
        "did you mean `Smoke`?"
    );
    assert_eq!(help(&in_pass("depth_wirte off")), "did you mean `depth_write`?");
    assert_eq!(help(&in_pass("texture unit { }")), "did you mean `texture_unit`?");
    assert_eq!(help(&in_pass("filtering none")), "it belongs in a `texture_unit`");
    assert_eq!(
        help("material M { lod_distances 10 20 }"),
        "write `lod_values 10 20`, and put `lod_strategy distance_sphere` before it if another \
         strategy is set"
    );
    let particles = group(&[("a.particle", "Smoke { quota 5 }")]).build().compile();
    assert_eq!(
        (particles.definitions().len(), particles.diagnostics()[0].help()),
        (
            0,
            Some(
                "if this is a name, write `particle_system Smoke`; otherwise OGRE does not create \
                 it"
            )
        )
    );
}

#[test]
fn both_of_two_definitions_are_kept_and_shown() {
    let compiled = compile("material M { }\nmaterial M { receive_shadows off }");
    assert_eq!(
        (compiled.materials().count(), compiled.material("M").unwrap().receive_shadows()),
        (2, false)
    );
    assert_eq!(related(&compiled.diagnostics()[0]), ["<text>:1 first defined here"]);
    assert!(compiled.diagnostics()[0].help().unwrap().contains("stops loading the group"));
}

#[test]
fn levels_hide_and_raise() {
    let text = in_pass("cull_software none\ndiffuse 0,5 0 0\nlighting dim");
    let with = |levels| {
        faults(
            Compiler::builder().levels(levels).build().compile_source(text.as_str()).diagnostics(),
        )
    };
    assert_eq!(
        with(Levels::default().allow("invalid-value").deny("deprecated")),
        ["error deprecated 2", "warning misread-number 3"]
    );
    assert_eq!(
        with(Levels::default().allow("deprecated").deny("warnings")),
        ["error misread-number 3", "error invalid-value 4"]
    );
    assert_eq!(Summary::of(compile(&text).diagnostics()).to_string(), "1 error, 2 warnings");
}

#[test]
fn control_characters_are_never_shown_raw() {
    let files =
        [("bell\x07.material", "material M { lod_strategy \"\x1b]0;x\x07\u{9b}2J\u{202e}\n\" }")];
    let compiled = group(&files).build().compile();
    for style in [Style::Plain, Style::Short] {
        let text = compiled.diagnostics()[0].render(style);
        assert!(
            text.contains('␛')
                && !text.contains(|character: char| (character.is_control() && character != '\n')
                    || character == '\u{202e}'),
            "{text:?}"
        );
    }
    assert_eq!(compiled.diagnostics()[0].render(Style::Short).lines().count(), 1);
}

#[test]
fn a_place_on_a_very_long_line_is_shown_in_brief_with_its_true_column() {
    let text = format!("material M {{ /* {} */ receive_shadows maybe }}", "é".repeat(100_000));
    let rendered = compile(&text).diagnostics()[0].to_string();
    assert!(
        rendered.len() < 2000 && rendered.contains("<text>:1:100037") && rendered.contains("maybe"),
        "{rendered}"
    );
}

#[test]
fn an_empty_image_name_is_an_error_where_ogre_throws() {
    let text = crate::in_unit("texture \"\"");
    assert_eq!(faults(compile(&text).diagnostics()), ["error missing-value 2"]);
    let old = Compiler::builder().dialect(ogre_script::Dialect::V1_10).build();
    assert_eq!(old.compile_source(&*text).diagnostics(), []);
}

#[test]
fn a_program_without_a_source_gets_none_of_its_settings() {
    let compiled = compile("vertex_program P glsl { syntax glsl150\nincludes_instancing on }");
    let program = compiled.program("P").unwrap();
    assert_eq!((program.syntax(), program.includes_instancing()), (Some("glsl"), false));
    assert_eq!(faults(compiled.diagnostics()), ["error missing-value 1"]);
}

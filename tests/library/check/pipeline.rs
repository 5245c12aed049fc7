//! Checks across a group, dependencies and build scripts.

use std::process::Command;

use ogre_script::pipeline::{Dependencies, depfile};
use pretty_assertions::assert_eq;

use crate::{NONE, faults, folder, group, in_unit};

fn check_unit(lines: &str, files: &[&str]) -> Vec<String> {
    let script = in_unit(lines);
    let files: Vec<_> = files
        .iter()
        .map(|name| (*name, crate::IMAGE))
        .chain([("m.material", script.as_str())])
        .collect();
    let checked = group(&files).allow_missing("rtt/*").build().check();
    let messages = checked.diagnostics().iter().flat_map(|fault| {
        [fault.message()].into_iter().chain(fault.related().iter().map(|related| related.message()))
    });
    messages.map(|message| message.replace("cannot find the texture ", "")).collect()
}

#[test]
fn frames_and_faces_are_looked_for() {
    assert_eq!(check_unit("anim_texture f.png 3 1", &["f_1.png"]), ["`f_0.png`", "`f_2.png`"]);
    assert_eq!(
        check_unit(
            "texture s.png cubic",
            &["s_fr.png", "s_bk.png", "s_lf.png", "s_rt.png", "s_up.png"]
        ),
        ["`s_dn.png`"]
    );
    assert_eq!(
        check_unit(
            "texture s.png cubic",
            &["s_px.png", "s_nx.png", "s_py.png", "s_ny.png", "s_pz.png", "s_nz.png"]
        ),
        NONE
    );
    assert_eq!(check_unit("texture s.dds cubic", &[]), ["`s.dds`"]);
}

#[test]
fn an_image_that_is_not_needed_is_not_missed() {
    assert_eq!(check_unit("texture old.png\ntexture new.png", &["new.png"]), NONE);
    assert_eq!(check_unit("texture dummy.png\ncontent_type shadow", &[]), NONE);
    assert_eq!(check_unit("texture rtt/mirror", &[]), NONE);
}

#[test]
fn compile_does_not_look_for_files_or_for_what_ogre_finds_later() {
    let script = "font F { source a.ttf }\nvertex_program V glsl { source v.glsl }\n\
        vertex_program U unified { delegate Gone }\n\
        material M { technique { shadow_caster_material Gone } }";
    let compiler = group(&[("a.material", script)]).build();
    assert_eq!(faults(compiler.compile().diagnostics()), NONE);
    assert_eq!(
        faults(compiler.check().diagnostics()),
        [
            "error missing-file 1",
            "error missing-file 2",
            "warning undefined-reference 3",
            "error undefined-reference 4"
        ]
    );
}

#[test]
fn identical_copies_of_an_image_are_not_ambiguous() {
    let script = in_unit("texture top.png");
    let with = |other| {
        faults(
            group(&[("m.material", &script), ("a/top.png", crate::IMAGE), ("b/top.png", other)])
                .build()
                .check()
                .diagnostics(),
        )
    };
    assert_eq!(
        [with(crate::IMAGE), with("P6 1 1 255 bgr")],
        [vec![], vec!["warning ambiguous-file 2".to_owned()]]
    );
}

fn listed(dependencies: &Dependencies) -> Vec<String> {
    let kind = |dependency: &ogre_script::pipeline::Dependency| {
        dependency.kind().map_or("abstract".to_owned(), |kind| kind.to_string())
    };
    dependencies
        .iter()
        .map(|dependency| {
            format!(
                "{} {} {}",
                kind(dependency),
                dependency.name(),
                dependency.file().unwrap_or("-")
            )
        })
        .collect()
}

#[test]
fn dependencies_are_transitive_and_the_rest_is_unused() {
    let files = [
        (
            "base.inc",
            "abstract material Base { technique { pass { vertex_program_ref U { } texture_unit { \
             texture $map } } } }",
        ),
        (
            "m.material",
            "import * from base.inc\nmaterial A : Base { set $map a.png }\n\
             material B : Base { set $map gone.png }\nabstract pass Spare { }",
        ),
        (
            "p.program",
            "vertex_program V glsl { source v.vert }\nvertex_program U unified { delegate V }",
        ),
        ("gl/v.vert", "#include \"common.glsl\"\n#include <OgreUnifiedShader.h>"),
        ("gl/common.glsl", ""),
        ("gl/old.frag", ""),
        ("img/a.png", crate::IMAGE),
        ("img/spare.png", crate::IMAGE),
    ];
    let compiled = group(&files).build().compile();
    assert_eq!(
        listed(&compiled.dependencies_of("A").unwrap()),
        [
            "material A m.material",
            "program U p.program",
            "program V p.program",
            "texture a.png img/a.png",
            "shader common.glsl gl/common.glsl",
            "shader v.vert gl/v.vert",
            "script base.inc base.inc",
            "script m.material m.material",
            "script p.program p.program",
        ]
    );
    assert!(listed(&compiled.dependencies()).contains(&"texture gone.png -".to_owned()));
    assert_eq!(
        listed(&compiled.unused()),
        [
            "texture spare.png img/spare.png",
            "shader old.frag gl/old.frag",
            "abstract Spare m.material"
        ]
    );
    assert_eq!(compiled.dependencies_of("Nobody"), None);
}

#[test]
fn a_depfile_escapes_what_it_can_and_refuses_the_rest() {
    assert_eq!(depfile("o $.json", ["a:b"]).unwrap(), "o\\ $$.json: \\\n  a\\:b\na\\:b:\n");
    for hostile in ["a\n\trm x", "a;rm x", "A=b"] {
        assert!(depfile("out", [hostile]).is_err(), "{hostile:?}");
    }
}

#[test]
fn a_build_script_warns_reruns_and_fails_on_errors() {
    let here = env!("CARGO_MANIFEST_DIR");
    let manifest = format!(
        "[package]\nname = \"game\"\nedition = \"2024\"\n[build-dependencies]\n\
         ogre-script = {{ path = {here:?} }}\n[workspace]\n"
    );
    let root = folder(&[
        ("Cargo.toml", &manifest),
        ("Cargo.lock", &std::fs::read_to_string("Cargo.lock").unwrap()),
        ("src/lib.rs", ""),
        (
            "build.rs",
            "fn main() -> Result<(), ogre_script::pipeline::BuildError> { \
             ogre_script::pipeline::build(\"assets\").map(drop) }",
        ),
        ("assets/a.material", "material A { lod_values 0,5 }"),
    ]);
    let build = || {
        let mut cargo = Command::new(env!("CARGO"));
        let output = cargo
            .args([
                "check",
                "--offline",
                "--color",
                "never",
                "--target-dir",
                env!("CARGO_TARGET_TMPDIR"),
            ])
            .current_dir(root.path())
            .output()
            .unwrap();
        (output.status.success(), String::from_utf8(output.stderr).unwrap())
    };
    let (has_built, log) = build();
    assert!(has_built && log.contains("a.material:1:25: warning[misread-number]"), "{log}");
    std::fs::write(root.path().join("assets/b.material"), "material B : Absent { }").unwrap();
    let (has_built, log) = build();
    assert!(
        !has_built
            && log.contains("error[base-not-found]")
            && log.contains("the OGRE scripts have 1 error, 1 warning"),
        "{log}"
    );
}

#[test]
fn the_shader_systems_images_are_dependencies() {
    let script =
        crate::in_pass("rtshader_system { lighting_stage normal_map n.png tangent_space }");
    let whole = crate::group(&[("a.material", &script), ("n.png", crate::IMAGE)]).build().check();
    assert_eq!((whole.diagnostics(), whole.unused().as_slice()), (&[][..], &[][..]));
    assert!(
        whole.dependencies_of("M").unwrap().iter().any(|dependency| dependency.name() == "n.png")
    );
    let lacking = crate::group(&[("a.material", &script)]).build().check();
    assert_eq!(crate::faults(lacking.diagnostics()), ["error missing-file 2"]);
}

#[test]
fn punctuation_that_clings_to_a_file_name_is_pointed_out() {
    let script = crate::in_unit("texture a.png;");
    let checked = crate::group(&[("a.material", &script), ("a.png", crate::IMAGE)]).build().check();
    assert_eq!(checked.diagnostics()[0].help(), Some("did you mean `a.png`?"));
}

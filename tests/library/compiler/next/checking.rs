//! The names that `check` and `deps` follow.

use ogre_script::Compilation;
use pretty_assertions::assert_eq;

use super::project;
use crate::IMAGE;

pub(super) fn said(checked: &Compilation) -> Vec<String> {
    let tell = |fault: &ogre_script::Diagnostic| format!("{} {}", fault.span(), fault.message());
    checked.diagnostics().iter().map(tell).collect()
}

#[test]
fn the_names_in_a_node_are_followed() {
    let text = "hlms Flat unlit { diffuse_map gone.png }
compositor_node N { in 0 window
rtv view { colour windw }
target view { pass render_scene { shadows Sun } }
target windo { pass render_quad { material Flat
input 0 global_sky } }
target { pass compute { uav_buffer 0 counts write } } }";
    assert_eq!(
        said(&project(&[("a.compositor", text)]).check()),
        [
            "a.compositor:1:31 cannot find the texture `gone.png`",
            "a.compositor:3:19 this node has no texture called `windw`",
            "a.compositor:4:43 there is no shadow_node called `Sun`",
            "a.compositor:5:8 this node has no texture or `rtv` called `windo`",
            "a.compositor:5:44 `Flat` is a datablock",
            "a.compositor:6:9 no workspace has a texture called `global_sky`",
            "a.compositor:7:38 this node has no buffer called `counts`",
        ]
    );
}

#[test]
fn the_channels_of_a_workspace_are_followed() {
    let text = "compositor_node A { in 0 a \n out 0 a }
compositor_node B { in 0 a \n in 1 b }
workspace W { connect_output A 0
connect A 1 B 0
connect A 0 B 2
connect A 0 B 0
alias Spare Nowhere }";
    assert_eq!(
        said(&project(&[("a.compositor", text)]).check()),
        [
            "a.compositor:6:9 `A` has no channel `out 1`",
            "a.compositor:6:13 nothing is connected to `in 1` of `B`",
            "a.compositor:7:13 `B` has no channel `in 2`",
            "a.compositor:8:13 `in 0` of `B` is connected twice",
            "a.compositor:9:13 there is no compositor_node called `Nowhere`",
        ]
    );
}

pub(super) const JSON: &str = r#"{ "samplers": { "Sharp": { "min": "point" } },
  "pbs": { "Brick": { "diffuse": { "texture": "brick.png", "sampler": "Sharp" },
    "normal": { "texture": ["bump.png", "alias"] } } },
  "compute": { "Job": { "source": "job" } } }"#;

#[test]
fn datablocks_in_json_have_names_and_images() {
    let script = "particle_system P { material Brick }\nparticle_system Q { material Sharp }";
    for json in [JSON.to_owned(), JSON.replace('\n', "\r\n")] {
        let files = [
            ("a.material.json", &*json),
            ("a.particle", script),
            ("brick.png", IMAGE),
            ("old.png", IMAGE),
        ];
        assert_eq!(
            said(&project(&files).check()),
            [
                "a.material.json:3:30 cannot find the texture `bump.png`",
                "a.particle:2:30 there is no material called `Sharp`",
            ]
        );
        let compiled = project(&files).compile();
        let names = |list: ogre_script::pipeline::Dependencies| {
            Vec::from_iter(list.iter().map(|dependency| dependency.name().to_owned()))
        };
        assert_eq!(names(compiled.unused()), ["old.png"]);
        assert_eq!(
            names(compiled.dependencies_of("Brick").unwrap()),
            ["brick.png", "bump.png", "a.material.json", "Brick"]
        );
    }
}

#[test]
fn json_that_is_malformed_is_reported_at_its_line() {
    let checked = project(&[("a.material.json", "{\n\"pbs\" = {}\n}")]).check();
    assert_eq!(crate::faults(checked.diagnostics()), ["error unreadable-file 2"]);
}

#[test]
fn an_image_is_judged_by_its_content() {
    let checked = |name: &str, content: &[u8]| {
        let script = format!("hlms A pbs {{ diffuse_map {name} }}");
        let files = crate::binary_group(&[("a.material", script.as_bytes()), (name, content)]);
        crate::faults(files.dialect(ogre_script::Dialect::Next).build().check().diagnostics())
    };
    assert_eq!(checked("a.dds", crate::PNG), crate::NONE);
    assert_eq!(checked("a.xyz", crate::PNG), crate::NONE);
    assert_eq!(checked("a.png", b"no image"), ["error unusable-image 1"]);
    assert_eq!(checked("a.ktx", b"\xabKTX 11\xbb\r\n\x1a\n"), ["warning unusable-image 1"]);
}

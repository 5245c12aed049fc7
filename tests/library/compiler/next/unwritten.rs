//! Textures of the compositor that are read before they are written.

use pretty_assertions::assert_eq;

use super::project;
use crate::NONE;

const TEXTURE: &str = "texture glow 8 8 PFG_RGBA8_UNORM";
const READ: &str = "target window { pass render_quad { input 0 glow } }";
const WRITE: &str = "target glow { pass clear { } }";

/// The text of each read that is reported. In `script`, a semicolon stands for a line break.
fn early_reads(script: &str) -> Vec<String> {
    let checked = project(&[("a.compositor", &script.replace(';', "\n"))]).check();
    assert!(
        checked.diagnostics().iter().all(|fault| fault.code() == "unwritten-texture"),
        "{checked:?}"
    );
    checked.diagnostics().iter().map(|fault| fault.span().text().to_owned()).collect()
}

fn in_node(lines: &[&str]) -> Vec<String> {
    early_reads(&format!("compositor_node N {{;in 0 window;{};}}", lines.join(";")))
}

#[test]
fn a_read_needs_an_earlier_write_or_keep_content() {
    assert_eq!(in_node(&[TEXTURE, READ, WRITE]), ["glow"]);
    assert_eq!(in_node(&[TEXTURE, "target glow { }", READ]), ["glow"]);
    assert_eq!(
        in_node(&[TEXTURE, "target window { pass render_scene { expose glow } }"]),
        ["glow"]
    );
    assert_eq!(in_node(&[TEXTURE, WRITE, READ]), NONE);
    assert_eq!(in_node(&[&format!("{TEXTURE} keep_content"), READ, WRITE]), NONE);
}

#[test]
fn a_view_a_copy_a_job_and_a_custom_pass_write_too() {
    for write in [
        "rtv view { colour glow };target view { pass clear { } }",
        "target { pass texture_copy {;in window;out glow;} }",
        "target { pass compute { uav 0 glow write } }",
        "target window { pass custom Own { } }",
    ] {
        assert_eq!(in_node(&[TEXTURE, write, READ]), NONE, "{write}");
    }
}

#[test]
fn a_texture_is_followed_through_the_channels_of_a_workspace() {
    let with_middle = |middle: &str| {
        early_reads(&format!(
            "compositor_node First {{;{TEXTURE};out 0 glow;}};\
             compositor_node Middle {{;in 0 glow;{middle};out 0 glow;}};\
             compositor_node Last {{;in 0 window;in 1 light;{};}};\
             workspace W {{;connect First 0 Middle 0;connect Middle 0 Last 1;\
             connect_output Last 0;}}",
            READ.replace("glow", "light")
        ))
    };
    assert_eq!(with_middle(""), ["light"]);
    assert_eq!(with_middle(WRITE), NONE);
}

#[test]
fn a_global_texture_needs_some_node_to_write_it_first() {
    let with_other = |other: &str| {
        let script = format!(
            "compositor_node Reader {{;in 0 window;{READ};}};compositor_node Other {{;{other};}};\
             workspace W {{;{TEXTURE};alias Second Other;connect_output Reader 0;}}"
        );
        early_reads(&script.replace("glow", "global_glow"))
    };
    assert_eq!(with_other(""), ["global_glow"]);
    assert_eq!(with_other(WRITE), NONE);
}

//! The language server, over its real protocol.

#![cfg(feature = "cli")]

mod changes;
mod client;
mod completion;
mod diagnostics;
#[path = "../cli/dice.rs"]
mod dice;
mod freshness;
mod looking;
#[path = "../../benches/workloads/mesh.rs"]
mod mesh;
mod next;
mod protocol;
mod robustness;

use client::Client;

const BASES: &str = "\
abstract pass Lit { diffuse $tint }
abstract material Shiny
{
    set $image wall.png
    receive_shadows off
    technique { pass Main { lighting off \n texture_unit { texture $image } } }
}
";

const PROGRAMS: &str = "\
vertex_program Wave glsl { source wave.vert \n default_params { param_named height float 1 } }
fragment_program Tint glsl { source tint.frag }
";

/// A small game. The tests add `a.material` to it.
fn game() -> Client {
    let mut client = Client::new(&[
        ("bases.material", BASES),
        ("all.program", PROGRAMS),
        (
            "shaders/wave.vert",
            "uniform float height;\nuniform highp vec2 wind, gust;\nvoid main() {}",
        ),
        ("shaders/tint.frag", "void main() {}"),
        ("stone.material", "material Stone { }\n"),
        ("a.material", ""),
    ]);
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(8, 4).write_to(&mut png, image::ImageFormat::Png).unwrap();
    client.write("art/wall.png", png.get_ref());
    client.write("art/old wall.png", png.get_ref());
    client.notify("workspace/didChangeWatchedFiles", serde_json::json!({ "changes": [] }));
    client
}

/// A material with this in its pass, in a script that imports the bases.
fn in_pass(text: &str) -> String {
    format!(
        "import * from bases.material\n\
        material A\n{{\ntechnique\n{{\npass\n{{\n{text}\n}}\n}}\n}}\n"
    )
}

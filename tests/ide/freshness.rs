//! The server keeps what it has read from meshes, images and shaders. After any series of edits and
//! changes on disk, it must still say what a server that has just started says.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Value, json};

use crate::client::Client;
use crate::dice::Dice;
use crate::mesh::Mesh;

type Files = BTreeMap<&'static str, Vec<u8>>;

/// The server publishes in the order of the paths, so this file's diagnostics come last.
const PROBE: &str = "zz.material";

/// The contents that each file can have. Several have one length, so that only their times differ.
fn choices() -> BTreeMap<&'static str, Vec<Vec<u8>>> {
    let texts = |texts: &[&str]| Vec::from_iter(texts.iter().map(|text| text.as_bytes().to_vec()));
    let showing =
        |name: &str, unit: &str| format!("material {name} {{ technique {{ pass {{ {unit} }} }} }}");
    let program = |defines: &str| {
        format!("vertex_program P glsl {{ source a.vert\npreprocessor_defines {defines}\n}}")
    };
    let (image, with_program) = ("texture_unit { texture a.gif }", "vertex_program_ref P { }");
    let main = "#include \"a.glsl\"\nvoid main() {\n#ifdef B\nslip;\n#endif\ngl_Position = x; }\n";
    let images = texts(&["GIF89a\x01\0\x01\0....", "GIF89a\x02\0\x01\0....", "no image at all"]);
    BTreeMap::from([
        ("a.material", texts(&[&showing("A", image), &showing("B", with_program), ""])),
        ("a.program", texts(&[&program("A"), &program("B"), ""])),
        ("a.vert", texts(&[main, &main.replace("= x", "= y")])),
        ("a.glsl", texts(&["uniform vec4 x;\n", "uniform vec4 y;\n"])),
        ("a.mesh", Vec::from(["A", "B", "C"].map(|name| Mesh::new(&[name]).bytes()))),
        ("a.gif", images.clone()),
        ("old/a.gif", images),
        ("game.log", texts(&["1", "2"])),
    ])
}

fn settled(client: &mut Client, step: usize) -> BTreeMap<String, Value> {
    let slips = 1 + step % 2;
    client.open(PROBE, &format!("material Z {{\n{}}}", "slip on\n".repeat(slips)));
    client.expect(PROBE, &vec!["unknown-property"; slips]);
    client.all_diagnostics()
}

fn server_of(disk: &Files, buffers: &Files) -> Client {
    let mut client = Client::new(&[(PROBE, "")]);
    disk.iter().for_each(|(name, bytes)| client.write(name, bytes));
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    buffers.iter().for_each(|(name, bytes)| client.open(name, str::from_utf8(bytes).unwrap()));
    client
}

#[test]
fn the_diagnostics_are_those_of_a_fresh_check() {
    let choices = choices();
    let names = Vec::from_iter(choices.keys().copied());
    let first: Files = choices.iter().map(|(&name, all)| (name, all[0].clone())).collect();
    let servers = Vec::from_iter((0..8).map(|seed| (Dice(seed), Client::new(&[(PROBE, "")]))));
    for (_, client) in &servers {
        first.iter().for_each(|(name, bytes)| client.write(name, bytes));
    }
    // Nothing is kept of a file that is younger than this.
    std::thread::sleep(Duration::from_millis(2100));
    for (mut dice, mut client) in servers {
        let (mut disk, mut buffers, mut history) = (first.clone(), Files::new(), Vec::new());
        for step in 0..12 {
            let fresh = settled(&mut server_of(&disk, &buffers), step);
            assert_eq!(settled(&mut client, step), fresh, "{history:?}");

            let name = dice.pick(&names);
            let bytes = choices[name][dice.below(choices[name].len())].clone();
            let is_script = name.ends_with(".material") || name.ends_with(".program");
            let action = dice.pick(&["type", "write", "write", "remove"]);
            let kind = match action {
                "type" if is_script && disk.contains_key(name) => {
                    client.open(name, str::from_utf8(&bytes).unwrap());
                    buffers.insert(name, bytes);
                    None
                }
                "remove" if !buffers.contains_key(name) => disk.remove(name).map(|_| {
                    std::fs::remove_file(client.path(name)).unwrap();
                    3
                }),
                _ => {
                    client.write(name, &bytes);
                    Some(if disk.insert(name, bytes).is_some() { 2 } else { 1 })
                }
            };
            if let Some(kind) = kind {
                let changes = json!({ "changes": [{ "uri": client.uri(name), "type": kind }] });
                client.notify("workspace/didChangeWatchedFiles", changes);
            }
            history.push((name, kind));
        }
    }
}

//! A project in the dialect `next`.

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::client::Client;

fn project() -> Client {
    Client::new(&[
        ("ogre-script.toml", "dialect = \"next\"\npaths = [\".\"]"),
        ("b.material.json", "{ \"unlit\":\n{ \"Sky\": {} } }"),
    ])
}

const IN_TARGET: &str = "compositor_node N { in 0 a\ntarget a {\n";

#[test]
fn each_block_offers_its_own_words() {
    let mut client = project();
    for (text, wanted, unwanted) in [
        ("¦".to_owned(), "hlms compositor_node workspace", "compositor sampler"),
        ("hlms A ¦".to_owned(), "pbs unlit", "hlms"),
        ("hlms A pbs { ¦".to_owned(), "roughness cull_mode", "diffuse_map1 lighting"),
        (format!("{IN_TARGET}pass ¦"), "render_scene bind_uav", "render_custom"),
        (
            format!("{IN_TARGET}pass render_scene {{ ¦"),
            "rq_first load viewport",
            "job texture_unit",
        ),
        (format!("{IN_TARGET}pass render_quad {{ hlms ¦"), "Sky", "pbs"),
    ] {
        let list = client.ask("completion", "a.compositor", &text, json!({}));
        let offers =
            |word| list["items"].as_array().unwrap().iter().any(|item| item["label"] == word);
        assert!(
            wanted.split(' ').all(offers) && !unwanted.split(' ').any(offers),
            "{text}: {list}"
        );
    }
}

#[test]
fn a_datablocks_definition_is_found_in_json() {
    let mut client = project();
    let text = format!("{IN_TARGET}pass render_quad {{ hlms S¦ky }} }} }}");
    let found = client.ask("definition", "a.compositor", &text, json!({}));
    assert_eq!(client.places(&found), ["b.material.json 1:3"]);
}

#[test]
fn a_datablock_is_shown_as_it_is_compiled() {
    let text = "abstract hlms Base pbs { roughness 0.5 }\nhlms Ro¦ck pbs : Base { }";
    let shown = project().ask("hover", "a.material", text, json!({})).to_string();
    assert!(shown.contains("roughness 0.5") && shown.contains("from `Base`"), "{shown}");
}

const JSON: &str = r#"{ "samplers": { "Tiled": { "u": "wrap" } },
"pbs": { "Brick": { "roughness": { "value": 0.5 },
"diffuse": { "texture": "a.png", "sampler": "Tiled" } } } }"#;

/// The answer about the last place at which `word` stands in the JSON.
fn ask_in_json(client: &mut Client, method: &str, word: &str) -> serde_json::Value {
    let (before, after) = JSON.split_at(JSON.rfind(word).unwrap() + 1);
    client.ask(
        method,
        "b.material.json",
        &format!("{before}¦{after}"),
        json!({ "newName": "Clay" }),
    )
}

#[test]
fn names_and_keys_in_json_are_explained() {
    let mut client = project();
    for (word, wanted) in [
        ("Brick", "roughness 0.5"),
        ("value", "`roughness` in an `hlms` block"),
        ("u\"", "`mirror`"),
        ("Tiled", "wrap"),
    ] {
        let shown = ask_in_json(&mut client, "hover", word).to_string();
        assert!(shown.contains(wanted), "{word}: {shown}");
    }
}

#[test]
fn a_block_is_found_and_a_datablock_is_renamed_in_json() {
    let mut client = project();
    let found = ask_in_json(&mut client, "definition", "Tiled");
    assert_eq!(client.places(&found), ["b.material.json 0:17"]);
    assert!(ask_in_json(&mut client, "rename", "Brick").to_string().contains("Clay"));
    assert_eq!(ask_in_json(&mut client, "documentSymbol", "Brick")[0]["name"], "Brick");
    for method in ["formatting", "completion"] {
        assert_eq!(ask_in_json(&mut client, method, "Brick"), json!(null), "{method}");
    }
}

#[test]
fn unsaved_json_is_checked() {
    let mut client = project();
    client.open("b.material.json", r#"{ "unlit": { "Sky": { "difuse": [0, 0, 1] }, } }"#);
    client.expect("b.material.json", &["unknown-property", "invalid-json"]);
}

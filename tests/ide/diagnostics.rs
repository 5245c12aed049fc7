//! Diagnostics, as the text and the disk change.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::client::Client;

const HEIR: &str = "import * from base.material\nmaterial Heir : Base { }";

fn range(line: u32, start: u32, end: u32) -> Value {
    let position = |character| json!({ "line": line, "character": character });
    json!({ "start": position(start), "end": position(end) })
}

#[test]
fn an_unsaved_edit_reaches_the_files_that_it_affects_until_it_is_closed() {
    let base = "abstract material Base { }";
    let mut client = Client::new(&[("base.material", base), ("heir.material", HEIR)]);
    client.open("base.material", base);
    client.expect("base.material", &[]);
    let document = json!({ "uri": client.uri("base.material"), "version": 2 });
    let changes = json!([{ "range": range(0, 22, 22), "text": "ment" }]);
    client.notify(
        "textDocument/didChange",
        json!({ "textDocument": document, "contentChanges": changes }),
    );
    let found = client.expect("heir.material", &["base-not-found"]);
    assert_eq!((&found[0]["range"], &found[0]["severity"]), (&range(1, 16, 20), &json!(1)));
    client.notify("textDocument/didClose", json!({ "textDocument": document }));
    client.expect("heir.material", &[]);
}

#[test]
fn a_change_on_disk_is_noticed_without_a_word_from_the_client() {
    let mut client = Client::new(&[("media/heir.material", HEIR)]);
    client.expect("media/heir.material", &["import-not-found"]);
    client.write("media/new/base.material", "abstract material Base { lod_distances 1 }");
    client.expect("media/heir.material", &[]);
    client.expect("media/new/base.material", &["deprecated"]);
    client.write("ogre-script.toml", "allow = ['deprecated']");
    client.expect("media/new/base.material", &[]);
}

#[test]
fn the_project_file_and_its_baseline_count_and_its_mistakes_are_shown() {
    let entry = json!({
        "file": "media/a.material", "definition": "A", "code": "invalid-value",
        "text": "receive_shadows old", "count": 1,
    });
    let script = "sky Day { }\nmaterial A { receive_shadows old \n lod_distances 1 }";
    let mut client = Client::new(&[
        ("game/ogre-script.toml", "paths = ['media']\nclasses = ['sky']\nbaseline = 'old.json'"),
        ("game/old.json", &json!({ "version": 1, "entries": [entry] }).to_string()),
        ("game/media/a.material", script),
    ]);
    client.expect("game/media/a.material", &["deprecated"]);
    client.write("game/ogre-script.toml", "\npath = []");
    assert_eq!(
        client.expect("game/ogre-script.toml", &["invalid-setting"])[0]["range"],
        range(1, 0, 4)
    );
}

#[test]
fn a_file_that_is_not_on_disk_sees_the_project() {
    let mut client = Client::new(&[("base.material", "abstract material Base { }")]);
    client.open("new/heir.material", &format!("{HEIR}\nmaterial B {{ lod_distances 1 }}"));
    client.expect("new/heir.material", &["deprecated"]);
    let document = json!({ "uri": "untitled:Untitled-1", "version": 1, "text": "material A {" });
    client.notify("textDocument/didOpen", json!({ "textDocument": document }));
    client.expect("untitled:Untitled-1", &["unclosed-brace"]);
}

#[test]
fn positions_are_in_the_clients_units_with_any_line_ends() {
    let text = "// é\r\n// \rmaterial É😀 { receive_shadows maybe }\r\n";
    for (encoding, start) in [("utf-16", 31), ("utf-8", 34)] {
        let offer = json!({ "general": { "positionEncodings": ["utf-32", encoding] } });
        let (mut client, abilities) = Client::with(offer, &[("a.material", text)]);
        assert_eq!(abilities["positionEncoding"], encoding);
        let place = range(2, start, start + 5);
        assert_eq!(client.expect("a.material", &["invalid-value"])[0]["range"], place);
        client.open("a.material", text);
        let document = json!({ "uri": client.uri("a.material"), "version": 2 });
        let changes = json!([{ "range": place, "text": "on" }]);
        client.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": changes }),
        );
        client.expect("a.material", &[]);
    }
}

#[test]
fn a_buffer_is_read_in_the_projects_encoding() {
    let mut client =
        Client::new(&[("ogre-script.toml", "encoding = 'latin1'"), ("a.material", "")]);
    client.write("base.material", b"abstract material Caf\xe9 { }");
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    client.open("a.material", "import * from base.material\nmaterial É : Café { lod_distances 1 }");
    assert_eq!(client.expect("a.material", &["deprecated"])[0]["range"]["start"]["character"], 20);
}

#[test]
fn a_nested_project_has_its_own_settings() {
    let script = "material A { lod_distances 1\nreceive_shadows old }";
    let mut client = Client::new(&[
        ("ogre-script.toml", "allow = ['invalid-value']"),
        ("inner/ogre-script.toml", "allow = ['deprecated']"),
        ("inner/a.material", script),
    ]);
    client.expect("inner/a.material", &["invalid-value"]);
}

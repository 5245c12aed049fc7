//! Messages that cannot be read, and clients that can do less.

use serde_json::{Value, json};

use crate::client::Client;

const SCRIPT: &str = "material A { technique { } }";

#[test]
fn no_edit_is_offered_until_a_lost_text_is_sent_again() {
    let mut client = Client::new(&[("a.material", SCRIPT)]);
    client.open("a.material", SCRIPT);
    let file = json!({ "textDocument": { "uri": client.uri("a.material") } });
    let has_edits =
        |client: &mut Client| client.request("textDocument/formatting", file.clone()).is_array();
    assert!(has_edits(&mut client));
    client.send("{\"method\": \"textDocument/didChange\", ");
    assert!(!has_edits(&mut client));
    client.open("a.material", SCRIPT);
    assert!(has_edits(&mut client));

    let mut change = file.clone();
    change["contentChanges"] = json!([{ "range": 7, "text": "x" }]);
    client.notify("textDocument/didChange", change);
    assert!(!has_edits(&mut client));
}

#[test]
fn a_client_gets_only_what_it_claims() {
    let features = json!({ "documentSymbol": {}, "hover": {}, "codeAction": {}, "rename": {} });
    let edits = json!({ "workspaceEdit": { "documentChanges": true } });
    let capabilities = json!({ "textDocument": features, "workspace": edits });
    let (mut client, offered) = Client::with(capabilities, &[("a.material", SCRIPT)]);
    assert_eq!(
        (&offered["codeActionProvider"], &offered["renameProvider"]),
        (&Value::Null, &json!(true))
    );
    let mut ask = |method, params| {
        client.ask(method, "a.material", "material ¦A { technique T { } }", params)
    };
    assert!(ask("documentSymbol", json!({}))[0]["location"].is_object());
    assert_eq!(ask("hover", json!({}))["contents"]["kind"], "plaintext");
    assert!(
        ask("rename", json!({ "newName": "B" }))["documentChanges"][0]["textDocument"]["version"]
            .is_i64()
    );
}

#[test]
fn a_rename_waits_for_a_new_file_that_has_the_name() {
    let mut client = Client::new(&[("a.material", SCRIPT)]);
    client.open("new.material", "import A from \"a.material\"");
    let answer = client.ask("rename", "a.material", "material ¦A { }", json!({ "newName": "B" }));
    assert!(answer.to_string().contains("save it first"), "{answer}");
}

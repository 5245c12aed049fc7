//! Nothing that a client sends stops the server.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::client::Client;
use crate::game;

const METHODS: &str = "completion hover definition references prepareRename rename codeAction \
    formatting documentSymbol foldingRange documentColor colorPresentation";

fn ask_everything(client: &mut Client, name: &str, text: &str) {
    let colour = json!({ "red": 0, "green": 0, "blue": 0, "alpha": 1 });
    let params = json!({ "newName": "N", "context": {}, "color": colour });
    for method in METHODS.split(' ') {
        let answer = client.ask(method, name, text, params.clone());
        assert!(answer.get("code").is_none() || method == "rename", "{method}: {answer}");
    }
}

#[test]
fn every_request_is_answered_at_every_stage_of_typing() {
    let script = "import * from \"bases.material\" /* é */\r\nabstract material 😀 : Shiny { set $a \
        \"\\\"$b\" technique{pass:Lit{diffuse 1 0 0 // x\nvertex_program_ref Wave{param_named \
        height float $a}}}}} {:";
    let overlay = "#include a\r\nO\n{\ncontainer Panel(P) : T\n{\nmaterial é\n}\n}";
    let mut new = game();
    let mut old = Client::new(&[("ogre-script.toml", "dialect = '1.10'"), ("a.overlay", "")]);
    for (client, name, text) in [(&mut new, "a.material", script), (&mut old, "a.overlay", overlay)]
    {
        for (at, _) in text.char_indices() {
            let (typed, rest) = text.split_at(at);
            ask_everything(
                client,
                name,
                &format!("{typed}¦{}", if at % 2 == 0 { rest } else { "" }),
            );
        }
    }
}

#[test]
fn nonsense_gets_an_error_and_the_server_goes_on() {
    let mut client = game();
    ask_everything(&mut client, "a.material", &format!("{}¦", "a {".repeat(5000)));
    client.send("{ not JSON");
    client.notify("textDocument/didChange", json!(7));
    assert_eq!(client.request("textDocument/dance", json!({}))["code"], -32601);
    assert_eq!(client.request("textDocument/hover", json!([]))["code"], -32602);
    let far = json!({ "line": u32::MAX, "character": u32::MAX });
    for name in ["a.material", "absent.material"] {
        let params = json!({ "textDocument": { "uri": client.uri(name) }, "position": far });
        assert_eq!(client.request("textDocument/hover", params), Value::Null);
    }
}

#[test]
fn the_exit_code_says_whether_it_was_shut_down() {
    for (is_shut_down, code) in [(true, 0), (false, 1)] {
        let mut client = Client::new(&[]);
        if is_shut_down {
            assert_eq!(client.request("shutdown", Value::Null), Value::Null);
            assert_eq!(client.request("workspace/symbol", json!({ "query": "" }))["code"], -32600);
        }
        client.notify("exit", Value::Null);
        assert_eq!(client.server.wait().unwrap().code(), Some(code));
    }
}

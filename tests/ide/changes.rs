//! Fixes, renaming and formatting.

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::client::edited;
use crate::{BASES, game, in_pass};

#[test]
fn a_quick_fix_mends_the_fault_at_the_cursor() {
    let (mut client, text) = (game(), in_pass("cull_hardware no¦me"));
    let actions = client.ask("codeAction", "a.material", &text, json!({ "context": {} }));
    assert_eq!(actions[0]["title"], "Fix: did you mean `none`?");
    let edits = &actions[0]["edit"]["changes"][client.uri("a.material")];
    assert_eq!(edited(&text.replace('¦', ""), edits), in_pass("cull_hardware none"));
}

#[test]
fn fix_all_makes_the_safe_fixes_of_this_file_alone() {
    let mut client = game();
    client.open("stone.material", "material Stone { lod_distances 1 }");
    let text =
        "material É { lod_distances 1 }\r\nmaterial B { lod_distances 2\r\nreceive_shadows of }";
    let params = json!({ "context": { "only": ["source.fixAll"] } });
    let actions = client.ask("codeAction", "a.material", text, params);
    let changes = actions[0]["edit"]["changes"].as_object().unwrap();
    assert_eq!(Vec::from_iter(changes.keys()), [&client.uri("a.material")]);
    let fixed = edited(text, &changes[&client.uri("a.material")]);
    assert_eq!(fixed, text.replace("distances", "values"));
}

#[test]
fn a_rename_reaches_every_file() {
    let mut client = game();
    let text = "import * from bases.material\nmaterial A : Shiny { set $image wall.png\n\
        technique { pass : Lit { set $tint \"1 1 1\" } } }";
    for (old, new) in [("Shiny", "Matt"), ("$image", "$picture"), ("Lit", "Bright")] {
        let marked = text.replace(old, &format!("¦{old}"));
        let edit = client.ask("rename", "a.material", &marked, json!({ "newName": new }));
        for (file, before) in [("a.material", text), ("bases.material", BASES)] {
            let edits = edit["changes"].get(client.uri(file)).unwrap_or_else(|| panic!("{edit}"));
            assert_eq!(edited(before, edits), before.replace(old, new));
        }
    }
}

#[test]
fn a_rename_that_cannot_be_made_says_why() {
    let mut client = game();
    let name = client.ask("prepareRename", "a.material", "material ¦A { }", json!({}));
    assert_eq!(name["placeholder"], "A");
    assert!(client.ask("prepareRename", "a.material", "mate¦rial A { }", json!({})).is_null());
    let error =
        client.ask("rename", "a.material", "material ¦A { }", json!({ "newName": "Stone" }));
    assert_eq!(error["message"], "another material is already called `Stone`");
}

#[test]
fn formatting_keeps_the_line_ends_and_a_byte_order_mark() {
    let mut client = game();
    for mark in ["", "\u{feff}"] {
        let text = format!("{mark}material É😀{{lod_values  1 // far\r\n}}");
        let edits = client.ask("formatting", "a.material", &text, json!({}));
        let tidy = format!("{mark}material É😀\r\n{{\r\n    lod_values 1 // far\r\n}}\r\n");
        assert_eq!(edited(&text, &edits), tidy);
    }
    assert!(client.ask("formatting", "a.material", "material A {", json!({})).is_null());
}

#[cfg(unix)]
#[test]
fn a_file_that_is_opened_through_a_link_is_the_projects_own() {
    let mut client = game();
    std::os::unix::fs::symlink(client.path(""), client.path(".door")).unwrap();
    client.open("a.material", "import * from bases.material\nmaterial A : Shiny { }");
    let marked = BASES.replace("Shiny", "¦Shiny");
    let edit = client.ask("rename", ".door/bases.material", &marked, json!({ "newName": "Matt" }));
    for file in ["a.material", ".door/bases.material"] {
        assert!(edit["changes"].get(client.uri(file)).is_some(), "{edit}");
    }
}

#[test]
fn an_excluded_file_is_not_formatted() {
    let mut client = crate::client::Client::new(&[("ogre-script.toml", "exclude = ['v.*']")]);
    for (name, is_formatted) in [("v.material", false), ("own.material", true)] {
        let edits = client.ask("formatting", name, "material A{¦}", json!({}));
        assert_eq!(edits.as_array().is_some_and(|list| !list.is_empty()), is_formatted, "{edits}");
    }
}

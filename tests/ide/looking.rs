//! Hover, navigation, symbols, folding and colours.

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::{game, in_pass};

const HEIR: &str = "import * from bases.material\nmaterial A : Shiny\n";

#[test]
fn hover_tells_meanings_values_origins_and_sizes() {
    let mut client = game();
    for (text, facts) in [
        (
            in_pass("cull_¦hardware none"),
            &["clockwise|anticlockwise|none", "Default: `clockwise`"][..],
        ),
        (in_pass("set $c \"1 0 0\"\ndiffuse $¦c"), &["`1 0 0`, set at `a.material:8`"]),
        (in_pass("texture_unit { texture wa¦ll.png }"), &["art/wall.png`", "8 × 4 pixels"]),
        (
            in_pass("vertex_program_ref Wave { param_named he¦ight float 2 }"),
            &["uniform float height;"],
        ),
        (
            format!("{HEIR}{{ receive_¦shadows on }}"),
            &["`receive_shadows off`, from `Shiny` at `bases.material:5`"],
        ),
        (
            format!("{HEIR}{{ technique {{ pa¦ss Main {{ }} }} }}"),
            &["`lighting off`, from `Shiny`"],
        ),
        (format!("{HEIR}{{ }}").replace(" A", " ¦A"), &["// bases.material:5, from `Shiny`"]),
        (
            format!("{HEIR}{{ }}").replace("Sh", "S¦h"),
            &["abstract material Shiny", "`bases.material:2`"],
        ),
        (in_pass("set $c \"`<b>\"\ndiffuse ¦$c"), &["`` `<b> ``"]),
    ] {
        let hover = client.ask("hover", "a.material", &text, json!({}));
        let shown = hover["contents"]["value"].as_str().unwrap_or_default();
        assert!(facts.iter().all(|fact| shown.contains(fact)), "{text}\n{shown}");
    }
}

#[test]
fn each_kind_of_name_leads_to_its_definition() {
    let mut client = game();
    for (text, place) in [
        (format!("{HEIR}{{ }}").replace("Sh", "S¦h"), "bases.material 1:18"),
        ("import * from ba¦ses.material".to_owned(), "bases.material 0:0"),
        ("import L¦it from bases.material".to_owned(), "bases.material 0:14"),
        (in_pass("set $c 1\n}\npass {\nset $c 2\npoint_size $c¦"), "a.material 10:5"),
        (in_pass("vertex_program_ref Wa¦ve { }"), "all.program 0:15"),
        (in_pass("}\nshadow_caster_material ¦Stone\npass {"), "stone.material 0:9"),
        (in_pass("texture_unit { texture \"old wa¦ll.png\" }"), "art/old%20wall.png 0:0"),
        (
            in_pass("vertex_program_ref Wave { param_named gu¦st float2 1 1 }"),
            "shaders/wave.vert 1:25",
        ),
    ] {
        let found = client.ask("definition", "a.material", &text, json!({}));
        assert_eq!(client.places(&found), [place], "{text}");
    }
}

#[test]
fn references_are_found_across_files_and_through_variables() {
    let mut client = game();
    for (text, with_definitions, places) in [
        (
            in_pass("texture_unit { texture wa¦ll.png }"),
            false,
            &["a.material 7:23", "bases.material 3:15"][..],
        ),
        (format!("{HEIR}{{ set $im¦age x }}"), false, &["bases.material 6:25"]),
        (in_pass("vertex_program_ref Wa¦ve { }"), true, &["a.material 7:19", "all.program 0:15"]),
        (
            in_pass("vertex_program_ref Wave { param_named h¦eight float 2 }"),
            false,
            &["all.program 1:30", "a.material 7:38"],
        ),
    ] {
        let params = json!({ "context": { "includeDeclaration": with_definitions } });
        let found = client.ask("references", "a.material", &text, params);
        assert_eq!(client.places(&found), places, "{text}");
    }
}

#[test]
fn symbols_are_nested_in_a_document_and_searched_in_the_workspace() {
    let mut client = game();
    let symbols = client.ask("documentSymbol", "a.material", &in_pass("set $c 1"), json!({}));
    let path = std::iter::successors(symbols.get(0), |symbol| symbol["children"].get(0));
    assert_eq!(
        Vec::from_iter(path.map(|symbol| &symbol["name"])),
        ["A", "technique", "pass", "$c"]
    );
    let found = client.request("workspace/symbol", json!({ "query": "shny" }));
    assert_eq!(client.places(&json!([found[0]["location"]])), ["bases.material 1:18"]);
    assert_eq!(found.as_array().unwrap().len(), 1);
}

#[test]
fn blocks_and_comments_fold() {
    let text = "// a\n// b\nmaterial A\n{\n    technique { }\n}\n/*\n*/";
    let folds = game().ask("foldingRange", "a.material", text, json!({}));
    let fold = |start, end, kind| json!({ "startLine": start, "endLine": end, "kind": kind });
    assert_eq!(folds, json!([fold(2, 4, "region"), fold(0, 1, "comment"), fold(6, 7, "comment")]));
}

#[test]
fn colours_have_swatches_and_a_picker_writes_them() {
    let mut client = game();
    let text = in_pass("specular 1 0.5 0 30\ndiffuse 0 0 2 0.25\nambient $a 0 0\ndepth_bias 1 1");
    let found = client.ask("documentColor", "a.material", &text, json!({}));
    let colours = Vec::from_iter(found.as_array().unwrap().iter().map(|entry| &entry["color"]));
    let orange = json!({ "red": 1.0, "green": 0.5, "blue": 0.0, "alpha": 1.0 });
    let blue = json!({ "red": 0.0, "green": 0.0, "blue": 1.0, "alpha": 0.25 });
    assert_eq!(colours, [&orange, &blue]);
    assert_eq!(found[0]["range"]["end"]["character"], 16);
    let document = json!({ "uri": client.uri("a.material") });
    for (index, written) in [(0, "1 0.5 0"), (1, "1 0.5 0 1")] {
        let params =
            json!({ "textDocument": document, "color": orange, "range": found[index]["range"] });
        assert_eq!(client.request("textDocument/colorPresentation", params)[0]["label"], written);
    }
}

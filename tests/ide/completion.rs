//! Completion, mostly in text whose blocks are not closed.

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::client::{Client, edited};
use crate::game;

const IN_PASS: &str = "import * from bases.material\nmaterial A\n{\ntechnique\n{\npass\n{\n";

fn labels(client: &mut Client, text: &str) -> Vec<String> {
    let list = client.ask("completion", "a.material", text, json!({}));
    let items = list["items"].as_array().into_iter().flatten();
    items.map(|item| item["label"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_block_offers_its_own_properties_and_classes() {
    let mut client = game();
    for (text, wanted, unwanted) in [
        ("mat¦".to_owned(), "material import particle_system", "pass diffuse"),
        ("abstract ¦".to_owned(), "material pass", "import"),
        (format!("{IN_PASS}dif¦"), "diffuse texture_unit vertex_program_ref set", "texture pass"),
        (format!("{IN_PASS}texture_unit {{ scale 1 1 }}\n¦\nmaterial B {{ }}"), "diffuse", "scale"),
        ("material Z { technique {\nmaterial B { ¦ }".to_owned(), "technique", "pass"),
        ("particle_system P { emitter Ring { ¦".to_owned(), "inner_width angle", "quota"),
        ("particle_system P { affector Scaler {\n¦".to_owned(), "rate", "red"),
        ("compositor C { technique { ¦".to_owned(), "target texture", "pass"),
        (
            "compositor C { technique { target_output { pass clear { ¦".to_owned(),
            "buffers",
            "material texture_unit",
        ),
        ("overlay O { overlay_element E TextArea { ¦".to_owned(), "font_name", "border_size"),
        ("font F {\n¦".to_owned(), "source", "diffuse"),
    ] {
        let all = labels(&mut client, &text);
        let has = |word| all.iter().any(|label| label == word);
        assert!(wanted.split(' ').all(has) && !unwanted.split(' ').any(has), "{text}: {all:?}");
    }
}

#[test]
fn values_and_names_are_those_that_fit_their_place() {
    let mut client = game();
    for (line, expected) in [
        ("cull_hardware ¦", "anticlockwise clockwise none"),
        ("diffuse ¦", "vertexcolour"),
        ("diffuse 1 ¦", ""),
        ("// cull_hardware ¦", ""),
        ("diffuse $¦", "$image $tint"),
        ("texture_unit { texture wa¦", "old wall.png wall.png"),
        ("vertex_program_ref ¦", "Wave"),
        ("vertex_program_ref Wave {\nparam_named ¦", "gust height wind"),
        ("}\nshadow_caster_material S¦", "A Stone"),
        ("}\npass Second : ¦", "Lit"),
        ("}}}\nmaterial B :¦", "A Shiny"),
        ("}}}\nimport ¦ from bases.material", "* Lit Shiny"),
        ("}}}\nimport * from \"¦", "all.program bases.material stone.material"),
    ] {
        assert_eq!(labels(&mut client, &format!("{IN_PASS}{line}")).join(" "), expected, "{line}");
    }
    let automatic = format!("{IN_PASS}vertex_program_ref Wave {{ param_named_auto height ¦");
    assert!(labels(&mut client, &automatic).contains(&"worldviewproj_matrix".to_owned()));
    assert!(labels(&mut client, "particle_system P { emitter ¦").contains(&"Ring".to_owned()));
}

#[test]
fn a_name_replaces_the_whole_word_and_is_quoted_if_it_must_be() {
    let text = format!("{IN_PASS}texture_unit {{ texture ol¦d.png 2d }}");
    let list = game().ask("completion", "a.material", &text, json!({}));
    let result = edited(&text.replace('¦', ""), &json!([list["items"][0]["textEdit"]]));
    assert!(result.ends_with("texture \"old wall.png\" 2d }"), "{result}");
}

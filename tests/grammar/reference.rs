//! Generates `grammar/properties.md` and `grammar/properties.json` from the dictionaries.
//! With `UPDATE=1` in the environment, the tests rewrite the files instead of comparing them.

use std::fmt::Write;

use ogre_script::dictionary::Parameter;
use ogre_script::model::next::*;
use ogre_script::model::*;
use ogre_script::{Dialect, Properties};
use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::kinds::*;

/// The properties of a class, or those that some of its types add.
struct Table {
    class: &'static str,
    /// The Rust type.
    model: &'static str,
    is_next: bool,
    applies_to: &'static str,
    rows: Vec<Value>,
}

fn row<T: Properties>(parameter: &Parameter<T>, object: &T) -> Value {
    let dialects = [Dialect::V14, Dialect::V1_10, Dialect::Next]
        .into_iter()
        .filter(|&dialect| parameter.exists_in(dialect));
    json!({
        "keyword": parameter.name(),
        "arguments": format!("{:#}", parameter.value_type()),
        "default": object.get(parameter.name()).filter(|text| !text.is_empty()),
        "dialects": dialects.map(|dialect| dialect.to_string()).collect::<Vec<_>>(),
        "deprecation": parameter.deprecation(),
        "repeated": parameter.is_repeated(),
        "shorthand": parameter.is_shorthand(),
        "description": parameter.description(),
    })
}

fn table<T: Properties>(applies_to: &'static str) -> Table {
    table_of(T::default(), applies_to)
}

fn table_of<T: Properties>(object: T, applies_to: &'static str) -> Table {
    let model = std::any::type_name::<T>().rsplit("::").next().unwrap();
    let is_next = std::any::type_name::<T>().contains("::next::");
    let rows = object.parameters().map(|parameter| row(parameter, &object)).collect();
    Table { class: T::dictionary().class(), model, is_next, applies_to, rows }
}

/// The rows of the pass itself, which several types share, and those of `clear`.
fn node_passes() -> Table {
    let mut table = table::<NodePass>("in a node, of each type that can use the setting");
    let (clear, quad) =
        (NodePass::new(NodePassType::Clear), NodePass::new(NodePassType::RenderQuad));
    let of_clear =
        clear.parameters().filter(|parameter| NodePass::default().get(parameter.name()).is_none());
    table.rows.extend(of_clear.map(|parameter| row(parameter, &clear)));
    table
        .rows
        .push(row(NodePass::dictionary().parameter("skip_load_store_semantics").unwrap(), &quad));
    table
}

macro_rules! tables_of_definitions {
    ($($kind:ident $word:tt $methods:tt $key:tt)*) => {
        fn tables_of_definitions() -> Vec<Table> {
            vec![$(table::<$kind>("")),*]
        }
    };
}
definition_kinds!(tables_of_definitions);

/// The tables in the order of the page. A definition that is given no place in it comes last.
fn tables() -> Vec<Table> {
    let mut tables = placed_tables();
    let mut others = tables_of_definitions();
    others.retain(|other| tables.iter().all(|table| table.model != other.model));
    tables.append(&mut others);
    tables
}

fn placed_tables() -> Vec<Table> {
    vec![
        table::<Material>(""),
        table::<Technique>("in a material"),
        table::<Pass>("in a material"),
        table::<TextureUnit>(""),
        table::<Sampler>(""),
        table::<Program>("of any stage, such as vertex_program"),
        table::<ProgramParameters>("and any program reference"),
        table::<SharedParams>(""),
        table::<ParticleSystem>(""),
        table::<Emitter>("of any type"),
        table::<Area>("of any type but Point"),
        table::<Ring>("Ring"),
        table::<Hollow>("HollowEllipsoid"),
        table::<ColourFader>("ColourFader"),
        table::<ColourFader2>("ColourFader2"),
        table::<ColourImage>("ColourImage"),
        table::<ColourInterpolator>("ColourInterpolator"),
        table::<DeflectorPlane>("DeflectorPlane"),
        table::<DirectionRandomiser>("DirectionRandomiser"),
        table::<LinearForce>("LinearForce"),
        table::<Rotator>("Rotator"),
        table::<Scaler>("Scaler"),
        table::<TextureAnimator>("TextureAnimator"),
        table::<Compositor>(""),
        table::<CompositorTechnique>("in a compositor"),
        table::<Target>("and target_output"),
        table::<CompositorPass>("in a compositor"),
        table::<Clear>("clear"),
        table::<Stencil>("stencil"),
        table::<Scene>("render_scene"),
        table::<Quad>("render_quad, compute or render_custom"),
        table::<Font>(""),
        table::<Overlay>(""),
        table::<OverlayElement>("of any type"),
        table::<Panel>("Panel or BorderPanel"),
        table::<Border>("BorderPanel"),
        table::<TextArea>("TextArea"),
        table::<NextProgram>("in Ogre-Next, beside the above"),
        table::<Datablock>("of any type"),
        table::<Pbs>("pbs"),
        table::<Unlit>("unlit"),
        table::<CompositorNode>(""),
        table::<ShadowNode>(""),
        table::<Workspace>(""),
        table::<TargetView>(""),
        table::<NodeTarget>("in a node"),
        node_passes(),
        table::<PassInputs>("render_quad or compute, in a node"),
        table::<QuadPass>("render_quad, in a node"),
        table::<Cameras>("render_scene or shadows, in a node"),
        table::<ScenePass>("render_scene, in a node"),
        table::<ShadowsPass>("shadows"),
        table::<StencilPass>("stencil, in a node"),
        table::<CopyPass>("depth_copy or texture_copy"),
        table::<UavPass>("bind_uav"),
        table::<ComputePass>("compute, in a node"),
        table::<MipmapPass>("generate_mipmaps"),
        table::<IblPass>("ibl_specular"),
        table::<LoadActions>(""),
        table::<StoreActions>(""),
        table::<StencilFace>("and back and both"),
    ]
}

/// Every value of their holder has these parts, so its table has their rows.
const LISTED_WITH_THEIR_HOLDER: [&str; 6] =
    ["Blendblock", "Macroblock", "NodeContents", "ParticleRenderer", "Sampling", "ShadowMap"];

const INTRODUCTION: &str = "\
# Properties

Generated from the dictionaries; see [README.md](README.md). In the arguments, `<x>` is a value,
`[x]` is optional, `x...` repeats and `|` separates choices. A *repeated* property adds to the
ones before it, and a *shorthand* sets other properties. A default is that of the plainest object
of its class: the `direction` of any emitter but a `Point` starts as `0 0 1`.
";

fn markdown_row(row: &Value) -> String {
    let text = |key: &str| row[key].as_str().unwrap_or_default();
    let code = |key| if text(key).is_empty() { String::new() } else { format!("`{}`", text(key)) };
    let dialects: Vec<_> =
        row["dialects"].as_array().unwrap().iter().flat_map(Value::as_str).collect();
    let mut notes = text("description").to_owned();
    for (key, note) in [("repeated", " *Repeated.*"), ("shorthand", " *Shorthand.*")] {
        notes.push_str(if row[key] == true { note } else { "" });
    }
    notes.extend(row["deprecation"].as_str().map(|advice| format!(" **Deprecated:** {advice}.")));
    let cells = [code("keyword"), code("arguments"), code("default"), dialects.join(", "), notes];
    format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
}

fn assert_is_current(file: &str, generated: &str) {
    if std::env::var_os("UPDATE").is_some_and(|value| value == "1") {
        std::fs::write(crate::path(file), generated).unwrap();
    }
    assert_eq!(crate::read(file), generated, "run `UPDATE=1 cargo test --test grammar`");
}

#[test]
fn the_markdown_is_current() {
    let mut page = INTRODUCTION.to_owned();
    for Table { class, model, is_next, applies_to, rows } in tables() {
        let model = if is_next { format!("next::{model}") } else { model.to_owned() };
        let heading = format!("`{class}` {applies_to}");
        writeln!(page, "\n## {}\n\nRust type: `model::{model}`.\n", heading.trim()).unwrap();
        page.push_str(
            "| Keyword | Arguments | Default | Dialects | Meaning |\n|---|---|---|---|---|\n",
        );
        page.extend(rows.iter().map(markdown_row));
    }
    assert_is_current("grammar/properties.md", &page);
}

#[test]
fn the_json_is_current() {
    let table = |Table { class, model, applies_to, rows, .. }| {
        let applies_to = Some(applies_to).filter(|text| !text.is_empty());
        json!({ "class": class, "model": model, "applies_to": applies_to, "properties": rows })
    };
    let mut all = json!({ "tables": tables().into_iter().map(table).collect::<Vec<_>>() });
    // Whether keys keep their order depends on the features of serde_json.
    all.sort_all_objects();
    assert_is_current("grammar/properties.json", &format!("{all:#}\n"));
}

#[test]
fn every_type_with_a_dictionary_has_a_table() {
    let mut declared = Vec::new();
    for file in walkdir::WalkDir::new(crate::path("src/compiler/model")) {
        let source = std::fs::read_to_string(file.unwrap().path()).unwrap_or_default();
        let affectors = source.split_once("\naffectors! {").map_or("", |(_, list)| list);
        let names = (source
            .lines()
            .filter_map(|line| line.strip_prefix("    pub struct ")?.split_once("(\"")))
        .chain(affectors.lines().filter_map(|line| line.strip_prefix("    ")?.split_once(" {")));
        declared.extend(names.map(|(name, _)| name.to_owned()));
    }
    let mut listed: Vec<_> =
        tables().iter().map(|table| table.model).chain(LISTED_WITH_THEIR_HOLDER).collect();
    declared.sort_unstable();
    listed.sort_unstable();
    assert_eq!(listed, declared);
}

//! The colours that gz-sim is given, and the warnings about what will look different.

use ogre_script::export::{Export, SdfConverter};
use pretty_assertions::assert_eq;

use super::{MODEL, OWN, RED, convert, converted, element, model, script, sdf, shape, visual};
use crate::exporting::{material, messages, text};

fn on_a_box(content: &str, pass: &str) -> Export {
    convert(&visual("<box/>", content, pass)).unwrap()
}

#[test]
fn the_diffuse_colour_is_the_decoded_mean_of_ambient_and_diffuse() {
    for (pass, diffuse) in [
        ("ambient 0.5 0.5 0.5; diffuse 0.5 0.5 0.5", "0.214 0.214 0.214 1"),
        ("ambient 1 0 0", "1 0.214 0.214 1"),
        ("ambient 0 0 0; diffuse 0 0.04 2", "0 0.0015 1 1"),
    ] {
        assert_eq!(element(&on_a_box(OWN, pass), "diffuse"), Some(diffuse), "{pass}");
    }
}

#[test]
fn a_colour_beside_the_script_replaces_that_colour_alone() {
    let content = format!("{OWN}<ambient>0 0 1 1</ambient>");
    let export = on_a_box(&content, "ambient 1 1 1; diffuse 0 1 1");
    assert_eq!(element(&export, "ambient"), Some("0 0 1 1"));
    assert_eq!(element(&export, "diffuse"), Some("0 0.214 1 1"));
}

#[test]
fn an_unlit_colour_glows_and_is_dimmed_by_its_opacity() {
    let pass = "lighting off; scene_blend alpha_blend; texture_unit {
        colour_op_ex source1 src_manual src_current 1 0 0
        alpha_op_ex source1 src_manual src_current 0.5; }";
    let export = on_a_box(OWN, pass);
    let values = ["diffuse", "emissive", "transparency"].map(|name| element(&export, name));
    assert_eq!(values, [Some("0 0 0 1"), Some("0.214 0 0 1"), Some("0.5")]);
}

#[test]
fn a_visuals_own_transparency_replaces_the_scripts() {
    for (old, new) in [("0.0", "0.75"), ("0.1", "0.1")] {
        let body = format!(
            "<visual><transparency>{old}</transparency><material>{OWN}</material></visual>"
        );
        let project = model(sdf("1.5", &body), "diffuse 0 0 1 0.25; scene_blend alpha_blend");
        assert_eq!(element(&convert(&project).unwrap(), "transparency"), Some(new));
    }
}

#[test]
fn a_plane_gets_the_albedo_map_that_two_sides_need() {
    let export = convert(&visual("<plane/>", OWN, "cull_hardware none")).unwrap();
    assert_eq!(element(&export, "double_sided"), Some("true"));
    let (_, image) = export.attachments().next().unwrap();
    assert_eq!(image::load_from_memory(image).unwrap().to_rgb8()[(0, 0)].0, [255; 3]);
    assert!(text(&export).starts_with("<sdf version='1.6'>"));
}

#[test]
fn only_what_can_be_seen_is_warned_about() {
    let unseen = "specular 0.1 0.1 0.1 80; depth_write off; max_lights 2; texture_unit {
        filtering anisotropic; max_anisotropy 16; }";
    assert_eq!(messages(&on_a_box(OWN, unseen)), [""; 0]);
    assert_eq!(
        messages(&on_a_box(OWN, "polygon_mode wireframe")),
        ["SDF loses `polygon_mode` from `M`"]
    );
}

#[test]
fn a_script_without_a_name_leaves_a_shape_white_and_a_mesh_as_it_is() {
    for content in ["<script/>".to_owned(), script("__default__")] {
        assert_eq!(element(&on_a_box(&content, ""), "diffuse"), Some("1 1 1 1"));
        let mesh = "<mesh><uri>a.dae</uri></mesh>";
        let export = convert(&visual(mesh, &content, "")).unwrap();
        let expected = converted("1.6", &format!("<visual><geometry>{mesh}</geometry></visual>"));
        assert_eq!(text(&export), expected);
    }
}

#[test]
fn a_stock_colour_needs_no_classic_but_classics_own_file_wins() {
    let export = on_a_box(&script("Gazebo/Red"), "");
    assert!(text(&export).contains(RED), "{}", text(&export));
    assert_eq!(messages(&export), [""; 0]);

    let stock = material("Gazebo/Red", "ambient 0 1 0; diffuse 0 1 0; mistake 1");
    let project = visual("<box/>", &script("Gazebo/Red"), "")
        .with("stock/media/materials/scripts/gazebo.material", stock);
    let converter = SdfConverter::default().resource_path(project.path("stock"));
    let export = converter.convert(project.path(MODEL)).unwrap();
    assert_eq!((element(&export, "diffuse"), messages(&export)), (Some("0 1 0 1"), vec![]));
}

#[test]
fn one_message_names_the_stock_materials_that_need_an_image() {
    let uses = ["Gazebo/Wood", "Gazebo/Grass", "Gazebo/Wood"];
    let body = uses.map(|name| format!("<material>{}</material>", script(name))).concat();
    let export = convert(&model(sdf("1.6", &body), "")).unwrap();
    let message =
        "`Gazebo/Grass`, `Gazebo/Wood` cannot be converted without Gazebo Classic's images";
    assert_eq!(messages(&export), [message]);
    assert!(export.diagnostics()[0].help().unwrap().contains("option `resource-path"));
}

#[test]
fn plain_colours_lie_over_white() {
    for (geometry, material, diffuse) in [
        ("<box/>", "", "1 1 1 1"),
        ("<mesh><uri>a.STL</uri></mesh>", "", "1 1 1 1"),
        ("<box/>", "<material/>", "1 1 1 1"),
        ("<box/>", "<material><ambient>1 0 0 1</ambient></material>", "1 0.214 0.214 1"),
        (
            "<mesh><uri>a.dae</uri></mesh>",
            "<material><diffuse>0 0 0</diffuse></material>",
            "0.214 0.214 0.214 1",
        ),
        ("<plane/>", "<material><ambient>0 0 0 1</ambient></material>", "0.5225 0.5225 0.5225 1"),
        (
            "<plane><normal>1 0 0</normal></plane>",
            "<material><ambient>0 0 0 1</ambient></material>",
            "0.214 0.214 0.214 1",
        ),
    ] {
        let export = convert(&model(sdf("1.6", &shape(geometry, material)), "")).unwrap();
        assert_eq!(element(&export, "diffuse"), Some(diffuse), "{geometry}{material}");
    }
}

#[test]
fn the_alpha_of_a_plain_colour_becomes_the_transparency() {
    let export = on_a_box("<diffuse>1 1 1 0.25</diffuse>", "");
    let values = ["diffuse", "transparency"].map(|name| element(&export, name));
    assert_eq!(values, [Some("1 1 1 1"), Some("0.75")]);
}

#[test]
fn a_glow_is_whole_in_the_dark() {
    assert_eq!(element(&on_a_box(OWN, "emissive 0 1 0"), "emissive"), Some("0 1 0 1"));
}

#[test]
fn an_image_that_a_program_reads_as_normals_is_no_colour() {
    let script = "fragment_program F glsl { source f.frag }\n".to_owned()
        + &material(
            "M",
            "fragment_program_ref F {; param_named bumpMap int 0; }; \
             texture_unit {; texture t.png; }",
        );
    let project = visual("<box/>", OWN, "")
        .with("models/box/art/m.material", script)
        .with_image("models/box/art/t.png", [128, 128, 255, 255]);
    let export = convert(&project).unwrap();
    assert_eq!(element(&export, "albedo_map"), None);
    assert!(element(&export, "normal_map").unwrap().contains("/box_t_"));
}

#[test]
fn a_script_on_a_heightmap_replaces_its_textures() {
    let old = "<texture><diffuse>old.png</diffuse></texture><blend/>";
    let terrain = format!("<heightmap><size>40 40 5</size>{old}</heightmap>");
    let project = visual(&terrain, OWN, "texture_unit {; texture t.png; scale 0.2 0.2; }")
        .with_image("models/box/art/t.png", [10, 200, 30, 255]);
    let export = convert(&project).unwrap();
    let texture = element(&export, "texture").unwrap();
    assert!(texture.starts_with("<diffuse>model://box/materials/textures/box_t_"), "{texture}");
    assert!(texture.contains("<normal>model://box/") && texture.ends_with("<size>8</size>"));
    assert!(["<material", "old.png", "<blend"].iter().all(|gone| !text(&export).contains(gone)));
}

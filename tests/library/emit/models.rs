//! What an exported model holds, and what is said of the rest.

use image::ImageFormat;
use ogre_script::export::GltfExporter;
use ogre_script::{Compiler, Dialect};

use super::glb::{Glb, files, fixture};
use crate::exporting::{OPAQUE, image, material};
use crate::mesh::Mesh;

#[test]
fn vertices_are_stored_once_and_within_gltfs_rules() {
    let face = Glb::of("face.mesh.xml", &[]);
    let [first, second, lines] = [0, 1, 2].map(|mesh| &face.json["meshes"][mesh]["primitives"][0]);
    let attribute = |name: &str| face.numbers(&first["attributes"][name]);
    assert_eq!(first["attributes"]["POSITION"], second["attributes"]["POSITION"]);
    assert_eq!(attribute("NORMAL"), [0.0, 0.0, 1.0].repeat(4));
    assert_eq!(attribute("TANGENT")[..4], [1.0, 0.0, 0.0, -1.0]);
    assert_eq!(attribute("TEXCOORD_1")[..2], [2.0, 3.0]);
    assert_eq!(face.numbers(&first["indices"]), [0.0, 1.0, 2.0]);
    assert_eq!(face.numbers(&second["indices"]), [0.0, 1.0, 2.0, 2.0, 1.0, 3.0]);
    assert_eq!(
        (face.numbers(&lines["indices"]), lines["mode"].as_u64()),
        (vec![0.0, 1.0], Some(1))
    );
    let lost = "lost-setting: glTF loses faces with a corner that has no position from";
    assert_eq!(face.told, [format!("{lost} `face.mesh.xml`")]);
}

#[test]
fn vertex_colours_show_only_where_the_material_shows_them() {
    let face = Glb::of("face.mesh.xml", &[]);
    let attributes = |mesh: usize| &face.json["meshes"][mesh]["primitives"][0]["attributes"];
    assert!((face.numbers(&attributes(0)["COLOR_0"])[1] - 0.214).abs() < 1e-3);
    assert_eq!(face.numbers(&attributes(1)["_COLOR_0"])[1], 0.5);
    assert!(attributes(1)["COLOR_0"].is_null());

    let replacing = "lighting off;texture_unit {;texture a.png;colour_op replace;}";
    for (pass, shows) in [("lighting off", true), (replacing, false), ("", false)] {
        let compiled = crate::compile(&material("M", pass));
        assert_eq!(compiled.surface("M").unwrap().shows_vertex_colours, shows, "{pass}");
    }
}

#[test]
fn a_glb_has_its_images_even_if_the_mesh_lacks_their_coordinates() {
    let script = material("Plain", "texture_unit {;texture a.tga;}");
    let tga = image(ImageFormat::Tga, OPAQUE);
    let arm = Glb::of("arm.mesh.xml", &[("models.material", script.as_bytes()), ("a.tga", &tga)]);
    assert_eq!(arm.json["images"][0]["mimeType"], "image/png");
    let uvs = &arm.json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"];
    assert_eq!(arm.numbers(uvs), [0.0; 6]);
}

#[test]
fn only_ogre_1_10_applies_a_submeshs_aliases() {
    let script = material("Plain", "texture_unit Skin {;texture a.png;}");
    let aliases = vec![("Skin".to_owned(), "b.png".to_owned())];
    let mesh = Mesh { aliases, ..Mesh::new(&["Plain"]) }.bytes();
    let changes = [("models.material", script.as_bytes()), ("a.mesh", &mesh)];
    for (dialect, image) in [(Dialect::V14, "`a.png`"), (Dialect::V1_10, "`b.png`")] {
        let told = Glb::in_dialect(dialect, "a.mesh", &changes).told;
        assert!(told[0].starts_with(&format!("unusable-image: the image {image}")), "{told:?}");
    }
}

#[test]
fn what_is_missing_still_gives_the_model() {
    let without = |name| Glb::of("arm.mesh.xml", &[(name, b"")]);
    let white = without("models.material");
    assert_eq!(white.told, ["unmatched-material: no script defines `Plain`, so it is plain white"]);
    assert_eq!(white.names("materials"), ["Plain"]);

    let stiff = without("arm.skeleton.xml");
    assert_eq!(stiff.told, ["missing-file: cannot find the skeleton `arm.skeleton`"]);
    assert_eq!((stiff.list("meshes").len(), stiff.list("skins").len()), (1, 0));
    assert_eq!(without("moves.skeleton.xml").list("animations").len(), 4);

    let damaged = Glb::of("arm.mesh.xml", &[("arm.skeleton.xml", b"<skeleton>")]);
    let told = "unusable-mesh: cannot use the skeleton `arm.skeleton`: it is truncated";
    assert_eq!(damaged.told, [told]);
}

#[test]
fn a_skeleton_beside_the_mesh_wins_and_its_letter_case_does_not_matter() {
    let (mesh, own) = (fixture("arm.mesh.xml"), fixture("moves.skeleton.xml"));
    let nested = ("z/leg.mesh.xml", mesh.as_bytes());
    let leg = Glb::of("leg.mesh.xml", &[nested, ("z/arm.skeleton.xml", own.as_bytes())]);
    assert_eq!(leg.names("animations"), ["Slide"]);
    let changes = [nested, ("arm.skeleton.xml", b""), ("ARM.Skeleton.xml", own.as_bytes())];
    assert_eq!(Glb::of("leg.mesh.xml", &changes).names("animations"), ["Slide"]);
}

#[test]
fn skeletons_may_link_in_a_circle() {
    let link = r#"<animationlinks><animationlink skeletonName="arm.skeleton"/></animationlinks>"#;
    let moves = fixture("moves.skeleton.xml").replace("</skeleton>", &format!("{link}</skeleton>"));
    let arm = Glb::of("arm.mesh.xml", &[("moves.skeleton.xml", moves.as_bytes())]);
    assert_eq!(arm.list("animations").len(), 5);
}

#[test]
fn a_scene_stores_each_mesh_once_and_does_without_a_missing_one() {
    let yard = Glb::of("yard.scene", &[]);
    let primitive = |mesh: usize| &yard.json["meshes"][mesh]["primitives"][0];
    assert_eq!(yard.names("meshes"), ["arm", "arm", "Cheek", "face", "face"]);
    assert_eq!(primitive(0)["attributes"], primitive(1)["attributes"]);
    assert_ne!(primitive(0)["material"], primitive(1)["material"]);
    assert_eq!(yard.told[1], "lost-setting: glTF loses lights from `yard.scene`");

    let faceless = Glb::of("yard.scene", &[("face.mesh.xml", b"")]);
    assert_eq!(faceless.told[0], "missing-file: cannot find the mesh `face.mesh`");
    assert_eq!(faceless.names("meshes"), ["arm", "arm"]);
}

#[test]
fn a_small_mesh_that_asks_for_too_much_is_refused() {
    let keyframe = |time| format!(r#"<keyframe time="{time}e-5"/>"#);
    let keyframes: String = (0..40_000).map(keyframe).collect();
    let poses = format!("<poses>{}", r#"<pose target="mesh"/>"#.repeat(4_000));
    let mesh = fixture("face.mesh.xml").replace("<poses>", &poses);
    let mesh = mesh.replace(r#"<keyframe time="0"/>"#, &keyframes);
    let compiled =
        Compiler::builder().loader(files(&[("a.mesh.xml", mesh.as_bytes())])).build().compile();
    let result =
        GltfExporter::default().model(&compiled, compiled.file("a.mesh.xml").unwrap(), "a.glb");
    assert!(result.unwrap_err().to_string().ends_with("it would take more than 512 MiB"));
}

#[test]
fn many_models_get_safe_paths_and_the_same_results_on_any_number_of_threads() {
    let mesh = Mesh::new(&["Plain"]).bytes();
    let changes = [("Arm.mesh", &mesh[..]), ("/c:up.mesh", &mesh), ("cut.mesh", &mesh[..70])];
    let compiled = Compiler::builder().loader(files(&changes)).build().compile();
    let run = |jobs| {
        let mut models = std::collections::BTreeMap::new();
        let take = |model: ogre_script::export::ExportedModel<'_>| {
            _ = models.insert(model.path, model.bytes)
        };
        let diagnostics =
            GltfExporter::default().jobs(jobs).models(&compiled, compiled.meshes(), take);
        (models, Vec::from_iter(diagnostics.iter().map(|fault| fault.message().to_owned())))
    };
    let (models, told) = run(1);
    let paths = Vec::from_iter(models.keys().map(|path| path.to_str().unwrap()));
    assert_eq!(paths, ["Arm.glb", "arm-2.glb", "c_up.glb", "cut.glb", "face.glb"]);
    assert_eq!(models.values().filter(|bytes| bytes.is_none()).count(), 1);
    assert_eq!(told[0], "cannot export this mesh: it is truncated");
    assert_eq!(told[2], "glTF loses levels of detail from `Arm.mesh`, `c:up.mesh`");
    assert!(run(3) == (models, told));
}

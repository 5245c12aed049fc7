//! The colours inside COLLADA meshes.

use ogre_script::export::{Export, SdfConverter};
use pretty_assertions::assert_eq;

use super::{OWN, convert, element, model, sdf, shape};
use crate::exporting::{Project, messages};

const MESH: &str = "<mesh><uri>model://box/meshes/a.dae</uri></mesh>";

fn collada(shading: &str) -> String {
    format!(
        "<COLLADA><library_images><image id='i'><init_from>t.png</init_from></image>\
         </library_images><library_effects><effect><profile_COMMON>\
         <newparam sid='s'><sampler2D><source>u</source></sampler2D></newparam>\
         <newparam sid='u'><surface><init_from>i</init_from></surface></newparam>\
         <technique><phong>{shading}</phong></technique>\
         </profile_COMMON></effect></library_effects><library_geometries/></COLLADA>"
    )
}

fn colours(ambient: &str, diffuse: &str) -> String {
    format!(
        "<ambient><color>{ambient}</color></ambient><diffuse><color>{diffuse}</color></diffuse>"
    )
}

fn project(body: &str, shading: &str) -> Project {
    model(sdf("1.6", body), "")
        .with("models/box/meshes/a.dae", collada(shading))
        .with_image("models/box/materials/textures/t.png", [200, 100, 0, 255])
}

fn attachment<'a>(export: &'a Export, extension: &str) -> &'a [u8] {
    let mut all = export.attachments();
    all.find(|(path, _)| path.extension().is_some_and(|actual| actual == extension)).unwrap().1
}

#[test]
fn the_visual_gets_a_copy_with_decoded_colours_and_the_collision_keeps_the_original() {
    let body = format!("{}<collision><geometry>{MESH}</geometry></collision>", shape(MESH, ""));
    let export = convert(&project(&body, &colours("1 0 0 1", "1 1 0 0.5"))).unwrap();
    assert_eq!(element(&export, "uri"), Some("model://box/meshes/a_gz.dae"));
    assert!(element(&export, "collision").unwrap().contains(MESH));
    let expected = collada(&colours("1 0 0 1", "1 0.214 0 0.5"));
    assert_eq!(String::from_utf8_lossy(attachment(&export, "dae")), expected);
}

#[test]
fn a_texture_is_dimmed_as_its_ambient_colour_dimmed_it() {
    let shading =
        "<ambient><color>0 0 0 1</color></ambient><diffuse><texture texture='s'/></diffuse>";
    let export = convert(&project(&shape(MESH, ""), shading)).unwrap();
    let image = image::load_from_memory(attachment(&export, "png")).unwrap();
    assert_eq!(image.to_rgb8()[(0, 0)].0, [100, 50, 0]);
    assert!(String::from_utf8_lossy(attachment(&export, "dae")).contains("<init_from>box_t_"));
}

#[test]
fn a_mesh_that_looks_right_or_is_painted_over_is_not_copied() {
    let painted = shape(MESH, &format!("<material>{OWN}</material>"));
    for (body, grey) in [(shape(MESH, ""), "1 1 1 1"), (painted, "0.5 0.5 0.5 1")] {
        assert_eq!(convert(&project(&body, &colours(grey, grey))).unwrap().attachments().len(), 0);
    }
}

#[test]
fn a_mesh_that_rviz_shows_too_is_listed() {
    let visual = shape("<mesh filename='meshes/a.dae'/>", "");
    let project = project("", &colours("0 0 0 1", "1 0 0 1"))
        .with("models/box/a.urdf", format!("<robot><link name='a'>{visual}</link></robot>"));
    let export = SdfConverter::default().convert(project.path("models/box/a.urdf")).unwrap();
    let lost = "SDF loses the true colours (they look too pale, since URDF shares the mesh with \
                RViz) from `a.dae`";
    assert_eq!((messages(&export), export.attachments().len()), (vec![lost], 0));
}

#[test]
fn meshes_whose_names_differ_only_in_a_space_get_separate_copies() {
    let using = |name| sdf("1.6", &shape(&MESH.replace("a.dae", name), ""));
    let project = model(using("a b.dae"), "")
        .with("models/box/other.sdf", using("a_b.dae"))
        .with("models/box/meshes/a b.dae", collada(&colours("1 0 0 1", "1 1 0 1")))
        .with("models/box/meshes/a_b.dae", collada(&colours("0 0 1 1", "0 1 1 1")));
    super::projects::convert(&project, "models");
    let read = |name: &str| std::fs::read_to_string(project.path(name)).unwrap();
    for (file, diffuse) in [("model.sdf", "1 0.214 0 1"), ("other.sdf", "0 0.214 1 1")] {
        let file = read(&format!("models/box/{file}"));
        let copy = file.split_once("model://").unwrap().1.split_once('<').unwrap().0;
        assert!(read(&format!("models/{copy}")).contains(diffuse), "{file}");
    }
}

#[test]
fn a_setting_on_top_of_a_mesh_s_own_materials_is_listed() {
    let visual = shape(MESH, "<material><lighting>false</lighting></material>");
    let export = convert(&project(&visual, &colours("1 1 1 1", "1 1 1 1"))).unwrap();
    let lost = "SDF loses `<lighting>` over a mesh's own materials from `no name`";
    assert_eq!(messages(&export), [lost]);
}

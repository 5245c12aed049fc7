//! Wavefront MTL.

use ogre_script::export::{self, Export};
use pretty_assertions::assert_eq;

use crate::exporting::{Project, material, messages, text};

fn export(project: &Project) -> Export {
    export::mtl(&project.compile(), project.path("m.mtl"))
}

#[test]
fn colours_and_maps_are_written() {
    let export = export(&Project::of_pass(
        "ambient 0.1 0.2 0.3; diffuse 0.4 0.5 0.6 0.75; specular 1 1 0 32; scene_blend alpha_blend
         texture_unit {; texture clear.png; scale 0.5 0.25; scroll 0 0.25; \
         tex_address_mode clamp; }",
    ));
    let expected = "\
newmtl M
Ka 0.1 0.2 0.3
Kd 0.4 0.5 0.6
Ks 1 1 0
Ke 0 0 0
Ns 32
d 0.75
illum 2
map_Kd -clamp on -s 2 4 1 -o -0.5 -1.75 0 clear.png
map_d -clamp on -s 2 4 1 -o -0.5 -1.75 0 clear.png
";
    assert_eq!((text(&export), messages(&export)), (expected, vec![]));
}

#[test]
fn what_mtl_lacks_is_reported() {
    let export = export(&Project::of_pass(
        "cull_hardware none; texture_unit {; texture a.png; rotate 10; }",
    ));
    assert_eq!(
        messages(&export),
        ["MTL loses `cull_hardware none` from `M`", "MTL loses `rotate` from `M`"]
    );
}

#[test]
fn a_name_stays_on_its_line() {
    let export = export(&Project::new().with("m.material", material("\"A\u{b}Kd 0\"", "")));
    assert_eq!(text(&export).lines().next(), Some("newmtl A_Kd 0"));
    assert_eq!(messages(&export), ["MTL loses the exact name from `A\u{b}Kd 0`"]);
}

#[test]
fn a_name_that_is_not_utf_8_keeps_its_bytes_and_is_marked_in_gltf() {
    let project = Project::new().with("a.material", b"material Caf\xe9 { technique { pass { } } }");
    assert!(export(&project).bytes().starts_with(b"newmtl Caf\xe9\n"));
    let gltf = export::gltf(&project.compile(), project.path("m.gltf"));
    assert_eq!(crate::exporting::json(&gltf)["materials"][0]["name"], "Caf\u{fffd}");
}

//! The images that are copied or redrawn.

use std::io::Cursor;

use image::{DynamicImage, GrayImage, ImageFormat, RgbaImage};
use ogre_script::export::Export;
use pretty_assertions::assert_eq;

use super::{OWN, RED_PASS, convert, element, visual};
use crate::exporting::{OPAQUE, messages};

fn png(image: impl Into<DynamicImage>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Four by four pixels. Red counts the columns in tens, green the rows, and alpha rises with red.
fn counting() -> Vec<u8> {
    png(RgbaImage::from_fn(4, 4, |x, y| {
        [x * 10, y * 10, 0, x * 85].map(|channel| channel as u8).into()
    }))
}

fn showing(image: &[u8], pass: &str, unit: &str) -> Export {
    let pass = format!("{pass}; texture_unit {{; texture t.png; {unit}; }}");
    convert(&visual("<box/>", OWN, &pass).with("models/box/art/t.png", image)).unwrap()
}

fn drawn(export: &Export) -> DynamicImage {
    assert_eq!(export.attachments().len(), 1);
    image::load_from_memory(export.attachments().next().unwrap().1).unwrap()
}

fn first_row(export: &Export, channel: usize) -> Vec<u8> {
    drawn(export).to_rgba8().rows().next().unwrap().map(|pixel| pixel[channel]).collect()
}

#[test]
fn a_layout_is_drawn_in_with_the_address_mode() {
    for (unit, reds) in [
        ("scale 0.5 1", &[20, 30, 0, 10, 20, 30, 0, 10][..]),
        ("scale 0.5 1; tex_address_mode clamp", &[0, 0, 0, 10, 20, 30, 30, 30]),
        ("scale 0.5 1; tex_address_mode mirror", &[10, 0, 0, 10, 20, 30, 30, 20]),
        (
            "scale 0.5 1; tex_address_mode border; tex_border_colour 1 0 0",
            &[255, 255, 0, 10, 20, 30, 255, 255],
        ),
        ("scroll 0.25 0", &[10, 20, 30, 0]),
        ("rotate 180", &[30, 20, 10, 0]),
        ("rotate 90", &[30; 4]),
    ] {
        let export = showing(&counting(), "", unit);
        assert_eq!((first_row(&export, 0), messages(&export)), (reds.to_vec(), vec![]), "{unit}");
    }
}

#[test]
fn alpha_is_dropped_or_cut_where_classic_cut_it() {
    for (pass, alphas) in [
        ("", [255; 4]),
        ("alpha_rejection greater 50", [0, 255, 255, 255]),
        ("alpha_rejection greater 200", [0, 0, 0, 255]),
        ("scene_blend alpha_blend", [0, 85, 170, 255]),
    ] {
        assert_eq!(first_row(&showing(&counting(), pass, ""), 3), alphas, "{pass}");
    }
}

#[test]
fn a_grey_image_gets_three_channels() {
    let export = showing(&png(GrayImage::from_pixel(1, 1, [128].into())), "", "");
    assert_eq!(drawn(&export).as_rgb8().unwrap()[(0, 0)].0, [128; 3]);
}

#[test]
fn an_unlit_image_is_an_emissive_map() {
    let export = showing(&counting(), "lighting off", "");
    assert!(element(&export, "emissive_map").is_some());
    let values = ["diffuse", "emissive", "albedo_map"].map(|name| element(&export, name));
    assert_eq!(values, [Some("0 0 0 1"), Some("1 1 1 1"), None]);
}

#[test]
fn many_tiles_stay_within_the_bound_and_say_what_they_cost() {
    let export = showing(&counting(), "", "scale 0.0001 1");
    assert_eq!((drawn(&export).width(), drawn(&export).height()), (2048, 4));
    assert_eq!(
        messages(&export),
        ["SDF loses some image detail (the tiles are merged into one image) from `M`"]
    );
}

#[test]
fn an_image_has_a_name_of_its_own_and_a_model_uri() {
    let uris = [OPAQUE, [1, 2, 3, 255]].map(|pixel| {
        let export = showing(&png(RgbaImage::from_pixel(1, 1, pixel.into())), "", "");
        let uri = element(&export, "albedo_map").unwrap().to_owned();
        let (path, _) = export.attachments().next().unwrap();
        assert!(path.ends_with(uri.strip_prefix("model://").unwrap()), "{uri}");
        assert!(uri.starts_with("model://box/materials/textures/box_t_"), "{uri}");
        uri
    });
    assert_ne!(uris[0], uris[1]);
}

#[test]
fn a_name_with_two_dots_starts_from_the_scripts_folder() {
    let project = visual("<box/>", OWN, "texture_unit {; texture ../pictures/t.png; }");
    let export = convert(&project.with_image("models/box/pictures/t.png", OPAQUE)).unwrap();
    assert_eq!((first_row(&export, 0), messages(&export)), (vec![OPAQUE[0]], vec![]));
}

#[test]
fn only_an_image_outside_the_scripts_own_model_is_warned_about() {
    let borrowed = OWN.replace("box", "crate");
    for (image, warnings) in [("../t.png", 0), ("../../t.png", 1)] {
        let pass = format!("texture_unit {{; texture {image}; }}");
        let project = visual("<box/>", &borrowed, "")
            .with("models/crate/model.config", "<model/>")
            .with("models/crate/art/m.material", crate::exporting::material("M", &pass))
            .with_image(&format!("models/crate/art/{image}"), OPAQUE);
        assert_eq!(convert(&project).unwrap().diagnostics().len(), warnings, "{image}");
    }
}

#[test]
fn a_shaders_normal_map_is_carried_over_only_from_tangent_space() {
    let converted = |space: &str| {
        let shader =
            format!("<shader type='normal_map_{space}'><normal_map>n.png</normal_map></shader>");
        let project = visual("<box/>", &format!("{OWN}{shader}"), RED_PASS);
        convert(&project.with_image("models/box/art/n.png", [128, 128, 255, 255])).unwrap()
    };
    let (tangent, object) = (converted("tangent_space"), converted("object_space"));
    assert_eq!((tangent.attachments().len(), tangent.diagnostics().len()), (1, 0));
    assert_eq!(object.attachments().len(), 0);
    assert_eq!(
        object.diagnostics()[0].message(),
        "SDF loses a normal map in object space from `M`"
    );
}

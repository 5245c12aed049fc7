//! Referring to images, converting them, and leaving them out.

use image::ImageFormat;
use ogre_script::Compiler;
use ogre_script::export::{self, Export};
use ogre_script::loader::Memory;
use pretty_assertions::assert_eq;
use serde_json::json;

use crate::exporting::{CLEAR, OPAQUE, Project, image, json, material, messages};

fn showing(name: &str) -> Project {
    Project::new()
        .with("m.material", material("M", &format!("texture_unit {{; texture \"{name}\"; }}")))
}

fn export(project: &Project) -> Export {
    export::gltf(&project.compile(), project.path("out/m.gltf"))
}

fn first_pixel_of_attachment(export: &Export) -> [u8; 4] {
    let (_, bytes) = export.attachments().next().unwrap();
    image::load_from_memory_with_format(bytes, ImageFormat::Png).unwrap().to_rgba8()[(0, 0)].0
}

/// A DXT1 file of one block.
fn dxt1(side: u32, block: [u8; 8]) -> Vec<u8> {
    let mut header = [0; 32];
    header[..5].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0x1007, side, side]);
    header[19..22].copy_from_slice(&[32, 4, u32::from_le_bytes(*b"DXT1")]);
    header[27] = 0x1000;
    header.into_iter().flat_map(u32::to_le_bytes).chain(block).collect()
}

#[test]
fn a_uri_is_relative_and_percent_encoded() {
    let export = export(&showing("é #1%.png").with_image("art/é #1%.png", OPAQUE));
    assert_eq!(json(&export)["images"], json!([{ "uri": "../art/%C3%A9%20%231%25.png" }]));
    assert_eq!(export.attachments().len(), 0);
}

#[test]
fn a_name_may_lead_out_of_its_folder() {
    let export = export(&showing("../art/t.png").with_image("art/t.png", OPAQUE));
    assert_eq!(json(&export)["images"], json!([{ "uri": "../art/t.png" }]));
}

#[test]
fn a_tga_becomes_a_png_beside_the_output() {
    let export = export(&showing("t.tga").with_image("t.tga", CLEAR));
    assert_eq!(json(&export)["images"], json!([{ "uri": "t.png" }]));
    assert_eq!(first_pixel_of_attachment(&export), CLEAR);
}

#[test]
fn a_dds_keeps_its_colour_and_its_cut_out() {
    let red = export(&showing("t.dds").with("t.dds", dxt1(4, [0, 0xf8, 0, 0, 0, 0, 0, 0])));
    assert_eq!(first_pixel_of_attachment(&red), [255, 0, 0, 255]);
    let clear =
        export(&showing("t.dds").with("t.dds", dxt1(4, [0, 0, 0, 0xf8, 255, 255, 255, 255])));
    assert_eq!(first_pixel_of_attachment(&clear), [0, 0, 0, 0]);
}

#[test]
fn a_different_file_is_not_overwritten_and_an_equal_one_is_reused() {
    let project = showing("t.tga").with_image("t.tga", OPAQUE).with("out/t.png", "precious");
    let first = export(&project);
    let (path, bytes) = first.attachments().next().unwrap();
    assert_eq!(path, project.path("out/t-2.png"));
    let second = export(&project.with("out/t-2.png", bytes));
    assert_eq!((second.bytes(), second.attachments().len()), (first.bytes(), 0));
}

#[test]
fn an_image_that_is_not_on_disk_is_attached() {
    let script = material("M", "texture_unit {; texture t.png; }").into_bytes();
    let files = [("m.material", script), ("deep/t.png", image(ImageFormat::Png, OPAQUE))];
    let compiled = Compiler::builder().loader(Memory::from_iter(files)).build().compile();
    let export = export::gltf(&compiled, Project::new().path("m.gltf"));
    assert_eq!(json(&export)["images"], json!([{ "uri": "t.png" }]));
    assert_eq!(first_pixel_of_attachment(&export), OPAQUE);
}

#[test]
fn an_unusable_image_is_left_out_with_the_reason() {
    for (project, reason) in [
        (showing("t.dds"), "there is no such file"),
        (showing("t.dds").with("t.dds", ""), "the file is empty"),
        (showing("t.dds").with("t.dds", dxt1(60000, [0; 8])), "60000 by 60000 pixels is too large"),
    ] {
        let export = export(&project);
        assert_eq!(messages(&export), [format!("the image `t.dds` is left out of `M`: {reason}")]);
        assert_eq!(json(&export).get("textures"), None);
    }
}

/// A TGA file of one pixel.
fn tga(kind: u8, descriptor: u8, pixel: &[u8]) -> Vec<u8> {
    let depth = 8 * pixel.len() as u8;
    [&[0, 0, kind, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, depth, descriptor], pixel].concat()
}

#[test]
fn what_ogres_codecs_pass_over_does_not_stop_an_image() {
    let png = image(ImageFormat::Png, OPAQUE);
    let mut bad_checksum = png.clone();
    bad_checksum[30] ^= 1;
    let mut bmp = std::io::Cursor::new(Vec::new());
    let pixel = image::RgbImage::from_pixel(1, 1, image::Rgb([10, 20, 30]));
    pixel.write_to(&mut bmp, ImageFormat::Bmp).unwrap();
    let unpadded_bmp = bmp.get_ref()[..bmp.get_ref().len() - 1].to_vec();
    for (name, bytes, pixel) in [
        ("t.tga", tga(2, 1, &[30, 20, 10, 40]), [10, 20, 30, 40]),
        ("t.tga", tga(2, 0, &[7]), [7, 7, 7, 255]),
        ("t.tga", tga(3, 0, &[7, 9]), [7, 7, 7, 9]),
        ("t.png", tga(2, 0, &[30, 20, 10]), OPAQUE),
        ("t.png", bad_checksum, OPAQUE),
        ("t.bmp", unpadded_bmp, OPAQUE),
        ("t.ppm", b"P6 1 1 255 \x0a\x14\x1e".to_vec(), OPAQUE),
    ] {
        let export = export(&showing(name).with(name, &bytes));
        assert_eq!(messages(&export), [""; 0], "{bytes:?}");
        assert_eq!(first_pixel_of_attachment(&export), pixel, "{bytes:?}");
    }
}

#[test]
fn a_damaged_image_is_used_or_left_out() {
    let formats = [ImageFormat::Png, ImageFormat::Gif, ImageFormat::Bmp, ImageFormat::Tga];
    let mut images = formats.map(|format| image(format, CLEAR)).to_vec();
    images.extend([dxt1(4, [0; 8]), b"#?RADIANCE\n\n-Y 1 +X 1\n\x80\x80\x80\x80".to_vec()]);
    let script = material("M", "texture_unit {; texture t.tga; }").into_bytes();
    let place = Project::new().path("m.gltf");
    for whole in images {
        for (at, byte) in (0..whole.len()).flat_map(|at| [(at, 0), (at, 2)]) {
            let mut damaged = whole.clone();
            damaged[at] = byte;
            let files = Memory::from_iter([("m.material", script.clone()), ("t.tga", damaged)]);
            let export = export::gltf(&Compiler::builder().loader(files).build().compile(), &place);
            assert_eq!(export.attachments().len() + export.diagnostics().len(), 1);
        }
    }
}

#[test]
fn images_of_one_name_are_numbered_and_found_again() {
    let mut project = Project::new();
    for n in 0..4 {
        let script = material(&format!("M{n}"), &format!("texture_unit {{; texture {n}/t.tga; }}"));
        project = project.with(&format!("{n}.material"), script);
        project = project.with_image(&format!("{n}/t.tga"), [n % 3; 4]);
    }
    let first = export(&project);
    assert_eq!(
        json(&first)["images"],
        json!([{"uri": "t.png"}, {"uri": "t-2.png"}, {"uri": "t-3.png"}])
    );
    for (path, bytes) in first.attachments() {
        project = project.with(path.to_str().unwrap(), bytes);
    }
    let second = export(&project);
    assert_eq!((second.bytes(), second.attachments().len()), (first.bytes(), 0));
}

#[cfg(unix)]
#[test]
fn a_file_outside_the_project_is_not_copied_through_a_link() {
    let (project, outside) = (showing("t.tga"), Project::new().with_image("private.tga", OPAQUE));
    std::os::unix::fs::symlink(outside.path("private.tga"), project.path("t.tga")).unwrap();
    let exported = export(&project);
    assert!(messages(&exported)[0].contains("it points outside the project"));
    assert_eq!(exported.attachments().len(), 0);
}

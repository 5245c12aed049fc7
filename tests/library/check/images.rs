//! Images that exist, but that OGRE's codecs refuse.

use ogre_script::pipeline::Plugin;
use ogre_script::{CompilerBuilder, Dialect};
use pretty_assertions::assert_eq;

use crate::{NONE, PNG, binary_group, in_unit, told};

const JPEG: &[u8] = b"\xff\xd8\xff\xe0\0\x10JFIF\0";
const TIFF: &[u8] = b"II*\0\x08\0\0\0";

fn showing(name: &str, image: &[u8]) -> CompilerBuilder {
    let script = in_unit(&format!("texture {name}"));
    binary_group(&[("a.material", script.as_bytes()), (name, image)])
}

fn said(builder: CompilerBuilder) -> String {
    told(&builder.build().check()).concat()
}

#[test]
fn a_file_without_its_content_is_named_for_what_it_is() {
    assert_eq!(
        said(showing("a.png", b"")),
        "a.material:2 unusable-image: OGRE cannot load the image `a.png`: it is empty; \
         export it again, or restore it"
    );
    let pointer = b"version https://git-lfs.github.com/spec/v1\r\noid sha256:0\r\n";
    assert!(said(showing("a.dds", pointer)).ends_with("never downloaded; run `git lfs pull`"));
    assert!(
        said(showing("a.png", b"<html>Not found</html>"))
            .contains("does not start with a valid header")
    );
    assert_eq!(said(showing("a.png", b"").allow_missing("a.*")), "");
}

#[test]
fn another_format_than_the_extension_says_is_refused_only_by_some_codecs() {
    assert_eq!(said(showing("a.PNG", PNG)), "");
    assert_eq!(said(showing("a.png", JPEG)), "");
    assert!(said(showing("a.png", JPEG).plugin(Plugin::FreeImage)).ends_with("extension `.jpg`"));
    assert!(said(showing("a.dds", PNG)).contains("it is a PNG image"));
    assert!(said(showing("a.png", TIFF)).contains("it is a TIFF image"));
    assert!(said(showing("a", PNG)).contains("it is a PNG image"));
}

#[test]
fn a_format_without_a_codec_names_the_plugin_that_reads_it() {
    assert!(
        said(showing("a.tif", TIFF))
            .ends_with("Codec_FreeImage and declare it with the option `plugin freeimage`")
    );
    assert_eq!(said(showing("a.tif", TIFF).plugin(Plugin::FreeImage)), "");
    assert_eq!(said(showing("a.tif", TIFF).dialect(Dialect::V1_10)), "");
    assert!(said(showing("a.xcf", b"gimp xcf")).contains("no codec for `.xcf`"));
}

#[test]
fn an_image_is_reported_once_and_only_if_it_is_used() {
    let (a, b) = (in_unit("texture a.png"), in_unit("texture a.png").replace("M {", "N {"));
    let files = [
        ("a.material", a.as_bytes()),
        ("b.material", b.as_bytes()),
        ("a.png", b""),
        ("b.png", b""),
    ];
    let checked = binary_group(&files).build().check();
    let [fault] = checked.diagnostics() else { panic!("{checked:?}") };
    assert_eq!(fault.related()[0].span().to_string(), "b.material:2:24");
    assert_eq!(told(&binary_group(&files).build().compile()), NONE);
}

#[test]
fn the_help_for_a_missing_texture_says_when_the_application_must_make_it() {
    let help = |dialect| {
        let script = in_unit("texture Radar");
        let checked = crate::group(&[("a.material", &script)]).dialect(dialect).build().check();
        checked.diagnostics()[0].help().unwrap().to_owned()
    };
    assert!(help(Dialect::V14).ends_with("before the scripts load, or OGRE throws an exception"));
    assert!(help(Dialect::V1_10).ends_with("before the material is first used"));
}

/// The fields of the pixel format are its flags, its FourCC, its bits and its four masks.
fn dds(pixel_format: [u32; 7], dxgi_format: u32) -> Vec<u8> {
    let fields = [&[124][..], &[0; 17], &[32], &pixel_format, &[0; 5], &[dxgi_format]].concat();
    b"DDS ".iter().copied().chain(fields.into_iter().flat_map(u32::to_le_bytes)).collect()
}

#[test]
fn a_dds_must_be_in_a_pixel_format_that_ogre_has() {
    let coded = |code: &[u8; 4], dxgi| dds([4, u32::from_le_bytes(*code), 0, 0, 0, 0, 0], dxgi);
    let masked = |flags, alpha| dds([flags, 0, 16, 0x7c00, 0x3e0, 0x1f, alpha], 0);
    for sound in [coded(b"DXT5", 0), coded(b"q\0\0\0", 0), coded(b"DX10", 98), masked(0x41, 0x8000)]
    {
        assert_eq!(said(showing("a.dds", &sound)), "");
    }
    for (refused, reason) in [
        (coded(b"UYVY", 0), "a DDS in the format `UYVY`"),
        (coded(b"n\0\0\0", 0), "a DDS in the format D3D 110"),
        (coded(b"DX10", 71), "a DDS in the format DXGI 71"),
        (masked(0x40, 0x8000), "a DDS with an unusual layout of 16 bits"),
    ] {
        assert!(said(showing("a.dds", &refused)).contains(reason), "{reason}");
        assert!(showing("a.dds", &refused).build().check().has_errors());
    }
}

#[test]
fn a_variant_that_only_freeimage_reads_is_an_error_once_the_plugins_are_named() {
    let bmp =
        |compression| [&b"BM"[..], &[0; 12], &[40], &[0; 15], &[compression, 0, 0, 0]].concat();
    let psd = |mode| [&b"8BPS\0\x01"[..], &[0; 17], &[8, 0, mode]].concat();
    assert_eq!(said(showing("a.bmp", &bmp(0))) + &said(showing("a.psd", &psd(3))), "");
    for (name, image) in [("a.bmp", bmp(2)), ("a.psd", psd(4)), ("a.pgm", b"P2 1 1 9 0".into())] {
        let faults =
            |builder: CompilerBuilder| crate::faults(builder.build().check().diagnostics());
        assert_eq!(faults(showing(name, &image)), ["warning unusable-image 2"]);
        assert_eq!(faults(showing(name, &image).plugin(Plugin::Stbi)), ["error unusable-image 2"]);
        assert_eq!(faults(showing(name, &image).plugin(Plugin::FreeImage)), NONE);
    }
}

#[test]
fn a_normal_map_that_a_later_line_replaces_is_needed_only_by_ogre_14() {
    let script = crate::in_pass(
        "rtshader_system {
            lighting_stage normal_map old.png
            lighting_stage normal_map new.png
        }",
    );
    let missing = |dialect| {
        let checked = crate::group(&[("a.material", &script)]).dialect(dialect).build().check();
        let is_missing = |fault: &&ogre_script::Diagnostic| fault.code() == "missing-file";
        Vec::from_iter(
            checked.diagnostics().iter().filter(is_missing).map(|fault| fault.span().line()),
        )
    };
    assert_eq!(missing(Dialect::V14), [3, 4]);
    assert_eq!(missing(Dialect::V1_10), [4]);
}

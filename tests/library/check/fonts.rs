//! Captions that their font cannot draw, and fonts that are too large.

use pretty_assertions::assert_eq;

use crate::{NONE, group, told};

fn said(fonts: &str, captions: &[&str]) -> Vec<String> {
    let elements = captions.iter().zip(0..).map(|(caption, index)| {
        format!("overlay_element T{index} TextArea {{ font_name F\ncaption \"{caption}\"\n}}\n")
    });
    let overlay = String::from_iter(elements);
    let files = [("a.fontdef", fonts), ("a.overlay", &overlay)];
    told(&group(&files).allow_missing("face").build().check())
}

fn font(name: &str, lines: &str) -> String {
    format!("font {name} {{ type truetype\nsource face\nsize 12\nresolution 72\n{lines}\n}}\n")
}

#[test]
fn the_letters_that_a_font_lacks_are_one_warning() {
    assert_eq!(said(&font("F", ""), &["Plain text ~"]), NONE);
    assert_eq!(said(&font("F", "code_points 200-255 33-240 40-50"), &["Déjà vü"]), NONE);
    assert_eq!(
        said(&font("F", ""), &["Go", "Déjà", "é"]),
        ["a.overlay:4 missing-glyph: the font `F` has no glyph for `à`, `é`, which a caption \
             uses: OGRE draws `?` instead, or throws an exception if that is missing too; add them \
             to the font's `code_points`, as in `224-224`"]
    );
}

#[test]
fn merged_fonts_and_the_glyphs_of_an_image_count() {
    let merging = font("Greek", "code_points 945-969") + &font("F", "merge_fonts Greek");
    assert_eq!(said(&merging, &["2π"]), NONE);
    let image = "font F { type image\nsource face\nglyph 1 0 0 1 1\n}";
    assert_eq!(said(image, &["1 1"]), NONE);
    assert!(said(image, &["12"])[0].ends_with("a `glyph` for each, such as `u50`"));
}

#[test]
fn a_font_is_too_large_by_its_size_and_its_glyphs_together() {
    assert_eq!(said(&font("F", "size 400"), &[]), NONE);
    assert_eq!(said(&font("F", "code_points 0-65535"), &[]), NONE);
    for lines in ["size 40\ncode_points 0-65535", "resolution 7200", "code_points 0-4294967295"] {
        assert!(said(&font("F", lines), &[]).concat().starts_with("a.fontdef:1 oversized-font"));
    }
}

//! A caller's own changes.

use ogre_script::ast::Object;
use ogre_script::diagnostic::Fix;
use ogre_script::loader::Memory;
use ogre_script::mend::Revision;
use ogre_script::{Compiler, Located, model::Pass};
use pretty_assertions::assert_eq;

use crate::{group, messages, revised};

fn revise(text: &str, edit: impl Fn(Located<'_, Pass>) -> Fix) -> Revision {
    let compiler = group(&[("a.material", text)]).build();
    let (compiled, resolved) = (compiler.compile(), compiler.resolve());
    compiler.revise(resolved.materials(&compiled).flat_map(|material| material.passes()).map(edit))
}

fn script(lines: &str) -> String {
    format!("material M\n{{\n  technique\n  {{\n    pass\n    {{\n{lines}    }}\n  }}\n}}\n")
        .replace('\n', "\r\n")
}

#[track_caller]
fn assert_edit(before: &str, edit: impl Fn(Object<'_>) -> Fix, after: &str) {
    let revision = revise(&script(before), |pass| edit(pass.block()));
    assert_eq!(revised(&revision, "a.material", ""), script(after));
}

#[test]
fn layout_and_comments_stay() {
    let line = "      diffuse   1 0 0 // red\n";
    assert_edit(line, |pass| pass.set("diffuse", [0, 1, 0]), "      diffuse   0 1 0 // red\n");
    assert_edit(line, |pass| pass.set("lighting", ["off"]), &format!("{line}      lighting off\n"));
    assert_edit(line, |pass| pass.remove("diffuse"), "      // red\n");
    let unit = "      texture_unit\n      {\n        scale 2 2\n      }\n";
    assert_edit("", |pass| pass.insert_block("texture_unit\n{\nscale 2 2\n}"), unit);
    let without = revise(&script(line), |pass| pass.block().delete());
    assert_eq!(
        revised(&without, "a.material", ""),
        "material M\r\n{\r\n  technique\r\n  {\r\n  }\r\n}\r\n"
    );
}

#[test]
fn a_line_in_a_base_is_found_and_changed_once() {
    let text = "abstract pass P { separate_scene_blend add add }
        material A { technique { pass : P { } } }
        material B { technique { pass : P { } } }";
    let revision = revise(text, |pass| pass.line("scene_blend").unwrap().delete());
    assert_eq!((revision.count(), revision.has_errors()), (1, false));
    assert!(revised(&revision, "a.material", "").starts_with("abstract pass P { }"));
}

#[test]
fn a_value_stays_one_word_and_an_edit_that_adds_an_error_is_refused() {
    let revision = revise(&script(""), |pass| pass.block().set("lighting", ["off }"]));
    assert!(revision.has_errors() && revision.files().is_empty());
    assert!(messages(&revision)[0].contains("found `off }`"));
}

#[test]
fn a_file_that_may_not_be_changed_is_an_error() {
    let base = Memory::from_iter([("b.material", "material B { technique { pass { } } }")]);
    let heir = "import B from \"b.material\"\nmaterial A : B { }";
    let compiler: Compiler = group(&[("a.material", heir)]).include(base).build();
    let (compiled, resolved) = (compiler.compile(), compiler.resolve());
    let passes = resolved.materials(&compiled).flat_map(|material| material.passes());
    let revision = compiler.revise(passes.map(|pass| pass.block().set("lighting", ["off"])));
    assert!(
        revision.has_errors() && messages(&revision)[0].ends_with("comes from an include path")
    );
}

#[test]
fn a_comment_between_values_outlives_them() {
    let (old, new) = ("      ambient 1 /* red */ 0 0\n", "      ambient 0 1 0 /* red */\n");
    assert_edit(old, |pass| pass.set("ambient", [0, 1, 0]), new);
}

#[test]
#[cfg(feature = "save")]
fn a_file_that_is_not_on_disk_cannot_be_saved() {
    let revision = revise(&script(""), |pass| pass.block().set("lighting", ["off"]));
    let mut changes = ogre_script::save::Changes::default();
    changes.revise(&revision);
    let refusal = changes.commit().unwrap_err().to_string();
    assert_eq!(refusal, "cannot write a.material: it is not a file on disk");
}

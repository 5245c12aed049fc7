//! Scripts whose bytes OGRE misreads.

use ogre_script::mend::Fixes;
use ogre_script::{Compiler, Encoding};
use pretty_assertions::assert_eq;

use crate::{NONE, binary_group, faults};

fn saved_in(label: &str, text: &str) -> Compiler {
    let encoding: Encoding = label.parse().unwrap();
    let builder = binary_group(&[("a.material", &encoding.encode(text).unwrap())]);
    if text.starts_with('\u{feff}') { builder } else { builder.encoding(encoding) }.build()
}

#[test]
fn a_mark_that_loses_a_definition_fails_the_check_and_is_mended() {
    let clean = "particle_system Grüße\r\n{\r\n}\r\n";
    for label in ["utf-8", "utf-16le", "utf-16be"] {
        let compiler = saved_in(label, &format!("\u{feff}{clean}"));
        assert_eq!(faults(compiler.compile().diagnostics()), ["warning byte-order-mark 1"]);
        assert_eq!(faults(compiler.check().diagnostics()), ["error byte-order-mark 1"]);
        assert_eq!(compiler.fix(Fixes::Safe).files()[0].after(), clean.as_bytes());
    }
}

#[test]
fn a_mark_that_loses_nothing_passes() {
    for start in ["\n", "// Walls\n", "/* Walls */\n"] {
        let checked = saved_in("utf-8", &format!("\u{feff}{start}material A {{ }}")).check();
        assert!(!checked.has_errors(), "{checked:?}");
    }
}

#[test]
fn a_brace_within_a_character_is_mended_with_quotation_marks() {
    for (label, name) in [("shift_jis", "マップ"), ("gbk", "皗"), ("big5", "并")] {
        let compiler = saved_in(label, &format!("// {name}\nmaterial {name} {{ }}"));
        assert_eq!(faults(compiler.compile().diagnostics()), NONE);
        assert_eq!(faults(compiler.check().diagnostics()), ["error glued-brace 2"]);
    }
    let plan = saved_in("shift_jis", "material マ { }").fix(Fixes::Safe);
    assert_eq!(plan.files()[0].after(), b"material \"\x83}\" { }");
}

#[test]
fn a_backslash_within_the_last_character_of_a_quotation_hides_its_end() {
    let faults_of = |text| faults(saved_in("shift_jis", text).check().diagnostics());
    assert_eq!(faults_of("material \"地表\" { }"), ["error unclosed-quote 1"]);
    assert_eq!(faults_of("material \"表面\" { }\nmaterial 地表 { }"), NONE);
}

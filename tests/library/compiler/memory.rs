//! The limit on memory counts what is built, however little text asks for it.

use ogre_script::loader::Memory;
use ogre_script::{Compilation, Compiler, CompilerBuilder, Limits};
use pretty_assertions::assert_eq;

use crate::{group, in_pass, in_unit, names};

const LIMIT: usize = 8 << 20;

fn small(builder: CompilerBuilder) -> Compiler {
    builder.limits(Limits::default().with_memory(LIMIT)).build()
}

fn heirs(base: &str, count: usize) -> String {
    let heirs: String = (0..count).map(|n| format!("material H{n} : M {{ }}\n")).collect();
    format!("abstract {base}\n{heirs}")
}

fn is_refused(compiled: &Compilation) -> bool {
    let is_memory = |message: &str| message.contains("exceed its memory limit of");
    compiled
        .diagnostics()
        .iter()
        .any(|fault| fault.code() == "limit-exceeded" && is_memory(fault.message()))
}

#[test]
fn whatever_is_built_counts() {
    let runaways = [
        ("tokens", "a\n".repeat(200_000)),
        ("units", in_pass(&"texture_unit{}\n".repeat(15_000))),
        ("untyped lines", format!("hlms H {{\n{}}}", "a b\n".repeat(50_000))),
        ("emitters", format!("particle_system P {{{}}}", "emitter Box{}\n".repeat(18_000))),
        ("elements", format!("overlay O {{{}}}", "overlay_element E Panel{}\n".repeat(8000))),
        ("frames", heirs(&in_unit("anim_texture a.png 4096 1"), 20)),
        ("long names", heirs(&in_unit(&format!("texture {}", "a".repeat(10_000))), 1000)),
        ("inherited lines", heirs(&in_pass(&"lighting $on\n".repeat(90)), 2000)),
        ("values", format!("set $a \"{}\"\n{}", "1 ".repeat(2000), in_pass(&"x $a\n".repeat(200)))),
    ];
    for (what, text) in runaways {
        assert!(is_refused(&small(group(&[("a.material", &text)])).compile()), "{what}");
        assert!(!is_refused(&group(&[("a.material", &text)]).build().compile()), "{what}");
    }
}

#[test]
fn the_scripts_around_one_that_is_refused_are_kept() {
    let dense = format!("material Before {{ }}\n{}", in_pass(&"texture_unit{}\n".repeat(15_000)));
    let compiled =
        small(group(&[("a.material", &dense), ("b.material", "material After { }")])).compile();
    assert_eq!((names(&compiled), compiled.diagnostics().len()), (vec!["Before", "After"], 1));
}

fn many_files() -> Memory {
    let text = |n| in_pass(&"texture_unit{}\n".repeat(100)).replace(" M ", &format!(" M{n} "));
    (0..400).map(|n| (format!("{n:03}.material"), text(n))).collect()
}

#[test]
fn many_small_files_add_up_and_the_rest_are_not_tried() {
    let compiled = small(Compiler::builder().loader(many_files())).compile();
    assert!((10..400).contains(&compiled.materials().count()));
    assert_eq!(compiled.diagnostics().len(), 4);
    assert!(compiled.diagnostics()[3].help().unwrap().contains("all that load after it"));
}

#[cfg(feature = "parallel")]
#[test]
fn the_same_scripts_are_refused_on_any_number_of_threads() {
    let compile = |jobs| small(Compiler::builder().loader(many_files()).jobs(jobs)).compile();
    let (alone, together) = (compile(1), compile(4));
    assert_eq!((names(&alone), alone.diagnostics()), (names(&together), together.diagnostics()));
}

#[test]
fn the_formatter_keeps_to_the_limit_too() {
    let deep = format!("{}{}{}", "pass{".repeat(60), "a b\n".repeat(5000), "}".repeat(60));
    for text in ["a b\n".repeat(100_000), deep] {
        let error = small(Compiler::builder()).format("a", text.as_bytes()).unwrap_err();
        assert_eq!(error.diagnostics()[0].code(), "limit-exceeded");
    }
}

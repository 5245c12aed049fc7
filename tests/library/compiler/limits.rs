//! Input past a limit gets an error, on a small stack, and what is intact survives.

use ogre_script::loader::Memory;
use ogre_script::{Compiler, Limits, write};
use pretty_assertions::assert_eq;

use crate::{NONE, faults, group, in_pass, in_unit};

const INTACT: &str =
    "abstract material Base { receive_shadows $on }\nmaterial Intact : Base { set $on off }\n";

fn on_small_stack(work: impl FnOnce() + Send) {
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .stack_size(2 << 20)
            .spawn_scoped(scope, work)
            .unwrap()
            .join()
            .unwrap()
    });
}

fn repeat(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

fn assert_is_refused(runaway: &str) {
    let text = format!("{runaway}\n{INTACT}");
    on_small_stack(|| {
        let (resolved, compiled) = (
            Compiler::default().resolve_source(text.as_str()),
            Compiler::default().compile_source(text.as_str()),
        );
        for diagnostics in [resolved.diagnostics(), compiled.diagnostics()] {
            assert!(
                diagnostics.iter().any(|fault| fault.code() == "limit-exceeded"),
                "{:?}",
                diagnostics.first()
            );
        }
        assert!(!compiled.material("Intact").unwrap().receive_shadows());
        assert!(write::script(compiled.definitions(), compiled.dialect()).0.len() < 10 << 20);
    });
}

#[test]
fn deep_nesting() {
    assert_is_refused(&format!("{}{}", "material M {\n".repeat(50_000), "}\n".repeat(50_000)));
}

#[test]
fn nesting_that_deepens_by_inheritance() {
    assert_is_refused(&format!(
        "material M0 {{ }}\n{}",
        repeat(500, |n| format!("material M{} {{ technique : M{n} {{ }} }}\n", n + 1))
    ));
}

#[test]
fn bases_that_double() {
    assert_is_refused(&format!(
        "material M0 {{ lod_values 1 }}\n{}",
        repeat(60, |n| format!("material M{} : M{n} M{n} {{ }}\n", n + 1))
    ));
}

#[test]
fn children_that_double() {
    assert_is_refused(&format!(
        "material M0 {{ }}\n{}",
        repeat(60, |n| format!(
            "material M{} {{ technique : M{n} {{ }} technique : M{n} {{ }} }}\n",
            n + 1
        ))
    ));
}

#[test]
fn variables_that_double() {
    for seed in ["1", "\"\""] {
        assert_is_refused(&format!(
            "set $v0 {seed}\n{}material M {{ lod_values $v50 }}",
            repeat(50, |n| format!("set $v{} \"$v{n} $v{n}\"\n", n + 1))
        ));
    }
}

#[test]
fn a_long_chain_of_variables() {
    assert_is_refused(&format!(
        "set $v0 1\n{}material M {{ lod_values $v20000 }}",
        repeat(20_000, |n| format!("set $v{} \"$v{n}\"\n", n + 1))
    ));
}

#[test]
fn overlay_templates_that_double() {
    let doubling = repeat(60, |n| {
        format!(
            "overlay_element E{0} Panel {{ overlay_element A{0} Panel : E{n} {{ }} \
             overlay_element B{0} Panel : E{n} {{ }} }}\n",
            n + 1
        )
    });
    on_small_stack(|| {
        assert!(
            crate::compile(&format!("overlay_element E0 Panel {{ }}\n{doubling}"))
                .diagnostics()
                .iter()
                .any(|fault| fault.code() == "limit-exceeded")
        )
    });
}

#[test]
fn counts_that_would_fill_the_memory() {
    for text in [
        in_unit("anim_texture a.png 4000000000 1"),
        "shared_params S {\nparam_named a float4 [999999999] }".to_owned(),
        "vertex_program V glsl { source v\ndefault_params { param_named a float4[999999999] 1 } }"
            .to_owned(),
    ] {
        assert_eq!(
            faults(crate::compile(&text).diagnostics()),
            ["error limit-exceeded 2"],
            "{text}"
        );
    }
}

#[test]
fn a_long_chain_of_imports_each_nested_to_the_limit() {
    let deep = format!("{}{}", "material M {\n".repeat(64), "}\n".repeat(64));
    let chain = (0..1000).map(|n| {
        (
            format!("{n}.inc"),
            format!(
                "import * from {}.inc\nabstract {}",
                n + 1,
                if n == 127 { &deep } else { "pass P { }" }
            ),
        )
    });
    let files: Memory = chain
        .chain([("a.material".to_owned(), format!("import * from 0.inc\n{INTACT}"))])
        .collect();
    on_small_stack(|| {
        let compiled = Compiler::builder().loader(files).build().compile();
        assert_eq!(
            (faults(compiled.diagnostics()), compiled.materials().count()),
            (vec!["error limit-exceeded 1".to_owned()], 1)
        );
    });
}

#[test]
fn many_files_that_each_stay_just_under_the_limit() {
    let library = format!(
        "abstract material M0 {{ lod_values 1 }}\n{}",
        repeat(8, |n| format!("abstract material M{} : M{n} M{n} {{ }}\n", n + 1))
    );
    let users = (0..100).map(|n| {
        (
            format!("{n:03}.material"),
            format!("import * from lib.inc\nmaterial U{n} : M8 M8 M8 M8 {{ }}"),
        )
    });
    let files: Memory = users.chain([("lib.inc".to_owned(), library)]).collect();
    let compiled = Compiler::builder()
        .loader(files)
        .limits(Limits::default().with_growth(2000))
        .build()
        .compile();
    assert!(
        compiled.diagnostics()[0].message().ends_with("to the group")
            && (1..20).contains(&compiled.materials().count()),
        "{compiled:?}"
    );
}

#[test]
fn a_file_past_the_size_limit_does_not_stop_the_others() {
    let big = format!("material Big {{ }} // {}", "x".repeat(100));
    let compiled = group(&[("a.material", &big), ("b.material", "material Small { }")])
        .limits(Limits::default().with_file_size(50))
        .build()
        .compile();
    assert_eq!(
        (faults(compiled.diagnostics()), crate::names(&compiled)),
        (vec!["error limit-exceeded 1".to_owned()], vec!["Small"])
    );
}

#[test]
fn a_flood_of_errors_is_cut_short_and_says_so() {
    let compiled = crate::compile(&in_pass(&"lighting dim\nglow 1\n".repeat(20_000)));
    let codes: Vec<_> = compiled.diagnostics().iter().map(|fault| fault.code()).collect();
    assert_eq!((codes.len(), codes[500]), (501, "too-many-diagnostics"));
}

#[test]
fn a_raised_limit_lets_the_input_through() {
    let text = format!("{}{}", repeat(70, |n| format!("material M{n} {{\n")), "}\n".repeat(70));
    let compiler = Compiler::builder().limits(Limits::default().with_nesting_depth(70)).build();
    assert_eq!(faults(compiler.compile_source(text.as_str()).diagnostics()), NONE);
}

#[test]
fn files_that_all_import_each_other_give_a_few_cycles_each() {
    let imports = repeat(40, |n| format!("import * from {n}.material\n"));
    let files = (0..40).map(|n| (format!("{n}.material"), format!("{imports}material M{n} {{ }}")));
    let compiled = Compiler::builder().loader(files.collect::<Memory>()).build().compile();
    assert_eq!(compiled.materials().count(), 40);
    assert!((1..=4 * 40).contains(&compiled.diagnostics().len()), "{compiled:?}");
}

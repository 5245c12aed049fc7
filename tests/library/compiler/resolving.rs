//! Imports, inheritance and variables, where a result needs more than one file or an option.

use ogre_script::model::Colour;
use ogre_script::write::Writer;
use ogre_script::{Compiler, Dialect};
use pretty_assertions::assert_eq;

use crate::{NONE, faults, first_pass, group, in_pass, names};

fn flat(compiler: &Compiler, text: &str) -> String {
    let (resolved, mut writer) = (compiler.resolve_source(text), Writer::new(compiler.dialect()));
    let text: String = resolved
        .files()
        .flat_map(|file| file.nodes())
        .map(|node| writer.resolved(node).to_owned())
        .collect();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_named_child_overrides_an_unnamed_one_only_in_1_10() {
    let text = "abstract technique T { pass { lighting off } }\n\
        technique U : T { pass Top { depth_write off } }";
    let old = Compiler::builder().dialect(Dialect::V1_10).build();
    assert_eq!(flat(&old, text), "technique U { pass Top { lighting off depth_write off } }");
    assert_eq!(
        flat(&Compiler::default(), text),
        "technique U { pass { lighting off } pass Top { depth_write off } }"
    );
}

#[test]
fn many_children_pair_as_few_do() {
    for count in [3, 40] {
        let passes = |property: &str| {
            (0..count)
                .map(|index| {
                    format!(
                        "pass P{index} {{ {property} {index} }} pass {{ {property} {index} }}\n"
                    )
                })
                .collect::<String>()
        };
        let expected: String = (0..count)
            .map(|index| {
                format!("pass P{index} {{ a {index} b {index} }} pass {{ a {index} b {index} }} ")
            })
            .collect();
        let text = format!(
            "abstract technique T {{ {} }}\ntechnique U : T {{ {} }}",
            passes("a"),
            passes("b")
        );
        assert_eq!(flat(&Compiler::default(), &text), format!("technique U {{ {expected}}}"));
    }
}

#[test]
fn a_preset_beats_a_global_but_not_a_local() {
    let text = "set $a 1\nset $b 1\npass P { set $b 2 \n values $a $b $c }";
    let compiler =
        Compiler::builder().variable("a", "9").variable("$b", "9").variable("c", "7 $a").build();
    assert_eq!(flat(&compiler, text), "pass P { values 9 2 7 9 }");
}

#[test]
fn a_library_that_borrows_a_base_is_resolved_for_each_importer() {
    let user = |name: &str| {
        format!(
            "import * from {name}.inc\nimport * from shared.inc\nmaterial {name} : Shared {{ }}"
        )
    };
    let root = |colour: &str| {
        format!("abstract material Root {{ technique {{ pass {{ diffuse {colour} }} }} }}")
    };
    let files = [
        ("shared.inc", "abstract material Shared : Root { }".to_owned()),
        ("red.inc", root("1 0 0")),
        ("blue.inc", root("0 0 1")),
        // An import's objects are tabled once the file that names it, or another, is finished.
        ("red.material", user("red")),
        ("blue.material", user("blue")),
    ];
    let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_str())).collect();
    let compiled = group(&files).build().compile();
    assert_eq!(faults(compiled.diagnostics()), NONE);
    assert_eq!(first_pass(&compiled, "red").diffuse(), Colour::from([1.0, 0.0, 0.0]));
    assert_eq!(first_pass(&compiled, "blue").diffuse(), Colour::from([0.0, 0.0, 1.0]));
}

#[test]
fn scripts_load_by_extension_and_then_by_path() {
    let files = [
        ("b.material", "material B { }"),
        ("a/z.material", "material A { }"),
        ("z.program", "shared_params Z { }"),
        (".hidden.material", "material H { }"),
        ("a.particle", "particle_system P { }"),
    ];
    assert_eq!(names(&group(&files).build().compile()), ["Z", "A", "B", "P"]);
}

#[test]
fn of_two_files_that_answer_to_an_import_the_first_by_path_wins() {
    let (dark, bright) = (
        format!("abstract {}", in_pass("lighting off")),
        format!("abstract {}", in_pass("lighting on")),
    );
    let compiled = group(&[
        ("a/base.inc", &dark),
        ("b/base.inc", &bright),
        ("user.material", "import M from base.inc\nmaterial U : M { }"),
    ])
    .build()
    .compile();
    assert!(!first_pass(&compiled, "U").lighting());
    assert_eq!(faults(compiled.diagnostics()), ["warning ambiguous-file 1"]);
}

#[test]
fn an_element_keeps_its_concrete_base_in_the_resolved_script() {
    let text = "overlay_element Base Panel { left 1 }\n\
        abstract overlay_element Tall { height 2 }\noverlay_element A Panel : Base { }\n\
        overlay_element B Panel : Tall { }";
    assert_eq!(
        flat(&Compiler::default(), text),
        "overlay_element Base Panel { left 1 } overlay_element A Panel : Base { } \
         overlay_element B Panel { height 2 }"
    );
}

#[test]
fn classes_of_ogre_next_are_resolved_and_kept_untyped() {
    let compiled = crate::compile(
        "abstract hlms Base pbs { roughness $r }\nhlms Stone pbs : Base { set $r 0.4 }",
    );
    let [stone] = compiled.untyped() else { panic!("{:?}", compiled.untyped()) };
    assert_eq!(
        (stone.keyword(), stone.name(), stone.values().collect()),
        ("hlms", Some("Stone"), vec!["pbs"])
    );
    let roughness = &stone.children()[0];
    assert_eq!(
        (roughness.keyword(), roughness.values().collect(), roughness.span().unwrap().line()),
        ("roughness", vec!["0.4"], 1)
    );
}

#[test]
fn an_unknown_property_is_kept_with_its_span() {
    let compiled = crate::compile(&in_pass("glow 0.5"));
    let [kept] = first_pass(&compiled, "M").unknown() else { panic!("not kept") };
    assert_eq!(kept.span().unwrap().text(), "glow 0.5");
}

#[test]
fn each_missing_base_is_reported_even_if_the_header_spans_lines() {
    let compiled = crate::compile("material M :\nOne Two { }");
    assert_eq!(crate::faults(compiled.diagnostics()), ["error base-not-found 2"; 2]);
}

#[test]
fn heirs_of_long_lists_of_parameters_each_get_their_own_bases_lines() {
    let lines = |prefix: &str| -> String {
        (0..8).map(|index| format!("param_named {prefix}{index} float {index}\n")).collect()
    };
    let (a, b, c) = (lines("a"), lines("b"), lines("c"));
    let heir = |name: &str, bases: &str, own: &str| {
        format!(
            "vertex_program {name} glsl {{\nsource s\ndefault_params : {bases} {{\n{own}}} }}\n"
        )
    };
    let text = [
        format!("abstract default_params A {{\n{a}}}\nabstract default_params B {{\n{b}}}\n"),
        format!("abstract default_params C {{\n{c}}}\n"),
        format!("abstract default_params Cut {{\n{a}param_indexed x float 1\n{b}}}\n"),
        heir("First", "A B", "param_named a0 float 9\n"),
        heir("Second", "A B", ""),
        heir("Third", "A C", ""),
        heir("Fourth", "Cut", ""),
        heir("Fifth", "Cut", ""),
    ];
    let compiled = ogre_script::Compiler::default().compile_source(text.concat().as_str());
    let parameters = |name| {
        let defaults = compiled.program(name).unwrap().default_params().unwrap();
        ogre_script::Properties::get(defaults, "param_named").unwrap()
    };
    let values = |lines: &[&str]| lines.concat().replace("param_named ", "").trim().to_owned();
    assert_eq!(parameters("First"), values(&[&a, &b]).replace("a0 float 0", "a0 float 9"));
    assert_eq!(parameters("Second"), values(&[&a, &b]));
    assert_eq!(parameters("Third"), values(&[&a, &c]));
    assert_eq!((parameters("Fourth"), parameters("Fifth")), (values(&[&a]), values(&[&a])));
    let [fault] = compiled.diagnostics() else { panic!("{:?}", compiled.diagnostics()) };
    assert!(fault.related().iter().any(|related| related.message().contains("skips the rest")));
}

#[test]
fn an_abstract_block_of_parameters_is_read() {
    let compiled = ogre_script::Compiler::default().compile_source(
        "vertex_program V glsl { source v\nabstract default_params { param_named a float 1 } }
         material M { technique { pass {
         abstract vertex_program_ref V { param_named b float 2 } } } }",
    );
    assert_eq!(compiled.program("V").unwrap().default_params().unwrap().params().len(), 1);
    let pass = compiled.material("M").unwrap().passes().next().unwrap();
    assert_eq!(pass.program_refs().next().unwrap().1.parameters().params().len(), 1);
}

/// Each script starts with the import of a hub, and so shares what that imports.
#[test]
fn scripts_that_share_a_hub_keep_their_own_imports_apart() {
    let base = |name: &str, size: u8| format!("abstract pass {name} {{ point_size {size} }}\n");
    let user = |name: &str, imports: &str, base: &str| {
        format!("{imports}\nmaterial {name} {{ technique {{ pass : {base} {{ }} }} }}")
    };
    let (hub, other) = ("import * from hub.inc\n", "import * from other.inc\n");
    let compiled = group(&[
        ("hub.inc", "import * from all.inc\nimport Wanted from some.inc\nimport * from sets.inc"),
        ("all.inc", &(base("Both", 1) + "abstract pass Set { point_size $size }")),
        ("some.inc", &(base("Wanted", 2) + &base("Spare", 3))),
        ("sets.inc", "set $size 4\nabstract pass Unused { }"),
        ("other.inc", &(base("Both", 5) + &base("Other", 6))),
        ("a.material", &user("HubWins", &[hub, other].concat(), "Both")),
        ("b.material", &user("OtherWins", &[other, hub].concat(), "Both")),
        ("c.material", &user("Later", &[hub, other].concat(), "Other")),
        ("d.material", &user("Widened", &[hub, "import * from some.inc"].concat(), "Spare")),
        ("e.material", &user("Global", hub, "Set")),
        ("f.material", &user("Named", hub, "Wanted")),
        ("g.material", &user("NotWidened", hub, "Spare")),
        ("h.material", &user("NotLater", hub, "Other")),
    ])
    .build()
    .compile();
    let sizes = ["HubWins", "OtherWins", "Later", "Widened", "Global", "Named"]
        .map(|name| first_pass(&compiled, name).point_size());
    assert_eq!(sizes, [1.0, 5.0, 6.0, 3.0, 4.0, 2.0]);
    let found =
        compiled.diagnostics().iter().map(|fault| (fault.code(), fault.span().source().name()));
    assert_eq!(
        Vec::from_iter(found),
        [("base-not-found", "g.material"), ("base-not-found", "h.material")]
    );
}

#[test]
fn the_imports_that_scripts_cannot_share_have_a_total() {
    let compile = |imports: &str| {
        let hub = String::from_iter((0..200).map(|at| format!("import * from {at}.inc\n")));
        let mut files = vec![("hub.inc".to_owned(), hub)];
        files
            .extend((0..200).map(|at| (format!("{at}.inc"), format!("abstract pass B{at} {{ }}"))));
        let user = |at| (format!("{at}.material"), format!("{imports}material M{at} {{ }}"));
        files.extend((0..3).map(user));
        let files = Vec::from_iter(files.iter().map(|(name, text)| (&**name, &**text)));
        group(&files).limits(ogre_script::Limits::default().with_growth(15)).build().compile()
    };
    let shared = compile("import * from hub.inc\n");
    assert_eq!(faults(shared.diagnostics()), NONE);
    let unshared = compile("import * from 0.inc\nimport * from hub.inc\n");
    assert_eq!(faults(unshared.diagnostics()), ["error limit-exceeded 1"]);
    assert_eq!(names(&unshared), ["M0", "M1"]);
}

//! GLSL in OGRE's preprocessor, in the driver and in a pass. The verdicts are those of OGRE on
//! Mesa.

use ogre_script::mend::Fixes;
use ogre_script::pipeline::RenderSystem::{self, Gl, Gl3Plus};
use ogre_script::{CompilerBuilder, Dialect};
use pretty_assertions::assert_eq;

use crate::{NONE, group, in_pass, revised, told};

const MAIN: &str = "void main() { gl_FragColor = vec4(1.0); }\n";
const PROGRAM: &str = "fragment_program F glsl { source a.frag }\n";

fn fragment(shader: &str) -> CompilerBuilder {
    group(&[("a.program", PROGRAM), ("a.frag", shader)])
}

/// Each diagnostic as `severity code file:line`.
fn found(builder: CompilerBuilder) -> Vec<String> {
    let checked = builder.build().check();
    let all =
        checked.diagnostics().iter().map(|fault| (fault.severity(), fault.code(), fault.span()));
    all.map(|(severity, code, at)| {
        format!("{severity} {code} {}:{}", at.source().name(), at.line())
    })
    .collect()
}

/// A pass with both shaders, whose fragment program gets these lines.
fn in_a_pass(vertex: &str, fragment: &str, lines: &str, system: RenderSystem) -> Vec<String> {
    let programs = format!("vertex_program V glsl {{ source a.vert }}\n{PROGRAM}");
    let pass =
        in_pass(&format!("vertex_program_ref V {{ }}\nfragment_program_ref F {{ {lines}\n}}"));
    let files = [
        ("a.program", &*programs),
        ("a.material", &pass),
        ("a.vert", vertex),
        ("a.frag", fragment),
    ];
    told(&group(&files).render_system(system).build().check())
}

#[test]
fn what_ogre_misreads_is_told_once_and_respelt() {
    for (misread, respelt) in [
        ("#ifndef X\n#endif/* X */\n", "#ifndef X\n#endif /* X */\n"),
        ("#if!defined(X)\n#endif\n", "#if !defined(X)\n#endif\n"),
        ("#if defined X || defined\t(Y)\n#endif\n", "#if defined(X) || defined(Y)\n#endif\n"),
        ("#define T(n) float n;\nT (x)\n", "#define T(n) float n;\nT(x)\n"),
        ("#define T(n) float n ## 1;\nT(x)\n", "#define T(n) float n##1;\nT(x)\n"),
    ] {
        let compiler = fragment(&format!("{misread}{MAIN}")).build();
        let faults = compiler.check();
        let faults = faults.diagnostics().iter().map(|fault| (fault.code(), fault.is_error()));
        assert_eq!(Vec::from_iter(faults), [("misread-shader", true)], "{misread}");
        let mended = revised(&compiler.fix(Fixes::Safe), "a.frag", "");
        assert_eq!(mended, format!("{respelt}{MAIN}"));
        assert_eq!(found(fragment(&mended)), NONE);
    }
}

#[test]
fn the_preprocessor_fails_where_ogres_does() {
    for (text, line) in [
        ("#if 0\nwon't\n#endif", 2),
        ("#if 0\n#if 1 / 0\n#endif\n#endif", 2),
        ("#if 1 - 2\n#endif", 1),
        ("#ifdef X\n/* X */ #endif", 2),
        ("#define F() 1.0\nfloat x = F();", 2),
        ("#define F(a) a\nfloat x = F(1.0, 2.0);", 2),
        ("#define F(a) a\nF(float x;\n#ifdef X\n#endif\n)", 3),
        ("\n#ifdef X", 2),
        ("#else", 1),
        ("float x;\n#version 120", 2),
    ] {
        let expected = format!("error misread-shader a.frag:{line}");
        assert_eq!(found(fragment(&format!("{text}\n{MAIN}"))), [expected], "{text}");
    }
}

#[test]
fn only_1_10_takes_a_second_branch() {
    let shader = format!("#if 1\n#elif 0\n#else\nfloat x;\n#endif\n{MAIN}");
    assert_eq!(found(fragment(&shader)), NONE);
    assert_eq!(
        found(fragment(&shader).dialect(Dialect::V1_10)),
        ["warning misread-shader a.frag:3"]
    );
}

#[test]
fn an_include_after_a_seeming_comment_is_not_pasted() {
    let with = |comment: &str| {
        let shader = format!("{comment}\n#include \"b.h\"\n{MAIN}");
        found(group(&[("a.program", PROGRAM), ("a.frag", &shader), ("b.h", "float x;")]))
    };
    assert_eq!(with("// see media/*"), ["error misread-shader a.frag:2"]);
    assert_eq!(with("// see media/*/a"), NONE);
}

#[test]
fn a_space_among_the_defines_is_part_of_a_name() {
    let script = "fragment_program F glsl { source a.frag\npreprocessor_defines X=1; Y = 2\n}";
    let builder = group(&[("a.program", script), ("a.frag", MAIN)]);
    let mended = revised(&builder.build().fix(Fixes::SafeAndUnsafe), "a.program", "");
    assert_eq!(mended, script.replace("; Y = ", ";Y="));
}

#[test]
fn a_fault_in_an_include_is_told_once_with_the_materials_that_go_blank() {
    let programs = format!("{PROGRAM}fragment_program G glsl {{ source a.frag }}");
    let using = |name: &str, program: &str, more: &str| {
        format!(
            "material {name} {{ technique {{ pass {{ fragment_program_ref {program} {{ }} }} }}"
        ) + more
            + " }\n"
    };
    let materials =
        using("Hull", "F", "") + &using("Mast", "G", "") + &using("Sail", "F", " technique { }");
    let shader = format!("#include <b.h>\n{MAIN}");
    let header = "/* two\nlines */\n#define ONE 1.0\nfloat x = ONE + y;";
    let files = [
        ("a.program", &*programs),
        ("a.material", &materials),
        ("a.frag", &shader),
        ("b.h", header),
    ];
    assert_eq!(
        told(&group(&files).build().check()),
        ["b.h:4 invalid-shader: this shader does not compile: `y`: undeclared identifier; this \
             is the shader's first error, after its includes and macros were expanded; this leaves \
             `Hull`, `Mast` blank"]
    );
}

#[test]
fn what_depends_on_the_driver_is_a_warning() {
    for (text, line) in [
        ("\nfloat x = 1;", 2),
        ("#version 460\nout vec4 x;\n#define gl_FragColor x", 1),
        ("#version 120\nfloat x;\n#extension GL_ARB_texture_rectangle : enable", 3),
        ("#version 120\n#extension GL_XY_unheard_of : require", 2),
    ] {
        let expected = format!("warning unportable-shader a.frag:{line}");
        assert_eq!(found(fragment(&format!("{text}\n{MAIN}"))), [expected], "{text}");
    }
    assert_eq!(
        found(fragment(&format!("#version 120\nfloat x = 1;;\nvoid f() {{ }};{MAIN}"))),
        NONE
    );
}

#[test]
fn gl3plus_spoils_a_vertex_shader_of_130() {
    let on = |version: u32, system| {
        let shader = format!("#version {version}\nvoid main() {{ gl_Position = vec4(0.0); }}");
        let files = [("a.program", "vertex_program V glsl { source a.vert }"), ("a.vert", &shader)];
        found(group(&files).render_system(system))
    };
    assert_eq!(on(130, Gl3Plus), ["warning unportable-shader a.vert:1"]);
    assert_eq!([on(130, Gl), on(150, Gl3Plus)], [NONE; 2]);
}

#[test]
fn attached_shaders_are_linked() {
    let with = |attach: &str| {
        let script = format!(
            "fragment_program L glsl {{ source l.glsl }}\n\
             fragment_program F glsl {{ source a.frag\n{attach}\n}}"
        );
        let shader = "float f();\nvoid main() { gl_FragColor = vec4(f()); }";
        let files =
            [("a.program", &*script), ("a.frag", shader), ("l.glsl", "float f() { return 1.0; }")];
        let mut all = found(group(&files).render_system(Gl3Plus));
        all.retain(|line| line.starts_with("error"));
        all
    };
    assert_eq!(with("attach L"), NONE);
    assert_eq!(with(""), ["error invalid-shader a.program:2"]);
}

#[test]
fn the_stages_of_a_pass_must_fit() {
    let vertex = "varying vec2 uv;\nvoid main() { uv = vec2(0.0); gl_Position = vec4(0.0); }";
    let reading = |declaration: &str, name: &str| {
        let shader = format!("{declaration}\nvoid main() {{ gl_FragColor = vec4({name}.x); }}");
        in_a_pass(vertex, &shader, "", Gl).concat()
    };
    assert_eq!(reading("varying vec2 uv, unread;", "uv"), "");
    assert!(reading("varying vec3 uv;", "uv").contains("`uv` is `vec2` in `V`, and `vec3` in `F`"));
    assert!(reading("varying vec2 st;", "st").starts_with("a.material:3 unlinked-stages"));
}

#[test]
fn samplers_of_two_types_may_not_share_a_unit() {
    let vertex = "void main() { gl_Position = vec4(0.0); }";
    let shader = "uniform sampler2D a, b; uniform samplerCube c; uniform sampler3D unread;
        void main() { gl_FragColor = texture2D(a, vec2(0.0)) + texture2D(b, vec2(0.0))
        + textureCube(c, vec3(0.0)); }";
    assert_eq!(in_a_pass(vertex, shader, "param_named c int 1", Gl), NONE);
    let shared = in_a_pass(vertex, shader, "param_named b int 1\nparam_named c int 1", Gl).concat();
    assert!(shared.contains("`sampler2D b` and `samplerCube c` both use the texture unit 1"));
}

#[test]
fn gl3plus_loses_a_uniform_that_main_cannot_reach() {
    let vertex = "void main() { gl_Position = vec4(0.0); }";
    let shader = "uniform float near, far;\nfloat n() { return near; }\nfloat f() { return far; }
        void main() { gl_FragColor = vec4(n()); }";
    let lines = "param_named near float 1\nparam_named far float 2";
    assert_eq!(in_a_pass(vertex, shader, lines, Gl), NONE);
    let [lost] = &in_a_pass(vertex, shader, lines, Gl3Plus)[..] else { panic!("one is lost") };
    assert!(lost.contains("no uniform `far`; it is declared but never read"), "{lost}");
}

#[test]
fn a_shader_that_needs_ogres_headers_is_counted_and_not_compiled() {
    let checked =
        fragment("#include <OgreUnifiedShader.h>\nMAIN_DECLARATION { x; }").build().check();
    assert_eq!((told(&checked).len(), checked.uncompiled_programs()), (0, 1));
    let dropped = format!("#include <SGXLib_Unheard.glsl>\n{MAIN}");
    assert_eq!(found(fragment(&dropped)), ["error missing-file a.frag:1"]);
}

#[test]
fn no_shader_ends_the_process() {
    let sum = |terms: usize| format!("uniform float u; float x = u{};", "+u".repeat(terms));
    let doubled =
        |line: fn(usize, usize) -> String| String::from_iter((1..60).map(|n| line(n, n - 1)));
    let structs = doubled(|n, m| format!("struct S{n} {{ S{m} a, b; }};\n"));
    let macros = doubled(|n, m| format!("#define/**/ M{n} M{m} M{m}\n"));
    for text in [sum(30_000), format!("struct S0 {{ int a; }};{structs}"), macros + "M59"] {
        let all = found(fragment(&format!("{text}\n{MAIN}")));
        assert!(all.contains(&"warning limit-exceeded a.program:1".to_owned()), "{all:?}");
    }
    let nested = format!("void f() {}{}", "{".repeat(4_000), "}".repeat(4_000));
    for text in [sum(9_900), nested] {
        assert_eq!(found(fragment(&format!("#version 120\n{text}\n{MAIN}"))), NONE);
    }
    assert_eq!(found(fragment(&format!("{MAIN}\0é"))), NONE);
    assert_eq!(found(fragment(&format!("{MAIN}é"))), ["error invalid-shader a.frag:2"]);
}

#[test]
fn a_program_may_read_32_samplers() {
    let reading = |count: usize| {
        let all = String::from_iter((0..40).map(|n| format!("uniform sampler2D s{n};")));
        let sum = String::from_iter((0..count).map(|n| format!("+ texture2D(s{n}, vec2(0.0))")));
        found(fragment(&format!("{all}\nvoid main() {{ gl_FragColor = {sum}; }}")))
    };
    assert_eq!(reading(32), NONE);
    assert_eq!(reading(33), ["warning unportable-shader a.program:1"]);
}

#[test]
fn a_fault_in_a_file_that_is_only_included_is_told_at_the_program() {
    let game = ogre_script::loader::Memory::from_iter([("a.frag", "\nvoid main() { x; }")]);
    let checked = group(&[("a.program", PROGRAM)]).include(game).build().check();
    let [fault] = &told(&checked)[..] else { panic!("{checked:?}") };
    assert!(
        fault.starts_with("a.program:1 invalid-shader") && fault.contains("line 2 of `a.frag`")
    );
}

#[test]
fn what_drivers_take_and_glslang_would_not_is_sound() {
    let lookup = "uniform sampler2D s; out vec4 o; void main() { o = texture2D(s, vec2(0.0)); }";
    for shader in [
        format!("#version 150\n{lookup}"),
        format!("#version 330 core\n{lookup}"),
        format!("#version 120\nfloat filter = 1.0;\n{MAIN}"),
        format!("#version 330\nfloat shared = 1.0;\n{MAIN}"),
    ] {
        assert_eq!(found(fragment(&shader)), NONE, "{shader}");
    }
    let removed = format!("#version 420\n{lookup}");
    assert_eq!(found(fragment(&removed)), ["warning unportable-shader a.frag:2"]);
}

#[test]
fn an_old_fragment_shader_needs_an_extension_to_choose_a_level() {
    let main = "uniform sampler2D s;
        void main() { gl_FragColor = texture2DLod(s, vec2(0.0), 1.0); }";
    assert_eq!(found(fragment(main)), ["warning unportable-shader a.frag:2"]);
    let extended = format!("#extension GL_ARB_shader_texture_lod : require\n{main}");
    assert_eq!(found(fragment(&extended)), NONE);
}

#[test]
fn bytes_that_glsl_lacks_are_named() {
    let pasted = told(&fragment(&format!("float\u{a0}x;\n{MAIN}")).build().check()).concat();
    assert!(pasted.contains("has the character `\\u{a0}`"), "{pasted}");
    let shader = format!("#include <b.h>\n{MAIN}");
    let files = [("a.program", PROGRAM), ("a.frag", &shader), ("b.h", "\u{feff}float x;")];
    assert_eq!(found(group(&files)), ["warning byte-order-mark b.h:1"]);
}

fn variants(shader: &str, defines: &[&str]) -> CompilerBuilder {
    let program = |(index, defines)| {
        format!(
            "fragment_program F{index} glsl {{ source a.frag\npreprocessor_defines {defines} }}\n"
        )
    };
    let programs = String::from_iter(defines.iter().enumerate().map(program));
    group(&[("a.program", &programs), ("a.frag", shader)])
}

#[test]
fn a_macro_counts_however_the_shader_comes_to_use_it() {
    for (start, sound, faulty) in [
        ("#if BAD\n", "BAD=0", "BAD=1"),
        ("#if OUTER\n", "OUTER=BAD,BAD=0", "OUTER=BAD,BAD=1"),
        ("#define JOIN(a,b) a##b\n#if JOIN(B,AD)\n", "BAD=0", "BAD=1"),
    ] {
        let shader = format!("{start}mistake;\n#endif\n{MAIN}");
        assert_eq!(found(variants(&shader, &[sound, sound])), NONE, "{start}");
        let faults = found(variants(&shader, &[sound, faulty]));
        assert!(
            matches!(&faults[..], [fault] if fault.contains("invalid-shader")),
            "{start}{faults:?}"
        );
    }
}

#[test]
fn the_variants_of_all_shaders_have_a_total() {
    let shader = format!("#if 0\n{}#endif\n#if USED\n#endif\n{MAIN}", "a b c d e\n".repeat(25_000));
    let limits = ogre_script::Limits::default().with_growth(0);
    let check = |defines| found(variants(&shader, defines).limits(limits));
    assert_eq!(check(&["SPARE=1", "SPARE=2", "SPARE=3"]), NONE);
    assert_eq!(check(&["USED=1", "USED=2", "USED=3"]), ["warning limit-exceeded a.program:3"]);
}

#[test]
fn the_technique_that_ogre_prefers_decides_whether_a_material_goes_blank() {
    let failing = "technique { pass { fragment_program_ref F { } } }";
    let material =
        format!("material Hull {{ technique {{ scheme Depth\npass {{ }} }} {failing} }}");
    let files = [("a.program", PROGRAM), ("a.material", &material), ("a.frag", "float x = y;")];
    let told = told(&group(&files).dialect(Dialect::V1_10).build().check());
    assert!(told[0].contains("`Hull` blank"), "{told:?}");
}

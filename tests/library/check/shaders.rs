//! Uniforms, includes and entry points. The results for GLSL are those of OGRE on legacy GL.

use ogre_script::diagnostic::Levels;
use ogre_script::pipeline::RenderSystem;
use ogre_script::{CompilerBuilder, Dialect};
use pretty_assertions::assert_eq;

use crate::{NONE, group, told};

const MAIN: &str = "\nvoid main() { }\n";

/// A program whose `default_params` set these names, from line 4 on.
fn program(name: &str, language: &str, settings: &str, names: &str) -> String {
    let lines: String =
        names.split_whitespace().map(|name| format!("param_named {name} float 1\n")).collect();
    format!("fragment_program {name} {language} {{\n{settings}\ndefault_params {{\n{lines}}} }}\n")
}

fn check(builder: CompilerBuilder) -> Vec<String> {
    told(&builder.levels(Levels::default().allow("deprecated")).build().check())
}

/// The names that are reported as unknown, in order.
fn unknown(builder: CompilerBuilder) -> String {
    let checked = builder.build().check();
    let faults = checked.diagnostics().iter().filter(|fault| fault.code() == "unknown-uniform");
    faults.map(|fault| fault.span().text()).collect::<Vec<_>>().join(" ")
}

/// The unknown ones among `names`, in 14 and in 1.10.
#[track_caller]
fn in_glsl(declarations: &str, names: &str) -> [String; 2] {
    let script = program("P", "glsl", "source a.frag\npreprocessor_defines B=2;C", names);
    [Dialect::V14, Dialect::V1_10].map(|dialect| {
        let [plain, from_windows] = ["\n", "\r\n"].map(|line_end| {
            let shader = format!("#version 120\n{declarations}{MAIN}").replace('\n', line_end);
            unknown(group(&[("a.program", &script), ("a.frag", &shader)]).dialect(dialect))
        });
        assert_eq!(plain, from_windows);
        plain
    })
}

#[test]
fn an_unknown_uniform_names_the_shader_and_the_nearest_uniform() {
    let script = program("P", "glsl", "source a.frag", "tint tiem zz");
    let shader = format!("uniform vec4 tintColour; uniform float time;{MAIN}");
    assert_eq!(
        check(group(&[("a.program", &script), ("a.frag", &shader)])),
        [
            "a.program:4 unknown-uniform: `a.frag` has no uniform \
                 `tint`; did you mean `tintColour`?",
            "a.program:5 unknown-uniform: `a.frag` has no uniform `tiem`; did you mean `time`?",
            "a.program:6 unknown-uniform: `a.frag` has no uniform `zz`; remove the line, or \
             declare it; the uniforms are `time`, `tintColour`",
        ]
    );
    let excused = group(&[("a.program", &script), ("a.frag", &shader)]).allow_missing("t*");
    assert_eq!(unknown(excused), "zz");
}

#[test]
fn comments_and_dead_branches_declare_nothing() {
    assert_eq!(
        in_glsl("// uniform float a;\n/* uniform float b; */uniform/**/float c;", "a b c"),
        ["a b"; 2]
    );
    let branches = "#ifdef A\nuniform float a;\n#elif B > 1 && defined(C)\nuniform float b;\n\
                    #else\nuniform float c;\n#endif";
    assert_eq!(in_glsl(branches, "a b c"), ["a c"; 2]);
    let sums = "#define X\n#undef X\n#if !defined(X) && (3-1)*2 == 0x4\nuniform float a;\n#endif";
    assert_eq!(in_glsl(sums, "a b"), ["b"; 2]);
    let own = "#if __VERSION__ >= 120 && defined(OGRE_FRAGMENT_SHADER)\nuniform float a;\n#endif";
    assert_eq!(in_glsl(own, "a"), ["", "a"]);
}

#[test]
fn macros_declare_uniforms() {
    let macros = "#define U(n) uniform float n\nU(a);\n#define N b\nuniform float N;\n\
                  #define P(x) x##c\nuniform float P(c);\n#define D uniform \\\n float d;\nD";
    assert_eq!(in_glsl(macros, "a b cc d n N"), ["n N", "cc n N"]);
    let unified = "#include <OgreUnifiedShader.h>\nSAMPLER2D(s, 0);\nOGRE_UNIFORMS_BEGIN\n\
                   #ifdef B\nuniform f32vec2 a;\n#else\nuniform float b;\n#endif\n\
                   OGRE_UNIFORMS_END";
    assert_eq!(in_glsl(unified, "s a b")[0], "b");
}

#[test]
fn the_scan_has_the_quirks_of_ogres() {
    let arrays = "uniform float a, b[2], c [17];";
    assert_eq!(in_glsl(arrays, "a[0] b b[1] b[2] c[0] c[1]"), ["a[0]", "b[2] c[1]"]);
    assert_eq!(in_glsl("uniform float a = 1.0, b = 2.0;", "a b"), ["b", ""]);
    let after_bool = "uniform bool z;\nuniform float a;\nvoid f() { }\nuniform float b;";
    assert_eq!(in_glsl(after_bool, "z a b"), ["", "z a"]);
    assert_eq!(
        in_glsl("struct L { float x; };\nuniform L l;\nuniform float a;", "l.x a"),
        ["l.x a"; 2]
    );
    // OGRE 14 does not look at the parameters of a shader that does not compile.
    assert_eq!(in_glsl("uniform float a;\nfloat b = (1.0;", "a b"), ["", "b"]);
}

#[test]
fn nothing_is_said_of_a_shader_that_cannot_be_preprocessed() {
    assert_eq!(in_glsl("#if 1\n", "a"), [""; 2]);
    let doubling: String = (0..40).map(|at| format!("#define M{at} M{0} M{0}\n", at + 1)).collect();
    assert_eq!(in_glsl(&format!("{doubling}M0"), "a"), [""; 2]);
}

#[test]
fn references_are_followed_through_bases_unified_programs_and_every_attach_line() {
    let programs = [
        program("One", "glsl", "source one.glsl", ""),
        program("Two", "glsl", "source two.glsl", ""),
        program("Gl", "glsl", "source a.frag\nattach One\nattach Two", ""),
        program("Dx", "hlsl", "source a.hlsl\ntarget ps_2_0", ""),
        program("Any", "unified", "delegate Dx\ndelegate Gl", ""),
    ];
    let material = "abstract pass Base { fragment_program_ref Any {
        param_named one float 1
        param_named_auto two time
        param_named dx float 1
    } }
    material A { technique { pass : Base { } } }
    material B { technique { pass : Base { } } }";
    let programs = programs.concat();
    let files = [
        ("a.program", programs.as_str()),
        ("a.material", material),
        ("one.glsl", "uniform float one;"),
        ("two.glsl", "uniform float two;"),
        ("a.frag", MAIN),
        ("a.hlsl", "float dx;\nfloat4 main(uniform float one) : COLOR { }"),
    ];
    assert_eq!(check(group(&files)).len(), 1);
    assert_eq!(unknown(group(&files)), "dx");
    assert_eq!(unknown(group(&files).render_system(RenderSystem::D3d9)), "two");

    let compiled = group(&files).build().compile();
    let (written, _) = ogre_script::write::script(compiled.definitions(), Dialect::V14);
    assert!(written.contains("attach One\n    attach Two\n"), "{written}");
}

#[test]
fn in_cg_and_hlsl_only_a_name_that_is_nowhere_is_reported() {
    for language in ["cg", "hlsl"] {
        let settings = "source a.fx\npreprocessor_defines NAME=made";
        let script =
            program("P", language, settings, "global argument light[0].dir shared made old");
        let unknown_with = |header| {
            let shader = "#include \"a.inc\"\nfloat global; // old\nLight light[2];\n\
                          void main(uniform float argument) { }";
            unknown(group(&[("a.program", &script), ("a.fx", shader), ("a.inc", header)]))
        };
        assert_eq!(unknown_with("float shared;"), "old");
        assert_eq!(unknown_with("#define NAME(a, b) a##b"), "");
        assert_eq!(unknown_with("#include \"lost.inc\""), "");
    }
}

#[test]
fn an_include_that_finds_no_file_is_reported_in_the_shader() {
    let with = |language, text: &str, dialect| {
        let (script, shader) = (program("P", language, "source a.fx", ""), format!("{text}{MAIN}"));
        let files =
            [("a.program", script.as_str()), ("a.fx", &shader), ("common.h", "#include <a.fx>")];
        check(group(&files).dialect(dialect)).concat()
    };
    assert_eq!(
        with("glsl", "// #include <old.h>\n#if 0\n#include <comon.h>\n#endif", Dialect::V14),
        "a.fx:3 missing-file: cannot find the included file `comon.h`; did you mean `common.h`?"
    );
    assert_eq!(with("glsl", "#include \"RTSLib_Lighting.glsl\"", Dialect::V14), "");
    assert!(
        with("glsl", "#include <common.h>", Dialect::V14).starts_with("common.h:1 import-cycle")
    );
    assert!(with("glsl", "#include <common.h>", Dialect::V1_10).contains("does not look for"));
    assert_eq!(with("hlsl", "#if 0\n#include <lost.h>\n#endif", Dialect::V1_10), "");
    assert!(
        with("hlsl", "#ifndef A\n#define A\n#include <lost.h>\n#endif", Dialect::V1_10)
            .contains("lost.h")
    );
}

#[test]
fn an_entry_point_that_the_source_lacks_is_reported_with_the_functions_that_it_has() {
    let with = |language, settings| {
        let shader =
            "// main\nfloat4 helper() { }\nfloat4 main_fp(float2 uv) : COLOR { return f(uv); }";
        check(group(&[("a.program", &program("P", language, settings, "")), ("a.fx", shader)]))
    };
    assert_eq!(with("cg", "source a.fx\nentry_point main_fp"), NONE);
    assert_eq!(
        with("cg", "source a.fx\nentry_point main_ps"),
        ["a.program:3 missing-entry-point: `a.fx` has no function `main_ps`, which is the \
            program's entry point; use `entry_point` to name the function to start at; the file \
            defines `main_fp`, `helper`"]
    );
    assert!(with("hlsl", "source a.fx")[0].starts_with("a.program:2 missing-entry-point"));
    let glsl = program("P", "glsl", "source a.frag\nentry_point main_fp", "");
    let files = [("a.program", glsl.as_str()), ("a.frag", "void main_fp() { }")];
    assert!(check(group(&files))[0].contains("always starts at `main`"));
    assert_eq!(with("arbfp1", "source a.fx"), NONE);
}

fn codes_for(language: &str, shader: &str) -> Vec<&'static str> {
    let script = program("P", language, "source a.txt", "tint");
    let checked = group(&[("a.program", &script), ("a.txt", shader)]).build().check();
    checked.diagnostics().iter().map(|fault| fault.code()).collect()
}

#[test]
fn a_word_that_is_no_function_is_no_entry_point() {
    let shader = "sampler2D main; float4 other(float4 tint) { return tex2D(main, tint); }";
    assert_eq!(codes_for("cg", shader), ["missing-entry-point"]);
    assert_eq!(codes_for("cg", "#define START main\nfloat4 START(float4 tint) { }"), NONE);
    assert_eq!(codes_for("cg", "#define F(n) float4 n(float4 tint)\nF(main) { }"), NONE);
}

#[test]
fn a_shader_that_was_saved_badly_gets_one_warning() {
    let marked = format!("\u{feff}uniform float tint;{MAIN}");
    assert_eq!(codes_for("glsl", &marked), ["byte-order-mark"]);
    let pointer = "version https://git-lfs.github.com/spec/v1\n";
    assert_eq!(codes_for("glsl", pointer), ["unreadable-file"]);
}

//! Packages: what is in them, how their scripts are reduced, and when there is none.

use std::collections::BTreeMap;

use ogre_script::loader::Memory;
use ogre_script::pipeline::{PackError, Package};
use ogre_script::{Compiler, CompilerBuilder, Dialect};
use pretty_assertions::assert_eq;

use crate::mesh::Mesh;
use crate::{NONE, group};

/// An image of one pixel that is also text.
const IMAGE: &str = "P6 1 1 255 rgb";

const SHADER: &str = "void main() { gl_FragColor = vec4(1.0); }";

fn showing(header: &str, image: &str) -> String {
    format!("{header} {{ technique {{ pass {{ texture_unit {{ texture {image} }} }} }} }}\n")
}

fn using(material: &str, program: &str) -> String {
    let reference = format!("fragment_program_ref {program} {{ }}");
    format!("material {material} {{ technique {{ pass {{ {reference} }} }} }}\n")
}

fn texts(package: &Package) -> BTreeMap<&str, String> {
    let text = |name| String::from_utf8_lossy(&package.read(name).unwrap()).into_owned();
    package.names().map(|name| (name, text(name))).collect()
}

fn names(package: &Package) -> Vec<&str> {
    package.names().collect()
}

/// Each error as `file:line code`.
fn errors(project: CompilerBuilder, root: &str) -> Vec<String> {
    let Err(PackError::Faulty(faults)) = project.build().pack([root]) else { panic!("it packs") };
    let errors = faults.iter().filter(|fault| fault.is_error());
    let place = |span: &ogre_script::Span| format!("{}:{}", span.source().name(), span.line());
    errors.map(|fault| format!("{} {}", place(fault.span()), fault.code())).collect()
}

/// A folder's scripts load by path, so each is put first in turn by the name of a folder.
fn assert_loads_in_any_order(package: &Package, dialect: Dialect) {
    for first in package.names() {
        let path = |name| format!("{}/{name}", if name == first { "a" } else { "b" });
        let files =
            Memory::from_iter(texts(package).into_iter().map(|(at, text)| (path(at), text)));
        let checked = Compiler::builder().dialect(dialect).loader(files).build().check();
        let errors = checked.diagnostics().iter().filter(|fault| fault.is_error());
        assert_eq!(Vec::from_iter(errors.map(ToString::to_string)), NONE, "with {first} first");
    }
}

#[test]
fn a_script_keeps_what_is_needed_with_its_comments() {
    let props = "// Copyright the authors\r\nimport * from \"lamps.material\"\r\n\
        import * from \"woods/bases.material\"\r\nset $spare on\r\nset $lit off // at night\r\n\r\n\
        // A lamp\r\nmaterial Lamp : Brass { } // heavy\r\n\r\n\
        // A crate\r\nmaterial Crate : Wood { receive_shadows $lit } // light\r\n";
    let bases = showing("abstract material Wood", "wood.ppm") + &showing("material Oak", "oak.ppm");
    let mesh = Mesh::new(&["Crate"]).bytes();
    let mut files = Memory::from_iter([
        ("props.material", props),
        ("lamps.material", "abstract material Brass { }"),
        ("woods/bases.material", &bases),
        ("images/wood.ppm", IMAGE),
        ("images/oak.ppm", IMAGE),
    ]);
    files.insert("models/crate.mesh", mesh);
    let package = Compiler::builder().loader(files).build().pack(["crate.mesh"]).unwrap();
    assert_eq!(names(&package), ["bases.material", "crate.mesh", "props.material", "wood.ppm"]);
    assert_eq!(
        texts(&package)["props.material"],
        "// Copyright the authors\r\nimport * from \"bases.material\"\r\n\
         set $lit off // at night\r\n\r\n\
         // A crate\r\nmaterial Crate : Wood { receive_shadows $lit } // light\r\n"
    );
    assert_eq!(texts(&package)["bases.material"], showing("abstract material Wood", "wood.ppm"));
}

#[test]
fn a_base_is_not_built_unless_it_is_needed_itself() {
    let script = showing("material Old", "old.ppm") + &showing("material New : Old", "new.ppm");
    let project = group(&[("a.material", &script), ("old.ppm", IMAGE), ("new.ppm", IMAGE)]).build();
    let package = project.pack(["New"]).unwrap();
    assert_eq!(names(&package), ["a.material", "new.ppm"]);
    assert_eq!(texts(&package)["a.material"], format!("abstract {script}"));
    assert_eq!(texts(&project.pack(["New", "Old"]).unwrap())["a.material"], script);
}

#[test]
fn imports_are_kept_for_variables_and_for_what_they_pass_on() {
    let project = group(&[
        ("a.material", "import Spare from b.material\nmaterial A : Deep { receive_shadows $x }"),
        ("b.material", "import * from c.material\nimport * from d.material\nmaterial Spare { }"),
        ("c.material", "set $x \"$y\"\nset $y off\nmaterial Other { }"),
        ("d.material", "abstract material Deep { }"),
    ]);
    let package = project.build().pack(["A"]).unwrap();
    let texts = texts(&package);
    assert!(texts["a.material"].starts_with("import * from b.material\n"));
    assert_eq!(texts["b.material"], "import * from c.material\nimport * from d.material\n");
    assert!(texts["c.material"].starts_with("set $x \"$y\"\nset $y off\n// OGRE cannot import"));
    assert_loads_in_any_order(&package, Dialect::V14);
}

#[test]
fn a_preset_variable_is_written_into_the_script() {
    let script = "material A { technique { pass { diffuse $tint } } }\n";
    let project = group(&[("a.material", script)]).variable("tint", "1 0 0").variable("x", "1");
    let package = project.build().pack(["A"]).unwrap();
    assert_eq!(texts(&package)["a.material"], format!("set $tint \"1 0 0\"\n{script}"));
}

#[test]
fn a_program_from_another_material_script_moves_to_a_program_script() {
    let glow = "set $file glow.frag\nfragment_program Glow glsl { source $file }\n";
    let project = group(&[
        ("a.material", &(glow.to_owned() + &using("Lamp", "Glow"))),
        ("b.material", &using("Sign", "Glow")),
        ("glow.frag", SHADER),
    ]);
    let project = project.build();
    assert_eq!(names(&project.pack(["Lamp"]).unwrap()), ["a.material", "glow.frag"]);
    let package = project.pack(["Lamp", "Sign"]).unwrap();
    assert_eq!(names(&package), ["a.material", "a.program", "b.material", "glow.frag"]);
    let moved = "fragment_program Glow glsl\n{\n    source glow.frag\n}\n";
    assert_eq!(texts(&package)["a.program"], moved);
    assert_loads_in_any_order(&package, Dialect::V14);
}

#[test]
fn programs_that_need_each_other_come_into_one_script_even_if_the_project_has_them_too_late() {
    let project = group(&[
        ("a.program", "fragment_program Any unified { delegate Glow }\n"),
        ("b.program", "// It glows.\nfragment_program Glow glsl { source glow.frag }\n"),
        ("c.material", &using("Lamp", "Any")),
        ("glow.frag", SHADER),
    ]);
    let package = project.build().pack(["Lamp"]).unwrap();
    assert_eq!(names(&package), ["b.program", "c.material", "glow.frag"]);
    assert_eq!(
        texts(&package)["b.program"],
        "// It glows.\nfragment_program Glow glsl { source glow.frag }\n\
         fragment_program Any unified { delegate Glow }\n"
    );
}

#[test]
fn a_program_is_needed_even_if_a_later_line_replaces_it() {
    let programs = "fragment_program Old glsl { source a.frag }\n\
        fragment_program New glsl { source a.frag }\n";
    let materials = format!("abstract {}{}", using("Base", "Old"), using("Lamp : Base", "New"));
    let project = group(&[("a.program", programs), ("a.material", &materials), ("a.frag", SHADER)]);
    assert_eq!(texts(&project.build().pack(["Lamp"]).unwrap())["a.program"], programs);
}

#[test]
fn of_two_programs_of_a_name_a_material_gets_the_one_that_it_was_built_with() {
    let glow = |file| format!("fragment_program Glow glsl {{ source {file} }}\n");
    let script = glow("a.frag") + &using("Lamp", "Glow") + &glow("b.frag");
    let project = group(&[("a.material", &script), ("a.frag", SHADER), ("b.frag", SHADER)]);
    let package = project.build().pack(["Lamp"]).unwrap();
    assert_eq!(names(&package), ["a.frag", "a.material"]);
    assert_eq!(package.diagnostics()[0].code(), "duplicate-definition");
}

#[test]
fn a_material_for_shadows_stays_on_its_side_of_one_that_has_a_shadow_program() {
    let skin = "material Skin { technique { shadow_caster_material Caster\n\
        pass { shadow_caster_fragment_program_ref Dark { } } } }";
    for (caster, is_first) in [("a/z.material", true), ("z/a.material", false)] {
        let project = group(&[
            (caster, "material Caster { }"),
            ("m/m.material", skin),
            ("a.program", "fragment_program Dark glsl { source a.frag }"),
            ("a.frag", SHADER),
        ]);
        let package = project.build().pack(["Skin", "Caster"]).unwrap();
        let script = texts(&package).into_values().find(|text| text.contains("Skin")).unwrap();
        assert_eq!(script.starts_with("material Caster"), is_first);
        assert!(script.contains("material Caster"));
    }
}

#[test]
fn an_overlay_brings_its_templates() {
    let old = [
        "template container Panel(Frame)\n{\nmaterial Skin\n}\n\
         template container Panel(No)\n{\n}\n",
        "Hud\n{\n#include <a.overlay>\ncontainer Panel(Bar) : Frame\n{\n}\n}\nMenu\n{\n}\n",
    ];
    let new = [
        "overlay_element Frame Panel\n{\nmaterial Skin\n}\noverlay_element No Panel { }\n",
        "import * from a.overlay\noverlay Hud { overlay_element Bar Panel : Frame { } }",
    ];
    for (dialect, [templates, overlay]) in [(Dialect::V1_10, old), (Dialect::V14, new)] {
        let skin = "material Skin { }";
        let files = [("a.overlay", templates), ("b.overlay", overlay), ("c.material", skin)];
        let package = group(&files).dialect(dialect).build().pack(["Hud"]).unwrap();
        assert_eq!(names(&package), ["a.overlay", "c.material"]);
        assert!(!texts(&package)["a.overlay"].contains("No"));
        assert_loads_in_any_order(&package, dialect);
    }
}

#[test]
fn what_is_included_is_left_out_and_is_still_inherited_from() {
    let game = Memory::from_iter([
        ("base.material", &*showing("material Lit", "lit.ppm")),
        ("van.material", "material Stock { }"),
        ("lit.ppm", IMAGE),
    ]);
    let van = "import * from base.material\nmaterial Van : Lit { }\n";
    let project = group(&[("van.material", van)]).include(game).build();
    let package = project.pack(["Van"]).unwrap();
    assert_eq!(texts(&package), BTreeMap::from([("van-2.material", van.to_owned())]));
    assert!(matches!(project.pack(["Lit"]), Err(PackError::IncludedRoot(_))));
    assert!(matches!(project.pack(["Vann"]), Err(PackError::UnknownRoot(_))));
    assert!(matches!(project.pack(NONE), Err(PackError::NoRoots)));
}

#[test]
fn files_get_the_names_by_which_they_are_asked_for() {
    let project = group(&[
        ("one/a.MATERIAL", &format!("\u{feff}{}", showing("material A", "WOOD.ppm"))),
        (
            "two/a.material",
            &(showing("material B", "up/b.ppm") + &showing("material C", "../c.ppm")),
        ),
        ("wood.ppm", IMAGE),
        ("images/up/b.ppm", IMAGE),
        ("c.ppm", IMAGE),
    ]);
    let package = project.build().pack(["A", "B", "C"]).unwrap();
    assert_eq!(names(&package), ["WOOD.ppm", "a-2.material", "a.material", "c.ppm", "up/b.ppm"]);
    assert_eq!(texts(&package)["a.material"], showing("material A", "WOOD.ppm"));
}

#[test]
fn only_the_faults_of_what_is_needed_count_and_they_are_shown_in_the_project() {
    let script = "material Good { }\nmaterial Odd { receive_shadows maybe }\n".to_owned()
        + &showing("material Bare", "gone.ppm")
        + &using("Dull", "Gone")
        + "material Orphan : Lost { }";
    let project = || group(&[("in/a.material", &script)]);
    assert_eq!(project().build().pack(["Good"]).unwrap().diagnostics(), []);
    assert_eq!(errors(project(), "Odd"), ["in/a.material:2 invalid-value"]);
    assert_eq!(errors(project(), "Bare"), ["in/a.material:3 missing-file"]);
    assert_eq!(errors(project(), "Dull"), ["in/a.material:4 undefined-reference"]);
    assert_eq!(errors(project(), "Orphan"), ["in/a.material:5 base-not-found"]);
    let excused = project().allow_missing("gone.*").build().pack(["Bare"]).unwrap();
    assert_eq!(names(&excused), ["a.material"]);
}

#[test]
fn a_package_that_would_build_something_else_is_refused() {
    // In OGRE 14, an image's options hold for a later unit that gets it through an alias.
    let script = showing("material First", "a.ppm gamma")
        + "material Second { set_texture_alias Skin a.ppm\n\
           technique { pass { texture_unit Skin { } } } }";
    let project = || group(&[("a.material", &script), ("a.ppm", IMAGE)]);
    assert_eq!(errors(project(), "Second"), ["a.material:2 changed-result"]);
    assert!(project().build().pack(["First", "Second"]).is_ok());
}

#[test]
fn a_choice_between_namesakes_is_told() {
    let project = group(&[
        ("a.material", &("material A { }\n".to_owned() + &showing("material A", "a.ppm"))),
        ("one/a.ppm", IMAGE),
        ("two/a.ppm", "P6 1 1 255 bgr"),
    ]);
    let package = project.build().pack(["A"]).unwrap();
    let codes = Vec::from_iter(package.diagnostics().iter().map(|warning| warning.code()));
    assert_eq!(codes, ["duplicate-definition", "ambiguous-file"]);
    assert_eq!(texts(&package)["a.ppm"], IMAGE);
}

#[test]
fn a_datablock_in_json_brings_its_file() {
    let json = r#"{"pbs": {"Hill": {"diffuse": {"texture": "grass.ppm"}}}}"#;
    let project = group(&[("a.material.json", json), ("grass.ppm", IMAGE), ("spare.ppm", IMAGE)]);
    let package = project.dialect(Dialect::Next).build().pack(["Hill"]).unwrap();
    assert_eq!(names(&package), ["a.material.json", "grass.ppm"]);
}

#[test]
fn a_json_file_keeps_only_what_is_needed_of_it() {
    let json = r#"{
    "//": "Copyright the authors.",
    "samplers": {
        "Tiled": { "u": "wrap" },
        "Idle": {}
    },
    "pbs": {
        "Lawn": { "diffuse": { "texture": ["grass.ppm", "Grass"] } },
        "Spare": { "diffuse": { "texture": "spare.ppm", "sampler": "Idle" } },
        "Hill": { "diffuse": { "texture": "Grass", "sampler": "Tiled" } }
    },
    "compute": { "Idle": {} }
}
"#;
    let terrain = r#"{ "Terra": { "Cliff": { "detail0": { "diffuse_map": "rock.ppm" } } } }"#;
    let images = ["grass.ppm", "rock.ppm", "spare.ppm"].map(|name| (name, IMAGE));
    let scripts = [("a.material.json", json), ("land/a.material.json", terrain)];
    let project = group(&[&scripts[..], &images].concat()).dialect(Dialect::Next).build();
    let package = project.pack(["Hill", "Cliff"]).unwrap();
    assert_eq!(names(&package), ["a-2.material.json", "a.material.json", "grass.ppm", "rock.ppm"]);
    let needed = json.lines().filter(|line| !line.contains("Idle"));
    let expected = Vec::from_iter(needed).join("\n").replace("\"wrap\" },", "\"wrap\" }");
    assert_eq!(
        texts(&package)["a.material.json"],
        expected.replace("    },\n}", "    }\n}") + "\n"
    );
}

#[test]
fn of_a_large_hub_only_the_needed_imports_are_kept() {
    let import = |name: &str| format!("import * from \"{name}.material\"\n");
    let base = |at| (format!("b{at}.material"), format!("abstract material B{at} {{ }}\n"));
    let heir =
        |at| (format!("u{at}.material"), import("hub") + &format!("material U{at} : B{at} {{ }}"));
    let hub = ("hub.material".to_owned(), (0..20).map(|at| import(&format!("b{at}"))).collect());
    let files = Vec::from_iter((0..20).map(base).chain((0..20).map(heir)).chain([hub]));
    let files = Vec::from_iter(files.iter().map(|(name, text)| (&**name, &**text)));
    let package = group(&files).build().pack(["U3", "U7"]).unwrap();
    assert_eq!(
        names(&package),
        ["b3.material", "b7.material", "hub.material", "u3.material", "u7.material"]
    );
    assert_eq!(texts(&package)["hub.material"], import("b3") + &import("b7"));
}

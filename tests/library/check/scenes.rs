//! The names in DotScene files.

use ogre_script::{Compiler, CompilerBuilder};
use pretty_assertions::assert_eq;

use crate::mesh::Mesh;
use crate::{NONE, binary_group, faults, revised, told};

const SCENE: &str = r#"<?xml version="1.0"?><scene formatVersion="1.1">
<environment><skyBox material="Sky"/><skyDome material="Unused"/></environment>
<nodes><node><node><entity meshFile="well.mesh" material='Salt &amp; Stone'/></node>
<particleSystem file="Spray"></particleSystem><!-- <entity meshFile="old.mesh"/> -->
<entity meshFile="Prefab_Cube" material=""/><userData><plane material="Own"/></userData>
</node></nodes></scene>"#;

const SCRIPT: &str = "material Sky { }\nmaterial \"Salt & Stone\" { }\nparticle_system Spray { }";

fn project(scene: &[u8]) -> CompilerBuilder {
    let mesh = Mesh::new(&["BaseWhite"]).bytes();
    binary_group(&[("a.scene", scene), ("a.material", SCRIPT.as_bytes()), ("well.mesh", &mesh)])
}

fn compiler(scene: &str) -> Compiler {
    project(scene.as_bytes()).build()
}

#[test]
fn what_a_scene_lacks_is_an_error_at_its_line() {
    assert_eq!(told(&compiler(SCENE).check()), NONE);
    let checked = binary_group(&[("a.scene", SCENE.as_bytes())]).build().check();
    let found = checked.diagnostics().iter();
    let found = found.map(|fault| (fault.is_error(), fault.span().line(), fault.message()));
    assert_eq!(
        Vec::from_iter(found),
        [
            (true, 2, "there is no material called `Sky`"),
            (true, 3, "cannot find the mesh `well.mesh`"),
            (true, 3, "there is no material called `Salt & Stone`"),
            (true, 4, "there is no particle_system called `Spray`"),
        ]
    );
    let with_dome = SCENE.replace("<skyDome", "<skyDome active=\"true\"");
    assert!(told(&compiler(&with_dome).check())[0].contains("`Unused`"));
}

#[test]
fn a_scene_needs_what_it_names() {
    let needed = compiler(SCENE).compile().dependencies_of("a.scene").unwrap();
    let needed = needed
        .iter()
        .map(|dependency| format!("{} {}", dependency.kind().unwrap(), dependency.name()));
    assert_eq!(
        Vec::from_iter(needed),
        [
            "material Salt & Stone",
            "material Sky",
            "particle_system Spray",
            "script a.material",
            "mesh well.mesh",
            "scene a.scene",
        ]
    );
}

#[test]
fn renaming_changes_only_the_value_in_the_scene() {
    for (kind, old, new, written, rewritten) in [
        ("material", "Salt & Stone", "Bob's <&>", "Salt &amp; Stone", "Bob&apos;s &lt;&amp;>"),
        ("particle_system", "Spray", "Mist", "Spray", "Mist"),
    ] {
        let plan = compiler(SCENE).rename(kind.parse().unwrap(), old, new).unwrap();
        assert_eq!(revised(&plan, "a.scene", ""), SCENE.replace(written, rewritten));
        assert_eq!(crate::messages(&plan), NONE);
    }
}

#[test]
fn a_broken_scene_is_one_error_and_stops_a_renaming() {
    for broken in [&SCENE[..SCENE.len() - 8], "<scene><nodes></scene>", "<scene a=b/>"] {
        assert_eq!(faults(compiler(broken).check().diagnostics()), ["error unusable-scene 1"]);
        let refusal = compiler(broken).rename("material".parse().unwrap(), "Sky", "Dusk");
        assert!(refusal.unwrap_err().to_string().contains("allow unusable-scene"));
    }
    let unversioned = compiler(&SCENE.replace("formatVersion", "id")).check();
    assert_eq!(faults(unversioned.diagnostics()), ["warning unusable-scene 1"]);
}

#[test]
fn the_files_of_other_tools_are_passed_over() {
    for other in [&b"{ \"nodes\": [] }"[..], b"<level><a></level>", b"\0\x01<\xff"] {
        assert_eq!(told(&project(other).build().check()), NONE);
    }
}

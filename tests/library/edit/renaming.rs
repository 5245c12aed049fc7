//! Renaming definitions, variables and images.

use ogre_script::loader::Memory;
use ogre_script::mend::{RenameError, Revision};
use pretty_assertions::assert_eq;

use crate::mesh::{Mesh, VERSIONS};
use crate::{IMAGE, binary_group, group, in_pass, in_unit, messages, revised};

fn rename(
    files: &[(&str, &str)],
    kind: &str,
    old: &str,
    new: &str,
) -> Result<Revision, RenameError> {
    group(files).build().rename(kind.parse().unwrap(), old, new)
}

/// Each `@` in the files stands for the name.
#[track_caller]
fn assert_renames(kind: &str, files: &[(&str, &str)]) {
    let old: Vec<_> = files.iter().map(|(name, text)| (*name, text.replace('@', "Old"))).collect();
    let borrowed: Vec<_> = old.iter().map(|(name, text)| (*name, text.as_str())).collect();
    let revision = rename(&borrowed, kind, "Old", "Newer").unwrap();
    for ((name, text), (_, before)) in files.iter().zip(&old) {
        assert_eq!(revised(&revision, name, before), text.replace('@', "Newer"));
    }
}

#[test]
fn a_material_is_renamed_in_every_kind_of_use_and_nothing_else_is() {
    assert_renames(
        "material",
        &[
            ("a.material", "// Old\nmaterial @ { technique Old { scheme Old } }"),
            (
                "b.material",
                "import @ from \"a.material\"\nmaterial B : @ { technique { \
             shadow_caster_material \"@\" } }",
            ),
            (
                "c.particle",
                "abstract particle_system P { set $m @\nmaterial $m \
             }\nparticle_system Old : P { set $m \"@\" }",
            ),
            (
                "d.compositor",
                "compositor Old { technique { target_output { pass \
             render_quad { material @ } } } }",
            ),
            ("e.overlay", "overlay_element E BorderPanel { material @\nborder_material @ }"),
        ],
    );
}

#[test]
fn each_other_kind_is_renamed() {
    let user = in_pass("vertex_program_ref @ { }");
    let programs = "vertex_program @ glsl { source Old }\nvertex_program U unified { delegate @ }
        vertex_program A glsl { source a\nattach U @ }";
    assert_renames("program", &[("a.program", programs), ("a.material", &user)]);
    assert_renames(
        "sampler",
        &[("a.material", &format!("sampler @ {{ }}\n{}", in_unit("sampler_ref @")))],
    );
    assert_renames(
        "font",
        &[("a.fontdef", "font @ { }"), ("a.overlay", "overlay_element T TextArea { font_name @ }")],
    );
    assert_renames(
        "compositor",
        &[(
            "a.compositor",
            "compositor @ { }\ncompositor B { technique { \
         texture_ref t @ t } }",
        )],
    );
    let elements = "overlay_element @ Panel { overlay_element Kid Panel { } }
        overlay O { container Panel(Top) : @ { } }";
    assert_renames("overlay_element", &[("a.overlay", elements)]);
    assert_renames(
        "overlay_element",
        &[("a.overlay", &elements.replace('@', "T").replace("Top", "@"))],
    );
    assert_renames(
        "variable",
        &[("a.material", &in_pass("set $@ 1\nset $c \"$@ 0 $@\"\ndiffuse $c\nambient $@ 0 0"))],
    );
}

#[test]
fn a_name_that_needs_quotes_gets_them_even_inside_a_value() {
    let old = in_unit(
        "set $a a.png\nset $b \"a.png gamma\"\ntexture $a \
         gamma\ntexture $b\ntexture a.png gamma",
    );
    let new = in_unit(
        "set $a \"\\\"a b.png\\\"\"\nset $b \"\\\"a b.png\\\" gamma\"\ntexture $a \
         gamma\ntexture $b\ntexture \"a b.png\" gamma",
    );
    let revision = rename(&[("a.material", &old)], "texture", "a.png", "a b.png").unwrap();
    assert_eq!(revised(&revision, "a.material", ""), new);
}

#[test]
fn a_star_switches_frames_and_faces_and_missing_files_are_named() {
    let script = in_pass(
        "texture_unit { anim_texture f.png 2 1 }\ntexture_unit { cubic_texture sky.png \
         separateUV }\ntexture_unit { texture a.png }",
    );
    let files = [
        ("a.material", script.as_str()),
        ("a.dds", IMAGE),
        ("main.cpp", "load(\"a.png\"); // tall_a.png"),
    ];
    let revision = rename(&files, "texture", "*.png", "*.dds").unwrap();
    assert_eq!(revised(&revision, "a.material", ""), script.replace(".png", ".dds"));
    assert_eq!(revision.files().len(), 1);
    assert_eq!(
        messages(&revision),
        [
            "missing-file: there is no file called `f_0.dds` yet",
            "missing-file: there is no file called `f_1.dds` yet",
            "missing-file: there is no file called `sky.dds` yet",
            "old-name: `a.png` also appears here, and was not changed",
        ]
    );
}

#[test]
fn a_renaming_that_would_do_harm_is_refused() {
    let refusal = |script: &str, kind, old, new| {
        rename(&[("a.material", script)], kind, old, new).unwrap_err().to_string()
    };
    let two = "material A { }\nabstract material B { set $x 1\nset $y 2 }";
    assert_eq!(refusal(two, "material", "A", "B"), "another material is already called `B`");
    assert_eq!(
        refusal(two, "material", "A", "BaseWhite"),
        "another material is already called `BaseWhite`"
    );
    assert_eq!(refusal(two, "variable", "$x", "y"), "another variable is already called `y`");
    assert_eq!(refusal(two, "material", "C", "D"), "there is no material called `C`");
    assert_eq!(refusal(two, "material", "A", "*"), "the new name has more `*` than the old name");
    assert!(
        refusal(&in_unit("anim_texture f.png 2 1"), "texture", "f_0.png", "g.png")
            .contains("an animation frame")
    );
    assert!(
        refusal("material A { }\nmaterial B : A { }", "material", "A", "A A")
            .contains("cannot find a base")
    );
    let shared = "material A { }\nmaterial B { set $n A\ntechnique { scheme \
         $n\nshadow_caster_material $n } }";
    assert!(refusal(shared, "material", "A", "Z").contains("`scheme` changed from `A` to `Z`"));

    let user = Memory::from_iter([(
        "b.material",
        "material B { technique { shadow_caster_material A } }",
    )]);
    let compiler = group(&[("a.material", "material A { }")]).include(user).build();
    assert!(
        compiler
            .rename("material".parse().unwrap(), "A", "Z")
            .unwrap_err()
            .to_string()
            .contains("`A` appears in b.material, which comes from an include path")
    );
}

#[test]
fn a_second_run_changes_nothing() {
    let done = [("a.material", "material Old/A { }")];
    assert!(rename(&done, "material", "A", "Old/A").unwrap().files().is_empty());
    assert!(rename(&done, "material", "*", "Old/*").unwrap().files().is_empty());
}

#[test]
fn a_mesh_gets_the_bytes_that_an_exporter_would_write() {
    for (version, is_big_endian) in
        VERSIONS.into_iter().flat_map(|version| [(version, false), (version, true)])
    {
        let mesh = |name, image: &str| {
            let aliases = vec![("Skin".to_owned(), image.to_owned())];
            Mesh { version, is_big_endian, aliases, ..Mesh::new(&[name, "Other", name]) }.bytes()
        };
        let old = mesh("A", "a.png");
        let compiler = binary_group(&[("a.material", b"material A { }"), ("a.mesh", &old)]).build();
        let renamed = |kind: &str, old, new| {
            let revision = compiler.rename(kind.parse().unwrap(), old, new).unwrap();
            revision.files().last().unwrap().after().to_vec()
        };
        assert_eq!(renamed("material", "A", "Far longer"), mesh("Far longer", "a.png"));
        assert_eq!(renamed("texture", "*.png", "*.jpeg"), mesh("A", "a.jpeg"));
    }
}

#[cfg(feature = "mesh-xml")]
#[test]
fn the_source_of_a_mesh_keeps_its_layout() {
    let mesh = |name| {
        format!(
            "<mesh>\r\n<!-- A --><submeshes><submesh \
         material='{name}' /></submeshes></mesh>"
        )
    };
    let revision = rename(
        &[("a.material", "material A { }"), ("a.mesh.xml", &mesh("A"))],
        "material",
        "A",
        "R&D",
    );
    assert_eq!(revised(&revision.unwrap(), "a.mesh.xml", ""), mesh("R&amp;D"));
}

#[test]
fn an_image_that_keeps_its_name_in_the_scripts_keeps_it_in_the_meshes() {
    let script = in_unit("set $t a.png\ntexture $t\ntexture_alias $t");
    let aliases = vec![("Skin".to_owned(), "a.png".to_owned())];
    let mesh = Mesh { aliases, ..Mesh::new(&["M"]) }.bytes();
    let compiler = binary_group(&[("a.material", script.as_bytes()), ("a.mesh", &mesh)]).build();
    let revision = compiler.rename("texture".parse().unwrap(), "a.png", "b.png").unwrap();
    assert!(revision.diagnostics().iter().any(|fault| fault.code() == "refused-edit"));
    assert!(revision.files().is_empty(), "{revision:?}");
}

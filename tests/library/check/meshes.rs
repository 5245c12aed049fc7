//! The names in meshes, and meshes that OGRE cannot load.

use ogre_script::loader::Memory;
use ogre_script::{Compilation, Compiler, Dialect};
use pretty_assertions::assert_eq;

use crate::mesh::{Mesh, VERSIONS};
use crate::{NONE, PNG, binary_group, faults, told};

const SCRIPT: &[u8] = b"material Cart/Body { technique { pass { texture_unit Paint {
    texture cart.png
} } } }
material Cart/Wheels { }";

fn check(mesh: &[u8]) -> Compilation {
    check_in(Dialect::V14, "cart.mesh", mesh)
}

fn check_in(dialect: Dialect, name: &str, mesh: &[u8]) -> Compilation {
    let files = [("a.material", SCRIPT), ("cart.png", PNG), (name, mesh)];
    binary_group(&files).dialect(dialect).build().check()
}

fn messages(checked: &Compilation) -> Vec<&str> {
    checked.diagnostics().iter().map(|fault| fault.message()).collect()
}

fn faulty() -> Mesh {
    Mesh {
        skeleton: Some("cart.skeleton".into()),
        lod_meshes: vec!["cart.mesh".into(), "far.mesh".into()],
        ..Mesh::new(&["Cart/Body", "Cart/Wheel", "", "BaseWhite", "Cart/Wheel"])
    }
}

const OLD: &str =
    "this mesh is in an old format, which causes a warning each time OGRE loads such a mesh";

const FAULTS: [&str; 3] = [
    "cannot find the skeleton `cart.skeleton`",
    "cannot find the mesh `far.mesh`",
    "there is no material called `Cart/Wheel`",
];

#[test]
fn names_are_read_in_every_format_and_byte_order_whatever_the_lengths_say() {
    for version in VERSIONS {
        for (is_big_endian, length_error) in [(false, 0), (true, 0), (false, 77), (true, !3)] {
            let mesh = Mesh { version, is_big_endian, length_error, ..faulty() };
            let old = Vec::from_iter((version != "1.100").then_some(OLD));
            assert_eq!(messages(&check(&mesh.bytes())), [&old, &FAULTS[..]].concat(), "{mesh:?}");
            let sound = Mesh { version, is_big_endian, length_error, ..Mesh::new(&["Cart/Body"]) };
            assert_eq!(messages(&check(&sound.bytes())), old, "{sound:?}");
        }
    }
}

#[test]
fn a_material_that_many_meshes_lack_is_one_error_with_the_nearest_name() {
    let mesh = Mesh::new(&["Cart/Wheel"]).bytes();
    let mut files: Memory = (0..300).map(|index| (format!("{index:03}.mesh"), &mesh[..])).collect();
    files.insert("a.material", "material Cart/Wheels { }");
    let checked = Compiler::builder().loader(files).build().check();
    assert_eq!(
        told(&checked),
        ["000.mesh:1 undefined-reference: there is no material called `Cart/Wheel`; \
          did you mean `Cart/Wheels`?"]
    );
    let others = checked.diagnostics()[0].related();
    assert_eq!((others.len(), others[298].span().source().name()), (299, "299.mesh"));
}

#[test]
fn a_mesh_that_is_cut_anywhere_gets_one_error() {
    for version in VERSIONS {
        let bytes = Mesh { version, ..faulty() }.bytes();
        for length in 0..bytes.len() {
            let checked = check(&bytes[..length]);
            assert_eq!(faults(checked.diagnostics()), ["error unusable-mesh 1"], "{length}");
        }
    }
}

#[test]
fn what_is_no_loadable_mesh_is_named_for_what_it_is() {
    let reason = |bytes: &[u8]| messages(&check(bytes)).concat().replace("OGRE 14 cannot load", "");
    let in_format = |version| reason(&Mesh { version, ..faulty() }.bytes());
    assert!(in_format("1.00").contains("the format `[MeshSerializer_v1.00]`"));
    assert!(told(&check(b"\0\x10[MeshSerializer_v2.1 R2]\n"))[0].contains("Ogre-Next"));
    assert!(reason(b"version https://git-lfs.github.com/spec/v1\n").contains("Git LFS"));
    assert!(reason(b"MeshVersionFormatted 1\n").contains("not in OGRE's format"));
    // A count of four thousand million indices allocates nothing.
    let huge =
        b"\0\x10[MeshSerializer_v1.8]\n\0\x30\0\0\0\0\0\0\x40\0\0\0\0M\n\0\xff\xff\xff\xff\x01";
    assert!(reason(huge).contains("truncated"));
}

#[test]
fn aliases_apply_only_in_1_10() {
    let aliases = vec![("Paint".into(), "red.png".into()), ("Other".into(), "blue.png".into())];
    let mesh = Mesh { aliases, ..Mesh::new(&["Cart/Body"]) }.bytes();
    assert_eq!(
        messages(&check(&mesh)),
        ["OGRE 14 ignores a mesh's texture aliases, such as `Paint`"]
    );
    let in_1_10 = check_in(Dialect::V1_10, "cart.mesh", &mesh);
    assert_eq!(messages(&in_1_10), ["cannot find the texture `red.png`"]);
}

#[test]
fn names_that_are_made_at_run_time_and_included_meshes_are_not_reported() {
    let mesh = faulty().bytes();
    let excused = binary_group(&[("cart.mesh", &mesh)]).allow_missing("Cart/*");
    let excused = excused.allow_missing("*.skeleton").allow_missing("far.*");
    assert_eq!(told(&excused.build().check()), NONE);
    let included = Compiler::builder().include(Memory::from_iter([("cart.mesh", mesh)]));
    assert_eq!(told(&included.build().check()), NONE);
}

#[test]
fn compiling_opens_no_mesh() {
    assert_eq!(told(&binary_group(&[("cart.mesh", b"")]).build().compile()), NONE);
}

#[test]
fn a_mesh_needs_its_materials_its_skeleton_and_what_they_need() {
    let far = Mesh::new(&["Cart/Wheels"]).bytes();
    let files = [
        ("a.material", SCRIPT),
        ("cart.png", PNG),
        ("cart.mesh", &faulty().bytes()),
        ("far.mesh", &far),
    ];
    let needed = binary_group(&files).build().compile().dependencies_of("cart.mesh").unwrap();
    let needed: Vec<_> = needed
        .iter()
        .map(|dependency| {
            format!(
                "{} {} {}",
                dependency.kind().unwrap(),
                dependency.name(),
                dependency.file().unwrap_or("-")
            )
        })
        .collect();
    assert_eq!(
        needed,
        [
            "material Cart/Body a.material",
            "material Cart/Wheel -",
            "material Cart/Wheels a.material",
            "texture cart.png cart.png",
            "script a.material a.material",
            "mesh cart.mesh cart.mesh",
            "mesh far.mesh far.mesh",
            "skeleton cart.skeleton -",
        ]
    );
}

#[cfg(feature = "zip")]
#[test]
fn meshes_are_read_in_folders_and_in_zips() {
    use std::io::Write;

    let root = crate::folder(&[("a.material", "material Cart/Body { }")]);
    let mesh = Mesh { vertices: 50_000, ..faulty() }.bytes();
    std::fs::write(root.path().join("cart.mesh"), &mesh).unwrap();
    assert_eq!(messages(&Compiler::open(root.path()).unwrap().check()), FAULTS);

    let path = root.path().join("mod.zip");
    let mut archive = zip::ZipWriter::new(std::fs::File::create(&path).unwrap());
    for (name, bytes) in [("a.material", &b"material Cart/Body { }"[..]), ("cart.mesh", &mesh)] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap();
    assert_eq!(messages(&Compiler::open(path).unwrap().check()), FAULTS);
}

#[cfg(feature = "mesh-xml")]
#[test]
fn a_mesh_in_xml_has_the_same_names_however_it_is_saved() {
    let xml = r#"<?xml version="1.0"?>
        <mesh><!-- <submesh material="Old"/> -->
          <submeshes><submesh material="Cart&#47;Body"/><submesh material='Cart/Wheel'></submesh>
          </submeshes>
          <skeletonlink name="cart.skeleton"/>
          <levelofdetail><lodmanual meshname="cart.mesh"/><lodmanual meshname="far.mesh"/>
          </levelofdetail>
        </mesh>"#;
    let check = |bytes: &[u8]| check_in(Dialect::V14, "cart.mesh.xml", bytes);
    let marked = format!("\u{feff}{}", xml.replace('\n', "\r\n"));
    let utf16: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [xml.as_bytes(), marked.as_bytes(), &utf16] {
        assert_eq!(messages(&check(saved)), FAULTS);
    }
    for broken in [&xml[..xml.len() - 9], "<skeleton/>", "<mesh><a></b></mesh>", ""] {
        assert_eq!(faults(check(broken.as_bytes()).diagnostics()), ["warning unusable-mesh 1"]);
    }
}

#[test]
fn a_skeleton_brings_those_that_it_takes_animations_from() {
    let bone = [&b"\0\x20\x30\0\0\0root\n"[..], &[0; 42]].concat();
    let link = b"\0\x50\0\0\0\0walk.skeleton\n\0\0\0\0";
    let skeleton = [&b"\0\x10[Serializer_v1.80]\n"[..], &bone, link].concat();
    let mesh = Mesh { skeleton: Some("a.skeleton".into()), ..Mesh::new(&["BaseWhite"]) }.bytes();
    let checked = binary_group(&[("a.mesh", &mesh), ("a.skeleton", &skeleton)]).build().check();
    assert_eq!(messages(&checked), ["cannot find the skeleton `walk.skeleton`"]);
    let needed = checked.dependencies_of("a.mesh").unwrap();
    assert!(needed.iter().any(|dependency| dependency.name() == "walk.skeleton"));
}

#[test]
fn a_loader_gets_each_submeshs_material_in_order() {
    let compiled = ogre_script::Compiler::open("examples/harbour").unwrap().compile();
    let mesh = ogre_script::pipeline::Mesh::read(compiled.file("jetty.mesh").unwrap()).unwrap();
    let surfaces = mesh.materials().map(|name| compiled.surface(name).unwrap());
    let images = Vec::from_iter(surfaces.flat_map(|surface| surface.maps()).map(|map| map.image));
    assert_eq!(images, ["planks.png", "net.png"]);
}

#[test]
fn all_old_meshes_are_one_warning() {
    let [oldest, old, new] = ["1.20", "1.8", "1.100"]
        .map(|version| Mesh { version, ..Mesh::new(&["BaseWhite"]) }.bytes());
    let files = [("a.mesh", &new[..]), ("b.mesh", &oldest), ("c.mesh", &old), ("d.mesh", &old)];
    let checked = binary_group(&files).build().check();
    let [fault] = checked.diagnostics() else { panic!("{checked:?}") };
    assert!(told(&checked)[0].starts_with("b.mesh:1 deprecated: this mesh and 2 others are"));
    let others = fault.related().iter().map(|related| related.span().source().name());
    assert_eq!(Vec::from_iter(others), ["c.mesh", "d.mesh"]);
}

#[test]
fn a_mesh_that_ogre_reads_only_in_part_is_loaded_and_may_have_more_names() {
    let whole = Mesh::new(&["Cart/Lamp"]).bytes();
    let (body, bounds) = whole.split_at(whole.len() - 34);
    let unknown = b"\x21\x43\x08\0\0\0ab";
    let checked = check(&[body, unknown, bounds].concat());
    assert_eq!(
        faults(checked.diagnostics()),
        ["warning flawed-mesh 1", "error undefined-reference 1"]
    );
    assert_eq!(checked.dependencies().gaps().count(), 1);
    let after_bounds = check(&[body, bounds, unknown].concat());
    assert_eq!(faults(after_bounds.diagnostics()), ["error undefined-reference 1"]);
}

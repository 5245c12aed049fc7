//! The formats of mesh that only Ogre-Next reads.

use ogre_script::{Compiler, Dialect};
use pretty_assertions::assert_eq;

use super::checking::said;
use crate::binary_group;

fn chunk(id: u16, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [&id.to_le_bytes()[..], &(body.len() as u32 + 6).to_le_bytes(), &body].concat()
}

const POSITION: u8 = 1;
const COORDINATES: u8 = 7;

fn mesh(version: &str, materials: &[&str]) -> Vec<u8> {
    mesh_of(POSITION, version, materials)
}

/// One triangle for each material, twice over if the format can have a copy for shadows. Its
/// vertices have the one `element`.
fn mesh_of(element: u8, version: &str, materials: &[&str]) -> Vec<u8> {
    let (three, indices) = (3_u32.to_le_bytes(), [0; 7]);
    let buffer = chunk(0x4332, &[&[0, 12], &[0; 36]]);
    let vertices = chunk(0x4330, &[&three, &[1], &chunk(0x4331, &[&[1, 2, element]]), &buffer]);
    let level = chunk(0x4300, &[&three, &indices, &vertices, &chunk(0x4310, &[&[4, 0]])]);
    let declaration = chunk(0x5100, &[&chunk(0x5110, &[&[0, 0, 2, 0, element, 0, 0, 0, 0, 0]])]);
    let old_vertices = chunk(
        0x5000,
        &[&three, &declaration, &chunk(0x5200, &[&[0, 0, 12, 0], &chunk(0x5210, &[&[0; 36]])])],
    );
    let (start, geometry): (&[u8], _) = match version {
        "2.1 R2" => (b"distance\n\x02", [&[1, 9, 0, 1][..], &level, &level].concat()),
        "2.1 R1" => (b"distance\n\x02", [&[1][..], &level, &level].concat()),
        "2.1" => (b"\0distance\n", [&[1][..], &level].concat()),
        _ => (
            b"\x02",
            [&[0][..], &three, &indices, &three, &indices, &old_vertices, &old_vertices].concat(),
        ),
    };
    let submeshes =
        materials.iter().map(|name| chunk(0x4000, &[name.as_bytes(), b"\n", &geometry]));
    let body = chunk(
        0x3000,
        &[start, &submeshes.collect::<Vec<_>>().concat(), &chunk(0x9000, &[&[0; 28]])],
    );
    [format!("\0\x10[MeshSerializer_v{version}]\n").as_bytes(), &body].concat()
}

const VERSIONS: [&str; 4] = ["2.1 R2", "2.1 R1", "2.1", "2.1 R0 LEGACYV1"];

fn with(mesh: &[u8], dialect: Dialect) -> Compiler {
    binary_group(&[("a.material", b"hlms Hull pbs { }"), ("a.mesh", mesh)]).dialect(dialect).build()
}

#[test]
fn a_meshs_datablocks_are_checked_in_each_format() {
    for version in VERSIONS {
        let bytes = mesh(version, &["Hull", "Sail"]);
        assert_eq!(
            said(&with(&bytes, Dialect::Next).check()),
            ["a.mesh:1:1 there is no material called `Sail`"]
        );
        let cut = with(&bytes[..bytes.len() / 2], Dialect::Next).check();
        assert_eq!(said(&cut), ["a.mesh:1:1 Ogre-Next cannot load this mesh: it is truncated"]);
        let in_14 = with(&bytes, Dialect::V14).check();
        assert!(
            in_14.diagnostics().iter().any(|fault| fault.code() == "unusable-mesh"),
            "{version}"
        );
    }
}

#[test]
fn a_datablock_is_renamed_in_each_format() {
    for version in VERSIONS {
        let compiler = with(&mesh(version, &["Hull", "Hull"]), Dialect::Next);
        let revision = compiler.rename("datablock".parse().unwrap(), "Hull", "Ship/Hull").unwrap();
        let file = revision.files().iter().find(|file| file.name() == "a.mesh").unwrap();
        assert_eq!(file.after(), mesh(version, &["Ship/Hull", "Ship/Hull"]));
    }
}

/// What is said of a mesh whose datablock `Hull` has a normal map, and whose `Sail` has none.
fn about_normal_maps(name: &str, mesh: &[u8]) -> Vec<String> {
    let json = br#"{ "pbs": { "Hull": { "normal": { "texture": "dents.png" } }, "Sail": {} } }"#;
    let files = [("a.material.json", &json[..]), (name, mesh)];
    let mut messages = said(&binary_group(&files).dialect(Dialect::Next).build().check());
    messages.retain(|message| message.contains("coordinates"));
    messages
}

#[test]
fn a_normal_map_needs_texture_coordinates_in_each_format() {
    for version in VERSIONS {
        assert_eq!(
            about_normal_maps("a.mesh", &mesh(version, &["Hull", "Sail", "Hull"])),
            ["a.mesh:1:1 `a.mesh` has no texture coordinates for the normal map of `Hull`, so \
                Ogre-Next rejects that datablock"]
        );
        assert_eq!(about_normal_maps("a.mesh", &mesh_of(COORDINATES, version, &["Hull"])), [""; 0]);
    }
}

#[test]
fn a_submesh_has_the_coordinates_of_the_vertices_that_it_uses() {
    let mapped = "<vertexbuffer><vertex><texcoord u='0' v='0'/></vertex></vertexbuffer>";
    let count = |shared: &str, own: Option<&str>| {
        let own = own.map_or(String::new(), |own| format!("<geometry>{own}</geometry>"));
        let submeshes = format!(
            "<submeshes><submesh material='Hull'>{own}</submesh>\
             <submesh material='Sail'><geometry>{mapped}</geometry></submesh></submeshes>"
        );
        let mesh = format!("<mesh>{submeshes}<sharedgeometry>{shared}</sharedgeometry></mesh>");
        about_normal_maps("a.mesh.xml", mesh.as_bytes()).len()
    };
    assert_eq!([count(mapped, None), count("", Some(mapped))], [0, 0]);
    assert_eq!([count("", None), count(mapped, Some(""))], [1, 1]);
}

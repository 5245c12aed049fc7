//! The geometry of binary meshes, and the bones of skeletons.

use ogre_script::Limits;
use ogre_script::geometry::{Geometry, Skeleton, Topology, Vertices};

use crate::binary_group;
use crate::mesh::{Mesh, VERSIONS};

fn read(bytes: &[u8]) -> Result<Geometry, String> {
    let compiled = binary_group(&[("a.mesh", bytes)]).build().compile();
    Geometry::read(compiled.file("a.mesh").unwrap()).map_err(|error| error.to_string())
}

/// No reader trusts the length, so it is left at 0.
fn chunk(id: u16, parts: &[&[u8]]) -> Vec<u8> {
    [&id.to_le_bytes()[..], &[0; 4], &parts.concat()].concat()
}

fn file(version: &str, parts: &[&[u8]]) -> Vec<u8> {
    let header = format!("\0\x10[MeshSerializer_v{version}]\n");
    [header.into_bytes(), chunk(0x3000, parts), chunk(0x9000, &[&[0; 28]])].concat()
}

fn shorts<const N: usize>(numbers: [u16; N]) -> Vec<u8> {
    numbers.map(u16::to_le_bytes).concat()
}

fn floats<const N: usize>(numbers: [f32; N]) -> Vec<u8> {
    numbers.map(f32::to_le_bytes).concat()
}

/// A mesh that claims so many shared vertices, each with a position and one more element.
fn with_element(version: &str, count: u32, [kind, meaning]: [u16; 2], value: &[u8]) -> Vec<u8> {
    let elements = [[0, 2, 1, 0, 0], [0, kind, meaning, 12, 0]];
    let elements = elements.map(|element| chunk(0x5110, &[&shorts(element)])).concat();
    let data = chunk(0x5210, &[&floats([1.0, 2.0, 3.0]), value]);
    let buffer = chunk(0x5200, &[&shorts([0, 12 + value.len() as u16]), &data]);
    let vertices = chunk(0x5000, &[&count.to_le_bytes(), &chunk(0x5100, &[&elements]), &buffer]);
    file(version, &[&[0], &vertices])
}

fn vertex(version: &str, element: [u16; 2], value: &[u8]) -> Vertices {
    read(&with_element(version, 1, element, value)).unwrap().vertex_sets.remove(0)
}

#[test]
fn every_format_is_read_in_either_byte_order() {
    for (version, is_big_endian) in VERSIONS.into_iter().flat_map(|one| [(one, false), (one, true)])
    {
        let mesh = Mesh { version, is_big_endian, ..Mesh::new(&["A", "B"]) };
        let geometry = read(&mesh.bytes()).unwrap();
        let [first, second] = &geometry.submeshes[..] else { panic!("{geometry:?}") };
        assert_eq!((first.name.as_deref(), &*second.material), (Some("first"), "B"));
        assert_eq!(
            (&second.indices[..], second.topology),
            (&[0, 1, 2][..], Topology::TriangleList)
        );
        let vertices = &geometry.vertex_sets[second.vertex_set];
        assert_eq!((vertices.positions.len(), vertices.weights[2].vertex), (3, 2), "{version}");
        assert!(geometry.lost.contains(&"levels of detail"));
    }
}

#[test]
fn each_type_of_element_is_unpacked() {
    assert_eq!(vertex("1.8", [10, 5], &[255, 0, 0, 51]).colours, [[0.0, 0.0, 1.0, 0.2]]);
    assert_eq!(vertex("1.8", [11, 5], &[255, 0, 0, 51]).colours, [[1.0, 0.0, 0.0, 0.2]]);
    assert_eq!(vertex("1.8", [0, 7], &floats([0.5])).uv_sets, [[[0.5, 0.0]]]);
    assert_eq!(vertex("1.8", [6, 7], &shorts([7, 0xffff])).uv_sets, [[[7.0, -1.0]]]);
    assert_eq!(vertex("1.100", [33, 7], &shorts([0, 0xffff])).uv_sets, [[[0.0, 1.0]]]);
    assert_eq!(vertex("1.100", [37, 7], &shorts([0x3800, 0xc000])).uv_sets, [[[0.5, -2.0]]]);
    assert_eq!(vertex("1.8", [2, 9], &floats([0.0, 1.0, 0.0])).tangents, [[0.0, 1.0, 0.0, 1.0]]);
    let ten_bits = (511_u32 << 10 | 513 << 20).to_le_bytes();
    assert_eq!(vertex("1.100", [35, 4], &ten_bits).normals, [[0.0, 1.0, -1.0]]);
    // Ogre-Next has half floats under that number.
    let halves = shorts([0x3800, 0xc000]);
    assert_eq!(vertex("2.1 R0 LEGACYV1", [35, 7], &halves).uv_sets, [[[0.5, -2.0]]]);
}

#[test]
fn the_oldest_format_has_v_from_the_bottom() {
    let uvs = chunk(0x5300, &[&shorts([2]), &floats([0.5, 0.25])]);
    let vertices = chunk(0x5000, &[&[1, 0, 0, 0], &floats([1.0, 2.0, 3.0]), &uvs]);
    for (version, v) in [("1.10", 0.75), ("1.20", 0.25)] {
        let geometry = read(&file(version, &[&[0], &vertices])).unwrap();
        assert_eq!(geometry.vertex_sets[0].uv_sets, [[[0.5, v]]]);
    }
}

#[test]
fn ogre_nexts_vertices_hold_their_weights_and_a_rotation_for_the_normal() {
    let declaration = chunk(0x4331, &[&[4, 36, 1, 32, 4, 9, 3, 1, 2]]);
    let (position, rotation) = (shorts([0x3c00, 0, 0, 0x3c00]), shorts([0, 0, 0, 0x8001]));
    let buffer =
        chunk(0x4332, &[&[0, 28], &position, &rotation, &[1, 0, 0, 0], &floats([1.0, 0.0])]);
    let vertices = chunk(0x4330, &[&[1, 0, 0, 0, 1], &declaration, &buffer]);
    let level = chunk(0x4300, &[&[0; 4], &vertices, &chunk(0x4310, &[&shorts([1])])]);
    let submesh = chunk(0x4000, &[b"M\n\x02", &shorts([5, 8]), &[1], &level]);
    let geometry = read(&file("2.1 R2", &[b"distance\n\x01", &submesh])).unwrap();
    let vertices = &geometry.vertex_sets[geometry.submeshes[0].vertex_set];
    assert_eq!(vertices.positions, [[1.0, 0.0, 0.0]]);
    assert_eq!(
        (vertices.normals[0], vertices.tangents[0]),
        ([1.0, 0.0, 0.0], [0.0, 1.0, 0.0, -1.0])
    );
    assert_eq!(Vec::from_iter(vertices.weights.iter().map(|share| share.bone)), [8]);
    assert_eq!(geometry.submeshes[0].topology, Topology::PointList);
}

#[test]
fn a_count_that_the_file_cannot_fill_is_refused() {
    let boastful = with_element("1.8", u32::MAX, [0, 7], &[0; 4]);
    assert_eq!(read(&boastful).unwrap_err(), "cannot load a.mesh: it is truncated");
}

#[test]
fn a_mesh_past_the_limit_is_refused() {
    let files = binary_group(&[("a.mesh", &Mesh::new(&["A"]).bytes())]);
    let compiled = files.limits(Limits::default().with_file_size(200)).build().compile();
    let error = Geometry::read(compiled.file("a.mesh").unwrap()).unwrap_err();
    assert!(error.to_string().contains("more than 100 bytes"), "{error}");
}

#[test]
fn bones_come_after_their_parents_and_may_not_be_their_own() {
    let read = |parents: &[[u16; 2]]| {
        let bone = |name: &[u8], handle| chunk(0x2000, &[name, &shorts([handle]), &[0; 28]]);
        let mut parts =
            vec![b"\0\x10[Serializer_v1.10]\n".to_vec(), bone(b"hand\n", 3), bone(b"arm\n", 7)];
        parts.extend(parents.iter().map(|&pair| chunk(0x3000, &[&shorts(pair)])));
        let compiled = binary_group(&[("a.skeleton", &parts.concat())]).build().compile();
        Skeleton::read(compiled.file("a.skeleton").unwrap())
    };
    let bones = read(&[[3, 7]]).unwrap().bones;
    let found = Vec::from_iter(bones.iter().map(|bone| (&*bone.name, bone.handle, bone.parent)));
    assert_eq!(found, [("arm", 7, None), ("hand", 3, Some(0))]);
    assert!(read(&[[3, 7], [7, 3]]).unwrap_err().to_string().ends_with("its own ancestor"));
}

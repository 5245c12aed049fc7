//! The readers of the files that are no scripts, on arbitrary bytes and on damaged real ones.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::mesh::{Mesh, VERSIONS};
use crate::{for_all, readers};

const NAMES: [&str; 9] =
    ["a.mesh", "a.mesh.xml", "a.skeleton", "a.scene", "a.glsl", "a.png", "a.dds", "a.tga", "a"];

const XML: &str = r#"<mesh><submeshes><submesh material="M&amp;"><textures>
    <texture alias="A" name="a.png"/></textures></submesh></submeshes>
    <skeletonlink name="s"/></mesh>"#;

const SHADER_PIECES: [&str; 30] = [
    "\n#define A(x, y) ",
    "\n#define B ",
    "\n#if ",
    "\n#ifdef ",
    "\n#elif ",
    "\n#else\n",
    "\n#endif\n",
    "\n#undef ",
    "\n#include <a.glsl>\n",
    "\n#include \"",
    " uniform ",
    "float ",
    "lowp ",
    "tint",
    "A",
    "B ",
    "x",
    "##",
    "(",
    ")",
    ",",
    ";",
    "[",
    "]",
    "{",
    "}",
    "/*",
    "\\\n",
    " defined ",
    "-9223372036854775807/0<<",
];

/// `sound`, with some bytes changed and perhaps cut short.
fn damaged(sound: impl Strategy<Value = Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    let changes = vec((any::<Index>(), any::<u8>()), 0..4);
    (sound, changes, any::<Option<Index>>()).prop_map(|(mut bytes, changes, end)| {
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        bytes.truncate(end.map_or(bytes.len(), |end| end.index(bytes.len())));
        bytes
    })
}

#[test]
fn any_bytes_are_read_as_any_kind_of_file() {
    let input = |_| (select(&NAMES[..]), vec(any::<u8>(), 0..200));
    for_all(128, input, |(name, bytes), _| readers::check(name, &bytes));
}

#[test]
fn damaged_meshes_are_read() {
    let mesh = |_| {
        damaged((select(&VERSIONS[..]), any::<bool>()).prop_map(|(version, is_big_endian)| {
            let aliases = vec![("A".to_owned(), "a.png".to_owned())];
            Mesh { version, is_big_endian, aliases, ..Mesh::new(&["M", "Lost"]) }.bytes()
        }))
    };
    for_all(256, mesh, |bytes, _| readers::check("a.mesh", &bytes));
    for_all(64, |_| damaged(Just(XML.into())), |bytes, _| readers::check("a.mesh.xml", &bytes));
}

#[test]
fn damaged_skeletons_are_read() {
    let skeleton = [
        &b"\0\x10[Serializer_v1.80]\n\0\x20\x24\0\0\0root\n"[..],
        &[0; 30],
        b"\0\x40\0\0\0\0walk\n\0\0\0\0\0\x41\0\0\0\0\0\0\x10\x41\x26\0\0\0",
        &[0; 32],
        b"\0\x50\0\0\0\0a.skeleton\n\0\0\0\0",
    ];
    let input = |_| damaged(Just(skeleton.concat()));
    for_all(128, input, |bytes, _| readers::check("a.skeleton", &bytes));
}

#[test]
#[cfg(feature = "export")]
fn damaged_models_are_exported_or_refused() {
    let folders = ["examples/harbour", "tests/fixtures/models"];
    let entries = folders.into_iter().flat_map(|folder| std::fs::read_dir(folder).unwrap());
    let mut sound =
        Vec::from_iter(entries.filter_map(|file| std::fs::read(file.ok()?.path()).ok()));
    sound.extend(VERSIONS.map(|version| Mesh { version, ..Mesh::new(&["M"]) }.bytes()));
    for_all(512, |_| damaged(select(sound.clone())), |bytes, _| crate::models::check(&bytes));
}

#[test]
fn damaged_scenes_are_read() {
    let scene = r#"<scene formatVersion="1"><environment><skyBox material="M"/></environment>
        <nodes><node><entity meshFile="é&amp;.mesh" material='N'/></node></nodes></scene>"#;
    for_all(128, |_| damaged(Just(scene.into())), |bytes, _| readers::check("a.scene", &bytes));
}

#[test]
fn damaged_images_are_read() {
    let dds = [&b"DDS \x7c"[..], &[0; 71], &[32], &[0; 51]].concat();
    let image = |_| (select(&NAMES[5..]), damaged(Just(dds.clone())));
    for_all(64, image, |(name, bytes), _| readers::check(name, &bytes));
}

#[test]
fn jumbled_shaders_are_read() {
    let pieces = |_| {
        damaged(vec(select(&SHADER_PIECES[..]), 1..40).prop_map(|pieces| pieces.concat().into()))
    };
    for_all(256, pieces, |bytes, _| readers::check("a.glsl", &bytes));
}

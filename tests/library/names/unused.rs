//! What nothing in a project names.

use ogre_script::pipeline::UnusedSearch;
use pretty_assertions::assert_eq;

use crate::mesh::Mesh;
use crate::{NONE, PNG, binary_group};

fn unused(search: UnusedSearch, files: &[(&str, &[u8])]) -> Vec<String> {
    let found = search.run(&binary_group(files).build().compile());
    found
        .list()
        .iter()
        .filter(|entry| entry.kind().is_some())
        .map(|entry| entry.name().to_owned())
        .collect()
}

/// Whether the image is listed, in a project that has one other file.
fn is_listed(image: &str, other: &str, content: impl AsRef<[u8]>) -> bool {
    let files = [(image, PNG), (other, content.as_ref())];
    unused(UnusedSearch::default(), &files).iter().any(|name| name == image)
}

#[test]
fn a_file_that_anything_names_is_not_listed() {
    let aliased = Mesh { aliases: vec![("A".into(), "a.png".into())], ..Mesh::new(&["M"]) };
    let utf16: Vec<_> = "\u{feff}image=a.png".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(!is_listed("a.png", "cart.mesh", aliased.bytes()));
    assert!(!is_listed("a.png", "a.material", "abstract texture_unit T { texture a.png }"));
    assert!(!is_listed("a.png", "a.material", "hlms M pbs { diffuse_map a.png }"));
    assert!(!is_listed("a.png", "a.material", "set $image \"a.png 2d\""));
    assert!(!is_listed("a.png", "main.cpp", r#"load("gui\\A.PNG");"#));
    assert!(!is_listed("a.png", "terrain.cfg", utf16));
    assert!(!is_listed("my map.png", "a.scene", "<image url='my%20map.png'/>"));
    assert!(!is_listed("sky_fr.png", "main.lua", "setSkyBox('sky.png')"));
    assert!(!is_listed(
        "f_1.png",
        "a.material",
        "abstract texture_unit T { anim_texture f.png 2 1 }"
    ));
}

#[test]
fn a_part_of_another_name_a_comment_or_a_sound_names_nothing() {
    assert!(is_listed("grass.png", "main.cpp", "tallgrass.png grass.pngx"));
    assert!(is_listed("a.png", "a.material", "// texture a.png"));
    assert!(is_listed("a.png", "sound.ogg", b"OggS\0a.png"));
    assert_eq!(unused(UnusedSearch::default(), &[("a.frag", b"// a.frag")]), ["a.frag"]);
    let included: [(_, &[u8]); 2] = [("a.frag", b"#include <b.glsl>"), ("b.glsl", b"")];
    assert_eq!(unused(UnusedSearch::default(), &included), ["a.frag"]);
}

#[test]
fn materials_are_listed_only_when_asked_for() {
    let script = b"material Base { }\nmaterial Heir : Base { }\nmaterial Smoke { }
        material InMesh { }\nmaterial InCode { }\nmaterial Rock { technique { pass Rock { } } }
        particle_system P { material Smoke }";
    let mesh = Mesh::new(&["InMesh", "Rock/Wet"]).bytes();
    let files: [(_, &[u8]); 3] = [
        ("a.material", script),
        ("a.mesh", &mesh),
        ("main.cpp", b"use(\"InCode\", \"heir\", \"Rock.png\");"),
    ];
    assert_eq!(unused(UnusedSearch::default(), &files), NONE);
    assert_eq!(unused(UnusedSearch::default().materials(true), &files), ["Heir", "Rock"]);
    assert_eq!(unused(UnusedSearch::default().materials(true).keep("R*"), &files), ["Heir"]);
}

#[test]
fn the_result_says_what_was_looked_at() {
    let mesh = Mesh::new(&["M"]).bytes();
    let files: [(_, &[u8]); 5] = [
        ("a.material", b""),
        ("a.mesh", &mesh),
        ("cut.mesh", &mesh[..40]),
        ("a.txt", b"a"),
        ("a.png", PNG),
    ];
    let unused = UnusedSearch::default().run(&binary_group(&files).build().compile());
    assert_eq!(
        unused.to_string(),
        "looked at 1 script, 1 mesh and 1 other file; names that are built at run time cannot be \
         detected"
    );
    let gaps = unused.list().gaps().map(|gap| gap.span().source().name());
    assert_eq!((Vec::from_iter(gaps), unused.list().iter().len()), (vec!["cut.mesh"], 0));
}

#[test]
fn a_name_is_found_through_the_escapes_of_its_format() {
    assert!(!is_listed("r&d.png", "a.scene", "<image file='r&amp;d.png'/>"));
    assert!(!is_listed("café.png", "a.json", r#""caf\u00e9.png""#));
    assert!(!is_listed("café.png", "a.html", "caf%C3%A9.png"));
    assert!(!is_listed("café.png", "a.layout", b"<image file='caf\xe9.png'/>"));
    assert!(is_listed("café.png", "a.layout", "<image file='cafe.png'/>"));
    let files: [(_, &[u8]); 2] = [("a.material", b"material A/B { }"), ("a.json", br#""A\/B""#)];
    assert_eq!(unused(UnusedSearch::default().materials(true), &files), NONE);
}

#[test]
fn an_abstract_object_that_another_file_names_is_not_listed() {
    let files: [(_, &[u8]); 2] = [
        ("a.material", b"abstract material Named { }\nabstract material Idle { }"),
        ("a.material.in", b"material M : Named { }"),
    ];
    let found = binary_group(&files).build().compile().unused();
    assert_eq!(found.iter().map(|entry| entry.name()).collect::<Vec<_>>(), ["Idle"]);
}

#[test]
fn a_group_that_is_not_selected_is_searched_too() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("resources.cfg", "[General]\nFileSystem=a\n[Level]\nFileSystem=b"),
        ("a/used.png", "\0"),
        ("a/idle.png", "\0"),
        ("b/menu.layout", "used.png"),
    ];
    for (path, text) in files {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let path = folder.path().join("resources.cfg");
    let mut config = ogre_script::loader::ResourcesConfig::open(path).unwrap();
    config.retain_groups(|group| group == "General");
    let found = ogre_script::Compiler::builder().loader(config).build().compile().unused();
    assert_eq!(found.iter().map(|entry| entry.name()).collect::<Vec<_>>(), ["idle.png"]);
}

#[test]
fn a_binary_file_is_searched_as_it_is_and_inflated() {
    use std::io::Write;
    let data = b"\0\x05a.pngR\0";
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::best());
    zlib.write_all(&data.repeat(40)).unwrap();
    let zlib = zlib.finish().unwrap();
    let across_windows = [&vec![0; (1 << 20) - 4][..], data].concat();
    let terrain = [b"\x01\0\0\0TERR\0x\x9c not yet", &zlib[..]].concat();
    for content in [&data[..], &zlib, &across_windows, &terrain] {
        assert!(!is_listed("a.png", "page.dat", content));
        assert!(is_listed("b.png", "page.dat", content));
    }
}

#[test]
fn a_gap_withholds_only_the_kinds_that_it_could_name() {
    const POINTER: &[u8] = b"version https://git-lfs.github.com/spec/v1\n";
    let all = ["Spare", "a.png", "a.frag"];
    for (name, content, listed) in [
        ("b.mesh", POINTER, &all[2..]),
        ("b.wav", POINTER, &all[..]),
        ("b.mesh", b"", &all[..]),
        ("level.dat", POINTER, &[][..]),
        ("b.material", b"material Caf\xe9 { }", &[]),
        ("b.material", b"// caf\xe9", &all[..]),
        ("b.pak", b"PK\x03\x04 cut short", &[]),
    ] {
        let files = [
            ("a.material", &b"material Spare { }"[..]),
            ("a.png", PNG),
            ("a.frag", b""),
            (name, content),
        ];
        assert_eq!(unused(UnusedSearch::default().materials(true), &files), listed, "{name}");
    }
}

#[test]
fn what_the_engine_loads_by_itself_is_never_listed() {
    let names = ["FFPLib_Fog.cg", "SampleLib_ReflectionMap.hlsl", "Sky_piece_all.metal", "Own.cg"];
    assert_eq!(unused(UnusedSearch::default(), &names.map(|name| (name, &b""[..]))), ["Own.cg"]);
}

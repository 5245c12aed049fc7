//! Skeletons that OGRE refuses, and the weights that bind a mesh to one.

use pretty_assertions::assert_eq;

use crate::mesh::Mesh;
use crate::{binary_group, told};

fn chunk(id: u16, name: Option<&str>, numbers: &[u16], padding: usize) -> Vec<u8> {
    let length = 6 + 2 * numbers.len() + padding;
    let mut bytes = [&id.to_le_bytes()[..], &(length as u32).to_le_bytes()].concat();
    bytes.extend(name.into_iter().flat_map(|name| name.bytes().chain([b'\n'])));
    bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
    bytes.extend(vec![0; padding]);
    bytes
}

fn bone(name: &str, handle: u16) -> Vec<u8> {
    chunk(0x2000, Some(name), &[handle], 28)
}

fn parent(child: u16, parent: u16) -> Vec<u8> {
    chunk(0x3000, None, &[child, parent], 0)
}

fn animation(name: &str, bones: &[u16]) -> Vec<u8> {
    let track = |&bone: &u16| [chunk(0x4100, None, &[bone], 0), chunk(0x4110, None, &[], 44)];
    [chunk(0x4000, Some(name), &[], 4), bones.iter().flat_map(track).flatten().collect()].concat()
}

/// What is said of a mesh with these weights, whose skeleton has two bones and then these parts.
fn said(weights: &[u32], parts: &[Vec<u8>]) -> String {
    let start = [b"\0\x10[Serializer_v1.80]\n".to_vec(), bone("hip", 0), bone("knee", 1)];
    let skeleton = [start.concat(), parts.concat()].concat();
    let mesh = Mesh {
        skeleton: Some("a.skeleton".into()),
        weights: weights.into(),
        ..Mesh::new(&["BaseWhite", "BaseWhite"])
    };
    let files = [("a.mesh", &mesh.bytes()[..]), ("a.skeleton", &skeleton)];
    told(&binary_group(&files).build().check()).concat()
}

#[test]
fn a_skeleton_is_refused_for_each_of_ogres_rules() {
    let sound = [bone("toe", 255), parent(1, 0), animation("a", &[0, 1]), animation("b", &[1])];
    assert_eq!(said(&[0, 1, 2], &sound), "");
    for (parts, reason) in [
        (
            vec![bone("toe", 256)],
            "a skeleton can have only 256 bones, but `toe` has the handle 256",
        ),
        (vec![bone("toe", 1)], "two bones have the handle 1"),
        (vec![bone("hip", 2)], "two bones are called `hip`"),
        (vec![parent(1, 7)], "it uses bone 7, which does not exist"),
        (vec![parent(1, 0), parent(1, 0)], "the bone `knee` has two parents"),
        (vec![animation("run", &[9])], "it uses bone 9, which does not exist"),
        (vec![animation("run", &[0, 0])], "an animation has two tracks for the bone `hip`"),
        (vec![animation("run", &[]); 2], "two animations are called `run`"),
    ] {
        // The weights do not matter without a skeleton.
        assert_eq!(
            said(&[0], &parts),
            format!(
                "a.mesh:1 unusable-mesh: OGRE cannot load the skeleton `a.skeleton`: {reason}; fix \
                 that in the model, and export it again"
            )
        );
    }
}

#[test]
fn vertices_with_no_weight_or_too_many_are_counted() {
    assert_eq!(said(&[0, 0, 0, 0, 1, 2], &[]), "");
    assert_eq!(said(&[], &[]), "");
    assert!(
        said(&[1, 77], &[]).contains("flawed-mesh: this mesh has 4 vertices with no bone weights")
    );
    let both = said(&[2, 2, 0, 2, 2, 2], &[]);
    assert!(both.contains("2 vertices with no bone weights"), "{both}");
    assert!(both.contains("2 vertices with more than four"), "{both}");
}

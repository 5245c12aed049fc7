//! Where an exported model's vertices go. Each expected place is the one that OGRE gives.

use ogre_script::Dialect;

use super::glb::{AT_REST, Glb, assert_near, fixture};
use crate::NONE;

fn arm() -> Glb {
    Glb::of("arm.mesh.xml", &[])
}

#[test]
fn a_skin_has_its_bones_and_animations_by_name() {
    let arm = arm();
    assert_eq!(arm.told, NONE);
    assert_eq!(arm.names("nodes")[1..3], ["Shoulder", "Elbow"]);
    assert_eq!(arm.json["nodes"][1]["children"][0], 2);
    assert_eq!(arm.names("animations"), ["Bend", "Stretch", "Jump", "Added", "Slide"]);
    assert_near(arm.position("arm", 1, AT_REST), [0.0, 2.0, 0.0]);
}

#[test]
fn a_rotation_is_in_the_bones_axes_and_follows_the_chord() {
    // A quarter of the way to 120 degrees it has turned by 27.8, where the arc would give 30.
    let (sine, cosine) = 27.796_f32.to_radians().sin_cos();
    assert_near(arm().position("arm", 1, ("Bend", 0.25)), [0.0, 1.0 + cosine, -sine]);
}

#[test]
fn an_uneven_scale_acts_along_the_models_axes_and_moves_the_children() {
    assert_near(arm().position("arm", 0, ("Stretch", 0.5)), [2.0, 0.0, 0.0]);
    assert_near(arm().position("arm", 1, ("Stretch", 0.5)), [0.0, 3.0, 0.0]);
}

#[test]
fn a_scale_in_the_bind_pose_only_places_the_children() {
    let scaled = r#"name="Shoulder"><scale x="0.5" y="3" z="1"/>"#;
    let skeleton = fixture("arm.skeleton.xml").replace(r#"name="Shoulder">"#, scaled);
    let arm = Glb::of("arm.mesh.xml", &[("arm.skeleton.xml", skeleton.as_bytes())]);
    assert_near(arm.position("arm", 1, ("Bend", 1.0)), [0.0, -0.25, -1.299]);
}

#[test]
fn keyframes_are_sorted_and_two_at_one_time_are_a_jump() {
    let arm = arm();
    for (time, z) in [(0.99, 0.0), (1.5, 5.0), (3.0, 6.0)] {
        assert_near(arm.position("arm", 0, ("Jump", time)), [1.0, 0.0, z]);
    }
}

#[test]
fn in_ogre_1_10_a_track_returns_to_its_first_keyframe() {
    let arm = Glb::in_dialect(Dialect::V1_10, "arm.mesh.xml", &[]);
    assert_near(arm.position("arm", 0, ("Jump", 3.0)), [1.0, 0.0, 3.0]);
}

#[test]
fn an_added_animation_is_relative_to_its_base() {
    assert_near(arm().position("arm", 0, ("Added", 0.5)), [1.0, 0.0, 1.0]);
}

#[test]
fn a_linked_animation_is_scaled_and_ends_at_its_length() {
    let arm = arm();
    assert_near(arm.position("arm", 0, ("Slide", 1.0)), [3.0, 0.0, 0.0]);
    let samplers = arm.json["animations"][4]["samplers"].as_array().unwrap();
    assert!(samplers.iter().all(|sampler| arm.numbers(&sampler["input"]) == [0.0, 1.0]));
}

#[test]
fn a_vertex_keeps_its_four_heaviest_weights_and_one_without_follows_the_lowest_bone() {
    assert_near(arm().position("arm", 2, ("Jump", 2.0)), [0.0, 0.0, 7.0]);
    let weight = |(bone, weight)| {
        format!(r#"<vertexboneassignment vertexindex="2" boneindex="{bone}" weight="{weight}"/>"#)
    };
    let five = [(1, 1), (0, 2), (0, 2), (0, 2), (1, 2)].map(weight).concat();
    let mesh = fixture("arm.mesh.xml").replace("</bonea", &format!("{five}</bonea"));
    let arm = Glb::of("arm.mesh.xml", &[("arm.mesh.xml", mesh.as_bytes())]);
    let weights = arm.numbers(&arm.json["meshes"][0]["primitives"][0]["attributes"]["WEIGHTS_0"]);
    assert_eq!(weights[8..], [0.25, 0.75, 0.0, 0.0]);
}

#[test]
fn poses_and_morph_keyframes_are_named_targets() {
    let face = Glb::of("face.mesh.xml", &[]);
    assert_eq!(face.json["meshes"][0]["extras"]["targetNames"][0], "Smile");
    assert_eq!(face.json["meshes"][2]["extras"]["targetNames"][1], "Grin 1");
    assert_near(face.position("Cheek", 1, ("Grin", 1.0)), [1.0, 0.5, 0.0]);
    assert_near(face.position("face", 1, ("Grin", 0.5)), [2.0, 0.0, 1.0]);
}

#[test]
fn an_animation_of_vertices_repeats_while_the_skeletons_of_that_name_goes_on() {
    let mesh = fixture("face.mesh.xml").replace("Grin", "Jump");
    let mesh = mesh.replace("<poses>", r#"<skeletonlink name="arm.skeleton"/><poses>"#);
    let face = Glb::of("face.mesh.xml", &[("face.mesh.xml", mesh.as_bytes())]);
    for time in [1.0, 3.0] {
        assert_near(face.position("Cheek", 1, ("Jump", time)), [1.0, 0.5, 0.0]);
    }
}

#[test]
fn a_scene_scales_each_node_along_its_own_axes_and_animates_each_entity() {
    let yard = Glb::of("yard.scene", &[]);
    assert_near(yard.position("Left", 0, AT_REST), [12.0, 0.0, 0.0]);
    assert_near(yard.position("Right", 0, AT_REST), [12.0, 2.0, 0.0]);
    assert_near(yard.position("Left", 0, ("Left/Jump", 2.0)), [12.0, 0.0, 6.0]);
    assert_near(yard.position("Right", 0, ("Left/Jump", 2.0)), [12.0, 2.0, 0.0]);
}

#[test]
fn a_submesh_gets_its_name_from_an_element_of_any_name() {
    let mesh = fixture("face.mesh.xml").replace("<submeshname ", "<submesh ");
    let face = Glb::of("face.mesh.xml", &[("face.mesh.xml", mesh.as_bytes())]);
    assert_eq!(face.json, Glb::of("face.mesh.xml", &[]).json);
}

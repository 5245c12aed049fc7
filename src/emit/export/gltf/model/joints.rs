//! Converts a skeleton to glTF joints that move the vertices exactly as the bones do in OGRE.
//!
//! The two formats treat scale differently. A glTF node is scaled along its own axes, which shears
//! its children. In OGRE, a change in a bone's scale acts along the model's axes, and only moves
//! the bone's children.
//!
//! So the scales of the bind pose are folded into the translations. If an animation scales a bone
//! unevenly, that bone and its descendants get no scale themselves. Each of them instead gets an
//! extra child joint that is aligned with the model's axes. This *scale joint* is scaled in the
//! bone's place, and the vertices are bound to it.

use foldhash::HashMap;
use glam::{Mat4, Quat, Vec3};
use serde_json::json;

use super::clips::{Clips, Property, Target};
use super::curve::{Curve, Interpolate, Timeline, on_side_of, unit};
use super::nodes::{SCALE_TOLERANCE, node, unevenness};
use super::output::{Bounded, Output, TooLarge, finite};
use super::rigging::{Rigging, Track};
use crate::base::source::encoding::lossy_name;

pub(super) struct Joints {
    /// A joint for each bone, followed by the scale joints. Each joint comes after its parent.
    joints: Vec<Joint>,
    bones: Vec<Bone>,
    /// The index of the joint that moves each bone's vertices, keyed by the bone's handle.
    pub(super) by_handle: HashMap<u16, u16>,
    inverse_bind_matrices: usize,
}

struct Joint {
    name: String,
    parent: Option<usize>,
    translation: Vec3,
    rotation: Quat,
}

/// A bone in the bind pose, in model space.
#[derive(Clone, Copy)]
struct Bone {
    position: Vec3,
    rotation: Quat,
    scale: Vec3,
    /// How unevenly animations scale this bone and its ancestors, added up.
    unevenness: f32,
    /// The index of the bone's scale joint, if it has one.
    scale_joint: Option<usize>,
}

/// The parent of the root bones.
const MODEL_ROOT: Bone = Bone {
    position: Vec3::ZERO,
    rotation: Quat::IDENTITY,
    scale: Vec3::ONE,
    unevenness: 0.0,
    scale_joint: None,
};

impl Joints {
    /// Builds the joints for `rigging`, which must have at least one bone.
    pub(super) fn of(rigging: &Rigging, output: &mut Output) -> Bounded<Self> {
        let mut own_unevenness = vec![0.0; rigging.bones.len()];
        for (&bone, track) in rigging.motions.iter().flat_map(|motion| &motion.tracks) {
            let all = track.scale.keys().iter().map(|&(_, scale)| unevenness(scale));
            own_unevenness[bone] = all.fold(own_unevenness[bone], f32::max);
        }
        let (mut joints, mut bones, mut scale_joints) =
            (Vec::new(), Vec::<Bone>::new(), Vec::new());
        for (index, bone) in rigging.bones.iter().enumerate() {
            let parent = bone.parent.map_or(MODEL_ROOT, |parent| bones[parent]);
            let translation = parent.scale * Vec3::from(bone.transform.translation);
            let translation = Vec3::from(translation.to_array().map(finite));
            let (name, rotation) = (lossy_name(&bone.name), unit(bone.transform.rotation));
            let mut bound = Bone {
                position: parent.position + parent.rotation * translation,
                rotation: (parent.rotation * rotation).normalize(),
                scale: parent.scale * Vec3::from(bone.transform.scale),
                unevenness: parent.unevenness + own_unevenness[index],
                scale_joint: None,
            };
            if bound.unevenness > SCALE_TOLERANCE {
                bound.scale_joint = Some(rigging.bones.len() + scale_joints.len());
                scale_joints.push(Joint {
                    name: format!("{name} (scale)"),
                    parent: Some(index),
                    translation: Vec3::ZERO,
                    rotation: bound.rotation.inverse(),
                });
            }
            joints.push(Joint { name, parent: bone.parent, translation, rotation });
            bones.push(bound);
        }
        joints.append(&mut scale_joints);

        let mut by_handle = HashMap::default();
        let mut matrices = vec![[0.0; 16]; joints.len()];
        for (index, (bound, bone)) in bones.iter().zip(&rigging.bones).enumerate() {
            let to_origin = Mat4::from_translation(-bound.position);
            matrices[index] = affine(Mat4::from_quat(bound.rotation.inverse()) * to_origin);
            if let Some(scale_joint) = bound.scale_joint {
                matrices[scale_joint] = affine(to_origin);
            }
            let joint = u16::try_from(bound.scale_joint.unwrap_or(index)).or(Err(TooLarge))?;
            by_handle.insert(bone.handle, joint);
        }
        let inverse_bind_matrices = output.matrices(&matrices)?;
        Ok(Self { joints, bones, by_handle, inverse_bind_matrices })
    }

    /// Adds a node for each joint below `root`, and a skin. Returns the indices of the nodes and of
    /// the skin.
    pub(super) fn place(&self, root: usize, output: &mut Output) -> Bounded<(Vec<usize>, usize)> {
        let mut nodes = Vec::new();
        for Joint { name, parent, translation, rotation } in &self.joints {
            let node = node(name, *translation, *rotation, Vec3::ONE);
            nodes.push(output.add_node(node, Some(parent.map_or(root, |parent| nodes[parent])))?);
        }
        let skin = json!({ "joints": nodes, "inverseBindMatrices": self.inverse_bind_matrices });
        Ok((nodes, output.add("skins", skin)?))
    }

    pub(super) fn animate(
        &self,
        rigging: &Rigging,
        clips: &mut Clips,
        output: &mut Output,
    ) -> Bounded {
        let still = Track::still();
        for motion in &rigging.motions {
            output.spend(self.joints.len(), 256)?;
            let (clip, timeline) = clips.find_or_add(&motion.name, motion.length);
            let mut channels = Channels { joints: self, clips, output, clip, timeline };
            // For each bone, the change of scale that the tree of nodes does not pass on.
            let mut stretches = Vec::new();
            for (index, bone) in rigging.bones.iter().enumerate() {
                let track = motion.tracks.get(&index).unwrap_or(&still);
                let inherited = bone.parent.map_or(&still.scale, |parent| &stretches[parent]);
                let stretch = channels.add_bone(index, track, inherited)?;
                stretches.push(stretch);
            }
        }
        // An animation needs a channel even if it changes nothing.
        if clips.is_still() {
            clips
                .include(Target::Joint(0, Property::Rotation), &self.joints[0].rotation.to_array());
        }
        Ok(())
    }
}

/// Writes the channels of one animation.
struct Channels<'a> {
    joints: &'a Joints,
    clips: &'a mut Clips,
    output: &'a mut Output,
    clip: usize,
    timeline: Timeline,
}

impl Channels<'_> {
    /// Writes a bone's channels. Returns the change of scale that its children do not inherit
    /// through the tree of nodes.
    fn add_bone(
        &mut self,
        index: usize,
        track: &Track,
        inherited: &Curve<Vec3>,
    ) -> Bounded<Curve<Vec3>> {
        let (joint, bones) = (&self.joints.joints[index], &self.joints.bones);
        let bind_scale = joint.parent.map_or(Vec3::ONE, |parent| bones[parent].scale);
        let translation = self.fit(track.translation.times().chain(inherited.times()), |time| {
            inherited.at(time) * (joint.translation + bind_scale * track.translation.at(time))
        })?;
        let (target, rest) = (Target::Joint(index, Property::Translation), joint.translation);
        self.add(target, &translation.map(Vec3::to_array), rest.to_array())?;

        let turned = |time| joint.rotation * track.rotation.at(time);
        let rotation = self.fit(track.rotation.times(), turned)?;
        // Some importers interpolate each component separately, so the sign must not flip between
        // keyframes.
        let previous = std::cell::Cell::new(joint.rotation);
        let rotation = rotation.map(|&key| {
            previous.set(on_side_of(previous.get(), key));
            previous.get().to_array()
        });
        self.add(Target::Joint(index, Property::Rotation), &rotation, joint.rotation.to_array())?;

        let scaled = |time| inherited.at(time) * track.scale.at(time);
        let scale = self.fit(track.scale.times().chain(inherited.times()), scaled)?;
        let scale_joint = bones[index].scale_joint;
        let target = Target::Joint(scale_joint.unwrap_or(index), Property::Scale);
        self.add(target, &scale.map(Vec3::to_array), [1.0; 3])?;
        Ok(if scale_joint.is_some() { scale } else { Curve::constant(Vec3::ONE) })
    }

    fn fit<T: Interpolate>(
        &mut self,
        times: impl Iterator<Item = f32>,
        value_at: impl Fn(f32) -> T,
    ) -> Bounded<Curve<T>> {
        let times = self.timeline.covering(times);
        // Fitting seldom adds many keyframes, but we check that there is room in case it does.
        self.output.check_room(times.len(), 256)?;
        let curve = Curve::fitting(times, value_at);
        self.output.spend(curve.keys().len(), size_of::<T>()).map(|()| curve)
    }

    fn add<const N: usize>(
        &mut self,
        target: Target,
        curve: &Curve<[f32; N]>,
        rest: [f32; N],
    ) -> Bounded {
        let (times, values): (Vec<_>, Vec<_>) = curve.keys().iter().copied().unzip();
        self.clips.add((self.clip, target), (&times, values.as_flattened()), &rest, self.output)
    }
}

/// Returns the elements of a matrix, with the last row set to the `0 0 0 1` that glTF requires. An
/// overflow in other elements could have spoiled that row.
fn affine(matrix: Mat4) -> [f32; 16] {
    let mut numbers = matrix.to_cols_array();
    [numbers[3], numbers[7], numbers[11], numbers[15]] = [0.0, 0.0, 0.0, 1.0];
    numbers
}

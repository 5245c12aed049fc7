//! A skeleton as glTF's joints, which move the vertices just as its bones do in OGRE.
//!
//! The two differ in scale. A node's scale acts along its own axes and shears its children. A
//! bone's change of scale acts along the model's axes, and only moves its children. So the scales
//! of the bind pose are folded into the translations. A bone that some animation stretches unevenly
//! gets no scale, and nor do those below it: each has a child with the model's axes, which takes
//! the scale and the vertices.

use foldhash::HashMap;
use glam::{Mat4, Quat, Vec3};
use serde_json::json;

use super::clips::{Clips, Property, Target};
use super::curve::{Curve, Interpolate, Timeline, on_side_of, unit};
use super::nodes::{NOISE, node, unevenness};
use super::output::{Bounded, Output, TooLarge, finite};
use super::rigging::{Rigging, Track};
use crate::base::source::encoding::lossy_name;

pub(super) struct Joints {
    /// The bones, and then the children that take their scales. Each comes after its parent.
    joints: Vec<Joint>,
    bones: Vec<Bone>,
    /// The place of the joint that moves the vertices of each bone.
    pub(super) by_handle: HashMap<u16, u16>,
    inverse_bind_matrices: usize,
}

struct Joint {
    name: String,
    parent: Option<usize>,
    translation: Vec3,
    rotation: Quat,
}

/// What is known of a bone in the bind pose, relative to the model.
#[derive(Clone, Copy)]
struct Bone {
    position: Vec3,
    rotation: Quat,
    scale: Vec3,
    /// How unevenly animations stretch it, together with its ancestors.
    unevenness: f32,
    /// The place of the joint that takes its scale, if it does not take that itself.
    stretcher: Option<usize>,
}

/// What the roots hang from.
const MODEL: Bone = Bone {
    position: Vec3::ZERO,
    rotation: Quat::IDENTITY,
    scale: Vec3::ONE,
    unevenness: 0.0,
    stretcher: None,
};

impl Joints {
    /// `rigging` has at least one bone.
    pub(super) fn of(rigging: &Rigging, output: &mut Output) -> Bounded<Self> {
        let mut own_unevenness = vec![0.0; rigging.bones.len()];
        for (&bone, track) in rigging.motions.iter().flat_map(|motion| &motion.tracks) {
            let all = track.scale.keys().iter().map(|&(_, scale)| unevenness(scale));
            own_unevenness[bone] = all.fold(own_unevenness[bone], f32::max);
        }
        let (mut joints, mut bones, mut stretchers) = (Vec::new(), Vec::<Bone>::new(), Vec::new());
        for (place, bone) in rigging.bones.iter().enumerate() {
            let parent = bone.parent.map_or(MODEL, |parent| bones[parent]);
            let translation = parent.scale * Vec3::from(bone.transform.translation);
            let translation = Vec3::from(translation.to_array().map(finite));
            let (name, rotation) = (lossy_name(&bone.name), unit(bone.transform.rotation));
            let mut bound = Bone {
                position: parent.position + parent.rotation * translation,
                rotation: (parent.rotation * rotation).normalize(),
                scale: parent.scale * Vec3::from(bone.transform.scale),
                unevenness: parent.unevenness + own_unevenness[place],
                stretcher: None,
            };
            if bound.unevenness > NOISE {
                bound.stretcher = Some(rigging.bones.len() + stretchers.len());
                stretchers.push(Joint {
                    name: format!("{name} (scale)"),
                    parent: Some(place),
                    translation: Vec3::ZERO,
                    rotation: bound.rotation.inverse(),
                });
            }
            joints.push(Joint { name, parent: bone.parent, translation, rotation });
            bones.push(bound);
        }
        joints.append(&mut stretchers);

        let mut by_handle = HashMap::default();
        let mut matrices = vec![[0.0; 16]; joints.len()];
        for (place, (bound, bone)) in bones.iter().zip(&rigging.bones).enumerate() {
            let to_origin = Mat4::from_translation(-bound.position);
            matrices[place] = affine(Mat4::from_quat(bound.rotation.inverse()) * to_origin);
            if let Some(stretcher) = bound.stretcher {
                matrices[stretcher] = affine(to_origin);
            }
            let joint = u16::try_from(bound.stretcher.unwrap_or(place)).or(Err(TooLarge))?;
            by_handle.insert(bone.handle, joint);
        }
        let inverse_bind_matrices = output.matrices(&matrices)?;
        Ok(Self { joints, bones, by_handle, inverse_bind_matrices })
    }

    /// Adds a node for each joint below `root`, and a skin. Returns the places of those.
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
            let (clip, timeline) = clips.called(&motion.name, motion.length);
            let mut channels = Channels { joints: self, clips, output, clip, timeline };
            // For each bone, the change of scale that the tree of nodes does not pass on.
            let mut stretches = Vec::new();
            for (place, bone) in rigging.bones.iter().enumerate() {
                let track = motion.tracks.get(&place).unwrap_or(&still);
                let inherited = bone.parent.map_or(&still.scale, |parent| &stretches[parent]);
                let stretch = channels.add_bone(place, track, inherited)?;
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
    /// Returns the change of scale that the bone's children do not get through the tree.
    fn add_bone(
        &mut self,
        place: usize,
        track: &Track,
        inherited: &Curve<Vec3>,
    ) -> Bounded<Curve<Vec3>> {
        let (joint, bones) = (&self.joints.joints[place], &self.joints.bones);
        let bind_scale = joint.parent.map_or(Vec3::ONE, |parent| bones[parent].scale);
        let translation = self.fit(track.translation.times().chain(inherited.times()), |time| {
            inherited.at(time) * (joint.translation + bind_scale * track.translation.at(time))
        })?;
        let (target, rest) = (Target::Joint(place, Property::Translation), joint.translation);
        self.add(target, &translation.map(Vec3::to_array), rest.to_array())?;

        let turned = |time| joint.rotation * track.rotation.at(time);
        let rotation = self.fit(track.rotation.times(), turned)?;
        // Some importers interpolate each number by itself, so the signs must not flip.
        let previous = std::cell::Cell::new(joint.rotation);
        let rotation = rotation.map(|&key| {
            previous.set(on_side_of(previous.get(), key));
            previous.get().to_array()
        });
        self.add(Target::Joint(place, Property::Rotation), &rotation, joint.rotation.to_array())?;

        let scaled = |time| inherited.at(time) * track.scale.at(time);
        let scale = self.fit(track.scale.times().chain(inherited.times()), scaled)?;
        let stretcher = bones[place].stretcher;
        let target = Target::Joint(stretcher.unwrap_or(place), Property::Scale);
        self.add(target, &scale.map(Vec3::to_array), [1.0; 3])?;
        Ok(if stretcher.is_some() { scale } else { Curve::constant(Vec3::ONE) })
    }

    fn fit<T: Interpolate>(
        &mut self,
        times: impl Iterator<Item = f32>,
        value_at: impl Fn(f32) -> T,
    ) -> Bounded<Curve<T>> {
        let times = self.timeline.covering(times);
        // Fitting seldom adds many keyframes, but there must be room for that.
        self.output.have_room(times.len(), 256)?;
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

/// The numbers of a matrix, with the last row that glTF asks for even if others have overflowed.
fn affine(matrix: Mat4) -> [f32; 16] {
    let mut numbers = matrix.to_cols_array();
    [numbers[3], numbers[7], numbers[11], numbers[15]] = [0.0, 0.0, 0.0, 1.0];
    numbers
}

//! Converts poses and the keyframes of morph animations to morph targets, and animates their
//! weights.

use std::collections::BTreeMap;

use foldhash::HashMap;
use glam::Vec3;
use serde_json::{Value, json};

use super::attributes::direction;
use super::clips::{Clips, Target};
use super::curve::{Curve, Ending, JUMP, Timeline};
use super::output::{Bounded, Output};
use crate::base::source::encoding::lossy_name;
use crate::formats::mesh::{Animation, Geometry, Pose, VertexKeyframe, VertexTrack, Vertices};

/// The weights of some morph targets, each with the target's index. All other weights are zero.
type Blend = Vec<(usize, f32)>;

/// The morph targets of one set of vertices.
#[derive(Default)]
pub(super) struct Morphs {
    pub(super) targets: Vec<Value>,
    pub(super) names: Vec<String>,
    /// The index in `targets` of each of this set's poses, keyed by the pose's index in the mesh.
    pose_targets: HashMap<usize, usize>,
    /// The keyframes of each animation, keyed by its name.
    blends: HashMap<String, Curve<Blend>>,
}

/// The undeformed vertices, which morph targets are relative to.
pub(super) struct Rest<'a> {
    pub(super) vertices: &'a Vertices,
    /// The normals as they are written to the document, or `None` if the mesh has none.
    pub(super) normals: Option<&'a [Vec3]>,
}

impl Morphs {
    /// Adds a morph target for a pose. `index` is the pose's index in the mesh.
    pub(super) fn add_pose(
        &mut self,
        index: usize,
        pose: &Pose,
        rest: &Rest<'_>,
        output: &mut Output,
    ) -> Bounded {
        let count = rest.vertices.positions.len();
        // If a vertex has two entries, the later one wins.
        let moved = pose.vertices.iter().filter(|moved| (moved.vertex as usize) < count);
        let moved = BTreeMap::from_iter(moved.map(|moved| (moved.vertex, moved)));
        let offsets = moved.iter().map(|(&vertex, moved)| (vertex, moved.offset.into()));
        let mut target = json!({ "POSITION": output.sparse(count, &Vec::from_iter(offsets))? });
        let normal_offsets = Vec::from_iter(moved.iter().filter_map(|(&vertex, moved)| {
            Some((vertex, direction(moved.normal?.into())? - rest.normals?[vertex as usize]))
        }));
        if !normal_offsets.is_empty() {
            target["NORMAL"] = output.sparse(count, &normal_offsets)?.into();
        }
        self.pose_targets.insert(index, self.targets.len());
        let name =
            if pose.name.is_empty() { format!("pose {index}") } else { lossy_name(&pose.name) };
        self.add(name, target);
        Ok(())
    }

    /// Adds an animation's track for this vertex set. All the poses must have been added already.
    pub(super) fn add_track(
        &mut self,
        (animation, track): (&Animation<VertexTrack>, &VertexTrack),
        ending: Ending,
        rest: &Rest<'_>,
        output: &mut Output,
    ) -> Bounded {
        let mut keys = Vec::new();
        for (number, key) in track.keyframes.iter().enumerate() {
            let weight_of_pose =
                |(pose, share): &(usize, f32)| Some((*self.pose_targets.get(pose)?, *share));
            let mut blend = Vec::from_iter(key.poses.iter().filter_map(weight_of_pose));
            if key.positions.len() == rest.vertices.positions.len() {
                blend.push((self.targets.len(), 1.0));
                let name = format!("{} {number}", lossy_name(&animation.name));
                self.add(name, target_for(key, rest, output)?);
            }
            keys.push((key.time, blend));
        }
        let curve = Curve::new(keys.into_iter(), ending);
        self.blends.extend(curve.map(|curve| (animation.name.clone(), curve)));
        Ok(())
    }

    fn add(&mut self, name: String, target: Value) {
        self.names.push(name);
        self.targets.push(target);
    }

    /// Adds the animation channels for the vertex set with the index `set`. All its targets must
    /// have been added already.
    pub(super) fn animate(
        &self,
        set: usize,
        geometry: &Geometry,
        clips: &mut Clips,
        output: &mut Output,
    ) -> Bounded {
        if self.targets.is_empty() || self.blends.is_empty() {
            return Ok(());
        }
        let rest = vec![0.0; self.targets.len()];
        clips.include(Target::Weights(set), &rest);
        output.spend(geometry.animations.len(), 16)?;
        for animation in &geometry.animations {
            let Some(curve) = self.blends.get(&animation.name) else { continue };
            let (clip, timeline) = clips.find_or_add(&animation.name, animation.length);
            let period = Timeline::new(animation.length).length;
            let times = repeated_times(curve, period, timeline, output)?;
            output.spend(times.len() + 1, size_of_val(&rest[..]))?;
            let base = animation.base.as_ref().and_then(|(name, time)| {
                let base = if name.is_empty() { curve } else { self.blends.get(name)? };
                Some(self.weights_at(base, *time))
            });
            // OGRE subtracts the base only from the poses that a keyframe names.
            let curve = curve.map(|blend| {
                let share_of = |target: usize| base.as_ref().map_or(0.0, |base| base[target]);
                let is_pose = |target: usize| target < self.pose_targets.len();
                let rebased = |&(target, share): &(usize, f32)| {
                    (target, if is_pose(target) { share - share_of(target) } else { share })
                };
                blend.iter().map(rebased).collect()
            });
            let weights = Vec::from_iter(
                times.iter().flat_map(|&time| self.weights_at(&curve, wrap_time(period, time))),
            );
            clips.add((clip, Target::Weights(set)), (&times, &weights), &rest, output)?;
        }
        Ok(())
    }

    fn weights_at(&self, curve: &Curve<Blend>, time: f32) -> Vec<f32> {
        let (before, after, progress) = curve.around(time);
        let mut weights = vec![0.0; self.targets.len()];
        for (blend, factor) in [(before, 1.0 - progress), (after, progress)] {
            blend.iter().for_each(|&(target, share)| weights[target] += factor * share);
        }
        weights
    }
}

/// Returns the times at which to sample `curve`, repeated every `period` until `timeline` ends. A
/// vertex animation loops while a longer skeletal animation with the same name is playing.
fn repeated_times(
    curve: &Curve<Blend>,
    period: f32,
    timeline: Timeline,
    output: &mut Output,
) -> Bounded<Vec<f32>> {
    let own = Timeline::new(period).covering(curve.times().chain([JUMP]));
    let rounds = (timeline.length / period).ceil() as usize;
    if period == 0.0 || rounds <= 1 {
        return Ok(timeline.covering(curve.times()));
    }
    output.spend(rounds, size_of_val(&own[..]))?;
    let starts = (0..rounds).map(|round| round as f32 * period);
    Ok(timeline.covering(starts.flat_map(|start| own.iter().map(move |time| start + time))))
}

/// Wraps `time` into one period of a loop. A time on the boundary between two periods counts as the
/// end of the first, even if rounding has moved it a little.
fn wrap_time(period: f32, time: f32) -> f32 {
    match time % period {
        _ if period == 0.0 || time <= period => time,
        rest if rest < JUMP / 2.0 => period,
        rest => rest,
    }
}

/// Writes the morph target for a keyframe of a morph animation. The keyframe has absolute
/// positions, while a target has offsets.
fn target_for(key: &VertexKeyframe, rest: &Rest<'_>, output: &mut Output) -> Bounded<Value> {
    let pairs = key.positions.iter().zip(&rest.vertices.positions);
    let offsets = Vec::from_iter(pairs.map(|(&new, &old)| Vec3::from(new) - Vec3::from(old)));
    let mut target = json!({ "POSITION": output.positions(&offsets)? });
    if let Some(normals) = rest.normals.filter(|normals| normals.len() == key.normals.len()) {
        let normal_offsets = key.normals.iter().zip(normals);
        let normal_offsets =
            normal_offsets.map(|(&new, &old)| direction(new.into()).unwrap_or(old) - old);
        target["NORMAL"] = output.attribute(normal_offsets.map(|offset| offset.to_array()))?.into();
    }
    Ok(target)
}

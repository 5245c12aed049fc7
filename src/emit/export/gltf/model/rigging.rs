//! Collects a mesh's bones and animations from its skeleton and any linked skeletons.

use foldhash::{HashMap, HashSet};
use glam::{Quat, Vec3};

use super::curve::{Curve, Ending};
use super::files::find;
use super::output::{Bounded, Output};
use crate::base::diagnostic::{Quoted, code};
use crate::compiler::loader::File;
use crate::emit::export::session::Session;
use crate::formats::mesh::{Animation, Bone, BoneTrack, Skeleton, read_skeleton};
use crate::{Diagnostic, Dialect};

/// The memory that one keyframe takes in the three curves of a [`Track`].
const BYTES_PER_KEYFRAME: usize = 64;

pub(super) struct Rigging {
    pub(super) bones: Vec<Bone>,
    /// The index of each bone in `bones`, keyed by its handle.
    pub(super) by_handle: HashMap<u16, usize>,
    pub(super) motions: Vec<Motion>,
}

/// An animation, after subtracting its base pose and applying the scale factor of its skeleton
/// link.
pub(super) struct Motion {
    pub(super) name: String,
    pub(super) length: f32,
    /// The tracks, keyed by the index of their bone.
    pub(super) tracks: HashMap<usize, Track>,
}

/// The changes to a bone's bind pose.
#[derive(Clone)]
pub(super) struct Track {
    pub(super) translation: Curve<Vec3>,
    pub(super) rotation: Curve<Quat>,
    pub(super) scale: Curve<Vec3>,
}

impl Rigging {
    /// Loads the skeleton that `mesh` refers to as `name`. If the skeleton is missing or unusable,
    /// reports that and returns `None`.
    pub(super) fn load<'a>(
        name: &str,
        mesh: File<'a>,
        session: &mut Session<'a>,
        output: &mut Output,
    ) -> Bounded<Option<Self>> {
        let mut seen = HashSet::default();
        let mut open = |name: &str, user: File<'a>, consequence: &'static str| {
            let file = find(name, user, session);
            let report = |code, message| Diagnostic::new(code, user.span(), message);
            let fault = match file.map(|file| (file, seen.insert(file.id()))) {
                Some((_, false)) => return None,
                Some((file, true)) => match read_skeleton(file) {
                    Ok(skeleton) => return Some((file, skeleton)),
                    Err(fault) => {
                        let message = format!("cannot use the skeleton {}: {fault}", Quoted(name));
                        report(code::UNUSABLE_MESH, message)
                    }
                },
                None => {
                    let message = format!("cannot find the skeleton {}", Quoted(name));
                    report(code::MISSING_FILE.as_warning(), message)
                }
            };
            session.diagnostics.push(fault.with_help(consequence));
            None
        };
        let Some((file, mut skeleton)) = open(name, mesh, "the model is written without bones")
        else {
            return Ok(None);
        };
        let bones = std::mem::take(&mut skeleton.bones);
        let by_handle = bones.iter().map(|bone| bone.handle).zip(0..).collect();
        let mut rigging = Self { bones, by_handle, motions: Vec::new() };

        // The first animation with each name wins. In a chain of links, only the first link's
        // factor counts.
        let (mut names, mut waiting) = (HashSet::default(), Vec::new());
        let mut next = Some((file, skeleton, None));
        while let Some((file, skeleton, factor)) = next.take() {
            let tracks = skeleton.animations.iter().flat_map(|animation| &animation.tracks);
            let keyframes = tracks.map(|track| 1 + track.keyframes.len()).sum::<usize>();
            output.spend(keyframes + skeleton.animations.len(), BYTES_PER_KEYFRAME)?;
            rigging.add_motions(&skeleton, factor.unwrap_or(1.0), &mut names, file.rules().dialect);
            let links = skeleton.links.into_iter().rev();
            waiting.extend(links.map(|(name, own)| (name, file, factor.unwrap_or(own))));
            while next.is_none()
                && let Some((name, user, factor)) = waiting.pop()
            {
                let linked = open(&name, user, "the model is written without its animations");
                next = linked.map(|(file, skeleton)| (file, skeleton, Some(factor)));
            }
        }
        Ok(Some(rigging))
    }

    fn add_motions(
        &mut self,
        skeleton: &Skeleton,
        factor: f32,
        names: &mut HashSet<String>,
        dialect: Dialect,
    ) {
        let tracks_of = |animation: &Animation<BoneTrack>| -> HashMap<usize, Track> {
            let keyframes = animation.tracks.iter().flat_map(|track| &track.keyframes);
            let ending = Ending::of(animation.length, keyframes.map(|(time, _)| *time), dialect);
            let of_bone = |track: &BoneTrack| {
                Some((*self.by_handle.get(&track.bone)?, Track::of(track, ending)?))
            };
            animation.tracks.iter().filter_map(of_bone).collect()
        };
        let animations = skeleton.animations.iter();
        let all = Vec::from_iter(animations.clone().map(tracks_of));
        let indices =
            HashMap::from_iter(animations.clone().map(|each| each.name.as_str()).zip(0..));
        for (index, animation) in animations.enumerate() {
            if !names.insert(animation.name.clone()) {
                continue;
            }
            let base = animation.base.as_ref().and_then(|(name, time)| {
                let base = if name.is_empty() { index } else { *indices.get(name.as_str())? };
                Some((&all[base], *time))
            });
            let adjusted = all[index].iter().map(|(bone, track)| {
                let base = base.and_then(|(tracks, time)| Some((tracks.get(bone)?, time)));
                let rebased = base.map(|(base, time)| track.relative_to(base, time));
                (*bone, rebased.as_ref().unwrap_or(track).scaled_by(factor))
            });
            let (name, length) = (animation.name.clone(), animation.length);
            self.motions.push(Motion { name, length, tracks: adjusted.collect() });
        }
    }
}

impl Track {
    pub(super) fn still() -> Self {
        Self {
            translation: Curve::constant(Vec3::ZERO),
            rotation: Curve::constant(Quat::IDENTITY),
            scale: Curve::constant(Vec3::ONE),
        }
    }

    fn of(track: &BoneTrack, ending: Ending) -> Option<Self> {
        let keys = Curve::new(track.keyframes.iter().copied(), ending)?;
        Some(Self {
            translation: keys.map(|key| key.translation.into()),
            rotation: keys.map(|key| Quat::from_array(key.rotation)),
            scale: keys.map(|key| key.scale.into()),
        })
    }

    /// Returns this track relative to the pose that `base` has at `time`.
    fn relative_to(&self, base: &Self, time: f32) -> Self {
        let (translation, scale) = (base.translation.at(time), base.scale.at(time));
        let back = base.rotation.at(time).inverse();
        Self {
            translation: self.translation.map(|&key| key - translation),
            rotation: self.rotation.map(|&key| back * key),
            scale: self.scale.map(|&key| key / scale),
        }
    }

    fn scaled_by(&self, factor: f32) -> Self {
        Self {
            translation: self.translation.map(|&key| key * factor),
            rotation: self.rotation.clone(),
            scale: self.scale.map(|&key| Vec3::ONE.lerp(key, factor)),
        }
    }
}

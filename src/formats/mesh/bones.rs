//! A skeleton as it is read, with OGRE's rules for its bones and animations.

use foldhash::{HashMap, HashSet};

use super::chunks::Step;
use super::contents::{MeshFault, add};
use super::data::{Animation, Bone, BoneTrack, Skeleton, Transform};
use crate::Dialect;
use crate::base::diagnostic::Quoted;

const MOST_BONES: u16 = 256;

/// What a skeleton has declared so far.
#[derive(Default)]
pub(super) struct Bones {
    /// Its bones are in the order of the file.
    pub(super) skeleton: Skeleton,
    /// The place of each bone in that order.
    by_handle: HashMap<u16, usize>,
    pub(super) handles_by_name: HashMap<String, u16>,
    animations: HashSet<String>,
    /// The bones that have a track in the latest animation.
    animated: HashSet<u16>,
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Step {
    if holds { Ok(()) } else { Err(MeshFault::Refused(otherwise())) }
}

impl Bones {
    /// Returns the new bone's transform, to be filled in.
    pub(super) fn add(
        &mut self,
        name: String,
        handle: u16,
        dialect: Dialect,
    ) -> Step<&mut Transform> {
        let (bone, place) = (Quoted(&name), self.skeleton.bones.len());
        require(handle < MOST_BONES || !dialect.limits_bones(), || {
            format!("it may have only {MOST_BONES} bones, and {bone} has the handle {handle}")
        })?;
        let is_new = self.handles_by_name.insert(name.clone(), handle).is_none();
        require(is_new, || format!("two bones are called {bone}"))?;
        let is_new = self.by_handle.insert(handle, place).is_none();
        require(is_new, || format!("two bones have the handle {handle}"))?;
        let transform = Transform::default();
        self.skeleton.bones.push(Bone { name, handle, parent: None, transform });
        Ok(&mut self.skeleton.bones[place].transform)
    }

    pub(super) fn join(&mut self, child: u16, parent: u16) -> Step {
        let (parent, child) = (self.place_of(parent)?, self.place_of(child)?);
        let bone = &mut self.skeleton.bones[child];
        let is_first = bone.parent.replace(parent).is_none();
        require(is_first, || format!("the bone {} has two parents", Quoted(&bone.name)))
    }

    pub(super) fn add_animation(&mut self, name: String, length: f32) -> Step {
        self.animated = HashSet::default();
        let is_new = self.animations.insert(name.clone());
        require(is_new, || format!("two animations are called {}", Quoted(&name)))?;
        add(&mut self.skeleton.animations, Animation::new(name, length))
    }

    /// Makes the latest animation one that is added to others.
    pub(super) fn set_base(&mut self, name: String, time: f32) {
        if let Some(animation) = self.skeleton.animations.last_mut() {
            animation.base = Some((name, time));
        }
    }

    /// Returns the track, to be added to the latest animation if its keyframes are wanted.
    pub(super) fn new_track(&mut self, handle: u16) -> Step<BoneTrack> {
        let is_first = self.animated.insert(handle);
        let bone = Quoted(&self.skeleton.bones[self.place_of(handle)?].name);
        require(is_first, || format!("an animation has two tracks for the bone {bone}"))?;
        Ok(BoneTrack { bone: handle, keyframes: Vec::new() })
    }

    /// The tracks of the latest animation.
    pub(super) fn tracks(&mut self) -> Option<&mut Vec<BoneTrack>> {
        Some(&mut self.skeleton.animations.last_mut()?.tracks)
    }

    /// The keyframes of the latest track.
    pub(super) fn keyframes(&mut self) -> Option<&mut Vec<(f32, Transform)>> {
        Some(&mut self.tracks()?.last_mut()?.keyframes)
    }

    fn place_of(&self, handle: u16) -> Step<usize> {
        let unknown = || MeshFault::Refused(format!("it uses bone {handle}, which it lacks"));
        self.by_handle.get(&handle).copied().ok_or_else(unknown)
    }

    /// Moves each bone after its parent, and otherwise keeps their order.
    pub(super) fn finish(self) -> Step<Skeleton> {
        let old = &self.skeleton.bones;
        let (mut bones, mut new_places) = (Vec::new(), vec![None; old.len()]);
        for start in 0..old.len() {
            let line = std::iter::successors(Some(start), |&place| old[place].parent);
            let unplaced = line.take_while(|&place| new_places[place].is_none());
            let unplaced = Vec::from_iter(unplaced.take(old.len() + 1));
            require(unplaced.len() <= old.len(), || "a bone is its own ancestor".to_owned())?;
            for place in unplaced.into_iter().rev() {
                new_places[place] = Some(bones.len());
                let parent = old[place].parent.and_then(|parent| new_places[parent]);
                bones.push(Bone { parent, ..old[place].clone() });
            }
        }
        Ok(Skeleton { bones, ..self.skeleton })
    }
}

//! Builds a skeleton while it is read, and enforces OGRE's rules for bones and animations.

use foldhash::{HashMap, HashSet};

use super::chunks::MeshResult;
use super::contents::{MeshFault, add};
use super::data::{Animation, Bone, BoneTrack, Skeleton, Transform};
use crate::Dialect;
use crate::base::diagnostic::Quoted;

const MAX_BONES: u16 = 256;

/// The parts of a skeleton that have been read so far.
#[derive(Default)]
pub(super) struct Bones {
    /// The skeleton, with its bones in file order.
    pub(super) skeleton: Skeleton,
    /// The index of each bone in `skeleton`, keyed by its handle.
    by_handle: HashMap<u16, usize>,
    pub(super) handles_by_name: HashMap<String, u16>,
    animations: HashSet<String>,
    /// The bones that have a track in the latest animation.
    animated: HashSet<u16>,
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> MeshResult {
    if holds { Ok(()) } else { Err(MeshFault::Refused(otherwise())) }
}

impl Bones {
    /// Adds a bone, and returns its transform for the caller to fill in.
    pub(super) fn add(
        &mut self,
        name: String,
        handle: u16,
        dialect: Dialect,
    ) -> MeshResult<&mut Transform> {
        let (bone, index) = (Quoted(&name), self.skeleton.bones.len());
        require(handle < MAX_BONES || !dialect.limits_bones(), || {
            format!(
                "a skeleton can have only {MAX_BONES} bones, but {bone} has the handle {handle}"
            )
        })?;
        let is_new = self.handles_by_name.insert(name.clone(), handle).is_none();
        require(is_new, || format!("two bones are called {bone}"))?;
        let is_new = self.by_handle.insert(handle, index).is_none();
        require(is_new, || format!("two bones have the handle {handle}"))?;
        let transform = Transform::default();
        self.skeleton.bones.push(Bone { name, handle, parent: None, transform });
        Ok(&mut self.skeleton.bones[index].transform)
    }

    pub(super) fn join(&mut self, child: u16, parent: u16) -> MeshResult {
        let (parent, child) = (self.index_of(parent)?, self.index_of(child)?);
        let bone = &mut self.skeleton.bones[child];
        let is_first = bone.parent.replace(parent).is_none();
        require(is_first, || format!("the bone {} has two parents", Quoted(&bone.name)))
    }

    pub(super) fn add_animation(&mut self, name: String, length: f32) -> MeshResult {
        self.animated = HashSet::default();
        let is_new = self.animations.insert(name.clone());
        require(is_new, || format!("two animations are called {}", Quoted(&name)))?;
        add(&mut self.skeleton.animations, Animation::new(name, length))
    }

    /// Makes the latest animation additive, with the pose of the animation `name` at `time` as its
    /// base.
    pub(super) fn set_base(&mut self, name: String, time: f32) {
        if let Some(animation) = self.skeleton.animations.last_mut() {
            animation.base = Some((name, time));
        }
    }

    /// Creates an empty track for a bone. The caller adds it to the latest animation if the
    /// keyframes are needed.
    pub(super) fn new_track(&mut self, handle: u16) -> MeshResult<BoneTrack> {
        let is_first = self.animated.insert(handle);
        let bone = Quoted(&self.skeleton.bones[self.index_of(handle)?].name);
        require(is_first, || format!("an animation has two tracks for the bone {bone}"))?;
        Ok(BoneTrack { bone: handle, keyframes: Vec::new() })
    }

    /// Returns the tracks of the latest animation.
    pub(super) fn tracks(&mut self) -> Option<&mut Vec<BoneTrack>> {
        Some(&mut self.skeleton.animations.last_mut()?.tracks)
    }

    /// Returns the keyframes of the latest track.
    pub(super) fn keyframes(&mut self) -> Option<&mut Vec<(f32, Transform)>> {
        Some(&mut self.tracks()?.last_mut()?.keyframes)
    }

    fn index_of(&self, handle: u16) -> MeshResult<usize> {
        let unknown = || MeshFault::Refused(format!("it uses bone {handle}, which does not exist"));
        self.by_handle.get(&handle).copied().ok_or_else(unknown)
    }

    /// Returns the skeleton, with each bone moved after its parent. The order is otherwise
    /// unchanged.
    pub(super) fn finish(self) -> MeshResult<Skeleton> {
        let old = &self.skeleton.bones;
        let (mut bones, mut new_indices) = (Vec::new(), vec![None; old.len()]);
        for start in 0..old.len() {
            let ancestors = std::iter::successors(Some(start), |&index| old[index].parent);
            let unplaced = ancestors.take_while(|&index| new_indices[index].is_none());
            let unplaced = Vec::from_iter(unplaced.take(old.len() + 1));
            require(unplaced.len() <= old.len(), || "a bone is its own ancestor".to_owned())?;
            for index in unplaced.into_iter().rev() {
                new_indices[index] = Some(bones.len());
                let parent = old[index].parent.and_then(|parent| new_indices[parent]);
                bones.push(Bone { parent, ..old[index].clone() });
            }
        }
        Ok(Skeleton { bones, ..self.skeleton })
    }
}

//! OGRE's rules for the bones and the animations of one skeleton.

use foldhash::{HashMap, HashSet};

use super::chunks::Step;
use super::contents::MeshFault;
use crate::Dialect;
use crate::base::diagnostic::Quoted;

const MOST_BONES: u16 = 256;

/// What a skeleton has declared so far.
#[derive(Default)]
pub(super) struct Bones {
    by_handle: HashMap<u16, String>,
    names: HashSet<String>,
    children: HashSet<u16>,
    animations: HashSet<String>,
    /// The bones that have a track in the latest animation.
    animated: HashSet<u16>,
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Step {
    if holds { Ok(()) } else { Err(MeshFault::Refused(otherwise())) }
}

impl Bones {
    pub(super) fn add(&mut self, name: String, handle: u16, dialect: Dialect) -> Step {
        let bone = Quoted(&name);
        require(handle < MOST_BONES || !dialect.limits_bones(), || {
            format!("it may have only {MOST_BONES} bones, and {bone} has the handle {handle}")
        })?;
        require(self.names.insert(name.clone()), || format!("two bones are called {bone}"))?;
        let is_new = self.by_handle.insert(handle, name).is_none();
        require(is_new, || format!("two bones have the handle {handle}"))
    }

    pub(super) fn join(&mut self, child: u16, parent: u16) -> Step {
        self.name_of(parent)?;
        let is_first = self.children.insert(child);
        let bone = self.name_of(child)?;
        require(is_first, || format!("the bone {bone} has two parents"))
    }

    pub(super) fn add_animation(&mut self, name: &str) -> Step {
        self.animated = HashSet::default();
        let is_new = self.animations.insert(name.to_owned());
        require(is_new, || format!("two animations are called {}", Quoted(name)))
    }

    pub(super) fn add_track(&mut self, handle: u16) -> Step {
        let is_first = self.animated.insert(handle);
        let bone = self.name_of(handle)?;
        require(is_first, || format!("an animation has two tracks for the bone {bone}"))
    }

    fn name_of(&self, handle: u16) -> Step<Quoted<'_>> {
        let unknown = || MeshFault::Refused(format!("it uses bone {handle}, which it lacks"));
        self.by_handle.get(&handle).map(|name| Quoted(name)).ok_or_else(unknown)
    }
}

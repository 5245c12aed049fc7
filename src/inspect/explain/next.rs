//! Handles the cases in which the blocks and lines of Ogre-Next's scripts do not match the parts of
//! the result one to one.

use crate::Properties;
use crate::base::class::Class;
use crate::compiler::model::next::Datablock;
use crate::compiler::resolve::Object;
use crate::inspect::compare::{Part, Setting};

/// The maximum number of targets that are traced.
const MAX_TARGETS: usize = 1 << 12;

/// Returns the block that produced each target, if `object` produces the targets of a shadow node.
/// Otherwise, returns only `object`.
pub(super) fn once_for_each_target(object: Object<'_>) -> Vec<Object<'_>> {
    let times = 1 + object.values().count();
    let inner = || object.objects().flat_map(once_for_each_target).take(MAX_TARGETS);
    match object.class_id() {
        Class::ShadowTargets => inner().collect(),
        Class::ShadowRepeat => {
            let once = Vec::from_iter(inner());
            once.iter().copied().cycle().take(MAX_TARGETS.min(times * once.len())).collect()
        }
        Class::ShadowMap => vec![object; times],
        _ => vec![object],
    }
}

/// Returns the classes of the parts that get their settings from `object`.
pub(super) fn parts_filled_by(object: Object<'_>) -> Vec<&str> {
    match object.class_id() {
        Class::ShadowMap => vec![Class::Target.word()],
        Class::BothFaces => vec![Class::FrontFace.word(), Class::BackFace.word()],
        _ => vec![object.class()],
    }
}

/// Returns whether the first line that sets `setting` wins, instead of the last. That is the case
/// for a datablock's parameters.
pub(super) fn first_line_wins(part: &Part, setting: &Setting) -> bool {
    part.class == Class::Datablock.word()
        && Datablock::dictionary().row(&setting.key).is_some_and(|row| row.loose)
}

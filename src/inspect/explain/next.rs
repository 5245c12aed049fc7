//! Where the blocks and lines of Ogre-Next's scripts do not pair off with the parts of the result.

use crate::Properties;
use crate::base::class::Class;
use crate::compiler::model::next::Datablock;
use crate::compiler::resolve::Object;
use crate::inspect::compare::{Part, Setting};

/// A list of targets longer than this is not followed.
const MOST_TARGETS: usize = 1 << 12;

/// The object itself or, in a shadow node, the block that gave each of its targets.
pub(super) fn once_for_each_target(object: Object<'_>) -> Vec<Object<'_>> {
    let times = 1 + object.values().count();
    let inner = || object.objects().flat_map(once_for_each_target).take(MOST_TARGETS);
    match object.class_id() {
        Class::ShadowTargets => inner().collect(),
        Class::ShadowRepeat => {
            let once = Vec::from_iter(inner());
            once.iter().copied().cycle().take(MOST_TARGETS.min(times * once.len())).collect()
        }
        Class::ShadowMap => vec![object; times],
        _ => vec![object],
    }
}

/// The classes of the parts that an object gives their settings.
pub(super) fn parts_filled_by(object: Object<'_>) -> Vec<&str> {
    match object.class_id() {
        Class::ShadowMap => vec![Class::Target.word()],
        Class::BothFaces => vec![Class::FrontFace.word(), Class::BackFace.word()],
        _ => vec![object.class()],
    }
}

/// Whether it is a datablock's parameter.
pub(super) fn first_line_counts(part: &Part, setting: &Setting) -> bool {
    part.class == Class::Datablock.word()
        && Datablock::dictionary().row(&setting.key).is_some_and(|row| row.loose)
}

//! The checks of the classes that only Ogre-Next has.

mod nodes;
mod workspaces;

use super::checker::Checker;

pub(super) fn check(checker: &mut Checker<'_>) {
    nodes::check(checker);
    workspaces::check(checker);
}

//! Checks for the classes that only Ogre-Next has.

mod duplicates;
mod nodes;
mod normal_maps;
mod unwritten;
mod workspaces;

use super::checker::Checker;

pub(super) fn check(checker: &mut Checker<'_>) {
    nodes::check(checker);
    workspaces::check(checker);
    unwritten::check(checker);
    duplicates::check(checker);
    normal_maps::check(checker);
}

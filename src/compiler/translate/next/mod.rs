//! The classes that only Ogre-Next has.

mod datablock;
mod lines;
mod node;
mod pass;
mod shadow;

pub(super) use datablock::{datablock, declare_name};
pub(super) use node::compositor_node;
pub(super) use shadow::shadow_node;

use super::{AnyOutput, Context};
use crate::base::class::Class;
use crate::compiler::model::next::{NodeContents, Workspace};
use crate::compiler::resolve::Object;

/// Returns whether the object is nested in a compositor node. The class is not enough to tell,
/// because a material can contain objects of the same class.
pub(super) fn is_part_of_node(context: &Context<'_>, object: Object<'_>) -> bool {
    let outermost = context.provenance.definition.map(|definition| definition.class_id());
    match object.class_id() {
        Class::Target | Class::View => context.dialect.has_datablocks(),
        Class::Pass => {
            matches!(outermost, Some(Class::Node | Class::ShadowNode | Class::Target))
                && context.dialect.has_datablocks()
        }
        _ => false,
    }
}

pub(super) fn part_of_node(context: &mut Context<'_>, object: Object<'_>) -> Option<AnyOutput> {
    Some(match object.class_id() {
        Class::Target => Box::new(node::target(context, object)?),
        Class::View => Box::new(node::view(context, object, &NodeContents::default())?),
        _ => Box::new(pass::pass(context, object)?),
    })
}

pub(super) fn workspace(context: &mut Context<'_>, object: Object<'_>) -> Option<Workspace> {
    let mut workspace = Workspace::default().named(context.sole_name(object)?, object.span());
    lines::reject_bare_words(context, object);
    workspace.unknown = context.read_leaf(&mut workspace, object);
    Some(workspace)
}

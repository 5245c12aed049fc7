//! The classes that only Ogre-Next has.

mod datablock;
mod lines;
mod node;
mod pass;
mod shadow;

pub(super) use datablock::declare_name;

use super::{AnyOutput, Context};
use crate::base::class::Class;
use crate::compiler::model::next::{NodeContents, Workspace};
use crate::compiler::model::{Definition, Origin};
use crate::compiler::resolve::{Node, Object};

pub(super) fn definition(context: &mut Context<'_>, object: Object<'_>) -> Option<Definition> {
    Some(match object.class_id() {
        Class::Datablock => datablock::datablock(context, object)?.into(),
        Class::Node => node::node(context, object)?.into(),
        Class::ShadowNode => shadow::node(context, object)?.into(),
        Class::Workspace => workspace(context, object)?.into(),
        _ => return None,
    })
}

/// Whether it is a nested object of a node, and not of a material that has the same class.
pub(super) fn is_part_of_node(context: &Context<'_>, object: Object<'_>) -> bool {
    let outermost = context.provenance.definition.map(|it| it.class_id());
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

fn workspace(context: &mut Context<'_>, object: Object<'_>) -> Option<Workspace> {
    let (name, origin) = (context.sole_name(object)?, Origin::at(object.span()));
    let (mut workspace, mut kept) =
        (Workspace { name, origin, ..Workspace::default() }, Vec::new());
    lines::reject_bare_words(context, object);
    let _ = context.each(object, |context, node| match node {
        Node::Property(line) => context.property(&mut workspace, line, &mut kept),
        Node::Object(child) => context.other(child, object, &mut kept),
    });
    Some(Workspace { unknown: kept, ..workspace })
}

//! Shadow nodes. Their blocks expand to one target for each shadow map that they list.

use super::{lines, node, pass};
use crate::base::class::Class;
use crate::base::diagnostic::{Edit, Quoted, code, suggest};
use crate::base::text::number;
use crate::compiler::model::next::{NodeTarget, ShadowNode};
use crate::compiler::model::{LightType, Origin};
use crate::compiler::resolve::{Node, Object};
use crate::compiler::translate::Context;
use crate::compiler::translate::statement::{EndOfObject, Flow};

pub(crate) fn shadow_node(context: &mut Context<'_>, object: Object<'_>) -> Option<ShadowNode> {
    let (name, origin) = (context.sole_name(object)?, Origin::at(object.span()));
    let (mut node, mut kept) = (ShadowNode { name, origin, ..ShadowNode::default() }, Vec::new());
    lines::reject_bare_words(context, object);
    let _ = context.for_each_child(object, |context, child| match child {
        Node::Property(line) => context.property(&mut node, line, &mut kept),
        Node::Object(child) if child.class_id() == Class::ShadowTargets => {
            let lights = light_types(context, child);
            Expansion { node: &mut node, lights }.add_block(context, child, None);
            Ok(())
        }
        Node::Object(child) => node::add_child(context, &mut node.contents, child, object),
    });
    node.contents.unknown.append(&mut kept);
    node.contents.normalise_outputs();
    Some(ShadowNode { settings: Default::default(), ..node })
}

/// Returns all the words after the class. In these headers, the first word is a value like the
/// others, and not a name.
fn header_words<'a>(object: Object<'a>) -> impl Iterator<Item = &'a str> + Clone {
    let values = object.values().map(|value| value.text());
    std::iter::once(object.name().unwrap_or_default()).chain(values)
}

fn light_types(context: &mut Context<'_>, block: Object<'_>) -> Vec<LightType> {
    if let Some(word) = header_words(block).find(|word| LightType::from_word(word).is_none()) {
        context.fault(code::INVALID_VALUE, block.span(), |draft| {
            let meant = suggest::did_you_mean(word, LightType::WORDS.iter().copied());
            let otherwise = "the types are `directional`, `point` and `spot`";
            draft
                .with_message(format!("expected a type of light, found {}", Quoted(word)))
                .with_advice(meant.unwrap_or(otherwise.into()))
        });
    }
    let all = [LightType::Directional, LightType::Point, LightType::Spot];
    all.into_iter().filter(|light| header_words(block).any(|word| word == light.as_str())).collect()
}

/// Adds the targets of one `shadow_map_target_type` to its node.
struct Expansion<'n> {
    node: &'n mut ShadowNode,
    lights: Vec<LightType>,
}

impl Expansion<'_> {
    /// Adds the targets in `block`. Inside a `shadow_map_repeat`, `repeated` is the number of the
    /// current shadow map.
    fn add_block(&mut self, context: &mut Context<'_>, block: Object<'_>, repeated: Option<u32>) {
        lines::reject_bare_words(context, block);
        let _ = context.for_each_child(block, |context, child| {
            let Some(child) = object_or_fault(context, child, block) else { return Ok(()) };
            match (child.class_id(), repeated) {
                (Class::ShadowRepeat, None) => {
                    self.for_each_map(context, child, |expansion, context, map| {
                        expansion.add_block(context, child, Some(map));
                        Ok(())
                    })
                }
                (Class::ShadowMap, None) => {
                    self.for_each_map(context, child, |expansion, context, map| {
                        expansion.add_map(context, child, map)
                    });
                }
                (Class::ShadowMap, Some(_)) if child.name().is_some() => {
                    report_number(context, child)
                }
                (Class::ShadowMap, Some(map)) => self.add_map(context, child, map)?,
                (Class::Target, Some(map)) => {
                    let target = context.translate_nested(child, node::target);
                    target.map_or(Ok(()), |target| self.add_target(context, target, map))?;
                }
                _ => context.unexpected_child(child, block, &mut self.node.contents.unknown)?,
            }
            Ok(())
        });
    }

    /// Calls `add` for each shadow map in the header, and stops at the first one that is not
    /// declared.
    fn for_each_map(
        &mut self,
        context: &mut Context<'_>,
        block: Object<'_>,
        mut add: impl FnMut(&mut Self, &mut Context<'_>, u32) -> Flow,
    ) {
        let count = self.node.shadow_maps.len();
        let _ = header_words(block).try_for_each(|word| {
            // Each repetition is charged to the memory budget, so that even empty blocks cannot be
            // repeated without limit.
            context.out.meter.charge(block.written.size() * size_of::<usize>())?;
            let map = number::decimal(word).and_then(|(map, _)| u32::try_from(map).ok());
            if let Some(map) = map.filter(|&map| (map as usize) < count) {
                return add(self, context, map);
            }
            context.fault(code::INVALID_VALUE, block.span(), |draft| {
                let help = format!(
                    "shadow maps are numbered from 0, and the `shadow_map` lines above declare \
                     {count}"
                );
                draft
                    .with_message(format!(
                        "expected the number of a shadow map, found {}",
                        Quoted(word)
                    ))
                    .with_help(help)
            });
            Err(EndOfObject)
        });
    }

    fn add_map(&mut self, context: &mut Context<'_>, block: Object<'_>, map: u32) -> Flow {
        let name = self.node.shadow_maps.get(map as usize).map(|map| map.texture.clone());
        let mut target = NodeTarget { name, ..NodeTarget::default() };
        let _ = context.for_each_child(block, |context, child| {
            match object_or_fault(context, child, block) {
                Some(child) if child.class_id() == Class::Pass => {
                    pass::add(context, &mut target.passes, child)
                }
                Some(child) => context.unexpected_child(child, block, &mut target.unknown),
                None => Ok(()),
            }
        });
        self.add_target(context, target, map)
    }

    fn add_target(&mut self, context: &mut Context<'_>, mut target: NodeTarget, map: u32) -> Flow {
        target.shadow_map_target_type.clone_from(&self.lights);
        for pass in &mut target.passes {
            (pass.shadow_map, pass.overlays) = (Some(map), false);
        }
        context.make_room(&mut self.node.contents.targets)?;
        self.node.contents.targets.push(target);
        Ok(())
    }
}

/// Returns the child if it is an object, and reports it if it is a property. This is for blocks
/// that can contain only other blocks.
fn object_or_fault<'a>(
    context: &mut Context<'_>,
    child: Node<'a>,
    parent: Object<'_>,
) -> Option<Object<'a>> {
    if let Some(line) = child.as_property().filter(|line| !line.is_bare()) {
        context.fault(code::UNKNOWN_PROPERTY, line.written.name().span(), |draft| {
            draft
                .with_message(format!(
                    "`{}` has no property {}",
                    parent.class(),
                    Quoted(line.name())
                ))
                .with_help("move it to a `pass`, or to the shadow node itself")
        });
    }
    child.as_object()
}

fn report_number(context: &mut Context<'_>, map: Object<'_>) {
    context.fault(code::INVALID_VALUE, map.span(), |draft| {
        draft
            .with_message("inside `shadow_map_repeat`, a `shadow_map` takes no number")
            .with_help(
                "remove the number; the block is repeated for each number in the enclosing header",
            )
            .with_unsafe_fix(map.written.name_atom().map(|name| Edit::remove_words(&name.span())))
    });
}

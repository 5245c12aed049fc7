//! Checks the names inside Ogre-Next's compositor nodes, which it does not look up until it creates
//! a workspace.

use foldhash::HashSet;

use crate::base::diagnostic::names::NameIndex;
use crate::base::diagnostic::{Quoted, code};
use crate::check::checker::Checker;
use crate::compiler::dictionary::Link;
use crate::compiler::model::Definition;
use crate::compiler::model::next::{GLOBAL_PREFIX, NodeContents, QuadPass, ShadowMap};

/// The names of one kind that a node can use.
struct Scope<'a, 'g> {
    what: &'static str,
    advice: &'static str,
    own: HashSet<&'a str>,
    /// The names that any workspace declares.
    global: &'g HashSet<&'a str>,
    index: Option<NameIndex>,
}

pub(super) fn check(checker: &mut Checker<'_>) {
    let (mut textures, mut buffers) = (HashSet::default(), HashSet::default());
    for placed in checker.all_definitions() {
        if let Definition::Workspace(workspace) = placed.definition {
            textures.extend(workspace.textures.iter().map(|texture| texture.name()));
            buffers.extend(workspace.buffers.iter().map(|buffer| buffer.name()));
        }
    }
    for placed in checker.own_definitions() {
        let (node, maps) = match placed.definition {
            Definition::CompositorNode(node) => (&node.contents, &[][..]),
            Definition::ShadowNode(node) => (&node.contents, &node.shadow_maps[..]),
            _ => continue,
        };
        check_textures(checker, node, maps, &textures);
        let advice = "declare it in the node, with `buffer` or `in_buffer`";
        let own = node.buffer_names().collect();
        let mut scope = Scope { what: "buffer", advice, own, global: &buffers, index: None };
        node.passes().flat_map(|pass| pass.buffers()).for_each(|name| scope.check(checker, name));
        node.passes()
            .flat_map(|pass| &pass.quad)
            .for_each(|quad| check_kind_of_material(checker, quad));
    }
}

fn check_textures<'a>(
    checker: &mut Checker<'_>,
    node: &'a NodeContents,
    maps: &[ShadowMap],
    global: &HashSet<&'a str>,
) {
    let advice = "declare it in the node, with `texture` or `in`";
    let own = node.texture_names().collect();
    let mut scope = Scope { what: "texture", advice, own, global, index: None };
    let in_views = node.rtvs.iter().flat_map(|view| view.textures());
    let in_passes = node.passes().flat_map(|pass| pass.textures());
    for name in in_views.chain(in_passes).chain(maps.iter().map(|map| &map.texture)) {
        scope.check(checker, name);
    }
    scope.own.extend(node.rtvs.iter().map(|view| view.name()));
    let mut scope = Scope { what: "texture or `rtv`", index: None, ..scope };
    node.targets.iter().flat_map(|target| &target.name).for_each(|name| scope.check(checker, name));
}

impl Scope<'_, '_> {
    fn check(&mut self, checker: &mut Checker<'_>, name: &Link) {
        let is_known =
            name.is_empty() || self.own.contains(&**name) || self.global.contains(&**name);
        let Some(span) = name.span.clone().filter(|span| !is_known && checker.is_own(span)) else {
            return;
        };
        if checker.is_allowed_missing(name) {
            return;
        }
        // Applications often add to a workspace from code, so a missing global name is only a
        // warning.
        let is_global = name.starts_with(GLOBAL_PREFIX);
        checker.sink.report(code::UNDEFINED_REFERENCE.error_if(!is_global), span, |draft| {
            let (owner, advice) = match is_global {
                true => (
                    "no workspace has a",
                    "declare it in the workspace, or use the option `allow-missing`",
                ),
                false => ("this node has no", self.advice),
            };
            let known = || self.own.iter().chain(self.global).copied().collect();
            let meant = self.index.get_or_insert_with(known).did_you_mean(name);
            let message = format!("{owner} {} called {}", self.what, Quoted(name));
            draft.with_message(message).with_advice(meant.unwrap_or(advice.into()))
        });
    }
}

/// Reports a quad pass that names a datablock with `material`, or a material with `hlms`. A name
/// that is neither is reported with the other undefined references.
fn check_kind_of_material(checker: &mut Checker<'_>, quad: &QuadPass) {
    let compiled = checker.compiled;
    let is_material = |name: &str| compiled.material(name).is_some();
    let is_datablock = |name: &str| {
        compiled.datablock(name).is_some() || compiled.registry.has_foreign_datablock(name)
    };
    let (name, what, keyword) = match (&quad.material, &quad.hlms) {
        (Some(name), _) if is_datablock(name) && !is_material(name) => {
            (name, "a datablock", "hlms")
        }
        (_, Some(name)) if is_material(name) && !is_datablock(name) => {
            (name, "a low-level material", "material")
        }
        _ => return,
    };
    if let Some(span) = name.span.clone().filter(|_| !checker.is_allowed_missing(name)) {
        checker.sink.report(code::UNDEFINED_REFERENCE, span, |draft| {
            draft
                .with_message(format!("{} is {what}", Quoted(name)))
                .with_help(format!("refer to it with `{keyword}` instead"))
        });
    }
}

//! Writes the headers and children of Ogre-Next's objects.

use super::Writer;
use crate::Properties;
use crate::base::class::Class;
use crate::base::diagnostic::listed;
use crate::compiler::dictionary::AnyProperties;
use crate::compiler::dictionary::lines::Lines;
use crate::compiler::model::ResourceKind;
use crate::compiler::model::next::*;

const MAX_SETTINGS_NAMED: usize = 4;

impl Writer {
    pub(super) fn datablock(&mut self, datablock: &Datablock) {
        let mut start = Datablock::from_type_name(datablock.type_name()).unwrap_or_default();
        let mut written = datablock.clone();
        let mut only_in_json = datablock.json_only_settings();
        let is_refractive = |pbs: &&mut Pbs| pbs.transparency_mode == TransparencyMode::Refractive;
        if let Some(pbs) = written.pbs.as_mut().filter(is_refractive) {
            pbs.transparency_mode = TransparencyMode::None;
            only_in_json.push(("transparency_mode refractive".to_owned(), String::new()));
        }
        written.macroblock.depth_func =
            written.macroblock.depth_func.or(start.macroblock.depth_func);
        if !only_in_json.is_empty() {
            self.warn(&listed(only_in_json.iter().map(|(path, _)| path), MAX_SETTINGS_NAMED));
        }
        let transparent = written.pbs().filter(|pbs| pbs.needs_transparency());
        if let Some(mode) = transparent.map(Pbs::transparency_mode) {
            start.blend_for(mode);
            written.blend_for(mode);
            if written.blendblock
                != (Blendblock { separate_blend: false, ..datablock.blendblock.clone() })
            {
                self.warn("both the transparency and the blending");
            }
        }
        // A key that is ignored in JSON may be a keyword in a script, where it would take effect.
        let unknown = if self.subject.is_from_json() { &[][..] } else { &datablock.unknown };
        let header = [datablock.name(), datablock.type_name()];
        self.object_from(Class::Datablock, header, (&written, start), unknown, |_| ());
    }

    pub(super) fn compositor_node(&mut self, node: &CompositorNode) {
        self.object(Class::Node, [node.name()], node, &node.contents.unknown, |writer| {
            writer.views_and_targets(&node.contents, &[]);
        });
    }

    pub(super) fn shadow_node(&mut self, node: &ShadowNode) {
        self.object(Class::ShadowNode, [node.name()], node, &node.contents.unknown, |writer| {
            // A shadow map uses the settings above it, and they stay in force for the next map.
            let mut settings = ShadowMap::default();
            for (index, map) in node.shadow_maps.iter().enumerate() {
                settings = writer.properties(map, settings);
                let mut lines = Lines::new(writer.dialect);
                map.write_declaration(index, &mut lines);
                writer.line(&[Class::ShadowMap.word(), lines.text()]);
            }
            writer.views_and_targets(&node.contents, &node.shadow_maps);
        });
    }

    fn views_and_targets(&mut self, node: &NodeContents, maps: &[ShadowMap]) {
        for view in &node.rtvs {
            let start = node.implied_view(view.name());
            self.object_from(Class::View, [view.name()], (view, start), &view.unknown, |_| ());
        }
        for target in &node.targets {
            let index = target.passes.first().and_then(NodePass::shadow_map).unwrap_or(0);
            let map =
                maps.get(index as usize).filter(|_| !target.shadow_map_target_type.is_empty());
            let wanted = map.map(|_| index);
            if target.passes.iter().any(|pass| pass.shadow_map != wanted) {
                self.warn("the shadow map of a pass");
            }
            match map {
                Some(map) => self.shadow_target(target, map, &index.to_string()),
                None => self.node_target(target),
            }
        }
    }

    fn shadow_target(&mut self, target: &NodeTarget, map: &ShadowMap, index: &str) {
        let lights = target.shadow_map_target_type.iter().map(|light| light.as_str());
        let is_plain = target.name() == Some(map.texture())
            && target.slice == 0
            && !target.target_level_barrier;
        self.known_block(Class::ShadowTargets, lights, |writer| match is_plain {
            true => writer.known_block(Class::ShadowMap, [index], |writer| {
                target.passes.iter().for_each(|pass| writer.node_pass(pass));
                writer.untyped_nodes(&target.unknown);
            }),
            false => writer
                .known_block(Class::ShadowRepeat, [index], |writer| writer.node_target(target)),
        });
    }

    fn node_target(&mut self, target: &NodeTarget) {
        let slice = (target.slice != 0).then(|| target.slice.to_string());
        // An empty name keeps the slice from being read as the name.
        let name = target.name().or(slice.as_ref().map(|_| ""));
        let header = name.into_iter().chain(slice.as_deref());
        self.object(Class::Target, header, target, &target.unknown, |writer| {
            target.passes.iter().for_each(|pass| writer.node_pass(pass));
        });
    }

    fn node_pass(&mut self, pass: &NodePass) {
        let mut start =
            NodePass::start(pass.pass_type(), self.subject.kind == Some(ResourceKind::ShadowNode));
        start.overlays &= pass.shadow_map.is_none();
        let header = std::iter::once(pass.pass_type().as_str()).chain(pass.custom_type());
        self.known_block(Class::Pass, header, |writer| {
            if pass.pass_type() != NodePassType::Custom {
                writer.block_if_changed(Class::Load, &pass.load, &start.load);
                writer.block_if_changed(Class::Store, &pass.store, &start.store);
            } else if (&pass.load, &pass.store) != (&start.load, &start.store) {
                writer.warn("the `load` and `store` of a custom pass");
            }
            if let Some(StencilPass { front, back, .. }) = &pass.stencil {
                writer.block_if_changed(Class::FrontFace, front, &StencilFace::default());
                writer.block_if_changed(Class::BackFace, back, &StencilFace::default());
            }
            writer.uavs(pass, &mut start);
            writer.properties(pass, start);
            writer.untyped_nodes(&pass.unknown);
        });
    }

    fn block_if_changed<T: Properties + PartialEq>(&mut self, class: Class, object: &T, start: &T) {
        if object != start {
            self.object_from(class, None, (object, start.clone()), &[], |_| ());
        }
    }

    /// Writes a pass's UAVs in order. `uav` and `uav_external` share one list, so they cannot be
    /// written row by row.
    fn uavs(&mut self, pass: &NodePass, shadow: &mut NodePass) {
        for uav in pass.bind_uav.iter().flat_map(|binding| &binding.uavs) {
            let mut lines = Lines::new(self.dialect);
            uav.write(&mut lines);
            if let Some(row) = pass.find_row(uav.keyword(), None) {
                self.statements(row, lines.text(), "", shadow);
            }
        }
    }
}

//! Converts each type of definition to a tree of [`Part`]s.

use super::next;
use super::part::{Part, Setting, default_part};
use crate::base::class::Class;
use crate::compiler::model::*;

impl Part {
    pub(crate) fn of(definition: &Definition) -> Self {
        let name = Some(definition.name());
        let own =
            || with_any!(definition, |typed| default_part(definition.class(), name, &**typed));
        let part = match definition {
            Definition::Material(material) => own().with(material.techniques.iter().map(technique)),
            Definition::Program(gpu_program) => program(gpu_program),
            Definition::ParticleSystem(system) => own()
                .with(system.emitters.iter().map(emitter))
                .with(system.affectors.iter().map(affector)),
            Definition::Compositor(compositor) => {
                own().with(compositor.techniques.iter().map(compositor_technique))
            }
            Definition::Overlay(overlay) => own().with(overlay.elements.iter().map(element)),
            Definition::OverlayElement(overlay_element) => return element(overlay_element),
            Definition::Datablock(datablock) => next::datablock(datablock),
            Definition::CompositorNode(node) => next::compositor_node(node),
            Definition::ShadowNode(node) => next::shadow_node(node),
            _ => own(),
        };
        part.with_unknown_blocks(definition.unknown())
    }

    /// Adds the blocks that no translator knows, since a plug-in may read them. A misplaced block
    /// of one of OGRE's own classes has no effect, so it is left out.
    pub(super) fn with_unknown_blocks(self, unknown: &[Untyped]) -> Self {
        let may_be_read = |object: &&Untyped| {
            object.has_block()
                && matches!(
                    Class::of(object.keyword()),
                    Class::Other | Class::Emitter | Class::Affector
                )
        };
        self.with(unknown.iter().filter(may_be_read).map(Self::of_untyped))
    }

    pub(crate) fn of_untyped(object: &Untyped) -> Self {
        let lines = object.children().iter().filter(|child| !child.has_block());
        let settings = lines.map(|line| Setting::as_written(line.keyword(), line.values()));
        Self::without_rows(object.keyword(), object.name(), settings)
            .with_values(object.values())
            .with(object.children().iter().filter(|child| child.has_block()).map(Self::of_untyped))
    }
}

fn technique(technique: &Technique) -> Part {
    default_part(Class::Technique, technique.name(), technique)
        .with(technique.passes.iter().map(pass))
        .with_unknown_blocks(&technique.unknown)
}

fn pass(pass: &Pass) -> Part {
    let programs = pass.program_refs().map(|(slot, reference)| {
        parameters(Class::ProgramRef(slot), Some(reference.name()), &reference.parameters)
    });
    default_part(Class::Pass, pass.name(), pass)
        .with(programs)
        .with(pass.texture_units.iter().map(texture_unit))
        .with(pass.rtshader_systems.iter().map(|system| plugin_block(Class::ShaderSystem, system)))
        .with_unknown_blocks(&pass.unknown)
}

fn parameters(class: Class, name: Option<&str>, parameters: &ProgramParameters) -> Part {
    default_part(class, name, parameters).with_unknown_blocks(&parameters.unknown)
}

fn texture_unit(unit: &TextureUnit) -> Part {
    let mut part = default_part(Class::TextureUnit, unit.name(), unit)
        .with(unit.texture_sources.iter().map(|source| plugin_block(Class::TextureSource, source)))
        .with(unit.rtshader_systems.iter().map(|system| plugin_block(Class::ShaderSystem, system)))
        .with_unknown_blocks(&unit.unknown);
    if unit.texture_alias() == unit.name() {
        part.settings.retain(|setting| setting.key != "texture_alias");
    }
    // The last word after six faces differs between dialects, and does not affect the result.
    for faces in part.settings.iter_mut().filter(|setting| setting.key == "cubic_texture") {
        faces.value = faces.value.rsplit_once(' ').map_or("", |(names, _)| names).into();
    }
    part.image = unit.image_links().next().and_then(|image| image.span.clone());
    part
}

fn plugin_block(class: Class, block: &PluginBlock) -> Part {
    let settings = block.properties.iter().map(|line| Setting {
        names: (!line.image_positions().is_empty()).then_some(ResourceKind::Texture),
        ..Setting::as_written(line.name(), line.values())
    });
    Part::without_rows(class.word(), block.name(), settings).with_unknown_blocks(&block.unknown)
}

fn program(program: &Program) -> Part {
    let mut part =
        default_part(Class::Program(program.program_type), Some(program.name()), program)
            .with_values(program.languages())
            .with(
                program
                    .default_params
                    .iter()
                    .map(|parameter| parameters(Class::DefaultParams, None, parameter)),
            );
    for attached in part.settings.iter_mut().filter(|setting| setting.key == "attach") {
        attached.names = Some(ResourceKind::Program);
    }
    part
}

fn emitter(emitter: &Emitter) -> Part {
    let kind = emitter.emitter_type();
    Part::new(Class::Emitter.word(), None, emitter, move || Emitter::new(kind))
        .with_values([kind.as_str()])
        .with_unknown_blocks(&emitter.unknown)
}

fn affector(affector: &Affector) -> Part {
    let kind = affector.type_name();
    let start = move || Affector::from_type_name(kind).unwrap_or_default();
    Part::new(Class::Affector.word(), None, affector, start)
        .with_values([kind])
        .with_unknown_blocks(affector.unknown())
}

fn compositor_technique(technique: &CompositorTechnique) -> Part {
    default_part(Class::Technique, None, technique)
        .with(technique.targets.iter().map(|child| target(Class::Target, child)))
        .with([target(Class::TargetOutput, &technique.target_output)])
        .with_unknown_blocks(&technique.unknown)
}

fn target(class: Class, target: &Target) -> Part {
    let passes = target.passes.iter().map(|pass| {
        let kind = pass.pass_type();
        Part::new(Class::Pass.word(), None, pass, move || CompositorPass::new(kind))
            .with_values(std::iter::once(kind.as_str()).chain(pass.custom_type()))
            .with_unknown_blocks(&pass.unknown)
    });
    let slice = (target.slice != 0).then(|| target.slice.to_string());
    default_part(class, target.name(), target)
        .with_values(slice.as_deref())
        .with(passes)
        .with_unknown_blocks(&target.unknown)
}

fn element(overlay_element: &OverlayElement) -> Part {
    let kind = overlay_element.element_type();
    let start = move || OverlayElement::new("", kind);
    Part::new(Class::OverlayElement.word(), Some(overlay_element.name()), overlay_element, start)
        .with_values([kind.as_str()])
        .with(overlay_element.elements.iter().map(element))
        .with_unknown_blocks(&overlay_element.unknown)
}

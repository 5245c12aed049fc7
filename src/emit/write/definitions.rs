//! Writes the header and children of each type of object.

use super::Writer;
use super::lines::grammar_for;
use crate::Properties;
use crate::base::class::Class;
use crate::base::diagnostic::Quoted;
use crate::compiler::dictionary::lines::Lines;
use crate::compiler::model::*;

impl Writer {
    pub(super) fn any_definition(&mut self, definition: &Definition) {
        if grammar_for(definition, self.dialect) != self.grammar {
            // 1.10 reads fonts and overlays only from files of their own.
            return self.warn("the whole");
        }
        match definition {
            Definition::Material(material) => self.simple_definition(definition, &|writer| {
                material.techniques.iter().for_each(|technique| writer.technique(technique));
            }),
            Definition::Program(program) => self.program(program),
            Definition::Sampler(sampler) => {
                self.samplers.insert(sampler.name.clone(), sampler.sampling);
                self.simple_definition(definition, &|_| ());
            }
            Definition::ParticleSystem(system) => self.particle_system(system),
            Definition::Compositor(compositor) => self.simple_definition(definition, &|writer| {
                compositor
                    .techniques
                    .iter()
                    .for_each(|technique| writer.compositor_technique(technique));
            }),
            Definition::Font(font) => {
                let states = (&**font, Font::default_in(self.dialect));
                self.object_from(Class::Font, [font.name()], states, &font.unknown, |_| ());
            }
            Definition::Overlay(overlay) => self.simple_definition(definition, &|writer| {
                overlay.elements.iter().for_each(|element| writer.element(element));
            }),
            Definition::OverlayElement(element) => self.element(element),
            Definition::Datablock(datablock) => self.datablock(datablock),
            Definition::CompositorNode(node) => self.compositor_node(node),
            Definition::ShadowNode(node) => self.shadow_node(node),
            _ => self.simple_definition(definition, &|_| ()),
        }
    }

    /// Writes a definition that starts with its type's defaults, and whose header is its name.
    fn simple_definition(&mut self, definition: &Definition, children: &dyn Fn(&mut Self)) {
        let (class, name, unknown) = (definition.class(), definition.name(), definition.unknown());
        with_any!(definition, |typed| self.object(class, [name], &**typed, unknown, children));
    }

    pub(super) fn object<'w, T: Properties>(
        &mut self,
        class: Class,
        header: impl IntoIterator<Item = &'w str>,
        object: &T,
        unknown: &[Untyped],
        children: impl FnOnce(&mut Self),
    ) {
        self.object_from(class, header, (object, T::default()), unknown, children);
    }

    /// Writes an object with the properties that differ from `start`, which is the state that OGRE
    /// has after reading the header.
    pub(super) fn object_from<'w, T: Properties>(
        &mut self,
        class: Class,
        header: impl IntoIterator<Item = &'w str>,
        (object, start): (&T, T),
        unknown: &[Untyped],
        children: impl FnOnce(&mut Self),
    ) {
        self.known_block(class, header, |writer| {
            writer.properties(object, start);
            children(writer);
            writer.untyped_nodes(unknown);
        });
    }

    pub(super) fn known_block<'w>(
        &mut self,
        class: Class,
        header: impl IntoIterator<Item = &'w str>,
        body: impl FnOnce(&mut Self),
    ) {
        let word = class.word();
        if class.dialects().contains(self.dialect) || self.grammar.reads_lines() {
            self.block(word, header, body)
        } else {
            self.warn(&format!("the `{word}` block"))
        }
    }

    fn technique(&mut self, technique: &Technique) {
        self.object(Class::Technique, technique.name(), technique, &technique.unknown, |writer| {
            for pass in &technique.passes {
                writer.pass(pass);
            }
        });
    }

    fn pass(&mut self, pass: &Pass) {
        let mut start = Pass::default();
        start.apply_defaults(self.dialect);
        self.object_from(Class::Pass, pass.name(), (pass, start), &pass.unknown, |writer| {
            for (slot, program) in pass.program_refs() {
                writer.known_block(Class::ProgramRef(slot), [program.name()], |writer| {
                    writer.parameters(&program.parameters)
                });
            }
            for unit in &pass.texture_units {
                writer.texture_unit(unit);
            }
            writer.plugin_blocks(Class::ShaderSystem, &pass.rtshader_systems);
        });
    }

    fn texture_unit(&mut self, unit: &TextureUnit) {
        let mut start = TextureUnit::default();
        start.apply_defaults(self.dialect);
        if unit.texture_alias.is_none() || *unit.texture_alias == unit.name {
            start.texture_alias = unit.texture_alias.clone();
        }
        if let Some(texture) = unit.texture() {
            self.check_shared_options(texture, unit.anim_texture().is_some());
        }
        let has_samplers = Class::Sampler.dialects().contains(self.dialect);
        if let Some(shared) = unit.sampler_ref().and_then(|name| self.samplers.get_mut(name))
            && has_samplers
        {
            start.sampling = std::mem::replace(shared, unit.sampling);
        }
        self.known_block(Class::TextureUnit, unit.name(), |writer| {
            let start = writer.options_of_faces(unit, start);
            writer.properties(unit, start);
            writer.plugin_blocks(Class::TextureSource, &unit.texture_sources);
            writer.plugin_blocks(Class::ShaderSystem, &unit.rtshader_systems);
            writer.untyped_nodes(&unit.unknown);
        });
    }

    /// Writes a `texture` line for the options of a cube's faces, if one is needed, and returns the
    /// resulting state. Six separate faces take no options, but keep those of an earlier `texture`
    /// line.
    fn options_of_faces(&mut self, unit: &TextureUnit, start: TextureUnit) -> TextureUnit {
        let (Some(faces), Some(texture)) = (unit.cubic_texture(), unit.texture()) else {
            return start;
        };
        let plain = Texture { name: Some(faces.front.clone()), ..Texture::default() };
        let options = Texture {
            name: plain.name.clone(),
            texture_type: plain.texture_type,
            ..texture.clone()
        };
        if options == plain {
            return start;
        }
        if self.dialect.shares_texture_options() {
            self.warn("the options of the cube's faces");
            return start;
        }
        self.properties(&TextureUnit { texture: Some(options), ..start.clone() }, start)
    }

    fn check_shared_options(&mut self, texture: &Texture, is_animated: bool) {
        let Some(name) = texture.name().filter(|_| self.dialect.shares_texture_options()) else {
            return;
        };
        let differs = |known: &Texture| match is_animated {
            // An animation has its own texture type, but takes the other options from its first
            // frame.
            true => Texture { texture_type: texture.texture_type, ..known.clone() } != *texture,
            false => known != texture,
        };
        if self.images.get(name).is_some_and(differs) {
            self.warn(&format!("a second set of options for the image {}", Quoted(name)));
        }
        if !is_animated {
            self.images.insert(name.into(), texture.clone());
        }
    }

    fn plugin_blocks(&mut self, class: Class, blocks: &[PluginBlock]) {
        for block in blocks {
            self.known_block(class, block.name(), |writer| {
                for property in &block.properties {
                    writer.plain_property(property.name(), property.values());
                }
                writer.untyped_nodes(&block.unknown);
            });
        }
    }

    fn program(&mut self, program: &Program) {
        let mut start = Program { languages: program.languages.clone(), ..Program::default() };
        start.apply_defaults(self.dialect);
        let header = std::iter::once(program.name()).chain(program.languages());
        self.object_from(
            Class::Program(program.program_type),
            header,
            (program, start),
            &program.unknown,
            |writer| {
                if let Some(defaults) = &program.default_params {
                    writer.known_block(Class::DefaultParams, None, |writer| {
                        writer.parameters(defaults)
                    });
                }
            },
        );
    }

    /// Writes a program's parameters in order. The four kinds of `param_*` statement share one
    /// list, so they cannot be written row by row.
    fn parameters(&mut self, parameters: &ProgramParameters) {
        let mut shadow = ProgramParameters::default();
        for parameter in &parameters.params {
            let mut lines = Lines::new(self.dialect);
            parameter.write(&mut lines);
            if let Some(row) = ProgramParameters::dictionary().row(parameter.keyword()) {
                self.statements(row, lines.text(), "", &mut shadow);
            }
        }
        if shadow
            .params
            .iter()
            .map(ProgramParameter::extra)
            .ne(parameters.params.iter().map(ProgramParameter::extra))
        {
            self.warn("the parameters");
        }
        shadow.params.clone_from(&parameters.params);
        self.properties(parameters, shadow);
        self.untyped_nodes(&parameters.unknown);
    }

    fn particle_system(&mut self, system: &ParticleSystem) {
        self.object(Class::ParticleSystem, [system.name()], system, &system.unknown, |writer| {
            for emitter in &system.emitters {
                let kind = emitter.emitter_type();
                let mut start = Emitter::new(kind);
                start.apply_defaults(writer.dialect);
                writer.object_from(
                    Class::Emitter,
                    [kind.as_str()],
                    (emitter, start),
                    &emitter.unknown,
                    |_| (),
                );
            }
            for affector in &system.affectors {
                let start = Affector::from_type_name(affector.type_name()).unwrap_or_default();
                writer.object_from(
                    Class::Affector,
                    [affector.type_name()],
                    (affector, start),
                    affector.unknown(),
                    |_| (),
                );
            }
        });
    }

    fn compositor_technique(&mut self, technique: &CompositorTechnique) {
        self.object(Class::Technique, None, technique, &technique.unknown, |writer| {
            for target in &technique.targets {
                let slice = (target.slice != 0).then(|| target.slice.to_string());
                writer.target(
                    Class::Target,
                    target.name().into_iter().chain(slice.as_deref()),
                    target,
                );
            }
            if technique.target_output != Target::default() {
                writer.target(Class::TargetOutput, None, &technique.target_output);
            }
        });
    }

    fn target<'w>(
        &mut self,
        class: Class,
        header: impl IntoIterator<Item = &'w str>,
        target: &Target,
    ) {
        self.object(class, header, target, &target.unknown, |writer| {
            for pass in &target.passes {
                let header = std::iter::once(pass.pass_type().as_str()).chain(pass.custom_type());
                writer.object_from(
                    Class::Pass,
                    header,
                    (pass, CompositorPass::new(pass.pass_type())),
                    &pass.unknown,
                    |_| (),
                );
            }
        });
    }

    fn element(&mut self, element: &OverlayElement) {
        let (name, kind) = (element.name(), element.element_type());
        let body = |writer: &mut Self| {
            let start = OverlayElement::new(name, kind);
            let start = writer.properties(&element.before_metrics_mode(), start);
            writer.properties(element, start);
            for child in &element.elements {
                writer.element(child);
            }
            writer.untyped_nodes(&element.unknown);
        };
        if self.grammar.reads_lines() {
            let header = self.line_header_of(element);
            self.block_with_header(&[&header], body);
        } else {
            self.known_block(Class::OverlayElement, [name, kind.as_str()], body);
        }
    }
}

//! The names by which a definition refers to files and to other definitions.

use super::{
    Affector, Compositor, Definition, FontType, Material, OverlayElement, ProgramParameters,
    ResourceKind, TextureType,
};
use crate::Span;
use crate::dictionary::field::Link;

/// A name in a [`Definition`] that stands for a file or another definition.
#[derive(Clone, Copy, Debug)]
pub struct Reference<'a> {
    kind: ResourceKind,
    name: &'a str,
    span: Option<&'a Span>,
    /// A cube map may be six files, named after the one name.
    pub(crate) is_cube_map: bool,
    /// For a definition, whether compiling reports it if it is missing.
    pub(crate) is_checked_on_load: bool,
}

impl<'a> Reference<'a> {
    /// What the name stands for.
    pub fn kind(&self) -> ResourceKind {
        self.kind
    }

    /// The name.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// Where the name is written, unless it was set in code.
    pub fn span(&self) -> Option<&'a Span> {
        self.span
    }
}

impl Definition {
    /// Every file and definition that this one names, in order, with repeats.
    ///
    /// ```
    /// let compiled = ogre_script::Compiler::default()
    ///     .compile_source("material Fire { technique { pass { texture_unit { anim_texture f.png 2 1 } } } }");
    /// let names: Vec<_> = compiled.definitions()[0].references().map(|it| it.name()).collect();
    /// assert_eq!(names, ["f_0.png", "f_1.png"]);
    /// ```
    pub fn references(&self) -> impl Iterator<Item = Reference<'_>> {
        let mut found = Found(Vec::new());
        match self {
            Self::Material(material) => found.in_material(material),
            Self::Program(program) => {
                found.add(ResourceKind::Shader, &program.source);
                found.add_deferred(ResourceKind::Program, &program.delegates);
                for name in program.option("attach").unwrap_or_default().split_ascii_whitespace() {
                    found.0.push(Reference {
                        kind: ResourceKind::Program,
                        name,
                        span: program.span(),
                        is_cube_map: false,
                        is_checked_on_load: false,
                    });
                }
                program
                    .default_params
                    .iter()
                    .for_each(|parameters| found.in_parameters(parameters));
            }
            Self::ParticleSystem(system) => {
                found.add(ResourceKind::Material, [&system.material]);
                let images = system.affectors.iter().filter_map(|affector| {
                    if let Affector::ColourImage(it) = affector { it.image.as_ref() } else { None }
                });
                found.add(ResourceKind::Texture, images);
            }
            Self::Compositor(compositor) => found.in_compositor(compositor),
            Self::Font(font) => {
                found.add(
                    if font.font_type == FontType::Image {
                        ResourceKind::Texture
                    } else {
                        ResourceKind::FontFile
                    },
                    &font.source,
                );
                found.add(ResourceKind::Font, &font.merge_fonts);
            }
            Self::Overlay(overlay) => {
                overlay.elements.iter().for_each(|element| found.in_element(element))
            }
            Self::OverlayElement(element) => found.in_element(element),
            Self::Sampler(_) | Self::SharedParams(_) => {}
        }
        found.0.into_iter()
    }
}

struct Found<'a>(Vec<Reference<'a>>);

impl<'a> Found<'a> {
    fn add(&mut self, kind: ResourceKind, links: impl IntoIterator<Item = &'a Link>) {
        self.extend(kind, links, true);
    }

    /// Adds definitions that OGRE looks for only when they are used.
    fn add_deferred(&mut self, kind: ResourceKind, links: impl IntoIterator<Item = &'a Link>) {
        self.extend(kind, links, false);
    }

    fn extend(
        &mut self,
        kind: ResourceKind,
        links: impl IntoIterator<Item = &'a Link>,
        is_checked_on_load: bool,
    ) {
        self.0.extend(links.into_iter().map(|link| Reference {
            kind,
            name: link,
            span: link.span.as_ref(),
            is_cube_map: false,
            is_checked_on_load,
        }));
    }

    fn in_material(&mut self, material: &'a Material) {
        for technique in &material.techniques {
            self.add_deferred(
                ResourceKind::Material,
                technique.shadow_caster_material.iter().chain(&technique.shadow_receiver_material),
            );
        }
        for (_, program) in material.passes().flat_map(|pass| pass.program_refs()) {
            self.add(ResourceKind::Program, [&program.name]);
            self.in_parameters(&program.parameters);
        }
        let shader_systems = material.passes().flat_map(|pass| &pass.rtshader_systems);
        for property in shader_systems.flat_map(|block| &block.properties) {
            self.0.extend(property.values[property.image_positions()].iter().map(|name| {
                Reference {
                    kind: ResourceKind::Texture,
                    name,
                    span: property.origin.0.as_ref(),
                    is_cube_map: property.name == "image_based_lighting",
                    is_checked_on_load: false,
                }
            }));
        }
        for unit in material.texture_units() {
            // A plug-in, a shadow or a compositor supplies the image of the other units.
            if unit.content_type == super::ContentType::Named && unit.texture_sources.is_empty() {
                let first = self.0.len();
                self.add(ResourceKind::Texture, unit.image_links());
                let is_cube_map = unit.texture.as_ref().is_some_and(|texture| {
                    texture.texture_type == TextureType::Cubic && texture.name.is_some()
                });
                self.0[first..]
                    .iter_mut()
                    .for_each(|reference| reference.is_cube_map = is_cube_map);
            }
            self.add(ResourceKind::Sampler, &unit.sampler_ref);
            self.add_deferred(
                ResourceKind::Compositor,
                unit.compositor.iter().map(|source| &source.name),
            );
        }
    }

    fn in_parameters(&mut self, parameters: &'a ProgramParameters) {
        self.add(ResourceKind::SharedParams, &parameters.shared_params_refs);
    }

    fn in_compositor(&mut self, compositor: &'a Compositor) {
        for technique in &compositor.techniques {
            self.add_deferred(
                ResourceKind::Compositor,
                technique.texture_refs.iter().map(|borrowed| &borrowed.compositor),
            );
            let passes = technique
                .targets
                .iter()
                .chain([&technique.target_output])
                .flat_map(|target| &target.passes);
            self.add(
                ResourceKind::Material,
                passes.flat_map(|pass| &pass.quad).flat_map(|quad| &quad.material),
            );
        }
    }

    fn in_element(&mut self, root: &'a OverlayElement) {
        for element in root.descendants() {
            self.add(
                ResourceKind::Material,
                element
                    .material
                    .iter()
                    .chain(element.border.iter().flat_map(|border| &border.border_material)),
            );
            self.add(ResourceKind::Font, element.text_area.iter().flat_map(|text| &text.font_name));
        }
    }
}

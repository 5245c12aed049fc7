//! The names by which a definition refers to files and to other definitions.

use super::next::{Datablock, NodeContents, Workspace};
use super::*;
use crate::compiler::dictionary::{Link, Naming};
use crate::{Properties, Span};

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
    ///     .compile_source("material Fire { technique { pass { texture_unit {
    ///         anim_texture f.png 2 1
    ///     } } } }");
    /// let names: Vec<_> = compiled.definitions()[0].references().map(|it| it.name()).collect();
    /// assert_eq!(names, ["f_0.png", "f_1.png"]);
    /// ```
    pub fn references(&self) -> impl Iterator<Item = Reference<'_>> {
        let mut found = Found(Vec::new());
        match self {
            Self::Material(material) => found.in_material(material),
            Self::Program(program) => found.in_program(program),
            Self::ParticleSystem(system) => {
                found.in_rows(&**system);
                found.in_each(&system.emitters);
                found.in_each(&system.affectors);
            }
            Self::Compositor(compositor) => found.in_compositor(compositor),
            Self::Font(font) => found.in_font(font),
            Self::Overlay(overlay) => {
                found.in_rows(&**overlay);
                found.in_each(overlay.elements.iter().flat_map(OverlayElement::descendants));
            }
            Self::OverlayElement(element) => found.in_each(element.descendants()),
            Self::Datablock(datablock) => found.in_datablock(datablock),
            Self::CompositorNode(node) => found.in_node(&node.contents),
            Self::ShadowNode(node) => found.in_node(&node.contents),
            Self::Workspace(workspace) => found.in_workspace(workspace),
            _ => with_any!(self, |it| found.in_rows(&**it)),
        }
        found.0.into_iter()
    }
}

impl<'a> Reference<'a> {
    /// A name that OGRE looks for only when the object is used.
    fn new(kind: ResourceKind, name: &'a str, span: Option<&'a Span>) -> Self {
        Self { kind, name, span, is_cube_map: false, is_checked_on_load: false }
    }

    pub(crate) fn of_link(kind: ResourceKind, link: &'a Link) -> Self {
        Self::new(kind, link, link.span.as_ref())
    }
}

struct Found<'a>(Vec<Reference<'a>>);

impl<'a> Found<'a> {
    /// Adds the names in the rows that say what they name, and whose fields hold nothing else.
    /// The functions below walk the objects, and add the names that are deeper in a field.
    fn in_rows<T: Properties>(&mut self, object: &'a T) {
        for row in T::dictionary().parameters() {
            let Some(naming) = row.declaration.naming else { continue };
            let is_checked_on_load = matches!(naming, Naming::Requires(_));
            for link in row.access.links(object) {
                let reference = Reference::of_link(naming.kind(), link);
                self.0.push(Reference { is_checked_on_load, ..reference });
            }
        }
    }

    fn in_each<T: Properties>(&mut self, objects: impl IntoIterator<Item = &'a T>) {
        for object in objects {
            self.in_rows(object);
        }
    }

    fn in_material(&mut self, material: &'a Material) {
        self.in_rows(material);
        self.in_each(&material.techniques);
        for pass in material.passes() {
            self.in_rows(pass);
            for (_, program) in pass.program_refs() {
                let reference = Reference::of_link(ResourceKind::Program, &program.name);
                self.0.push(Reference { is_checked_on_load: true, ..reference });
                self.in_rows(&program.parameters);
            }
        }
        let shader_systems = material.passes().flat_map(|pass| &pass.rtshader_systems);
        for property in shader_systems.flat_map(|block| &block.properties) {
            let is_cube_map = property.name == "image_based_lighting";
            for name in &property.values[property.image_positions()] {
                let image = Reference::new(ResourceKind::Texture, name, property.origin.0.as_ref());
                self.0.push(Reference { is_cube_map, ..image });
            }
        }
        for unit in material.texture_units() {
            self.in_unit(unit);
        }
    }

    fn in_unit(&mut self, unit: &'a TextureUnit) {
        // A plug-in, a shadow or a compositor supplies the image of the other units.
        if unit.content_type == ContentType::Named && unit.texture_sources.is_empty() {
            let is_cube_map = unit.texture.as_ref().is_some_and(|texture| {
                texture.texture_type == TextureType::Cubic && texture.name.is_some()
            });
            for link in unit.image_links() {
                let image = Reference::of_link(ResourceKind::Texture, link);
                self.0.push(Reference { is_cube_map, ..image });
            }
        }
        self.in_rows(unit);
        if let Some(source) = &unit.compositor {
            self.0.push(Reference::of_link(ResourceKind::Compositor, &source.name));
        }
    }

    fn in_program(&mut self, program: &'a Program) {
        self.in_rows(program);
        for name in program.attached() {
            self.0.push(Reference::new(ResourceKind::Program, name, program.span()));
        }
        self.in_each(&program.default_params);
    }

    fn in_compositor(&mut self, compositor: &'a Compositor) {
        self.in_rows(compositor);
        for technique in &compositor.techniques {
            self.in_rows(technique);
            for borrowed in &technique.texture_refs {
                self.0.push(Reference::of_link(ResourceKind::Compositor, &borrowed.compositor));
            }
            for target in technique.targets.iter().chain([&technique.target_output]) {
                self.in_rows(target);
                self.in_each(&target.passes);
            }
        }
    }

    fn in_datablock(&mut self, datablock: &'a Datablock) {
        let images = datablock.image_links();
        self.0.extend(images.map(|image| Reference::of_link(ResourceKind::Texture, image)));
    }

    fn in_node(&mut self, node: &'a NodeContents) {
        for pass in node.passes() {
            self.in_rows(pass);
            let shadows = pass.scene.iter().flat_map(|scene| &scene.shadows);
            self.0.extend(
                shadows.map(|shadow| Reference::of_link(ResourceKind::ShadowNode, &shadow.node)),
            );
        }
    }

    fn in_workspace(&mut self, workspace: &'a Workspace) {
        for alias in &workspace.aliases {
            let node = Reference::of_link(ResourceKind::CompositorNode, &alias.node);
            // A node that needs no alias was looked for when it was first connected.
            self.0.push(Reference { is_checked_on_load: alias.name() == alias.node(), ..node });
        }
    }

    fn in_font(&mut self, font: &'a Font) {
        self.in_rows(font);
        for reference in &mut self.0 {
            if reference.kind == ResourceKind::FontFile && font.font_type == FontType::Image {
                reference.kind = ResourceKind::Texture;
            }
        }
    }
}

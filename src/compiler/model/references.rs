//! The names by which a definition refers to files and to other definitions.

use super::next::{Datablock, NodeContents, Workspace};
use super::*;
use crate::compiler::dictionary::{Link, Naming};
use crate::{Properties, Span};

/// A name in a [`Definition`] that refers to a file or to another definition.
#[derive(Clone, Copy, Debug)]
pub struct Reference<'a> {
    kind: ResourceKind,
    name: &'a str,
    span: Option<&'a Span>,
    /// Whether this is a cube map, which may be stored as six files whose names derive from this
    /// one.
    pub(crate) is_cube_map: bool,
    /// Whether compiling reports an error if the named definition is missing.
    pub(crate) is_checked_on_load: bool,
    /// Whether this is the normal map of a `lighting_stage`, and the pass has a later one.
    pub(crate) is_earlier_normal_map: bool,
}

impl<'a> Reference<'a> {
    /// Returns the kind of thing that the name refers to.
    pub fn kind(&self) -> ResourceKind {
        self.kind
    }

    /// Returns the name.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// Returns where the name is written, or `None` if it was set in code.
    pub fn span(&self) -> Option<&'a Span> {
        self.span
    }
}

impl Definition {
    /// Returns every file and definition that this definition refers to, in order and including
    /// duplicates.
    ///
    /// ```
    /// let compiled = ogre_script::Compiler::default()
    ///     .compile_source("material Fire { technique { pass { texture_unit {
    ///         anim_texture f.png 2 1
    ///     } } } }");
    /// let images = compiled.definitions()[0].references();
    /// let names: Vec<_> = images.map(|image| image.name()).collect();
    /// assert_eq!(names, ["f_0.png", "f_1.png"]);
    /// ```
    pub fn references(&self) -> impl Iterator<Item = Reference<'_>> {
        let mut collector = Collector(Vec::new());
        match self {
            Self::Material(material) => collector.visit_material(material),
            Self::Program(program) => collector.visit_program(program),
            Self::ParticleSystem(system) => {
                collector.visit_rows(&**system);
                collector.visit_each(&system.emitters);
                collector.visit_each(&system.affectors);
            }
            Self::Compositor(compositor) => collector.visit_compositor(compositor),
            Self::Font(font) => collector.visit_font(font),
            Self::Overlay(overlay) => {
                collector.visit_rows(&**overlay);
                collector.visit_each(overlay.elements.iter().flat_map(OverlayElement::descendants));
            }
            Self::OverlayElement(element) => collector.visit_each(element.descendants()),
            Self::Datablock(datablock) => collector.visit_datablock(datablock),
            Self::CompositorNode(node) => collector.visit_node(&node.contents),
            Self::ShadowNode(node) => collector.visit_node(&node.contents),
            Self::Workspace(workspace) => collector.visit_workspace(workspace),
            _ => with_any!(self, |definition| collector.visit_rows(&**definition)),
        }
        collector.0.into_iter()
    }
}

impl<'a> Reference<'a> {
    /// Creates a reference that OGRE resolves only when the object is used.
    fn new(kind: ResourceKind, name: &'a str, span: Option<&'a Span>) -> Self {
        Self {
            kind,
            name,
            span,
            is_cube_map: false,
            is_checked_on_load: false,
            is_earlier_normal_map: false,
        }
    }

    pub(crate) fn of_link(kind: ResourceKind, link: &'a Link) -> Self {
        Self::new(kind, link, link.span.as_ref())
    }
}

struct Collector<'a>(Vec<Reference<'a>>);

impl<'a> Collector<'a> {
    /// Adds the names from each row that declares the kind of resource it names, and whose field
    /// holds nothing but names.
    ///
    /// The methods below walk the nested objects, and add the names that are stored deeper in a
    /// field.
    fn visit_rows<T: Properties>(&mut self, object: &'a T) {
        for row in T::dictionary().parameters() {
            let Some(naming) = row.declaration.naming else { continue };
            let is_checked_on_load = matches!(naming, Naming::Requires(_));
            for link in row.access.links(object) {
                let reference = Reference::of_link(naming.kind(), link);
                self.0.push(Reference { is_checked_on_load, ..reference });
            }
        }
    }

    fn visit_each<T: Properties>(&mut self, objects: impl IntoIterator<Item = &'a T>) {
        for object in objects {
            self.visit_rows(object);
        }
    }

    fn visit_material(&mut self, material: &'a Material) {
        self.visit_rows(material);
        self.visit_each(&material.techniques);
        for pass in material.passes() {
            self.visit_rows(pass);
            for (_, program) in pass.program_refs() {
                let reference = Reference::of_link(ResourceKind::Program, &program.name);
                self.0.push(Reference { is_checked_on_load: true, ..reference });
                self.visit_rows(&program.parameters);
            }
        }
        for pass in material.passes() {
            self.visit_shader_systems(pass);
        }
        for unit in material.texture_units() {
            self.visit_unit(unit);
        }
    }

    fn visit_shader_systems(&mut self, pass: &'a Pass) {
        let lines = || pass.rtshader_systems.iter().flat_map(|block| &block.properties);
        let mut later_normal_maps = lines().filter(|line| line.sets_normal_map()).count();
        for line in lines() {
            later_normal_maps -= usize::from(line.sets_normal_map());
            let is_earlier_normal_map = line.sets_normal_map() && later_normal_maps > 0;
            let is_cube_map = line.name == "image_based_lighting";
            for name in &line.values[line.image_positions()] {
                let image = Reference::new(ResourceKind::Texture, name, line.origin.0.as_ref());
                self.0.push(Reference { is_cube_map, is_earlier_normal_map, ..image });
            }
        }
    }

    fn visit_unit(&mut self, unit: &'a TextureUnit) {
        // Other units get their image from a plug-in, a shadow or a compositor, and not from a
        // file.
        if unit.content_type == ContentType::Named && unit.texture_sources.is_empty() {
            let is_cube_map = unit.texture.as_ref().is_some_and(|texture| {
                texture.texture_type == TextureType::Cubic && texture.name.is_some()
            });
            for link in unit.image_links() {
                let image = Reference::of_link(ResourceKind::Texture, link);
                self.0.push(Reference { is_cube_map, ..image });
            }
        }
        self.visit_rows(unit);
        if let Some(source) = &unit.compositor {
            self.0.push(Reference::of_link(ResourceKind::Compositor, &source.name));
        }
    }

    fn visit_program(&mut self, program: &'a Program) {
        self.visit_rows(program);
        for name in program.attached() {
            self.0.push(Reference::new(ResourceKind::Program, name, program.span()));
        }
        self.visit_each(&program.default_params);
    }

    fn visit_compositor(&mut self, compositor: &'a Compositor) {
        self.visit_rows(compositor);
        for technique in &compositor.techniques {
            self.visit_rows(technique);
            for borrowed in &technique.texture_refs {
                self.0.push(Reference::of_link(ResourceKind::Compositor, &borrowed.compositor));
            }
            for target in technique.targets.iter().chain([&technique.target_output]) {
                self.visit_rows(target);
                self.visit_each(&target.passes);
            }
        }
    }

    fn visit_datablock(&mut self, datablock: &'a Datablock) {
        let images = datablock.image_links();
        self.0.extend(images.map(|image| Reference::of_link(ResourceKind::Texture, image)));
    }

    fn visit_node(&mut self, node: &'a NodeContents) {
        for pass in node.passes() {
            self.visit_rows(pass);
            let shadows = pass.scene.iter().flat_map(|scene| &scene.shadows);
            self.0.extend(
                shadows.map(|shadow| Reference::of_link(ResourceKind::ShadowNode, &shadow.node)),
            );
        }
    }

    fn visit_workspace(&mut self, workspace: &'a Workspace) {
        for alias in &workspace.aliases {
            let node = Reference::of_link(ResourceKind::CompositorNode, &alias.node);
            // A node that is used under its own name was looked up when it was first connected.
            self.0.push(Reference { is_checked_on_load: alias.name() == alias.node(), ..node });
        }
    }

    fn visit_font(&mut self, font: &'a Font) {
        self.visit_rows(font);
        for reference in &mut self.0 {
            if reference.kind == ResourceKind::FontFile && font.font_type == FontType::Image {
                reference.kind = ResourceKind::Texture;
            }
        }
    }
}

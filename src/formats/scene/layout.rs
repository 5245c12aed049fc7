//! The nodes of a scene, and the meshes on them.

use std::collections::BTreeSet;

use glam::{EulerRot, Quat};
use quick_xml::events::BytesStart;

use super::xml::PREFABS;
use crate::compiler::loader::File;
use crate::formats::mesh::{MeshFault, Transform};
use crate::formats::xml::{numbers, rotation_about, unescaped, value, vector};

#[derive(Default)]
pub(crate) struct Layout {
    /// The nodes, each after its parent. The first node represents the whole scene.
    pub(crate) nodes: Vec<Node>,
    /// A description of each kind of object in the scene that a layout cannot hold.
    pub(crate) lost: BTreeSet<&'static str>,
}

#[derive(Default)]
pub(crate) struct Node {
    pub(crate) name: String,
    pub(crate) parent: Option<usize>,
    pub(crate) transform: Transform,
    pub(crate) entities: Vec<Entity>,
}

pub(crate) struct Entity {
    pub(crate) name: String,
    pub(crate) mesh: String,
    /// A material that overrides all the mesh's own.
    pub(crate) material: Option<String>,
}

/// The role of an open element, which determines what its children mean.
#[derive(Clone, Copy)]
enum Parent {
    Scene,
    Node(usize),
    Other,
}

pub(crate) fn read(file: File<'_>) -> Result<Layout, MeshFault> {
    let (mut layout, mut open) = (Layout::default(), Vec::new());
    super::xml::read(&super::source_of(file)?, |tag, depth| {
        open.truncate(depth);
        open.push(layout.take(tag, open.last().copied()));
    })?;
    if layout.nodes.is_empty() {
        return Err(MeshFault::Unsuitable(
            "it is not an XML file whose root element is `scene`".to_owned(),
        ));
    }
    Ok(layout)
}

impl Layout {
    /// Adds an element to the layout, and returns its role as a parent.
    fn take(&mut self, tag: &BytesStart<'_>, parent: Option<Parent>) -> Parent {
        match (parent, tag.name().0) {
            (None, _) => {
                self.nodes.push(Node::default());
                return Parent::Scene;
            }
            (Some(Parent::Scene), "nodes") => return Parent::Node(0),
            (Some(Parent::Node(parent)), "node") => {
                let (name, parent) = (text(tag, "name"), Some(parent));
                self.nodes.push(Node { name, parent, ..Node::default() });
                return Parent::Node(self.nodes.len() - 1);
            }
            (Some(Parent::Node(node)), "position") => {
                self.nodes[node].transform.translation = vector(tag);
            }
            // `quaternion` is the older name, which many applications' own loaders still read.
            (Some(Parent::Node(node)), "rotation" | "quaternion") => {
                self.nodes[node].transform.rotation = rotation(tag);
            }
            (Some(Parent::Node(node)), "scale") => self.nodes[node].transform.scale = vector(tag),
            (Some(Parent::Node(node)), "entity") => self.add_entity(tag, node),
            (Some(Parent::Scene | Parent::Node(_)), other) => self.lost.extend(phrase_for(other)),
            (Some(Parent::Other), _) => {}
        }
        Parent::Other
    }

    fn add_entity(&mut self, tag: &BytesStart<'_>, node: usize) {
        let [name, mesh, material] = ["name", "meshFile", "material"].map(|key| text(tag, key));
        if value(tag, "visible") == Some(false) {
            self.lost.insert("hidden entities");
        } else if PREFABS.contains(&mesh.as_str()) {
            self.lost.insert("OGRE's built-in meshes");
        } else if !mesh.is_empty() {
            let material = Some(material).filter(|name| !name.is_empty());
            self.nodes[node].entities.push(Entity { name, mesh, material });
        }
    }
}

fn phrase_for(element: &str) -> Option<&'static str> {
    Some(match element {
        "light" => "lights",
        "camera" => "cameras",
        "particleSystem" => "particle systems",
        "billboardSet" => "billboards",
        "plane" => "planes",
        "environment" => "the `environment`",
        "terrain" | "terrainGroup" => "terrain",
        "animations" => "the animations of nodes",
        "lookTarget" | "trackTarget" => "the targets that nodes look at",
        "userData" => "`userData`",
        _ => return None,
    })
}

fn text(tag: &BytesStart<'_>, name: &str) -> String {
    let attribute = tag.try_get_attribute(name).ok().flatten();
    attribute.map(|attribute| unescaped(&attribute.value)).unwrap_or_default()
}

/// Reads a rotation. Its notations are tried in the same order as in the DotScene plug-in.
fn rotation(tag: &BytesStart<'_>) -> [f32; 4] {
    let has = |name| value::<f32>(tag, name).is_some();
    if has("qw") {
        numbers(tag, ["qx", "qy", "qz", "qw"])
    } else if has("axisX") {
        let [axis @ .., angle] = numbers(tag, ["axisX", "axisY", "axisZ", "angle"]);
        rotation_about(axis, angle)
    } else if has("angleX") {
        let [x, y, z] = numbers(tag, ["angleX", "angleY", "angleZ"]).map(f32::to_radians);
        Quat::from_euler(EulerRot::XYZ, x, y, z).to_array()
    } else if has("x") || has("w") {
        numbers(tag, ["x", "y", "z", "w"])
    } else {
        Transform::default().rotation
    }
}

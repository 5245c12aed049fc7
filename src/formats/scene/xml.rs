//! Finds the names of resources in a scene's XML.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::Scene;
use crate::base::text;
use crate::compiler::model::ResourceKind::{self, Material, Mesh, ParticleSystem};
use crate::formats::mesh::MeshFault;
use crate::formats::xml::{range_of, unescaped};
use crate::{Source, Span};

/// The meshes that are built into OGRE.
pub(super) const PREFABS: [&str; 3] = ["Prefab_Cube", "Prefab_Plane", "Prefab_Sphere"];

/// The role of an open element, which determines what its children mean.
#[derive(Clone, Copy)]
enum Parent {
    Scene,
    Environment,
    Nodes,
    Node,
    Other,
}

/// Reads the names in a scene, and calls `visit` with each tag and its depth.
pub(super) fn read(
    source: &Source,
    mut visit: impl FnMut(&BytesStart<'_>, usize),
) -> Result<Scene, MeshFault> {
    // The parser's positions do not count a byte-order mark.
    let text = source.text().trim_start_matches('\u{feff}');
    let (mut parser, mut scene, mut open) = (Reader::from_str(text), Scene::default(), Vec::new());
    let skipped = source.text().len() - text.len();
    let span = |start: u64, end: u64| source.span(skipped + start as usize..skipped + end as usize);
    loop {
        let start = parser.buffer_position();
        let damage = |error: &dyn std::fmt::Display| {
            let line = span(start, start).map_or(1, |place| place.line());
            MeshFault::damaged(format!("on line {line}, {error}"))
        };
        let (tag, has_children) = match parser.read_event() {
            Ok(Event::Start(tag)) => (tag, true),
            Ok(Event::Empty(tag)) => (tag, false),
            Ok(Event::End(_)) if open.len() > 1 => {
                open.pop();
                continue;
            }
            Ok(Event::End(_)) => return Ok(scene),
            Ok(Event::Eof) | Err(_) if open.is_empty() => return Ok(scene),
            Ok(Event::Eof) => return Err(MeshFault::Truncated),
            Ok(_) => continue,
            Err(error) => return Err(damage(&error)),
        };
        if open.is_empty() && tag.name().0 != "scene" {
            return Ok(scene);
        }
        if let Some(error) = tag.attributes().with_checks(false).find_map(Result::err) {
            return Err(damage(&error));
        }
        visit(&tag, open.len());
        let element = Element { tag, source };
        let role = match open.last() {
            Some(&parent) => element.take_names(parent, &mut scene),
            None => {
                let is_unversioned = range_of(&element.tag, "formatVersion", text).is_none();
                scene.unversioned =
                    span(start, parser.buffer_position()).filter(|_| is_unversioned);
                Parent::Scene
            }
        };
        open.extend(has_children.then_some(role));
        if open.is_empty() {
            return Ok(scene);
        }
    }
}

struct Element<'a> {
    tag: BytesStart<'a>,
    source: &'a Source,
}

impl Element<'_> {
    /// Adds the element's names to `scene`, and returns its role as a parent.
    fn take_names(&self, parent: Parent, scene: &mut Scene) -> Parent {
        let mut take = |kind: ResourceKind, value: Option<(String, Span)>| {
            scene.names.extend(value.map(|(name, span)| (kind, name, span)));
        };
        match (parent, self.tag.name().0) {
            (Parent::Scene, "environment") => return Parent::Environment,
            (Parent::Scene, "nodes") => return Parent::Nodes,
            (Parent::Nodes | Parent::Node, "node") => return Parent::Node,
            (Parent::Node, "entity") => {
                take(Mesh, self.value("meshFile").filter(|(name, _)| !PREFABS.contains(&&**name)));
                take(Material, self.value("material"));
            }
            (Parent::Node, "particleSystem") => {
                take(ParticleSystem, self.value("template").or_else(|| self.value("file")));
            }
            (Parent::Environment, "skyDome") if !self.is_active() => {}
            (Parent::Node, "plane") | (Parent::Environment, "skyBox" | "skyDome" | "skyPlane") => {
                take(Material, self.value("material"));
            }
            _ => {}
        }
        Parent::Other
    }

    fn is_active(&self) -> bool {
        self.value("active").is_some_and(|(word, _)| text::parse(&word) == Some(true))
    }

    /// Returns an attribute's value and its span, or `None` if it is absent or empty.
    fn value(&self, attribute: &str) -> Option<(String, Span)> {
        let span = self.source.span(range_of(&self.tag, attribute, self.source.text())?)?;
        (!span.text().is_empty()).then(|| (unescaped(span.text()), span))
    }
}

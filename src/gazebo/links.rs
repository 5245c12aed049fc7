//! The links of a URDF robot that have no material at all. Classic draws them white, and gz-sim as
//! a dark metal.

use foldhash::HashSet;
use wildmatch::WildMatch;

use super::document::Document;
use super::edits::{New, XmlEdits};
use super::uses::Shape;
use super::xml::Element;

/// With more computed names than this, any link is taken to have one of them.
const MOST_PATTERNS: usize = 1000;

/// The links to which some `<gazebo reference>` gives a material. xacro may bring that from any file.
#[derive(Default)]
pub(super) struct Styled {
    names: HashSet<String>,
    /// The names that xacro computes, with a wildcard for each expression.
    patterns: HashSet<String>,
}

impl Styled {
    pub(super) fn add(&mut self, document: &Document) {
        let gives_material = |gazebo: &Element<'_>| {
            let has = |name| gazebo.child(name).is_some();
            has("material") || has("visual") || document.has_computed_children(*gazebo)
        };
        let extensions = document.drawn("gazebo").filter(gives_material);
        for name in extensions.filter_map(|gazebo| gazebo.attribute_text("reference")) {
            let pattern = as_pattern(name);
            let set = if pattern.contains('*') { &mut self.patterns } else { &mut self.names };
            set.insert(pattern);
        }
    }

    fn may_have(&self, link: &str) -> bool {
        let link = as_pattern(link);
        if self.patterns.len() > MOST_PATTERNS
            || (link.contains('*') && self.names.len() > MOST_PATTERNS)
        {
            return true;
        }
        let own = WildMatch::new(&link);
        let overlaps = |other: &String| own.matches(other) || WildMatch::new(other).matches(&link);
        self.names.contains(&link)
            || self.patterns.iter().any(overlaps)
            || (link.contains('*') && self.names.iter().any(|name| own.matches(name)))
    }
}

/// `${side}_wheel` becomes `*_wheel`.
fn as_pattern(name: &str) -> String {
    let mut parts = name.split('$');
    let start = parts.next().unwrap_or_default();
    let after_expressions = parts.map(|part| part.rsplit(['}', ')']).next().unwrap_or_default());
    after_expressions.fold(start.to_owned(), |pattern, part| pattern + "*" + part)
}

/// Makes those links white for Gazebo alone, and returns their number.
pub(super) fn whiten(document: &Document, styled: &Styled, edits: &mut XmlEdits) -> usize {
    let is_bare = |visual: Element<'_>| {
        let shape = visual.child("geometry").map(Shape::of);
        visual.child("material").is_none()
            && !document.has_computed_children(visual)
            && shape.is_some_and(Shape::is_white_by_default)
    };
    let mut count = 0;
    for link in document.drawn("link").filter(|link| document.is_robot() && !link.is_in("gazebo")) {
        let Some(name) = link.attribute_text("name") else { continue };
        let is_bare = link.child("visual").is_some() && link.children("visual").all(is_bare);
        if is_bare && !styled.may_have(name) && !document.has_computed_children(link) {
            let material = New::Parent("material", vec![New::text("diffuse", "1 1 1 1")]);
            let quote = if name.contains('"') { '\'' } else { '"' };
            let reference = format!("reference={quote}{name}{quote}");
            let visual = New::Parent("visual", vec![material]);
            edits.insert_after(link, &[New::Attributed("gazebo", reference, vec![visual])]);
            count += 1;
        }
    }
    count
}

//! Saying in a file's `version` that it has textures, which came with SDF 1.6.
//!
//! sdformat reads `<pbr>` in a file of any version, so nothing depends on this. But it rewrites an
//! older file as it loads it, by the rules in its `1_3.convert`, `1_4.convert` and `1_5.convert`,
//! and no longer does once the number is raised. So the number stays if a rule applies.

use super::document::Document;
use super::edits::XmlEdits;
use super::xml::Element;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Version(pub(super) u32, pub(super) u32);

impl Version {
    pub(super) fn of(document: &Document) -> Option<Self> {
        parse(document.root().filter(|root| root.name() == "sdf")?.attribute_text("version")?)
    }
}

/// The elements that change their meaning or their place at a version.
const CHANGES: &[(Version, &[&str])] = &[
    (Version(1, 4), &["physics"]),
    (Version(1, 5), &["axis", "axis2", "actor"]),
    (Version(1, 6), &["gravity", "magnetic_field", "imu"]),
];

/// Raises the version to 1.6, if that leaves the meaning of all else in the file as it is.
pub(super) fn raise<'a>(mut elements: impl Iterator<Item = Element<'a>>, edits: &mut XmlEdits) {
    let root = elements.next().filter(|root| root.name() == "sdf");
    let Some(number) = root.and_then(|root| root.attribute("version")) else { return };
    let Some(version) = parse(number.text()) else { return };
    let would_change = |element: Element<'_>| {
        let is_link_flag = element.name() == "gravity" && !element.is_in("physics");
        !is_link_flag
            && CHANGES.iter().any(|(at, names)| version < *at && names.contains(&element.name()))
    };
    if (Version(1, 3)..Version(1, 6)).contains(&version) && !elements.any(would_change) {
        edits.splice(number.range(), "1.6");
    }
}

fn parse(text: &str) -> Option<Version> {
    let (major, minor) = text.trim().split_once('.')?;
    Some(Version(major.parse().ok()?, minor.parse().ok()?))
}

//! Raises a file's `version` to 1.6, the version of SDF that introduced textures in `<pbr>`.
//!
//! sdformat reads `<pbr>` in a file of any version, so raising the version is optional. It can also
//! do harm. sdformat rewrites an older file as it loads it, by the rules in its `1_3.convert`,
//! `1_4.convert` and `1_5.convert`, and a higher version turns those rules off. So the version is
//! left unchanged if any of the rules applies.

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

/// For each version, the elements whose meaning or position changed in it.
const CHANGES: &[(Version, &[&str])] = &[
    (Version(1, 4), &["physics"]),
    (Version(1, 5), &["axis", "axis2", "actor"]),
    (Version(1, 6), &["gravity", "magnetic_field", "imu"]),
];

/// Raises the version to 1.6, unless that would change the meaning of anything else in the file.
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

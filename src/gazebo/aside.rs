//! Setting aside a script that cannot be converted yet.
//!
//! gz-sim refuses a whole world for one script whose URI leads nowhere, but it passes over any
//! element that has a namespace. So the element gets the prefix `classic:` and keeps all of its
//! content. A later run reads it as before, and takes the prefix off once it can be converted.

use super::document::{Document, Together};
use super::edits::{New, XmlEdits};
use super::xml::Element;

const PREFIX: &str = "classic:";
const DECLARATION: &str = " xmlns:classic=\"urn:ogre-script:classic\"";

impl<'a> Element<'a> {
    pub(super) fn is_aside(self) -> bool {
        self.name().starts_with(PREFIX)
    }

    /// The name that it had before it was set aside.
    pub(super) fn original_name(self) -> &'a str {
        self.name().strip_prefix(PREFIX).unwrap_or(self.name())
    }
}

/// The `<material>` that gz-sim shows in the place of one that is aside.
pub(super) fn stand_in_for<'a>(aside: Element<'a>, document: &Document) -> Option<Element<'a>> {
    let mut materials = aside.parent()?.children("material");
    materials.find(|&material| document.together(aside, material) == Together::Always)
}

/// A `<material>` that gives a shape this diffuse colour while its own is aside.
pub(super) fn stand_in(diffuse: &str) -> New {
    New::Parent("material", vec![New::text("diffuse", diffuse)])
}

/// Whether a stand-in is still as it was written. If not, a person has taken the material over.
pub(super) fn is_untouched(stand_in: Element<'_>, diffuse: &str) -> bool {
    let mut children = stand_in.all_children().map(|child| (child.name(), child.text()));
    children.next() == Some(("diffuse", diffuse)) && children.next().is_none()
}

/// For an element within one that is put aside, so that a search for scripts does not find it.
pub(super) fn prefix(element: Element<'_>, edits: &mut XmlEdits) {
    edits.rename(element, &[PREFIX, element.name()].concat());
}

pub(super) fn put(element: Element<'_>, edits: &mut XmlEdits) {
    prefix(element, edits);
    let end = element.name_range().end;
    edits.splice(end..end, DECLARATION);
}

pub(super) fn bring_back(element: Element<'_>, edits: &mut XmlEdits) {
    edits.rename(element, element.original_name());
    let end = element.name_range().end;
    if element.span().text()[end - element.range().start..].starts_with(DECLARATION) {
        edits.splice(end..end + DECLARATION.len(), "");
    }
}

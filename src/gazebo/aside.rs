//! Sets aside scripts that cannot be converted yet.
//!
//! gz-sim refuses to load a whole world if one script's URI cannot be resolved, but it ignores any
//! element that has a namespace. So the element gets the prefix `classic:` and keeps all its
//! content. A later run still reads the element, and removes the prefix once it can convert it.

use super::document::{Document, Together};
use super::edits::{New, XmlEdits};
use super::xml::Element;

const PREFIX: &str = "classic:";
const DECLARATION: &str = " xmlns:classic=\"urn:ogre-script:classic\"";

impl<'a> Element<'a> {
    pub(super) fn is_aside(self) -> bool {
        self.name().starts_with(PREFIX)
    }

    /// Returns the element's name without the `classic:` prefix.
    pub(super) fn original_name(self) -> &'a str {
        self.name().strip_prefix(PREFIX).unwrap_or(self.name())
    }
}

/// Returns the `<material>` that gz-sim shows instead of the one that was set aside.
pub(super) fn stand_in_for<'a>(aside: Element<'a>, document: &Document) -> Option<Element<'a>> {
    let mut materials = aside.parent()?.children("material");
    materials.find(|&material| document.together(aside, material) == Together::Always)
}

/// Returns a `<material>` with this diffuse colour, to show while the shape's own material is set
/// aside.
pub(super) fn stand_in(diffuse: &str) -> New {
    New::Parent("material", vec![New::text("diffuse", diffuse)])
}

/// Returns whether a stand-in is still as an earlier run wrote it. If not, the user has edited it
/// by hand.
pub(super) fn is_untouched(stand_in: Element<'_>, diffuse: &str) -> bool {
    let mut children = stand_in.all_children().map(|child| (child.name(), child.text()));
    children.next() == Some(("diffuse", diffuse)) && children.next().is_none()
}

/// Adds the prefix without declaring the namespace. This is for an element inside one that is set
/// aside, so that a search for scripts does not find it.
pub(super) fn prefix(element: Element<'_>, edits: &mut XmlEdits) {
    edits.rename(element, &[PREFIX, element.name()].concat());
}

pub(super) fn set_aside(element: Element<'_>, edits: &mut XmlEdits) {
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

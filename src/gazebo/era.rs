//! Detects which simulator a file's colours and lights were written for.
//!
//! A script is always for Classic, but a plain colour is written the same way for both simulators.
//! It must be converted exactly once, and not at all if its author chose it for gz-sim.

use super::document::Document;
use super::edits::XmlEdits;
use super::stock;
use super::version::Version;
use super::xml::Element;

/// A comment with these words marks a file whose colours and lights are already converted for
/// gz-sim.
const MARK: &str = "Converted for gz-sim by ogre-script";

/// The latest version of SDF that Classic can read.
const LAST_OF_CLASSIC: Version = Version(1, 7);

/// Elements that Classic ignores.
const NEW_ELEMENTS: [&str; 5] = ["pbr", "intensity", "capsule", "ellipsoid", "gz_frame_id"];

/// The prefixes of the file names and class names of gz-sim's plug-ins. gz-sim used to be called
/// Ignition.
const NEW_PLUG_INS: [&str; 7] =
    ["gz-", "libgz-", "gz::", "ignition-", "libignition-", "ignition::", "gz_ros2_control"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Era {
    Classic,
    /// The file was written for Classic, and has been converted.
    Converted,
    New,
}

impl Era {
    /// Returns whether a file may still have Classic's colours and lights, given the era that was
    /// detected for it, if any.
    pub(super) fn may_be_classic(detected: Option<Self>) -> bool {
        detected.is_none_or(|era| era == Self::Classic)
    }

    /// Detects the era from the file's own contents. Returns `None` if they give no evidence.
    pub(super) fn of(document: &Document) -> Option<Self> {
        let any = |test: fn(Element<'_>) -> bool| document.xml.elements().any(test);
        if document.xml.comments().any(|comment| comment.contains(MARK)) {
            Some(Self::Converted)
        } else if Version::of(document).is_some_and(|version| version > LAST_OF_CLASSIC) {
            Some(Self::New)
        } else if any(is_plug_in_of_classic) {
            Some(Self::Classic)
        } else if any(is_new_plug_in) {
            Some(Self::New)
        } else if !document.scripts().is_empty() || document.includes().any(is_stock_model) {
            // A model that supports both simulators has a script beside its `<pbr>`.
            Some(Self::Classic)
        } else {
            any(|element| NEW_ELEMENTS.contains(&element.name())).then_some(Self::New)
        }
    }
}

fn is_stock_model(uri: Element<'_>) -> bool {
    stock::model(uri.text()).is_some()
}

fn is_plug_in_of_classic(element: Element<'_>) -> bool {
    let file = element.attribute_text("filename");
    element.name() == "plugin" && file.is_some_and(|file| file.starts_with("libgazebo_"))
}

fn is_new_plug_in(element: Element<'_>) -> bool {
    let mut names = ["filename", "name"].into_iter().filter_map(|key| element.attribute_text(key));
    element.name() == "plugin"
        && names.any(|name| NEW_PLUG_INS.iter().any(|start| name.starts_with(start)))
}

/// Adds the comment that keeps a later run from converting the file's colours again.
pub(super) fn mark(document: &Document, edits: &mut XmlEdits) {
    if let Some(root) = document.root() {
        edits.prepend_comment(root, &format!("{MARK}. Keep this, or it is converted again."));
    }
}

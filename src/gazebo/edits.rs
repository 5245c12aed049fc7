//! Changes to an XML file that leave every other byte as it is, and follow its layout.

use std::ops::Range;

use super::xml::Element;
use crate::{EditError, Edits, Source};

/// An element to be written.
pub(super) enum New {
    Text(&'static str, String),
    Parent(&'static str, Vec<New>),
}

impl New {
    pub(super) fn text(name: &'static str, value: impl ToString) -> Self {
        Self::Text(name, value.to_string())
    }

    fn render(&self, lead: &str, step: &str) -> String {
        match self {
            Self::Text(name, value) => format!("<{name}>{}</{name}>", escape(value)),
            Self::Parent(name, children) => {
                let inner = [lead, step].concat();
                let children =
                    children.iter().map(|child| inner.clone() + &child.render(&inner, step));
                format!("<{name}>{}{lead}</{name}>", children.collect::<String>())
            }
        }
    }
}

/// The result is ASCII, so that it is right whatever the file's encoding.
fn escape(text: &str) -> String {
    let spell =
        |it: char| if it.is_ascii() { it.to_string() } else { format!("&#{};", u32::from(it)) };
    quick_xml::escape::escape(text).chars().map(spell).collect()
}

/// Edits to elements. One element can hold another that is edited too.
#[derive(Default)]
pub(super) struct XmlEdits(Vec<(Range<usize>, String)>);

impl XmlEdits {
    pub(super) fn splice(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.0.push((range, text.into()));
    }

    /// With nothing to put in its place, the element's line goes too.
    pub(super) fn replace(&mut self, old: Element<'_>, new: &[New]) {
        let range = old.range();
        self.splice(range.start - old.lead().len()..range.end, siblings(old, new));
    }

    pub(super) fn insert_after(&mut self, sibling: Element<'_>, new: &[New]) {
        let end = sibling.range().end;
        self.splice(end..end, siblings(sibling, new));
    }

    pub(super) fn append_children(&mut self, parent: Element<'_>, new: &[New]) {
        if let Some(last) = parent.last_child() {
            return self.insert_after(last, new);
        }
        let (lead, step) = (parent.lead(), step(parent));
        let inner = [lead, step].concat();
        let children: String =
            new.iter().map(|it| inner.clone() + &it.render(&inner, step)).collect();
        match (parent.content(), parent.range().end) {
            (Some(content), _) => self.splice(content.start..content.start, children),
            (None, end) => {
                let tail = format!(">{children}{lead}</{}>", parent.name());
                self.splice(end - "/>".len()..end, tail);
            }
        }
    }

    pub(super) fn apply(mut self, source: &Source) -> Result<Vec<u8>, EditError> {
        self.0.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut edits, mut replaced) = (Edits::new(source), 0..0);
        for (range, new) in self.0 {
            // An edit within an element that has been replaced has nothing left to change.
            if range.start >= replaced.end || range.end > replaced.end {
                replaced = range.clone();
                edits.replace(range, new);
            }
        }
        edits.apply()
    }
}

/// Each is laid out as `model` is, with its lead before it.
fn siblings(model: Element<'_>, new: &[New]) -> String {
    let lead = model.lead();
    new.iter().map(|element| lead.to_owned() + &element.render(lead, step(model))).collect()
}

/// One level of the file's indentation.
fn step(element: Element<'_>) -> &str {
    let outer = element.parent().map(Element::lead).filter(|lead| !lead.is_empty());
    match element.lead() {
        "" => "",
        lead => outer.and_then(|outer| lead.strip_prefix(outer)).unwrap_or("  "),
    }
}

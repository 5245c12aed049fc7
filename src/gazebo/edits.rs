//! Edits to an XML file that follow its indentation and leave every other byte unchanged.

use std::ops::Range;

use super::xml::Element;
use crate::base::sorting::IndirectSort;
use crate::{EditError, Edits, Source};

/// An element to be written.
#[derive(Clone)]
pub(super) enum New {
    Text(&'static str, String),
    Parent(&'static str, Vec<New>),
    /// A parent with attributes, which are written as they are.
    Attributed(&'static str, String, Vec<New>),
    /// XML that is written as it is, but indented.
    Verbatim(String),
}

impl New {
    pub(super) fn text(name: &'static str, value: impl ToString) -> Self {
        Self::Text(name, value.to_string())
    }

    /// Copies an element from another file, and removes the indentation that it has there.
    pub(super) fn copy_of(element: Element<'_>) -> Self {
        let (span, indentation) = (element.span(), element.lead().trim_matches(['\r', '\n']));
        let lines = span.text().lines().map(|line| line.strip_prefix(indentation).unwrap_or(line));
        Self::Verbatim(Vec::from_iter(lines).join("\n"))
    }

    fn render(&self, lead: &str, indent_unit: &str) -> String {
        let content = |children: &[New]| {
            let inner = [lead, indent_unit].concat();
            let lines =
                children.iter().map(|child| inner.clone() + &child.render(&inner, indent_unit));
            lines.collect::<String>() + lead
        };
        match self {
            Self::Text(name, value) => format!("<{name}>{}</{name}>", escape(value)),
            Self::Parent(name, children) => format!("<{name}>{}</{name}>", content(children)),
            Self::Attributed(name, attributes, children) => {
                format!("<{name} {attributes}>{}</{name}>", content(children))
            }
            Self::Verbatim(text) if lead.is_empty() => text.clone(),
            Self::Verbatim(text) => Vec::from_iter(text.lines()).join(lead),
        }
    }
}

/// Escapes text for XML. The result is ASCII, so it is valid whatever the file's encoding.
fn escape(text: &str) -> String {
    let spell = |character: char| match character.is_ascii() {
        true => character.to_string(),
        false => format!("&#{};", u32::from(character)),
    };
    quick_xml::escape::escape(text).chars().map(spell).collect()
}

/// A list of edits to elements. An edited element may contain other edited elements.
#[derive(Default)]
pub(super) struct XmlEdits(Vec<(Range<usize>, String)>);

impl XmlEdits {
    pub(super) fn splice(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.0.push((range, text.into()));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Replaces a part of an element's text, or of an attribute's value.
    pub(super) fn splice_text(&mut self, range: Range<usize>, text: &str) {
        self.splice(range, escape(text));
    }

    /// Replaces an element, but keeps its comments. If nothing takes its place, its line is removed
    /// too.
    pub(super) fn replace(&mut self, old: Element<'_>, new: &[New]) {
        let (range, lead) = (old.range(), old.lead());
        let comments = old.comments().map(|comment| [lead, comment].concat());
        let text = comments.collect::<String>() + &siblings(old, new);
        self.splice(range.start - lead.len()..range.end, text);
    }

    /// Replaces an element's text, but keeps its comments.
    pub(super) fn set_text(&mut self, element: Element<'_>, text: &str) {
        self.set_content(element, escape(text) + &element.comments().collect::<String>());
    }

    fn set_content(&mut self, element: Element<'_>, content: String) {
        match (element.content(), element.range().end) {
            (Some(old), _) => self.splice(old, content),
            (None, end) => {
                self.splice(end - "/>".len()..end, format!(">{content}</{}>", element.name()));
            }
        }
    }

    /// Sets the child of `parent` that has the same name as each of `values`, or adds it if there
    /// is none. Nested values are merged recursively.
    pub(super) fn set_children(&mut self, parent: Element<'_>, values: Vec<New>) {
        let mut missing = Vec::new();
        for value in values {
            let old = match value {
                New::Text(name, _) | New::Parent(name, _) => parent.child(name),
                _ => None,
            };
            match (old, value) {
                (Some(old), New::Text(_, text)) => self.set_text(old, &text),
                (Some(old), New::Parent(_, values)) => self.set_children(old, values),
                (_, value) => missing.push(value),
            }
        }
        if !missing.is_empty() {
            self.append_children(parent, &missing);
        }
    }

    pub(super) fn rename(&mut self, element: Element<'_>, name: &str) {
        self.splice(element.name_range(), name);
        if let Some(content) = element.content().filter(|content| content.end < element.range().end)
        {
            self.splice(content.end..element.range().end, format!("</{name}>"));
        }
    }

    /// Puts a comment before all the content of `parent`.
    pub(super) fn prepend_comment(&mut self, parent: Element<'_>, text: &str) {
        let lead = parent.all_children().next().map_or("", Element::lead);
        let start = parent.content().map_or(parent.range().start, |content| content.start);
        // The comment must come before any other edit at the same offset.
        self.0.insert(0, (start..start, format!("{lead}<!-- {text} -->")));
    }

    pub(super) fn insert_after(&mut self, sibling: Element<'_>, new: &[New]) {
        let end = sibling.range().end;
        self.splice(end..end, siblings(sibling, new));
    }

    pub(super) fn append_children(&mut self, parent: Element<'_>, new: &[New]) {
        if let Some(last) = parent.last_child() {
            return self.insert_after(last, new);
        }
        let (lead, indent_unit) = (parent.lead(), indent_unit(parent));
        let inner = [lead, indent_unit].concat();
        let children: String =
            new.iter().map(|child| inner.clone() + &child.render(&inner, indent_unit)).collect();
        match parent.content() {
            Some(content) => self.splice(content.start..content.start, children),
            None => self.set_content(parent, children + lead),
        }
    }

    /// Adds a child after all the content of `parent`, and so after any block of a template.
    pub(super) fn append_last(&mut self, parent: Element<'_>, new: New) {
        let Some((last, content)) = parent.last_child().zip(parent.content()) else {
            return self.append_children(parent, &[new]);
        };
        let start = parent.range().start;
        let end = start + parent.span().text()[..content.end - start].trim_end().len();
        self.splice(end..end, siblings(last, &[new]));
    }

    pub(super) fn apply(mut self, source: &Source) -> Result<Vec<u8>, EditError> {
        self.0.indirect_sort_by_key(|(range, _)| (range.start, range.end));
        let (mut edits, mut replaced) = (Edits::new(source), 0..0);
        for (range, new) in self.0 {
            // Skip edits inside an element that has already been replaced.
            if range.start >= replaced.end || range.end > replaced.end {
                replaced = range.clone();
                edits.replace(range, new);
            }
        }
        edits.apply()
    }
}

/// Renders the `new` elements as siblings of `model`, each preceded by the same line break and
/// indentation.
fn siblings(model: Element<'_>, new: &[New]) -> String {
    let lead = model.lead();
    new.iter().map(|element| lead.to_owned() + &element.render(lead, indent_unit(model))).collect()
}

/// Returns the whitespace for one level of the file's indentation.
fn indent_unit(element: Element<'_>) -> &str {
    let outer = element.parent().map(Element::lead).filter(|lead| !lead.is_empty());
    match element.lead() {
        "" => "",
        lead => outer.and_then(|outer| lead.strip_prefix(outer)).unwrap_or("  "),
    }
}

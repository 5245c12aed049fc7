//! A lenient XML parser that records the position of each element. It accepts what Gazebo's own
//! parser does, such as unquoted attributes, `--` in comments and a declaration that is not first.

use std::ops::Range;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::{Source, Span};

/// The maximum number of bytes for a file's text, and separately for its elements.
pub(super) const MAX_MEMORY: usize = 1 << 30;

/// The estimated memory for an element or an attribute. It allows for the list of elements doubling
/// as it grows.
const BYTES_PER_NODE: usize = 3 * size_of::<Node>();

/// The maximum number of open elements that are searched for the start tag of an end tag. In a
/// template, some elements may never be closed.
const MAX_UNCLOSED: usize = 16;

/// The maximum number of an element's ancestors to visit.
const MAX_ANCESTORS: usize = 64;

pub(super) struct Xml {
    source: Source,
    /// The elements, in document order.
    nodes: Vec<Node>,
    comments: Vec<Range<usize>>,
}

#[derive(Default)]
struct Node {
    name: String,
    parent: Option<usize>,
    children: Vec<usize>,
    range: Range<usize>,
    /// The range between the start and end tags. `None` for `<name/>`.
    content: Option<Range<usize>>,
    /// The name of each attribute, and the range of its value.
    attributes: Vec<(String, Range<usize>)>,
    text: String,
}

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    xml: &'a Xml,
    node: &'a Node,
}

impl PartialEq for Element<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.node, other.node)
    }
}

impl Xml {
    /// Parses `source`. For a template, `masked` is its text with the template tags blanked out.
    /// Tags need not be balanced in a template, because several branches may open the same element.
    pub(super) fn parse(source: Source, masked: Option<&str>) -> Result<Self, String> {
        let text = masked.unwrap_or(source.text());
        let body = text.trim_start_matches('\u{feff}');
        let at = |position: u64| text.len() - body.len() + position as usize;
        let fault = |offset: usize, reason: &dyn std::fmt::Display| {
            let line = source.between(offset.min(text.len()) as u32, text.len() as u32).line();
            format!("it is not XML: line {line}: {reason}")
        };
        let max_nodes = MAX_MEMORY / BYTES_PER_NODE;
        let starts_node = |pair: &[u8]| pair[0] == b'=' || (pair[0] == b'<' && pair[1] != b'/');
        if text.as_bytes().windows(2).filter(|pair| starts_node(pair)).count() > max_nodes {
            return Err(format!("it has more than {max_nodes} elements and attributes"));
        }
        let mut reader = Reader::from_str(body);
        reader.config_mut().allow_dangling_amp = true;
        reader.config_mut().check_end_names = masked.is_none();
        reader.config_mut().allow_unmatched_ends = masked.is_some();
        let (mut nodes, mut open) = (Vec::<Node>::new(), None::<usize>);
        let mut comments = Vec::new();
        loop {
            let start = at(reader.buffer_position());
            let event =
                reader.read_event().map_err(|error| fault(at(reader.error_position()), &error))?;
            let end = at(reader.buffer_position());
            match (&event, open.map(|index| &mut nodes[index])) {
                (Event::Start(tag) | Event::Empty(tag), _) => {
                    let (index, has_content) = (nodes.len(), matches!(event, Event::Start(_)));
                    if let Some(parent) = open {
                        nodes[parent].children.push(index);
                    }
                    nodes.push(Node {
                        name: tag.name().0.to_owned(),
                        parent: open,
                        range: start..end,
                        content: has_content.then_some(end..end),
                        attributes: attributes(tag, start + "<".len()),
                        ..Node::default()
                    });
                    open = if has_content { Some(index) } else { open };
                }
                (Event::End(tag), Some(_)) => {
                    let around = std::iter::successors(open, |&index| nodes[index].parent);
                    let mut near = around.take(MAX_UNCLOSED);
                    if let Some(index) = near.find(|&index| nodes[index].name == tag.name().0) {
                        let node = &mut nodes[index];
                        node.content = node.content.take().map(|content| content.start..start);
                        node.range.end = end;
                        open = node.parent;
                    }
                }
                (Event::Text(_) | Event::GeneralRef(_), Some(node)) => {
                    let raw = &text[start..end];
                    node.text += &quick_xml::escape::unescape(raw).unwrap_or(raw.into());
                }
                (Event::Comment(_), _) => comments.push(start..end),
                (Event::CData(data), Some(node)) => node.text += data,
                (Event::Eof, Some(node)) if masked.is_none() => {
                    return Err(fault(
                        node.range.start,
                        &format_args!("<{}> is never closed", node.name),
                    ));
                }
                (Event::Eof, _) => break,
                _ => {}
            }
        }
        Ok(Self { source, nodes, comments })
    }

    pub(super) fn source(&self) -> &Source {
        &self.source
    }

    /// Returns each comment, with its delimiters.
    pub(super) fn comments(&self) -> impl Iterator<Item = &str> {
        self.comments.iter().map(|range| &self.source.text()[range.clone()])
    }

    /// Returns all the elements in document order, starting with the root.
    pub(super) fn elements(&self) -> impl Iterator<Item = Element<'_>> {
        self.nodes.iter().map(|node| Element { xml: self, node })
    }
}

/// Returns each attribute's name and the range of its value. `start` is the offset of the tag's
/// name in the file.
fn attributes(tag: &BytesStart<'_>, start: usize) -> Vec<(String, Range<usize>)> {
    let mut all = tag.html_attributes();
    let located = all.with_checks(false).map_while(Result::ok).filter_map(|attribute| {
        // The value borrows from the tag, so the two addresses give its offset.
        let offset = attribute.value.as_ptr().addr().checked_sub(tag.as_ptr().addr())?;
        tag.get(offset..offset.checked_add(attribute.value.len())?)?;
        Some((attribute.key.0.to_owned(), start + offset..start + offset + attribute.value.len()))
    });
    located.collect()
}

impl<'a> Element<'a> {
    fn at(self, index: usize) -> Self {
        Self { node: &self.xml.nodes[index], ..self }
    }

    pub(super) fn name(self) -> &'a str {
        &self.node.name
    }

    pub(super) fn parent(self) -> Option<Self> {
        self.node.parent.map(|index| self.at(index))
    }

    pub(super) fn all_children(self) -> impl Iterator<Item = Self> {
        self.node.children.iter().map(move |&index| self.at(index))
    }

    pub(super) fn children(self, name: &'a str) -> impl Iterator<Item = Self> {
        self.all_children().filter(move |child| child.name() == name)
    }

    pub(super) fn child(self, name: &'a str) -> Option<Self> {
        self.children(name).next()
    }

    pub(super) fn last_child(self) -> Option<Self> {
        self.node.children.last().map(|&index| self.at(index))
    }

    pub(super) fn is_leaf(self) -> bool {
        self.node.children.is_empty()
    }

    pub(super) fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |element| element.parent()).take(MAX_ANCESTORS)
    }

    pub(super) fn is_in(self, name: &str) -> bool {
        self.ancestors().any(|element| element.name() == name)
    }

    /// Returns whether the element is xacro's `if` or `unless`.
    pub(super) fn is_condition(self) -> bool {
        ["xacro:if", "xacro:unless"].contains(&self.name())
    }

    /// Returns the element's parent, skipping any xacro conditions.
    pub(super) fn owner(self) -> Option<Self> {
        self.ancestors().find(|element| !element.is_condition())
    }

    /// Returns the descendants that match a path such as `model/link`.
    pub(super) fn descendants(self, path: &'a str) -> Vec<Self> {
        let mut found = vec![self];
        for name in path.split('/') {
            found = found.into_iter().flat_map(|element| element.children(name)).collect();
        }
        found
    }

    /// Returns the element's own text, unescaped and trimmed.
    pub(super) fn text(self) -> &'a str {
        self.node.text.trim()
    }

    /// Returns everything between the element's tags as it is written, trimmed.
    pub(super) fn written_content(self) -> &'a str {
        self.content()
            .and_then(|range| self.xml.source.text().get(range))
            .unwrap_or_default()
            .trim()
    }

    /// Returns the span of an attribute's value, as it is written.
    pub(super) fn attribute(self, name: &str) -> Option<Span> {
        let (_, value) = self.node.attributes.iter().find(|(key, _)| key == name)?;
        self.xml.source.span(value.clone())
    }

    pub(super) fn attribute_text(self, name: &str) -> Option<&'a str> {
        Some(self.xml.source.text()[self.attribute(name)?.range()].trim())
    }

    /// Returns the range of the element's name in its start tag.
    pub(super) fn name_range(self) -> Range<usize> {
        let start = self.node.range.start + "<".len();
        start..start + self.node.name.len()
    }

    /// Returns the comments at any depth within the element, with their delimiters.
    pub(super) fn comments(self) -> impl Iterator<Item = &'a str> {
        let (all, Range { start, end }) = (&self.xml.comments, self.range());
        let within = all[all.partition_point(|comment| comment.start < start)..].iter();
        let within = within.take_while(move |comment| comment.start < end);
        within.map(|range| &self.xml.source.text()[range.clone()])
    }

    pub(super) fn range(self) -> Range<usize> {
        self.node.range.clone()
    }

    pub(super) fn content(self) -> Option<Range<usize>> {
        self.node.content.clone()
    }

    pub(super) fn span(self) -> Span {
        self.xml.source.between(self.node.range.start as u32, self.node.range.end as u32)
    }

    /// Returns the line break and indentation before the element, or an empty string if the element
    /// does not start its line.
    pub(super) fn lead(self) -> &'a str {
        let before = &self.xml.source.text()[..self.node.range.start];
        let line_start = before.trim_end_matches([' ', '\t']);
        let line_end =
            ["\r\n", "\n", "\r"].iter().find_map(|ending| line_start.strip_suffix(ending));
        line_end.map_or("", |previous| &before[previous.len()..])
    }
}

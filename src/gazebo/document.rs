//! A parsed model, world or robot.

use std::ops::Range;
use std::path::Path;

use super::template::{self, Form, Role};
use super::xml::{self, Element, Xml};
use crate::emit::export::ModelError;
use crate::{Encoding, Limits, Source, Span};

/// Whether two elements appear together in the file that a template generates.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Together {
    Always,
    /// The elements are in different branches of the template.
    Never,
    Sometimes,
}

pub(super) struct Document {
    pub(super) xml: Xml,
    pub(super) form: Form,
    template_tags: Vec<Range<usize>>,
}

impl Document {
    pub(super) fn parse(path: &Path, bytes: &[u8], encoding: Encoding) -> Result<Self, ModelError> {
        let encoding = encoding.without_utf16();
        if encoding.most_memory_to_decode(bytes, &Limits::default()) > xml::MAX_MEMORY {
            return Err(ModelError::new(path, "it is too large for the memory limit"));
        }
        let source = Source::decode(&path.to_string_lossy(), bytes, encoding);
        let form = Form::of(path).unwrap_or(Form::Plain);
        let template_tags = form.tags(source.text());
        let masked =
            (!template_tags.is_empty()).then(|| template::masked(source.text(), &template_tags));
        let xml = Xml::parse(source, masked.as_deref())
            .map_err(|reason| ModelError::new(path, reason))?;
        Ok(Self { xml, form, template_tags })
    }

    pub(super) fn root(&self) -> Option<Element<'_>> {
        self.xml.elements().next()
    }

    /// Returns the elements called `name` that affect what is drawn. That leaves out those in a
    /// plug-in, which only the plug-in reads, and those in a saved state, which only moves existing
    /// objects. Those in a `<gui>` or a `<sensor>` are left out too.
    pub(super) fn drawn(&self, name: &'static str) -> impl Iterator<Item = Element<'_>> {
        self.xml.elements().filter(move |element| element.name() == name && is_drawn(*element))
    }

    pub(super) fn is_world(&self) -> bool {
        self.drawn("world").next().is_some()
    }

    pub(super) fn is_robot(&self) -> bool {
        self.root().is_some_and(|root| root.name() == "robot")
    }

    /// Returns the offset and the role of each template tag in `range`.
    fn tags_in(&self, range: Range<usize>) -> impl Iterator<Item = (usize, Role)> {
        let first = self.template_tags.partition_point(|tag| tag.end <= range.start);
        let tags = self.template_tags[first..].iter().take_while(move |tag| tag.start < range.end);
        tags.map(|tag| (tag.start, Role::of(&self.xml.source().text()[tag.clone()])))
    }

    /// Returns whether a template computes any part of `element`. Such an element cannot be read or
    /// replaced.
    pub(super) fn computes(&self, element: Element<'_>) -> bool {
        self.tags_in(element.range()).next().is_some() || template::has_xacro(element.span().text())
    }

    /// Returns whether a template decides which children `element` has.
    pub(super) fn has_computed_children(&self, element: Element<'_>) -> bool {
        element.all_children().any(|child| child.name().starts_with("xacro:"))
            || self.has_tags_among_children(element)
    }

    /// Returns whether `element` contains Jinja or ERB code outside its children.
    pub(super) fn has_tags_among_children(&self, element: Element<'_>) -> bool {
        let mut children = element.all_children().peekable();
        let mut is_in_child = |at: usize| {
            while children.next_if(|child| child.range().end <= at).is_some() {}
            children.peek().is_some_and(|child| child.range().start <= at)
        };
        let mut tags = self.tags_in(element.content().unwrap_or_default());
        tags.any(|(at, role)| role != Role::Comment && !is_in_child(at))
    }

    /// Returns whether two children of one element are in the same branch of the template.
    pub(super) fn together(&self, a: Element<'_>, b: Element<'_>) -> Together {
        if a.parent() != b.parent() {
            let both_decided =
                [a, b].iter().all(|element| element.parent().is_some_and(Element::is_condition));
            return if both_decided { Together::Never } else { Together::Sometimes };
        }
        let [first, last] = if a.range().start < b.range().start { [a, b] } else { [b, a] };
        let (mut depth, mut lowest) = (0, 0);
        for (_, role) in self.tags_in(first.range().end..last.range().start) {
            match role {
                Role::Else if depth == lowest => return Together::Never,
                Role::Open => depth += 1,
                Role::Close => (depth, lowest) = (depth - 1, lowest.min(depth - 1)),
                _ => {}
            }
        }
        match (depth, lowest) {
            (0, 0) => Together::Always,
            // Two consecutive blocks are assumed to be alternatives, like xacro's `if` and
            // `unless`.
            _ if lowest < 0 && depth > lowest => Together::Never,
            _ => Together::Sometimes,
        }
    }

    /// Returns the template tags that contain a whole `<script>`, for example in a string.
    pub(super) fn scripts_in_code(&self) -> impl Iterator<Item = Span> {
        let tags = self.template_tags.iter().filter_map(|tag| self.xml.source().span(tag.clone()));
        tags.filter(|tag| tag.text().contains("<script>") && Role::of(tag.text()) != Role::Comment)
    }

    /// Returns the `<uri>` of each model that the document includes.
    pub(super) fn includes(&self) -> impl Iterator<Item = Element<'_>> {
        let includes = self.xml.elements().filter(|element| element.name() == "include");
        let uris = includes.filter_map(|include| include.child("uri"));
        uris.filter(|&uri| !self.computes(uri) && !uri.is_in("plugin"))
    }
}

fn is_drawn(element: Element<'_>) -> bool {
    !element.ancestors().any(|outer| ["plugin", "state", "gui", "sensor"].contains(&outer.name()))
}

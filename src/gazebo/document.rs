//! A model, a world or a robot, as it was read.

use std::ops::Range;
use std::path::Path;

use super::template::{self, Form};
use super::xml::{self, Element, Xml};
use crate::emit::export::ModelError;
use crate::{Encoding, Limits, Source, Span};

pub(super) struct Document {
    pub(super) xml: Xml,
    pub(super) form: Form,
    template_tags: Vec<Range<usize>>,
}

impl Document {
    pub(super) fn parse(path: &Path, bytes: &[u8], encoding: Encoding) -> Result<Self, ModelError> {
        let encoding = encoding.without_utf16();
        if encoding.most_memory_to_decode(bytes, &Limits::default()) > xml::MOST_MEMORY {
            return Err(ModelError::new(path, "it is too large for the memory"));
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

    /// A world is always loaded from its file. Anything else may be spawned from a string.
    pub(super) fn is_world(&self) -> bool {
        self.xml.elements().any(|element| element.name() == "world" && !element.is_in("plugin"))
    }

    /// Whether a template has a say in `element`, which therefore cannot be read or replaced.
    pub(super) fn computes(&self, element: Element<'_>) -> bool {
        let range = element.range();
        let first = self.template_tags.partition_point(|tag| tag.end <= range.start);
        self.template_tags.get(first).is_some_and(|tag| tag.start < range.end)
            || template::has_xacro(element.span().text())
    }

    /// The template's tags that hold a whole `<script>`, such as in a string.
    pub(super) fn scripts_in_code(&self) -> impl Iterator<Item = Span> {
        let tags = self.template_tags.iter().filter_map(|tag| self.xml.source().span(tag.clone()));
        let is_comment = |text: &str| text.starts_with("{#") || text.starts_with("<%#");
        tags.filter(move |tag| tag.text().contains("<script>") && !is_comment(tag.text()))
    }

    /// The `<uri>` of each model that it includes.
    pub(super) fn includes(&self) -> impl Iterator<Item = Element<'_>> {
        let includes = self.xml.elements().filter(|element| element.name() == "include");
        let uris = includes.filter_map(|include| include.child("uri"));
        uris.filter(|&uri| !self.computes(uri) && !uri.is_in("plugin"))
    }
}

//! Spans, diagnostics and edits in the protocol's terms.

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::HashMap;
use serde_json::{Value, json};

use super::positions::{Position, Positions, Range};
use super::state::State;
use super::uri::uri_of;
use crate::base::diagnostic::code;
use crate::base::paths::{plain_path, real_path};
use crate::base::source::SourceId;
use crate::base::source::encoding::{BYTE_ORDER_MARK, without_byte_marks};
use crate::ide::editor::TextChange;
use crate::{Diagnostic, Source, Span};

/// Lives for one message, and counts each source's lines once.
pub(super) struct Converter<'a> {
    pub(super) state: &'a State,
    known: HashMap<SourceId, (Positions, Option<String>)>,
}

impl<'a> Converter<'a> {
    pub(super) fn new(state: &'a State) -> Self {
        Self { state, known: HashMap::default() }
    }

    pub(super) fn uri(&self, path: &Path) -> String {
        self.state
            .open
            .get(&real_path(path))
            .map_or_else(|| uri_of(&plain_path(path)), |file| file.uri.clone())
    }

    fn about(&mut self, source: &Source) -> &(Positions, Option<String>) {
        if !self.known.contains_key(&source.id()) {
            let path = source.path();
            let open = path.and_then(|path| self.state.open.get(&real_path(path)));
            let has_mark = open.is_some_and(|file| file.text.starts_with(BYTE_ORDER_MARK));
            let lead = if has_mark { BYTE_ORDER_MARK } else { "" };
            let positions = Positions::new(lead, source.text(), self.state.unit);
            self.known.insert(source.id(), (positions, path.map(|path| self.uri(path))));
        }
        &self.known[&source.id()]
    }

    pub(super) fn offset(&mut self, source: &Source, position: Position) -> u32 {
        self.about(source).0.offset(source.text(), position) as u32
    }

    pub(super) fn range(&mut self, span: &Span) -> Range {
        let (positions, range) = (&self.about(span.source()).0, span.range());
        Range { start: positions.position(range.start), end: positions.position(range.end) }
    }

    pub(super) fn location(&mut self, span: &Span) -> Option<Value> {
        let uri = self.about(span.source()).1.clone()?;
        Some(json!({ "uri": uri, "range": self.range(span) }))
    }

    pub(super) fn locations(&mut self, spans: &[Span]) -> Value {
        spans.iter().filter_map(|span| self.location(span)).collect()
    }

    pub(super) fn diagnostic(&mut self, diagnostic: &Diagnostic) -> Value {
        const ERROR: u8 = 1;
        const WARNING: u8 = 2;
        const DEPRECATED: u8 = 2;
        let help = diagnostic.help().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
        let related = diagnostic.related().iter().filter_map(|related| {
            Some(
                json!({ "location": self.location(related.span())?, "message": related.message() }),
            )
        });
        let related = Vec::from_iter(related);
        let is_deprecated = diagnostic.code() == code::DEPRECATED.name;
        json!({
            "range": self.range(diagnostic.span()),
            "severity": if diagnostic.is_error() { ERROR } else { WARNING },
            "code": diagnostic.code(),
            "source": env!("CARGO_PKG_NAME"),
            "message": without_byte_marks(&format!("{}{help}", diagnostic.message())),
            "tags": Vec::from_iter(is_deprecated.then_some(DEPRECATED)),
            "relatedInformation": related,
        })
    }

    pub(super) fn edit(&mut self, (span, text): &TextChange) -> Value {
        json!({ "range": self.range(span), "newText": without_byte_marks(text) })
    }

    pub(super) fn workspace_edit(&mut self, changes: &[TextChange]) -> Value {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for change in changes {
            if let Some(uri) = self.about(change.0.source()).1.clone() {
                by_file.entry(uri).or_default().push(self.edit(change));
            }
        }
        json!({ "changes": by_file })
    }
}

//! Converts spans, diagnostics and edits to the protocol's types.

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::HashMap;
use gen_lsp_types::{self as lsp, Location, Position, Range, TextEdit, Uri, WorkspaceEdit};

use super::positions::Positions;
use super::state::State;
use super::uri::uri_of;
use crate::base::diagnostic::code;
use crate::base::paths::{plain_path, real_path};
use crate::base::source::SourceId;
use crate::base::source::encoding::{BYTE_ORDER_MARK, without_byte_marks};
use crate::ide::editor::TextChange;
use crate::{Diagnostic, Source, Span};

/// A converter for one message, which caches the line table of each source.
pub(super) struct Converter<'a> {
    pub(super) state: &'a State,
    known: HashMap<SourceId, (Positions, Option<Uri>)>,
}

impl<'a> Converter<'a> {
    pub(super) fn new(state: &'a State) -> Self {
        Self { state, known: HashMap::default() }
    }

    pub(super) fn uri(&self, path: &Path) -> Uri {
        self.state
            .open
            .get(&real_path(path))
            .map_or_else(|| uri_of(&plain_path(path)).into(), |file| file.uri.clone())
    }

    fn source_info(&mut self, source: &Source) -> &(Positions, Option<Uri>) {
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
        self.source_info(source).0.offset(source.text(), position) as u32
    }

    pub(super) fn range(&mut self, span: &Span) -> Range {
        let (positions, range) = (&self.source_info(span.source()).0, span.range());
        Range { start: positions.position(range.start), end: positions.position(range.end) }
    }

    pub(super) fn location(&mut self, span: &Span) -> Option<Location> {
        Some(Location { uri: self.source_info(span.source()).1.clone()?, range: self.range(span) })
    }

    pub(super) fn locations(&mut self, spans: &[Span]) -> Vec<Location> {
        spans.iter().filter_map(|span| self.location(span)).collect()
    }

    pub(super) fn diagnostic(&mut self, diagnostic: &Diagnostic) -> lsp::Diagnostic {
        use lsp::DiagnosticSeverity::{Error, Warning};
        let client = &self.state.client;
        let help = diagnostic.help().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
        let message = without_byte_marks(&format!("{}{help}", diagnostic.message())).into_owned();
        let related = diagnostic.related().iter().filter_map(|related| {
            let (location, message) =
                (self.location(related.span())?, related.message().to_owned());
            Some(lsp::DiagnosticRelatedInformation { location, message })
        });
        let related_information = client.supports_related_information().then(|| related.collect());
        let tag =
            (diagnostic.code() == code::DEPRECATED.name).then_some(lsp::DiagnosticTag::Deprecated);
        lsp::Diagnostic {
            range: self.range(diagnostic.span()),
            severity: Some(if diagnostic.is_error() { Error } else { Warning }),
            code: Some(diagnostic.code().into()),
            source: Some(env!("CARGO_PKG_NAME").into()),
            message: message.into(),
            tags: tag.filter(|tag| client.supports_tag(tag)).map(|tag| vec![tag]),
            related_information,
            ..Default::default()
        }
    }

    pub(super) fn edit(&mut self, (span, text): &TextChange) -> TextEdit {
        TextEdit { range: self.range(span), new_text: without_byte_marks(text).into_owned() }
    }

    /// Converts changes to a workspace edit. If possible, it includes the files' versions, so that
    /// the client rejects the edit if the user has typed in the meantime.
    pub(super) fn workspace_edit(&mut self, changes: &[TextChange]) -> WorkspaceEdit {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for change in changes {
            if let Some(Uri(uri)) = self.source_info(change.0.source()).1.clone() {
                by_file.entry(uri).or_default().push(self.edit(change));
            }
        }
        let by_file = by_file.into_iter().map(|(uri, edits)| (Uri(uri), edits));
        if !self.state.client.supports_versioned_edits {
            return WorkspaceEdit { changes: Some(by_file.collect()), ..Default::default() };
        }
        let versioned = by_file.map(|(uri, edits)| {
            let version =
                self.state.open.values().find(|file| file.uri == uri).and_then(|file| file.version);
            let text_document_identifier = lsp::TextDocumentIdentifier { uri };
            let text_document =
                lsp::OptionalVersionedTextDocumentIdentifier { version, text_document_identifier };
            let edits = edits.into_iter().map(Into::into).collect();
            lsp::TextDocumentEdit { text_document, edits }.into()
        });
        WorkspaceEdit { document_changes: Some(versioned.collect()), ..Default::default() }
    }
}

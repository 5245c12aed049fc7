//! The protocol features that the client supports.

use gen_lsp_types::{
    ClientCapabilities, CompletionItemKind, DiagnosticTag, MarkupContent, MarkupKind, SymbolKind,
    TextDocumentClientCapabilities,
};

/// The client's capabilities.
///
/// If a client describes a feature, it gets only the parts that it says it supports. If it does not
/// mention the feature but requests it anyway, it gets the usual form.
#[derive(Default)]
pub(super) struct Client {
    documents: TextDocumentClientCapabilities,
    pub(super) supports_versioned_edits: bool,
}

fn supports<T>(feature: &Option<T>, part: impl FnOnce(&T) -> Option<bool>) -> bool {
    feature.as_ref().is_none_or(|feature| part(feature) == Some(true))
}

fn markup(markdown: String, is_wanted: bool) -> MarkupContent {
    match is_wanted {
        true => MarkupContent { kind: MarkupKind::Markdown, value: markdown },
        false => {
            let lines = Vec::from_iter(markdown.lines().filter(|line| !line.starts_with("```")));
            MarkupContent { kind: MarkupKind::PlainText, value: lines.join("\n") }
        }
    }
}

impl Client {
    pub(super) fn new(capabilities: ClientCapabilities) -> Self {
        let edits =
            capabilities.workspace.and_then(|workspace| workspace.workspace_edit?.document_changes);
        Self {
            documents: capabilities.text_document.unwrap_or_default(),
            supports_versioned_edits: edits == Some(true),
        }
    }

    pub(super) fn supports_nested_symbols(&self) -> bool {
        supports(&self.documents.document_symbol, |feature| {
            feature.hierarchical_document_symbol_support
        })
    }

    /// Returns whether the client accepts code action literals. Otherwise it accepts only commands,
    /// and the server has none.
    pub(super) fn supports_code_actions(&self) -> bool {
        supports(&self.documents.code_action, |feature| {
            Some(feature.code_action_literal_support.is_some())
        })
    }

    pub(super) fn prepares_renames(&self) -> bool {
        supports(&self.documents.rename, |feature| feature.prepare_support)
    }

    pub(super) fn supports_related_information(&self) -> bool {
        supports(&self.documents.publish_diagnostics, |feature| {
            feature.diagnostics_capabilities.related_information
        })
    }

    pub(super) fn supports_tag(&self, tag: &DiagnosticTag) -> bool {
        supports(&self.documents.publish_diagnostics, |feature| {
            Some(feature.diagnostics_capabilities.tag_support.as_ref()?.value_set.contains(tag))
        })
    }

    /// Returns `Struct`, or a fallback. A client that lists no symbol kinds knows only those of the
    /// protocol's first version, which lacks `Struct`.
    pub(super) fn struct_kind(&self) -> SymbolKind {
        let lists_kinds = supports(&self.documents.document_symbol, |feature| {
            Some(feature.symbol_kind.as_ref()?.value_set.is_some())
        });
        if lists_kinds { SymbolKind::Struct } else { SymbolKind::Interface }
    }

    /// Returns `EnumMember`, or a fallback for a client that lists no completion kinds.
    pub(super) fn member_kind(&self) -> CompletionItemKind {
        let lists_kinds = supports(&self.documents.completion, |feature| {
            Some(feature.completion_item_kind.as_ref()?.value_set.is_some())
        });
        if lists_kinds { CompletionItemKind::EnumMember } else { CompletionItemKind::Value }
    }

    pub(super) fn max_folding_ranges(&self) -> usize {
        let limit = self.documents.folding_range.as_ref().and_then(|feature| feature.range_limit);
        limit.map_or(usize::MAX, |limit| limit as usize)
    }

    pub(super) fn hover_text(&self, markdown: String) -> MarkupContent {
        let is_wanted = supports(&self.documents.hover, |feature| {
            Some(feature.content_format.as_ref()?.contains(&MarkupKind::Markdown))
        });
        markup(markdown, is_wanted)
    }

    pub(super) fn documentation(&self, markdown: String) -> MarkupContent {
        let is_wanted = supports(&self.documents.completion, |feature| {
            let formats = feature.completion_item.as_ref()?.documentation_format.as_ref()?;
            Some(formats.contains(&MarkupKind::Markdown))
        });
        markup(markdown, is_wanted)
    }
}

//! What the client can do with an answer.

use gen_lsp_types::{
    ClientCapabilities, CompletionItemKind, DiagnosticTag, MarkupContent, MarkupKind, SymbolKind,
    TextDocumentClientCapabilities,
};

/// Where a client describes a feature, it gets only the parts that it claims. Where it says nothing
/// of one and asks for it all the same, it gets the usual form.
#[derive(Default)]
pub(super) struct Client {
    documents: TextDocumentClientCapabilities,
    pub(super) takes_versioned_edits: bool,
}

fn claims<T>(feature: &Option<T>, part: impl FnOnce(&T) -> Option<bool>) -> bool {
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
        let edits = capabilities.workspace.and_then(|it| it.workspace_edit?.document_changes);
        Self {
            documents: capabilities.text_document.unwrap_or_default(),
            takes_versioned_edits: edits == Some(true),
        }
    }

    pub(super) fn takes_nested_symbols(&self) -> bool {
        claims(&self.documents.document_symbol, |it| it.hierarchical_document_symbol_support)
    }

    /// Without this it takes only commands, and the server has none.
    pub(super) fn takes_code_actions(&self) -> bool {
        claims(&self.documents.code_action, |it| Some(it.code_action_literal_support.is_some()))
    }

    pub(super) fn prepares_renames(&self) -> bool {
        claims(&self.documents.rename, |it| it.prepare_support)
    }

    pub(super) fn takes_related_places(&self) -> bool {
        claims(&self.documents.publish_diagnostics, |it| {
            it.diagnostics_capabilities.related_information
        })
    }

    pub(super) fn takes_tag(&self, tag: &DiagnosticTag) -> bool {
        claims(&self.documents.publish_diagnostics, |it| {
            Some(it.diagnostics_capabilities.tag_support.as_ref()?.value_set.contains(tag))
        })
    }

    /// A client that lists no kinds knows only the first version's, which lack this one.
    pub(super) fn struct_kind(&self) -> SymbolKind {
        let lists_kinds = claims(&self.documents.document_symbol, |it| {
            Some(it.symbol_kind.as_ref()?.value_set.is_some())
        });
        if lists_kinds { SymbolKind::Struct } else { SymbolKind::Interface }
    }

    /// Likewise.
    pub(super) fn member_kind(&self) -> CompletionItemKind {
        let lists_kinds = claims(&self.documents.completion, |it| {
            Some(it.completion_item_kind.as_ref()?.value_set.is_some())
        });
        if lists_kinds { CompletionItemKind::EnumMember } else { CompletionItemKind::Value }
    }

    pub(super) fn most_folds(&self) -> usize {
        let limit = self.documents.folding_range.as_ref().and_then(|it| it.range_limit);
        limit.map_or(usize::MAX, |limit| limit as usize)
    }

    pub(super) fn hover_text(&self, markdown: String) -> MarkupContent {
        let is_wanted = claims(&self.documents.hover, |it| {
            Some(it.content_format.as_ref()?.contains(&MarkupKind::Markdown))
        });
        markup(markdown, is_wanted)
    }

    pub(super) fn documentation(&self, markdown: String) -> MarkupContent {
        let is_wanted = claims(&self.documents.completion, |it| {
            let formats = it.completion_item.as_ref()?.documentation_format.as_ref()?;
            Some(formats.contains(&MarkupKind::Markdown))
        });
        markup(markdown, is_wanted)
    }
}

//! Handles the requests that a client sends.

use std::path::PathBuf;

use gen_lsp_types::*;
use lsp_server::ErrorCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::capabilities::FIX_ALL;
use super::client::Client;
use super::convert::Converter;
use super::state::{OpenFile, State};
use super::symbols;
use super::uri::path_in;
use crate::base::paths::real_path;
use crate::ide::editor::{Completion, CompletionKind, Document, colour_text, narrow};

/// The maximum number of items in a response. A longer list is filtered by the typed text, and then
/// truncated.
const MAX_ITEMS: usize = 2000;

type RequestError = (ErrorCode, String);
type Answer = Result<Value, RequestError>;

/// A request about one document.
struct Query<'a> {
    converter: Converter<'a>,
    document: Document<'a>,
    path: PathBuf,
    params: &'a Value,
}

pub(super) fn answer(state: &State, method: &str, params: &Value) -> Answer {
    let handler: fn(&mut Query<'_>) -> Answer = match method {
        "workspace/symbol" => return Ok(workspace_symbols(state, field(params, "query")?)),
        "textDocument/completion" => completion,
        "textDocument/hover" => hover,
        "textDocument/definition" => definition,
        "textDocument/references" => references,
        "textDocument/prepareRename" => prepare_rename,
        "textDocument/rename" => rename,
        "textDocument/codeAction" => code_actions,
        "textDocument/formatting" => formatting,
        "textDocument/documentSymbol" => document_symbols,
        "textDocument/foldingRange" => folding_ranges,
        "textDocument/documentColor" => colours,
        "textDocument/colorPresentation" => colour_presentation,
        _ => return Err((ErrorCode::MethodNotFound, format!("there is no method {method}"))),
    };
    let path = path_in(&field(&params["textDocument"], "uri")?);
    match state.workspace.document(&path) {
        Some(document) => {
            handler(&mut Query { converter: Converter::new(state), document, path, params })
        }
        None => Ok(Value::Null),
    }
}

fn field<'a, T: Deserialize<'a>>(object: &'a Value, key: &str) -> Result<T, RequestError> {
    T::deserialize(&object[key])
        .map_err(|error| (ErrorCode::InvalidParams, format!("{key}: {error}")))
}

/// Fails if the server may have missed a change to one of these files. An edit that was computed
/// for outdated text would damage the file.
fn require_in_sync<'a>(mut files: impl Iterator<Item = &'a OpenFile>) -> Result<(), RequestError> {
    files.find(|file| file.is_out_of_sync).map_or(Ok(()), |OpenFile { uri: Uri(uri), .. }| {
        let reason =
            format!("a change to {uri} could not be read; close the file and open it again");
        Err((ErrorCode::RequestFailed, reason))
    })
}

impl<'a> Query<'a> {
    fn client(&self) -> &'a Client {
        &self.converter.state.client
    }

    fn require_text_in_sync(&self) -> Result<(), RequestError> {
        require_in_sync(self.converter.state.open.get(&real_path(&self.path)).into_iter())
    }

    fn cursor(&mut self) -> Result<u32, RequestError> {
        let position: Position = field(self.params, "position")?;
        Ok(self.converter.offset(self.document.source(), position))
    }

    fn selection(&mut self) -> Result<[u32; 2], RequestError> {
        let Range { start, end } = field(self.params, "range")?;
        Ok([start, end].map(|position| self.converter.offset(self.document.source(), position)))
    }
}

fn completion(query: &mut Query<'_>) -> Answer {
    query.require_text_in_sync()?;
    let cursor = query.cursor()?;
    let Some((word, mut all)) = query.document.completions(cursor) else { return Ok(Value::Null) };
    let is_incomplete = all.len() > MAX_ITEMS;
    if is_incomplete {
        narrow(&mut all, &word.text()[..(cursor - word.start) as usize]);
    }
    let (range, client) = (query.converter.range(&word), query.client());
    let item = |completion: Completion| {
        let kind = match completion.kind {
            CompletionKind::Variable => CompletionItemKind::Variable,
            CompletionKind::Class => CompletionItemKind::Class,
            CompletionKind::Property => CompletionItemKind::Property,
            CompletionKind::Keyword => CompletionItemKind::Keyword,
            CompletionKind::File => CompletionItemKind::File,
            CompletionKind::Definition => CompletionItemKind::Reference,
            CompletionKind::Value => client.member_kind(),
        };
        let is_property = completion.kind == CompletionKind::Property;
        let filter =
            if word.text().starts_with('"') { &completion.text } else { &completion.label };
        // Every client supports `deprecated`, but only newer ones support the tag that replaces it.
        #[allow(deprecated)]
        CompletionItem {
            label: completion.label.to_string(),
            kind: Some(kind),
            filter_text: Some(filter.to_string()),
            text_edit: Some(TextEdit { range, new_text: completion.text.to_string() }.into()),
            detail: is_property.then(|| completion.detail.to_string()),
            documentation: is_property
                .then(|| client.documentation(completion.description.to_string()).into()),
            deprecated: is_property.then_some(completion.is_deprecated),
            ..Default::default()
        }
    };
    let items = Vec::from_iter(all.into_iter().take(MAX_ITEMS).map(item));
    Ok(json!(CompletionList { is_incomplete, items, ..Default::default() }))
}

fn hover(query: &mut Query<'_>) -> Answer {
    let cursor = query.cursor()?;
    let Some((word, text)) = query.document.hover(cursor) else { return Ok(Value::Null) };
    let contents = query.client().hover_text(text).into();
    Ok(json!(Hover { contents, range: Some(query.converter.range(&word)) }))
}

fn definition(query: &mut Query<'_>) -> Answer {
    let cursor = query.cursor()?;
    Ok(json!(query.converter.locations(&query.document.definitions(cursor))))
}

fn references(query: &mut Query<'_>) -> Answer {
    let (cursor, with_definitions) =
        (query.cursor()?, query.params["context"]["includeDeclaration"] == true);
    Ok(json!(query.converter.locations(&query.document.references(cursor, with_definitions))))
}

fn prepare_rename(query: &mut Query<'_>) -> Answer {
    let cursor = query.cursor()?;
    let Some((span, name)) = query.document.renamable(cursor) else { return Ok(Value::Null) };
    Ok(json!(PrepareRenamePlaceholder {
        range: query.converter.range(span),
        placeholder: name.into()
    }))
}

fn rename(query: &mut Query<'_>) -> Answer {
    let (cursor, state) = (query.cursor()?, query.converter.state);
    require_in_sync(state.open.values())?;
    let name = query.document.renamable(cursor).map(|(_, name)| name);
    if let Some(unsaved) = name.and_then(|name| state.workspace.guest_with(name, &query.path)) {
        let reason = format!("{} also uses this name; save it first", unsaved.display());
        return Err((ErrorCode::RequestFailed, reason));
    }
    let changes = query.document.rename(cursor, field(query.params, "newName")?);
    let changes = changes.map_err(|reason| (ErrorCode::RequestFailed, reason))?;
    Ok(json!(query.converter.workspace_edit(&changes)))
}

fn code_actions(query: &mut Query<'_>) -> Answer {
    let [start, end] = query.selection()?;
    // A fix can edit any file, so all must be in sync. Clients ask whenever the cursor moves, so we
    // return nothing instead of an error.
    if require_in_sync(query.converter.state.open.values()).is_err()
        || !query.client().supports_code_actions()
    {
        return Ok(Value::Null);
    }
    let only: Option<Vec<&str>> = field(&query.params["context"], "only")?;
    let is_asked = |kind: CodeActionKind| {
        only.as_ref().map(|only| only.iter().any(|prefix| kind.to_string().starts_with(prefix)))
    };
    let (mut actions, mut has_safe_fix) = (Vec::new(), false);
    let wants_quick_fixes = is_asked(CodeActionKind::QuickFix).unwrap_or(true);
    for diagnostic in query.document.diagnostics_in(start, end) {
        for fix in diagnostic.fixes().iter().filter(|fix| wants_quick_fixes && fix.is_textual()) {
            let edits =
                fix.edits().iter().map(|edit| (edit.span().clone(), edit.text().to_owned()));
            has_safe_fix |= fix.is_safe();
            actions.push(CodeAction {
                title: format!("Fix: {}", diagnostic.help().unwrap_or(diagnostic.message())),
                kind: Some(CodeActionKind::QuickFix),
                diagnostics: Some(vec![query.converter.diagnostic(diagnostic)]),
                is_preferred: Some(fix.is_safe()),
                edit: Some(query.converter.workspace_edit(&Vec::from_iter(edits))),
                ..Default::default()
            });
        }
    }
    // Verifying the fixes takes several compilations, so we do it only if it may be useful.
    if is_asked(FIX_ALL).unwrap_or(has_safe_fix)
        && let changes = query.document.fix_all()
        && !changes.is_empty()
    {
        actions.push(CodeAction {
            title: "Apply all safe fixes".to_owned(),
            kind: Some(FIX_ALL),
            edit: Some(query.converter.workspace_edit(&changes)),
            ..Default::default()
        });
    }
    Ok(json!(actions))
}

fn formatting(query: &mut Query<'_>) -> Answer {
    query.require_text_in_sync()?;
    let Some(changes) = query.document.format() else { return Ok(Value::Null) };
    Ok(json!(Vec::from_iter(changes.iter().map(|change| query.converter.edit(change)))))
}

fn document_symbols(query: &mut Query<'_>) -> Answer {
    let (all, converter) = (query.document.symbols(), &mut query.converter);
    Ok(match converter.state.client.supports_nested_symbols() {
        true => json!(symbols::nested(&all, converter)),
        false => json!(symbols::flat(&all, None, converter)),
    })
}

fn workspace_symbols(state: &State, typed: &str) -> Value {
    let mut converter = Converter::new(state);
    let found = state.workspace.symbols(typed).into_iter().take(MAX_ITEMS);
    json!(Vec::from_iter(found.filter_map(|(name, kind, span)| {
        symbols::information((name, kind, span), Some(&kind.to_string()), &mut converter)
    })))
}

fn folding_ranges(Query { converter, document, .. }: &mut Query<'_>) -> Answer {
    use FoldingRangeKind::{Comment, Region};
    let limit = converter.state.client.max_folding_ranges();
    // A block's closing brace stays in view.
    let blocks = document.blocks().map(|span| (span.text().ends_with('}'), span, Region));
    let comments = document.comments().into_iter().map(|span| (false, span, Comment));
    let folds = blocks.chain(comments).filter_map(|(is_closed, span, kind)| {
        let Range { start, end } = converter.range(&span);
        let (start_line, end_line) = (start.line, end.line.saturating_sub(u32::from(is_closed)));
        (end_line > start_line).then(|| FoldingRange {
            start_line,
            end_line,
            kind: Some(kind),
            ..Default::default()
        })
    });
    Ok(json!(Vec::from_iter(folds.take(limit))))
}

fn colours(query: &mut Query<'_>) -> Answer {
    let each = query.document.colours().into_iter().map(|(span, rgba)| {
        let [red, green, blue, alpha] =
            rgba.map(|value| if value > 0.0 { value.min(1.0) } else { 0.0 });
        ColorInformation {
            range: query.converter.range(&span),
            color: Color { red, green, blue, alpha },
        }
    });
    Ok(json!(Vec::from_iter(each)))
}

fn colour_presentation(query: &mut Query<'_>) -> Answer {
    query.require_text_in_sync()?;
    let Color { red, green, blue, alpha } = field(query.params, "color")?;
    let [start, end] = query.selection()?;
    let old = query.document.source().between(start.min(end), end);
    let label = colour_text([red, green, blue, alpha], old.text());
    let text_edit = Some(query.converter.edit(&(old, label.clone())));
    Ok(json!([ColorPresentation { label, text_edit, ..Default::default() }]))
}

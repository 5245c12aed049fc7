//! What a client asks of the server.

use lsp_server::ErrorCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::capabilities::{FIX_ALL, QUICK_FIX};
use super::convert::Converter;
use super::positions::{Position, Range};
use super::state::State;
use super::uri::path_in;
use crate::ide::editor::{Completion, Document, Sort, Symbol, colour_text, narrow};
use crate::names::Kind;

/// A longer list is narrowed by what has been typed, and then cut.
const MOST_ITEMS: usize = 2000;

type Answer = Result<Value, (ErrorCode, String)>;

/// A request about one document.
struct Query<'a> {
    converter: Converter<'a>,
    document: Document<'a>,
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
    match state.workspace.document(&path_in(field(&params["textDocument"], "uri")?)) {
        Some(document) => {
            handler(&mut Query { converter: Converter::new(state), document, params })
        }
        None => Ok(Value::Null),
    }
}

fn field<'a, T: Deserialize<'a>>(object: &'a Value, key: &str) -> Result<T, (ErrorCode, String)> {
    T::deserialize(&object[key]).map_err(|it| (ErrorCode::InvalidParams, format!("{key}: {it}")))
}

impl Query<'_> {
    fn cursor(&mut self) -> Result<u32, (ErrorCode, String)> {
        let position: Position = field(self.params, "position")?;
        Ok(self.converter.offset(self.document.source(), position))
    }

    fn selection(&mut self) -> Result<[u32; 2], (ErrorCode, String)> {
        let Range { start, end } = field(self.params, "range")?;
        Ok([start, end].map(|position| self.converter.offset(self.document.source(), position)))
    }
}

fn completion(query: &mut Query<'_>) -> Answer {
    let cursor = query.cursor()?;
    let Some((word, mut all)) = query.document.completions(cursor) else { return Ok(Value::Null) };
    let is_incomplete = all.len() > MOST_ITEMS;
    if is_incomplete {
        narrow(&mut all, &word.text()[..(cursor - word.start) as usize]);
    }
    let range = query.converter.range(&word);
    let item = |it: Completion| {
        let kind = match it.sort {
            Sort::Variable => 6,
            Sort::Class => 7,
            Sort::Property => 10,
            Sort::Keyword => 14,
            Sort::File => 17,
            Sort::Definition => 18,
            Sort::Value => 20,
        };
        let mut item = json!({
            "label": it.label,
            "kind": kind,
            "filterText": if word.text().starts_with('"') { &it.text } else { &it.label },
            "textEdit": { "range": range, "newText": it.text },
        });
        if it.sort == Sort::Property {
            item["detail"] = it.detail.into();
            item["documentation"] = json!({ "kind": "markdown", "value": it.description });
            item["deprecated"] = it.is_deprecated.into();
        }
        item
    };
    let items = Vec::from_iter(all.into_iter().take(MOST_ITEMS).map(item));
    Ok(json!({ "isIncomplete": is_incomplete, "items": items }))
}

fn hover(query: &mut Query<'_>) -> Answer {
    let cursor = query.cursor()?;
    let Some((word, text)) = query.document.hover(cursor) else { return Ok(Value::Null) };
    let contents = json!({ "kind": "markdown", "value": text });
    Ok(json!({ "contents": contents, "range": query.converter.range(&word) }))
}

fn definition(query: &mut Query<'_>) -> Answer {
    let cursor = query.cursor()?;
    Ok(query.converter.locations(&query.document.definitions(cursor)))
}

fn references(query: &mut Query<'_>) -> Answer {
    let (cursor, with_definitions) =
        (query.cursor()?, query.params["context"]["includeDeclaration"] == true);
    Ok(query.converter.locations(&query.document.references(cursor, with_definitions)))
}

fn prepare_rename(query: &mut Query<'_>) -> Answer {
    let cursor = query.cursor()?;
    let Some((span, name)) = query.document.renamable(cursor) else { return Ok(Value::Null) };
    Ok(json!({ "range": query.converter.range(span), "placeholder": name }))
}

fn rename(query: &mut Query<'_>) -> Answer {
    let cursor = query.cursor()?;
    let changes = query.document.rename(cursor, field(query.params, "newName")?);
    let changes = changes.map_err(|reason| (ErrorCode::RequestFailed, reason))?;
    Ok(query.converter.workspace_edit(&changes))
}

fn code_actions(query: &mut Query<'_>) -> Answer {
    let [start, end] = query.selection()?;
    let only: Option<Vec<&str>> = field(&query.params["context"], "only")?;
    let is_asked =
        |kind: &str| only.as_ref().map(|only| only.iter().any(|it| kind.starts_with(it)));
    let (mut actions, mut has_safe_fix) = (Vec::new(), false);
    for diagnostic in query.document.diagnostics_in(start, end) {
        for fix in diagnostic.fixes().iter().filter(|_| is_asked(QUICK_FIX).unwrap_or(true)) {
            let edits =
                fix.edits().iter().map(|edit| (edit.span().clone(), edit.text().to_owned()));
            has_safe_fix |= fix.is_safe();
            actions.push(json!({
                "title": format!("Fix: {}", diagnostic.help().unwrap_or(diagnostic.message())),
                "kind": QUICK_FIX,
                "diagnostics": [query.converter.diagnostic(diagnostic)],
                "isPreferred": fix.is_safe(),
                "edit": query.converter.workspace_edit(&Vec::from_iter(edits)),
            }));
        }
    }
    // Proving the fixes takes several compilations, and clients ask at every move of the cursor.
    if is_asked(FIX_ALL).unwrap_or(has_safe_fix)
        && let changes = query.document.fix_all()
        && !changes.is_empty()
    {
        let edit = query.converter.workspace_edit(&changes);
        actions.push(json!({ "title": "Fix all that is safe", "kind": FIX_ALL, "edit": edit }));
    }
    Ok(actions.into())
}

fn formatting(query: &mut Query<'_>) -> Answer {
    let Some(changes) = query.document.format() else { return Ok(Value::Null) };
    Ok(changes.iter().map(|change| query.converter.edit(change)).collect())
}

fn symbol_kind(kind: Kind) -> u8 {
    const CLASS: u8 = 5;
    const VARIABLE: u8 = 13;
    const STRUCT: u8 = 23;
    match kind {
        Kind::Resource(_) => CLASS,
        Kind::Variable => VARIABLE,
        Kind::Template => STRUCT,
    }
}

fn document_symbols(query: &mut Query<'_>) -> Answer {
    fn convert(symbols: &[Symbol], converter: &mut Converter<'_>) -> Value {
        let each = symbols.iter().map(|symbol| {
            json!({
                "name": symbol.name,
                "detail": symbol.class,
                "kind": symbol_kind(symbol.kind),
                "range": converter.range(&symbol.whole),
                "selectionRange": converter.range(&symbol.name_span),
                "children": convert(&symbol.children, converter),
            })
        });
        each.collect()
    }
    Ok(convert(&query.document.symbols(), &mut query.converter))
}

fn workspace_symbols(state: &State, typed: &str) -> Value {
    let found = state.workspace.symbols(typed);
    let mut converter = Converter::new(state);
    let each = found.into_iter().take(MOST_ITEMS).filter_map(|(name, kind, span)| {
        let (location, container) = (converter.location(span)?, kind.to_string());
        let kind = symbol_kind(kind);
        Some(
            json!({ "name": name, "kind": kind, "containerName": container, "location": location }),
        )
    });
    each.collect()
}

fn folding_ranges(Query { converter, document, .. }: &mut Query<'_>) -> Answer {
    // A block's closing brace stays in view.
    let blocks = document.blocks().map(|span| (span.text().ends_with('}'), span, "region"));
    let comments = document.comments().into_iter().map(|span| (false, span, "comment"));
    let folds = blocks.chain(comments).filter_map(|(is_closed, span, kind)| {
        let Range { start, end } = converter.range(&span);
        let last = end.line.saturating_sub(usize::from(is_closed));
        (last > start.line)
            .then(|| json!({ "startLine": start.line, "endLine": last, "kind": kind }))
    });
    Ok(folds.collect())
}

const CHANNELS: [&str; 4] = ["red", "green", "blue", "alpha"];

fn colours(query: &mut Query<'_>) -> Answer {
    let each = query.document.colours().into_iter().map(|(span, rgba)| {
        let shown = rgba.map(|value| if value > 0.0 { value.min(1.0) } else { 0.0 });
        let colour = Value::from_iter(CHANNELS.into_iter().zip(shown));
        json!({ "range": query.converter.range(&span), "color": colour })
    });
    Ok(each.collect())
}

fn colour_presentation(query: &mut Query<'_>) -> Answer {
    let [red, green, blue, alpha] = CHANNELS.map(|channel| field(&query.params["color"], channel));
    let [start, end] = query.selection()?;
    let old = query.document.source().between(start.min(end), end);
    let text = colour_text([red?, green?, blue?, alpha?], old.text());
    Ok(json!([{ "label": text, "textEdit": query.converter.edit(&(old, text.clone())) }]))
}

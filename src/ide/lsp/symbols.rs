//! A file's outline, in the nested and the flat form that clients accept.

// The types have a field `deprecated` that is itself deprecated, and no default.
#![allow(deprecated)]

use gen_lsp_types::{BaseSymbolInformation, DocumentSymbol, SymbolInformation, SymbolKind};

use super::convert::Converter;
use crate::Span;
use crate::ide::editor::Symbol;
use crate::names::Kind;

fn kind_of(kind: Kind, converter: &Converter<'_>) -> SymbolKind {
    match kind {
        Kind::Resource(_) => SymbolKind::Class,
        Kind::Variable => SymbolKind::Variable,
        Kind::Template => converter.state.client.struct_kind(),
    }
}

pub(super) fn nested(symbols: &[Symbol], converter: &mut Converter<'_>) -> Vec<DocumentSymbol> {
    let each = symbols.iter().map(|symbol| DocumentSymbol {
        name: symbol.name.to_string(),
        detail: Some(symbol.class.to_string()),
        kind: kind_of(symbol.kind, converter),
        tags: None,
        deprecated: None,
        range: converter.range(&symbol.whole),
        selection_range: converter.range(&symbol.name_span),
        children: Some(nested(&symbol.children, converter)),
    });
    each.collect()
}

pub(super) fn flat(
    symbols: &[Symbol],
    container: Option<&str>,
    converter: &mut Converter<'_>,
) -> Vec<SymbolInformation> {
    let mut all = Vec::new();
    for Symbol { name, kind, whole, children, .. } in symbols {
        all.extend(information((name, *kind, whole), container, converter));
        all.extend(flat(children, Some(name), converter));
    }
    all
}

pub(super) fn information(
    (name, kind, span): (&str, Kind, &Span),
    container: Option<&str>,
    converter: &mut Converter<'_>,
) -> Option<SymbolInformation> {
    let base_symbol_information = BaseSymbolInformation {
        name: name.to_owned(),
        kind: kind_of(kind, converter),
        tags: None,
        container_name: container.map(String::from),
    };
    Some(SymbolInformation {
        deprecated: None,
        location: converter.location(span)?,
        base_symbol_information,
    })
}

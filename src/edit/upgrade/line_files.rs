//! Upgrades fonts and overlays, which OGRE 1.10 reads line by line and OGRE 14 parses as scripts.

use crate::base::class::Class;
use crate::base::diagnostic::Edit;
use crate::compiler::ast;
use crate::compiler::ast::{Import, Item, Object, Property, Script};
use crate::compiler::resolve::Resolved;
use crate::compiler::syntax::{self, TokenKind, quoted};
use crate::compiler::translate::fixes::element_header;
use crate::edit::trial::Proposal;
use crate::{Dialect, Span};

/// The properties whose value is a single string that runs to the end of the line.
const TEXT_PROPERTIES: [&str; 4] = ["caption", "material", "border_material", "font_name"];

/// Returns one proposal per file, because a single misread quote or brace affects the rest of the
/// file.
pub(super) fn proposals(read_by_lines: &Resolved) -> Vec<Proposal> {
    let scripts =
        read_by_lines.scripts().into_iter().filter(|script| script.grammar().reads_lines());
    scripts.filter_map(proposal).collect()
}

fn proposal(script: &Script) -> Option<Proposal> {
    let mut edits = Vec::new();
    script.items().for_each(|item| rewrite(item, &mut edits));
    edits.retain(|edit| edit.text() != edit.span().text());
    Some(Proposal::new(edits.first()?.span().clone(), edits))
}

fn rewrite(item: Item<'_>, edits: &mut Vec<Edit>) {
    match item {
        Item::Object(object) => {
            edits.extend(header(object));
            object.items().for_each(|item| rewrite(item, edits));
        }
        Item::Property(line) => property(line, edits),
        Item::Import(import) => edits.extend(include(import)),
        Item::Assignment(_) => {}
    }
}

fn header(object: Object<'_>) -> Option<Edit> {
    if object.class_id().is_overlay_element() {
        let (name, element_type) = ast::element(object)?;
        let is_done = object.class() == "overlay_element" && object.values().len() == 1;
        return (!is_done || !is_one_token(name))
            .then(|| element_header(object, name, element_type));
    }
    let (name, word) = ast::own_name(object)?;
    // A header like this is already in OGRE 14's syntax.
    if name.starts_with("abstract ") || name.contains(" : ") || name.starts_with("import ") {
        return None;
    }
    let name = name.split(" //").next()?.trim_end();
    let token = if is_one_token(name) { name.into() } else { quoted(name) };
    let span = object.header_span().through(&word.span.part(0, name.len()));
    let class = if object.class_id() == Class::Font { "font" } else { "overlay" };
    Some(Edit::replace(span, format!("{class} {token}")))
}

fn include(import: Import<'_>) -> Option<Edit> {
    let line = format!("import * from \"{}\"", import.file().text());
    import.span().text().starts_with('#').then(|| Edit::replace(import.span(), line))
}

fn property(line: Property<'_>, edits: &mut Vec<Edit>) {
    let keyword = line.name().text().to_ascii_lowercase();
    if keyword.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        edits.push(Edit::replace(line.name().span(), &keyword));
    }
    let Some(value) = line.plain_value(0) else { return };
    let (span, text): (Span, _) = (value.span(), value.text());
    if keyword == "glyph" {
        if let [character] = text.as_bytes()
            && quoted(text) != text
        {
            edits.push(Edit::replace(span, format!("u{character}")));
        }
    } else if (TEXT_PROPERTIES.contains(&&*keyword) || keyword == "source")
        && !is_read_the_same(text)
    {
        edits.push(Edit::replace(span, quoted(text)));
    }
}

/// Returns whether OGRE 14 reads `text` as a single word or quoted string. A quoted string has
/// already been upgraded, and must not be quoted again.
fn is_one_token(text: &str) -> bool {
    let tokens = syntax::parse_value(text, Dialect::default()).unwrap_or_default();
    matches!(&tokens[..], [only] if only.kind != TokenKind::Variable && only.lexeme(text) == text)
}

/// Returns whether OGRE 14 reads `text` unchanged. It splits a value into words, and joins them
/// with single spaces.
fn is_read_the_same(text: &str) -> bool {
    is_one_token(text) || text.split(' ').all(|word| quoted(word) == word)
}

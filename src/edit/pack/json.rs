//! Writes a package's `.material.json` files, keeping only the objects and blocks that are needed.

use super::contents::Contents;
use super::needs::Needs;
use super::text::Text;
use crate::base::text::split_path;
use crate::compiler::json::Places;
use crate::compiler::loader::JSON_MATERIALS;
use crate::{Compilation, Span};

pub(super) fn add_files(contents: &mut Contents, needs: &Needs<'_>, compiled: &Compilation) {
    for (&script, needed) in &needs.in_json {
        let record = &compiled.scripts[script];
        let Some(places) = Places::of(&record.source).filter(|_| !record.is_included) else {
            continue;
        };
        let (mut text, start) = (Text::default(), record.source.between(0, 0));
        let sections = places.reduced_to(|header| needed.contains(&header.start));
        text.add("{", &start);
        for (index, (head, members)) in sections.into_iter().enumerate() {
            copy_to_new_line(&mut text, index, head.clone());
            let Some(members) = members else { continue };
            for (index, member) in members.into_iter().enumerate() {
                copy_to_new_line(&mut text, index, member);
            }
            text.add_lines(&format!("\n{}}}", head.indentation()), &head);
        }
        text.add_lines("\n}\n", &start);
        let name = split_path(record.source.name()).file_name();
        let stem = &name[..name.len() - JSON_MATERIALS.len()];
        let name = contents.reserve_name_like(&format!("{stem}{JSON_MATERIALS}"));
        contents.add_script(name, text);
    }
}

/// Copies a member of a JSON object to a new line. `index` is its position in the object, which
/// decides whether a comma comes first.
fn copy_to_new_line(text: &mut Text, index: usize, piece: Span) {
    let comma = if index == 0 { "" } else { "," };
    text.add_lines(&format!("{comma}\n{}", piece.indentation()), &piece);
    text.copy(piece);
}

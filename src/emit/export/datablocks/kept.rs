//! Copies compute jobs and datablocks of other types from the input JSON to the output as they are
//! written.

use foldhash::HashSet;
use jsonc_parser::common::Ranged;

use super::blocks::Blocks;
use super::document::{Json, Object};
use super::writing::as_written;
use crate::base::class::Class;
use crate::compiler::json::{self, JOBS, Places, Value, key_of, members_of};
use crate::compiler::model::next::keys::Block;
use crate::compiler::model::next::{Blendblock, Macroblock, Samplerblock};
use crate::emit::export::session::Session;

/// Calls `write` with the section, the name and the value of each object to copy.
pub(super) fn add(
    session: &mut Session<'_>,
    blocks: &mut Blocks,
    mut write: impl FnMut(&str, &str, &Json),
) {
    let (compiled, mut headers) = (session.compiled, HashSet::default());
    for object in compiled.untyped() {
        match (object.span(), object.name()) {
            (Some(header), _) if compiled.is_json(header.source()) => {
                headers.insert(header.start_point());
            }
            (Some(header), Some(name)) if object.keyword() == Class::Datablock.word() => {
                session.losses.add(name, header, "an `hlms` block of the application's own type");
            }
            _ => {}
        }
    }
    let source_ids = HashSet::from_iter(headers.iter().map(|header| header.source));
    for source in compiled.sources().filter(|source| source_ids.contains(&source.id())) {
        let Some(places) = Places::of(source) else { continue };
        let mut copier = Copier {
            text: source.text(),
            old: json::named_blocks(source, &places.root),
            new: blocks,
        };
        for section in members_of(&places.root) {
            for member in members_of(&section.value) {
                let header = json::inside_of(source, &member.name);
                if headers.contains(&header.start_point()) {
                    write(key_of(section), key_of(member), &copier.copy("", &member.value));
                    session.headers.extend((key_of(section) != JOBS).then_some(header));
                }
            }
        }
    }
}

/// Copies JSON values. The name of a block is local to its file, so each block that a value refers
/// to is copied too, under a new name.
struct Copier<'a, 't> {
    text: &'t str,
    old: json::Blocks<'t>,
    new: &'a mut Blocks,
}

impl Copier<'_, '_> {
    fn copy(&mut self, key: &str, value: &Value<'_>) -> Json {
        let (old, new) = (&self.old, &mut *self.new);
        let renamed = match (key, value) {
            (_, Value::Object(object)) => {
                let members = object.properties.iter();
                let copy = members.map(|member| {
                    (key_of(member).into(), self.copy(key_of(member), &member.value))
                });
                return Object(copy.collect()).into();
            }
            (_, Value::Array(list)) => {
                return Json::List(list.elements.iter().map(|item| self.copy(key, item)).collect());
            }
            (Samplerblock::KEY, Value::StringLit(name)) => {
                old.samplers.get(&name.value).map(|block| new.samplers.name_of(block))
            }
            (Macroblock::KEY, Value::StringLit(name)) => {
                old.macroblocks.get(&name.value).map(|block| new.macroblocks.name_of(block))
            }
            (Blendblock::KEY, Value::StringLit(name)) => {
                let block = old.blendblocks.get(&name.value);
                block.map(|block| new.blendblocks.name_of(&as_written(block)))
            }
            _ => None,
        };
        renamed.unwrap_or_else(|| Json::Raw(value.text(self.text).to_owned()))
    }
}

//! Reading a whole file, section by section.

use super::blocks::Blocks;
use super::images::{Aliases, Scope};
use super::kept::{self, JOBS, Kept};
use super::reader::{Reader, is_comment, is_comment_key};
use super::tree::{Member, Value, key_of, member_of, members_of, span_of};
use super::{datablock, pbs, syntax, untyped};
use crate::base::diagnostic::{Advice, Quoted, Sink, code, suggest};
use crate::base::memory::{Budget, Meter, OutOfMemory};
use crate::compiler::ast::Extensions;
use crate::compiler::model::Untyped;
use crate::compiler::model::next::keys::Block;
use crate::compiler::model::next::{Blendblock, Datablock, Macroblock, Samplerblock, TextureSlot};
use crate::{Diagnostic, Limits, Source, Span};

const BLOCK_SECTIONS: [&str; 3] = [Samplerblock::SECTION, Macroblock::SECTION, Blendblock::SECTION];

/// The estimated memory for one name in the registry and in the table of aliases.
const BYTES_PER_NAME: usize = 256;

/// The objects that a file defines, in order.
#[derive(Default)]
pub(crate) struct Contents {
    pub(crate) datablocks: Vec<Datablock>,
    pub(crate) kept: Vec<(Kept, Untyped)>,
}

/// Reads a `.material.json`. Returns an error if none of the file can be read, and reports all
/// other problems to `sink`.
pub(crate) fn read(
    source: &Source,
    aliases: &mut Aliases,
    (limits, extensions): (&Limits, &dyn Extensions),
    budget: &Budget,
    sink: &mut Sink,
) -> Result<Contents, Diagnostic> {
    let (mut for_tree, mut for_contents) = (budget.meter(), budget.meter());
    let root = syntax::parse(source, limits, &mut for_tree, sink)?;
    if root.as_object().is_none() {
        let start = span_of(source, &root).at_start();
        let message = "a `.material.json` must be an object, with sections such as `pbs`";
        return Err(Diagnostic::new(code::UNREADABLE_FILE, start, message));
    }
    let mut reader = Reader::new(source, sink);
    let mut scope = Scope { blocks: &Blocks::read(&mut reader, &root), aliases };
    let contents = sections(&mut reader, &mut scope, &root, extensions, &mut for_contents);
    let contents = contents.map_err(|OutOfMemory| {
        let whole_file = Span::of_label(source.label().clone());
        Diagnostic::out_of_memory(whole_file, limits, "the file is left out")
    })?;
    for_contents.keep();
    Ok(contents)
}

fn sections(
    reader: &mut Reader<'_>,
    scope: &mut Scope<'_, '_>,
    root: &Value<'_>,
    extensions: &dyn Extensions,
    meter: &mut Meter,
) -> Result<Contents, OutOfMemory> {
    let mut contents = Contents::default();
    let read_blocks = BLOCK_SECTIONS.map(|name| member_of(root, name));
    for section in members_of(root) {
        let name = key_of(section);
        let objects = members_of(&section.value).iter();
        let objects = objects.filter(|member| !is_comment(member));
        if let Some(first) = read_blocks.iter().flatten().find(|first| key_of(first) == name) {
            if !std::ptr::eq(*first, section) {
                reader.overridden(section, first, "only the first section of this name is read");
            }
        } else if let Some(start) = Datablock::from_type_name(name) {
            reader.object(section);
            for member in objects {
                let Some(datablock) = datablock::read(reader, scope, member, start.clone()) else {
                    continue;
                };
                meter.charge(
                    footprint(&datablock) + span_of(reader.source, &member.value).text().len(),
                )?;
                contents.datablocks.push(datablock);
            }
        } else if is_other_type(reader, section, extensions) {
            for member in objects.filter(|member| member.value.as_object().is_some()) {
                let (kept, as_written) = kept::read(reader.source, name, member);
                let names = (1 + kept.images.len()) * BYTES_PER_NAME;
                meter.charge(names + untyped::footprint(&as_written))?;
                contents.kept.push((kept, as_written));
            }
        }
    }
    Ok(contents)
}

/// Estimates the memory for a datablock. Its own size counts twice, because the vector of
/// datablocks is copied when it grows.
fn footprint(datablock: &Datablock) -> usize {
    2 * size_of::<Datablock>()
        + BYTES_PER_NAME
        + datablock.textures.len() * (size_of::<TextureSlot>() + BYTES_PER_NAME)
        + datablock.unknown.iter().map(untyped::footprint).sum::<usize>()
}

/// Returns `true` if the section holds compute jobs, or may be a type that the application
/// registers. Any other section is reported as a mistake, unless it serves as a comment.
fn is_other_type(
    reader: &mut Reader<'_>,
    section: &Member<'_>,
    extensions: &dyn Extensions,
) -> bool {
    let (name, members) = (key_of(section), members_of(&section.value));
    if name == JOBS || extensions.keeps(name) || is_comment_key(name) {
        return !is_comment_key(name);
    }
    let known = || Datablock::TYPES.iter().chain(&BLOCK_SECTIONS).chain(&[JOBS]).copied();
    let is_datablock = || members.iter().any(|member| pbs::PARTS.contains(&key_of(member)));
    let advice: Advice = match suggest::did_you_mean(name, known()) {
        Some(advice) if advice.meant().is_some() => advice,
        _ if section.value.as_object().is_none() => {
            format!("the sections are `{}`", Vec::from_iter(known()).join("`, `")).into()
        }
        _ if is_datablock() => "a datablock goes within `pbs` or `unlit`; if the application \
                                registers this type, name it with the option `classes`"
            .into(),
        _ => return true,
    };
    reader.sink.report(code::UNKNOWN_CLASS.as_warning(), reader.key_span(section), |draft| {
        draft
            .with_message(format!("Ogre-Next ignores the section {}", Quoted(name)))
            .with_advice(advice)
    });
    false
}

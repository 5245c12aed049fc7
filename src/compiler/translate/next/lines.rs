//! Reports the lines that Ogre-Next 2.3 does not know. Some of them come from OGRE 1.x or from
//! Ogre-Next 2.1.

use crate::base::diagnostic::code::{self, Code};
use crate::base::diagnostic::{Edit, Quoted};
use crate::compiler::dictionary::AnyProperties;
use crate::compiler::dictionary::rewrite::Rewrite;
use crate::compiler::model::Untyped;
use crate::compiler::model::next::Datablock;
use crate::compiler::resolve::{Object, Property};
use crate::compiler::translate::{Context, fixes, unknown};

/// The replacement for an outdated line.
#[derive(Clone, Copy)]
enum Successor {
    Keyword(&'static str),
    /// A whole line to write instead, regardless of the old line's values.
    Line(&'static str),
    /// The line can be removed, for this reason.
    Nothing(&'static str),
}

fn successor(class: &str, line: Property<'_>) -> Option<Successor> {
    use Successor::*;
    let is_on =
        line.value(0).is_some_and(|value| crate::base::text::parse(value.text()) == Some(true));
    Some(match (class, line.name()) {
        ("hlms", "cull_hardware") => Keyword("cull_mode"),
        ("hlms", "colour_write") if is_on => Line("channel_mask rgba"),
        ("hlms", "colour_write") => Line("channel_mask none"),
        ("pass", "first_render_queue") => Keyword("rq_first"),
        ("pass", "last_render_queue") => Keyword("rq_last"),
        ("pass", "discard_only") if is_on => Line("load { all dont_care }"),
        ("pass", "discard_only") => {
            Nothing("a `clear` pass clears unless its `load` says otherwise")
        }
        ("pass", "keep_previous_uavs") => Nothing("the other slots are always kept"),
        ("pass", "alias_on_copy_failure") => Nothing("a texture is always copied"),
        _ => return None,
    })
}

/// Reports a line for which `target` has no row, and returns the line as untyped data.
#[cold]
pub(super) fn unknown(
    context: &mut Context<'_>,
    target: &dyn AnyProperties,
    line: Property<'_>,
    code: Code,
) -> Untyped {
    let class = target.class_word();
    if let Some(path) = Datablock::json_path_for(line.name()).filter(|_| class == "hlms") {
        context.fault(code, line.written.name().span(), |draft| {
            draft.with_message(format!("`hlms` has no property {}", Quoted(line.name()))).with_help(
                format!(
                    "only a `.material.json` can set this, with `{path}`; `ogre-script export` \
                 writes datablocks in that form"
                ),
            )
        });
        return unknown::untyped_property(line, &mut context.out.meter);
    }
    let Some(successor) = successor(class, line) else {
        return unknown::property(context, target, line, code);
    };
    context.fault(code, line.written.name().span(), |draft| {
        let (help, edit) = match successor {
            Successor::Keyword(new) => {
                (format!("write `{new}`"), fixes::of_rewrite(Rewrite::Keyword(new), line))
            }
            Successor::Line(new) => {
                (format!("write `{new}`"), Some(Edit::replace(line.span(), new)))
            }
            Successor::Nothing(why) => {
                (format!("remove the line; {why}"), Some(Edit::remove_statement(&line.span())))
            }
        };
        let message =
            format!("in Ogre-Next 2.3, `{class}` has no property {}", Quoted(line.name()));
        draft.with_message(message).with_help(help).with_unsafe_fix(edit)
    });
    unknown::untyped_property(line, &mut context.out.meter)
}

/// Reports an error for each line that has only one word.
///
/// Most blocks ignore such a line, which already has a warning. This is called for the blocks in
/// which Ogre-Next rejects it.
pub(super) fn reject_bare_words(context: &mut Context<'_>, block: Object<'_>) {
    for line in block.properties().filter(|line| line.is_bare()) {
        context.fault(code::UNKNOWN_PROPERTY, line.span(), |draft| {
            draft
                .with_message(format!(
                    "{} has no value, which is an error in `{}`",
                    Quoted(line.name()),
                    block.class()
                ))
                .with_help("put a property's values on the same line, or start a comment with `//`")
                .explaining_its_text()
        });
    }
}

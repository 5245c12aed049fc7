//! The lines that Ogre-Next 2.3 does not know, of which some are from OGRE 1.x or from 2.1.

use crate::base::diagnostic::code::{self, Code};
use crate::base::diagnostic::{Edit, Quoted};
use crate::compiler::dictionary::AnyProperties;
use crate::compiler::dictionary::rewrite::Rewrite;
use crate::compiler::model::Untyped;
use crate::compiler::model::next::Datablock;
use crate::compiler::resolve::{Object, Property};
use crate::compiler::translate::{Context, fixes, unknown};

/// What takes the place of an old line.
#[derive(Clone, Copy)]
enum Successor {
    Keyword(&'static str),
    /// The line to write, whatever the old one's values were.
    Line(&'static str),
    /// Why nothing is needed.
    Nothing(&'static str),
}

fn successor(class: &str, line: Property<'_>) -> Option<Successor> {
    use Successor::*;
    let is_on = line.value(0).is_some_and(|it| crate::base::text::parse(it.text()) == Some(true));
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

/// Reports a line that `target` has no row for, and returns it as it is written.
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
            draft.says(format!("`hlms` has no property {}", Quoted(line.name()))).with_help(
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
        draft.says(message).with_help(help).guessing(edit)
    });
    unknown::untyped_property(line, &mut context.out.meter)
}

/// Most blocks pass over a line of one word, of which there is a warning already. These do not.
pub(super) fn reject_bare_words(context: &mut Context<'_>, block: Object<'_>) {
    for line in block.properties().filter(|line| line.is_bare()) {
        context.fault(code::UNKNOWN_PROPERTY, line.span(), |draft| {
            draft
                .says(format!(
                    "{} has no value, which is an error in `{}`",
                    Quoted(line.name()),
                    block.class()
                ))
                .with_help("a property's values go on its line; a comment starts with `//`")
                .explaining_its_text()
        });
    }
}

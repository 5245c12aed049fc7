//! The `load` and `store` blocks: what a pass does with its target before and after it draws.

use crate::compiler::model::prelude::*;

/// How many colour attachments a target can have.
const COLOURS: usize = 8;

model! {
    /// What a pass starts from.
    pub struct LoadActions("load") in NEXT {
        properties {
            /// For every colour attachment, or for one.
            colour: ([LoadAction; COLOURS]) = [LoadAction::Load; COLOURS],
                read: |it, args| read_each(&mut it.colour, args, 1, |args| args.next()),
                write: |it, lines| write_each(&it.colour, lines, LoadAction::write),
                shape: Sequence(&[INDEX, LoadAction::SHAPE])
                => repeated() counted();
            /// For depth.
            depth: LoadAction = LoadAction::Load => first_only();
            /// For the stencil.
            stencil: LoadAction = LoadAction::Load => first_only();
            /// What every colour attachment, or one, is cleared to.
            clear_colour: ([Colour; COLOURS]) = [Colour::BLACK; COLOURS],
                read: read_clear_colour,
                write: |it, lines| {
                    write_each(&it.clear_colour, lines, |it, lines| it.rgba().write(lines))
                },
                shape: CLEAR_COLOUR
                => repeated() counted();
            /// What depth is cleared to.
            clear_depth: f32 = 1.0 => first_only();
            /// What the stencil is cleared to.
            clear_stencil: u32 => first_only();
            /// Whether it is an error if the target had to be stored since the pass before.
            warn_if_rtv_was_flushed: bool => first_only();
        }
        rows {
            /// `colour`, `depth` and `stencil` at once.
            all, read: |it, args| args.whole().map(|action| it.set_all(action)), write: |_, _| (),
                shape: LoadAction::SHAPE => shorthand() first_only();
            /// Another name for `clear_colour`.
            colour_value, read: read_clear_colour, write: |_, _| (), shape: CLEAR_COLOUR
                => shorthand() counted();
            /// `clear_colour`, but taken from 1, since depth is reversed.
            clear_colour_reverse_depth_aware, read: read_clear_colour, write: |_, _| (),
                shape: CLEAR_COLOUR => shorthand() counted();
        }
    }

    /// What a pass keeps.
    pub struct StoreActions("store") in NEXT {
        properties {
            /// For every colour attachment, or for one.
            colour: ([StoreAction; COLOURS]) = [StoreAction::StoreOrResolve; COLOURS],
                read: |it, args| read_each(&mut it.colour, args, 1, |args| args.next()),
                write: |it, lines| write_each(&it.colour, lines, StoreAction::write),
                shape: Sequence(&[INDEX, StoreAction::SHAPE])
                => repeated() counted();
            /// For depth.
            depth: StoreAction = StoreAction::StoreOrResolve => first_only();
            /// For the stencil.
            stencil: StoreAction = StoreAction::StoreOrResolve => first_only();
        }
        rows {
            /// `colour`, `depth` and `stencil` at once.
            all, read: |it, args| args.whole().map(|action| *it = StoreActions::all(action)),
                write: |_, _| (), shape: StoreAction::SHAPE => shorthand() first_only();
        }
    }
}

words! {
    /// What an attachment holds when a pass starts.
    pub enum LoadAction {
        DontCare = "dont_care", Clear = "clear", ClearOnTilers = "clear_on_tilers", Load = "load",
    }

    /// What becomes of an attachment when a pass ends.
    pub enum StoreAction {
        DontCare = "dont_care", Store = "store", Resolve = "resolve",
        StoreAndResolve = "store_and_resolve", StoreOrResolve = "store_or_resolve",
    }
}

const ATTACHMENT: Shape = Integer("index", COLOURS as u32 - 1);
const INDEX: Shape = Optional(&ATTACHMENT);
const CLEAR_COLOUR: Shape = Sequence(&[INDEX, Real("r"), Real("g"), Real("b"), Real("a")]);

impl LoadActions {
    pub(super) fn set_all(&mut self, action: LoadAction) {
        (self.colour, self.depth, self.stencil) = ([action; COLOURS], action, action);
    }
}

impl StoreActions {
    pub(super) fn all(action: StoreAction) -> Self {
        Self { colour: [action; COLOURS], depth: action, stencil: action }
    }
}

/// A value of so many `words` is for all the attachments, unless an index stands before it.
fn read_each<V: Copy>(
    all: &mut [V; COLOURS],
    args: &mut Args<'_>,
    words: usize,
    take: fn(&mut Args<'_>) -> Step<V>,
) -> Step {
    args.count_in(&[words, words + 1])?;
    if args.len() == words {
        *all = [take(args)?; COLOURS];
        return Ok(());
    }
    let Some(one) = all.get_mut(args.next::<u32>()? as usize) else {
        let describe = || (format!("a target has at most {COLOURS} colour attachments"), None);
        return Err(args.error(code::INVALID_VALUE, Some(0), &describe));
    };
    *one = take(args)?;
    Ok(())
}

/// Each is written by its index unless all are alike, so that any line can stand alone.
fn write_each<V: PartialEq>(all: &[V; COLOURS], lines: &mut Lines, write: fn(&V, &mut Lines)) {
    if all.iter().all(|value| *value == all[0]) {
        return write(&all[0], lines);
    }
    for (index, value) in all.iter().enumerate() {
        write(value, lines.bare(index));
        lines.end();
    }
}

/// The colour, taken from white if the keyword asks for that.
pub(super) fn take_clear_colour(args: &mut Args<'_>) -> Step<Colour> {
    let colour: Colour = args.next()?;
    let [red, green, blue, alpha] = colour.rgba().map(|channel| 1.0 - channel);
    let is_reversed = args.keyword().ends_with("depth_aware");
    Ok(if is_reversed { Colour::new(red, green, blue, alpha) } else { colour })
}

fn read_clear_colour(load: &mut LoadActions, args: &mut Args<'_>) -> Step {
    read_each(&mut load.clear_colour, args, 4, take_clear_colour)
}

//! The `load` and `store` blocks: what a pass does with its target before and after it draws.

use crate::compiler::model::prelude::*;

/// The maximum number of colour attachments of a target.
const COLOURS: usize = 8;

model! {
    /// A `load` block, which says what each attachment holds when a pass starts.
    pub struct LoadActions("load") in NEXT {
        properties {
            /// The action for all the colour attachments, or for the attachment at an index.
            colour: ([LoadAction; COLOURS]) = [LoadAction::Load; COLOURS],
                read: |load, args| read_each(&mut load.colour, args, 1, |args| args.next()),
                write: |load, lines| write_each(&load.colour, lines, LoadAction::write),
                shape: Sequence(&[INDEX, LoadAction::SHAPE])
                => repeated() miscount_ends_block();
            /// The action for the depth attachment.
            depth: LoadAction = LoadAction::Load => first_only();
            /// The action for the stencil attachment.
            stencil: LoadAction = LoadAction::Load => first_only();
            /// The clear colour of all the colour attachments, or of the attachment at an index.
            clear_colour: ([Colour; COLOURS]) = [Colour::BLACK; COLOURS],
                read: read_clear_colour,
                write: |load, lines| {
                    write_each(&load.clear_colour, lines, |colour, lines| {
                        colour.rgba().write(lines)
                    })
                },
                shape: CLEAR_COLOUR
                => repeated() miscount_ends_block();
            /// The value that the depth attachment is cleared to.
            clear_depth: f32 = 1.0 => first_only();
            /// The value that the stencil attachment is cleared to.
            clear_stencil: u32 => first_only();
            /// Whether to raise an error if the target had to be stored since the previous pass.
            warn_if_rtv_was_flushed: bool => first_only();
        }
        rows {
            /// Sets `colour`, `depth` and `stencil` to the same action.
            all,
                read: |load, args| args.whole().map(|action| load.set_all(action)),
                write: |_, _| (),
                shape: LoadAction::SHAPE => shorthand() first_only();
            /// Another name for `clear_colour`.
            colour_value, read: read_clear_colour, write: |_, _| (), shape: CLEAR_COLOUR
                => shorthand() miscount_ends_block();
            /// Like `clear_colour`, but each channel is subtracted from 1 because depth is
            /// reversed.
            clear_colour_reverse_depth_aware, read: read_clear_colour, write: |_, _| (),
                shape: CLEAR_COLOUR => shorthand() miscount_ends_block();
        }
    }

    /// A `store` block, which says what happens to each attachment when a pass ends.
    pub struct StoreActions("store") in NEXT {
        properties {
            /// The action for all the colour attachments, or for the attachment at an index.
            colour: ([StoreAction; COLOURS]) = [StoreAction::StoreOrResolve; COLOURS],
                read: |store, args| read_each(&mut store.colour, args, 1, |args| args.next()),
                write: |store, lines| write_each(&store.colour, lines, StoreAction::write),
                shape: Sequence(&[INDEX, StoreAction::SHAPE])
                => repeated() miscount_ends_block();
            /// The action for the depth attachment.
            depth: StoreAction = StoreAction::StoreOrResolve => first_only();
            /// The action for the stencil attachment.
            stencil: StoreAction = StoreAction::StoreOrResolve => first_only();
        }
        rows {
            /// Sets `colour`, `depth` and `stencil` to the same action.
            all, read: |store, args| args.whole().map(|action| *store = StoreActions::all(action)),
                write: |_, _| (), shape: StoreAction::SHAPE => shorthand() first_only();
        }
    }
}

words! {
    /// What an attachment holds when a pass starts.
    pub enum LoadAction {
        DontCare = "dont_care", Clear = "clear", ClearOnTilers = "clear_on_tilers", Load = "load",
    }

    /// What happens to an attachment when a pass ends.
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

/// Reads a value that consists of `words` words. The value applies to all the attachments, unless
/// the index of one attachment precedes it.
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

/// Writes one line if all the values are equal. Otherwise, writes every value with its index, so
/// that no line depends on another.
fn write_each<V: PartialEq>(all: &[V; COLOURS], lines: &mut Lines, write: fn(&V, &mut Lines)) {
    if all.iter().all(|value| *value == all[0]) {
        return write(&all[0], lines);
    }
    for (index, value) in all.iter().enumerate() {
        write(value, lines.bare(index));
        lines.end();
    }
}

/// Reads a clear colour. If the keyword ends in `depth_aware`, each channel is subtracted from 1.
pub(super) fn take_clear_colour(args: &mut Args<'_>) -> Step<Colour> {
    let colour: Colour = args.next()?;
    let [red, green, blue, alpha] = colour.rgba().map(|channel| 1.0 - channel);
    let is_reversed = args.keyword().ends_with("depth_aware");
    Ok(if is_reversed { Colour::new(red, green, blue, alpha) } else { colour })
}

fn read_clear_colour(load: &mut LoadActions, args: &mut Args<'_>) -> Step {
    read_each(&mut load.clear_colour, args, 4, take_clear_colour)
}

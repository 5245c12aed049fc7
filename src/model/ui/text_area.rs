//! Text in an overlay.

use super::HorizontalAlign;
use super::metrics::Lengths;
use crate::model::prelude::*;

model! {
    /// The settings of a `TextArea`.
    pub struct TextArea("overlay_element", loose) {
        properties {
            /// The height of a line.
            char_height: f32 = 0.02, read: |it, args| args.whole().map(|height| it.lengths.0.assign(0, height, &mut it.char_height, args)),
                write: |it, lines| _ = lines.put(&it.lengths.0.written([it.char_height, it.space_width])[0]), clear: |_, _| ();
            /// The width of a space, or 0 for the font's own.
            space_width: f32, read: |it, args| args.whole().map(|width| it.lengths.0.assign(1, width, &mut it.space_width, args)),
                write: |it, lines| _ = lines.put(&it.lengths.0.written([it.char_height, it.space_width])[1]), clear: |_, _| ()
                => deprecated("remove the line, and give the font a glyph for the space");
            /// The font.
            font_name: (Option<Link>) => requires(ResourceKind::Font);
            /// The colour at the foot of each letter.
            colour_bottom: Colour = Colour::WHITE;
            /// The colour at the head of each letter.
            colour_top: Colour = Colour::WHITE;
            /// Which end of each line is at the element's position.
            alignment: HorizontalAlign = HorizontalAlign::Left, read: |it, args| args.assign_or(&mut it.alignment, HorizontalAlign::Left);
        }
        rows {
            /// Sets `colour_bottom` and `colour_top` to one value.
            colour, read: |it, args| args.whole().map(|colour| (it.colour_bottom, it.colour_top) = (colour, colour)),
                write: |it, lines| _ = lines.put(&(it.colour_bottom == it.colour_top).then_some(it.colour_top)), shape: Colour::SHAPE => shorthand();
        }
        data {
            #[json(skip)]
            lengths: {Transient<Lengths<2>>};
        }
    }
}

//! Text in an overlay.

use super::HorizontalAlign;
use super::metrics::Lengths;
use crate::compiler::model::prelude::*;

// The indices of the character height and the space width in `lengths`.
const CHAR_HEIGHT: usize = 0;
const SPACE_WIDTH: usize = 1;

model! {
    /// The settings of a `TextArea`.
    pub struct TextArea("overlay_element", loose) {
        properties {
            /// The height of a line.
            char_height: f32 = 0.02,
                read: read_char_height,
                write: |text, lines| _ = lines.put(&text.written_lengths()[CHAR_HEIGHT]),
                clear: |_, _| ();
            /// The width of a space, or 0 for the font's own.
            space_width: f32,
                read: read_space_width,
                write: |text, lines| _ = lines.put(&text.written_lengths()[SPACE_WIDTH]),
                clear: |_, _| ()
                => deprecated("remove the line, and give the font a glyph for the space")
                    removable();
            /// The font.
            font_name: (Option<Link>) => requires(ResourceKind::Font);
            /// The colour at the bottom of each letter.
            colour_bottom: Colour = Colour::WHITE;
            /// The colour at the top of each letter.
            colour_top: Colour = Colour::WHITE;
            /// How each line is aligned to the element's position.
            alignment: HorizontalAlign = HorizontalAlign::Left,
                read: |text, args| args.assign_or(&mut text.alignment, HorizontalAlign::Left);
        }
        rows {
            /// Sets `colour_bottom` and `colour_top` to one value.
            colour, read: read_colour,
                write: write_colour, shape: Colour::SHAPE => shorthand();
        }
        data {
            #[json(skip)]
            lengths: {Transient<Lengths<2>>};
        }
    }
}

impl TextArea {
    fn written_lengths(&self) -> [f32; 2] {
        self.lengths.0.written([self.char_height, self.space_width])
    }
}

fn read_char_height(text: &mut TextArea, args: &mut Args<'_>) -> Step {
    let height = args.whole()?;
    text.lengths.0.assign(CHAR_HEIGHT, height, &mut text.char_height, args);
    Ok(())
}

fn read_space_width(text: &mut TextArea, args: &mut Args<'_>) -> Step {
    let width = args.whole()?;
    text.lengths.0.assign(SPACE_WIDTH, width, &mut text.space_width, args);
    Ok(())
}

fn read_colour(text: &mut TextArea, args: &mut Args<'_>) -> Step {
    text.colour_top = args.whole()?;
    text.colour_bottom = text.colour_top;
    Ok(())
}

fn write_colour(text: &TextArea, lines: &mut Lines) {
    if text.colour_bottom == text.colour_top {
        lines.put(&text.colour_top);
    }
}

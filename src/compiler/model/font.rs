//! Fonts.

use super::prelude::*;
use crate::base::text::{self, number};

model! {
    /// A font: a TrueType file, or an image with a glyph in each of its cells.
    pub struct Font("font", loose) {
        header {
            /// The name.
            name: str;
            #[json(flatten)]
            origin: {Origin};
        }
        properties {
            /// Where the glyphs come from.
            #[json(rename = "type")]
            font_type: FontType = FontType::TrueType, read: read_type => keyword("type");
            /// The TrueType file or the image.
            source: (Option<Link>), read: read_source => mentions(ResourceKind::FontFile);
            /// The size of a TrueType font, in points.
            size: f32;
            /// The resolution at which a TrueType font is rendered, in dots per inch.
            resolution: u32;
            /// Whether colour is anti-aliased as well as alpha. In OGRE 1.10 the default is off.
            antialias_colour: bool = true, read: read_antialias
                => deprecated("remove the line") removable();
            /// The gap between the glyphs of a TrueType font, in pixels. If it is not set, the gap
            /// is 5.
            #[json(skip_serializing_if = "Option::is_none")]
            character_spacer: (Option<u32>) => only(OGRE_1_10.and(NEXT));
            /// The inclusive ranges of code points to render from a TrueType font.
            code_points: [([u32; 2])],
                read: read_code_points,
                write: |font, lines| for [first, last] in &font.code_points {
                    lines.bare(format_args!("{first}-{last}"));
                },
                shape: Repeated(&Text("first-last"))
                => repeated();
            /// The fonts whose glyphs are added to this font.
            merge_fonts: [Link],
                read: read_merge_fonts
                => only(OGRE_14) repeated() requires(ResourceKind::Font);
            /// The position of each character in the image, sorted by code point.
            glyphs: [Glyph],
                read: read_glyph,
                write: |font, lines| for glyph in &font.glyphs {
                    lines.bare(format_args!("u{}", glyph.code_point)).put(&glyph.uv_coords).end();
                },
                shape: GLYPH
                => keyword("glyph") repeated() loose(false);
        }
        rows {
            /// No longer has any effect.
            character_spacer,
                read: |_, args| args.whole::<u32>().map(drop),
                write: |_, _| (),
                shape: u32::SHAPE
                => only(OGRE_14) shorthand() deprecated("remove the line") removable();
        }
        data {
            /// The unknown or misplaced properties and objects, which OGRE does not use.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }
}

words! {
    /// Where a font's glyphs come from.
    pub enum FontType { TrueType = "truetype", Image = "image" }
}

record! {
    /// One character of an image font.
    #[derive(Copy)]
    pub struct Glyph {
        /// The character's code point.
        code_point: u32;
        /// The left, top, right and bottom of the glyph in the image, from 0 to 1.
        uv_coords: ([f32; 4]);
    }
}

impl Font {
    /// Returns the font that this dialect starts with before it reads a font's block.
    pub(crate) fn default_in(dialect: Dialect) -> Self {
        Self { antialias_colour: dialect.antialiases_font_colour(), ..Self::default() }
    }
}

fn read_type(font: &mut Font, args: &mut Args<'_>) -> Step {
    if args.has(Dialect::font_type_ignores_case)
        && let Some(word) = args.peek()
        && let Some(font_type) = FontType::from_word(&word.to_ascii_lowercase())
    {
        font.font_type = font_type;
        return Ok(());
    }
    font.font_type = args.next().unwrap_or(FontType::Image);
    args.ignore_rest();
    Ok(())
}

fn read_source(font: &mut Font, args: &mut Args<'_>) -> Step {
    font.source = args.next()?;
    args.ignore_rest();
    Ok(())
}

fn read_antialias(font: &mut Font, args: &mut Args<'_>) -> Step {
    match args.peek().filter(|word| text::parse::<bool>(word).is_none()) {
        Some(word) => args.warn(code::INVALID_VALUE, Some(0), &|| {
            (
                format!("expected `on` or `off`, found {}", Quoted(word)),
                "remove the line".to_owned(),
            )
        }),
        None => font.antialias_colour = args.whole()?,
    }
    Ok(())
}

fn read_code_points(font: &mut Font, args: &mut Args<'_>) -> Step {
    const RANGE: Shape = Text("range such as `33-126`");
    while args.peek().is_some() {
        let mut ends =
            args.word(&RANGE)?.split('-').filter(|end| !end.is_empty()).map(text::parse::<u32>);
        let (Some(first), Some(last), None) = (ends.next(), ends.next(), ends.next()) else {
            args.report_ignored(&RANGE);
            continue;
        };
        if first.and(last).is_none() {
            args.report_ignored(&RANGE);
        }
        font.code_points.push([first.unwrap_or(0), last.unwrap_or(0)]);
    }
    Ok(())
}

fn read_merge_fonts(font: &mut Font, args: &mut Args<'_>) -> Step {
    while args.peek().is_some() {
        font.merge_fonts.push(args.existing_link()?);
    }
    Ok(())
}

/// The maximum number of glyphs in a font. Glyphs are inserted in sorted order, which would be slow
/// for a list far longer than any image can hold.
const MAX_GLYPHS: usize = 1 << 16;

const GLYPH: Shape = Sequence(&[Text("character"), Real("u1"), Real("v1"), Real("u2"), Real("v2")]);

fn read_glyph(font: &mut Font, args: &mut Args<'_>) -> Step {
    args.count_in(&[5])?;
    let word = args.word(&Text("character"))?;
    let uv_coords = args.next()?;
    let code_point =
        match (word.strip_prefix('u').filter(|number| !number.is_empty()), word.chars().next()) {
            (Some(digits), _) => number::integer(digits).map_or(0, |(value, _)| value as u32),
            (None, Some(character)) if !character.is_ascii() && args.in_script() => {
                args.warn(code::MISREAD_NUMBER, Some(0), &|| {
                    (
                        format!("OGRE reads only the first byte of {}", Quoted(word)),
                        format!("write `u{}`", u32::from(character)),
                    )
                });
                args.offer_guess(&|| Some(Rewrite::Value(0, format!("u{}", u32::from(character)))));
                // OGRE reads the byte as a signed `char`.
                word.as_bytes()[0] as i8 as u32
            }
            (None, character) => character.map_or(0, u32::from),
        };
    let glyph = Glyph { code_point, uv_coords };
    match font.glyphs.binary_search_by_key(&code_point, Glyph::code_point) {
        Ok(index) => font.glyphs[index] = glyph,
        Err(index) => {
            args.check_list_length_within(font.glyphs.len() + 1, MAX_GLYPHS)?;
            font.glyphs.insert(index, glyph);
        }
    }
    Ok(())
}

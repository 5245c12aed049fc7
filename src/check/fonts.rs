//! Fonts whose image would be too large, and captions with letters that their font lacks.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::checker::Checker;
use super::repeats::MOST_USES;
use crate::base::diagnostic::{Quoted, code, listed};
use crate::compiler::model::{Definition, Font, FontType, OverlayElement};
use crate::{Diagnostic, Span};

/// What a TrueType font has if it names no code points.
const DEFAULT_RANGE: [u32; 2] = [32, 126];

/// The side of the largest image that the GPUs in common use all take.
const LARGEST_SIDE: f64 = 8192.0;

const POINTS_PER_INCH: f64 = 72.0;

/// The captions of a font that merges more are not checked, so that each letter takes little time.
const MOST_MERGED: usize = 16;

/// A text area lays these out without a glyph.
const BLANKS: [char; 4] = [' ', '\n', '\r', '\u{85}'];

pub(super) fn check(checker: &mut Checker<'_>) {
    let mut captions = Captions::default();
    for placed in checker.own_definitions() {
        let roots = match placed.definition {
            Definition::Font(font) => {
                checker.sink.extend(oversized(font));
                continue;
            }
            Definition::Overlay(overlay) => &overlay.elements[..],
            Definition::OverlayElement(element) => std::slice::from_ref(&**element),
            _ => continue,
        };
        for element in roots.iter().flat_map(OverlayElement::descendants) {
            captions.add(checker, element);
        }
    }
    for (font, MissingGlyphs { letters, elements }) in captions.lacks {
        let (name, shown) = (Quoted(font), listed(letters.iter().map(char::to_string), 8));
        let effect = match checker.options.dialect.substitutes_glyphs() {
            true => "OGRE draws `?` instead, or throws if that is missing too",
            false => "OGRE draws nothing there",
        };
        let message = format!("the font {name} lacks {shown}, which a caption has: {effect}");
        let (Some(first), Some(&letter)) = (elements.first(), letters.first()) else { continue };
        let number = u32::from(letter);
        let help = match checker.compiled.font(font).map(|it| it.font_type) {
            Some(FontType::Image) => {
                format!("give the font a `glyph` for each, such as `u{number}`")
            }
            _ => format!("add them to the font's `code_points`, as in `{number}-{number}`"),
        };
        let mut fault = Diagnostic::new(code::MISSING_GLYPH, (*first).clone(), message);
        for &other in elements.iter().skip(1).take(MOST_USES) {
            fault.relate(other.clone(), "this caption has some too");
        }
        checker.sink.push_distinct(fault.with_help(help));
    }
}

/// The ranges of code points for which OGRE makes glyphs, as they are written.
fn ranges_of(font: &Font) -> Vec<[u32; 2]> {
    match font.font_type {
        FontType::Image => font.glyphs.iter().map(|glyph| [glyph.code_point(); 2]).collect(),
        FontType::TrueType if font.code_points.is_empty() => vec![DEFAULT_RANGE],
        FontType::TrueType => font.code_points.iter().copied().filter(|[a, b]| a <= b).collect(),
    }
}

/// OGRE gives every glyph the room of the largest, which is taken to be a square of the em.
fn oversized(font: &Font) -> Option<Diagnostic> {
    let header = font.span().filter(|_| font.font_type == FontType::TrueType)?;
    let glyphs: u64 = ranges_of(font).iter().map(|[first, last]| u64::from(last - first) + 1).sum();
    let em = f64::from(font.size) * f64::from(font.resolution) / POINTS_PER_INCH;
    (em * (glyphs as f64).sqrt() > LARGEST_SIDE).then(|| {
        let message = format!(
            "the font {} has {glyphs} glyphs of about {em:.0} pixels, and so needs an image of \
             more than {LARGEST_SIDE} pixels a side, which not every GPU takes",
            Quoted(font.name())
        );
        Diagnostic::new(code::OVERSIZED_FONT, header.clone(), message)
            .with_help("lower its `size` or `resolution`, or narrow its `code_points`")
    })
}

/// The code points of one font.
struct Coverage(Vec<[u32; 2]>);

impl Coverage {
    fn of(font: &Font) -> Self {
        let mut ranges = ranges_of(font);
        ranges.sort_unstable();
        ranges.dedup_by(|[first, last], [_, end]| {
            let overlaps = first <= end;
            *end = if overlaps { *last.max(end) } else { *end };
            overlaps
        });
        Self(ranges)
    }

    fn has(&self, letter: char) -> bool {
        let after = self.0.partition_point(|&[first, _]| first <= letter.into());
        self.0[..after].last().is_some_and(|&[_, last]| last >= letter.into())
    }
}

#[derive(Default)]
struct MissingGlyphs<'a> {
    letters: BTreeSet<char>,
    elements: Vec<&'a Span>,
}

/// Both tables go by the font's name.
#[derive(Default)]
struct Captions<'a> {
    coverage: HashMap<&'a str, Coverage>,
    lacks: BTreeMap<&'a str, MissingGlyphs<'a>>,
}

impl<'a> Captions<'a> {
    fn add(&mut self, checker: &Checker<'a>, element: &'a OverlayElement) -> Option<()> {
        let compiled = checker.compiled;
        let header = element.span().filter(|span| checker.is_own(span))?;
        // Bytes that could not be decoded have a diagnostic of their own.
        let caption = element.caption().filter(|it| !it.contains(char::REPLACEMENT_CHARACTER))?;
        let font = compiled.font(element.text_area.as_ref()?.font_name.as_ref()?)?;
        if font.merge_fonts.len() > MOST_MERGED {
            return None;
        }
        let merged = font.merge_fonts.iter().map(|name| compiled.font(name));
        let fonts: Vec<_> = merged.chain([Some(font)]).collect::<Option<_>>()?;
        for font in &fonts {
            self.coverage.entry(font.name()).or_insert_with(|| Coverage::of(font));
        }
        let is_drawn = |letter| fonts.iter().any(|font| self.coverage[font.name()].has(letter));
        let mut missing = caption
            .chars()
            .filter(|&character| !BLANKS.contains(&character) && !is_drawn(character));
        let first = missing.next()?;
        let lack = self.lacks.entry(font.name()).or_default();
        lack.letters.extend(missing.chain([first]));
        lack.elements.push(header);
        Some(())
    }
}

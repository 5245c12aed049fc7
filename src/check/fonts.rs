//! Reports fonts whose image would be too large, and captions with letters that their font lacks.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::checker::Checker;
use super::repeats::MAX_USES;
use crate::base::diagnostic::{Quoted, code, listed};
use crate::base::sorting::IndirectSort;
use crate::compiler::model::{Definition, Font, FontType, OverlayElement};
use crate::{Diagnostic, Span};

/// The code points of a TrueType font that has no `code_points` line.
const DEFAULT_RANGE: [u32; 2] = [32, 126];

/// The largest image width and height, in pixels, that all common GPUs support.
const MAX_SIDE: f64 = 8192.0;

const POINTS_PER_INCH: f64 = 72.0;

/// Captions are not checked if their font merges more fonts than this. That keeps the lookup of
/// each letter fast.
const MAX_MERGED: usize = 16;

/// The characters that a text area lays out without needing a glyph.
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
    for (font, MissingGlyphs { letters, elements }) in captions.missing {
        let (name, shown) = (Quoted(font), listed(letters.iter().map(char::to_string), 8));
        let effect = match checker.options.dialect.substitutes_glyphs() {
            true => "OGRE draws `?` instead, or throws an exception if that is missing too",
            false => "OGRE draws nothing there",
        };
        let message =
            format!("the font {name} has no glyph for {shown}, which a caption uses: {effect}");
        let (Some(first), Some(&letter)) = (elements.first(), letters.first()) else { continue };
        let number = u32::from(letter);
        let help = match checker.compiled.font(font).map(|font| font.font_type) {
            Some(FontType::Image) => {
                format!("give the font a `glyph` for each, such as `u{number}`")
            }
            _ => format!("add them to the font's `code_points`, as in `{number}-{number}`"),
        };
        let mut fault = Diagnostic::new(code::MISSING_GLYPH, (*first).clone(), message);
        for &other in elements.iter().skip(1).take(MAX_USES) {
            fault.relate(other.clone(), "this caption also uses missing glyphs");
        }
        checker.sink.push_distinct(fault.with_help(help));
    }
}

/// Returns the ranges of code points for which OGRE makes glyphs. They are in the order written,
/// and may overlap.
fn ranges_of(font: &Font) -> Vec<[u32; 2]> {
    match font.font_type {
        FontType::Image => font.glyphs.iter().map(|glyph| [glyph.code_point(); 2]).collect(),
        FontType::TrueType if font.code_points.is_empty() => vec![DEFAULT_RANGE],
        FontType::TrueType => font.code_points.iter().copied().filter(|[a, b]| a <= b).collect(),
    }
}

/// Returns a diagnostic if the font's image would be too large. OGRE gives every glyph as much room
/// as the largest, which we estimate as one em square.
fn oversized(font: &Font) -> Option<Diagnostic> {
    let header = font.span().filter(|_| font.font_type == FontType::TrueType)?;
    let glyphs: u64 = ranges_of(font).iter().map(|[first, last]| u64::from(last - first) + 1).sum();
    let em = f64::from(font.size) * f64::from(font.resolution) / POINTS_PER_INCH;
    (em * (glyphs as f64).sqrt() > MAX_SIDE).then(|| {
        let message = format!(
            "the font {} has {glyphs} glyphs of about {em:.0} pixels, so it needs a texture of \
             more than {MAX_SIDE} pixels on each side, which not every GPU supports",
            Quoted(font.name())
        );
        Diagnostic::new(code::OVERSIZED_FONT, header.clone(), message)
            .with_help("lower its `size` or `resolution`, or narrow its `code_points`")
    })
}

/// The code points that a font covers, as sorted ranges that do not overlap.
struct Coverage(Vec<[u32; 2]>);

impl Coverage {
    fn of(font: &Font) -> Self {
        let mut ranges = ranges_of(font);
        ranges.indirect_sort();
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

/// The glyphs that each font has, and those that captions need but it lacks. Both maps are keyed by
/// the font's name.
#[derive(Default)]
struct Captions<'a> {
    coverage: HashMap<&'a str, Coverage>,
    missing: BTreeMap<&'a str, MissingGlyphs<'a>>,
}

impl<'a> Captions<'a> {
    fn add(&mut self, checker: &Checker<'a>, element: &'a OverlayElement) -> Option<()> {
        let compiled = checker.compiled;
        let header = element.span().filter(|span| checker.is_own(span))?;
        // Bytes that could not be decoded have a diagnostic of their own.
        let caption =
            element.caption().filter(|text| !text.contains(char::REPLACEMENT_CHARACTER))?;
        let font = compiled.font(element.text_area.as_ref()?.font_name.as_ref()?)?;
        if font.merge_fonts.len() > MAX_MERGED {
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
        let entry = self.missing.entry(font.name()).or_default();
        entry.letters.extend(missing.chain([first]));
        entry.elements.push(header);
        Some(())
    }
}

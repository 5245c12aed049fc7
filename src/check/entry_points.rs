//! Programs whose shader lacks the function that they start at.

use foldhash::{HashMap, HashSet};

use super::checker::Checker;
use super::programs::{PlacedProgram, Programs};
use super::shaders::{Shaders, Unit};
use crate::Span;
use crate::base::diagnostic::{Quoted, code, listed, suggest};
use crate::base::source::Point;
use crate::compiler::model::Program;
use crate::formats::shader::words;

/// How many of a shader's functions are listed.
const MOST_LISTED: usize = 12;

/// The first of the program's languages whose shaders are text with functions.
pub(super) fn high_level_language(program: &Program) -> Option<&str> {
    program.languages().find(|language| Program::HIGH_LEVEL_LANGUAGES.contains(language))
}

/// Whether the word is in the settings that can define macros.
pub(super) fn is_in_settings(program: &Program, word: &str) -> bool {
    let settings = ["preprocessor_defines", "compile_arguments"].map(|it| program.option(it));
    let mut all = settings.into_iter().flatten().flat_map(words);
    all.any(|known| known == word || known.strip_prefix('D') == Some(word))
}

/// Reading each program's shader also reports its includes.
pub(super) fn check<'a>(
    checker: &mut Checker<'a>,
    programs: &Programs<'a>,
    shaders: &mut Shaders,
    lines: &HashMap<Point, Span>,
) {
    let libraries = programs.all.iter().flat_map(|&program| programs.attached(program));
    let libraries: HashSet<_> = libraries.map(|library| library.index).collect();
    for &placed in programs.all.iter().filter(|it| !checker.compiled.scripts[it.script].is_included)
    {
        let program = placed.definition;
        let Some(language) = high_level_language(program) else { continue };
        let Some(unit) = shaders.unit(checker, placed, language) else { continue };
        let is_glsl = language.starts_with("glsl");
        if is_glsl {
            check_byte_order_marks(checker, &unit);
        }
        let name = match program.option("entry_point") {
            Some(name) if !is_glsl => name,
            None if language == "metal" => "mainfunc",
            _ => "main",
        };
        let mut is_in = |library: PlacedProgram<'_>| {
            shaders.unit(checker, library, language).is_none_or(|unit| unit.may_have_function(name))
        };
        if unit.may_have_function(name)
            || is_in_settings(program, name)
            || libraries.contains(&placed.index)
            || programs.attached(placed).any(&mut is_in)
            || checker.is_excused(name)
        {
            continue;
        }
        let line = program.span().and_then(|header| lines.get(&header.start_point()));
        let span = line.or(program.source.as_ref().and_then(|source| source.span.as_ref()));
        if let Some(span) = span.filter(|span| checker.is_own(span)) {
            report(checker, span, name, &unit, is_glsl);
        }
    }
}

/// OGRE hands the bytes to the driver, and GLSL has no such character.
fn check_byte_order_marks(checker: &mut Checker<'_>, unit: &Unit) {
    let marked = unit.files.iter().filter(|file| file.source.decoding().has_byte_order_mark);
    for start in marked.map(|file| file.source.between(0, 0)).filter(|map| !unit.borrows(map)) {
        checker.sink.report(code::BYTE_ORDER_MARK, start, |draft| {
            draft
                .says(
                    "this shader starts with a byte-order mark, which drivers such as Mesa reject",
                )
                .with_help("save it as UTF-8 without the mark")
        });
    }
}

fn report(checker: &mut Checker<'_>, span: &Span, name: &str, unit: &Unit, is_glsl: bool) {
    checker.sink.report(code::MISSING_ENTRY_POINT, span.clone(), |draft| {
        let mut functions = unit.files[0].functions();
        if functions.is_empty() {
            functions = unit.files.iter().flat_map(|file| file.functions()).collect();
        }
        let mut seen = HashSet::default();
        functions.retain(|function| seen.insert(*function));
        // The one that was most likely meant must not be cut off.
        let nearest = suggest::nearest(name, functions.iter().copied());
        functions.sort_by_key(|&function| Some(function) != nearest);
        let has = match functions.is_empty() {
            true => "it has no function at all".to_owned(),
            false => format!("it has {}", listed(functions.iter(), MOST_LISTED)),
        };
        let advice = match is_glsl {
            true => "GLSL always starts at `main`, whatever `entry_point` says",
            false => "name the function to start at with `entry_point`",
        };
        let (file, name) = (Quoted(unit.source().name()), Quoted(name));
        draft
            .says(format!("{file} has no function {name}, which is the program's entry point"))
            .with_help(format!("{advice}; {has}"))
    });
}

//! Reports programs whose shader does not define their entry point.

use foldhash::{HashMap, HashSet};

use super::checker::Checker;
use super::programs::{PlacedProgram, Programs};
use super::shaders::{Shaders, TranslationUnit};
use crate::Span;
use crate::base::diagnostic::{Quoted, code, listed, suggest};
use crate::base::sorting::IndirectSort;
use crate::base::source::Point;
use crate::compiler::model::Program;
use crate::formats::shader::words;

/// The maximum number of a shader's functions that the help lists.
const MAX_LISTED: usize = 12;

/// Returns the program's first high-level language, in which shaders are text with functions.
pub(super) fn high_level_language(program: &Program) -> Option<&str> {
    program.languages().find(|language| Program::HIGH_LEVEL_LANGUAGES.contains(language))
}

/// Returns whether the word appears in one of the program's options that can define macros.
pub(super) fn is_in_settings(program: &Program, word: &str) -> bool {
    let settings = ["preprocessor_defines", "compile_arguments"].map(|key| program.option(key));
    let mut all = settings.into_iter().flatten().flat_map(words);
    all.any(|known| known == word || known.strip_prefix('D') == Some(word))
}

/// Checks the entry point of each program. Reading the shaders for this also reports any problems
/// with their includes.
pub(super) fn check<'a>(
    checker: &mut Checker<'a>,
    programs: &Programs<'a>,
    shaders: &mut Shaders,
    lines: &HashMap<Point, Span>,
) {
    let libraries = programs.all.iter().flat_map(|&program| programs.attached(program));
    let libraries: HashSet<_> = libraries.map(|library| library.index).collect();
    for &placed in
        programs.all.iter().filter(|placed| !checker.compiled.scripts[placed.script].is_included)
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
        let mut may_define_entry_point = |library: PlacedProgram<'_>| {
            shaders.unit(checker, library, language).is_none_or(|unit| unit.may_have_function(name))
        };
        if unit.may_have_function(name)
            || is_in_settings(program, name)
            || libraries.contains(&placed.index)
            || programs.attached(placed).any(&mut may_define_entry_point)
            || checker.is_allowed_missing(name)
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

/// Reports GLSL files that start with a byte-order mark. OGRE passes the bytes on to the driver,
/// and GLSL does not allow that character.
fn check_byte_order_marks(checker: &mut Checker<'_>, unit: &TranslationUnit) {
    let marked = unit.files.iter().filter(|file| file.source.decoding().has_byte_order_mark);
    for start in
        marked.map(|file| file.source.between(0, 0)).filter(|span| !unit.is_read_only(span))
    {
        checker.sink.report(code::BYTE_ORDER_MARK, start, |draft| {
            draft
                .with_message(
                    "this shader starts with a byte-order mark, which drivers such as Mesa reject",
                )
                .with_help("save it as UTF-8 without the mark")
        });
    }
}

fn report(
    checker: &mut Checker<'_>,
    span: &Span,
    name: &str,
    unit: &TranslationUnit,
    is_glsl: bool,
) {
    checker.sink.report(code::MISSING_ENTRY_POINT, span.clone(), |draft| {
        let mut functions = unit.files[0].functions();
        if functions.is_empty() {
            functions = unit.files.iter().flat_map(|file| file.functions()).collect();
        }
        let mut seen = HashSet::default();
        functions.retain(|function| seen.insert(*function));
        // List the likeliest function first, so that it is not cut off.
        let nearest = suggest::nearest(name, functions.iter().copied());
        functions.indirect_sort_by_key(|&function| Some(function) != nearest);
        let has = match functions.is_empty() {
            true => "the file defines no functions".to_owned(),
            false => format!("the file defines {}", listed(functions.iter(), MAX_LISTED)),
        };
        let advice = match is_glsl {
            true => "GLSL always starts at `main`, whatever `entry_point` says",
            false => "use `entry_point` to name the function to start at",
        };
        let (file, name) = (Quoted(unit.source().name()), Quoted(name));
        draft
            .with_message(format!(
                "{file} has no function {name}, which is the program's entry point"
            ))
            .with_help(format!("{advice}; {has}"))
    });
}

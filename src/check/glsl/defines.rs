//! The macros that are defined before a GLSL shader is preprocessed.

use foldhash::HashMap;

use crate::base::diagnostic::Edit;
use crate::base::diagnostic::{Quoted, code};
use crate::base::source::Point;
use crate::check::checker::Checker;
use crate::check::shaders::TranslationUnit;
use crate::compiler::model::{Program, ProgramType};
use crate::formats::shader::words;
use crate::{Dialect, Span};

/// The version of GLSL that current drivers report.
const NATIVE_VERSION: &str = "450";

const NATIVE_DIRECTIVE: &str = "OGRE_NATIVE_GLSL_VERSION_DIRECTIVE";

const OPTION: &str = "preprocessor_defines";

/// Returns the program's own macros and those that OGRE adds, as one list.
pub(in crate::check) fn defines(
    program: &Program,
    unit: &TranslationUnit,
    dialect: Dialect,
) -> String {
    let own = program.option(OPTION).unwrap_or_default();
    if !dialect.defines_glsl_macros() {
        return own.to_owned();
    }
    let text = unit.source().text();
    let stated = text.split_once("#version").and_then(|(_, rest)| words(rest).next());
    let (version, directive) = match text.contains(NATIVE_DIRECTIVE) {
        true => (NATIVE_VERSION, format!("#version {NATIVE_VERSION}")),
        false => (stated.unwrap_or("100"), String::new()),
    };
    let stage = match program.program_type {
        ProgramType::Vertex => "VERTEX",
        ProgramType::Fragment => "FRAGMENT",
        ProgramType::Geometry => "GEOMETRY",
        ProgramType::TessellationHull => "HULL",
        ProgramType::TessellationDomain => "DOMAIN",
        ProgramType::Compute => "COMPUTE",
        ProgramType::Mesh => "MESH",
        ProgramType::Task => "TASK",
    };
    format!(
        "__VERSION__={version},{own},OGRE_GLSL={NATIVE_VERSION},\
         {NATIVE_DIRECTIVE}={directive},OGRE_{stage}_SHADER"
    )
}

/// Reports a macro name that contains a space, since no word in the shader can match it.
pub(super) fn check(checker: &mut Checker<'_>, program: &Program, lines: &HashMap<Point, Span>) {
    let defines = program.option(OPTION).unwrap_or_default().split([',', ';']);
    let mut names = defines.filter_map(|define| define.split('=').next());
    let Some(name) = names.find(|name| name.contains(' ') && !name.trim().is_empty()) else {
        return;
    };
    let Some(line) = program.span().and_then(|header| lines.get(&header.start_point())) else {
        return;
    };
    if !checker.is_own(line) {
        return;
    }
    checker.sink.report(code::MISREAD_SHADER.as_warning(), line.clone(), |draft| {
        let values = line.text().strip_prefix(OPTION).map(str::trim_start);
        let edit = values.filter(|values| !values.contains(['/', '\n'])).and_then(|values| {
            let end = line.range().end;
            let span = line.source().span(end - values.len()..end)?;
            let pieces = values.split_inclusive([',', ';', '=']).map(|piece| {
                let end = piece.trim_end_matches([',', ';', '=']);
                [end.trim(), &piece[end.len()..]].concat()
            });
            Some(Edit::replace(span, String::from_iter(pieces)))
                .filter(|edit| edit.text() != values)
        });
        draft
            .with_message(format!(
                "OGRE defines {}, with the space as part of the name",
                Quoted(name)
            ))
            .with_help("separate the macros with commas, and put no spaces around `,`, `;` or `=`")
            .with_unsafe_fix(edit)
    });
}

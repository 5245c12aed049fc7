//! Parameters whose names the shader does not declare.

use std::rc::Rc;

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};

use super::checker::Checker;
use super::entry_points::{high_level_language, is_in_settings};
use super::lines::{Named, Owner, Parameters};
use super::programs::{Choice, PlacedProgram, Programs};
use super::shaders::{Shaders, Unit};
use super::support::Gpu;
use crate::base::diagnostic::names::NameIndex;
use crate::base::diagnostic::{Advice, Quoted, code, listed, suggest};
use crate::base::platform::RenderSystem;
use crate::compiler::model::{Program, ProgramType};
use crate::formats::shader::{Uniforms, preprocess, words};
use crate::{Diagnostic, Dialect};

/// The version of GLSL that today's drivers give legacy GL.
const NATIVE_VERSION: &str = "450";

const NATIVE_DIRECTIVE: &str = "OGRE_NATIVE_GLSL_VERSION_DIRECTIVE";

/// How many uniforms are listed when none is near the name.
const MOST_LISTED: usize = 8;

/// What is known of the names in one program that is not unified.
struct Declared<'a> {
    program: &'a Program,
    /// Its own shader first, and then those that are attached.
    units: Vec<Rc<Unit>>,
    /// What OGRE's scan finds, on legacy GL. Elsewhere a compiler decides, and only a name that
    /// is nowhere in the code is sure to be missing.
    scanned: Option<Uniforms>,
    /// For advice, once a name has been missed.
    candidates: std::cell::OnceCell<(Vec<String>, NameIndex)>,
}

pub(super) fn check<'a>(
    checker: &mut Checker<'a>,
    programs: &Programs<'a>,
    shaders: &mut Shaders,
    blocks: &[Parameters],
) {
    // Taking the lines program by program means that each shader is scanned once, and then freed.
    let mut lines_by_program = HashMap::<usize, Vec<&Named>>::default();
    for Parameters { script, owner, lines } in blocks {
        let program = match owner {
            Owner::Itself(header) => programs.at(*header),
            Owner::Called(name) => programs.seen_from(*script, name),
        };
        if let Some(program) = program {
            lines_by_program.entry(program.index).or_default().extend(lines);
        }
    }
    for &program in &programs.all {
        let Some(lines) = lines_by_program.remove(&program.index) else { continue };
        let set = LazyCell::new(|| HashSet::from_iter(lines.iter().map(|it| it.name.as_str())));
        let is_set = |uniform: &str| set.contains(uniform);
        for alternatives in alternatives(checker, programs, program) {
            let read = |&(choice, scans)| Declared::read(checker, programs, shaders, choice, scans);
            let Some(all) = alternatives.iter().map(read).collect::<Option<Vec<_>>>() else {
                continue;
            };
            for line in &lines {
                if let Some(first) = all.first()
                    && !all.iter().any(|declared| declared.may_have(&line.name))
                    && !checker.is_excused(&line.name)
                    && checker.is_own(&line.span)
                {
                    first.report(checker, line, is_set);
                }
            }
        }
    }
}

/// The uniforms of the last program that is called `name`, each with its place in a shader.
#[cfg(feature = "cli")]
pub(crate) fn uniforms_of(
    compiler: &crate::Compiler,
    compiled: &crate::Compilation,
    name: &str,
) -> Vec<crate::Span> {
    let mut checker = Checker::new(&compiler.options, compiled);
    let (programs, mut shaders) = (Programs::new(&checker), Shaders::default());
    let Some(program) = programs.seen_from(usize::MAX, name) else { return Vec::new() };
    let mut places = Vec::new();
    for (choice, scans) in alternatives(&checker, &programs, program).concat() {
        let declared = Declared::read(&mut checker, &programs, &mut shaders, choice, scans);
        let Some(Declared { units, scanned, .. }) = declared else { continue };
        let is_scanned = |word: &str| scanned.as_ref().is_some_and(|it| it.has(word));
        for file in units.iter().flat_map(|unit| &unit.files) {
            let likely = HashSet::from_iter(file.likely_uniforms());
            places.extend(file.first_places(|word| likely.contains(word) || is_scanned(word)));
        }
    }
    places
}

/// For each render system, the programs that could stand for this one, and whether OGRE scans them.
fn alternatives<'a>(
    checker: &Checker<'a>,
    programs: &Programs<'a>,
    program: PlacedProgram<'a>,
) -> Vec<Vec<(Choice<'a>, bool)>> {
    let (dialect, platform) = (checker.options.dialect, &checker.options.platform);
    let gpu = |system| Gpu { system, dialect, platform };
    let on = |system, choice: Choice<'a>| {
        vec![(
            choice,
            dialect.has_legacy_gl() && system == RenderSystem::Gl && choice.language == "glsl",
        )]
    };
    let named = platform.render_systems.iter();
    let chosen = named.filter_map(|&it| Some(on(it, programs.choose(program, gpu(it)).ok()?)));
    if !platform.render_systems.is_empty() {
        return chosen.collect();
    }
    if let Ok(choice) = programs.choose_without_cg(program, gpu(RenderSystem::Gl)) {
        return vec![on(RenderSystem::Gl, choice)];
    }
    // It is not known which delegate is used, so a name is missing only if all of them lack it.
    let all: Vec<_> = match program.definition.is_unified() {
        true => programs.delegates(program).collect(),
        false => vec![program],
    };
    let as_written = |program: PlacedProgram<'a>| {
        Some((Choice { program, language: high_level_language(program.definition)? }, false))
    };
    Vec::from_iter(all.into_iter().map(as_written).collect::<Option<Vec<_>>>())
}

impl<'a> Declared<'a> {
    /// `None` if nothing can be said of the program's names.
    fn read(
        checker: &mut Checker<'a>,
        programs: &Programs<'a>,
        shaders: &mut Shaders,
        Choice { program, language }: Choice<'a>,
        scans: bool,
    ) -> Option<Self> {
        high_level_language(program.definition)?;
        let dialect = checker.options.dialect;
        let (mut units, mut scanned) = (Vec::new(), scans.then(|| Uniforms::new(dialect)));
        for part in std::iter::once(program).chain(programs.attached(program)) {
            let unit = shaders.unit(checker, part, language).filter(|it| !it.files[0].is_blank());
            // A missing or empty shader has its own diagnostic. OGRE goes on without an attached
            // one.
            let Some(unit) = unit else { if units.is_empty() { return None } else { continue } };
            if let Some(uniforms) = &mut scanned {
                let defines = defines(part.definition, &unit, dialect);
                let include = |name: &str| unit.by_name.get(name).cloned();
                uniforms.scan(
                    &preprocess(&unit.files[0], &defines, dialect, &include)
                        .filter(|_| unit.is_whole)?,
                );
            }
            units.push(unit);
        }
        Some(Self { program: program.definition, units, scanned, candidates: Default::default() })
    }

    fn may_have(&self, name: &str) -> bool {
        if let Some(uniforms) = &self.scanned {
            return uniforms.has(name);
        }
        // Of `lights[0].colour`, only the first word is sure to be written as it is.
        words(name).next().is_none_or(|word| {
            self.units.iter().any(|unit| unit.may_have(word)) || is_in_settings(self.program, word)
        })
    }

    fn report(
        &self,
        checker: &mut Checker<'_>,
        Named { name, span }: &Named,
        is_set: impl Fn(&str) -> bool,
    ) {
        let file = self.units[0].source().name();
        let message = format!("{} has no uniform {}", Quoted(file), Quoted(name));
        if !checker.sink.has_room(code::UNKNOWN_UNIFORM, span.source()) {
            return;
        }
        let is_first = !checker.sink.has_seen(code::UNKNOWN_UNIFORM, span);
        let mut diagnostic = Diagnostic::new(code::UNKNOWN_UNIFORM, span.clone(), message);
        if is_first {
            // A uniform that has a value already would lose it.
            let advice = self.advice(name, checker.options.dialect);
            let is_free = advice.meant().is_some_and(|meant| !is_set(meant));
            diagnostic = diagnostic.advising(advice.only_a_hint_unless(is_free));
        }
        // A line in a base can be used with several programs, and each adds its label.
        if let Some(source) = self.program.source.as_ref().and_then(|it| it.span.clone()) {
            diagnostic.relate(source, format!("the shader of {}", Quoted(self.program.name())));
        }
        checker.sink.push(diagnostic);
    }

    fn advice(&self, name: &str, dialect: Dialect) -> Advice {
        let (word, engine) = (words(name).next().unwrap_or(name), dialect.engine());
        let files = || self.units.iter().flat_map(|unit| &unit.files);
        if let Some(uniforms) = &self.scanned {
            if uniforms.has(word) {
                return format!("{engine} knows {}, but not this part of it", Quoted(word)).into();
            }
            if let Some(type_name) = uniforms.hidden_by(word) {
                return format!(
                    "on legacy GL, {engine} takes {} for the start of a block, and passes \
                     over what follows: use a type that it knows, or move that declaration down",
                    Quoted(&format!("uniform {type_name}"))
                )
                .into();
            }
            if files().any(|file| file.likely_uniforms().any(|declared| declared == word)) {
                return "the preprocessor leaves its declaration out: check `preprocessor_defines`"
                    .into();
            }
        }
        let (names, index) = self.candidates.get_or_init(|| {
            let mut names: Vec<_> = match &self.scanned {
                Some(uniforms) => uniforms.names().map(String::from).collect(),
                None => files().flat_map(|file| file.likely_uniforms()).map(String::from).collect(),
            };
            names.sort();
            names.dedup();
            let index = names.iter().map(String::as_str).collect();
            (names, index)
        });
        let overlapping = || Some(suggest::question(overlapping(word, index)?).into());
        match index.did_you_mean(word).or_else(overlapping) {
            Some(advice) => advice,
            None if names.is_empty() => "remove the line, or declare the uniform".into(),
            None => format!(
                "remove the line, or declare it; the uniforms are {}",
                listed(names.iter(), MOST_LISTED)
            )
            .into(),
        }
    }
}

/// The name that is nearest in length among those that hold the word, or that it holds.
fn overlapping<'a>(word: &str, names: &'a NameIndex) -> Option<&'a str> {
    const SHORTEST: usize = 3;
    let lower = word.to_ascii_lowercase();
    let overlaps = |name: &&str| {
        let name = name.to_ascii_lowercase();
        name.len().min(lower.len()) >= SHORTEST && (name.contains(&lower) || lower.contains(&name))
    };
    names.near(word).filter(overlaps).min_by_key(|name| (name.len().abs_diff(word.len()), *name))
}

/// The macros that OGRE gives a GLSL shader on legacy GL.
fn defines(program: &Program, unit: &Unit, dialect: Dialect) -> String {
    let own = program.option("preprocessor_defines").unwrap_or_default();
    if !dialect.defines_glsl_macros() {
        return own.to_owned();
    }
    let text = unit.source().text();
    let stated = text.split_once("#version").and_then(|(_, rest)| words(rest).next());
    let version =
        if text.contains(NATIVE_DIRECTIVE) { NATIVE_VERSION } else { stated.unwrap_or("100") };
    let stage = match program.program_type {
        ProgramType::Vertex => "VERTEX",
        ProgramType::Fragment => "FRAGMENT",
        _ => "GEOMETRY",
    };
    format!(
        "__VERSION__={version},{own},OGRE_GLSL={NATIVE_VERSION},\
         {NATIVE_DIRECTIVE}=,OGRE_{stage}_SHADER"
    )
}

//! Reports parameters whose names the shader does not declare.

use std::rc::Rc;
use std::sync::Arc;

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};

use super::checker::Checker;
use super::entry_points::{high_level_language, is_in_settings};
use super::glsl::{Failures, ids_of};
use super::lines::{Named, Owner, Parameters};
use super::programs::{Choice, PlacedProgram, Programs};
use super::shaders::{Shaders, TranslationUnit};
use super::support::Gpu;
use crate::base::diagnostic::names::NameIndex;
use crate::base::diagnostic::{Advice, Quoted, code, listed, suggest};
use crate::base::platform::RenderSystem;
use crate::base::sorting::IndirectSort;
use crate::compiler::model::Program;
use crate::formats::shader::{Interface, Preprocessed, Storage, Uniforms, words};
use crate::{Diagnostic, Dialect};

/// The maximum number of uniforms that the help lists when none is similar to the name.
const MAX_LISTED: usize = 8;

/// How OGRE finds out which uniforms a program has.
#[derive(Clone, Copy, PartialEq)]
enum Lookup {
    /// OGRE scans the shader's text. This is what legacy GL does.
    Scan,
    /// OGRE asks the GL driver, which has dropped the uniforms that nothing reads.
    Driver,
    /// OGRE asks a compiler that we do not run. We can be sure that a name is missing only if it
    /// appears nowhere in the code.
    Compiler,
}

/// What we know about the uniforms of one program that is not unified.
struct Declared<'a> {
    program: &'a Program,
    /// The program's own shader, followed by its attached shaders.
    units: Vec<Rc<TranslationUnit>>,
    /// For [`Lookup::Scan`], the uniforms that the scan finds.
    scanned: Option<Rc<Uniforms>>,
    /// For [`Lookup::Driver`], the uniforms that are declared but never read.
    unread: Rc<HashSet<String>>,
    /// The names to suggest. They are collected when the first missing name is reported.
    candidates: std::cell::OnceCell<(Vec<String>, NameIndex)>,
}

/// The uniforms found in each stage, cached for other programs that have the same stage.
#[derive(Default)]
struct UniformCache {
    scanned: HashMap<Vec<u64>, Rc<Uniforms>>,
    unread: HashMap<Vec<u64>, Rc<HashSet<String>>>,
    bytes_read: usize,
}

impl UniformCache {
    /// The cache is cleared after this many bytes of text have been read. Its contents can be
    /// several times as large as that text.
    const MAX_BYTES_READ: usize = 32 << 20;

    fn scanned(&mut self, stage: &[Arc<Preprocessed>], dialect: Dialect) -> Rc<Uniforms> {
        let scan = || {
            self.bytes_read += texts(stage).map(str::len).sum::<usize>();
            let mut uniforms = Uniforms::new(dialect);
            texts(stage).for_each(|text| uniforms.scan(text));
            Rc::new(uniforms)
        };
        Rc::clone(self.scanned.entry(ids_of(stage)).or_insert_with(scan))
    }

    fn unread(&mut self, stage: &[Arc<Preprocessed>]) -> Rc<HashSet<String>> {
        let find = || {
            self.bytes_read += texts(stage).map(str::len).sum::<usize>();
            Rc::new(unread(stage))
        };
        Rc::clone(self.unread.entry(ids_of(stage)).or_insert_with(find))
    }
}

fn texts(stage: &[Arc<Preprocessed>]) -> impl Iterator<Item = &str> {
    stage.iter().filter_map(|shader| shader.text.as_deref())
}

pub(super) fn check<'a>(
    checker: &mut Checker<'a>,
    programs: &Programs<'a>,
    shaders: &mut Shaders,
    blocks: &[Parameters],
    failures: &Failures,
) {
    let mut cache = UniformCache::default();
    let mut lines_by_program = HashMap::<usize, Vec<&Named>>::default();
    for Parameters { script, owner, lines } in blocks {
        let program = match owner {
            Owner::Enclosing(header) => programs.at(*header),
            Owner::Referenced(name) => programs.seen_from(*script, name),
        };
        if let Some(program) = program {
            lines_by_program.entry(program.index).or_default().extend(lines);
        }
    }
    for &program in &programs.all {
        let Some(lines) = lines_by_program.remove(&program.index) else { continue };
        let set = LazyCell::new(|| HashSet::from_iter(lines.iter().map(|line| line.name.as_str())));
        let is_set = |uniform: &str| set.contains(uniform);
        for alternatives in alternatives(checker, programs, program) {
            // OGRE 14 does not look at the parameters of a program that fails.
            if checker.options.dialect.drops_failed_programs()
                && alternatives.iter().any(|(choice, _)| failures.has(choice.program))
            {
                continue;
            }
            let read = |&(choice, lookup)| {
                Declared::read(checker, programs, shaders, &mut cache, choice, lookup)
            };
            let Some(all) = alternatives.iter().map(read).collect::<Option<Vec<_>>>() else {
                continue;
            };
            for line in &lines {
                if let Some(first) = all.first()
                    && !all.iter().any(|declared| declared.may_have(&line.name))
                    && !checker.is_allowed_missing(&line.name)
                    && checker.is_own(&line.span)
                {
                    first.report(checker, line, is_set);
                }
            }
        }
    }
}

/// Returns the location in a shader of each uniform of the last program called `name`.
#[cfg(feature = "cli")]
pub(crate) fn uniforms_of(
    compiler: &crate::Compiler,
    compiled: &crate::Compilation,
    name: &str,
) -> Vec<crate::Span> {
    let mut checker = Checker::new(&compiler.options, compiled);
    let (programs, mut shaders) = (Programs::new(&checker), Shaders::default());
    let Some(program) = programs.seen_from(usize::MAX, name) else { return Vec::new() };
    let (mut places, mut cache) = (Vec::new(), UniformCache::default());
    for (choice, lookup) in alternatives(&checker, &programs, program).concat() {
        let declared =
            Declared::read(&mut checker, &programs, &mut shaders, &mut cache, choice, lookup);
        let Some(Declared { units, scanned, .. }) = declared else { continue };
        let is_scanned = |word: &str| scanned.as_ref().is_some_and(|uniforms| uniforms.has(word));
        for file in units.iter().flat_map(|unit| &unit.files) {
            let likely = HashSet::from_iter(file.likely_uniforms());
            places.extend(file.first_places(|word| likely.contains(word) || is_scanned(word)));
        }
    }
    places
}

/// Returns, for each render system, the programs that it might use for `program`, and how OGRE
/// finds their uniforms.
fn alternatives<'a>(
    checker: &Checker<'a>,
    programs: &Programs<'a>,
    program: PlacedProgram<'a>,
) -> Vec<Vec<(Choice<'a>, Lookup)>> {
    let (dialect, platform) = (checker.options.dialect, &checker.options.platform);
    let gpu = |system| Gpu { system, dialect, platform };
    let on = |system, choice: Choice<'a>| {
        let lookup = match (system, choice.language) {
            (RenderSystem::Gl, "glsl") if dialect.has_legacy_gl() => Lookup::Scan,
            (RenderSystem::Gl3Plus, "glsl") if dialect.links_stages_apart() => Lookup::Driver,
            _ => Lookup::Compiler,
        };
        vec![(choice, lookup)]
    };
    let named = platform.render_systems.iter();
    let chosen =
        named.filter_map(|&system| Some(on(system, programs.choose(program, gpu(system)).ok()?)));
    if !platform.render_systems.is_empty() {
        return chosen.collect();
    }
    if let Ok(choice) = programs.choose_without_cg(program, gpu(RenderSystem::Gl)) {
        return vec![on(RenderSystem::Gl, choice)];
    }
    // We do not know which delegate is used, so a name is missing only if all of them lack it.
    let all: Vec<_> = match program.definition.is_unified() {
        true => programs.delegates(program).collect(),
        false => vec![program],
    };
    let as_written = |program: PlacedProgram<'a>| {
        Some((
            Choice { program, language: high_level_language(program.definition)? },
            Lookup::Compiler,
        ))
    };
    Vec::from_iter(all.into_iter().map(as_written).collect::<Option<Vec<_>>>())
}

impl<'a> Declared<'a> {
    /// Reads the program's shaders. Returns `None` if its uniforms cannot be determined.
    fn read(
        checker: &mut Checker<'a>,
        programs: &Programs<'a>,
        shaders: &mut Shaders,
        cache: &mut UniformCache,
        Choice { program, language }: Choice<'a>,
        lookup: Lookup,
    ) -> Option<Self> {
        high_level_language(program.definition)?;
        let dialect = checker.options.dialect;
        let (mut units, mut stage, mut to_scan) = (Vec::new(), Vec::new(), Vec::new());
        for part in std::iter::once(program).chain(programs.attached(program)) {
            let unit =
                shaders.unit(checker, part, language).filter(|unit| !unit.files[0].is_blank());
            // A missing or empty shader has its own diagnostic. If it is only an attached shader,
            // OGRE continues without it.
            let Some(unit) = unit else { if units.is_empty() { return None } else { continue } };
            let preprocessed = (lookup != Lookup::Compiler).then(|| shaders.glsl(checker, part)?.1);
            let preprocessed = preprocessed.flatten();
            if lookup == Lookup::Scan {
                to_scan.push(
                    preprocessed
                        .clone()
                        .filter(|preprocessed| preprocessed.text.is_some() && unit.is_whole)?,
                );
            }
            stage.push(
                preprocessed.filter(|_| lookup == Lookup::Driver && !unit.lacks_engine_header),
            );
            units.push(unit);
        }
        if cache.bytes_read > UniformCache::MAX_BYTES_READ {
            *cache = UniformCache::default();
        }
        let scanned = (lookup == Lookup::Scan).then(|| cache.scanned(&to_scan, dialect));
        let unread = cache.unread(&Option::<Vec<_>>::from_iter(stage).unwrap_or_default());
        let (program, candidates) = (program.definition, Default::default());
        Some(Self { program, units, scanned, unread, candidates })
    }

    fn may_have(&self, name: &str) -> bool {
        if words(name).next().is_some_and(|word| self.unread.contains(word)) {
            return false;
        }
        if let Some(uniforms) = &self.scanned {
            return uniforms.has(name);
        }
        // In a name such as `lights[0].colour`, only the first word must appear literally in the
        // code.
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
            // Do not offer a fix that names a uniform which is already set, since that would
            // overwrite its value.
            let advice = self.advice(name, checker.options.dialect);
            let is_free = advice.meant().is_some_and(|meant| !is_set(meant));
            diagnostic = diagnostic.with_advice(advice.keep_fix_if(is_free));
        }
        // A line in a base can be used with several programs, and each program adds a label.
        if let Some(source) = self.program.source.as_ref().and_then(|source| source.span.clone()) {
            diagnostic.relate(source, format!("the shader of {}", Quoted(self.program.name())));
        }
        checker.sink.push(diagnostic);
    }

    fn advice(&self, name: &str, dialect: Dialect) -> Advice {
        let (word, engine) = (words(name).next().unwrap_or(name), dialect.engine());
        let files = || self.units.iter().flat_map(|unit| &unit.files);
        if self.unread.contains(word) {
            return "it is declared but never read, so the driver removes it before GL3Plus looks \
                it up; remove the line, or use the uniform"
                .into();
        }
        if let Some(uniforms) = &self.scanned {
            if uniforms.has(word) {
                return format!(
                    "{engine} finds the uniform {}, but not this member or element of it",
                    Quoted(word)
                )
                .into();
            }
            if let Some(type_name) = uniforms.hidden_by(word) {
                return format!(
                    "on legacy GL, {engine} reads {} as the start of a block, and skips the \
                     declarations after it; use a type that it knows, or move that declaration \
                     further down",
                    Quoted(&format!("uniform {type_name}"))
                )
                .into();
            }
            if files().any(|file| file.likely_uniforms().any(|declared| declared == word)) {
                return "its declaration is removed by the preprocessor; check \
                    `preprocessor_defines`"
                    .into();
            }
        }
        let (names, index) = self.candidates.get_or_init(|| {
            let mut names: Vec<_> = match &self.scanned {
                Some(uniforms) => uniforms.names().map(String::from).collect(),
                None => files().flat_map(|file| file.likely_uniforms()).map(String::from).collect(),
            };
            names.indirect_sort();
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
                listed(names.iter(), MAX_LISTED)
            )
            .into(),
        }
    }
}

/// Returns the uniforms that the shaders of one stage declare, but that are not reachable from
/// `main`.
fn unread(stage: &[Arc<Preprocessed>]) -> HashSet<String> {
    let interfaces = Vec::from_iter(stage.iter().map(|shader| &shader.interface));
    if !interfaces.iter().any(|interface| interface.has_main) {
        return HashSet::default();
    }
    let used = Interface::names_in_use(&interfaces);
    let variables = interfaces.iter().flat_map(|interface| &interface.variables);
    let uniforms = variables
        .filter(|variable| variable.storage == Storage::Uniform)
        .map(|variable| variable.name.as_str());
    uniforms.filter(|name| !used.contains(name)).map(String::from).collect()
}

/// Returns the name that is closest in length to `word`, among the names that contain `word` or are
/// contained in it.
fn overlapping<'a>(word: &str, names: &'a NameIndex) -> Option<&'a str> {
    const MIN_LENGTH: usize = 3;
    let lower = word.to_ascii_lowercase();
    let overlaps = |name: &&str| {
        let name = name.to_ascii_lowercase();
        name.len().min(lower.len()) >= MIN_LENGTH
            && (name.contains(&lower) || lower.contains(&name))
    };
    names.near(word).filter(overlaps).min_by_key(|name| (name.len().abs_diff(word.len()), *name))
}

//! Follows each GLSL program through OGRE's preprocessor, the driver's compiler, and the passes
//! that use it.

mod blank;
mod budget;
#[cfg(feature = "glsl")]
mod compiling;
mod defines;
mod drivers;
mod findings;
mod misreadings;
mod passes;

use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::checker::Checker;
use super::programs::{PlacedProgram, Programs};
use super::shaders::{Shaders, TranslationUnit};
use super::support::Gpu;
use crate::Span;
use crate::base::platform::RenderSystem;
use crate::base::source::Point;
use crate::compiler::model::ProgramType;
use crate::formats::shader::Preprocessed;
pub(super) use budget::TokenBudget;
pub(super) use defines::defines;
use drivers::PortabilityCache;
use findings::{Fault, Findings};

/// The number of programs whose texts are kept in memory and given to the threads at one time.
const BATCH: usize = 64;

#[derive(Default)]
pub(super) struct Failures {
    /// The registry indices of the programs that every driver rejects.
    programs: HashSet<usize>,
    /// For each program whose shaders do not link into one stage, the reason.
    unlinked: HashMap<usize, String>,
    /// The number of programs that were not compiled because OGRE's headers are missing.
    pub(super) lacking_headers: usize,
}

impl Failures {
    pub(super) fn has(&self, program: PlacedProgram<'_>) -> bool {
        self.programs.contains(&program.index)
    }
}

/// A program, and the preprocessed text that the driver receives for it.
struct GlslProgram<'a> {
    program: PlacedProgram<'a>,
    unit: Rc<TranslationUnit>,
    shader: Arc<Preprocessed>,
    /// The program's own shader and its attached shaders, if the exact text of each is known.
    stage: Option<Vec<Arc<Preprocessed>>>,
    is_on_gl3plus: bool,
}

/// A cache key that is equal for programs that a driver cannot tell apart.
#[derive(PartialEq, Eq, Hash)]
struct Variant {
    shader: u64,
    stage: Option<Vec<u64>>,
    program_type: ProgramType,
    is_on_gl3plus: bool,
}

/// The result of compiling a [`GlslProgram`].
#[derive(Default)]
struct Outcome {
    fault: Option<Fault>,
    unlinked: Option<String>,
}

pub(super) fn check<'a>(
    checker: &mut Checker<'a>,
    programs: &Programs<'a>,
    shaders: &mut Shaders,
    lines_of_defines: &HashMap<Point, Span>,
) -> Failures {
    let (mut failures, mut findings) = (Failures::default(), Findings::default());
    if !checker.options.dialect.has_legacy_gl() {
        return failures;
    }
    let scripts = &checker.compiled.scripts;
    let own =
        Vec::from_iter(programs.all.iter().filter(|program| !scripts[program.script].is_included));
    let (mut verdicts, mut portability) = (Verdicts::default(), PortabilityCache::default());
    for batch in own.chunks(BATCH) {
        let subject = |&&program| GlslProgram::of(checker, programs, shaders, program);
        let subjects = Vec::from_iter(batch.iter().filter_map(subject));
        for (subject, outcome) in subjects.iter().zip(outcomes(checker, &subjects, &mut verdicts)) {
            defines::check(checker, subject.program.definition, lines_of_defines);
            let fault = outcome.fault.or_else(|| portability.fault(subject));
            if findings.add(subject, fault) {
                failures.programs.insert(subject.program.index);
            } else if subject.unit.lacks_engine_header {
                failures.lacking_headers += 1;
            }
            failures.unlinked.extend(outcome.unlinked.map(|why| (subject.program.index, why)));
        }
    }
    findings.report(checker, programs);
    passes::check(checker, programs, shaders, &failures);
    failures
}

#[cfg(feature = "glsl")]
use compiling::{Verdicts, outcomes};

#[cfg(not(feature = "glsl"))]
#[derive(Default)]
struct Verdicts {}

#[cfg(not(feature = "glsl"))]
fn outcomes(_: &Checker<'_>, subjects: &[GlslProgram<'_>], _: &mut Verdicts) -> Vec<Outcome> {
    subjects.iter().map(|_| Outcome::default()).collect()
}

/// Returns the project's render systems that support GLSL. If the project names no render system,
/// returns all that support it.
fn gpus<'a>(checker: &Checker<'a>) -> impl Iterator<Item = Gpu<'a>> + use<'a> {
    let (dialect, platform) = (checker.options.dialect, &checker.options.platform);
    let named = &platform.render_systems;
    let systems = [RenderSystem::Gl, RenderSystem::Gl3Plus].into_iter();
    let wanted = systems.filter(|system| named.is_empty() || named.contains(system));
    wanted.map(move |system| Gpu { system, dialect, platform })
}

/// Returns the preprocessed GLSL of a program and of its attached programs, or `None` unless the
/// exact text of each is known.
fn stage_of<'a>(
    checker: &mut Checker<'a>,
    programs: &Programs<'a>,
    shaders: &mut Shaders,
    program: PlacedProgram<'a>,
) -> Option<Vec<Arc<Preprocessed>>> {
    let parts = std::iter::once(program).chain(programs.attached(program));
    let exact = |part| match shaders.glsl(checker, part)? {
        (unit, Some(preprocessed)) if !unit.lacks_engine_header && preprocessed.text.is_some() => {
            Some(preprocessed)
        }
        _ => None,
    };
    parts.map(exact).collect()
}

/// Returns a key for caching results that depend only on the shaders of one stage.
pub(super) fn ids_of(stage: &[Arc<Preprocessed>]) -> Vec<u64> {
    stage.iter().map(|shader| shader.id).collect()
}

impl<'a> GlslProgram<'a> {
    fn of(
        checker: &mut Checker<'a>,
        programs: &Programs<'a>,
        shaders: &mut Shaders,
        program: PlacedProgram<'a>,
    ) -> Option<Self> {
        let uses_glsl = |gpu: &Gpu<'_>| gpu.language_of(program.definition) == Ok("glsl");
        let mut systems = Vec::from_iter(gpus(checker).filter(uses_glsl).map(|gpu| gpu.system));
        // Unless the project names its render systems, GL3Plus is considered only for programs that
        // legacy GL does not support.
        if checker.options.platform.render_systems.is_empty() {
            systems.truncate(1);
        }
        if systems.is_empty() || program.definition.is_unified() {
            return None;
        }
        let (unit, shader) = shaders.glsl(checker, program)?;
        Some(Self {
            program,
            shader: shader.filter(|_| !unit.files[0].is_blank())?,
            unit,
            stage: stage_of(checker, programs, shaders, program),
            is_on_gl3plus: systems.contains(&RenderSystem::Gl3Plus)
                && checker.options.dialect.links_stages_apart(),
        })
    }

    fn variant(&self) -> Variant {
        Variant {
            shader: self.shader.id,
            stage: self.stage.as_deref().map(ids_of),
            program_type: self.program.definition.program_type,
            is_on_gl3plus: self.is_on_gl3plus,
        }
    }

    /// Returns the location of the program's `source` line.
    fn line(&self) -> Option<&'a Span> {
        self.program.definition.source.as_ref()?.span.as_ref()
    }
}

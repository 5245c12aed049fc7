//! What becomes of each GLSL program in OGRE's preprocessor, in the driver, and in its passes.

mod allowance;
mod blank;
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
use super::shaders::{Shaders, Unit};
use super::support::Gpu;
use crate::Span;
use crate::base::platform::RenderSystem;
use crate::base::source::Point;
use crate::compiler::model::ProgramType;
use crate::formats::shader::Preprocessed;
pub(super) use allowance::Allowance;
pub(super) use defines::defines;
use drivers::Objections;
use findings::{Fault, Findings};

/// How many programs' texts are held, and given to the threads, at once.
const BATCH: usize = 64;

#[derive(Default)]
pub(super) struct Failures {
    /// The programs that no driver takes, by their places in the registry.
    programs: HashSet<usize>,
    /// Why the shaders of a program do not link into one stage.
    unlinked: HashMap<usize, String>,
    /// How many programs were not compiled for want of OGRE's headers.
    pub(super) lacking_headers: usize,
}

impl Failures {
    pub(super) fn has(&self, program: PlacedProgram<'_>) -> bool {
        self.programs.contains(&program.index)
    }
}

/// A program, and the text that the driver gets for it.
struct Subject<'a> {
    program: PlacedProgram<'a>,
    unit: Rc<Unit>,
    shader: Arc<Preprocessed>,
    /// Its own shader and the attached ones, if the text of each is known exactly.
    stage: Option<Vec<Arc<Preprocessed>>>,
    is_on_gl3plus: bool,
}

/// Equal for the subjects that a driver cannot tell apart.
#[derive(PartialEq, Eq, Hash)]
struct Variant {
    shader: u64,
    stage: Option<Vec<u64>>,
    program_type: ProgramType,
    is_on_gl3plus: bool,
}

/// What the driver says of a [`Subject`].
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
    let own = Vec::from_iter(programs.all.iter().filter(|it| !scripts[it.script].is_included));
    let (mut verdicts, mut objections) = (Verdicts::default(), Objections::default());
    for batch in own.chunks(BATCH) {
        let subject = |&&program| Subject::of(checker, programs, shaders, program);
        let subjects = Vec::from_iter(batch.iter().filter_map(subject));
        for (subject, outcome) in subjects.iter().zip(outcomes(checker, &subjects, &mut verdicts)) {
            defines::check(checker, subject.program.definition, lines_of_defines);
            let fault = outcome.fault.or_else(|| objections.fault(subject));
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
fn outcomes(_: &Checker<'_>, subjects: &[Subject<'_>], _: &mut Verdicts) -> Vec<Outcome> {
    subjects.iter().map(|_| Outcome::default()).collect()
}

/// The render systems that take GLSL, among those that are named or, if none is, among all.
fn gpus<'a>(checker: &Checker<'a>) -> impl Iterator<Item = Gpu<'a>> + use<'a> {
    let (dialect, platform) = (checker.options.dialect, &checker.options.platform);
    let named = &platform.render_systems;
    let systems = [RenderSystem::Gl, RenderSystem::Gl3Plus].into_iter();
    let wanted = systems.filter(|system| named.is_empty() || named.contains(system));
    wanted.map(move |system| Gpu { system, dialect, platform })
}

/// The GLSL of a program and of those that are attached to it, if all of its text is known exactly.
fn stage_of<'a>(
    checker: &mut Checker<'a>,
    programs: &Programs<'a>,
    shaders: &mut Shaders,
    program: PlacedProgram<'a>,
) -> Option<Vec<Arc<Preprocessed>>> {
    let parts = std::iter::once(program).chain(programs.attached(program));
    let exact = |part| match shaders.glsl(checker, part)? {
        (unit, Some(made)) if !unit.lacks_engine_header && made.text.is_some() => Some(made),
        _ => None,
    };
    parts.map(exact).collect()
}

/// A key for what is worked out from the shaders of one stage.
pub(super) fn ids_of(stage: &[Arc<Preprocessed>]) -> Vec<u64> {
    stage.iter().map(|shader| shader.id).collect()
}

impl<'a> Subject<'a> {
    fn of(
        checker: &mut Checker<'a>,
        programs: &Programs<'a>,
        shaders: &mut Shaders,
        program: PlacedProgram<'a>,
    ) -> Option<Self> {
        let takes = |gpu: &Gpu<'_>| gpu.language_of(program.definition) == Ok("glsl");
        let mut systems = Vec::from_iter(gpus(checker).filter(takes).map(|gpu| gpu.system));
        // Unless GL3Plus is named, it counts only for a program that legacy GL does not take.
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

    /// The program's `source` line.
    fn line(&self) -> Option<&'a Span> {
        self.program.definition.source.as_ref()?.span.as_ref()
    }
}

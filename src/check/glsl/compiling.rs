//! Passes the programs to the GLSL compiler, and turns its verdicts into messages.

use foldhash::{HashMap, HashSet};

use super::findings::Fault;
use super::{GlslProgram, Outcome, Variant};
use crate::base::diagnostic::{Quoted, code};
use crate::check::checker::Checker;
use crate::formats::shader::driver::{self, Cause, Stage, Verdict};

/// The compiler's verdict on each variant. The driver's own cache is keyed by the text of a stage,
/// which is too long to look up for every program.
pub(super) type Verdicts = HashMap<Variant, Verdict>;

pub(super) fn outcomes(
    checker: &Checker<'_>,
    subjects: &[GlslProgram<'_>],
    verdicts: &mut Verdicts,
) -> Vec<Outcome> {
    let mut in_batch = HashSet::default();
    let new = subjects.iter().filter(|subject| !verdicts.contains_key(&subject.variant()));
    let new = new.filter(|subject| in_batch.insert(subject.variant()));
    let (variants, stages): (Vec<_>, Vec<_>) =
        new.filter_map(|subject| Some((subject.variant(), stage(subject)?))).unzip();
    let judged = driver::judge(&stages, checker.options.jobs.unwrap_or(1));
    verdicts.extend(variants.into_iter().zip(judged));
    let outcome = |subject: &GlslProgram<'_>| {
        Some(outcome(subject, verdicts.get(&subject.variant())?.clone()))
    };
    subjects.iter().map(outcome).map(Option::unwrap_or_default).collect()
}

/// Returns the texts to compile for a program. If the text of an attached shader is unknown, the
/// program's own shader is compiled but not linked.
fn stage(subject: &GlslProgram<'_>) -> Option<Stage> {
    let own = subject.shader.text.clone().filter(|_| !subject.unit.lacks_engine_header)?;
    let attached = subject.stage.iter().flatten().skip(1).filter_map(|shader| shader.text.clone());
    Some(Stage {
        program_type: subject.program.definition.program_type,
        texts: std::iter::once(own).chain(attached).collect(),
        is_linked: subject.stage.is_some() && subject.shader.interface.has_main,
    })
}

fn outcome(subject: &GlslProgram<'_>, verdict: Verdict) -> Outcome {
    let fault = match verdict {
        Verdict::Refused { shader: 0, fault } => Some(compile_error(subject, fault)),
        // Legacy GL links nothing until a pass is drawn, so this is reported at the pass.
        Verdict::Unlinked(reason) if !subject.is_on_gl3plus => {
            return Outcome { fault: None, unlinked: Some(reason) };
        }
        Verdict::Unlinked(reason) => subject.line().map(|line| Fault {
            code: code::INVALID_SHADER,
            span: line.clone(),
            message: format!("this shader does not link: {reason}"),
            help: Some(
                "each function must be defined exactly once, here or in a program named by \
                 `attach`",
            ),
        }),
        Verdict::Untried(reason) => subject.line().map(|line| Fault {
            code: code::LIMIT_EXCEEDED.as_warning(),
            span: line.clone(),
            message: format!("this shader was not compiled: {reason}"),
            help: None,
        }),
        // An attached shader is a program too, so its fault is reported with that program.
        Verdict::Refused { .. } | Verdict::Sound => None,
    };
    Outcome { fault, unlinked: None }
}

fn compile_error(subject: &GlslProgram<'_>, fault: driver::Fault) -> Fault {
    let driver::Fault { line, word, reason, cause } = fault;
    let shader = &subject.shader;
    let (span, version) = (shader.place(line, &word), shader.version);
    let detail = if word.is_empty() { reason } else { format!("{}: {reason}", Quoted(&word)) };
    match cause {
        Cause::Mistake => Fault {
            code: code::INVALID_SHADER,
            span,
            message: format!("this shader does not compile: {detail}"),
            help: Some(
                "this is the shader's first error, after its includes and macros were expanded",
            ),
        },
        Cause::Version => Fault {
            code: code::UNPORTABLE_SHADER,
            span,
            message: format!("a strict driver rejects this in GLSL {version}: {detail}"),
            help: Some("declare a `#version`, a profile or an `#extension` that allows it"),
        },
        Cause::Extension(name) => Fault {
            code: code::UNPORTABLE_SHADER,
            span: shader.place_of(&name),
            message: format!(
                "this shader needs {}, which not every driver supports",
                Quoted(&name)
            ),
            help: Some(
                "use a version of GLSL that has the feature built in; the rest of the shader was \
                 not checked",
            ),
        },
    }
}

//! Reports passes whose stages do not link, and samplers of different types that share a texture
//! unit.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{Failures, gpus, ids_of, stage_of};
use crate::base::diagnostic::{Quoted, code};
use crate::base::platform::RenderSystem;
use crate::check::checker::{Checker, Placed};
use crate::check::programs::{Choice, PlacedProgram, Programs, drawn_with};
use crate::check::shaders::Shaders;
use crate::check::support::Gpu;
use crate::compiler::model::{Material, ParameterTarget, Pass, ProgramRef, ProgramType};
use crate::formats::shader::{Interface, Preprocessed, Storage, Variable};
use crate::{Diagnostic, Span};

/// One of the programs that a pass is drawn with.
pub(super) struct BoundProgram<'a> {
    reference: &'a ProgramRef,
    /// The program that the reference names, which may be a unified program.
    named: PlacedProgram<'a>,
    pub(super) choice: Choice<'a>,
}

/// Returns the programs that the render system draws the pass with, or `None` if it does not
/// support one of them.
pub(super) fn chosen_programs<'a>(
    programs: &Programs<'a>,
    gpu: Gpu<'_>,
    material: Placed<'a, Material>,
    pass: &'a Pass,
) -> Option<Vec<BoundProgram<'a>>> {
    let bound = |(_, reference): (_, &'a ProgramRef)| {
        let named = programs.seen_from(material.script, &reference.name)?;
        let choice = match gpu.platform.render_systems.is_empty() {
            true => programs.choose_without_cg(named, gpu),
            false => programs.choose(named, gpu),
        };
        Some(BoundProgram { reference, named, choice: choice.ok()? })
    };
    drawn_with(pass).map(bound).collect()
}

/// The variables of one stage, each paired with whether it is reachable from `main`.
struct Variables(Vec<(Variable, bool)>);

impl Variables {
    fn of(stage: &[Arc<Preprocessed>]) -> Self {
        let interfaces = Vec::from_iter(stage.iter().map(|shader| &shader.interface));
        let used = Interface::names_in_use(&interfaces);
        let all = interfaces.iter().flat_map(|interface| &interface.variables);
        let own = all.filter(|variable| !variable.name.starts_with("gl_"));
        Self(
            own.map(|variable| (variable.clone(), used.contains(variable.name.as_str()))).collect(),
        )
    }

    fn with(&self, wanted: &[Storage]) -> impl Iterator<Item = &(Variable, bool)> {
        self.0.iter().filter(|(variable, _)| wanted.contains(&variable.storage))
    }

    fn types(&self, wanted: &[Storage]) -> HashMap<&str, &str> {
        self.with(wanted)
            .map(|(variable, _)| (variable.name.as_str(), variable.type_name.as_str()))
            .collect()
    }
}

pub(super) fn check<'a>(
    checker: &mut Checker<'a>,
    programs: &Programs<'a>,
    shaders: &mut Shaders,
    failures: &Failures,
) {
    let mut known = HashMap::<usize, Option<Rc<Variables>>>::default();
    let mut by_stage = HashMap::default();
    let (mut tried, mut reported) = (HashSet::default(), HashSet::default());
    let named = &checker.options.platform.render_systems;
    for gpu in gpus(checker) {
        let materials = checker.own_materials();
        for (material, pass) in
            materials.flat_map(|material| material.definition.passes().map(move |p| (material, p)))
        {
            let Some(bound) = chosen_programs(programs, gpu, material, pass) else { continue };
            let mut variables = |BoundProgram { choice, .. }: &BoundProgram<'a>| {
                let compiles = choice.language == "glsl" && !failures.has(choice.program);
                let program = Some(choice.program).filter(|_| compiles)?;
                let collect = || {
                    let stage = stage_of(checker, programs, shaders, program)?;
                    let known = by_stage.entry(ids_of(&stage));
                    Some(Rc::clone(known.or_insert_with(|| Rc::new(Variables::of(&stage)))))
                };
                known.entry(program.index).or_insert_with(collect).clone()
            };
            let Some(stages) = Option::<Vec<_>>::from_iter(bound.iter().map(&mut variables)) else {
                continue;
            };
            let stages = Vec::from_iter(bound.iter().zip(stages.iter().map(|stage| &**stage)));
            let line = bound.last().and_then(|stage| stage.reference.name.span.as_ref());
            let Some(line) = line.filter(|line| checker.is_own(line)) else { continue };
            let links = gpu.system == RenderSystem::Gl
                && tried
                    .insert(Vec::from_iter(bound.iter().map(|stage| stage.choice.program.index)));
            if let Some(reason) = links.then(|| link_fault(&stages, failures)).flatten()
                && reported.insert(reason.clone())
            {
                // GL3Plus does not link stages with each other, but it does link each stage by
                // itself.
                let fails_on_both = bound
                    .iter()
                    .any(|stage| failures.unlinked.contains_key(&stage.choice.program.index));
                let is_error = fails_on_both || named.contains(&RenderSystem::Gl);
                let code = code::UNLINKED_STAGES.error_if(is_error);
                let message = format!("legacy GL cannot link the programs of this pass: {reason}");
                let help = "a pass that uses these programs together is not drawn";
                checker.sink.push(Diagnostic::new(code, line.clone(), message).with_help(help));
            }
            checker.sink.extend(sampler_conflict(&stages, line));
        }
    }
}

type Stages<'s, 'a> = [(&'s BoundProgram<'a>, &'s Variables)];

fn link_fault(stages: &Stages<'_, '_>, failures: &Failures) -> Option<String> {
    let name =
        |bound: &BoundProgram<'_>| Quoted(bound.choice.program.definition.name()).to_string();
    let unlinked = stages.iter().find_map(|(bound, _)| {
        Some(format!("in {}, {}", name(bound), failures.unlinked.get(&bound.choice.program.index)?))
    });
    let stage = |wanted| {
        stages.iter().find(|(bound, _)| bound.choice.program.definition.program_type == wanted)
    };
    let mismatch = || {
        let (reader, read) = stage(ProgramType::Fragment)?;
        let (writer, written) = stage(ProgramType::Geometry).or(stage(ProgramType::Vertex))?;
        let outputs = written.types(&[Storage::Out, Storage::Varying]);
        let uniforms = written.types(&[Storage::Uniform]);
        let shared = read.with(&[Storage::In, Storage::Varying, Storage::Uniform]);
        shared.filter(|(variable, _)| !variable.has_layout).find_map(|(variable, is_read)| {
            let is_uniform = variable.storage == Storage::Uniform;
            let other = if is_uniform { &uniforms } else { &outputs }.get(variable.name.as_str());
            let (word, own) = (Quoted(&variable.name), variable.type_name.as_str());
            let (reader, writer) = (name(reader), name(writer));
            match other {
                Some(&other) if other != own && !are_synonyms(own, other) => Some(format!(
                    "{word} is {} in {writer}, and {} in {reader}",
                    Quoted(other),
                    Quoted(own)
                )),
                None if *is_read && !is_uniform => {
                    Some(format!("{reader} reads {word}, which is not an output of {writer}"))
                }
                _ => None,
            }
        })
    };
    unlinked.or_else(mismatch)
}

/// Returns whether two names mean the same matrix type, as `mat3` and `mat3x3` do.
fn are_synonyms(one: &str, other: &str) -> bool {
    let spelt_out = |short: &str, long: &str| {
        long.strip_prefix(short)
            .and_then(|rest| rest.strip_prefix('x'))
            .is_some_and(|columns| short.ends_with(columns))
    };
    spelt_out(one, other) || spelt_out(other, one)
}

/// Returns a diagnostic if samplers of two types use the same texture unit. In GL, drawing in that
/// state is an error.
fn sampler_conflict(stages: &Stages<'_, '_>, line: &Span) -> Option<Diagnostic> {
    let mut by_unit = HashMap::<u32, &Variable>::default();
    for (bound, variables) in stages {
        let mut samplers = variables
            .with(&[Storage::Uniform])
            .filter_map(|(variable, is_read)| {
                (*is_read && variable.is_sampler()).then_some(variable)
            })
            .peekable();
        let units = if samplers.peek().is_some() { units_set_by(bound)? } else { continue };
        for sampler in samplers {
            let unit = units.get(sampler.name.as_str()).copied().or(sampler.binding).unwrap_or(0);
            let first = *by_unit.entry(unit).or_insert(sampler);
            if first.type_name != sampler.type_name && first.name != sampler.name {
                let [first, second] = [first, sampler].map(|sampler| {
                    Quoted(&format!("{} {}", sampler.type_name, sampler.name)).to_string()
                });
                let message = format!("{first} and {second} both use the texture unit {unit}");
                let fault = Diagnostic::new(code::SAMPLER_CONFLICT, line.clone(), message);
                return Some(fault.with_help(
                    "a driver may refuse to draw the pass; a sampler uses unit 0 unless it is set, \
                     so give each its own unit with `param_named NAME int UNIT`",
                ));
            }
        }
    }
    None
}

/// Returns the first value of each named parameter, which for a sampler is its texture unit.
/// Returns `None` if the program uses shared parameters, since they could set other values.
fn units_set_by<'a>(bound: &BoundProgram<'a>) -> Option<HashMap<&'a str, u32>> {
    let defaults =
        [bound.choice.program, bound.named].map(|program| program.definition.default_params());
    let mut units = HashMap::default();
    for block in defaults.into_iter().flatten().chain([bound.reference.parameters()]) {
        if !block.shared_params_refs.is_empty() {
            return None;
        }
        for parameter in &block.params {
            if let (ParameterTarget::Named(name), [unit, ..]) =
                (parameter.target(), parameter.values())
            {
                units.insert(name.split('[').next().unwrap_or(name), *unit as u32);
            }
        }
    }
    Some(units)
}

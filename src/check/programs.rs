//! Looks up programs by name, and works out which delegate and language a render system chooses for
//! each.

use std::cell::RefCell;

use foldhash::HashMap;

use super::checker::{Checker, Placed};
use super::support::Gpu;
use crate::base::diagnostic::Quoted;
use crate::base::platform::RenderSystem;
use crate::base::source::Point;
use crate::compiler::model::{Definition, Pass, Program, ProgramRef, ProgramSlot};

/// The maximum depth to which unified programs may delegate to other unified programs. It also ends
/// a cycle of delegates.
const MAX_DELEGATE_DEPTH: usize = 64;

/// The maximum number of delegates named when explaining why a unified program is unsupported.
const MAX_DELEGATES_NAMED: usize = 3;

pub(super) type PlacedProgram<'a> = Placed<'a, Program>;

/// A program that is not unified, and the language that the render system uses for it.
#[derive(Clone, Copy)]
pub(super) struct Choice<'a> {
    pub(super) program: PlacedProgram<'a>,
    pub(super) language: &'a str,
}

/// Returns the program references of a pass, except those for shadows, which are drawn in separate
/// passes.
pub(super) fn drawn_with(pass: &Pass) -> impl Iterator<Item = (ProgramSlot, &ProgramRef)> {
    pass.program_refs().filter(|(slot, _)| *slot < ProgramSlot::ShadowCasterVertex)
}

/// The chosen program, or a phrase that says why none is supported.
type Chosen<'a> = Result<Choice<'a>, String>;

pub(super) struct Programs<'a> {
    pub(super) all: Vec<PlacedProgram<'a>>,
    /// The programs with each name, in load order.
    by_name: HashMap<&'a str, Vec<PlacedProgram<'a>>>,
    by_header: HashMap<Point, PlacedProgram<'a>>,
    /// A cache of choices, keyed by the registry index, the depth, the render system and whether Cg
    /// is skipped. Without the depth, a choice would depend on which program was asked about first.
    chosen: RefCell<HashMap<(usize, usize, RenderSystem, bool), Chosen<'a>>>,
}

impl<'a> Programs<'a> {
    pub(super) fn new(checker: &Checker<'a>) -> Self {
        let (mut all, mut by_header) = (Vec::new(), HashMap::default());
        let mut by_name = HashMap::<_, Vec<_>>::default();
        for Placed { definition, index, script, home } in checker.all_definitions() {
            let Definition::Program(program) = definition else { continue };
            let placed = Placed { definition: &**program, index, script, home };
            all.push(placed);
            by_name.entry(program.name()).or_default().push(placed);
            by_header.extend(program.span().map(|header| (header.start_point(), placed)));
        }
        Self { all, by_name, by_header, chosen: RefCell::default() }
    }

    pub(super) fn at(&self, header: Point) -> Option<PlacedProgram<'a>> {
        self.by_header.get(&header).copied()
    }

    /// Returns the last program called `name` that has loaded by the end of the given script.
    pub(super) fn seen_from(&self, script: usize, name: &str) -> Option<PlacedProgram<'a>> {
        let namesakes = self.by_name.get(name)?;
        namesakes[..namesakes.partition_point(|namesake| namesake.script <= script)].last().copied()
    }

    /// Returns the delegates of a unified program that are defined and are for the same stage. A
    /// delegate may be defined after the unified program, as long as it exists at the first use.
    pub(super) fn delegates(
        &self,
        unified: PlacedProgram<'a>,
    ) -> impl DoubleEndedIterator<Item = PlacedProgram<'a>> {
        let found = unified.definition.delegates.iter().filter_map(move |name| {
            self.seen_from(unified.script, name).or_else(|| self.seen_from(usize::MAX, name))
        });
        found.filter(move |delegate| {
            delegate.definition.program_type == unified.definition.program_type
        })
    }

    /// Returns the programs whose code is linked into `program`. They must have loaded before it.
    pub(super) fn attached(
        &self,
        program: PlacedProgram<'a>,
    ) -> impl Iterator<Item = PlacedProgram<'a>> {
        program.definition.attached().filter_map(move |name| self.seen_from(program.script, name))
    }

    pub(super) fn choose(&self, program: PlacedProgram<'a>, gpu: Gpu<'_>) -> Chosen<'a> {
        self.choose_at(0, program, gpu, false)
    }

    /// Like [`Self::choose`], but for an application that does not load Cg.
    pub(super) fn choose_without_cg(&self, program: PlacedProgram<'a>, gpu: Gpu<'_>) -> Chosen<'a> {
        self.choose_at(0, program, gpu, true)
    }

    fn choose_at(
        &self,
        depth: usize,
        program: PlacedProgram<'a>,
        gpu: Gpu<'_>,
        skips_cg: bool,
    ) -> Chosen<'a> {
        if !program.definition.is_unified() {
            let language = gpu.language_of(program.definition)?;
            let is_skipped = skips_cg && language == "cg";
            return if is_skipped { Err(String::new()) } else { Ok(Choice { program, language }) };
        }
        let key = (program.index, depth, gpu.system, skips_cg);
        if let Some(known) = self.chosen.borrow().get(&key) {
            return known.clone();
        }
        let mut delegates: Vec<_> =
            self.delegates(program).filter(|_| depth < MAX_DELEGATE_DEPTH).collect();
        if gpu.dialect.last_delegate_wins() {
            delegates.reverse();
        }
        let mut reasons = Vec::new();
        let choice = delegates.into_iter().find_map(|delegate| {
            let outcome = self.choose_at(depth + 1, delegate, gpu, skips_cg);
            let name = Quoted(delegate.definition.name());
            match &outcome {
                Err(_) if reasons.len() >= MAX_DELEGATES_NAMED => {}
                Err(_) if delegate.definition.is_unified() => {
                    reasons.push(format!("{name} has no supported delegate"))
                }
                Err(reason) => reasons.push(format!("{name} {reason}")),
                Ok(_) => {}
            }
            outcome.ok()
        });
        let chosen = choice.ok_or_else(|| match reasons.is_empty() {
            true => "has no delegate that is defined".to_owned(),
            false => format!("has no supported delegate ({})", reasons.join("; ")),
        });
        self.chosen.borrow_mut().insert(key, chosen.clone());
        chosen
    }
}

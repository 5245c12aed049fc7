//! Works out what happens to each material in an application that no longer loads Cg.

use std::collections::BTreeMap;

use super::checker::Checker;
use super::programs::{PlacedProgram, Programs};
use super::support::Gpu;
use crate::base::platform::{Plugin, RenderSystem};
use crate::base::sorting::sorted_unique;
use crate::compiler::model::Technique;
use crate::{Compilation, Compiler};

#[derive(Default)]
pub(crate) struct Porting<'a> {
    /// Each Cg file used by a technique that can no longer be drawn, with the materials that use it
    /// and have no other technique to draw.
    pub(crate) needing_cg: BTreeMap<&'a str, Vec<&'a str>>,
    /// The materials whose first technique cannot be drawn, but which have a later one that can.
    pub(crate) falling_back: Vec<&'a str>,
    /// The number of materials that are drawn with a pass that has no programs.
    pub(crate) fixed_function: usize,
}

impl<'a> Porting<'a> {
    /// Examines every material of the project. A technique counts as drawable if one of the
    /// project's render systems can draw it. If the project names none, any render system will do.
    pub(crate) fn of(compiler: &'a Compiler, compiled: &'a Compilation) -> Self {
        let (checker, platform) =
            (Checker::new(&compiler.options, compiled), &compiler.options.platform);
        let (programs, mut porting) = (Programs::new(&checker), Self::default());
        let systems = match &platform.render_systems[..] {
            [] => RenderSystem::NAMES.iter().flat_map(|name| name.parse()).collect(),
            named => named.to_vec(),
        };
        for material in checker.own_materials() {
            let used_by = |technique: &'a Technique| {
                let references = technique.passes.iter().flat_map(|pass| pass.program_refs());
                references.filter_map(|(_, reference)| {
                    programs.seen_from(material.script, &reference.name)
                })
            };
            let can_be_drawn = |technique: &&'a Technique| {
                systems.iter().any(|&system| {
                    let gpu = Gpu { system, dialect: compiled.dialect, platform };
                    used_by(technique)
                        .all(|program| programs.choose_without_cg(program, gpu).is_ok())
                })
            };
            let techniques = material.definition.techniques_by_rank();
            let drawn = techniques.iter().position(can_be_drawn);
            let skipped = techniques.iter().take(drawn.unwrap_or(usize::MAX));
            let wanted = skipped.flat_map(|technique| used_by(technique));
            let name = material.definition.name();
            for file in sorted_unique(wanted.flat_map(|program| cg_files(program, &programs))) {
                porting.needing_cg.entry(file).or_default().extend(drawn.is_none().then_some(name));
            }
            let Some(drawn) = drawn else { continue };
            porting.falling_back.extend((drawn > 0).then_some(name));
            let is_fixed =
                techniques[drawn].passes.iter().any(|pass| pass.program_refs().next().is_none());
            porting.fixed_function += usize::from(is_fixed && !platform.loads(Plugin::Rtss));
        }
        porting
    }
}

fn cg_files<'a>(program: PlacedProgram<'a>, programs: &Programs<'a>) -> Vec<&'a str> {
    let all = programs.delegates(program).chain([program]).map(|placed| placed.definition);
    all.filter(|program| program.languages().eq(["cg"]))
        .filter_map(|program| program.source())
        .collect()
}

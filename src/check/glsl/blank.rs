//! Finds the materials that have nothing left to draw when some programs fail.

use foldhash::{HashMap, HashSet};

use super::passes::chosen_programs;
use crate::check::checker::Checker;
use crate::check::programs::Programs;
use crate::compiler::model::Technique;

/// Returns the names of the materials that are drawn blank, keyed by the registry index of each
/// program in `failing` that causes it.
pub(super) fn materials<'a>(
    checker: &Checker<'a>,
    programs: &Programs<'a>,
    failing: &HashSet<usize>,
) -> HashMap<usize, Vec<&'a str>> {
    let mut blank = HashMap::<_, Vec<_>>::default();
    let falls_back = checker.options.dialect.drops_failed_programs();
    for gpu in super::gpus(checker).filter(|_| !failing.is_empty()) {
        for material in checker.own_materials() {
            // Returns the technique's failing programs, or `None` if the render system skips the
            // technique before it compiles anything.
            let failing_in = |technique: &'a Technique| {
                let passes = technique.passes.iter();
                let chosen = passes.map(|pass| chosen_programs(programs, gpu, material, pass));
                let chosen = chosen.collect::<Option<Vec<_>>>()?.into_iter().flatten();
                let indices = chosen.map(|bound| bound.choice.program.index);
                Some(Vec::from_iter(indices.filter(|index| failing.contains(index))))
            };
            let techniques = material.definition.techniques_by_rank();
            let techniques = techniques.into_iter().filter_map(failing_in);
            let tried = Vec::from_iter(techniques.take(if falls_back { usize::MAX } else { 1 }));
            if tried.iter().all(|failing| !failing.is_empty()) {
                for program in tried.into_iter().flatten() {
                    blank.entry(program).or_default().push(material.definition.name());
                }
            }
        }
    }
    blank
}

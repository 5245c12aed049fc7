//! Reports unified programs whose delegates form a cycle.

use foldhash::HashMap;

use super::checker::Checker;
use super::programs::{PlacedProgram, Programs};
use crate::base::diagnostic::{Quoted, code};

#[derive(Clone, Copy)]
enum Visit {
    Open,
    Done,
}

pub(super) fn check<'a>(checker: &mut Checker<'a>, programs: &Programs<'a>) {
    let mut visits = HashMap::default();
    let enter = |program| (program, programs.delegates(program), false);
    for &root in programs.all.iter().filter(|program| program.definition.is_unified()) {
        if visits.contains_key(&root.index) {
            continue;
        }
        visits.insert(root.index, Visit::Open);
        // Each entry holds a program, its unvisited delegates, and whether any delegate visited so
        // far has code of its own.
        let mut path = vec![enter(root)];
        while let Some((program, delegates, has_alternative)) = path.last_mut() {
            let Some(delegate) = delegates.next() else {
                visits.insert(program.index, Visit::Done);
                path.pop();
                continue;
            };
            match visits.get(&delegate.index) {
                _ if !delegate.definition.is_unified() => *has_alternative = true,
                Some(Visit::Done) => {}
                Some(Visit::Open) => report(checker, *program, delegate, *has_alternative),
                None => {
                    visits.insert(delegate.index, Visit::Open);
                    path.push(enter(delegate));
                }
            }
        }
    }
}

fn report(
    checker: &mut Checker<'_>,
    program: PlacedProgram<'_>,
    delegate: PlacedProgram<'_>,
    has_alternative: bool,
) {
    let Some(header) = program.definition.span().filter(|span| checker.is_own(span)) else {
        return;
    };
    // OGRE 14 stops at the first delegate that the render system supports.
    let may_escape = has_alternative && !checker.options.dialect.last_delegate_wins();
    checker.sink.report(code::DELEGATE_CYCLE.error_if(!may_escape), header.clone(), |draft| {
        let (name, other) = (Quoted(program.definition.name()), Quoted(delegate.definition.name()));
        let cycle = match program.index == delegate.index {
            true => format!("the program {name} is its own delegate"),
            false => format!("the program {name} delegates to {other}, which delegates back to it"),
        };
        let when = if may_escape { " if no earlier delegate is supported" } else { "" };
        draft
            .with_message(format!("{cycle}, so OGRE crashes{when}"))
            .with_help(format!("remove its `delegate` line for {other}, or name another program"))
    });
}

//! Reports each fault in GLSL once, however many programs share it.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{GlslProgram, blank, misreadings};
use crate::base::diagnostic::code::{self, Code};
use crate::base::diagnostic::{Fix, Severity};
use crate::base::diagnostic::{Quoted, listed};
use crate::base::sorting::IndirectSort;
use crate::base::source::{Point, SourceId};
use crate::check::checker::Checker;
use crate::check::programs::{PlacedProgram, Programs};
use crate::check::repeats::MAX_USES;
use crate::formats::shader::Flaw;
use crate::{Diagnostic, Span};

/// The maximum number of blank materials that the help names.
const MAX_LISTED: usize = 5;

/// A problem that a driver would report for a shader.
#[derive(Clone)]
pub(super) struct Fault {
    pub(super) code: Code,
    pub(super) span: Span,
    pub(super) message: String,
    pub(super) help: Option<&'static str>,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// All the flaws of one kind in one file are reported together.
    Flaws(Flaw, SourceId),
    Fault(&'static str, Point),
}

struct Finding<'a> {
    fault: Fault,
    /// The kind of flaw, and its locations keyed by offset.
    flaws: Option<(Flaw, BTreeMap<usize, Span>)>,
    /// The driver's error for the text that the preprocessor garbled because of the flaw.
    consequence: Option<(Span, String)>,
    /// The programs that fail on at least one driver because of this finding.
    programs: Vec<PlacedProgram<'a>>,
}

#[derive(Default)]
pub(super) struct Findings<'a> {
    all: Vec<Finding<'a>>,
    indices: HashMap<Key, usize>,
}

impl<'a> Findings<'a> {
    /// Records the problems of one program. Returns whether the program fails on every driver.
    pub(super) fn add(&mut self, subject: &GlslProgram<'a>, fault: Option<Fault>) -> bool {
        let is_error = |fault: &Fault| fault.code.severity == Severity::Error;
        let fails = subject.shader.fails || fault.as_ref().is_some_and(is_error);
        // A fault in a read-only file is reported at the line where the user names the shader.
        let reported_span = |span: &Span| match subject.line() {
            Some(line) if subject.unit.is_read_only(span) => line.clone(),
            _ => span.clone(),
        };
        let flaws = &subject.shader.flaws;
        for (flaw, span) in flaws {
            let (message, help) = misreadings::describe(*flaw);
            let (code, place) = (code::MISREAD_SHADER.as_warning(), reported_span(span));
            let (key, place_is_own) = (Key::Flaws(*flaw, place.source().id()), place == *span);
            let first = Fault { code, span: place, message: message.into(), help: Some(help) };
            let finding = self.entry(key, first);
            let places = &mut finding.flaws.get_or_insert((*flaw, BTreeMap::new())).1;
            places.extend(place_is_own.then(|| (span.range().start, span.clone())));
            if fails
                && finding
                    .programs
                    .last()
                    .is_none_or(|program| program.index != subject.program.index)
            {
                finding.fault.code = code::MISREAD_SHADER;
                finding.programs.push(subject.program);
                let detail = fault.as_ref().map(|fault| {
                    (reported_span(&fault.span), format!("as a result, {}", fault.message))
                });
                finding.consequence = finding.consequence.take().or(detail);
            }
        }
        if let Some(mut fault) = fault.filter(|_| flaws.is_empty() || !fails) {
            let place = reported_span(&fault.span);
            if place != fault.span {
                let (file, line) = (Quoted(fault.span.source().name()), fault.span.line());
                fault.message += &format!(", on line {line} of {file}");
            }
            let key = Key::Fault(fault.code.name, place.start_point());
            let is_tried = fault.code.name != code::LIMIT_EXCEEDED.name;
            let finding = self.entry(key, Fault { span: place, ..fault });
            finding.programs.extend(is_tried.then_some(subject.program));
        }
        fails
    }

    fn entry(&mut self, key: Key, fault: Fault) -> &mut Finding<'a> {
        let index = *self.indices.entry(key).or_insert_with(|| {
            self.all.push(Finding { fault, flaws: None, consequence: None, programs: Vec::new() });
            self.all.len() - 1
        });
        &mut self.all[index]
    }

    pub(super) fn report(self, checker: &mut Checker<'a>, programs: &Programs<'a>) {
        let failing = self.all.iter().flat_map(|finding| &finding.programs);
        let blank =
            blank::materials(checker, programs, &failing.map(|program| program.index).collect());
        for finding in self.all {
            let of_programs =
                finding.programs.iter().filter_map(|program| blank.get(&program.index));
            let mut materials = Vec::from_iter(of_programs.flatten().copied());
            materials.indirect_sort();
            materials.dedup();
            checker.sink.push_distinct(finding.describe(&materials));
        }
    }
}

impl Finding<'_> {
    fn describe(self, blank: &[&str]) -> Diagnostic {
        let Fault { code, span, message, help } = self.fault;
        let is_error = code.severity == Severity::Error;
        let effect = (!blank.is_empty()).then(|| {
            let place = if is_error { "" } else { " on such a driver" };
            format!("this leaves {} blank{place}", listed(blank.iter(), MAX_LISTED))
        });
        let help = help.map(String::from).into_iter().chain(effect).reduce(|a, b| a + "; " + &b);
        let first = self.flaws.as_ref().and_then(|(_, places)| places.values().next());
        let span = first.cloned().unwrap_or(span);
        let mut diagnostic = Diagnostic::new(code, span.clone(), message).with_optional_help(help);
        if let Some((flaw, places)) = &self.flaws {
            for place in places.values().skip(1).take(MAX_USES) {
                diagnostic.relate(place.clone(), "and here");
            }
            // The fix is safe only if the shader cannot load now. A shader that does load might
            // draw differently afterwards.
            let edits = places.values().filter_map(|place| misreadings::respelling(*flaw, place));
            let fix = Fix::new(is_error, edits);
            diagnostic.set_fix(Some(fix).filter(|fix| !fix.edits().is_empty()));
        }
        if let Some((place, detail)) = self.consequence {
            diagnostic.relate(place, detail);
        }
        for program in self.programs.iter().take(MAX_USES).map(|program| program.definition) {
            if let Some(header) = program.span().filter(|header| **header != span) {
                let label = format!("{} uses this shader", Quoted(program.name()));
                diagnostic.relate(header.clone(), label);
            }
        }
        diagnostic
    }
}

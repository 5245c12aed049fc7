//! Reports mistakes in abstract objects that nothing inherits from yet. OGRE says nothing about
//! them.

use foldhash::HashSet;

use super::checker::Checker;
use crate::Diagnostic;
use crate::base::diagnostic::code::{self, Code};
use crate::base::memory::Budget;
use crate::base::source::Point;
use crate::compiler::Options;
use crate::compiler::ast::ObjectId;
use crate::compiler::resolve::{Node, Object, ResolvedScript};
use crate::compiler::translate::translate_template;

/// The codes for mistakes in a line that remain whatever an heir adds.
const LASTING_MISTAKE_CODES: [Code; 7] = [
    code::MISSING_VALUE,
    code::MISPLACED_OBJECT,
    code::UNKNOWN_PROPERTY,
    code::INVALID_VALUE,
    code::TOO_MANY_VALUES,
    code::MISREAD_NUMBER,
    code::IGNORED_VALUE,
];

pub(super) fn mistakes(
    template: Object<'_>,
    script: &ResolvedScript<'_>,
    options: &Options,
    budget: &Budget,
) -> Vec<Diagnostic> {
    // An application's translators can give any line a meaning.
    if options.extensions.has_translators() {
        return Vec::new();
    }
    let mut faults =
        translate_template(template, script, options.dialect, &options.limits, budget.meter());
    faults.retain(|fault| fault.is_among(&LASTING_MISTAKE_CODES));
    if !faults.is_empty() {
        let mut complete = HashSet::default();
        add_complete_lines(template, &mut complete);
        faults.retain(|fault| {
            fault.code() == code::MISPLACED_OBJECT.name
                || complete.contains(&fault.span().start_point())
        });
    }
    faults
}

/// Adds the locations of the lines that use no variable. The other lines, and the headers, are
/// incomplete until an heir fills them in.
fn add_complete_lines(object: Object<'_>, places: &mut HashSet<Point>) {
    for child in object.children() {
        match child {
            Node::Object(child) => add_complete_lines(child, places),
            Node::Property(line) if line.written.values().any(|value| value.is_variable()) => {}
            Node::Property(line) => {
                places.insert(line.written.start_point());
                places.extend(line.values().map(|value| value.span().start_point()));
            }
        }
    }
}

pub(super) fn check(checker: &mut Checker<'_>, templates: Vec<(ObjectId, Vec<Diagnostic>)>) {
    if templates.is_empty() {
        return;
    }
    let unused: HashSet<_> = checker.compiled.unused_bases.iter().map(|base| base.id).collect();
    let place = |fault: &Diagnostic| fault.span().start_point();
    let reported: HashSet<_> = checker.compiled.diagnostics.iter().map(place).collect();
    for (_, mistakes) in templates.into_iter().filter(|(id, _)| unused.contains(id)) {
        for mistake in mistakes {
            if checker.is_own(mistake.span()) && !reported.contains(&place(&mistake)) {
                checker.sink.push(mistake.into_warning());
            }
        }
    }
}

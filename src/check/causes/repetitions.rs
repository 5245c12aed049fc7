//! Merges the diagnostics for one missing name, or one mistake, that appears in many places.

use super::grouping::join_by;
use crate::Diagnostic;
use crate::base::diagnostic::ALSO_USED;
use crate::base::diagnostic::code::{self, Code};

/// The codes whose messages name something that the whole project shares, such as a file.
const SHARED_NAME_CODES: [Code; 6] = [
    code::MISSING_FILE,
    code::IMPORT_NOT_FOUND,
    code::IMPORT_TARGET_NOT_FOUND,
    code::AMBIGUOUS_FILE,
    code::UNPORTABLE_NAME,
    code::UNKNOWN_CLASS,
];

/// The codes for mistakes within a line, which an exporter or an author tends to repeat.
const REPEATED_MISTAKE_CODES: [Code; 9] = [
    code::UNKNOWN_PROPERTY,
    code::MISSING_VALUE,
    code::INVALID_VALUE,
    code::TOO_MANY_VALUES,
    code::IGNORED_VALUE,
    code::MISREAD_NUMBER,
    code::DEPRECATED,
    code::MISPLACED_OBJECT,
    code::TOP_LEVEL_STRAY,
];

/// Mistakes with the same message are merged only if there are at least this many.
const MIN_MISTAKES: usize = 5;

pub(super) fn join(all: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let name = |fault: &Diagnostic| {
        // A reference without users names something local, such as a compositor's texture.
        let is_shared = (fault.is_among(&SHARED_NAME_CODES) && fault.first_quoted().is_some())
            || (fault.is_among(&[code::UNDEFINED_REFERENCE]) && !fault.users().is_empty());
        // If another file defines the base, each file that uses it needs its own import, so those
        // diagnostics are merged only within a file.
        let is_base = fault.is_among(&[code::BASE_NOT_FOUND]);
        let file = (is_base && !fault.related().is_empty()).then(|| fault.span().source().id());
        (is_shared || is_base).then(|| (fault.code(), fault.message().to_owned(), file))
    };
    let all =
        join_by(all, 2, name, |first, others| first.joined_with(others, |_| ALSO_USED.into()));

    let wording = |fault: &Diagnostic| {
        let help = || fault.help().map(String::from);
        fault
            .is_among(&REPEATED_MISTAKE_CODES)
            .then(|| (fault.code(), fault.severity(), fault.message().to_owned(), help()))
    };
    join_by(all, MIN_MISTAKES, wording, |first, others| {
        let message = format!("{} (in {} places)", first.message(), others.len() + 1);
        first.joined_with(others, |_| ALSO_USED.into()).with_message(message)
    })
}

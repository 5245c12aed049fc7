//! One missing name, or one mistake, that shows in many places.

use super::grouping::join_by;
use crate::Diagnostic;
use crate::base::diagnostic::ALSO_USED;
use crate::base::diagnostic::code::{self, Code};

/// The message of each names a thing that the whole project shares.
const OF_SHARED_NAMES: [Code; 6] = [
    code::MISSING_FILE,
    code::IMPORT_NOT_FOUND,
    code::IMPORT_TARGET_NOT_FOUND,
    code::AMBIGUOUS_FILE,
    code::UNPORTABLE_NAME,
    code::UNKNOWN_CLASS,
];

/// These are mistakes in a line, which an exporter or a habit repeats.
const OF_LINES: [Code; 9] = [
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

/// Fewer mistakes of one wording are told one by one.
const FEWEST_MISTAKES: usize = 5;

pub(super) fn join(all: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let name = |it: &Diagnostic| {
        // A reference without users is to something local, such as a compositor's texture.
        let is_shared = (it.is_among(&OF_SHARED_NAMES) && it.first_quoted().is_some())
            || (it.is_among(&[code::UNDEFINED_REFERENCE]) && !it.users().is_empty());
        // A base that another file defines lacks an import in each file that uses it.
        let is_base = it.is_among(&[code::BASE_NOT_FOUND]);
        let file = (is_base && !it.related().is_empty()).then(|| it.span().source().id());
        (is_shared || is_base).then(|| (it.code(), it.message().to_owned(), file))
    };
    let all =
        join_by(all, 2, name, |first, others| first.joined_with(others, |_| ALSO_USED.into()));

    let wording = |it: &Diagnostic| {
        let help = || it.help().map(String::from);
        it.is_among(&OF_LINES).then(|| (it.code(), it.severity(), it.message().to_owned(), help()))
    };
    join_by(all, FEWEST_MISTAKES, wording, |first, others| {
        let message = format!("{} (in {} places)", first.message(), others.len() + 1);
        first.joined_with(others, |_| ALSO_USED.into()).saying(message)
    })
}

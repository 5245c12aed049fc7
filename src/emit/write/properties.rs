//! Writes an object's properties from its dictionary.
//!
//! One property can change another, in the way that `direction` resets `up`, and OGRE misreads a
//! few. So each line that we write is also applied to a *shadow* of the object, as OGRE would read
//! it. A property is written only if the shadow differs from the object. Any difference that
//! remains at the end gives a warning.

use std::borrow::Cow;

use super::Writer;
use crate::Properties;
use crate::base::diagnostic::Severity;
use crate::base::diagnostic::code::Code;
use crate::compiler::dictionary::args::{Description, Host};
use crate::compiler::dictionary::{AnyProperties, Row, lines, rows};

/// Records whether OGRE would reject a line.
#[derive(Default)]
struct Verdict {
    is_rejected: bool,
}

impl Host for Verdict {
    fn report(&mut self, code: Code, _: Option<usize>, _: &dyn Fn() -> Description) {
        self.is_rejected |= code.severity == Severity::Error;
    }
}

impl Writer {
    /// Writes the properties in which `object` differs from `shadow`, the state that OGRE has so
    /// far. Returns the state that OGRE has afterwards.
    pub(super) fn properties<T: Properties>(&mut self, object: &T, mut shadow: T) -> T {
        self.differing_rows(object, &mut shadow);
        shadow
    }

    fn differing_rows(&mut self, object: &dyn AnyProperties, shadow: &mut dyn AnyProperties) {
        let dialect = self.dialect;
        let rows = || rows(object).filter(|row| !row.is_shorthand());
        let mut has_written = false;
        for row in rows().filter(|row| row.exists_in(dialect)) {
            if self.differs(row, object, shadow) {
                let [wanted, present] =
                    self.scratch.each_ref().map(|lines| lines.text().to_owned());
                self.statements(row, &wanted, &present, shadow);
                has_written = true;
            }
        }
        for row in rows().filter(|row| has_written || !row.exists_in(dialect)) {
            if self.differs(row, object, shadow) {
                self.warn(&format!("the `{}`", row.name()));
            }
        }
    }

    /// Returns whether `row` has different text for `object` and for `shadow`. The two texts are
    /// left in the scratch buffers.
    fn differs(
        &mut self,
        row: Row,
        object: &dyn AnyProperties,
        shadow: &dyn AnyProperties,
    ) -> bool {
        let [wanted, present] = &mut self.scratch;
        row.write(object, wanted);
        row.write(shadow, present);
        wanted.text() != present.text()
    }

    /// Writes the statements in `wanted` that are not in `present`.
    pub(super) fn statements(
        &mut self,
        row: Row,
        wanted: &str,
        present: &str,
        shadow: &mut dyn AnyProperties,
    ) {
        let mut is_rejected = false;
        for lines::SplitLine { text, words } in lines::statements(wanted).unwrap_or_default() {
            if present.lines().all(|line| line != text) {
                let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
                let text = if self.grammar.reads_lines() {
                    self.line_of_values(&words).map(Cow::Owned)
                } else {
                    Some(Cow::Borrowed(text))
                };
                let Some(text) = text else {
                    is_rejected = true;
                    continue;
                };
                let mut verdict = Verdict::default();
                let _ = row.read(shadow, &mut row.args(&words, Some(self.dialect), &mut verdict));
                is_rejected |= verdict.is_rejected;
                if !verdict.is_rejected {
                    self.line(&[row.name(), &text]);
                }
            }
        }
        if is_rejected {
            self.warn(&format!("the `{}`", row.name()));
        }
    }
}

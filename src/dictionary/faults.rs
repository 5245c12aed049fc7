//! How a row reports what is wrong with a statement's values.

use super::args::{Args, Description, Stop};
use super::shape::Shape;
use crate::Dialect;
use crate::diagnostic::code::{self, Code};
use crate::diagnostic::{Quoted, suggest};

impl Args<'_> {
    /// In a loose row, OGRE says nothing, so this is only a warning.
    #[cold]
    pub(crate) fn error(
        &mut self,
        code: Code,
        at: Option<usize>,
        describe: &dyn Fn() -> Description,
    ) -> Stop {
        self.host.report(if self.loose { code::IGNORED_VALUE } else { code }, at, describe);
        Stop::Property
    }

    #[cold]
    pub(crate) fn missing(&mut self, expected: &Shape) -> Stop {
        let keyword = self.keyword;
        self.error(code::MISSING_VALUE, None, &|| {
            (format!("`{keyword}` lacks a value: expected {}", expected.describe()), None)
        })
    }

    #[cold]
    pub(super) fn too_many(&mut self, most: usize) -> Stop {
        let (keyword, found, surplus) = (self.keyword, self.len(), self.words[most]);
        self.error(code::TOO_MANY_VALUES, Some(most), &|| {
            let values =
                if most == 1 { "one value".to_owned() } else { format!("at most {most} values") };
            (
                format!("`{keyword}` takes {values}, not {found}"),
                advice_on_punctuation(surplus).map(String::from),
            )
        })
    }

    /// Reports the value that was taken last.
    #[cold]
    pub(crate) fn invalid(&mut self, expected: &Shape) -> Stop {
        self.reject(code::INVALID_VALUE, expected)
    }

    /// Like [`Self::invalid`], for a value that 1.10 passes over in silence.
    pub(crate) fn invalid_if_strict(&mut self, expected: &Shape) {
        self.reject(code::INVALID_VALUE.error_if(self.is_strict()), expected);
    }

    /// Like [`Self::invalid`], for a value that every dialect passes over in silence.
    pub(crate) fn unread(&mut self, expected: &Shape) {
        self.reject(code::IGNORED_VALUE, expected);
    }

    fn reject(&mut self, code: Code, expected: &Shape) -> Stop {
        let index = self.next - 1;
        let (word, loose) = (self.words[index], self.loose);
        self.error(code, Some(index), &|| {
            let help = advice_on_punctuation(word)
                .map(String::from)
                .or_else(|| suggest::did_you_mean(word, expected.words()));
            let outcome = if loose { ", for which OGRE silently uses a default" } else { "" };
            (format!("expected {}, found {}{outcome}", expected.describe(), Quoted(word)), help)
        })
    }

    #[cold]
    pub(crate) fn warn(
        &mut self,
        code: Code,
        at: Option<usize>,
        describe: &dyn Fn() -> (String, String),
    ) {
        self.host.report(code, at, &|| {
            let (message, help) = describe();
            (message, Some(help))
        });
    }

    /// Warns about the values that have not been taken, if there are any.
    #[inline]
    pub(crate) fn ignore_rest(&mut self) {
        if let Some(first) = self.peek() {
            let describe = || {
                (
                    format!("OGRE ignores {} and any values after it", Quoted(first)),
                    advice_on_punctuation(first).map(String::from),
                )
            };
            self.host.report(code::IGNORED_VALUE, Some(self.next), &describe);
        }
    }

    /// Warns about a form that 14 has deprecated. `set` takes such forms.
    pub(crate) fn deprecate(
        &mut self,
        at: Option<usize>,
        what: &dyn std::fmt::Display,
        advice: &dyn Fn() -> String,
    ) {
        if self.has(Dialect::reports_deprecations) {
            self.warn(code::DEPRECATED, at, &|| (format!("{what} is deprecated"), advice()));
        }
    }
}

fn advice_on_punctuation(word: &str) -> Option<&'static str> {
    if word.ends_with(';') {
        Some("remove the semicolon")
    } else if word.starts_with("//") || word.contains(" //") {
        Some("this is no comment here; put a comment on a line of its own")
    } else if word.contains("//") {
        Some("put a space before `//`, or it is part of the word")
    } else if word.starts_with('#') {
        Some("a comment starts with `//`")
    } else {
        (word == "=").then_some("remove the `=`")
    }
}

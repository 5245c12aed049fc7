//! How a row reports what is wrong with a statement's values.

use super::args::{Args, Description, Step, Stop, WrongCount};
use super::rewrite::{self, Rewrite};
use super::shape::Shape;
use crate::Dialect;
use crate::base::diagnostic::code::{self, Code};
use crate::base::diagnostic::{Quoted, suggest};
use crate::compiler::syntax::quoted;

impl Args<'_> {
    /// Reports an error. In a loose row it is only a warning, because OGRE itself reports nothing.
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

    /// Returns what a message calls the property. `Context::value` reads without a keyword.
    pub(super) fn subject(&self) -> String {
        match self.keyword {
            "" => "this property".to_owned(),
            keyword => format!("`{keyword}`"),
        }
    }

    #[cold]
    pub(crate) fn missing(&mut self, expected: &Shape) -> Stop {
        let subject = self.subject();
        self.error(code::MISSING_VALUE, None, &|| {
            (format!("{subject} is missing a value: expected {}", expected.describe()), None)
        });
        self.stop_for_miscount()
    }

    pub(super) fn stop_for_miscount(&self) -> Stop {
        if self.wrong_count == WrongCount::EndsLine { Stop::Property } else { Stop::Object }
    }

    #[cold]
    pub(super) fn report_surplus(&mut self, most: usize) -> Step {
        if self.wrong_count != WrongCount::IgnoresSurplus {
            return Err(self.too_many(most));
        }
        let position = std::mem::replace(&mut self.next, most);
        self.ignore_rest();
        (self.words, self.next) = (&self.words[..most], position);
        Ok(())
    }

    #[cold]
    pub(super) fn too_many(&mut self, most: usize) -> Stop {
        let (subject, found, surplus) = (self.subject(), self.len(), self.words[most]);
        self.error(code::TOO_MANY_VALUES, Some(most), &|| {
            let values =
                if most == 1 { "one value".to_owned() } else { format!("at most {most} values") };
            (format!("{subject} takes {values}, not {found}"), advice_on_punctuation(surplus))
        });
        self.guess_at_surplus(most);
        self.stop_for_miscount()
    }

    /// Reports that the most recently read value is invalid.
    #[cold]
    pub(crate) fn invalid(&mut self, expected: &Shape) -> Stop {
        self.reject(code::INVALID_VALUE, expected)
    }

    /// Like [`Self::invalid`], for a value that OGRE 1.10 silently ignores. It is an error only in
    /// the strict dialects.
    pub(crate) fn invalid_if_strict(&mut self, expected: &Shape) {
        self.reject(code::INVALID_VALUE.error_if(self.is_strict()), expected);
    }

    /// Like [`Self::invalid`], for a value that every dialect silently ignores.
    pub(crate) fn report_ignored(&mut self, expected: &Shape) {
        self.reject(code::IGNORED_VALUE, expected);
    }

    fn reject(&mut self, code: Code, expected: &Shape) -> Stop {
        let index = self.next - 1;
        let (word, loose) = (self.words[index], self.loose);
        let meant = std::cell::LazyCell::new(|| suggest::did_you_mean(word, expected.words()));
        self.error(code, Some(index), &|| {
            let help =
                advice_on_punctuation(word).or_else(|| Some(meant.as_ref()?.help.to_string()));
            let outcome = if loose { ", for which OGRE silently uses a default" } else { "" };
            (format!("expected {}, found {}{outcome}", expected.describe(), Quoted(word)), help)
        });
        self.offer_guess(&|| match rewrite::for_foreign_punctuation(word, index) {
            Some((_, rewrite)) => rewrite,
            None => Some(Rewrite::Value(index, quoted(meant.as_ref()?.meant()?).into_owned())),
        });
        Stop::Property
    }

    /// Attaches a safe fix to the diagnostic that was just reported. A safe fix does not change the
    /// compiled result.
    #[cold]
    pub(crate) fn offer_safe_fix(&mut self, rewrites: &dyn Fn() -> Vec<Rewrite>) {
        self.host.offer_fix(true, rewrites);
    }

    /// Attaches a fix that changes the compiled result to the diagnostic that was just reported.
    #[cold]
    pub(crate) fn offer_guess_with_edits(&mut self, rewrites: &dyn Fn() -> Vec<Rewrite>) {
        self.host.offer_fix(false, rewrites);
    }

    pub(crate) fn offer_guess(&mut self, rewrite: &dyn Fn() -> Option<Rewrite>) {
        self.offer_guess_with_edits(&|| rewrite().into_iter().collect());
    }

    fn guess_at_surplus(&mut self, surplus: usize) {
        let words = self.words;
        // In `lighting = on`, the extra word is the `=` and not the last word.
        let at = words.iter().position(|word| *word == "=").unwrap_or(surplus);
        // Several extra words may be a second statement whose line break is missing.
        let is_number = |word: &&str| word.parse::<f32>().is_ok();
        let is_plain = words.len() == surplus + 1 || words[surplus..].iter().all(is_number);
        // Removing the extra values would be wrong for `0. 5`, where a number has been split, and
        // for `1 1 1 1 1 40`, where the last number is clearly intended.
        let number = |word: &&str| word.parse::<f32>().ok();
        let largest = words[..surplus].iter().filter_map(number).fold(1.0, f32::max);
        let is_like_the_rest =
            words[surplus..].iter().filter_map(number).all(|value| value <= largest);
        let is_split = words.iter().any(|word| is_number(word) && word.ends_with('.'));
        let is_plain = is_plain && !is_split && (surplus == 1 || is_like_the_rest);
        self.offer_guess(&|| match rewrite::for_foreign_punctuation(words[at], at) {
            // The text after a semicolon could be either a comment or a statement.
            Some(_) if words[at] == ";" && at + 1 < words.len() => None,
            Some((_, rewrite)) => rewrite,
            None => is_plain.then_some(Rewrite::RemoveSurplus(surplus)),
        });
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

    /// Warns about any values that have not been read.
    pub(crate) fn ignore_rest(&mut self) {
        if let Some(first) = self.peek() {
            let describe = || {
                (
                    format!("OGRE ignores {} and any values after it", Quoted(first)),
                    advice_on_punctuation(first),
                )
            };
            self.host.report(code::IGNORED_VALUE, Some(self.next), &describe);
            self.guess_at_surplus(self.next);
        }
    }

    /// Warns about a form that OGRE 14 has deprecated, if the dialect reports deprecations. Returns
    /// whether it warned.
    pub(crate) fn deprecate(
        &mut self,
        at: Option<usize>,
        what: &dyn std::fmt::Display,
        advice: &dyn Fn() -> String,
    ) -> bool {
        let is_reported = self.has(Dialect::reports_deprecations);
        if is_reported {
            let describe = || (format!("{what} is deprecated"), advice());
            self.warn(code::DEPRECATED, at, &describe);
        }
        is_reported
    }
}

fn advice_on_punctuation(word: &str) -> Option<String> {
    rewrite::for_foreign_punctuation(word, 0).map(|(help, _)| help.to_owned())
}

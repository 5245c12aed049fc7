//! Help that may know which word was meant.

use std::borrow::Cow;

use smol_str::SmolStr;

use super::fix::{Edit, Fix};
use crate::Span;

#[derive(Clone)]
pub(crate) struct Advice {
    pub(crate) help: Cow<'static, str>,
    /// The word that is written, and the one that was meant.
    respelling: Option<(SmolStr, SmolStr)>,
    is_one_word: bool,
}

impl Advice {
    pub(crate) fn respelling(help: String, word: &str, meant: &str) -> Self {
        Self { help: help.into(), respelling: Some((word.into(), meant.into())), is_one_word: true }
    }

    /// Like [`Self::respelling`], where several words take the place of one.
    pub(crate) fn rewording(help: String, word: &str, meant: &str) -> Self {
        Self { is_one_word: false, ..Self::respelling(help, word, meant) }
    }

    /// The word that a fix would write.
    pub(crate) fn meant(&self) -> Option<&str> {
        self.respelling.as_ref().map(|(_, meant)| meant.as_str())
    }

    /// Keeps the help, and keeps the fix only if it `is_sure`.
    pub(crate) fn only_a_hint_unless(self, is_sure: bool) -> Self {
        Self { respelling: self.respelling.filter(|_| is_sure), ..self }
    }

    /// The fix, if the word is written within `span`.
    pub(super) fn fix_within(&self, span: &Span) -> Option<Fix> {
        let (word, meant) = self.respelling.as_ref()?;
        let place = span.find_word(word)?;
        let is_quoted = place.source().text()[..place.range().start].ends_with('"');
        let needs_quotes = self.is_one_word && !is_quoted && meant.contains([' ', ':']);
        let text = if needs_quotes { format!("\"{meant}\"").into() } else { meant.clone() };
        Some(Fix::guess([Edit::replace(place, text)]))
    }
}

impl From<&'static str> for Advice {
    fn from(help: &'static str) -> Self {
        Self { help: help.into(), respelling: None, is_one_word: true }
    }
}

impl From<String> for Advice {
    fn from(help: String) -> Self {
        Self { help: help.into(), respelling: None, is_one_word: true }
    }
}

//! A diagnostic's help text, with an optional correction from which a fix can be made.

use std::borrow::Cow;

use smol_str::SmolStr;

use super::fix::{Edit, Fix};
use crate::Span;

#[derive(Clone)]
pub(crate) struct Advice {
    pub(crate) help: Cow<'static, str>,
    /// The word that the script has, and the text that should replace it.
    respelling: Option<(SmolStr, SmolStr)>,
    is_one_word: bool,
}

impl Advice {
    pub(crate) fn respelling(help: String, word: &str, meant: &str) -> Self {
        Self { help: help.into(), respelling: Some((word.into(), meant.into())), is_one_word: true }
    }

    /// Like [`Self::respelling`], but `meant` is several words, so the fix does not quote it.
    pub(crate) fn rewording(help: String, word: &str, meant: &str) -> Self {
        Self { is_one_word: false, ..Self::respelling(help, word, meant) }
    }

    /// Returns the text that the fix would write, if there is a fix.
    pub(crate) fn meant(&self) -> Option<&str> {
        self.respelling.as_ref().map(|(_, meant)| meant.as_str())
    }

    /// Drops the correction unless `is_sure` is true. The help text is always kept.
    pub(crate) fn keep_fix_if(self, is_sure: bool) -> Self {
        Self { respelling: self.respelling.filter(|_| is_sure), ..self }
    }

    /// Returns a fix that makes the correction, or `None` if there is no correction or the wrong
    /// word does not occur within `span`.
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

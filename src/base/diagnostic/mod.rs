//! Errors and warnings, and how they are shown.

mod advice;
pub(crate) mod code;
mod condense;
mod fix;
#[cfg(feature = "project")]
mod joining;
mod levels;
pub(crate) mod names;
mod phrases;
mod render;
mod sink;
pub(crate) mod suggest;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;

use smol_str::SmolStr;

pub(crate) use advice::Advice;
pub(crate) use condense::cut_floods;
pub use fix::{Edit, Fix};
pub use levels::Levels;
pub(crate) use phrases::{Quoted, count, listed};
pub(crate) use render::printable;
pub use render::{Style, Summary};
pub(crate) use sink::{Draft, Sink};

use crate::base::source::Label;
use crate::base::source::UnknownName;
use crate::{Limits, Span};
use code::Code;

/// What stands for every warning, where a code is expected.
pub(crate) const EVERY_WARNING: &str = "warnings";

/// The label of a further place at which the same fault shows.
pub(crate) const ALSO_USED: &str = "also used here";

/// Every code that this crate's diagnostics can have.
pub fn codes() -> impl Iterator<Item = &'static str> {
    code::ALL.iter().map(|code| code.name)
}

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, schemars::JsonSchema),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Severity {
    /// OGRE accepts the text, but may not do what it seems to say.
    Warning,
    /// OGRE rejects the text, loses it or crashes on it.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

impl std::str::FromStr for Severity {
    type Err = UnknownName;

    fn from_str(word: &str) -> Result<Self, UnknownName> {
        let known = [Self::Warning, Self::Error].into_iter().find(|it| it.to_string() == word);
        known.ok_or_else(|| UnknownName::new(word, "`warning` or `error`"))
    }
}

/// One fault, with its place, the other places involved, and what to do about it.
///
/// It holds its sources, so it can be rendered on its own. It displays in [`Style::Plain`].
///
/// ```
/// use ogre_script::{Diagnostic, diagnostic::Style};
///
/// let source = ogre_script::Source::new("horn.sound", "volume 11");
/// let fault = Diagnostic::warning("too-loud", source.span(7..9).unwrap(), "10 is the most");
/// assert_eq!(fault.render(Style::Short), "horn.sound:1:8: warning[too-loud]: 10 is the most");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    code: &'static str,
    severity: Severity,
    span: Span,
    message: String,
    help: Option<Cow<'static, str>>,
    related: Vec<Related>,
    fix: Option<Fix>,
    /// Text in which other diagnostics are mere consequences of this one.
    explains: Option<Span>,
    /// Whether the text is fine unless it has such consequences.
    latent: bool,
    /// Where the faulty value was set, if not at `span`.
    cause: Option<Span>,
    /// For a name that leads to nothing usable, the header or the file of each user, and the name.
    users: Vec<(Span, SmolStr)>,
}

impl Diagnostic {
    /// An error with a code of the caller's own, for use in a [`Translator`](crate::Translator).
    pub fn error(code: &'static str, span: Span, message: impl Into<String>) -> Self {
        Self::new(Code { name: code, severity: Severity::Error }, span, message)
    }

    /// A warning with a code of the caller's own.
    pub fn warning(code: &'static str, span: Span, message: impl Into<String>) -> Self {
        Self::new(Code { name: code, severity: Severity::Warning }, span, message)
    }

    pub(crate) fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            code: code.name,
            severity: code.severity,
            span,
            message: message.into(),
            help: None,
            related: Vec::new(),
            fix: None,
            explains: None,
            latent: false,
            cause: None,
            users: Vec::new(),
        }))
    }

    /// The error for what does not fit in the memory. `left_out` says what is lost.
    pub(crate) fn out_of_memory(span: Span, limits: &Limits, left_out: &str) -> Self {
        let message = format!("this takes the group past its {} bytes of memory", limits.memory);
        let help =
            format!("{left_out}; compile less at once, or raise the option `limit memory=BYTES`");
        Self::new(code::LIMIT_EXCEEDED, span, message).with_help(help)
    }

    /// Adds advice on what to write.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<Cow<'static, str>>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Adds another place that is involved.
    #[must_use]
    pub fn with_related(mut self, span: Span, message: impl Into<Cow<'static, str>>) -> Self {
        self.relate(span, message);
        self
    }

    /// The same fault at the places that `origin` gives for its own. It has no fix.
    #[cfg(feature = "pack")]
    pub(crate) fn moved(&self, origin: impl Fn(&Span) -> Span) -> Self {
        let mut moved = self.clone();
        let Details { span, related, fix, explains, cause, users, .. } = &mut *moved.0;
        let related = related.iter_mut().map(|related| &mut related.span);
        let users = users.iter_mut().map(|(user, _)| user);
        for place in [span].into_iter().chain(related).chain(users).chain(explains).chain(cause) {
            *place = origin(place);
        }
        *fix = None;
        moved
    }

    pub(crate) fn into_warning(mut self) -> Self {
        self.0.severity = Severity::Warning;
        self
    }

    pub(crate) fn into_error(mut self) -> Self {
        self.0.severity = Severity::Error;
        self
    }

    pub(crate) fn set_help(&mut self, help: String) {
        self.0.help = Some(help.into());
    }

    /// Rewrites the message and the help.
    #[cfg(feature = "cli")]
    pub(crate) fn reword(&mut self, reword: impl Fn(&str) -> Option<String>) {
        self.0.message = reword(&self.0.message).unwrap_or(std::mem::take(&mut self.0.message));
        self.0.help = self.help().and_then(&reword).map(Cow::from).or(self.0.help.take());
    }

    pub(crate) fn set_fix(&mut self, fix: Option<Fix>) {
        self.0.fix = fix;
    }

    /// Offers a way to mend it, which [`Compiler::revise`](crate::Compiler::revise) can make.
    #[must_use]
    pub fn with_fix(mut self, fix: impl Into<Option<Fix>>) -> Self {
        self.set_fix(fix.into());
        self
    }

    /// Adds a fix that guesses at what was meant.
    pub(crate) fn guessing(self, edit: impl Into<Option<Edit>>) -> Self {
        self.with_fix(edit.into().map(|edit| Fix::guess([edit])))
    }

    /// Adds help and, if that names the word that was meant, a fix.
    pub(crate) fn advising(self, advice: impl Into<Advice>) -> Self {
        let advice = advice.into();
        let fix = advice.fix_within(self.span());
        self.with_help(advice.help).with_fix(fix)
    }

    pub(crate) fn relate(&mut self, span: Span, message: impl Into<Cow<'static, str>>) {
        self.0.related.push(Related { span, message: message.into() });
    }

    /// Marks this as the cause of whatever else is reported within `region`.
    pub(crate) fn explaining(mut self, region: Span) -> Self {
        self.0.explains = Some(region);
        self
    }

    pub(crate) fn explains_others(&self) -> bool {
        self.0.explains.is_some()
    }

    pub(crate) fn explaining_its_text(self) -> Self {
        let region = self.span().clone();
        self.explaining(region)
    }

    /// Drops this diagnostic unless it turns out to explain an error.
    pub(crate) fn latent_if(mut self, latent: bool) -> Self {
        self.0.latent = latent;
        self
    }

    /// Makes this a consequence of whatever explains the text at `span`.
    pub(crate) fn following_from(mut self, span: Option<Span>) -> Self {
        self.0.cause = span;
        self
    }

    pub(crate) fn with_optional_help(mut self, help: Option<impl Into<Cow<'static, str>>>) -> Self {
        self.0.help = help.map(Into::into);
        self
    }

    /// Notes the `set` that supplied the faulty value. Each such place is a fault of its own.
    pub(crate) fn caused_at(mut self, span: Span, message: impl Into<Cow<'static, str>>) -> Self {
        self.0.cause = Some(span.clone());
        self.with_related(span, message)
    }

    /// What diagnostics are sorted by.
    pub(crate) fn place(&self) -> (&Label, u32, &str) {
        (self.span().source().label(), self.span().start, self.code())
    }

    /// About how many bytes of memory it takes, with its entry in a sink.
    pub(crate) fn footprint(&self) -> usize {
        let edits = self.fixes().iter().flat_map(Fix::edits).map(|edit| edit.text().len());
        let texts = self.0.message.capacity() + self.help().map_or(0, str::len);
        let texts = texts + edits.sum::<usize>();
        2 * size_of::<Details>()
            + texts
            + self.0.related.iter().map(Related::footprint).sum::<usize>()
    }

    fn compare_places(&self, other: &Self) -> Ordering {
        if self.span().source().id() == other.span().source().id() {
            return (self.span().start, self.code()).cmp(&(other.span().start, other.code()));
        }
        self.place().cmp(&other.place())
    }

    /// The first name in the message, which is the one that it is about.
    #[cfg(feature = "project")]
    pub(crate) fn first_quoted(&self) -> Option<&str> {
        self.message().split('`').nth(1)
    }

    pub(crate) fn users(&self) -> &[(Span, SmolStr)] {
        &self.0.users
    }

    pub(crate) fn add_user(&mut self, user: Span, name: &str) {
        self.0.users.push((user, name.into()));
    }

    pub(crate) fn is_among(&self, codes: &[Code]) -> bool {
        codes.iter().any(|code| code.name == self.code())
    }

    pub(crate) fn cause(&self) -> Option<&Span> {
        self.0.cause.as_ref()
    }

    /// Its place, and that of the `set` which gave the faulty value.
    pub(crate) fn span_and_cause(&self) -> impl Iterator<Item = &Span> {
        std::iter::once(self.span()).chain(self.cause())
    }

    /// Whether a word from a list of codes stands for it. `warnings` stands for every warning.
    pub(crate) fn answers_to(&self, code: &str) -> bool {
        code == self.code() || (code == EVERY_WARNING && !self.is_error())
    }

    /// The stable code, such as `undefined-variable`. `docs/diagnostics.md` lists them all.
    pub fn code(&self) -> &'static str {
        self.0.code
    }

    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// Whether the severity is [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.severity() == Severity::Error
    }

    /// The faulty text. For a file that could not be read, an empty source of that name.
    pub fn span(&self) -> &Span {
        &self.0.span
    }

    /// What is wrong. The wording may change between releases.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to write instead.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The other places involved.
    pub fn related(&self) -> &[Related] {
        &self.0.related
    }

    /// The ways to mend it that are known, best first.
    pub fn fixes(&self) -> &[Fix] {
        self.0.fix.as_slice()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Style::Plain))
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Style::Short))
    }
}

impl std::error::Error for Diagnostic {}

/// A second place in a [`Diagnostic`], such as an earlier definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    span: Span,
    message: Cow<'static, str>,
}

impl Related {
    fn footprint(&self) -> usize {
        2 * size_of::<Self>() + self.message.len()
    }

    /// The place.
    pub fn span(&self) -> &Span {
        &self.span
    }

    /// The part that it plays.
    pub fn message(&self) -> &str {
        &self.message
    }
}

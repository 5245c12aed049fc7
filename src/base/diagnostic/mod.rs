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
pub(crate) use condense::limit_per_file;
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

/// The special code that matches every warning.
pub(crate) const EVERY_WARNING: &str = "warnings";

/// The message of a related place at which the same problem occurs again.
pub(crate) const ALSO_USED: &str = "also used here";

/// Returns every code that this crate's diagnostics can have.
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
    /// OGRE accepts the text, but may not do what the author expects.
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
        let known =
            [Self::Warning, Self::Error].into_iter().find(|severity| severity.to_string() == word);
        known.ok_or_else(|| UnknownName::new(word, "`warning` or `error`"))
    }
}

/// An error or warning, with its location, any related locations, and advice on how to fix it.
///
/// A diagnostic keeps its sources alive, so it can be rendered on its own. Its `Display`
/// implementation uses [`Style::Plain`].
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
    /// A region of text in which any other diagnostic is only a consequence of this one.
    explains: Option<Span>,
    /// Whether to drop this diagnostic unless one of its consequences is an error.
    latent: bool,
    /// The place where the bad value was set, if that is not `span`.
    cause: Option<Span>,
    /// The users of a name that refers to nothing usable. Each entry holds the user's header or
    /// file, and the name.
    users: Vec<(Span, SmolStr)>,
}

impl Diagnostic {
    /// Creates an error with a custom code, for use in a [`Translator`](crate::Translator).
    pub fn error(code: &'static str, span: Span, message: impl Into<String>) -> Self {
        Self::new(Code { name: code, severity: Severity::Error }, span, message)
    }

    /// Creates a warning with a custom code.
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

    /// Creates the error for input that exceeds the memory limit. `left_out` tells the user what is
    /// skipped as a result.
    pub(crate) fn out_of_memory(span: Span, limits: &Limits, left_out: &str) -> Self {
        let message =
            format!("this makes the group exceed its memory limit of {} bytes", limits.memory);
        let help = format!(
            "{left_out}; compile fewer files at once, or raise the option `limit memory=BYTES`"
        );
        Self::new(code::LIMIT_EXCEEDED, span, message).with_help(help)
    }

    /// Sets the help text, which tells the author what to write instead.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<Cow<'static, str>>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Adds a related location, with a message that says how it is involved.
    #[must_use]
    pub fn with_related(mut self, span: Span, message: impl Into<Cow<'static, str>>) -> Self {
        self.relate(span, message);
        self
    }

    /// Returns a copy in which every span has been mapped through `origin`. The copy has no fix.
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

    /// Passes the message and the help to `reword`, and replaces each for which it returns new
    /// text.
    #[cfg(feature = "cli")]
    pub(crate) fn reword(&mut self, reword: impl Fn(&str) -> Option<String>) {
        self.0.message = reword(&self.0.message).unwrap_or(std::mem::take(&mut self.0.message));
        self.0.help = self.help().and_then(&reword).map(Cow::from).or(self.0.help.take());
    }

    pub(crate) fn set_fix(&mut self, fix: Option<Fix>) {
        self.0.fix = fix;
    }

    /// Attaches a fix, which [`Compiler::revise`](crate::Compiler::revise) can apply.
    #[must_use]
    pub fn with_fix(mut self, fix: impl Into<Option<Fix>>) -> Self {
        self.set_fix(fix.into());
        self
    }

    /// Attaches `edit` as a fix that is only a guess at what the author meant.
    pub(crate) fn with_unsafe_fix(self, edit: impl Into<Option<Edit>>) -> Self {
        self.with_fix(edit.into().map(|edit| Fix::guess([edit])))
    }

    /// Sets the help text from `advice`, and attaches a fix if the advice has a correction.
    pub(crate) fn with_advice(self, advice: impl Into<Advice>) -> Self {
        let advice = advice.into();
        let fix = advice.fix_within(self.span());
        self.with_help(advice.help).with_fix(fix)
    }

    pub(crate) fn relate(&mut self, span: Span, message: impl Into<Cow<'static, str>>) {
        self.0.related.push(Related { span, message: message.into() });
    }

    /// Marks this diagnostic as the cause of any other that is reported within `region`.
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

    /// If `latent` is true, the diagnostic is later dropped unless it turns out to explain an
    /// error.
    pub(crate) fn latent_if(mut self, latent: bool) -> Self {
        self.0.latent = latent;
        self
    }

    /// Marks this diagnostic as a consequence of any diagnostic that explains the text at `span`.
    pub(crate) fn following_from(mut self, span: Option<Span>) -> Self {
        self.0.cause = span;
        self
    }

    pub(crate) fn with_optional_help(mut self, help: Option<impl Into<Cow<'static, str>>>) -> Self {
        self.0.help = help.map(Into::into);
        self
    }

    /// Records the `set` statement that supplied the bad value. Diagnostics at the same span count
    /// as separate problems if their causes differ.
    pub(crate) fn caused_at(mut self, span: Span, message: impl Into<Cow<'static, str>>) -> Self {
        self.0.cause = Some(span.clone());
        self.with_related(span, message)
    }

    /// Returns the key by which diagnostics are sorted: file, offset and code.
    pub(crate) fn place(&self) -> (&Label, u32, &str) {
        (self.span().source().label(), self.span().start, self.code())
    }

    /// Estimates the bytes of memory that the diagnostic uses, including its entry in a sink.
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

    /// Returns the first name in backticks in the message, which is the subject of the diagnostic.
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

    /// Returns the primary span, followed by the span of the `set` that supplied the bad value, if
    /// any.
    pub(crate) fn span_and_cause(&self) -> impl Iterator<Item = &Span> {
        std::iter::once(self.span()).chain(self.cause())
    }

    /// Returns `true` if `code` matches this diagnostic. The code `warnings` matches every warning.
    pub(crate) fn matches_code(&self, code: &str) -> bool {
        code == self.code() || (code == EVERY_WARNING && !self.is_error())
    }

    /// Returns the stable code, such as `undefined-variable`. `docs/diagnostics.md` lists them all.
    pub fn code(&self) -> &'static str {
        self.0.code
    }

    /// Returns whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// Returns `true` if the severity is [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.severity() == Severity::Error
    }

    /// Returns the location of the problem. If a file could not be read, the span is in an empty
    /// source that has the file's name.
    pub fn span(&self) -> &Span {
        &self.0.span
    }

    /// Returns the description of the problem. The wording may change between releases.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Returns advice on what to write instead, if there is any.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Returns the other locations that are involved.
    pub fn related(&self) -> &[Related] {
        &self.0.related
    }

    /// Returns the known fixes, best first.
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

/// A secondary location in a [`Diagnostic`], such as an earlier definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    span: Span,
    message: Cow<'static, str>,
}

impl Related {
    fn footprint(&self) -> usize {
        2 * size_of::<Self>() + self.message.len()
    }

    /// Returns the location.
    pub fn span(&self) -> &Span {
        &self.span
    }

    /// Returns the message that says how this location is involved.
    pub fn message(&self) -> &str {
        &self.message
    }
}

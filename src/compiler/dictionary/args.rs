//! The values of one statement, and the methods with which a row reads them.

use super::naming::{Link, Naming};
use super::rewrite::Rewrite;
use super::shape::Shape;
use crate::base::diagnostic::code::{self, Code};
use crate::base::dialect::Dialects;
use crate::base::limits::MAX_LIST_LENGTH;
use crate::{Dialect, Span};

/// How much is skipped after a row fails to read a statement. The error is already reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Property,
    /// OGRE also skips the rest of the enclosing object.
    Object,
}

pub type Step<T = ()> = Result<T, Stop>;

/// What OGRE does when a statement has the wrong number of values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WrongCount {
    EndsLine,
    EndsBlock,
    /// Too few values end the block, and OGRE does not notice extra values.
    IgnoresSurplus,
}

/// The number of input and output texture channels of a compositor node.
#[derive(Clone, Copy)]
pub(crate) struct ChannelCounts {
    pub(crate) inputs: usize,
    pub(crate) outputs: usize,
}

/// A diagnostic's message and its help. If there is no help, the row's usage is shown instead.
pub(crate) type Description = (String, Option<String>);

/// Receives the diagnostics and the lookups of a row while it reads a statement. Both the
/// translator and `Properties::set` provide a host.
pub(crate) trait Host {
    /// Reports a problem. `at` is the index of the offending value, and `describe` is called only
    /// if the diagnostic is shown.
    fn report(&mut self, code: Code, at: Option<usize>, describe: &dyn Fn() -> Description);

    /// Attaches a fix to the diagnostic that was just reported. `rewrites` is called only if that
    /// diagnostic is shown.
    fn offer_fix(&mut self, _is_safe: bool, _rewrites: &dyn Fn() -> Vec<Rewrite>) {}

    /// Turns `name`, the value at `index`, into a reference to a resource.
    fn link(&mut self, _naming: Naming, _index: usize, name: &str) -> Link {
        Link::from(name)
    }

    fn exists(&mut self, _naming: Naming, _name: &str) -> bool {
        true
    }

    /// Returns the location in the script of the value at `index`.
    fn span_of(&self, _index: usize) -> Option<Span> {
        None
    }

    /// Returns the channel counts of the node with this name, or `None` if it is not defined yet.
    fn channels_of(&mut self, _node: &str) -> Option<ChannelCounts> {
        None
    }

    /// Returns whether the memory budget has room for `count` more names of `length` bytes each.
    fn has_room_for_names(&mut self, _count: usize, _length: usize) -> bool {
        true
    }
}

pub struct Args<'a> {
    pub(super) keyword: &'static str,
    pub(super) words: &'a [&'a str],
    pub(super) next: usize,
    /// The script's dialect. It is `None` in `Properties::set`, which has no quirks and accepts the
    /// words of every dialect.
    dialect: Option<Dialect>,
    pub(super) loose: bool,
    naming: Option<Naming>,
    pub(super) wrong_count: WrongCount,
    has_misread: bool,
    pub(super) host: &'a mut dyn Host,
}

impl<'a> Args<'a> {
    pub(super) fn new(
        keyword: &'static str,
        is_loose: bool,
        naming: Option<Naming>,
        wrong_count: WrongCount,
        words: &'a [&'a str],
        dialect: Option<Dialect>,
        host: &'a mut dyn Host,
    ) -> Self {
        let loose = is_loose && dialect.is_some();
        Self {
            keyword,
            words,
            next: 0,
            dialect,
            loose,
            naming,
            wrong_count,
            has_misread: false,
            host,
        }
    }

    /// Returns the same statement with different words. This is for values that OGRE joins and then
    /// splits again.
    pub(crate) fn with_words<'b>(&'b mut self, words: &'b [&'b str]) -> Args<'b> {
        Args {
            keyword: self.keyword,
            words,
            next: 0,
            dialect: self.dialect,
            loose: self.loose,
            naming: self.naming,
            wrong_count: self.wrong_count,
            has_misread: self.has_misread,
            host: self.host,
        }
    }

    pub(crate) fn keyword(&self) -> &'static str {
        self.keyword
    }

    /// Returns whether the statement comes from a script rather than from `Properties::set`. Only
    /// scripts get OGRE's quirks and side effects.
    pub(crate) fn in_script(&self) -> bool {
        self.dialect.is_some()
    }

    /// Returns whether the statement comes from a script whose dialect has the quirk.
    pub(crate) fn has(&self, quirk: fn(Dialect) -> bool) -> bool {
        self.dialect.is_some_and(quirk)
    }

    /// Returns whether the bad arguments that OGRE 1.10 ignores are errors here.
    pub(crate) fn is_strict(&self) -> bool {
        self.dialect.is_none_or(Dialect::checks_arguments_strictly)
    }

    /// Returns whether a word that exists only in `dialects` is allowed here.
    pub(crate) fn allows(&self, dialects: Dialects) -> bool {
        self.dialect.is_none_or(|dialect| dialects.contains(dialect))
    }

    pub(crate) fn is_loose(&self) -> bool {
        self.loose
    }

    pub(super) fn is_first_misreading(&mut self) -> bool {
        !std::mem::replace(&mut self.has_misread, true)
    }

    pub(crate) fn words(&self) -> &'a [&'a str] {
        self.words
    }

    pub(crate) fn len(&self) -> usize {
        self.words.len()
    }

    pub(crate) fn position(&self) -> usize {
        self.next
    }

    pub(crate) fn seek(&mut self, position: usize) {
        self.next = position;
    }

    pub(crate) fn rest(&self) -> &'a [&'a str] {
        self.words.get(self.next..).unwrap_or_default()
    }

    pub(crate) fn peek(&self) -> Option<&'a str> {
        self.words.get(self.next).copied()
    }

    /// Consumes the next value if it is `word`, and returns whether it was.
    pub(crate) fn accept(&mut self, word: &str) -> bool {
        let found = self.peek() == Some(word);
        self.next += usize::from(found);
        found
    }

    pub(crate) fn word(&mut self, expected: &Shape) -> Step<&'a str> {
        let Some(word) = self.peek() else { return Err(self.missing(expected)) };
        self.next += 1;
        Ok(word)
    }

    /// Reads one of the words in `names`, and returns the entry of `values` at the same index.
    pub(crate) fn named<V: Copy>(
        &mut self,
        names: &'static [&'static str],
        values: &[V],
    ) -> Step<V> {
        let word = self.word(&Shape::Words(names))?;
        names
            .iter()
            .zip(values)
            .find_map(|(name, value)| (*name == word).then_some(*value))
            .ok_or_else(|| self.invalid(&Shape::Words(names)))
    }

    pub(crate) fn at_most(&mut self, count: usize) -> Step {
        if self.len() > count { Err(self.too_many(count)) } else { Ok(()) }
    }

    /// Like [`Self::at_most`], but only warns if OGRE does not notice extra values for this row.
    pub(crate) fn check_surplus(&mut self, count: usize) -> Step {
        if self.len() > count { self.report_surplus(count) } else { Ok(()) }
    }

    /// Fails unless the number of values is one of `counts`, which must be in ascending order.
    pub(crate) fn count_in(&mut self, counts: &[usize]) -> Step {
        self.at_most(counts[counts.len() - 1])?;
        if counts.contains(&self.len()) {
            return Ok(());
        }
        let (subject, found) = (self.subject(), self.len());
        let counts = || counts.iter().map(usize::to_string).collect::<Vec<_>>().join(" or ");
        self.error(code::MISSING_VALUE, None, &|| {
            (format!("{subject} takes {} values, not {found}", counts()), None)
        });
        Err(self.stop_for_miscount())
    }

    /// Fails if a list of this length would exceed the limit.
    pub(crate) fn check_list_length(&mut self, length: usize) -> Step {
        self.check_list_length_within(length, MAX_LIST_LENGTH)
    }

    /// Fails unless the limits leave room for a list of `count` names derived from `name`.
    pub(crate) fn check_room_for_names(&mut self, name: &str, count: usize) -> Step {
        self.check_list_length(count)?;
        if self.host.has_room_for_names(count, name.len()) { Ok(()) } else { Err(Stop::Object) }
    }

    pub(crate) fn check_list_length_within(&mut self, length: usize, limit: usize) -> Step {
        if length <= limit {
            return Ok(());
        }
        let subject = self.subject();
        let describe = || {
            (
                format!("{subject} makes a list of more than {limit} entries"),
                Some("the rest of this object is skipped".to_owned()),
            )
        };
        self.host.report(code::LIMIT_EXCEEDED, None, &describe);
        Err(Stop::Object)
    }

    /// Reads the next value as a reference to the kind of resource that the row declares.
    pub(crate) fn link(&mut self) -> Step<Link> {
        let name = self.word(&Shape::NAME)?;
        Ok(self.link_to(self.next - 1, name))
    }

    pub(crate) fn link_to(&mut self, index: usize, name: &str) -> Link {
        match self.naming {
            Some(naming) => self.host.link(naming, index, name),
            None => Link::from(name),
        }
    }

    /// Reads the next value as a name that has a meaning only within its own definition.
    pub(crate) fn local_name(&mut self) -> Step<Link> {
        let name = self.word(&Shape::NAME)?.into();
        Ok(Link { name, span: self.host.span_of(self.next - 1) })
    }

    pub(crate) fn channels_of(&mut self, node: &str) -> Option<ChannelCounts> {
        self.host.channels_of(node)
    }

    /// Reads the next value as a reference, and fails if nothing has that name yet. OGRE drops such
    /// a reference.
    pub(crate) fn existing_link(&mut self) -> Step<Link> {
        let link = self.link()?;
        if self.naming.is_none_or(|naming| self.host.exists(naming, &link)) {
            Ok(link)
        } else {
            Err(Stop::Property)
        }
    }
}

impl std::fmt::Debug for Args<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Args").field(&self.keyword).field(&self.words).finish()
    }
}

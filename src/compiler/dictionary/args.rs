//! The values of one statement, as a row's function reads them.

use super::naming::{Link, Naming};
use super::rewrite::Rewrite;
use super::shape::Shape;
use crate::base::diagnostic::code::{self, Code};
use crate::base::dialect::Dialects;
use crate::base::limits::LONGEST_LIST;
use crate::{Dialect, Span};

/// Why a row gave up. The fault has been reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Property,
    /// OGRE skips the rest of the enclosing object too.
    Object,
}

pub type Step<T = ()> = Result<T, Stop>;

/// What OGRE does about a wrong number of values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WrongCount {
    EndsLine,
    EndsBlock,
    /// Too few end the block, and too many are not noticed.
    IgnoresSurplus,
}

/// How many texture channels a compositor node has.
#[derive(Clone, Copy)]
pub(crate) struct ChannelCounts {
    pub(crate) inputs: usize,
    pub(crate) outputs: usize,
}

/// A message, and help. Without help, the row's usage is shown.
pub(crate) type Description = (String, Option<String>);

/// Where a row's findings go: the translator, or `set`.
pub(crate) trait Host {
    /// `at` is the index of the value at fault. `describe` is called only if the fault is shown.
    fn report(&mut self, code: Code, at: Option<usize>, describe: &dyn Fn() -> Description);

    /// Gives the fault that was just reported a fix. `rewrites` is called only if that is shown.
    fn offer(&mut self, _is_safe: bool, _rewrites: &dyn Fn() -> Vec<Rewrite>) {}

    /// The name at `index`, as a reference to a resource.
    fn link(&mut self, _naming: Naming, _index: usize, name: &str) -> Link {
        Link::from(name)
    }

    fn exists(&mut self, _naming: Naming, _name: &str) -> bool {
        true
    }

    /// Where the value at `index` is written.
    fn span_of(&self, _index: usize) -> Option<Span> {
        None
    }

    /// `None` unless a node of this name has been defined by now.
    fn channels_of(&mut self, _node: &str) -> Option<ChannelCounts> {
        None
    }

    /// Whether the memory allows for so many more names of this length.
    fn has_room_for_names(&mut self, _count: usize, _length: usize) -> bool {
        true
    }
}

pub struct Args<'a> {
    pub(super) keyword: &'static str,
    pub(super) words: &'a [&'a str],
    pub(super) next: usize,
    /// `None` in `set`, which has no quirks and takes every dialect's words.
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

    /// The same statement with other words, for when OGRE joins and splits them again.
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

    /// Whether this is a script, which gets OGRE's quirks and side effects.
    pub(crate) fn in_script(&self) -> bool {
        self.dialect.is_some()
    }

    /// Whether this is a script in a dialect that has the quirk.
    pub(crate) fn has(&self, quirk: fn(Dialect) -> bool) -> bool {
        self.dialect.is_some_and(quirk)
    }

    /// Whether arguments that 1.10 passes over are errors.
    pub(crate) fn is_strict(&self) -> bool {
        self.dialect.is_none_or(Dialect::checks_arguments_strictly)
    }

    /// Whether a word that only some dialects have is allowed.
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

    /// Takes the next value if it is `word`.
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

    /// The one of `values` that the next word names.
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

    /// Like [`Self::at_most`], unless the row is one whose surplus OGRE does not notice.
    pub(crate) fn limit_to(&mut self, count: usize) -> Step {
        if self.len() > count { self.surplus_after(count) } else { Ok(()) }
    }

    /// Fails unless the number of values is one of `counts`, which ascend.
    pub(crate) fn count_in(&mut self, counts: &[usize]) -> Step {
        self.at_most(counts[counts.len() - 1])?;
        if counts.contains(&self.len()) {
            return Ok(());
        }
        let (keyword, found) = (self.keyword, self.len());
        let counts = || counts.iter().map(usize::to_string).collect::<Vec<_>>().join(" or ");
        self.error(code::MISSING_VALUE, None, &|| {
            (format!("`{keyword}` takes {} values, not {found}", counts()), None)
        });
        Err(self.after_miscount())
    }

    /// Fails if a list of this length is past the limit.
    pub(crate) fn list_of(&mut self, length: usize) -> Step {
        self.list_within(length, LONGEST_LIST)
    }

    /// Fails unless there is room for a list of `count` names that are made from `name`.
    pub(crate) fn names_made_from(&mut self, name: &str, count: usize) -> Step {
        self.list_of(count)?;
        if self.host.has_room_for_names(count, name.len()) { Ok(()) } else { Err(Stop::Object) }
    }

    pub(crate) fn list_within(&mut self, length: usize, limit: usize) -> Step {
        if length <= limit {
            return Ok(());
        }
        let keyword = self.keyword;
        let describe = || {
            (
                format!("`{keyword}` makes a list of more than {limit} entries"),
                Some("the rest of this object is skipped".to_owned()),
            )
        };
        self.host.report(code::LIMIT_EXCEEDED, None, &describe);
        Err(Stop::Object)
    }

    /// The next value as a reference to the kind of resource that the row names.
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

    /// The next value as the name of something that only its own definition knows.
    pub(crate) fn local_name(&mut self) -> Step<Link> {
        let name = self.word(&Shape::NAME)?.into();
        Ok(Link { name, span: self.host.span_of(self.next - 1) })
    }

    pub(crate) fn channels_of(&mut self, node: &str) -> Option<ChannelCounts> {
        self.host.channels_of(node)
    }

    /// The only value as a reference, which OGRE drops if there is nothing of that name yet.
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

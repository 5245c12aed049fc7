//! Suggestions among a project's own names, of which there can be any number.

use std::cmp::Ordering;

use smallvec::SmallVec;
use smol_str::SmolStr;

use super::{Advice, suggest};

/// How many names on each side of a word's place in an order are compared with it.
const REACH: usize = 32;

/// So many names are all compared, and need no order.
const FEW: usize = 512;

/// Names, sorted so that those which are spelt like a word are found without reading them all.
///
/// A slip leaves a long start or a long end of a name intact. So the name that was meant is near
/// the word in alphabetical order, or in the order of the names read backwards.
#[derive(Default)]
pub(crate) struct NameIndex {
    forwards: Vec<SmolStr>,
    backwards: Vec<SmolStr>,
}

impl NameIndex {
    fn new(mut forwards: Vec<SmolStr>) -> Self {
        if forwards.len() <= FEW {
            return Self { forwards, backwards: Vec::new() };
        }
        // Keys that are made once compare far faster than names that are lowered each time.
        forwards.sort_by_cached_key(|name| (lower_case(name).collect::<SortKey>(), name.clone()));
        forwards.dedup();
        let mut backwards = forwards.clone();
        backwards.sort_by_cached_key(|name| lower_case(name).rev().collect::<SortKey>());
        Self { forwards, backwards }
    }

    /// The names that are worth comparing with `word`.
    pub(crate) fn near<'a>(&'a self, word: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let around = |names: &'a [SmolStr], order: fn(&str, &str) -> Ordering| {
            let place = names.partition_point(|name| order(name, word).is_lt());
            &names[place.saturating_sub(REACH)..names.len().min(place + REACH)]
        };
        let (by_start, by_end) = if self.backwards.is_empty() {
            (&self.forwards[..], &[][..])
        } else {
            (around(&self.forwards, compare_forwards), around(&self.backwards, compare_backwards))
        };
        by_start.iter().chain(by_end).map(SmolStr::as_str)
    }

    pub(crate) fn did_you_mean(&self, word: &str) -> Option<Advice> {
        suggest::did_you_mean(word, self.near(word))
    }
}

impl<'a> FromIterator<&'a str> for NameIndex {
    fn from_iter<I: IntoIterator<Item = &'a str>>(names: I) -> Self {
        Self::new(names.into_iter().map(SmolStr::new).collect())
    }
}

type SortKey = SmallVec<[u8; 32]>;

fn lower_case(name: &str) -> impl DoubleEndedIterator<Item = u8> {
    name.bytes().map(|byte| byte.to_ascii_lowercase())
}

fn compare_forwards(a: &str, b: &str) -> Ordering {
    lower_case(a).cmp(lower_case(b))
}

/// Compares from the last letter to the first, whatever their case.
pub(crate) fn compare_backwards(a: &str, b: &str) -> Ordering {
    lower_case(a).rev().cmp(lower_case(b).rev())
}

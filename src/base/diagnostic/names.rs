//! Spelling suggestions from a project's own names, which can be too many to compare one by one.

use std::cmp::Ordering;

use smallvec::SmallVec;
use smol_str::SmolStr;

use super::{Advice, suggest};

/// The number of names to compare on each side of the word's position in a sorted list.
const NEIGHBOURS_COMPARED: usize = 32;

/// A list of up to this many names is not sorted, because every name in it is compared.
const MAX_UNSORTED_NAMES: usize = 512;

/// An index that finds the names that are spelt like a word, without scanning all of them.
///
/// A typo leaves a long prefix or a long suffix of a name intact. The intended name is therefore
/// close to the word either in alphabetical order, or when the names are sorted from their last
/// letter to their first.
#[derive(Default)]
pub(crate) struct NameIndex {
    forwards: Vec<SmolStr>,
    backwards: Vec<SmolStr>,
}

impl NameIndex {
    fn new(mut forwards: Vec<SmolStr>) -> Self {
        if forwards.len() <= MAX_UNSORTED_NAMES {
            return Self { forwards, backwards: Vec::new() };
        }
        // Cached keys are much faster than converting to lower case in every comparison.
        forwards.sort_by_cached_key(|name| (lower_case(name).collect::<SortKey>(), name.clone()));
        forwards.dedup();
        let mut backwards = forwards.clone();
        backwards.sort_by_cached_key(|name| lower_case(name).rev().collect::<SortKey>());
        Self { forwards, backwards }
    }

    /// Returns the names that are worth comparing with `word`.
    pub(crate) fn near<'a>(&'a self, word: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let around = |names: &'a [SmolStr], order: fn(&str, &str) -> Ordering| {
            let place = names.partition_point(|name| order(name, word).is_lt());
            &names[place.saturating_sub(NEIGHBOURS_COMPARED)
                ..names.len().min(place + NEIGHBOURS_COMPARED)]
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

/// Compares two names from the last byte to the first, ignoring ASCII case.
pub(crate) fn compare_backwards(a: &str, b: &str) -> Ordering {
    lower_case(a).rev().cmp(lower_case(b).rev())
}

//! Decides which of an object's children overrides which child of its base. Children are paired by
//! name, by wildcard, and then by position.

use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

use super::merge::{Merger, TooLarge};
use super::tree::{Child, MAX_LINEAR_SEARCH, ObjectNode};
use crate::base::diagnostic::{Edit, Quoted, code};
use crate::base::text::wildcard_match;

/// For each child of the base, the index of the child that overrides it.
type Partners = SmallVec<[Option<usize>; 4]>;

pub(super) struct Pairing {
    pub(super) partners: Partners,
    /// The number of copies that replaced each wildcard.
    pub(super) copies: SmallVec<[usize; 2]>,
}

/// The children that have no partner by name. Each entry holds the child's index, and the index of
/// the first base child that it may be paired with by position.
type Unpaired = SmallVec<[(usize, usize); 4]>;

impl Merger {
    /// Pairs `children` with `bases`, which are the child objects of the base. Each wildcard in
    /// `children` is replaced by one copy for each match.
    pub(super) fn pair<'f>(
        &mut self,
        bases: &[ObjectNode<'f>],
        children: &mut Vec<Child<'f>>,
    ) -> Result<Pairing, TooLarge> {
        let mut partners: Partners = smallvec![None; bases.len()];
        let mut copies = SmallVec::new();
        let unpaired = self.pair_by_name(bases, children, &mut partners, &mut copies)?;
        if unpaired.is_empty() {
            return Ok(Pairing { partners, copies });
        }
        let named_too = self.dialect.pairs_named_by_position();
        let is_named = |index: usize| {
            children[index].as_object().is_some_and(|child| !child.name().is_empty())
        };
        if self.dialect.warns_of_pairing() && unpaired.iter().any(|&(index, _)| is_named(index)) {
            let mut in_1_10 = partners.clone();
            self.pair_by_position(bases, children, &unpaired, true, &mut in_1_10)?;
            for ((base, by_name), by_position) in bases.iter().zip(&partners).zip(in_1_10) {
                if let Some(child) = by_position
                    .filter(|&index| by_name.is_none() && is_named(index))
                    .and_then(|index| children[index].as_object())
                {
                    self.report_dialects_differ(child, base);
                }
            }
        }
        self.pair_by_position(bases, children, &unpaired, named_too, &mut partners)?;
        Ok(Pairing { partners, copies })
    }

    fn pair_by_name<'f>(
        &mut self,
        bases: &[ObjectNode<'f>],
        children: &mut Vec<Child<'f>>,
        partners: &mut Partners,
        copies: &mut SmallVec<[usize; 2]>,
    ) -> Result<Unpaired, TooLarge> {
        let key = |object: &ObjectNode<'f>| (object.name(), object.written.class());
        let by_key: Option<HashMap<_, _>> = (bases.len() > MAX_LINEAR_SEARCH)
            .then(|| bases.iter().enumerate().rev().map(|(at, base)| (key(base), at)).collect());
        let (mut unpaired, mut furthest, mut index) = (Unpaired::new(), 0, 0);
        while index < children.len() {
            let Some(child) = children[index].as_object() else {
                index += 1;
                continue;
            };
            let name = child.name();
            if name.bytes().any(|byte| byte == b'*') {
                let count =
                    self.expand_wildcard(bases, children, index, partners, &mut furthest)?;
                copies.push(count);
                index += count;
                continue;
            }
            let found = match &by_key {
                _ if name.is_empty() => None,
                Some(by_key) => by_key.get(&key(child)).copied(),
                None => bases.iter().position(|base| {
                    base.written.has_class_of(child.written) && base.name() == name
                }),
            };
            match found.map(|at| (at, partners[at])) {
                Some((at, None)) => (partners[at], furthest) = (Some(index), furthest.max(at)),
                Some((at, Some(earlier))) => {
                    self.report_duplicate(child, &bases[at], children.get(earlier));
                    unpaired.push((index, furthest));
                }
                None => unpaired.push((index, furthest)),
            }
            index += 1;
        }
        Ok(unpaired)
    }

    /// Replaces the wildcard at `index` with one copy for each match. Returns the number of copies.
    fn expand_wildcard<'f>(
        &mut self,
        bases: &[ObjectNode<'f>],
        children: &mut Vec<Child<'f>>,
        index: usize,
        partners: &mut Partners,
        furthest: &mut usize,
    ) -> Result<usize, TooLarge> {
        let Some(wildcard) = children[index].as_object() else { return Ok(1) };
        self.charge((bases.len() + children.len()) / 16)?;
        let (pattern, class) = (wildcard.name(), wildcard.written.class());
        let mut copies = Vec::new();
        let mut has_match = false;
        for (at, base) in bases.iter().enumerate().filter(|(_, base)| {
            base.written.class() == class && wildcard_match(pattern, base.name())
        }) {
            has_match = true;
            if let Some(earlier) = partners[at] {
                self.report_duplicate(wildcard, base, children.get(earlier));
                continue;
            }
            self.charge(wildcard.size())?;
            let mut copy = ObjectNode { copied: true, ..wildcard.clone() };
            copy.edit_and_charge(&mut self.meter)?.name = base.name();
            (partners[at], *furthest) = (Some(index + copies.len()), at.max(*furthest));
            copies.push(Child::Object(copy));
        }
        if !has_match {
            self.sink.report(code::UNMATCHED_WILDCARD, wildcard.written.header_span(), |draft| {
                draft
                    .with_message(format!(
                        "{} matches no {class} of the base, so OGRE drops this block",
                        Quoted(pattern)
                    ))
                    .with_help(
                        "a wildcard is matched against the first base only, and only `*` by itself \
                         matches unnamed blocks",
                    )
            });
        }
        let count = copies.len();
        children.splice(index..=index, copies);
        Ok(count)
    }

    fn pair_by_position<'f>(
        &mut self,
        bases: &[ObjectNode<'f>],
        children: &[Child<'f>],
        unpaired: &Unpaired,
        named_too: bool,
        partners: &mut Partners,
    ) -> Result<(), TooLarge> {
        // Remember where the search for each class stopped, so that the next child can resume
        // there.
        let mut searched = (bases.len() > MAX_LINEAR_SEARCH).then(HashMap::<&str, usize>::default);
        for &(index, first) in unpaired {
            let Some(child) =
                children[index].as_object().filter(|child| named_too || child.name().is_empty())
            else {
                continue;
            };
            let resume = searched
                .as_mut()
                .map(|by_class| by_class.entry(child.written.class()).or_default());
            let start = resume.as_deref().map_or(first, |&resume| resume.max(first));
            let is_free = |&at: &usize| {
                partners[at].is_none()
                    && bases[at].name().is_empty()
                    && bases[at].written.has_class_of(child.written)
            };
            let found = (start..bases.len()).find(is_free);
            if let Some(at) = found {
                partners[at] = Some(index);
            }
            if let Some(resume) = resume {
                *resume = found.unwrap_or(bases.len());
                self.charge(resume.saturating_sub(start) / 16)?;
            }
        }
        Ok(())
    }

    fn report_duplicate(
        &mut self,
        child: &ObjectNode<'_>,
        base: &ObjectNode<'_>,
        earlier: Option<&Child<'_>>,
    ) {
        // The passes of a compositor node are named after their types, so duplicates are normal.
        if self.dialect.overrides_passes_freely()
            && base.written.source().name().ends_with(".compositor")
        {
            return;
        }
        self.sink.report(code::DUPLICATE_OVERRIDE, child.written.header_span(), |draft| {
            let mut diagnostic = draft
                .with_message(format!(
                    "the base's {} {} is overridden twice",
                    base.written.class(),
                    Quoted(base.name())
                ))
                .with_help("merge the two blocks; the second inherits nothing");
            if let Some(earlier) = earlier.and_then(Child::as_object) {
                diagnostic.relate(earlier.written.header_span(), "first overridden here");
            }
            diagnostic
        });
    }

    fn report_dialects_differ(&mut self, child: &ObjectNode<'_>, base: &ObjectNode<'_>) {
        self.sink.report(code::DIALECT_PAIRING, child.written.header_span(), |draft| {
            let (class, name) = (child.written.class(), Quoted(child.name()));
            let help = if child.name().bytes().all(|byte| byte.is_ascii_digit()) {
                "a number here is only a name, not an index: give both blocks the same name, or \
                 leave both unnamed"
            } else {
                "give both blocks the same name to override, or different names to keep them apart"
            };
            draft
                .with_message(format!(
                    "OGRE 1.10 merges the {class} {name} with an unnamed one in the base, but OGRE \
                     14 keeps both"
                ))
                .with_related(base.written.header_span(), "this block in the base has no name")
                .with_help(help)
                .with_unsafe_fix(
                    child.written.name_atom().map(|name| Edit::remove_words(&name.span())),
                )
        });
    }
}

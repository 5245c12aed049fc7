//! Which objects must change files, so that each loads after those that it needs.
//!
//! OGRE loads scripts by extension, and those of one extension as the disk lists them. So the order
//! of two objects is certain only if they are in one file, or in files with different extensions.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::needs::Needs;
use super::scripts::{ScriptId, Scripts, Statement};
use crate::compiler::loader::{SCRIPT_EXTENSIONS, script_rank};
use crate::compiler::model::ResourceKind::{Program, Sampler, SharedParams};

/// The place of an extension in the load order.
pub(super) type Rank = u8;

/// That of `.program`.
const FIRST: Rank = 0;

/// That of an application's own extensions.
const LAST: Rank = SCRIPT_EXTENSIONS.len() as Rank;

pub(super) struct Order {
    /// The objects that move to the one new script of each extension, in the order to write them.
    pub(super) moved: BTreeMap<Rank, Vec<Statement>>,
    has_moved: HashSet<Statement>,
}

#[derive(Clone, Copy, PartialEq)]
struct Place {
    rank: Rank,
    /// `None` stands for the new script of that rank.
    script: Option<ScriptId>,
}

impl Order {
    pub(super) fn of(needs: &Needs<'_>, scripts: &Scripts<'_>) -> Self {
        let own = needs.objects.iter().filter(|&(_, &builder)| !scripts.is_included(builder));
        let mut places = BTreeMap::from_iter(own.map(|(&object, &builder)| {
            let rank = script_rank(&scripts.file_name(builder)).unwrap_or(LAST);
            // An `#include` can build the objects of a file that OGRE does not load by itself.
            let is_loaded = object.script < scripts.compiled.scripts.len();
            let stays = is_loaded && !scripts.is_included(object.script);
            (object, Place { rank, script: stays.then_some(object.script) })
        }));
        let mut pairs = Vec::from_iter(needs.on_loading(scripts.compiled));
        pairs.retain(|pair| pair[0] != pair[1] && pair.iter().all(|end| places.contains_key(end)));

        let definitions = &scripts.compiled.registry.definitions;
        let kinds = needs.definitions.iter().map(|(&at, &object)| (object, definitions[at].kind()));
        // An object's own definition comes after those that are declared inside it.
        let kinds = HashMap::from_iter(kinds);
        let belongs_first =
            |object| matches!(kinds.get(&object), Some(Program | Sampler | SharedParams));
        settle(&mut places, &pairs, belongs_first);

        let is_moved = |object: &Statement| places[object].script.is_none();
        pairs.retain(|pair| pair.iter().all(is_moved));
        let sorted = needed_first(places.keys().copied().filter(is_moved), &pairs);
        let mut moved = BTreeMap::<_, Vec<_>>::new();
        for &object in &sorted {
            moved.entry(places[&object].rank).or_default().push(object);
        }
        Self { moved, has_moved: sorted.into_iter().collect() }
    }

    /// The objects that are built where they are written, included ones too.
    pub(super) fn staying(&self, needs: &Needs<'_>) -> impl Iterator<Item = Statement> {
        needs.objects.keys().copied().filter(|object| !self.has_moved.contains(object))
    }
}

/// Moves objects until the second of each pair is sure to load before the first. An object only
/// ever moves to a new script, and from there to an earlier one, so this ends.
fn settle(
    places: &mut BTreeMap<Statement, Place>,
    pairs: &[[Statement; 2]],
    belongs_first: impl Fn(Statement) -> bool,
) {
    let mut pairs_of = HashMap::<_, Vec<_>>::default();
    for &pair in pairs {
        pair.iter().for_each(|&end| pairs_of.entry(end).or_default().push(pair));
    }
    let mut pending = pairs.to_vec();
    while let Some([user, used]) = pending.pop() {
        let (later, earlier) = (places[&user], places[&used]);
        let is_above = earlier == later && (earlier.script.is_none() || used < user);
        if earlier.rank < later.rank || is_above {
            continue;
        }
        let rank = if belongs_first(used) { FIRST } else { later.rank };
        let new = Place { rank, script: None };
        for object in [used].into_iter().chain((rank == later.rank).then_some(user)) {
            if places.insert(object, new) != Some(new) {
                pending.extend(&pairs_of[&object]);
            }
        }
    }
}

/// The objects in their own order, except that each comes after those that it needs. `pairs` is
/// sorted.
fn needed_first(
    objects: impl Iterator<Item = Statement>,
    pairs: &[[Statement; 2]],
) -> Vec<Statement> {
    let needed_by = |user: Statement| {
        let rest = pairs[pairs.partition_point(|pair| pair[0] < user)..].iter();
        rest.take_while(move |pair| pair[0] == user).map(|pair| pair[1])
    };
    let (mut sorted, mut seen) = (Vec::new(), HashSet::default());
    for object in objects {
        let mut open = Vec::from_iter(seen.insert(object).then(|| (object, needed_by(object))));
        while let Some((_, needed)) = open.last_mut() {
            match needed.find(|&next| seen.insert(next)) {
                Some(next) => open.push((next, needed_by(next))),
                None => sorted.extend(open.pop().map(|(finished, _)| finished)),
            }
        }
    }
    sorted
}

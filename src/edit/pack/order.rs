//! Decides which objects must move to another file, so that each object loads after those that it
//! needs.
//!
//! OGRE loads scripts one extension at a time, and scripts with the same extension in the order in
//! which the file system lists them. So the order of two objects is certain only if they are in the
//! same file, or in files with different extensions.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::needs::Needs;
use super::scripts::{ScriptId, Scripts, Statement};
use crate::compiler::loader::{SCRIPT_EXTENSIONS, script_rank};
use crate::compiler::model::ResourceKind::{Program, Sampler, SharedParams};

/// The position of an extension in the load order.
pub(super) type Rank = u8;

/// The rank of `.program`.
const FIRST: Rank = 0;

/// The rank of an application's own extensions.
const LAST: Rank = SCRIPT_EXTENSIONS.len() as Rank;

pub(super) struct Order {
    /// The objects that move, in the order in which to write them. Each rank gets one new script.
    pub(super) moved: BTreeMap<Rank, Vec<Statement>>,
    has_moved: HashSet<Statement>,
}

#[derive(Clone, Copy, PartialEq)]
struct Place {
    rank: Rank,
    /// The script that holds the object. `None` means the new script for this rank.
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
        let mut pairs = Vec::from_iter(needs.load_order_constraints(scripts.compiled));
        pairs.retain(|pair| pair[0] != pair[1] && pair.iter().all(|end| places.contains_key(end)));

        let definitions = &scripts.compiled.registry.definitions;
        let kinds = needs.definitions.iter().map(|(&at, &object)| (object, definitions[at].kind()));
        // An object's own definition comes after those that are declared inside it.
        let kinds = HashMap::from_iter(kinds);
        let belongs_first =
            |object| matches!(kinds.get(&object), Some(Program | Sampler | SharedParams));
        move_until_ordered(&mut places, &pairs, belongs_first);

        let is_moved = |object: &Statement| places[object].script.is_none();
        pairs.retain(|pair| pair.iter().all(is_moved));
        let sorted = sort_dependencies_first(places.keys().copied().filter(is_moved), &pairs);
        let mut moved = BTreeMap::<_, Vec<_>>::new();
        for &object in &sorted {
            moved.entry(places[&object].rank).or_default().push(object);
        }
        Self { moved, has_moved: sorted.into_iter().collect() }
    }

    /// Returns the objects that stay in their own scripts, including those in included files.
    pub(super) fn staying(&self, needs: &Needs<'_>) -> impl Iterator<Item = Statement> {
        needs.objects.keys().copied().filter(|object| !self.has_moved.contains(object))
    }
}

/// Moves objects until the second object of each pair is certain to load before the first.
///
/// The loop terminates because an object only moves to a new script, and from there only to an
/// earlier new script.
fn move_until_ordered(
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

/// Returns the objects in their original order, except that each comes after the objects that it
/// needs. `pairs` must be sorted.
fn sort_dependencies_first(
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

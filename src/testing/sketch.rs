//! A project's structure before it has names. Whatever refers to something else holds an
//! [`Index`] among the candidates, so that it still finds one when shrinking removes others.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::Union;

use super::draft::join;
use super::values::one_of;

/// A class, with what its header and block can hold.
#[derive(Debug)]
pub(super) struct Kind {
    pub(super) class: &'static str,
    /// What follows the class when the object is nested. The names are few, so that they meet.
    labels: &'static [&'static str],
    /// Each property's keyword, and how many numbers it takes.
    properties: &'static [(&'static str, usize)],
    children: &'static [&'static Kind],
}

const NAMES: &[&str] = &["", "", "", "", "a", "a", "b", "ab", "0", "*", "*", "a*", "*b", "$x"];

static MATERIAL: Kind = Kind {
    class: "material",
    labels: NAMES,
    properties: &[("lod_values", 1)],
    children: &[&TECHNIQUE],
};
static TECHNIQUE: Kind =
    Kind { class: "technique", labels: NAMES, properties: &[("lod_index", 1)], children: &[&PASS] };
static PASS: Kind = Kind {
    class: "pass",
    labels: NAMES,
    properties: &[("max_lights", 1), ("point_size", 1), ("ambient", 3)],
    children: &[&TEXTURE_UNIT],
};
static TEXTURE_UNIT: Kind = Kind {
    class: "texture_unit",
    labels: NAMES,
    properties: &[("max_anisotropy", 1), ("scroll", 2)],
    children: &[],
};
static PARTICLE_SYSTEM: Kind = Kind {
    class: "particle_system",
    labels: NAMES,
    properties: &[("quota", 1), ("particle_width", 1)],
    children: &[&EMITTER, &AFFECTOR],
};
static EMITTER: Kind = Kind {
    class: "emitter",
    labels: &["Point", "Box"],
    properties: &[("emission_rate", 1), ("position", 3)],
    children: &[],
};
static AFFECTOR: Kind =
    Kind { class: "affector", labels: &["Scaler"], properties: &[("rate", 1)], children: &[] };

/// A value may use only the variables after its own, because a cycle crashes OGRE.
const VARIABLES: &[&str] = &["$x", "$y", "$z"];
const NUMBERS: &[&str] = &["1", "2", "3", "4", "5", "6", "7", "8"];

#[derive(Clone, Debug)]
pub(super) enum Item {
    /// A property or a `set`.
    Line(String),
    Object(Object),
    Import(Import),
}

#[derive(Clone, Debug)]
pub(super) struct Object {
    pub(super) kind: &'static Kind,
    pub(super) is_abstract: bool,
    pub(super) label: &'static str,
    pub(super) bases: Vec<Base>,
    pub(super) block: Vec<Item>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Base {
    OfSameClass(Index),
    OfAnyClass(Index),
    /// The top-level object that is, or holds, the heir.
    Outermost,
    Missing,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Import {
    /// Among the later files, because a cycle crashes OGRE. `None` is a missing file.
    pub(super) file: Option<Index>,
    pub(super) target: Target,
    pub(super) is_quoted: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Target {
    Everything,
    Object(Index),
    Missing,
}

/// The top-level items of each file.
pub(super) fn files() -> impl Strategy<Value = Vec<Vec<Item>>> {
    let top_level = |kind, abstract_share| {
        let names = &["A", "B", "C", "D", "E", "F", "G", "H"];
        object(kind, names, abstract_share, 0.6)
    };
    let item = prop_oneof![
        2 => assignment(),
        5 => import(),
        8 => top_level(&MATERIAL, 0.3),
        2 => top_level(&TECHNIQUE, 0.9),
        2 => top_level(&PASS, 0.9),
        1 => top_level(&TEXTURE_UNIT, 0.9),
        1 => top_level(&PARTICLE_SYSTEM, 0.3),
    ];
    // Without these, few files would be free of unset variables.
    let defaults = prop::bool::weighted(0.8).prop_map(|has_defaults| {
        if !has_defaults {
            return Vec::new();
        }
        VARIABLES.iter().map(|variable| Item::Line(format!("set {variable} 9"))).collect()
    });
    vec((vec(item, 0..8), defaults).prop_map(|(items, defaults)| [items, defaults].concat()), 1..5)
}

fn object(
    kind: &'static Kind,
    labels: &'static [&'static str],
    abstract_share: f64,
    heir_share: f64,
) -> BoxedStrategy<Item> {
    let base = prop_oneof![
        24 => any::<Index>().prop_map(Base::OfSameClass),
        1 => any::<Index>().prop_map(Base::OfAnyClass),
        1 => Just(Base::Outermost),
        1 => Just(Base::Missing),
    ];
    let bases = prop::option::weighted(heir_share, vec(base, 1..3));
    let children = kind.children.iter().map(|kind| (5, object(kind, kind.labels, 0.03, 0.2)));
    let lines = [(3, property(kind)), (2, assignment())];
    let block = vec(Union::new_weighted(lines.into_iter().chain(children).collect()), 0..5);
    (prop::bool::weighted(abstract_share), select(labels), bases, block)
        .prop_map(move |(is_abstract, label, bases, block)| {
            let bases = bases.unwrap_or_default();
            Item::Object(Object { kind, is_abstract, label, bases, block })
        })
        .boxed()
}

fn property(kind: &Kind) -> BoxedStrategy<Item> {
    let value = prop_oneof![6 => one_of(NUMBERS), 1 => one_of(VARIABLES)];
    let lines = kind.properties.iter().map(|&(keyword, count)| {
        vec(value.clone(), count).prop_map(move |values| Item::Line(join([keyword, &join(values)])))
    });
    Union::new(lines).boxed()
}

fn assignment() -> BoxedStrategy<Item> {
    let line = |(variable, number, form): (usize, String, u8)| {
        let value = match (form, VARIABLES.get(variable + 1)) {
            (7, Some(later)) => format!("\"{later}\""),
            (8, _) => format!("\"{number} /* note */\""),
            (9, _) => format!("\"{number} {number}\""),
            _ => number,
        };
        Item::Line(format!("set {} {value}", VARIABLES[variable]))
    };
    (0..VARIABLES.len(), one_of(NUMBERS), 0..10_u8).prop_map(line).boxed()
}

fn import() -> impl Strategy<Value = Item> {
    let target = prop_oneof![
        12 => Just(Target::Everything),
        7 => any::<Index>().prop_map(Target::Object),
        1 => Just(Target::Missing),
    ];
    (prop::bool::weighted(0.04), any::<Index>(), target, any::<bool>()).prop_map(
        |(is_missing, file, target, is_quoted)| {
            Item::Import(Import { file: (!is_missing).then_some(file), target, is_quoted })
        },
    )
}

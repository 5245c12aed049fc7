//! The strategies that generate sketches.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::Union;

use super::draft::join;
use super::kinds::*;
use super::sketch::{Base, Import, Item, Object, Target};
use super::values::one_of;

/// The variables. The value of one may use only the later ones, because a cycle crashes OGRE.
const VARIABLES: &[&str] = &["$x", "$y", "$z"];
const NUMBERS: &[&str] = &["1", "2", "3", "4", "5", "6", "7", "8"];

/// The settings for generating an object's header.
#[derive(Clone, Copy)]
struct Header {
    kind: &'static Kind,
    labels: &'static [&'static str],
    abstract_probability: f64,
    heir_probability: f64,
}

impl Header {
    fn top_level(kind: &'static Kind, abstract_probability: f64) -> Self {
        Self { kind, labels: OBJECT_NAMES, abstract_probability, heir_probability: 0.6 }
    }

    fn resource(kind: &'static Kind, labels: &'static [&'static str]) -> Self {
        Self { kind, labels, abstract_probability: 0.05, heir_probability: 0.2 }
    }

    fn nested(kind: &'static Kind) -> Self {
        Self {
            kind,
            labels: kind.labels,
            abstract_probability: kind.abstract_probability,
            heir_probability: 0.2,
        }
    }
}

/// The names of the files. They are deliberately not in load order, because OGRE's table of imports
/// depends on that order.
pub(super) const FILE_NAMES: [&str; 4] = ["b.material", "d.material", "a.material", "c.material"];

/// Generates the top-level items of each file.
pub(super) fn files() -> impl Strategy<Value = Vec<Vec<Item>>> {
    let files = |theme| vec(file(theme), 1..5);
    prop_oneof![files(Theme::Faults), files(Theme::Sharing).prop_map(with_first_program)]
}

fn with_first_program(mut files: Vec<Vec<Item>>) -> Vec<Vec<Item>> {
    let (kind, block) = (&VERTEX_PROGRAM, vec![Item::Line("source a.glsl".to_owned())]);
    let program =
        Object { kind, is_abstract: false, label: FIRST_PROGRAM, bases: Vec::new(), block };
    let first_to_load = (0..files.len()).min_by_key(|&file| FILE_NAMES[file]).unwrap_or(0);
    files[first_to_load].insert(0, Item::Object(program));
    files
}

fn file(theme: Theme) -> impl Strategy<Value = Vec<Item>> {
    let top_level =
        |kind, abstract_probability| object(Header::top_level(kind, abstract_probability), theme);
    let mut items = vec![
        (2, assignment(theme)),
        (5, import(theme)),
        (8, top_level(&MATERIAL, 0.3)),
        (2, top_level(&TECHNIQUE, 0.9)),
        (2, top_level(&PASS, 0.9)),
        (1, top_level(&TEXTURE_UNIT, 0.9)),
    ];
    if theme == Theme::Faults {
        // OGRE throws when a material inherits an emitter.
        items.push((1, top_level(&PARTICLE_SYSTEM, 0.3)));
    } else {
        items.extend([
            (10, textured_material(theme)),
            (6, object(Header::resource(&SAMPLER, SAMPLER_NAMES), theme)),
            (3, program(Header::resource(&VERTEX_PROGRAM, VERTEX_PROGRAM_NAMES), theme)),
            (2, program(Header::resource(&FRAGMENT_PROGRAM, FRAGMENT_PROGRAM_NAMES), theme)),
        ]);
    }
    (vec(Union::new_weighted(items), 0..8), defaults(theme))
        .prop_map(|(items, defaults)| [items, defaults].concat())
}

/// Generates default values for the variables. Without them, most files would use an unset
/// variable.
fn defaults(theme: Theme) -> BoxedStrategy<Vec<Item>> {
    let numbers: Vec<_> = VARIABLES.iter().map(|variable| set(variable, "9")).collect();
    if theme == Theme::Faults {
        return prop::option::weighted(0.8, Just(numbers))
            .prop_map(Option::unwrap_or_default)
            .boxed();
    }
    // This theme also uses variables for required numbers, so the defaults are always present.
    image_assignment().prop_map(move |image| [numbers.clone(), vec![image]].concat()).boxed()
}

fn object(header: Header, theme: Theme) -> BoxedStrategy<Item> {
    with_block(header, block(header.kind, theme), theme)
}

fn with_block(
    header: Header,
    block: impl Strategy<Value = Vec<Item>> + 'static,
    theme: Theme,
) -> BoxedStrategy<Item> {
    let Header { kind, labels, abstract_probability, heir_probability } = header;
    let mut base = vec![
        (24, any::<Index>().prop_map(Base::OfSameClass).boxed()),
        (1, Just(Base::Missing).boxed()),
    ];
    if theme == Theme::Faults {
        base.push((1, any::<Index>().prop_map(Base::OfAnyClass).boxed()));
        base.push((1, Just(Base::Outermost).boxed()));
    }
    let bases = (prop::bool::weighted(heir_probability), vec(Union::new_weighted(base), 1..3));
    (prop::bool::weighted(abstract_probability), select(labels), bases, block)
        .prop_map(move |(is_abstract, label, (is_heir, bases), block)| {
            let bases = if is_heir { bases } else { Vec::new() };
            Item::Object(Object { kind, is_abstract, label, bases, block })
        })
        .boxed()
}

fn block(kind: &Kind, theme: Theme) -> BoxedStrategy<Vec<Item>> {
    let mut items = vec![(2, assignment(theme))];
    if !kind.properties.is_empty() {
        items.insert(0, (3, property(kind, theme)));
    }
    for child in kind.children {
        if child.themes.contains(&theme) {
            items.push((5, object(Header::nested(child), theme)));
        }
    }
    vec(Union::new_weighted(items), 0..5).boxed()
}

/// Generates a material with several texture units. Random nesting is seldom deep enough for two
/// units to share an image or a sampler.
fn textured_material(theme: Theme) -> BoxedStrategy<Item> {
    let unnamed = |kind| Header { labels: &[""], ..Header::nested(kind) };
    let unit = Header { labels: &["", "", "a", "b"], ..Header::nested(&TEXTURE_UNIT) };
    let unit = with_block(unit, vec(property(&TEXTURE_UNIT, theme), 1..5), theme);
    let settings = vec(property(&UNALIASED_UNIT, theme), 1);
    let header = Header { heir_probability: 0.0, ..Header::nested(&UNALIASED_UNIT) };
    let unit = prop_oneof![4 => unit, 1 => with_block(header, settings, theme)];
    let pass = with_block(unnamed(&PASS), vec(unit, 1..4), theme);
    let technique = with_block(unnamed(&TECHNIQUE), vec(pass, 1), theme);
    let block = (technique, vec(property(&MATERIAL, theme), 0..4))
        .prop_map(|(technique, lines)| [vec![technique], lines].concat());
    with_block(Header::resource(&MATERIAL, OBJECT_NAMES), block, theme)
}

/// Generates a program that starts with its `source`, because OGRE ignores all the settings of a
/// program that has no source.
fn program(header: Header, theme: Theme) -> BoxedStrategy<Item> {
    let block = (property(header.kind, theme), block(header.kind, theme))
        .prop_map(|(source, rest)| [vec![source], rest].concat());
    with_block(header, block, theme)
}

fn property(kind: &Kind, theme: Theme) -> BoxedStrategy<Item> {
    let value = |value: &Value| match *value {
        Value::RequiredNumber if theme == Theme::Faults => one_of(NUMBERS),
        Value::Number | Value::RequiredNumber => {
            prop_oneof![6 => one_of(NUMBERS), 1 => one_of(VARIABLES)].boxed()
        }
        Value::OneOf(words) => one_of(words),
    };
    let properties = kind.properties.iter().filter(|property| property.themes.contains(&theme));
    let lines = properties.map(|&Property { keyword, values, .. }| {
        let values: Vec<_> = values.iter().map(value).collect();
        values.prop_map(move |values| Item::Line(join([keyword, &join(values)])))
    });
    Union::new(lines).boxed()
}

fn set(variable: &str, value: &str) -> Item {
    Item::Line(format!("set {variable} {value}"))
}

fn assignment(theme: Theme) -> BoxedStrategy<Item> {
    let line = |(variable, number, form): (usize, String, u8)| {
        let value = match (form, VARIABLES.get(variable + 1)) {
            (7, Some(later)) => format!("\"{later}\""),
            (8, _) => format!("\"{number} /* note */\""),
            (9, _) => format!("\"{number} {number}\""),
            _ => number,
        };
        set(VARIABLES[variable], &value)
    };
    let number = (0..VARIABLES.len(), one_of(NUMBERS), 0..10_u8).prop_map(line);
    if theme == Theme::Faults {
        number.boxed()
    } else {
        prop_oneof![3 => number, 1 => image_assignment()].boxed()
    }
}

fn image_assignment() -> impl Strategy<Value = Item> {
    select(IMAGES).prop_map(|image| set(IMAGE_VARIABLE, image))
}

fn import(theme: Theme) -> BoxedStrategy<Item> {
    let mut target = vec![
        (12, Just(Target::Everything).boxed()),
        (7, any::<Index>().prop_map(Target::Object).boxed()),
    ];
    if theme == Theme::Faults {
        // OGRE 14 can crash on a missing import target, and then loses the whole file.
        target.push((1, Just(Target::Missing).boxed()));
    }
    (prop::bool::weighted(0.04), any::<Index>(), Union::new_weighted(target), any::<bool>())
        .prop_map(|(is_missing, file, target, is_quoted)| {
            let file = if is_missing { None } else { Some(file) };
            Item::Import(Import { file, target, is_quoted })
        })
        .boxed()
}

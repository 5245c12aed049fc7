//! Finds the changes between two versions of one definition.

use std::fmt;

use foldhash::{HashMap, HashSet};
use smol_str::{SmolStr, format_smolstr};

use super::alignment::{Pair, aligned};
use super::pairs::pairs;
use super::part::{Part, Setting};
use crate::Dialect;
use crate::base::class::Class;
use crate::base::diagnostic::Quoted;
use crate::compiler::model::ResourceKind;

/// A setting, header or block that differs. `before` or `after` is `None` if that version lacks it.
#[derive(Clone)]
pub(crate) struct Change {
    /// The path of the enclosing block, such as `/technique 0/pass 1`.
    pub(crate) path: SmolStr,
    pub(crate) key: SmolStr,
    pub(crate) before: Option<SmolStr>,
    pub(crate) after: Option<SmolStr>,
    /// The kind of resource that the names in the values refer to.
    pub(crate) names: Option<ResourceKind>,
}

/// Returns the changes between two parts. Blocks are paired by position, which the verification of
/// an edit requires.
pub(crate) fn changes(before: &Part, after: &Part) -> Vec<Change> {
    let mut found = Vec::new();
    compare(before, after, "", |old, new| pairs(old, new, identity), &mut found);
    found
}

/// Like [`changes`], but pairs blocks by their content, which leaves fewer changes to read.
pub(super) fn fewest_changes(before: &Part, after: &Part) -> Vec<Change> {
    let mut found = Vec::new();
    compare(before, after, "", by_content, &mut found);
    found
}

type Pairing = for<'a> fn(&'a [Part], &'a [Part]) -> Vec<Pair<'a>>;

fn by_content<'a>(old: &'a [Part], new: &'a [Part]) -> Vec<Pair<'a>> {
    let (mut groups, mut group_indices) = (Vec::<[Vec<_>; 2]>::new(), HashMap::default());
    for (side, parts) in [old, new].into_iter().enumerate() {
        for part in parts {
            let index = *group_indices.entry(identity(part)).or_insert(groups.len());
            groups.resize_with(group_indices.len(), Default::default);
            groups[index][side].push(part);
        }
    }
    groups.iter().flat_map(|[old, new]| aligned(old, new)).collect()
}

/// Describes a block by its header and its own settings that differ from the defaults.
fn summary(part: &Part) -> SmolStr {
    let defaults = part.replay(&[], Dialect::default()).defaults;
    let own = part.settings.iter().filter(|setting| !defaults.contains(setting));
    let lines = Vec::from_iter(own.map(|setting| format!(" {} {}", setting.key, setting.value)));
    format_smolstr!("{} {{{} }}", part.header(), lines.join(";"))
}

fn compare(before: &Part, after: &Part, path: &str, pairing: Pairing, found: &mut Vec<Change>) {
    let mut add = |key: &str, before: Option<SmolStr>, after: Option<SmolStr>, names| {
        if before != after {
            found.push(Change { path: path.into(), key: key.into(), before, after, names });
        }
    };
    if (&before.class, &before.name, &before.values) != (&after.class, &after.name, &after.values) {
        let is_reference = matches!(Class::of(&before.class), Class::ProgramRef(_));
        let names = is_reference.then_some(ResourceKind::Program);
        add(&before.class, Some(header(before, after)), Some(header(after, before)), names);
    }
    for (old, new) in pairs(&before.settings, &after.settings, |setting| &setting.key) {
        let Some(Setting { key, names, .. }) = old.or(new) else { continue };
        add(key, old.map(|old| old.value.clone()), new.map(|new| new.value.clone()), *names);
    }
    // An overlay draws its elements in order. A container draws its own in the order of their
    // names.
    if before.class == Class::Overlay.word() {
        let (old, new) = (shared_elements(before, after), shared_elements(after, before));
        add("element order", Some(old), Some(new), None);
    }
    let (mut index, mut previous) = (0, "");
    let mut paired = Vec::new();
    for (old, new) in pairing(&before.children, &after.children) {
        let Some(either) = old.or(new) else { continue };
        index = if std::mem::replace(&mut previous, &either.class) == either.class {
            index + 1
        } else {
            0
        };
        match (old, new) {
            (Some(old), Some(new)) => paired.push((old, new, index)),
            _ => {
                add(&either.class, old.map(summary), new.map(summary), None);
            }
        }
    }
    for (old, new, index) in paired {
        let path = match identity(old) {
            (class, "") => format!("{path}/{class} {index}"),
            (class, name) => format!("{path}/{class} {name}"),
        };
        compare(old, new, &path, pairing, found);
    }
}

/// Lists the names of the elements of `overlay` that `other` has too, in the order of `overlay`.
fn shared_elements(overlay: &Part, other: &Part) -> SmolStr {
    let mut shared = HashSet::from_iter(other.children.iter().map(identity));
    let elements = overlay.children.iter().filter(|element| shared.remove(&identity(element)));
    Vec::from_iter(elements.map(|element| &*element.name)).join(", ").into()
}

/// Returns the key by which blocks are paired: the class, and also the name for an overlay element.
fn identity(part: &Part) -> (&str, &str) {
    let is_element = part.class == Class::OverlayElement.word();
    (&part.class, if is_element { &part.name } else { "" })
}

/// Returns the header of `part`, without its class if `other` has the same class.
fn header(part: &Part, other: &Part) -> SmolStr {
    let header = part.header();
    if part.class == other.class {
        header[part.class.len()..].trim_start().into()
    } else {
        header.into()
    }
}

/// Writes a description of how `key` changed.
pub(super) fn describe(
    f: &mut fmt::Formatter<'_>,
    key: &str,
    before: Option<&str>,
    after: Option<&str>,
) -> fmt::Result {
    // A block's value already includes its whole header.
    let line = |value: &str| match value.ends_with(" }") && value.starts_with(key) {
        true => Quoted(value).to_string(),
        false => Quoted(&format!("{key} {value}")).to_string(),
    };
    let shown = |value: &str| {
        if value.is_empty() { "nothing".to_owned() } else { Quoted(value).to_string() }
    };
    match (before, after) {
        (Some(old), Some(new)) => {
            write!(f, "{} changed from {} to {}", Quoted(key), shown(old), shown(new))
        }
        (Some(old), None) => write!(f, "{} was removed", line(old)),
        (None, new) => write!(f, "{} was added", line(new.unwrap_or_default())),
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        describe(f, &self.key, self.before.as_deref(), self.after.as_deref())
    }
}

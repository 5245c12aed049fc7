//! The name in an object's header.

use super::{Object, Word};

/// The name that the header gives its object, in today's spelling or an old one.
pub(crate) fn own_name(object: Object<'_>) -> Option<(&str, Word)> {
    if object.is_classless() {
        let word = Word::verbatim(object.header_span().part(0, object.class().len()));
        return Some((object.class(), word));
    }
    let atom = naming_words(object).next()?;
    let word = match element_in_brackets(object) {
        Some((name, _)) => {
            let start = atom.lexeme().find('(')?;
            let start = start + atom.lexeme()[start..].find(name)?;
            (name, Word::verbatim(atom.span().part(start, name.len())))
        }
        None => (atom.text(), Word::of(atom)),
    };
    Some(word)
}

/// The name and the type of an overlay's element.
pub(crate) fn element(object: Object<'_>) -> Option<(&str, &str)> {
    let mut words = naming_words(object).map(|atom| atom.text());
    element_in_brackets(object).or_else(|| words.next().zip(words.next()))
}

/// The header from the name on. `template` has a second class word before that.
fn naming_words(object: Object<'_>) -> impl Iterator<Item = super::Atom<'_>> {
    let words = object.name_atom().into_iter().chain(object.values());
    words.skip(usize::from(object.class() == "template" && object.values().len() > 0))
}

/// The name and the type in `Type(Name)`.
fn element_in_brackets(object: Object<'_>) -> Option<(&str, &str)> {
    let mut words = naming_words(object);
    let only = words.next().filter(|_| object.class_id().is_overlay_element());
    let (element_type, rest) = only.filter(|_| words.next().is_none())?.text().split_once('(')?;
    Some((rest.trim_matches(['(', ')', ' ', '\t']), element_type.trim_end()))
}

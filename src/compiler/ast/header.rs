//! Finding the name in an object's header.

use super::{Object, Word};

/// Returns the object's name and the word in which it is written. Both the current and the old
/// forms of header are understood.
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

/// Returns the name and the type of an overlay element.
pub(crate) fn element(object: Object<'_>) -> Option<(&str, &str)> {
    let mut words = naming_words(object).map(|atom| atom.text());
    element_in_brackets(object).or_else(|| words.next().zip(words.next()))
}

/// Returns the words of the header, starting at the name. After `template`, a second class word
/// comes before the name, and is skipped.
fn naming_words(object: Object<'_>) -> impl Iterator<Item = super::Atom<'_>> {
    let words = object.name_atom().into_iter().chain(object.values());
    words.skip(usize::from(object.class() == "template" && object.values().len() > 0))
}

/// Returns the name and the type of an overlay element whose header has the form `Type(Name)`.
fn element_in_brackets(object: Object<'_>) -> Option<(&str, &str)> {
    let mut words = naming_words(object);
    let only = words.next().filter(|_| object.class_id().is_overlay_element());
    let (element_type, rest) = only.filter(|_| words.next().is_none())?.text().split_once('(')?;
    Some((rest.trim_matches(['(', ')', ' ', '\t']), element_type.trim_end()))
}

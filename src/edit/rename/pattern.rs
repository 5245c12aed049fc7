//! A pair of an old and a new name, in which `*` stands for the same text in both.

pub(super) struct Pattern<'a> {
    /// The text between the stars.
    old: Vec<&'a str>,
    new: Vec<&'a str>,
}

impl<'a> Pattern<'a> {
    /// Returns `None` if the new name has more stars than the old one.
    pub(super) fn new(old: &'a str, new: &'a str) -> Option<Self> {
        let [old, new] = [old, new].map(|name| name.split('*').collect::<Vec<_>>());
        (new.len() <= old.len()).then_some(Self { old, new })
    }

    /// Returns the new name for `name`, or `None` if it does not change.
    pub(super) fn apply(&self, name: &str) -> Option<String> {
        // Without this check, renaming `*` to `Old/*` would add the prefix again on every run.
        let length = |pieces: &[&str]| pieces.iter().map(|piece| piece.len()).sum::<usize>();
        if length(&self.new) > length(&self.old) && self.is_new(name) {
            return None;
        }
        let stars = std::iter::once("").chain(captures(&self.old, name)?);
        let new: String = stars.zip(&self.new).flat_map(|(star, piece)| [star, piece]).collect();
        (new != name && !name.is_empty()).then_some(new)
    }

    pub(super) fn is_new(&self, name: &str) -> bool {
        captures(&self.new, name).is_some()
    }
}

/// Returns the text that each star matches. Every star but the last matches as little as possible.
fn captures<'n>(pieces: &[&str], name: &'n str) -> Option<Vec<&'n str>> {
    let [first, middle @ .., last] = pieces else { return (pieces == [name]).then(Vec::new) };
    let mut rest = name.strip_prefix(first)?.strip_suffix(last)?;
    let mut found = Vec::new();
    for piece in middle {
        let (star, after) = rest.split_once(piece)?;
        found.push(star);
        rest = after;
    }
    found.push(rest);
    Some(found)
}

//! Resolved trees as plain values that can be compared.

use ogre_script::resolve::{Node, Resolved, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    /// The keyword and the values. An object has its name between them, even if it is empty.
    pub words: Vec<String>,
    pub block: Option<Vec<Outline>>,
}

/// Each file's name and statements, without the abstract objects.
pub fn of(resolved: &Resolved) -> Vec<(String, Vec<Outline>)> {
    resolved.files().map(|file| (file.source().name().to_owned(), block(file.nodes()))).collect()
}

fn block<'a>(nodes: impl Iterator<Item = Node<'a>>) -> Vec<Outline> {
    let words = |first: &[&str], values: Vec<Value<'_>>| {
        let first = first.iter().map(|word| word.to_string());
        first.chain(values.iter().map(|value| value.text().to_owned())).collect()
    };
    let outline = |node: Node<'a>| match node {
        Node::Property(property) => Some(Outline {
            words: words(&[property.name()], property.values().collect()),
            block: None,
        }),
        Node::Object(object) if !object.is_abstract() => Some(Outline {
            words: words(
                &[object.class(), object.name().unwrap_or_default()],
                object.values().collect(),
            ),
            block: Some(block(object.children())),
        }),
        _ => None,
    };
    nodes.filter_map(outline).collect()
}

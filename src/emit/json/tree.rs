//! Resolved trees as JSON.

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use crate::Span;
use crate::compiler::resolve::{File, Node, Object, Value};

#[derive(Serialize, JsonSchema)]
pub(super) struct ResolvedFile<'a> {
    path: &'a str,
    #[serde(serialize_with = "top_level")]
    #[schemars(with = "Vec<ResolvedNode>")]
    nodes: File<'a>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum ResolvedNode<'a> {
    Object {
        class: &'a str,
        /// The object's name, or an empty string if it has none.
        name: &'a str,
        values: Vec<&'a str>,
        /// The script that `line` is in. Only an inherited node has this key.
        #[serde(skip_serializing_if = "Option::is_none")]
        file: Option<&'a str>,
        /// The line in the file where the node is written. For an inherited node, that may be
        /// another file.
        line: usize,
        #[schemars(with = "Vec<ResolvedNode>")]
        children: Block<'a>,
    },
    Property {
        property: &'a str,
        values: Vec<&'a str>,
        /// The script that `line` is in. Only an inherited node has this key.
        #[serde(skip_serializing_if = "Option::is_none")]
        file: Option<&'a str>,
        line: usize,
    },
}

/// An object's children.
struct Block<'a> {
    object: Object<'a>,
    /// The span of the top-level object. A node that is written outside it is inherited.
    top_level: Span,
}

impl Serialize for Block<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let children = self.object.children();
        serializer.collect_seq(children.map(|child| ResolvedNode::new(child, &self.top_level)))
    }
}

fn top_level<S: Serializer>(file: &File<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(file.nodes().map(|node| match node {
        Node::Object(object) => ResolvedNode::new(node, &object.written.span()),
        Node::Property(property) => ResolvedNode::new(node, &property.span()),
    }))
}

impl<'a> From<File<'a>> for ResolvedFile<'a> {
    fn from(file: File<'a>) -> Self {
        Self { path: file.source().name(), nodes: file }
    }
}

impl<'a> ResolvedNode<'a> {
    fn new(node: Node<'a>, top_level: &Span) -> Self {
        let span = node.span();
        let (line, is_inherited) = (span.line(), !top_level.contains(&span));
        match node {
            Node::Object(object) => Self::Object {
                class: object.class(),
                name: object.name().unwrap_or_default(),
                values: object.values().map(Value::text).collect(),
                file: is_inherited.then(|| object.written.source().name()),
                line,
                children: Block { object, top_level: top_level.clone() },
            },
            Node::Property(property) => Self::Property {
                property: property.name(),
                values: property.values().map(Value::text).collect(),
                file: is_inherited.then(|| property.written.source().name()),
                line,
            },
        }
    }
}

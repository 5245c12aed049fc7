//! Resolved trees as JSON.

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use crate::resolve::{File, Node, Object, Value};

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
        /// Empty if there is none.
        name: &'a str,
        values: Vec<&'a str>,
        /// In the file where the node is written, which for an inherited one may be another.
        line: usize,
        #[serde(serialize_with = "block")]
        #[schemars(with = "Vec<ResolvedNode>")]
        children: Object<'a>,
    },
    Property {
        property: &'a str,
        values: Vec<&'a str>,
        line: usize,
    },
}

fn top_level<S: Serializer>(file: &File<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(file.nodes().map(ResolvedNode::from))
}

fn block<S: Serializer>(object: &Object<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(object.children().map(ResolvedNode::from))
}

impl<'a> From<File<'a>> for ResolvedFile<'a> {
    fn from(file: File<'a>) -> Self {
        Self { path: file.source().name(), nodes: file }
    }
}

impl<'a> From<Node<'a>> for ResolvedNode<'a> {
    fn from(node: Node<'a>) -> Self {
        let line = node.span().line();
        match node {
            Node::Object(object) => {
                let values = object.values().map(Value::text).collect();
                Self::Object {
                    class: object.class(),
                    name: object.name().unwrap_or_default(),
                    values,
                    line,
                    children: object,
                }
            }
            Node::Property(property) => Self::Property {
                property: property.name(),
                values: property.values().map(Value::text).collect(),
                line,
            },
        }
    }
}

//! Writes resolved trees.

use super::Writer;
use crate::diagnostic::Quoted;
use crate::resolve::{Node, Object, Value};

impl Writer {
    /// The text of a resolved object or property, such as one of a file's
    /// [`nodes`](crate::resolve::File::nodes).
    ///
    /// An overlay element keeps a concrete base in its header, since OGRE applies that later.
    pub fn resolved(&mut self, node: Node<'_>) -> &str {
        let span = node.span();
        self.begin(Quoted(span.text()).to_string(), Some(&span));
        self.node(node);
        &self.text
    }

    fn node(&mut self, node: Node<'_>) {
        match node {
            // A `}` that closed nothing is a property to OGRE.
            Node::Property(property) if matches!(property.name(), "" | "}") => {}
            Node::Property(property) => {
                self.plain_property(property.name(), property.values().map(Value::text))
            }
            Node::Object(object) if object.is_abstract() => {}
            Node::Object(object) => self.resolved_object(object),
        }
    }

    fn resolved_object(&mut self, object: Object<'_>) {
        // An empty name keeps the values after it from being taken for one.
        let name = object.name().or(object.written.name_atom().map(|_| ""));
        let header = self.tokens(name.into_iter().chain(object.values().map(Value::text)));
        let base = object.template().map(|base| format!(": {}", base.lexeme())).unwrap_or_default();
        self.block_with_header(&[object.class(), &header, &base], |writer| {
            object.children().for_each(|child| writer.node(child))
        });
    }
}

//! Writes resolved trees.

use super::{Subject, Writer};
use crate::base::class::Class;
use crate::base::diagnostic::Quoted;
use crate::compiler::resolve::{Node, Object, Value};
use crate::compiler::syntax::Grammar;

impl Writer {
    /// Returns the text of a resolved object or property, such as one of a file's
    /// [`nodes`](crate::resolve::File::nodes).
    ///
    /// An overlay element keeps a concrete base in its header, since OGRE applies that later.
    pub fn resolved(&mut self, node: Node<'_>) -> &str {
        let span = node.span();
        self.begin(Subject { kind: None, name: span.text().into(), span: Some(span) });
        if let Node::Object(Object { written, .. }) = node
            && written.grammar() == Grammar::OverlayLines
            && !self.written_once.insert(written.id())
        {
            return &self.text;
        }
        // A node that was read with a line-based grammar is written in that grammar, if the dialect
        // has it.
        let grammar = match node {
            _ if self.dialect.compiles_fonts_and_overlays() => Grammar::Script,
            Node::Object(object) => object.written.grammar(),
            Node::Property(property) => property.written.grammar(),
        };
        let own_grammar = std::mem::replace(&mut self.grammar, grammar);
        self.node(node, &[]);
        self.grammar = own_grammar;
        &self.text
    }

    /// Writes a node. `enclosing` lists the classes of the objects that contain it.
    fn node(&mut self, node: Node<'_>, enclosing: &[Class]) {
        match node {
            // OGRE parses an unmatched `}` as a property.
            Node::Property(property) if matches!(property.name(), "" | "}") => {}
            Node::Property(property) => {
                self.plain_property(property.name(), property.values().map(Value::text))
            }
            Node::Object(object) if object.is_skipped() => {}
            Node::Object(object) => self.resolved_object(object, enclosing),
        }
    }

    fn resolved_object(&mut self, object: Object<'_>, enclosing: &[Class]) {
        // Inheritance can move an object from a context where its class takes a name to one where
        // it does not, or the other way round.
        let homes = object.class_id().unnamed_within(self.dialect).unwrap_or_default();
        let takes_name = !homes.iter().any(|home| enclosing.contains(home));
        if let Some(name) = object.name()
            && !takes_name
        {
            self.warn(&format!("the name {}", Quoted(name)));
        }
        // An empty name keeps the first value from being read as the name.
        let name = match object.name() {
            _ if !takes_name => None,
            None if object.values().next().is_some() => Some(""),
            name => name,
        };
        let enclosing = [enclosing, &[object.class_id()]].concat();
        let header = self.tokens(name.into_iter().chain(object.values().map(Value::text)));
        let base = object.template().map(|base| format!(": {}", base.lexeme())).unwrap_or_default();
        let start = if object.is_abstract() { "abstract" } else { "" };
        self.block_with_header(&[start, object.class(), &header, &base], |writer| {
            for child in object.children() {
                writer.node(child, &enclosing);
            }
        });
    }
}

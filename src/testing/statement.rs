//! The tree that the generators build, and its plainest text.

use crate::syntax::Node;

#[derive(Clone, Debug)]
pub(super) struct Statement {
    /// All of a property, or an object's header.
    pub(super) line: String,
    pub(super) block: Option<Vec<Statement>>,
}

impl Statement {
    pub(super) fn line(line: impl Into<String>) -> Self {
        Self { line: line.into(), block: None }
    }

    pub(super) fn object(header: impl Into<String>, block: Vec<Self>) -> Self {
        Self { line: header.into(), block: Some(block) }
    }

    fn write(&self, depth: usize, text: &mut String) {
        let indent = "    ".repeat(depth);
        text.extend([indent.as_str(), &self.line]);
        if let Some(block) = &self.block {
            text.push_str(" {\n");
            block.iter().for_each(|statement| statement.write(depth + 1, text));
            text.extend([&indent, "}"]);
        }
        text.push('\n');
    }
}

/// One statement a line, with each opening brace on its header's.
pub(super) fn text(statements: &[Statement]) -> String {
    let mut text = String::new();
    statements.iter().for_each(|statement| statement.write(0, &mut text));
    text
}

/// The words that are not empty, with spaces between.
pub(super) fn join(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let words: Vec<_> = words.into_iter().collect();
    words.iter().map(AsRef::as_ref).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Every statement below `node`, each before those in its block.
pub(super) fn descendants(node: Node<'_>) -> Vec<Node<'_>> {
    node.children().flat_map(|child| std::iter::once(child).chain(descendants(child))).collect()
}

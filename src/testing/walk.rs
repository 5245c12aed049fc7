//! Finding the statements of a generated script once it is parsed.

use crate::compiler::syntax::Node;

/// Returns every statement below `node`, with each object before the statements in its block.
pub(super) fn descendants(node: Node<'_>) -> Vec<Node<'_>> {
    node.children().flat_map(|child| std::iter::once(child).chain(descendants(child))).collect()
}

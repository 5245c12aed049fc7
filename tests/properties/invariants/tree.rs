//! The concrete tree loses nothing.

use ogre_script::syntax::{Node, SyntaxTree, Token, TokenKind};
use pretty_assertions::assert_eq;

use super::spans::range_of;

pub fn check(tree: &SyntaxTree) {
    let text = tree.source().text();
    assert_eq!(tree.to_string(), text);
    let mut end = 0;
    for token in tree.root().tokens() {
        let range = range_of(&token.span());
        assert_eq!(range.start, end, "{token:?} starts where the token before it ends");
        assert_eq!(token.text(), &text[range.clone()]);
        check_trivia(token);
        end = range.end;
    }
    assert_eq!(end, text.len(), "the tokens cover the text");
    check_children(tree.root());
}

/// The tree takes any gap between its tokens for trivia, so a dropped token shows only here.
fn check_trivia(token: Token<'_>) {
    let text = token.text();
    let is_what_it_claims = match token.kind() {
        TokenKind::Whitespace => {
            let is_first = token.span().range().start == 0;
            let blanks = if is_first { text.trim_start_matches('\u{feff}') } else { text };
            blanks.chars().all(|blank| matches!(blank, ' ' | '\t'))
        }
        TokenKind::Newline => matches!(text, "\n" | "\r" | "\r\n"),
        // The last slash of a block comment can open a line comment.
        TokenKind::LineComment => text.starts_with("//") || text.starts_with("/*"),
        TokenKind::BlockComment => text.starts_with("/*"),
        _ => !text.is_empty(),
    };
    assert!(is_what_it_claims, "{token:?} is not what its kind says");
}

fn check_children(parent: Node<'_>) {
    let mut free = range_of(&parent.span());
    for child in parent.children() {
        let range = range_of(&child.span());
        assert!(free.start <= range.start && range.end <= free.end, "{child:?} is in {free:?}");
        assert_eq!(child.parent(), Some(parent));
        check_children(child);
        free.start = range.end;
    }
}

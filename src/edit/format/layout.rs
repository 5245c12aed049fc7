//! Decides which whitespace goes between the tokens.

use foldhash::HashMap;

use crate::Edits;
use crate::base::diagnostic::code;
use crate::base::source::encoding::BYTE_ORDER_MARK;
use crate::compiler::syntax::{Node, NodeKind, SyntaxTree, Token, TokenKind};

const INDENT: &str = "    ";

/// The part that a token plays in the layout.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    StartsStatement,
    /// Starts extra words, such as the `0 0` of `set $colour 1 0 0`. They stay on their line so
    /// that the mistake remains visible.
    Trails,
    OpensBlock,
    ClosesBlock,
    Continues,
    /// Follows a colon in a property, or is that colon, as in `C:\a.png`. No space is added,
    /// because the author meant the text as one word.
    Adjoins,
    Comment,
}

/// The role of each token, by its offset. Tokens that only continue a statement are left out.
type Roles = HashMap<usize, Role>;

/// Records the roles of the tokens inside `parent`. `lines_matter` is `true` for the line-based
/// grammars, in which ignored text must stay on its line.
fn find_roles(parent: Node<'_>, lines_matter: bool, roles: &mut Roles) {
    let mut follows_assignment = false;
    for node in parent.children() {
        let (span, is_object) = (node.span(), node.kind() == NodeKind::Object);
        let starts_like_keyword = span.text().starts_with(|first: char| first.is_ascii_lowercase());
        let is_surplus = (follows_assignment && !is_object && !starts_like_keyword)
            || (node.kind() == NodeKind::Error && lines_matter);
        let role = if is_surplus { Role::Trails } else { Role::StartsStatement };
        roles.insert(span.range().start, role);
        follows_assignment = node.kind() == NodeKind::Assignment;
        if node.kind() == NodeKind::Property && span.text().contains(':') {
            find_adjoining(node, roles);
        }
        if is_object
            && let Some(brace) = node.tokens().find(|token| token.kind() == TokenKind::OpenBrace)
        {
            roles.insert(brace.span().range().start, Role::OpensBlock);
            roles.insert(span.range().end - 1, Role::ClosesBlock);
            find_roles(node, lines_matter, roles);
        }
    }
}

fn find_adjoining(property: Node<'_>, roles: &mut Roles) {
    use TokenKind::{Colon, Quote, Variable, Word};
    for (before, token) in property.tokens().zip(property.tokens().skip(1)) {
        let kinds = [before.kind(), token.kind()];
        let are_code = kinds.iter().all(|kind| matches!(kind, Word | Quote | Variable | Colon));
        if are_code && kinds.contains(&Colon) {
            roles.insert(token.span().range().start, Role::Adjoins);
        }
    }
}

/// Returns the edits that format a script, or `None` if they would write more than `max_bytes`.
pub(super) fn edits(tree: &SyntaxTree, max_bytes: usize) -> Option<Edits> {
    let (source, mut roles) = (tree.source(), Roles::default());
    find_roles(tree.root(), tree.storage().grammar.reads_lines(), &mut roles);
    let first_break = tree.root().tokens().find(|token| token.kind() == TokenKind::Newline);
    let second_mark = if source.text().starts_with(BYTE_ORDER_MARK) { 3 } else { 0 };
    let mut layout = Layout {
        text: source.text(),
        edits: Edits::new(source),
        bytes_written: 0,
        gap_start: second_mark,
        line_end: first_break.map_or("\n", Token::text),
        depth: 0,
        breaks: 0,
        last: None,
        line_has_code: false,
        has_byte_order_mark: source.decoding().has_byte_order_mark,
    };
    let mut offset = 0;
    for token in tree.root().tokens() {
        let text = token.text();
        match token.kind() {
            TokenKind::Whitespace => {}
            TokenKind::Newline => {
                layout.breaks += 1;
                layout.line_end = text;
            }
            TokenKind::LineComment => {
                layout.add(offset, text.trim_end_matches([' ', '\t']), Role::Comment);
            }
            TokenKind::BlockComment => layout.add(offset, text, Role::Comment),
            _ => layout.add(offset, text, roles.get(&offset).copied().unwrap_or(Role::Continues)),
        }
        offset += text.len();
        if layout.bytes_written > max_bytes {
            return None;
        }
    }
    let ends_in_comment =
        tree.diagnostics().iter().any(|fault| fault.code() == code::UNCLOSED_COMMENT.name);
    let last_gap = if layout.last.is_some() && !ends_in_comment { layout.line_end } else { "" };
    layout.fill_gap(offset, last_gap.to_owned());
    Some(layout.edits)
}

struct Layout<'a> {
    text: &'a str,
    edits: Edits,
    bytes_written: usize,
    /// The offset at which the previous token ends.
    gap_start: usize,
    /// The most recent line ending, so that a file with mixed line endings keeps them.
    line_end: &'a str,
    depth: usize,
    /// The number of line breaks since the previous token.
    breaks: usize,
    last: Option<Role>,
    line_has_code: bool,
    has_byte_order_mark: bool,
}

impl Layout<'_> {
    fn add(&mut self, offset: usize, token: &str, role: Role) {
        let breaks = self.breaks_before(token, role);
        self.depth -= usize::from(role == Role::ClosesBlock);
        let gap = if breaks > 0 {
            self.line_has_code = false;
            let depth = self.depth + usize::from(role == Role::Continues);
            self.line_end.repeat(breaks) + &INDENT.repeat(depth)
        } else if self.last.is_some() && role != Role::Adjoins {
            " ".to_owned()
        } else {
            String::new()
        };
        self.fill_gap(offset, gap);
        (self.gap_start, self.breaks) = (offset + token.len(), 0);
        self.depth += usize::from(role == Role::OpensBlock);
        self.line_has_code |= role != Role::Comment;
        // A comment on the line of the opening brace does not count as the block's first content.
        if role != Role::Comment || breaks > 0 || self.last != Some(Role::OpensBlock) {
            self.last = Some(role);
        }
    }

    fn breaks_before(&self, token: &str, role: Role) -> usize {
        // A stray byte-order mark must not move to the start of the file, where it would count as
        // the file's own mark.
        if self.last.is_none() && token.starts_with(BYTE_ORDER_MARK) && self.gap_start == 0 {
            return 1;
        }
        let needs_own_line = self.line_has_code
            && matches!(role, Role::StartsStatement | Role::OpensBlock | Role::ClosesBlock);
        let max_breaks = match (self.last, role) {
            // If the first word directly followed the byte-order mark, OGRE would read the mark as
            // part of that word.
            (None, _) => usize::from(self.has_byte_order_mark),
            (Some(Role::OpensBlock), _) => 1,
            (_, Role::OpensBlock | Role::ClosesBlock | Role::Continues) => 1,
            _ => 2,
        };
        self.breaks.max(needs_own_line.into()).min(max_breaks)
    }

    fn fill_gap(&mut self, gap_end: usize, gap: String) {
        if self.text[self.gap_start..gap_end] != gap {
            self.bytes_written += gap.len();
            self.edits.replace(self.gap_start..gap_end, gap);
        }
    }
}

//! The formatter. It changes only the whitespace between tokens.
//!
//! ```
//! let tidy = ogre_script::Compiler::default().format("a.material", b"material A:B{lod_values  10 // far\n}")?;
//! assert_eq!(tidy, b"material A : B\n{\n    lod_values 10 // far\n}\n");
//! # Ok::<(), ogre_script::format::FormatError>(())
//! ```

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use foldhash::HashMap;

use crate::diagnostic::{Levels, Sink, code};
use crate::syntax::{self, Node, NodeKind, SyntaxTree, Token, TokenKind};
use crate::{Compiler, Diagnostic, Source, Span};

const INDENT: &str = "    ";

/// Why a file was not formatted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the file was left alone: {}", diagnostics.first().map_or("", Diagnostic::message))]
pub struct FormatError {
    diagnostics: Vec<Diagnostic>,
}

impl FormatError {
    /// The faults that stand in the way.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl Compiler {
    /// A file's bytes with tidy indentation, braces and spacing. Comments, single blank lines,
    /// line ends, the byte-order mark and the encoding stay. `name` is for diagnostics.
    ///
    /// # Errors
    ///
    /// If the file has syntax errors or a merge conflict, is too large, or has bytes that would
    /// not survive its named encoding. In UTF-8, bytes that cannot be decoded do survive.
    pub fn format(&self, name: &str, bytes: &[u8]) -> Result<Vec<u8>, FormatError> {
        let options = &self.options;
        let refuse = |code, message: &str| FormatError {
            diagnostics: vec![Diagnostic::new(code, Span::of_file(name, None), message)],
        };
        if bytes.len() as u64 > options.limits.file_size {
            return Err(refuse(code::LIMIT_EXCEEDED, "the file is larger than the limit"));
        }
        let script = self.parse(Source::decode(name, bytes, options.encoding));
        let mut sink = Sink::new(&options.limits);
        sink.extend(script.syntax().diagnostics().iter().filter(|fault| fault.is_error()).cloned());
        sink.extend(script.diagnostics().iter().filter(|fault| is_misparsed(fault)).cloned());
        if sink.len() > 0 {
            return Err(FormatError {
                diagnostics: sink.finish(&Levels::default().deny("warnings")),
            });
        }

        let (encoding, mark) =
            encoding_rs::Encoding::for_bom(bytes).unwrap_or((options.encoding.0, 0));
        let (mark, body) = bytes.split_at(mark);
        // Only ASCII changes, so UTF-8 is handled byte by byte, as OGRE handles it.
        let text = if encoding == UTF_8 {
            encoding_rs::mem::decode_latin1(body)
        } else {
            script.source().text().into()
        };
        if encode(&text, encoding) != body {
            return Err(refuse(
                code::UNDECODABLE_TEXT.error_if(true),
                &format!("some of its bytes are not valid {}, and would be lost", encoding.name()),
            ));
        }
        let tree = syntax::parse_with(Source::new(name, text), options.dialect, &options.limits);
        let tidy = encode(&lay_out(&tree, !mark.is_empty()), encoding);
        // A stray mark inside the text must not become the file's own.
        let gains_mark = mark.is_empty() && encoding_rs::Encoding::for_bom(&tidy).is_some();
        Ok([if gains_mark { b"\n" } else { mark }, &tidy].concat())
    }
}

/// Whether tidying would cement a wrong reading: of a merge conflict, or of `glyph {` as a block.
fn is_misparsed(fault: &Diagnostic) -> bool {
    fault.code() == code::MERGE_CONFLICT.name
        || (fault.code() == code::UNKNOWN_CLASS.name && fault.explains_others())
}

fn encode(text: &str, encoding: &'static encoding_rs::Encoding) -> Vec<u8> {
    if encoding == UTF_8 {
        encoding_rs::mem::encode_latin1_lossy(text).into_owned()
    } else if encoding == UTF_16LE || encoding == UTF_16BE {
        text.encode_utf16()
            .flat_map(if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes })
            .collect()
    } else {
        encoding.encode(text).0.into_owned()
    }
}

/// The part that a token plays in the layout.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    StartsStatement,
    /// The surplus of `set $colour 1 0 0`, which stays on its line so that the mistake shows.
    TrailsAssignment,
    OpensBlock,
    ClosesBlock,
    Continues,
    /// Beside a colon in a property, as in `C:\a.png`, which is text to its author and to OGRE 1.10's captions.
    Adjoins,
    Comment,
}

/// The role of each token that does not merely continue a statement, by offset.
fn find_roles(parent: Node<'_>, roles: &mut HashMap<usize, Role>) {
    let mut follows_assignment = false;
    for node in parent.children() {
        let span = node.span();
        let is_surplus = follows_assignment
            && node.kind() != NodeKind::Object
            && !span.text().starts_with(|first: char| first.is_ascii_lowercase());
        roles.insert(
            span.range().start,
            if is_surplus { Role::TrailsAssignment } else { Role::StartsStatement },
        );
        follows_assignment = node.kind() == NodeKind::Assignment;
        if node.kind() == NodeKind::Property && span.text().contains(':') {
            let is_code = |token: Token<'_>| {
                use TokenKind::*;
                matches!(token.kind(), Word | Quote | Variable | Colon)
            };
            let adjoining = node.tokens().zip(node.tokens().skip(1)).filter(|&(before, token)| {
                is_code(before)
                    && is_code(token)
                    && [before.kind(), token.kind()].contains(&TokenKind::Colon)
            });
            roles.extend(adjoining.map(|(_, token)| (token.span().range().start, Role::Adjoins)));
        }
        if let Some(brace) = node
            .tokens()
            .find(|token| token.kind() == TokenKind::OpenBrace)
            .filter(|_| node.kind() == NodeKind::Object)
        {
            roles.extend([
                (brace.span().range().start, Role::OpensBlock),
                (span.range().end - 1, Role::ClosesBlock),
            ]);
            find_roles(node, roles);
        }
    }
}

fn lay_out(tree: &SyntaxTree, has_mark: bool) -> String {
    let mut roles = HashMap::default();
    find_roles(tree.root(), &mut roles);
    let line_end = tree
        .root()
        .tokens()
        .find(|token| token.kind() == TokenKind::Newline)
        .map_or("\n", Token::text);
    let mut layout = Layout {
        text: String::new(),
        line_end,
        depth: 0,
        breaks: 0,
        last: None,
        line_has_code: false,
        has_mark,
    };
    let mut offset = 0;
    for token in tree.root().tokens() {
        match token.kind() {
            TokenKind::Whitespace => {}
            TokenKind::Newline => {
                (layout.breaks, layout.line_end) = (layout.breaks + 1, token.text())
            }
            TokenKind::LineComment => {
                layout.add(token.text().trim_end_matches([' ', '\t']), Role::Comment)
            }
            TokenKind::BlockComment => layout.add(token.text(), Role::Comment),
            _ => layout.add(token.text(), roles.get(&offset).copied().unwrap_or(Role::Continues)),
        }
        offset += token.text().len();
    }
    let ends_in_comment =
        tree.diagnostics().iter().any(|fault| fault.code() == code::UNCLOSED_COMMENT.name);
    if layout.last.is_some() && !ends_in_comment {
        layout.text.push_str(layout.line_end);
    }
    layout.text
}

struct Layout<'a> {
    text: String,
    /// The latest one seen, so that a file with mixed ones keeps them.
    line_end: &'a str,
    depth: usize,
    /// The line breaks since the last token.
    breaks: usize,
    last: Option<Role>,
    line_has_code: bool,
    has_mark: bool,
}

impl Layout<'_> {
    fn add(&mut self, token: &str, role: Role) {
        let written = std::mem::take(&mut self.breaks);
        let needs_own_line =
            matches!(role, Role::StartsStatement | Role::OpensBlock | Role::ClosesBlock)
                && self.line_has_code;
        let most = match (self.last, role) {
            // OGRE would take the mark for part of a word that came up to meet it.
            (None, _) => usize::from(self.has_mark),
            (Some(Role::OpensBlock), _)
            | (_, Role::OpensBlock | Role::ClosesBlock | Role::Continues) => 1,
            _ => 2,
        };
        let breaks = written.max(needs_own_line.into()).min(most);
        self.depth -= usize::from(role == Role::ClosesBlock);
        if breaks > 0 {
            (0..breaks).for_each(|_| self.text.push_str(self.line_end));
            (0..self.depth + usize::from(role == Role::Continues))
                .for_each(|_| self.text.push_str(INDENT));
            self.line_has_code = false;
        } else if self.last.is_some() && role != Role::Adjoins {
            self.text.push(' ');
        }
        self.text.push_str(token);
        self.depth += usize::from(role == Role::OpensBlock);
        self.line_has_code |= role != Role::Comment;
        // A comment beside the brace leaves the block still empty.
        if role != Role::Comment || breaks > 0 || self.last != Some(Role::OpensBlock) {
            self.last = Some(role);
        }
    }
}

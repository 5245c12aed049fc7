//! The text of a package's script, with a record of where in the project each piece came from.

use crate::Span;
use crate::compiler::ast::Script;

const LINE_ENDS: [char; 2] = ['\r', '\n'];

/// If the comment at the top of a script contains one of these words, it is a legal notice and must
/// be kept.
const NOTICE_WORDS: [&str; 3] = ["copyright", "licen", "(c)"];

#[derive(Default)]
pub(super) struct Text {
    pub(super) text: String,
    pieces: Vec<Piece>,
}

struct Piece {
    start: usize,
    origin: Span,
    is_copy: bool,
}

impl Text {
    pub(super) fn copy(&mut self, origin: Span) {
        let start = self.text.len();
        self.text.push_str(origin.text());
        self.pieces.push(Piece { start, origin, is_copy: true });
    }

    /// Appends generated text. Diagnostics in that text will point at `origin`.
    pub(super) fn add(&mut self, text: &str, origin: &Span) {
        self.pieces.push(Piece { start: self.text.len(), origin: origin.clone(), is_copy: false });
        self.text.push_str(text);
    }

    /// Like [`Self::add`], but converts the line endings to those of the file that contains
    /// `origin`.
    pub(super) fn add_lines(&mut self, lines: &str, origin: &Span) {
        self.add(&lines.replace('\n', origin.line_break()), origin);
    }

    /// Copies the comments and the blank lines between a statement and the one before it.
    pub(super) fn copy_lead(&mut self, statement: &Span, script: &Script) {
        let tokens = &script.syntax().storage().tokens;
        let before = tokens[..tokens.partition_point(|token| token.start < statement.start)].last();
        let source = script.source();
        let gap = source.between(before.map_or(0, |token| token.end), statement.start);
        let mut lead = gap.text().trim_start_matches([' ', '\t', '\u{feff}']);
        if before.is_some() && !lead.starts_with("/*") {
            // The rest of that line belongs to the statement before.
            lead = &lead[lead.find(LINE_ENDS).unwrap_or(lead.len())..];
            lead = lead.strip_prefix("\r\n").or(lead.strip_prefix(LINE_ENDS)).unwrap_or(lead);
        }
        if self.text.is_empty() {
            lead = lead.trim_start();
        }
        self.copy(source.between(gap.end - lead.len() as u32, gap.end));
    }

    /// Copies the comment at the top of a script, if it mentions a copyright or a licence.
    pub(super) fn copy_notice(&mut self, script: &Script) {
        let Some(first) = script.syntax().storage().tokens.first() else { return };
        let top = script.source().between(0, first.start);
        let words = top.text().to_ascii_lowercase();
        if NOTICE_WORDS.iter().any(|word| words.contains(word)) {
            self.copy_lead(&top.at_end(), script);
        }
    }

    /// Copies the statement's trailing comment, if it has one, and ends the line.
    pub(super) fn finish(&mut self, statement: &Span) {
        self.copy(statement.at_end().with_its_comment());
        self.add_lines("\n", statement);
    }

    /// Maps a span of this text to the span in the project that it came from.
    pub(super) fn origin_of(&self, span: &Span) -> Option<Span> {
        let range = span.range();
        let piece = self.pieces[..self.pieces.partition_point(|piece| piece.start <= range.start)]
            .last()?;
        let whole = piece.origin.range();
        let shifted = |offset: usize| (whole.start + offset - piece.start).min(whole.end);
        let copied = || piece.origin.source().span(shifted(range.start)..shifted(range.end));
        Some(piece.is_copy.then(copied).flatten().unwrap_or_else(|| piece.origin.clone()))
    }
}

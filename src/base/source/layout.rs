//! Inspecting the whitespace and line breaks around a span, so that edits can match the layout.

use super::Span;

const BLANKS: [char; 2] = [' ', '\t'];
const LINE_ENDS: [char; 2] = ['\r', '\n'];

impl Span {
    fn text_before(&self) -> &str {
        &self.source().text()[..self.start as usize]
    }

    fn text_after(&self) -> &str {
        &self.source().text()[self.end as usize..]
    }

    /// Returns an empty span at the start of this span.
    pub(crate) fn at_start(&self) -> Self {
        self.source().between(self.start, self.start)
    }

    /// Returns an empty span at the end of this span.
    pub(crate) fn at_end(&self) -> Self {
        self.source().between(self.end, self.end)
    }

    /// Returns the span from the start of this span to the end of `last`.
    pub(crate) fn through(&self, last: &Self) -> Self {
        self.source().between(self.start, last.end)
    }

    /// Returns the `length` bytes that begin at the offset `start` within this span.
    pub(crate) fn part(&self, start: usize, length: usize) -> Self {
        self.source().between(self.start + start as u32, self.start + (start + length) as u32)
    }

    pub(crate) fn with_blanks_before(&self) -> Self {
        self.source().between(self.text_before().trim_end_matches(BLANKS).len() as u32, self.end)
    }

    pub(crate) fn is_first_on_line(&self) -> bool {
        self.text_before()
            .trim_end_matches(BLANKS)
            .chars()
            .last()
            .is_none_or(|character| LINE_ENDS.contains(&character) || character == '\u{feff}')
    }

    /// Returns the whitespace before the span if it is first on its line, or else an empty string.
    pub(crate) fn indentation(&self) -> &str {
        let start = self.with_blanks_before().start as usize;
        if self.is_first_on_line() { &self.text_before()[start..] } else { "" }
    }

    /// Returns the line break that the span's file uses, judging by its first line.
    pub(crate) fn line_break(&self) -> &'static str {
        let text = self.source().text().as_bytes();
        match memchr::memchr2(b'\r', b'\n', text).map(|at| &text[at..]) {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        }
    }

    /// Extends the span over a `//` comment that follows it on the same line, if there is one.
    pub(crate) fn with_its_comment(&self) -> Self {
        let has_comment = self.text_after().trim_start_matches(BLANKS).starts_with("//");
        if has_comment { self.to_end_of_line() } else { self.clone() }
    }

    /// Extends a statement's span over the whitespace that should be removed with it. That is the
    /// whole line, unless a comment or other text shares the line.
    pub(crate) fn with_surrounding_space(&self) -> Self {
        let (source, rest) = (self.source(), self.text_after().trim_start_matches(BLANKS));
        let up_to = |rest: &str| (source.text().len() - rest.len()) as u32;
        let Some(next_line) = rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix(LINE_ENDS))
        else {
            return source.between(self.start, up_to(rest));
        };
        let rest = if self.is_first_on_line() { next_line } else { rest };
        source.between(self.with_blanks_before().start, up_to(rest))
    }

    /// Finds the first occurrence of `word` as a whole word within the span.
    pub(crate) fn find_word(&self, word: &str) -> Option<Self> {
        let is_edge = |neighbour: Option<char>| {
            neighbour.is_none_or(|neighbour| " \t\"\\()<>".contains(neighbour))
        };
        let text = self.text();
        let is_whole = |&at: &usize| {
            is_edge(text[..at].chars().last()) && is_edge(text[at + word.len()..].chars().next())
        };
        text.match_indices(word)
            .map(|(at, _)| at)
            .find(is_whole)
            .map(|at| self.part(at, word.len()))
    }
}

//! The blanks and line ends around a span, which an edit must fit in with.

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

    /// The empty span at its start.
    pub(crate) fn at_start(&self) -> Self {
        self.source().between(self.start, self.start)
    }

    /// The empty span at its end.
    pub(crate) fn at_end(&self) -> Self {
        self.source().between(self.end, self.end)
    }

    /// From its start to the end of `last`.
    pub(crate) fn through(&self, last: &Self) -> Self {
        self.source().between(self.start, last.end)
    }

    /// The part at this range of its text.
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

    /// The blanks before it, if it is the first thing on its line.
    pub(crate) fn indentation(&self) -> &str {
        let start = self.with_blanks_before().start as usize;
        if self.is_first_on_line() { &self.text_before()[start..] } else { "" }
    }

    /// The line break that its file uses.
    pub(crate) fn line_break(&self) -> &'static str {
        let text = self.source().text().as_bytes();
        match memchr::memchr2(b'\r', b'\n', text).map(|at| &text[at..]) {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        }
    }

    /// With the `//` comment that follows it, if one does.
    pub(crate) fn with_its_comment(&self) -> Self {
        let has_comment = self.text_after().trim_start_matches(BLANKS).starts_with("//");
        if has_comment { self.to_end_of_line() } else { self.clone() }
    }

    /// What goes when a statement is removed: its whole line, unless a comment or more is on it.
    pub(crate) fn with_its_room(&self) -> Self {
        let (source, rest) = (self.source(), self.text_after().trim_start_matches(BLANKS));
        let up_to = |rest: &str| (source.text().len() - rest.len()) as u32;
        let Some(next_line) = rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix(LINE_ENDS))
        else {
            return source.between(self.start, up_to(rest));
        };
        let rest = if self.is_first_on_line() { next_line } else { rest };
        source.between(self.with_blanks_before().start, up_to(rest))
    }

    /// The first place in it at which `word` stands by itself.
    pub(crate) fn find_word(&self, word: &str) -> Option<Self> {
        let is_edge = |it: Option<char>| it.is_none_or(|it| " \t\"\\()<>".contains(it));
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

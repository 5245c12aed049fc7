//! Splits a shader into words and symbols, and drops its comments. The rules are the same for every
//! shading language.

use smol_str::SmolStr;

const PAIRED_SYMBOLS: [&str; 9] = ["&&", "||", "==", "!=", "<=", ">=", "<<", ">>", "##"];

/// The whitespace between a token and the previous one.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    Space,
    LineBreak,
}

#[derive(Clone)]
pub(super) struct Token {
    pub(super) text: SmolStr,
    pub(super) gap: Gap,
    pub(super) offset: u32,
    /// The index of the token's file among the program's files. Only the preprocessor sets this.
    pub(super) file: Option<u16>,
}

impl Token {
    pub(super) fn is_name(&self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
    }

    pub(super) fn end(&self) -> u32 {
        self.offset + self.text.len() as u32
    }

    pub(super) fn is_quoted(&self) -> bool {
        self.text.starts_with(QUOTES)
    }
}

const QUOTES: [char; 2] = ['"', '\''];

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Returns the names and numbers in `text`.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_in_word(character)).filter(|word| !word.is_empty())
}

/// Splits `text` into tokens. A quotation mark is an ordinary symbol, so that a stray one hides no
/// words.
pub(super) fn tokens(text: &str) -> Vec<Token> {
    split(text, false)
}

/// Splits `text` into tokens as OGRE's preprocessor does. A quotation mark starts a string, which
/// can span lines and comments.
pub(super) fn tokens_with_strings(text: &str) -> Vec<Token> {
    split(text, true)
}

fn split(text: &str, has_strings: bool) -> Vec<Token> {
    let (mut tokens, mut rest, mut gap) = (Vec::new(), text, Gap::LineBreak);
    while let Some(first) = rest.chars().next() {
        if let Some((length, passed)) = gap_at(rest) {
            (rest, gap) = (&rest[length..], gap.max(passed));
            continue;
        }
        let length = match PAIRED_SYMBOLS.iter().find(|pair| rest.starts_with(**pair)) {
            Some(pair) => pair.len(),
            None if is_in_word(first) => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
            None if has_strings && QUOTES.contains(&first) => length_of_string(rest, first),
            None => first.len_utf8(),
        };
        let offset = (text.len() - rest.len()) as u32;
        let gap = std::mem::take(&mut gap);
        tokens.push(Token { text: rest[..length].into(), gap, offset, file: None });
        rest = &rest[length..];
    }
    tokens
}

fn length_of_string(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((index, character)) = characters.next() {
        match character {
            '\\' => _ = characters.next(),
            _ if character == quote => return index + 1,
            _ => {}
        }
    }
    text.len()
}

/// Returns the length and kind of the whitespace, comment or line continuation at the start of
/// `text`.
fn gap_at(text: &str) -> Option<(usize, Gap)> {
    let length = match text.as_bytes() {
        [b'\r' | b'\n', ..] => return Some((1, Gap::LineBreak)),
        [b'\\', b'\r', b'\n', ..] => 3,
        [b'\\', b'\r' | b'\n', ..] => 2,
        [b'/', b'/', ..] => text.find(['\r', '\n']).unwrap_or(text.len()),
        [b'/', b'*', ..] => text[2..].find("*/").map_or(text.len(), |end| end + 4),
        [b' ' | b'\t' | 0x0b | 0x0c, ..] => 1,
        _ => return None,
    };
    Some((length, Gap::Space))
}

/// Groups tokens into lines. A line that ends in a backslash continues on the next.
pub(super) fn lines(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.chunk_by(|_, next| next.gap != Gap::LineBreak)
}

/// Returns the keyword and the tokens after it, if the line is a preprocessor directive.
pub(super) fn directive(line: &[Token]) -> Option<(&str, &[Token])> {
    match line {
        [hash, keyword, rest @ ..] if hash.text == "#" => Some((&keyword.text, rest)),
        _ => None,
    }
}

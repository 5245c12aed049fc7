//! The leaves of the line grammars. Each records its token, and none reads past its line's end
//! except to take the filler after it.

use crate::compiler::syntax::input::{Input, Parsed, advance_to, no_match};
use crate::compiler::syntax::scan;
use crate::compiler::syntax::tree::TokenKind;

const BLANKS: [char; 2] = [' ', '\t'];
pub(super) const SEPARATORS: [char; 4] = [' ', '\t', '(', ')'];
pub(super) const ELEMENT_WORDS: [&str; 3] = ["overlay_element", "element", "container"];
pub(super) const TEMPLATE_WORD: &str = "template";

/// The rest of the line, without the blanks at its end.
pub(super) fn line(at: Input<'_>) -> &str {
    let end = scan::line_end(at.builder.bytes(), at.offset());
    at.builder.text[at.offset()..end].trim_end_matches(BLANKS)
}

/// Records the next `length` bytes as a token, and takes the blanks after it.
pub(super) fn take(input: Input<'_>, length: usize, kind: TokenKind) -> Parsed<'_> {
    if length == 0 {
        return no_match();
    }
    let (builder, start) = (input.builder, input.offset());
    builder.push_token(start, start + length, kind);
    advance_to(input, scan::blanks_end(builder.bytes(), start + length))
}

/// How far the text goes before its line's end, a blank or one of `others`.
fn run_length(text: &[u8], others: &[u8]) -> usize {
    text.iter().take_while(|byte| !b" \t\r\n".contains(byte) && !others.contains(byte)).count()
}

/// `file_start = [ bom ] , filler`
pub(super) fn file_start(input: Input<'_>) -> Parsed<'_> {
    let text = input.builder.text;
    let after_mark = text.strip_prefix('\u{feff}').unwrap_or(text);
    let (input, ()) = advance_to(input, text.len() - after_mark.len())?;
    filler(input)
}

/// `filler = { blank | line_break | "//" , { line_character } }`
pub(super) fn filler(input: Input<'_>) -> Parsed<'_> {
    let bytes = input.builder.bytes();
    let mut at = scan::whitespace_end(bytes, input.offset());
    while bytes[at..].starts_with(b"//") {
        at = scan::whitespace_end(bytes, scan::line_end(bytes, at));
    }
    advance_to(input, at)
}

/// `end_of_line = ? not before line_character ? , filler`
pub(super) fn end_of_line(input: Input<'_>) -> Parsed<'_> {
    if matches!(input.first(), None | Some(b'\r' | b'\n')) { filler(input) } else { no_match() }
}

/// `rest_of_line = line_character , { line_character } , filler`
pub(super) fn rest_of_line(input: Input<'_>) -> Parsed<'_> {
    let (input, ()) = take(input, line(input).len(), TokenKind::Word)?;
    filler(input)
}

/// `field = field_character , { field_character } , { blank }`
pub(super) fn field(input: Input<'_>) -> Parsed<'_> {
    take(input, run_length(input.rest, b""), TokenKind::Word)
}

/// `name = name_text , { blank }`
pub(super) fn name(input: Input<'_>) -> Parsed<'_> {
    take(input, run_length(input.rest, b"()"), TokenKind::Word)
}

/// `type_and_name = name_text , { blank } , "(" , { separator } , name_text , { separator }`
pub(super) fn type_and_name(input: Input<'_>) -> Parsed<'_> {
    let is_in_name = |character| !SEPARATORS.contains(&character);
    let line = line(input);
    let after_type = line.trim_start_matches(is_in_name);
    let Some(inside) = after_type.trim_start_matches(BLANKS).strip_prefix('(') else {
        return no_match();
    };
    let from_name = inside.trim_start_matches(SEPARATORS);
    if after_type.len() == line.len() || from_name.is_empty() {
        return no_match();
    }
    let after = from_name.trim_start_matches(is_in_name).trim_start_matches(SEPARATORS);
    let whole = line[..line.len() - after.len()].trim_end_matches(BLANKS);
    take(input, whole.len(), TokenKind::Word)
}

/// `name_before_brace = ( line_character - last_brace ) , { line_character - last_brace } ,
/// { blank } , ? not before line_end ?`
pub(super) fn name_before_brace(input: Input<'_>) -> Parsed<'_> {
    let name = line(input).strip_suffix('{').unwrap_or_default();
    take(input, name.trim_end_matches(BLANKS).len(), TokenKind::Word)
}

/// `colon = ":" , blank , { blank }`
pub(super) fn colon(input: Input<'_>) -> Parsed<'_> {
    word_before_blank(input, ":", TokenKind::Colon)
}

/// `open_brace = "{" , filler`
pub(super) fn open_brace(input: Input<'_>) -> Parsed<'_> {
    if input.first() != Some(&b'{') {
        return no_match();
    }
    let (input, ()) = take(input, 1, TokenKind::OpenBrace)?;
    filler(input)
}

/// `open_line = "{" , { blank } , end_of_line`
pub(super) fn open_line(input: Input<'_>) -> Parsed<'_> {
    whole_line(input, "{", TokenKind::OpenBrace)
}

/// `close_line = "}" , { blank } , end_of_line`
pub(super) fn close_line(input: Input<'_>) -> Parsed<'_> {
    whole_line(input, "}", TokenKind::CloseBrace)
}

/// `quoted_file = ( '"' , quoted_text , '"' | quoted_text ) , { blank }`
pub(super) fn quoted_file(input: Input<'_>) -> Parsed<'_> {
    file_name(input, b"\"\"")
}

/// `bracketed_file = ( "<" , bracketed_text , ">" | "(" , bracketed_text , ")" | bracketed_text ) ,
/// { blank }`
pub(super) fn bracketed_file(input: Input<'_>) -> Parsed<'_> {
    file_name(input, b"<>()")
}

/// `end_of_code = ? not before code ? , filler`
pub(super) fn end_of_code(input: Input<'_>) -> Parsed<'_> {
    if input.rest.starts_with(b"//") { filler(input) } else { end_of_line(input) }
}

/// `font_word = "font " , ? not before line_end ?`
pub(super) fn font_word(input: Input<'_>) -> Parsed<'_> {
    class_word(input, "font")
}

/// `overlay_word = "overlay " , ? not before line_end ?`
pub(super) fn overlay_word(input: Input<'_>) -> Parsed<'_> {
    class_word(input, "overlay")
}

/// `import_word = "import " , ? not before line_end ? , { blank }`
pub(super) fn import_word(input: Input<'_>) -> Parsed<'_> {
    if starts_with_word(line(input), "import") { field(input) } else { no_match() }
}

/// `include_word = "#include" , { blank }`
pub(super) fn include_word(input: Input<'_>) -> Parsed<'_> {
    const WORD: &[u8] = b"#include";
    match input.rest.get(..WORD.len()) {
        Some(start) if start.eq_ignore_ascii_case(WORD) => take(input, WORD.len(), TokenKind::Word),
        _ => no_match(),
    }
}

/// `before_template = ? not before other_line ?`
pub(super) fn before_template(input: Input<'_>) -> Parsed<'_> {
    let mut words = ELEMENT_WORDS.into_iter().chain([TEMPLATE_WORD]);
    if words.any(|word| starts_with_word(line(input), word)) { Ok((input, ())) } else { no_match() }
}

/// `template_word = "template" , blank , { blank }`
pub(super) fn template_word(input: Input<'_>) -> Parsed<'_> {
    word_before_blank(input, TEMPLATE_WORD, TokenKind::Word)
}

/// `element_word = ( "overlay_element" | "element" | "container" ) , blank , { blank }`
pub(super) fn element_word(input: Input<'_>) -> Parsed<'_> {
    match ELEMENT_WORDS.into_iter().find(|word| input.rest.starts_with(word.as_bytes())) {
        Some(word) => word_before_blank(input, word, TokenKind::Word),
        None => no_match(),
    }
}

/// Whether the line starts with the word, in any letter case, and then a space.
fn starts_with_word(line: &str, word: &str) -> bool {
    line.split_once(' ').is_some_and(|(first, _)| first.eq_ignore_ascii_case(word))
}

/// A name by itself, or between a pair of `marks`.
fn file_name<'a>(input: Input<'a>, marks: &[u8]) -> Parsed<'a> {
    let Some(pair) = marks.chunks(2).find(|pair| pair.first() == input.first()) else {
        return take(input, run_length(input.rest, marks), TokenKind::Word);
    };
    let length = run_length(&input.rest[1..], marks);
    if length == 0 || input.rest.get(1 + length) != pair.last() {
        return no_match();
    }
    take(input, length + 2, TokenKind::Quote)
}

fn class_word<'a>(input: Input<'a>, word: &str) -> Parsed<'a> {
    if !starts_with_word(line(input), word) {
        return no_match();
    }
    let end = input.offset() + word.len();
    input.builder.push_token(input.offset(), end, TokenKind::Word);
    advance_to(input, end + 1)
}

fn word_before_blank<'a>(input: Input<'a>, word: &str, kind: TokenKind) -> Parsed<'a> {
    match input.rest.strip_prefix(word.as_bytes()) {
        Some([b' ' | b'\t', ..]) => take(input, word.len(), kind),
        _ => no_match(),
    }
}

fn whole_line<'a>(input: Input<'a>, text: &str, kind: TokenKind) -> Parsed<'a> {
    if line(input) != text {
        return no_match();
    }
    let (input, ()) = take(input, text.len(), kind)?;
    filler(input)
}

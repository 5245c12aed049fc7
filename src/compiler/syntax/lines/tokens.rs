//! The tokens of the line-based grammars. Each rule records its token. No rule reads past the end
//! of its line, except to skip the whitespace and comments that follow.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take, take_while, take_while1};
use nom::combinator::{not, opt, peek, verify};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded, terminated};

use crate::base::source::encoding::BYTE_ORDER_MARK;
use crate::compiler::syntax::characters::{is_blank, is_line_character, is_whitespace, one};
use crate::compiler::syntax::input::{Input, Parsed, Rule, record};
use crate::compiler::syntax::scan;
use crate::compiler::syntax::tree::TokenKind::{self, CloseBrace, Colon, OpenBrace, Quote, Word};

const BLANKS: [char; 2] = [' ', '\t'];
pub(super) const SEPARATORS: [char; 4] = [' ', '\t', '(', ')'];
pub(super) const ELEMENT_WORDS: [&str; 3] = ["overlay_element", "element", "container"];
pub(super) const TEMPLATE_WORD: &str = "template";

/// Records the text that `rule` matches as a token.
fn recorded<'a>(kind: TokenKind, mut rule: impl Rule<'a>) -> impl Rule<'a, Output = ()> {
    move |input| record(kind, &mut rule, input)
}

/// Records the text that `rule` matches as a token, and consumes the blanks after it.
fn token<'a>(kind: TokenKind, rule: impl Rule<'a>) -> impl Rule<'a, Output = ()> {
    terminated(recorded(kind, rule), take_while(is_blank))
}

/// Returns the rest of the current line, without trailing blanks.
pub(super) fn line(at: Input<'_>) -> &str {
    let end = scan::line_end(at.builder.bytes(), at.offset());
    at.builder.text[at.offset()..end].trim_end_matches(BLANKS)
}

/// Records `text`, which must be the next part of the line, as a single word. Fails if it is blank.
pub(super) fn phrase<'a>(text: &str) -> impl Rule<'a, Output = ()> {
    let length = text.trim_end_matches(BLANKS).len();
    token(Word, verify(take(length), |word: &Input<'_>| !word.is_empty()))
}

/// `file_start = [ bom ] , filler`
pub(super) fn file_start(input: Input<'_>) -> Parsed<'_> {
    preceded(opt(tag(BYTE_ORDER_MARK)), filler).parse(input)
}

/// `filler = { blank | line_break | "//" , { line_character } }`
pub(super) fn filler(input: Input<'_>) -> Parsed<'_> {
    let comment = preceded(tag("//"), take_while(is_line_character));
    many0_count(alt((take_while1(is_whitespace), comment))).map(drop).parse(input)
}

/// `end_of_line = ? not before line_character ? , filler`
pub(super) fn end_of_line(input: Input<'_>) -> Parsed<'_> {
    preceded(not(one(is_line_character)), filler).parse(input)
}

/// `rest_of_line = line_character , { line_character } , filler`
pub(super) fn rest_of_line(input: Input<'_>) -> Parsed<'_> {
    terminated(phrase(line(input)), filler).parse(input)
}

/// `field = field_character , { field_character } , { blank }`
pub(super) fn field(input: Input<'_>) -> Parsed<'_> {
    token(Word, text_without(b"")).parse(input)
}

/// `name = name_text , { blank }`
pub(super) fn name(input: Input<'_>) -> Parsed<'_> {
    token(Word, text_without(b"()")).parse(input)
}

/// `type_and_name = name_text , { blank } , "(" , { separator } , name_text , { separator }`
pub(super) fn type_and_name(input: Input<'_>) -> Parsed<'_> {
    let opening =
        (take_while(is_blank), tag("("), take_while(|byte| SEPARATORS.contains(&char::from(byte))));
    // The blanks after the last bracket are not part of the token.
    let closing = many0_count((take_while(is_blank), alt((tag("("), tag(")")))));
    token(Word, (text_without(b"()"), opening, text_without(b"()"), closing)).parse(input)
}

/// `name_before_brace = ( line_character - last_brace ) , { line_character - last_brace } ,
/// { blank } , ? not before line_end ?`
pub(super) fn name_before_brace(input: Input<'_>) -> Parsed<'_> {
    phrase(line(input).strip_suffix('{').unwrap_or_default()).parse(input)
}

/// `colon = ":" , blank , { blank }`
pub(super) fn colon(input: Input<'_>) -> Parsed<'_> {
    token(Colon, before_blank(":")).parse(input)
}

/// `open_brace = "{" , filler`
pub(super) fn open_brace(input: Input<'_>) -> Parsed<'_> {
    terminated(token(OpenBrace, tag("{")), filler).parse(input)
}

/// `open_line = "{" , { blank } , end_of_line`
pub(super) fn open_line(input: Input<'_>) -> Parsed<'_> {
    terminated(token(OpenBrace, (tag("{"), peek(line_end()))), filler).parse(input)
}

/// `close_line = "}" , { blank } , end_of_line`
pub(super) fn close_line(input: Input<'_>) -> Parsed<'_> {
    terminated(token(CloseBrace, (tag("}"), peek(line_end()))), filler).parse(input)
}

/// `quoted_file = ( '"' , quoted_text , '"' | quoted_text ) , { blank }`
pub(super) fn quoted_file(input: Input<'_>) -> Parsed<'_> {
    let text = || text_without(b"\"");
    alt((token(Quote, delimited(tag("\""), text(), tag("\""))), token(Word, text()))).parse(input)
}

/// `bracketed_file = ( "<" , bracketed_text , ">" | "(" , bracketed_text , ")" | bracketed_text ) ,
/// { blank }`
pub(super) fn bracketed_file(input: Input<'_>) -> Parsed<'_> {
    let text = || text_without(b"<>()");
    let between = |open, close| token(Quote, delimited(tag(open), text(), tag(close)));
    alt((between("<", ">"), between("(", ")"), token(Word, text()))).parse(input)
}

/// `end_of_code = ? not before code ? , filler`
pub(super) fn end_of_code(input: Input<'_>) -> Parsed<'_> {
    alt((preceded(peek(tag("//")), filler), end_of_line)).parse(input)
}

/// `font_word = "font " , ? not before line_end ?`
pub(super) fn font_word(input: Input<'_>) -> Parsed<'_> {
    terminated(recorded(Word, leading_word("font")), tag(" ")).parse(input)
}

/// `overlay_word = "overlay " , ? not before line_end ?`
pub(super) fn overlay_word(input: Input<'_>) -> Parsed<'_> {
    terminated(recorded(Word, leading_word("overlay")), tag(" ")).parse(input)
}

/// `import_word = "import " , ? not before line_end ? , { blank }`
pub(super) fn import_word(input: Input<'_>) -> Parsed<'_> {
    token(Word, leading_word("import")).parse(input)
}

/// `include_word = "#include" , { blank }`
pub(super) fn include_word(input: Input<'_>) -> Parsed<'_> {
    token(Word, tag_no_case("#include")).parse(input)
}

/// `before_template = ? not before other_line ?`
pub(super) fn before_template(input: Input<'_>) -> Parsed<'_> {
    peek(alt((alt(ELEMENT_WORDS.map(leading_word)), leading_word(TEMPLATE_WORD)))).parse(input)
}

/// `template_word = "template" , blank , { blank }`
pub(super) fn template_word(input: Input<'_>) -> Parsed<'_> {
    token(Word, before_blank(TEMPLATE_WORD)).parse(input)
}

/// `element_word = ( "overlay_element" | "element" | "container" ) , blank , { blank }`
pub(super) fn element_word(input: Input<'_>) -> Parsed<'_> {
    token(Word, alt(ELEMENT_WORDS.map(before_blank))).parse(input)
}

/// Matches text up to a blank, the end of the line, or one of `marks`.
fn text_without<'a>(marks: &'static [u8]) -> impl Rule<'a> {
    take_while1(|byte| !is_whitespace(byte) && !marks.contains(&byte))
}

/// Matches `word` in any letter case, if a space and more text follow it.
fn leading_word<'a>(word: &'static str) -> impl Rule<'a, Output = ()> {
    (tag_no_case(word), peek((tag(" "), not(line_end())))).map(drop)
}

fn before_blank<'a>(word: &'static str) -> impl Rule<'a> {
    (tag(word), peek(one(is_blank)))
}

fn line_end<'a>() -> impl Rule<'a> {
    (take_while(is_blank), not(one(is_line_character)))
}

//! The structure of fonts and overlays: one function for each rule of the EBNF.
//!
//! If a rule can fail after it has started to match, its last alternative is a recovery rule that
//! reports the error.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{not, opt, success};
use nom::multi::many0_count;
use nom::sequence::preceded;

use super::recovery::{
    bad_element, bad_include, bad_template, ignored_text, missing_close_line, skip_to_open_brace,
    skip_to_open_line, too_deep,
};
use super::tokens::{
    before_template, bracketed_file, close_line, colon, element_word, end_of_code, end_of_line,
    field, file_start, font_word, import_word, include_word, name, name_before_brace, open_brace,
    open_line, overlay_word, quoted_file, rest_of_line, template_word, type_and_name,
};
use crate::compiler::syntax::input::{Input, Parsed, ahead, attempt, nested, node};
use crate::compiler::syntax::tree::NodeKind;

/// `fonts = file_start , { font }`
pub(in crate::compiler::syntax) fn fonts(input: Input<'_>) -> Parsed<'_> {
    (file_start, many0_count(font)).map(drop).parse(input)
}

/// `font = [ font_word ] , rest_of_line , open_brace , { split_property } , close_line`
fn font(input: Input<'_>) -> Parsed<'_> {
    let header = (opt(font_word), rest_of_line).map(|_| NodeKind::Object);
    let contents = (many0_count(split_property), alt((close_line, missing_close_line)));
    node(header, (alt((open_brace, skip_to_open_brace)), nested(contents))).parse(input)
}

/// `overlays = file_start , { include | template | overlay - reserved_start }`
pub(in crate::compiler::syntax) fn overlays(input: Input<'_>) -> Parsed<'_> {
    let statement = alt((include, bad_include, template, overlay));
    (file_start, many0_count(statement)).map(drop).parse(input)
}

/// `include = ( import_word , field , field , quoted_file | include_word , bracketed_file ) ,
/// end_of_code`
fn include(input: Input<'_>) -> Parsed<'_> {
    let import = attempt((import_word, field, field, quoted_file)).map(drop);
    let words = alt((import, attempt((include_word, bracketed_file)).map(drop)));
    node(words.map(|()| NodeKind::Import), alt((end_of_code, ignored_text))).parse(input)
}

/// `template = before_template , element`
fn template(input: Input<'_>) -> Parsed<'_> {
    preceded(before_template, alt((element, bad_template))).parse(input)
}

/// `overlay = [ overlay_word ] , ( name_before_brace | rest_of_line ) , open_line ,
/// { include | element | split_property - inner_start } , close_line`
fn overlay(input: Input<'_>) -> Parsed<'_> {
    let header = (opt(overlay_word), alt((name_before_brace, rest_of_line)));
    let statement = alt((include, bad_include, element, bad_element, split_property));
    let contents = (many0_count(statement), alt((close_line, missing_close_line)));
    let block = (alt((open_line, skip_to_open_line)), nested(contents));
    node(header.map(|_| NodeKind::Object), block).parse(input)
}

/// `element = element_header , open_line , { element | whole_property - element_start } ,
/// close_line`
fn element(input: Input<'_>) -> Parsed<'_> {
    let statements = many0_count(alt((element, bad_element, whole_property)));
    let contents = (statements, alt((close_line, missing_close_line))).map(drop);
    let block = (alt((open_line, skip_to_open_line)), nested(alt((too_deep, contents))));
    node(element_header.map(|()| NodeKind::Object), block).parse(input)
}

/// `element_header = [ template_word ] , element_word , ( type_and_name | name , name ) ,
/// [ colon , name ] , end_of_line`
fn element_header(input: Input<'_>) -> Parsed<'_> {
    let names = alt((type_and_name, (name, name).map(drop)));
    let base = attempt((colon, name));
    attempt((opt(template_word), element_word, names, opt(base), end_of_line))
        .map(drop)
        .parse(input)
}

/// `split_property = ( field - close_line ) , { field } , end_of_line`
fn split_property(input: Input<'_>) -> Parsed<'_> {
    let fields = (not(ahead(close_line)), field, many0_count(field));
    node(fields.map(|_| NodeKind::Property), end_of_line).parse(input)
}

/// `whole_property = ( field - close_line ) , ( rest_of_line | end_of_line )`
fn whole_property(input: Input<'_>) -> Parsed<'_> {
    let line = (not(ahead(close_line)), field, alt((rest_of_line, end_of_line)));
    node(line.map(|_| NodeKind::Property), success(())).parse(input)
}

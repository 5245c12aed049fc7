//! Finds reasons not to format a file. If the parser has misread a file, formatting it would make
//! the misreading permanent.

use crate::base::diagnostic::{Quoted, Sink, code};
use crate::compiler::ast::Script;
use crate::compiler::loader::script_rank;
use crate::compiler::syntax::TokenKind;
use crate::compiler::syntax::tree::RawToken;
use crate::{Diagnostic, Limits, Source, Span};

const NAME_THE_ENCODING: &str = "name the file's encoding, as in the option `encoding shift_jis`";

pub(super) fn check_is_text(source: &Source) -> Result<(), Diagnostic> {
    let whole_file = || Span::of_label(source.label().clone());
    let partly_binary = || source.is_partly_binary().then_some("partly binary");
    if let Some(format) = source.foreign_format().or_else(partly_binary) {
        let message = format!("this file is {format}, not an OGRE script");
        let may_be_utf16 = format.contains("UTF-16");
        let help = may_be_utf16.then_some("if it is UTF-16, add the option `encoding utf-16le`");
        let fault = Diagnostic::new(code::NOT_A_SCRIPT, whole_file(), message);
        return Err(fault.with_optional_help(help));
    }
    // Invalid UTF-8 is tolerated, because old comments are often in another encoding. But if the
    // user named an encoding, invalid bytes show that it is the wrong one.
    let decoding = source.decoding();
    if decoding.has_undecodable_bytes && !decoding.encoding.is_utf8() {
        let message = format!("some of its bytes are not valid {}", decoding.encoding.name());
        let fault = Diagnostic::new(code::UNDECODABLE_TEXT.error_if(true), whole_file(), message);
        return Err(fault.with_help(NAME_THE_ENCODING));
    }
    Ok(())
}

pub(super) fn reasons_not_to_format(script: &Script, limits: &Limits) -> Sink {
    let mut sink = Sink::new(limits);
    let (source, tokens) = (script.source(), &script.syntax().storage().tokens);
    // Each of these problems also causes syntax errors, so it is reported instead of them.
    let cause = tokens.iter().find_map(|token| placeholder(source, token));
    let cause = cause.or_else(|| tokens.iter().find_map(|token| split_character(source, token)));
    if let Some(cause) = cause.or_else(|| other_text(script)) {
        sink.push(cause);
        return sink;
    }
    sink.extend(script.syntax().diagnostics().iter().filter(|fault| fault.is_error()).cloned());
    sink.extend(script.diagnostics().iter().filter(|fault| is_misparsed(fault)).cloned());
    sink
}

/// Returns whether the diagnostic shows that the file was misparsed. The cases are a merge
/// conflict, an unclosed block that OGRE 1.10 accepts at the end of the file, and a `glyph {` line
/// that was read as the start of a block.
fn is_misparsed(fault: &Diagnostic) -> bool {
    fault.code() == code::MERGE_CONFLICT.name
        || (fault.code() == code::UNCLOSED_BRACE.name && !fault.is_error())
        || (fault.code() == code::UNKNOWN_CLASS.name && fault.explains_others())
}

/// Returns an error if the file is some other kind of text than an OGRE script.
///
/// Text without a script's file name is not checked. It may be a few lines from an editor, which
/// need no enclosing object.
fn other_text(script: &Script) -> Option<Diagnostic> {
    let source = script.source();
    if script_rank(source.name()).is_none() || !script.is_other_text() {
        return None;
    }
    let message = "this file is not an OGRE script: it contains nothing that OGRE recognises";
    Some(Diagnostic::new(code::NOT_A_SCRIPT, source.between(0, 0), message))
}

/// Returns an error if `token` starts a template engine's placeholder, such as `${`, `{{`, `{%` or
/// `<%`.
fn placeholder(source: &Source, token: &RawToken) -> Option<Diagnostic> {
    let (bytes, start) = (source.text().as_bytes(), token.start as usize);
    let at = match token.kind {
        TokenKind::Quote => return None,
        _ if matches!(bytes[start..], [b'{', b'{' | b'%' | b'#', ..]) => start,
        _ if bytes[start] == b'{' => match bytes[..start] {
            // `$$` is a variable, which a block can follow.
            [.., b'$', b'$'] => return None,
            [.., b'$' | b'#' | b'%' | b'@'] => start - 1,
            _ if is_field_in_word(bytes, start) => start,
            _ => return None,
        },
        _ => {
            let is_opening = |pair: &[u8]| matches!(pair, b"<%" | b"<?");
            start + bytes[token.range()].windows(2).position(is_opening)?
        }
    };
    let span =
        source.span(at..at + 2).unwrap_or_else(|| source.between(token.start, token.start + 1));
    let message = format!("{} starts a template's placeholder", Quoted(span.text()));
    let help =
        "formatting would break it; format the script that is generated from the template instead";
    Some(Diagnostic::new(code::TEMPLATE_PLACEHOLDER, span, message).with_help(help))
}

/// Returns whether the brace at offset `at` opens a placeholder inside a name, as in
/// `wall_{index}.png`.
fn is_field_in_word(bytes: &[u8], at: usize) -> bool {
    let inside = bytes[at + 1..].iter();
    let length = inside.take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
    let [b'}', after @ ..] = &bytes[at + 1 + length..] else { return false };
    let joins = |byte: &u8| b"_-.".contains(byte);
    (length > 0 && bytes[..at].last().is_some_and(joins)) || after.first().is_some_and(joins)
}

/// Returns an error if a brace or a backslash in `token` may be part of a two-byte character. In
/// Shift JIS, GBK and Big5, the second byte of a character can have either value.
fn split_character(source: &Source, token: &RawToken) -> Option<Diagnostic> {
    if !source.decoding().has_undecodable_bytes {
        return None;
    }
    let (bytes, range) = (source.text().as_bytes(), token.range());
    let follows_wide_byte = |&at: &usize| at > 0 && !bytes[at - 1].is_ascii();
    let at = match token.kind {
        TokenKind::Quote => {
            let escapes = memchr::memmem::find_iter(&bytes[range.clone()], b"\\\"");
            escapes.map(|offset| range.start + offset).find(follows_wide_byte)?
        }
        _ if matches!(bytes[range.start], b'{' | b'}') && follows_wide_byte(&range.start) => {
            range.start
        }
        _ => return None,
    };
    let span = source.between(at as u32, at as u32 + 1);
    let symbol = Quoted(span.text()).to_string();
    let message =
        format!("the file is not UTF-8, and this {symbol} may be part of a multi-byte character");
    let fault = Diagnostic::new(code::UNDECODABLE_TEXT.error_if(true), span, message);
    Some(fault.with_help(NAME_THE_ENCODING))
}

//! How much memory a text's tree can take, known before it is parsed.

use memchr::memmem;

use super::tree::{RawToken, Statement};
use crate::{Dialect, Limits};

/// A statement, and what the abstract tree notes about it.
const STATEMENT: usize = size_of::<Statement>() + 8;

/// A vector that doubles as it grows can have this much more room than it needs.
const SPARE_ROOM: usize = 2;

/// No text takes more than this for each of its bytes.
const MOST_PER_BYTE: usize = SPARE_ROOM * (2 * size_of::<RawToken>() + STATEMENT);

/// The parser reserves this much for each byte, even of a comment.
const LEAST_PER_BYTE: usize = 3;

/// An upper bound, in bytes.
pub(crate) fn most_memory_for(text: &str, dialect: Dialect, limits: &Limits) -> usize {
    let bytes = text.as_bytes();
    let worst_case = bytes.len().saturating_mul(MOST_PER_BYTE);
    if limits.is_negligible(worst_case) {
        return worst_case;
    }
    let (mut tokens, mut statements) = (1, 1);
    // Counts that fit a byte let the compiler take many bytes at once.
    const CHUNK: usize = 120;
    for (chunk, next_bytes) in bytes.chunks(CHUNK).zip(bytes[1..].chunks(CHUNK)) {
        let (mut chunk_tokens, mut chunk_statements) = (0_u8, 0_u8);
        for (&byte, &next) in chunk.iter().zip(next_bytes) {
            let is_brace = (byte == b'{') | (byte == b'}');
            let is_symbol = is_brace | (byte == b':') | (byte == b'"') | (byte == b'*');
            let is_blank = (byte <= b' ') & (next != b' ') & (next != b'\t');
            let starts_line = (byte == b'\n') | (byte == b'\r') & (next != b'\n');
            // A symbol is a token, and another can start right after it or after a blank.
            chunk_tokens += u8::from(is_blank) + 2 * u8::from(is_symbol);
            chunk_statements += u8::from(is_brace | starts_line);
        }
        tokens += usize::from(chunk_tokens);
        statements += usize::from(chunk_statements);
    }
    // These two statements end without a line break, and another can follow.
    for keyword in if dialect.abbreviates_keywords() { ["s", "i"] } else { ["set", "import"] } {
        statements += 2 * memmem::find_iter(bytes, keyword).count();
    }
    let needed = tokens * size_of::<RawToken>() + statements.min(tokens) * STATEMENT;
    (SPARE_ROOM * needed).max(bytes.len() * LEAST_PER_BYTE)
}

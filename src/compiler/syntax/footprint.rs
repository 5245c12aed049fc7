//! Estimating the memory for a syntax tree before the text is parsed.

use memchr::memmem;

use super::tree::{RawToken, Statement};
use crate::{Dialect, Limits};

/// The size of a statement, including the data that the abstract tree stores for it.
const BYTES_PER_STATEMENT: usize = size_of::<Statement>() + 8;

/// A vector doubles as it grows, so its capacity can exceed its length by this factor.
const CAPACITY_FACTOR: usize = 2;

/// The worst-case memory for each byte of text.
const MAX_MEMORY_PER_BYTE: usize =
    CAPACITY_FACTOR * (2 * size_of::<RawToken>() + BYTES_PER_STATEMENT);

/// The memory that the parser reserves for each byte of text, even in a comment.
const MIN_MEMORY_PER_BYTE: usize = 3;

/// Returns an upper bound on the number of bytes that the tree for `text` can use.
pub(crate) fn most_memory_for(text: &str, dialect: Dialect, limits: &Limits) -> usize {
    let bytes = text.as_bytes();
    let worst_case = bytes.len().saturating_mul(MAX_MEMORY_PER_BYTE);
    if limits.is_negligible(worst_case) {
        return worst_case;
    }
    let (mut tokens, mut statements) = (1, 1);
    // The counts for a chunk of this size fit in a byte, which lets the compiler vectorise the
    // loop.
    const CHUNK: usize = 120;
    for (chunk, next_bytes) in bytes.chunks(CHUNK).zip(bytes[1..].chunks(CHUNK)) {
        let (mut chunk_tokens, mut chunk_statements) = (0_u8, 0_u8);
        for (&byte, &next) in chunk.iter().zip(next_bytes) {
            let is_brace = (byte == b'{') | (byte == b'}');
            let is_symbol = is_brace | (byte == b':') | (byte == b'"') | (byte == b'*');
            let is_blank = (byte <= b' ') & (next != b' ') & (next != b'\t');
            let starts_line = (byte == b'\n') | (byte == b'\r') & (next != b'\n');
            // A symbol is a token, and another token can start after a symbol or after a blank.
            chunk_tokens += u8::from(is_blank) + 2 * u8::from(is_symbol);
            chunk_statements += u8::from(is_brace | starts_line);
        }
        tokens += usize::from(chunk_tokens);
        statements += usize::from(chunk_statements);
    }
    // `set` and `import` end without a line break, so another statement can follow on the same
    // line.
    for keyword in if dialect.abbreviates_keywords() { ["s", "i"] } else { ["set", "import"] } {
        statements += 2 * memmem::find_iter(bytes, keyword).count();
    }
    let needed = tokens * size_of::<RawToken>() + statements.min(tokens) * BYTES_PER_STATEMENT;
    (CAPACITY_FACTOR * needed).max(bytes.len() * MIN_MEMORY_PER_BYTE)
}

//! Reads a client's messages. We avoid the reader in `lsp_server`, because it allocates whatever
//! length a header claims.

use std::io::{self, BufRead, Read};

use lsp_server::Message;

const MAX_HEADER_SIZE: u64 = 1 << 10;
const MAX_MESSAGE_SIZE: u64 = 256 << 20;
/// The maximum number of JSON values in a message. Once parsed, a value can take a hundred times as
/// many bytes as its text.
const MAX_VALUES: usize = 1_000_000;

/// Reads the next message. The inner error says why a message cannot be used, and the outer error
/// means that the input has ended or failed.
pub(super) fn next(input: &mut impl BufRead) -> io::Result<Result<Message, String>> {
    let Some(length) = content_length(input)? else {
        return Ok(Err("it has no Content-Length".to_owned()));
    };
    let mut body = input.take(length);
    if length > MAX_MESSAGE_SIZE {
        io::copy(&mut body, &mut io::sink())?;
        return Ok(Err(format!("it has more than {MAX_MESSAGE_SIZE} bytes")));
    }
    let mut bytes = Vec::new();
    body.read_to_end(&mut bytes)?;
    if count_values(&bytes) > MAX_VALUES {
        return Ok(Err(format!("it has more than {MAX_VALUES} JSON values")));
    }
    let message = serde_json::from_slice(&bytes).or_else(|_| {
        replace_lone_surrogates(&mut bytes);
        serde_json::from_slice(&bytes)
    });
    Ok(message.map_err(|error| error.to_string()))
}

/// Counts the separators outside strings, which approximates the number of values.
fn count_values(json: &[u8]) -> usize {
    let (mut count, mut is_in_string, mut bytes) = (0, false, json.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => is_in_string = !is_in_string,
            b',' | b'[' | b':' if !is_in_string => count += 1,
            _ => {}
        }
    }
    count
}

fn content_length(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let (mut length, mut line) = (None, Vec::new());
    loop {
        line.clear();
        if input.take(MAX_HEADER_SIZE).read_until(b'\n', &mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        // After a wrong length, the rest of the previous body comes before the next header.
        match String::from_utf8_lossy(&line).trim().to_lowercase().rsplit_once("content-length:") {
            Some((_, number)) => length = number.trim().parse().ok(),
            None if line.trim_ascii().is_empty() => return Ok(length),
            None => {}
        }
    }
}

/// Replaces each unpaired surrogate escape with U+FFFD. JavaScript can send half of an emoji, which
/// a Rust string cannot hold. U+FFFD has the same length in UTF-16, so later positions stay
/// correct.
fn replace_lone_surrogates(json: &mut [u8]) {
    let unit = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while at < json.len() {
        at += match (unit(json, at), unit(json, at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 12,
            (Some(0xd800..0xe000), _) => {
                json[at..at + 6].copy_from_slice(b"\\ufffd");
                6
            }
            _ if json[at] == b'\\' => 2,
            _ => 1,
        };
    }
}

#[test]
fn only_separators_outside_strings_count_as_values() {
    assert_eq!(count_values(br#"{"a,\":":[1,2],"b":"\\"}"#), 5);
}

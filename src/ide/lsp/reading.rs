//! Reading a client's messages. `lsp_server`'s own reader would reserve any length that is claimed.

use std::io::{self, BufRead, Read};

use lsp_server::Message;

const LONGEST_HEADER: u64 = 1 << 10;
const LONGEST_MESSAGE: u64 = 256 << 20;
/// Once it is parsed, a value can take a hundred times the bytes of its text.
const MOST_VALUES: usize = 1_000_000;

/// The next message, or why it cannot be used. It is an error once the input has ended.
pub(super) fn next(input: &mut impl BufRead) -> io::Result<Result<Message, String>> {
    let Some(length) = content_length(input)? else {
        return Ok(Err("it has no Content-Length".to_owned()));
    };
    let mut body = input.take(length);
    if length > LONGEST_MESSAGE {
        io::copy(&mut body, &mut io::sink())?;
        return Ok(Err(format!("it has more than {LONGEST_MESSAGE} bytes")));
    }
    let mut bytes = Vec::new();
    body.read_to_end(&mut bytes)?;
    if count_values(&bytes) > MOST_VALUES {
        return Ok(Err(format!("it has more than {MOST_VALUES} JSON values")));
    }
    let message = serde_json::from_slice(&bytes).or_else(|_| {
        replace_lone_surrogates(&mut bytes);
        serde_json::from_slice(&bytes)
    });
    Ok(message.map_err(|error| error.to_string()))
}

/// The number of separators outside strings, which is about the number of values.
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
        if input.take(LONGEST_HEADER).read_until(b'\n', &mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        // After a wrong length, the rest of a body stands before the next header.
        match String::from_utf8_lossy(&line).trim().to_lowercase().rsplit_once("content-length:") {
            Some((_, number)) => length = number.trim().parse().ok(),
            None if line.trim_ascii().is_empty() => return Ok(length),
            None => {}
        }
    }
}

/// JavaScript can send half an emoji, which no Rust string holds. U+FFFD is as long in UTF-16, so
/// later positions stay right.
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

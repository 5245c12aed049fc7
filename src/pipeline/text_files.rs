//! Files that are text of any kind, and what counts as a name in them.

use crate::Source;
use crate::loader::File;
use crate::source::encoding::is_binary;

/// How many bytes at the start of a file decide whether it is text.
const SAMPLE: u64 = 4096;

pub(super) fn start_of(file: File<'_>) -> Option<Vec<u8>> {
    file.stream(|stream| stream.up_to(SAMPLE)).flatten().ok()
}

/// `None` for a file that is binary, or cannot be read.
pub(crate) fn text_of(file: File<'_>) -> Option<Source> {
    (!is_binary(&start_of(file)?)).then(|| Some(file.decode(file.read().ok()?)))?
}

fn is_in_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

pub(crate) fn is_whole_file_name(before: &[u8], after: &[u8]) -> bool {
    // In source code and in URLs, the letter or digit before a name can end an escape.
    let ends_escape = matches!(before, [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', _, _]);
    (ends_escape || !before.last().is_some_and(is_in_word))
        && !after.first().is_some_and(is_in_word)
}

/// `Rock` is not named by `Rock/Wet`, `Wet/Rock` or `Rock.png`.
pub(crate) fn is_whole_name(before: &[u8], after: &[u8]) -> bool {
    let is_joined = |joint: &u8, other: &u8| b"/.-".contains(joint) && is_in_word(other);
    is_whole_file_name(before, after)
        && !matches!(before, [.., other, joint] if is_joined(joint, other))
        && !matches!(after, [joint, other, ..] if is_joined(joint, other))
}

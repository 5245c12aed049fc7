//! Finds the parts of a file that a template engine replaces before Gazebo sees it.

use std::ops::Range;
use std::path::Path;

const ERB: &[(&str, &str)] = &[("<%", "%>")];
const JINJA: &[(&str, &str)] = &[("{{", "}}"), ("{%", "%}"), ("{#", "#}")];

/// The format of a file, according to its name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// Plain SDF or URDF.
    Plain,
    /// A xacro file. It is XML, but may be a fragment with any root element.
    Xacro,
    /// A template that becomes XML only after the text between these delimiters is replaced.
    Template(&'static [(&'static str, &'static str)]),
}

impl Form {
    /// Returns `None` if the file's name is not that of a model, a world or a robot.
    pub(super) fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        let name = name.strip_suffix(".xml").unwrap_or(&name);
        Some(match name.rsplit_once('.')?.1 {
            "sdf" | "world" | "urdf" if name.contains(".xacro.") => Self::Xacro,
            "sdf" | "world" | "urdf" => Self::Plain,
            "xacro" | "gazebo" => Self::Xacro,
            "erb" | "rsdf" => Self::Template(ERB),
            "jinja" | "jinja2" | "j2" => Self::Template(JINJA),
            _ => return None,
        })
    }

    /// Returns the range of each template tag in `text`, in order.
    pub(super) fn tags(self, text: &str) -> Vec<Range<usize>> {
        let Self::Template(delimiters) = self else { return Vec::new() };
        let (mut delimiters, mut tags, mut at) = (delimiters.to_vec(), Vec::new(), 0);
        while let Some(start) = text[at..].find(['<', '{']).map(|offset| at + offset) {
            at = start + 1;
            let opens = |(open, _): &(&str, &str)| text[start..].starts_with(open);
            let Some(index) = delimiters.iter().position(opens) else { continue };
            let (open, close) = delimiters[index];
            match text[start + open.len()..].find(close) {
                Some(length) => {
                    at = start + open.len() + length + close.len();
                    tags.push(start..at);
                }
                // No later tag of this kind is closed either.
                None => _ = delimiters.remove(index),
            }
        }
        tags
    }
}

/// What a template's tag does to the text around it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Starts a block, such as `if` or `for`.
    Open,
    /// Ends one branch of a block and starts the next.
    Else,
    Close,
    Comment,
    /// Writes a value, or runs a statement that may write anything.
    Other,
}

impl Role {
    /// Returns the role of a Jinja or ERB tag. `tag` includes its delimiters.
    pub(super) fn of(tag: &str) -> Self {
        let code = tag.get(2..tag.len() - 2).unwrap_or_default().trim_matches(['-', '+']).trim();
        let mut words = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let is_closed_at_once = code.ends_with(" end") || code.ends_with("\nend");
        match words.next().unwrap_or_default() {
            _ if tag.starts_with("{#") || tag.starts_with("<%#") => Self::Comment,
            _ if tag.starts_with("{{") || tag.starts_with("<%=") => Self::Other,
            "else" | "elif" | "elsif" | "when" => Self::Else,
            word if word.starts_with("end") || code.starts_with('}') => Self::Close,
            _ if is_closed_at_once => Self::Other,
            "if" | "unless" | "for" | "while" | "case" | "macro" | "block" | "with" => Self::Open,
            _ if words.any(|word| word == "do") || code.ends_with(['{', '|']) => Self::Open,
            _ => Self::Other,
        }
    }
}

/// Returns `text` with its `tags` replaced by filler of the same length. The result is XML, and has
/// the same offsets as the original.
pub(super) fn masked(text: &str, tags: &[Range<usize>]) -> String {
    let (mut masked, mut end) = (String::with_capacity(text.len()), 0);
    for tag in tags {
        let is_value = ["{{", "<%="].iter().any(|open| text[tag.start..].starts_with(open));
        masked += &text[end..tag.start];
        masked.extend(std::iter::repeat_n(if is_value { '_' } else { ' ' }, tag.len()));
        end = tag.end;
    }
    masked + &text[end..]
}

/// Returns whether xacro would change `text`. `$(find name)` does not count, because it only looks
/// up a package.
pub(super) fn has_xacro(text: &str) -> bool {
    let mut substitutions = text.split("$(").skip(1);
    text.contains("${")
        || text.contains("<xacro:")
        || substitutions.any(|rest| !rest.starts_with("find "))
}

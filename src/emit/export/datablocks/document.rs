//! JSON that is laid out for people to edit: keys stay in order, and a list of numbers is on one
//! line.

use std::fmt::{self, Write};

const INDENT: &str = "    ";

pub(super) enum Json {
    /// Text that is already valid JSON.
    Raw(String),
    List(Vec<Json>),
    Object(Object),
}

#[derive(Default)]
pub(super) struct Object(pub(super) Vec<(String, Json)>);

impl Object {
    pub(super) fn put(&mut self, key: &str, value: impl Into<Json>) {
        self.0.push((key.to_owned(), value.into()));
    }

    /// Adds a member to the nested object under the key `part`, or to this object if `part` is
    /// empty.
    pub(super) fn put_in(&mut self, part: &str, key: &str, value: Json) {
        match self.0.iter_mut().find(|(known, _)| known == part) {
            _ if part.is_empty() => self.put(key, value),
            Some((_, Json::Object(object))) => object.put(key, value),
            _ => self.put(part, Self(vec![(key.to_owned(), value)])),
        }
    }
}

impl From<Object> for Json {
    fn from(object: Object) -> Self {
        Self::Object(object)
    }
}

impl Json {
    pub(super) fn string(text: &str) -> Self {
        Self::Raw(serde_json::Value::from(text).to_string())
    }

    /// Prints the value to raw text, indented for a position inside `depth` objects.
    pub(super) fn printed_at_depth(&self, depth: usize) -> Self {
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = self.print(&mut text, depth);
        Self::Raw(text)
    }

    fn print(&self, out: &mut impl Write, depth: usize) -> fmt::Result {
        match self {
            Self::Raw(text) => out.write_str(text),
            Self::List(items) => {
                out.write_char('[')?;
                for (index, item) in items.iter().enumerate() {
                    out.write_str(if index == 0 { "" } else { ", " })?;
                    item.print(out, depth)?;
                }
                out.write_char(']')
            }
            Self::Object(Object(members)) if members.is_empty() => out.write_str("{}"),
            Self::Object(Object(members)) => {
                for (index, (key, value)) in members.iter().enumerate() {
                    let (before, indent) =
                        (if index == 0 { '{' } else { ',' }, INDENT.repeat(depth + 1));
                    write!(out, "{before}\n{indent}{}: ", Self::string(key))?;
                    value.print(out, depth + 1)?;
                }
                write!(out, "\n{}}}", INDENT.repeat(depth))
            }
        }
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.print(f, 0)
    }
}

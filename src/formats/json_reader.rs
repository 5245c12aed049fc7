//! Finds the names in one `.material.json`, with their places.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::base::diagnostic::code;
use crate::compiler::dictionary::Link;
use crate::compiler::loader::File;
use crate::{Diagnostic, Source};

/// The sections that hold no datablocks. Any other is named after a type of datablock.
const OTHER_SECTIONS: [&str; 4] = ["samplers", "macroblocks", "blendblocks", "compute"];

/// Each datablock's name, and the names of its images.
pub(super) fn read(file: File<'_>) -> Result<Vec<(Link, Vec<Link>)>, Diagnostic> {
    let unreadable = |error| {
        Diagnostic::new(
            code::UNREADABLE_FILE,
            file.span(),
            format!("cannot read this file: {error}"),
        )
    };
    let source = file.decode(file.read().map_err(unreadable)?);
    let text = source.text().trim_start_matches('\u{feff}');
    let Members(sections) =
        serde_json::from_str(text).map_err(|error| malformed(&source, text, &error))?;
    let is_of_datablocks =
        |key| link(&source, key).is_some_and(|it| !OTHER_SECTIONS.contains(&&*it));
    let sections = sections.into_iter().filter(|&(key, _)| is_of_datablocks(key));
    let datablocks = sections.flat_map(|(_, section)| members(section));
    let objects = datablocks.filter(|(_, body)| body.get().starts_with('{'));
    Ok(objects
        .filter_map(|(name, body)| Some((link(&source, name)?, images(&source, body))))
        .collect())
}

fn malformed(source: &Source, text: &str, error: &serde_json::Error) -> Diagnostic {
    let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let start = source.text().len() - text.len() + lines.map(str::len).sum::<usize>();
    let line = source.between(start as u32, start as u32).to_end_of_line();
    Diagnostic::new(code::UNREADABLE_FILE, line, format!("this is not a JSON object: {error}"))
        .with_help("Ogre-Next allows no comment or last comma, and stops loading the group here")
}

/// Each part, such as `diffuse`, can have a `texture`: a name, or a name and an alias.
fn images(source: &Source, datablock: &RawValue) -> Vec<Link> {
    let settings = members(datablock).into_iter().flat_map(|(_, part)| members(part));
    let textures = settings.filter(|(key, _)| key.get() == "\"texture\"");
    let names = textures.map(|(_, value)| {
        serde_json::from_str::<(&RawValue, &RawValue)>(value.get()).map_or(value, |(name, _)| name)
    });
    names.filter_map(|name| link(source, name)).filter(|name| !name.is_empty()).collect()
}

/// A string of the file, with the place of what is between its quotation marks.
fn link(source: &Source, string: &RawValue) -> Option<Link> {
    let name: String = serde_json::from_str(string.get()).ok()?;
    let start = string.get().as_ptr().addr().checked_sub(source.text().as_ptr().addr())?;
    Some(Link { name: name.into(), span: source.span(start + 1..start + string.get().len() - 1) })
}

/// Nothing, if the value is not an object.
fn members(value: &RawValue) -> Vec<(&RawValue, &RawValue)> {
    serde_json::from_str(value.get()).map_or_else(|_| Vec::new(), |Members(members)| members)
}

/// An object's keys and values as they are written, in order and with repeats.
struct Members<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

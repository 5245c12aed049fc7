//! A glTF document, held as plain JSON so that the parts which this crate does not understand are
//! kept.

use foldhash::HashMap;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::constants::FLOAT;
use crate::base::paths::uri_escaped;
use crate::base::sorting::IndirectSort;

pub(super) type Object = serde_json::Map<String, Value>;

/// The top-level lists in which equal entries are stored only once.
const SHARED_LISTS: [&str; 4] = ["images", "samplers", "textures", "extensionsUsed"];

const OTHER_LISTS: [&str; 4] = ["materials", "buffers", "bufferViews", "extensionsRequired"];

#[derive(Default)]
pub(super) struct Document {
    rest: Object,
    /// The top-level lists that may change.
    lists: HashMap<&'static str, Vec<Value>>,
    /// For each shared list that has been used, the index of each entry.
    indices: HashMap<&'static str, HashMap<Value, usize>>,
}

pub(super) struct Coordinates {
    /// The number of sets that every primitive with the material has.
    pub(super) sets: u32,
    /// The sets that are stored as integers.
    pub(super) quantized: Vec<u32>,
}

/// Visits each member of each object in `value`, recursively. Skips `extras`, which have no meaning
/// in glTF.
pub(super) fn each_member(value: &mut Value, visit: &mut dyn FnMut(&str, &mut Value)) {
    match value {
        Value::Array(entries) => entries.iter_mut().for_each(|entry| each_member(entry, visit)),
        Value::Object(members) => each_in(members, visit),
        _ => {}
    }
}

fn each_in(members: &mut Object, visit: &mut dyn FnMut(&str, &mut Value)) {
    for (key, value) in members.iter_mut().filter(|(key, _)| *key != "extras") {
        visit(key, value);
        each_member(value, visit);
    }
}

/// Decodes a relative URI into a path from the document's folder. Returns `None` for other URIs.
pub(super) fn relative_path(uri: &str) -> Option<String> {
    let has_scheme = uri.split('/').next().is_some_and(|start| start.contains(':'));
    let path = percent_decode_str(uri).decode_utf8_lossy().into_owned();
    (!has_scheme && !uri.starts_with('/')).then_some(path)
}

impl Document {
    pub(super) fn empty() -> Self {
        let asset = json!({ "version": "2.0", "generator": env!("CARGO_PKG_NAME") });
        Self { rest: Object::from_iter([("asset".to_owned(), asset)]), ..Self::default() }
    }

    pub(super) fn open(json: Value) -> Result<Self, String> {
        let is_version_2 =
            json["asset"]["version"].as_str().is_some_and(|version| version.starts_with("2."));
        let (Value::Object(rest), true) = (json, is_version_2) else {
            return Err("it is not glTF 2: `asset.version` is not 2.x".to_owned());
        };
        let mut document = Self { rest, ..Self::default() };
        for name in SHARED_LISTS.into_iter().chain(OTHER_LISTS) {
            match document.rest.remove(name) {
                Some(Value::Array(entries))
                    if name == "buffers" && !entries.iter().all(Value::is_object) =>
                {
                    return Err("one of its `buffers` is not an object".to_owned());
                }
                Some(Value::Array(entries)) => *document.list(name) = entries,
                Some(_) => return Err(format!("its `{name}` is not an array")),
                None => {}
            }
        }
        Ok(document)
    }

    pub(super) fn list(&mut self, name: &'static str) -> &mut Vec<Value> {
        self.lists.entry(name).or_default()
    }

    pub(super) fn set(&mut self, key: &str, value: Value) {
        self.rest.insert(key.to_owned(), value);
    }

    pub(super) fn each_member(&mut self, visit: &mut dyn FnMut(&str, &mut Value)) {
        each_in(&mut self.rest, visit);
        self.lists.values_mut().flatten().for_each(|entry| each_member(entry, visit));
    }

    /// Returns whether a top-level extension has `word` in its name or in one of its keys.
    pub(super) fn has_extension_about(&mut self, word: &str) -> bool {
        let mut found = false;
        if let Some(extensions) = self.rest.get_mut("extensions") {
            each_member(extensions, &mut |key, _| found |= key.to_lowercase().contains(word));
        }
        found
    }

    /// Returns the index of `entry` in a shared list, and adds the entry if it is new.
    pub(super) fn share(&mut self, name: &'static str, entry: Value) -> usize {
        let list = self.lists.entry(name).or_default();
        let indices =
            self.indices.entry(name).or_insert_with(|| list.iter().cloned().zip(0..).collect());
        *indices.entry(entry).or_insert_with_key(|entry| {
            list.push(entry.clone());
            list.len() - 1
        })
    }

    /// Prefixes each relative URI with `old_folder`, the relative path from the document's new
    /// folder to its old one.
    pub(super) fn rebase(&mut self, old_folder: Option<&str>) -> Result<(), String> {
        for name in ["buffers", "images"] {
            for entry in self.list(name) {
                let Some(Value::String(old)) = entry.get_mut("uri") else { continue };
                if relative_path(old).is_none() || old_folder == Some("") {
                    continue;
                }
                let old_folder =
                    old_folder.ok_or("there is no relative path to it from the output")?;
                *old = format!("{}/{old}", uri_escaped(old_folder));
            }
        }
        Ok(())
    }

    /// Sets the URI of the buffer that used to be a GLB's binary chunk.
    pub(super) fn locate_buffer(&mut self, path: &str) {
        if let Some(Value::Object(buffer)) = self.list("buffers").first_mut() {
            buffer.entry("uri").or_insert_with(|| uri_escaped(path).into());
        }
    }

    /// Returns the texture coordinate sets that are available to each material in use, keyed by the
    /// material's index.
    pub(super) fn coordinates(&self) -> HashMap<usize, Coordinates> {
        let meshes = self.rest.get("meshes").and_then(Value::as_array).into_iter().flatten();
        let accessors = self.rest.get("accessors").unwrap_or(&Value::Null);
        let mut by_material = HashMap::default();
        for primitive in meshes.filter_map(|mesh| mesh["primitives"].as_array()).flatten() {
            let Some(material) = primitive["material"].as_u64() else { continue };
            let accessor = |set: u32| primitive["attributes"][format!("TEXCOORD_{set}")].as_u64();
            let sets = Vec::from_iter((0..).map_while(accessor));
            let new = Coordinates { sets: u32::MAX, quantized: Vec::new() };
            let known = by_material.entry(material as usize).or_insert(new);
            known.sets = known.sets.min(sets.len() as u32);
            for (set, index) in (0..).zip(sets) {
                let component = accessors[index as usize]["componentType"].as_u64();
                if component.is_some_and(|kind| kind != u64::from(FLOAT))
                    && !known.quantized.contains(&set)
                {
                    known.quantized.push(set);
                }
            }
        }
        by_material
    }

    /// Converts the document to JSON. Empty lists are left out, because glTF forbids them.
    pub(super) fn into_json(mut self) -> Value {
        let mut lists: Vec<_> =
            self.lists.into_iter().filter(|(_, list)| !list.is_empty()).collect();
        lists.indirect_sort_by_key(|(name, _)| *name);
        self.rest.extend(lists.into_iter().map(|(name, list)| (name.to_owned(), list.into())));
        self.rest.into()
    }
}

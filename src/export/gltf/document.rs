//! A glTF document as plain JSON, so that whatever this crate does not know in it is kept.

use foldhash::HashMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

pub(super) type Object = serde_json::Map<String, Value>;

/// All but RFC 3986's unreserved characters and the separator.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');

/// The lists in which an entry is shared by all that need it.
const SHARED_LISTS: [&str; 4] = ["images", "samplers", "textures", "extensionsUsed"];

#[derive(Default)]
pub(super) struct Document {
    rest: Object,
    /// The top-level lists that may change.
    lists: HashMap<&'static str, Vec<Value>>,
    /// For each shared list that has been used, the index of each entry.
    indices: HashMap<&'static str, HashMap<Value, usize>>,
}

pub(super) fn uri(path: &str) -> String {
    utf8_percent_encode(path, ESCAPED).to_string()
}

impl Document {
    pub(super) fn empty() -> Self {
        let asset = json!({ "version": "2.0", "generator": env!("CARGO_PKG_NAME") });
        Self { rest: Object::from_iter([("asset".to_owned(), asset)]), ..Self::default() }
    }

    pub(super) fn open(json: Value) -> Result<Self, String> {
        let is_version_2 = json["asset"]["version"].as_str().is_some_and(|it| it.starts_with("2."));
        let (Value::Object(rest), true) = (json, is_version_2) else {
            return Err("it is not glTF 2: `asset.version` is not 2.x".to_owned());
        };
        let mut document = Self { rest, ..Self::default() };
        for name in SHARED_LISTS.into_iter().chain(["materials", "buffers"]) {
            match document.rest.remove(name) {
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

    /// The index of `entry` in a shared list, to which it is added if it is new.
    pub(super) fn share(&mut self, name: &'static str, entry: Value) -> usize {
        let list = self.lists.entry(name).or_default();
        let indices =
            self.indices.entry(name).or_insert_with(|| list.iter().cloned().zip(0..).collect());
        *indices.entry(entry).or_insert_with_key(|entry| {
            list.push(entry.clone());
            list.len() - 1
        })
    }

    /// Puts `way_back`, which leads to the document's old folder, before each relative URI.
    pub(super) fn rebase(&mut self, way_back: Option<&str>) -> Result<(), String> {
        for name in ["buffers", "images"] {
            for entry in self.list(name) {
                let Some(Value::String(old)) = entry.get_mut("uri") else { continue };
                let has_scheme = old.split('/').next().is_some_and(|start| start.contains(':'));
                if has_scheme || old.starts_with('/') || way_back == Some("") {
                    continue;
                }
                let way_back = way_back.ok_or("no relative path leads to it from the output")?;
                *old = format!("{}/{old}", uri(way_back));
            }
        }
        Ok(())
    }

    /// Says where the buffer that was a GLB's own chunk now is.
    pub(super) fn locate_buffer(&mut self, path: &str) {
        if let Some(Value::Object(buffer)) = self.list("buffers").first_mut() {
            buffer.entry("uri").or_insert_with(|| uri(path).into());
        }
    }

    /// For each material in use, how many sets of texture coordinates all of its primitives have.
    pub(super) fn coordinate_sets(&self) -> HashMap<usize, u32> {
        let meshes = self.rest.get("meshes").and_then(Value::as_array).into_iter().flatten();
        let mut sets = HashMap::default();
        for primitive in meshes.filter_map(|mesh| mesh["primitives"].as_array()).flatten() {
            let Some(material) = primitive["material"].as_u64() else { continue };
            let has_set =
                |set: &u32| primitive["attributes"].get(format!("TEXCOORD_{set}")).is_some();
            let count = (0..).take_while(has_set).count() as u32;
            let fewest = sets.entry(material as usize).or_insert(count);
            *fewest = count.min(*fewest);
        }
        sets
    }

    /// glTF forbids empty lists.
    pub(super) fn into_json(mut self) -> Value {
        let mut lists: Vec<_> =
            self.lists.into_iter().filter(|(_, list)| !list.is_empty()).collect();
        lists.sort_by_key(|(name, _)| *name);
        self.rest.extend(lists.into_iter().map(|(name, list)| (name.to_owned(), list.into())));
        self.rest.into()
    }
}

//! Writes the nodes and accessors of a model's document, within a memory budget.

use foldhash::HashMap;
use glam::Vec3;
use serde_json::{Value, json};

use crate::emit::export::gltf::buffer::Buffer;
use crate::emit::export::gltf::constants::{
    ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, FLOAT, UNSIGNED_INT, UNSIGNED_SHORT,
};
use crate::emit::export::gltf::document::Document;

/// The maximum size of a model in bytes, not counting its images. Writing it takes a few times as
/// much memory.
const BUDGET: usize = 512 << 20;
/// The estimated size of one entry of the document while it is held as a tree of JSON values.
const BYTES_PER_ENTRY: usize = 1 << 10;

/// The error for a model that exceeds the budget. Even a small file can do so, for example by
/// repeating its vertices in a thousand morph targets.
#[derive(Debug, thiserror::Error)]
#[error("as glTF it would take more than {} MiB", BUDGET >> 20)]
pub(super) struct TooLarge;

pub(super) type Bounded<T = ()> = Result<T, TooLarge>;

/// A glTF document under construction.
pub(super) struct Output {
    pub(super) document: Document,
    pub(super) buffer: Buffer,
    spent: usize,
    /// The data of the many short arrays for keyframes and poses, which share one buffer view.
    pool: Vec<u8>,
    /// The accessors into the pool, keyed by type and content. They are shared because most tracks
    /// have the same times.
    pooled: HashMap<(&'static str, bool, Vec<u8>), usize>,
}

impl Output {
    pub(super) fn new(is_binary: bool) -> Self {
        let mut document = Document::empty();
        let buffer = Buffer::new(&mut document, is_binary, None);
        Self { document, buffer, spent: 0, pool: Vec::new(), pooled: HashMap::default() }
    }

    /// Charges memory to the budget before it is allocated. Also used for work that costs a
    /// proportional amount of time.
    pub(super) fn spend(&mut self, count: usize, bytes_each: usize) -> Bounded {
        self.check_room(count, bytes_each).map(|()| self.spent += count * bytes_each)
    }

    /// Checks that the budget has room for a temporary allocation, without charging for it.
    pub(super) fn check_room(&self, count: usize, bytes_each: usize) -> Bounded {
        if count.saturating_mul(bytes_each) > BUDGET - self.spent { Err(TooLarge) } else { Ok(()) }
    }

    /// Charges the budget for `count` entries of the document.
    pub(super) fn spend_entries(&mut self, count: usize) -> Bounded {
        self.spend(count, BYTES_PER_ENTRY)
    }

    /// Appends an entry to a top-level list, and returns its index.
    pub(super) fn add(&mut self, list: &'static str, entry: Value) -> Bounded<usize> {
        self.spend_entries(1)?;
        let entries = self.document.list(list);
        entries.push(entry);
        Ok(entries.len() - 1)
    }

    /// Adds a node and returns its index. A node without a parent becomes a root of the scene.
    pub(super) fn add_node(&mut self, node: Value, parent: Option<usize>) -> Bounded<usize> {
        let index = self.add("nodes", node)?;
        let siblings = match parent {
            Some(parent) => &mut self.document.list("nodes")[parent]["children"],
            None => {
                let scenes = self.document.list("scenes");
                scenes.resize(1, json!({}));
                &mut scenes[0]["nodes"]
            }
        };
        match siblings {
            Value::Array(siblings) => siblings.push(index.into()),
            absent => *absent = json!([index]),
        }
        Ok(index)
    }

    pub(super) fn attribute<const N: usize>(
        &mut self,
        values: impl Iterator<Item = [f32; N]>,
    ) -> Bounded<usize> {
        let bytes = bytes_of(values.flatten());
        let accessor = self.in_view(&bytes, ARRAY_BUFFER, FLOAT, 4 * N)?;
        self.add("accessors", with_type(accessor, &format!("VEC{N}")))
    }

    /// Adds an accessor for positions, or for their offsets in a morph target, with the bounds that
    /// glTF requires.
    pub(super) fn positions(&mut self, values: &[Vec3]) -> Bounded<usize> {
        let index = self.attribute(values.iter().map(Vec3::to_array))?;
        self.set_bounds(index, values.iter().copied());
        Ok(index)
    }

    /// Adds a sparse accessor of `count` vectors, which are zero except for `changes`. The changes
    /// must be sorted by index.
    pub(super) fn sparse(&mut self, count: usize, changes: &[(u32, Vec3)]) -> Bounded<usize> {
        // Not every reader accepts an accessor that has no data at all.
        let changes = if changes.is_empty() { &[(0, Vec3::ZERO)] } else { changes };
        let indices = Vec::from_iter(changes.iter().flat_map(|(index, _)| index.to_le_bytes()));
        let values = bytes_of(changes.iter().flat_map(|(_, change)| change.to_array()));
        let sparse = json!({
            "count": changes.len(),
            "indices": { "byteOffset": self.add_to_pool(&indices)?, "componentType": UNSIGNED_INT },
            "values": { "byteOffset": self.add_to_pool(&values)? },
        });
        self.spend_entries(3)?;
        let accessor =
            json!({ "componentType": FLOAT, "count": count, "type": "VEC3", "sparse": sparse });
        let index = self.add("accessors", accessor)?;
        let unchanged = (changes.len() < count).then_some(Vec3::ZERO);
        self.set_bounds(index, changes.iter().map(|(_, change)| *change).chain(unchanged));
        Ok(index)
    }

    pub(super) fn joints(&mut self, joints: &[[u16; 4]]) -> Bounded<usize> {
        let bytes =
            Vec::from_iter(joints.as_flattened().iter().flat_map(|joint| joint.to_le_bytes()));
        let accessor = self.in_view(&bytes, ARRAY_BUFFER, UNSIGNED_SHORT, 8)?;
        self.add("accessors", with_type(accessor, "VEC4"))
    }

    pub(super) fn indices(&mut self, indices: &[u32]) -> Bounded<usize> {
        // The greatest number of each type is reserved for restarting a strip.
        let accessor = if indices.iter().all(|&index| index < u16::MAX.into()) {
            let bytes = indices.iter().flat_map(|&index| (index as u16).to_le_bytes());
            self.in_view(&Vec::from_iter(bytes), ELEMENT_ARRAY_BUFFER, UNSIGNED_SHORT, 2)?
        } else {
            let bytes = indices.iter().flat_map(|index| index.to_le_bytes());
            self.in_view(&Vec::from_iter(bytes), ELEMENT_ARRAY_BUFFER, UNSIGNED_INT, 4)?
        };
        self.add("accessors", with_type(accessor, "SCALAR"))
    }

    /// Adds an accessor for the times of an animation sampler, which must be in ascending order.
    pub(super) fn times(&mut self, times: &[f32]) -> Bounded<usize> {
        let index = self.pooled_accessor(times, ("SCALAR", 1), true)?;
        let accessor = &mut self.document.list("accessors")[index];
        (accessor["min"], accessor["max"]) = (json!([times.first()]), json!([times.last()]));
        Ok(index)
    }

    /// Adds an accessor for the values of an animation sampler. Each value has `width` components:
    /// 1, 3 or 4.
    pub(super) fn values(&mut self, numbers: &[f32], width: usize) -> Bounded<usize> {
        let kind = match width {
            1 => "SCALAR",
            3 => "VEC3",
            _ => "VEC4",
        };
        self.pooled_accessor(numbers, (kind, width), false)
    }

    /// Adds an accessor for a skin's matrices, which must not share a view with other data.
    pub(super) fn matrices(&mut self, matrices: &[[f32; 16]]) -> Bounded<usize> {
        let bytes = bytes_of(matrices.as_flattened().iter().copied());
        let accessor = self.in_view(&bytes, None, FLOAT, 64)?;
        self.add("accessors", with_type(accessor, "MAT4"))
    }

    fn pooled_accessor(
        &mut self,
        numbers: &[f32],
        (kind, width): (&'static str, usize),
        is_time: bool,
    ) -> Bounded<usize> {
        let key = (kind, is_time, bytes_of(numbers.iter().copied()));
        if let Some(&index) = self.pooled.get(&key) {
            return Ok(index);
        }
        let (offset, count) = (self.add_to_pool(&key.2)?, numbers.len() / width);
        let accessor = json!({ "byteOffset": offset, "componentType": FLOAT, "count": count });
        let index = self.add("accessors", with_type(accessor, kind))?;
        self.pooled.insert(key, index);
        Ok(index)
    }

    fn add_to_pool(&mut self, bytes: &[u8]) -> Bounded<usize> {
        self.spend(bytes.len(), 1)?;
        self.pool.extend(bytes);
        Ok(self.pool.len() - bytes.len())
    }

    /// Puts `bytes` in a buffer view, and returns an accessor for it that has no `type` yet. `size`
    /// is the size of one element.
    fn in_view(
        &mut self,
        bytes: &[u8],
        target: Option<u32>,
        component: u32,
        size: usize,
    ) -> Bounded<Value> {
        self.spend(bytes.len() + BYTES_PER_ENTRY, 1)?;
        let view = self.buffer.view(&mut self.document, bytes, target);
        Ok(json!({ "bufferView": view, "componentType": component, "count": bytes.len() / size }))
    }

    fn set_bounds(&mut self, accessor: usize, values: impl Iterator<Item = Vec3> + Clone) {
        let accessor = &mut self.document.list("accessors")[accessor];
        let bound = |pick: fn(Vec3, Vec3) -> Vec3| {
            json!(
                values
                    .clone()
                    .map(|value| Vec3::from(value.to_array().map(finite)))
                    .reduce(pick)
                    .map(|bound| bound.to_array())
            )
        };
        (accessor["min"], accessor["max"]) = (bound(Vec3::min), bound(Vec3::max));
    }

    /// Adds the pool to the buffer, and points every accessor with an offset into the pool at its
    /// view.
    pub(super) fn finish(mut self) -> (Document, Buffer) {
        self.document.set("scene", 0.into());
        if !self.pool.is_empty() {
            let view = self.buffer.view(&mut self.document, &self.pool, None);
            for accessor in self.document.list("accessors") {
                for pointer in ["", "/sparse/indices", "/sparse/values"] {
                    let part = accessor.pointer_mut(pointer);
                    if let Some(part) = part.filter(|part| part.get("byteOffset").is_some()) {
                        part["bufferView"] = view.into();
                    }
                }
            }
        }
        (self.document, self.buffer)
    }
}

fn with_type(mut accessor: Value, kind: &str) -> Value {
    accessor["type"] = kind.into();
    accessor
}

/// Replaces NaN and infinities with zero. Real meshes contain them, but glTF forbids them.
pub(super) fn finite(number: f32) -> f32 {
    if number.is_finite() { number } else { 0.0 }
}

fn bytes_of(numbers: impl Iterator<Item = f32>) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(4 * numbers.size_hint().0);
    numbers.for_each(|number| bytes.extend(finite(number).to_le_bytes()));
    bytes
}

//! Reads an exported model, and plays it by glTF's specification.

use glam::{Mat4, Quat, Vec3};
use ogre_script::export::GltfExporter;
use ogre_script::loader::Memory;
use ogre_script::{Compiler, Dialect};
use serde_json::Value;

pub struct Glb {
    pub json: Value,
    buffer: Vec<u8>,
    /// Each diagnostic as `code: message`.
    pub told: Vec<String>,
}

/// An animation's name and a time in it.
pub type Moment<'a> = (&'a str, f32);

pub const AT_REST: Moment<'_> = ("", 0.0);

pub fn fixture(name: &str) -> String {
    std::fs::read_to_string(crate::fixture("models").join(name)).unwrap()
}

/// The files of `fixtures/models`, with `changes` in the place of some. An empty one is left out.
pub fn files(changes: &[(&str, &[u8])]) -> Memory {
    let names = std::fs::read_dir(crate::fixture("models")).unwrap();
    let names = names.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut all = std::collections::BTreeMap::from_iter(names.map(|name| {
        let bytes = fixture(&name).into_bytes();
        (name, bytes)
    }));
    all.extend(changes.iter().map(|(name, bytes)| (name.to_string(), bytes.to_vec())));
    all.into_iter().filter(|(_, bytes)| !bytes.is_empty()).collect()
}

impl Glb {
    pub fn of(model: &str, changes: &[(&str, &[u8])]) -> Self {
        Self::in_dialect(Dialect::V14, model, changes)
    }

    pub fn in_dialect(dialect: Dialect, model: &str, changes: &[(&str, &[u8])]) -> Self {
        let compiled =
            Compiler::builder().dialect(dialect).loader(files(changes)).build().compile();
        let file = compiled.file(model).unwrap();
        let export = GltfExporter::default().model(&compiled, file, "a.glb").unwrap();
        let length = u32::from_le_bytes(export.bytes()[12..16].try_into().unwrap());
        let (json, rest) = export.bytes()[20..].split_at(length as usize);
        let told = export.diagnostics().iter();
        let told = told.map(|fault| format!("{}: {}", fault.code(), fault.message())).collect();
        let buffer = rest.get(8..).unwrap_or_default().to_vec();
        Self { json: serde_json::from_slice(json).unwrap(), buffer, told }
    }

    pub fn list(&self, name: &str) -> &[Value] {
        self.json[name].as_array().map_or(&[], Vec::as_slice)
    }

    pub fn names(&self, list: &str) -> Vec<&str> {
        self.list(list).iter().filter_map(|entry| entry["name"].as_str()).collect()
    }

    fn entry(&self, list: &str, index: &Value) -> &Value {
        &self.json[list][whole(index)]
    }

    /// All the numbers of an accessor.
    pub fn numbers(&self, accessor: &Value) -> Vec<f32> {
        let accessor = self.entry("accessors", accessor);
        let width = match accessor["type"].as_str().unwrap() {
            "SCALAR" => 1,
            "MAT4" => 16,
            vector => vector[3..].parse().unwrap(),
        };
        let (count, sparse) = (whole(&accessor["count"]) * width, &accessor["sparse"]);
        if sparse.is_null() {
            return self.read(accessor, count);
        }
        let (mut numbers, changed) = (vec![0.0; count], whole(&sparse["count"]));
        let values = self.read(&sparse["values"], changed * width);
        for (place, value) in
            self.read(&sparse["indices"], changed).iter().zip(values.chunks(width))
        {
            numbers[*place as usize * width..][..width].copy_from_slice(value);
        }
        numbers
    }

    fn read(&self, place: &Value, count: usize) -> Vec<f32> {
        let view = self.entry("bufferViews", &place["bufferView"]);
        let bytes = &self.buffer[whole(&view["byteOffset"]) + whole(&place["byteOffset"])..];
        let (shorts, longs) = (bytes.as_chunks().0.iter(), bytes.as_chunks().0.iter());
        match whole(&place["componentType"]) {
            5123 => shorts.take(count).map(|bytes| u16::from_le_bytes(*bytes).into()).collect(),
            5125 => longs.take(count).map(|bytes| u32::from_le_bytes(*bytes) as f32).collect(),
            _ => longs.take(count).map(|bytes| f32::from_le_bytes(*bytes)).collect(),
        }
    }

    /// The property of a node at a moment. It is empty if it has its default.
    fn property(&self, node: usize, path: &str, (name, time): Moment<'_>) -> Vec<f32> {
        let animation = self.list("animations").iter().find(|animation| animation["name"] == name);
        let mut channels =
            animation.into_iter().flat_map(|all| all["channels"].as_array().unwrap());
        let channel =
            channels.find(|one| one["target"]["node"] == node && one["target"]["path"] == path);
        let Some((animation, channel)) = animation.zip(channel) else {
            return serde_json::from_value(self.json["nodes"][node][path].clone())
                .unwrap_or_default();
        };
        let sampler = &animation["samplers"][whole(&channel["sampler"])];
        let (times, values) = (self.numbers(&sampler["input"]), self.numbers(&sampler["output"]));
        assert!(times.is_sorted_by(|a, b| a < b), "{times:?}");
        let next = times.partition_point(|&other| other < time).max(1);
        let share = (time - times[next - 1]) / (times[next] - times[next - 1]);
        let width = values.len() / times.len();
        let [before, after] = [next - 1, next].map(|key| &values[key * width..][..width]);
        match path {
            "rotation" => {
                Quat::from_slice(before).slerp(Quat::from_slice(after), share).to_array().into()
            }
            _ => before.iter().zip(after).map(|(a, b)| a + (b - a) * share).collect(),
        }
    }

    fn world(&self, node: usize, moment: Moment<'_>) -> Mat4 {
        let or = |path, default: &[f32]| [&self.property(node, path, moment)[..], default].concat();
        let local = Mat4::from_scale_rotation_translation(
            Vec3::from_slice(&or("scale", &[1.0; 3])),
            Quat::from_slice(&or("rotation", &[0.0, 0.0, 0.0, 1.0])),
            Vec3::from_slice(&or("translation", &[0.0; 3])),
        );
        let is_parent = |other: &Value| {
            other["children"].as_array().is_some_and(|all| all.contains(&node.into()))
        };
        let parent = self.list("nodes").iter().position(is_parent);
        parent.map_or(local, |parent| self.world(parent, moment) * local)
    }

    /// Where a vertex is, in the last node with this name and a mesh.
    pub fn position(&self, name: &str, vertex: usize, moment: Moment<'_>) -> Vec3 {
        let is_it = |node: &Value| node["name"] == name && !node["mesh"].is_null();
        let index = self.list("nodes").iter().rposition(is_it).unwrap();
        let node = &self.json["nodes"][index];
        let primitive = &self.entry("meshes", &node["mesh"])["primitives"][0];
        let position_in =
            |part: &Value| Vec3::from_slice(&self.numbers(&part["POSITION"])[3 * vertex..]);
        let mut position = position_in(&primitive["attributes"]);
        for (target, weight) in self.property(index, "weights", moment).into_iter().enumerate() {
            position += weight * position_in(&primitive["targets"][target]);
        }
        if node["skin"].is_null() {
            return self.world(index, moment).transform_point3(position);
        }
        let skin = self.entry("skins", &node["skin"]);
        let [joints, weights] =
            ["JOINTS_0", "WEIGHTS_0"].map(|key| self.numbers(&primitive["attributes"][key]));
        let moved = |place: usize| {
            let joint = joints[place] as usize;
            let inverse =
                Mat4::from_cols_slice(&self.numbers(&skin["inverseBindMatrices"])[16 * joint..]);
            let matrix = self.world(whole(&skin["joints"][joint]), moment) * inverse;
            weights[place] * matrix.transform_point3(position)
        };
        (4 * vertex..4 * vertex + 4).map(moved).sum()
    }
}

fn whole(value: &Value) -> usize {
    value.as_u64().unwrap_or(0) as usize
}

#[track_caller]
pub fn assert_near(found: Vec3, wanted: [f32; 3]) {
    assert!(found.distance(wanted.into()) < 1e-3, "{found} should be {wanted:?}");
}

//! The elements of a vertex in a binary mesh: how they are stored, and what they mean.

use std::collections::BTreeMap;

use super::contents::MeshFault;
use super::data::{BoneWeight, Geometry, Vertices, lost};

pub(super) const POSITION: u16 = 1;
const BLEND_WEIGHTS: u16 = 2;
const BLEND_INDICES: u16 = 3;
pub(super) const NORMAL: u16 = 4;
pub(super) const COLOUR: u16 = 5;
const SPECULAR_COLOUR: u16 = 6;
pub(super) const UV: u16 = 7;
const BINORMAL: u16 = 8;
const TANGENT: u16 = 9;

/// The vertex element types that are available, in addition to those that every version has.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Types {
    Classic,
    /// OGRE 14's half floats and 10-bit integers.
    Packed,
    /// Ogre-Next's half floats, which have different ids.
    Next,
}

#[derive(Clone, Copy, PartialEq)]
enum Number {
    F16,
    F32,
    F64,
    Integer {
        bytes: u8,
        is_signed: bool,
        is_fraction: bool,
    },
    /// Four bytes that are stored as one 32-bit number, so that their order depends on the file's
    /// endianness.
    Colour {
        is_blue_first: bool,
    },
    /// Three signed normalized components of ten bits, and one of two bits.
    TenBits,
}

/// The type of an element: up to four numbers of one kind.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Storage(Number, u16);

impl Storage {
    pub(super) const COLOUR: Self = Self(Number::Colour { is_blue_first: false }, 4);
    const FOUR_SHORT_FRACTIONS: Self =
        Self(Number::Integer { bytes: 2, is_signed: true, is_fraction: true }, 4);

    pub(super) fn floats(count: u16) -> Self {
        Self(Number::F32, count)
    }

    /// Returns the type with this id. An unknown type has no components.
    pub(super) fn from_id(id: u16, types: Types) -> Self {
        let whole = |bytes, is_signed| Number::Integer { bytes, is_signed, is_fraction: false };
        let fraction = |bytes, is_signed| Number::Integer { bytes, is_signed, is_fraction: true };
        match (id, types) {
            (0..=3, _) => Self::floats(id + 1),
            (4 | 11, _) => Self::COLOUR,
            (5..=8, _) => Self(whole(2, true), id - 4),
            (9, _) => Self(whole(1, false), 4),
            (10, _) => Self(Number::Colour { is_blue_first: true }, 4),
            (12..=15, _) => Self(Number::F64, id - 11),
            (16..=19, _) => Self(whole(2, false), id - 15),
            (20..=27, _) => Self(whole(4, id < 24), id % 4 + 1),
            (28, _) => Self(whole(1, true), 4),
            (29 | 30, _) => Self(fraction(1, id == 29), 4),
            (31..=34, _) => Self(fraction(2, id < 33), if id % 2 == 1 { 2 } else { 4 }),
            (35, Types::Packed) => Self(Number::TenBits, 4),
            (35 | 36, Types::Next) => Self(Number::F16, 2 * (id - 34)),
            (36..=39, Types::Packed | Types::Next) => Self(Number::F16, id - 35),
            _ => Self::floats(0),
        }
    }

    /// Returns the size in bytes.
    pub(super) fn size(self) -> u64 {
        let width = match self.0 {
            Number::Colour { .. } | Number::TenBits => 1,
            Number::Integer { bytes, .. } => bytes,
            Number::F16 => 2,
            Number::F32 => 4,
            Number::F64 => 8,
        };
        u64::from(width) * u64::from(self.1)
    }

    /// Decodes one element. As on a GPU, missing components are 0, except that the fourth is 1.
    pub(super) fn decode(self, bytes: &[u8], is_big_endian: bool) -> [f32; 4] {
        let bits = |bytes: &[u8]| {
            let append = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
            match is_big_endian {
                true => bytes.iter().fold(0, append),
                false => bytes.iter().rev().fold(0, append),
            }
        };
        let each = |width: usize, number: &dyn Fn(u64) -> f32| {
            let mut values = [0.0, 0.0, 0.0, 1.0];
            for (value, bytes) in values.iter_mut().zip(bytes.chunks_exact(width)) {
                *value = number(bits(bytes));
            }
            values
        };
        match self.0 {
            Number::F16 => each(2, &half_float),
            Number::F32 => each(4, &|bits| f32::from_bits(bits as u32)),
            Number::F64 => each(8, &|bits| f64::from_bits(bits) as f32),
            Number::Integer { bytes, is_signed, is_fraction } => {
                each(bytes.into(), &|bits| integer(bits, 8 * bytes, is_signed, is_fraction))
            }
            Number::Colour { is_blue_first } => {
                let shifts = if is_blue_first { [16, 8, 0, 24] } else { [0, 8, 16, 24] };
                shifts.map(|shift| integer(bits(bytes) >> shift, 8, false, true))
            }
            Number::TenBits => [(0, 10), (10, 10), (20, 10), (30, 2)]
                .map(|(shift, width)| integer(bits(bytes) >> shift, width, true, true)),
        }
    }
}

/// Decodes the integer in the lowest `width` bits, and normalizes it if `is_fraction` is set.
fn integer(bits: u64, width: u8, is_signed: bool, is_fraction: bool) -> f32 {
    let unused = 64 - width;
    let (value, largest) = match is_signed {
        true => (((bits << unused) as i64 >> unused) as f32, i64::MAX as u64 >> unused),
        false => ((bits << unused >> unused) as f32, u64::MAX >> unused),
    };
    if is_fraction { (value / largest as f32).max(-1.0) } else { value }
}

fn half_float(bits: u64) -> f32 {
    let (exponent, mantissa) = ((bits >> 10 & 0x1f) as i32, (bits & 0x3ff) as f32 / 1024.0);
    let magnitude = match exponent {
        0 => mantissa * 2_f32.powi(-14),
        0x1f if mantissa == 0.0 => f32::INFINITY,
        0x1f => f32::NAN,
        _ => (1.0 + mantissa) * 2_f32.powi(exponent - 15),
    };
    if bits & 0x8000 == 0 { magnitude } else { -magnitude }
}

#[derive(Clone, Copy)]
pub(super) struct Element {
    pub(super) storage: Storage,
    pub(super) semantic: u16,
    /// The index among the elements with the same semantic.
    pub(super) index: u16,
    /// The offset from the start of a vertex, in bytes.
    pub(super) offset: usize,
}

/// Gathers a set of vertices from its buffers.
pub(super) struct Unpacker {
    is_big_endian: bool,
    types: Types,
    vertices: Vertices,
    uv_sets: BTreeMap<u16, Vec<[f32; 2]>>,
    blend_indices: Vec<[f32; 4]>,
    blend_weights: Vec<[f32; 4]>,
    lost: Vec<&'static str>,
}

impl Unpacker {
    pub(super) fn new(is_big_endian: bool, types: Types) -> Self {
        let (vertices, uv_sets, blend_indices, blend_weights, lost) = Default::default();
        Self { is_big_endian, types, vertices, uv_sets, blend_indices, blend_weights, lost }
    }

    /// Decodes `element` from each vertex in `buffer`. `stride` is the size of a vertex.
    pub(super) fn take(
        &mut self,
        element: Element,
        buffer: &[u8],
        stride: usize,
    ) -> Result<(), MeshFault> {
        let Element { storage, semantic, index, offset } = element;
        let (range, count) = (offset..offset + storage.size() as usize, usize::from(storage.1));
        if buffer.is_empty() {
            return Ok(());
        }
        if range.end > stride {
            return Err(MeshFault::damaged("an element lies outside its vertex"));
        }
        let (vertices, is_big_endian) = (&mut self.vertices, self.is_big_endian);
        let decode = |vertex: &[u8]| storage.decode(&vertex[range.clone()], is_big_endian);
        let values = buffer.chunks_exact(stride).map(decode);
        let is_tangent_frame =
            self.types == Types::Next && storage == Storage::FOUR_SHORT_FRACTIONS;
        match semantic {
            _ if count == 0 => self.lost.push(lost::OTHER_ELEMENTS),
            UV => {
                self.uv_sets.entry(index).or_insert_with(|| values.map(first).collect());
                self.lost.extend((count > 2).then_some(lost::DEEP_UVS));
            }
            POSITION if vertices.positions.is_empty() => {
                vertices.positions = values.map(first).collect();
            }
            NORMAL if is_tangent_frame => {
                (vertices.normals, vertices.tangents) = values.map(tangent_frame).unzip()
            }
            NORMAL if vertices.normals.is_empty() => vertices.normals = values.map(first).collect(),
            TANGENT if vertices.tangents.is_empty() => vertices.tangents = values.collect(),
            COLOUR if vertices.colours.is_empty() => vertices.colours = values.collect(),
            BLEND_INDICES => self.blend_indices = values.collect(),
            BLEND_WEIGHTS => {
                let without_filling = |mut weights: [f32; 4]| {
                    weights.iter_mut().skip(count).for_each(|weight| *weight = 0.0);
                    weights
                };
                self.blend_weights = values.map(without_filling).collect();
            }
            SPECULAR_COLOUR => self.lost.push(lost::SPECULAR_COLOURS),
            BINORMAL => self.lost.push(lost::BINORMALS),
            NORMAL | TANGENT | COLOUR => self.lost.push(lost::SECOND_SETS),
            _ => self.lost.push(lost::OTHER_ELEMENTS),
        }
        Ok(())
    }

    /// Collects the bone weights that Ogre-Next stores in the vertices. Their blend indices point
    /// into `bones`. The oldest formats have no such list, and store the bones' handles directly.
    pub(super) fn take_weights(&mut self, bones: &[u16]) {
        for (vertex, (blend_indices, weights)) in
            (0..).zip(self.blend_indices.iter().zip(&self.blend_weights))
        {
            for (&index, &weight) in
                blend_indices.iter().zip(weights).filter(|(_, share)| **share != 0.0)
            {
                let bone = bones.get(index as usize).copied().unwrap_or(index as u16);
                self.vertices.weights.push(BoneWeight { vertex, bone, weight });
            }
        }
    }

    /// Returns the vertices, and records anything that was lost in `geometry`.
    pub(super) fn finish(self, geometry: &mut Geometry) -> Vertices {
        self.lost.into_iter().for_each(|what| geometry.lose(what));
        Vertices { uv_sets: self.uv_sets.into_values().collect(), ..self.vertices }
    }
}

pub(super) fn first<const N: usize>(values: [f32; 4]) -> [f32; N] {
    std::array::from_fn(|index| values[index])
}

/// Decodes a normal and a tangent from a quaternion, as Ogre-Next can store them. The rotation
/// turns x into the normal and y into the tangent. The sign of w says whether the texture is
/// mirrored.
fn tangent_frame(rotation: [f32; 4]) -> ([f32; 3], [f32; 4]) {
    let [x, y, z, w] = rotation;
    let twice = 2.0 / (x * x + y * y + z * z + w * w);
    let normal = [1.0 - twice * (y * y + z * z), twice * (x * y + w * z), twice * (x * z - w * y)];
    let tangent = [twice * (x * y - w * z), 1.0 - twice * (x * x + z * z), twice * (y * z + w * x)];
    (normal, [tangent[0], tangent[1], tangent[2], w.signum()])
}

//! A scene with a labelled cube for each material, since materials alone show nothing in a viewer.

use font8x8::legacy::{BASIC_LEGACY, LATIN_LEGACY};
use glam::Vec3;
use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use super::buffer::Buffer;
use super::constants::{ARRAY_BUFFER, FLOAT};
use super::document::{Document, each_member};
use super::material::UNLIT;
use crate::emit::export::picture::encode_png;

/// The distance from one cube to the next. The side of a cube is 1.
const PITCH: [f32; 2] = [1.6, 1.8];
const LETTERS_PER_LINE: usize = 20;
const MAX_LINES: usize = 3;
/// The number of rows and of columns in the font's image, which contains all of Latin-1.
const LETTERS_EACH_WAY: u32 = 16;
/// The size of one letter in pixels, including two blank rows above it and two below.
const CELL: [u32; 2] = [8, 12];
const LETTER_WIDTH: f32 = 0.07;
/// The maximum number of texture coordinate sets that we expect a viewer to support.
const MAX_COORDINATE_SETS: u64 = 8;

/// A list of outward-facing squares, each made of two triangles.
#[derive(Default)]
struct Squares {
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    tangents: Vec<[f32; 4]>,
    coordinates: Vec<[f32; 2]>,
}

pub(super) fn add_to(document: &mut Document, buffer: &mut Buffer) {
    let count = document.list("materials").len();
    let Some(font) = font_image().filter(|_| count > 0) else { return };
    let columns = (count as f32).sqrt().ceil() as usize;
    let cube = Squares::cube().attributes(document, buffer);
    let mut labels = Squares::default();
    for index in 0..count {
        let material = &mut document.list("materials")[index];
        let name = material["name"].as_str().unwrap_or_default().to_owned();
        let mut attributes = cube.clone();
        each_member(material, &mut |key, value| {
            let set = value.as_u64().filter(|_| key == "texCoord").unwrap_or(0);
            for set in 1..=set.min(MAX_COORDINATE_SETS) {
                attributes[format!("TEXCOORD_{set}")] = cube["TEXCOORD_0"].clone();
            }
        });
        let [x, y] = [(index % columns) as f32 * PITCH[0], (index / columns) as f32 * -PITCH[1]];
        labels.write(&name, [x, y - 0.6]);
        add_node(document, &name, [x, y, 0.0], attributes, index);
    }
    let source = buffer.image(document, &font);
    let texture = json!({ "source": document.share("images", source) });
    let texture = json!({ "index": document.share("textures", texture) });
    document.share("extensionsUsed", UNLIT.into());
    document.list("materials").push(json!({
        "name": "Labels of the preview",
        "pbrMetallicRoughness": { "baseColorTexture": texture, "metallicFactor": 0.0 },
        "extensions": { UNLIT: {} },
    }));
    let attributes = labels.attributes(document, buffer);
    add_node(document, "Labels", [0.0; 3], attributes, count);
    document.list("scenes").push(json!({ "nodes": Vec::from_iter(0..=count) }));
    document.set("scene", 0.into());
}

fn add_node(document: &mut Document, name: &str, at: [f32; 3], attributes: Value, material: usize) {
    let mesh = document.list("meshes").len();
    let primitives = json!([{ "attributes": attributes, "material": material }]);
    document.list("meshes").push(json!({ "name": name, "primitives": primitives }));
    document.list("nodes").push(json!({ "name": name, "mesh": mesh, "translation": at }));
}

/// Returns a PNG of all the font's letters, black on white. The image is enlarged so that the
/// letters stay sharp.
fn font_image() -> Option<Vec<u8>> {
    const BLOCK: u32 = 4;
    let [width, height] = CELL.map(|side| side * LETTERS_EACH_WAY * BLOCK);
    let pixels = RgbImage::from_fn(width, height, |x, y| {
        let (x, y) = (x / BLOCK, y / BLOCK);
        let code = (y / CELL[1] * LETTERS_EACH_WAY + x / CELL[0]) as usize;
        let rows = BASIC_LEGACY.get(code).or_else(|| LATIN_LEGACY.get(code.checked_sub(0xa0)?));
        let row = rows.and_then(|rows| rows.get(((y % CELL[1]) as usize).checked_sub(2)?));
        Rgb([if row.is_some_and(|row| row >> (x % CELL[0]) & 1 == 1) { 0 } else { u8::MAX }; 3])
    });
    encode_png(&pixels.into()).ok()
}

impl Squares {
    fn cube() -> Self {
        let (x, y, z) = ([1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]);
        let back = |axis: [f32; 3]| axis.map(|value| -value);
        let mut cube = Self::default();
        for (right, down) in [
            (x, back(y)),
            (back(x), back(y)),
            (z, back(y)),
            (back(z), back(y)),
            (x, z),
            (x, back(z)),
        ] {
            let normal = cross(down, right);
            let corner = std::array::from_fn(|at| (normal[at] - right[at] - down[at]) / 2.0);
            cube.add(corner, [right, down], [1.0; 2], [[0.0; 2], [1.0; 2]]);
        }
        cube
    }

    /// Writes `text` in lines that are centred below `top`. Empty text is written as one space.
    fn write(&mut self, text: &str, top: [f32; 2]) {
        let size = [LETTER_WIDTH, LETTER_WIDTH * CELL[1] as f32 / CELL[0] as f32];
        let (share, per_row) = ([1.0 / LETTERS_EACH_WAY as f32; 2], LETTERS_EACH_WAY as usize);
        let letters: Vec<_> = format!("{text:1}").chars().collect();
        for (row, line) in letters.chunks(LETTERS_PER_LINE).take(MAX_LINES).enumerate() {
            for (column, &letter) in line.iter().enumerate() {
                let glyph = usize::from(u8::try_from(letter).unwrap_or(b'?'));
                let start =
                    [(glyph % per_row) as f32 * share[0], (glyph / per_row) as f32 * share[1]];
                let x = top[0] + (column as f32 - line.len() as f32 / 2.0) * size[0];
                let corner = [x, top[1] - row as f32 * size[1], 0.5];
                self.add(corner, [[1.0, 0.0, 0.0], [0.0, -1.0, 0.0]], size, [start, share]);
            }
        }
    }

    /// Adds a square whose top left is at `corner`. `part` is the start and the size of the region
    /// of the image that it shows.
    fn add(&mut self, corner: [f32; 3], axes: [[f32; 3]; 2], size: [f32; 2], part: [[f32; 2]; 2]) {
        let ([right, down], [start, share]) = (axes, part);
        for [u, v] in [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0], [1.0, 0.0]] {
            let along = |at: usize| corner[at] + u * size[0] * right[at] + v * size[1] * down[at];
            self.positions.push(std::array::from_fn(along));
            self.normals.push(cross(down, right));
            self.tangents.push([right[0], right[1], right[2], 1.0]);
            self.coordinates.push([start[0] + u * share[0], start[1] + v * share[1]]);
        }
    }

    fn attributes(&self, document: &mut Document, buffer: &mut Buffer) -> Value {
        json!({
            "POSITION": accessor(&self.positions, document, buffer),
            "NORMAL": accessor(&self.normals, document, buffer),
            "TANGENT": accessor(&self.tangents, document, buffer),
            "TEXCOORD_0": accessor(&self.coordinates, document, buffer),
        })
    }
}

fn cross(a: [f32; 3], b: [f32; 3]) -> [f32; 3] {
    Vec3::from(a).cross(b.into()).into()
}

fn accessor<const N: usize>(
    values: &[[f32; N]],
    document: &mut Document,
    buffer: &mut Buffer,
) -> usize {
    let bytes: Vec<_> =
        values.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
    let bound = |pick: fn(f32, f32) -> f32| {
        Vec::from_iter((0..N).map(|at| values.iter().map(|value| value[at]).reduce(pick)))
    };
    let accessor = json!({
        "bufferView": buffer.view(document, &bytes, ARRAY_BUFFER),
        "componentType": FLOAT,
        "count": values.len(),
        "type": format!("VEC{N}"),
        "min": bound(f32::min),
        "max": bound(f32::max),
    });
    document.list("accessors").push(accessor);
    document.list("accessors").len() - 1
}

//! Drawing into an image what SDF has no element for.

use image::imageops::{self, FilterType};
use image::{Rgba, RgbaImage};
use rayon::prelude::*;

use crate::compiler::model::{AddressMode, Filter};
use crate::inspect::surface::{Map, Placement};

/// A redrawn image has no longer side than this, unless its original has.
const LONGEST_SIDE: u32 = 2048;
/// gz-sim always blends neighbouring pixels. At about this size, their edges look sharp again.
const SHARP_SIDE: u32 = 1024;

/// How an image lies on the coordinates from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    placement: Placement,
    addressing: [AddressMode; 2],
    border: [u8; 4],
    has_sharp_pixels: bool,
}

/// An image with its layout drawn in.
pub(super) struct Redrawn {
    pub(super) pixels: RgbaImage,
    pub(super) has_lost_detail: bool,
}

impl Layout {
    pub(super) fn of(map: &Map<'_>) -> Self {
        Self {
            placement: map.placement,
            addressing: map.addressing,
            border: map.border.rgba().map(|value| (value * 255.0).round() as u8),
            has_sharp_pixels: matches!(map.filtering.mag(), Filter::None | Filter::Point),
        }
    }

    /// How far the image's coordinates move across the new image, and how far down it.
    fn steps(&self) -> [[f64; 2]; 2] {
        let [across, down] = self.placement.scale.map(f64::from);
        let (sin, cos) = f64::from(self.placement.rotation).sin_cos();
        [[cos * across, sin * across], [-sin * down, cos * down]]
    }

    /// Whether the new image, which gz-sim repeats, is right beyond the coordinates 0 to 1 too.
    pub(super) fn repeats_truly(&self) -> bool {
        let is_whole = |tiles: f64| (tiles - tiles.round()).abs() < 1e-3;
        self.steps().iter().flat_map(|step| step.iter().zip(self.addressing)).all(
            |(&step, mode)| {
                match mode {
                    AddressMode::Wrap => is_whole(step),
                    AddressMode::Mirror => is_whole(step / 2.0),
                    // An image that is clamped is to show once, so its coordinates stay within it.
                    AddressMode::Clamp | AddressMode::Border => self.placement == Placement::NONE,
                }
            },
        )
    }

    fn magnification(&self, (width, height): (u32, u32)) -> u32 {
        if self.has_sharp_pixels { (SHARP_SIDE / width.max(height)).max(1) } else { 1 }
    }

    pub(super) fn changes(&self, size: (u32, u32)) -> bool {
        self.placement != Placement::NONE || self.magnification(size) > 1
    }

    pub(super) fn draw(&self, original: RgbaImage) -> Redrawn {
        let size = [original.width(), original.height()].map(f64::from);
        let longest = f64::from(LONGEST_SIDE).max(size[0]).max(size[1]);
        let steps = self.steps();
        // This many of the original's pixels lie along each side of the new image.
        let needed = steps.map(|[u, v]| (u * size[0]).hypot(v * size[1]).round().max(1.0));
        let magnified = f64::from(self.magnification(original.dimensions()));
        let [width, height] = [0, 1].map(|axis| {
            let enlarged = needed[axis] / steps[axis][0].hypot(steps[axis][1]).clamp(1e-3, 1.0);
            (enlarged * magnified).round().min(longest)
        });
        // With more pixels than a long and thin original has, memory would grow with its square.
        let most = (size[0] * size[1]).max(f64::from(LONGEST_SIDE).powi(2));
        let room = (most / (width * height)).sqrt().min(1.0);
        let [width, height] = [width, height].map(|side| (side * room).round().max(1.0));

        // Sampling skips pixels, so the original is first made as small as it will be shown.
        let kept = [(width / needed[0]).min(1.0), (height / needed[1]).min(1.0)];
        let is_turned = steps[0][1].abs() > steps[0][0].abs();
        let [tile_width, tile_height] =
            [0, 1].map(|axis| (size[axis] * kept[axis ^ usize::from(is_turned)]).ceil() as u32);
        let has_lost_detail = (tile_width, tile_height) != original.dimensions();
        let tile = match has_lost_detail {
            true => imageops::resize(
                &original,
                tile_width.max(1),
                tile_height.max(1),
                FilterType::Triangle,
            ),
            false => original,
        };
        let offset = self.placement.offset.map(f64::from);
        let mut pixels = RgbaImage::new(width as u32, height as u32);
        pixels.par_chunks_mut(4 * width as usize).enumerate().for_each(|(y, row)| {
            for (x, pixel) in row.chunks_exact_mut(4).enumerate() {
                let (x, y) = ((x as f64 + 0.5) / width, (y as f64 + 0.5) / height);
                let place = [0, 1].map(|at| offset[at] + x * steps[0][at] + y * steps[1][at]);
                pixel.copy_from_slice(&self.sample(&tile, place).0);
            }
        });
        Redrawn { pixels, has_lost_detail }
    }

    /// The colour at texture coordinates, as a graphics card finds it.
    fn sample(&self, image: &RgbaImage, [u, v]: [f64; 2]) -> Rgba<u8> {
        let (x, y) = (u * f64::from(image.width()), v * f64::from(image.height()));
        if self.has_sharp_pixels {
            return Rgba(self.pixel(image, x.floor(), y.floor()));
        }
        let (left, top) = ((x - 0.5).floor(), (y - 0.5).floor());
        let (across, down) = (x - 0.5 - left, y - 0.5 - top);
        let corners = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)];
        let [a, b, c, d] =
            corners.map(|(x, y)| self.pixel(image, left + x, top + y).map(f64::from));
        let mix = |from: f64, to: f64, share: f64| from + (to - from) * share;
        Rgba(std::array::from_fn(|at| {
            mix(mix(a[at], b[at], across), mix(c[at], d[at], across), down).round() as u8
        }))
    }

    fn pixel(&self, image: &RgbaImage, x: f64, y: f64) -> [u8; 4] {
        let x = address(x as i64, image.width(), self.addressing[0]);
        let y = address(y as i64, image.height(), self.addressing[1]);
        x.zip(y).map_or(self.border, |(x, y)| image[(x, y)].0)
    }
}

/// The pixel that stands for `index` along a side. `None` is the border.
fn address(index: i64, side: u32, mode: AddressMode) -> Option<u32> {
    let side = i64::from(side);
    let index = match mode {
        AddressMode::Wrap => index.rem_euclid(side),
        AddressMode::Clamp => index.clamp(0, side - 1),
        AddressMode::Mirror => {
            let within_pair = index.rem_euclid(2 * side);
            within_pair.min(2 * side - 1 - within_pair)
        }
        AddressMode::Border => Some(index).filter(|index| (0..side).contains(index))?,
    };
    Some(index as u32)
}

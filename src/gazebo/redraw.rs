//! Bakes the texture settings that SDF has no element for into the image itself.

use image::RgbaImage;
use image::imageops::{self, FilterType};
use rayon::prelude::*;

use crate::compiler::model::{AddressMode, Filter};
use crate::inspect::surface::{Map, Placement};

/// The maximum side of a redrawn image in pixels, unless the original is larger.
const MAX_REDRAWN_SIDE: u32 = 2048;
/// The size to which an unfiltered image is enlarged. gz-sim always blends neighbouring pixels, but
/// at about this size their edges look sharp again.
const SHARP_SIDE: u32 = 1024;

/// The fixed-point value of 1. The weights of two neighbouring pixels add up to this.
const WHOLE: u32 = 256;

/// Two neighbouring columns or rows, each with its weight. `None` means the border colour.
type Taps = [(Option<u32>, u32); 2];

/// How an image is mapped to the texture coordinates from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    placement: Placement,
    addressing: [AddressMode; 2],
    border: [u8; 4],
    has_sharp_pixels: bool,
}

/// An image with its layout baked in.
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

    /// Returns how much the original's coordinates change from left to right in the new image, and
    /// from top to bottom.
    fn steps(&self) -> [[f64; 2]; 2] {
        let [across, down] = self.placement.scale.map(f64::from);
        let (sin, cos) = f64::from(self.placement.rotation).sin_cos();
        [[cos * across, sin * across], [-sin * down, cos * down]]
    }

    /// Returns whether the new image is also correct outside the coordinates 0 to 1, where gz-sim
    /// repeats it.
    pub(super) fn tiles_correctly(&self) -> bool {
        let is_whole = |tiles: f64| (tiles - tiles.round()).abs() < 1e-3;
        self.steps().iter().flat_map(|step| step.iter().zip(self.addressing)).all(
            |(&step, mode)| {
                match mode {
                    AddressMode::Wrap => is_whole(step),
                    AddressMode::Mirror => is_whole(step / 2.0),
                    // A clamped image is meant to appear once, so assume that the coordinates stay
                    // within it.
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
        let longest = f64::from(MAX_REDRAWN_SIDE).max(size[0]).max(size[1]);
        let steps = self.steps();
        // The number of the original's pixels along each side of the new image.
        let needed = steps.map(|[u, v]| (u * size[0]).hypot(v * size[1]).round().max(1.0));
        let magnified = f64::from(self.magnification(original.dimensions()));
        let [width, height] = [0, 1].map(|axis| {
            let enlarged = needed[axis] / steps[axis][0].hypot(steps[axis][1]).clamp(1e-3, 1.0);
            (enlarged * magnified).round().min(longest)
        });
        // Limit the area, or a long and thin original could need memory in proportion to the square
        // of its length.
        let max_pixels = (size[0] * size[1]).max(f64::from(MAX_REDRAWN_SIDE).powi(2));
        let room = (max_pixels / (width * height)).sqrt().min(1.0);
        let [width, height] = [width, height].map(|side| (side * room).round().max(1.0));

        // Sampling would skip pixels, so first shrink the original to the size at which it will
        // appear.
        let kept = [(width / needed[0]).min(1.0), (height / needed[1]).min(1.0)];
        let is_rotated = steps[0][1].abs() > steps[0][0].abs();
        let [tile_width, tile_height] =
            [0, 1].map(|axis| (size[axis] * kept[axis ^ usize::from(is_rotated)]).ceil() as u32);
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
        // Finds the original's pixels along one axis for the centre of a new pixel.
        let taps = |axis: usize, x: usize, y: usize| {
            let (x, y) = ((x as f64 + 0.5) / width, (y as f64 + 0.5) / height);
            let side = if axis == 0 { tile.width() } else { tile.height() };
            self.taps(offset[axis] + x * steps[0][axis] + y * steps[1][axis], side, axis)
        };
        // Without rotation, the columns to read are the same for every row, and the rows to read
        // are the same along a row.
        let is_upright = self.placement.rotation == 0.0;
        let columns = Vec::from_iter((0..width as usize).map(|x| taps(0, x, 0)));
        let mut pixels = RgbaImage::new(width as u32, height as u32);
        pixels.par_chunks_mut(4 * columns.len()).enumerate().for_each(|(y, row)| {
            let row = row.as_chunks_mut().0.iter_mut();
            if is_upright {
                let mixed = self.mix_rows(&tile, taps(1, 0, y));
                row.zip(&columns)
                    .for_each(|(pixel, &taps)| *pixel = self.mix_columns(&mixed, taps));
            } else {
                for (x, pixel) in row.enumerate() {
                    *pixel = self.blend(&tile, taps(0, x, y), taps(1, x, y));
                }
            }
        });
        Redrawn { pixels, has_lost_detail }
    }

    /// Returns the two pixels that a graphics card would read for a texture coordinate, along an
    /// axis that is `side` pixels long.
    fn taps(&self, coordinate: f64, side: u32, axis: usize) -> Taps {
        let place = coordinate * f64::from(side) - if self.has_sharp_pixels { 0.0 } else { 0.5 };
        let fixed = (place * f64::from(WHOLE)).floor() as i64;
        let (first, share) = (fixed >> WHOLE.ilog2(), fixed as u32 % WHOLE);
        let share = if self.has_sharp_pixels { 0 } else { share };
        [(first, WHOLE - share), (first + 1, share)]
            .map(|(index, weight)| (address(index, side, self.addressing[axis]), weight))
    }

    /// Blends two whole rows, which is the first half of [`Self::blend`]. The values are multiplied
    /// by [`WHOLE`].
    fn mix_rows(&self, image: &RgbaImage, rows: Taps) -> Vec<u16> {
        let length = 4 * image.width() as usize;
        let mut sums = vec![0; length];
        for (y, weight) in rows {
            let add = |(sum, &value): (&mut u16, &u8)| *sum += u16::from(value) * weight as u16;
            match y.and_then(|y| image.chunks_exact(length).nth(y as usize)) {
                Some(row) => sums.iter_mut().zip(row).for_each(add),
                None => sums.iter_mut().zip(self.border.iter().cycle()).for_each(add),
            }
        }
        sums
    }

    /// Blends two pixels of a row that [`Self::mix_rows`] has returned.
    fn mix_columns(&self, row: &[u16], columns: Taps) -> [u8; 4] {
        let border = self.border.map(|value| u16::from(value) * WHOLE as u16);
        let mut sum = [WHOLE * WHOLE / 2; 4];
        for (x, weight) in columns {
            let pixel = x.and_then(|x| row.as_chunks().0.get(x as usize)).unwrap_or(&border);
            for (sum, &value) in sum.iter_mut().zip(pixel) {
                *sum += u32::from(value) * weight;
            }
        }
        sum.map(|sum| (sum / (WHOLE * WHOLE)) as u8)
    }

    /// Blends the four pixels around a point.
    fn blend(&self, image: &RgbaImage, columns: Taps, rows: Taps) -> [u8; 4] {
        let mut sum = [WHOLE * WHOLE / 2; 4];
        for (y, down) in rows {
            for (x, across) in columns {
                let pixel = x.zip(y).map_or(self.border, |(x, y)| image[(x, y)].0);
                for (sum, value) in sum.iter_mut().zip(pixel) {
                    *sum += u32::from(value) * across * down;
                }
            }
        }
        sum.map(|sum| (sum / (WHOLE * WHOLE)) as u8)
    }
}

/// Applies the address mode to a pixel index. Returns `None` for the border colour.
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

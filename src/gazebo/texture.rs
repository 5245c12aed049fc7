//! Converts an image so that it looks the same in gz-sim as it did in Classic.

use std::error::Error;
use std::path::{Path, PathBuf};

use image::buffer::ConvertBuffer;
use image::{ColorType, ImageFormat, RgbImage, RgbaImage};

use super::jpeg;
use super::redraw::Layout;
use crate::emit::export::picture::{Picture, encode_png};
use crate::emit::export::read_file;
use crate::inspect::surface::{Map, Rgb};

/// gz-sim does not draw a pixel of an albedo map whose alpha is below this.
const ALPHA_CUTOFF: u8 = 128;
/// An alpha within this distance of 0 or 255 looks fully transparent or fully opaque.
const ALPHA_TOLERANCE: u8 = 16;
/// The fraction of an image above which partly transparent pixels are more than just soft edges.
const NOTICEABLE_SHARE: f64 = 0.1;
/// The maximum side of a written image, in pixels. An image of this size takes 256 MiB, and
/// graphics cards may refuse a larger one.
const MAX_SIDE: u32 = 8192;

/// What Classic does with an image's alpha.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Alpha {
    Ignored,
    /// A pixel whose alpha is below this is not drawn.
    Tested(f32),
    Blended,
    /// The alpha is left unchanged. This is for a mesh's own images, whose alpha both simulators
    /// treat alike.
    Kept,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Recipe {
    pub(super) layout: Layout,
    pub(super) alpha: Alpha,
    /// The factors by which the image's colours are multiplied.
    pub(super) tint: Rgb,
}

pub(super) struct Texture {
    /// The file that the texture was made from.
    pub(super) original: Option<PathBuf>,
    pub(super) bytes: Vec<u8>,
    pub(super) format: ImageFormat,
    pub(super) has_alpha: bool,
    pub(super) has_lost_detail: bool,
    pub(super) fade: Fade,
}

/// Facts about a blended image's alpha that its material must take into account.
#[derive(Clone, Copy)]
pub(super) struct Fade {
    /// The alpha of the most opaque pixel. The image is scaled to make that pixel fully opaque, so
    /// that gz-sim discards fewer pixels.
    pub(super) opacity: f32,
    /// Whether the image has areas that must be blended.
    pub(super) is_soft: bool,
    /// Whether the image has areas that are visible in Classic but that gz-sim discards.
    pub(super) is_cut_short: bool,
}

const NO_FADE: Fade = Fade { opacity: 1.0, is_soft: false, is_cut_short: false };

impl Recipe {
    /// Creates a recipe that leaves the image's layout unchanged.
    pub(super) fn plain(alpha: Alpha, tint: Rgb) -> Self {
        Self { layout: Layout::of(&Map::plain("")), alpha, tint }
    }
}

impl Texture {
    /// Creates a texture from an image that has not been redrawn and is assumed to be opaque.
    fn unchanged(original: Option<PathBuf>, bytes: Vec<u8>, format: ImageFormat) -> Self {
        Self { original, bytes, format, has_alpha: false, has_lost_detail: false, fade: NO_FADE }
    }

    /// Reads an image without changing it.
    pub(super) fn copy_of(path: PathBuf) -> Result<Self, Box<dyn Error>> {
        let (bytes, format) = (read_file(&path)?, ImageFormat::from_path(&path)?);
        Ok(Self::unchanged(Some(path), bytes, format))
    }

    pub(super) fn of_colour(colour: Rgb) -> Result<Self, Box<dyn Error>> {
        let pixel = colour.map(|value| (value * 255.0).round() as u8);
        let pixels = RgbImage::from_pixel(4, 4, pixel.into());
        Ok(Self::unchanged(None, encode_png(&pixels.into())?, ImageFormat::Png))
    }
}

/// An image that has been decoded once, for all the textures that are made from it.
pub(super) struct Original<'a> {
    path: &'a Path,
    bytes: Vec<u8>,
    picture: Picture,
    has_alpha: bool,
}

impl<'a> Original<'a> {
    pub(super) fn read(path: &'a Path) -> Result<Self, Box<dyn Error>> {
        let bytes = read_file(path)?;
        let picture = Picture::read(&path.to_string_lossy(), &bytes)?;
        Ok(Self { path, bytes, has_alpha: picture.has_alpha(), picture })
    }

    pub(super) fn make(&self, recipe: Recipe) -> Result<Texture, Box<dyn Error>> {
        let Self { bytes, picture, has_alpha, .. } = self;
        let (original, format) = (Some(self.path.to_owned()), picture.format);
        let (width, height) = (picture.pixels.width(), picture.pixels.height());
        let is_laid_out = recipe.layout.changes((width, height));
        let is_alpha_right = !has_alpha
            || matches!(recipe.alpha, Alpha::Tested(least) if (least - 0.5).abs() < 0.005);
        let is_tinted = recipe.tint != [1.0; 3];
        if is_read_correctly(picture, bytes) && is_alpha_right && !is_laid_out && !is_tinted {
            let texture = Texture::unchanged(original, bytes.clone(), format);
            return Ok(Texture { has_alpha: *has_alpha, ..texture });
        }

        // Shrink the image before converting it to four channels, which may take four times the
        // memory.
        let mut has_lost_detail = width.max(height) > MAX_SIDE;
        let mut pixels = match has_lost_detail {
            true => picture.pixels.thumbnail(MAX_SIDE, MAX_SIDE).into_rgba8(),
            false => picture.pixels.to_rgba8(),
        };
        if is_laid_out {
            let redrawn = recipe.layout.draw(pixels);
            (pixels, has_lost_detail) = (redrawn.pixels, has_lost_detail | redrawn.has_lost_detail);
        }
        if is_tinted {
            apply_tint(&mut pixels, recipe.tint);
        }
        let fade = apply_alpha(&mut pixels, recipe.alpha);
        let has_alpha = pixels.pixels().any(|pixel| pixel[3] < u8::MAX);
        let (bytes, format) = if has_alpha {
            (encode_png(&pixels.into())?, ImageFormat::Png)
        } else if format == ImageFormat::Jpeg {
            // Keep a JPEG as a JPEG, because a photograph would be several times larger in PNG.
            (jpeg::encode(&pixels)?, ImageFormat::Jpeg)
        } else {
            (encode_png(&ConvertBuffer::<RgbImage>::convert(&pixels).into())?, ImageFormat::Png)
        };
        Ok(Texture { original, bytes, format, has_alpha, has_lost_detail, fade })
    }
}

fn apply_tint(pixels: &mut RgbaImage, tint: Rgb) {
    let tables: [[u8; 256]; 3] =
        tint.map(|factor| std::array::from_fn(|value| (value as f32 * factor).round() as u8));
    for pixel in pixels.pixels_mut() {
        for (value, table) in pixel.0.iter_mut().zip(&tables) {
            *value = table[usize::from(*value)];
        }
    }
}

/// Returns whether gz-sim reads the image's colours correctly. It treats an image with one channel,
/// or with a palette of greys, as linear.
fn is_read_correctly(picture: &Picture, bytes: &[u8]) -> bool {
    const PNG_COLOUR_TYPE: usize = 25;
    const PALETTE: u8 = 3;
    let has_palette =
        picture.format == ImageFormat::Png && bytes.get(PNG_COLOUR_TYPE) == Some(&PALETTE);
    picture.is_portable()
        && matches!(picture.pixels.color(), ColorType::Rgb8 | ColorType::Rgba8)
        && !has_palette
}

fn apply_alpha(pixels: &mut RgbaImage, alpha: Alpha) -> Fade {
    let peak = pixels.pixels().map(|pixel| pixel[3]).max().unwrap_or(u8::MAX);
    let new_alpha = |old: u8| match alpha {
        Alpha::Ignored => u8::MAX,
        Alpha::Tested(least) if f32::from(old) / 255.0 < least => 0,
        Alpha::Tested(_) => u8::MAX,
        Alpha::Kept => old,
        Alpha::Blended => (u16::from(old) * 255 / u16::from(peak.max(1))) as u8,
    };
    let table: [u8; 256] = std::array::from_fn(|old| new_alpha((old as u8).min(peak)));
    pixels.pixels_mut().for_each(|pixel| pixel[3] = table[usize::from(pixel[3])]);
    if alpha != Alpha::Blended {
        return NO_FADE;
    }
    let is_noticeable = |alphas: std::ops::Range<u8>| {
        let count = pixels.pixels().filter(|pixel| alphas.contains(&pixel[3])).count();
        count as f64 > NOTICEABLE_SHARE * pixels.pixels().len() as f64
    };
    Fade {
        opacity: f32::from(peak) / 255.0,
        is_soft: is_noticeable(ALPHA_CUTOFF..u8::MAX - ALPHA_TOLERANCE),
        is_cut_short: is_noticeable(ALPHA_TOLERANCE..ALPHA_CUTOFF),
    }
}

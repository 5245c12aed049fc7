//! An image in the form in which gz-sim shows it as Classic did.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashMap;
use image::{ColorType, DynamicImage, ImageFormat, RgbImage, RgbaImage};

use super::redraw::Layout;
use crate::emit::export::picture::{Picture, encode};
use crate::emit::export::read_file;

/// gz-sim does not draw a pixel of an albedo map whose alpha is below this.
const CUT: u8 = 128;
/// An alpha this near to 0 or to 255 looks the same as they do.
const NEAR: u8 = 16;
/// Soft edges take less of an image than this.
const NOTICEABLE_SHARE: f64 = 0.1;
/// The textures that are kept are dropped when they take more bytes than this.
const MOST_KEPT: usize = 256 << 20;

/// What Classic does with an image's alpha.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Alpha {
    Ignored,
    /// A pixel whose alpha is below this is not drawn.
    Tested(f32),
    Blended,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Recipe {
    pub(super) layout: Layout,
    pub(super) alpha: Alpha,
    /// What its colours are multiplied by.
    pub(super) gain: f32,
}

pub(super) struct Texture {
    pub(super) bytes: Vec<u8>,
    pub(super) format: ImageFormat,
    pub(super) has_alpha: bool,
    pub(super) has_lost_detail: bool,
    pub(super) fade: Fade,
}

/// What remains to be said of a blended image.
#[derive(Clone, Copy)]
pub(super) struct Fade {
    /// The alpha of its most opaque pixel. That pixel is made opaque, so that less is cut away.
    pub(super) opacity: f32,
    /// Whether it has areas that must be blended.
    pub(super) is_soft: bool,
    /// Whether it has areas that gz-sim cuts away, though they could be seen.
    pub(super) is_cut_short: bool,
}

const NO_FADE: Fade = Fade { opacity: 1.0, is_soft: false, is_cut_short: false };

/// Each is made once, however many files show it.
#[derive(Default)]
pub(super) struct Textures {
    kept: HashMap<(PathBuf, String), Result<Rc<Texture>, String>>,
    bytes_kept: usize,
}

impl Textures {
    pub(super) fn get(&mut self, path: &Path, recipe: Recipe) -> Result<Rc<Texture>, String> {
        if self.bytes_kept > MOST_KEPT {
            *self = Self::default();
        }
        let made = self.kept.entry((path.to_owned(), format!("{recipe:?}"))).or_insert_with(|| {
            let texture = Texture::make(path, recipe).map_err(|error| error.to_string())?;
            self.bytes_kept += texture.bytes.len();
            Ok(Rc::new(texture))
        });
        made.clone()
    }
}

impl Texture {
    /// For a surface that needs an albedo map only to be drawn from both sides.
    pub(super) fn white() -> Result<Self, String> {
        let (pixels, format) = (RgbImage::from_pixel(4, 4, [u8::MAX; 3].into()), ImageFormat::Png);
        let bytes = encode(&pixels.into(), format).map_err(|error| error.to_string())?;
        Ok(Self { bytes, format, has_alpha: false, has_lost_detail: false, fade: NO_FADE })
    }

    fn make(path: &Path, recipe: Recipe) -> Result<Self, Box<dyn Error>> {
        let bytes = read_file(path)?;
        let picture = Picture::read(&path.to_string_lossy(), &bytes)?;
        let (format, has_alpha) = (picture.format, picture.has_alpha());
        let is_laid_out = recipe.layout.changes((picture.pixels.width(), picture.pixels.height()));
        let is_alpha_right = !has_alpha
            || matches!(recipe.alpha, Alpha::Tested(least) if (least - 0.5).abs() < 0.005);
        if is_read_truly(&picture, &bytes) && is_alpha_right && !is_laid_out && recipe.gain == 1.0 {
            return Ok(Self { bytes, format, has_alpha, has_lost_detail: false, fade: NO_FADE });
        }

        let (mut pixels, mut has_lost_detail) = (picture.pixels.into_rgba8(), false);
        if is_laid_out {
            let redrawn = recipe.layout.draw(pixels);
            (pixels, has_lost_detail) = (redrawn.pixels, redrawn.has_lost_detail);
        }
        if recipe.gain != 1.0 {
            let channels = pixels.pixels_mut().flat_map(|pixel| &mut pixel.0[..3]);
            channels.for_each(|value| *value = (f32::from(*value) * recipe.gain).round() as u8);
        }
        let fade = apply_alpha(&mut pixels, recipe.alpha);
        let has_alpha = pixels.pixels().any(|pixel| pixel[3] < u8::MAX);
        let (pixels, format) = match (DynamicImage::from(pixels), has_alpha) {
            (pixels, true) => (pixels, ImageFormat::Png),
            // A photograph would be several times as large as a PNG.
            (pixels, false) if format == ImageFormat::Jpeg => (pixels.into_rgb8().into(), format),
            (pixels, false) => (pixels.into_rgb8().into(), ImageFormat::Png),
        };
        Ok(Self { bytes: encode(&pixels, format)?, format, has_alpha, has_lost_detail, fade })
    }
}

/// gz-sim takes an image of one channel as linear, and so a palette of greys.
fn is_read_truly(picture: &Picture, bytes: &[u8]) -> bool {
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
        Alpha::Blended => (u16::from(old) * 255 / u16::from(peak.max(1))) as u8,
    };
    pixels.pixels_mut().for_each(|pixel| pixel[3] = new_alpha(pixel[3]));
    if alpha != Alpha::Blended {
        return NO_FADE;
    }
    let is_noticeable = |alphas: std::ops::Range<u8>| {
        let count = pixels.pixels().filter(|pixel| alphas.contains(&pixel[3])).count();
        count as f64 > NOTICEABLE_SHARE * pixels.pixels().len() as f64
    };
    Fade {
        opacity: f32::from(peak) / 255.0,
        is_soft: is_noticeable(CUT..u8::MAX - NEAR),
        is_cut_short: is_noticeable(NEAR..CUT),
    }
}

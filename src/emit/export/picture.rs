//! Decoding an image as OGRE does, and encoding one for the targets.

use std::error::Error;
use std::io::Cursor;

use image::codecs::png::PngEncoder;
use image::{DynamicImage, ImageFormat, ImageReader, RgbaImage};

use super::leniency;

/// The maximum memory for one decoded image, which is twice the size of 8,192 by 8,192 RGBA pixels.
const MAX_DECODED_SIZE: u64 = 512 << 20;

/// The best compression of any DDS format. ASTC stores 144 pixels in 16 bytes.
const MAX_PIXELS_PER_BYTE: u64 = 9;

type Decoded<T> = Result<T, Box<dyn Error>>;

pub(crate) struct Picture {
    pub(crate) pixels: DynamicImage,
    pub(crate) format: ImageFormat,
    /// Whether the file could be decoded without repairs.
    is_well_formed: bool,
}

impl Picture {
    /// Decodes an image. Like OGRE, this detects the format from the content, and uses `name` only
    /// if that fails. TGA has no signature, so it is recognized by the fields of its header.
    pub(crate) fn read(name: &str, bytes: &[u8]) -> Decoded<Self> {
        if bytes.is_empty() {
            return Err("the file is empty".into());
        }
        let format = match image::guess_format(bytes) {
            _ if leniency::is_tga(bytes) => ImageFormat::Tga,
            Ok(format) => format,
            Err(_) => ImageFormat::from_path(name)?,
        };
        let (pixels, is_well_formed) = match format {
            ImageFormat::Dds => (decode_dds(bytes)?, true),
            _ => match decode(bytes, format) {
                Ok(pixels) => (pixels, true),
                Err(error) => {
                    let repaired = leniency::repaired(bytes, format);
                    (repaired.and_then(|bytes| decode(&bytes, format).ok()).ok_or(error)?, false)
                }
            },
        };
        if pixels.width() == 0 || pixels.height() == 0 {
            return Err("it has no pixels".into());
        }
        // PNG has no floating-point colours.
        let pixels = if format == ImageFormat::Hdr { pixels.into_rgb8().into() } else { pixels };
        Ok(Self { pixels, format, is_well_formed })
    }

    /// Returns whether any pixel is not fully opaque.
    pub(crate) fn has_alpha(&self) -> bool {
        self.pixels.color().has_alpha()
            && image::GenericImageView::pixels(&self.pixels).any(|(_, _, pixel)| pixel[3] < u8::MAX)
    }

    /// Returns whether every target can read the file without conversion.
    pub(crate) fn is_portable(&self) -> bool {
        self.is_well_formed && matches!(self.format, ImageFormat::Png | ImageFormat::Jpeg)
    }
}

/// Returns the width and height from the first `METADATA_SIZE` bytes of an image file.
#[cfg(feature = "sdf")]
pub(crate) fn size(name: &str, start: &[u8]) -> Option<(u32, u32)> {
    match image::guess_format(start).or(ImageFormat::from_path(name)).ok()? {
        ImageFormat::Dds => {
            let options = dds::header::ParseOptions::new_permissive(None);
            let header = dds::header::Header::read(&mut Cursor::new(start), &options).ok()?;
            Some((header.width(), header.height()))
        }
        format => ImageReader::with_format(Cursor::new(start), format).into_dimensions().ok(),
    }
}

pub(crate) fn encode_png(pixels: &DynamicImage) -> Decoded<Vec<u8>> {
    let mut bytes = Vec::new();
    pixels.write_with_encoder(PngEncoder::new(&mut bytes))?;
    Ok(bytes)
}

fn decode(bytes: &[u8], format: ImageFormat) -> Decoded<DynamicImage> {
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(MAX_DECODED_SIZE);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    Ok(reader.decode()?)
}

/// Decodes a DDS file with the `dds` crate. The `image` crate's decoder rejects uncompressed files,
/// and drops DXT1's cut-out alpha.
fn decode_dds(bytes: &[u8]) -> Decoded<DynamicImage> {
    let options = dds::header::ParseOptions::new_permissive(Some(bytes.len() as u64));
    let mut decoder = dds::Decoder::new_with_options(Cursor::new(bytes), &options)?;
    let size = decoder.main_size();
    if size.pixels() > MAX_DECODED_SIZE / 4 {
        return Err(format!("{} by {} pixels is too large", size.width, size.height).into());
    }
    if size.pixels() > MAX_PIXELS_PER_BYTE * bytes.len() as u64 {
        return Err("the file is truncated".into());
    }
    let mut pixels = RgbaImage::new(size.width, size.height);
    let view = dds::ImageViewMut::new(&mut pixels, size, dds::ColorFormat::RGBA_U8);
    decoder.read_surface(view.ok_or("its dimensions are invalid")?)?;
    Ok(pixels.into())
}

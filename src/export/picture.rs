//! Decoding an image, and turning it into a PNG if the targets cannot read it as it is.

use std::error::Error;
use std::io::Cursor;

use image::{DynamicImage, ImageFormat, ImageReader, RgbaImage};

/// The most memory that one decoded image may take: 8,192 by 8,192 pixels of RGBA, twice over.
const LARGEST: u64 = 512 << 20;

type Decoded<T> = Result<T, Box<dyn Error>>;

/// An image that is known to be a sound PNG or JPEG.
pub(super) struct Picture {
    pub(super) format: ImageFormat,
    /// The PNG made from it, if it was in another format.
    pub(super) converted: Option<Vec<u8>>,
    /// Whether any pixel is less than opaque.
    pub(super) has_alpha: bool,
}

impl Picture {
    /// Goes by the content, and by `name` only for formats with no signature, such as TGA.
    pub(super) fn read(name: &str, bytes: &[u8]) -> Decoded<Self> {
        if bytes.is_empty() {
            return Err("the file is empty".into());
        }
        let format = image::guess_format(bytes).or_else(|_| ImageFormat::from_path(name))?;
        let pixels = match format {
            ImageFormat::Dds => decode_dds(bytes)?,
            _ => decode(bytes, format)?,
        };
        let has_alpha = pixels.color().has_alpha()
            && image::GenericImageView::pixels(&pixels).any(|(_, _, pixel)| pixel[3] < u8::MAX);
        if matches!(format, ImageFormat::Png | ImageFormat::Jpeg) {
            return Ok(Self { format, converted: None, has_alpha });
        }
        let mut png = Cursor::new(Vec::new());
        pixels.write_to(&mut png, ImageFormat::Png)?;
        Ok(Self { format: ImageFormat::Png, converted: Some(png.into_inner()), has_alpha })
    }
}

fn decode(bytes: &[u8], format: ImageFormat) -> Decoded<DynamicImage> {
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(LARGEST);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    Ok(reader.decode()?)
}

/// The `image` crate's own decoder rejects uncompressed files, and drops DXT1's cut-out alpha.
fn decode_dds(bytes: &[u8]) -> Decoded<DynamicImage> {
    let options = dds::header::ParseOptions::new_permissive(Some(bytes.len() as u64));
    let mut decoder = dds::Decoder::new_with_options(Cursor::new(bytes), &options)?;
    let size = decoder.main_size();
    if size.pixels() > LARGEST / 4 {
        return Err(format!("{} by {} pixels is too large", size.width, size.height).into());
    }
    let mut pixels = RgbaImage::new(size.width, size.height);
    let view = dds::ImageViewMut::new(&mut pixels, size, dds::ColorFormat::RGBA_U8);
    decoder.read_surface(view.ok_or("its size is impossible")?)?;
    Ok(pixels.into())
}

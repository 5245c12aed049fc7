//! Encodes a JPEG with `jpeg-encoder`, which is much faster than the `image` crate's encoder.

use std::error::Error;

use image::RgbaImage;
use jpeg_encoder::{Encoder, ImageBuffer, JpegColorType, SamplingFactor, rgb_to_ycbcr};

/// High enough that a photograph which is encoded again looks the same.
const QUALITY: u8 = 92;

/// Encodes an image without its alpha.
pub(super) fn encode(image: &RgbaImage) -> Result<Vec<u8>, Box<dyn Error>> {
    let (width, height) = (image.width().try_into()?, image.height().try_into()?);
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, QUALITY);
    encoder.set_sampling_factor(SamplingFactor::R_4_4_4);
    // `Encoder::encode` takes plain bytes, but compiles the encoder again for every pixel format.
    encoder.encode_image(Rows { pixels: image.as_chunks().0, width, height })?;
    Ok(bytes)
}

struct Rows<'a> {
    pixels: &'a [[u8; 4]],
    width: u16,
    height: u16,
}

impl ImageBuffer for Rows<'_> {
    fn get_jpeg_color_type(&self) -> JpegColorType {
        JpegColorType::Ycbcr
    }

    fn width(&self) -> u16 {
        self.width
    }

    fn height(&self) -> u16 {
        self.height
    }

    fn fill_buffers(&self, y: u16, [luma, blue, red, _]: &mut [Vec<u8>; 4]) {
        let width = usize::from(self.width);
        let row = self.pixels[usize::from(y) * width..][..width].iter();
        let converted = row.map(|&[r, g, b, _]| rgb_to_ycbcr(r, g, b));
        luma.extend(converted.clone().map(|(value, _, _)| value));
        blue.extend(converted.clone().map(|(_, value, _)| value));
        red.extend(converted.map(|(_, _, value)| value));
    }
}

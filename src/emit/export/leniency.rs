//! Repairs images that break a rule which OGRE's codecs do not check, so that a stricter decoder
//! can read them.

use image::ImageFormat;

const TGA_HEADER: usize = 18;
const PNG_SIGNATURE: usize = 8;

/// Returns a copy of the image without the faults that OGRE ignores, or `None` if no repair is
/// known for it.
pub(super) fn repaired(bytes: &[u8], format: ImageFormat) -> Option<Vec<u8>> {
    match format {
        ImageFormat::Tga => repaired_tga(bytes),
        ImageFormat::Png => repaired_png(bytes),
        ImageFormat::Bmp => repaired_bmp(bytes),
        _ => None,
    }
}

/// The fields of a TGA header that say how to read a pixel.
struct TgaPixels {
    has_palette: bool,
    /// The image type: 1 for palette indices, 2 for colour and 3 for grey.
    kind: u8,
    /// The bits per colour. With a palette, this is the size of a palette entry.
    depth: u8,
}

impl TgaPixels {
    const RUN_LENGTH_ENCODED: u8 = 8;

    fn of(bytes: &[u8]) -> Option<Self> {
        let header = bytes.first_chunk::<TGA_HEADER>()?;
        let kind = header[2] & !Self::RUN_LENGTH_ENCODED;
        let depth = if kind == 1 { header[7] } else { header[16] };
        let is_valid = header[1] <= 1
            && matches!((kind, header[1]), (1, 1) | (2 | 3, _))
            && matches!(depth, 8 | 15 | 16 | 24 | 32);
        is_valid.then_some(Self { has_palette: header[1] == 1, kind, depth })
    }
}

/// Returns whether `bytes` start with a TGA header. TGA has no signature, but no other format that
/// OGRE loads has 0 or 1 as its second byte.
pub(super) fn is_tga(bytes: &[u8]) -> bool {
    TgaPixels::of(bytes).is_some()
}

/// Makes a TGA header agree with its pixel depth. OGRE uses only the depth, and ignores what the
/// header says about alpha bits and grey.
fn repaired_tga(bytes: &[u8]) -> Option<Vec<u8>> {
    const ALPHA_BITS: u8 = 0x0f;
    let TgaPixels { has_palette, kind, depth } = TgaPixels::of(bytes)?;
    let (kind, alpha_bits) = match (kind, depth) {
        (1, _) => (1, 0),
        (_, 8) => (3, 0),
        (3, 16) => (3, 8),
        _ => (2, 0),
    };
    let mut repaired = bytes.to_vec();
    repaired[2] = kind | (bytes[2] & TgaPixels::RUN_LENGTH_ENCODED);
    repaired[17] = alpha_bits | (bytes[17] & !ALPHA_BITS);
    // A palette that is declared but empty has no entry size, so we remove the declaration.
    repaired[1] = u8::from(has_palette && bytes[5..7] != [0, 0]);
    Some(repaired)
}

/// Recomputes a PNG's checksums, and keeps only the essential chunks. OGRE verifies no checksums,
/// and skips every chunk that it does not need.
fn repaired_png(bytes: &[u8]) -> Option<Vec<u8>> {
    let (signature, mut rest) = bytes.split_at_checked(PNG_SIGNATURE)?;
    let mut repaired = signature.to_vec();
    let mut add = |length: [u8; 4], body: &[u8]| {
        repaired.extend(length.iter().chain(body).chain(&crc32fast::hash(body).to_be_bytes()));
    };
    while let Some((length, after_length)) = rest.split_first_chunk::<4>() {
        let body_length = (u32::from_be_bytes(*length) as usize).saturating_add(4);
        let Some((body, after_body)) = after_length.split_at_checked(body_length) else { break };
        match &body[..4] {
            b"IHDR" | b"PLTE" | b"tRNS" | b"IDAT" => add(*length, body),
            b"IEND" => break,
            _ => {}
        }
        rest = after_body.get(4..).unwrap_or_default();
    }
    add([0; 4], b"IEND");
    Some(repaired)
}

/// Pads a BMP's last row, and clears its palette size if it has no palette. OGRE does not need the
/// padding, and ignores that size.
fn repaired_bmp(bytes: &[u8]) -> Option<Vec<u8>> {
    const OLDEST_HEADER: u8 = 12;
    let mut repaired = [bytes, &[0; 3]].concat();
    let header = repaired.first_chunk_mut::<54>()?;
    if header[14] != OLDEST_HEADER && header[28] > 8 {
        header[46..50].fill(0);
    }
    Some(repaired)
}

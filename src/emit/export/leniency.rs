//! Images that break a rule which OGRE's codecs do not check, made fit for a stricter decoder.

use image::ImageFormat;

const TGA_HEADER: usize = 18;
const PNG_SIGNATURE: usize = 8;

/// The same image within the rules, if its format has faults that OGRE passes over.
pub(super) fn mended(bytes: &[u8], format: ImageFormat) -> Option<Vec<u8>> {
    match format {
        ImageFormat::Tga => mended_tga(bytes),
        ImageFormat::Png => mended_png(bytes),
        ImageFormat::Bmp => mended_bmp(bytes),
        _ => None,
    }
}

/// The fields of a TGA header that say how to read a pixel.
struct TgaPixels {
    has_palette: bool,
    /// 1 for a palette's indices, 2 for colour and 3 for grey.
    kind: u8,
    /// The bits of a colour, which for a palette are those of its entries.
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

/// No other format that OGRE loads has 0 or 1 for its second byte.
pub(super) fn is_tga(bytes: &[u8]) -> bool {
    TgaPixels::of(bytes).is_some()
}

/// OGRE goes by the depth of a pixel alone, whatever the header says of alpha bits or of grey.
fn mended_tga(bytes: &[u8]) -> Option<Vec<u8>> {
    const ALPHA_BITS: u8 = 0x0f;
    let TgaPixels { has_palette, kind, depth } = TgaPixels::of(bytes)?;
    let (kind, alpha_bits) = match (kind, depth) {
        (1, _) => (1, 0),
        (_, 8) => (3, 0),
        (3, 16) => (3, 8),
        _ => (2, 0),
    };
    let mut mended = bytes.to_vec();
    mended[2] = kind | (bytes[2] & TgaPixels::RUN_LENGTH_ENCODED);
    mended[17] = alpha_bits | (bytes[17] & !ALPHA_BITS);
    // A palette that is announced but empty has no size of entry.
    mended[1] = u8::from(has_palette && bytes[5..7] != [0, 0]);
    Some(mended)
}

/// OGRE checks no checksum, and skips every chunk that it has no use for.
fn mended_png(bytes: &[u8]) -> Option<Vec<u8>> {
    let (signature, mut rest) = bytes.split_at_checked(PNG_SIGNATURE)?;
    let mut mended = signature.to_vec();
    let mut add = |length: [u8; 4], body: &[u8]| {
        mended.extend(length.iter().chain(body).chain(&crc32fast::hash(body).to_be_bytes()));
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
    Some(mended)
}

/// OGRE does not miss the padding after the last row, and ignores the count of a palette's colours
/// where there is no palette.
fn mended_bmp(bytes: &[u8]) -> Option<Vec<u8>> {
    const OLDEST_HEADER: u8 = 12;
    let mut mended = [bytes, &[0; 3]].concat();
    let header = mended.first_chunk_mut::<54>()?;
    if header[14] != OLDEST_HEADER && header[28] > 8 {
        header[46..50].fill(0);
    }
    Some(mended)
}

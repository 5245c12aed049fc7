//! Detects the variants of an image format that its codec cannot read.
//!
//! Each `refused` function takes the start of a file, and describes the variant if it is
//! unsupported.

use crate::base::diagnostic::Quoted;

fn little_endian(header: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*header.get(at..)?.first_chunk()?))
}

/// Describes the image if it is a variant that stb_image cannot read.
pub(super) fn refused_by_stb(header: &[u8]) -> Option<String> {
    let variant = match header {
        [b'B', b'M', ..] => match (little_endian(header, 14)?, little_endian(header, 30)?) {
            (12, _) | (40 | 56 | 108 | 124, 0 | 3) => return None,
            (40 | 56 | 108 | 124, _) => "a compressed BMP",
            _ => "a BMP with an unusual header",
        },
        [b'P', b'1' | b'4', ..] => "a PNM with one bit per pixel",
        [b'P', b'2' | b'3', ..] => "a plain-text PNM",
        // The last four bytes of a PSD's header are its depth and its colour mode.
        [b'8', b'B', b'P', b'S', ..] if !matches!(header.get(22..26)?, [0, 8 | 16, 0, 3]) => {
            "a Photoshop image that is not 8-bit or 16-bit RGB"
        }
        _ => return None,
    };
    Some(variant.to_owned())
}

const FOUR_CCS: [&[u8; 4]; 11] = [
    b"DXT1", b"DXT2", b"DXT3", b"DXT4", b"DXT5", b"ATI1", b"ATI2", b"BC4U", b"BC4S", b"BC5U",
    b"BC5S",
];

/// Direct3D 9's codes for floating-point formats, which are stored in the FourCC field.
const FLOAT_FORMATS: std::ops::RangeInclusive<u32> = 111..=116;

const DXGI_FORMATS: &[u32] = &[
    2, 3, 4, 6, 7, 8, 10, 12, 13, 14, 16, 17, 18, 24, 25, 26, 28, 29, 30, 31, 32, 34, 35, 36, 37,
    38, 41, 42, 43, 49, 50, 52, 54, 56, 57, 58, 59, 61, 62, 63, 64, 65, 80, 81, 83, 84, 85, 86, 87,
    88, 95, 96, 98, 99,
];

/// Returns whether OGRE has a pixel format with this many bits, and these masks for red, green,
/// blue and alpha.
fn has_layout(bits: u32, masks: [u32; 4]) -> bool {
    matches!(
        (bits, masks),
        // Floating-point and compressed formats have no masks.
        (0 | 16 | 32 | 48 | 64 | 96 | 128, [0, 0, 0, 0])
            | (8, [0xff, 0, 0, 0] | [0, 0, 0, 0xff] | [0xe0, 0x1c, 0x03, 0])
            | (16, [0xffff, 0, 0, 0] | [0xff, 0, 0, 0xff00] | [0xff00, 0xff, 0, 0])
            | (16, [0xf800, 0x7e0, 0x1f, 0] | [0x1f, 0x7e0, 0xf800, 0])
            | (16, [0xf00, 0xf0, 0xf, 0xf000] | [0x7c00, 0x3e0, 0x1f, 0x8000])
            | (24 | 32, [0xff_0000, 0xff00, 0xff, 0] | [0xff, 0xff00, 0xff_0000, 0])
            | (32, [0xff_0000, 0xff00, 0xff, 0xff00_0000] | [0xff, 0xff00, 0xff_0000, 0xff00_0000])
            | (32, [0xff00, 0xff_0000, 0xff00_0000, 0xff])
            | (32, [0xff00_0000, 0xff_0000, 0xff00, 0 | 0xff])
            | (32, [0x3ff0_0000, 0xf_fc00, 0x3ff, 0xc000_0000])
            | (32, [0x3ff, 0xf_fc00, 0x3ff0_0000, 0xc000_0000])
            | (32, [0xffff, 0xffff_0000, 0, 0] | [0xffff_0000, 0xffff, 0, 0])
            | (32, [0xffff_ffff, 0, 0, 0] | [0xffc0_0000, 0x3f_f800, 0x7ff, 0])
    )
}

/// Describes the image if it is a variant that OGRE's own DDS codec cannot read.
pub(super) fn refused_dds(header: &[u8]) -> Option<String> {
    const HAS_ALPHA: u32 = 1;
    const HAS_FOUR_CC: u32 = 4;
    let field = |at| little_endian(header, at);
    let (flags, code, bits) = (field(80)?, field(84)?, field(88)?);
    if flags & HAS_FOUR_CC == 0 {
        let alpha = if flags & HAS_ALPHA == 0 { 0 } else { field(104)? };
        let is_known = has_layout(bits, [field(92)?, field(96)?, field(100)?, alpha]);
        return (!is_known)
            .then(|| format!("a DDS with an unusual layout of {bits} bits per pixel"));
    }
    let format = match &code.to_le_bytes() {
        letters if FOUR_CCS.contains(&letters) || FLOAT_FORMATS.contains(&code) => return None,
        b"DX10" => format!("DXGI {}", field(128).filter(|id| !DXGI_FORMATS.contains(id))?),
        letters if letters.iter().all(u8::is_ascii_graphic) => {
            Quoted(&String::from_utf8_lossy(letters)).to_string()
        }
        _ => format!("D3D {code}"),
    };
    Some(format!("a DDS in the format {format}"))
}

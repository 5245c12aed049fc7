//! Predicts whether OGRE's codecs can load an image, from its name and its first bytes.

use std::io;

use super::Placeholder;
use super::image_variants::{refused_by_stb, refused_dds};
use crate::Dialect;
use crate::base::platform::{Platform, Plugin};
use crate::base::text::split_path;
use crate::compiler::loader::File;

const DDS_HEADER: usize = 128;

/// The number of bytes that are read: a DDS header, and the format field that Direct3D 10 adds
/// after it.
const HEADER: u64 = DDS_HEADER as u64 + 4;

/// The number of bytes that hold an image's size and channels. In a JPEG, they follow the metadata.
pub(crate) const METADATA_SIZE: u64 = 256 << 10;

#[derive(Debug)]
pub(crate) enum ImageFault {
    Unreadable(io::Error),
    Placeholder(Placeholder),
    /// No loaded codec handles the file's extension. The field lists the plug-ins that would.
    NoCodec(Vec<Plugin>),
    /// OGRE has a codec for this format, but only if it was enabled when OGRE was built.
    NotBuilt(&'static Format),
    /// The content is not in the expected format. The field is its actual format, if that is known.
    OtherContent(Option<&'static Format>),
    /// The codec reads this format, but not the variant that `phrase` describes.
    Variant {
        phrase: String,
        needs_freeimage: bool,
    },
}

#[derive(Debug)]
pub(crate) struct Format {
    pub(crate) name: &'static str,
    pub(crate) extensions: &'static [&'static str],
    /// Tests whether a file's first bytes are in this format. `None` if the content is not checked.
    has_signature: Option<fn(&[u8]) -> bool>,
    /// The plug-ins that read this format. The list is empty if the codec is built into OGRE.
    readers: &'static [Plugin],
}

const fn format(
    name: &'static str,
    extensions: &'static [&'static str],
    readers: &'static [Plugin],
    has_signature: fn(&[u8]) -> bool,
) -> Format {
    Format { name, extensions, has_signature: Some(has_signature), readers }
}

/// The known formats. TGA has no signature, so it comes after the formats that have one.
const FORMATS: &[Format] = {
    use Plugin::{Exr, FreeImage, Pvrtc, RsImage, Stbi};
    const COMMON: &[Plugin] = &[Stbi, FreeImage, RsImage];
    &[
        format("PNG", &["png"], COMMON, |bytes| {
            bytes.starts_with(b"\x89PNG\r\n\x1a\n") && bytes.len() > 32
        }),
        format("JPEG", &["jpg", "jpeg"], COMMON, |bytes| bytes.starts_with(b"\xff\xd8\xff")),
        format("BMP", &["bmp"], COMMON, |bytes| bytes.starts_with(b"BM")),
        format("GIF", &["gif"], COMMON, |bytes| bytes.starts_with(b"GIF8")),
        format("Radiance", &["hdr"], COMMON, |bytes| bytes.starts_with(b"#?")),
        format("Photoshop", &["psd"], &[Stbi, FreeImage], |bytes| bytes.starts_with(b"8BPS")),
        format("PNM", &["ppm", "pgm"], &[Stbi, FreeImage], |bytes| {
            matches!(bytes, [b'P', b'1'..=b'6', ..])
        }),
        format("Softimage", &["pic"], &[Stbi], |bytes| bytes.starts_with(b"\x53\x80\xf6\x34")),
        format("TIFF", &["tiff"], &[FreeImage, RsImage], is_tiff),
        format("TIFF", &["tif"], &[FreeImage], is_tiff),
        format("WebP", &["webp"], &[FreeImage, RsImage], |bytes| bytes.get(8..12) == Some(b"WEBP")),
        format("OpenEXR", &["exr"], &[Exr, FreeImage, RsImage], |bytes| {
            bytes.starts_with(b"v/1\x01")
        }),
        format("DDS", &["dds"], &[], is_dds),
        format("KTX", &["ktx"], &[], |bytes| bytes.starts_with(b"\xabKTX 11")),
        format("PKM", &["pkm"], &[], |bytes| bytes.starts_with(b"PKM ")),
        format("ASTC", &["astc"], &[], |bytes| bytes.starts_with(b"\x13\xab\xa1\x5c")),
        format("OITD", &["oitd"], &[], |bytes| bytes.starts_with(b"OITD")),
        format("PVRTC", &["pvr"], &[Pvrtc], |bytes| {
            bytes.starts_with(b"PVR\x03") || bytes.get(44..48) == Some(b"PVR!")
        }),
        format("TGA", &["tga"], COMMON, is_tga),
        Format {
            name: "rarer",
            extensions: RARER_EXTENSIONS,
            has_signature: None,
            readers: &[FreeImage],
        },
    ]
};

/// The extensions of FreeImage's other formats, except for raw camera formats.
const RARER_EXTENSIONS: &[&str] = &[
    "bw", "cut", "g3", "hdp", "ico", "iff", "j2c", "j2k", "jif", "jng", "jp2", "jpe", "jxr", "koa",
    "lbm", "mng", "pbm", "pcd", "pct", "pcx", "pfm", "pic", "pict", "ras", "raw", "rgb", "rgba",
    "sgi", "targa", "wap", "wbm", "wbmp", "wdp", "xbm", "xpm",
];

fn is_tiff(header: &[u8]) -> bool {
    matches!(header, [b'I', b'I', b'*' | b'+', 0, ..] | [b'M', b'M', 0, b'*' | b'+', ..])
}

/// Returns whether `header` is a DDS header. The header and its pixel format each state their own
/// size, and OGRE checks both.
fn is_dds(header: &[u8]) -> bool {
    header.len() >= DDS_HEADER
        && header.starts_with(b"DDS \x7c\0\0\0")
        && header[76..80] == [32, 0, 0, 0]
}

fn is_tga(header: &[u8]) -> bool {
    let has_known_type = matches!(header, [_, 0 | 1, 1..=3 | 9..=11, ..]);
    has_known_type && header.len() > 18 && matches!(header[16], 8 | 15 | 16 | 24 | 32)
}

/// Checks that OGRE can load the image. Only its header is read.
pub(crate) fn check(file: File<'_>, platform: &Platform) -> Result<(), ImageFault> {
    let read = || (file.stream(|stream| stream.up_to(HEADER)).flatten(), HEADER as usize);
    let header = file.cached("header", read);
    let copy = |error: &io::Error| io::Error::new(error.kind(), error.to_string());
    let header = header.as_deref().map_err(|error| ImageFault::Unreadable(copy(error)))?;
    if let Some(placeholder) = Placeholder::of(header) {
        return Err(ImageFault::Placeholder(placeholder));
    }
    let extension = split_path(file.entry.file_name()).extension().unwrap_or_default();
    let builds = Codecs::of_likely_builds(file.rules().dialect, platform);
    // The image is accepted if any of the likely builds can read it.
    let verdicts = builds.iter().map(|codecs| codecs.read(extension, header));
    verdicts.reduce(|earlier, later| earlier.or(later)).unwrap_or(Ok(()))
}

/// The image codecs in one build of OGRE.
struct Codecs {
    dialect: Dialect,
    /// The codec plug-ins. If two handle the same extension, the earlier one is used.
    plugins: Vec<Plugin>,
}

/// Where a codec comes from.
#[derive(Clone, Copy, PartialEq)]
enum Codec {
    BuiltIn,
    From(Plugin),
}

impl Codecs {
    fn of_likely_builds(dialect: Dialect, platform: &Platform) -> Vec<Self> {
        use Plugin::{Exr, FreeImage, Pvrtc, RsImage, Stbi};
        let loaded = |plugins: &[Plugin]| -> Vec<_> {
            plugins.iter().copied().filter(|&plugin| platform.loads(plugin)).collect()
        };
        let general = match loaded(&[Stbi, FreeImage, RsImage]) {
            named if !named.is_empty() => vec![named],
            _ if dialect.often_has_freeimage() => vec![vec![Stbi], vec![FreeImage]],
            _ => vec![vec![Stbi]],
        };
        let build = |general| Self { dialect, plugins: [general, loaded(&[Exr, Pvrtc])].concat() };
        general.into_iter().map(build).collect()
    }

    fn codec(&self, format: &Format) -> Option<Codec> {
        if format.readers.is_empty() {
            let is_built = match format.name {
                "ASTC" => self.dialect.reads_astc_images(),
                "KTX" | "PKM" => self.dialect.reads_etc_images(),
                "OITD" => self.dialect.reads_oitd_images(),
                _ => true,
            };
            return is_built.then_some(Codec::BuiltIn);
        }
        self.plugins.iter().find(|plugin| format.readers.contains(plugin)).copied().map(Codec::From)
    }

    fn read(&self, extension: &str, header: &[u8]) -> Result<(), ImageFault> {
        let content =
            FORMATS.iter().find(|format| format.has_signature.is_some_and(|test| test(header)));
        if let Some(content) = content.filter(|_| self.dialect.finds_codec_by_content()) {
            match self.codec(content) {
                // stb_image is the only codec that OGRE cannot select by content.
                Some(Codec::From(Plugin::Stbi)) => {}
                Some(_) => return Ok(()),
                None if content.readers.is_empty() => return Err(ImageFault::NotBuilt(content)),
                None => {}
            }
        }
        let extension = extension.to_ascii_lowercase();
        let mut named = FORMATS.iter().filter(|format| format.extensions.contains(&&*extension));
        let chosen = named.clone().find_map(|format| Some((format, self.codec(format)?)));
        let is_read = match chosen {
            // These two codecs detect the format from the content, whichever of their extensions
            // the file has.
            Some((_, Codec::From(plugin @ (Plugin::Stbi | Plugin::RsImage)))) => {
                content.is_some_and(|content| content.readers.contains(&plugin))
            }
            Some((format, _)) => format.has_signature.is_none_or(|test| test(header)),
            // Without an extension, OGRE can select any codec by content except stb_image.
            None if extension.is_empty() => {
                let codec = content.and_then(|content| self.codec(content));
                codec.is_some_and(|codec| codec != Codec::From(Plugin::Stbi))
            }
            None => {
                let readers = named.next().map(|format| format.readers.to_vec());
                return Err(ImageFault::NoCodec(readers.unwrap_or_default()));
            }
        };
        if !is_read {
            return Err(ImageFault::OtherContent(content));
        }
        let is_for_stb = matches!(chosen, Some((_, Codec::From(Plugin::Stbi))));
        let refused = match is_for_stb {
            true => refused_by_stb(header),
            false if is_dds(header) && self.dialect.knows_dds_formats() => refused_dds(header),
            false => None,
        };
        let fault = |phrase| Err(ImageFault::Variant { phrase, needs_freeimage: is_for_stb });
        refused.map_or(Ok(()), fault)
    }
}

/// Returns whether the file is a PNG, TGA or JPEG with a single grey channel.
pub(crate) fn is_grey(file: File<'_>) -> bool {
    let read = || match file.stream(|stream| stream.up_to(METADATA_SIZE)).flatten().as_deref() {
        Ok(png @ [0x89, b'P', b'N', b'G', ..]) => png.get(25) == Some(&0),
        Ok([0xff, 0xd8, segments @ ..]) => jpeg_channels(segments) == Some(1),
        Ok([_, 0, 3 | 11, ..]) => true,
        _ => false,
    };
    *file.cached("grey", || (read(), 0))
}

fn jpeg_channels(mut segments: &[u8]) -> Option<u8> {
    loop {
        let &[0xff, marker, high, low, ..] = segments else { return None };
        if matches!(marker, 0xc0..=0xc2) {
            return segments.get(9).copied();
        }
        segments = segments.get(2 + usize::from(u16::from_be_bytes([high, low]))..)?;
    }
}

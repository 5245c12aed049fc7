//! Whether OGRE's codecs would take an image, going by its name and its first bytes.

use std::io;

use super::StandIn;
use super::image_variants::{refused_by_stb, refused_dds};
use crate::Dialect;
use crate::base::platform::{Platform, Plugin};
use crate::base::text::split_path;
use crate::compiler::loader::File;

const DDS_HEADER: usize = 128;

/// The most that is looked at: a DDS header, and the format that Direct3D 10 puts after it.
const HEADER: u64 = DDS_HEADER as u64 + 4;

#[derive(Debug)]
pub(crate) enum ImageFault {
    Unreadable(io::Error),
    StandIn(StandIn),
    /// The plug-ins that have a codec for its extension, of which none is loaded.
    NoCodec(Vec<Plugin>),
    /// The engine has a codec for its content, but only in a build that asks for that.
    NotBuilt(&'static Format),
    /// What the content is instead, if that is known.
    OtherContent(Option<&'static Format>),
    /// The codec reads its format, but not the variant that this phrase names.
    Variant {
        phrase: String,
        needs_freeimage: bool,
    },
}

#[derive(Debug)]
pub(crate) struct Format {
    pub(crate) name: &'static str,
    pub(crate) extensions: &'static [&'static str],
    /// Whether a file starts as this format does. `None` if its start is not looked at.
    fits: Option<fn(&[u8]) -> bool>,
    /// The plug-ins that read it, or none if OGRE itself does.
    readers: &'static [Plugin],
}

const fn format(
    name: &'static str,
    extensions: &'static [&'static str],
    readers: &'static [Plugin],
    fits: fn(&[u8]) -> bool,
) -> Format {
    Format { name, extensions, fits: Some(fits), readers }
}

/// TGA has no signature, and so comes after the formats that do.
const FORMATS: &[Format] = {
    use Plugin::{Exr, FreeImage, Pvrtc, RsImage, Stbi};
    const COMMON: &[Plugin] = &[Stbi, FreeImage, RsImage];
    &[
        format("PNG", &["png"], COMMON, |it| it.starts_with(b"\x89PNG\r\n\x1a\n") && it.len() > 32),
        format("JPEG", &["jpg", "jpeg"], COMMON, |it| it.starts_with(b"\xff\xd8\xff")),
        format("BMP", &["bmp"], COMMON, |it| it.starts_with(b"BM")),
        format("GIF", &["gif"], COMMON, |it| it.starts_with(b"GIF8")),
        format("Radiance", &["hdr"], COMMON, |it| it.starts_with(b"#?")),
        format("Photoshop", &["psd"], &[Stbi, FreeImage], |it| it.starts_with(b"8BPS")),
        format("PNM", &["ppm", "pgm"], &[Stbi, FreeImage], |it| {
            matches!(it, [b'P', b'1'..=b'6', ..])
        }),
        format("Softimage", &["pic"], &[Stbi], |it| it.starts_with(b"\x53\x80\xf6\x34")),
        format("TIFF", &["tiff"], &[FreeImage, RsImage], is_tiff),
        format("TIFF", &["tif"], &[FreeImage], is_tiff),
        format("WebP", &["webp"], &[FreeImage, RsImage], |it| it.get(8..12) == Some(b"WEBP")),
        format("OpenEXR", &["exr"], &[Exr, FreeImage, RsImage], |it| it.starts_with(b"v/1\x01")),
        format("DDS", &["dds"], &[], is_dds),
        format("KTX", &["ktx"], &[], |it| it.starts_with(b"\xabKTX 11")),
        format("PKM", &["pkm"], &[], |it| it.starts_with(b"PKM ")),
        format("ASTC", &["astc"], &[], |it| it.starts_with(b"\x13\xab\xa1\x5c")),
        format("OITD", &["oitd"], &[], |it| it.starts_with(b"OITD")),
        format("PVRTC", &["pvr"], &[Pvrtc], |it| {
            it.starts_with(b"PVR\x03") || it.get(44..48) == Some(b"PVR!")
        }),
        format("TGA", &["tga"], COMMON, is_tga),
        Format { name: "rarer", extensions: RARER_EXTENSIONS, fits: None, readers: &[FreeImage] },
    ]
};

/// The rest of what FreeImage reads, but for cameras' raw formats.
const RARER_EXTENSIONS: &[&str] = &[
    "bw", "cut", "g3", "hdp", "ico", "iff", "j2c", "j2k", "jif", "jng", "jp2", "jpe", "jxr", "koa",
    "lbm", "mng", "pbm", "pcd", "pct", "pcx", "pfm", "pic", "pict", "ras", "raw", "rgb", "rgba",
    "sgi", "targa", "wap", "wbm", "wbmp", "wdp", "xbm", "xpm",
];

fn is_tiff(header: &[u8]) -> bool {
    matches!(header, [b'I', b'I', b'*' | b'+', 0, ..] | [b'M', b'M', 0, b'*' | b'+', ..])
}

/// The header and its pixel format each state their own size, and OGRE checks both.
fn is_dds(header: &[u8]) -> bool {
    header.len() >= DDS_HEADER
        && header.starts_with(b"DDS \x7c\0\0\0")
        && header[76..80] == [32, 0, 0, 0]
}

fn is_tga(header: &[u8]) -> bool {
    let has_known_type = matches!(header, [_, 0 | 1, 1..=3 | 9..=11, ..]);
    has_known_type && header.len() > 18 && matches!(header[16], 8 | 15 | 16 | 24 | 32)
}

/// Reads the image's header, and no more of it.
pub(crate) fn check(file: File<'_>, platform: &Platform) -> Result<(), ImageFault> {
    let read = || (file.stream(|stream| stream.up_to(HEADER)).flatten(), HEADER as usize);
    let header = file.cached("header", read);
    let copy = |error: &io::Error| io::Error::new(error.kind(), error.to_string());
    let header = header.as_deref().map_err(|error| ImageFault::Unreadable(copy(error)))?;
    if let Some(stand_in) = StandIn::of(header) {
        return Err(ImageFault::StandIn(stand_in));
    }
    let extension = split_path(file.entry.file_name()).extension().unwrap_or_default();
    let builds = Codecs::of_likely_builds(file.rules().dialect, platform);
    // It is enough that one of the builds reads it.
    let verdicts = builds.iter().map(|codecs| codecs.read(extension, header));
    verdicts.reduce(|earlier, later| earlier.or(later)).unwrap_or(Ok(()))
}

/// The codecs of one build.
struct Codecs {
    dialect: Dialect,
    /// Of two that know an extension, the earlier gets it.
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
        let content = FORMATS.iter().find(|format| format.fits.is_some_and(|fits| fits(header)));
        if let Some(content) = content.filter(|_| self.dialect.finds_codec_by_content()) {
            match self.codec(content) {
                // That is the one codec which cannot be asked whether it knows the content.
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
            // These two go by the content, whichever of their extensions led to them.
            Some((_, Codec::From(plugin @ (Plugin::Stbi | Plugin::RsImage)))) => {
                content.is_some_and(|content| content.readers.contains(&plugin))
            }
            Some((format, _)) => format.fits.is_none_or(|fits| fits(header)),
            // Every codec but stb_image's can be asked whether it knows the content.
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

/// Whether a PNG, a TGA or a JPEG has one channel of grey.
pub(crate) fn is_grey(file: File<'_>) -> bool {
    /// A JPEG's frame header comes after its metadata.
    const START: u64 = 256 << 10;
    let read = || match file.stream(|stream| stream.up_to(START)).flatten().as_deref() {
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

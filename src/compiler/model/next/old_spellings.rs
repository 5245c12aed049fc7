//! The texture options and formats of Ogre-Next 2.1 that 2.3 rejects, and their replacements.

use crate::base::diagnostic::code::Code;
use crate::compiler::model::prelude::*;

/// The options of Ogre-Next 2.1, each with its replacement. An empty replacement means that 2.3
/// behaves that way by default.
const OPTIONS: [(&str, &str); 5] =
    [("no_gamma", ""), ("gamma", ""), ("no_fsaa", ""), ("fsaa", "msaa_auto"), ("automipmaps", "")];

/// Returns the 2.3 format that corresponds to a 2.1 format. GPUs have no three-channel formats, so
/// those become formats with four channels.
fn format_for(old: &str) -> Option<String> {
    let old = old.strip_prefix("PF_")?;
    let new = match old {
        "R8G8B8" | "R8G8B8A8" | "A8B8G8R8" | "X8B8G8R8" | "B8G8R8" | "A8R8G8B8" | "B8G8R8A8"
        | "X8R8G8B8" | "BYTE_RGB" | "BYTE_RGBA" => "RGBA8_UNORM",
        "L8" | "R8" => "R8_UNORM",
        "L16" => "R16_UNORM",
        "A8" => "A8_UNORM",
        "RG8" | "BYTE_LA" => "RG8_UNORM",
        "R5G6B5" | "B5G6R5" => "B5G6R5_UNORM",
        "A2R10G10B10" | "A2B10G10R10" => "R10G10B10A2_UNORM",
        "FLOAT16_R" => "R16_FLOAT",
        "FLOAT16_GR" => "RG16_FLOAT",
        "FLOAT16_RGB" | "FLOAT16_RGBA" => "RGBA16_FLOAT",
        "FLOAT32_R" => "R32_FLOAT",
        "FLOAT32_GR" => "RG32_FLOAT",
        "FLOAT32_RGB" | "FLOAT32_RGBA" => "RGBA32_FLOAT",
        "SHORT_GR" => "RG16_UNORM",
        "SHORT_RGB" | "SHORT_RGBA" => "RGBA16_UNORM",
        "D16_UNORM" => "D16_UNORM",
        "D24_UNORM_X8" | "D24_UNORM" => "D24_UNORM",
        "D24_UNORM_S8_UINT" | "X24_S8_UINT" => "D24_UNORM_S8_UINT",
        "D32_FLOAT" | "D32_FLOAT_X24_X8" | "DEPTH_DEPRECATED" => "D32_FLOAT",
        "D32_FLOAT_X24_S8_UINT" | "X32_X24_S8_UINT" => "D32_FLOAT_S8X24_UINT",
        "NULL" | "R11G11B10_FLOAT" | "R9G9B9E5_SHAREDEXP" => old,
        _ => {
            // `R16G16_SINT` has become `RG16_SINT`, and so on.
            let (layout, kind) = old.rsplit_once('_')?;
            let bits = layout.strip_prefix('R')?.split('G').next()?;
            let channels = if layout.contains('B') {
                "RGBA"
            } else if layout.contains('G') {
                "RG"
            } else {
                "R"
            };
            let kind = if (channels, bits, kind) == ("RGBA", "32", "SINT") { "INT" } else { kind };
            return matches!(bits, "8" | "16" | "32")
                .then(|| format!("PFG_{channels}{bits}_{kind}"));
        }
    };
    Some(format!("PFG_{new}"))
}

fn successor(word: &str, has_gamma: bool) -> Option<String> {
    let option = OPTIONS.iter().find(|(old, _)| *old == word).map(|(_, new)| (*new).to_owned());
    let new = option.or_else(|| format_for(word))?;
    Some(if has_gamma && new == "PFG_RGBA8_UNORM" { new + "_SRGB" } else { new })
}

/// Reports the most recently read value if it is a spelling from Ogre-Next 2.1. The fix also
/// updates the rest of the line.
pub(super) fn reject(args: &mut Args<'_>, code: Code) -> Option<Stop> {
    let (words, at) = (args.words(), args.position() - 1);
    let has_gamma = words.contains(&"gamma");
    let has_count =
        |index: usize| words.get(index + 1).is_some_and(|word| word.parse::<u8>().is_ok());
    let successor = |index: usize| match words[index] {
        "fsaa" if has_count(index) => Some("msaa".to_owned()),
        word => successor(word, has_gamma),
    };
    let new = successor(at)?;
    let stop = args.error(code, Some(at), &|| {
        let help = match (words[at], &*new) {
            ("gamma", _) => "remove it, and use a format that ends in `_SRGB`".to_owned(),
            (_, "") => "remove it; that is the default now".to_owned(),
            _ => format!("write `{new}`"),
        };
        (
            format!("{} is from Ogre-Next 2.1, and 2.3 does not support it", Quoted(words[at])),
            Some(help),
        )
    });
    let mend = |index: usize| match successor(index)? {
        new if new.is_empty() => Some(Rewrite::RemoveValue(index)),
        new => Some(Rewrite::Value(index, new)),
    };
    args.offer_guess_with_edits(&|| (at..words.len()).filter_map(mend).collect());
    Some(stop)
}

//! What a file is, going by its extension.

use std::path::Path;

/// In the order in which OGRE loads them.
pub(crate) const SCRIPT_EXTENSIONS: [&str; 7] =
    ["program", "material", "particle", "compositor", "os", "fontdef", "overlay"];

/// Ogre-Next loads these after all the scripts of a group.
pub(crate) const JSON_MATERIALS: &str = ".material.json";

const IMAGES: &[&str] = &[
    "png", "jpg", "jpeg", "dds", "tga", "bmp", "gif", "tif", "tiff", "psd", "hdr", "exr", "ktx",
    "pkm", "pvr", "astc", "webp", "pic", "ppm", "pgm",
];
const SHADERS: &[&str] = &[
    "glsl", "glsles", "hlsl", "cg", "metal", "vert", "frag", "geom", "comp", "tesc", "tese", "vp",
    "fp", "vs", "ps", "asm", "spv",
];
const FONTS: &[&str] = &["ttf", "otf", "ttc"];
const SKELETONS: &[&str] = &["skeleton"];
const SCENES: &[&str] = &["scene"];
const MESHES: &[&str] = &["mesh", "dae", "obj", "stl", "fbx", "3ds", "ply", "blend"];

/// A file that scripts name, or that names what they define.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Asset {
    Image,
    Shader,
    Font,
    Mesh,
    Skeleton,
    Scene,
}

impl Asset {
    pub(crate) fn of(path: &str) -> Option<Self> {
        let has = |extension: &str, known: &[&str]| {
            known.iter().any(|known| known.eq_ignore_ascii_case(extension))
        };
        let (stem, extension) = path.rsplit_once('.')?;
        let models = [(MESHES, Self::Mesh), (SKELETONS, Self::Skeleton)];
        let others = [
            (IMAGES, Self::Image),
            (SHADERS, Self::Shader),
            (FONTS, Self::Font),
            (SCENES, Self::Scene),
        ];
        // The source of a mesh or a skeleton has `.xml` after the usual extension.
        let (extension, others) = match extension.eq_ignore_ascii_case("xml") {
            true => (stem.rsplit_once('.')?.1, &[][..]),
            false => (extension, &others[..]),
        };
        let mut kinds = models.iter().chain(others);
        kinds.find_map(|&(extensions, asset)| has(extension, extensions).then_some(asset))
    }
}

/// A script's place in the load order. A game for Windows has extensions in any letter case.
pub(crate) fn script_rank(path: &str) -> Option<u8> {
    let (_, extension) = path.rsplit_once('.')?;
    let rank = SCRIPT_EXTENSIONS.iter().position(|known| known.eq_ignore_ascii_case(extension));
    rank.map(|rank| rank as u8)
}

/// Whether a path is that of a `.material.json`, in any letter case.
pub(crate) fn is_json_material(path: &str) -> bool {
    let start = path.len().saturating_sub(JSON_MATERIALS.len());
    path.as_bytes()[start..].eq_ignore_ascii_case(JSON_MATERIALS.as_bytes())
}

/// Whether a path ends in an extension of OGRE's scripts, in any letter case.
pub fn has_script_extension(path: impl AsRef<Path>) -> bool {
    script_rank(&path.as_ref().to_string_lossy()).is_some()
}

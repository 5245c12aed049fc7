//! Classifying files by their extensions.

use std::path::Path;

/// The extensions of scripts, in the order in which OGRE loads them.
pub(crate) const SCRIPT_EXTENSIONS: [&str; 7] =
    ["program", "material", "particle", "compositor", "os", "fontdef", "overlay"];

/// The suffix of JSON material files. Ogre-Next loads them after all the other scripts of a group.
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

/// A kind of file that scripts refer to, or that refers to the definitions in scripts.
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
        // The XML form of a mesh or a skeleton has `.xml` after the usual extension.
        let (extension, others) = match extension.eq_ignore_ascii_case("xml") {
            true => (stem.rsplit_once('.')?.1, &[][..]),
            false => (extension, &others[..]),
        };
        let mut kinds = models.iter().chain(others);
        kinds.find_map(|&(extensions, asset)| has(extension, extensions).then_some(asset))
    }
}

/// Returns the position of the path's extension in the load order, or `None` if it is not a script.
/// Case is ignored, because games for Windows use extensions in any case.
pub(crate) fn script_rank(path: &str) -> Option<u8> {
    let (_, extension) = path.rsplit_once('.')?;
    let rank = SCRIPT_EXTENSIONS.iter().position(|known| known.eq_ignore_ascii_case(extension));
    rank.map(|rank| rank as u8)
}

/// Returns `true` if the path ends in `.material.json`, ignoring case.
pub(crate) fn is_json_material(path: &str) -> bool {
    let start = path.len().saturating_sub(JSON_MATERIALS.len());
    path.as_bytes()[start..].eq_ignore_ascii_case(JSON_MATERIALS.as_bytes())
}

/// Returns `true` if the path has the extension of one of OGRE's kinds of script, ignoring case.
pub fn has_script_extension(path: impl AsRef<Path>) -> bool {
    script_rank(&path.as_ref().to_string_lossy()).is_some()
}

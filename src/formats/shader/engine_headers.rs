//! The shader headers that ship with OGRE, which a project can include without having a copy.

use super::file::Shader;
use crate::{Dialect, Source};

const UNIFIED: &str = "OgreUnifiedShader.h";

/// The prefixes of the other files in OGRE's `Media/Main` and `Media/RTShaderLib`, across all
/// versions.
const PREFIXES: [&str; 5] =
    ["FFPLib_", "RTSLib_", "SGXLib_", "GLSL_GL3Support.", "HLSL_SM4Support."];

/// The other headers in OGRE 14's `Media` folder.
const HEADERS_OF_14: &str = "GLSL_GL3Support.glsl HLSL_SM4Support.hlsl FFPLib_AlphaTest.glsl \
    FFPLib_Fog.glsl FFPLib_Texturing.glsl FFPLib_Transform.glsl RTSLib_Colour.glsl \
    RTSLib_IBL.glsl RTSLib_LTC.glsl RTSLib_Lighting.glsl SGXLib_CookTorrance.glsl \
    SGXLib_DualQuaternion.glsl SGXLib_IntegratedPSSM.glsl SGXLib_LayeredBlending.glsl \
    SGXLib_NormalMap.glsl SGXLib_PerPixelLighting.glsl SGXLib_TriplanarTexturing.glsl \
    SGXLib_WBOIT.glsl TerrainSurface.glsl TerrainTransforms.glsl";

const SAMPLERS: [&str; 8] =
    ["1D", "2D", "3D", "Cube", "2DArray", "2DShadow", "2DArrayShadow", "CubeShadow"];

pub(crate) struct EngineHeader {
    pub(crate) stand_in: Shader,
    /// Whether the stand-in declares the same uniforms as the real header. If not, the stand-in is
    /// empty.
    pub(crate) is_faithful: bool,
}

pub(crate) fn engine_header(name: &str, dialect: Dialect) -> Option<EngineHeader> {
    if name == UNIFIED {
        return Some(EngineHeader { stand_in: unified_header(), is_faithful: true });
    }
    let is_shipped = match dialect.has_known_shader_headers() {
        true => HEADERS_OF_14.split(' ').any(|header| header == name),
        false => PREFIXES.iter().any(|prefix| name.starts_with(prefix)),
    };
    let empty = || Shader::new(Source::new(name, ""));
    is_shipped.then(|| EngineHeader { stand_in: empty(), is_faithful: false })
}

/// Returns a stand-in for `OgreUnifiedShader.h`. It has only the GLSL versions of the macros that
/// affect uniforms and the entry point.
fn unified_header() -> Shader {
    let mut text = String::new();
    let mut define = |name: &str, value: &str| text += &format!("#define {name} {value}\n");
    for shape in SAMPLERS {
        let name = format!("SAMPLER{}(name, unit)", shape.to_ascii_uppercase());
        define(&name, &format!("uniform sampler{shape} name"));
    }
    for size in 2..=4 {
        define(&format!("f32vec{size}"), &format!("vec{size}"));
    }
    define("float32_t", "float");
    define("OGRE_UNIFORMS(declarations)", "declarations");
    define("OGRE_UNIFORMS_BEGIN", "");
    define("OGRE_UNIFORMS_END", "");
    define("MAIN_DECLARATION", "void main()");
    Shader::new(Source::new(UNIFIED, text))
}

/// Returns whether the engine loads a file with this name even if no script refers to it. Such
/// files are the libraries of the shader system and the terrain, and the templates and pieces of
/// Ogre-Next's Hlms.
pub(crate) fn is_loaded_by_engine(name: &str) -> bool {
    const LIBRARIES: [&str; 7] = [
        "SampleLib_",
        "SegmentedPerPixelLighting.",
        "DefaultShaders.",
        "TerrainSurface.",
        "TerrainTransforms.",
        "TerrainHelpers.",
        "spot_shadow_fade.",
    ];
    const TABLES: [&str; 3] = ["dfgLUTmultiscatter.dds", "ltc_1.dds", "ltc_2.dds"];
    const TEMPLATES: [&str; 5] = [
        "VertexShader_vs",
        "PixelShader_ps",
        "GeometryShader_gs",
        "HullShader_hs",
        "DomainShader_ds",
    ];
    const PIECES: [&str; 7] =
        ["piece_vs", "piece_ps", "piece_gs", "piece_hs", "piece_ds", "piece_cs", "piece_all"];
    let mut starts =
        [&PREFIXES[..], &LIBRARIES, &TABLES, &TEMPLATES, &[UNIFIED]].into_iter().flatten();
    starts.any(|start| name.starts_with(start)) || PIECES.iter().any(|piece| name.contains(piece))
}

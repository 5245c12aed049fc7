//! The languages, profiles, stages and settings that each render system supports, assuming a GPU
//! with every feature.

use crate::Dialect;
use crate::base::diagnostic::Quoted;
use crate::base::platform::{Platform, Plugin, RenderSystem};
use crate::compiler::model::{Pass, Program, ProgramType, TextureType};

/// Returns whether the render system can draw a pass without programs. Metal claims that it can,
/// but only so that the shader system is left out.
pub(super) fn has_fixed_function(system: RenderSystem) -> bool {
    matches!(system, RenderSystem::Gl | RenderSystem::D3d9)
}

/// Returns the names that the render system accepts as a `syntax`, a `target` or a profile,
/// separated by spaces.
fn syntaxes(system: RenderSystem) -> &'static str {
    match system {
        RenderSystem::Gl => {
            "glsl glsl100 glsl110 glsl120 arbvp1 vp30 vp40 gp4vp gpu_vp arbfp1 fp20 fp30 fp40 \
             gp4fp gpu_fp nvgp4 gp4gp gpu_gp ps_1_1 ps_1_2 ps_1_3 ps_1_4"
        }
        RenderSystem::Gl3Plus => {
            "glsl glsl130 glsl140 glsl150 glsl330 glsl400 glsl410 glsl420 glsl430 glsl440 glsl450 \
             glsl460 gl_spirv"
        }
        RenderSystem::Gles2 => "glsles glsl300es glsl310es glsl320es",
        RenderSystem::D3d9 => {
            "hlsl vs_1_1 vs_2_0 vs_2_a vs_2_x vs_3_0 ps_1_1 ps_1_2 ps_1_3 ps_1_4 ps_2_0 ps_2_a \
             ps_2_b ps_2_x ps_3_0 ps_3_x"
        }
        RenderSystem::D3d11 => {
            "hlsl vs_2_0 vs_2_a vs_2_x vs_3_0 vs_4_0 vs_4_0_level_9_1 vs_4_0_level_9_3 vs_4_1 \
             vs_5_0 ps_2_0 ps_2_a ps_2_b ps_2_x ps_3_0 ps_3_x ps_4_0 ps_4_0_level_9_1 \
             ps_4_0_level_9_3 ps_4_1 ps_5_0 gs_4_0 gs_4_1 gs_5_0 hs_5_0 ds_5_0 cs_4_0 cs_4_1 cs_5_0"
        }
        RenderSystem::Metal => "metal",
        RenderSystem::Vulkan => "spirv",
    }
}

/// A render system, together with the application's version of OGRE and its plug-ins.
#[derive(Clone, Copy)]
pub(super) struct Gpu<'a> {
    pub(super) system: RenderSystem,
    pub(super) dialect: Dialect,
    pub(super) platform: &'a Platform,
}

impl Gpu<'_> {
    fn has_syntax(self, name: &str) -> bool {
        syntaxes(self.system).split(' ').any(|known| known == name)
    }

    fn has_language(self, language: &str) -> bool {
        use RenderSystem::{Gl3Plus, Vulkan};
        match language {
            "asm" => true,
            "glslvk" | "hlslvk" => self.system == Vulkan && self.dialect.has_vulkan_languages(),
            "cg" => self.platform.may_load(Plugin::Cg),
            "glslang" => {
                self.dialect.has_language_lists()
                    && matches!(self.system, Gl3Plus | Vulkan)
                    && self.platform.may_load(Plugin::Glslang)
            }
            "glsl" | "glsles" | "hlsl" | "metal" => self.has_syntax(language),
            _ => self.dialect.has_language_lists() && self.has_syntax(language),
        }
    }

    fn has_stage(self, stage: ProgramType) -> bool {
        use ProgramType::*;
        use RenderSystem::{D3d11, Gl, Gl3Plus, Metal, Vulkan};
        match stage {
            Vertex | Fragment => true,
            _ if self.system == Vulkan && !self.dialect.vulkan_lacks_stages() => true,
            Geometry => matches!(self.system, D3d11 | Gl | Gl3Plus),
            TessellationHull | TessellationDomain => matches!(self.system, D3d11 | Gl3Plus),
            Compute => matches!(self.system, D3d11 | Gl3Plus | Metal),
            Mesh | Task => matches!(self.system, Gl3Plus | Vulkan),
        }
    }

    /// Returns a setting of the pass that this render system does not support, as it is written in
    /// a script.
    pub(super) fn unsupported_setting(self, pass: &Pass) -> Option<String> {
        use RenderSystem::{D3d9, D3d11, Gl, Gl3Plus, Gles2};
        let mut textures = pass.texture_units.iter().filter_map(|unit| unit.texture.as_ref());
        if !self.dialect.checks_pass_capabilities() {
            None
        } else if pass.line_width != 1.0 && !matches!(self.system, Gl | Gl3Plus | Gles2) {
            Some(format!("line_width {}", pass.line_width))
        } else if pass.point_size != 1.0 && self.system == D3d11 {
            Some(format!("point_size {}", pass.point_size))
        } else {
            let has_array = textures.any(|texture| texture.texture_type == TextureType::TwoDArray);
            (has_array && self.system == D3d9).then(|| "2d_array".to_owned())
        }
    }

    /// Returns the language that this render system uses for a program that is not unified. The
    /// error is a phrase that says why the program is unsupported.
    pub(super) fn language_of(self, program: &Program) -> Result<&str, String> {
        let offered = if self.dialect.has_language_lists() { usize::MAX } else { 1 };
        let languages = || program.languages().take(offered);
        let Some(language) = languages().find(|language| self.has_language(language)) else {
            let names: Vec<_> =
                languages().take(8).map(|language| Quoted(language).to_string()).collect();
            let note =
                if names == ["`cg`"] { ", and the option `plugin cg` is not given" } else { "" };
            return Err(format!("is written in {}{note}", names.join(" or ")));
        };
        if !self.has_stage(program.program_type) {
            return Err("is for a shader stage that is not supported".to_owned());
        }
        let one_of = |keyword: &str, names: Option<&str>| match names {
            Some(names) if names.split(' ').any(|name| self.has_profile(language, name)) => {
                Ok(language)
            }
            Some(names) => {
                Err(format!("is written in {} with `{keyword} {names}`", Quoted(language)))
            }
            None => Err(format!("is written in {} and has no `{keyword}`", Quoted(language))),
        };
        let target = program.option("target");
        let falls_back = !self.dialect.hlsl_needs_target()
            && (target.is_none() || self.system == RenderSystem::D3d11);
        match language {
            "cg" => one_of("profiles", program.option("profiles").or(target)),
            "hlsl" if !falls_back => one_of("target", target),
            "asm" => one_of("syntax", program.syntax()),
            "hlsl" => Ok(language),
            _ => one_of("syntax", program.syntax().or(Some(self.own_syntax()))),
        }
    }

    fn own_syntax(self) -> &'static str {
        syntaxes(self.system).split(' ').next().unwrap_or_default()
    }

    /// Returns whether this render system supports a profile. Cg can also compile to a high-level
    /// language, with profiles such as `glslv` and `hlslf`.
    fn has_profile(self, language: &str, name: &str) -> bool {
        let compiled_to = ["glslv", "glslf", "glslg", "hlslv", "hlslf"].contains(&name);
        self.has_syntax(if language == "cg" && compiled_to { &name[..4] } else { name })
    }
}

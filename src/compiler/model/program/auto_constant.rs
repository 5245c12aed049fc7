//! The values that OGRE can supply to a program automatically.

use crate::compiler::model::prelude::*;

words! {
    @bare
    /// A value that OGRE keeps up to date in a program's parameter.
    pub enum AutoConstant {
        // These take no argument.
        AmbientLightColour = "ambient_light_colour",
        BoneDualquaternionArray2x4 = "bone_dualquaternion_array_2x4",
        BoneMatrixArray = "bone_matrix_array", BoneMatrixArray3x4 = "bone_matrix_array_3x4",
        BoneScaleShearMatrixArray3x4 = "bone_scale_shear_matrix_array_3x4",
        CameraPosition = "camera_position",
        CameraPositionObjectSpace = "camera_position_object_space",
        CameraRelativePosition = "camera_relative_position",
        DerivedAmbientLightColour = "derived_ambient_light_colour",
        DerivedSceneColour = "derived_scene_colour", FarClipDistance = "far_clip_distance",
        FogColour = "fog_colour", FogParams = "fog_params", Fov = "fov", Fps = "fps",
        InverseProjectionMatrix = "inverse_projection_matrix",
        InverseTransposeProjectionMatrix = "inverse_transpose_projection_matrix",
        InverseTransposeViewMatrix = "inverse_transpose_view_matrix",
        InverseTransposeViewprojMatrix = "inverse_transpose_viewproj_matrix",
        InverseTransposeWorldMatrix = "inverse_transpose_world_matrix",
        InverseTransposeWorldviewMatrix = "inverse_transpose_worldview_matrix",
        InverseTransposeWorldviewprojMatrix = "inverse_transpose_worldviewproj_matrix",
        InverseViewMatrix = "inverse_view_matrix",
        InverseViewportHeight = "inverse_viewport_height",
        InverseViewportWidth = "inverse_viewport_width",
        InverseViewprojMatrix = "inverse_viewproj_matrix",
        InverseWorldMatrix = "inverse_world_matrix",
        InverseWorldviewMatrix = "inverse_worldview_matrix",
        InverseWorldviewprojMatrix = "inverse_worldviewproj_matrix", LightCount = "light_count",
        LodCameraPosition = "lod_camera_position",
        LodCameraPositionObjectSpace = "lod_camera_position_object_space",
        MaterialLodIndex = "material_lod_index", NearClipDistance = "near_clip_distance",
        NormalMatrix = "normal_matrix", PassIterationNumber = "pass_iteration_number",
        PassNumber = "pass_number", PointParams = "point_params",
        ProjectionMatrix = "projection_matrix", RenderTargetFlipping = "render_target_flipping",
        SceneDepthRange = "scene_depth_range", ShadowColour = "shadow_colour",
        SurfaceAlphaRejectionValue = "surface_alpha_rejection_value",
        SurfaceAmbientColour = "surface_ambient_colour",
        SurfaceDiffuseColour = "surface_diffuse_colour",
        SurfaceEmissiveColour = "surface_emissive_colour", SurfaceShininess = "surface_shininess",
        SurfaceSpecularColour = "surface_specular_colour", TexelOffsets = "texel_offsets",
        TransposeProjectionMatrix = "transpose_projection_matrix",
        TransposeViewMatrix = "transpose_view_matrix",
        TransposeViewprojMatrix = "transpose_viewproj_matrix",
        TransposeWorldMatrix = "transpose_world_matrix",
        TransposeWorldviewMatrix = "transpose_worldview_matrix",
        TransposeWorldviewprojMatrix = "transpose_worldviewproj_matrix",
        VertexWinding = "vertex_winding", ViewDirection = "view_direction",
        ViewMatrix = "view_matrix", ViewSideVector = "view_side_vector",
        ViewUpVector = "view_up_vector", ViewportHeight = "viewport_height",
        ViewportSize = "viewport_size", ViewportWidth = "viewport_width",
        ViewprojMatrix = "viewproj_matrix",
        WorldDualquaternionArray2x4 = "world_dualquaternion_array_2x4",
        WorldMatrix = "world_matrix", WorldMatrixArray = "world_matrix_array",
        WorldMatrixArray3x4 = "world_matrix_array_3x4",
        WorldScaleShearMatrixArray3x4 = "world_scale_shear_matrix_array_3x4",
        WorldviewMatrix = "worldview_matrix", WorldviewprojMatrix = "worldviewproj_matrix",
        // These take an index or a count.
        AnimationParametric = "animation_parametric", Custom = "custom",
        DerivedLightDiffuseColour = "derived_light_diffuse_colour",
        DerivedLightDiffuseColourArray = "derived_light_diffuse_colour_array",
        DerivedLightSpecularColour = "derived_light_specular_colour",
        DerivedLightSpecularColourArray = "derived_light_specular_colour_array",
        InverseTextureSize = "inverse_texture_size", LightAttenuation = "light_attenuation",
        LightAttenuationArray = "light_attenuation_array",
        LightCastsShadows = "light_casts_shadows",
        LightCastsShadowsArray = "light_casts_shadows_array", LightCustom = "light_custom",
        LightDiffuseColour = "light_diffuse_colour",
        LightDiffuseColourArray = "light_diffuse_colour_array",
        LightDiffuseColourPowerScaled = "light_diffuse_colour_power_scaled",
        LightDiffuseColourPowerScaledArray = "light_diffuse_colour_power_scaled_array",
        LightDirection = "light_direction", LightDirectionArray = "light_direction_array",
        LightDirectionObjectSpace = "light_direction_object_space",
        LightDirectionObjectSpaceArray = "light_direction_object_space_array",
        LightDirectionViewSpace = "light_direction_view_space",
        LightDirectionViewSpaceArray = "light_direction_view_space_array",
        LightDistanceObjectSpace = "light_distance_object_space",
        LightDistanceObjectSpaceArray = "light_distance_object_space_array",
        LightNumber = "light_number", LightPosition = "light_position",
        LightPositionArray = "light_position_array",
        LightPositionObjectSpace = "light_position_object_space",
        LightPositionObjectSpaceArray = "light_position_object_space_array",
        LightPositionViewSpace = "light_position_view_space",
        LightPositionViewSpaceArray = "light_position_view_space_array", LightPower = "light_power",
        LightPowerArray = "light_power_array", LightSpecularColour = "light_specular_colour",
        LightSpecularColourArray = "light_specular_colour_array",
        LightSpecularColourPowerScaled = "light_specular_colour_power_scaled",
        LightSpecularColourPowerScaledArray = "light_specular_colour_power_scaled_array",
        PackedTextureSize = "packed_texture_size",
        ShadowExtrusionDistance = "shadow_extrusion_distance",
        ShadowSceneDepthRange = "shadow_scene_depth_range",
        ShadowSceneDepthRangeArray = "shadow_scene_depth_range_array",
        SpotlightParams = "spotlight_params", SpotlightParamsArray = "spotlight_params_array",
        SpotlightViewprojMatrix = "spotlight_viewproj_matrix",
        SpotlightViewprojMatrixArray = "spotlight_viewproj_matrix_array",
        SpotlightWorldviewprojMatrix = "spotlight_worldviewproj_matrix",
        SpotlightWorldviewprojMatrixArray = "spotlight_worldviewproj_matrix_array",
        TextureMatrix = "texture_matrix", TextureSize = "texture_size",
        TextureViewprojMatrix = "texture_viewproj_matrix",
        TextureViewprojMatrixArray = "texture_viewproj_matrix_array",
        TextureWorldviewprojMatrix = "texture_worldviewproj_matrix",
        TextureWorldviewprojMatrixArray = "texture_worldviewproj_matrix_array",
        WorldviewprojMatrixArray = "worldviewproj_matrix_array",
        // These take a real number.
        Costime01 = "costime_0_1", Costime02pi = "costime_0_2pi", Costime0X = "costime_0_x",
        FrameTime = "frame_time", Sintime01 = "sintime_0_1", Sintime02pi = "sintime_0_2pi",
        Sintime0X = "sintime_0_x", Tantime01 = "tantime_0_1", Tantime02pi = "tantime_0_2pi",
        Tantime0X = "tantime_0_x", Time = "time", Time01 = "time_0_1",
        Time01Packed = "time_0_1_packed", Time02pi = "time_0_2pi",
        Time02piPacked = "time_0_2pi_packed", Time0X = "time_0_x", Time0XPacked = "time_0_x_packed",
        // Only Ogre-Next has these. All but the first take an index or a count.
        RsDepthRange = "rs_depth_range", InverseUavSize = "inverse_uav_size",
        PackedUavSize = "packed_uav_size", PssmBlends = "pssm_blends", PssmFade = "pssm_fade",
        PssmSplits = "pssm_splits", UavSize = "uav_size",
    }
}

/// The kind of argument that follows an automatic constant's name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Argument {
    None,
    Index,
    Real,
}

impl AutoConstant {
    pub(super) const SHAPE: Shape = Words(Self::WORDS);

    pub(crate) fn argument(self) -> Argument {
        match self as usize {
            position if position < Self::AnimationParametric as usize => Argument::None,
            position if position < Self::Costime01 as usize => Argument::Index,
            position if position < Self::RsDepthRange as usize => Argument::Real,
            _ if self == Self::RsDepthRange => Argument::None,
            _ => Argument::Index,
        }
    }

    /// Parses the name of a constant in any letter case, if the dialect has that constant.
    pub(super) fn parse(word: &str, args: &Args<'_>) -> Option<Self> {
        let constant =
            Self::from_word(word).or_else(|| Self::from_word(&word.to_ascii_lowercase()))?;
        match constant {
            _ if constant as usize >= Self::RsDepthRange as usize => {
                args.allows(NEXT).then_some(constant)
            }
            Self::PointParams | Self::LightNumber => args.allows(CLASSIC).then_some(constant),
            _ if args.has(Dialect::names_constants_after_bones) => {
                Some(constant.named_after_bones())
            }
            Self::BoneMatrixArray3x4
            | Self::BoneMatrixArray
            | Self::BoneDualquaternionArray2x4
            | Self::BoneScaleShearMatrixArray3x4
            | Self::NormalMatrix
            | Self::WorldviewprojMatrixArray
            | Self::CameraRelativePosition
            | Self::MaterialLodIndex => args.allows(OGRE_14).then_some(constant),
            _ => Some(constant),
        }
    }

    /// Returns the name that OGRE 14 uses for the same constant.
    pub(super) fn named_after_bones(self) -> Self {
        match self {
            Self::WorldMatrixArray3x4 => Self::BoneMatrixArray3x4,
            Self::WorldMatrixArray => Self::BoneMatrixArray,
            Self::WorldDualquaternionArray2x4 => Self::BoneDualquaternionArray2x4,
            Self::WorldScaleShearMatrixArray3x4 => Self::BoneScaleShearMatrixArray3x4,
            other => other,
        }
    }
}

//! A material's pass. The functions that its rows name are in the neighbouring files.

use super::blending::{
    self, AlphaRejection, BlendOperation, CompareFunction, SceneBlend, SceneBlendOp,
    TransparentSorting,
};
use super::lighting::{
    self, Fog, IlluminationStage, Iteration, Shading, TRACKED_COLOUR, VertexColour, read_colour,
    write_colour,
};
use super::rasterising::{
    self, CullHardware, CullSoftware, DepthBias, PointAttenuation, PolygonMode,
};
use super::texture_unit::TextureUnit;
use crate::compiler::model::next::blendblock::CHANNEL_MASK;
use crate::compiler::model::next::{NextPass, low_level};
use crate::compiler::model::prelude::*;
use crate::compiler::model::{PluginBlock, ProgramRef, ProgramSlot};

model! {
    /// One drawing of the geometry.
    pub struct Pass("pass") with setters {
        header {
            /// The name, which matters only to inheritance.
            name: (Option<str>);
        }
        properties {
            /// How much ambient light it reflects.
            ambient: Colour = Colour::WHITE,
                read: |it, args| read_colour(&mut it.ambient, &mut it.vertexcolour.ambient, args),
                write: |it, lines| write_colour(it.ambient, it.vertexcolour.ambient, lines),
                clear: |it, _| it.vertexcolour.ambient = false, shape: TRACKED_COLOUR => repeated();
            /// How much direct light it reflects. The alpha is the surface's opacity.
            diffuse: Colour = Colour::WHITE,
                read: |it, args| read_colour(&mut it.diffuse, &mut it.vertexcolour.diffuse, args),
                write: |it, lines| write_colour(it.diffuse, it.vertexcolour.diffuse, lines),
                clear: |it, _| it.vertexcolour.diffuse = false, shape: TRACKED_COLOUR => repeated();
            /// The colour of highlights. In a script, the shininess follows it.
            specular: Colour = Colour::BLACK,
                read: lighting::read_specular,
                write: lighting::write_specular,
                clear: |it, _| it.vertexcolour.specular = false,
                shape: lighting::SPECULAR
                => repeated();
            /// The light that it gives off.
            emissive: Colour = Colour::BLACK,
                read: |it, args| read_colour(&mut it.emissive, &mut it.vertexcolour.emissive, args),
                write: |it, lines| write_colour(it.emissive, it.vertexcolour.emissive, lines),
                clear: |it, _| it.vertexcolour.emissive = false,
                shape: TRACKED_COLOUR
                => repeated();
            /// How its output is mixed with what is drawn already.
            scene_blend: SceneBlend,
                read: blending::read_scene_blend,
                write: blending::write_scene_blend,
                clear: |_, _| (),
                shape: blending::FACTORS;
            /// The operation that joins the two sides of `scene_blend`.
            scene_blend_op: SceneBlendOp,
                read: blending::read_scene_blend_op,
                write: |it, lines| _ = lines.put(&it.scene_blend_op.colour),
                clear: |_, _| (),
                shape: BlendOperation::SHAPE;
            /// Whether red, green, blue and alpha are written. Dialect 1.10 has one switch for all.
            colour_write: ([bool; 4]) = [true; 4],
                read: blending::read_colour_write,
                write: blending::write_colour_write,
                shape: blending::COLOUR_WRITE;
            /// The test that a pixel's alpha must pass. With a value, it switches
            /// `alpha_to_coverage` off.
            alpha_rejection: AlphaRejection,
                read: blending::read_alpha_rejection,
                write: |it, lines| {
                    lines.put(&it.alpha_rejection.func).put(&it.alpha_rejection.value);
                },
                shape: Sequence(&[CompareFunction::SHAPE, Optional(&Integer("value", 255))]);
            /// Whether alpha decides how many samples of a pixel are covered.
            alpha_to_coverage: bool;
            /// Whether transparent objects are drawn back to front.
            transparent_sorting: TransparentSorting = TransparentSorting::On,
                read: blending::read_sorting
                => only(CLASSIC);
            /// Whether pixels are tested against the depth buffer.
            depth_check: bool = true;
            /// Whether pixels write to the depth buffer.
            depth_write: bool = true;
            /// The test against the depth buffer.
            depth_func: CompareFunction = CompareFunction::LessEqual;
            /// What is added to each pixel's depth.
            depth_bias: DepthBias;
            /// What each iteration adds to the depth bias.
            iteration_depth_bias: f32 => only(CLASSIC);
            /// Which winding of triangles the GPU leaves out.
            cull_hardware: CullHardware = CullHardware::Clockwise;
            /// Which faces a scene manager may leave out.
            cull_software: CullSoftware = CullSoftware::Back
                => only(CLASSIC) removable()
                    deprecated("remove the line; only the BSP scene manager reads it");
            /// How triangles are filled.
            polygon_mode: PolygonMode = PolygonMode::Solid;
            /// Whether a camera's polygon mode may replace this one.
            polygon_mode_overrideable: bool = true;
            /// The width of lines, in pixels.
            line_width: f32 = 1.0 => only(OGRE_14);
            /// The size of points.
            point_size: f32 = 1.0;
            /// Whether points are textured squares.
            point_sprites: bool;
            /// How points shrink with distance, if they do. Dialect 14 never reads the quadratic
            /// term.
            point_size_attenuation: (rare (Option<PointAttenuation>)),
                read: rasterising::read_attenuation,
                write: rasterising::write_attenuation,
                shape: rasterising::ATTENUATION;
            /// The smallest size that attenuation gives a point.
            point_size_min: f32;
            /// The largest size that attenuation gives a point, or 0 for the GPU's own.
            point_size_max: f32;
            /// Whether lights affect it. Without them, it is white or its vertices' colour.
            lighting: bool = true => only(CLASSIC);
            /// How light is interpolated across a triangle.
            shading: Shading = Shading::Gouraud;
            /// Whether normals are rescaled to length 1.
            normalise_normals: bool => only(OGRE_1_10);
            /// The most lights that affect it.
            max_lights: u16 = 8, read: lighting::read_max_lights;
            /// The index of the first light that affects it.
            start_light: u16;
            /// Which lights affect it. OGRE keeps only the low 16 bits of a script's value.
            light_mask: u32 = u32::MAX,
                read: lighting::read_light_mask,
                shape: Integer("mask", 0xffff);
            /// Whether drawing is confined to the lights' rectangle on the screen.
            light_scissor: bool;
            /// Whether drawing is confined to the light's range by clip planes.
            light_clip_planes: bool;
            /// Its stage in additive lighting, if OGRE is not to work that out.
            illumination_stage: (Option<IlluminationStage>) => only(CLASSIC);
            /// How many times it is drawn.
            iteration: Iteration,
                read: lighting::read_iteration,
                write: lighting::write_iteration,
                shape: lighting::ITERATION
                => repeated();
            /// The fog that replaces the scene's, if any does.
            fog_override: (rare (Option<Fog>)),
                read: lighting::read_fog,
                write: lighting::write_fog,
                shape: lighting::FOG;
        }
        rows {
            /// `scene_blend` for colour and for alpha.
            separate_scene_blend,
                read: blending::read_separate_scene_blend,
                write: blending::write_separate_scene_blend,
                shape: blending::SEPARATE_FACTORS;
            /// `scene_blend_op` for colour and for alpha.
            separate_scene_blend_op,
                read: blending::read_separate_scene_blend_op,
                write: |it, lines| {
                    lines.put(&it.scene_blend_op.colour).put(&it.scene_blend_op.alpha);
                },
                shape: Sequence(&[BlendOperation::SHAPE; 2]);
            /// Another name for `cull_hardware`.
            cull_mode,
                read: |it, args| args.assign(&mut it.cull_hardware),
                write: |it, lines| _ = lines.put(&it.cull_hardware),
                shape: CullHardware::SHAPE
                => only(NEXT) shorthand();
            /// The letters of the channels that are written, or `force_disabled`.
            channel_mask,
                read: low_level::read_channel_mask,
                write: low_level::write_channel_mask,
                shape: CHANNEL_MASK
                => only(NEXT);
        }
        data {
            /// The exponent of highlights: the larger, the sharper.
            shininess: f32;
            /// Which colours come from the vertices instead.
            vertexcolour: VertexColour;
            #[json(flatten)]
            program_refs: {ProgramRefs};
            /// The settings for the run-time shader system.
            rtshader_systems: (rare [PluginBlock]);
            /// What only Ogre-Next has.
            #[json(flatten)]
            next: (Option<Box<NextPass>>);
            /// The texture layers, in order.
            texture_units: [TextureUnit];
            /// What OGRE has no use for here.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: (rare [Untyped]);
        }
    }
}

/// In the order of their slots.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ProgramRefs(pub(crate) Vec<(ProgramSlot, ProgramRef)>);

impl Pass {
    /// The programs that are bound, in the order of their slots.
    pub fn program_refs(
        &self,
    ) -> impl ExactSizeIterator<Item = (ProgramSlot, &ProgramRef)> + Clone {
        self.program_refs.0.iter().map(|(slot, program)| (*slot, program))
    }

    /// The program that is bound to a slot.
    pub fn program_ref(&self, slot: ProgramSlot) -> Option<&ProgramRef> {
        self.program_refs().find_map(|(bound, program)| (bound == slot).then_some(program))
    }

    /// Changes [`Self::program_ref`].
    pub fn program_ref_mut(&mut self, slot: ProgramSlot) -> Option<&mut ProgramRef> {
        self.program_refs
            .0
            .iter_mut()
            .find_map(|(bound, program)| (*bound == slot).then_some(program))
    }

    /// Binds a program to a slot, or empties it.
    pub fn set_program_ref(&mut self, slot: ProgramSlot, program: Option<ProgramRef>) {
        let refs = &mut self.program_refs.0;
        refs.retain(|(bound, _)| *bound != slot);
        if let Some(program) = program {
            // Most passes have a vertex and a fragment program.
            refs.reserve_exact(2_usize.saturating_sub(refs.len()));
            refs.insert(refs.partition_point(|(bound, _)| *bound < slot), (slot, program));
        }
    }
}

cached!(for ProgramRefs as Vec<(ProgramSlot, ProgramRef)>, |it| it.0.clone(), |all| {
    Some(Self(all))
});

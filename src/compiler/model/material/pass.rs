//! A material's pass. The functions that read and write its rows are in the neighbouring files.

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
    /// One pass of a technique, which draws the geometry with one set of render settings.
    pub struct Pass("pass") with setters {
        header {
            /// The name, which matters only to inheritance.
            name: (Option<str>);
        }
        properties {
            /// How much ambient light the surface reflects.
            ambient: Colour = Colour::WHITE,
                read: |pass, args| {
                    read_colour(&mut pass.ambient, &mut pass.vertexcolour.ambient, args)
                },
                write: |pass, lines| write_colour(pass.ambient, pass.vertexcolour.ambient, lines),
                clear: |pass, _| pass.vertexcolour.ambient = false,
                shape: TRACKED_COLOUR
                => repeated();
            /// How much direct light the surface reflects. The alpha is the surface's opacity.
            diffuse: Colour = Colour::WHITE,
                read: |pass, args| {
                    read_colour(&mut pass.diffuse, &mut pass.vertexcolour.diffuse, args)
                },
                write: |pass, lines| write_colour(pass.diffuse, pass.vertexcolour.diffuse, lines),
                clear: |pass, _| pass.vertexcolour.diffuse = false,
                shape: TRACKED_COLOUR
                => repeated();
            /// The colour of highlights. In a script, the shininess is written after the colour.
            specular: Colour = Colour::BLACK,
                read: lighting::read_specular,
                write: lighting::write_specular,
                clear: |pass, _| pass.vertexcolour.specular = false,
                shape: lighting::SPECULAR
                => repeated();
            /// The light that the surface emits.
            emissive: Colour = Colour::BLACK,
                read: |pass, args| {
                    read_colour(&mut pass.emissive, &mut pass.vertexcolour.emissive, args)
                },
                write: |pass, lines| write_colour(pass.emissive, pass.vertexcolour.emissive, lines),
                clear: |pass, _| pass.vertexcolour.emissive = false,
                shape: TRACKED_COLOUR
                => repeated();
            /// How the pass's output is blended with the colour that is already drawn.
            scene_blend: SceneBlend,
                read: blending::read_scene_blend,
                write: blending::write_scene_blend,
                clear: |_, _| (),
                shape: blending::FACTORS;
            /// The operation that combines the source and the destination of `scene_blend`.
            scene_blend_op: SceneBlendOp,
                read: blending::read_scene_blend_op,
                write: |pass, lines| _ = lines.put(&pass.scene_blend_op.colour),
                clear: |_, _| (),
                shape: BlendOperation::SHAPE;
            /// Whether red, green, blue and alpha are written. OGRE 1.10 has one switch for all
            /// four.
            colour_write: ([bool; 4]) = [true; 4],
                read: blending::read_colour_write,
                write: blending::write_colour_write,
                shape: blending::COLOUR_WRITE;
            /// The test that a pixel's alpha must pass. A line that gives a threshold also switches
            /// `alpha_to_coverage` off.
            alpha_rejection: AlphaRejection,
                read: blending::read_alpha_rejection,
                write: |pass, lines| {
                    lines.put(&pass.alpha_rejection.func).put(&pass.alpha_rejection.value);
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
            /// An offset that is added to each pixel's depth.
            depth_bias: DepthBias;
            /// The amount that each iteration adds to the depth bias.
            iteration_depth_bias: f32 => only(CLASSIC);
            /// The winding of the triangles that the GPU culls.
            cull_hardware: CullHardware = CullHardware::Clockwise;
            /// The faces that a scene manager may cull.
            cull_software: CullSoftware = CullSoftware::Back
                => only(CLASSIC) removable()
                    deprecated("remove the line; only the BSP scene manager reads it");
            /// How triangles are filled.
            polygon_mode: PolygonMode = PolygonMode::Solid;
            /// Whether a camera's polygon mode may override the pass's.
            polygon_mode_overrideable: bool = true;
            /// The width of lines, in pixels.
            line_width: f32 = 1.0 => only(OGRE_14);
            /// The size of points.
            point_size: f32 = 1.0;
            /// Whether points are textured squares.
            point_sprites: bool;
            /// How points shrink with distance, if at all. OGRE 14 never reads the quadratic term.
            point_size_attenuation: (rare (Option<PointAttenuation>)),
                read: rasterising::read_attenuation,
                write: rasterising::write_attenuation,
                shape: rasterising::ATTENUATION;
            /// The smallest size that attenuation gives a point.
            point_size_min: f32;
            /// The largest size that attenuation gives a point, or 0 for the GPU's maximum.
            point_size_max: f32;
            /// Whether lights affect the pass. An unlit surface is white, or has its vertex
            /// colours.
            lighting: bool = true => only(CLASSIC);
            /// How light is interpolated across a triangle.
            shading: Shading = Shading::Gouraud;
            /// Whether normals are rescaled to length 1.
            normalise_normals: bool => only(OGRE_1_10);
            /// The maximum number of lights that affect the pass.
            max_lights: u16 = 8, read: lighting::read_max_lights;
            /// The index of the first light that affects the pass.
            start_light: u16;
            /// A mask that selects the lights that affect the pass. OGRE keeps only the low 16 bits
            /// of a value in a script.
            light_mask: u32 = u32::MAX,
                read: lighting::read_light_mask,
                shape: Integer("mask", 0xffff);
            /// Whether drawing is confined to the lights' rectangle on the screen.
            light_scissor: bool;
            /// Whether drawing is confined to the light's range by clip planes.
            light_clip_planes: bool;
            /// The pass's stage in additive lighting. If it is not set, OGRE works the stage out.
            illumination_stage: (Option<IlluminationStage>) => only(CLASSIC);
            /// How many times the pass is drawn.
            iteration: Iteration,
                read: lighting::read_iteration,
                write: lighting::write_iteration,
                shape: lighting::ITERATION
                => repeated();
            /// The fog that replaces the scene's fog, if any.
            fog_override: (rare (Option<Fog>)),
                read: lighting::read_fog,
                write: lighting::write_fog,
                shape: lighting::FOG;
        }
        rows {
            /// Like `scene_blend`, with separate factors for colour and alpha.
            separate_scene_blend,
                read: blending::read_separate_scene_blend,
                write: blending::write_separate_scene_blend,
                shape: blending::SEPARATE_FACTORS;
            /// Like `scene_blend_op`, with separate operations for colour and alpha.
            separate_scene_blend_op,
                read: blending::read_separate_scene_blend_op,
                write: |pass, lines| {
                    lines.put(&pass.scene_blend_op.colour).put(&pass.scene_blend_op.alpha);
                },
                shape: Sequence(&[BlendOperation::SHAPE; 2]);
            /// Another name for `cull_hardware`.
            cull_mode,
                read: |pass, args| args.assign(&mut pass.cull_hardware),
                write: |pass, lines| _ = lines.put(&pass.cull_hardware),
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
            /// The specular exponent. A larger value gives sharper highlights.
            shininess: f32;
            /// Which of the colours are taken from the vertices instead.
            vertexcolour: VertexColour;
            #[json(flatten)]
            program_refs: {ProgramRefs};
            /// The settings for the run-time shader system.
            rtshader_systems: (rare [PluginBlock]);
            /// The settings that only Ogre-Next has.
            #[json(flatten)]
            next: (Option<Box<NextPass>>);
            /// The texture layers, in order.
            texture_units: [TextureUnit];
            /// The unknown or misplaced properties and objects, which OGRE does not use.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: (rare [Untyped]);
        }
    }
}

/// The programs that are bound to a pass, sorted by slot.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ProgramRefs(pub(crate) Vec<(ProgramSlot, ProgramRef)>);

impl Pass {
    /// Returns the programs that are bound to the pass, sorted by slot.
    pub fn program_refs(
        &self,
    ) -> impl ExactSizeIterator<Item = (ProgramSlot, &ProgramRef)> + Clone {
        self.program_refs.0.iter().map(|(slot, program)| (*slot, program))
    }

    /// Returns the program that is bound to a slot.
    pub fn program_ref(&self, slot: ProgramSlot) -> Option<&ProgramRef> {
        self.program_refs().find_map(|(bound, program)| (bound == slot).then_some(program))
    }

    /// Returns a mutable reference to the program that is bound to a slot.
    pub fn program_ref_mut(&mut self, slot: ProgramSlot) -> Option<&mut ProgramRef> {
        self.program_refs
            .0
            .iter_mut()
            .find_map(|(bound, program)| (*bound == slot).then_some(program))
    }

    /// Binds a program to a slot, or empties the slot if `program` is `None`.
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

cached!(for ProgramRefs as Vec<(ProgramSlot, ProgramRef)>, |refs| refs.0.clone(), |all| {
    Some(Self(all))
});

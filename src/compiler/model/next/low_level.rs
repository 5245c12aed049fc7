//! The settings and behaviour that Ogre-Next adds to the classes it shares with OGRE 1.x: passes,
//! texture units, programs and emitters.

use smol_str::SmolStr;

use super::blendblock::{self, ALL_CHANNELS};
use crate::compiler::model::prelude::*;
use crate::compiler::model::*;

record! {
    /// The settings of a [`Pass`] that only Ogre-Next has.
    pub struct NextPass with setters {
        /// The letters of the channels that are written, or `force_disabled`.
        channel_mask: str = SmolStr::new_static(ALL_CHANNELS);
        #[json(skip)]
        blends_alpha_apart: {Transient<bool>};
    }

    /// The settings of a [`TextureUnit`] that only Ogre-Next has.
    pub struct NextTextureUnit with setters {
        /// The comparison that is made when the texture is sampled, if any.
        compare_func: (Option<CompareFunction>);
        /// The node's texture that the unit shows, if the content type is `compositor`.
        compositor_texture: (Option<str>);
        /// Whether the image may be put into a texture array with other images.
        automatic_batching: bool;
    }
}

model! {
    /// The settings of a [`Program`] that only Ogre-Next has.
    pub struct NextProgram("program", loose) in NEXT {
        properties {
            /// Whether a geometry shader needs to know each primitive's neighbours.
            uses_adjacency_information: bool;
            /// Whether the shader chooses the viewport or the slice of the target.
            sets_vp_or_rt_array_index: bool;
            /// Whether the list of parameters is built by reflection on the shader.
            build_parameters_from_reflection: bool = true;
            /// How many clip distances the shader writes.
            num_clip_distances: u8;
            /// How many groups a compute shader runs, on each axis.
            compute_group_dimensions: (Option<[f32; 3]>);
            /// Whether Ogre-Next expands the shader's `#include` lines itself.
            enable_include_header: bool;
        }
    }
}

impl Pass {
    /// Applies the dialect's defaults to a new pass.
    pub(crate) fn apply_defaults(&mut self, dialect: Dialect) {
        if dialect.keeps_blending_in_blocks() {
            self.next = Some(Box::default());
        }
    }
}

impl TextureUnit {
    /// Applies the dialect's defaults to a new texture unit.
    pub(crate) fn apply_defaults(&mut self, dialect: Dialect) {
        if dialect.keeps_sampling_in_blocks() {
            self.next = Some(Box::default());
            self.sampling.tex_border_colour = Colour::WHITE;
            self.sampling.filtering.mip = Filter::Linear;
        }
    }

    /// Applies the corrections that Ogre-Next makes after it has read a texture unit.
    pub(crate) fn finish_in(&mut self, dialect: Dialect) {
        if !dialect.keeps_sampling_in_blocks() {
            return;
        }
        let Filtering { min, mag, mip } = self.sampling.filtering;
        if self.sampling.max_anisotropy.0 < 1.0 || ![min, mag, mip].contains(&Filter::Anisotropic) {
            self.sampling.set_max_anisotropy(1);
        }
        if let Some(texture) =
            self.texture.as_mut().filter(|texture| texture.mipmaps == Mipmaps::Unlimited)
        {
            texture.mipmaps = Mipmaps::Count(1);
        }
    }
}

impl Program {
    /// Applies the dialect's defaults to a new program.
    pub(crate) fn apply_defaults(&mut self, dialect: Dialect) {
        if dialect.has_hlms_programs() {
            self.next = Some(NextProgram::default());
        }
    }
}

impl Emitter {
    /// Applies the dialect's defaults to a new emitter.
    pub(crate) fn apply_defaults(&mut self, dialect: Dialect) {
        if dialect.turns_up_about_x() && self.emitter_type() == EmitterType::Point {
            self.up = [0.0, 0.0, 1.0];
        }
    }
}

/// Reads `scene_blend` or `separate_scene_blend`. The alpha factors follow the colour factors until
/// a line sets them separately.
pub(in crate::compiler::model) fn read_blend(
    pass: &mut Pass,
    args: &mut Args<'_>,
    is_separate: bool,
) -> Step {
    let (blend, next) = (&mut pass.scene_blend, pass.next.get_or_insert_default());
    let read =
        if is_separate { blendblock::read_separate_factors } else { blendblock::read_factors };
    let step = read(blend, args);
    next.blends_alpha_apart.0 |= is_separate && step.is_ok();
    if !next.blends_alpha_apart.0 {
        (blend.alpha_src, blend.alpha_dest) = (blend.src, blend.dest);
    }
    step
}

pub(in crate::compiler::model) fn read_operations(pass: &mut Pass, args: &mut Args<'_>) -> Step {
    blendblock::read_operations(&mut pass.scene_blend_op, args)
}

fn mask_of(pass: &Pass) -> SmolStr {
    let channels = ALL_CHANNELS.chars().zip(pass.colour_write);
    channels.filter_map(|(letter, is_on)| is_on.then_some(letter)).collect()
}

pub(in crate::compiler::model) fn follow_colour_write(pass: &mut Pass) {
    if let Some(mut next) = pass.next.take() {
        next.channel_mask = mask_of(pass);
        pass.next = Some(next);
    }
}

pub(in crate::compiler::model) fn read_channel_mask(pass: &mut Pass, args: &mut Args<'_>) -> Step {
    let mask = blendblock::take_channel_mask(args)?;
    let is_letters = mask.len() <= ALL_CHANNELS.len();
    pass.colour_write = ['r', 'g', 'b', 'a'].map(|letter| is_letters && mask.contains(letter));
    pass.next.get_or_insert_default().channel_mask = mask;
    Ok(())
}

/// Writes the mask only if `colour_write` cannot express it. In Ogre-Next, `colour_write` has a
/// single switch for all the channels.
pub(in crate::compiler::model) fn write_channel_mask(pass: &Pass, lines: &mut Lines) {
    let is_one_switch = pass.colour_write == [pass.colour_write[0]; 4];
    match &pass.next {
        Some(next) if next.channel_mask != mask_of(pass) || !is_one_switch => {
            blendblock::write_channel_mask(&next.channel_mask, lines);
        }
        None if !is_one_switch && lines.dialect().keeps_blending_in_blocks() => {
            blendblock::write_channel_mask(&mask_of(pass), lines);
        }
        _ => {}
    }
}

pub(in crate::compiler::model) fn read_compare_func(
    unit: &mut TextureUnit,
    args: &mut Args<'_>,
) -> Step {
    let function = args.whole()?;
    (unit.sampling.compare_test, unit.sampling.comp_func) = (true, function);
    unit.next.get_or_insert_default().compare_func = Some(function);
    Ok(())
}

pub(in crate::compiler::model) fn read_batching(
    unit: &mut TextureUnit,
    args: &mut Args<'_>,
) -> Step {
    let is_batched = args.whole()?;
    unit.next.get_or_insert_default().automatic_batching = is_batched;
    Ok(())
}

/// Reads the values after `content_type compositor`. In Ogre-Next, there is only a texture's name.
pub(in crate::compiler::model) fn read_compositor_texture(
    unit: &mut TextureUnit,
    args: &mut Args<'_>,
) -> Step {
    unit.next.get_or_insert_default().compositor_texture = args.next()?;
    Ok(())
}

//! What Ogre-Next adds to the passes, texture units, programs and emitters
//! that it shares with OGRE 1.x.

use smol_str::SmolStr;

use super::blendblock::{self, ALL_CHANNELS};
use crate::compiler::model::prelude::*;
use crate::compiler::model::*;

record! {
    /// What only Ogre-Next has of a [`Pass`].
    pub struct NextPass with setters {
        /// The letters of the channels that are written, or `force_disabled`.
        channel_mask: str = SmolStr::new_static(ALL_CHANNELS);
        #[json(skip)]
        blends_alpha_apart: {Transient<bool>};
    }

    /// What only Ogre-Next has of a [`TextureUnit`].
    pub struct NextTextureUnit with setters {
        /// The comparison that sampling makes, if it makes one.
        compare_func: (Option<CompareFunction>);
        /// The node's texture that it shows, if the content type is `compositor`.
        compositor_texture: (Option<str>);
        /// Whether its image may be put into an array with others.
        automatic_batching: bool;
    }
}

model! {
    /// What only Ogre-Next has of a [`Program`].
    pub struct NextProgram("program", loose) in NEXT {
        properties {
            /// Whether a geometry shader needs to know each primitive's neighbours.
            uses_adjacency_information: bool;
            /// Whether the shader chooses the viewport or the slice of the target.
            sets_vp_or_rt_array_index: bool;
            /// Whether the list of parameters is made from the shader.
            build_parameters_from_reflection: bool = true;
            /// How many clip distances the shader writes.
            num_clip_distances: u8;
            /// How many groups a compute shader runs, on each axis.
            compute_group_dimensions: (Option<[f32; 3]>);
            /// Whether Ogre-Next pastes the shader's `#include` lines itself.
            enable_include_header: bool;
        }
    }
}

impl Pass {
    /// Gives a new pass what the dialect starts one with.
    pub(crate) fn start_in(&mut self, dialect: Dialect) {
        if dialect.keeps_blending_in_blocks() {
            self.next = Some(Box::default());
        }
    }
}

impl TextureUnit {
    /// Gives a new unit what the dialect starts one with.
    pub(crate) fn start_in(&mut self, dialect: Dialect) {
        if dialect.keeps_sampling_in_blocks() {
            self.next = Some(Box::default());
            self.sampling.tex_border_colour = Colour::WHITE;
            self.sampling.filtering.mip = Filter::Linear;
        }
    }

    /// Corrects what Ogre-Next corrects once it has read a unit.
    pub(crate) fn finish_in(&mut self, dialect: Dialect) {
        if !dialect.keeps_sampling_in_blocks() {
            return;
        }
        let Filtering { min, mag, mip } = self.sampling.filtering;
        if self.sampling.max_anisotropy.0 < 1.0 || ![min, mag, mip].contains(&Filter::Anisotropic) {
            self.sampling.set_max_anisotropy(1);
        }
        if let Some(texture) = self.texture.as_mut().filter(|it| it.mipmaps == Mipmaps::Unlimited) {
            texture.mipmaps = Mipmaps::Count(1);
        }
    }
}

impl Program {
    /// Gives a new program what the dialect starts one with.
    pub(crate) fn start_in(&mut self, dialect: Dialect) {
        if dialect.has_hlms_programs() {
            self.next = Some(NextProgram::default());
        }
    }
}

impl Emitter {
    /// Gives a new emitter what the dialect starts one with.
    pub(crate) fn start_in(&mut self, dialect: Dialect) {
        if dialect.turns_up_about_x() && self.emitter_type() == EmitterType::Point {
            self.up = [0.0, 0.0, 1.0];
        }
    }
}

/// Alpha follows colour until a line has given it factors of its own.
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
    ALL_CHANNELS.chars().zip(pass.colour_write).filter(|&(_, is_on)| is_on).map(|it| it.0).collect()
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

/// It is written only if `colour_write`, which has one switch here, cannot say it.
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

/// What follows `content_type compositor`, which here is the name of a texture alone.
pub(in crate::compiler::model) fn read_compositor_texture(
    unit: &mut TextureUnit,
    args: &mut Args<'_>,
) -> Step {
    unit.next.get_or_insert_default().compositor_texture = args.next()?;
    Ok(())
}

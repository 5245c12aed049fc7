//! Blending as Ogre-Next reads it: a statement sets only what it names, as far as it is right.

use smol_str::SmolStr;

use crate::compiler::model::material::{FACTORS, SEPARATE_FACTORS, take_factors, write_factors};
use crate::compiler::model::prelude::*;
use crate::compiler::model::{BlendFactor, BlendOperation, SceneBlend, SceneBlendOp};

model! {
    /// How a datablock's pixels are mixed with those that are drawn already.
    pub struct Blendblock("hlms") in NEXT {
        properties {
            /// How its colour is mixed with what is drawn already.
            scene_blend: SceneBlend,
                read: |it, args| read_factors(&mut it.scene_blend, args),
                write: |it, lines| write_factors((it.scene_blend.src, it.scene_blend.dest), lines),
                clear: |_, _| (),
                shape: FACTORS;
            /// The operation that joins the two sides of `scene_blend`.
            scene_blend_op: SceneBlendOp,
                read: |it, args| args.assign(&mut it.scene_blend_op.colour),
                write: |it, lines| _ = lines.put(&it.scene_blend_op.colour),
                clear: |_, _| (),
                shape: BlendOperation::SHAPE;
            /// The letters of the channels that are written, or `force_disabled`.
            channel_mask: str = SmolStr::new_static(ALL_CHANNELS),
                read: |it, args| take_channel_mask(args).map(|new| it.channel_mask = new),
                write: |it, lines| write_channel_mask(&it.channel_mask, lines),
                shape: CHANNEL_MASK;
            /// Whether alpha decides how many samples of a pixel are covered.
            alpha_to_coverage: bool;
        }
        rows {
            /// `scene_blend` for colour and for alpha.
            separate_scene_blend,
                read: |it, args| read_separate_factors(&mut it.scene_blend, args),
                write: |it, lines| {
                    let SceneBlend { src, dest, alpha_src, alpha_dest } = &it.scene_blend;
                    lines.put(src).put(dest).put(alpha_src).put(alpha_dest);
                },
                shape: SEPARATE_FACTORS;
            /// `scene_blend_op` for colour and for alpha.
            separate_scene_blend_op,
                read: |it, args| read_operations(&mut it.scene_blend_op, args),
                write: |it, lines| {
                    lines.put(&it.scene_blend_op.colour).put(&it.scene_blend_op.alpha);
                },
                shape: Sequence(&[BlendOperation::SHAPE; 2]);
        }
        data {
            /// Whether alpha is blended by factors and an operation of its own.
            separate_blend: bool;
        }
    }
}

impl Blendblock {
    /// One that treats colour and alpha alike.
    pub(crate) fn with_factors(src: BlendFactor, dest: BlendFactor) -> Self {
        let scene_blend = SceneBlend { src, dest, alpha_src: src, alpha_dest: dest };
        Self { scene_blend, ..Self::default() }
    }

    /// Whether the settings for alpha differ from those for colour.
    pub(crate) fn treats_alpha_apart(&self) -> bool {
        let SceneBlend { src, dest, alpha_src, alpha_dest } = self.scene_blend;
        (src, dest, self.scene_blend_op.colour)
            != (alpha_src, alpha_dest, self.scene_blend_op.alpha)
    }

    /// What shadows are cast with, unless a datablock names a block for them.
    pub(crate) fn for_shadows(&self) -> Self {
        Self { alpha_to_coverage: false, ..self.clone() }
    }
}

pub(super) const ALL_CHANNELS: &str = "rgba";
const FORCE_DISABLED: &str = "force_disabled";
/// It has none of the four letters.
const NO_CHANNEL: &str = "none";

pub(in crate::compiler::model) const CHANNEL_MASK: Shape =
    Words(&[ALL_CHANNELS, "rgb", "rg", "r", "g", "b", "a", NO_CHANNEL, FORCE_DISABLED]);

pub(super) fn read_factors(blend: &mut SceneBlend, args: &mut Args<'_>) -> Step {
    args.at_most(2)?;
    if args.len() < 2 {
        (blend.src, blend.dest) = take_factors(args, true)?;
    } else {
        blend.src = args.next()?;
        blend.dest = args.next()?;
    }
    Ok(())
}

pub(super) fn read_separate_factors(blend: &mut SceneBlend, args: &mut Args<'_>) -> Step {
    args.count_in(&[2, 4])?;
    if args.len() == 2 {
        let mut named = || take_factors(args, true).or(Err(Stop::Object));
        ((blend.src, blend.dest), (blend.alpha_src, blend.alpha_dest)) = (named()?, named()?);
        return Ok(());
    }
    let SceneBlend { src, dest, alpha_src, alpha_dest } = blend;
    args.fill([src, dest, alpha_src, alpha_dest])
}

pub(super) fn read_operations(operations: &mut SceneBlendOp, args: &mut Args<'_>) -> Step {
    args.count_in(&[2])?;
    operations.colour = args.next().unwrap_or(operations.colour);
    operations.alpha = args.next()?;
    Ok(())
}

/// The letters of the channels that are written, in their order, or `force_disabled`.
pub(super) fn take_channel_mask(args: &mut Args<'_>) -> Step<SmolStr> {
    args.at_most(1)?;
    let word = args.word(&CHANNEL_MASK)?.to_ascii_lowercase();
    let mask = channel_mask_of(&word);
    if !mask.is_empty() && is_misread_as(&word, &mask) {
        args.warn(code::IGNORED_VALUE, Some(0), &|| {
            let message = format!("Ogre-Next reads {} as `{mask}`", Quoted(&word));
            (message, "write only the letters of the channels, or `none`".to_owned())
        });
    }
    Ok(mask)
}

/// Ogre-Next only looks whether each of the four letters is somewhere in the word.
pub(crate) fn channel_mask_of(word: &str) -> SmolStr {
    match word {
        FORCE_DISABLED => SmolStr::new_static(FORCE_DISABLED),
        _ => ALL_CHANNELS.chars().filter(|&letter| word.contains(letter)).collect(),
    }
}

/// Whether `word` has more in it than the letters of its mask.
pub(crate) fn is_misread_as(word: &str, mask: &str) -> bool {
    word != NO_CHANNEL && word.contains(|letter| !mask.contains(letter))
}

pub(super) fn write_channel_mask(mask: &str, lines: &mut Lines) {
    lines.word(if mask.is_empty() { NO_CHANNEL } else { mask });
}

//! Blending, as Ogre-Next reads it. A statement sets only the values that it gives, up to the first
//! invalid one.

use smol_str::SmolStr;

use crate::compiler::model::material::{FACTORS, SEPARATE_FACTORS, take_factors, write_factors};
use crate::compiler::model::prelude::*;
use crate::compiler::model::{BlendFactor, BlendOperation, SceneBlend, SceneBlendOp};

model! {
    /// How a datablock's pixels are blended with the pixels that are already drawn.
    pub struct Blendblock("hlms") in NEXT {
        properties {
            /// How the datablock's colour is blended with the colour that is already drawn.
            scene_blend: SceneBlend,
                read: |block, args| read_factors(&mut block.scene_blend, args),
                write: |block, lines| {
                    write_factors((block.scene_blend.src, block.scene_blend.dest), lines)
                },
                clear: |_, _| (),
                shape: FACTORS;
            /// The operation that combines the source and the destination of `scene_blend`.
            scene_blend_op: SceneBlendOp,
                read: |block, args| args.assign(&mut block.scene_blend_op.colour),
                write: |block, lines| _ = lines.put(&block.scene_blend_op.colour),
                clear: |_, _| (),
                shape: BlendOperation::SHAPE;
            /// The letters of the channels that are written, or `force_disabled`.
            channel_mask: str = SmolStr::new_static(ALL_CHANNELS),
                read: |block, args| take_channel_mask(args).map(|new| block.channel_mask = new),
                write: |block, lines| write_channel_mask(&block.channel_mask, lines),
                shape: CHANNEL_MASK;
            /// Whether alpha decides how many samples of a pixel are covered.
            alpha_to_coverage: bool;
        }
        rows {
            /// Like `scene_blend`, with separate factors for colour and alpha.
            separate_scene_blend,
                read: |block, args| read_separate_factors(&mut block.scene_blend, args),
                write: |block, lines| {
                    let SceneBlend { src, dest, alpha_src, alpha_dest } = &block.scene_blend;
                    lines.put(src).put(dest).put(alpha_src).put(alpha_dest);
                },
                shape: SEPARATE_FACTORS;
            /// Like `scene_blend_op`, with separate operations for colour and alpha.
            separate_scene_blend_op,
                read: |block, args| read_operations(&mut block.scene_blend_op, args),
                write: |block, lines| {
                    lines.put(&block.scene_blend_op.colour).put(&block.scene_blend_op.alpha);
                },
                shape: Sequence(&[BlendOperation::SHAPE; 2]);
        }
        data {
            /// Whether alpha is blended with its own factors and operation.
            separate_blend: bool;
        }
    }
}

impl Blendblock {
    /// Creates a block that uses the same factors for colour and alpha.
    pub(crate) fn with_factors(src: BlendFactor, dest: BlendFactor) -> Self {
        let scene_blend = SceneBlend { src, dest, alpha_src: src, alpha_dest: dest };
        Self { scene_blend, ..Self::default() }
    }

    /// Returns whether the settings for alpha differ from the settings for colour.
    pub(crate) fn has_separate_alpha(&self) -> bool {
        let SceneBlend { src, dest, alpha_src, alpha_dest } = self.scene_blend;
        (src, dest, self.scene_blend_op.colour)
            != (alpha_src, alpha_dest, self.scene_blend_op.alpha)
    }

    /// Returns the block that is used to cast shadows when the datablock names no block for them.
    pub(crate) fn for_shadows(&self) -> Self {
        Self { alpha_to_coverage: false, ..self.clone() }
    }
}

pub(super) const ALL_CHANNELS: &str = "rgba";
const FORCE_DISABLED: &str = "force_disabled";
/// The word for an empty mask. It works because it contains none of the four letters.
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

/// Reads a channel mask. Returns `force_disabled`, or the letters of the enabled channels in the
/// order `rgba`.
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

/// Returns the mask that Ogre-Next reads from `word`. Ogre-Next only checks whether each of the
/// four letters occurs somewhere in the word.
pub(crate) fn channel_mask_of(word: &str) -> SmolStr {
    match word {
        FORCE_DISABLED => SmolStr::new_static(FORCE_DISABLED),
        _ => ALL_CHANNELS.chars().filter(|&letter| word.contains(letter)).collect(),
    }
}

/// Returns whether `word` contains characters other than the letters of its mask.
pub(crate) fn is_misread_as(word: &str, mask: &str) -> bool {
    word != NO_CHANNEL && word.contains(|letter| !mask.contains(letter))
}

pub(super) fn write_channel_mask(mask: &str, lines: &mut Lines) {
    lines.word(if mask.is_empty() { NO_CHANNEL } else { mask });
}

//! Blending as Ogre-Next reads it: a statement sets only what it names, as far as it is right.

use smol_str::SmolStr;

use crate::compiler::model::material::take_factors;
use crate::compiler::model::prelude::*;
use crate::compiler::model::{SceneBlend, SceneBlendOp};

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
    if word == FORCE_DISABLED {
        return Ok(word.into());
    }
    let mask: SmolStr = ALL_CHANNELS.chars().filter(|&letter| word.contains(letter)).collect();
    if !mask.is_empty() && word.contains(|letter| !ALL_CHANNELS.contains(letter)) {
        args.warn(code::IGNORED_VALUE, Some(0), &|| {
            let message = format!("Ogre-Next reads {} as `{mask}`", Quoted(&word));
            (message, "write only the letters of the channels, or `none`".to_owned())
        });
    }
    Ok(mask)
}

pub(super) fn write_channel_mask(mask: &str, lines: &mut Lines) {
    lines.word(if mask.is_empty() { NO_CHANNEL } else { mask });
}

//! How a pass's pixels reach the frame buffer.

use super::Pass;
use crate::compiler::dictionary::field::boolean;
use crate::compiler::model::next::low_level;
use crate::compiler::model::prelude::*;

words! {
    /// The factor that the source or the destination of a blend is multiplied by.
    pub enum BlendFactor {
        One = "one", Zero = "zero", DestColour = "dest_colour", SrcColour = "src_colour",
        OneMinusDestColour = "one_minus_dest_colour", OneMinusSrcColour = "one_minus_src_colour",
        DestAlpha = "dest_alpha", SrcAlpha = "src_alpha",
        OneMinusDestAlpha = "one_minus_dest_alpha", OneMinusSrcAlpha = "one_minus_src_alpha",
    }

    /// How the source and the destination of a blend are combined.
    pub enum BlendOperation {
        Add = "add", Subtract = "subtract", ReverseSubtract = "reverse_subtract", Min = "min",
        Max = "max",
    }

    /// A test of a new value against a stored one.
    pub enum CompareFunction {
        AlwaysFail = "always_fail", AlwaysPass = "always_pass", Less = "less",
        LessEqual = "less_equal", Equal = "equal", NotEqual = "not_equal",
        GreaterEqual = "greater_equal", Greater = "greater",
    }

    /// When a pass is sorted by depth.
    pub enum TransparentSorting { On = "on", Off = "off", Force = "force" }
}

record! {
    /// The factors of a blend. A shorthand such as `alpha_blend` is expanded to them.
    #[derive(Copy, Eq, Hash)]
    pub struct SceneBlend {
        /// The factor for the pass's colour.
        src: BlendFactor = BlendFactor::One;
        /// The factor for the colour that is already in the frame buffer.
        dest: BlendFactor = BlendFactor::Zero;
        /// The factor for the pass's alpha.
        alpha_src: BlendFactor = BlendFactor::One;
        /// The factor for the alpha that is already in the frame buffer.
        alpha_dest: BlendFactor = BlendFactor::Zero;
    }

    /// The operations of a blend.
    #[derive(Copy, Eq, Hash)]
    pub struct SceneBlendOp {
        /// The operation for colour.
        colour: BlendOperation = BlendOperation::Add;
        /// The operation for alpha.
        alpha: BlendOperation = BlendOperation::Add;
    }

    /// An `alpha_rejection` test.
    #[derive(Copy, Eq, Hash)]
    pub struct AlphaRejection with setters {
        /// How a pixel's alpha must compare with the value for the pixel to be drawn.
        func: CompareFunction = CompareFunction::AlwaysPass;
        /// The threshold, where 255 is opaque.
        value: u8;
    }
}

/// The source factor and the destination factor.
pub(in crate::compiler::model) type Factors = (BlendFactor, BlendFactor);

const NAMES: &[&str] = &["add", "modulate", "colour_blend", "alpha_blend"];
const NAMED: [Factors; 4] = {
    use BlendFactor::*;
    [(One, One), (DestColour, Zero), (SrcColour, OneMinusSrcColour), (SrcAlpha, OneMinusSrcAlpha)]
};

pub(in crate::compiler::model) const FACTORS: Shape =
    Choice(&[Words(NAMES), Sequence(&[BlendFactor::SHAPE; 2])]);
pub(in crate::compiler::model) const SEPARATE_FACTORS: Shape =
    Choice(&[Sequence(&[Words(NAMES); 2]), Sequence(&[BlendFactor::SHAPE; 4])]);

/// Reads a pair of factors: a shorthand such as `add` if `named` is true, and otherwise two words.
pub(in crate::compiler::model) fn take_factors(args: &mut Args<'_>, named: bool) -> Step<Factors> {
    if named { args.named(NAMES, &NAMED) } else { Ok((args.next()?, args.next()?)) }
}

pub(in crate::compiler::model) fn write_factors(factors: Factors, lines: &mut Lines) {
    let (source, destination) = factors;
    match NAMED.iter().position(|named| *named == factors) {
        Some(index) => lines.bare(NAMES[index]),
        None => lines.put(&source).put(&destination),
    };
}

pub(super) fn read_scene_blend(pass: &mut Pass, args: &mut Args<'_>) -> Step {
    if args.has(Dialect::keeps_blending_in_blocks) {
        return low_level::read_blend(pass, args, false);
    }
    args.at_most(2)?;
    let (src, dest) = take_factors(args, args.len() < 2)?;
    let blend = &mut pass.scene_blend;
    // In `Properties::set`, the alpha factors follow the colour factors only if they matched
    // before.
    if args.in_script() || (blend.src, blend.dest) == (blend.alpha_src, blend.alpha_dest) {
        (blend.alpha_src, blend.alpha_dest) = (src, dest);
    }
    (blend.src, blend.dest) = (src, dest);
    Ok(())
}

pub(super) fn write_scene_blend(pass: &Pass, lines: &mut Lines) {
    write_factors((pass.scene_blend.src, pass.scene_blend.dest), lines);
}

pub(super) fn read_separate_scene_blend(pass: &mut Pass, args: &mut Args<'_>) -> Step {
    if args.has(Dialect::keeps_blending_in_blocks) {
        return low_level::read_blend(pass, args, true);
    }
    args.count_in(&[2, 4])?;
    let named = args.len() == 2;
    let stop = if named && args.has(Dialect::bad_separate_blend_ends_pass) {
        Stop::Object
    } else {
        Stop::Property
    };
    let (src, dest) = take_factors(args, named).or(Err(stop))?;
    let (alpha_src, alpha_dest) = take_factors(args, named).or(Err(stop))?;
    pass.scene_blend = SceneBlend { src, dest, alpha_src, alpha_dest };
    Ok(())
}

pub(super) fn write_separate_scene_blend(pass: &Pass, lines: &mut Lines) {
    let blend = &pass.scene_blend;
    lines.put(&blend.src).put(&blend.dest).put(&blend.alpha_src).put(&blend.alpha_dest);
}

pub(super) fn read_scene_blend_op(pass: &mut Pass, args: &mut Args<'_>) -> Step {
    if args.has(Dialect::keeps_blending_in_blocks) {
        return args.assign(&mut pass.scene_blend_op.colour);
    }
    let (colour, old) = (args.whole()?, pass.scene_blend_op);
    let alpha = if args.in_script() || old.alpha == old.colour { colour } else { old.alpha };
    pass.scene_blend_op = SceneBlendOp { colour, alpha };
    Ok(())
}

pub(super) fn read_separate_scene_blend_op(pass: &mut Pass, args: &mut Args<'_>) -> Step {
    if args.has(Dialect::keeps_blending_in_blocks) {
        return low_level::read_operations(pass, args);
    }
    args.count_in(&[2])?;
    pass.scene_blend_op = SceneBlendOp {
        colour: args.next_or(BlendOperation::Add)?,
        alpha: args.next_or(BlendOperation::Add)?,
    };
    Ok(())
}

pub(super) const COLOUR_WRITE: Shape =
    Choice(&[bool::SHAPE, Sequence(&[Bool("red"), Bool("green"), Bool("blue"), Bool("alpha")])]);

pub(super) fn read_colour_write(pass: &mut Pass, args: &mut Args<'_>) -> Step {
    args.count_in(if args.allows(OGRE_14) { &[1, 4] } else { &[1] })?;
    if args.len() == 1 {
        pass.colour_write = [args.next()?; 4];
        low_level::follow_colour_write(pass);
        return Ok(());
    }
    pass.colour_write = [false; 4];
    pass.colour_write.iter_mut().try_for_each(|channel| args.next().map(|on| *channel = on))
}

pub(super) fn write_colour_write(pass: &Pass, lines: &mut Lines) {
    let channels = if pass.colour_write == [pass.colour_write[0]; 4] { 1 } else { 4 };
    // A dialect with blend blocks switches single channels with `channel_mask` instead.
    if channels > 1 && lines.dialect().keeps_blending_in_blocks() {
        return;
    }
    for on in &pass.colour_write[..channels] {
        on.write(lines);
    }
}

pub(super) fn read_alpha_rejection(pass: &mut Pass, args: &mut Args<'_>) -> Step {
    args.at_most(2)?;
    let (func, value) = (args.next()?, args.optional()?);
    pass.alpha_rejection =
        AlphaRejection { func, value: value.unwrap_or(pass.alpha_rejection.value) };
    let resets_coverage = args.has(|dialect| !dialect.keeps_blending_in_blocks());
    if value.is_some() && resets_coverage && std::mem::take(&mut pass.alpha_to_coverage) {
        args.warn(code::OVERRIDDEN_SETTING, None, &|| {
            (
                "this switches the earlier `alpha_to_coverage` off".to_owned(),
                "put `alpha_to_coverage on` after this line".to_owned(),
            )
        });
    }
    Ok(())
}

pub(super) fn read_sorting(pass: &mut Pass, args: &mut Args<'_>) -> Step {
    args.at_most(1)?;
    pass.transparent_sorting = match args.peek().and_then(boolean) {
        Some(_) if args.next()? => TransparentSorting::On,
        Some(_) => TransparentSorting::Off,
        None => args.next()?,
    };
    Ok(())
}

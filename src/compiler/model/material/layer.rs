//! How a texture unit is mixed with the layers before it.

use std::sync::LazyLock;

use super::TextureUnit;
use super::blending::{BlendFactor, Factors, take_factors, write_factors};
use crate::compiler::dictionary::field::RGB;
use crate::compiler::model::prelude::*;

words! {
    /// How a layer's two sources are combined.
    pub enum LayerOperation {
        Source1 = "source1", Source2 = "source2", Modulate = "modulate", ModulateX2 = "modulate_x2",
        ModulateX4 = "modulate_x4", Add = "add", AddSigned = "add_signed", AddSmooth = "add_smooth",
        Subtract = "subtract", BlendDiffuseAlpha = "blend_diffuse_alpha",
        BlendTextureAlpha = "blend_texture_alpha", BlendCurrentAlpha = "blend_current_alpha",
        BlendManual = "blend_manual", DotProduct = "dotproduct",
        BlendDiffuseColour = "blend_diffuse_colour",
    }

    /// Where an operand of a layer operation comes from.
    pub enum LayerSource {
        Current = "src_current", Texture = "src_texture", Diffuse = "src_diffuse",
        Specular = "src_specular", Manual = "src_manual",
    }
}

macro_rules! layer_operations {
    ($($(#[$doc:meta])* $name:ident of $manual:ty;)*) => {record! {$(
        $(#[$doc])*
        #[derive(Copy)]
        pub struct $name with setters {
            /// How the sources are combined.
            op: LayerOperation = LayerOperation::Modulate;
            /// The first source.
            source1: LayerSource = LayerSource::Texture;
            /// The second source.
            source2: LayerSource = LayerSource::Current;
            /// The weight of the first source, if the operation is `blend_manual`.
            manual_factor: (Option<f32>);
            /// The first source's value, if it is `src_manual`.
            manual1: (Option<$manual>);
            /// The second source's value, if it is `src_manual`.
            manual2: (Option<$manual>);
        }
    )*}};
}

layer_operations! {
    /// A `colour_op_ex`. The shorthand `colour_op` is expanded to this form.
    ColourOp of Colour;
    /// An `alpha_op_ex`.
    AlphaOp of f32;
}

record! {
    /// The blend that is used instead of a layer operation if the GPU has too few texture units.
    #[derive(Copy, Eq, Hash)]
    pub struct MultipassFallback with setters {
        /// The factor for the layer.
        src: BlendFactor = BlendFactor::DestColour;
        /// The factor for the colour that is already drawn.
        dest: BlendFactor = BlendFactor::Zero;
    }
}

const OPERATION: Shape = Sequence(&[
    LayerOperation::SHAPE,
    LayerSource::SHAPE,
    LayerSource::SHAPE,
    Optional(&Real("factor")),
]);

fn take_operation(
    args: &mut Args<'_>,
) -> Step<(LayerOperation, LayerSource, LayerSource, Option<f32>)> {
    if args.len() < 3 {
        args.count_in(&[3])?;
    }
    let (op, first, second) = (
        args.next_or(LayerOperation::Add)?,
        args.next_or(LayerSource::Current)?,
        args.next_or(LayerSource::Texture)?,
    );
    Ok((op, first, second, (op == LayerOperation::BlendManual).then(|| args.next().unwrap_or(0.0))))
}

/// Reads a manual colour. An invalid component, and every component after it, stays at 1.
fn take_manual_colour(args: &mut Args<'_>) -> Colour {
    let mut rgb = [1.0; 3];
    let _ = rgb.iter_mut().try_for_each(|component| args.next().map(|value| *component = value));
    rgb.into()
}

impl Field for ColourOp {
    const SHAPE: Shape = Sequence(&[OPERATION, Optional(&RGB), Optional(&RGB)]);

    fn take(args: &mut Args<'_>) -> Step<Self> {
        let (op, source1, source2, manual_factor) = take_operation(args)?;
        let manual1 = (source1 == LayerSource::Manual).then(|| take_manual_colour(args));
        let manual2 = (source2 == LayerSource::Manual).then(|| match manual1 {
            Some(first) if args.in_script() => {
                if args.rest().len() >= 3
                    && crate::base::text::parse::<Colour>(&args.rest()[..3].join(" "))
                        != Some(first)
                {
                    args.warn(code::IGNORED_VALUE, Some(args.position()), &|| {
                        (
                            "OGRE reads the first manual colour twice, and ignores this one"
                                .to_owned(),
                            "use two texture units, each with one manual colour".to_owned(),
                        )
                    });
                }
                first
            }
            _ => take_manual_colour(args),
        });
        Ok(Self { op, source1, source2, manual_factor, manual1, manual2 })
    }

    fn write(&self, lines: &mut Lines) {
        lines.put(&self.op).put(&self.source1).put(&self.source2).put(&self.manual_factor);
        lines.put(&self.manual1.map(Colour::rgb)).put(&self.manual2.map(Colour::rgb));
    }
}

impl Field for AlphaOp {
    const SHAPE: Shape = Sequence(&[OPERATION, Optional(&Real("alpha")), Optional(&Real("alpha"))]);

    fn take(args: &mut Args<'_>) -> Step<Self> {
        let (op, source1, source2, manual_factor) = take_operation(args)?;
        // If the first value is invalid, OGRE reads the same word again for the second value.
        let mut manual = |source| {
            let position = args.position();
            (source == LayerSource::Manual)
                .then(|| args.next().inspect_err(|_| args.seek(position)).unwrap_or(0.0))
        };
        Ok(Self {
            op,
            source1,
            source2,
            manual_factor,
            manual1: manual(source1),
            manual2: manual(source2),
        })
    }

    fn write(&self, lines: &mut Lines) {
        lines
            .put(&self.op)
            .put(&self.source1)
            .put(&self.source2)
            .put(&self.manual_factor)
            .put(&self.manual1)
            .put(&self.manual2);
    }
}

const REPLACE: &str = "replace";

impl Field for MultipassFallback {
    const SHAPE: Shape = Choice(&[Words(&[REPLACE]), super::blending::FACTORS]);

    fn take(args: &mut Args<'_>) -> Step<Self> {
        let is_named = args.len() < 2;
        let (src, dest) = if is_named && args.accept(REPLACE) {
            SIMPLE[0].1
        } else {
            take_factors(args, is_named)?
        };
        Ok(Self { src, dest })
    }

    fn write(&self, lines: &mut Lines) {
        write_factors((self.src, self.dest), lines);
    }
}

const SIMPLE_NAMES: &[&str] = &[REPLACE, "add", "modulate", "alpha_blend"];
const SIMPLE: [(LayerOperation, Factors); 4] = [
    (LayerOperation::Source1, (BlendFactor::One, BlendFactor::Zero)),
    (LayerOperation::Add, (BlendFactor::One, BlendFactor::One)),
    (LayerOperation::Modulate, (BlendFactor::DestColour, BlendFactor::Zero)),
    (LayerOperation::BlendTextureAlpha, (BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha)),
];
pub(super) const COLOUR_OP: Shape = Words(SIMPLE_NAMES);

fn expand((op, (src, dest)): (LayerOperation, Factors)) -> (ColourOp, MultipassFallback) {
    (ColourOp { op, ..ColourOp::default() }, MultipassFallback { src, dest })
}

pub(super) fn read_colour_op(unit: &mut TextureUnit, args: &mut Args<'_>) -> Step {
    args.at_most(1)?;
    let (op, fallback) = expand(args.named(SIMPLE_NAMES, &SIMPLE)?);
    (unit.colour_op_ex, unit.colour_op_multipass_fallback) = (op.into(), fallback);
    Ok(())
}

pub(super) fn write_colour_op(unit: &TextureUnit, lines: &mut Lines) {
    if let Some(index) = SIMPLE.into_iter().position(|simple| {
        expand(simple) == (*unit.colour_op_ex, unit.colour_op_multipass_fallback)
    }) {
        lines.bare(SIMPLE_NAMES[index]);
    }
}

impl StaticDefault for ColourOp {
    fn static_default() -> &'static Self {
        static DEFAULT: LazyLock<ColourOp> = LazyLock::new(ColourOp::default);
        &DEFAULT
    }
}

impl StaticDefault for AlphaOp {
    fn static_default() -> &'static Self {
        static DEFAULT: LazyLock<AlphaOp> = LazyLock::new(AlphaOp::default);
        &DEFAULT
    }
}

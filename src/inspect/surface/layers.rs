//! Evaluating a pass's `colour_op_ex` and `alpha_op_ex`, layer by layer.

use super::term::{Mix, Term};
use super::{Map, Rgb};
use crate::compiler::model::{Colour, LayerOperation, LayerSource, Pass, ProgramSlot, TextureUnit};

/// The result of applying a pass's texture units to the lit colour.
pub(super) struct Layers {
    pub(super) colour: Mix,
    /// The alpha, repeated in each channel.
    pub(super) alpha: Term,
    pub(super) is_alpha_exact: bool,
}

/// The sources that one layer can read, for either colour or alpha.
#[derive(Clone, Copy)]
struct Inputs {
    current: Mix,
    diffuse: Mix,
    texture: Mix,
}

/// A `colour_op_ex` or an `alpha_op_ex`.
struct Operation {
    kind: LayerOperation,
    sources: [(LayerSource, Option<Rgb>); 2],
    manual_factor: Option<f32>,
}

impl Layers {
    pub(super) fn evaluate(pass: &Pass, units: &[&TextureUnit], lost: &mut Vec<String>) -> Self {
        let diffuse = if pass.lighting() { Mix::LIT } else { Mix::grey(1.0) };
        Self::starting_from(diffuse, pass, units, lost)
    }

    /// Returns whether the vertex colours are visible in the result.
    ///
    /// A pass starts from them if it tracks them, or if it has neither lighting nor a fragment
    /// program. A layer may still replace them.
    pub(super) fn show_vertex_colours(pass: &Pass, units: &[&TextureUnit]) -> bool {
        let is_plain = !pass.lighting() && pass.program_ref(ProgramSlot::Fragment).is_none();
        (is_plain || pass.vertexcolour().diffuse())
            && !Self::starting_from(Mix::LIT, pass, units, &mut Vec::new()).colour.lit.is_zero()
    }

    fn starting_from(
        diffuse: Mix,
        pass: &Pass,
        units: &[&TextureUnit],
        lost: &mut Vec<String>,
    ) -> Self {
        let has_own_alpha = pass.lighting() && !pass.vertexcolour().diffuse();
        let opacity = Mix::grey(if has_own_alpha { pass.diffuse().alpha() } else { 1.0 });
        let mut colour = Inputs { current: diffuse, diffuse, texture: diffuse };
        let mut alpha = Inputs { current: opacity, diffuse: opacity, texture: opacity };
        let mut is_alpha_exact = true;

        let is_programmed = pass.program_ref(ProgramSlot::Fragment).is_some();
        let main_unit = is_programmed.then(|| likeliest_colour_unit(units));
        for (index, unit) in units.iter().enumerate() {
            if let Some(setting) = Map::unsupported_setting(unit) {
                lost.push(setting.to_owned());
                continue;
            }
            if main_unit.is_some_and(|main| main != Some(index)) {
                lost.push(FURTHER_LAYER.to_owned());
                continue;
            }
            let texture = Term { texture: unit.texture().map(|_| index), ..Term::ONE }.into();
            (colour.texture, alpha.texture) = (texture, texture);
            // A fragment program replaces the fixed-function operations.
            let default = TextureUnit::default();
            let (colour_op, alpha_op) = operations(if is_programmed { &default } else { unit });

            let new_colour = colour_op.apply(colour, alpha).or_else(|| {
                let is_further = texture.has_texture() && colour.current.has_texture();
                lost.push(if is_further { FURTHER_LAYER } else { "`colour_op_ex`" }.to_owned());
                if is_further {
                    return None;
                }
                // It is better to approximate the first image than to leave it out.
                let as_if_opaque =
                    colour_op.apply(colour, Inputs { texture: Mix::grey(1.0), ..alpha });
                as_if_opaque.or(colour.current.times(texture))
            });
            let new_alpha = alpha_op.apply(alpha, alpha);
            is_alpha_exact &= new_alpha.is_some();
            colour.current = new_colour.unwrap_or(colour.current);
            alpha.current = new_alpha.unwrap_or(alpha.current);
        }
        Self { colour: colour.current, alpha: alpha.current.constant, is_alpha_exact }
    }
}

const FURTHER_LAYER: &str = "an additional `texture_unit`";

/// Guesses which unit has the main colour image. Only the program knows what its textures are for,
/// so we go by the units' names, and then by their order.
fn likeliest_colour_unit(units: &[&TextureUnit]) -> Option<usize> {
    let is_named_for_colour = |unit: &TextureUnit| {
        let name = unit.texture_alias().or(unit.name()).unwrap_or_default().to_ascii_lowercase();
        super::samplers::COLOUR.iter().any(|word| name.contains(word))
    };
    (0..units.len())
        .filter(|&at| {
            units[at].texture().is_some() && Map::unsupported_setting(units[at]).is_none()
        })
        .min_by_key(|&at| !is_named_for_colour(units[at]))
}

fn operations(unit: &TextureUnit) -> (Operation, Operation) {
    let (colour, alpha) = (unit.colour_op_ex(), unit.alpha_op_ex());
    let grey = |value| [value; 3];
    (
        Operation {
            kind: colour.op(),
            sources: [
                (colour.source1(), colour.manual1().map(Colour::rgb)),
                (colour.source2(), colour.manual2().map(Colour::rgb)),
            ],
            manual_factor: colour.manual_factor(),
        },
        Operation {
            kind: alpha.op(),
            sources: [
                (alpha.source1(), alpha.manual1().map(grey)),
                (alpha.source2(), alpha.manual2().map(grey)),
            ],
            manual_factor: alpha.manual_factor(),
        },
    )
}

impl Operation {
    fn apply(&self, inputs: Inputs, alphas: Inputs) -> Option<Mix> {
        let [first, second] = self.sources.map(|(source, manual)| match source {
            LayerSource::Current => Some(inputs.current),
            LayerSource::Texture => Some(inputs.texture),
            LayerSource::Diffuse => Some(inputs.diffuse),
            LayerSource::Manual => manual.map(|colour| Term::plain(colour).into()),
            LayerSource::Specular => None,
        });
        // A blend factor that depends on a texture's alpha cannot be expressed in terms of that
        // texture's colour.
        let blend =
            |share: Mix| if share.has_texture() { None } else { first?.blended(second?, share) };
        let result = match self.kind {
            LayerOperation::Source1 => first?,
            LayerOperation::Source2 => second?,
            LayerOperation::Modulate => first?.times(second?)?,
            LayerOperation::ModulateX2 => first?.times(second?)?.scaled(2.0),
            LayerOperation::ModulateX4 => first?.times(second?)?.scaled(4.0),
            LayerOperation::Add => first?.plus(second?)?,
            LayerOperation::AddSigned => first?.plus(second?)?.minus(Mix::grey(0.5))?,
            LayerOperation::AddSmooth => first?.plus(second?)?.minus(first?.times(second?)?)?,
            LayerOperation::Subtract => first?.minus(second?)?,
            LayerOperation::BlendDiffuseAlpha => blend(alphas.diffuse)?,
            LayerOperation::BlendTextureAlpha => blend(alphas.texture)?,
            LayerOperation::BlendCurrentAlpha => blend(alphas.current)?,
            LayerOperation::BlendManual => blend(Mix::grey(self.manual_factor?))?,
            LayerOperation::BlendDiffuseColour => blend(inputs.diffuse)?,
            LayerOperation::DotProduct => return None,
        };
        result.clamped()
    }
}

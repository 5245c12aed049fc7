//! How a pass's triangles, lines and points become pixels.

use super::Pass;
use crate::base::text::number;
use crate::compiler::model::prelude::*;

words! {
    /// The winding, seen from the camera, of the triangles that the GPU culls.
    pub enum CullHardware {
        Clockwise = "clockwise", Anticlockwise = "anticlockwise", None = "none",
    }

    /// The faces that a scene manager may cull.
    pub enum CullSoftware { Back = "back", Front = "front", None = "none" }

    /// How triangles are filled.
    pub enum PolygonMode { Solid = "solid", Wireframe = "wireframe", Points = "points" }
}

record! {
    /// A `depth_bias`.
    #[derive(Copy)]
    pub struct DepthBias with setters {
        /// The constant bias, in units of the depth buffer's resolution.
        constant: f32;
        /// The bias that is multiplied by the triangle's slope.
        slope_scale: f32;
    }

    /// How points shrink with distance. A point's size is divided by a polynomial in the distance,
    /// which has these coefficients.
    #[derive(Copy)]
    pub struct PointAttenuation with setters {
        /// The constant term.
        constant: f32;
        /// The linear term.
        linear: f32 = 1.0;
        /// The quadratic term.
        quadratic: f32;
    }
}

impl Field for DepthBias {
    const SHAPE: Shape = Sequence(&[Real("constant"), Optional(&Real("slope_scale"))]);

    fn take(args: &mut Args<'_>) -> Step<Self> {
        Ok(Self { constant: args.next()?, slope_scale: real_or(args, 0.0)? })
    }

    fn write(&self, lines: &mut Lines) {
        lines.put(&self.constant).put(&Some(self.slope_scale).filter(|&scale| scale != 0.0));
    }
}

impl DepthBias {
    /// Reads a `depth_bias` statement. If it has no slope scale, the current scale is kept.
    pub(in crate::compiler::model) fn read_keeping_scale(&mut self, args: &mut Args<'_>) -> Step {
        args.at_most(2)?;
        *self = Self { constant: args.next()?, slope_scale: real_or(args, self.slope_scale)? };
        Ok(())
    }
}

/// Reads an optional number. Returns `default` if the number is missing or invalid, since OGRE
/// silently ignores an invalid one.
pub(in crate::compiler::model) fn real_or(args: &mut Args<'_>, default: f32) -> Step<f32> {
    if args.peek().is_some_and(|word| number::real(word).is_none()) {
        args.word(&f32::SHAPE)?;
        args.report_ignored(&f32::SHAPE);
        return Ok(default);
    }
    Ok(args.optional()?.unwrap_or(default))
}

pub(super) const ATTENUATION: Shape = Sequence(&[
    bool::SHAPE,
    Optional(&Sequence(&[Real("constant"), Real("linear"), Real("quadratic")])),
]);

pub(super) fn read_attenuation(pass: &mut Pass, args: &mut Args<'_>) -> Step {
    args.at_most(4)?;
    let mut terms = PointAttenuation::default();
    let is_on: bool = args.next()?;
    if is_on && args.len() > 1 {
        terms.constant = args.next().unwrap_or(terms.constant);
        terms.linear = args.next().unwrap_or(terms.linear);
        if !args.has(Dialect::drops_quadratic_attenuation) || args.peek().is_none() {
            terms.quadratic = args.next().unwrap_or(terms.quadratic);
        } else if args.peek().and_then(number::real).is_none_or(|(value, _)| value != 0.0) {
            args.warn(code::IGNORED_VALUE, Some(3), &|| {
                (
                    "OGRE 14 never reads the quadratic term".to_owned(),
                    "set it from code, or use only the linear term".to_owned(),
                )
            });
        }
    }
    pass.point_size_attenuation = is_on.then_some(terms).into();
    Ok(())
}

pub(super) fn write_attenuation(pass: &Pass, lines: &mut Lines) {
    lines.put(&pass.point_size_attenuation.is_some());
    lines.put(
        &pass.point_size_attenuation.map(|terms| [terms.constant, terms.linear, terms.quadratic]),
    );
}

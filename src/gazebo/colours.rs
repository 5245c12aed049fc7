//! Computes the colours that make a surface look the same in gz-sim as it did in Classic.
//!
//! Classic adds light in sRGB, and gz-sim adds it in linear space. Decoding a colour from sRGB
//! makes up for most of the difference, and converting the lights makes up for the rest. An
//! emissive colour is added to the lit colour, so it can match under only one set of lights. The
//! reference lighting is an ambient light of 0.3, and a sun that adds another 0.3.

use std::array::from_fn;

use crate::emit::export::number::linear;
use crate::inspect::surface::{BLACK, Rgb, Surface};

/// The brightness of a white surface in Classic under the reference lighting.
const LIT_WHITE: f32 = 0.6;
/// The sun's specular colour, as a fraction of [`LIT_WHITE`].
const SUN_SPECULAR: f32 = 1.0 / 3.0;
/// The cosine that Classic raises to the power of the shininess, for a surface that faces the
/// viewer.
const HALFWAY_COSINE: f32 = 0.867;
/// The smallest difference in a colour that is easy to see.
const FAINT: f32 = 0.05;

/// The colours of a material in gz-sim, in linear space.
pub(super) struct Colours {
    pub(super) ambient: Rgb,
    pub(super) diffuse: Rgb,
    pub(super) specular: Rgb,
    pub(super) emissive: Rgb,
    /// Whether Classic shows a broad highlight that these colours do not reproduce.
    pub(super) lack_sheen: bool,
}

/// Which way a surface faces.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Facing {
    Any,
    /// The surface faces upwards, like the ground.
    Level,
}

impl Facing {
    /// Combines Classic's ambient and diffuse values into the one value that gz-sim has. Under
    /// typical lighting, most surfaces get half their light from the sun or lamps, and the ground
    /// gets about three quarters.
    pub(super) fn mix(self, ambient: f32, diffuse: f32) -> f32 {
        match self {
            Self::Any => f32::midpoint(ambient, diffuse),
            Self::Level => (ambient + 3.0 * diffuse) / 4.0,
        }
    }

    pub(super) fn lit_colour(self, surface: &Surface<'_>) -> Rgb {
        from_fn(|at| self.mix(surface.ambient[at], surface.colour[at]))
    }
}

pub(super) fn brightest(colour: Rgb) -> f32 {
    colour.into_iter().fold(0.0, f32::max)
}

/// Returns the factor by which to brighten the surface's image. gz-sim refuses a colour above 1, so
/// any extra brightness must go into the image.
pub(super) fn gain(surface: &Surface<'_>, facing: Facing) -> f32 {
    if surface.colour_map.is_some() { brightest(facing.lit_colour(surface)).max(1.0) } else { 1.0 }
}

impl Colours {
    pub(super) fn of(surface: &Surface<'_>, facing: Facing) -> Self {
        let (gain, opacity) = (gain(surface, facing), surface.opacity);
        let plain = facing.lit_colour(surface).map(|value| value / gain);
        if surface.is_unlit {
            // gz-sim does not multiply the emissive colour by the opacity.
            let emissive = plain.map(|value| linear(value.min(1.0) * opacity));
            return Self {
                ambient: BLACK,
                diffuse: BLACK,
                specular: BLACK,
                emissive,
                lack_sheen: false,
            };
        }
        let sheen = sheen(surface);
        let is_painted_on = surface.colour_map.is_none() && brightest(sheen) >= FAINT;
        let wanted: Rgb = from_fn(|at| plain[at] + sheen[at]);
        let lit = if is_painted_on { wanted } else { plain }.map(|value| value.clamp(0.0, 1.0));
        let emissive = from_fn(|at| {
            if surface.emission_map != surface.colour_map {
                return linear(surface.emission[at].min(1.0) * opacity);
            }
            // Work out how much gz-sim must add to the lit colour to reach the sum that Classic
            // shows.
            let dark = LIT_WHITE * lit[at];
            let sum = dark + surface.emission[at].max(0.0) / gain;
            // A sum above 1 shows only where an image darkens it again.
            let bright = opacity * if surface.colour_map.is_some() { sum } else { sum.min(1.0) };
            let added = linear(bright) * bright.max(1.0).powi(2) - linear(dark * opacity);
            // In the dark, the whole emissive colour is visible.
            added.max(linear(surface.emission[at] / gain * opacity)).min(1.0)
        });
        Self {
            ambient: surface.ambient.map(|value| linear(value / gain)),
            diffuse: lit.map(linear),
            specular: surface.specular.map(linear),
            emissive,
            lack_sheen: (0..3).any(|at| wanted[at] - lit[at].max(plain[at]) > 3.0 * FAINT),
        }
    }
}

/// Returns the colour that Classic's specular highlight adds to a face. A low shininess spreads
/// that highlight over the whole face, whereas gz-sim's highlight is always faint.
fn sheen(surface: &Surface<'_>) -> Rgb {
    // Classic draws no highlight at all for a shininess of 0.
    let spread = if surface.shininess > 0.0 { HALFWAY_COSINE.powf(surface.shininess) } else { 0.0 };
    surface.specular.map(|value| value * SUN_SPECULAR * spread)
}

//! Numbers as the targets write them.

/// `value` without the noise of `f32` arithmetic: 0.2 rather than 0.19999998807907104.
pub(crate) fn tidy(value: f32) -> f64 {
    if !value.is_finite() || value.abs() < f32::EPSILON {
        return 0.0;
    }
    format!("{value:.5e}").parse().unwrap_or_default()
}

/// `value` within 0 to 1.
pub(crate) fn fraction(value: f32) -> f64 {
    tidy(value.clamp(0.0, 1.0))
}

/// `value` within 0 to 1, to four places, which tell apart the darkest two of 256 linear steps.
#[cfg(feature = "sdf")]
pub(crate) fn short(value: f32) -> f64 {
    (fraction(value) * 1e4).round() / 1e4
}

/// `value` to four significant digits.
#[cfg(feature = "sdf")]
pub(crate) fn significant(value: f32) -> f64 {
    format!("{:.3e}", tidy(value)).parse().unwrap_or_default()
}

/// OGRE shows a colour's numbers as they are, so they are sRGB. This is the light that one gives.
pub(crate) fn linear(value: f32) -> f32 {
    match value.clamp(0.0, 1.0) {
        dark @ ..=0.04045 => dark / 12.92,
        1.0 => 1.0,
        value => ((value + 0.055) / 1.055).powf(2.4),
    }
}

/// Red, green and blue within 0 to 1, with spaces between them.
#[cfg(feature = "export")]
pub(crate) fn rgb_text(colour: [f32; 3]) -> String {
    let [red, green, blue] = colour.map(fraction);
    format!("{red} {green} {blue}")
}

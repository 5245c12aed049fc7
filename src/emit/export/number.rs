//! Rounds and converts numbers for the target formats.

/// Rounds away the noise of `f32` arithmetic, to give 0.2 rather than 0.19999998807907104.
pub(crate) fn tidy(value: f32) -> f64 {
    if !value.is_finite() || value.abs() < f32::EPSILON {
        return 0.0;
    }
    format!("{value:.5e}").parse().unwrap_or_default()
}

/// Clamps `value` to the range 0 to 1, and [tidies](tidy) it.
pub(crate) fn fraction(value: f32) -> f64 {
    tidy(value.clamp(0.0, 1.0))
}

/// Clamps `value` to the range 0 to 1, and rounds it to four decimal places. That is enough to tell
/// the two darkest of 256 levels apart once they are linear.
#[cfg(feature = "sdf")]
pub(crate) fn short(value: f32) -> f64 {
    (fraction(value) * 1e4).round() / 1e4
}

/// Rounds `value` to four significant digits.
#[cfg(feature = "sdf")]
pub(crate) fn significant(value: f32) -> f64 {
    format!("{:.3e}", tidy(value)).parse().unwrap_or_default()
}

/// Converts a colour component from sRGB to linear. OGRE displays colour values unchanged, so they
/// are in effect sRGB.
pub(crate) fn linear(value: f32) -> f32 {
    match value.clamp(0.0, 1.0) {
        dark @ ..=0.04045 => dark / 12.92,
        1.0 => 1.0,
        value => ((value + 0.055) / 1.055).powf(2.4),
    }
}

/// Formats red, green and blue with spaces between them, each clamped to the range 0 to 1.
#[cfg(feature = "export")]
pub(crate) fn rgb_text(colour: [f32; 3]) -> String {
    let [red, green, blue] = colour.map(fraction);
    format!("{red} {green} {blue}")
}

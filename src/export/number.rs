//! Numbers as the targets write them.

/// `value` without the noise of `f32` arithmetic: 0.2 rather than 0.19999998807907104.
pub(super) fn tidy(value: f32) -> f64 {
    if !value.is_finite() || value.abs() < f32::EPSILON {
        return 0.0;
    }
    format!("{value:.5e}").parse().unwrap_or_default()
}

/// `value` within 0 to 1.
pub(super) fn fraction(value: f32) -> f64 {
    tidy(value.clamp(0.0, 1.0))
}

/// Red, green and blue within 0 to 1, with spaces between them.
pub(super) fn rgb_text(colour: [f32; 3]) -> String {
    let [red, green, blue] = colour.map(fraction);
    format!("{red} {green} {blue}")
}

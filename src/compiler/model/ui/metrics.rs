//! How a change of `metrics_mode` affects an element's lengths.
//!
//! OGRE stores each length twice, as a fraction of the screen and in the mode's unit, and
//! converts between them with the viewport's size. While scripts load, that size is zero.

use super::OverlayElement;
use crate::compiler::model::prelude::*;

words! {
    /// The unit of an overlay element's lengths.
    pub enum MetricsMode {
        Relative = "relative", Pixels = "pixels",
        RelativeAspectAdjusted = "relative_aspect_adjusted",
    }
}

/// The screen's height in `relative_aspect_adjusted` units.
const ADJUSTED_HEIGHT: f32 = 10_000.0;

/// The internal copies that OGRE keeps of a border's or a text's lengths, in addition to the
/// lengths that its getters report.
#[derive(Clone, Copy)]
pub(crate) struct Lengths<const N: usize> {
    mode: MetricsMode,
    relative: [f32; N],
    /// The lengths that are drawn in `relative_aspect_adjusted` mode. OGRE still reports `relative`
    /// in that mode.
    adjusted: [f32; N],
}

impl<const N: usize> Default for Lengths<N> {
    fn default() -> Self {
        Self { mode: MetricsMode::Relative, relative: [0.0; N], adjusted: [0.0; N] }
    }
}

fn whole_units(length: f32) -> f32 {
    (length as i32 as u16).into()
}

impl<const N: usize> Lengths<N> {
    pub(super) fn assign(
        &mut self,
        index: usize,
        length: f32,
        reported: &mut f32,
        args: &mut Args<'_>,
    ) {
        let is_cut = self.mode != MetricsMode::Relative && args.in_script();
        if is_cut && whole_units(length) == 0.0 && length > 0.0 {
            args.warn(code::MISREAD_NUMBER, None, &|| {
                (
                    format!("OGRE rounds {length} down to 0"),
                    format!("in `{}` mode, this takes whole numbers", self.mode),
                )
            });
        }
        let stored = if self.mode == MetricsMode::RelativeAspectAdjusted {
            &mut self.adjusted[index]
        } else {
            reported
        };
        *stored = if is_cut { whole_units(length) } else { length };
    }

    /// Returns the lengths that a script must give to reproduce this state.
    pub(super) fn written(&self, reported: [f32; N]) -> [f32; N] {
        if self.mode == MetricsMode::RelativeAspectAdjusted { self.adjusted } else { reported }
    }

    /// Switches to `mode`, and returns the lengths that OGRE then reports. The two scales convert a
    /// fraction of the screen to pixels and to adjusted units.
    fn switch(
        &mut self,
        mode: MetricsMode,
        reported: [f32; N],
        (to_pixels, to_adjusted): (f32, f32),
    ) -> [f32; N] {
        if std::mem::replace(&mut self.mode, mode) == MetricsMode::Relative {
            self.relative = reported;
        }
        self.adjusted = self.relative.map(|length| whole_units(length * to_adjusted));
        if mode == MetricsMode::Pixels {
            self.relative.map(|length| whole_units(length * to_pixels))
        } else {
            self.relative
        }
    }
}

impl OverlayElement {
    /// Returns an element with the lengths that a script must set before `metrics_mode`. OGRE keeps
    /// reporting these lengths after the mode changes.
    pub(crate) fn before_metrics_mode(&self) -> Self {
        let mut before = Self::new(self.name(), self.element_type());
        if self.metrics_mode == MetricsMode::RelativeAspectAdjusted {
            if let (Some(text), Some(own)) = (&mut before.text_area, &self.text_area) {
                (text.char_height, text.space_width) = (own.char_height, own.space_width);
            }
            if let (Some(border), Some(own)) = (&mut before.border, &self.border) {
                border.border_size = own.border_size;
            }
        }
        before
    }
}

pub(super) fn read_mode(element: &mut OverlayElement, args: &mut Args<'_>) -> Step {
    let mode = args.whole().unwrap_or(MetricsMode::Relative);
    if !args.in_script() {
        element.metrics_mode = mode;
        return Ok(());
    }
    let char_height =
        |element: &OverlayElement| element.text_area.as_ref().map_or(0.0, |text| text.char_height);
    let before = char_height(element);
    switch_mode(element, mode);
    if before >= 1.0 && char_height(element) == 0.0 {
        args.warn(code::OVERRIDDEN_SETTING, None, &|| {
            (
                "this discards the earlier `char_height`".to_owned(),
                "put `char_height` after this line".to_owned(),
            )
        });
    }
    Ok(())
}

pub(super) fn switch_mode(element: &mut OverlayElement, mode: MetricsMode) {
    let old = std::mem::replace(&mut element.metrics_mode, mode);
    if mode == MetricsMode::Relative && old != mode {
        [element.left, element.top, element.width, element.height] = element.relative_bounds.0;
    }
    let (across, down) = if mode == MetricsMode::RelativeAspectAdjusted {
        (f32::NAN, 1.0 / ADJUSTED_HEIGHT)
    } else {
        (1.0, 1.0)
    };
    element.relative_bounds.0 =
        [element.left * across, element.top * down, element.width * across, element.height * down];
    if let Some(border) = &mut element.border {
        border.border_size = border.lengths.0.switch(mode, border.border_size, (1.0, 1.0));
    }
    if let Some(text) = &mut element.text_area {
        [text.char_height, text.space_width] = text.lengths.0.switch(
            mode,
            [text.char_height, text.space_width],
            (0.0, ADJUSTED_HEIGHT),
        );
    }
}

cached!(
    <N> for Lengths<N> as (MetricsMode, [[f32; N]; 2]),
    |lengths| (lengths.mode, [lengths.relative, lengths.adjusted]),
    |(mode, [relative, adjusted])| Some(Self { mode, relative, adjusted })
);

//! The parts of its target that a pass draws on.

use crate::compiler::model::prelude::*;

const MAX_VIEWPORTS: u32 = 16;
const WHOLE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];
const AREA: Shape = Sequence(&[Real("left"), Real("top"), Real("width"), Real("height")]);
pub(super) const VIEWPORT: Shape =
    Sequence(&[Optional(&Integer("index", MAX_VIEWPORTS - 1)), AREA, Optional(&AREA)]);

record! {
    /// A `viewport`. Each area is a left, a top, a width and a height, from 0 to 1.
    #[derive(Copy)]
    pub struct Viewport {
        /// The area that the image is stretched to fill.
        area: ([f32; 4]) = WHOLE;
        /// The area that the image is clipped to.
        scissor: ([f32; 4]) = WHOLE;
    }
}

pub(super) fn read(viewports: &mut Vec<Viewport>, args: &mut Args<'_>) -> Step {
    args.count_in(&[4, 5, 8, 9])?;
    let first = args.len() % 4;
    let mut index = if first == 1 { args.next().unwrap_or(0) } else { 0 };
    if index >= MAX_VIEWPORTS {
        let describe = || (format!("a pass has at most {MAX_VIEWPORTS} viewports"), None);
        args.error(code::INVALID_VALUE, Some(0), &describe);
        index = 0;
    }
    viewports.resize(viewports.len().max(index as usize + 1), Viewport::default());
    let Viewport { area, scissor } = &mut viewports[index as usize];
    let step = args.fill(&mut *area);
    if args.len() >= 8 {
        args.seek(first + 4);
        return args.fill(scissor);
    }
    *scissor = *area;
    step
}

pub(super) fn write(viewports: &[Viewport], lines: &mut Lines) {
    for (index, Viewport { area, scissor }) in viewports.iter().enumerate() {
        lines.put(&Some(index as u32).filter(|&index| index != 0)).put(area);
        lines.put(&Some(*scissor).filter(|scissor| scissor != area)).end();
    }
}

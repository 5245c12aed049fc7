//! The buffers that a node or a workspace declares.

use super::texture::{HEIGHT, WIDTH, write_side};
use super::values::{push_within_limit, take_number};
use crate::base::text::is_number;
use crate::compiler::model::prelude::*;

record! {
    /// A `buffer` of a node or a workspace.
    pub struct NodeBuffer {
        /// The name.
        name: Link;
        /// The number of elements, before any scaling.
        elements: u32;
        /// The size of each element, in bytes.
        bytes_per_element: u32;
        /// If set, the number of elements is scaled by this multiple of the final target's width.
        target_width_scaled: (Option<f32>);
        /// If set, the number of elements is scaled by this multiple of the final target's height.
        target_height_scaled: (Option<f32>);
    }
}

pub(super) const BUFFER: Shape = Sequence(&[
    Link::SHAPE,
    Integer("elements", 0xffff),
    Integer("bytes_per_element", 0xff),
    Optional(&Choice(&[Words(&["target_width"]), WIDTH])),
    Optional(&Choice(&[Words(&["target_height"]), HEIGHT])),
]);

pub(super) fn read_buffer(buffers: &mut Vec<NodeBuffer>, args: &mut Args<'_>) -> Step {
    let mut buffer = NodeBuffer { name: args.local_name()?, ..NodeBuffer::default() };
    let factor = |args: &mut Args<'_>| {
        take_number(args).map(|factor| Some(factor).filter(|&factor: &f32| factor != 0.0))
    };
    while let Some(word) = args.peek() {
        match args.position() {
            1 if is_number(word) => buffer.elements = args.next()?,
            2 if is_number(word) => buffer.bytes_per_element = args.next()?,
            _ => match args.word(&BUFFER)? {
                "target_width" => buffer.target_width_scaled = Some(1.0),
                "target_height" => buffer.target_height_scaled = Some(1.0),
                "target_width_scaled" => buffer.target_width_scaled = factor(args)?,
                "target_height_scaled" => buffer.target_height_scaled = factor(args)?,
                _ => return Err(args.invalid(&Choice(&[WIDTH, HEIGHT]))),
            },
        }
    }
    if buffer.elements == 0 || buffer.bytes_per_element == 0 {
        let describe =
            || ("a buffer needs a number of elements and an element size".to_owned(), None);
        return Err(args.error(code::MISSING_VALUE, None, &describe));
    }
    push_within_limit(buffers, buffer, args)
}

pub(super) fn write_buffers(buffers: &[NodeBuffer], lines: &mut Lines) {
    for buffer in buffers {
        lines.put(&buffer.name).put(&buffer.elements).put(&buffer.bytes_per_element);
        let (width, height) = (buffer.target_width_scaled, buffer.target_height_scaled);
        for (keyword, factor) in [("target_width", width), ("target_height", height)] {
            if factor.is_some() {
                write_side(lines, keyword, None, factor);
            }
        }
        lines.end();
    }
}

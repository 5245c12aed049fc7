//! Render target views (`rtv`), which group textures that are drawn on together.

use super::pixel_format::GpuFormat;
use super::texture::{DEFAULT_POOL, NodeTexture, OWN_POOL};
use crate::base::text::number;
use crate::compiler::model::prelude::*;

model! {
    /// An `rtv`: the textures that receive a target's colour, depth and stencil output.
    pub struct TargetView("rtv") in NEXT {
        header {
            /// The name by which targets refer to the view.
            name: str;
        }
        properties {
            /// The colour attachments. A line gives either one attachment with its index, or the
            /// names of all the attachments.
            colour: [(Option<Attachment>)],
                read: read_colour,
                write: |view, lines| for (index, entry) in view.colour.iter().enumerate() {
                    if let Some(entry) = entry {
                        entry.write(lines.bare(index));
                    }
                },
                shape: Choice(&[Sequence(&[Integer("index", 7), ENTRY]), Repeated(&Link::SHAPE)])
                => repeated();
            /// The depth attachment.
            depth: (Option<&Attachment>),
                read: |view, args| view.read_own_attachment(args, |view| &mut view.depth),
                write: |view, lines| view.depth.iter().for_each(|entry| entry.write(lines)),
                shape: ENTRY;
            /// The stencil attachment.
            stencil: (Option<&Attachment>),
                read: |view, args| view.read_own_attachment(args, |view| &mut view.stencil),
                write: |view, lines| view.stencil.iter().for_each(|entry| entry.write(lines)),
                shape: ENTRY;
            /// The pool that the depth buffer comes from, if the view names no depth attachment.
            depth_pool: u16 = DEFAULT_POOL;
            /// Whether the pooled depth buffer can be sampled.
            depth_texture: bool;
            /// The format of the pooled depth buffer.
            depth_format: (Option<GpuFormat>), read: read_depth_format, shape: GpuFormat::DEPTH;
            /// Whether depth is tested but never written.
            depth_read_only: bool;
            /// Whether the stencil is tested but never written.
            stencil_read_only: bool;
        }
        rows {
            /// Sets `depth` and `stencil` to the same texture.
            depth_stencil,
                read: |view, args| {
                    let step = read_entry(&mut view.depth, args);
                    view.stencil.clone_from(&view.depth);
                    step
                },
                write: |_, _| (),
                shape: ENTRY
                => shorthand();
        }
        data {
            /// The unknown or misplaced properties and objects, which Ogre-Next does not use.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }
}

record! {
    /// One texture of a [`TargetView`].
    pub struct Attachment {
        /// The texture.
        texture: Link;
        /// The mipmap level that is drawn on.
        mip: u8;
        /// The slice that is drawn on.
        slice: u8;
        /// The texture that the samples are resolved into.
        resolve: (Option<Link>);
        /// The mipmap level of the `resolve` texture.
        resolve_mip: u8;
        /// The slice of the `resolve` texture.
        resolve_slice: u8;
        /// Whether a shader chooses the slice.
        all_layers: bool;
    }
}

const OPTION: Shape = Choice(&[
    Sequence(&[Words(&["mip", "mipmap", "slice", "resolve_mip", "resolve_mipmap"]), u8::SHAPE]),
    Sequence(&[Words(&["resolve"]), Link::SHAPE]),
    Sequence(&[Words(&["all_layers"]), bool::SHAPE]),
]);
const ENTRY: Shape = Sequence(&[Link::SHAPE, Optional(&Repeated(&OPTION))]);

impl TargetView {
    pub(super) fn of(texture: &NodeTexture) -> Self {
        let entry = Some(Attachment { texture: texture.name.clone(), ..Attachment::default() });
        let view = Self { name: texture.name.name.clone(), ..Self::default() };
        match texture.format.filter(|format| format.is_depth()) {
            Some(format) => Self {
                stencil: entry.clone().filter(|_| format.has_stencil()),
                depth: entry,
                ..view
            },
            None => {
                let NodeTexture { depth_pool, depth_texture, depth_format, .. } = *texture;
                Self { colour: vec![entry], depth_pool, depth_texture, depth_format, ..view }
            }
        }
    }

    pub(crate) fn textures(&self) -> impl Iterator<Item = &Link> {
        let entries = self.colour.iter().chain([&self.depth, &self.stencil]).flatten();
        entries.flat_map(|entry| entry.resolve.iter().chain([&entry.texture]))
    }

    fn read_own_attachment(
        &mut self,
        args: &mut Args<'_>,
        field: fn(&mut Self) -> &mut Option<Attachment>,
    ) -> Step {
        if args.in_script() {
            self.depth_pool = OWN_POOL;
        }
        read_entry(field(self), args)
    }
}

impl Attachment {
    fn write(&self, lines: &mut Lines) {
        lines.put(&self.texture).bare_if(self.resolve.is_some(), "resolve").put(&self.resolve);
        let numbers = [
            ("mip", self.mip, 0),
            ("resolve_mip", self.resolve_mip, self.mip),
            ("slice", self.slice, 0),
        ];
        for (keyword, value, _) in numbers.into_iter().filter(|(_, value, usual)| value != usual) {
            lines.bare(keyword).put(&value);
        }
        if self.resolve_slice != self.slice {
            lines.bare("resolve_slice").put(&self.resolve_slice);
        }
        lines.bare_if(self.all_layers, "all_layers true").end();
    }
}

fn read_entry(place: &mut Option<Attachment>, args: &mut Args<'_>) -> Step {
    let texture = args.local_name()?;
    let entry = place.get_or_insert_default();
    entry.texture = texture;
    let (mut resolve_mip, mut resolve_slice) = (None, None);
    while args.peek().is_some() {
        let (word, at) = (args.word(&OPTION)?, args.position());
        let step = match word {
            "resolve" => args.local_name().map(|name| entry.resolve = Some(name)),
            "mip" | "mipmap" => {
                args.next().map(|level| (entry.mip, entry.resolve_mip) = (level, level))
            }
            "resolve_mip" | "resolve_mipmap" => args.next().map(|level| resolve_mip = Some(level)),
            "slice" => args.next().map(|slice| (entry.slice, entry.resolve_slice) = (slice, slice)),
            "resolve_slice" => args.next().map(|slice| {
                resolve_slice = Some(slice);
                let help = "remove it; `slice` sets both";
                let message =
                    "Ogre-Next applies `resolve_slice`, but always reports it as an error";
                args.error(code::INVALID_VALUE, Some(at - 1), &|| {
                    (message.into(), Some(help.into()))
                });
            }),
            "all_layers" => args.next().map(|is_on| entry.all_layers = is_on),
            _ => {
                args.report_ignored(&OPTION);
                Ok(())
            }
        };
        // A word that is not a valid value may be the next option, so it is read again.
        if step.is_err() {
            args.seek(at);
        }
    }
    entry.resolve_mip = resolve_mip.unwrap_or(entry.resolve_mip);
    entry.resolve_slice = resolve_slice.unwrap_or(entry.resolve_slice);
    Ok(())
}

fn read_colour(view: &mut TargetView, args: &mut Args<'_>) -> Step {
    if args.peek().and_then(number::decimal).is_some() {
        let index = args.next::<u32>()? as usize;
        args.check_list_length(index + 1)?;
        view.colour.resize(view.colour.len().max(index + 1), None);
        return read_entry(&mut view.colour[index], args);
    }
    args.check_list_length(args.len())?;
    for index in 0..args.len().max(1) {
        let texture = args.local_name()?;
        if index >= view.colour.len() {
            view.colour.push(None);
        }
        // Ogre-Next always changes the last attachment, whatever the position of the name.
        if let Some(last) = view.colour.last_mut() {
            last.get_or_insert_default().texture = texture;
        }
    }
    Ok(())
}

fn read_depth_format(view: &mut TargetView, args: &mut Args<'_>) -> Step {
    args.count_in(&[1])?;
    view.depth_format = None;
    let format: GpuFormat = args.next()?;
    view.depth_format = Some(format);
    if format.is_depth() { Ok(()) } else { Err(args.invalid(&GpuFormat::DEPTH)) }
}

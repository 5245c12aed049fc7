//! The textures and buffers that shaders write to at will, and the passes that bind them.

use super::old_spellings;
use super::pixel_format::GpuFormat;
use super::values::{fatal, push};
use crate::base::text::is_number;
use crate::compiler::model::prelude::*;

model! {
    /// The settings of a `bind_uav` pass.
    pub struct UavPass("pass") in NEXT {
        properties {
            /// The first slot, unless it stays as it is.
            starting_slot: (Option<u8>), read: |it, args| {
                it.starting_slot = Some(args.whole()?).filter(|&slot| slot != u8::MAX);
                Ok(())
            } => first_only();
            /// Binds one of the node's textures to a slot.
            uavs: [Uav],
                read: |it, args| read_texture(&mut it.uavs, args, false),
                write: |it, lines| write_textures(&it.uavs, lines),
                clear: |it, _| it.uavs.retain(|uav| uav.external),
                shape: TEXTURE
                => keyword("uav") repeated() counted();
            /// Binds a buffer to a slot, or with the slot alone, empties it.
            uav_buffers: [UavBuffer],
                read: |it, args| read_buffer(&mut it.uav_buffers, args, false),
                write: |it, lines| write_buffers(&it.uav_buffers, lines),
                shape: BUFFER
                => keyword("uav_buffer") repeated() counted();
        }
        rows {
            /// Binds a texture that the application made.
            uav_external,
                read: |it, args| read_texture(&mut it.uavs, args, false),
                write: |it, lines| write_textures(&it.uavs, lines),
                clear: |it, _| it.uavs.retain(|uav| !uav.external),
                shape: TEXTURE
                => repeated() counted();
        }
    }

    /// The settings of a `compute` pass.
    pub struct ComputePass("pass") in NEXT {
        properties {
            /// The compute job that it runs.
            job: (Option<str>) => counted();
            /// Gives the job one of the node's textures to write to.
            uavs: [Uav],
                read: |it, args| read_texture(&mut it.uavs, args, true),
                write: |it, lines| write_textures(&it.uavs, lines),
                shape: Sequence(&[SLOT, Text("texture"), ACCESS, Optional(&JOB_OPTION)])
                => keyword("uav") repeated() counted();
            /// Gives the job a buffer to write to.
            uav_buffers: [UavBuffer],
                read: |it, args| read_buffer(&mut it.uav_buffers, args, true),
                write: |it, lines| write_buffers(&it.uav_buffers, lines),
                shape: BUFFER
                => keyword("uav_buffer") repeated() counted();
        }
    }
}

record! {
    /// How a shader uses a UAV. In a script, `read` gives leave to write too.
    #[derive(Copy, Eq, Hash)]
    pub struct UavAccess {
        /// Whether it reads.
        read: bool;
        /// Whether it writes.
        write: bool;
        /// Whether it need not wait for an earlier pass that wrote.
        allow_write_after_write: bool;
    }

    /// A `uses_uav`.
    #[derive(Copy)]
    pub struct UavUse {
        /// The slot.
        slot: u32;
        /// How it is used.
        #[json(flatten)]
        access: UavAccess;
    }

    /// A `uav` or `uav_external`.
    pub struct Uav {
        /// The slot.
        slot: u32;
        /// The texture.
        texture: Link;
        /// How it is used.
        #[json(flatten)]
        access: UavAccess;
        /// The level.
        mipmap: i32;
        /// The format that it is seen in, unless that is its own.
        format: (Option<GpuFormat>);
        /// Whether the application made the texture.
        external: bool;
    }

    /// A `uav_buffer`.
    pub struct UavBuffer {
        /// The slot.
        slot: u32;
        /// The buffer, unless the slot is emptied.
        buffer: (Option<Link>);
        /// How it is used.
        #[json(flatten)]
        access: UavAccess;
        /// The first byte.
        offset: u32;
        /// How many bytes, or 0 for the rest.
        size: u32;
    }
}

const AGAIN: &str = "allow_write_after_write";
const EXTERNAL: &str = "uav_external";
const SLOT: Shape = Integer("slot", 63);
const ACCESS: Shape = Words(&["read", "write"]);
const MIPMAP: Shape = Sequence(&[Words(&["mipmap"]), u8::SHAPE]);
const JOB_OPTION: Shape = Choice(&[MIPMAP, GpuFormat::SHAPE, Words(&[AGAIN])]);
const TEXTURE: Shape =
    Sequence(&[SLOT, Text("texture"), ACCESS, Optional(&MIPMAP), Optional(&GpuFormat::SHAPE)]);
const BUFFER: Shape = Sequence(&[
    SLOT,
    Text("buffer"),
    ACCESS,
    Optional(&Sequence(&[Integer("offset", 0xffff), Optional(&Integer("size", 0xffff))])),
]);
pub(super) const USE: Shape = Sequence(&[SLOT, ACCESS, Optional(&Words(&[AGAIN]))]);

impl UavAccess {
    /// Takes the next word if it is one of these switches.
    fn accept(&mut self, args: &mut Args<'_>, can_write_again: bool) -> bool {
        if args.accept("read") {
            (self.read, self.write) = (true, self.write || args.in_script());
        } else if args.accept("write") {
            self.write = true;
        } else if can_write_again && args.accept(AGAIN) {
            self.allow_write_after_write = true;
        } else {
            return false;
        }
        true
    }

    fn require(self, args: &mut Args<'_>) {
        if !self.read && !self.write {
            args.missing(&ACCESS);
        }
    }

    /// One word is enough, and some statements have room for no more.
    fn put(self, lines: &mut Lines) -> &mut Lines {
        let (read, write) = (self.read, self.write && !self.read);
        lines
            .bare_if(read, "read")
            .bare_if(write, "write")
            .bare_if(self.allow_write_after_write, AGAIN)
    }
}

fn count_from(args: &mut Args<'_>, fewest: usize, most: usize) -> Step {
    args.count_in(&[1, 2, 3, 4, 5, 6, 7, 8][fewest - 1..most])
}

pub(super) fn read_use(uses: &mut Vec<UavUse>, args: &mut Args<'_>) -> Step {
    count_from(args, 2, 4)?;
    let mut new = UavUse { slot: args.next().unwrap_or(0), ..UavUse::default() };
    while args.peek().is_some() {
        if !new.access.accept(args, true) {
            args.word(&ACCESS)?;
            args.invalid(&Words(&["read", "write", AGAIN]));
        }
    }
    push(uses, new, args)
}

pub(super) fn write_uses(uses: &[UavUse], lines: &mut Lines) {
    for it in uses {
        it.access.put(lines.put(&it.slot)).end();
    }
}

fn read_texture(uavs: &mut Vec<Uav>, args: &mut Args<'_>, is_compute: bool) -> Step {
    if is_compute {
        count_from(args, 3, 5)?
    } else {
        count_from(args, 1, 8)?
    }
    let slot = args.next().or(Err(Stop::Object))?;
    if args.peek().is_none() {
        return Err(fatal(args, 0, "this slot has no texture", "name one, or remove the line"));
    }
    let external = args.keyword() == EXTERNAL;
    let mut uav = Uav { slot, texture: args.local_name()?, external, ..Uav::default() };
    let mut is_level_next = false;
    while let Some(word) = args.peek() {
        if uav.access.accept(args, is_compute) {
        } else if args.accept("mipmap") {
            is_level_next = true;
        } else if is_number(word) && std::mem::take(&mut is_level_next) {
            uav.mipmap = args.next().unwrap_or(0);
        } else {
            args.word(&GpuFormat::SHAPE)?;
            let format = GpuFormat::from_word(word).filter(|&it| it != GpuFormat::OF_TARGET);
            if format.is_none() && old_spellings::reject(args, code::IGNORED_VALUE).is_none() {
                args.unread(&Choice(&[ACCESS, MIPMAP, GpuFormat::SHAPE]));
            }
            uav.format = if is_number(word) { uav.format } else { format };
        }
    }
    uav.access.require(args);
    push(uavs, uav, args)
}

fn write_textures(uavs: &[Uav], lines: &mut Lines) {
    let external = lines.keyword() == EXTERNAL;
    uavs.iter().filter(|it| it.external == external).for_each(|uav| uav.write(lines));
}

impl Uav {
    pub(crate) fn keyword(&self) -> &'static str {
        if self.external { EXTERNAL } else { "uav" }
    }

    pub(crate) fn write(&self, lines: &mut Lines) {
        self.access.put(lines.put(&self.slot).put(&self.texture)).put(&self.format);
        if self.mipmap != 0 {
            lines.bare("mipmap").put(&self.mipmap);
        }
        lines.end();
    }
}

fn read_buffer(buffers: &mut Vec<UavBuffer>, args: &mut Args<'_>, is_compute: bool) -> Step {
    if is_compute {
        count_from(args, 3, 5)?
    } else {
        count_from(args, 1, 6)?
    }
    let mut new = UavBuffer { slot: args.next().or(Err(Stop::Object))?, ..UavBuffer::default() };
    if args.peek().is_none() {
        new.access.read = true;
        return push(buffers, new, args);
    }
    new.buffer = Some(args.local_name()?);
    let mut has_offset = false;
    while let Some(word) = args.peek() {
        if is_number(word) {
            let is_size = std::mem::replace(&mut has_offset, true);
            *(if is_size { &mut new.size } else { &mut new.offset }) = args.next().unwrap_or(0);
        } else if !new.access.accept(args, is_compute) {
            args.word(&ACCESS)?;
            args.invalid(&ACCESS);
        }
    }
    new.access.require(args);
    push(buffers, new, args)
}

fn write_buffers(buffers: &[UavBuffer], lines: &mut Lines) {
    for it in buffers {
        lines.put(&it.slot);
        if let Some(name) = &it.buffer {
            let count = if it.size != 0 { 2 } else { usize::from(it.offset != 0) };
            it.access.put(lines.put(name)).put(&[it.offset, it.size][..count].to_vec());
        }
        lines.end();
    }
}

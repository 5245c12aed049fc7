//! Unordered access views (UAVs), and the passes that bind them. A UAV is a texture or a buffer
//! that shaders can write to at any position.

use super::old_spellings;
use super::pixel_format::GpuFormat;
use super::values::{push_within_limit, report_fatal};
use crate::base::text::is_number;
use crate::compiler::model::prelude::*;

model! {
    /// The settings of a `bind_uav` pass.
    pub struct UavPass("pass") in NEXT {
        properties {
            /// The first UAV slot. If it is not set, the current first slot is kept.
            starting_slot: (Option<u8>), read: |pass, args| {
                pass.starting_slot = Some(args.whole()?).filter(|&slot| slot != u8::MAX);
                Ok(())
            } => first_only();
            /// Binds one of the node's textures to a slot.
            uavs: [Uav],
                read: |pass, args| read_texture(&mut pass.uavs, args, false),
                write: |pass, lines| write_textures(&pass.uavs, lines),
                clear: |pass, _| pass.uavs.retain(|uav| uav.external),
                shape: TEXTURE
                => keyword("uav") repeated() miscount_ends_block();
            /// Binds a buffer to a slot. A line that gives only the slot empties it.
            uav_buffers: [UavBuffer],
                read: |pass, args| read_buffer(&mut pass.uav_buffers, args, false),
                write: |pass, lines| write_buffers(&pass.uav_buffers, lines),
                shape: BUFFER
                => keyword("uav_buffer") repeated() miscount_ends_block();
        }
        rows {
            /// Binds a texture that the application made.
            uav_external,
                read: |pass, args| read_texture(&mut pass.uavs, args, false),
                write: |pass, lines| write_textures(&pass.uavs, lines),
                clear: |pass, _| pass.uavs.retain(|uav| !uav.external),
                shape: TEXTURE
                => repeated() miscount_ends_block();
        }
    }

    /// The settings of a `compute` pass.
    pub struct ComputePass("pass") in NEXT {
        properties {
            /// The compute job that the pass runs.
            job: (Option<str>) => miscount_ends_block();
            /// Gives the job one of the node's textures to write to.
            uavs: [Uav],
                read: |pass, args| read_texture(&mut pass.uavs, args, true),
                write: |pass, lines| write_textures(&pass.uavs, lines),
                shape: Sequence(&[SLOT, Text("texture"), ACCESS, Optional(&JOB_OPTION)])
                => keyword("uav") repeated() miscount_ends_block();
            /// Gives the job a buffer to write to.
            uav_buffers: [UavBuffer],
                read: |pass, args| read_buffer(&mut pass.uav_buffers, args, true),
                write: |pass, lines| write_buffers(&pass.uav_buffers, lines),
                shape: BUFFER
                => keyword("uav_buffer") repeated() miscount_ends_block();
        }
    }
}

record! {
    /// How a shader accesses a UAV. In a script, `read` also allows writing.
    #[derive(Copy, Eq, Hash)]
    pub struct UavAccess {
        /// Whether the shader reads the UAV.
        read: bool;
        /// Whether the shader writes to the UAV.
        write: bool;
        /// Whether the pass can write without waiting for an earlier pass that also wrote.
        allow_write_after_write: bool;
    }

    /// A `uses_uav`.
    #[derive(Copy)]
    pub struct UavUse {
        /// The slot.
        slot: u32;
        /// How the slot is accessed.
        #[json(flatten)]
        access: UavAccess;
    }

    /// A `uav` or `uav_external`.
    pub struct Uav {
        /// The slot.
        slot: u32;
        /// The texture.
        texture: Link;
        /// How the texture is accessed.
        #[json(flatten)]
        access: UavAccess;
        /// The mipmap level.
        mipmap: i32;
        /// The format to view the texture in, instead of its own format.
        format: (Option<GpuFormat>);
        /// Whether the application made the texture.
        external: bool;
    }

    /// A `uav_buffer`.
    pub struct UavBuffer {
        /// The slot.
        slot: u32;
        /// The buffer, or `None` to empty the slot.
        buffer: (Option<Link>);
        /// How the buffer is accessed.
        #[json(flatten)]
        access: UavAccess;
        /// The offset of the first byte.
        offset: u32;
        /// The number of bytes, or 0 for the rest of the buffer.
        size: u32;
    }
}

const WRITE_AFTER_WRITE: &str = "allow_write_after_write";
const EXTERNAL: &str = "uav_external";
const SLOT: Shape = Integer("slot", 63);
const ACCESS: Shape = Words(&["read", "write"]);
const MIPMAP: Shape = Sequence(&[Words(&["mipmap"]), u8::SHAPE]);
const JOB_OPTION: Shape = Choice(&[MIPMAP, GpuFormat::SHAPE, Words(&[WRITE_AFTER_WRITE])]);
const TEXTURE: Shape =
    Sequence(&[SLOT, Text("texture"), ACCESS, Optional(&MIPMAP), Optional(&GpuFormat::SHAPE)]);
const BUFFER: Shape = Sequence(&[
    SLOT,
    Text("buffer"),
    ACCESS,
    Optional(&Sequence(&[Integer("offset", 0xffff), Optional(&Integer("size", 0xffff))])),
]);
pub(super) const USE: Shape = Sequence(&[SLOT, ACCESS, Optional(&Words(&[WRITE_AFTER_WRITE]))]);

impl UavAccess {
    /// Consumes the next word if it is one of the access flags, and returns whether it was.
    fn accept(&mut self, args: &mut Args<'_>, can_write_again: bool) -> bool {
        if args.accept("read") {
            (self.read, self.write) = (true, self.write || args.in_script());
        } else if args.accept("write") {
            self.write = true;
        } else if can_write_again && args.accept(WRITE_AFTER_WRITE) {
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

    /// Writes the flags. `read` implies `write`, so only one of the two is written. Some statements
    /// have no room for both.
    fn put(self, lines: &mut Lines) -> &mut Lines {
        let (read, write) = (self.read, self.write && !self.read);
        lines
            .bare_if(read, "read")
            .bare_if(write, "write")
            .bare_if(self.allow_write_after_write, WRITE_AFTER_WRITE)
    }
}

fn count_between(args: &mut Args<'_>, fewest: usize, most: usize) -> Step {
    args.count_in(&[1, 2, 3, 4, 5, 6, 7, 8][fewest - 1..most])
}

pub(super) fn read_use(uses: &mut Vec<UavUse>, args: &mut Args<'_>) -> Step {
    count_between(args, 2, 4)?;
    let mut new = UavUse { slot: args.next().unwrap_or(0), ..UavUse::default() };
    while args.peek().is_some() {
        if !new.access.accept(args, true) {
            args.word(&ACCESS)?;
            args.invalid(&Words(&["read", "write", WRITE_AFTER_WRITE]));
        }
    }
    push_within_limit(uses, new, args)
}

pub(super) fn write_uses(uses: &[UavUse], lines: &mut Lines) {
    for usage in uses {
        usage.access.put(lines.put(&usage.slot)).end();
    }
}

fn read_texture(uavs: &mut Vec<Uav>, args: &mut Args<'_>, is_compute: bool) -> Step {
    if is_compute {
        count_between(args, 3, 5)?
    } else {
        count_between(args, 1, 8)?
    }
    let slot = args.next().or(Err(Stop::Object))?;
    if args.peek().is_none() {
        return Err(report_fatal(
            args,
            0,
            "this slot has no texture",
            "name one, or remove the line",
        ));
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
            let format =
                GpuFormat::from_word(word).filter(|&format| format != GpuFormat::OF_TARGET);
            if format.is_none() && old_spellings::reject(args, code::IGNORED_VALUE).is_none() {
                args.report_ignored(&Choice(&[ACCESS, MIPMAP, GpuFormat::SHAPE]));
            }
            uav.format = if is_number(word) { uav.format } else { format };
        }
    }
    uav.access.require(args);
    push_within_limit(uavs, uav, args)
}

fn write_textures(uavs: &[Uav], lines: &mut Lines) {
    let external = lines.keyword() == EXTERNAL;
    uavs.iter().filter(|uav| uav.external == external).for_each(|uav| uav.write(lines));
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
        count_between(args, 3, 5)?
    } else {
        count_between(args, 1, 6)?
    }
    let mut new = UavBuffer { slot: args.next().or(Err(Stop::Object))?, ..UavBuffer::default() };
    if args.peek().is_none() {
        new.access.read = true;
        return push_within_limit(buffers, new, args);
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
    push_within_limit(buffers, new, args)
}

fn write_buffers(buffers: &[UavBuffer], lines: &mut Lines) {
    for binding in buffers {
        lines.put(&binding.slot);
        if let Some(name) = &binding.buffer {
            let count = if binding.size != 0 { 2 } else { usize::from(binding.offset != 0) };
            binding
                .access
                .put(lines.put(name))
                .put(&[binding.offset, binding.size][..count].to_vec());
        }
        lines.end();
    }
}

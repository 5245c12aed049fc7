//! The textures that a node or a workspace declares.

use smol_str::SmolStr;

use super::old_spellings;
use super::pixel_format::GpuFormat;
use super::values::{push_within_limit, report_fatal, take_number};
use crate::base::text::is_number;
use crate::compiler::model::prelude::*;

/// The prefix that the name of a workspace's texture must have, and that no other texture may have.
pub(crate) const GLOBAL_PREFIX: &str = "global_";

pub(super) const NO_DEPTH_POOL: u16 = 0;
pub(super) const DEFAULT_POOL: u16 = 1;
pub(super) const OWN_POOL: u16 = 65534;
const UNSET_POOL: u16 = 65535;

words! {
    /// The type of a [`NodeTexture`].
    pub enum NodeTextureType {
        TwoD = "2d", TwoDArray = "2d_array", ThreeD = "3d", Cubemap = "cubemap",
        CubemapArray = "cubemap_array",
    }
}

record! {
    /// A `texture` of a node or a workspace.
    pub struct NodeTexture {
        /// The name.
        name: Link;
        /// The type of the texture.
        #[json(rename = "type")]
        texture_type: NodeTextureType = NodeTextureType::TwoD;
        /// The width in pixels, unless the width depends on the final target.
        width: (Option<u32>);
        /// The height in pixels, unless the height depends on the final target.
        height: (Option<u32>);
        /// The width as a multiple of the final target's width.
        target_width_scaled: (Option<f32>);
        /// The height as a multiple of the final target's height.
        target_height_scaled: (Option<f32>);
        /// The depth, or the number of slices.
        depth: u32 = 1;
        /// Whether the texture follows the orientation of the screen.
        target_orientation_mode: bool;
        /// The pixel format, which can be `target_format`.
        format: (Option<GpuFormat>);
        /// The number of samples per pixel, or `auto`.
        msaa: str = SmolStr::new_static("1");
        /// Whether the samples are resolved only when a pass asks for that.
        explicit_resolve: bool;
        /// The number of mipmap levels, or 0 for a full chain.
        mipmaps: u8 = 1;
        /// Whether the GPU may generate the mipmaps.
        automipmaps: bool;
        /// Whether shaders may write to the texture.
        uav: bool;
        /// Whether the texture may be read in another format.
        reinterpretable: bool;
        /// Whether the texture keeps its pixels from one frame to the next.
        keep_content: bool;
        /// The pool that the depth buffer comes from.
        depth_pool: u16 = UNSET_POOL;
        /// Whether the depth buffer can be sampled.
        depth_texture: bool;
        /// The format of the depth buffer.
        depth_format: (Option<GpuFormat>);
    }
}

pub(super) const WIDTH: Shape = Sequence(&[Words(&["target_width_scaled"]), Real("factor")]);
pub(super) const HEIGHT: Shape = Sequence(&[Words(&["target_height_scaled"]), Real("factor")]);
const SWITCHES: Shape = Words(&[
    "target_format",
    "target_orientation_mode",
    "msaa_auto",
    "explicit_resolve",
    "no_automipmaps",
    "uav",
    "reinterpretable",
    "keep_content",
    "depth_texture",
]);
const OPTION: Shape = Choice(&[
    GpuFormat::SHAPE,
    SWITCHES,
    Words(NodeTextureType::WORDS.split_at(1).1),
    Sequence(&[Words(&["mipmaps", "mipmap", "depth_pool"]), u8::SHAPE]),
    Sequence(&[Words(&["msaa"]), Words(&["2", "4", "8"])]),
    Sequence(&[Words(&["depth_format"]), GpuFormat::DEPTH]),
]);
pub(super) const TEXTURE: Shape = Sequence(&[
    Link::SHAPE,
    Choice(&[
        Sequence(&[Integer("width", 0xffff), Integer("height", 0xffff)]),
        Sequence(&[
            Choice(&[Words(&["target_width"]), WIDTH]),
            Choice(&[Words(&["target_height"]), HEIGHT]),
        ]),
    ]),
    Optional(&Integer("depth", 0xff)),
    Optional(&Repeated(&OPTION)),
]);

impl NodeTexture {
    pub(super) fn take(args: &mut Args<'_>) -> Step<Self> {
        let mut texture = Self { name: args.local_name()?, automipmaps: true, ..Self::default() };
        // Each scale factor is an extra value, so it moves the position of the depth by one.
        let mut factors = [false; 2];
        while let Some(word) = args.peek() {
            let depth_place = 3 + factors.iter().filter(|&&factor| factor).count();
            match (word, args.position()) {
                (_, 1) if is_number(word) => {
                    (texture.width, texture.target_width_scaled) = take_pixels(args)?;
                }
                (_, 2) if is_number(word) => {
                    (texture.height, texture.target_height_scaled) = take_pixels(args)?;
                }
                (_, at) if is_number(word) && (at == 3 || at == depth_place) => {
                    texture.depth = args.next()?;
                }
                _ => texture.read_option(args, &mut factors)?,
            }
        }
        let Self { width, height, target_width_scaled, target_height_scaled, .. } = texture;
        let has_side =
            |pixels: Option<u32>, factor: Option<f32>| pixels.is_some() || factor.is_some();
        if !has_side(width, target_width_scaled) || !has_side(height, target_height_scaled) {
            let describe = || ("a texture needs a width and a height".to_owned(), None);
            return Err(args.error(code::MISSING_VALUE, None, &describe));
        }
        texture.automipmaps &= texture.mipmaps != 1;
        match texture.texture_type {
            NodeTextureType::TwoD => texture.depth = 1,
            NodeTextureType::Cubemap => texture.depth = 6,
            _ => {}
        }
        Ok(texture)
    }

    fn read_option(&mut self, args: &mut Args<'_>, factors: &mut [bool; 2]) -> Step {
        match args.word(&OPTION)? {
            "target_width" => (self.width, _) = (None, self.target_width_scaled.get_or_insert(1.0)),
            "target_height" => {
                (self.height, _) = (None, self.target_height_scaled.get_or_insert(1.0))
            }
            "target_width_scaled" => {
                (self.width, self.target_width_scaled) = (None, Some(take_number(args)?));
                factors[0] = true;
            }
            "target_height_scaled" => {
                (self.height, self.target_height_scaled) = (None, Some(take_number(args)?));
                factors[1] = true;
            }
            "target_orientation_mode" => self.target_orientation_mode = true,
            "target_format" => self.format = Some(GpuFormat::OF_TARGET),
            "msaa" => self.msaa = take_samples(args)?,
            "msaa_auto" => self.msaa = SmolStr::new_static("auto"),
            "explicit_resolve" => self.explicit_resolve = true,
            "mipmap" | "mipmaps" => self.mipmaps = take_number::<i32>(args)? as u8,
            "no_automipmaps" => self.automipmaps = false,
            "uav" => self.uav = true,
            "reinterpretable" => self.reinterpretable = true,
            "keep_content" => self.keep_content = true,
            "depth_pool" => self.depth_pool = take_number(args)?,
            "depth_texture" => self.depth_texture = true,
            "depth_format" => self.depth_format = Some(args.next()?),
            word => match (NodeTextureType::from_word(word), GpuFormat::from_word(word)) {
                (Some(shape), _) if shape != NodeTextureType::TwoD => self.texture_type = shape,
                (_, Some(format)) => {
                    self.format = Some(format);
                    if self.depth_pool == UNSET_POOL {
                        self.depth_pool = self.default_pool();
                    }
                }
                _ => {
                    return Err(old_spellings::reject(args, code::INVALID_VALUE)
                        .unwrap_or_else(|| args.invalid(&OPTION)));
                }
            },
        }
        Ok(())
    }

    fn default_pool(&self) -> u16 {
        match self.format {
            None | Some(GpuFormat::OF_TARGET) => UNSET_POOL,
            Some(GpuFormat::NULL) => NO_DEPTH_POOL,
            Some(format) if format.is_depth() => OWN_POOL,
            Some(_) => DEFAULT_POOL,
        }
    }

    fn write(&self, lines: &mut Lines) {
        lines.put(&self.name);
        // A height in pixels must be the second value, so a scale factor for the width has to be
        // written after it.
        let is_factor_late = self.width.is_none() && self.height.is_some();
        let factor = self.target_width_scaled.filter(|&factor| factor != 1.0);
        write_side(lines, "target_width", self.width, factor.filter(|_| !is_factor_late));
        write_side(lines, "target_height", self.height, self.target_height_scaled);
        if !matches!(self.texture_type, NodeTextureType::TwoD | NodeTextureType::Cubemap) {
            lines.put(&self.depth);
        }
        if is_factor_late && factor.is_some() {
            write_side(lines, "target_width", None, factor);
        }
        lines
            .put(&Some(self.texture_type).filter(|&shape| shape != NodeTextureType::TwoD))
            .put(&self.format);
        match &*self.msaa {
            "1" => &mut *lines,
            "auto" => lines.bare("msaa_auto"),
            samples => lines.bare("msaa").word(samples),
        };
        if self.mipmaps != 1 {
            lines.bare("mipmaps").put(&self.mipmaps).bare_if(!self.automipmaps, "no_automipmaps");
        }
        if self.depth_pool != self.default_pool() {
            lines.bare("depth_pool").put(&self.depth_pool);
        }
        lines
            .bare_if(self.depth_format.is_some(), "depth_format")
            .put(&self.depth_format)
            .bare_if(self.depth_texture, "depth_texture")
            .bare_if(self.target_orientation_mode, "target_orientation_mode")
            .bare_if(self.explicit_resolve, "explicit_resolve")
            .bare_if(self.uav, "uav")
            .bare_if(self.reinterpretable, "reinterpretable")
            .bare_if(self.keep_content, "keep_content")
            .end();
    }
}

/// Reads a width or a height in pixels. A size of 0 means the size of the final target.
fn take_pixels(args: &mut Args<'_>) -> Step<(Option<u32>, Option<f32>)> {
    Ok(match args.next()? {
        0 => (None, Some(1.0)),
        pixels => (Some(pixels), None),
    })
}

fn take_samples(args: &mut Args<'_>) -> Step<SmolStr> {
    const SAMPLES: Shape = Integer("samples", 16);
    let word = args.word(&SAMPLES)?;
    match word.trim_start_matches('0').starts_with(|first: char| first.is_ascii_digit()) {
        true => Ok(word.into()),
        false => Err(args.invalid(&SAMPLES)),
    }
}

pub(super) fn write_side(
    lines: &mut Lines,
    keyword: &str,
    pixels: Option<u32>,
    factor: Option<f32>,
) {
    match (pixels, factor) {
        (Some(pixels), _) => lines.put(&pixels),
        (None, None | Some(1.0)) => lines.bare(keyword),
        (None, Some(factor)) => lines.bare(format_args!("{keyword}_scaled")).put(&factor),
    };
}

/// Adds the texture that the statement declares. `is_taken` returns whether something other than
/// these textures already uses a name.
pub(super) fn declare(
    textures: &mut Vec<NodeTexture>,
    args: &mut Args<'_>,
    is_global: bool,
    is_taken: impl Fn(&str) -> bool,
) -> Step {
    let texture = NodeTexture::take(args)?;
    let name = Quoted(&texture.name);
    if args.in_script() && texture.name.starts_with(GLOBAL_PREFIX) != is_global {
        let message = format!("{name} cannot be the name of this texture");
        let help =
            "the name of a workspace's texture must start with `global_`, and other names must not";
        return Err(report_fatal(args, 0, &message, help));
    }
    if is_taken(&texture.name) || textures.iter().any(|known| known.name == texture.name) {
        return Err(report_fatal(
            args,
            0,
            &format!("the name {name} is already in use"),
            "rename one of the two",
        ));
    }
    push_within_limit(textures, texture, args)
}

pub(super) fn write_textures(textures: &[NodeTexture], lines: &mut Lines) {
    textures.iter().for_each(|texture| texture.write(lines));
}

//! The textures that a compositor renders to.

use super::CompositorTechnique;
use crate::base::text::number;
use crate::compiler::model::material::texture_type;
use crate::compiler::model::prelude::*;
use crate::compiler::model::{PixelFormat, TextureType};

record! {
    /// A `texture` of a compositor. The width and the height are each given either in pixels or as
    /// a multiple of the viewport's.
    pub struct RenderTexture {
        /// The name by which targets and passes refer to the texture.
        name: str;
        /// The type of the texture.
        #[json(rename = "type")]
        texture_type: TextureType = TextureType::TwoD;
        /// The width in pixels.
        width: (Option<u32>);
        /// The height in pixels.
        height: (Option<u32>);
        /// The width as a multiple of the viewport's.
        target_width_scaled: (Option<f32>) = Some(1.0);
        /// The height as a multiple of the viewport's.
        target_height_scaled: (Option<f32>) = Some(1.0);
        /// The number of layers in a texture array.
        depth: u32 = 1;
        /// The format of each attachment.
        formats: [PixelFormat];
        /// The number of samples per pixel. 0 turns anti-aliasing off, and 1 uses the viewport's
        /// setting.
        fsaa: u32 = 1;
        /// Whether writes are converted to sRGB.
        gamma: bool;
        /// The pool that the depth buffer comes from, or 0 for no depth buffer.
        depth_pool: u16 = 1;
        /// Whether other compositors may reuse the texture's memory.
        pooled: bool;
        /// Which compositors can refer to the texture.
        scope: TextureScope = TextureScope::Local;
    }

    /// A `texture_ref`.
    pub struct TextureRef {
        /// The texture's name in this technique.
        name: str;
        /// The compositor that owns the texture.
        compositor: Link;
        /// The texture's name in the compositor that owns it.
        texture: str;
    }
}

words! {
    /// Which compositors can refer to a compositor's texture.
    pub enum TextureScope { Local = "local_scope", Chain = "chain_scope", Global = "global_scope" }
}

/// The keywords for a texture's width and for its height. In each pair, the first selects the
/// viewport's size and the second selects a multiple of it.
const SIDES: [[&str; 2]; 2] =
    [["target_width", "target_width_scaled"], ["target_height", "target_height_scaled"]];
const POOLED: &str = "pooled";
const GAMMA: &str = "gamma";
const NO_FSAA: &str = "no_fsaa";
const FSAA: &str = "fsaa";
const DEPTH_POOL: &str = "depth_pool";

const OPTIONS: Shape = Choice(&[
    Words(&[POOLED, GAMMA, NO_FSAA]),
    Sequence(&[Words(&[FSAA, DEPTH_POOL]), Integer("integer", 16)]),
    Words(TextureType::WORDS.split_at(6).0.split_at(3).1),
    TextureScope::SHAPE,
]);
pub(super) const TEXTURE: Shape = Sequence(&[
    Text("name"),
    Choice(&[
        Integer("width", 0xffff),
        Words(&[SIDES[0][0]]),
        Sequence(&[Words(&[SIDES[0][1]]), Real("factor")]),
    ]),
    Choice(&[
        Integer("height", 0xffff),
        Words(&[SIDES[1][0]]),
        Sequence(&[Words(&[SIDES[1][1]]), Real("factor")]),
    ]),
    Optional(&Integer("layers", 1)),
    Repeated(&PixelFormat::SHAPE),
    Optional(&Repeated(&OPTIONS)),
]);

pub(super) fn read_texture(technique: &mut CompositorTechnique, args: &mut Args<'_>) -> Step {
    let texture = take_texture(args).or(Err(Stop::Object))?;
    check_name(technique, &texture.name, args)?;
    upsert(&mut technique.textures, texture, args, |_, _| false)
}

/// A texture's width or height while its statement is being read.
#[derive(Clone, Copy)]
struct Side {
    pixels: Option<u32>,
    factor: f32,
}

fn take_texture(args: &mut Args<'_>) -> Step<RenderTexture> {
    let mut texture = RenderTexture { name: args.next()?, ..RenderTexture::default() };
    let mut sides = [Side { pixels: None, factor: 1.0 }; 2];
    while let Some(word) = args.peek() {
        let shape = texture_type(word, args).filter(|shape| {
            matches!(
                shape,
                TextureType::Cubic | TextureType::TwoDArray | TextureType::TwoDMultisample
            )
        });
        let has_shapes = !args.in_script() || args.has(Dialect::has_newer_effects);
        let shape = if has_shapes { shape } else { None };
        let position = args.position();
        if shape.is_none() && number::integer(word).is_some() && position <= 3 {
            let size = args.next()?;
            match sides.get_mut(position - 1) {
                Some(side) => side.pixels = Some(size),
                None => texture.depth = size,
            }
            continue;
        }
        args.word(&TEXTURE)?;
        if let Some((side, [_, scaled])) =
            sides.iter_mut().zip(SIDES).find(|(_, words)| words.contains(&word))
        {
            if word == scaled {
                side.factor = args.next()?;
            }
            side.pixels = Some(0);
            continue;
        }
        match (word, shape, TextureScope::from_word(word)) {
            (_, Some(shape), _) => texture.texture_type = shape,
            (_, _, Some(scope)) => texture.scope = scope,
            (POOLED, ..) => texture.pooled = true,
            (GAMMA, ..) => texture.gamma = true,
            (NO_FSAA, ..) => texture.fsaa = 0,
            (FSAA, ..) if args.allows(OGRE_14) => texture.fsaa = args.next()?,
            (DEPTH_POOL, ..) => {
                texture.depth_pool = args.next::<u32>()?.try_into().unwrap_or(u16::MAX)
            }
            _ => texture.formats.push(
                PixelFormat::parse(word, args)
                    .ok_or_else(|| args.invalid(&Choice(&[PixelFormat::SHAPE, OPTIONS])))?,
            ),
        }
    }
    let fault = match sides {
        _ if sides.iter().any(|side| side.pixels.is_none()) => {
            "a texture needs a width and a height"
        }
        _ if texture.formats.is_empty() => "a texture needs a pixel format",
        _ if texture.depth != 1 && texture.texture_type != TextureType::TwoDArray => {
            "only a `2d_array` texture has layers"
        }
        _ => {
            let split = |Side { pixels, factor }| {
                (pixels.filter(|&pixels| pixels != 0), (pixels == Some(0)).then_some(factor))
            };
            [
                (texture.width, texture.target_width_scaled),
                (texture.height, texture.target_height_scaled),
            ] = sides.map(split);
            return Ok(texture);
        }
    };
    Err(args.error(code::MISSING_VALUE, None, &|| (fault.to_owned(), None)))
}

fn check_name(technique: &CompositorTechnique, name: &str, args: &mut Args<'_>) -> Step {
    let mut names = technique
        .textures
        .iter()
        .map(RenderTexture::name)
        .chain(technique.texture_refs.iter().map(TextureRef::name));
    if names.all(|known| known != name) {
        return Ok(());
    }
    Err(args.error(code::INVALID_VALUE, Some(0), &|| {
        (
            format!("the technique already has a texture {}", Quoted(name)),
            Some("rename one of them".to_owned()),
        )
    }))
}

pub(super) fn write_textures(technique: &CompositorTechnique, lines: &mut Lines) {
    for texture in &technique.textures {
        lines.put(&texture.name);
        let sizes = [
            (texture.width, texture.target_width_scaled),
            (texture.height, texture.target_height_scaled),
        ];
        for (size, [whole, scaled]) in sizes.into_iter().zip(SIDES) {
            match size {
                (Some(pixels), _) => lines.put(&pixels),
                (None, None | Some(1.0)) => lines.bare(whole),
                (None, Some(factor)) => lines.bare(scaled).put(&factor),
            };
        }
        lines.put(&Some(texture.depth).filter(|&layers| layers != 1));
        for format in &texture.formats {
            lines.bare(format);
        }
        lines.put(&Some(texture.texture_type).filter(|&shape| shape != TextureType::TwoD));
        lines
            .bare_if(texture.pooled, POOLED)
            .bare_if(texture.gamma, GAMMA)
            .bare_if(texture.fsaa == 0, NO_FSAA);
        if texture.fsaa > 1 {
            lines.bare(FSAA).put(&texture.fsaa);
        }
        if texture.depth_pool != 1 {
            lines.bare(DEPTH_POOL).put(&texture.depth_pool);
        }
        lines.put(&Some(texture.scope).filter(|&scope| scope != TextureScope::Local)).end();
    }
}

pub(super) fn read_texture_ref(technique: &mut CompositorTechnique, args: &mut Args<'_>) -> Step {
    args.count_in(&[3])?;
    let reference =
        TextureRef { name: args.next()?, compositor: args.link()?, texture: args.next()? };
    check_name(technique, &reference.name, args)?;
    upsert(&mut technique.texture_refs, reference, args, |_, _| false)
}

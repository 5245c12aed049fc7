//! A texture layer of a pass.

use super::layer::{self, AlphaOp, ColourOp, MultipassFallback};
use super::texture::{self, Animation, CubeFaces, Texture};
use super::{CompareFunction, Sampling, animation, cube};
use crate::compiler::dictionary::field::boolean;
use crate::compiler::model::PluginBlock;
use crate::compiler::model::next::{NextTextureUnit, low_level};
use crate::compiler::model::prelude::*;

model! {
    /// One texture layer of a pass.
    pub struct TextureUnit("texture_unit") with setters {
        header {
            /// The name, which is used for inheritance and, in OGRE 14, as the texture alias.
            name: (Option<str>);
        }
        properties {
            /// The image and its options.
            texture: (Option<&Texture>), read: texture::read_texture, write: texture::write_texture,
                clear: texture::clear_texture, shape: texture::TEXTURE => declares_texture();
            /// The frames, if the image is animated.
            anim_texture: (Option<Box<Animation>>),
                read: animation::read_animation,
                write: animation::write_animation,
                shape: animation::ANIMATION
                => mentions(ResourceKind::Texture);
            /// The faces, if the image is a cube made of six files.
            cubic_texture: (Option<Box<CubeFaces>>), read: cube::read_cube, write: cube::write_cube,
                clear: cube::clear_cube, shape: cube::CUBE => mentions(ResourceKind::Texture);
            /// Where the image comes from.
            content_type: ContentType = ContentType::Named,
                read: read_content_type,
                write: write_content_type,
                shape: CONTENT
                => mentions(ResourceKind::Compositor);
            /// The alias by which `set_texture_alias` finds the unit. It defaults to the unit's
            /// name.
            texture_alias: (rare (Option<str>)) => only(OGRE_1_10.and(NEXT));
            /// The shader stage that the unit is bound to.
            binding_type: BindingType = BindingType::Fragment, read: read_binding
                => only(OGRE_1_10.and(NEXT));
            /// The index of the mesh's set of texture coordinates that the unit uses.
            tex_coord_set: u32, read: read_coordinate_set, shape: u8::SHAPE;
            /// The mipmap level that a shader may write to.
            unordered_access_mip: (Option<u32>),
                read: read_access_mip,
                shape: u16::SHAPE
                => only(OGRE_14);
            /// The named sampler that the unit uses. Any sampling settings after this line change
            /// that sampler.
            sampler_ref: (rare (Option<Link>)),
                read: read_sampler_ref
                => only(OGRE_14) requires(ResourceKind::Sampler);
            /// How the unit's colour is mixed with the layers before it.
            colour_op_ex: (rare ColourOp);
            /// The blend that is used instead of `colour_op_ex` on a GPU with too few texture
            /// units.
            colour_op_multipass_fallback: MultipassFallback;
            /// How the unit's alpha is mixed with the layers before it.
            alpha_op_ex: (rare AlphaOp);
            /// How texture coordinates are generated from the view, if at all.
            env_map: EnvMap = EnvMap::Off, read: read_env_map;
            /// How far the texture is moved, in texture widths and heights.
            scroll: ([f32; 2]),
                read: |unit, args| unit.read_placement(args, |unit| &mut unit.scroll);
            /// How fast the texture moves, in texture widths and heights per second.
            scroll_anim: ([f32; 2]);
            /// How far the texture is turned anticlockwise.
            rotate: Angle, read: |unit, args| unit.read_placement(args, |unit| &mut unit.rotate);
            /// How fast the texture turns, in revolutions per second.
            rotate_anim: f32;
            /// How much the texture is enlarged about its centre: 0.5 repeats it twice.
            scale: ([f32; 2]) = [1.0; 2],
                read: |unit, args| unit.read_placement(args, |unit| &mut unit.scale);
            /// The waves that move, scale or turn the texture, one for each target.
            wave_xforms: (rare [WaveXform]),
                read: read_wave,
                write: write_waves,
                shape: WAVE
                => keyword("wave_xform") repeated();
            /// A 4x4 matrix, row by row, that replaces `scroll`, `rotate` and `scale`. Setting any
            /// of those three afterwards discards the matrix.
            transform: (Option<Box<[f32; 16]>>),
                read: read_transform,
                write: |unit, lines| _ = lines.put(&unit.transform.as_deref().copied()),
                shape: <[f32; 16]>::SHAPE;
        }
        rows {
            /// A shorthand for the common cases of `colour_op_ex` and its multipass fallback.
            colour_op,
                read: layer::read_colour_op,
                write: layer::write_colour_op,
                shape: layer::COLOUR_OP
                => shorthand();
            /// Renames the unit.
            texture_alias,
                read: |unit, args| args.assign(&mut unit.name),
                write: |unit, lines| _ = lines.put(&unit.name),
                shape: Link::SHAPE
                => only(OGRE_14) shorthand() deprecated(
                    "remove the line once nothing sets the alias; `ogre-script upgrade` does both"
                );
            /// The comparison that `compare_test` makes.
            compare_func,
                read: read_compare_func,
                write: write_compare_func,
                shape: CompareFunction::SHAPE
                => only(OGRE_1_10.and(NEXT));
            /// An older name for `comp_func`.
            compare_func,
                read: read_compare_func,
                write: |unit, lines| _ = lines.put(&unit.sampling.comp_func),
                shape: CompareFunction::SHAPE
                => only(OGRE_14) shorthand() deprecated("write `comp_func {}`")
                    renamed_to("comp_func");
            /// Whether the image may be put into a texture array with other images.
            automatic_batching,
                read: low_level::read_batching,
                write: |unit, lines| {
                    lines.put(&unit.next.as_ref().map(|next| next.automatic_batching));
                },
                shape: bool::SHAPE
                => only(NEXT);
        }
        includes {
            /// How the image is sampled. With a `sampler_ref`, this is a copy of that sampler.
            #[json(flatten)]
            sampling: (&Sampling);
        }
        data {
            /// The compositor texture that the unit shows, if the content type is `compositor`.
            compositor: (Option<Box<CompositorTexture>>);
            /// The settings that only Ogre-Next has.
            #[json(flatten)]
            next: (Option<Box<NextTextureUnit>>);
            /// The plug-ins that supply the image.
            texture_sources: (rare [PluginBlock]);
            /// The settings for the run-time shader system.
            rtshader_systems: (rare [PluginBlock]);
            /// The unknown or misplaced properties and objects, which OGRE does not use.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: (rare [Untyped]);
        }
    }
}

words! {
    /// Where a texture unit's image comes from.
    pub enum ContentType { Named = "named", Shadow = "shadow", Compositor = "compositor" }

    /// The shader stage that a texture unit is bound to.
    pub enum BindingType {
        Fragment = "fragment", Vertex = "vertex", Geometry = "geometry",
        TessellationHull = "tessellation_hull", TessellationDomain = "tessellation_domain",
        Compute = "compute",
    }

    /// A way to generate texture coordinates from the view.
    pub enum EnvMap {
        Off = "off", Spherical = "spherical", Planar = "planar",
        CubicReflection = "cubic_reflection", CubicNormal = "cubic_normal",
    }

    /// The part of a texture's transform that a wave animates.
    pub enum WaveTarget {
        ScrollX = "scroll_x", ScrollY = "scroll_y", ScaleX = "scale_x", ScaleY = "scale_y",
        Rotate = "rotate",
    }

    /// The shape of a wave.
    pub enum WaveShape {
        Sine = "sine", Triangle = "triangle", Square = "square", Sawtooth = "sawtooth",
        InverseSawtooth = "inverse_sawtooth",
    }
}

record! {
    /// A `wave_xform`.
    #[derive(Copy)]
    pub struct WaveXform with setters {
        /// The part of the transform that the wave animates.
        #[json(rename = "type")]
        target: WaveTarget = WaveTarget::Rotate;
        /// The shape of the wave.
        wave: WaveShape = WaveShape::Sine;
        /// The lowest value of the wave.
        base: f32;
        /// The number of cycles per second.
        frequency: f32;
        /// The point in the cycle at which the wave starts, from 0 to 1.
        phase: f32;
        /// How far the wave rises above its base.
        amplitude: f32;
    }

    /// A texture that a compositor renders.
    pub struct CompositorTexture with setters {
        /// The compositor.
        name: Link;
        /// The name of the texture within the compositor.
        texture: str;
        /// The index of the attachment, if the texture has several.
        mrt_index: u32;
    }
}

impl TextureUnit {
    pub(super) fn set_content(&mut self, content: ContentType) {
        self.content_type = content;
        if content != ContentType::Compositor {
            self.compositor = None;
        }
    }

    /// Returns whether `set_texture_alias` finds this unit under `alias`. `index` is the unit's
    /// position in its pass.
    pub(crate) fn answers_to_alias(&self, alias: &str, index: usize, dialect: Dialect) -> bool {
        match &self.name {
            _ if !dialect.alias_is_unit_name() => self.texture_alias() == Some(alias),
            Some(name) => name == alias,
            // OGRE names an unnamed unit after its index, in hexadecimal.
            None => {
                alias.starts_with(|first: char| first.is_ascii_hexdigit())
                    && alias == format!("{index:x}")
            }
        }
    }

    fn read_placement<F: Field>(
        &mut self,
        args: &mut Args<'_>,
        field: fn(&mut Self) -> &mut F,
    ) -> Step {
        args.assign(field(self))?;
        if args.in_script() && self.transform.take().is_some() {
            args.warn(code::OVERRIDDEN_SETTING, None, &|| {
                (
                    "this discards the earlier `transform`".to_owned(),
                    "combine this with the matrix, or remove one of the two lines".to_owned(),
                )
            });
        }
        Ok(())
    }
}

const CONTENT: Shape = Choice(&[
    Words(ContentType::WORDS.split_at(2).0),
    Sequence(&[
        Words(ContentType::WORDS.split_at(2).1),
        Text("compositor"),
        Text("texture"),
        Optional(&Integer("mrt_index", 7)),
    ]),
]);

fn read_content_type(unit: &mut TextureUnit, args: &mut Args<'_>) -> Step {
    let has_nodes = unit.next.is_some() || args.has(Dialect::has_datablocks);
    args.at_most(if has_nodes { 3 } else { 4 })?;
    let content = args.next()?;
    unit.set_content(content);
    if content != ContentType::Named && args.has(Dialect::content_type_drops_image) {
        (unit.texture, unit.anim_texture, unit.cubic_texture) = (None, None, None);
    }
    if content == ContentType::Compositor && has_nodes {
        low_level::read_compositor_texture(unit, args)?;
    } else if content == ContentType::Compositor {
        args.count_in(&[3, 4])?;
        unit.compositor = Some(Box::new(CompositorTexture {
            name: args.link()?,
            texture: args.next()?,
            mrt_index: args.optional()?.unwrap_or(0),
        }));
    }
    args.ignore_rest();
    Ok(())
}

fn write_content_type(unit: &TextureUnit, lines: &mut Lines) {
    lines.put(&unit.content_type);
    if let Some(next) = unit.next.as_ref().filter(|_| unit.content_type == ContentType::Compositor)
    {
        lines.put(&next.compositor_texture);
    }
    if let Some(source) = unit.compositor.as_ref()
        && unit.content_type == ContentType::Compositor
    {
        lines
            .put(&source.name)
            .put(&source.texture)
            .put(&Some(source.mrt_index).filter(|&index| index != 0));
    }
}

fn read_coordinate_set(unit: &mut TextureUnit, args: &mut Args<'_>) -> Step {
    unit.tex_coord_set = if args.has(Dialect::checks_arguments_strictly) {
        args.whole::<u8>()?.into()
    } else {
        args.whole()?
    };
    Ok(())
}

fn read_access_mip(unit: &mut TextureUnit, args: &mut Args<'_>) -> Step {
    unit.unordered_access_mip = args.whole::<i32>()?.try_into().ok();
    Ok(())
}

fn read_sampler_ref(unit: &mut TextureUnit, args: &mut Args<'_>) -> Step {
    args.at_most(1)?;
    *unit.sampler_ref = Some(args.existing_link()?);
    Ok(())
}

fn read_binding(unit: &mut TextureUnit, args: &mut Args<'_>) -> Step {
    match args.whole()? {
        BindingType::Compute if !args.allows(CLASSIC) => {
            return Err(args.invalid(&Words(BindingType::WORDS.split_at(5).0)));
        }
        stage => unit.binding_type = stage,
    }
    Ok(())
}

fn write_compare_func(unit: &TextureUnit, lines: &mut Lines) {
    if unit.sampling.compare_test || !lines.dialect().keeps_sampling_in_blocks() {
        lines.put(&unit.sampling.comp_func);
    }
}

fn read_compare_func(unit: &mut TextureUnit, args: &mut Args<'_>) -> Step {
    if args.has(Dialect::keeps_sampling_in_blocks) {
        return low_level::read_compare_func(unit, args);
    }
    args.at_most(1)?;
    unit.sampling.comp_func = args.next_or(CompareFunction::GreaterEqual)?;
    Ok(())
}

fn read_env_map(unit: &mut TextureUnit, args: &mut Args<'_>) -> Step {
    args.at_most(1)?;
    unit.env_map = if args.peek().and_then(boolean) == Some(false) {
        args.next::<bool>().map(|_| EnvMap::Off)?
    } else {
        args.next()?
    };
    Ok(())
}

const WAVE: Shape = Sequence(&[
    WaveTarget::SHAPE,
    WaveShape::SHAPE,
    Real("base"),
    Real("frequency"),
    Real("phase"),
    Real("amplitude"),
]);

fn read_wave(unit: &mut TextureUnit, args: &mut Args<'_>) -> Step {
    args.count_in(&[6])?;
    let (target, wave) =
        (args.next().unwrap_or(WaveTarget::Rotate), args.next().unwrap_or(WaveShape::Sine));
    let mut numbers = [0.0; 4];
    let _ = numbers.iter_mut().try_for_each(|number| args.next().map(|value| *number = value));
    unit.wave_xforms.retain(|known| known.target != target);
    if numbers != [0.0; 4] {
        let [base, frequency, phase, amplitude] = numbers;
        unit.wave_xforms.push(WaveXform { target, wave, base, frequency, phase, amplitude });
    }
    Ok(())
}

fn write_waves(unit: &TextureUnit, lines: &mut Lines) {
    for wave in &unit.wave_xforms {
        lines
            .put(&wave.target)
            .put(&wave.wave)
            .put(&[wave.base, wave.frequency, wave.phase, wave.amplitude])
            .end();
    }
}

fn read_transform(unit: &mut TextureUnit, args: &mut Args<'_>) -> Step {
    const IDENTITY: [f32; 16] = [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1.];
    let matrix = if args.len() < IDENTITY.len() {
        // OGRE 1.10 reads the missing numbers from uninitialised memory.
        let describe = || {
            (
                "`transform` takes the 16 numbers of a 4x4 matrix".to_owned(),
                Some("add the rest, row by row".to_owned()),
            )
        };
        Err(args.error(code::MISSING_VALUE.error_if(args.is_strict()), None, &describe))
    } else {
        args.next()
    };
    if let Ok(matrix) = matrix {
        unit.transform = Some(Box::new(matrix));
        args.ignore_rest();
    } else if (unit.scroll, unit.rotate, unit.scale) == ([0.0; 2], Angle::default(), [1.0; 2]) {
        // A bad statement leaves the unit with the matrix that it already has.
        unit.transform.get_or_insert_with(|| Box::new(IDENTITY));
    }
    matrix.map(drop)
}

//! How a texture is sampled: the settings that a texture unit and a named sampler share.

use super::CompareFunction;
use crate::compiler::model::prelude::*;

model! {
    /// Named sampling settings, which texture units can share through `sampler_ref`.
    pub struct Sampler("sampler") {
        header {
            /// The name.
            name: str;
            #[json(flatten)]
            origin: {Origin};
        }
        properties {}
        includes {
            /// The settings.
            #[json(flatten)]
            sampling: (&Sampling);
        }
        data {
            /// The unknown or misplaced properties and objects, which OGRE does not use.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }

    /// The sampling settings of a [`Sampler`] or a [`TextureUnit`](super::TextureUnit).
    #[derive(Copy)]
    pub struct Sampling("sampler") with setters {
        properties {
            /// How texture coordinates outside the range 0 to 1 are handled, for each axis.
            tex_address_mode: AddressModes,
                read: |sampling, args| {
                    AddressModes::take(args).map(|modes| sampling.tex_address_mode = modes)
                };
            /// The colour outside the texture, where the address mode is `border`.
            tex_border_colour: Colour, read: read_border_colour;
            /// How texels are mixed when the texture is shrunk or enlarged, and between mipmaps.
            filtering: Filtering;
            /// The maximum number of samples that anisotropic filtering takes.
            max_anisotropy: {Anisotropy} = Anisotropy(1.0);
            /// An offset that is added to the mipmap level.
            mipmap_bias: f32;
            /// Whether sampling compares depths, as for a shadow map.
            compare_test: bool, read: read_compare_test => only(CLASSIC);
            /// The comparison that `compare_test` makes.
            comp_func: CompareFunction = CompareFunction::GreaterEqual => only(OGRE_14);
        }
    }
}

words! {
    /// How texture coordinates outside the range 0 to 1 are handled.
    pub enum AddressMode { Wrap = "wrap", Clamp = "clamp", Mirror = "mirror", Border = "border" }

    /// A way to mix texels.
    pub enum Filter {
        None = "none", Point = "point", Linear = "linear", Anisotropic = "anisotropic",
    }
}

record! {
    /// A `tex_address_mode`.
    #[derive(Copy, Eq, Hash)]
    pub struct AddressModes with setters {
        /// The mode for the horizontal axis.
        u: AddressMode = AddressMode::Wrap;
        /// The mode for the vertical axis.
        v: AddressMode = AddressMode::Wrap;
        /// The mode for the depth axis of a volume texture.
        w: AddressMode = AddressMode::Wrap;
    }

    /// A `filtering`. A shorthand such as `trilinear` is expanded to the three filters.
    #[derive(Copy, Eq, Hash)]
    pub struct Filtering with setters {
        /// The filter that is used when the texture is shrunk.
        min: Filter = Filter::Linear;
        /// The filter that is used when the texture is enlarged.
        mag: Filter = Filter::Linear;
        /// The filter that is used between mipmaps.
        mip: Filter = Filter::Point;
    }
}

/// The value of `max_anisotropy`. Only Ogre-Next allows it to have a fraction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Anisotropy(pub(crate) f64);

impl Sampling {
    /// Returns the maximum number of samples that anisotropic filtering takes, rounded down.
    pub fn max_anisotropy(&self) -> u32 {
        self.max_anisotropy.0 as u32
    }

    /// Changes [`Self::max_anisotropy`].
    pub fn set_max_anisotropy(&mut self, value: u32) {
        self.max_anisotropy = Anisotropy(value.into());
    }
}

impl Field for Anisotropy {
    const SHAPE: Shape = u32::SHAPE;

    fn take(args: &mut Args<'_>) -> Step<Self> {
        let is_real = args.has(Dialect::keeps_sampling_in_blocks);
        Ok(Self(if is_real { args.next()? } else { args.next::<u32>()?.into() }))
    }

    fn write(&self, lines: &mut Lines) {
        lines.put(&self.0);
    }
}

impl Field for AddressModes {
    const SHAPE: Shape = Sequence(&[
        AddressMode::SHAPE,
        Optional(&Sequence(&[AddressMode::SHAPE, Optional(&AddressMode::SHAPE)])),
    ]);

    fn take(args: &mut Args<'_>) -> Step<Self> {
        let u = args.next_or(AddressMode::Wrap)?;
        let mut or_u = || args.optional().unwrap_or(None).unwrap_or(u);
        let modes = Self { u, v: or_u(), w: or_u() };
        args.ignore_rest();
        Ok(modes)
    }

    fn write(&self, lines: &mut Lines) {
        lines.put(&self.u);
        if (self.v, self.w) != (self.u, self.u) {
            lines.put(&self.v).put(&self.w);
        }
    }
}

const PRESET_NAMES: &[&str] = &["none", "bilinear", "trilinear", "anisotropic"];
const PRESETS: [Filtering; 4] = [
    Filtering { min: Filter::Point, mag: Filter::Point, mip: Filter::None },
    Filtering { min: Filter::Linear, mag: Filter::Linear, mip: Filter::Point },
    Filtering { min: Filter::Linear, mag: Filter::Linear, mip: Filter::Linear },
    Filtering { min: Filter::Anisotropic, mag: Filter::Anisotropic, mip: Filter::Linear },
];

fn presets(are_mipmaps_anisotropic: bool) -> [Filtering; 4] {
    let mut presets = PRESETS;
    if are_mipmaps_anisotropic {
        presets[3].mip = Filter::Anisotropic;
    }
    presets
}

impl Field for Filtering {
    const SHAPE: Shape = Choice(&[Words(PRESET_NAMES), Sequence(&[Filter::SHAPE; 3])]);

    fn take(args: &mut Args<'_>) -> Step<Self> {
        args.count_in(&[1, 3])?;
        if args.len() == 3 {
            return Ok(Self {
                min: args.next_or(Filter::None)?,
                mag: args.next_or(Filter::None)?,
                mip: args.next_or(Filter::None)?,
            });
        }
        args.named(PRESET_NAMES, &presets(args.has(Dialect::keeps_sampling_in_blocks)))
    }

    fn write(&self, lines: &mut Lines) {
        match presets(lines.dialect().keeps_sampling_in_blocks())
            .iter()
            .position(|preset| preset == self)
        {
            Some(index) => lines.bare(PRESET_NAMES[index]),
            None => lines.put(&self.min).put(&self.mag).put(&self.mip),
        };
    }
}

fn read_border_colour(sampling: &mut Sampling, args: &mut Args<'_>) -> Step {
    sampling.tex_border_colour = args.next()?;
    args.ignore_rest();
    Ok(())
}

fn read_compare_test(sampling: &mut Sampling, args: &mut Args<'_>) -> Step {
    args.at_most(1)?;
    sampling.compare_test = args.next_or(false)?;
    Ok(())
}

cached!(for Anisotropy as f64, |anisotropy| anisotropy.0, |samples| Some(Self(samples)));

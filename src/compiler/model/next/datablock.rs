//! `hlms`, which is Ogre-Next's material.

use smol_str::SmolStr;

use super::blendblock::{self, ALL_CHANNELS, CHANNEL_MASK};
use super::{AlphaTest, Pbs, TransparencyMode, Unlit};
use crate::compiler::model::material::{FACTORS, SEPARATE_FACTORS, write_factors};
use crate::compiler::model::prelude::*;
use crate::compiler::model::*;

model! {
    /// A material whose shaders Ogre-Next makes itself. It has the part that its type names.
    pub struct Datablock("hlms") in NEXT {
        header {
            /// The name that meshes know it by.
            name: str;
            #[json(flatten)]
            origin: {Origin};
            /// `pbs` or `unlit`.
            #[json(rename = "type")]
            type_name: {&'static str} = PBS;
        }
        properties {
            /// Whether pixels are tested against the depth buffer.
            depth_check: bool = true;
            /// Whether pixels write to the depth buffer.
            depth_write: bool = true;
            /// The test against the depth buffer.
            depth_func: CompareFunction = CompareFunction::LessEqual;
            /// What is added to each pixel's depth.
            depth_bias: DepthBias, read: |it, args| it.depth_bias.read_over(args);
            /// Which winding of triangles the GPU leaves out.
            cull_mode: CullHardware = CullHardware::Clockwise;
            /// How triangles are filled.
            polygon_mode: PolygonMode = PolygonMode::Solid;
            /// How its colour is mixed with what is drawn already.
            scene_blend: SceneBlend,
                read: |it, args| blendblock::read_factors(&mut it.scene_blend, args),
                write: |it, lines| write_factors((it.scene_blend.src, it.scene_blend.dest), lines),
                clear: |_, _| (),
                shape: FACTORS;
            /// The operation that joins the two sides of `scene_blend`.
            scene_blend_op: SceneBlendOp,
                read: |it, args| args.assign(&mut it.scene_blend_op.colour),
                write: |it, lines| _ = lines.put(&it.scene_blend_op.colour),
                clear: |_, _| (),
                shape: BlendOperation::SHAPE;
            /// The letters of the channels that are written, or `force_disabled`.
            channel_mask: str = SmolStr::new_static(ALL_CHANNELS),
                read: |it, args| {
                    blendblock::take_channel_mask(args).map(|new| it.channel_mask = new)
                },
                write: |it, lines| blendblock::write_channel_mask(&it.channel_mask, lines),
                shape: CHANNEL_MASK;
            /// Whether alpha decides how many samples of a pixel are covered.
            alpha_to_coverage: bool;
            /// The test that cuts pixels out by their alpha.
            alpha_test: AlphaTest => loose(true);
        }
        rows {
            /// `scene_blend` for colour and for alpha.
            separate_scene_blend,
                read: |it, args| blendblock::read_separate_factors(&mut it.scene_blend, args),
                write: |it, lines| {
                    let SceneBlend { src, dest, alpha_src, alpha_dest } = &it.scene_blend;
                    lines.put(src).put(dest).put(alpha_src).put(alpha_dest);
                },
                shape: SEPARATE_FACTORS;
            /// `scene_blend_op` for colour and for alpha.
            separate_scene_blend_op,
                read: |it, args| blendblock::read_operations(&mut it.scene_blend_op, args),
                write: |it, lines| {
                    lines.put(&it.scene_blend_op.colour).put(&it.scene_blend_op.alpha);
                },
                shape: Sequence(&[BlendOperation::SHAPE; 2]);
        }
        includes {
            /// The parameters of the type `pbs`.
            #[json(flatten)]
            pbs: (Option<&Pbs>);
            /// The parameters of the type `unlit`.
            #[json(flatten)]
            unlit: (Option<&Unlit>);
        }
        data {
            /// What Ogre-Next has no use for here.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }
}

const PBS: &str = "pbs";
const UNLIT: &str = "unlit";

impl Datablock {
    pub(crate) const TYPES: &[&str] = &[PBS, UNLIT];

    /// A datablock of the type `pbs` or `unlit`, with its defaults.
    pub fn from_type_name(name: &str) -> Option<Self> {
        let type_name = *Self::TYPES.iter().find(|known| **known == name)?;
        let (pbs, unlit) = ((name == PBS).then(Pbs::default), (name == UNLIT).then(Unlit::default));
        Some(Self { type_name, pbs, unlit, ..Self::default() })
    }

    /// For a header that names no known type, as a base's need not, this has the rows of both.
    pub(crate) fn of_type_or_any(name: &str) -> Self {
        let any =
            || Self { pbs: Some(Pbs::default()), unlit: Some(Unlit::default()), ..Self::default() };
        Self::from_type_name(name).unwrap_or_else(any)
    }

    /// `pbs` or `unlit`.
    pub fn type_name(&self) -> &'static str {
        self.type_name
    }

    /// The names of all its images.
    pub(crate) fn image_links(&self) -> impl Iterator<Item = &Link> {
        let layers = self.unlit.iter().flat_map(|it| &it.diffuse_maps).map(|it| &it.texture);
        self.pbs.iter().flat_map(Pbs::image_links).chain(layers)
    }

    /// Replaces all that was said of blending, as any parameter of transparency does.
    pub(crate) fn blend_for(&mut self, mode: TransparencyMode) {
        use BlendFactor::*;
        let (src, dest) = match mode {
            TransparencyMode::None => (One, Zero),
            TransparencyMode::Transparent => (One, OneMinusSrcAlpha),
            TransparencyMode::Fade => (SrcAlpha, OneMinusSrcAlpha),
        };
        self.scene_blend = SceneBlend { src, dest, alpha_src: src, alpha_dest: dest };
        (self.scene_blend_op, self.alpha_to_coverage) = Default::default();
        self.channel_mask = SmolStr::new_static(ALL_CHANNELS);
    }
}

// The type of a datablock is the model's only field with a static string.
cached!(for &'static str as smol_str::SmolStr, |it| (*it).into(), |name| {
    Datablock::TYPES.iter().copied().find(|known| *known == name)
});

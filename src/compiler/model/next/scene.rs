//! The settings of the passes that draw the scene, or only its shadows.

use smol_str::SmolStr;

use super::values::{MASK, push_within_limit, take_mask, write_each, write_mask};
use crate::compiler::model::prelude::*;

/// The bits of a visibility mask that scripts can use. Ogre-Next reserves the two highest bits.
const USER_FLAGS: u32 = 0x3fff_ffff;

model! {
    /// The cameras of a `render_scene` or `shadows` pass.
    pub struct Cameras("pass") in NEXT {
        properties {
            /// The camera to use instead of the workspace's.
            camera: (Option<str>) => first_only();
            /// The camera that levels of detail are chosen for.
            lod_camera: (Option<str>) => first_only();
            /// The camera that objects are culled for.
            cull_camera: (Option<str>) => first_only();
            /// Whether the camera is turned towards the cube face that is being rendered.
            camera_cubemap_reorient: bool => first_only();
            /// Only objects whose flags have a bit in common with this mask are drawn.
            visibility_mask: u32 = USER_FLAGS,
                read: |pass, args| {
                    take_mask(args).map(|mask| pass.visibility_mask = mask & USER_FLAGS)
                },
                write: |pass, lines| write_mask(pass.visibility_mask, lines),
                shape: MASK
                => first_only();
        }
    }

    /// The settings of a `render_scene` pass.
    pub struct ScenePass("pass") in NEXT {
        properties {
            /// Only lights whose flags have a bit in common with this mask are used.
            light_visibility_mask: u32 = USER_FLAGS,
                read: |pass, args| {
                    take_mask(args).map(|mask| pass.light_visibility_mask = mask & USER_FLAGS)
                },
                write: |pass, lines| write_mask(pass.light_visibility_mask, lines),
                shape: MASK
                => first_only();
            /// The first render queue that is drawn.
            rq_first: u8 => first_only();
            /// The end of the range of render queues. This queue itself is not drawn.
            rq_last: u8 = u8::MAX, read: read_last_queue, shape: Choice(&[u8::SHAPE, Words(&[MAX])])
                => first_only();
            /// The shadow node, and when its maps are drawn again.
            shadows: (Option<&ShadowUse>), read: read_shadows,
                write: |pass, lines| if let Some(ShadowUse { node, mode }) = &pass.shadows {
                    lines.put(node).put(&Some(*mode).filter(|&mode| mode != ShadowUpdate::First));
                },
                shape: SHADOWS
                => mentions(ResourceKind::ShadowNode) miscount_ends_block();
            /// The material scheme for low-level materials.
            material_scheme: str = SmolStr::new_static("Default") => first_only();
            /// The factor that distances are multiplied by when levels of detail are chosen.
            lod_bias: f32 = 1.0 => first_only();
            /// Whether levels of detail are chosen again for this pass.
            lod_update_list: bool = true => first_only();
            /// Whether the pass reuses the culling results of the previous pass.
            cull_reuse_data: bool => first_only();
            /// Whether Forward+ lighting is used for the lights that cast no shadows.
            enable_forwardplus: bool = true => first_only();
            /// Whether the commands for the shadow maps are sent to the GPU before the rest of the
            /// pass.
            flush_command_buffers_after_shadow_node: bool => first_only();
            /// Whether this is a prepass, which draws only the data that a later pass needs.
            /// Enabling it clears `use_prepass`.
            is_prepass: bool, read: read_is_prepass => first_only();
            /// The textures that an earlier prepass has drawn.
            use_prepass: (Option<&Prepass>), read: read_prepass,
                write: |pass, lines| if let Some(prepass) = &pass.use_prepass {
                    lines.put(&prepass.gbuffer).put(&prepass.depth).put(&prepass.ssr);
                },
                shape: PREPASS;
            /// Whether normals go to the second colour attachment.
            gen_normals_gbuffer: bool;
            /// The textures that hold the scene behind refractive objects.
            use_refractions: (Option<&Refractions>),
                read: |pass, args| {
                    args.count_in(&[2])?;
                    let (depth, texture) = (args.local_name()?, args.local_name()?);
                    pass.use_refractions = Some(Refractions { depth, texture });
                    Ok(())
                },
                write: |pass, lines| if let Some(behind) = &pass.use_refractions {
                    lines.put(&behind.depth).put(&behind.texture);
                },
                shape: Sequence(&[Text("depth"), Text("texture")]);
            /// The UV set to bake into, if the pass bakes a texture.
            uv_baking: (Option<u8>), read: |pass, args| {
                pass.uv_baking = Some(args.whole()?).filter(|&set| set != u8::MAX);
                Ok(())
            };
            /// The offset of the baked image, in pixels.
            uv_baking_offset: ([f32; 2]), read: |pass, args| {
                args.count_in(&[2])?;
                args.fill(&mut pass.uv_baking_offset)
            };
            /// Whether only the lighting is baked, without the surface's colour.
            bake_lighting_only: bool;
            /// Whether the pass draws both eyes at once.
            instanced_stereo: bool;
        }
    }

    /// The settings of a `shadows` pass.
    pub struct ShadowsPass("pass") in NEXT {
        properties {
            /// The shadow nodes whose maps the pass draws.
            shadows: [Link],
                read: |pass, args| {
                    args.count_in(&[1, 2])?;
                    push_within_limit(&mut pass.shadows, args.link()?, args)
                        .map(|()| args.ignore_rest())
                },
                write: |pass, lines| write_each(&pass.shadows, lines),
                shape: Link::SHAPE
                => mentions(ResourceKind::ShadowNode) repeated() miscount_ends_block();
        }
    }
}

words! {
    /// When a shadow node's maps are drawn again.
    pub enum ShadowUpdate { First = "first", Reuse = "reuse", Recalculate = "recalculate" }
}

record! {
    /// The `shadows` of a scene pass.
    pub struct ShadowUse {
        /// The shadow node.
        node: Link;
        /// When the node's shadow maps are drawn again.
        mode: ShadowUpdate = ShadowUpdate::First;
    }

    /// A `use_prepass`.
    pub struct Prepass {
        /// The normals texture and the roughness texture.
        gbuffer: [Link];
        /// The depth texture.
        depth: Link;
        /// The texture of screen-space reflections.
        ssr: (Option<Link>);
    }

    /// A `use_refractions`.
    pub struct Refractions {
        /// The depth texture.
        depth: Link;
        /// The colour texture.
        texture: Link;
    }
}

const OFF: &str = "off";
const MAX: &str = "max";
const SHADOWS: Shape =
    Choice(&[Words(&[OFF]), Sequence(&[Link::SHAPE, Optional(&ShadowUpdate::SHAPE)])]);
const PREPASS: Shape =
    Sequence(&[Text("normals"), Text("roughness"), Text("depth"), Optional(&Text("ssr"))]);

impl ScenePass {
    pub(super) fn textures(&self) -> impl Iterator<Item = &Link> {
        let prepass = self.use_prepass.iter();
        let prepass = prepass
            .flat_map(|prepass| prepass.gbuffer.iter().chain([&prepass.depth]).chain(&prepass.ssr));
        prepass.chain(
            self.use_refractions
                .iter()
                .flat_map(|refractions| [&refractions.depth, &refractions.texture]),
        )
    }
}

fn read_last_queue(pass: &mut ScenePass, args: &mut Args<'_>) -> Step {
    pass.rq_last = match args.accept(MAX) {
        true => u8::MAX,
        false => args.whole::<u32>()?.try_into().unwrap_or(u8::MAX),
    };
    Ok(())
}

fn read_shadows(pass: &mut ScenePass, args: &mut Args<'_>) -> Step {
    args.count_in(&[1, 2])?;
    pass.shadows = None;
    if !args.accept(OFF) {
        let shadows = pass.shadows.insert(ShadowUse { node: args.link()?, ..ShadowUse::default() });
        shadows.mode = args.optional()?.unwrap_or(shadows.mode);
    }
    args.ignore_rest();
    Ok(())
}

/// Reads `is_prepass`. In a script, `false` does not undo an earlier `true`.
fn read_is_prepass(pass: &mut ScenePass, args: &mut Args<'_>) -> Step {
    if args.whole()? {
        (pass.is_prepass, pass.use_prepass) = (true, None);
    }
    Ok(())
}

fn read_prepass(pass: &mut ScenePass, args: &mut Args<'_>) -> Step {
    args.count_in(&[3, 4])?;
    let (gbuffer, depth) = (vec![args.local_name()?, args.local_name()?], args.local_name()?);
    let ssr = args.peek().map(|_| args.local_name()).transpose()?;
    (pass.is_prepass, pass.use_prepass) = (false, Some(Prepass { gbuffer, depth, ssr }));
    Ok(())
}

//! The settings of the passes that draw the scene, or only its shadows.

use smol_str::SmolStr;

use super::values::{MASK, push, take_mask, write_each, write_mask};
use crate::compiler::model::prelude::*;

/// Ogre-Next keeps the two highest bits of a mask for itself.
const USER_FLAGS: u32 = 0x3fff_ffff;

model! {
    /// What `render_scene` and `shadows` passes look through.
    pub struct Cameras("pass") in NEXT {
        properties {
            /// The camera, unless it is the workspace's.
            camera: (Option<str>) => first_only();
            /// The camera that levels of detail are chosen for.
            lod_camera: (Option<str>) => first_only();
            /// The camera that objects are culled for.
            cull_camera: (Option<str>) => first_only();
            /// Whether the camera turns to the face of the cube that is drawn.
            camera_cubemap_reorient: bool => first_only();
            /// Only objects whose flags share a bit with this are drawn.
            visibility_mask: u32 = USER_FLAGS,
                read: |it, args| take_mask(args).map(|mask| it.visibility_mask = mask & USER_FLAGS),
                write: |it, lines| write_mask(it.visibility_mask, lines),
                shape: MASK
                => first_only();
        }
    }

    /// The settings of a `render_scene` pass.
    pub struct ScenePass("pass") in NEXT {
        properties {
            /// Only lights whose flags share a bit with this shine.
            light_visibility_mask: u32 = USER_FLAGS,
                read: |it, args| {
                    take_mask(args).map(|mask| it.light_visibility_mask = mask & USER_FLAGS)
                },
                write: |it, lines| write_mask(it.light_visibility_mask, lines),
                shape: MASK
                => first_only();
            /// The first render queue that is drawn.
            rq_first: u8 => first_only();
            /// The render queue that it stops before.
            rq_last: u8 = u8::MAX, read: read_last_queue, shape: Choice(&[u8::SHAPE, Words(&[MAX])])
                => first_only();
            /// The shadow node, and when its maps are drawn again.
            shadows: (Option<&ShadowUse>), read: read_shadows,
                write: |it, lines| if let Some(ShadowUse { node, mode }) = &it.shadows {
                    lines.put(node).put(&Some(*mode).filter(|&it| it != ShadowUpdate::First));
                },
                shape: SHADOWS
                => mentions(ResourceKind::ShadowNode) counted();
            /// The scheme of low-level materials.
            material_scheme: str = SmolStr::new_static("Default") => first_only();
            /// What distances are multiplied by, for levels of detail.
            lod_bias: f32 = 1.0 => first_only();
            /// Whether levels of detail are chosen anew.
            lod_update_list: bool = true => first_only();
            /// Whether it draws what the pass before found visible.
            cull_reuse_data: bool => first_only();
            /// Whether the many lights without shadows shine.
            enable_forwardplus: bool = true => first_only();
            /// Whether the GPU is given the shadow maps before the rest.
            flush_command_buffers_after_shadow_node: bool => first_only();
            /// Whether it draws only what a later pass needs. It replaces `use_prepass`.
            is_prepass: bool, read: read_is_prepass => first_only();
            /// The textures that such a pass has drawn.
            use_prepass: (Option<&Prepass>), read: read_prepass,
                write: |it, lines| if let Some(prepass) = &it.use_prepass {
                    lines.put(&prepass.gbuffer).put(&prepass.depth).put(&prepass.ssr);
                },
                shape: PREPASS;
            /// Whether normals go to the second colour attachment.
            gen_normals_gbuffer: bool;
            /// The textures of what is behind refracting objects.
            use_refractions: (Option<&Refractions>),
                read: |it, args| {
                    args.count_in(&[2])?;
                    let (depth, texture) = (args.local_name()?, args.local_name()?);
                    it.use_refractions = Some(Refractions { depth, texture });
                    Ok(())
                },
                write: |it, lines| if let Some(behind) = &it.use_refractions {
                    lines.put(&behind.depth).put(&behind.texture);
                },
                shape: Sequence(&[Text("depth"), Text("texture")]);
            /// The UV set that it draws into, if it bakes.
            uv_baking: (Option<u8>), read: |it, args| {
                it.uv_baking = Some(args.whole()?).filter(|&set| set != u8::MAX);
                Ok(())
            };
            /// How many pixels a baked picture is moved.
            uv_baking_offset: ([f32; 2]), read: |it, args| {
                args.count_in(&[2])?;
                args.fill(&mut it.uv_baking_offset)
            };
            /// Whether it bakes the light without the surface's colour.
            bake_lighting_only: bool;
            /// Whether it draws both eyes at once.
            instanced_stereo: bool;
        }
    }

    /// The settings of a `shadows` pass.
    pub struct ShadowsPass("pass") in NEXT {
        properties {
            /// A shadow node whose maps it draws.
            shadows: [Link],
                read: |it, args| {
                    args.count_in(&[1, 2])?;
                    push(&mut it.shadows, args.link()?, args).map(|()| args.ignore_rest())
                },
                write: |it, lines| write_each(&it.shadows, lines),
                shape: Link::SHAPE
                => mentions(ResourceKind::ShadowNode) repeated() counted();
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
        /// When its maps are drawn again.
        mode: ShadowUpdate = ShadowUpdate::First;
    }

    /// A `use_prepass`.
    pub struct Prepass {
        /// The textures of normals and of roughness.
        gbuffer: [Link];
        /// The texture of depth.
        depth: Link;
        /// The texture of reflections.
        ssr: (Option<Link>);
    }

    /// A `use_refractions`.
    pub struct Refractions {
        /// The texture of depth.
        depth: Link;
        /// The texture of colour.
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
        let prepass = prepass.flat_map(|it| it.gbuffer.iter().chain([&it.depth]).chain(&it.ssr));
        prepass.chain(self.use_refractions.iter().flat_map(|it| [&it.depth, &it.texture]))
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

/// In a script, `false` does not take back an earlier `true`.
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

//! The settings of the simpler types of pass.

use super::values::push;
use crate::compiler::model::prelude::*;

model! {
    /// What `render_quad` and `compute` passes read.
    pub struct PassInputs("pass") in NEXT {
        properties {
            /// Gives a texture unit one of the node's textures.
            inputs: [PassInput],
                read: read_input,
                write: |it, lines| for input in &it.inputs {
                    lines.put(&input.id).put(&input.texture).end();
                },
                shape: Sequence(&[Integer("unit", 15), Text("texture")])
                => keyword("input") repeated() counted();
            /// The camera that its shaders' constants come from.
            camera: (Option<str>) => first_only();
        }
    }

    /// The settings of a `render_quad` pass.
    pub struct QuadPass("pass") in NEXT {
        properties {
            /// The low-level material that it draws with. It replaces `hlms`.
            material: (Option<Link>),
                read: |it, args| args.whole().map(|name| (it.material, it.hlms) = (name, None))
                => mentions(ResourceKind::Material) counted();
            /// The datablock that it draws with. It replaces `material`.
            hlms: (Option<Link>),
                read: |it, args| args.whole().map(|name| (it.material, it.hlms) = (None, name))
                => mentions(ResourceKind::Material) counted();
            /// Whether it draws two triangles, and not one large one.
            use_quad: bool => first_only();
            /// What the normals of the corners hold.
            quad_normals: (Option<FrustumCorners>) => first_only();
            /// Whether the camera turns to the face of the cube that is drawn.
            camera_cubemap_reorient: bool => first_only();
        }
    }

    /// The settings of a `depth_copy` or `texture_copy` pass.
    pub struct CopyPass("pass") in NEXT {
        properties {
            /// The texture that is copied.
            #[json(rename = "in")]
            source: (Option<Link>), read: |it, args| read_name(&mut it.source, args)
                => keyword("in") first_only();
            /// The texture that it is copied to.
            out: (Option<Link>), read: |it, args| read_name(&mut it.out, args) => first_only();
        }
    }

    /// The settings of a `generate_mipmaps` pass.
    pub struct MipmapPass("pass") in NEXT {
        properties {
            /// What makes the levels.
            mipmap_method: MipmapMethod = MipmapMethod::ApiDefault;
            /// How many pixels the filter of `compute_hq` reaches.
            kernel_radius: u8 = 8, read: |it, args| {
                it.kernel_radius = args.whole::<i32>()?.clamp(0, 255) as u8;
                Ok(())
            };
            /// How wide that filter's bell is.
            gauss_deviation: f32 = 0.5;
        }
    }

    /// The settings of an `ibl_specular` pass.
    pub struct IblPass("pass") in NEXT {
        properties {
            /// The cube map that is filtered.
            input: (Option<Link>), read: |it, args| read_name(&mut it.input, args) => counted();
            /// The cube map that takes the result.
            output: (Option<Link>), read: |it, args| read_name(&mut it.output, args) => counted();
            /// How many samples each frame adds.
            samples_per_iteration: f32 = 128.0 => counted();
            /// How many it takes if the GPU cannot add to earlier ones.
            samples_single_iteration_fallback: f32 = 128.0 => counted();
            /// Whether plain mipmaps are made instead.
            force_mipmap_fallback: bool => counted();
        }
    }
}

words! {
    /// What the normals of a quad's corners hold.
    pub enum FrustumCorners {
        ViewSpace = "camera_far_corners_view_space",
        ViewSpaceNormalized = "camera_far_corners_view_space_normalized",
        ViewSpaceNormalizedLeftHanded = "camera_far_corners_view_space_normalized_lh",
        WorldSpace = "camera_far_corners_world_space",
        WorldSpaceCentered = "camera_far_corners_world_space_centered",
        CameraDirection = "camera_direction",
    }

    /// What makes a texture's mipmaps.
    pub enum MipmapMethod {
        ApiDefault = "api_default", Compute = "compute", ComputeHq = "compute_hq",
    }
}

record! {
    /// An `input` of a pass.
    pub struct PassInput {
        /// The texture unit.
        id: u32;
        /// The node's texture.
        texture: Link;
    }
}

fn read_input(pass: &mut PassInputs, args: &mut Args<'_>) -> Step {
    args.count_in(&[2, 3])?;
    let input = PassInput { id: args.next()?, texture: args.local_name()? };
    args.ignore_rest();
    push(&mut pass.inputs, input, args)
}

fn read_name(field: &mut Option<Link>, args: &mut Args<'_>) -> Step {
    args.limit_to(1)?;
    *field = Some(args.local_name()?).filter(|name| !name.is_empty());
    Ok(())
}

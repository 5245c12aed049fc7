//! The settings of the simpler types of pass.

use super::values::push_within_limit;
use crate::compiler::model::prelude::*;

model! {
    /// The inputs of a `render_quad` or `compute` pass.
    pub struct PassInputs("pass") in NEXT {
        properties {
            /// Binds one of the node's textures to a texture unit.
            inputs: [PassInput],
                read: read_input,
                write: |pass, lines| for input in &pass.inputs {
                    lines.put(&input.id).put(&input.texture).end();
                },
                shape: Sequence(&[Integer("unit", 15), Text("texture")])
                => keyword("input") repeated() miscount_ends_block();
            /// The camera that the shaders' automatic constants are taken from.
            camera: (Option<str>) => first_only();
        }
    }

    /// The settings of a `render_quad` pass.
    pub struct QuadPass("pass") in NEXT {
        properties {
            /// The low-level material to draw with. Setting it clears `hlms`.
            material: (Option<Link>),
                read: |pass, args| {
                    args.whole().map(|name| (pass.material, pass.hlms) = (name, None))
                }
                => mentions(ResourceKind::Material) miscount_ends_block();
            /// The datablock to draw with. Setting it clears `material`.
            hlms: (Option<Link>),
                read: |pass, args| {
                    args.whole().map(|name| (pass.material, pass.hlms) = (None, name))
                }
                => mentions(ResourceKind::Material) miscount_ends_block();
            /// Whether the pass draws two triangles instead of one large triangle.
            use_quad: bool => first_only();
            /// The data that the normals of the quad's corners carry.
            quad_normals: (Option<FrustumCorners>) => first_only();
            /// Whether the camera is turned towards the cube face that is being rendered.
            camera_cubemap_reorient: bool => first_only();
        }
    }

    /// The settings of a `depth_copy` or `texture_copy` pass.
    pub struct CopyPass("pass") in NEXT {
        properties {
            /// The texture to copy from.
            #[json(rename = "in")]
            source: (Option<Link>), read: |pass, args| read_name(&mut pass.source, args)
                => keyword("in") first_only();
            /// The texture to copy to.
            out: (Option<Link>), read: |pass, args| read_name(&mut pass.out, args) => first_only();
        }
    }

    /// The settings of a `generate_mipmaps` pass.
    pub struct MipmapPass("pass") in NEXT {
        properties {
            /// How the mipmaps are generated.
            mipmap_method: MipmapMethod = MipmapMethod::ApiDefault;
            /// The radius of the `compute_hq` filter, in pixels.
            kernel_radius: u8 = 8, read: |pass, args| {
                pass.kernel_radius = args.whole::<i32>()?.clamp(0, 255) as u8;
                Ok(())
            };
            /// The standard deviation of the `compute_hq` filter's Gaussian.
            gauss_deviation: f32 = 0.5;
        }
    }

    /// The settings of an `ibl_specular` pass.
    pub struct IblPass("pass") in NEXT {
        properties {
            /// The cube map that is filtered.
            input: (Option<Link>),
                read: |pass, args| read_name(&mut pass.input, args)
                => miscount_ends_block();
            /// The cube map that receives the result.
            output: (Option<Link>),
                read: |pass, args| read_name(&mut pass.output, args)
                => miscount_ends_block();
            /// How many samples each frame adds.
            samples_per_iteration: f32 = 128.0 => miscount_ends_block();
            /// The number of samples to take if the GPU cannot accumulate samples over several
            /// frames.
            samples_single_iteration_fallback: f32 = 128.0 => miscount_ends_block();
            /// Whether plain mipmaps are generated instead of filtered ones.
            force_mipmap_fallback: bool => miscount_ends_block();
        }
    }
}

words! {
    /// The data that the normals of a quad's corners carry.
    pub enum FrustumCorners {
        ViewSpace = "camera_far_corners_view_space",
        ViewSpaceNormalized = "camera_far_corners_view_space_normalized",
        ViewSpaceNormalizedLeftHanded = "camera_far_corners_view_space_normalized_lh",
        WorldSpace = "camera_far_corners_world_space",
        WorldSpaceCentered = "camera_far_corners_world_space_centered",
        CameraDirection = "camera_direction",
    }

    /// How a texture's mipmaps are generated.
    pub enum MipmapMethod {
        ApiDefault = "api_default", Compute = "compute", ComputeHq = "compute_hq",
    }
}

record! {
    /// An `input` of a pass.
    pub struct PassInput {
        /// The index of the texture unit.
        id: u32;
        /// The name of the node's texture.
        texture: Link;
    }
}

fn read_input(pass: &mut PassInputs, args: &mut Args<'_>) -> Step {
    args.count_in(&[2, 3])?;
    let input = PassInput { id: args.next()?, texture: args.local_name()? };
    args.ignore_rest();
    push_within_limit(&mut pass.inputs, input, args)
}

fn read_name(field: &mut Option<Link>, args: &mut Args<'_>) -> Step {
    args.check_surplus(1)?;
    *field = Some(args.local_name()?).filter(|name| !name.is_empty());
    Ok(())
}

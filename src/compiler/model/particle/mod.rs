//! Particle systems and their renderer.
//!
//! OGRE reads their properties through `StringConverter`, so a bad value is rarely an error.

mod affector;
mod emitter;

pub use affector::*;
pub use emitter::{Area, Emitter, EmitterType, Hollow, Ring};

use super::prelude::*;

model! {
    /// A template for a particle effect.
    pub struct ParticleSystem("particle_system", loose) {
        header {
            /// The name.
            name: str;
            #[json(flatten)]
            origin: {Origin};
        }
        properties {
            /// The maximum number of particles that are alive at once.
            quota: u32 = 10, read: |system, args| read_quota(&mut system.quota, args);
            /// The maximum number of emitted emitters that are alive at once.
            emit_emitter_quota: u32 = 3,
                read: |system, args| read_quota(&mut system.emit_emitter_quota, args);
            /// The particles' material.
            material: Link = Link::from("BaseWhite"),
                read: read_material
                => requires(ResourceKind::Material);
            /// The width of a particle.
            particle_width: f32 = 100.0;
            /// The height of a particle.
            particle_height: f32 = 100.0;
            /// Whether each particle is culled individually.
            cull_each: bool;
            /// Whether particles are drawn back to front.
            sorted: bool;
            /// Whether particles move with the system's node.
            local_space: bool;
            /// The time between updates in seconds, or 0 to update on every frame.
            iteration_interval: f32;
            /// How many seconds the system can be out of sight before it stops updating, or 0 to
            /// keep updating.
            nonvisible_update_timeout: f32;
        }
        rows {
            /// The type of the renderer. This line discards any renderer settings above it.
            renderer,
                read: read_renderer,
                write: |system, lines| _ = lines.put(&system.renderer.renderer_type),
                shape: RendererType::SHAPE
                => loose(false);
        }
        includes {
            /// How the particles are drawn.
            #[json(rename = "renderer")]
            renderer: (&ParticleRenderer);
        }
        data {
            /// The emitters, which create particles.
            emitters: [Emitter];
            /// The affectors, which change particles as they age.
            affectors: [Affector];
            /// The unknown or misplaced properties and objects, which OGRE does not use.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }

    /// The settings of a particle system's renderer.
    #[derive(Copy)]
    pub struct ParticleRenderer("particle_system", loose) {
        header {
            /// The type of the renderer.
            #[json(rename = "type")]
            renderer_type: RendererType = RendererType::Billboard;
        }
        properties {
            /// How each billboard is oriented.
            billboard_type: BillboardType = BillboardType::Point => loose(false);
            /// The point of a billboard that is at the particle's position.
            billboard_origin: BillboardOrigin = BillboardOrigin::Center => loose(false);
            /// Whether a particle's rotation turns its vertices or its texture coordinates.
            billboard_rotation_type: BillboardRotation = BillboardRotation::Texcoord
                => loose(false);
            /// The direction for the `*_common` billboard types.
            common_direction: ([f32; 3]) = [0.0, 0.0, 1.0];
            /// The up vector for the `perpendicular_*` billboard types.
            common_up_vector: ([f32; 3]) = [0.0, 1.0, 0.0];
            /// Whether particles are drawn as point sprites.
            point_rendering: bool;
            /// Whether billboards face the camera's position rather than its plane.
            accurate_facing: bool;
            /// The rows and columns of a texture that holds several images.
            texture_sheet_size: ([u8; 2]) = [1; 2],
                read: read_sheet_size,
                write: |renderer, lines| _ = lines.put(&renderer.texture_sheet_size.map(f32::from)),
                shape: Sequence(&[Integer("rows", 255), Integer("columns", 255)])
                => only(OGRE_14);
        }
    }
}

words! {
    /// A particle renderer.
    pub enum RendererType { Billboard = "billboard" }

    /// How a billboard is oriented.
    pub enum BillboardType {
        Point = "point", OrientedCommon = "oriented_common", OrientedSelf = "oriented_self",
        PerpendicularCommon = "perpendicular_common", PerpendicularSelf = "perpendicular_self",
    }

    /// A point of a billboard.
    pub enum BillboardOrigin {
        TopLeft = "top_left", TopCenter = "top_center", TopRight = "top_right",
        CenterLeft = "center_left", Center = "center", CenterRight = "center_right",
        BottomLeft = "bottom_left", BottomCenter = "bottom_center", BottomRight = "bottom_right",
    }

    /// Whether a particle's rotation turns its vertices or its texture coordinates.
    pub enum BillboardRotation { Vertex = "vertex", Texcoord = "texcoord" }
}

/// Reads a quota. In a script, 0 leaves the quota unchanged, because OGRE only lets it grow from
/// nothing.
fn read_quota(quota: &mut u32, args: &mut Args<'_>) -> Step {
    match args.whole()? {
        0 if args.in_script() => {}
        count => *quota = count,
    }
    Ok(())
}

fn read_material(system: &mut ParticleSystem, args: &mut Args<'_>) -> Step {
    system.material = args.link()?;
    args.ignore_rest();
    Ok(())
}

fn read_renderer(system: &mut ParticleSystem, args: &mut Args<'_>) -> Step {
    let fresh = ParticleRenderer { renderer_type: args.whole()?, ..ParticleRenderer::default() };
    if args.in_script() && std::mem::replace(&mut system.renderer, fresh) != fresh {
        args.warn(code::OVERRIDDEN_SETTING, None, &|| {
            (
                "this creates a new renderer, which discards the billboard settings above it"
                    .to_owned(),
                "move it above them, or remove it".to_owned(),
            )
        });
    }
    Ok(())
}

fn read_sheet_size(renderer: &mut ParticleRenderer, args: &mut Args<'_>) -> Step {
    renderer.texture_sheet_size = args.whole::<[f32; 2]>()?.map(|count| count as i32 as u8);
    Ok(())
}

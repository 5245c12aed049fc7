//! The emitters of the ParticleFX plug-in.

use crate::compiler::model::prelude::*;

model! {
    /// A source of particles. The default is a `Point`; [`Emitter::new`] makes the others.
    pub struct Emitter("emitter", loose) {
        header {
            #[json(rename = "type")]
            emitter_type: {EmitterType} = EmitterType::Point;
        }
        properties {
            /// How far a particle's direction may stray from `direction`.
            angle: Angle;
            /// One end of the range of a new particle's colour.
            colour_range_start: Colour = Colour::WHITE;
            /// The other end of the range of a new particle's colour.
            colour_range_end: Colour = Colour::WHITE;
            /// Where particles go, scaled to length 1. In a script it also resets `up`.
            direction: ([f32; 3]) = [1.0, 0.0, 0.0], read: read_direction;
            /// The emitter's up vector, scaled to length 1.
            up: ([f32; 3]) = [0.0, 1.0, 0.0],
                read: |it, args| args.whole().map(|up| it.up = normalised(up));
            /// A point that particles fly away from, and 1 if they do.
            direction_position_reference: ([f32; 4]), read: read_position_reference;
            /// How many particles it makes a second.
            emission_rate: f32 = 10.0;
            /// Where it is within the system.
            position: ([f32; 3]);
            /// The least speed of a new particle.
            velocity_min: f32 = 1.0;
            /// The greatest speed of a new particle.
            velocity_max: f32 = 1.0;
            /// The least life of a particle, in seconds.
            time_to_live_min: f32 = 5.0;
            /// The greatest life of a particle, in seconds.
            time_to_live_max: f32 = 5.0;
            /// The least time for which it emits, in seconds; 0 is for ever.
            duration_min: f32;
            /// The greatest time for which it emits, in seconds; 0 is for ever.
            duration_max: f32;
            /// The least pause before it emits again, in seconds.
            repeat_delay_min: f32;
            /// The greatest pause before it emits again, in seconds.
            repeat_delay_max: f32;
            /// The name by which other emitters can emit it.
            name: (Option<str>);
            /// The emitter that it emits in place of particles.
            emit_emitter: (Option<str>);
        }
        rows {
            /// Sets `colour_range_start` and `colour_range_end` to one value.
            colour,
                read: |it, args| {
                    read_both(&mut it.colour_range_start, &mut it.colour_range_end, args)
                },
                write: |it, lines| write_both(it.colour_range_start, it.colour_range_end, lines),
                shape: Colour::SHAPE
                => shorthand();
            /// Sets `velocity_min` and `velocity_max` to one value.
            velocity,
                read: |it, args| read_both(&mut it.velocity_min, &mut it.velocity_max, args),
                write: |it, lines| write_both(it.velocity_min, it.velocity_max, lines),
                shape: f32::SHAPE
                => shorthand();
            /// Sets `time_to_live_min` and `time_to_live_max` to one value.
            time_to_live,
                read: |it, args| {
                    read_both(&mut it.time_to_live_min, &mut it.time_to_live_max, args)
                },
                write: |it, lines| write_both(it.time_to_live_min, it.time_to_live_max, lines),
                shape: f32::SHAPE
                => shorthand();
            /// Sets `duration_min` and `duration_max` to one value.
            duration,
                read: |it, args| read_both(&mut it.duration_min, &mut it.duration_max, args),
                write: |it, lines| write_both(it.duration_min, it.duration_max, lines),
                shape: f32::SHAPE
                => shorthand();
            /// Sets `repeat_delay_min` and `repeat_delay_max` to one value.
            repeat_delay,
                read: |it, args| {
                    read_both(&mut it.repeat_delay_min, &mut it.repeat_delay_max, args)
                },
                write: |it, lines| write_both(it.repeat_delay_min, it.repeat_delay_max, lines),
                shape: f32::SHAPE
                => shorthand();
        }
        includes {
            /// The size, for every type but `Point`.
            #[json(flatten)]
            area: (Option<&Area>);
            /// The hole of a `Ring`.
            #[json(flatten)]
            ring: (Option<&Ring>);
            /// The cavity of a `HollowEllipsoid`.
            #[json(flatten)]
            hollow: (Option<&Hollow>);
        }
        data {
            /// What OGRE has no use for here.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }

    /// The size of an emitter that is more than a point.
    #[derive(Copy)]
    pub struct Area("emitter", loose) {
        properties {
            /// The size across `direction` and `up`.
            width: f32 = 100.0;
            /// The size along `up`.
            height: f32 = 100.0;
            /// The size along `direction`.
            depth: f32 = 100.0;
        }
    }

    /// The hole of a `Ring` emitter.
    #[derive(Copy)]
    pub struct Ring("emitter", loose) {
        properties {
            /// The hole's share of the width.
            inner_width: f32 = 0.5;
            /// The hole's share of the height.
            inner_height: f32 = 0.5;
        }
    }

    /// The cavity of a `HollowEllipsoid` emitter.
    #[derive(Copy)]
    pub struct Hollow("emitter", loose) {
        properties {
            /// The cavity's share of the width.
            inner_width: f32 = 0.5;
            /// The cavity's share of the height.
            inner_height: f32 = 0.5;
            /// The cavity's share of the depth.
            inner_depth: f32 = 0.5;
        }
    }
}

words! {
    /// The shape in which an emitter makes particles.
    pub enum EmitterType {
        Point = "Point", Box = "Box", Cylinder = "Cylinder", Ellipsoid = "Ellipsoid",
        HollowEllipsoid = "HollowEllipsoid", Ring = "Ring",
    }
}

impl Emitter {
    /// An emitter with the defaults of its type.
    pub fn new(emitter_type: EmitterType) -> Self {
        let is_area = emitter_type != EmitterType::Point;
        Self {
            emitter_type,
            direction: if is_area { [0.0, 0.0, 1.0] } else { [1.0, 0.0, 0.0] },
            area: is_area.then(Area::default),
            ring: (emitter_type == EmitterType::Ring).then(Ring::default),
            hollow: (emitter_type == EmitterType::HollowEllipsoid).then(Hollow::default),
            ..Self::default()
        }
    }

    /// The type.
    pub fn emitter_type(&self) -> EmitterType {
        self.emitter_type
    }
}

fn read_both<F: Field + Copy>(low: &mut F, high: &mut F, args: &mut Args<'_>) -> Step {
    args.assign(low)?;
    *high = *low;
    Ok(())
}

fn write_both<F: Field + PartialEq>(low: F, high: F, lines: &mut Lines) {
    lines.put(&(low == high).then_some(low));
}

/// A vector that has length 1 already is left exactly as it is, so that it reads back the same.
fn normalised(vector: [f32; 3]) -> [f32; 3] {
    let length = vector.iter().map(|component| component * component).sum::<f32>().sqrt();
    if length > 0.0 && (length - 1.0).abs() > 1e-6 {
        vector.map(|component| component / length)
    } else {
        vector
    }
}

fn read_direction(emitter: &mut Emitter, args: &mut Args<'_>) -> Step {
    let [x, y, z] = normalised(args.whole()?);
    emitter.direction = [x, y, z];
    if args.has(Dialect::turns_up_about_x) {
        let is_along_x = y * y + z * z < 1e-12;
        emitter.up = normalised(if is_along_x { [0.0 - z, 0.0, x] } else { [0.0, z, 0.0 - y] });
    } else if args.in_script() {
        emitter.up =
            normalised(if x.abs() > z.abs() { [0.0 - y, x, 0.0] } else { [0.0, 0.0 - z, y] });
    }
    Ok(())
}

fn read_position_reference(emitter: &mut Emitter, args: &mut Args<'_>) -> Step {
    let [x, y, z, enabled] = args.whole()?;
    emitter.direction_position_reference = [x, y, z, (enabled != 0.0).into()];
    Ok(())
}

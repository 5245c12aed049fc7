//! The emitters of the ParticleFX plug-in.

use crate::compiler::model::prelude::*;

model! {
    /// A source of particles. The default is a `Point` emitter, and [`Emitter::new`] creates the
    /// other types.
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
            /// The direction in which particles are emitted, scaled to length 1. In a script,
            /// setting it also resets `up`.
            direction: ([f32; 3]) = [1.0, 0.0, 0.0], read: read_direction;
            /// The emitter's up vector, scaled to length 1.
            up: ([f32; 3]) = [0.0, 1.0, 0.0],
                read: |emitter, args| args.whole().map(|up| emitter.up = normalised(up));
            /// A point that particles fly away from, followed by 1 to enable this or 0 to disable
            /// it.
            direction_position_reference: ([f32; 4]), read: read_position_reference;
            /// The number of particles emitted per second.
            emission_rate: f32 = 10.0;
            /// The position of the emitter within the particle system.
            position: ([f32; 3]);
            /// The minimum speed of a new particle.
            velocity_min: f32 = 1.0;
            /// The maximum speed of a new particle.
            velocity_max: f32 = 1.0;
            /// The minimum lifetime of a particle, in seconds.
            time_to_live_min: f32 = 5.0;
            /// The maximum lifetime of a particle, in seconds.
            time_to_live_max: f32 = 5.0;
            /// The minimum time for which the emitter runs, in seconds. 0 means for ever.
            duration_min: f32;
            /// The maximum time for which the emitter runs, in seconds. 0 means for ever.
            duration_max: f32;
            /// The minimum pause before the emitter runs again, in seconds.
            repeat_delay_min: f32;
            /// The maximum pause before the emitter runs again, in seconds.
            repeat_delay_max: f32;
            /// The name by which other emitters can emit this emitter.
            name: (Option<str>);
            /// The name of an emitter to emit instead of particles.
            emit_emitter: (Option<str>);
        }
        rows {
            /// Sets `colour_range_start` and `colour_range_end` to one value.
            colour,
                read: |emitter, args| {
                    read_both(&mut emitter.colour_range_start, &mut emitter.colour_range_end, args)
                },
                write: |emitter, lines| {
                    write_both(emitter.colour_range_start, emitter.colour_range_end, lines)
                },
                shape: Colour::SHAPE
                => shorthand();
            /// Sets `velocity_min` and `velocity_max` to one value.
            velocity,
                read: |emitter, args| {
                    read_both(&mut emitter.velocity_min, &mut emitter.velocity_max, args)
                },
                write: |emitter, lines| {
                    write_both(emitter.velocity_min, emitter.velocity_max, lines)
                },
                shape: f32::SHAPE
                => shorthand();
            /// Sets `time_to_live_min` and `time_to_live_max` to one value.
            time_to_live,
                read: |emitter, args| {
                    read_both(&mut emitter.time_to_live_min, &mut emitter.time_to_live_max, args)
                },
                write: |emitter, lines| {
                    write_both(emitter.time_to_live_min, emitter.time_to_live_max, lines)
                },
                shape: f32::SHAPE
                => shorthand();
            /// Sets `duration_min` and `duration_max` to one value.
            duration,
                read: |emitter, args| {
                    read_both(&mut emitter.duration_min, &mut emitter.duration_max, args)
                },
                write: |emitter, lines| {
                    write_both(emitter.duration_min, emitter.duration_max, lines)
                },
                shape: f32::SHAPE
                => shorthand();
            /// Sets `repeat_delay_min` and `repeat_delay_max` to one value.
            repeat_delay,
                read: |emitter, args| {
                    read_both(&mut emitter.repeat_delay_min, &mut emitter.repeat_delay_max, args)
                },
                write: |emitter, lines| {
                    write_both(emitter.repeat_delay_min, emitter.repeat_delay_max, lines)
                },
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
            /// The unknown or misplaced properties and objects, which OGRE does not use.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }

    /// The size of an emitter that is more than a point.
    #[derive(Copy)]
    pub struct Area("emitter", loose) {
        properties {
            /// The size along the axis that is perpendicular to `direction` and `up`.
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
            /// The width of the hole, as a fraction of the emitter's width.
            inner_width: f32 = 0.5;
            /// The height of the hole, as a fraction of the emitter's height.
            inner_height: f32 = 0.5;
        }
    }

    /// The cavity of a `HollowEllipsoid` emitter.
    #[derive(Copy)]
    pub struct Hollow("emitter", loose) {
        properties {
            /// The width of the cavity, as a fraction of the emitter's width.
            inner_width: f32 = 0.5;
            /// The height of the cavity, as a fraction of the emitter's height.
            inner_height: f32 = 0.5;
            /// The depth of the cavity, as a fraction of the emitter's depth.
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
    /// Creates an emitter with the defaults of its type.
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

    /// Returns the type of the emitter.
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

/// Scales a vector to length 1. A vector that already has that length is returned unchanged, so
/// that writing it and reading it back gives exactly the same numbers.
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

//! The affectors of the ParticleFX plug-in.

use crate::compiler::model::prelude::*;

macro_rules! affectors {
    ($($(#[$doc:meta])* $name:ident { $($rows:tt)* })*) => {
        model! {$(
            $(#[$doc])*
            pub struct $name("affector", loose) {
                properties { $($rows)* }
                data {
                    /// The unknown or misplaced properties and objects, which OGRE does not use.
                    #[json(skip_serializing_if = "Vec::is_empty")]
                    unknown: [Untyped];
                }
            }
        )*}

        /// Something that changes particles as they age. The default is a `ColourFader`.
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "json", derive(serde::Serialize, schemars::JsonSchema))]
        #[cfg_attr(feature = "json", serde(tag = "type"))]
        #[non_exhaustive]
        pub enum Affector {
            $($(#[$doc])* $name($name),)*
        }

        cached!(enum Affector { $($name($name)),* });

        impl Affector {
            pub(crate) const TYPES: &[&str] = &[$(stringify!($name)),*];

            /// Creates a default affector of the type that scripts call `name`.
            pub fn from_type_name(name: &str) -> Option<Self> {
                match name {
                    $(stringify!($name) => Some(Self::$name($name::default())),)*
                    _ => None,
                }
            }

            /// Returns the name of the affector's type in scripts.
            pub fn type_name(&self) -> &'static str {
                match self {
                    $(Self::$name(_) => stringify!($name),)*
                }
            }

            pub(crate) fn unknown(&self) -> &[Untyped] {
                match self {
                    $(Self::$name(affector) => &affector.unknown,)*
                }
            }

            pub(crate) fn unknown_mut(&mut self) -> &mut Vec<Untyped> {
                match self {
                    $(Self::$name(affector) => &mut affector.unknown,)*
                }
            }
        }

        $(holds!(
            Affector, $name,
            |affector| if let Self::$name(part) = affector { Some(part) } else { None },
            if let Self::$name(part) = affector { Some(part) } else { None }
        );)*

        dictionary!(Affector, "affector", &[] $(, $name)*);
    };
}

impl Default for Affector {
    fn default() -> Self {
        Self::ColourFader(ColourFader::default())
    }
}

const UNUSED_STAGE: Colour = Colour::new(0.5, 0.5, 0.5, 0.0);

words! {
    /// How a [`LinearForce`] is combined with a particle's velocity.
    pub enum ForceApplication { Add = "add", Average = "average" }
}

affectors! {
    /// Changes each colour component at a steady rate.
    ColourFader {
        /// The amount added to red each second.
        red: f32;
        /// The amount added to green each second.
        green: f32;
        /// The amount added to blue each second.
        blue: f32;
        /// The amount added to alpha each second.
        alpha: f32;
    }

    /// A `ColourFader` that switches to a second rate near the end of a particle's life.
    ColourFader2 {
        /// The amount added to red each second, before the change of rate.
        red1: f32;
        /// The amount added to green each second, before the change of rate.
        green1: f32;
        /// The amount added to blue each second, before the change of rate.
        blue1: f32;
        /// The amount added to alpha each second, before the change of rate.
        alpha1: f32;
        /// The amount added to red each second, after the change of rate.
        red2: f32;
        /// The amount added to green each second, after the change of rate.
        green2: f32;
        /// The amount added to blue each second, after the change of rate.
        blue2: f32;
        /// The amount added to alpha each second, after the change of rate.
        alpha2: f32;
        /// The remaining lifetime, in seconds, at which the rate changes.
        state_change: f32 = 1.0;
    }

    /// Takes the colour from an image, left to right over a particle's life.
    ColourImage {
        /// The image.
        image: (Option<Link>) => mentions(ResourceKind::Texture);
    }

    /// Blends between up to six colours over a particle's life.
    ColourInterpolator {
        /// The colour of stage 0.
        colour0: Colour = UNUSED_STAGE;
        /// The fraction of its life after which a particle reaches stage 0.
        time0: f32 = 1.0;
        /// The colour of stage 1.
        colour1: Colour = UNUSED_STAGE;
        /// The fraction of its life after which a particle reaches stage 1.
        time1: f32 = 1.0;
        /// The colour of stage 2.
        colour2: Colour = UNUSED_STAGE;
        /// The fraction of its life after which a particle reaches stage 2.
        time2: f32 = 1.0;
        /// The colour of stage 3.
        colour3: Colour = UNUSED_STAGE;
        /// The fraction of its life after which a particle reaches stage 3.
        time3: f32 = 1.0;
        /// The colour of stage 4.
        colour4: Colour = UNUSED_STAGE;
        /// The fraction of its life after which a particle reaches stage 4.
        time4: f32 = 1.0;
        /// The colour of stage 5.
        colour5: Colour = UNUSED_STAGE;
        /// The fraction of its life after which a particle reaches stage 5.
        time5: f32 = 1.0;
    }

    /// Bounces particles off a plane.
    DeflectorPlane {
        /// A point on the plane.
        plane_point: ([f32; 3]);
        /// The plane's normal.
        plane_normal: ([f32; 3]) = [0.0, 1.0, 0.0];
        /// The fraction of its speed that a particle keeps when it bounces.
        bounce: f32 = 1.0;
    }

    /// Makes particles wander.
    DirectionRandomiser {
        /// The largest amount that is added to each axis of the velocity per second.
        randomness: f32 = 1.0;
        /// The fraction of the particles that are affected.
        scope: f32 = 1.0;
        /// Whether the speed stays the same.
        keep_velocity: bool;
    }

    /// Pushes particles in one direction.
    LinearForce {
        /// The force.
        force_vector: ([f32; 3]) = [0.0, -100.0, 0.0];
        /// How the force is combined with a particle's velocity.
        force_application: ForceApplication = ForceApplication::Add;
    }

    /// Spins particles.
    Rotator {
        /// One end of the range of rotation speeds, as an angle per second.
        rotation_speed_range_start: Angle;
        /// The other end of the range of rotation speeds, as an angle per second.
        rotation_speed_range_end: Angle;
        /// One end of the range of a new particle's rotation.
        rotation_range_start: Angle;
        /// The other end of the range of a new particle's rotation.
        rotation_range_end: Angle;
    }

    /// Grows or shrinks particles.
    Scaler {
        /// The amount added to the width and the height each second.
        rate: f32;
        /// The range of a new particle's scale.
        scale_range: ([f32; 2]) = [1.0; 2] => only(OGRE_14);
    }

    /// Steps through the images of a texture sheet.
    TextureAnimator {
        /// The index of the first image.
        texcoord_start: u8;
        /// The number of images.
        texcoord_count: u8;
        /// The length of one loop in seconds, or 0 to use the particle's lifetime.
        duration: f32;
        /// Whether each particle starts at a random image.
        random_offset: bool;
    }
}

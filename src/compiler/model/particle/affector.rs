//! The affectors of the ParticleFX plug-in.

use crate::compiler::model::prelude::*;

macro_rules! affectors {
    ($($(#[$doc:meta])* $name:ident { $($rows:tt)* })*) => {
        model! {$(
            $(#[$doc])*
            pub struct $name("affector", loose) {
                properties { $($rows)* }
                data {
                    /// What OGRE has no use for here.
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

            /// An affector with the defaults of the type that a script calls `name`.
            pub fn from_type_name(name: &str) -> Option<Self> {
                match name {
                    $(stringify!($name) => Some(Self::$name($name::default())),)*
                    _ => None,
                }
            }

            /// What a script calls the type.
            pub fn type_name(&self) -> &'static str {
                match self {
                    $(Self::$name(_) => stringify!($name),)*
                }
            }

            pub(crate) fn unknown(&self) -> &[Untyped] {
                match self {
                    $(Self::$name(it) => &it.unknown,)*
                }
            }

            pub(crate) fn unknown_mut(&mut self) -> &mut Vec<Untyped> {
                match self {
                    $(Self::$name(it) => &mut it.unknown,)*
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
    /// How a [`LinearForce`] meets a particle's velocity.
    pub enum ForceApplication { Add = "add", Average = "average" }
}

affectors! {
    /// Changes each colour component at a steady rate.
    ColourFader {
        /// What is added to red each second.
        red: f32;
        /// What is added to green each second.
        green: f32;
        /// What is added to blue each second.
        blue: f32;
        /// What is added to alpha each second.
        alpha: f32;
    }

    /// A `ColourFader` that switches to a second rate near the end of a particle's life.
    ColourFader2 {
        /// What is added to red each second at first.
        red1: f32;
        /// What is added to green each second at first.
        green1: f32;
        /// What is added to blue each second at first.
        blue1: f32;
        /// What is added to alpha each second at first.
        alpha1: f32;
        /// What is added to red each second after the change.
        red2: f32;
        /// What is added to green each second after the change.
        green2: f32;
        /// What is added to blue each second after the change.
        blue2: f32;
        /// What is added to alpha each second after the change.
        alpha2: f32;
        /// The seconds left to live at which the rate changes.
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
        /// The share of its life at which a particle reaches stage 0.
        time0: f32 = 1.0;
        /// The colour of stage 1.
        colour1: Colour = UNUSED_STAGE;
        /// The share of its life at which a particle reaches stage 1.
        time1: f32 = 1.0;
        /// The colour of stage 2.
        colour2: Colour = UNUSED_STAGE;
        /// The share of its life at which a particle reaches stage 2.
        time2: f32 = 1.0;
        /// The colour of stage 3.
        colour3: Colour = UNUSED_STAGE;
        /// The share of its life at which a particle reaches stage 3.
        time3: f32 = 1.0;
        /// The colour of stage 4.
        colour4: Colour = UNUSED_STAGE;
        /// The share of its life at which a particle reaches stage 4.
        time4: f32 = 1.0;
        /// The colour of stage 5.
        colour5: Colour = UNUSED_STAGE;
        /// The share of its life at which a particle reaches stage 5.
        time5: f32 = 1.0;
    }

    /// Bounces particles off a plane.
    DeflectorPlane {
        /// A point on the plane.
        plane_point: ([f32; 3]);
        /// The plane's normal.
        plane_normal: ([f32; 3]) = [0.0, 1.0, 0.0];
        /// The share of its speed that a particle keeps.
        bounce: f32 = 1.0;
    }

    /// Makes particles wander.
    DirectionRandomiser {
        /// The most that is added to each axis of the velocity, each second.
        randomness: f32 = 1.0;
        /// The share of particles that it affects.
        scope: f32 = 1.0;
        /// Whether the speed stays the same.
        keep_velocity: bool;
    }

    /// Pushes particles in one direction.
    LinearForce {
        /// The force.
        force_vector: ([f32; 3]) = [0.0, -100.0, 0.0];
        /// How the force meets the velocity.
        force_application: ForceApplication = ForceApplication::Add;
    }

    /// Spins particles.
    Rotator {
        /// One end of the range of the turn each second.
        rotation_speed_range_start: Angle;
        /// The other end of the range of the turn each second.
        rotation_speed_range_end: Angle;
        /// One end of the range of the first rotation.
        rotation_range_start: Angle;
        /// The other end of the range of the first rotation.
        rotation_range_end: Angle;
    }

    /// Grows or shrinks particles.
    Scaler {
        /// What is added to the width and height each second.
        rate: f32;
        /// The range of a new particle's scale.
        scale_range: ([f32; 2]) = [1.0; 2] => only(OGRE_14);
    }

    /// Steps through the images of a texture sheet.
    TextureAnimator {
        /// The first image.
        texcoord_start: u8;
        /// How many images.
        texcoord_count: u8;
        /// The seconds that a loop takes, or 0 for the particle's life.
        duration: f32;
        /// Whether each particle starts at a random image.
        random_offset: bool;
    }
}

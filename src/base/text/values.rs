//! The small value types that scripts use and `std` lacks.

/// A colour with red, green, blue and alpha components, which are nominally between 0 and 1. The
/// default is opaque black.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, schemars::JsonSchema), serde(transparent))]
pub struct Colour([f32; 4]);

impl Colour {
    /// `1 1 1 1`
    pub const WHITE: Self = Self([1.0; 4]);
    /// `0 0 0 1`
    pub const BLACK: Self = Self([0.0, 0.0, 0.0, 1.0]);

    /// Creates a colour from its components.
    pub const fn new(red: f32, green: f32, blue: f32, alpha: f32) -> Self {
        Self([red, green, blue, alpha])
    }

    /// Returns the red, green and blue components.
    pub const fn rgb(self) -> [f32; 3] {
        [self.0[0], self.0[1], self.0[2]]
    }

    /// Returns the red, green, blue and alpha components.
    pub const fn rgba(self) -> [f32; 4] {
        self.0
    }

    pub(crate) fn rgba_mut(&mut self) -> &mut [f32; 4] {
        &mut self.0
    }

    /// Returns the alpha component, which is the opacity.
    pub const fn alpha(self) -> f32 {
        self.0[3]
    }
}

impl Default for Colour {
    fn default() -> Self {
        Self::BLACK
    }
}

impl From<[f32; 4]> for Colour {
    fn from(rgba: [f32; 4]) -> Self {
        Self(rgba)
    }
}

impl From<[f32; 3]> for Colour {
    /// Creates an opaque colour.
    fn from([red, green, blue]: [f32; 3]) -> Self {
        Self([red, green, blue, 1.0])
    }
}

/// An angle. Scripts and JSON give it in degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
#[cfg_attr(feature = "json", derive(serde::Serialize, schemars::JsonSchema), serde(transparent))]
pub struct Angle(f32);

impl Angle {
    /// Creates an angle from degrees.
    pub const fn from_degrees(degrees: f32) -> Self {
        Self(degrees)
    }

    /// Creates an angle from radians.
    pub const fn from_radians(radians: f32) -> Self {
        Self(radians.to_degrees())
    }

    /// Returns the angle in degrees.
    pub const fn degrees(self) -> f32 {
        self.0
    }

    /// Returns the angle in radians.
    pub const fn radians(self) -> f32 {
        self.0.to_radians()
    }
}

/// A rotation, which is written as `w x y z`. The default is the identity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quaternion([f32; 4]);

impl Quaternion {
    /// Creates a quaternion from its components, with the real part first.
    pub const fn from_wxyz(components: [f32; 4]) -> Self {
        Self(components)
    }

    /// Returns the components, with the real part first.
    pub const fn wxyz(self) -> [f32; 4] {
        self.0
    }
}

impl Default for Quaternion {
    fn default() -> Self {
        Self([1.0, 0.0, 0.0, 0.0])
    }
}

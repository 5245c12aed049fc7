//! An image, and how it is mapped onto a surface.

use super::unmapped;
use crate::compiler::model::{
    AddressMode, Colour, ContentType, EnvMap, Filtering, TextureType, TextureUnit,
};

/// An image on a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Map<'a> {
    /// The image's name, which can be passed to [`Compilation::file`](crate::Compilation::file).
    pub image: &'a str,
    /// The index of the mesh's texture coordinate set that the image uses.
    pub coordinate_set: u32,
    /// The transform that is applied to those coordinates.
    pub placement: Placement,
    /// The addressing modes for u and v, which say what lies beyond the image's edges.
    pub addressing: [AddressMode; 2],
    /// The colour for [`AddressMode::Border`].
    pub border: Colour,
    /// How the image is filtered.
    pub filtering: Filtering,
}

/// A transform of texture coordinates: a scale, then a rotation, then an offset. The origin is at
/// the image's top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// The factors for u and v.
    pub scale: [f32; 2],
    /// The angle in radians, from the u axis towards the v axis.
    pub rotation: f32,
    /// The offset that is added to u and v last.
    pub offset: [f32; 2],
}

impl<'a> Map<'a> {
    /// Returns a map of `image` with OGRE's default settings.
    pub(crate) fn plain(image: &'a str) -> Self {
        Self {
            image,
            coordinate_set: 0,
            placement: Placement::NONE,
            addressing: [AddressMode::Wrap; 2],
            border: Colour::BLACK,
            filtering: Filtering::default(),
        }
    }

    pub(super) fn of(unit: &'a TextureUnit, lost: &mut Vec<String>) -> Option<Self> {
        let image = unit.texture()?.name()?;
        lost.extend(unmapped::unit_settings(unit));
        let placement = Placement::of(unit).unwrap_or_else(|| {
            lost.push("a skewed or degenerate `transform` or `scale`".to_owned());
            Placement::NONE
        });
        let (modes, filtering) = (unit.sampling().tex_address_mode(), unit.sampling().filtering());
        let addressing = [modes.u(), modes.v()];
        let (coordinate_set, border) = (unit.tex_coord_set(), unit.sampling().tex_border_colour());
        Some(Self { image, coordinate_set, placement, addressing, border, filtering })
    }

    /// Describes the setting that keeps `unit` from being a flat image on the mesh's own
    /// coordinates, if there is one.
    pub(super) fn unsupported_setting(unit: &TextureUnit) -> Option<&'static str> {
        let is_flat = |shape| matches!(shape, TextureType::OneD | TextureType::TwoD);
        if unit.content_type() != ContentType::Named {
            Some("a `texture_unit` with a `content_type`")
        } else if !unit.texture_sources().is_empty() {
            Some("a `texture_unit` with a `texture_source`")
        } else if unit.env_map() != EnvMap::Off {
            Some("a `texture_unit` with an `env_map`")
        } else if unit.texture().is_some_and(|texture| !is_flat(texture.texture_type())) {
            Some("a cubic, 3D or array `texture`")
        } else {
            None
        }
    }
}

impl Placement {
    /// The identity, which leaves the coordinates unchanged.
    pub const NONE: Self = Self { scale: [1.0; 2], rotation: 0.0, offset: [0.0; 2] };

    fn of(unit: &TextureUnit) -> Option<Self> {
        let placement = unit.transform().map_or(Some(Self::about_centre(unit)), Self::of_matrix)?;
        let numbers = [placement.scale, placement.offset, [placement.rotation; 2]];
        numbers.as_flattened().iter().all(|number| number.is_finite()).then_some(placement)
    }

    /// Combines a unit's `scale`, `scroll` and `rotate`. OGRE divides by the scale about the
    /// centre, scrolls, and then rotates about the centre.
    fn about_centre(unit: &TextureUnit) -> Self {
        let (scale, rotation) = (unit.scale().map(f32::recip), unit.rotate().radians());
        let [u, v] = [0, 1].map(|axis| unit.scroll()[axis] - 0.5 * scale[axis]);
        let (sin, cos) = rotation.sin_cos();
        Self { scale, rotation, offset: [0.5 + cos * u - sin * v, 0.5 + sin * u + cos * v] }
    }

    /// Decomposes a texture matrix. Returns `None` if it shears or projects.
    pub(super) fn of_matrix(matrix: &[f32; 16]) -> Option<Self> {
        const TOLERANCE: f32 = 1e-4;
        let [a, b, _, u, c, d, _, v, _, _, _, _, x, y, _, w] = *matrix;
        let rotation = if c == 0.0 { 0.0 } else { c.atan2(a) };
        let (sin, cos) = rotation.sin_cos();
        let (scale, shear) = ([cos * a + sin * c, cos * d - sin * b], cos * b + sin * d);
        (shear.abs() <= TOLERANCE * scale[1].abs() && [x, y, w] == [0.0, 0.0, 1.0])
            .then_some(Self { scale, rotation, offset: [u, v] })
    }
}

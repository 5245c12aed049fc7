//! Computes the lights that bring gz-sim's picture closest to Classic's.
//!
//! Classic adds light in sRGB, and gz-sim adds it in linear space. In Classic, a light therefore
//! adds more to a bright scene than to a dim one, and no single factor converts it. Each light is
//! fitted instead. We compute what both simulators would show on some typical surfaces, and choose
//! the values with the least squared error. The formulas come from the two simulators' shaders.

use std::array::from_fn;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

use super::colours::brightest;
use super::pose::{UP, Vector, direction_and_length, dot, rotated};
use crate::emit::export::number::linear;
use crate::inspect::surface::Rgb;

/// The grey level of the reference surface, whose brightness should match in both simulators.
const GREY: f32 = 0.7;
/// The light level above which nearly every surface is saturated in Classic.
const BRIGHTEST: f32 = 2.0;
/// The measured fraction of a light that gz-sim's default material reflects head-on.
const REFLECTED: f32 = 0.8;
/// The value that gz-sim's shader uses instead of a light's constant attenuation.
pub(super) const CONSTANT_ATTENUATION: f32 = 0.5;
/// The weight of the ground in the fit. Each of the eight walls, one per compass direction, has a
/// weight of 1.
const WEIGHT_OF_GROUND: f32 = 3.0;
/// The assumed distance in metres between a lamp and the surface that it lights, if the position of
/// the ground is unknown.
const USUAL_DISTANCE: f32 = 3.0;
/// The values that are tried for a lamp's linear and quadratic attenuation. SDF allows no more
/// than 1 for the first.
const ATTENUATIONS: [f32; 11] = [0.0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0];
/// The number of lights on each side of a light in the file that its fit takes into account. The
/// limit keeps the running time from being quadratic.
const NEIGHBOURS: usize = 16;

/// The directions of four lights that together light every face about equally, as ambient light
/// does. They are the corners of a tetrahedron.
pub(super) const FILL_DIRECTIONS: [Vector; 4] =
    [[0.0, 0.0, -1.0], [0.943, 0.0, 0.333], [-0.471, 0.816, 0.333], [-0.471, -0.816, 0.333]];

/// A light in world coordinates. Its values are either Classic's or gz-sim's, depending on the
/// context.
#[derive(Clone, Copy)]
pub(super) struct Light {
    /// The colour. For gz-sim, it includes the intensity and may be above 1.
    pub(super) colour: Rgb,
    pub(super) direction: Vector,
    /// `None` for a directional light.
    pub(super) lamp: Option<Lamp>,
}

/// The properties that only point lights and spot lights have.
#[derive(Clone, Copy)]
pub(super) struct Lamp {
    pub(super) position: Vector,
    pub(super) range: f32,
    /// The constant, linear and quadratic factors.
    pub(super) attenuation: [f32; 3],
    /// Whether the light also fades linearly to zero at the end of its range. In gz-sim, a lamp
    /// does so if it casts no shadows.
    pub(super) fades: bool,
    pub(super) casts_shadows: bool,
    pub(super) cone: Option<Cone>,
}

/// The cone of a spot light. The angles are in radians, and measure the full width of the cone.
#[derive(Clone, Copy)]
pub(super) struct Cone {
    pub(super) inner: f32,
    pub(super) outer: f32,
    pub(super) falloff: f32,
}

/// A sample surface on which the two simulators are compared.
#[derive(Clone, Copy)]
struct Probe {
    position: Vector,
    normal: Vector,
    weight: f32,
}

/// The amount that one light must add to a probe in gz-sim, and the weight of an error at that
/// probe.
struct Target {
    probe: Probe,
    added: Rgb,
    weight: f32,
}

impl Light {
    /// Returns the fraction of the light's colour that reaches `probe`.
    fn share(&self, probe: &Probe) -> f32 {
        let Some(lamp) = &self.lamp else { return (-dot(self.direction, probe.normal)).max(0.0) };
        let (ray, distance) =
            direction_and_length(from_fn(|axis| probe.position[axis] - lamp.position[axis]));
        if distance > lamp.range {
            return 0.0;
        }
        let [constant, linear, quadratic] = lamp.attenuation;
        let attenuation = constant + (linear + quadratic * distance) * distance;
        let fade = if lamp.fades { 1.0 - distance / lamp.range.max(f32::EPSILON) } else { 1.0 };
        let cone = lamp.cone.map_or(1.0, |cone| cone.share(dot(ray, self.direction)));
        (-dot(ray, probe.normal)).max(0.0) * fade * cone / attenuation.max(1e-3)
    }

    fn probes(&self) -> Vec<Probe> {
        let Some(lamp) = &self.lamp else {
            let facing = |normal, weight| Probe { position: [0.0; 3], normal, weight };
            let wall = |step| rotated([1.0, 0.0, 0.0], [0.0, 0.0, TAU * f32::from(step) / 8.0]);
            let walls = (0..8u8).map(|step| facing(wall(step), 1.0));
            return walls.chain([facing(UP, WEIGHT_OF_GROUND)]).collect();
        };
        let (axis, widest) = match lamp.cone {
            Some(cone) => (self.direction, (cone.outer / 2.0).min(FRAC_PI_2)),
            None => ([0.0, 0.0, -1.0], FRAC_PI_2),
        };
        let (pitch, yaw) = (axis[2].clamp(-1.0, 1.0).acos(), axis[1].atan2(axis[0]));
        let rays = [0.15, 0.35, 0.55, 0.7, 0.8, 0.88].into_iter().flat_map(|share| {
            let around =
                move |step: u8| rotated(UP, [0.0, share * widest, f32::from(step) * TAU / 3.0]);
            (0..3).map(move |step| rotated(around(step), [0.0, pitch, yaw]))
        });
        rays.flat_map(|ray| lamp.probes_along(ray)).collect()
    }
}

impl Lamp {
    /// Returns two probes: the ground where `ray` hits it, and an upright surface part of the way
    /// along the ray.
    fn probes_along(&self, ray: Vector) -> [Probe; 2] {
        let to_ground = self.position[2] / -ray[2];
        let meets_ground = ray[2] < 0.0 && self.position[2] > 0.3 && to_ground < 2.0 * self.range;
        let usual = USUAL_DISTANCE.min(0.8 * self.range);
        let (distance, far_normal) =
            if meets_ground { (to_ground, UP) } else { (usual, ray.map(|part| -part)) };
        let at = |distance: f32| from_fn(|axis| self.position[axis] + ray[axis] * distance);
        let upright = direction_and_length([-ray[0], -ray[1], 0.0]).0;
        [
            Probe { position: at(distance), normal: far_normal, weight: 2.0 },
            Probe { position: at(0.6 * distance), normal: upright, weight: 1.0 },
        ]
    }

    /// Returns the candidate settings for this lamp in gz-sim.
    fn candidates(self) -> impl Iterator<Item = Self> {
        let fades = !self.casts_shadows;
        let ranges: &[f32] = if fades { &[1.0, 1.5, 2.5, 5.0] } else { &[1.0] };
        let falloffs: &[f32] = if self.cone.is_some() { &[1.0, 1.25, 1.5, 2.0] } else { &[1.0] };
        let attenuations = ATTENUATIONS.into_iter().flat_map(|linear| {
            let quadratics = ATTENUATIONS.into_iter().chain([2.0, 5.0]);
            quadratics.map(move |quadratic| [CONSTANT_ATTENUATION, linear, quadratic])
        });
        attenuations.flat_map(move |attenuation| {
            ranges.iter().flat_map(move |range| {
                falloffs.iter().map(move |falloff| {
                    let cone = self.cone.map(|old| Cone { falloff: old.falloff * falloff, ..old });
                    Self { range: self.range * range, attenuation, fades, cone, ..self }
                })
            })
        })
    }
}

impl Cone {
    /// Returns the fraction of the light that goes in a direction. `cosine` is the cosine of that
    /// direction's angle from the cone's axis.
    fn share(self, cosine: f32) -> f32 {
        let [inner, outer] = [self.inner, self.outer].map(|angle| (angle / 2.0).cos());
        let within = ((cosine - outer) / (inner - outer).max(f32::EPSILON)).clamp(0.0, 1.0);
        if within > 0.0 { within.powf(self.falloff.max(0.0)) } else { 0.0 }
    }
}

/// Returns the linear light level that makes a grey surface as bright as `light` does in Classic.
fn as_linear(light: f32) -> f32 {
    // Classic multiplies the light by the surface's colour before it clamps the result, so a light
    // above 1 still brightens a dark surface.
    let shown = GREY * light.min(BRIGHTEST);
    linear(shown) * shown.max(1.0).powf(2.3) / linear(GREY)
}

/// Returns gz-sim's ambient colour, and the colour of each fill light.
///
/// gz-sim divides ambient light by pi and refuses a colour above 1. So fill lights must supply the
/// part of Classic's ambient light that is above about 0.6.
pub(super) fn ambient_and_fill(classic: Rgb) -> (Rgb, Rgb) {
    let wanted = classic.map(as_linear);
    let ambient = wanted.map(|light| (light * PI).min(1.0));
    (ambient, from_fn(|at| (wanted[at] - ambient[at] / PI).max(0.0) / REFLECTED))
}

/// Converts the lights of one world for gz-sim, and returns them in the same order.
pub(super) fn convert(ambient: Rgb, lights: &[Light]) -> Vec<Light> {
    let suns = lights.iter().filter(|light| light.lamp.is_none());
    let suns: Vec<_> = suns.take(NEIGHBOURS).collect();
    let fit = |(index, light): (usize, &Light)| {
        let near = &lights[index.saturating_sub(NEIGHBOURS)..lights.len().min(index + NEIGHBOURS)];
        let alike = near.iter().filter(|other| other.lamp.is_some() == light.lamp.is_some());
        // Directional lights are fitted on top of the ambient light, and lamps on top of both.
        let beneath = suns.iter().copied().filter(|_| light.lamp.is_some());
        let target = |probe| {
            let base = sum(ambient, beneath.clone(), &probe);
            Target::new(probe, light, base, sum(base, alike.clone(), &probe))
        };
        best_fit(light, &Vec::from_iter(light.probes().into_iter().map(target)))
    };
    lights.iter().enumerate().map(fit).collect()
}

/// Returns the total light that Classic computes for `probe`.
fn sum<'a>(base: Rgb, lights: impl Iterator<Item = &'a Light>, probe: &Probe) -> Rgb {
    lights.fold(base, |sum, light| {
        let share = light.share(probe);
        from_fn(|at| sum[at] + light.colour[at] * share)
    })
}

impl Target {
    /// Creates the target for `light`, which is one of several lights that raise Classic's sum from
    /// `base` to `total`. Each light is responsible for a proportional part of that rise.
    fn new(probe: Probe, light: &Light, base: Rgb, total: Rgb) -> Self {
        let share = light.share(&probe);
        let added = from_fn(|at| {
            let part = light.colour[at] * share / (total[at] - base[at]).max(f32::EPSILON);
            (as_linear(total[at]) - as_linear(base[at])) * part
        });
        // An error is more visible in a dark place.
        Self { probe, added, weight: probe.weight / (as_linear(brightest(total)) + 0.02) }
    }
}

fn best_fit(classic: &Light, targets: &[Target]) -> Light {
    let Some(lamp) = classic.lamp else { return with_best_colour(*classic, targets).0 };
    let forms = lamp.candidates().map(|lamp| Light { lamp: Some(lamp), ..*classic });
    let fitted = forms.map(|light| with_best_colour(light, targets));
    fitted.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(*classic, |(light, _)| light)
}

/// Returns the light with the colour that minimizes the squared error. Also returns that error,
/// minus a constant.
fn with_best_colour(light: Light, targets: &[Target]) -> (Light, f32) {
    let (mut products, mut squares) = ([0.0; 3], 0.0);
    for Target { probe, added, weight } in targets {
        let shown = REFLECTED * light.share(probe);
        products = from_fn(|at| products[at] + weight * shown * added[at]);
        squares += weight * shown * shown;
    }
    // A light that reaches no probe gives nothing to fit to.
    if !squares.is_normal() || !products.iter().all(|product: &f32| product.is_finite()) {
        return (Light { colour: light.colour.map(as_linear), ..light }, 0.0);
    }
    let colour = products.map(|product| product / squares);
    (Light { colour, ..light }, -dot(colour, products))
}

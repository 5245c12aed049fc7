//! The lights with which gz-sim comes nearest to the picture that Classic drew.
//!
//! Classic adds up its lights as sRGB numbers, and gz-sim adds up linear ones. So a light adds more
//! to a bright scene than to a dim one in Classic, and no single factor converts it. Each light is
//! fitted instead: we work out what both simulators would show on some typical surfaces, and choose
//! the values with the least squared error. The formulas are those of the two simulators' shaders.

use std::array::from_fn;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

use super::colours::brightest;
use super::pose::{UP, Vector, dot, split, turned};
use crate::emit::export::number::linear;
use crate::inspect::surface::Rgb;

/// The grey of the surface whose brightness is to match.
const GREY: f32 = 0.7;
/// Under a brighter light than this, Classic shows nearly every surface at its brightest.
const BRIGHTEST: f32 = 2.0;
/// The share of a light that gz-sim's default material reflects head-on, as measured.
const REFLECTED: f32 = 0.8;
/// gz-sim's shader has this in the place of a light's constant attenuation.
pub(super) const CONSTANT_ATTENUATION: f32 = 0.5;
/// The ground counts for as much as this many of the eight walls that face around the compass.
const WEIGHT_OF_GROUND: f32 = 3.0;
/// Where the ground is unknown, a lamp is taken to be this many metres from what it lights.
const USUAL_DISTANCE: f32 = 3.0;
/// The values that are tried for a lamp's linear and quadratic attenuation. SDF allows no more
/// than 1 for the first.
const ATTENUATIONS: [f32; 11] = [0.0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0];
/// A lamp is fitted beside this many others on each side of it in the file, so that the time does
/// not grow with the square of their number.
const NEIGHBOURS: usize = 16;

/// The directions of four lights that together light every face about equally, as ambient light
/// does. They are the corners of a tetrahedron.
pub(super) const FILL_DIRECTIONS: [Vector; 4] =
    [[0.0, 0.0, -1.0], [0.943, 0.0, 0.333], [-0.471, 0.816, 0.333], [-0.471, -0.816, 0.333]];

/// A light in the world's frame. Its values mean what one of the two simulators takes them for.
#[derive(Clone, Copy)]
pub(super) struct Light {
    /// gz-sim's may be above 1.
    pub(super) colour: Rgb,
    pub(super) direction: Vector,
    /// `None` for a directional light.
    pub(super) lamp: Option<Lamp>,
}

/// What a point light or a spot light has.
#[derive(Clone, Copy)]
pub(super) struct Lamp {
    pub(super) position: Vector,
    pub(super) range: f32,
    /// The constant, linear and quadratic factors.
    pub(super) attenuation: [f32; 3],
    /// Whether it also fades evenly to nothing at its range. In gz-sim, a lamp that casts no
    /// shadows does.
    pub(super) fades: bool,
    pub(super) casts_shadows: bool,
    pub(super) cone: Option<Cone>,
}

/// The angles are in radians, from one edge to the other.
#[derive(Clone, Copy)]
pub(super) struct Cone {
    pub(super) inner: f32,
    pub(super) outer: f32,
    pub(super) falloff: f32,
}

/// A typical surface.
#[derive(Clone, Copy)]
struct Probe {
    position: Vector,
    normal: Vector,
    weight: f32,
}

/// What one light must add to a probe in gz-sim, and how much an error there counts.
struct Target {
    probe: Probe,
    added: Rgb,
    weight: f32,
}

impl Light {
    /// The share of its colour that falls on `probe`.
    fn share(&self, probe: &Probe) -> f32 {
        let Some(lamp) = &self.lamp else { return (-dot(self.direction, probe.normal)).max(0.0) };
        let (ray, distance) = split(from_fn(|axis| probe.position[axis] - lamp.position[axis]));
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
            let wall = |step| turned([1.0, 0.0, 0.0], [0.0, 0.0, TAU * f32::from(step) / 8.0]);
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
                move |step: u8| turned(UP, [0.0, share * widest, f32::from(step) * TAU / 3.0]);
            (0..3).map(move |step| turned(around(step), [0.0, pitch, yaw]))
        });
        rays.flat_map(|ray| lamp.probes_along(ray)).collect()
    }
}

impl Lamp {
    /// The ground where `ray` meets it, and something that stands in the ray's way.
    fn probes_along(&self, ray: Vector) -> [Probe; 2] {
        let to_ground = self.position[2] / -ray[2];
        let meets_ground = ray[2] < 0.0 && self.position[2] > 0.3 && to_ground < 2.0 * self.range;
        let usual = USUAL_DISTANCE.min(0.8 * self.range);
        let (distance, far_normal) =
            if meets_ground { (to_ground, UP) } else { (usual, ray.map(|part| -part)) };
        let at = |distance: f32| from_fn(|axis| self.position[axis] + ray[axis] * distance);
        let upright = split([-ray[0], -ray[1], 0.0]).0;
        [
            Probe { position: at(distance), normal: far_normal, weight: 2.0 },
            Probe { position: at(0.6 * distance), normal: upright, weight: 1.0 },
        ]
    }

    /// The forms that it could take in gz-sim.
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
    /// `cosine` is that of the angle from the axis.
    fn share(self, cosine: f32) -> f32 {
        let [inner, outer] = [self.inner, self.outer].map(|angle| (angle / 2.0).cos());
        let within = ((cosine - outer) / (inner - outer).max(f32::EPSILON)).clamp(0.0, 1.0);
        if within > 0.0 { within.powf(self.falloff.max(0.0)) } else { 0.0 }
    }
}

/// The linear light under which a grey surface is as bright as under Classic's `light`.
fn as_linear(light: f32) -> f32 {
    // Classic multiplies a light above 1 by a dark colour before it cuts off the result.
    let shown = GREY * light.min(BRIGHTEST);
    linear(shown) * shown.max(1.0).powf(2.3) / linear(GREY)
}

/// gz-sim's ambient colour, and the colour of each fill light. gz-sim divides ambient light by pi
/// and refuses a colour above 1, so lights must supply what is brighter than about 0.6 in Classic.
pub(super) fn ambient_and_fill(classic: Rgb) -> (Rgb, Rgb) {
    let wanted = classic.map(as_linear);
    let ambient = wanted.map(|light| (light * PI).min(1.0));
    (ambient, from_fn(|at| (wanted[at] - ambient[at] / PI).max(0.0) / REFLECTED))
}

/// gz-sim's form of each of the lights of one world, in the same order.
pub(super) fn convert(ambient: Rgb, lights: &[Light]) -> Vec<Light> {
    let suns = lights.iter().filter(|light| light.lamp.is_none());
    let suns: Vec<_> = suns.take(NEIGHBOURS).collect();
    let fit = |(index, light): (usize, &Light)| {
        let near = &lights[index.saturating_sub(NEIGHBOURS)..lights.len().min(index + NEIGHBOURS)];
        let alike = near.iter().filter(|other| other.lamp.is_some() == light.lamp.is_some());
        // The suns make up the difference from the ambient light, and the lamps that from the suns.
        let beneath = suns.iter().copied().filter(|_| light.lamp.is_some());
        let target = |probe| {
            let base = sum(ambient, beneath.clone(), &probe);
            Target::new(probe, light, base, sum(base, alike.clone(), &probe))
        };
        best_fit(light, &Vec::from_iter(light.probes().into_iter().map(target)))
    };
    lights.iter().enumerate().map(fit).collect()
}

/// What Classic adds up on `probe`.
fn sum<'a>(base: Rgb, lights: impl Iterator<Item = &'a Light>, probe: &Probe) -> Rgb {
    lights.fold(base, |sum, light| {
        let share = light.share(probe);
        from_fn(|at| sum[at] + light.colour[at] * share)
    })
}

impl Target {
    /// Several lights raise Classic's sum from `base` to `total`. Each gets its part of that rise.
    fn new(probe: Probe, light: &Light, base: Rgb, total: Rgb) -> Self {
        let share = light.share(&probe);
        let added = from_fn(|at| {
            let part = light.colour[at] * share / (total[at] - base[at]).max(f32::EPSILON);
            (as_linear(total[at]) - as_linear(base[at])) * part
        });
        // The eye sees an error more in a dark place.
        Self { probe, added, weight: probe.weight / (as_linear(brightest(total)) + 0.02) }
    }
}

fn best_fit(classic: &Light, targets: &[Target]) -> Light {
    let Some(lamp) = classic.lamp else { return with_best_colour(*classic, targets).0 };
    let forms = lamp.candidates().map(|lamp| Light { lamp: Some(lamp), ..*classic });
    let fitted = forms.map(|light| with_best_colour(light, targets));
    fitted.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(*classic, |(light, _)| light)
}

/// The light with the colour that has the least squared error, and that error, less a constant.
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

//! Reads a world's `<light>` and `<scene>` elements as Classic does, and rewrites them for gz-sim.

use super::colours::brightest;
use super::document::Document;
use super::edits::{New, XmlEdits};
use super::lighting::{self, CONSTANT_ATTENUATION, Cone, FILL_DIRECTIONS, Lamp, Light};
use super::material::colour_text;
use super::pose;
use super::xml::Element;
use crate::emit::export::number::{linear, significant};
use crate::inspect::surface::Rgb;

/// SDF's defaults.
const AMBIENT: Rgb = [0.4; 3];
const BACKGROUND: Rgb = [0.7; 3];
/// The dimmest fill light that is worth adding four elements for.
const FAINTEST_FILL: f32 = 0.05;

/// The settings that affect all the lights of a world.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Scene {
    ambient: Rgb,
    has_shadows: bool,
}

impl Scene {
    /// The scene that is assumed for a light whose file is not a world.
    pub(super) const DEFAULT: Self = Self { ambient: AMBIENT, has_shadows: true };

    pub(super) fn of(element: Option<Element<'_>>) -> Self {
        let child = |name| element?.child(name);
        Self {
            ambient: child("ambient").and_then(rgb).unwrap_or(AMBIENT),
            has_shadows: child("shadows").and_then(Element::flag).unwrap_or(true),
        }
    }

    /// Converts the lights for gz-sim.
    pub(super) fn convert(self, lights: &[Light]) -> Vec<Light> {
        lighting::convert(self.ambient, lights)
    }

    /// Reads a `<light>`. Returns `None` if a template computes any of its values, or if a value is
    /// not a number.
    pub(super) fn read(self, light: Element<'_>, document: &Document) -> Option<Light> {
        if light.all_children().chain([light]).any(|part| document.has_computed_children(part)) {
            return None;
        }
        let at = |path| light.descendants(path).into_iter().next();
        let number = |path, default| at(path).map_or(Some([default]), Element::numbers);
        let direction = at("direction").and_then(Element::numbers).unwrap_or([0.0, 0.0, -1.0]);
        let (position, direction) = pose::placed(light, pose::direction_and_length(direction).0);
        let lamp = |cone| {
            let [constant] = number("attenuation/constant", 1.0)?;
            let [linear] = number("attenuation/linear", 1.0)?;
            let [quadratic] = number("attenuation/quadratic", 0.0)?;
            let attenuation = [constant.clamp(0.0, 1.0), linear.clamp(0.0, 1.0), quadratic];
            let [range] = number("attenuation/range", 10.0)?;
            let casts_shadows = self.has_shadows && casts_shadows(light);
            Some(Lamp { position, range, attenuation, fades: false, casts_shadows, cone })
        };
        let lamp = match light.attribute_text("type")? {
            "directional" => None,
            "point" => Some(lamp(None)?),
            "spot" => {
                let [inner] = number("spot/inner_angle", 0.0)?;
                let [outer] = number("spot/outer_angle", 0.0)?;
                let [falloff] = number("spot/falloff", 0.0)?;
                Some(lamp(Some(Cone { inner, outer, falloff }))?)
            }
            _ => return None,
        };
        Some(Light { colour: at("diffuse").map_or(Some([1.0; 3]), rgb)?, direction, lamp })
    }

    /// Puts gz-sim's values into a `<light>`.
    pub(super) fn write(self, element: Element<'_>, light: &Light, edits: &mut XmlEdits) {
        let mut values = Vec::from(colour_and_intensity(light.colour));
        if let Some(Lamp { range, attenuation: [_, linear, quadratic], cone, .. }) = light.lamp {
            let factors = [
                ("range", range),
                ("constant", CONSTANT_ATTENUATION),
                ("linear", linear),
                ("quadratic", quadratic),
            ];
            let factors = factors.map(|(name, value)| New::text(name, significant(value)));
            values.push(New::Parent("attenuation", factors.into()));
            let falloff = cone.map(|cone| New::text("falloff", significant(cone.falloff)));
            values.extend(falloff.map(|falloff| New::Parent("spot", vec![falloff])));
        }
        // gz-sim does not read the scene's `<shadows>`.
        if !self.has_shadows && casts_shadows(element) {
            values.push(New::text("cast_shadows", false));
        }
        edits.set_children(element, values);
    }
}

/// Returns the lights that are drawn. That leaves out those in a plug-in, and those in a saved
/// `<state>`, which only moves existing lights.
pub(super) fn lights_of(document: &Document) -> impl Iterator<Item = Element<'_>> {
    document.drawn("light").filter(|light| light.attribute("type").is_some())
}

/// Converts the ambient light and the background. Returns `false` if they cannot be read.
pub(super) fn convert_scene(scene: Element<'_>, document: &Document, edits: &mut XmlEdits) -> bool {
    let colour = |name, default| scene.child(name).map_or(Some(default), rgb);
    let colours = colour("ambient", AMBIENT).zip(colour("background", BACKGROUND));
    let Some((ambient, background)) = colours.filter(|_| !document.has_computed_children(scene))
    else {
        return false;
    };
    edits.set_children(scene, scene_values(ambient, background));
    let (_, fill) = lighting::ambient_and_fill(ambient);
    if fill.iter().any(|&light| light >= FAINTEST_FILL) {
        let lights = FILL_DIRECTIONS.into_iter().zip(1..).map(|([x, y, z], number)| {
            let mut values = Vec::from(colour_and_intensity(fill));
            values.push(New::text("specular", "0 0 0 1"));
            values.push(New::text("direction", format!("{x} {y} {z}")));
            let attributes = format!("name=\"ambient_fill_{number}\" type=\"directional\"");
            New::Attributed("light", attributes, values)
        });
        edits.insert_after(scene, &Vec::from_iter(lights));
    }
    true
}

/// Clamps the colours of specular light, clouds and fog. gz-sim refuses a file that has a colour
/// above 1, even if it does not show that colour.
pub(super) fn clamp_other_colours(document: &Document, edits: &mut XmlEdits) {
    let of_lights = lights_of(document).flat_map(|light| light.child("specular"));
    let of_scenes = document.drawn("scene").flat_map(|scene| {
        ["sky/clouds/ambient", "fog/color"]
            .into_iter()
            .flat_map(move |path| scene.descendants(path))
    });
    for element in of_lights.chain(of_scenes) {
        let is_refused = |value: &f32| !(0.0..=1.0).contains(value);
        if let Some(colour) = element.colour().filter(|colour| colour.rgba().iter().any(is_refused))
        {
            edits.set_text(element, &colour_text(colour.rgb()));
        }
    }
}

/// Returns a `<scene>` for a world that has none, because gz-sim shows SDF's defaults too bright as
/// well.
pub(super) fn default_scene() -> New {
    New::Parent("scene", scene_values(AMBIENT, BACKGROUND))
}

fn scene_values(ambient: Rgb, background: Rgb) -> Vec<New> {
    let (ambient, _) = lighting::ambient_and_fill(ambient);
    let colours = [("ambient", ambient), ("background", background.map(linear))];
    colours.map(|(name, colour)| New::text(name, colour_text(colour))).into()
}

/// Splits a colour into `<diffuse>` and `<intensity>`, because gz-sim refuses a colour above 1.
fn colour_and_intensity(colour: Rgb) -> [New; 2] {
    let intensity = brightest(colour);
    let colour = colour.map(|light| light / intensity.max(f32::EPSILON));
    [New::text("diffuse", colour_text(colour)), New::text("intensity", significant(intensity))]
}

fn casts_shadows(light: Element<'_>) -> bool {
    light.child("cast_shadows").and_then(Element::flag).unwrap_or(false)
}

fn rgb(element: Element<'_>) -> Option<Rgb> {
    Some(element.colour()?.rgb().map(|value| value.max(0.0)))
}

//! How light and fog affect a pass.

use super::Pass;
use crate::base::text::{is_number, number};
use crate::compiler::dictionary::field::{RGB, integer};
use crate::compiler::model::prelude::*;

words! {
    /// How light is interpolated across a triangle.
    pub enum Shading { Flat = "flat", Gouraud = "gouraud", Phong = "phong" }

    /// A stage of additive lighting.
    pub enum IlluminationStage { Ambient = "ambient", PerLight = "per_light", Decal = "decal" }

    /// A kind of light.
    pub enum LightType { Point = "point", Directional = "directional", Spot = "spot" }

    /// How fog thickens with distance.
    pub enum FogMode { None = "none", Linear = "linear", Exp = "exp", Exp2 = "exp2" }
}

record! {
    /// Which of a pass's colours are taken from the vertices, as `vertexcolour` requests.
    #[derive(Copy, Eq, Hash)]
    pub struct VertexColour with setters {
        /// Whether the ambient colour is taken from the vertices.
        ambient: bool;
        /// Whether the diffuse colour is taken from the vertices.
        diffuse: bool;
        /// Whether the specular colour is taken from the vertices.
        specular: bool;
        /// Whether the emissive colour is taken from the vertices.
        emissive: bool;
    }

    /// How many times a pass is drawn.
    #[derive(Copy, Eq, Hash)]
    pub struct Iteration with setters {
        /// The number of times the pass is drawn, either in total or for each group of lights.
        count: u32 = 1;
        /// Whether the pass is drawn for each group of lights.
        per_light: bool;
        /// The number of lights in a group.
        per_n_lights: u16 = 1;
        /// The only type of light that the pass is repeated for.
        light_type: (Option<LightType>);
    }

    /// The fog of a `fog_override`.
    #[derive(Copy)]
    pub struct Fog with setters {
        /// How the fog thickens with distance.
        #[json(rename = "type")]
        mode: FogMode = FogMode::None;
        /// The colour of the fog.
        colour: Colour = Colour::WHITE;
        /// The density of exponential fog.
        density: f32 = 0.001;
        /// The distance at which linear fog begins.
        start: f32;
        /// The distance at which linear fog becomes opaque.
        end: f32 = 1.0;
    }
}

const VERTEX_COLOUR: &str = "vertexcolour";
pub(super) const TRACKED_COLOUR: Shape = Choice(&[Colour::SHAPE, Words(&[VERTEX_COLOUR])]);
pub(super) const SPECULAR: Shape = Choice(&[
    Sequence(&[Colour::SHAPE, Real("shininess")]),
    Sequence(&[Words(&[VERTEX_COLOUR]), Optional(&Real("shininess"))]),
]);

/// Consumes `vertexcolour` and returns whether it was there. Reports a first word that is neither
/// `vertexcolour` nor a number.
fn tracks_vertices(args: &mut Args<'_>) -> Step<bool> {
    let is_word = |word: &str| {
        word.starts_with(|first: char| first.is_ascii_alphabetic()) && number::real(word).is_none()
    };
    if !args.peek().is_some_and(is_word) {
        return Ok(false);
    }
    if args.word(&TRACKED_COLOUR)? == VERTEX_COLOUR {
        Ok(true)
    } else {
        Err(args.invalid(&TRACKED_COLOUR))
    }
}

pub(super) fn read_colour(colour: &mut Colour, tracked: &mut bool, args: &mut Args<'_>) -> Step {
    args.at_most(4)?;
    if tracks_vertices(args)? {
        *tracked = true;
        args.ignore_rest();
    } else {
        *colour = args.next()?;
    }
    Ok(())
}

pub(super) fn write_colour(colour: Colour, tracked: bool, lines: &mut Lines) {
    lines.put(&colour).end();
    lines.bare_if(tracked, VERTEX_COLOUR);
}

pub(super) fn read_specular(pass: &mut Pass, args: &mut Args<'_>) -> Step {
    args.at_most(5)?;
    if tracks_vertices(args)? {
        pass.vertexcolour.specular = true;
        if args.len() == 1 {
            return Ok(());
        }
        args.seek(args.len() - 1);
    } else {
        if args.len() == 3 {
            let describe = || {
                (
                    "`specular` needs a shininess after the colour".to_owned(),
                    Some(
                        "add a number such as 32; a larger number gives a sharper highlight"
                            .to_owned(),
                    ),
                )
            };
            return Err(args.error(code::MISSING_VALUE, None, &describe));
        }
        args.count_in(&[4, 5])?;
        let rgb: [f32; 3] = args.next()?;
        // OGRE 1.10 applies the colour and the shininess separately, but OGRE 14 applies nothing
        // unless the first four numbers are valid.
        let one_by_one = args.has(Dialect::substitutes_bad_words);
        match (args.next::<f32>(), args.len()) {
            (Ok(shininess), 4) => (pass.specular, pass.shininess) = (rgb.into(), shininess),
            (Ok(alpha), _) => pass.specular = Colour::new(rgb[0], rgb[1], rgb[2], alpha),
            (Err(_), 4) if one_by_one => pass.specular = rgb.into(),
            (Err(_), _) if one_by_one => {}
            (Err(stop), _) => return Err(stop),
        }
    }
    pass.shininess = args.optional()?.unwrap_or(pass.shininess);
    Ok(())
}

pub(super) fn write_specular(pass: &Pass, lines: &mut Lines) {
    lines.put(&pass.specular).put(&pass.shininess).end();
    lines.bare_if(pass.vertexcolour.specular, VERTEX_COLOUR);
}

pub(super) fn read_max_lights(pass: &mut Pass, args: &mut Args<'_>) -> Step {
    args.at_most(1)?;
    let clamps = args.is_strict();
    let narrow = |value| {
        if clamps {
            u16::try_from(number::unsigned(value) as u32).unwrap_or(u16::MAX)
        } else {
            value as u16
        }
    };
    pass.max_lights = integer(args, &u16::SHAPE, narrow)?;
    Ok(())
}

pub(super) fn read_light_mask(pass: &mut Pass, args: &mut Args<'_>) -> Step {
    if args.is_strict() {
        args.at_most(1)?;
    }
    pass.light_mask = if args.in_script() { args.next::<u16>()?.into() } else { args.next()? };
    args.ignore_rest();
    Ok(())
}

const ONCE: &str = "once";
const ONCE_PER_LIGHT: &str = "once_per_light";
const PER_LIGHT: &str = "per_light";
const PER_N_LIGHTS: &str = "per_n_lights";
const GROUPING: Shape =
    Choice(&[Words(&[PER_LIGHT]), Sequence(&[Words(&[PER_N_LIGHTS]), Integer("lights", 0xffff)])]);
pub(super) const ITERATION: Shape = Choice(&[
    Words(&[ONCE]),
    Sequence(&[Words(&[ONCE_PER_LIGHT]), Optional(&LightType::SHAPE)]),
    Sequence(&[
        Integer("count", 0xffff),
        Optional(&Sequence(&[GROUPING, Optional(&LightType::SHAPE)])),
    ]),
]);

/// Reads an `iteration`. Each form of the statement changes only the fields that it mentions.
pub(super) fn read_iteration(pass: &mut Pass, args: &mut Args<'_>) -> Step {
    let iteration = &mut pass.iteration;
    if args.accept(ONCE) {
        (iteration.per_light, iteration.light_type) = (false, None);
    } else if args.accept(ONCE_PER_LIGHT) || read_count(iteration, args)? {
        iteration.light_type = args.optional()?;
        iteration.per_light = true;
    }
    args.ignore_rest();
    Ok(())
}

/// Reads the count, and returns whether it applies to each group of lights.
fn read_count(iteration: &mut Iteration, args: &mut Args<'_>) -> Step<bool> {
    let needs_whole_word = !args.has(Dialect::counts_are_prefixes);
    let is_count =
        |word: &str| number::integer(word).is_some() && (is_number(word) || !needs_whole_word);
    if args.peek().is_some_and(|word| !is_count(word)) {
        args.word(&ITERATION)?;
        return Err(args.invalid(&ITERATION));
    }
    iteration.count = args.next()?;
    if args.accept(PER_N_LIGHTS) {
        iteration.per_n_lights = args.next()?;
        return Ok(true);
    }
    Ok(args.accept(PER_LIGHT))
}

pub(super) fn write_iteration(pass: &Pass, lines: &mut Lines) {
    let Iteration { count, per_light, per_n_lights, light_type } = pass.iteration;
    match (per_light, per_n_lights, count) {
        (false, 1, 1) => lines.bare(ONCE),
        (false, 1, _) => lines.put(&count),
        (true, 1, 1) => lines.bare(ONCE_PER_LIGHT),
        (true, 1, _) => lines.put(&count).bare(PER_LIGHT),
        _ => lines.put(&count).bare(PER_N_LIGHTS).put(&per_n_lights),
    };
    if per_light {
        lines.put(&light_type);
    }
    lines.end();
    lines.bare_if(!per_light && per_n_lights != 1, ONCE);
}

const FOG_RANGE: Shape =
    Sequence(&[Real("density"), Optional(&Sequence(&[Real("start"), Optional(&Real("end"))]))]);
pub(super) const FOG: Shape = Sequence(&[
    bool::SHAPE,
    Optional(&Sequence(&[FogMode::SHAPE, Optional(&Sequence(&[RGB, Optional(&FOG_RANGE)]))])),
]);

pub(super) fn read_fog(pass: &mut Pass, args: &mut Args<'_>) -> Step {
    args.at_most(8)?;
    let (overrides, mut fog) = (args.next::<bool>()?, Fog::default());
    fog.mode = args.optional().unwrap_or(None).unwrap_or(fog.mode);
    fog.colour = args.optional::<[f32; 3]>()?.map_or(fog.colour, Colour::from);
    fog.density = args.optional()?.unwrap_or(fog.density);
    fog.start = args.optional().or(Err(Stop::Object))?.unwrap_or(fog.start);
    fog.end = args.optional().or(Err(Stop::Object))?.unwrap_or(fog.end);
    pass.fog_override = overrides.then_some(fog).into();
    Ok(())
}

pub(super) fn write_fog(pass: &Pass, lines: &mut Lines) {
    lines.put(&pass.fog_override.is_some());
    if let Some(fog) = pass.fog_override.filter(|fog| *fog != Fog::default()) {
        lines.put(&fog.mode).put(&fog.colour.rgb()).put(&[fog.density, fog.start, fog.end]);
    }
}

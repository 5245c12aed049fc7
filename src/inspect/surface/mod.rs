//! Reduces a material to a single lit surface, which other engines can draw. The exporters start
//! from this surface.
//!
//! The surface describes what OGRE shows by default, following the rules in `docs/export.md`.
//! Colours are sRGB.
//!
//! ```
//! let compiled = ogre_script::Compiler::open("examples/harbour")?.compile();
//! let net = compiled.surface("Harbour/Net").unwrap();
//! assert_eq!((net.colour_map.unwrap().image, net.is_double_sided), ("net.png", true));
//! # Ok::<(), ogre_script::loader::OpenError>(())
//! ```

mod layers;
mod map;
mod next;
mod samplers;
mod shader_system;
mod shown;
mod term;
mod unmapped;

pub use map::{Map, Placement};
#[cfg(feature = "export")]
pub(crate) use unmapped::VERTEX_COLOURS;

use crate::compiler::model::{
    BlendFactor, Colour, CompareFunction, CullHardware, Material, Pass, ResourceKind, TextureUnit,
};
use crate::{Compilation, Span};
use layers::Layers;
use shown::VisiblePasses;
use term::Term;

/// Red, green and blue.
pub type Rgb = [f32; 3];
pub(crate) const BLACK: Rgb = [0.0; 3];

/// How a material or a datablock looks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface<'a> {
    /// The material's name.
    pub name: &'a str,
    /// The span of the material's header, for diagnostics.
    pub header: Span,
    /// The diffuse colour.
    pub colour: Rgb,
    /// The image that multiplies the diffuse colour.
    pub colour_map: Option<Map<'a>>,
    /// How much ambient light the surface reflects.
    pub ambient: Rgb,
    /// The light that the surface emits, which may be brighter than 1.
    pub emission: Rgb,
    /// The image that multiplies that light.
    pub emission_map: Option<Map<'a>>,
    /// The colour of highlights.
    pub specular: Rgb,
    /// The specular exponent.
    pub shininess: f32,
    /// The metal-roughness settings, if the surface is lit with that model.
    pub metal: Option<Metal<'a>>,
    /// The exact reflectance, which only a datablock can specify.
    pub reflection: Option<Reflection<'a>>,
    /// The normal map, in tangent space.
    pub normal_map: Option<Map<'a>>,
    /// How alpha is used.
    pub coverage: Coverage,
    /// The surface's alpha.
    pub opacity: f32,
    /// Whether the colour map's alpha multiplies the opacity.
    pub uses_map_alpha: bool,
    /// Whether the backs of triangles are drawn.
    pub is_double_sided: bool,
    /// Whether the surface is unaffected by lights.
    pub is_unlit: bool,
    /// Whether a mesh's vertex colours multiply the surface's colour.
    pub shows_vertex_colours: bool,
    /// Whether a later pass, which the surface leaves out, changes how the material looks.
    pub is_painted_over: bool,
    /// A description of each setting that a surface cannot hold.
    pub lost: Vec<String>,
}

/// The settings of a metal-roughness material.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Metal<'a> {
    /// The metalness, from 0 to 1.
    pub metalness: f32,
    /// The perceptual roughness, from 0 to 1.
    pub roughness: f32,
    /// An image with roughness in its green channel and metalness in its blue channel, as in glTF.
    pub map: Option<Map<'a>>,
    /// An image with only roughness, in its red channel. It is used instead of `map`.
    pub roughness_map: Option<Map<'a>>,
    /// An image with only metalness, in its red channel. It is used instead of `map`.
    pub metalness_map: Option<Map<'a>>,
}

impl<'a> Metal<'a> {
    fn new(metalness: f32, roughness: f32, map: Option<Map<'a>>) -> Self {
        Self { metalness, roughness, map, roughness_map: None, metalness_map: None }
    }

    /// Returns the combined image, or the separate images.
    pub(crate) fn maps(self) -> impl Iterator<Item = Map<'a>> {
        [self.map, self.roughness_map, self.metalness_map].into_iter().flatten()
    }
}

/// The specular reflectance of a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reflection<'a> {
    /// The fraction of light that is reflected head-on. It is linear, not sRGB.
    pub head_on: Rgb,
    /// The image that multiplies that fraction.
    pub map: Option<Map<'a>>,
}

/// How a surface uses alpha.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coverage {
    /// Alpha is ignored.
    Opaque,
    /// Pixels whose alpha is below this are not drawn.
    Cutout(f32),
    /// Alpha blends the surface with what is behind it.
    Blended,
}

impl Compilation {
    /// Returns the surface of the material or datablock that a mesh would find by this name.
    pub fn surface(&self, name: &str) -> Option<Surface<'_>> {
        Surface::of_definition(self.registry.referred_to(ResourceKind::Material, name)?)
    }
}

impl<'a> Surface<'a> {
    /// Returns whether the ambient colour would be lost in a format that has only one colour.
    #[cfg(feature = "export")]
    pub(crate) fn has_own_ambient(&self) -> bool {
        ![self.colour, [1.0; 3]].contains(&self.ambient)
    }

    /// Returns a black, opaque surface.
    fn blank(name: &'a str, header: Option<&Span>) -> Self {
        Self {
            name,
            header: header.cloned().unwrap_or_else(|| Span::of_file(name, None)),
            reflection: None,
            colour: BLACK,
            colour_map: None,
            ambient: BLACK,
            emission: BLACK,
            emission_map: None,
            specular: BLACK,
            shininess: 0.0,
            metal: None,
            normal_map: None,
            coverage: Coverage::Opaque,
            opacity: 1.0,
            uses_map_alpha: false,
            is_double_sided: false,
            is_unlit: false,
            shows_vertex_colours: false,
            is_painted_over: false,
            lost: Vec::new(),
        }
    }

    /// Returns the surface of a material.
    pub fn of(material: &'a Material) -> Self {
        let shown = VisiblePasses::of(material);
        let mut surface = Self {
            is_double_sided: shown.base.cull_hardware() == CullHardware::None,
            is_painted_over: shown.passes_left_out > 0,
            lost: unmapped::settings(material, &shown),
            ..Self::blank(material.name(), material.span())
        };
        let units = surface.read_shader_system(shown.lit, &shown.units);
        let layers = Layers::evaluate(shown.lit, &units, &mut surface.lost);
        surface.read_colours(shown.lit, &layers, &units);
        surface.shows_vertex_colours = Layers::show_vertex_colours(shown.lit, &units);
        surface.read_coverage(shown.base, &layers);
        surface
    }

    /// Returns the perceptual roughness.
    ///
    /// Without metal-roughness settings, it is derived from the shininess. A Blinn-Phong exponent
    /// `n` matches a microfacet slope of `sqrt(2 / (n + 2))`, and the slope is the square of the
    /// roughness.
    pub fn roughness(&self) -> f32 {
        let from_shininess = (2.0 / (self.shininess + 2.0)).powf(0.25);
        self.metal.as_ref().map_or(from_shininess, |metal| metal.roughness)
    }

    /// Returns all of the surface's images.
    pub fn maps(&self) -> impl Iterator<Item = Map<'a>> + use<'a> {
        let own = [self.colour_map, self.emission_map, self.normal_map].into_iter().flatten();
        let of_metal = self.metal.into_iter().flat_map(Metal::maps);
        own.chain(of_metal).chain(self.reflection.and_then(|reflection| reflection.map))
    }

    /// Returns the metalness, which is 0 without metal-roughness settings.
    pub fn metalness(&self) -> f32 {
        self.metal.as_ref().map_or(0.0, |metal| metal.metalness)
    }

    fn lose(&mut self, setting: &str) {
        self.lost.push(setting.to_owned());
    }

    fn read_colours(&mut self, pass: &Pass, layers: &Layers, units: &[&'a TextureUnit]) {
        let (lit, constant) = (layers.colour.lit, layers.colour.constant);
        // A layer that replaces the lit colour has the same effect as `lighting off`.
        self.is_unlit = lit.is_zero();
        if self.is_unlit {
            (self.colour, self.ambient) = (constant.factor, constant.factor);
            self.colour_map = self.map_of(constant, units);
            (self.metal, self.normal_map) = (None, None);
        } else {
            // Vertex colours replace a tracked colour, and are white by default.
            let tracked = pass.vertexcolour();
            let tinted = |colour: Colour, is_tracked| {
                lit.tinted(if is_tracked { Colour::WHITE } else { colour }.rgb()).factor
            };
            self.colour = tinted(pass.diffuse(), tracked.diffuse());
            self.ambient = tinted(pass.ambient(), tracked.ambient());
            self.colour_map = self.map_of(lit, units);
            // The layers tint the emissive colour too.
            let emission = constant.plus(lit.tinted(pass.emissive().rgb())).unwrap_or_else(|| {
                self.lose("`emissive` combined with an additive layer");
                constant
            });
            self.emission = emission.factor;
            let map = self.map_of(emission, units);
            self.emission_map = if emission.is_zero() { None } else { map };
            if self.metal.is_none() {
                (self.specular, self.shininess) =
                    (pass.specular().rgb(), pass.shininess().max(0.0));
            }
        }
        let colours = [self.colour, self.ambient, self.specular];
        if !colours.as_flattened().iter().all(|value| (0.0..=1.0).contains(value)) {
            self.lose("the part of a colour outside 0 to 1");
        }
    }

    fn map_of(&mut self, term: Term, units: &[&'a TextureUnit]) -> Option<Map<'a>> {
        Map::of(units[term.texture?], &mut self.lost)
    }

    fn read_coverage(&mut self, pass: &Pass, layers: &Layers) {
        use BlendFactor::{One, OneMinusSrcAlpha, SrcAlpha, Zero};
        let cutoff = self.read_cutoff(pass);
        self.coverage = match (pass.scene_blend().src(), pass.scene_blend().dest()) {
            (One, Zero) => cutoff.map_or(Coverage::Opaque, Coverage::Cutout),
            factors => {
                if factors != (SrcAlpha, OneMinusSrcAlpha) {
                    self.lose("a `scene_blend` other than `alpha_blend`");
                }
                if cutoff.is_some() {
                    self.lose("`alpha_rejection` combined with `scene_blend`");
                }
                Coverage::Blended
            }
        };
        // Viewers turn off depth writes for blended surfaces, and for no others.
        if !pass.depth_write() && self.coverage != Coverage::Blended {
            self.lose("`depth_write`");
        }
        if self.coverage == Coverage::Opaque {
            return;
        }
        let alpha = layers.alpha;
        let colour = if self.is_unlit { layers.colour.constant } else { layers.colour.lit };
        self.opacity = alpha.factor[0];
        self.uses_map_alpha = alpha.texture.is_some() && alpha.texture == colour.texture;
        if !layers.is_alpha_exact || (alpha.texture.is_some() && !self.uses_map_alpha) {
            self.lose("the alpha of a layer (`alpha_op_ex`)");
        }
    }

    fn read_cutoff(&mut self, pass: &Pass) -> Option<f32> {
        use CompareFunction::{AlwaysFail, AlwaysPass, Equal, Greater, GreaterEqual, NotEqual};
        // The target formats draw a pixel whose alpha equals the cutoff, so a strict comparison
        // needs a slightly higher cutoff.
        const NUDGE: f32 = 0.01;
        let test = pass.alpha_rejection();
        let least = match (test.func(), test.value()) {
            (AlwaysPass, _) | (GreaterEqual, 0) => return None,
            (GreaterEqual, value) | (Equal, value @ u8::MAX) => f32::from(value),
            (Greater, value) | (NotEqual, value @ 0) => f32::from(value) + NUDGE,
            (AlwaysFail, _) => f32::from(u8::MAX) + NUDGE,
            _ => {
                self.lose("an `alpha_rejection` that keeps low alpha values");
                return None;
            }
        };
        Some(least / f32::from(u8::MAX))
    }
}

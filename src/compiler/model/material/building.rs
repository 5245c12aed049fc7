//! Short ways to build a material in code.

use super::BlendFactor::{
    self, DestColour, One, OneMinusSrcAlpha, OneMinusSrcColour, SrcAlpha, SrcColour, Zero,
};
use super::{
    BlendOperation, Material, Pass, SceneBlend, SceneBlendOp, Technique, Texture, TextureUnit,
};

impl Material {
    /// A material with no technique yet.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Adds a pass to the last technique, which is made if there is none.
    #[must_use]
    pub fn with_pass(mut self, pass: Pass) -> Self {
        match self.techniques.last_mut() {
            Some(technique) => technique.passes.push(pass),
            None => self.techniques.push(Technique { passes: vec![pass], ..Technique::default() }),
        }
        self
    }
}

impl Pass {
    /// Adds a texture unit.
    #[must_use]
    pub fn with_unit(mut self, unit: TextureUnit) -> Self {
        self.texture_units.push(unit);
        self
    }
}

impl TextureUnit {
    /// A unit that shows a flat image.
    pub fn showing(image: &str) -> Self {
        let texture = Texture { name: Some(image.into()), ..Texture::default() };
        Self { texture: Some(texture), ..Self::default() }
    }
}

impl SceneBlend {
    /// `add`
    pub const ADD: Self = Self::new(One, One);
    /// `modulate`
    pub const MODULATE: Self = Self::new(DestColour, Zero);
    /// `colour_blend`
    pub const COLOUR_BLEND: Self = Self::new(SrcColour, OneMinusSrcColour);
    /// `alpha_blend`
    pub const ALPHA_BLEND: Self = Self::new(SrcAlpha, OneMinusSrcAlpha);

    /// The same factors for colour and alpha, as `scene_blend` gives.
    pub const fn new(src: BlendFactor, dest: BlendFactor) -> Self {
        Self { src, dest, alpha_src: src, alpha_dest: dest }
    }

    /// Changes the pass's factor for colour and for alpha.
    pub fn set_src(&mut self, factor: BlendFactor) {
        (self.src, self.alpha_src) = (factor, factor);
    }

    /// Changes the factor of what is there already, for colour and for alpha.
    pub fn set_dest(&mut self, factor: BlendFactor) {
        (self.dest, self.alpha_dest) = (factor, factor);
    }

    /// Changes [`Self::alpha_src`] alone. Call it after [`Self::set_src`].
    pub fn set_alpha_src(&mut self, factor: BlendFactor) {
        self.alpha_src = factor;
    }

    /// Changes [`Self::alpha_dest`] alone. Call it after [`Self::set_dest`].
    pub fn set_alpha_dest(&mut self, factor: BlendFactor) {
        self.alpha_dest = factor;
    }
}

impl SceneBlendOp {
    /// Changes the operation for colour and for alpha, as `scene_blend_op` does.
    pub fn set_colour(&mut self, operation: BlendOperation) {
        (self.colour, self.alpha) = (operation, operation);
    }

    /// Changes [`Self::alpha`] alone. Call it after [`Self::set_colour`].
    pub fn set_alpha(&mut self, operation: BlendOperation) {
        self.alpha = operation;
    }
}

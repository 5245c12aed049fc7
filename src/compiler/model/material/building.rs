//! Convenience methods for building a material in code.

use super::BlendFactor::{
    self, DestColour, One, OneMinusSrcAlpha, OneMinusSrcColour, SrcAlpha, SrcColour, Zero,
};
use super::{
    BlendOperation, Material, Pass, SceneBlend, SceneBlendOp, Technique, Texture, TextureUnit,
};

impl Material {
    /// Creates a material with no techniques.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Adds a pass to the last technique. If the material has no technique, one is created first.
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
    /// Creates a texture unit that shows a 2D image.
    pub fn showing(image: &str) -> Self {
        let texture = Texture { name: Some(image.into()), ..Texture::default() };
        Self { texture: Some(texture), ..Self::default() }
    }
}

impl SceneBlend {
    /// The factors of `scene_blend add`.
    pub const ADD: Self = Self::new(One, One);
    /// The factors of `scene_blend modulate`.
    pub const MODULATE: Self = Self::new(DestColour, Zero);
    /// The factors of `scene_blend colour_blend`.
    pub const COLOUR_BLEND: Self = Self::new(SrcColour, OneMinusSrcColour);
    /// The factors of `scene_blend alpha_blend`.
    pub const ALPHA_BLEND: Self = Self::new(SrcAlpha, OneMinusSrcAlpha);

    /// Creates a blend that uses the same factors for colour and alpha, as `scene_blend` does.
    pub const fn new(src: BlendFactor, dest: BlendFactor) -> Self {
        Self { src, dest, alpha_src: src, alpha_dest: dest }
    }

    /// Sets the source factor for both colour and alpha.
    pub fn set_src(&mut self, factor: BlendFactor) {
        (self.src, self.alpha_src) = (factor, factor);
    }

    /// Sets the destination factor for both colour and alpha.
    pub fn set_dest(&mut self, factor: BlendFactor) {
        (self.dest, self.alpha_dest) = (factor, factor);
    }

    /// Sets only [`Self::alpha_src`]. Call this after [`Self::set_src`], which overwrites it.
    pub fn set_alpha_src(&mut self, factor: BlendFactor) {
        self.alpha_src = factor;
    }

    /// Sets only [`Self::alpha_dest`]. Call this after [`Self::set_dest`], which overwrites it.
    pub fn set_alpha_dest(&mut self, factor: BlendFactor) {
        self.alpha_dest = factor;
    }
}

impl SceneBlendOp {
    /// Sets the operation for both colour and alpha, as `scene_blend_op` does.
    pub fn set_colour(&mut self, operation: BlendOperation) {
        (self.colour, self.alpha) = (operation, operation);
    }

    /// Sets only [`Self::alpha`]. Call this after [`Self::set_colour`], which overwrites it.
    pub fn set_alpha(&mut self, operation: BlendOperation) {
        self.alpha = operation;
    }
}

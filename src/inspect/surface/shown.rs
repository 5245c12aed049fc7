//! Chooses the technique and the passes that give a material its look.

use std::sync::LazyLock;

use crate::compiler::model::BlendFactor::{DestColour, One, SrcColour, Zero};
use crate::compiler::model::{
    BlendFactor, CompareFunction, CullHardware, Material, Pass, PolygonMode, Rule, Technique,
    TextureUnit,
};

/// The pass that is used for a material that has none.
static PLAIN_WHITE: LazyLock<Pass> = LazyLock::new(Pass::default);

pub(super) struct VisiblePasses<'a> {
    pub(super) technique: Option<&'a Technique>,
    /// The pass that decides how the surface covers what is behind it.
    pub(super) base: &'a Pass,
    /// The pass that provides the colours. This is `base`, unless a later pass adds each light to
    /// it.
    pub(super) lit: &'a Pass,
    /// The texture units of `lit`. If it has none, they come from `base` or from a later pass that
    /// multiplies the result.
    pub(super) units: Vec<&'a TextureUnit>,
    /// The number of passes after `base` that draw something which the fields above do not cover.
    pub(super) passes_left_out: usize,
}

impl<'a> VisiblePasses<'a> {
    pub(super) fn of(material: &'a Material) -> Self {
        let technique =
            material.techniques().iter().min_by_key(|technique| technique_rank(technique));
        let all = technique.map_or(&[][..], Technique::passes);
        let visible: Vec<_> =
            all.iter().filter(|pass| pass.colour_write()[..3].contains(&true)).collect();
        let start = visible.iter().rposition(|pass| hides_earlier_passes(pass)).unwrap_or(0);
        let base = visible.get(start).copied().or(all.first()).unwrap_or(&PLAIN_WHITE);
        let later = || visible.iter().skip(start + 1).copied();
        let adds_lights =
            |pass: &&Pass| pass.iteration().per_light() && factors(pass) == (One, One);
        let lit = later().find(adds_lights).unwrap_or(base);
        let decals =
            later().filter(|pass| matches!(factors(pass), (DestColour, Zero) | (Zero, SrcColour)));
        let mut with_units = [lit, base].into_iter().chain(decals);
        let textured = with_units.find(|pass| !pass.texture_units().is_empty()).unwrap_or(base);
        Self {
            technique,
            base,
            lit,
            units: textured.texture_units().iter().collect(),
            passes_left_out: later()
                .filter(|pass| !adds_lights(pass) && !std::ptr::eq(*pass, textured))
                .count(),
        }
    }
}

#[cfg(feature = "export")]
impl Material {
    /// Returns the pass that decides how the material's surface covers what is behind it.
    pub(crate) fn base_pass(&self) -> &Pass {
        VisiblePasses::of(self).base
    }
}

/// Returns a sort key that is lowest for the technique to show. OGRE takes the first technique that
/// has the default scheme and the highest detail, and that the GPU may use.
fn technique_rank(technique: &Technique) -> impl Ord + use<> {
    let vendors = technique.gpu_vendor_rules().iter().map(|rule| rule.rule());
    let devices = technique.gpu_device_rules().iter().map(|rule| rule.rule());
    let is_for_some_gpus = vendors.chain(devices).any(|rule| rule == Rule::Include);
    (technique.rank(), is_for_some_gpus)
}

fn factors(pass: &Pass) -> (BlendFactor, BlendFactor) {
    (pass.scene_blend().src(), pass.scene_blend().dest())
}

fn hides_earlier_passes(pass: &Pass) -> bool {
    use CompareFunction::{AlwaysPass, Equal, LessEqual};
    factors(pass) == (One, Zero)
        && pass.alpha_rejection().func() == AlwaysPass
        && matches!(pass.depth_func(), AlwaysPass | Equal | LessEqual)
        && pass.polygon_mode() == PolygonMode::Solid
        && pass.cull_hardware() != CullHardware::Anticlockwise
}

//! The lines that OGRE 14's shader system accepts in an `rtshader_system` block.

use smol_str::SmolStr;

use crate::base::text;
use crate::compiler::model::ResourceKind;
use crate::compiler::translate::Registry;

/// The kind of value that a line accepts at one position.
#[derive(Clone, Copy)]
pub(super) enum Value {
    /// One of these words, which are separated by spaces.
    Word(&'static str),
    Any(&'static str),
    Number(&'static str),
    /// A whole number from 1 up to the given maximum.
    Count(&'static str, u32),
    Switch(&'static str),
    Sampler,
}
use Value::{Any, Count, Number, Sampler, Switch, Word};

/// What may follow the values that a form lists.
#[derive(Clone, Copy)]
pub(super) enum Rest {
    Nothing,
    Ignored,
    Each(Value),
    /// Any number of settings, each written as a name and a value.
    Pairs(&'static [(&'static str, Value)]),
}
use Rest::{Each, Ignored, Nothing, Pairs};

/// One way to write a line. The fields are the keyword, the number of required values, the kinds of
/// the values, and what may follow them.
pub(super) struct Form(pub(super) &'static str, usize, &'static [Value], Rest);

const SPACES: Value = Word("tangent_space object_space parallax parallax_occlusion");
const IMAGE: Value = Any("image");

pub(super) const IN_PASS: &[Form] = &[
    Form("lighting_stage", 1, &[Word("ffp")], Ignored),
    Form("lighting_stage", 1, &[Word("per_pixel")], Each(Word("two_sided normalised normalise"))),
    Form("lighting_stage", 2, &[Word("normal_map"), IMAGE, SPACES, Any("set"), Sampler], Ignored),
    Form(
        "lighting_stage",
        1,
        &[Word("metal_roughness"), Word("texture"), IMAGE, Sampler, Number("set")],
        Ignored,
    ),
    Form("lighting_stage", 2, &[Word("gbuffer"), Any("target")], Ignored),
    Form("light_count", 1, &[Number("count")], Nothing),
    Form("light_count", 3, &[Number("point"), Number("directional"), Number("spot")], Nothing),
    Form("transform_stage", 1, &[Word("instanced"), Number("set")], Ignored),
    Form("colour_stage", 1, &[Word("ffp")], Ignored),
    Form("fog_stage", 1, &[Word("ffp")], Ignored),
    Form("texturing_stage", 2, &[Word("uv_mixing")], Each(Number("factor"))),
    Form("texturing_stage", 1, &[Any("mode")], Nothing),
    Form("image_based_lighting", 2, &[Word("texture"), IMAGE, Word("luminance")], Ignored),
    Form(
        "triplanarTexturing",
        6,
        &[Number("scale"), Number("plateau"), Number("sharpness"), IMAGE, IMAGE, IMAGE],
        Nothing,
    ),
    Form("weighted_blended_oit", 1, &[Word("true on yes 1")], Ignored),
    Form("integrated_pssm4", 0, &[Number("split"); 4], Ignored),
    Form(
        "shadow_mapping",
        0,
        &[],
        Pairs(&[
            ("debug", Switch("switch")),
            ("filter", Word("pcf4 pcf16")),
            ("light_count", Any("count")),
            ("array_texture", Switch("switch")),
        ]),
    ),
    Form(
        "hardware_skinning",
        2,
        &[
            Count("bones", 255),
            Count("weights", 4),
            Word("linear dual_quaternion"),
            Switch("correct_antipodality"),
            Switch("scale_shearing"),
        ],
        Ignored,
    ),
];

const BLEND_MODES: Value = Word(
    "default normal lighten darken multiply average add subtract difference negation exclusion \
     screen overlay hard_light soft_light color_dodge color_burn linear_dodge linear_burn \
     linear_light vivid_light pin_light hard_mix reflect glow phoenix saturation color luminosity",
);
const MODIFIERS: Value =
    Word("src1_modulate src2_modulate src1_inverse_modulate src2_inverse_modulate");

pub(super) const IN_UNIT: &[Form] = &[
    Form("layered_blend", 1, &[BLEND_MODES], Ignored),
    Form("source_modifier", 3, &[MODIFIERS, Word("custom"), Number("parameter")], Ignored),
    Form(
        "normal_map",
        1,
        &[SPACES],
        Pairs(&[
            ("height_scale", Number("scale")),
            ("normalmap_space", SPACES),
            ("texture_index", Number("index")),
        ]),
    ),
];

/// The index of the first value that does not fit a form, and the value that the form expects
/// there.
pub(super) type Mismatch = (usize, Option<Value>);

impl Form {
    pub(super) fn mismatch(&self, registry: &Registry, given: &[SmolStr]) -> Option<Mismatch> {
        let Self(_, needed, values, rest) = *self;
        let wanted_at = |at: usize| match (values.get(at), rest) {
            (Some(&value), _) | (None, Each(value)) => Some(value),
            (None, Nothing) => None,
            (None, Ignored) => Some(Any("")),
            (None, Pairs(_)) if (at - values.len()).is_multiple_of(2) => Some(Any("")),
            (None, Pairs(pairs)) => Some(pairs.iter().find(|pair| given[at - 1] == pair.0)?.1),
        };
        for (at, word) in given.iter().enumerate() {
            if let Pairs(pairs) = rest
                && at.checked_sub(values.len()).is_some_and(|index| index.is_multiple_of(2))
                && pairs.iter().all(|(name, _)| word != name)
            {
                return Some((at, Some(Any("the name of a setting"))));
            }
            if !wanted_at(at).is_some_and(|value| value.accepts(registry, word)) {
                return Some((at, wanted_at(at)));
            }
        }
        let lacks_value =
            matches!(rest, Pairs(_)) && given.len().saturating_sub(values.len()) % 2 == 1;
        (given.len() < needed || lacks_value).then(|| (given.len(), wanted_at(given.len())))
    }
}

impl Value {
    fn accepts(self, registry: &Registry, word: &str) -> bool {
        match self {
            Word(_) => self.words().any(|known| known == word),
            Any(_) => true,
            Number(_) => text::parse::<f32>(word).is_some(),
            Count(_, most) => {
                text::parse::<u32>(word).is_some_and(|count| (1..=most).contains(&count))
            }
            Switch(_) => text::parse::<bool>(word).is_some(),
            Sampler => registry.has(ResourceKind::Sampler, word),
        }
    }

    pub(super) fn words(self) -> impl Iterator<Item = &'static str> {
        if let Word(words) = self { words } else { "" }.split_ascii_whitespace()
    }

    /// Returns phrases that describe the accepted values, for use in a message.
    pub(super) fn choices(self) -> Vec<String> {
        match self {
            Word(_) => self.words().map(|word| format!("`{word}`")).collect(),
            Any(what) => vec![format!("<{what}>")],
            Number(what) => vec![format!("a number <{what}>")],
            Count(what, most) => vec![format!("1 to {most} {what}")],
            Switch(what) => vec![format!("`true` or `false` <{what}>")],
            Sampler => vec!["a sampler that is defined".to_owned()],
        }
    }
}

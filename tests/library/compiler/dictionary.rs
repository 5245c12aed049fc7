//! Properties by name.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use ogre_script::Properties;
use ogre_script::dictionary::SetError;
use ogre_script::model::*;
use pretty_assertions::assert_eq;

use crate::compiler::conformance::{VALID_SETS, compile_set};
use crate::kinds::*;

/// Values that the conformance scripts' results cannot supply, because nothing keeps them.
const OTHER_VALUES: [(&str, &str); 9] = [
    ("antialias_colour", "off"),
    ("set_texture_alias", "Skin skin.png"),
    ("renderer", "billboard"),
    ("character_spacer", ""),
    ("fresnel", ""),
    ("depth_stencil", ""),
    ("read_back_as_texture", "on"),
    ("texture_alias", "Skin"),
    ("point_size_attenuation", "on 1 2 3"),
];

/// Checks every parameter of a dictionary, on each of `objects` and with each value that they have.
fn walk<'a, T: Properties + PartialEq + Debug>(objects: impl IntoIterator<Item = &'a T>) {
    walk_by_engine(objects, |_| false);
}

/// A value is tried on an object of its own engine, since the engines can spell it differently.
fn walk_by_engine<'a, T: Properties + PartialEq + Debug>(
    objects: impl IntoIterator<Item = &'a T>,
    is_next: fn(&T) -> bool,
) {
    let mut values = BTreeMap::<_, BTreeSet<(bool, String)>>::new();
    let mut specimens = BTreeMap::<_, BTreeMap<bool, &T>>::new();
    for object in objects {
        for name in object.parameters().map(|parameter| parameter.name()) {
            let text = object.get(name).unwrap();
            if values.entry(name).or_default().insert((is_next(object), text.clone())) {
                let mut copy = object.clone();
                copy.set(name, &text).unwrap_or_else(|error| panic!("{name} {text:?}: {error}"));
                assert_eq!(&copy, object, "{name} {text:?}");
            }
            specimens.entry(name).or_default().entry(is_next(object)).or_insert(object);
        }
    }
    for parameter in T::dictionary().parameters() {
        let name = parameter.name();
        assert!(
            parameter.description().ends_with('.')
                && !parameter.value_type().to_string().is_empty(),
            "{name}"
        );
        let extra = OTHER_VALUES.iter().find(|(known, _)| *known == name).map(|(_, text)| *text);
        let specimens = specimens.get(name).unwrap_or_else(|| panic!("no object has {name}"));
        let others = (values[name].iter())
            .map(|(engine, text)| (specimens[engine], text.as_str()))
            .filter(|(specimen, text)| *text != specimen.get(name).unwrap() && !text.is_empty());
        let others: Vec<_> = others.chain(specimens.values().copied().zip(extra)).collect();
        assert!(!others.is_empty(), "{} {name} has no second value", T::dictionary().class());
        for (specimen, text) in others {
            let mut changed = specimen.clone();
            changed.set(name, text).unwrap_or_else(|error| panic!("{name} {text:?}: {error}"));
            assert_eq!(changed.get(name).as_deref(), Some(text), "{name}");
        }
    }
}

#[test]
fn in_every_dictionary_setting_what_was_got_changes_nothing_and_another_value_shows() {
    let sets: Vec<_> = VALID_SETS.iter().map(|&(set, dialect)| compile_set(set, dialect)).collect();
    // The sets give too few values to datablocks and to top-level elements. A shadow node or a
    // workspace is changed even by setting `shadow_map` or `alias` to what was got.
    let unwalked = ["datablock", "shadow_node", "workspace", "overlay_element"];
    macro_rules! walk_definitions {
        ($($kind:ident $word:tt ($all:ident, $one:ident) $key:tt)*) => {$(
            if !unwalked.contains(&$word) {
                walk(sets.iter().flat_map(|set| set.$all()));
            }
        )*};
    }
    definition_kinds!(walk_definitions);

    let materials = || sets.iter().flat_map(|set| set.materials());
    let passes = || materials().flat_map(Material::passes);
    walk(materials().flat_map(Material::techniques));
    walk(passes());
    walk_by_engine(materials().flat_map(Material::texture_units), |unit| unit.next().is_some());
    walk(materials().flat_map(Material::texture_units).map(TextureUnit::sampling));

    let programs = || sets.iter().flat_map(|set| set.programs());
    walk(
        programs().filter_map(Program::default_params).chain(
            passes().flat_map(Pass::program_refs).map(|(_, reference)| reference.parameters()),
        ),
    );

    let systems = || sets.iter().flat_map(|set| set.particle_systems());
    walk(systems().flat_map(ParticleSystem::emitters));
    walk(systems().flat_map(ParticleSystem::affectors));

    let compositors = || sets.iter().flat_map(|set| set.compositors());
    let techniques = || compositors().flat_map(Compositor::techniques);
    let targets = || {
        techniques()
            .flat_map(|technique| technique.targets().iter().chain([technique.target_output()]))
    };
    walk(techniques());
    walk(targets());
    walk(targets().flat_map(Target::passes));

    let overlays = || sets.iter().flat_map(|set| set.overlays());
    walk(overlays().flat_map(Overlay::elements).flat_map(OverlayElement::descendants));

    let nodes = || sets.iter().flat_map(|set| set.compositor_nodes());
    let targets = || nodes().flat_map(|node| node.contents().targets());
    let passes = || targets().flat_map(next::NodeTarget::passes);
    walk(sets.iter().flat_map(|set| set.datablocks()).filter_map(next::Datablock::pbs));
    walk(nodes().flat_map(|node| node.contents().rtvs()));
    walk(targets());
    walk(passes().filter_map(next::NodePass::scene));
    walk(passes().filter_map(next::NodePass::stencil));
}

#[test]
fn set_is_strict_where_a_script_is_lenient() {
    let mut pass = Pass::default();
    for (name, text) in [
        ("diffuse", "0,5 0 0"),
        ("point_size", "2f"),
        ("max_lights", "70000"),
        ("lighting", "on off"),
        ("lighting", ""),
        ("shading", "$x"),
        ("lighting", "on\noff"),
    ] {
        assert!(
            matches!(pass.set(name, text), Err(SetError::InvalidValue { .. })),
            "{name} {text:?}"
        );
    }
    assert_eq!(pass, Pass::default());
    assert!(Emitter::default().set("emission_rate", "fast").is_err());
    assert_eq!(
        pass.set("shading", "fong").unwrap_err().to_string(),
        "expected one of `flat`, `gouraud`, `phong`, found `fong`; \
             `shading` takes `flat|gouraud|phong`"
    );
    assert_eq!(
        pass.set("difuse", "1 1 1").unwrap_err().to_string(),
        "there is no parameter `difuse`; did you mean `diffuse`?"
    );
}

#[test]
fn set_replaces_where_a_script_adds() {
    let mut font = Font::default();
    font.set("code_points", "33-126").unwrap();
    font.set("code_points", "160-255 300-310").unwrap();
    assert_eq!(font.code_points(), [[160, 255], [300, 310]]);
    font.set("code_points", "").unwrap();
    assert_eq!(font, Font::default());
}

#[test]
fn set_has_none_of_ogres_side_effects() {
    let mut pass = Pass::default();
    pass.set("alpha_to_coverage", "on").unwrap();
    pass.set("alpha_rejection", "greater 128").unwrap();
    pass.set("light_mask", "0x12345678").unwrap();
    assert_eq!((pass.alpha_to_coverage(), pass.light_mask()), (true, 0x1234_5678));
}

#[test]
fn an_object_has_only_the_parameters_of_its_type() {
    assert_eq!(Emitter::new(EmitterType::Point).get("width"), None);
    assert_eq!(Emitter::new(EmitterType::Ring).get("inner_width").as_deref(), Some("0.5"));
}

#[test]
fn parameters_are_copied_where_both_objects_have_them() {
    let mut ring = Emitter::new(EmitterType::Ring);
    for (name, text) in
        [("velocity", "7"), ("width", "3"), ("inner_width", "0.25"), ("name", "\"big sparks\"")]
    {
        ring.set(name, text).unwrap();
    }
    let (mut twin, mut point) = (Emitter::new(EmitterType::Ring), Emitter::default());
    ring.copy_parameters_to(&mut twin).unwrap();
    ring.copy_parameters_to(&mut point).unwrap();
    assert_eq!(twin, ring);
    assert_eq!((point.velocity_max(), point.name(), point.area()), (7.0, Some("big sparks"), None));
}

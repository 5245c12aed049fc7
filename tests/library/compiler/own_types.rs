//! Materials that are built in code, and classes of the application's own.

use std::error::Error;

use ogre_script::dictionary::{Choice, Dictionary, Parameter};
use ogre_script::model::{BlendFactor, Material, Pass, ResourceKind, SceneBlend};
use ogre_script::resolve::Object;
use ogre_script::translate::Context;
use ogre_script::{Compiler, Dialect, Properties, Translator, write};
use pretty_assertions::assert_eq;

use crate::group;

#[test]
fn a_blend_that_is_set_factor_by_factor_is_the_named_one() {
    let (mut blend, mut pass) = (SceneBlend::default(), Pass::default());
    blend.set_src(BlendFactor::SrcAlpha);
    blend.set_dest("one_minus_src_alpha".parse().unwrap());
    pass.set_scene_blend(blend);
    let (text, _) = write::script(&Material::new("M").with_pass(pass), Dialect::V14);
    assert_eq!(text.matches("scene_blend").count(), 1);
    assert!(text.contains(" scene_blend alpha_blend\n"));
}

#[test]
fn a_debug_print_leaves_out_the_defaults() {
    let mut pass = Pass::default();
    pass.set_lighting(false);
    assert_eq!(format!("{pass:?}"), "Pass { lighting: false, .. }");
}

#[test]
fn an_error_has_its_source_and_advice_names_no_flag() {
    assert!(Compiler::open("no such folder").unwrap_err().source().is_some());
    let compiled = Compiler::default().compile_source("import * from \"a.material\"");
    assert!(compiled.diagnostics()[0].help().unwrap().ends_with("the option `include`"));
}

#[cfg(feature = "json")]
#[test]
fn a_number_that_json_lacks_survives_it() {
    let mut pass = Pass::default();
    pass.set_point_size(f32::INFINITY);
    let definition = ogre_script::model::Definition::from(Material::new("M").with_pass(pass));
    let text = serde_json::to_string(&definition).unwrap();
    assert_eq!(definition, serde_json::from_str(&text).unwrap());
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Speed {
    #[default]
    Slow,
    Fast,
}

impl Choice for Speed {
    const WORDS: &[&str] = &["slow", "fast"];
    const VALUES: &[Self] = &[Self::Slow, Self::Fast];
}

#[derive(Clone, Default)]
struct Film(String, Speed);

impl Properties for Film {
    fn dictionary() -> &'static Dictionary<Self> {
        const FILE: Parameter<Film> =
            Parameter::new("file", "", |film| &film.0, |film| &mut film.0);
        const SPEED: Parameter<Film> =
            Parameter::new("speed", "", |film| &film.1, |film| &mut film.1);
        static FILM: Dictionary<Film> =
            Dictionary::new("film", &[FILE.mentions(ResourceKind::File), SPEED]);
        &FILM
    }
}

impl Translator for Film {
    type Output = Self;

    fn translate(&self, object: Object<'_>, context: &mut Context<'_>) -> Option<Self> {
        Some(context.properties(object))
    }
}

#[test]
fn a_class_of_ones_own_has_words_and_names_files() {
    let script = "abstract film Base { file overridden.ogv\nspeed fast }
        film Intro : Base { file intro.ogv }
        film End { file end.ogv\nspeed fsat }";
    let builder = group(&[("a.film", script), ("intro.ogv", "")]).script_extension("film");
    let checked = builder.translator("film", Film::default()).build().check();
    assert_eq!(
        Vec::from_iter(checked.custom::<Film>().map(|film| film.1)),
        [Speed::Fast, Speed::Slow]
    );
    let faults = checked.diagnostics().iter().map(|fault| (fault.code(), fault.span().text()));
    assert_eq!(Vec::from_iter(faults), [("missing-file", "end.ogv"), ("invalid-value", "fsat")]);
    let needed = checked.dependencies_of("Intro").unwrap();
    assert_eq!(
        Vec::from_iter(needed.iter().map(|dependency| dependency.name())),
        ["a.film", "intro.ogv"]
    );
}

//! A definition without what the two versions only spell differently, or what nothing draws.

use crate::compiler::dictionary::Link;
use crate::compiler::model::material::{FACE_SUFFIXES, with_suffix};
use crate::compiler::model::*;
use crate::{Compilation, Properties};

/// How the name of a material that was made for a technique's shadow caster goes on.
pub(super) const CASTER_SUFFIX: &str = "/ShadowCaster";

/// Each slot for a shadow caster, with the one that it has in a material of its own.
pub(super) const CASTER_SLOTS: [(ProgramSlot, ProgramSlot); 2] = [
    (ProgramSlot::ShadowCasterVertex, ProgramSlot::Vertex),
    (ProgramSlot::ShadowCasterFragment, ProgramSlot::Fragment),
];

/// `compiled` is the compilation that it is from.
pub(super) fn normal_form(definition: &Definition, compiled: &Compilation) -> Definition {
    let mut definition = definition.clone();
    match &mut definition {
        Definition::Material(material) => {
            material.techniques.iter_mut().for_each(|it| technique(it, compiled));
        }
        Definition::Program(it) => program(it),
        Definition::SharedParams(shared) => without_booleans(&mut **shared),
        Definition::Font(font) => (font.antialias_colour, font.character_spacer) = (true, None),
        _ => {}
    }
    definition
}

fn technique(technique: &mut Technique, compiled: &Compilation) {
    technique.name = None;
    let made = technique.shadow_caster_material().filter(|name| name.contains(CASTER_SUFFIX));
    let caster = made.and_then(|name| compiled.material(name)?.passes().next());
    if caster.is_some() {
        technique.set_shadow_caster_material(None);
    }
    // OGRE 14 has one caster for a technique, whichever pass names its programs.
    for (old_slot, slot) in CASTER_SLOTS {
        let mut program = caster.and_then(|pass| pass.program_ref(slot)).cloned();
        for pass in &mut technique.passes {
            program = pass.program_ref(old_slot).cloned().or(program);
            pass.set_program_ref(old_slot, None);
        }
        if let Some(first) = technique.passes.first_mut() {
            first.set_program_ref(old_slot, program);
        }
    }
    technique.passes.iter_mut().for_each(pass);
}

fn pass(pass: &mut Pass) {
    (pass.name, pass.cull_software, pass.normalise_normals) = (None, CullSoftware::Back, false);
    let slots: Vec<_> = pass.program_refs().map(|(slot, _)| slot).collect();
    for slot in slots {
        pass.program_ref_mut(slot).into_iter().for_each(|it| parameters(&mut it.parameters));
    }
    pass.texture_units.iter_mut().for_each(texture_unit);
}

pub(super) fn texture_unit(unit: &mut TextureUnit) {
    (unit.name, *unit.texture_alias, unit.binding_type) = (None, None, BindingType::Fragment);
    let whole = unit.cubic_texture.as_deref().and_then(name_of_cube);
    if let Some(texture) = &mut unit.texture {
        texture.alpha = false;
        if whole.is_some() {
            (texture.name, unit.cubic_texture) = (whole, None);
        }
    }
}

/// The one name from which OGRE makes those of the six faces, if there is one.
fn name_of_cube(faces: &CubeFaces) -> Option<Link> {
    let (stem, extension) = faces.front.rsplit_once('.')?;
    let whole =
        faces.front.renamed(&format!("{}.{extension}", stem.strip_suffix(FACE_SUFFIXES[0])?));
    let made = FACE_SUFFIXES.map(|suffix| with_suffix(&whole, suffix));
    made.iter().eq(faces.all()).then_some(whole)
}

fn program(program: &mut Program) {
    if let Some(syntax) = program.syntax.take()
        && program.languages().eq(["asm"])
    {
        program.languages.0 = [syntax].into_iter().collect();
    }
    program.default_params.iter_mut().for_each(parameters);
}

fn parameters(parameters: &mut ProgramParameters) {
    parameters.params.iter_mut().for_each(ProgramParameter::name_after_bones);
    without_booleans(parameters);
}

/// Gives the parameters of the type `bool` the type `uint`.
fn without_booleans<T: Properties>(parameters: &mut T) {
    for keyword in ["param_named", "param_indexed"] {
        let Some(lines) = parameters.get(keyword).filter(|parameter| parameter.contains(" bool"))
        else {
            continue;
        };
        let numbers = [(" bool", " uint"), (" on", " 1"), (" off", " 0")];
        let convert = |line: &str| match line.contains(" bool") {
            true => numbers.iter().fold(line.to_owned(), |line, (old, new)| line.replace(old, new)),
            false => line.to_owned(),
        };
        // If it does not take them, the definition stays as it is, and so differs.
        let _ = parameters.set(keyword, &lines.lines().map(convert).collect::<Vec<_>>().join("\n"));
    }
}

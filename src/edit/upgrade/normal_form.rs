//! Normalizes definitions for comparison. It removes what OGRE 1.10 and 14 only spell differently,
//! and settings that do not affect rendering.

use crate::compiler::dictionary::Link;
use crate::compiler::model::material::{FACE_SUFFIXES, with_suffix};
use crate::compiler::model::*;
use crate::{Compilation, Properties};

/// The suffix in the name of a material that the upgrade creates for a technique's shadow caster.
pub(super) const CASTER_SUFFIX: &str = "/ShadowCaster";

/// Each program slot for a shadow caster, with the slot that replaces it in the caster's own
/// material.
pub(super) const CASTER_SLOTS: [(ProgramSlot, ProgramSlot); 2] = [
    (ProgramSlot::ShadowCasterVertex, ProgramSlot::Vertex),
    (ProgramSlot::ShadowCasterFragment, ProgramSlot::Fragment),
];

/// Returns the normal form of `definition`, which must come from `compiled`.
pub(super) fn normal_form(definition: &Definition, compiled: &Compilation) -> Definition {
    let mut definition = definition.clone();
    match &mut definition {
        Definition::Material(material) => {
            material
                .techniques
                .iter_mut()
                .for_each(|technique| normalize_technique(technique, compiled));
        }
        Definition::Program(program) => normalize_program(program),
        Definition::SharedParams(shared) => without_booleans(&mut **shared),
        Definition::Font(font) => (font.antialias_colour, font.character_spacer) = (true, None),
        _ => {}
    }
    definition
}

fn normalize_technique(technique: &mut Technique, compiled: &Compilation) {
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
    technique.passes.iter_mut().for_each(normalize_pass);
}

fn normalize_pass(pass: &mut Pass) {
    (pass.name, pass.cull_software, pass.normalise_normals) = (None, CullSoftware::Back, false);
    let slots: Vec<_> = pass.program_refs().map(|(slot, _)| slot).collect();
    for slot in slots {
        pass.program_ref_mut(slot)
            .into_iter()
            .for_each(|reference| normalize_parameters(&mut reference.parameters));
    }
    pass.texture_units.iter_mut().for_each(normalize_texture_unit);
}

pub(super) fn normalize_texture_unit(unit: &mut TextureUnit) {
    (unit.name, *unit.texture_alias, unit.binding_type) = (None, None, BindingType::Fragment);
    let whole = unit.cubic_texture.as_deref().and_then(name_of_cube);
    if let Some(texture) = &mut unit.texture {
        texture.alpha = false;
        if whole.is_some() {
            (texture.name, unit.cubic_texture) = (whole, None);
        }
    }
}

/// Returns the name from which OGRE would derive the names of these six faces, if there is one.
fn name_of_cube(faces: &CubeFaces) -> Option<Link> {
    let (stem, extension) = faces.front.rsplit_once('.')?;
    let whole =
        faces.front.renamed(&format!("{}.{extension}", stem.strip_suffix(FACE_SUFFIXES[0])?));
    let made = FACE_SUFFIXES.map(|suffix| with_suffix(&whole, suffix));
    made.iter().eq(faces.all()).then_some(whole)
}

fn normalize_program(program: &mut Program) {
    if let Some(syntax) = program.syntax.take()
        && program.languages().eq(["asm"])
    {
        program.languages.0 = [syntax].into_iter().collect();
    }
    program.default_params.iter_mut().for_each(normalize_parameters);
}

fn normalize_parameters(parameters: &mut ProgramParameters) {
    parameters.params.iter_mut().for_each(ProgramParameter::name_after_bones);
    without_booleans(parameters);
}

/// Changes the type of every `bool` parameter to `uint`.
fn without_booleans<T: Properties>(parameters: &mut T) {
    for keyword in ["param_named", "param_indexed"] {
        let Some(lines) = parameters.get(keyword).filter(|lines| lines.contains(" bool")) else {
            continue;
        };
        let numbers = [(" bool", " uint"), (" on", " 1"), (" off", " 0")];
        let convert = |line: &str| match line.contains(" bool") {
            true => numbers.iter().fold(line.to_owned(), |line, (old, new)| line.replace(old, new)),
            false => line.to_owned(),
        };
        // If the new lines are rejected, the definition stays unchanged and is reported as
        // different.
        let _ = parameters.set(keyword, &lines.lines().map(convert).collect::<Vec<_>>().join("\n"));
    }
}

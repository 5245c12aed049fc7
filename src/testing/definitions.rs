//! Generates valid definitions. It drafts a script from the dictionaries, and then removes the
//! statements that cause diagnostics.

use proptest::collection::vec;
use proptest::prelude::*;

use super::draft::{self, DraftStatement, join};
use super::next;
use super::objects::{Draft, Drafts, any_of, leaf, none, object, some};
use super::values::{self, first_name, one_of};
use super::walk::descendants;
use crate::base::class::Class;
use crate::base::diagnostic::code;
use crate::compiler::model::*;
use crate::{Compilation, Compiler, Dialect};

const LABELS: &[&str] = &["", "First", "\"Second one\""];

/// Generates definitions of every kind that the dialect has, in an order in which they can be
/// written to a script.
///
/// The definitions may refer to each other. They compile without any diagnostic other than
/// `deprecated`.
pub fn definitions(dialect: Dialect) -> impl Strategy<Value = Vec<Definition>> {
    valid_scripts(dialect).prop_map(|(_, definitions)| definitions)
}

/// Generates valid materials that need no other definition.
pub fn materials(dialect: Dialect) -> impl Strategy<Value = Material> {
    material(dialect, none()).prop_filter_map("no valid material", move |draft| {
        let (_, compiled) = remove_faulty_statements(vec![draft], dialect);
        if is_writable(&compiled) { compiled.materials().next().cloned() } else { None }
    })
}

/// Generates a script with one statement per line, together with its definitions.
pub(super) fn valid_scripts(dialect: Dialect) -> impl Strategy<Value = (String, Vec<Definition>)> {
    let mut kinds = Vec::from_iter(Class::WORDS.iter().filter_map(|word| plain(word, dialect)));
    kinds.extend([
        program(dialect),
        material(dialect, some(program_ref(dialect))),
        particle_system(dialect),
    ]);
    kinds.extend(if dialect.has_datablocks() {
        next::kinds(dialect)
    } else {
        vec![compositor(dialect)]
    });
    if dialect.compiles_fonts_and_overlays() {
        let elements = element(some(element(none(), dialect)), dialect);
        kinds.extend([
            leaf("font", &Font::default(), dialect),
            object("overlay", &Overlay::default(), [some(elements.clone())], dialect),
            elements,
        ]);
    }
    kinds.into_iter().map(some).collect::<Vec<_>>().prop_filter_map(
        "no flat script says this",
        move |drafts| {
            let (text, compiled) = remove_faulty_statements(drafts.concat(), dialect);
            is_writable(&compiled).then(|| (text, compiled.into_definitions()))
        },
    )
}

/// Drafts a definition from its rows alone. Returns `None` for the classes that `valid_scripts`
/// drafts in a special way.
fn plain(word: &str, dialect: Dialect) -> Option<Draft> {
    use Definition::*;
    match Definition::blank(Class::of(word))? {
        Material(_) | Program(_) | ParticleSystem(_) | Compositor(_) => None,
        Font(_) | Overlay(_) | OverlayElement(_) => None,
        Datablock(_) | CompositorNode(_) | ShadowNode(_) | Workspace(_) => None,
        blank => Some(with_any!(blank, |start| leaf(word, &*start, dialect))),
    }
}

/// Returns whether the definitions can be written back as a flat script. A few of OGRE's side
/// effects leave definitions in a state that no flat script can reproduce.
fn is_writable(compiled: &Compilation) -> bool {
    // A `type` line can turn a program into a compute program, whose header the dialect rejects.
    let computes = |program: &Program| program.program_type() == ProgramType::Compute;
    if !compiled.dialect().has_compute_programs() && compiled.programs().any(computes) {
        return false;
    }
    if compiled.dialect().shares_texture_options() {
        return units_agree_on_images(compiled);
    }
    // A unit that shows a shadow can get an image only through an alias.
    let mut units = compiled.materials().flat_map(Material::texture_units);
    units.all(|unit| unit.content_type() == ContentType::Named || unit.texture().is_none())
}

/// Returns whether all the units that use an image give it the same options. `cubic_texture`
/// silently changes a shared image, and thereby the earlier units that use it.
fn units_agree_on_images(compiled: &Compilation) -> bool {
    let units = compiled.materials().flat_map(Material::texture_units);
    let frames =
        units.clone().flat_map(TextureUnit::anim_texture).flat_map(|animation| &animation.frames);
    let frames = frames.map(|frame| Texture { name: Some(frame.clone()), ..Texture::default() });
    let textures: Vec<_> = units.filter_map(TextureUnit::texture).cloned().chain(frames).collect();
    let agree = |a: &Texture, b: &Texture| a.name() != b.name() || a == b;
    textures.iter().all(|a| textures.iter().all(|b| agree(a, b)))
}

fn remove_faulty_statements(
    mut statements: Vec<DraftStatement>,
    dialect: Dialect,
) -> (String, Compilation) {
    let compiler = Compiler::builder().dialect(dialect).build();
    give_names(&mut statements, &mut Vec::new());
    let mut text = draft::text(&statements);
    loop {
        let script = compiler.parse(text.as_str());
        let compiled = compiler.compile_source(text.as_str());
        let statements = descendants(script.syntax().root());
        let faulty: Vec<_> = (compiled.diagnostics().iter())
            .filter(|fault| fault.code() != code::DEPRECATED.name)
            .filter_map(|fault| {
                let ranges = statements.iter().map(|statement| statement.span().range());
                ranges.rev().find(|range| range.contains(&fault.span().range().start))
            })
            .collect();
        if faulty.is_empty() {
            return (text, compiled);
        }
        let mut end = 0;
        let lines = text.split_inclusive('\n').filter(|line| {
            end += line.len();
            // A line is identified by its last character before the line feed.
            !faulty.iter().any(|range| range.contains(&end.saturating_sub(2)))
        });
        text = lines.collect();
    }
}

/// Gives each definition, at any depth, a unique name made of its class and a number.
fn give_names(statements: &mut [DraftStatement], seen: &mut Vec<Class>) {
    for DraftStatement { line, block } in statements {
        let Some(block) = block else { continue };
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        let class = Class::of(word);
        if class.is_definition() || class == Class::OverlayElement {
            let number = seen.iter().filter(|&&earlier| earlier == class).count();
            *line = join([word, &values::name(word, number), rest]);
            seen.push(class);
        }
        give_names(block, seen);
    }
}

/// Generates a few nested objects, each with an optional name.
fn labelled(objects: Draft) -> Drafts {
    let label = |(mut object, label): (DraftStatement, String)| {
        object.line = join([&object.line, &label]);
        object
    };
    some((objects, one_of(LABELS)).prop_map(label).boxed())
}

fn program_classes() -> impl Iterator<Item = &'static str> {
    Class::WORDS.iter().copied().filter(|word| matches!(Class::of(word), Class::Program(_)))
}

fn material(dialect: Dialect, program_refs: Drafts) -> Draft {
    let units = labelled(leaf("texture_unit", &TextureUnit::default(), dialect));
    let passes = labelled(object("pass", &Pass::default(), [program_refs, units], dialect));
    let techniques = labelled(object("technique", &Technique::default(), [passes], dialect));
    object("material", &Material::default(), [techniques], dialect)
}

fn program(dialect: Dialect) -> Draft {
    let source = Just(vec![DraftStatement::line("source a.glsl")]).boxed();
    let defaults =
        vec(leaf("default_params", &ProgramParameters::default(), dialect), 0..2).boxed();
    let mut start = Program::default();
    start.apply_defaults(dialect);
    any_of(program_classes().map(|class| {
        let children = [source.clone(), defaults.clone()];
        object(&join([class, "glsl"]), &start, children, dialect)
    }))
}

fn program_ref(dialect: Dialect) -> Draft {
    any_of(program_classes().map(|class| {
        let header = format!("{class}_ref {}", first_name(class));
        leaf(&header, &ProgramParameters::default(), dialect)
    }))
}

fn particle_system(dialect: Dialect) -> Draft {
    let emitters = (EmitterType::WORDS.iter().copied().filter_map(EmitterType::from_word))
        .map(|kind| leaf(&format!("emitter {kind}"), &Emitter::new(kind), dialect));
    let affectors = (Affector::TYPES.iter().copied().filter_map(Affector::from_type_name))
        .map(|start| leaf(&join(["affector", start.type_name()]), &start, dialect));
    let children = [some(any_of(emitters)), some(any_of(affectors))];
    object("particle_system", &ParticleSystem::default(), children, dialect)
}

fn compositor(dialect: Dialect) -> Draft {
    let kinds = CompositorPassType::WORDS.iter().copied().filter_map(CompositorPassType::from_word);
    let passes = some(any_of(kinds.map(|kind| {
        let custom = if kind == CompositorPassType::RenderCustom { "Custom" } else { "" };
        leaf(&join(["pass", kind.as_str(), custom]), &CompositorPass::new(kind), dialect)
    })));
    let target = |header| object(header, &Target::default(), [passes.clone()], dialect);
    let targets = [some(target("target a")), vec(target("target_output"), 0..2).boxed()];
    let techniques = some(object("technique", &CompositorTechnique::default(), targets, dialect));
    object("compositor", &Compositor::default(), [techniques], dialect)
}

fn element(children: Drafts, dialect: Dialect) -> Draft {
    any_of(ElementType::WORDS.iter().copied().filter_map(ElementType::from_word).map(|kind| {
        let start = OverlayElement::new("", kind);
        object(&format!("overlay_element {kind}"), &start, [children.clone()], dialect)
    }))
}

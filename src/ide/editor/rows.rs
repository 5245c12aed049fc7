//! Looks up the rows and the type words of a block, whichever type of the model it compiles to.

use crate::Dialect;
use crate::base::class::Class;
use crate::compiler::ast;
use crate::compiler::ast::Object;
use crate::compiler::dictionary::shape::Shape;
use crate::compiler::dictionary::{self, AnyProperties};
use crate::compiler::model::*;

pub(super) struct Row {
    pub(super) name: &'static str,
    pub(super) description: &'static str,
    pub(super) shape: Shape,
    pub(super) default: String,
    pub(super) deprecation: Option<String>,
    pub(super) is_repeated: bool,
    /// The kind of resource that the row's free text refers to.
    pub(super) names: Option<ResourceKind>,
}

fn rows_of(blank: &dyn AnyProperties, dialect: Dialect) -> Vec<Row> {
    let rows = dictionary::rows(blank).filter(|row| row.exists_in(dialect)).map(|row| Row {
        name: row.name(),
        description: row.description(),
        shape: row.shape,
        default: row.text(blank),
        deprecation: row.advice("..."),
        is_repeated: row.is_repeated(),
        names: row.naming.map(|naming| naming.kind()),
    });
    rows.collect()
}

/// Returns whether a block is part of a compositor. `blocks` lists the block and those around it,
/// innermost first.
pub(super) fn is_in_compositor(blocks: &[Object<'_>]) -> bool {
    use Class::{Compositor, Node, ShadowMap, ShadowNode, Target, TargetOutput};
    let is_of_compositor =
        |class| matches!(class, Compositor | Target | TargetOutput | Node | ShadowNode | ShadowMap);
    blocks.iter().any(|block| is_of_compositor(block.class_id()))
}

/// Returns whether an object of `class` can be a direct child of an object of the class `parent`.
pub(super) fn belongs_in(
    class: Class,
    parent: Class,
    is_in_compositor: bool,
    dialect: Dialect,
) -> bool {
    match (class, parent) {
        (Class::OverlayElement, Class::Overlay | Class::OverlayElement | Class::OldElement) => true,
        (Class::DefaultParams, Class::Program(_)) | (Class::Pass, Class::TargetOutput) => true,
        (Class::Target | Class::TargetOutput, Class::Technique) => is_in_compositor,
        (Class::Load | Class::Store, Class::Pass) => is_in_compositor,
        (Class::FrontFace | Class::BackFace | Class::BothFaces, Class::Pass) => is_in_compositor,
        (_, Class::Technique | Class::Pass) if is_in_compositor => false,
        _ => class.parents_in(dialect).contains(&parent),
    }
}

/// Returns the rows of the innermost block, which is the first of `blocks`.
pub(super) fn rows(blocks: &[Object<'_>], dialect: Dialect) -> Vec<Row> {
    let Some(&block) = blocks.first() else { return Vec::new() };
    let type_word = block.values().next().map(|atom| atom.text()).or(block.name()).unwrap_or("");
    match (block.class_id(), is_in_compositor(blocks)) {
        (Class::Datablock, _) => rows_of(&next::Datablock::of_type_or_any(type_word), dialect),
        (Class::View, _) => rows_of(&next::TargetView::default(), dialect),
        (Class::Load, _) => rows_of(&next::LoadActions::default(), dialect),
        (Class::Store, _) => rows_of(&next::StoreActions::default(), dialect),
        (Class::FrontFace | Class::BackFace | Class::BothFaces, _) => {
            rows_of(&next::StencilFace::default(), dialect)
        }
        (Class::Target, _) if dialect.has_datablocks() => {
            rows_of(&next::NodeTarget::default(), dialect)
        }
        (Class::Pass, true) if dialect.has_datablocks() => {
            let kind = block.name().and_then(next::NodePassType::of_header);
            rows_of(&kind.map(next::NodePass::new).unwrap_or_default(), dialect)
        }
        (Class::Technique, false) => rows_of(&Technique::default(), dialect),
        (Class::Pass, false) => rows_of(&Pass::default(), dialect),
        (Class::TextureUnit, _) => rows_of(&TextureUnit::default(), dialect),
        (Class::Program(_), _) => {
            let mut program = Program::default();
            program.apply_defaults(dialect);
            rows_of(&program, dialect)
        }
        (Class::ProgramRef(_) | Class::DefaultParams, _) => {
            rows_of(&ProgramParameters::default(), dialect)
        }
        (Class::Emitter, _) => rows_of(
            &EmitterType::from_word(type_word).map(Emitter::new).unwrap_or_default(),
            dialect,
        ),
        (Class::Affector, _) => Affector::from_type_name(type_word)
            .map(|affector| rows_of(&affector, dialect))
            .unwrap_or_default(),
        (Class::Technique, true) => rows_of(&CompositorTechnique::default(), dialect),
        (Class::Target | Class::TargetOutput, _) => rows_of(&Target::default(), dialect),
        (Class::Pass, true) => {
            let pass = CompositorPassType::from_word(type_word).map(CompositorPass::new);
            rows_of(&pass.unwrap_or_else(CompositorPass::of_every_type), dialect)
        }
        (Class::OverlayElement | Class::OldElement, _) => {
            let kind = ast::element(block).and_then(|(_, word)| ElementType::from_word(word));
            rows_of(&OverlayElement::new("", kind.unwrap_or(ElementType::Panel)), dialect)
        }
        (class, _) => Definition::blank(class)
            .map_or(Vec::new(), |blank| with_any!(blank, |typed| rows_of(&*typed, dialect))),
    }
}

/// Returns the type words that are valid in a header, at `position` words after the class.
pub(super) fn types(
    class: Class,
    position: usize,
    is_in_compositor: bool,
    dialect: Dialect,
) -> Vec<&'static str> {
    match (class, position) {
        (Class::Datablock, 1) => next::Datablock::TYPES.to_vec(),
        (Class::ShadowTargets, _) => LightType::WORDS.to_vec(),
        (Class::Pass, 0) if is_in_compositor && dialect.has_datablocks() => {
            next::NodePassType::WORDS.to_vec()
        }
        (Class::Emitter, 0) => EmitterType::WORDS.to_vec(),
        (Class::Affector, 0) => Affector::TYPES.to_vec(),
        (Class::Pass, 0) if is_in_compositor => CompositorPassType::WORDS.to_vec(),
        (Class::OverlayElement, 1) => ElementType::WORDS.to_vec(),
        (Class::Program(_), 1..) => [&Program::HIGH_LEVEL_LANGUAGES[..], &["unified"]].concat(),
        _ => Vec::new(),
    }
}

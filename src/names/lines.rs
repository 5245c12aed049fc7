//! Finds which words of a line are names, and of what kind, by running the model's row for that
//! line.

use crate::base::class::Class;
use crate::base::diagnostic::code::Code;
use crate::base::limits::MAX_LIST_LENGTH;
use crate::compiler::dictionary::AnyProperties;
use crate::compiler::dictionary::args::{Description, Host};
use crate::compiler::dictionary::{Link, Naming};
use crate::compiler::model::next::{Datablock, NodePass, NodePassType, Workspace};
use crate::compiler::model::*;
use crate::compiler::resolve::Object;
use crate::{Dialect, Properties};

/// A name in a line, and the index of the value at which it starts.
pub(super) struct Named {
    pub(super) index: usize,
    pub(super) kind: ResourceKind,
    pub(super) name: String,
}

struct Recorder(Vec<Named>);

impl Host for Recorder {
    fn report(&mut self, _: Code, _: Option<usize>, _: &dyn Fn() -> Description) {}

    fn link(&mut self, naming: Naming, index: usize, name: &str) -> Link {
        self.0.push(Named { index, kind: naming.kind(), name: name.to_owned() });
        Link::from(name)
    }
}

struct Line<'a> {
    keyword: &'a str,
    words: &'a [&'a str],
    dialect: Dialect,
}

impl Line<'_> {
    /// Reads the line into an object made by `start`, and returns the names that the row reports.
    /// Returns `None` if `T` has no row that takes a name for this keyword.
    fn read_into<T: Properties>(&self, start: impl FnOnce() -> T) -> Option<Vec<Named>> {
        T::dictionary().row(self.keyword).filter(|row| row.naming.is_some())?;
        let (mut object, mut recorder) = (start(), Recorder(Vec::new()));
        let row = object.find_row(self.keyword, None)?;
        let _ = row.read(&mut object, &mut row.args(self.words, Some(self.dialect), &mut recorder));
        Some(recorder.0)
    }

    fn read<T: Properties>(&self) -> Option<Vec<Named>> {
        self.read_into(T::default)
    }

    fn words_at(&self, indices: std::ops::Range<usize>, kind: ResourceKind) -> Vec<Named> {
        indices.map(|index| Named { index, kind, name: self.words[index].to_owned() }).collect()
    }
}

/// Returns the names in one line of `object`.
pub(super) fn names(
    object: Object<'_>,
    keyword: &str,
    words: &[&str],
    dialect: Dialect,
) -> Vec<Named> {
    let line = Line { keyword, words, dialect };
    let found = match object.class_id() {
        Class::Datablock => {
            let kind = object.values().next().map_or("", |value| value.text());
            line.read_into(|| Datablock::of_type_or_any(kind))
        }
        Class::Pass if dialect.has_datablocks() => {
            let kind = if keyword == "shadows" {
                NodePassType::RenderScene
            } else {
                NodePassType::RenderQuad
            };
            line.read_into(|| NodePass::new(kind))
        }
        Class::Workspace => line.read_into(|| aliases_in(object, dialect)),
        Class::Technique => line.read::<Technique>().or_else(|| line.read::<CompositorTechnique>()),
        Class::Pass => line.read_into(CompositorPass::of_every_type),
        Class::TextureUnit => line.read::<TextureUnit>(),
        Class::Program(_) if keyword == "attach" => {
            Some(line.words_at(0..words.len(), ResourceKind::Program))
        }
        Class::ProgramRef(_) | Class::DefaultParams => line.read::<ProgramParameters>(),
        Class::ShaderSystem => {
            let values = words.iter().map(|&word| word.into()).collect();
            let kept = PluginProperty { name: keyword.into(), values, ..PluginProperty::default() };
            Some(line.words_at(kept.image_positions(), ResourceKind::Texture))
        }
        Class::Affector => {
            line.read_into(|| Affector::from_type_name("ColourImage").unwrap_or_default())
        }
        Class::OverlayElement | Class::OldElement => line.read_into(|| match keyword {
            "font_name" => OverlayElement::new("", ElementType::TextArea),
            _ => OverlayElement::new("", ElementType::BorderPanel),
        }),
        class => Definition::blank(class)
            .and_then(|blank| with_any!(blank, |boxed| line.read_into(|| *boxed))),
    };
    found.unwrap_or_default()
}

/// Returns a copy of the workspace that has only its aliases, so that the rows do not mistake an
/// alias for the name of a node.
fn aliases_in(workspace: Object<'_>, dialect: Dialect) -> Workspace {
    let mut aliases = Workspace::default();
    let lines = workspace.properties().take(MAX_LIST_LENGTH).filter(|line| line.name() == "alias");
    for line in lines {
        let words = Vec::from_iter(line.values().map(|value| value.text()));
        if let Some(row) = Workspace::dictionary().row(line.name()) {
            row.replay(&mut aliases, &words, dialect);
        }
    }
    aliases.aliases.retain(|alias| alias.name() != alias.node());
    aliases
}

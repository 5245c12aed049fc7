//! What became of one file.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::xml::Element;
use crate::base::diagnostic::{Quoted, code, listed};
use crate::emit::export::losses::Losses;
use crate::{Diagnostic, Span};

/// Further materials are only counted, to keep the message to a line or two.
const NAMES_IN_MESSAGE: usize = 4;

#[derive(Default)]
pub(super) struct Outcome {
    /// How many scripts were replaced.
    pub(super) converted: usize,
    /// How many plain colours, shapes, meshes, lights and scenes were converted.
    pub(super) adjusted: usize,
    pub(super) losses: Losses,
    /// Each use that stays, with the name in it and the reason.
    pub(super) left: Vec<(Span, String, String)>,
    /// The first use of each stock material that lacks its image.
    pub(super) lacking_images: BTreeMap<String, Span>,
    pub(super) definitions: Definitions,
    /// The scripts of each group that was used.
    pub(super) scripts: Vec<Arc<[PathBuf]>>,
    /// All but those of the losses and of the lacking images, which several files can share.
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Outcome {
    /// Says that the colours of an element stay as they are, since they cannot be read.
    pub(super) fn lose_to_template(&mut self, element: Element<'_>) {
        let name = element.attribute_text("name").unwrap_or(element.name());
        self.losses.add(name, &element.span(), "the brightness of values that a template computes");
    }

    pub(super) fn all_diagnostics(&self) -> Vec<Diagnostic> {
        let mut all = self.diagnostics.clone();
        all.extend(lacking_images(&self.lacking_images));
        all.extend(self.losses.clone().into_diagnostics("SDF"));
        all
    }
}

/// One message for all the stock materials that need Classic's own images.
pub(super) fn lacking_images(materials: &BTreeMap<String, Span>) -> Option<Diagnostic> {
    let names = listed(materials.keys(), NAMES_IN_MESSAGE);
    let message = format!("no use of {names} is converted: it needs an image of Gazebo Classic's");
    let help = "name the folder that holds Classic's `media` with the option `resource-path`: \
                /usr/share/gazebo-11, or a checkout of gazebosim/gazebo-classic";
    let span = materials.values().next()?.clone();
    Some(Diagnostic::new(code::UNCONVERTED_SCRIPT, span, message).with_help(help))
}

/// For each name that one scene uses, the script of its first definition and that one's look.
#[derive(Default, Clone)]
pub(super) struct Definitions(BTreeMap<String, (Span, u32)>);

impl Definitions {
    /// Warns if `name` stands for another look here than it did before.
    pub(super) fn add(
        &mut self,
        name: &str,
        header: &Span,
        look: u32,
        at: &Span,
    ) -> Option<Diagnostic> {
        let (first, first_look) = self.0.entry(name.to_owned()).or_insert((header.clone(), look));
        (*first_look != look).then(|| {
            let message = format!(
                "{} has two definitions: Classic showed the first on both; now each has its own",
                Quoted(name)
            );
            Diagnostic::new(code::DUPLICATE_DEFINITION.as_warning(), at.clone(), message)
                .with_related(first.clone(), "the first")
                .with_related(header.clone(), "the one that is used here")
        })
    }

    /// Takes over those of a model that is included `at` a place.
    pub(super) fn include(&mut self, other: &Self, at: &Span) -> Vec<Diagnostic> {
        let all = other.0.iter();
        all.filter_map(|(name, (header, look))| self.add(name, header, *look, at)).collect()
    }
}

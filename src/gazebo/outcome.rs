//! The result of converting one file.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::xml::Element;
use crate::base::diagnostic::{Quoted, code, listed};
use crate::emit::export::losses::Losses;
use crate::{Diagnostic, Span};

/// The maximum number of materials to name in a message. The rest are only counted, to keep the
/// message short.
const NAMES_IN_MESSAGE: usize = 4;

#[derive(Default)]
pub(super) struct Outcome {
    /// How many scripts were replaced.
    pub(super) converted: usize,
    /// How many plain colours, shapes, meshes, lights and scenes were converted.
    pub(super) adjusted: usize,
    pub(super) losses: Losses,
    /// Each use that was not converted, with the name of its material and the reason.
    pub(super) left: Vec<(Span, String, String)>,
    /// The first use of each stock material whose image was not found.
    pub(super) missing_stock_images: BTreeMap<String, Span>,
    pub(super) definitions: Definitions,
    /// The scripts of each group that was used.
    pub(super) scripts: Vec<Arc<[PathBuf]>>,
    /// The diagnostics, except those for lost settings and missing stock images, which are merged
    /// across files.
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Outcome {
    /// Records that an element's colours are left unchanged because a template computes them.
    pub(super) fn report_computed_values(&mut self, element: Element<'_>) {
        let name = element.attribute_text("name").unwrap_or(element.name());
        self.losses.add(name, &element.span(), "the brightness of values that a template computes");
    }

    pub(super) fn all_diagnostics(&self) -> Vec<Diagnostic> {
        let mut all = self.diagnostics.clone();
        all.extend(missing_stock_images(&self.missing_stock_images));
        all.extend(self.losses.clone().into_diagnostics("SDF"));
        all
    }
}

/// Returns a single diagnostic for all the stock materials that need Classic's own images.
pub(super) fn missing_stock_images(materials: &BTreeMap<String, Span>) -> Option<Diagnostic> {
    let names = listed(materials.keys(), NAMES_IN_MESSAGE);
    let message = format!("{names} cannot be converted without Gazebo Classic's images");
    let help = "add the folder that contains Classic's `media` with the option `resource-path`, \
        such as /usr/share/gazebo-11 or a checkout of gazebosim/gazebo-classic";
    let span = materials.values().next()?.clone();
    Some(Diagnostic::new(code::UNCONVERTED_SCRIPT, span, message).with_help(help))
}

/// For each material name that a scene uses, the header of its first definition and a checksum of
/// that definition.
#[derive(Default, Clone)]
pub(super) struct Definitions(BTreeMap<String, (Span, u32)>);

impl Definitions {
    /// Records a definition of `name`. Returns a warning if an earlier definition of the name was
    /// different.
    pub(super) fn add(
        &mut self,
        name: &str,
        header: &Span,
        checksum: u32,
        at: &Span,
    ) -> Option<Diagnostic> {
        let (first, first_checksum) =
            self.0.entry(name.to_owned()).or_insert((header.clone(), checksum));
        (*first_checksum != checksum).then(|| {
            let message = format!(
                "{} has two definitions: Classic used the first one everywhere, but each use now \
                 gets its own",
                Quoted(name)
            );
            Diagnostic::new(code::DUPLICATE_DEFINITION.as_warning(), at.clone(), message)
                .with_related(first.clone(), "the first definition")
                .with_related(header.clone(), "the one that is used here")
        })
    }

    /// Adds the definitions of a model that is included at `at`. Returns a warning for each
    /// conflict.
    pub(super) fn include(&mut self, other: &Self, at: &Span) -> Vec<Diagnostic> {
        let all = other.0.iter();
        all.filter_map(|(name, (header, checksum))| self.add(name, header, *checksum, at)).collect()
    }
}

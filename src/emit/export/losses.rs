//! Collects the settings that a target format cannot hold. They are grouped by setting, so that the
//! report stays short for a large project.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use crate::base::diagnostic::{code, listed};
use crate::{Diagnostic, Span};

/// The number of materials that a message names. The rest are named in the help, to keep the
/// message to a line or two.
const NAMES_IN_MESSAGE: usize = 4;

#[derive(Clone, Default)]
pub(crate) struct Losses(BTreeMap<String, BTreeMap<SmolStr, Span>>);

impl Losses {
    pub(crate) fn add(&mut self, material: &str, at: &Span, setting: impl Into<String>) {
        let materials = self.0.entry(setting.into()).or_default();
        materials.entry(material.into()).or_insert_with(|| at.clone());
    }

    pub(crate) fn extend(&mut self, other: Self) {
        for (setting, materials) in other.0 {
            materials.iter().for_each(|(material, at)| self.add(material, at, &setting));
        }
    }

    /// Returns a `(material, setting)` pair for each loss.
    #[cfg(feature = "sdf")]
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().flat_map(|(lost, all)| all.keys().map(|name| (name.as_str(), lost.as_str())))
    }

    /// Returns one diagnostic for each setting, located at the first material that loses it.
    pub(crate) fn into_diagnostics(self, target: &str) -> impl Iterator<Item = Diagnostic> {
        self.0.into_iter().filter_map(move |(setting, materials)| {
            let names = listed(materials.keys(), NAMES_IN_MESSAGE);
            let message = format!("{target} loses {setting} from {names}");
            let others = materials.keys().skip(NAMES_IN_MESSAGE);
            let help =
                (others.len() > 0).then(|| format!("also from {}", listed(others, usize::MAX)));
            let span = materials.into_values().next()?;
            Some(Diagnostic::new(code::LOST_SETTING, span, message).with_optional_help(help))
        })
    }
}

pub(crate) fn header_or_name(header: Option<&Span>, name: &str) -> Span {
    header.cloned().unwrap_or_else(|| Span::of_file(name, None))
}

#[cfg(feature = "sdf")]
pub(crate) fn header_of(material: &crate::compiler::model::Material) -> Span {
    header_or_name(material.span(), material.name())
}

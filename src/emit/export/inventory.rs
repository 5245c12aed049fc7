//! Information about a compilation that all of its exports share.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use crate::base::diagnostic::names::NameIndex;
use crate::base::source::SourceId;
use crate::compiler::loader::{Found, Home};
use crate::compiler::model::ResourceKind;
use crate::{Compilation, Span};

pub(crate) struct Inventory {
    homes: HashMap<SourceId, Home>,
    pub(crate) script_paths: Arc<[PathBuf]>,
    material_names: OnceLock<NameIndex>,
}

impl Inventory {
    pub(crate) fn of(compiled: &Compilation) -> Self {
        Self {
            homes: compiled
                .scripts
                .iter()
                .map(|script| (script.source.id(), script.home))
                .collect(),
            script_paths: compiled.script_paths().into(),
            material_names: OnceLock::new(),
        }
    }

    /// Finds the file that `name` refers to in the definition with this header.
    pub(crate) fn find<'a>(
        &self,
        compiled: &'a Compilation,
        header: &Span,
        name: &str,
    ) -> Option<Found<'a>> {
        let home = self.homes.get(&header.source().id());
        compiled.catalogue.find(name, home.copied().unwrap_or_default())
    }

    /// Suggests a similar name for a material that is not defined.
    pub(crate) fn did_you_mean(&self, compiled: &Compilation, name: &str) -> Option<String> {
        let definitions = compiled.registry.definitions.iter();
        let materials = definitions
            .filter(|definition| definition.kind().as_referred_to() == ResourceKind::Material);
        let all = || materials.map(|material| material.name()).collect();
        self.material_names.get_or_init(all).did_you_mean(name).map(|advice| advice.help.into())
    }
}

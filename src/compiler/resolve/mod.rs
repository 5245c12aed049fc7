//! Scripts after their imports, inheritance and variables have been resolved.
//!
//! Three passes run on each script, in this order: imports make other files' objects available
//! as bases, inheritance merges bases into the objects that name them, and variables are
//! replaced by their values. `grammar/semantics.md` gives the rules.
//!
//! ```
//! use ogre_script::Compiler;
//!
//! let resolved = Compiler::default().resolve_source(
//!     "abstract pass Tinted { diffuse $tint }
//!      pass Red : Tinted { set $tint \"1 0 0\" }",
//! );
//! let red = resolved.files().next().unwrap().objects().next().unwrap();
//! let diffuse = red.properties().next().unwrap();
//! assert_eq!(diffuse.values().map(|value| value.text()).collect::<Vec<_>>(), ["1", "0", "0"]);
//! ```

mod bases;
mod enclosing;
mod files;
mod globals;
mod hubs;
mod import_list;
mod imports;
mod includes;
mod layers;
mod library;
mod merge;
mod pairing;
mod provenance;
mod resolved;
mod tree;
mod variables;
mod view;

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;

pub(crate) use files::Files;
pub(crate) use globals::Presets;
pub(crate) use import_list::{ImportList, ImportWalk};
pub(crate) use provenance::Provenance;
pub(crate) use resolved::{Arena, Forest, ResolvedScript, TopLevel};
pub use resolved::{File, Resolved};
pub use view::{Node, Object, Property, Value};

use crate::base::memory::{Budget, OutOfMemory};
use crate::base::source::SourceId;
use crate::compiler::ast::Script;
use crate::{Dialect, Limits};
use hubs::Hubs;
use imports::Importer;
use library::Library;
use resolved::BYTES_PER_IMPORT;

/// Resolves the scripts of one resource group. It can be used from several threads at once.
pub(crate) struct Resolver<'r, 'f> {
    files: &'r dyn Files<'f>,
    dialect: Dialect,
    presets: &'f Presets,
    budget: &'r Budget,
    /// The cached library of each source. An importer reuses it if it would supply the same bases.
    libraries: Mutex<HashMap<SourceId, Arc<Library<'f>>>>,
    libraries_made: AtomicUsize,
    hubs: Hubs<'f>,
}

impl<'r, 'f> Resolver<'r, 'f> {
    pub(crate) fn new(
        files: &'r dyn Files<'f>,
        dialect: Dialect,
        presets: &'f Presets,
        budget: &'r Budget,
    ) -> Self {
        Self {
            files,
            dialect,
            presets,
            budget,
            libraries: Mutex::default(),
            libraries_made: AtomicUsize::new(0),
            hubs: Hubs::default(),
        }
    }

    pub(crate) fn resolve<'s>(
        &self,
        script: &'s Script,
        limits: &Limits,
    ) -> Result<ResolvedScript<'s>, OutOfMemory>
    where
        'f: 's,
    {
        let mut resolved = ResolvedScript::as_written(script);
        if !script.needs_resolving() {
            return Ok(resolved);
        }
        if script.grammar().reads_lines() {
            return includes::resolve(script, self.files, limits, self.budget.meter());
        }
        let mut importer = Importer::new(self, limits);
        let own = importer.resolve_root(script)?;
        let (mut sink, imported) = importer.finish();
        let hub = imported.hub.as_deref();
        resolved.imports = ImportList::new(imported.scripts, hub.map(|hub| hub.scripts.clone()));
        resolved.shared_globals = hub.map(|hub| hub.with_globals.clone());
        resolved.shared_libraries = hub.map(|hub| hub.libraries.clone());
        resolved.libraries = imported.libraries;
        resolved.used_bases = own.used_bases;
        sink.extend(own.diagnostics);

        let (mut nodes, mut meter) = (own.nodes, own.meter);
        let Self { dialect, presets, .. } = *self;
        let expanded = variables::expand(
            &mut nodes, &resolved, dialect, presets, limits, &mut sink, &mut meter,
        );
        meter.charge(resolved.imports.len() * BYTES_PER_IMPORT)?;
        meter.check()?;
        meter.trim();
        resolved.growth = own.growth + expanded;
        resolved.nodes = Some(nodes);
        resolved.diagnostics = sink.into_vec();
        resolved.meter = Some(meter);
        Ok(resolved)
    }
}

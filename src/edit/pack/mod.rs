//! Builds packages, which hold everything that some meshes, scenes and definitions need, and
//! nothing else.
//!
//! `needs` finds the required objects and files. `order` picks the objects that must move to
//! another file so that they load correctly on any file system. `support` adds the bases, variables
//! and imports of the objects that stay. `writing` and `json` write the scripts. Finally, `proof`
//! checks the package on its own.

mod checksum;
mod contents;
mod error;
mod imported;
mod json;
mod needs;
mod order;
mod package;
mod proof;
mod scripts;
mod support;
mod text;
mod writing;

use std::sync::Arc;

pub use error::PackError;
pub use package::Package;

use foldhash::HashSet;

use crate::project::Project;
use crate::{Compiler, Diagnostic};
use contents::{Contents, refuse_if_outside};
use needs::Needs;
use order::Order;
use scripts::Scripts;
use support::Support;

impl Compiler {
    /// Makes a package of these meshes, scenes and definitions, as [`Project::pack`] does.
    ///
    /// ```
    /// let package = ogre_script::Compiler::open("examples/harbour")?.pack(["Harbour/Buoy"])?;
    /// assert!(package.names().any(|name| name == "buoy.png"));
    /// assert!(package.names().all(|name| name != "net.png"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails in the same cases as [`Project::pack`].
    pub fn pack(&self, roots: impl IntoIterator<Item: AsRef<str>>) -> Result<Package, PackError> {
        Project::of(self).pack(roots)
    }
}

impl Project {
    /// Makes a package with exactly what these meshes, scenes and definitions need, apart from what
    /// is [included](crate::CompilerBuilder::include). Nothing is written yet.
    ///
    /// # Errors
    ///
    /// Returns an error if a name in `roots` is not one of the project's own meshes, scenes or
    /// definitions. Also fails if the package would have an error, or would build different
    /// definitions from the project's.
    pub fn pack(&self, roots: impl IntoIterator<Item: AsRef<str>>) -> Result<Package, PackError> {
        let compiled = self.compiler.compile_unfiltered();
        let scripts = Scripts::new(&self.compiler, &compiled);
        let needs = Needs::of(roots, &scripts)?;
        let order = Order::of(&needs, &scripts);
        let support = Support::of(order.staying(&needs), &scripts);

        let mut contents = Contents::new(compiled.catalogue.clone());
        let mut diagnostics = contents.add_files(&needs.files);
        diagnostics.extend(scripts_from_outside(&needs, &support, &scripts));
        writing::add_scripts(&mut contents, &order, &support, &scripts);
        json::add_files(&mut contents, &needs, &compiled);
        let contents = Arc::new(contents);
        diagnostics.extend(needs.project_diagnostics(self, &compiled));
        let diagnostics = proof::run(self, &compiled, &needs, &contents, diagnostics);
        match diagnostics.iter().any(Diagnostic::is_error) {
            true => Err(PackError::Faulty(diagnostics)),
            false => {
                Ok(Package { contents, inputs: needs.inputs(&compiled), warnings: diagnostics })
            }
        }
    }
}

/// Returns an error for each of the package's scripts and JSON files that is a symbolic link to a
/// file outside the project.
fn scripts_from_outside(
    needs: &Needs<'_>,
    support: &Support,
    scripts: &Scripts<'_>,
) -> Vec<Diagnostic> {
    let compiled = scripts.compiled;
    let places = needs.definitions_in_json.iter().map(|&at| &compiled.registry.definitions[at]);
    let in_json = places.filter_map(|definition| Some(definition.span()?.source().label()));
    let in_scripts = support.scripts.iter().map(|&script| scripts.get(script).source().label());
    let shipped = HashSet::from_iter(in_scripts.chain(in_json));
    let links = compiled.catalogue.files().filter(|file| file.entry.is_link && !file.is_included());
    let links = links.filter(|file| shipped.contains(&file.label()));
    links.filter_map(|file| refuse_if_outside(file, &file.name(), &file.span())).collect()
}

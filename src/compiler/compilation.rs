//! The result of compiling.

use std::any::Any;
use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use foldhash::HashMap;
use smol_str::SmolStr;

use super::resolve::{ImportList, ImportWalk};
use crate::base::class::Class;
use crate::compiler::ast::{self, ObjectId};
use crate::compiler::json::Kept;
use crate::compiler::loader::{Catalogue, File, Home, is_json_material};
use crate::compiler::model::{Definition, ResourceKind, Untyped};
use crate::compiler::translate::{AnyOutput, Registry};
use crate::{Diagnostic, Dialect, Source, Span};

/// The definitions that a [`Compiler`](crate::Compiler) built, and its diagnostics. Even if there
/// are errors, it contains everything that was intact.
///
/// A lookup by name finds the last definition with that name, even if it came from an
/// [included](crate::CompilerBuilder::include) loader. For datablocks, it finds the first, because
/// that is the one that Ogre-Next keeps. The methods that list definitions leave out those from
/// included loaders.
///
/// ```
/// let compiled = ogre_script::Compiler::default()
///     .compile_source("material Good { }\nmaterial Bad { receive_shadows maybe }");
/// assert!(compiled.has_errors());
/// let names: Vec<_> = compiled.materials().map(|material| material.name()).collect();
/// assert_eq!(names, ["Good", "Bad"]);
/// ```
pub struct Compilation {
    pub(crate) dialect: Dialect,
    pub(crate) catalogue: Catalogue,
    pub(crate) registry: Registry,
    pub(crate) scripts: Vec<ScriptRecord>,
    /// The definitions to list, if `keep_only` has restricted them to some of the scripts.
    pub(super) selected: Option<Vec<Definition>>,
    pub(crate) custom: Vec<AnyOutput>,
    pub(crate) untyped: Vec<Untyped>,
    /// The templates that nothing inherits from.
    pub(crate) unused_bases: Vec<Template>,
    pub(crate) from_json: FromJson,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) uncompiled_programs: usize,
    /// A cache for data that a higher layer derives from this compilation.
    pub(crate) memo: OnceLock<Box<dyn Any + Send + Sync>>,
    /// The bytes of the memory limit that are left for exporting the result.
    #[cfg(any(feature = "export", feature = "sdf"))]
    pub(crate) spare_memory: usize,
}

pub(crate) struct ScriptRecord {
    pub(crate) source: Source,
    /// All the files that the script imports, directly or indirectly.
    pub(crate) imports: ImportList<Source>,
    pub(crate) definitions: Range<usize>,
    pub(crate) home: Home,
    pub(crate) is_included: bool,
}

impl ScriptRecord {
    /// Returns the source of each script, preceded by all of its imports. A file can occur more
    /// than once.
    pub(crate) fn with_imports<'a>(
        scripts: impl IntoIterator<Item = &'a Self>,
    ) -> impl Iterator<Item = &'a Source> {
        let mut walk = ImportWalk::default();
        let scripts = scripts.into_iter();
        scripts.flat_map(move |script| walk.through(&script.imports).chain([&script.source]))
    }
}

/// The results of reading the `.material.json` files, apart from their definitions.
#[derive(Default)]
pub(crate) struct FromJson {
    /// The compute jobs and the datablocks of custom types, each with the index of its script.
    pub(crate) kept: Vec<(Kept, usize)>,
    /// For each name, the index in `kept` of the first datablock with that name.
    places: HashMap<SmolStr, usize>,
    /// The errors for the files that could not be read. Such a file might define or use any name.
    pub(crate) unread: Vec<Diagnostic>,
}

impl FromJson {
    pub(super) fn keep(&mut self, kept: Kept, script: usize) {
        if kept.is_datablock {
            self.places.entry(kept.name.name.clone()).or_insert(self.kept.len());
        }
        self.kept.push((kept, script));
    }

    pub(crate) fn kept_datablock(&self, name: &str) -> Option<&(Kept, usize)> {
        self.kept.get(*self.places.get(name)?)
    }
}

/// A top-level object that can only be used as a base.
pub(crate) struct Template {
    pub(crate) id: ObjectId,
    pub(crate) name: SmolStr,
    pub(crate) header: Span,
    /// The object's class, if the object is not abstract and is a template only because that class
    /// belongs inside another.
    pub(super) nested_class: Option<Class>,
}

impl Template {
    pub(super) fn of(object: ast::Object<'_>) -> Self {
        Self {
            id: object.id(),
            name: object.name().unwrap_or_default().into(),
            header: object.header_span(),
            nested_class: (!object.is_abstract()).then(|| object.class_id()),
        }
    }
}

impl Compilation {
    /// Returns the dialect that the scripts were compiled in.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Returns the number of GLSL programs that [`check`](crate::Compiler::check) could not
    /// compile, because they include a header that ships with OGRE and is not among the files.
    pub fn uncompiled_programs(&self) -> usize {
        self.uncompiled_programs
    }

    /// Returns the errors and warnings, sorted by file and position.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Returns `true` if any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Returns the scripts that were compiled, in load order.
    pub fn sources(&self) -> impl Iterator<Item = &Source> + Clone {
        self.scripts.iter().filter(|script| !script.is_included).map(|script| &script.source)
    }

    /// Returns `true` if `source` was read as JSON, and therefore has no statements.
    pub(crate) fn is_json(&self, source: &Source) -> bool {
        self.dialect.has_datablocks() && is_json_material(source.name())
    }

    /// Returns every definition, in the order in which they were built.
    pub fn definitions(&self) -> &[Definition] {
        self.selected.as_deref().unwrap_or(&self.registry.definitions[self.included_count()..])
    }

    /// Consumes the compilation, and returns its definitions.
    pub fn into_definitions(mut self) -> Vec<Definition> {
        let first = self.included_count();
        self.selected.unwrap_or_else(|| self.registry.definitions.split_off(first))
    }

    /// Restricts the listed definitions to the scripts for which `is_kept` returns `true`. The
    /// other scripts are treated as included from then on.
    #[cfg(feature = "project")]
    pub(crate) fn keep_only(&mut self, is_kept: impl Fn(&Source) -> bool) {
        let mut selected = Vec::new();
        for script in &mut self.scripts {
            script.is_included |= !is_kept(&script.source);
            if !script.is_included {
                selected.extend_from_slice(&self.registry.definitions[script.definitions.clone()]);
            }
        }
        self.untyped.retain(|object| object.span().is_some_and(|span| is_kept(span.source())));
        self.selected = Some(selected);
    }

    pub(crate) fn included_count(&self) -> usize {
        self.scripts
            .iter()
            .take_while(|script| script.is_included)
            .last()
            .map_or(0, |script| script.definitions.end)
    }

    /// Returns the index of the script that built the definition at this index of the registry.
    pub(crate) fn script_of(&self, definition: usize) -> usize {
        self.scripts.partition_point(|script| script.definitions.end <= definition)
    }

    /// Returns the definition with this kind and name.
    pub fn definition(&self, kind: ResourceKind, name: &str) -> Option<&Definition> {
        // The name of a nested overlay element finds the enclosing definition, so check the match.
        self.registry
            .referred_to(kind, name)
            .filter(|found| found.kind() == kind && found.name() == name)
    }

    /// Returns the values of type `T` that custom [translators](crate::Translator) built, in order.
    pub fn custom<T: Any>(&self) -> impl Iterator<Item = &T> + Clone {
        self.custom.iter().filter_map(|output| output.downcast_ref())
    }

    /// Returns the top-level objects that have no translator, such as those of a plug-in's classes.
    pub fn untyped(&self) -> &[Untyped] {
        &self.untyped
    }

    /// Returns the list of all the files in the resource group, including those that are not
    /// scripts.
    pub fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    /// Returns the file that OGRE would open for a name in a script, such as the name of a texture.
    pub fn file(&self, name: &str) -> Option<File<'_>> {
        Some(self.catalogue.find(name, Home::default())?.file)
    }
}

impl fmt::Debug for Compilation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compilation")
            .field("diagnostics", &self.diagnostics)
            .finish_non_exhaustive()
    }
}

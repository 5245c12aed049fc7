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

/// What a [`Compiler`](crate::Compiler) built, with its diagnostics. Errors do not empty it:
/// everything that was intact is here.
///
/// A look-up by name finds the last definition of that name, even one from an
/// [included](crate::CompilerBuilder::include) loader. Of datablocks it finds the first, which is
/// the one that Ogre-Next keeps. The lists leave included ones out.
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
    /// The definitions that are listed, if only those of some scripts are.
    pub(super) selected: Option<Vec<Definition>>,
    pub(crate) custom: Vec<AnyOutput>,
    pub(crate) untyped: Vec<Untyped>,
    /// The templates that nothing inherits from.
    pub(crate) unused_bases: Vec<Template>,
    pub(crate) from_json: FromJson,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) uncompiled_programs: usize,
    /// What a later layer has worked out from this result, so that it does so only once.
    pub(crate) memo: OnceLock<Box<dyn Any + Send + Sync>>,
    /// How much of the limit on memory is left for what is made from the result.
    #[cfg(any(feature = "export", feature = "sdf"))]
    pub(crate) spare_memory: usize,
}

pub(crate) struct ScriptRecord {
    pub(crate) source: Source,
    /// Direct or not.
    pub(crate) imports: ImportList<Source>,
    pub(crate) definitions: Range<usize>,
    pub(crate) home: Home,
    pub(crate) is_included: bool,
}

impl ScriptRecord {
    /// Each of the scripts after all that it imports. A file can come more than once.
    pub(crate) fn with_imports<'a>(
        scripts: impl IntoIterator<Item = &'a Self>,
    ) -> impl Iterator<Item = &'a Source> {
        let mut walk = ImportWalk::default();
        let scripts = scripts.into_iter();
        scripts.flat_map(move |script| walk.through(&script.imports).chain([&script.source]))
    }
}

/// What the `.material.json` files give beside their definitions.
#[derive(Default)]
pub(crate) struct FromJson {
    /// The objects of other types, each with the place of its script.
    pub(crate) kept: Vec<(Kept, usize)>,
    /// The place in `kept` of the first datablock of each name.
    places: HashMap<SmolStr, usize>,
    /// Why some files could not be read. These may define, or use, any name.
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

/// A top-level object that is good only as a base.
pub(crate) struct Template {
    pub(crate) id: ObjectId,
    pub(crate) name: SmolStr,
    pub(crate) header: Span,
    /// Its class, if it is a template only because that class belongs inside another.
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
    /// The dialect that was compiled.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// How many GLSL programs a [check](crate::Compiler::check) did not compile, because they
    /// include a header that comes with OGRE and is not among the files.
    pub fn uncompiled_programs(&self) -> usize {
        self.uncompiled_programs
    }

    /// The errors and warnings, in order of file and position.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The scripts that were compiled, in load order.
    pub fn sources(&self) -> impl Iterator<Item = &Source> + Clone {
        self.scripts.iter().filter(|script| !script.is_included).map(|script| &script.source)
    }

    /// Whether a file of this compilation was read as JSON, and so has no statements.
    pub(crate) fn is_json(&self, source: &Source) -> bool {
        self.dialect.has_datablocks() && is_json_material(source.name())
    }

    /// Every definition, in the order in which they were built.
    pub fn definitions(&self) -> &[Definition] {
        self.selected.as_deref().unwrap_or(&self.registry.definitions[self.included_count()..])
    }

    /// The definitions, to be changed or kept.
    pub fn into_definitions(mut self) -> Vec<Definition> {
        let first = self.included_count();
        self.selected.unwrap_or_else(|| self.registry.definitions.split_off(first))
    }

    /// Lists only what these scripts define. The others then count as included.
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

    /// The script that built the definition at this index of the registry.
    pub(crate) fn script_of(&self, definition: usize) -> usize {
        self.scripts.partition_point(|script| script.definitions.end <= definition)
    }

    /// The definition of this kind and name.
    pub fn definition(&self, kind: ResourceKind, name: &str) -> Option<&Definition> {
        // A nested overlay element is registered under the definition around it.
        self.registry
            .referred_to(kind, name)
            .filter(|found| found.kind() == kind && found.name() == name)
    }

    /// What the caller's [translators](crate::Translator) built of this type, in order.
    pub fn custom<T: Any>(&self) -> impl Iterator<Item = &T> + Clone {
        self.custom.iter().filter_map(|output| output.downcast_ref())
    }

    /// The top-level objects that have no translator, such as a plug-in's.
    pub fn untyped(&self) -> &[Untyped] {
        &self.untyped
    }

    /// The group's files, scripts or not, as they were listed.
    pub fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    /// The file that OGRE would open for a name in a script, such as a texture's.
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

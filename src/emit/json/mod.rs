//! Writes results as JSON, in the formats that `docs/ogre-script.schema.json` describes.
//!
//! Each document has a `version`, which changes only if a key is removed or changes its
//! meaning. The [model](crate::model)'s types and [`Diagnostic`] also implement `serde::Serialize`.
//!
//! ```
//! let compiled = ogre_script::Compiler::default().compile_source("material Wall { }");
//! let mut json = Vec::new();
//! ogre_script::json::write_compilation(&mut json, &compiled)?;
//! assert!(json.starts_with(br#"{"version":1,"materials":[{"name":"Wall""#));
//! # Ok::<(), std::io::Error>(())
//! ```

mod shapes;
mod tree;

use std::io::{self, Write};

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;

use crate::base::kinds::*;
use crate::base::source::encoding::without_byte_marks;
use crate::compiler::model::next::*;
use crate::compiler::model::*;
use crate::compiler::resolve::Resolved;
use crate::inspect::compare::Difference;
use crate::inspect::explain::Explanation;
use crate::names::{Dependencies, Dependency};
use crate::{Compilation, Diagnostic};

const VERSION: u32 = 1;

macro_rules! compile_output {
    ($(
        $kind:ident $word:tt ($all:ident, $one:ident)
        ($(key: $key:ident $($note:literal)?)? $(next: $next_key:ident)?)
    )*) => {
        /// The output of `compile`.
        #[derive(Serialize, JsonSchema)]
        struct CompileOutput<'a> {
            version: u32,
            $($($(#[doc = $note])? $key: Vec<&'a $kind>,)?)*
            #[serde(flatten)]
            next: Option<NextOutput<'a>>,
            /// The top-level objects of other classes, such as a plug-in's.
            untyped: &'a [Untyped],
            diagnostics: &'a [Diagnostic],
        }

        /// The keys that `compile` adds in the dialect `next`.
        #[derive(Serialize, JsonSchema)]
        struct NextOutput<'a> { $($($next_key: Vec<&'a $kind>,)?)* }

        fn compile_output(compiled: &Compilation) -> CompileOutput<'_> {
            let next = || NextOutput { $($($next_key: compiled.$all().collect(),)?)* };
            CompileOutput {
                version: VERSION,
                $($($key: compiled.$all().collect(),)?)*
                next: compiled.dialect.has_datablocks().then(next),
                untyped: compiled.untyped(),
                diagnostics: compiled.diagnostics(),
            }
        }
    };
}
definition_kinds!(compile_output);

/// The output of `resolve`.
#[derive(Serialize, JsonSchema)]
struct ResolveOutput<'a> {
    version: u32,
    files: Vec<tree::ResolvedFile<'a>>,
    diagnostics: &'a [Diagnostic],
}

/// The output of `deps`.
#[derive(Serialize, JsonSchema)]
struct DepsOutput<'a> {
    version: u32,
    dependencies: &'a [Dependency],
}

/// The output of `check`.
#[derive(Serialize, JsonSchema)]
struct CheckOutput<'a> {
    version: u32,
    /// The number of scripts that were checked.
    files: usize,
    /// The number of definitions in those scripts.
    definitions: usize,
    diagnostics: &'a [Diagnostic],
}

/// The output of `explain`.
#[derive(Serialize, JsonSchema)]
struct ExplainOutput<'a> {
    version: u32,
    /// One explanation for each definition that has the name.
    explanations: &'a [Explanation],
}

/// The output of `diff`.
#[derive(Serialize, JsonSchema)]
struct DiffOutput<'a> {
    version: u32,
    differences: &'a [Difference],
}

/// The output of `sdf`.
#[cfg(feature = "sdf")]
#[derive(Serialize, JsonSchema)]
struct SdfOutput<'a> {
    version: u32,
    #[serde(flatten)]
    report: &'a super::sdf_report::SdfReport,
}

/// A JSON formatter that writes a plain U+FFFD for bytes that could not be decoded.
struct LossyFormatter;

impl serde_json::ser::Formatter for LossyFormatter {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if text.is_ascii() {
            return out.write_all(text.as_bytes());
        }
        out.write_all(without_byte_marks(text).as_bytes())
    }
}

pub(crate) fn write(mut out: impl Write, document: &impl Serialize) -> io::Result<()> {
    document.serialize(&mut serde_json::Serializer::with_formatter(&mut out, LossyFormatter))?;
    out.write_all(b"\n")
}

/// Streams the definitions and diagnostics, as `compile --format json` prints them.
///
/// # Errors
///
/// Fails if writing to `out` fails, as do the other `write_` functions in this module.
pub fn write_compilation(out: impl Write, compiled: &Compilation) -> io::Result<()> {
    write(out, &compile_output(compiled))
}

/// Streams the resolved trees and diagnostics, as `resolve --format json` prints them.
pub fn write_resolved(out: impl Write, resolved: &Resolved) -> io::Result<()> {
    write(
        out,
        &ResolveOutput {
            version: VERSION,
            files: resolved.files().map(Into::into).collect(),
            diagnostics: resolved.diagnostics(),
        },
    )
}

/// Streams the diagnostics and the numbers of scripts and definitions, as `check --format json`
/// prints them.
pub fn write_check(out: impl Write, checked: &Compilation) -> io::Result<()> {
    let (files, definitions) = (checked.sources().count(), checked.definitions().len());
    write_findings(out, files, definitions, checked.diagnostics())
}

pub(crate) fn write_findings(
    out: impl Write,
    files: usize,
    definitions: usize,
    diagnostics: &[Diagnostic],
) -> io::Result<()> {
    write(out, &CheckOutput { version: VERSION, files, definitions, diagnostics })
}

/// Streams a list of dependencies, as `deps --format json` prints it.
pub fn write_dependencies(out: impl Write, dependencies: &Dependencies) -> io::Result<()> {
    write(out, &DepsOutput { version: VERSION, dependencies: dependencies.as_slice() })
}

/// Streams explanations, as `explain --format json` prints them.
pub fn write_explanations(out: impl Write, explanations: &[Explanation]) -> io::Result<()> {
    write(out, &ExplainOutput { version: VERSION, explanations })
}

/// Streams differences, as `diff --format json` prints them.
pub fn write_differences(out: impl Write, differences: &[Difference]) -> io::Result<()> {
    write(out, &DiffOutput { version: VERSION, differences })
}

/// Streams the report on a Gazebo project's conversion, as `sdf --format json` prints it.
#[cfg(feature = "sdf")]
pub fn write_sdf_report(out: impl Write, report: &super::sdf_report::SdfReport) -> io::Result<()> {
    write(out, &SdfOutput { version: VERSION, report })
}

/// Returns the JSON Schema that describes all of these documents.
pub fn schema() -> String {
    let mut generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
    let documents = [
        generator.subschema_for::<CompileOutput<'_>>(),
        generator.subschema_for::<ResolveOutput<'_>>(),
        generator.subschema_for::<CheckOutput<'_>>(),
        generator.subschema_for::<DepsOutput<'_>>(),
        generator.subschema_for::<ExplainOutput<'_>>(),
        generator.subschema_for::<DiffOutput<'_>>(),
        #[cfg(feature = "sdf")]
        generator.subschema_for::<SdfOutput<'_>>(),
    ];
    shapes::merge_shared_keys::<Datablock, Pbs, Unlit>(&mut generator);
    shapes::merge_shared_keys::<NodePass, ScenePass, ShadowsPass>(&mut generator);
    let schema = serde_json::json!({
        "$schema": generator.settings().meta_schema,
        "title": "ogre-script",
        "description": "What the commands print with `--format json`. A real \
             number that is not finite is null.",
        "anyOf": documents,
        "$defs": generator.take_definitions(true),
    });
    format!("{schema:#}\n")
}

#![doc = include_str!("../README.md")]
//!
//! # The stages
//!
//! | Stage | Module | Call |
//! |---|---|---|
//! | Tokens and the concrete tree | [`syntax`] | [`syntax::parse`] |
//! | The abstract tree | [`ast`] | [`Compiler::parse`] |
//! | Imports, inheritance, variables | [`resolve`] | [`Compiler::resolve`] |
//! | Typed data | [`model`], [`translate`] | [`Compiler::compile`] |
//! | The whole project, dependencies | [`pipeline`] | [`Compiler::check`] |
//! | Back to text | [`mod@write`], [`mod@format`] | [`write::Writer`], [`Compiler::format`] |
//! | Fixes, upgrading, renaming | [`mend`] | [`Compiler::fix`], [`Compiler::upgrade`] |
//! | Causes and changes | [`explain`], [`compare`] | [`Compiler::explain`] |
//! | The project file, baselines | `project` | `project::Settings` |
//! | Changing files | `save` | [`Edits`], `save::Changes` |
//!
//! # Guarantees
//!
//! - No input makes the library panic, hang or overflow the stack: see [`Limits`].
//! - A mistake in a script is reported as a [`Diagnostic`] alongside the result. Everything that is
//!   intact is still compiled.
//! - The result depends only on the input, never on the order of hash tables or the number of
//!   threads.
//! - The library starts no threads unless you ask it to. It prints nothing, except in the functions
//!   that are meant for a `build.rs`.

#![forbid(unsafe_code)]
#![deny(missing_docs)]
#![warn(missing_debug_implementations)]

mod base;
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod compiler;
mod edit;
mod emit;
mod formats;
#[cfg(feature = "sdf")]
mod gazebo;
#[cfg(feature = "cli")]
mod ide;
mod inspect;
mod names;
pub mod project;
#[cfg(feature = "proptest")]
pub mod testing;

pub use base::diagnostic::Diagnostic;
pub use base::dialect::Dialect;
pub use base::limits::Limits;
pub use base::source::{EditError, Edits, Encoding, Source, Span, UnknownName};
pub use base::text;
pub use compiler::dictionary::Properties;
pub use compiler::translate::Translator;
pub use compiler::{
    Compilation, Compiler, CompilerBuilder, ast, listener, loader, model, resolve, syntax,
};
pub use edit::format;
#[cfg(feature = "save")]
pub use edit::save;
#[cfg(feature = "json")]
pub use emit::json;
pub use emit::write;
pub use inspect::{Located, compare, explain, surface};

/// Errors and warnings, and how they are shown.
///
/// ```
/// use ogre_script::Compiler;
/// use ogre_script::diagnostic::Style;
///
/// let result = Compiler::default().compile_source("material M { receive_shadows of }");
/// let error = &result.diagnostics()[0];
/// assert_eq!(error.code(), "invalid-value");
/// assert_eq!(error.help(), Some("did you mean `off`?"));
/// println!("{}", error.render(Style::Plain));
/// ```
pub mod diagnostic {
    pub use crate::base::diagnostic::{
        Edit, Fix, Levels, Related, Severity, Style, Summary, codes,
    };
}

/// Getting and setting properties by name. This is the equivalent of OGRE's `StringInterface`,
/// `ParamDictionary` and `ParamCommand`.
///
/// Each model type has one [`Dictionary`](dictionary::Dictionary), which also drives translation,
/// writing, suggestions and the generated reference.
///
/// ```
/// use ogre_script::Properties;
/// use ogre_script::model::Font;
///
/// let mut font = Font::default();
/// font.set("size", "16")?;
/// assert_eq!(font.get("size").as_deref(), Some("16"));
/// assert_eq!(font.size(), 16.0);
/// assert!(font.set("size", "large").unwrap_err().to_string().contains("expected a number"));
/// # Ok::<(), ogre_script::dictionary::SetError>(())
/// ```
pub mod dictionary {
    pub use crate::compiler::dictionary::{
        Choice, Dictionary, Parameter, SetError, Value, ValueType,
    };
}

/// Translating resolved objects into typed data, including objects of your own classes.
///
/// To keep a custom class in files with their own extension, use
/// [`script_extension`](crate::CompilerBuilder::script_extension).
///
/// ```
/// use ogre_script::resolve::Object;
/// use ogre_script::{Translator, translate::Context};
///
/// struct Sound {
///     volume: f32,
/// }
///
/// struct SoundTranslator;
///
/// impl Translator for SoundTranslator {
///     type Output = Sound;
///
///     fn translate(&self, object: Object<'_>, context: &mut Context<'_>) -> Option<Sound> {
///         let volume = object.properties().filter(|property| property.name() == "volume").last()?;
///         Some(Sound { volume: context.value(volume)? })
///     }
/// }
///
/// let compiler = ogre_script::Compiler::builder().translator("sound", SoundTranslator).build();
/// let compiled = compiler.compile_source("sound Horn { volume 0.5 }");
/// assert_eq!(compiled.custom::<Sound>().next().unwrap().volume, 0.5);
/// ```
pub mod translate {
    pub use crate::compiler::translate::Context;
}

/// Exporting models and materials to other formats: glTF and Wavefront MTL with the feature
/// `export`, and Gazebo's SDF with the feature `sdf`.
///
/// Each material is reduced to the surface that OGRE shows by default. Anything that the target
/// format cannot represent is reported as a diagnostic. Nothing here writes to disk: an `Export`
/// holds the bytes for you to write.
///
/// ```
/// # #[cfg(feature = "export")] {
/// let compiled = ogre_script::Compiler::default()
///     .compile_source("material Red { technique { pass { diffuse 1 0 0 \n depth_bias 2 } } }");
/// let export = ogre_script::export::mtl(&compiled, "scene.mtl");
/// assert!(String::from_utf8_lossy(export.bytes()).contains("Kd 1 0 0"));
/// assert_eq!(export.diagnostics()[0].message(), "MTL loses `depth_bias` from `Red`");
/// # }
/// ```
#[cfg(any(feature = "export", feature = "sdf"))]
pub mod export {
    pub use crate::emit::export::{Export, ModelError};
    #[cfg(feature = "export")]
    pub use crate::emit::export::{ExportedModel, GltfExporter, datablocks, gltf, gltf_into, mtl};
    #[cfg(feature = "sdf")]
    pub use crate::{emit::sdf_report::SdfReport, gazebo::SdfConverter};
}

/// A mesh's vertices, faces and poses, and a skeleton's bones and animations, as plain data.
///
/// ```
/// use ogre_script::geometry::Geometry;
///
/// let compiled = ogre_script::Compiler::open("examples/harbour")?.compile();
/// let jetty = Geometry::read(compiled.file("jetty.mesh").ok_or("no such file")?)?;
/// for submesh in &jetty.submeshes {
///     let vertices = &jetty.vertex_sets[submesh.vertex_set];
///     println!("{}: {} vertices", submesh.material, vertices.positions.len());
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub mod geometry {
    pub use crate::formats::mesh::{
        Animation, Bone, BoneTrack, BoneWeight, Geometry, Pose, PoseVertex, Skeleton, Submesh,
        Topology, Transform, VertexKeyframe, VertexTrack, Vertices,
    };
}

/// Verified changes to scripts: fixing, upgrading and renaming.
///
/// Each edit is applied to the file's bytes in memory, the project is compiled again, and the
/// definitions are compared. An edit that changes more than it should is left out, and is reported
/// with the reason. Nothing here writes to disk. Files in zips or from
/// [included](crate::CompilerBuilder::include) loaders are never changed.
///
/// ```
/// use ogre_script::Compiler;
/// use ogre_script::loader::Memory;
/// use ogre_script::mend::Fixes;
///
/// let files = Memory::from_iter([("a.material", "material Far { lod_distances 90 } // metres")]);
/// let revision = Compiler::builder().loader(files).build().fix(Fixes::Safe);
/// assert_eq!(revision.files()[0].after(), b"material Far { lod_values 90 } // metres");
/// ```
pub mod mend {
    pub use crate::edit::{FileChange, Fixes, NameKind, Plan as Revision, RenameError};
}

/// Tools for asset pipelines: checks across a resource group, dependencies, packages, depfiles and
/// build scripts.
///
/// ```
/// use ogre_script::Compiler;
/// use ogre_script::loader::Memory;
///
/// let files = Memory::from_iter([
///     ("van.material", "material V { technique { pass { texture_unit { texture van.psd } } } }"),
///     ("textures/van.png", ""),
/// ]);
/// let checked = Compiler::builder().loader(files).build().check();
/// assert_eq!(checked.diagnostics()[0].code(), "missing-file");
/// assert_eq!(checked.diagnostics()[0].help(), Some("did you mean `van.png`?"));
/// ```
pub mod pipeline {
    pub use crate::base::platform::{Plugin, RenderSystem};
    pub use crate::check::build::{BuildError, build};
    #[cfg(feature = "pack")]
    pub use crate::edit::{PackError, Package};
    pub use crate::emit::depfile::{UnwritablePath, depfile};
    pub use crate::names::{
        Dependencies, Dependency, Extent, Mesh, MeshError, UnknownRoot, Unused, UnusedSearch,
    };
}

/// Runs the examples in the manual as doc tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Manual;

//! `export`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::depfile::Depfile;
use super::flags::Group;
use super::{Failure, Outcome, report};
use crate::Diagnostic;
use crate::base::diagnostic::count;
use crate::compiler::loader::{Catalogue, is_json_material};
use crate::edit::save::Changes;
use crate::emit::export;

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    group: Group,
    /// The format to write [default: the one that OUT's extension names]
    #[arg(long, value_enum, value_name = "FORMAT")]
    to: Option<Target>,
    /// Fill in the materials of this .gltf or .glb model by name, and keep all else in it
    #[arg(long, value_name = "MODEL")]
    into: Option<PathBuf>,
    /// Put the images inside the glTF file
    #[arg(long)]
    embed: bool,
    /// Add a labelled swatch for each material, so that a glTF viewer shows them
    #[arg(long, conflicts_with = "into")]
    preview: bool,
    /// The file to write, atomically. Converted images go beside it
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Also write a depfile for Make or Ninja, naming what the output was made from
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Target {
    /// glTF 2.0, which is binary if OUT ends in .glb
    Gltf,
    /// A Wavefront material library
    Mtl,
    /// Ogre-Next's datablocks, as a .material.json. The materials of OGRE 1.x are converted
    Datablocks,
}

impl Export {
    pub fn run(self) -> Result<Outcome, Failure> {
        let (target, project) = (self.target()?, self.group.open()?);
        let compiled = project.compile();
        let gltf = export::GltfExporter::default().embed(self.embed).preview(self.preview);
        let export = match (target, &self.into) {
            (Target::Mtl, _) => export::mtl(&compiled, &self.output),
            (Target::Datablocks, _) => export::datablocks(&compiled, &self.output),
            (Target::Gltf, Some(model)) => gltf.fill_in(&compiled, model, &self.output)?,
            (Target::Gltf, None) => gltf.export(&compiled, &self.output),
        };
        // These come before any file is copied, since one may say that it should not be.
        let mut from_export = export.diagnostics().to_vec();
        project.settings.levels.apply(&mut from_export);
        let from_scripts = compiled.diagnostics().iter().filter(|it| export.is_affected_by(it));
        let all: Vec<_> = from_scripts.cloned().chain(from_export).collect();
        report::to_stderr(&all);
        report::if_no_scripts(compiled.catalogue());

        let materials = count(export.material_count(), "material");
        self.save(export, compiled.catalogue())?;
        report::note(&format!("wrote {materials} to {}", self.output.display()));
        Ok(Outcome::faulty_if(all.iter().any(Diagnostic::is_error)))
    }

    fn save(&self, export: export::Export, files: &Catalogue) -> Result<(), Failure> {
        let depfile = self.depfile.as_deref().map(|path| {
            let mut inputs = export.inputs().to_vec();
            let output = self.output.canonicalize().ok();
            inputs.extend(self.into.iter().filter(|it| it.canonicalize().ok() != output).cloned());
            Depfile::new(path, &self.output, files, &inputs)
        });
        let depfile = depfile.transpose()?;
        let plan = export.into_plan(&self.output);
        let mut changes = Changes::default();
        changes.protect_group(files);
        changes.revise(&plan);
        if let Some(depfile) = &depfile {
            depfile.add_to(&mut changes);
        }
        Ok(changes.commit()?)
    }

    fn target(&self) -> Result<Target, Failure> {
        let extension = self.output.extension().unwrap_or_default().to_ascii_lowercase();
        let named = match extension.to_str() {
            Some("gltf" | "glb") => Some(Target::Gltf),
            Some("mtl") => Some(Target::Mtl),
            _ if is_json_material(&self.output.to_string_lossy()) => Some(Target::Datablocks),
            _ => None,
        };
        let is_for_others = self.to.or(named).is_some_and(|target| target != Target::Gltf);
        let fault = match (self.to, named) {
            (Some(to), Some(named)) if to != named => "--to and OUT's extension name two formats",
            _ if is_for_others && self.into.is_some() => "--into fills in glTF models only",
            _ if is_for_others && (self.embed || self.preview) => {
                "--embed and --preview are for glTF only"
            }
            // Any other file beside a model may be one of its buffers.
            (_, None) if self.into.is_some() => "with --into, OUT must end in .gltf or .glb",
            (Some(target), _) | (_, Some(target)) => return Ok(target),
            (None, None) => "give --to, or an OUT that ends in .gltf, .glb, .mtl or .material.json",
        };
        Err(Failure::Misuse(fault.to_owned()))
    }
}

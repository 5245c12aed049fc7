//! `export`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use ogre_script::{Compiler, Diagnostic, export};

use crate::group::Group;
use crate::report::{self, count};
use crate::{Failure, Outcome, output};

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
}

impl Export {
    pub fn run(self) -> Result<Outcome, Failure> {
        let target = self.target()?;
        let compiled = self.group.run(Compiler::compile)?;
        let export = match (target, &self.into) {
            (Target::Mtl, Some(_)) => {
                return Err(Failure::Misuse("--into fills in glTF models only".to_owned()));
            }
            (Target::Mtl, None) => export::mtl(&compiled, &self.output),
            (_, Some(model)) => export::gltf_into(&compiled, model, &self.output)?,
            (_, None) => export::gltf(&compiled, &self.output),
        };
        // The model is not among these inputs, so it alone may be written over.
        output::protect(
            [&self.output].into_iter().chain(&self.depfile),
            export.inputs(),
            &self.group,
        )?;
        save(&export, &self.output)?;
        if let Some(depfile) = &self.depfile {
            let model = self.into.iter().filter(|model| !output::is_same_file(model, &self.output));
            let inputs = export.inputs().iter().chain(model).cloned().collect();
            output::write_depfile(depfile, &self.output, &self.group, inputs)?;
        }

        let mut from_export = export.diagnostics().to_vec();
        self.group.levels.0.apply(&mut from_export);
        let all = [compiled.diagnostics(), &from_export].concat();
        report::to_stderr(&all);
        let materials = count(export.material_count(), "material");
        report::note(&format!("wrote {materials} to {}", self.output.display()));
        Ok(Outcome::faulty_if(all.iter().any(Diagnostic::is_error)))
    }

    fn target(&self) -> Result<Target, Failure> {
        let extension = self.output.extension().unwrap_or_default().to_ascii_lowercase();
        let named = match extension.to_str() {
            Some("gltf" | "glb") => Some(Target::Gltf),
            Some("mtl") => Some(Target::Mtl),
            _ => None,
        };
        let fault = match (self.to, named) {
            (Some(to), Some(named)) if to != named => "--to and OUT's extension name two formats",
            // Any other file beside a model may be one of its buffers.
            (_, None) if self.into.is_some() => "with --into, OUT must end in .gltf or .glb",
            (Some(target), _) | (_, Some(target)) => return Ok(target),
            (None, None) => "give --to, or an OUT that ends in .gltf, .glb or .mtl",
        };
        Err(Failure::Misuse(fault.to_owned()))
    }
}

/// The attachments come first, so that the document never refers to what is not there.
pub fn save(export: &export::Export, document: &Path) -> Result<(), Failure> {
    export.attachments().chain([(document, export.bytes())]).try_for_each(|(path, bytes)| {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)
            .map_err(|cause| Failure::Write { place: folder.to_owned(), cause })?;
        output::atomically(path, |out| out.write_all(bytes))
    })
}

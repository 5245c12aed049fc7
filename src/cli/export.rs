//! The `export` command.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::depfile::Depfile;
use super::flags::{self, Group};
use super::progress::Progress;
use super::{Failure, Outcome, bindings, models, report};
use crate::base::diagnostic::count;
use crate::base::paths::canonical;
use crate::compiler::loader::{Catalogue, is_json_material};
use crate::edit::save::Changes;
use crate::emit::export;
use crate::project::{Project, Settings};
use crate::{Compilation, Diagnostic};

#[derive(Args)]
#[command(
    after_help = "To export a model, name a .mesh, .mesh.xml or .scene file as one of the PATHs. \
    Its materials and skeleton are looked up in its project, or in the other PATHs. If you name \
    no such file, only the materials are exported."
)]
pub struct Export {
    #[command(flatten)]
    group: Group,
    /// Export every mesh, each to its own .glb file under the folder OUT
    #[arg(long, conflicts_with_all = ["into", "preview", "depfile"])]
    models: bool,
    /// The format to write [default: taken from the extension of OUT]
    #[arg(long, value_enum, value_name = "FORMAT")]
    to: Option<Target>,
    /// Replace the materials of this .gltf or .glb model with the scripts' materials of the same
    /// names, and keep the rest of the model
    #[arg(long, value_name = "MODEL")]
    into: Option<PathBuf>,
    /// Put the images inside the glTF file. This is always done when a model is written as .glb
    #[arg(long)]
    embed: bool,
    /// Add a labelled cube for each material, so that you can see them in a glTF viewer
    #[arg(long, conflicts_with = "into")]
    preview: bool,
    /// The file to write, or the folder with --models. The file is replaced atomically, and
    /// converted images are written beside it
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Also write a dependency file for Make or Ninja, which lists the output's inputs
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
        if self.models {
            return self.all_models();
        }
        let settings = self.group.settings()?;
        match &Vec::from_iter(settings.selected.iter().filter(|path| models::is_model(path)))[..] {
            [] => self.materials(self.target()?, &flags::open(settings)?),
            [model] => self.model(&(*model).clone(), self.target()?, settings),
            _ => Err(Failure::Misuse(
                "name one mesh or scene, or use --models to write each mesh to its own file".into(),
            )),
        }
    }

    fn materials(&self, target: Target, project: &Project) -> Result<Outcome, Failure> {
        let compiled = project.compile();
        let gltf = export::GltfExporter::default().embed(self.embed).preview(self.preview);
        let export = match (target, &self.into) {
            (Target::Mtl, _) => export::mtl(&compiled, &self.output),
            (Target::Datablocks, _) => export::datablocks(&compiled, &self.output),
            (Target::Gltf, Some(model)) => gltf.fill_in(&compiled, model, &self.output)?,
            (Target::Gltf, None) => gltf.export(&compiled, &self.output),
        };
        let has_meshes = || compiled.meshes().any(|mesh| project.is_selected(mesh));
        if export.material_count() == 0 && self.into.is_none() && has_meshes() {
            report::note(
                "note: there are no materials to export; to export the meshes, name one of them or \
                 use --models",
            );
        }
        let materials = count(export.material_count(), "material");
        self.finish(export, &materials, project, &compiled)
    }

    fn model(
        &self,
        path: &Path,
        target: Target,
        mut settings: Settings,
    ) -> Result<Outcome, Failure> {
        if target != Target::Gltf || self.into.is_some() || self.preview {
            let fault =
                "a mesh or a scene can only be exported as glTF, and not with --into or --preview";
            return Err(Failure::Misuse(fault.to_owned()));
        }
        models::select_for(path, &mut settings);
        let project = flags::open(settings)?;
        let compiled = models::compile(&project);
        let file = models::find(&compiled, path).ok_or_else(|| {
            Failure::Misuse(format!("cannot find {} among the project's files", path.display()))
        })?;
        let exporter = export::GltfExporter::default().embed(self.embed);
        let export = exporter.model(&compiled, file, &self.output)?;
        let materials = count(export.material_count(), "material");
        self.finish(
            export,
            &format!("{} with {materials}", file.entry.file_name()),
            &project,
            &compiled,
        )
    }

    fn all_models(&self) -> Result<Outcome, Failure> {
        if self.to.is_some_and(|target| target != Target::Gltf) {
            return Err(Failure::Misuse("--models can only write glTF".to_owned()));
        }
        if self.output.exists() && !self.output.is_dir() {
            return Err(Failure::Misuse("with --models, OUT must be a folder".to_owned()));
        }
        let project = self.group.open()?;
        let (compiled, progress) = (models::compile(&project), Progress::of("meshes"));
        let mut saved = models::save_all(&project, &compiled, &self.output, |done, total| {
            progress.iter().for_each(|progress| progress.show(done, total));
        });
        report::to_stderr(&saved.diagnostics);
        if saved.total == 0 {
            report::note("note: no meshes were found; a zip is read only if it is named as a PATH");
        }
        let (written, meshes) = (saved.paths.len(), count(saved.total, "mesh"));
        report::note(&format!("wrote {written} of {meshes} to {}", self.output.display()));
        let last_failure = saved.failures.pop();
        saved.failures.into_iter().for_each(|failure| report::failure(&failure.into()));
        let outcome = Outcome::faulty_if(saved.diagnostics.iter().any(Diagnostic::is_error));
        last_failure.map_or(Ok(outcome), |failure| Err(failure.into()))
    }

    /// Prints an export's diagnostics, and saves it. `what` describes its contents for the final
    /// note.
    fn finish(
        &self,
        export: export::Export,
        what: &str,
        project: &Project,
        compiled: &Compilation,
    ) -> Result<Outcome, Failure> {
        // Print the diagnostics before copying any file, since one of them may say that a file
        // should not be copied.
        let mut from_export = export.diagnostics().to_vec();
        bindings::apply_levels(project, &mut from_export);
        let from_scripts =
            compiled.diagnostics().iter().filter(|diagnostic| export.is_affected_by(diagnostic));
        let all: Vec<_> = from_scripts.cloned().chain(from_export).collect();
        report::to_stderr(&all);
        report::note_if_no_scripts(compiled.catalogue());

        self.save(export, compiled.catalogue())?;
        report::note(&format!("wrote {what} to {}", self.output.display()));
        Ok(Outcome::faulty_if(all.iter().any(Diagnostic::is_error)))
    }

    fn save(&self, export: export::Export, files: &Catalogue) -> Result<(), Failure> {
        let depfile = self.depfile.as_deref().map(|path| {
            let mut inputs = export.inputs().to_vec();
            let output = canonical(&self.output).ok();
            inputs
                .extend(self.into.iter().filter(|model| canonical(model).ok() != output).cloned());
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
            (Some(to), Some(named)) if to != named => "--to does not match the extension of OUT",
            _ if is_for_others && self.into.is_some() => "--into can only be used with glTF",
            _ if is_for_others && (self.embed || self.preview) => {
                "--embed and --preview can only be used with glTF"
            }
            // A file with any other extension could be one of the model's buffers, and must not be
            // overwritten.
            (_, None) if self.into.is_some() => "with --into, OUT must end in .gltf or .glb",
            (Some(target), _) | (_, Some(target)) => return Ok(target),
            (None, None) => {
                "choose a format with --to, or use an OUT that ends in .gltf, .glb, .mtl or \
                 .material.json; to export every mesh into a folder, use --models"
            }
        };
        Err(Failure::Misuse(fault.to_owned()))
    }
}

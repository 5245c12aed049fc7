//! Exports many meshes at once, each to its own GLB.

use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, mpsc};
use std::thread;

use foldhash::{HashMap, HashSet};

use super::scene::unusable_mesh_error;
use crate::base::sorting::IndirectSort;
use crate::compiler::loader::File;
use crate::emit::export::attachments::avoid_device_name;
use crate::emit::export::gltf::{GltfExporter, TARGET};
use crate::emit::export::session::Session;
use crate::formats::mesh::stem_of;
use crate::{Compilation, Diagnostic};

/// Meshes with more bytes than this are exported one at a time, to limit the memory that the
/// threads use together.
const LARGE_MESH_SIZE: u64 = 16 << 20;

/// One of the results of [`GltfExporter::models`].
#[non_exhaustive]
pub struct ExportedModel<'a> {
    /// The mesh that the model was made from.
    pub mesh: File<'a>,
    /// A relative path to save the model at, which includes the mesh's folders. No other mesh gets
    /// the same path.
    pub path: PathBuf,
    /// The GLB file, or `None` if the mesh cannot be used. In that case, a diagnostic says why.
    pub bytes: Option<Vec<u8>>,
}

impl fmt::Debug for ExportedModel<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ExportedModel").field(&self.path).finish()
    }
}

impl GltfExporter {
    /// Exports each mesh to a GLB. An image that several meshes use is converted only once.
    ///
    /// `take` is called on the calling thread with each result as soon as it is ready. With several
    /// [jobs](Self::jobs), the order of the results therefore varies.
    ///
    /// Returns the diagnostics of all the models, and the scripts' diagnostics that may have
    /// affected a model. They have no duplicates, and their order is deterministic.
    ///
    /// ```
    /// let compiled = ogre_script::Compiler::open("examples/harbour")?.compile();
    /// let (exporter, mut paths) = (ogre_script::export::GltfExporter::default(), Vec::new());
    /// exporter.models(&compiled, compiled.meshes(), |model| paths.push(model.path));
    /// assert_eq!(paths, ["beacon.glb", "jetty.glb"].map(std::path::PathBuf::from));
    /// # Ok::<(), ogre_script::loader::OpenError>(())
    /// ```
    pub fn models<'a>(
        &self,
        compiled: &'a Compilation,
        meshes: impl IntoIterator<Item = File<'a>>,
        mut take: impl FnMut(ExportedModel<'a>),
    ) -> Vec<Diagnostic> {
        let meshes = Vec::from_iter(meshes);
        // Paths are assigned over all meshes, so that a mesh's path does not depend on which others
        // are exported with it.
        let mut seen = HashSet::default();
        let all = compiled.meshes().chain(meshes.iter().copied());
        let all = Vec::from_iter(all.filter(|mesh| seen.insert(mesh.id())));
        let paths = HashMap::from_iter(all.iter().map(|mesh| mesh.id()).zip(paths_for(&all)));
        let mut combined = Session::for_many(compiled);
        let large_mesh_lock = Mutex::new(());
        let export = |&mesh: &File<'a>| {
            let is_large = mesh.stream(|stream| stream.left() > LARGE_MESH_SIZE).unwrap_or(false);
            let _guard = is_large.then(|| large_mesh_lock.lock());
            let mut session = combined.branch();
            if !super::files::check_inside_project(mesh, &mut session) {
                return (None, session.into_findings());
            }
            let bytes = super::write(mesh, true, &mut session);
            let bytes =
                bytes.map_err(|fault| session.diagnostics.push(unusable_mesh_error(mesh, &fault)));
            (bytes.ok(), session.into_findings())
        };
        let mut all_findings = Vec::new();
        in_parallel(&meshes, self.jobs, export, |index, (bytes, findings)| {
            all_findings.push((index, findings));
            let mesh = meshes[index];
            take(ExportedModel { mesh, path: paths[&mesh.id()].clone(), bytes });
        });
        all_findings.indirect_sort_by_key(|(index, _)| *index);
        combined.absorb(all_findings.into_iter().map(|(_, findings)| findings));
        let summary = combined.finish(TARGET, Vec::new(), None);
        let script_diagnostics =
            compiled.diagnostics().iter().filter(|fault| summary.is_affected_by(fault));
        script_diagnostics.chain(summary.diagnostics()).cloned().collect()
    }
}

/// Runs `work` on each item, and passes the item's index and the result to `take`. A thread waits
/// until there is room for its result, so only a few results are in memory at once.
fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    jobs: Option<usize>,
    work: impl Fn(&T) -> R + Sync,
    mut take: impl FnMut(usize, R),
) {
    let threads = match jobs {
        None | Some(1) => 0,
        Some(0) => thread::available_parallelism().map_or(0, usize::from),
        Some(jobs) => jobs,
    };
    let next = AtomicUsize::new(0);
    let results = || {
        std::iter::from_fn(|| {
            let index = next.fetch_add(1, Ordering::Relaxed);
            Some((index, work(items.get(index)?)))
        })
    };
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(threads.min(items.len()));
        for sender in std::iter::repeat_n(sender, threads.min(items.len())) {
            let send_all = move || results().try_for_each(|result| sender.send(result).ok());
            // If no thread can be started, the calling thread does the work.
            let _ = thread::Builder::new().spawn_scoped(scope, send_all);
        }
        receiver.into_iter().chain(results()).for_each(|(index, result)| take(index, result));
    });
}

/// Returns a unique output path for each mesh. If a path is already taken, ignoring letter case, it
/// gets a number: `ship.glb`, `ship-2.glb`.
fn paths_for(meshes: &[File<'_>]) -> Vec<PathBuf> {
    let mut uses = HashMap::<String, usize>::default();
    let path_for = |mesh: &File<'_>| {
        // A name in a zip or in a `resources.cfg` must not lead out of the folder.
        let names = stem_of(&mesh.entry.path).split(['/', '\\']);
        let names =
            names.map(|name| name.trim_end_matches(['.', ' '])).filter(|name| !name.is_empty());
        let is_forbidden = |letter: char| letter.is_control() || r#"<>:"|?*"#.contains(letter);
        let stem =
            Vec::from_iter(names.map(avoid_device_name)).join("/").replace(is_forbidden, "_");
        let mut path = format!("{stem}.glb");
        while let Some(count) = uses.get_mut(&path.to_lowercase()) {
            *count += 1;
            path = format!("{}-{count}.glb", path.strip_suffix(".glb").unwrap_or(&path));
        }
        uses.insert(path.to_lowercase(), 1);
        PathBuf::from_iter(path.split('/'))
    };
    meshes.iter().map(path_for).collect()
}

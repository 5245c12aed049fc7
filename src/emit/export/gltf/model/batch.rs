//! Many meshes at once, each as a GLB of its own.

use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, mpsc};
use std::thread;

use foldhash::{HashMap, HashSet};

use super::scene::unusable;
use crate::compiler::loader::File;
use crate::emit::export::attachments::unlike_a_device;
use crate::emit::export::gltf::{GltfExporter, TARGET};
use crate::emit::export::session::Session;
use crate::formats::mesh::stem_of;
use crate::{Compilation, Diagnostic};

/// Meshes of more bytes than this take turns, so that the threads stay within the memory together.
const LARGE: u64 = 16 << 20;

/// One of the results of [`GltfExporter::models`].
#[non_exhaustive]
pub struct ExportedModel<'a> {
    /// The mesh that it was made from.
    pub mesh: File<'a>,
    /// A relative path to save it at, with the mesh's folders. No other mesh has it.
    pub path: PathBuf,
    /// The GLB file. `None` if the mesh cannot be used, which is among the diagnostics.
    pub bytes: Option<Vec<u8>>,
}

impl fmt::Debug for ExportedModel<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ExportedModel").field(&self.path).finish()
    }
}

impl GltfExporter {
    /// Makes a GLB of each mesh, and converts each image once for all of them. `take` gets each
    /// result on the calling thread as soon as it is ready, so with [jobs](Self::jobs) their order
    /// varies.
    ///
    /// Returns the diagnostics of all the models, with those of the scripts that can have changed
    /// one. Each is there once, and their order does not vary.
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
        // A mesh has the same path whichever others are exported with it.
        let mut seen = HashSet::default();
        let all = compiled.meshes().chain(meshes.iter().copied());
        let all = Vec::from_iter(all.filter(|mesh| seen.insert(mesh.id())));
        let paths = HashMap::from_iter(all.iter().map(|mesh| mesh.id()).zip(paths_for(&all)));
        let mut whole = Session::for_many(compiled);
        let turn_of_large = Mutex::new(());
        let export = |&mesh: &File<'a>| {
            let is_large = mesh.stream(|stream| stream.left() > LARGE).unwrap_or(false);
            let _turn = is_large.then(|| turn_of_large.lock());
            let mut session = whole.branch();
            if !super::files::admit(mesh, &mut session) {
                return (None, session.into_findings());
            }
            let bytes = super::write(mesh, true, &mut session);
            let bytes = bytes.map_err(|fault| session.diagnostics.push(unusable(mesh, &fault)));
            (bytes.ok(), session.into_findings())
        };
        let mut all_findings = Vec::new();
        in_parallel(&meshes, self.jobs, export, |place, (bytes, findings)| {
            all_findings.push((place, findings));
            let mesh = meshes[place];
            take(ExportedModel { mesh, path: paths[&mesh.id()].clone(), bytes });
        });
        all_findings.sort_by_key(|(place, _)| *place);
        whole.absorb(all_findings.into_iter().map(|(_, findings)| findings));
        let summary = whole.finish(TARGET, Vec::new(), None);
        let of_scripts =
            compiled.diagnostics().iter().filter(|fault| summary.is_affected_by(fault));
        of_scripts.chain(summary.diagnostics()).cloned().collect()
    }
}

/// Gives `take` the place and the result of each item. A thread waits while its last result has
/// not been taken, so few are in memory at once.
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
            let place = next.fetch_add(1, Ordering::Relaxed);
            Some((place, work(items.get(place)?)))
        })
    };
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(threads.min(items.len()));
        for sender in std::iter::repeat_n(sender, threads.min(items.len())) {
            let send_all = move || results().try_for_each(|result| sender.send(result).ok());
            // If threads cannot be had, the calling one does the work.
            let _ = thread::Builder::new().spawn_scoped(scope, send_all);
        }
        receiver.into_iter().chain(results()).for_each(|(place, result)| take(place, result));
    });
}

/// A second mesh with one path, in any letter case, gets a number: `ship.glb`, `ship-2.glb`.
fn paths_for(meshes: &[File<'_>]) -> Vec<PathBuf> {
    let mut uses = HashMap::<String, usize>::default();
    let path_for = |mesh: &File<'_>| {
        // A name in a zip or in a `resources.cfg` must not lead out of the folder.
        let names = stem_of(&mesh.entry.path).split(['/', '\\']);
        let names =
            names.map(|name| name.trim_end_matches(['.', ' '])).filter(|name| !name.is_empty());
        let is_forbidden = |letter: char| letter.is_control() || r#"<>:"|?*"#.contains(letter);
        let stem = Vec::from_iter(names.map(unlike_a_device)).join("/").replace(is_forbidden, "_");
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

//! Reports meshes and scenes that OGRE cannot load, and checks the names in those that it can.

use foldhash::HashSet;

use super::aliases::aliases_of;
use super::checker::Checker;
use super::files::resource_phrase;
use super::groups::{GroupBoundary, MaterialGroups};
use super::images::Images;
use super::repeats::Repeats;
use crate::Diagnostic;
use crate::base::diagnostic::{Draft, Quoted, code};
use crate::compiler::loader::{File, FileId};
use crate::compiler::model::ResourceKind;
use crate::compiler::translate::missing_definition;
use crate::formats::mesh;
use crate::names::{Node, Target, Use};

pub(super) fn check(checker: &mut Checker<'_>) {
    let names = checker.compiled.names();
    let mut meshes = Meshes {
        material_groups: MaterialGroups::new(checker),
        checker,
        faults: Repeats::with_most_labels(usize::MAX),
        images: Images::default(),
        skeletons: HashSet::default(),
        pending_skeletons: Vec::new(),
    };
    // Scenes go first, so that a mesh that a scene needs is reported as an error even if it is also
    // a missing level of detail, which is only a warning.
    names.scenes().for_each(|file| meshes.scene(file));
    names.meshes().for_each(|file| meshes.check(file));
    while let Some(skeleton) = meshes.pending_skeletons.pop() {
        names
            .uses_by(Node::File(ResourceKind::Skeleton, skeleton))
            .iter()
            .for_each(|used| meshes.file(used));
    }
    meshes.faults.report(&mut meshes.checker.sink);
    meshes.images.report(&mut meshes.checker.sink);
}

struct Meshes<'c, 'a> {
    checker: &'c mut Checker<'a>,
    material_groups: MaterialGroups<'a>,
    /// Keyed by the name that is missing, or that a group boundary hides.
    faults: Repeats<(ResourceKind, &'a str, Option<GroupBoundary<'a>>)>,
    images: Images,
    /// The skeletons that have been seen.
    skeletons: HashSet<FileId>,
    /// The skeletons whose links to other skeletons have not been followed yet.
    pending_skeletons: Vec<File<'a>>,
}

impl<'a> Meshes<'_, 'a> {
    fn scene(&mut self, file: File<'a>) {
        let names = self.checker.compiled.names();
        let read = names.in_file(ResourceKind::Scene, file);
        if !self.checker.is_allowed_missing(file.entry.file_name()) {
            self.checker.sink.extend(read.fault.iter().map(|fault| {
                let message = format!("OGRE cannot load this scene: {fault}");
                Diagnostic::new(code::UNUSABLE_SCENE, read.span.clone(), message)
                    .with_optional_help(fault.help())
            }));
            // This is only a warning, because many applications have their own loader, which may
            // not require the version.
            self.checker.sink.extend(read.unversioned.iter().map(|root| {
                let message = "OGRE's DotScene plug-in rejects a scene without a `formatVersion`";
                Diagnostic::new(code::UNUSABLE_SCENE.as_warning(), root.clone(), message)
                    .with_help("add `formatVersion=\"1.1\"`")
            }));
        }
        let most = self.most_faults();
        for used in names.uses_by(Node::File(ResourceKind::Scene, file)) {
            match used.kind.is_file() {
                _ if self.faults.len() > most => return,
                true => self.file(&used),
                false => self.definition(&used),
            }
        }
    }

    /// Returns the length of `faults` at which to stop checking the current file. The sink would
    /// drop any further diagnostics for that file, so there is no point in keeping them.
    fn most_faults(&self) -> usize {
        self.faults.len().saturating_add(self.checker.options.limits.diagnostics_per_file)
    }

    fn check(&mut self, file: File<'a>) {
        let (compiled, dialect) = (self.checker.compiled, self.checker.options.dialect);
        let read = compiled.names().in_file(ResourceKind::Mesh, file);
        if let Some(fault) = &read.fault
            && !self.checker.is_allowed_missing(file.entry.file_name())
        {
            let message = format!("{} cannot load this mesh: {fault}", dialect.engine());
            // The engine never opens the XML source of a mesh, so a fault there is only a warning.
            let code = code::UNUSABLE_MESH.error_if(!mesh::is_xml(&file.entry.path));
            let diagnostic = Diagnostic::new(code, read.span.clone(), message);
            self.checker.sink.push(diagnostic.with_optional_help(fault.help()));
        }
        let most = self.most_faults();
        for used in compiled.names().uses_by(Node::File(ResourceKind::Mesh, file)) {
            match used.alias {
                _ if self.faults.len() > most => return,
                None if used.kind == ResourceKind::Material => self.definition(&used),
                None => self.file(&used),
                Some([alias, _]) if self.checker.is_allowed_missing(alias) => {}
                Some([alias, _]) if !dialect.applies_mesh_aliases() => {
                    let (engine, alias) = (dialect.engine(), Quoted(alias));
                    let message =
                        format!("{engine} ignores a mesh's texture aliases, such as {alias}");
                    let diagnostic =
                        Diagnostic::new(code::UNMATCHED_ALIAS, used.span.clone(), message);
                    let help = "give the submesh a material of its own, with that image";
                    return self.checker.sink.push(diagnostic.with_help(help));
                }
                // Exporters write an alias for every image, so check only the aliases that match a
                // unit of the material.
                Some([alias, material]) => {
                    let material = compiled.material(material);
                    if material
                        .is_some_and(|material| aliases_of(material, dialect).contains(alias))
                    {
                        self.file(&used);
                    }
                }
            }
        }
    }

    fn definition(&mut self, used: &Use<'a>) {
        let (Use { kind, name, span, home, .. }, checker) = (*used, &mut *self.checker);
        if checker.is_allowed_missing(name) {
            return;
        }
        if checker.compiled.names().definition(kind, name).is_missing() {
            self.faults.add((kind, name, None), used, name, || {
                let draft = Draft::new(code::UNDEFINED_REFERENCE, span.clone());
                missing_definition(
                    draft,
                    &checker.compiled.registry,
                    (kind, name),
                    None,
                    &mut checker.suggestions,
                )
            });
        } else if kind == ResourceKind::Material
            && let Some(boundary) = self.material_groups.boundary(checker, home, name)
        {
            self.faults.add((kind, name, Some(boundary)), used, name, || {
                boundary.describe(&resource_phrase(kind, name), span)
            });
        }
    }

    fn file(&mut self, used: &Use<'a>) {
        let (Use { kind, name, span, home, .. }, checker) = (*used, &mut *self.checker);
        let names = checker.compiled.names();
        if checker.is_allowed_missing(name) {
            return;
        }
        let Some((_, Target::File(found))) = names.targets(used).pop() else {
            return self.faults.add((kind, name, None), used, name, || {
                // OGRE still draws a mesh whose skeleton or level of detail is missing.
                let is_in_scene = matches!(used.user, Node::File(ResourceKind::Scene, _));
                let code =
                    code::MISSING_FILE.error_if(kind == ResourceKind::Texture || is_in_scene);
                Diagnostic::new(
                    code,
                    span.clone(),
                    format!("cannot find {}", resource_phrase(kind, name)),
                )
                .with_advice(checker.advice.on_missing(kind, name))
            });
        };
        if let Some(warning) = found.portability(name, span) {
            checker.sink.push_distinct(warning);
        }
        if let Some(boundary) = checker.boundary_hiding(home, found.file) {
            self.faults.add((kind, name, Some(boundary)), used, name, || {
                boundary.describe(&resource_phrase(kind, name), span)
            });
        }
        if kind == ResourceKind::Texture {
            self.images.check(checker, found.file, used);
        } else if kind == ResourceKind::Skeleton && !found.file.is_included() {
            self.pending_skeletons
                .extend(self.skeletons.insert(found.file.id()).then_some(found.file));
            if let Some(fault) = &names.in_file(kind, found.file).fault {
                self.faults.add((kind, name, None), used, name, || {
                    let message =
                        format!("OGRE cannot load {}: {fault}", resource_phrase(kind, name));
                    let code = code::UNUSABLE_MESH.error_if(!mesh::is_xml(&found.file.entry.path));
                    Diagnostic::new(code, span.clone(), message).with_optional_help(fault.help())
                });
            }
        }
    }
}

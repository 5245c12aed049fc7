//! Meshes and scenes that OGRE cannot load, and the names in the others.

use foldhash::HashSet;

use super::aliases::aliases_of;
use super::checker::Checker;
use super::files::the;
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
        linking: Vec::new(),
    };
    // A mesh that a scene lacks is an error, even if it is also a missing level of detail.
    names.scenes().for_each(|file| meshes.scene(file));
    names.meshes().for_each(|file| meshes.check(file));
    while let Some(skeleton) = meshes.linking.pop() {
        names
            .uses_by(Node::File(ResourceKind::Skeleton, skeleton))
            .iter()
            .for_each(|it| meshes.file(it));
    }
    meshes.faults.report(&mut meshes.checker.sink);
    meshes.images.report(&mut meshes.checker.sink);
}

struct Meshes<'c, 'a> {
    checker: &'c mut Checker<'a>,
    material_groups: MaterialGroups<'a>,
    /// By the name that is missing, or that another group hides.
    faults: Repeats<(ResourceKind, &'a str, Option<GroupBoundary<'a>>)>,
    images: Images,
    /// The skeletons that have been met, and those whose links are still to be followed.
    skeletons: HashSet<FileId>,
    linking: Vec<File<'a>>,
}

impl<'a> Meshes<'_, 'a> {
    fn scene(&mut self, file: File<'a>) {
        let names = self.checker.compiled.names();
        let read = names.in_file(ResourceKind::Scene, file);
        if !self.checker.is_excused(file.entry.file_name()) {
            self.checker.sink.extend(read.fault.iter().map(|fault| {
                let message = format!("OGRE cannot load this scene: {fault}");
                Diagnostic::new(code::UNUSABLE_SCENE, read.span.clone(), message)
                    .with_optional_help(fault.help())
            }));
            // Many applications have a loader of their own, which may not ask for it.
            self.checker.sink.extend(read.unversioned.iter().map(|root| {
                let message = "OGRE's DotScene plug-in refuses a scene without a `formatVersion`";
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

    /// The sink would drop the rest of one file's, and a name that is dropped need not be kept.
    fn most_faults(&self) -> usize {
        self.faults.len().saturating_add(self.checker.options.limits.diagnostics_per_file)
    }

    fn check(&mut self, file: File<'a>) {
        let (compiled, dialect) = (self.checker.compiled, self.checker.options.dialect);
        let read = compiled.names().in_file(ResourceKind::Mesh, file);
        if let Some(fault) = &read.fault
            && !self.checker.is_excused(file.entry.file_name())
        {
            let message = format!("{} cannot load this mesh: {fault}", dialect.engine());
            // The engine never opens a mesh's source.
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
                Some([alias, _]) if self.checker.is_excused(alias) => {}
                Some([alias, _]) if !dialect.applies_mesh_aliases() => {
                    let (engine, alias) = (dialect.engine(), Quoted(alias));
                    let message =
                        format!("{engine} ignores a mesh's texture aliases, such as {alias}");
                    let diagnostic =
                        Diagnostic::new(code::UNMATCHED_ALIAS, used.span.clone(), message);
                    let help = "give the submesh a material of its own, with that image";
                    return self.checker.sink.push(diagnostic.with_help(help));
                }
                // Exporters write an alias for each image whether or not the material has its unit.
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
        if checker.is_excused(name) {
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
                boundary.describe(&the(kind, name), span)
            });
        }
    }

    fn file(&mut self, used: &Use<'a>) {
        let (Use { kind, name, span, home, .. }, checker) = (*used, &mut *self.checker);
        let names = checker.compiled.names();
        if checker.is_excused(name) {
            return;
        }
        let Some((_, Target::File(found))) = names.targets(used).pop() else {
            return self.faults.add((kind, name, None), used, name, || {
                // Without a skeleton or a level of detail, OGRE still draws the mesh.
                let is_in_scene = matches!(used.user, Node::File(ResourceKind::Scene, _));
                let code =
                    code::MISSING_FILE.error_if(kind == ResourceKind::Texture || is_in_scene);
                Diagnostic::new(code, span.clone(), format!("cannot find {}", the(kind, name)))
                    .advising(checker.advice.on_missing(kind, name))
            });
        };
        if let Some(doubt) = found.portability(name, span) {
            checker.sink.push_distinct(doubt);
        }
        if let Some(boundary) = checker.boundary_before_file(home, found.file) {
            self.faults.add((kind, name, Some(boundary)), used, name, || {
                boundary.describe(&the(kind, name), span)
            });
        }
        if kind == ResourceKind::Texture {
            self.images.check(checker, found.file, used);
        } else if kind == ResourceKind::Skeleton && !found.file.is_included() {
            self.linking.extend(self.skeletons.insert(found.file.id()).then_some(found.file));
            if let Some(fault) = &names.in_file(kind, found.file).fault {
                self.faults.add((kind, name, None), used, name, || {
                    let message = format!("OGRE cannot load {}: {fault}", the(kind, name));
                    let code = code::UNUSABLE_MESH.error_if(!mesh::is_xml(&found.file.entry.path));
                    Diagnostic::new(code, span.clone(), message).with_optional_help(fault.help())
                });
            }
        }
    }
}

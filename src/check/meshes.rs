//! Meshes that OGRE cannot load, and the names in the others.

use foldhash::HashSet;

use super::aliases::aliases_of;
use super::checker::Checker;
use super::files::the;
use super::groups::{MaterialGroups, Wall};
use super::images::Images;
use super::repeats::Repeats;
use crate::base::diagnostic::{Draft, Quoted, code};
use crate::compiler::loader::File;
use crate::compiler::model::ResourceKind;
use crate::compiler::translate::missing_definition;
use crate::formats::StandIn;
use crate::formats::mesh::{self, Mesh};
use crate::{Diagnostic, Span};

pub(super) fn check(checker: &mut Checker<'_>) {
    let compiled = checker.compiled;
    let mut meshes = Meshes {
        material_groups: MaterialGroups::new(checker),
        checker,
        faults: Repeats::with_most_labels(usize::MAX),
        images: Images::default(),
    };
    for file in compiled.meshes() {
        meshes.check(file);
    }
    meshes.faults.report(&mut meshes.checker.sink);
    meshes.images.report(&mut meshes.checker.sink);
}

struct Meshes<'c, 'a> {
    checker: &'c mut Checker<'a>,
    material_groups: MaterialGroups<'a>,
    /// By the name that is missing, or that another group hides.
    faults: Repeats<(ResourceKind, String, Option<Wall<'a>>)>,
    images: Images,
}

impl<'a> Meshes<'_, 'a> {
    fn check(&mut self, file: File<'a>) {
        let span = file.span();
        let mesh = match mesh::read(file) {
            Ok(mesh) => mesh,
            Err(_) if self.checker.is_excused(file.entry.file_name()) => return,
            Err(fault) => {
                let engine = self.checker.options.dialect.engine();
                let message = format!("{engine} cannot load this mesh: {fault}");
                let diagnostic = Diagnostic::new(code::UNUSABLE_MESH, span, message);
                return self.checker.sink.push(diagnostic.with_optional_help(fault.help()));
            }
        };
        let mut seen = HashSet::default();
        let materials = mesh.materials.iter().filter(|name| seen.insert(*name));
        // The sink would drop the rest, and a name that is dropped need not be kept.
        let mut room = self.checker.options.limits.diagnostics_per_file.saturating_add(1);
        for name in materials {
            let known = self.faults.len();
            self.material(name, file, &span, room > 0);
            room -= self.faults.len() - known;
        }
        if let Some(name) = &mesh.skeleton {
            self.file(ResourceKind::Skeleton, name, file, &span);
        }
        for name in mesh.lod_meshes.iter().take(room) {
            self.file(ResourceKind::Mesh, name, file, &span);
        }
        self.aliases(&mesh, file, &span, room);
    }

    fn material(&mut self, name: &str, mesh: File<'_>, span: &Span, has_room: bool) {
        let (kind, checker) = (ResourceKind::Material, &mut *self.checker);
        let registry = &checker.compiled.registry;
        if !has_room || name.is_empty() || checker.is_excused(name) {
            return;
        }
        if !registry.has(kind, name) {
            self.faults.add((kind, name.to_owned(), None), span, || {
                let draft = Draft::new(code::UNDEFINED_REFERENCE.as_warning(), span.clone());
                missing_definition(draft, registry, kind, name, &mut checker.suggestions)
            });
        } else if let Some(wall) = self.material_groups.wall(checker, mesh.entry.home, name) {
            let describe = || wall.describe(&the(kind, name), span);
            self.faults.add((kind, name.to_owned(), Some(wall)), span, describe);
        }
    }

    fn file(&mut self, kind: ResourceKind, name: &str, mesh: File<'_>, span: &Span) {
        let checker = &mut *self.checker;
        if name.is_empty() || checker.is_excused(name) {
            return;
        }
        let Some(found) = checker.compiled.find_for_mesh(name, mesh) else {
            return self.faults.add((kind, name.to_owned(), None), span, || {
                let message = format!("cannot find {}", the(kind, name));
                Diagnostic::new(code::MISSING_FILE.as_warning(), span.clone(), message)
                    .advising(checker.advice.on_missing(kind, name))
            });
        };
        if let Some(doubt) = found.portability(name, span) {
            checker.sink.push_distinct(doubt);
        }
        if let Some(wall) = checker.wall_before_file(mesh.entry.home, found.file) {
            let describe = || wall.describe(&the(kind, name), span);
            self.faults.add((kind, name.to_owned(), Some(wall)), span, describe);
        }
        if kind == ResourceKind::Texture {
            self.images.check(checker, found.file, span);
        } else if kind == ResourceKind::Skeleton
            && !found.file.is_included()
            && let Ok(Ok(start)) = found.file.stream(|stream| stream.up_to(64))
            && let Some(stand_in) = StandIn::of(&start)
        {
            self.faults.add((kind, name.to_owned(), None), span, || {
                let message = format!("OGRE cannot load {}: {stand_in}", the(kind, name));
                Diagnostic::new(code::UNUSABLE_MESH, span.clone(), message)
                    .with_help(stand_in.help())
            });
        }
    }

    fn aliases(&mut self, mesh: &Mesh, file: File<'_>, span: &Span, room: usize) {
        let (compiled, dialect) = (self.checker.compiled, self.checker.options.dialect);
        for alias in mesh.aliases.iter().take(room) {
            if self.checker.is_excused(&alias.alias) {
                continue;
            }
            let name = Quoted(&alias.alias);
            if !dialect.applies_mesh_aliases() {
                let message = format!(
                    "{} ignores a mesh's texture aliases, such as {name}",
                    dialect.engine()
                );
                let diagnostic = Diagnostic::new(code::UNMATCHED_ALIAS, span.clone(), message);
                let help = "give the submesh a material of its own, with that image";
                return self.checker.sink.push(diagnostic.with_help(help));
            }
            // Exporters write an alias for each image whether or not the material has its unit.
            let material = compiled.material(&mesh.materials[alias.submesh]);
            if material.is_some_and(|it| aliases_of(it, dialect).contains(&alias.alias)) {
                self.file(ResourceKind::Texture, &alias.texture, file, span);
            }
        }
    }
}

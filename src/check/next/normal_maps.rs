//! Reports normal maps on submeshes that have no texture coordinates, and so cannot have tangents.

use foldhash::HashSet;

use crate::Diagnostic;
use crate::base::diagnostic::{Quoted, code};
use crate::check::checker::Checker;
use crate::compiler::model::ResourceKind;

pub(super) fn check(checker: &mut Checker<'_>) {
    let compiled = checker.compiled;
    if !compiled.dialect.has_datablocks() {
        return;
    }
    let names = compiled.names();
    for file in names.meshes() {
        let (mesh, mut seen) = (names.in_file(ResourceKind::Mesh, file), HashSet::default());
        for name in mesh.without_coordinates.iter().filter(|name| seen.insert(*name)) {
            let pbs = compiled.datablock(name).and_then(|datablock| datablock.pbs());
            let Some(image) = pbs.and_then(|pbs| pbs.any_normal_map()) else { continue };
            if checker.is_allowed_missing(file.entry.file_name()) {
                break;
            }
            let (mesh_name, name) = (Quoted(file.entry.file_name()), Quoted(name));
            let message = format!(
                "{mesh_name} has no texture coordinates for the normal map of {name}, so Ogre-Next \
                 rejects that datablock"
            );
            let mut error = Diagnostic::new(code::MISSING_COORDINATES, mesh.span.clone(), message)
                .with_help("export the mesh with UVs and tangents, or remove the normal map");
            image.span.iter().for_each(|span| error.relate(span.clone(), "the normal map"));
            checker.sink.push_distinct(error);
        }
    }
}

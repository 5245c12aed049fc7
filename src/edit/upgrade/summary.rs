//! A one-screen summary of the work that remains before an upgraded project runs on OGRE 14.

use std::collections::BTreeMap;

use crate::base::diagnostic::{code, count, listed};
use crate::base::sorting::IndirectSort;
use crate::check::Porting;
use crate::compiler::model::ResourceKind;
use crate::project::Project;
use crate::{Compilation, Diagnostic};

/// The maximum number of Cg files to list. This and the next limit keep each kind of work to a few
/// lines.
const MAX_FILES_SHOWN: usize = 6;
const MAX_NAMES_SHOWN: usize = 3;

fn count_with_examples<T: AsRef<str>>(names: &[T], noun: &str) -> String {
    format!(
        "{} ({})",
        count(names.len(), noun),
        listed(names.iter().map(T::as_ref), MAX_NAMES_SHOWN)
    )
}

/// Returns the summary, with a line for each kind of work. `left` holds the upgrade's diagnostics.
pub(super) fn lines(project: &Project, upgraded: &Compilation, left: &[Diagnostic]) -> Vec<String> {
    let mut lines = of_diagnostics(left);
    lines.extend(of_materials(Porting::of(&project.compiler, upgraded)));
    lines.extend(of_files(project, upgraded, left));
    lines
}

fn of_diagnostics(left: &[Diagnostic]) -> Vec<String> {
    let with =
        |code: code::Code| left.iter().filter(|diagnostic| diagnostic.code() == code.name).count();
    let kinds = [
        (
            left.iter().filter(|diagnostic| diagnostic.is_error()).count(),
            "error",
            "that only OGRE 14 reports",
        ),
        (with(code::DEPRECATED), "deprecated line", "that OGRE 14 still accepts"),
        (with(code::CHANGED_RESULT), "difference", "from the result in OGRE 1.10"),
    ];
    let found = kinds.into_iter().filter(|&(number, ..)| number > 0);
    found.map(|(number, noun, rest)| format!("{} {rest}: see above", count(number, noun))).collect()
}

fn of_materials(Porting { needing_cg, falling_back, fixed_function }: Porting<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    let mut files = Vec::from_iter(needing_cg);
    files.indirect_sort_by_key(|(_, materials)| std::cmp::Reverse(materials.len()));
    if !files.is_empty() {
        let files = count(files.len(), "Cg file");
        lines.push(format!(
            "{files} to port, unless you load the Cg plug-in, which NVIDIA no longer maintains:"
        ));
    }
    lines.extend(files.iter().take(MAX_FILES_SHOWN).map(
        |(file, materials)| match &materials[..] {
            [] => format!("  {file}: no material is blank without it"),
            _ => format!("  {file} is needed by {}", count_with_examples(materials, "material")),
        },
    ));
    lines.extend(
        (files.len() > MAX_FILES_SHOWN)
            .then(|| format!("  and {} more", files.len() - MAX_FILES_SHOWN)),
    );
    if !falling_back.is_empty() {
        let materials = count_with_examples(&falling_back, "material");
        lines.push(format!("{materials} will silently fall back to a simpler technique"));
    }
    if fixed_function > 0 {
        lines.push(format!(
            "{} without shaders: load the shader system (RTSS), because only gl and d3d9 have a \
             fixed-function pipeline",
            count(fixed_function, "material")
        ));
    }
    lines
}

fn of_files(project: &Project, upgraded: &Compilation, left: &[Diagnostic]) -> Vec<String> {
    let names = upgraded.names();
    let in_zips =
        project.files.scripts().filter(|script| script.entry.in_zip && !script.is_included());
    let mut by_zip = BTreeMap::<_, usize>::new();
    for path in in_zips.filter_map(|script| script.path()) {
        let zip = path.ancestors().find(|ancestor| ancestor.is_file()).unwrap_or(&path);
        *by_zip.entry(zip.to_string_lossy().into_owned()).or_default() += 1;
    }
    // A zip appears in the diagnostics only if one of its scripts needed an edit.
    by_zip.retain(|zip, _| left.iter().any(|diagnostic| diagnostic.span().source().name() == zip));
    let meshes =
        names.meshes().filter(|&mesh| names.in_file(ResourceKind::Mesh, mesh).flaws.is_old);
    let meshes = Vec::from_iter(meshes.map(|mesh| mesh.entry.file_name()));

    let mut lines = Vec::new();
    if !by_zip.is_empty() {
        let scripts = count(by_zip.values().sum(), "script");
        let zips = count_with_examples(&Vec::from_iter(by_zip.keys()), "zip");
        lines.push(format!(
            "{scripts} in {zips}: unpack them, and upgrade again with the option `dialect 1.10`"
        ));
    }
    if !meshes.is_empty() {
        let meshes = count_with_examples(&meshes, "mesh file");
        lines.push(format!("{meshes} in an old format: convert them with OgreMeshUpgrader"));
    }
    lines
}

//! Reports flaws in meshes that OGRE nevertheless loads.

use super::checker::Checker;
use crate::Diagnostic;
use crate::base::diagnostic::{code, count};
use crate::compiler::loader::File;
use crate::compiler::model::ResourceKind;
use crate::names::{Node, Target};

pub(super) fn check(checker: &mut Checker<'_>) {
    let (names, mut old) = (checker.compiled.names(), Vec::new());
    for file in names.meshes() {
        if checker.is_allowed_missing(file.entry.file_name()) {
            continue;
        }
        let read = names.in_file(ResourceKind::Mesh, file);
        let flaw = |message: String| Diagnostic::new(code::FLAWED_MESH, read.span.clone(), message);
        old.extend(read.flaws.is_old.then_some((&read.span, file.entry.file_name())));
        if read.flaws.stops_early {
            let message = "OGRE stops reading this mesh at a chunk of an unknown type, so its \
                bounds and everything else after that chunk are not loaded";
            checker.sink.push_distinct(flaw(message.to_owned()).with_help("export it again"));
        }
        let weights = read.flaws.weights;
        let faults = [
            (weights.with_none, "no bone weights, which its animations move to the wrong places"),
            (
                weights.with_too_many,
                "more than four bone weights, of which OGRE drops the smallest",
            ),
        ];
        let faults = faults.iter().filter(|(number, _)| *number > 0).map(|(number, what)| {
            format!("{number} {} with {what}", if *number == 1 { "vertex" } else { "vertices" })
        });
        let faults = Vec::from_iter(faults);
        if !faults.is_empty() && is_animated(checker, file) {
            let fault = flaw(format!("this mesh has {}", faults.join(", and ")));
            let help = "give each vertex one to four bone weights, and export the mesh again";
            checker.sink.push_distinct(fault.with_help(help));
        }
    }
    let Some(&(first, _)) = old.first() else { return };
    let which = match old.len() - 1 {
        0 => "this mesh is".to_owned(),
        others => format!("this mesh and {} are", count(others, "other")),
    };
    let message = format!(
        "{which} in an old format, which causes a warning each time OGRE loads such a mesh"
    );
    let mut fault = Diagnostic::new(code::DEPRECATED, first.clone(), message)
        .with_help("convert each with OgreMeshUpgrader");
    for (index, (span, name)) in old.into_iter().enumerate() {
        fault.add_user(span.clone(), name);
        if index > 0 {
            fault.relate(span.clone(), "also in an old format");
        }
    }
    checker.sink.push_distinct(fault);
}

/// Returns whether the mesh has a skeleton that loads. OGRE ignores the bone weights otherwise.
fn is_animated<'a>(checker: &Checker<'a>, mesh: File<'a>) -> bool {
    let (names, kind) = (checker.compiled.names(), ResourceKind::Skeleton);
    let uses = names.uses_by(Node::File(ResourceKind::Mesh, mesh));
    let mut targets =
        uses.iter().filter(|used| used.kind == kind).flat_map(|used| names.targets(used));
    targets.any(|(_, target)| {
        matches!(target, Target::File(found) if names.in_file(kind, found.file).fault.is_none())
    })
}

//! Renames a definition, a variable or an image wherever it is named.

mod error;
mod judge;
mod kind;
mod leftovers;
mod pattern;

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

pub use error::RenameError;
pub use kind::NameKind;

use super::project::Project;
use super::proof::prove;
use super::revision::Revision;
use super::trial::Proposal;
use crate::base::diagnostic::suggest;
use crate::compiler::model::ResourceKind;
use crate::formats::mesh;
use crate::names::{Index, Kind, Occurrence, Place, Role};
use crate::{Compilation, Compiler, Diagnostic};
use error::Reason;
use judge::{Judge, Names};
use pattern::Pattern;

const TEXTURE: Kind = Kind::Resource(ResourceKind::Texture);

impl Compiler {
    /// Changes a name where it is defined and wherever it is used: in bases, imports, references,
    /// the values of variables, and meshes. A `*` in `new` stands for what the one in `old`
    /// matched.
    ///
    /// ```
    /// let script = "material Old { }\nmaterial Heir : Old { }";
    /// let files = ogre_script::loader::Memory::from_iter([("a.material", script)]);
    /// let compiler = ogre_script::Compiler::builder().loader(files).build();
    /// let revision = compiler.rename("material".parse()?, "Old", "New")?;
    /// assert_eq!(revision.files()[0].after(), b"material New { }\nmaterial Heir : New { }");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If nothing has either name, if the new one is taken, or if more than names would change.
    /// An image that cannot be renamed is only reported, and the others still are renamed.
    pub fn rename(&self, kind: NameKind, old: &str, new: &str) -> Result<Revision, RenameError> {
        let plain = |name| match kind.0 {
            Kind::Variable => str::strip_prefix(name, '$').unwrap_or(name),
            _ => name,
        };
        rename(self, kind.0, plain(old), plain(new)).map_err(RenameError)
    }
}

fn rename(compiler: &Compiler, kind: Kind, old: &str, new: &str) -> Result<Revision, Reason> {
    let pattern = Pattern::new(old, new).ok_or(Reason::SpareStar)?;
    let dialect = compiler.dialect();
    let mut project = Project::new(compiler, &compiler.files());
    let before = project.compiler_for(dialect).compile();
    let index = Index::new(&project.compiler_for(dialect).resolve(), &before);
    let definitions = index.of_kind(kind).filter(|it| it.role == Role::Definition);
    let written: HashSet<&str> = definitions.map(|it| it.name.as_str()).collect();
    let mut names = new_names(&index, kind, &pattern, &written);
    if names.is_empty() {
        let mut references = before.definitions().iter().flat_map(|it| it.references());
        if kind == TEXTURE
            && references.any(|it| Kind::Resource(it.kind()) == kind && it.name() == old)
        {
            return (old == new)
                .then(|| project.finish(Vec::new()))
                .ok_or(Reason::Derived(old.into()));
        }
        // A run that was made already is no mistake.
        let is_done = index.of_kind(kind).any(|it| pattern.is_new(&it.name));
        if is_done {
            return Ok(project.finish(Vec::new()));
        }
        let meant = suggest::nearest(old, index.of_kind(kind).map(|it| it.name.as_str()));
        let advice = meant.map(|it| format!("; {}", suggest::question(it))).unwrap_or_default();
        return Err(Reason::Unknown(kind, old.into(), advice));
    }
    check_names(kind, &names, &index, &before, compiler)?;

    let uses: Vec<_> = index.of_kind(kind).filter(|it| names.contains_key(&it.name)).collect();
    let (own, others): (Vec<_>, Vec<_>) =
        uses.into_iter().partition(|it| project.own_file(it.span()).is_some());
    if let Some(other) = others.first().filter(|_| kind != TEXTURE) {
        return Err(Reason::OutOfReach(
            other.name.to_string(),
            other.span().source().name().into(),
        ));
    }
    let judge = Judge { before: &before, kind, names: &names, written: &written };
    let proposals = proposals(&own, &names, kind);
    let mut counts: HashMap<_, _> =
        proposals.iter().map(|it| (it.subject.place(), it.edits.len())).collect();
    let verdict = prove(&mut project, dialect, proposals, &|it| judge.objections(it));
    if let Some(refusal) = verdict.refused.first().filter(|_| kind != TEXTURE) {
        return Err(Reason::Refused(format!("{}: {}", refusal.span(), refusal.message())));
    }
    let refused: HashSet<_> = verdict.refused.iter().map(|it| it.span().place()).collect();
    counts.retain(|place, _| !refused.contains(place));
    project.edits_made = counts.values().sum();
    // An image that keeps its name in the scripts must keep it in the meshes.
    for occurrence in own.iter().filter(|it| refused.contains(&it.span().place())) {
        names.remove(&occurrence.name);
    }
    let renamed = Vec::from_iter(own.into_iter().filter(|it| names.contains_key(&it.name)));
    rename_in_meshes(&mut project, &before, &renamed, &names, kind)?;

    let mut diagnostics: Vec<_> = verdict.refused.into_iter().map(Diagnostic::into_error).collect();
    if let Kind::Resource(kind) = kind {
        diagnostics.extend(leftovers::mentions(before.catalogue(), &names, kind));
    }
    if kind == TEXTURE {
        let after = project.compiler_for(dialect).compile();
        diagnostics.extend(leftovers::images(&before, &after, &pattern));
    } else if kind == Kind::Resource(ResourceKind::Material) {
        diagnostics.extend(index.unread_meshes.iter().cloned());
    }
    Ok(project.finish(diagnostics))
}

/// A definition that the project only uses, such as one of OGRE's own, is not its to rename.
fn new_names(index: &Index, kind: Kind, pattern: &Pattern<'_>, written: &HashSet<&str>) -> Names {
    let has_owner = |it: &&Occurrence| kind == TEXTURE || written.contains(it.name.as_str());
    let own = index.of_kind(kind).filter(has_owner);
    own.filter_map(|it| Some((it.name.clone(), pattern.apply(&it.name)?))).collect()
}

fn check_names(
    kind: Kind,
    names: &Names,
    index: &Index,
    before: &Compilation,
    compiler: &Compiler,
) -> Result<(), Reason> {
    let has_name = |it: &&Occurrence| kind == Kind::Variable || it.role == Role::Definition;
    let mut taken: HashSet<&str> =
        index.of_kind(kind).filter(has_name).map(|it| &*it.name).collect();
    if kind == Kind::Variable {
        taken.extend(compiler.preset_names().map(|name| name.trim_start_matches('$')));
    }
    let bases: HashSet<_> =
        index.of_kind(kind).filter(|it| it.role == Role::Base).map(|it| &it.name).collect();
    for (old, new) in names {
        let is_one_word = crate::compiler::syntax::quoted(new) == *new;
        if !is_one_word && bases.contains(old) {
            return Err(Reason::QuotedBase(old.to_string()));
        }
        if new.is_empty()
            || new.contains(char::is_control)
            || (kind == Kind::Variable && !is_one_word)
        {
            return Err(Reason::Invalid(kind, new.clone()));
        }
        let is_defined = matches!(kind, Kind::Resource(kind) if before.registry.has(kind, new));
        if kind != TEXTURE && (is_defined || !taken.insert(new)) {
            return Err(Reason::Taken(kind, new.clone()));
        }
    }
    Ok(())
}

/// Each image stands by itself. Definitions and variables are renamed all together or not at all.
fn proposals(uses: &[&Occurrence], names: &Names, kind: Kind) -> Vec<Proposal> {
    let (mut groups, mut seen) = (BTreeMap::<&str, Proposal>::new(), HashSet::default());
    for occurrence in uses {
        if let Place::Script(word) = &occurrence.place
            && seen.insert(word.span.place())
        {
            let group = groups.entry(if kind == TEXTURE { &occurrence.name } else { "" });
            let proposal = group.or_insert_with(|| Proposal::new(word.span.clone(), []));
            proposal.edits.push(word.respelt(&names[&occurrence.name]));
        }
    }
    groups.into_values().collect()
}

fn rename_in_meshes(
    project: &mut Project<'_>,
    before: &Compilation,
    uses: &[&Occurrence],
    names: &Names,
    kind: Kind,
) -> Result<(), Reason> {
    let in_meshes = uses.iter().filter(|it| matches!(it.place, Place::Mesh(_)));
    let labels: HashSet<_> = in_meshes.map(|it| it.span().source().label()).collect();
    let kind = if kind == TEXTURE { mesh::Named::Texture } else { mesh::Named::Material };
    for file in before.meshes().filter(|file| labels.contains(&file.label())) {
        let refuse = |reason: String| Reason::Mesh(file.name().into(), reason);
        let old = file.read().map_err(|error| refuse(error.to_string()))?;
        let new = mesh::rename(file, kind, &|name| names.get(name).cloned()).map_err(refuse)?;
        project.replace(&file.label(), &old, new.into());
        project.edits_made += 1;
    }
    Ok(())
}

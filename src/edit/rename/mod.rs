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

use super::draft::Draft;
use super::outside::{Outside, named_in};
use super::plan::Plan;
use super::proof::prove;
use super::trial::Proposal;
use crate::base::diagnostic::suggest;
use crate::base::text::split_path;
use crate::compiler::model::ResourceKind;
use crate::formats::mesh;
use crate::names::{Index, Kind, Occurrence, Place, Role};
use crate::project::Project;
use crate::{Compilation, Compiler, Diagnostic, Encoding, Span};
use error::Reason;
use judge::{Judge, NewNames};
use pattern::Pattern;

const TEXTURE: Kind = Kind::Resource(ResourceKind::Texture);

impl Compiler {
    /// Changes a name where it is defined and wherever it is used: in bases, imports, references,
    /// the values of variables, meshes and scenes. A `*` in `new` stands for the text that the
    /// corresponding `*` in `old` matched.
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
    /// Returns an error if neither name exists, if the new name is taken, if a file that may use
    /// the name cannot be read or changed, or if anything other than names would change.
    ///
    /// An image that cannot be renamed is only reported in the diagnostics. The other images are
    /// still renamed.
    pub fn rename(&self, kind: NameKind, old: &str, new: &str) -> Result<Plan, RenameError> {
        Project::of(self).rename(kind, old, new)
    }
}

impl Project {
    /// Like [`Compiler::rename`].
    ///
    /// # Errors
    ///
    /// Fails in the same cases, and also if the name of the definition or variable appears in a
    /// file that is not selected.
    pub fn rename(&self, kind: NameKind, old: &str, new: &str) -> Result<Plan, RenameError> {
        let plain = |name| match kind.0 {
            Kind::Variable => str::strip_prefix(name, '$').unwrap_or(name),
            _ => name,
        };
        rename(self, kind.0, plain(old), plain(new)).map_err(RenameError)
    }
}

fn rename(project: &Project, kind: Kind, old: &str, new: &str) -> Result<Plan, Reason> {
    let pattern = Pattern::new(old, new).ok_or(Reason::SpareStar)?;
    let (mut draft, dialect) = (Draft::new(project), project.compiler.dialect());
    let before = draft.compiler_for(dialect).compile_unfiltered();
    let index = Index::new(before.names(), &draft.compiler_for(dialect).resolve_unfiltered());
    let definitions = index.of_kind(kind).filter(|occurrence| occurrence.role == Role::Definition);
    let written: HashSet<&str> = definitions.map(|definition| definition.name.as_str()).collect();
    let mut names = new_names(&index, kind, &pattern, &written);
    let outside = search_outside(project, &before, kind, &names)?;
    if names.is_empty() {
        require_already_renamed(&before, &index, kind, &pattern, [old, new])?;
        return Ok(draft.finish(before.sources(), Vec::new()));
    }
    check_names(kind, &names, &index, &before, &project.compiler)?;

    let uses = index.of_kind(kind).filter(|occurrence| names.contains_key(&occurrence.name));
    let (own, others): (Vec<_>, Vec<_>) =
        uses.partition(|used| draft.own_file(used.span()).is_some());
    let mut left = Vec::new();
    if kind == TEXTURE {
        // Image files are not moved, so a file that keeps using the old name still works.
        left = leftovers::take_out_missing_images(project, &before, &mut names);
    } else if let Some(other) = others.first() {
        let reason = draft.role_at(other.span()).reason().unwrap_or_default();
        return Err(Reason::Refused(named_in(&other.name, other.span(), reason)));
    } else {
        rename_in_meshes(&mut draft, &before, &own, &names, kind)?;
    }
    let own =
        Vec::from_iter(own.into_iter().filter(|occurrence| names.contains_key(&occurrence.name)));
    let judge = Judge { before: &before, kind, names: &names, written: &written };
    let proposals = proposals(&own, &names, kind);
    let mut counts: HashMap<_, _> =
        proposals.iter().map(|proposal| (proposal.subject.place(), proposal.edits.len())).collect();
    let in_meshes = draft.edits_made;
    let verdict = prove(&mut draft, dialect, proposals, Compiler::compile_unfiltered, &|attempt| {
        judge.objections(attempt)
    });
    if let Some(refusal) = verdict.refused.first().filter(|_| kind != TEXTURE) {
        return Err(Reason::Refused(format!("{}: {}", refusal.span(), refusal.message())));
    }
    let refused: HashSet<_> =
        verdict.refused.iter().map(|refusal| refusal.span().place()).collect();
    counts.retain(|place, _| !refused.contains(place));
    draft.edits_made = in_meshes + counts.values().sum::<usize>();
    left.extend(verdict.refused.into_iter().map(Diagnostic::into_error));
    if kind == TEXTURE {
        // An image that keeps its name in the scripts must keep it in the meshes.
        for occurrence in
            own.iter().filter(|occurrence| refused.contains(&occurrence.span().place()))
        {
            names.remove(&occurrence.name);
        }
        rename_in_meshes(&mut draft, &before, &own, &names, kind)?;
        let after = draft.compiler_for(dialect).compile_unfiltered();
        left.extend(leftovers::merged_images(&before, &after));
        left.extend(leftovers::images(&before, &after, &pattern, &names));
    }
    left.extend(leftovers::mentions(outside, &index, &names, kind));
    Ok(draft.finish(before.sources(), left))
}

/// Returns the occurrences of the old names in files that are not compiled. Fails if such a file
/// needs one of the names, or if any file cannot be read.
fn search_outside(
    project: &Project,
    before: &Compilation,
    kind: Kind,
    names: &NewNames,
) -> Result<Vec<(String, Span)>, Reason> {
    let sign = if kind == Kind::Variable { "$" } else { "" };
    let words = Vec::from_iter(names.keys().map(|name| format!("{sign}{name}")));
    let words = Vec::from_iter(words.iter().map(String::as_str));
    let mut outside = match kind {
        Kind::Variable => Outside::in_heirs(project, before, &words),
        _ => Outside::search(project, before, &words, Some(kind)),
    };
    if kind == TEXTURE {
        outside.mentions.extend(outside.uses.drain(..).map(|(name, span, _)| (name, span)));
    }
    match outside.obstacle() {
        Some(obstacle) => Err(Reason::Refused(obstacle)),
        None => Ok(outside.mentions.into_iter().map(|(name, span)| (name.into(), span)).collect()),
    }
}

/// Handles the case in which there is nothing to rename. Succeeds if the rename has already been
/// done, and fails otherwise.
fn require_already_renamed(
    before: &Compilation,
    index: &Index,
    kind: Kind,
    pattern: &Pattern<'_>,
    [old, new]: [&str; 2],
) -> Result<(), Reason> {
    if kind == TEXTURE
        && before.names().uses().any(|used| Kind::Resource(used.kind) == kind && used.name == old)
    {
        return if old == new { Ok(()) } else { Err(Reason::Derived(old.into())) };
    }
    // A pattern that has only stars matches every name, so a match would prove nothing.
    if new.contains(|character| character != '*')
        && index.of_kind(kind).any(|occurrence| pattern.is_new(&occurrence.name))
    {
        return Ok(());
    }
    let known = || index.of_kind(kind).map(|occurrence| occurrence.name.as_str());
    // People give an image's path on disk, although scripts use only its file name.
    let without_folder = known().find(|&name| name == split_path(old).file_name());
    let meant = without_folder.or_else(|| suggest::nearest(old, known()));
    let advice = meant.map(|name| format!("; {}", suggest::question(name))).unwrap_or_default();
    Err(Reason::Unknown(kind, old.into(), advice))
}

/// Returns the new name for each name that matches `pattern`.
///
/// A name that the project uses but does not define, such as one of OGRE's own, cannot be renamed.
/// Its uses can still be redirected to a definition that the project has.
fn new_names(
    index: &Index,
    kind: Kind,
    pattern: &Pattern<'_>,
    written: &HashSet<&str>,
) -> NewNames {
    let all = index
        .of_kind(kind)
        .filter_map(|occurrence| Some((occurrence.name.clone(), pattern.apply(&occurrence.name)?)));
    all.filter(|(old, new)| kind == TEXTURE || written.contains(&**old) || written.contains(&**new))
        .collect()
}

fn check_names(
    kind: Kind,
    names: &NewNames,
    index: &Index,
    before: &Compilation,
    compiler: &Compiler,
) -> Result<(), Reason> {
    let has_name =
        |occurrence: &&Occurrence| kind == Kind::Variable || occurrence.role == Role::Definition;
    let mut taken: HashSet<&str> =
        index.of_kind(kind).filter(has_name).map(|occurrence| &*occurrence.name).collect();
    if kind == Kind::Variable {
        taken.extend(compiler.presets.keys().map(|name| name.trim_start_matches('$')));
    }
    let bases: HashSet<_> = index
        .of_kind(kind)
        .filter(|occurrence| occurrence.role == Role::Base)
        .map(|occurrence| &occurrence.name)
        .collect();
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
        if is_misread(new, compiler.options.encoding) {
            return Err(Reason::Misread(new.clone(), compiler.options.encoding.name()));
        }
        let is_defined = matches!(kind, Kind::Resource(kind) if before.registry.has(kind, new));
        if kind != TEXTURE && taken.contains(&**old) && (is_defined || !taken.insert(new)) {
            return Err(Reason::Taken(kind, new.clone()));
        }
    }
    Ok(())
}

/// Returns whether OGRE would misread `name` in this encoding. OGRE reads bytes, and in some
/// encodings the second byte of a character can be a brace.
fn is_misread(name: &str, encoding: Encoding) -> bool {
    let marks = |bytes: &[u8]| {
        let count = bytes.iter().filter(|byte| b"{}:\"".contains(byte)).count();
        // A final backslash would escape the closing quotation mark.
        (count, bytes.ends_with(b"\\"))
    };
    encoding
        .without_utf16()
        .encode(name)
        .is_some_and(|bytes| marks(&bytes) != marks(name.as_bytes()))
}

/// Groups the edits into proposals. Each image gets its own proposal. Definitions and variables
/// share one, so that they are all renamed or none is.
fn proposals(uses: &[&Occurrence], names: &NewNames, kind: Kind) -> Vec<Proposal> {
    let (mut groups, mut seen) = (BTreeMap::<&str, Proposal>::new(), HashSet::default());
    for occurrence in uses {
        if let Place::Script(word) = &occurrence.place
            && seen.insert(word.span.place())
        {
            let group = groups.entry(if kind == TEXTURE { &occurrence.name } else { "" });
            let proposal = group.or_insert_with(|| Proposal::new(word.span.clone(), []));
            proposal.edits.push(word.replacement_edit(&names[&occurrence.name]));
        }
    }
    groups.into_values().collect()
}

fn rename_in_meshes(
    draft: &mut Draft<'_>,
    before: &Compilation,
    uses: &[&Occurrence],
    names: &NewNames,
    kind: Kind,
) -> Result<(), Reason> {
    let in_meshes = uses
        .iter()
        .filter(|used| matches!(used.place, Place::Mesh(_)) && names.contains_key(&used.name));
    let labels: HashSet<_> = in_meshes.map(|mesh| mesh.span().source().label()).collect();
    let kind = if kind == TEXTURE { mesh::Named::Texture } else { mesh::Named::Material };
    for file in before.names().meshes().filter(|file| labels.contains(&file.label())) {
        let refuse = |reason: String| Reason::Mesh(file.name().into(), reason);
        let old = file.read().map_err(|error| refuse(error.to_string()))?;
        let new = mesh::rename(file, kind, &|name| names.get(name).cloned()).map_err(refuse)?;
        draft.replace(&file.label(), &old, new.into());
        draft.edits_made += 1;
    }
    Ok(())
}

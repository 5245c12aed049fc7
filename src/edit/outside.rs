//! Finds uses of names that compiling cannot see.
//!
//! They are in files that are not scripts, and in scripts that are excluded, ignored, only included
//! or in another resource group. This module calls those files "outside".

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use crate::base::diagnostic::Quoted;
use crate::base::source::Label;
use crate::compiler::ast::own_name;
use crate::compiler::loader::File;
use crate::names::Scope;
use crate::names::{Context, Kind, Mention, kind_of};
use crate::project::{FILE_NAME as PROJECT_FILE, Project, Role};
use crate::{Compilation, Diagnostic, Span};

/// The maximum number of mentions to collect per file. It is more than a report shows, so the
/// report can still say that there are more.
const MAX_MENTIONS_PER_FILE: usize = 10_000;

/// The shortest name to look for in binary files. Most of them contain a shorter name by chance.
const MIN_LENGTH_IN_BINARY: usize = 5;

#[derive(Default)]
pub(super) struct Outside<'n> {
    /// The uses in scripts and meshes that are not compiled as part of the project. Each comes with
    /// the reason why its file is not.
    pub(super) uses: Vec<(&'n str, Span, &'static str)>,
    /// The occurrences in other kinds of file, and in the project's own scripts. They may or may
    /// not be real uses.
    pub(super) mentions: Vec<(&'n str, Span)>,
    /// The project's top-level objects that outside scripts use. Only [`Self::in_heirs`] fills this
    /// in.
    pub(super) bases: Vec<(String, Span)>,
    /// A diagnostic, with advice, for each file that could not be read, unless the user has allowed
    /// it.
    pub(super) gaps: Vec<Diagnostic>,
}

fn path_of(file: File<'_>) -> PathBuf {
    file.real_path().unwrap_or(Path::new(&*file.entry.path)).to_owned()
}

impl<'n> Outside<'n> {
    /// Searches for `names` of the given kind, or of any kind if `kind` is `None`.
    pub(super) fn search(
        project: &Project,
        compiled: &Compilation,
        names: &[&'n str],
        kind: Option<Kind>,
    ) -> Self {
        Self::search_in(Scope::Everything, project, compiled, names, kind)
    }

    fn search_in(
        scope: Scope,
        project: &Project,
        compiled: &Compilation,
        names: &[&'n str],
        kind: Option<Kind>,
    ) -> Self {
        let (mut outside, mut uses) = (Self::default(), Vec::new());
        // For each name, the files that define it, and whether each of those files is outside.
        let mut definitions = HashMap::<_, Vec<_>>::default();
        let mut counts = HashMap::<_, usize>::default();
        let is_file = matches!(kind, Some(Kind::Resource(kind)) if kind.is_file());
        let coverage =
            compiled.names().search(names, scope, &|_| true, &mut |mention: &Mention<'_>| {
                let (name, file) = (names[mention.pattern], mention.file);
                let is_name = match is_file {
                    true => mention.is_spelt(name) && mention.is_whole_file_name(),
                    false => mention.is_definition_called(name),
                };
                let is_outside =
                    |role: &Role| file.is_included() || matches!(role, Role::Neighbour(_));
                let reason = || Some(project.role(file)).filter(is_outside)?.reason();
                match (mention.context, is_name.then(reason)) {
                    (_, None) | (Context::Mesh, Some(None)) => {}
                    (Context::Binary, _) if name.len() < MIN_LENGTH_IN_BINARY => {}
                    (Context::Header(class), Some(reason)) => {
                        let defines = kind.is_none_or(|kind| kind == kind_of(class));
                        let place = defines.then(|| (path_of(file), reason.is_some()));
                        definitions.entry(name).or_default().extend(place);
                    }
                    (Context::Script | Context::Mesh, Some(Some(reason))) => {
                        uses.push((path_of(file), (name, mention.span(), reason)));
                    }
                    _ => {
                        let count = counts.entry(path_of(file)).or_default();
                        *count += 1;
                        outside.mentions.extend(
                            (*count <= MAX_MENTIONS_PER_FILE).then(|| (name, mention.span())),
                        );
                    }
                }
            });
        // A copy of the media, such as one in a build folder, has its own definitions. A use there
        // refers to the nearest definition, and not to the project's.
        let uses_outside_definition = |(user, (name, ..)): &(PathBuf, (&'n str, _, _))| {
            let shared = |path: &Path| path.iter().zip(user).take_while(|(a, b)| a == b).count();
            let all = || definitions.get(name).into_iter().flatten();
            let ours = || all().filter(|(_, is_outside)| !is_outside).map(|(path, _)| path);
            let is_in_other_project = || {
                let mut apart = user
                    .ancestors()
                    .take_while(|ancestor| !ours().any(|our| our.starts_with(ancestor)));
                apart.any(|folder| folder.join(PROJECT_FILE).is_file())
            };
            // An unrelated file that happens to define the same name is no evidence of a copy.
            let is_copy = |path: &PathBuf| {
                path == user || ours().any(|our_path| our_path.file_name() == path.file_name())
            };
            let nearest = all().max_by_key(|(path, is_outside)| (shared(path), !is_outside));
            nearest.is_some_and(|(path, is_outside)| {
                *is_outside && (ours().next().is_none() || is_copy(path) || is_in_other_project())
            })
        };
        outside.uses = uses
            .into_iter()
            .filter(|used| !uses_outside_definition(used))
            .map(|(_, used)| used)
            .collect();
        let gaps = coverage
            .gaps
            .into_iter()
            .map(|gap| gap.cause)
            .filter(|cause| !project.is_allowed(cause));
        outside.gaps.extend(gaps.map(|gap| {
            let mend = gap.help().unwrap_or("fix the file").to_owned();
            let waive = format!("the option `allow {}`", gap.code());
            gap.with_help(format!("{mend}; or use {waive} if the change cannot affect this file"))
        }));
        outside
    }

    /// Searches for `words` in the outside scripts that use one of the project's top-level objects,
    /// and so may inherit from it.
    pub(super) fn in_heirs(project: &Project, compiled: &Compilation, words: &[&'n str]) -> Self {
        let sources = compiled.sources().filter(|source| !compiled.is_json(source));
        let scripts = Vec::from_iter(sources.map(|source| project.compiler.parse(source.clone())));
        let objects = scripts.iter().flat_map(|script| script.objects()).filter_map(own_name);
        let bases = objects.map(|(name, _)| name).filter(|name| !name.is_empty());
        let all = Vec::from_iter(HashSet::from_iter(bases.chain(words.iter().copied())));
        let found = Outside::search_in(Scope::Engine, project, compiled, &all, None);
        let word = |name: &str| words.iter().copied().find(|word| *word == name);
        let of_bases = found.uses.iter().filter(|(name, ..)| word(name).is_none());
        let heirs: HashSet<Label> =
            of_bases.clone().map(|(_, span, _)| span.source().label().clone()).collect();
        let in_heirs =
            found.uses.iter().filter(|(_, span, _)| heirs.contains(span.source().label()));
        let uses = in_heirs.filter_map(|(name, span, why)| Some((word(name)?, span.clone(), *why)));
        let bases = of_bases.map(|(name, span, _)| ((*name).to_owned(), span.clone())).collect();
        Self { uses: uses.collect(), mentions: Vec::new(), bases, gaps: found.gaps }
    }

    /// Returns the reason why the names cannot be changed, if there is one.
    pub(super) fn obstacle(&self) -> Option<String> {
        let in_gap = |gap: &Diagnostic| {
            let (file, help) = (display_path(gap.span()), gap.help().unwrap_or_default());
            format!("{file}: {}; {help}", gap.message())
        };
        let in_use = |(name, span, reason): &(&str, Span, &str)| {
            let advice = "make that file part of the project, or take the name out of it";
            format!("{}; {advice}", named_in(name, span, reason))
        };
        self.gaps.first().map(in_gap).or_else(|| self.uses.first().map(in_use))
    }
}

fn display_path(span: &Span) -> String {
    let source = span.source();
    source.path().map_or(source.name().into(), |path| path.to_string_lossy()).into_owned()
}

/// Returns a message which says that `name` appears in a file that may not be changed.
pub(super) fn named_in(name: &str, span: &Span, reason: &str) -> String {
    format!("{} appears in {}, which {reason}", Quoted(name), display_path(span))
}

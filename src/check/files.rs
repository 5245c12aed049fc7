//! Checks that the files and definitions that the scripts name exist and can be used.

use foldhash::{HashMap, HashSet};

use super::checker::Checker;
use super::groups::{GroupBoundary, MaterialGroups};
use super::images::Images;
use super::repeats::Repeats;
use crate::base::diagnostic::{Quoted, code};
use crate::base::sorting::IndirectSort;
use crate::base::source::{Point, SourceId};
use crate::compiler::loader::{FileId, Found, ambiguous_file};
use crate::compiler::model::{Definition, ResourceKind};
use crate::compiler::translate::missing_definition;
use crate::names::{Node, Target, Use};
use crate::{Diagnostic, Span};

/// The maximum number of missing files to report. Each diagnostic takes about half a kilobyte.
const MAX_MISSING: usize = 1_000_000;

/// Checks every name that the project's own definitions use. Returns the users of the missing
/// definitions, keyed by the location of the reference.
pub(super) fn check(checker: &mut Checker<'_>) -> Users {
    let mut rule = Rule {
        material_groups: MaterialGroups::new(checker),
        checker,
        missing: Repeats::default(),
        hidden: Repeats::default(),
        images: Images::default(),
        verified: HashSet::default(),
        ambiguity_messages: HashMap::default(),
        users: Users::default(),
    };
    let graph = rule.checker.compiled.names();
    let own = graph.definitions().filter(|&node| !graph.is_included(node));
    for used in own.flat_map(|node| graph.uses_by(node)) {
        match used.kind.is_file() {
            _ if !rule.checker.is_own(used.span) => {}
            true => rule.file(&used),
            false => rule.definition(&used),
        }
    }
    rule.finish()
}

pub(super) type Users = HashMap<Point, Vec<(Span, String)>>;

struct Rule<'c, 'a> {
    checker: &'c mut Checker<'a>,
    material_groups: MaterialGroups<'a>,
    /// One diagnostic for each missing name in each script.
    missing: Repeats<(SourceId, String)>,
    hidden: Repeats<(GroupBoundary<'a>, String)>,
    images: Images,
    verified: HashSet<VerifiedName<'a>>,
    /// The message, if any, for each ambiguous name and the file that it resolves to. It is cached
    /// because building it means reading the other files with that name.
    ambiguity_messages: HashMap<(String, FileId), Option<String>>,
    users: Users,
}

/// A name that resolved to a listed file without any problem, and need not be looked up again.
#[derive(PartialEq, Eq, Hash)]
struct VerifiedName<'a> {
    name: &'a str,
    kind: ResourceKind,
    group: Option<&'a str>,
    is_cube_map: bool,
}

impl<'a> Rule<'_, 'a> {
    fn finish(self) -> Users {
        let sink = &mut self.checker.sink;
        let mut missing = self.missing.into_vec();
        missing.indirect_sort_by(|a, b| (a.place(), a.message()).cmp(&(b.place(), b.message())));
        for mut diagnostic in missing {
            // The frames of an animation, or the faces of a cube map, have the same location. The
            // sink merges them, so keep each message as a label.
            if sink.has_seen(code::MISSING_FILE, diagnostic.span()) {
                diagnostic.relate(diagnostic.span().clone(), diagnostic.message().to_owned());
            }
            sink.push(diagnostic);
        }
        self.hidden.report(sink);
        self.images.report(sink);
        self.users
    }

    fn definition(&mut self, used: &Use<'_>) {
        let (Use { kind, name, span, .. }, checker) = (*used, &mut *self.checker);
        let registry = &checker.compiled.registry;
        let is_checked = used.is_checked_on_load
            && (kind != ResourceKind::Material || checker.options.dialect.requires_materials());
        let user = match used.user {
            Node::Definition(index) => Some(&registry.definitions[index]),
            _ => None,
        };
        let is_missing =
            !checker.compiled.names().resolves(used) && !checker.is_allowed_missing(name);
        if is_missing {
            let users = self.users.entry(span.start_point()).or_default();
            users.push((used.user_span.clone(), name.to_owned()));
        }
        if is_missing && !is_checked {
            // A unified program is designed to skip the delegates that a build lacks, so a missing
            // program is only a warning.
            let code = code::UNDEFINED_REFERENCE.error_if(kind != ResourceKind::Program);
            checker.sink.report(code, span.clone(), |draft| {
                missing_definition(draft, registry, (kind, name), user, &mut checker.suggestions)
            });
        }
        // Only compositors are limited to their own group. Other scripts look for a definition in
        // every group.
        if let (Some(Definition::Compositor(_)), ResourceKind::Material) = (user, kind)
            && let Some(boundary) = self.material_groups.boundary(checker, used.home, name)
            && !checker.is_allowed_missing(name)
        {
            self.report_hidden(boundary, used, name);
        }
    }

    fn file(&mut self, used: &Use<'a>) {
        let Use { kind, name, span, home, is_cube_map, .. } = *used;
        let compiled = self.checker.compiled;
        let key =
            VerifiedName { name, kind, group: compiled.catalogue.group_name(home), is_cube_map };
        if self.verified.contains(&key) || self.checker.is_allowed_missing(name) {
            return;
        }
        let mut is_verified = true;
        for (name, target) in compiled.names().targets(used) {
            let Target::File(found) = target else {
                is_verified = false;
                self.report_missing(used, name);
                continue;
            };
            // If the file was not listed, the same name may resolve to a different file from the
            // next script, so the result cannot be cached.
            let is_listed = found.file.index.is_some();
            let warning =
                if is_listed { found.portability(&name, span) } else { found.escape(&name, span) };
            is_verified &= is_listed && warning.is_none();
            self.checker.sink.extend(warning);
            if let Some(boundary) = self.checker.boundary_hiding(home, found.file) {
                is_verified = false;
                self.report_hidden(boundary, used, &name);
            }
            if kind == ResourceKind::Texture {
                is_verified &= self.images.check(self.checker, found.file, used);
            }
            self.report_rivals(&found, name, span);
        }
        if is_verified {
            self.verified.insert(key);
        }
    }

    fn report_hidden(&mut self, boundary: GroupBoundary<'a>, used: &Use<'_>, name: &str) {
        let describe = || boundary.describe(&resource_phrase(used.kind, name), used.span);
        self.hidden.add((boundary, name.to_owned()), used, name, describe);
    }

    fn report_rivals(&mut self, found: &Found<'_>, name: String, span: &Span) {
        if found.rivals().next().is_none() {
            return;
        }
        let entry = self.ambiguity_messages.entry((name, found.file.id()));
        let message = entry.or_insert_with_key(|(name, _)| found.describe_differing_rivals(name));
        self.checker.sink.extend(message.clone().map(|message| ambiguous_file(span, message)));
    }

    fn report_missing(&mut self, used: &Use<'_>, name: String) {
        let Use { kind, span, .. } = *used;
        if self.missing.len() > MAX_MISSING {
            return;
        }
        let is_past_limit = self.missing.len() == MAX_MISSING;
        self.missing.add((span.source().id(), name.clone()), used, &name, || {
            if is_past_limit {
                let message =
                    format!("more than {MAX_MISSING} files are missing; the rest are not shown");
                return Diagnostic::new(code::LIMIT_EXCEEDED, span.clone(), message);
            }
            let message = format!("cannot find {}", resource_phrase(kind, &name));
            Diagnostic::new(code::MISSING_FILE, span.clone(), message)
                .with_advice(self.checker.advice.on_missing(kind, &name))
        });
    }
}

/// Returns a phrase such as "the font file `a.ttf`".
pub(super) fn resource_phrase(kind: ResourceKind, name: &str) -> String {
    format!("the {} {}", kind.to_string().replace('_', " "), Quoted(name))
}

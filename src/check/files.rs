//! The files and definitions that the scripts name.

use foldhash::{HashMap, HashSet};

use super::checker::Checker;
use super::groups::{GroupBoundary, MaterialGroups};
use super::images::Images;
use super::repeats::Repeats;
use crate::base::diagnostic::{Quoted, code};
use crate::base::source::{Point, SourceId};
use crate::compiler::loader::{FileId, Found, ambiguous_file};
use crate::compiler::model::{Definition, ResourceKind};
use crate::compiler::translate::missing_definition;
use crate::names::{Node, Target, Use};
use crate::{Diagnostic, Span};

/// Each takes about half a kilobyte.
const MOST_MISSING: usize = 1_000_000;

/// Returns the users of the definitions that are missing, by where each names one.
pub(super) fn check(checker: &mut Checker<'_>) -> Users {
    let mut rule = Rule {
        material_groups: MaterialGroups::new(checker),
        checker,
        missing: Repeats::default(),
        hidden: Repeats::default(),
        images: Images::default(),
        sound: HashSet::default(),
        rivalries: HashMap::default(),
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
    /// For each script, one diagnostic for each name that is missing.
    missing: Repeats<(SourceId, String)>,
    hidden: Repeats<(GroupBoundary<'a>, String)>,
    images: Images,
    sound: HashSet<SoundName<'a>>,
    /// What was said of a name and the file that wins it, since that takes reading the rivals.
    rivalries: HashMap<(String, FileId), Option<String>>,
    users: Users,
}

/// A name that has been found among the listed files, and need not be looked for again.
#[derive(PartialEq, Eq, Hash)]
struct SoundName<'a> {
    name: &'a str,
    kind: ResourceKind,
    group: Option<&'a str>,
    is_cube_map: bool,
}

impl<'a> Rule<'_, 'a> {
    fn finish(self) -> Users {
        let sink = &mut self.checker.sink;
        let mut missing = self.missing.into_vec();
        missing.sort_by(|a, b| (a.place(), a.message()).cmp(&(b.place(), b.message())));
        for mut diagnostic in missing {
            // The frames of an animation, or the faces of a cube, share their place.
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
        let is_missing = !checker.compiled.names().resolves(used) && !checker.is_excused(name);
        if is_missing {
            let users = self.users.entry(span.start_point()).or_default();
            users.push((used.user_span.clone(), name.to_owned()));
        }
        if is_missing && !is_checked {
            // A unified program is meant to pass over the delegates that a build lacks.
            let code = code::UNDEFINED_REFERENCE.error_if(kind != ResourceKind::Program);
            checker.sink.report(code, span.clone(), |draft| {
                missing_definition(draft, registry, (kind, name), user, &mut checker.suggestions)
            });
        }
        // Any other script looks for a definition in every group.
        if let (Some(Definition::Compositor(_)), ResourceKind::Material) = (user, kind)
            && let Some(boundary) = self.material_groups.boundary(checker, used.home, name)
            && !checker.is_excused(name)
        {
            self.report_hidden(boundary, used, name);
        }
    }

    fn file(&mut self, used: &Use<'a>) {
        let Use { kind, name, span, home, is_cube_map, .. } = *used;
        let compiled = self.checker.compiled;
        let key = SoundName { name, kind, group: compiled.catalogue.group_name(home), is_cube_map };
        if self.sound.contains(&key) || self.checker.is_excused(name) {
            return;
        }
        let mut is_sound = true;
        for (name, target) in compiled.names().targets(used) {
            let Target::File(found) = target else {
                is_sound = false;
                self.report_missing(used, name);
                continue;
            };
            // A file that was not listed can be another one for the next script.
            let is_listed = found.file.index.is_some();
            let doubt =
                if is_listed { found.portability(&name, span) } else { found.escape(&name, span) };
            is_sound &= is_listed && doubt.is_none();
            self.checker.sink.extend(doubt);
            if let Some(boundary) = self.checker.boundary_before_file(home, found.file) {
                is_sound = false;
                self.report_hidden(boundary, used, &name);
            }
            if kind == ResourceKind::Texture {
                is_sound &= self.images.check(self.checker, found.file, used);
            }
            self.report_rivals(&found, name, span);
        }
        if is_sound {
            self.sound.insert(key);
        }
    }

    fn report_hidden(&mut self, boundary: GroupBoundary<'a>, used: &Use<'_>, name: &str) {
        let describe = || boundary.describe(&the(used.kind, name), used.span);
        self.hidden.add((boundary, name.to_owned()), used, name, describe);
    }

    fn report_rivals(&mut self, found: &Found<'_>, name: String, span: &Span) {
        if found.rivals().next().is_none() {
            return;
        }
        let entry = self.rivalries.entry((name, found.file.id()));
        let message = entry.or_insert_with_key(|(name, _)| found.describe_differing_rivals(name));
        self.checker.sink.extend(message.clone().map(|message| ambiguous_file(span, message)));
    }

    fn report_missing(&mut self, used: &Use<'_>, name: String) {
        let Use { kind, span, .. } = *used;
        if self.missing.len() > MOST_MISSING {
            return;
        }
        let is_past_limit = self.missing.len() == MOST_MISSING;
        self.missing.add((span.source().id(), name.clone()), used, &name, || {
            if is_past_limit {
                let message =
                    format!("more than {MOST_MISSING} files are missing; the rest are not shown");
                return Diagnostic::new(code::LIMIT_EXCEEDED, span.clone(), message);
            }
            let message = format!("cannot find {}", the(kind, &name));
            Diagnostic::new(code::MISSING_FILE, span.clone(), message)
                .advising(self.checker.advice.on_missing(kind, &name))
        });
    }
}

/// A phrase such as "the font file `a.ttf`".
pub(super) fn the(kind: ResourceKind, name: &str) -> String {
    format!("the {} {}", kind.to_string().replace('_', " "), Quoted(name))
}

//! Reports references that work, or fail, only because of the order in which scripts load.

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::checker::Checker;
use super::files::resource_phrase;
use super::lines::Named;
use super::repeats::MAX_USES;
use crate::base::diagnostic::{Quoted, code};
use crate::base::source::{Point, SourceId};
use crate::compiler::loader::script_rank;
use crate::compiler::model::{Definition, ResourceKind};
use crate::compiler::resolve::ImportWalk;
use crate::names::{Node, Target, Use};
use crate::{Diagnostic, Span};

/// The definitions that inherit a line before the script that contains the line has loaded.
pub(super) struct EarlyHeirs {
    /// For each such line, the header and the name of the first definition that inherits it. An
    /// heir is left out if it drops the name that was not found, as happens with a sampler's name.
    by_line: HashMap<Point, (Span, String)>,
    /// The scripts that are imported by a script that loads earlier.
    imported_early: HashSet<SourceId>,
}

/// A definition that a script needs while it loads.
struct Need<'a> {
    script: usize,
    /// The location, in that script itself, that needs the definition.
    span: &'a Span,
    /// The definition's index in the registry.
    index: usize,
    kind: ResourceKind,
    name: &'a str,
}

pub(super) fn check(checker: &mut Checker<'_>, element_bases: &[(usize, Named)]) -> EarlyHeirs {
    let (compiled, mut heirs) = (checker.compiled, HashMap::default());
    let mut pairs = ScriptPairs::default();
    for user in checker.own_definitions() {
        for used in compiled.names().uses_by(Node::Definition(user.index)) {
            let Some(index) = needed_on_load(checker, user.definition, &used) else { continue };
            let (Use { kind, name, span, user_span, .. }, script) = (used, user.script);
            if script < compiled.script_of(index) && span.source().id() != user_span.source().id() {
                let heir = || (user_span.clone(), user.definition.name().to_owned());
                heirs.entry(span.start_point()).or_insert_with(heir);
            }
            // An inherited line is fine where it is written, so blame the heir.
            let span = if span.source().id() == user_span.source().id() { span } else { user_span };
            pairs.add(checker, Need { script, span, index, kind, name });
        }
    }
    for (script, Named { name, span }) in element_bases {
        let (script, kind) = (*script, ResourceKind::OverlayElement);
        let Some(index) = compiled.registry.index_of(kind, name) else { continue };
        let home = compiled.registry.definitions[index].span().map(|span| span.source().id());
        // A script that includes the template's file reads that file on the spot if it has not been
        // read yet, so the order does not matter.
        if compiled.scripts[script].imports.iter().all(|import| Some(import.id()) != home) {
            pairs.add(checker, Need { script, span, index, kind, name });
        }
    }
    pairs.0.into_values().flatten().for_each(|fault| checker.sink.push_distinct(fault));
    let (mut imported, mut imported_early) = (HashSet::default(), HashSet::default());
    let mut walk = ImportWalk::default();
    for script in &compiled.scripts {
        imported_early.extend(imported.get(&script.source.id()).copied());
        imported.extend(walk.through(&script.imports).map(|source| source.id()));
    }
    EarlyHeirs { by_line: heirs, imported_early }
}

/// For each script and an earlier script that it needs, the warning to give if they load in that
/// order only by chance.
#[derive(Default)]
struct ScriptPairs(BTreeMap<[usize; 2], Option<Diagnostic>>);

impl ScriptPairs {
    fn add(&mut self, checker: &Checker<'_>, need: Need<'_>) {
        let compiled = checker.compiled;
        let pair = [need.script, compiled.script_of(need.index)];
        if pair[0] <= pair[1] || checker.is_allowed_missing(need.name) {
            return;
        }
        let fault = self.0.entry(pair).or_insert_with(|| {
            let [own, other] = pair.map(|script| compiled.scripts[script].source.path());
            let header = compiled.registry.definitions[need.index].span()?;
            is_order_unspecified(own?, other?).then(|| describe(&need, header))
        });
        if let Some(fault) = fault
            && fault.span() != need.span
            && fault.related().len() < MAX_USES
            && fault.related().iter().all(|related| related.span() != need.span)
        {
            fault.relate(need.span.clone(), "this needs that file too");
        }
    }
}

/// Returns the registry index of the definition that `used` refers to, if OGRE looks it up while it
/// reads `user`.
fn needed_on_load(checker: &Checker<'_>, user: &Definition, used: &Use<'_>) -> Option<usize> {
    // An `attach` line has no location of its own, so its span is the program's header.
    let is_attached = matches!(user, Definition::Program(_)) && used.span == used.user_span;
    let is_needed = !used.kind.is_file() && (used.is_checked_on_load || is_attached);
    match is_needed.then(|| checker.compiled.names().definition(used.kind, used.name))? {
        Target::Definition(Node::Definition(index)) => Some(index),
        _ => None,
    }
}

/// Returns whether the order of two scripts depends only on how the disk lists their folder.
/// Scripts in a zip are ordered by the zip's directory.
fn is_order_unspecified(own: &Path, other: &Path) -> bool {
    let rank = |path: &Path| script_rank(&path.to_string_lossy());
    own.parent() == other.parent() && rank(own) == rank(other) && own.is_file()
}

fn describe(need: &Need<'_>, definition: &Span) -> Diagnostic {
    let (what, file) = (resource_phrase(need.kind, need.name), Quoted(definition.source().name()));
    let message = format!(
        "this needs {what} from {file}, which may load later: on Linux, OGRE loads scripts with \
         the same folder and extension in whatever order the file system lists them"
    );
    Diagnostic::new(code::LOAD_ORDER, need.span.clone(), message)
        .with_related(definition.clone(), "defined here")
        .with_help(
            "move the definition into this file, or into a file whose extension loads earlier, \
             such as `.program`",
        )
}

impl EarlyHeirs {
    /// Explains an undefined reference whose name is in fact defined higher up in the same file.
    /// The cause is a script that loads earlier and inherits the line.
    pub(super) fn explain(&self, undefined: &mut Diagnostic) {
        let line = undefined.span().start_point();
        let is_above = |place: &Span| {
            place.source().id() == line.source && place.start < undefined.span().start
        };
        let definition = undefined.related().first().map(|related| related.span());
        if !self.imported_early.contains(&line.source) || !definition.is_some_and(is_above) {
            return;
        }
        let mut heir = "something".to_owned();
        if let Some((header, name)) = self.by_line.get(&line) {
            heir = Quoted(name).to_string();
            undefined.relate(header.clone(), format!("{heir} inherits the line, and loads first"));
        }
        undefined.set_help(format!(
            "{heir} inherits this line in a script that loads before this one; importing a file \
             only makes its objects available as bases, so move the definition to a file that \
             loads earlier, such as a `.program`"
        ));
    }
}

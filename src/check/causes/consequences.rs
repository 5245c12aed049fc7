//! Merges each diagnostic that is only a consequence of another into its cause, as a related
//! location.

use foldhash::HashMap;

use super::grouping::join_by;
use crate::base::diagnostic::{Quoted, code};
use crate::base::source::{Point, SourceId};
use crate::base::text::split_path;
use crate::compiler::ast::{Object, Script};
use crate::compiler::loader::has_script_extension;
use crate::{Compiler, Diagnostic, Span};

/// A file with at least this many objects that lack a class word is assumed to use an old syntax.
const MIN_CLASSLESS: usize = 3;

/// A cache of scripts that are parsed again, to find the object around a diagnostic.
struct Scripts<'a> {
    parser: &'a Compiler,
    parsed: HashMap<SourceId, Script>,
}

impl Scripts<'_> {
    fn outermost(&mut self, span: &Span) -> Option<Object<'_>> {
        let source = Some(span.source()).filter(|source| has_script_extension(source.name()))?;
        let parse = || self.parser.parse(source.clone());
        self.parsed.entry(source.id()).or_insert_with(parse).objects_at(span.start).last()
    }

    fn start_of_outermost(&mut self, span: &Span) -> Option<Point> {
        Some(span.source().point(self.outermost(span)?.header_span().start))
    }

    /// If the diagnostic reports an unknown class for a top-level object, returns that object.
    fn of_unknown_class(&mut self, diagnostic: &Diagnostic) -> Option<Object<'_>> {
        let span = (diagnostic.code() == code::UNKNOWN_CLASS.name).then(|| diagnostic.span())?;
        self.outermost(span).filter(|object| object.header_span().start == span.start)
    }
}

pub(super) fn join(all: Vec<Diagnostic>, parser: &Compiler) -> Vec<Diagnostic> {
    let mut scripts = Scripts { parser, parsed: HashMap::default() };
    let causes = causes_of(&all, &mut scripts);
    let mut effects = vec![Vec::new(); all.len()];
    let mut kept = Vec::new();
    for (index, (diagnostic, cause)) in all.into_iter().zip(causes).enumerate() {
        match cause {
            Some(cause) => effects[cause].push(diagnostic),
            None => kept.push((index, diagnostic)),
        }
    }
    let joined = kept.into_iter().map(|(index, cause)| match std::mem::take(&mut effects[index]) {
        none if none.is_empty() => cause,
        mut effects => {
            // Fixing the cause also fixes its effects.
            effects.iter_mut().for_each(|effect| effect.set_fix(None));
            cause.joined_with(effects, |effect| effect.message().to_owned().into())
        }
    });
    join_classless(joined.collect(), &mut scripts)
}

/// Returns, for each diagnostic, the index of its root cause, if it has one.
fn causes_of(all: &[Diagnostic], scripts: &mut Scripts<'_>) -> Vec<Option<usize>> {
    let has_variables = all.iter().any(|fault| fault.code() == code::UNDEFINED_VARIABLE.name);
    let (mut unknown, mut misspelled_class, mut missing_base) =
        (HashMap::default(), HashMap::default(), HashMap::default());
    let mut ambiguous = HashMap::default();
    for (index, fault) in all.iter().enumerate() {
        if let Some(object) = scripts.of_unknown_class(fault) {
            unknown.insert(fault.span().start_point(), index);
            // If there is a fix, the class is a typo and not a class that a plug-in adds.
            if !fault.fixes().is_empty() {
                misspelled_class
                    .entry(object.name().unwrap_or(object.class()).to_owned())
                    .or_insert(index);
            }
        } else if fault.code() == code::AMBIGUOUS_FILE.name {
            let file = fault.span().source().id();
            ambiguous.extend(fault.first_quoted().map(|name| ((file, name), index)));
        } else if has_variables && fault.code() == code::BASE_NOT_FOUND.name {
            missing_base
                .extend(scripts.start_of_outermost(fault.span()).map(|start| (start, index)));
        } else if has_variables && fault.code() == code::IMPORT_NOT_FOUND.name {
            // The related locations are the uses of the bases that the import would have supplied.
            let heirs = fault.related().iter().map(|heir| scripts.start_of_outermost(heir.span()));
            missing_base.extend(heirs.flatten().map(|start| (start, index)));
        }
    }
    let cause_of = |(index, fault): (usize, &Diagnostic)| {
        let cause = if fault.code() == code::UNKNOWN_CLASS.name {
            unknown.get(&scripts.start_of_outermost(fault.span())?)
        } else if fault.code() == code::UNDEFINED_VARIABLE.name {
            missing_base.get(&scripts.start_of_outermost(fault.span())?)
        } else if fault.code() == code::BASE_NOT_FOUND.name {
            // The file that defines the base is imported by name, but that name resolved to another
            // file.
            let defining_file =
                split_path(fault.related().last()?.span().source().name()).file_name();
            ambiguous.get(&(fault.span().source().id(), defining_file))
        } else if fault.code() == code::UNDEFINED_REFERENCE.name {
            let (_, name) = fault.users().first()?;
            misspelled_class
                .get(&**name)
                .filter(|_| fault.users().iter().all(|(_, other)| other == name))
        } else {
            None
        };
        cause.copied().filter(|&cause| cause != index)
    };
    let direct = Vec::from_iter(all.iter().enumerate().map(cause_of));
    // Two steps always reach the root. The longest chain is an undefined variable, caused by a
    // missing base, caused by an ambiguous import.
    direct.iter().map(|cause| cause.map(|cause| direct[cause].unwrap_or(cause))).collect()
}

/// Merges the diagnostics for the objects in one file that have a name but no class word.
fn join_classless(all: Vec<Diagnostic>, scripts: &mut Scripts<'_>) -> Vec<Diagnostic> {
    let file = |fault: &Diagnostic| {
        let object = scripts.of_unknown_class(fault)?;
        let added = fault.fixes().first()?.edits().first()?.text().split_once(' ')?;
        (added.1 == object.class()).then(|| fault.span().source().id())
    };
    join_by(all, MIN_CLASSLESS, file, |first, others| {
        let (number, name) = (others.len() + 1, Quoted(first.span().text()));
        let message =
            format!("{number} objects in this file have no class keyword, such as {name}");
        first.joined_with(others, |_| "this one has none either".into()).with_message(message)
    })
}

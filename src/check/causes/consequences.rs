//! Faults that only follow from another, and become related places of that one.

use foldhash::HashMap;

use super::grouping::join_by;
use crate::base::diagnostic::{Quoted, code};
use crate::base::source::{Point, SourceId};
use crate::base::text::split_path;
use crate::compiler::ast::{Object, Script};
use crate::compiler::loader::has_script_extension;
use crate::{Compiler, Diagnostic, Span};

/// So many objects without a class word show that their file is in an old syntax.
const FEWEST_CLASSLESS: usize = 3;

/// The scripts that have been parsed again, to see what is around a diagnostic.
struct Scripts<'a> {
    parser: &'a Compiler,
    parsed: HashMap<SourceId, Script>,
}

impl Scripts<'_> {
    fn outermost(&mut self, span: &Span) -> Option<Object<'_>> {
        let source = Some(span.source()).filter(|it| has_script_extension(it.name()))?;
        let parse = || self.parser.parse(source.clone());
        self.parsed.entry(source.id()).or_insert_with(parse).objects_at(span.start).last()
    }

    fn start_of_outermost(&mut self, span: &Span) -> Option<Point> {
        Some(span.source().point(self.outermost(span)?.header_span().start))
    }

    /// The top-level object whose class the diagnostic calls unknown.
    fn of_unknown_class(&mut self, diagnostic: &Diagnostic) -> Option<Object<'_>> {
        let span = (diagnostic.code() == code::UNKNOWN_CLASS.name).then(|| diagnostic.span())?;
        self.outermost(span).filter(|it| it.header_span().start == span.start)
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
            // Mending the cause mends these.
            effects.iter_mut().for_each(|effect| effect.set_fix(None));
            cause.joined_with(effects, |it| it.message().to_owned().into())
        }
    });
    join_classless(joined.collect(), &mut scripts)
}

/// For each diagnostic, the index of the one that it follows from. That one follows from none.
fn causes_of(all: &[Diagnostic], scripts: &mut Scripts<'_>) -> Vec<Option<usize>> {
    let has_variables = all.iter().any(|it| it.code() == code::UNDEFINED_VARIABLE.name);
    let (mut unknown, mut unbuilt, mut baseless) =
        (HashMap::default(), HashMap::default(), HashMap::default());
    let mut ambiguous = HashMap::default();
    for (index, fault) in all.iter().enumerate() {
        if let Some(object) = scripts.of_unknown_class(fault) {
            unknown.insert(fault.span().start_point(), index);
            // With a fix, it is a slip, and no class of a plug-in.
            if !fault.fixes().is_empty() {
                unbuilt.entry(object.name().unwrap_or(object.class()).to_owned()).or_insert(index);
            }
        } else if fault.code() == code::AMBIGUOUS_FILE.name {
            let file = fault.span().source().id();
            ambiguous.extend(fault.first_quoted().map(|name| ((file, name), index)));
        } else if has_variables && fault.code() == code::BASE_NOT_FOUND.name {
            baseless.extend(scripts.start_of_outermost(fault.span()).map(|it| (it, index)));
        } else if has_variables && fault.code() == code::IMPORT_NOT_FOUND.name {
            // The bases that the import would have given are its related places.
            let heirs = fault.related().iter().map(|it| scripts.start_of_outermost(it.span()));
            baseless.extend(heirs.flatten().map(|it| (it, index)));
        }
    }
    let cause_of = |(index, fault): (usize, &Diagnostic)| {
        let cause = if fault.code() == code::UNKNOWN_CLASS.name {
            unknown.get(&scripts.start_of_outermost(fault.span())?)
        } else if fault.code() == code::UNDEFINED_VARIABLE.name {
            baseless.get(&scripts.start_of_outermost(fault.span())?)
        } else if fault.code() == code::BASE_NOT_FOUND.name {
            // The file that defines the base is imported by its name, and another has won that.
            let home = split_path(fault.related().last()?.span().source().name()).file_name();
            ambiguous.get(&(fault.span().source().id(), home))
        } else if fault.code() == code::UNDEFINED_REFERENCE.name {
            let (_, name) = fault.users().first()?;
            unbuilt.get(&**name).filter(|_| fault.users().iter().all(|(_, it)| it == name))
        } else {
            None
        };
        cause.copied().filter(|&cause| cause != index)
    };
    let direct = Vec::from_iter(all.iter().enumerate().map(cause_of));
    // The longest chain is a variable, its missing base, and that one's ambiguous import.
    direct.iter().map(|cause| cause.map(|cause| direct[cause].unwrap_or(cause))).collect()
}

/// The objects of one file that have a name and no class word.
fn join_classless(all: Vec<Diagnostic>, scripts: &mut Scripts<'_>) -> Vec<Diagnostic> {
    let file = |fault: &Diagnostic| {
        let object = scripts.of_unknown_class(fault)?;
        let added = fault.fixes().first()?.edits().first()?.text().split_once(' ')?;
        (added.1 == object.class()).then(|| fault.span().source().id())
    };
    join_by(all, FEWEST_CLASSLESS, file, |first, others| {
        let (number, name) = (others.len() + 1, Quoted(first.span().text()));
        let message = format!("{number} objects in this file lack a class word, such as {name}");
        first.joined_with(others, |_| "this one too".into()).saying(message)
    })
}

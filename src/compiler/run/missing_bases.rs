//! Improves the error for a missing base by pointing to a file that defines the base but was not
//! imported.

use foldhash::{HashMap, HashSet};

use super::files::Files;
use crate::base::diagnostic::{Edit, Fix, Quoted, Sink, code};
use crate::base::source::SourceId;
use crate::compiler::Options;
use crate::compiler::ast::Script;
use crate::compiler::loader::{File, script_rank};
use crate::compiler::model::Definition;
use crate::compiler::syntax;
use crate::compiler::translate::Extensions;
use crate::{Diagnostic, Source, Span};

/// A top-level object that has the name of a missing base.
struct UnimportedBase<'c> {
    file: File<'c>,
    header: Span,
    /// Whether no other file has an object with this name.
    is_unique: bool,
}

/// Adds help and a fix to each error about a base that another file defines. `definitions` is used
/// to decide which of the freed scripts are worth parsing again.
pub(super) fn point_to_other_files(
    sink: &mut Sink,
    files: &Files<'_, '_>,
    definitions: &[Definition],
    options: &Options,
) {
    let mut missing: Vec<&mut Diagnostic> = sink.iter_mut().collect();
    missing.retain(|diagnostic| {
        diagnostic.code() == code::BASE_NOT_FOUND.name && diagnostic.cause().is_none()
    });
    if missing.is_empty() {
        return;
    }
    let names: HashSet<&str> = missing.iter().map(|diagnostic| diagnostic.span().text()).collect();
    let found = find(&names, files, definitions, options);
    let mut first_statements = HashMap::default();
    for diagnostic in missing {
        let (name, source) = (diagnostic.span().text(), diagnostic.span().source());
        let Some(UnimportedBase { file, header, is_unique }) = found.get(name) else { continue };
        if header.source().label() == source.label() {
            continue;
        }
        let home = files.origin(source).home;
        let is_found_by = |name| {
            files.catalogue.find(name, home).is_some_and(|found| found.file.id() == file.id())
        };
        let file_name = file.entry.file_name();
        let file_name = if is_found_by(file_name) { file_name } else { &file.entry.path };
        let import = format!("import {name} from \"{file_name}\"");
        // Insert before the first statement, so that a comment such as a licence stays at the top.
        let first = first_statements
            .entry(source.id())
            .or_insert_with(|| first_statement(source.clone(), options));
        let edit =
            first.as_ref().filter(|_| *is_unique).map(|first| Edit::line_before(first, &import));
        diagnostic.set_fix(edit.map(|edit| Fix::guess([edit])));
        diagnostic
            .set_help(format!("a base in another file must be imported: add {}", Quoted(&import)));
        diagnostic.relate(header.clone(), "it is defined here");
    }
}

fn first_statement(source: Source, options: &Options) -> Option<Span> {
    Some(parse_without_listeners(source, options).syntax().root().children().next()?.span())
}

fn find<'c>(
    names: &HashSet<&str>,
    files: &Files<'c, '_>,
    definitions: &[Definition],
    options: &Options,
) -> HashMap<String, UnimportedBase<'c>> {
    let is_wanted = |definition: &&Definition| {
        !matches!(definition, Definition::OverlayElement(_)) && names.contains(definition.name())
    };
    let headers = definitions.iter().filter(is_wanted).filter_map(Definition::span);
    let with_wanted_name: HashSet<SourceId> = headers.map(|header| header.source().id()).collect();

    let mut found = HashMap::default();
    for file in files.catalogue.files() {
        let parsed;
        let script = match files.kept_script(file) {
            Some(script) => script,
            None => {
                let source = match files.known_source(file) {
                    Some(Ok(source)) if with_wanted_name.contains(&source.id()) => source.clone(),
                    None if script_rank(&file.entry.path).is_some() => {
                        let Some(source) = file.read_for_advice() else { continue };
                        source
                    }
                    _ => continue,
                };
                parsed = parse_without_listeners(source, options);
                &parsed
            }
        };
        for object in script.objects() {
            // An overlay element's translator finds a template in any file, so it needs no import.
            let is_element = object.class_id().is_overlay_element();
            if let Some(name) = object.name()
                && names.contains(name)
                && (object.is_abstract() || !is_element)
            {
                let new = UnimportedBase { file, header: object.header_span(), is_unique: true };
                let first = found.entry(name.to_owned()).or_insert(new);
                first.is_unique &= first.file.id() == file.id();
            }
        }
    }
    found
}

/// Parses a script without notifying the listeners, because it is not part of the compilation.
fn parse_without_listeners(source: Source, options: &Options) -> Script {
    let tree =
        syntax::parse_with(source, syntax::Grammar::Script, options.dialect, &options.limits);
    Script::new(tree, options.dialect, &options.limits, &Extensions::default())
}

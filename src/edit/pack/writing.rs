//! Writes a package's scripts. They are reduced copies of the project's scripts, and new scripts
//! for the objects that move.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::contents::Contents;
use super::order::Order;
use super::scripts::{ScriptId, Scripts, Statement};
use super::support::Support;
use super::text::Text;
use crate::Span;
use crate::base::text::split_path;
use crate::compiler::ast::{Import, Item, Object, Word};
use crate::compiler::loader::SCRIPT_EXTENSIONS;
use crate::compiler::resolve::Node;
use crate::compiler::syntax::quoted;
use crate::emit::write::Writer;

const PLACEHOLDER: &str =
    "// OGRE cannot import a script that has no objects.\nabstract pass Placeholder\n{\n}\n";

pub(super) fn add_scripts(
    contents: &mut Contents,
    order: &Order,
    support: &Support,
    scripts: &Scripts<'_>,
) {
    let names = name_scripts(contents, support, scripts);
    for (&script, name) in &names {
        let reduction = Reduction { script, scripts, support, names: &names };
        contents.add_script(name.clone(), reduction.write());
    }
    for (&rank, objects) in &order.moved {
        let first = scripts.file_name(objects[0].script);
        let name = match SCRIPT_EXTENSIONS.get(usize::from(rank)) {
            Some(extension) => format!("{}.{extension}", split_path(&first).base_name()),
            None => first,
        };
        let name = contents.reserve_name_like(&name);
        contents.add_script(name, write_moved(objects, scripts));
    }
}

/// Chooses a unique name for each script. A package keeps all its scripts in one folder, so scripts
/// with the same name must be renamed.
fn name_scripts(
    contents: &mut Contents,
    support: &Support,
    scripts: &Scripts<'_>,
) -> BTreeMap<ScriptId, String> {
    let (included, own): (Vec<ScriptId>, Vec<_>) =
        support.scripts.iter().partition(|&&script| scripts.is_included(script));
    // Included scripts cannot be edited, so the scripts that they import should keep their names.
    let fixed = HashSet::from_iter(included.into_iter().flat_map(|at| scripts.all_imported_by(at)));
    let name = |script| match scripts.file_name(script) {
        name if fixed.contains(&script) && contents.reserve_name(&name) => (script, name),
        name => (script, contents.reserve_name_like(&name)),
    };
    own.into_iter().map(name).collect()
}

/// One script, with only the statements that are kept.
struct Reduction<'s> {
    script: ScriptId,
    scripts: &'s Scripts<'s>,
    support: &'s Support,
    names: &'s BTreeMap<ScriptId, String>,
}

impl Reduction<'_> {
    fn write(&self) -> Text {
        let (script, mut text) = (self.scripts.get(self.script), Text::default());
        let top = script.source().between(0, 0);
        for (name, value) in self.support.presets.get(&self.script).into_iter().flatten() {
            text.add_lines(&format!("set {name} {}\n", quoted(value)), &top);
        }
        let kept = script.items().filter(|&item| self.support.kept.contains(&self.place_of(item)));
        let mut kept = Vec::from_iter(kept);
        self.drop_redundant_imports(&mut kept);
        let start = |item: Item<'_>| self.place_of(item).start;
        if script.items().next().map(start) != kept.first().copied().map(start) {
            text.copy_notice(script);
        }
        for &item in &kept {
            let span = span_of(item);
            text.copy_lead(&span, script);
            match item {
                Item::Import(import) => self.write_import(import, &mut text),
                Item::Object(object) => {
                    // An object that is needed only as a base is made abstract. It is then not
                    // built, and needs no files.
                    if !object.is_abstract() && !self.support.built.contains(&self.place_of(item)) {
                        text.add("abstract ", &object.header_span());
                    }
                    copy_object(object, &mut text);
                }
                Item::Assignment(_) | Item::Property(_) => text.copy(span.clone()),
            }
            text.finish(&span);
        }
        if kept.iter().all(|item| matches!(item, Item::Assignment(_))) {
            text.add_lines(PLACEHOLDER, &top);
        }
        text
    }

    fn place_of(&self, item: Item<'_>) -> Statement {
        Statement { script: self.script, start: span_of(item).start }
    }

    /// Returns whether `import` names an object that the package leaves out of the imported file.
    fn has_lost_target(&self, import: Import<'_>) -> bool {
        let (target, file) = (import.target().text(), self.scripts.read_by(import, self.script));
        let Some(file) = file.filter(|_| target != "*") else { return false };
        let object = self.scripts.base_in(file, target);
        !object.is_some_and(|object| {
            self.scripts.is_included(file) || self.support.kept.contains(&object)
        })
    }

    /// Removes redundant imports of objects that the package leaves out. One such import per file
    /// is still needed, to bring in that file's variables and imports, unless another statement
    /// imports the file anyway.
    fn drop_redundant_imports(&self, items: &mut Vec<Item<'_>>) {
        let file = |import| self.scripts.read_by(import, self.script);
        let imports = items.iter().filter_map(|&item| match item {
            Item::Import(import) if !self.has_lost_target(import) => Some(file(import)),
            _ => None,
        });
        let mut read = HashSet::from_iter(imports);
        items.retain(|&item| match item {
            Item::Import(import) if self.has_lost_target(import) => read.insert(file(import)),
            _ => true,
        });
    }

    fn write_import(&self, import: Import<'_>, text: &mut Text) {
        let (whole, target, file) = (import.span(), import.target().span(), import.file());
        let between = |start, end| whole.source().between(start, end);
        text.copy(between(whole.start, target.start));
        match self.has_lost_target(import) {
            true => text.add("*", &target),
            false => text.copy(target.clone()),
        }
        let Some(rest) = whole.source().span(target.range().end..file.span().range().start) else {
            return;
        };
        text.copy(rest);
        let script = self.scripts.read_by(import, self.script);
        match script.and_then(|script| self.names.get(&script)) {
            Some(name) if name != file.text() => {
                text.add(Word::of(file).replacement_edit(name).text(), &file.span());
            }
            _ => text.copy(file.span()),
        }
    }
}

fn span_of(item: Item<'_>) -> Span {
    match item {
        Item::Import(import) => import.span(),
        Item::Assignment(set) => set.span(),
        Item::Object(object) => object.span(),
        Item::Property(line) => line.span(),
    }
}

/// Copies an object without its `#include` lines. An overlay of OGRE 1.10 can contain them, but the
/// package already has the included templates above the overlay.
fn copy_object(object: Object<'_>, text: &mut Text) {
    let whole = object.span();
    let mut start = whole.start;
    for include in object.items().filter(|item| matches!(item, Item::Import(_))).map(span_of) {
        text.copy(whole.source().between(start, include.start));
        start = include.end;
    }
    text.copy(whole.source().between(start, whole.end));
}

/// Writes a new script for objects that move. An object loses access to its bases and variables
/// when it moves, so an object that uses any is written in resolved form.
fn write_moved(objects: &[Statement], scripts: &Scripts<'_>) -> Text {
    let objects = Vec::from_iter(objects.iter().filter_map(|&object| scripts.object(object)));
    let needs_resolving = |object: Object<'_>| {
        !object.grammar().reads_lines() && (object.inherits() || object.needs_expanding())
    };
    let wanted = objects.iter().filter(|&&object| needs_resolving(object));
    let wanted = HashSet::from_iter(wanted.map(|object| object.source().label()));
    let resolved = scripts.compiler.resolve_some(|file| wanted.contains(&file.label()));
    let trees = resolved.files().flat_map(|file| file.objects());
    let trees = HashMap::from_iter(trees.map(|tree| (tree.written.span().place(), tree)));

    let (mut text, mut scripts_seen) = (Text::default(), HashSet::default());
    for object in objects {
        let (span, script) = (object.span(), object.script());
        let is_first = script.items().next().is_some_and(|first| span_of(first) == span);
        if scripts_seen.insert(script.source().id()) && !is_first {
            text.copy_notice(script);
        }
        text.copy_lead(&span, script);
        match trees.get(&span.place()).filter(|_| needs_resolving(object)) {
            Some(&tree) => {
                let mut writer = Writer::new(scripts.compiled.dialect);
                let lines = writer.resolved(Node::Object(tree)).trim_end();
                text.add_lines(lines, &object.header_span());
            }
            None => copy_object(object, &mut text),
        }
        text.finish(&span);
    }
    text
}

//! Resolves an overlay script of OGRE 1.10. The only step is to insert each included file at the
//! place where it is first included.

use foldhash::HashSet;

use super::files::Files;
use super::import_list::ImportList;
use super::resolved::{BYTES_PER_IMPORT, ResolvedScript};
use super::tree::Child;
use crate::Limits;
use crate::base::diagnostic::{Quoted, Sink, code};
use crate::base::memory::{Meter, OutOfMemory};
use crate::base::source::SourceId;
use crate::compiler::ast::{Import, Item, Script};

pub(super) fn resolve<'f: 's, 's>(
    script: &'s Script,
    files: &dyn Files<'f>,
    limits: &Limits,
    mut meter: Meter,
) -> Result<ResolvedScript<'s>, OutOfMemory> {
    let mut splicer = Splicer {
        files,
        depth_limit: limits.import_depth,
        sink: Sink::new(limits),
        nodes: Vec::new(),
        included: Vec::new(),
        chain: Vec::new(),
        finished: HashSet::default(),
    };
    splicer.add_script(script);
    meter
        .charge(2 * size_of_val(&splicer.nodes[..]) + splicer.included.len() * BYTES_PER_IMPORT)?;
    Ok(ResolvedScript {
        meter: Some(meter),
        nodes: Some(splicer.nodes),
        imports: ImportList::new(splicer.included, None),
        diagnostics: splicer.sink.into_vec(),
        ..ResolvedScript::as_written(script)
    })
}

/// Inserts included files into one script. Included scripts live for `'f`, but the including script
/// may live only for `'s`.
struct Splicer<'r, 'f, 's> {
    files: &'r dyn Files<'f>,
    depth_limit: usize,
    sink: Sink,
    nodes: Vec<Child<'s>>,
    included: Vec<(&'s Script, Import<'s>)>,
    /// The files that are currently being read, outermost first.
    chain: Vec<SourceId>,
    finished: HashSet<SourceId>,
}

impl<'f: 's, 's> Splicer<'_, 'f, 's> {
    fn add_script(&mut self, script: &'s Script) {
        self.chain.push(script.source().id());
        for item in script.top_level() {
            if let Item::Object(overlay) = item {
                for inner in overlay.block() {
                    self.include(inner);
                }
            }
            self.include(item);
            self.nodes.extend(Child::written(item));
        }
        self.finished.extend(self.chain.pop());
    }

    fn include(&mut self, item: Item<'s>) {
        let Item::Import(import) = item else { return };
        let (name, span) = (import.file().text(), import.file().span());
        let Some(script) = self.files.import(import, &mut self.sink) else {
            return self.sink.report(code::IMPORT_NOT_FOUND, span, |draft| {
                let name_in_quotes = Quoted(name);
                draft
                    .with_message(format!(
                        "cannot find {name_in_quotes}; OGRE stops loading the group here"
                    ))
                    .with_advice(self.files.suggest(name))
            });
        };
        if self.finished.contains(&script.source().id()) {
            return;
        }
        if self.chain.contains(&script.source().id()) {
            self.sink.report(code::IMPORT_CYCLE, span, |draft| {
                draft
                    .with_message(format!("{} includes itself through this line", Quoted(name)))
                    .with_help("move the shared templates to a third file; OGRE crashes on this")
            });
        } else if self.chain.len() > self.depth_limit {
            self.sink.report(code::LIMIT_EXCEEDED, span, |draft| {
                draft
                    .with_message(format!(
                        "this ends a chain of more than {} imports",
                        self.depth_limit
                    ))
                    .with_help("import the files directly")
            });
        } else {
            self.included.push((script, import));
            self.add_script(script);
        }
    }
}

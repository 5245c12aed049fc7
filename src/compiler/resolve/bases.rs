//! The outer half of the second pass, which walks a script from top to bottom and finds each
//! object's bases. `merge.rs` applies them.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};

use super::library::{Conditions, Library, Table, index_by_name};
use super::merge::{Merger, TooLarge};
use super::tree::{Child, ObjectNode, Scope, with_child};
use crate::base::class::Class;
use crate::base::diagnostic::names::NameIndex;
use crate::base::diagnostic::{Advice, Quoted, Sink, code, suggest};
use crate::base::memory::{Meter, OutOfMemory};
use crate::compiler::ast::{self, Import, ObjectId, Script};
use crate::{Diagnostic, Dialect, Limits};

/// Once a script has exceeded the growth limit, an object is kept only if it grew by at most this
/// much.
const MODEST_GROWTH: usize = 256;

/// The maximum number of objects to visit when searching for an inheritance cycle.
const MAX_CYCLE_LENGTH: usize = 64;

/// An upper estimate of the text for one statement. The writer builds each object as a single
/// string, so this limits the size of an object.
const BYTES_PER_WRITTEN_STATEMENT: usize = 512;

pub(super) fn resolve<'f>(
    script: &'f Script,
    table: &Table<'f>,
    failed: &[(&'f str, Import<'f>)],
    dialect: Dialect,
    limits: &Limits,
    mut meter: Meter,
) -> Result<Library<'f>, OutOfMemory> {
    let nodes: Vec<_> = script.top_level().filter_map(Child::written).collect();
    // Charge twice, because the index of names uses as much memory as the nodes.
    meter.charge(2 * nodes.capacity() * size_of::<Child<'_>>())?;
    let inherits =
        nodes.iter().filter_map(Child::as_object).any(|object| object.written.inherits());
    let mut walk = Walk {
        index: if inherits { index_by_name(&nodes) } else { HashMap::default() },
        nodes,
        current: 0,
        table,
        failed,
        imported_bases: HashMap::default(),
        used_bases: HashSet::default(),
        dropped: HashSet::default(),
        own_names: None,
        merger: Merger {
            dialect,
            sink: Sink::new(limits),
            budget: 0,
            height_limit: limits.nesting_depth,
            meter,
        },
    };
    let growth = if inherits { walk.top_level(script, limits)? } else { 0 };
    let Merger { sink, mut meter, .. } = walk.merger;
    meter.charge(sink.footprint())?;
    meter.trim();
    Ok(Library {
        id: 0,
        nodes: walk.nodes,
        index: HashMap::default(),
        names: OnceLock::new(),
        conditions: Conditions::new(
            walk.imported_bases.into_iter().collect(),
            table,
            failed.len(),
            limits,
        ),
        diagnostics: sink.into_vec(),
        used_bases: walk.used_bases.into_iter().collect(),
        growth,
        meter,
    })
}

struct Walk<'w, 'f> {
    /// The top-level nodes. Those before `current` have had their bases applied. The rest are still
    /// as written, which is also the state in which OGRE would use them as bases.
    nodes: Vec<Child<'f>>,
    index: HashMap<&'f str, usize>,
    current: usize,
    table: &'w Table<'f>,
    failed: &'w [(&'f str, Import<'f>)],
    imported_bases: HashMap<&'f str, Option<ObjectNode<'f>>>,
    used_bases: HashSet<ObjectId>,
    dropped: HashSet<usize>,
    /// The names of the script's own objects and of individually imported objects, for suggestions.
    own_names: Option<NameIndex>,
    merger: Merger,
}

impl<'f> Walk<'_, 'f> {
    /// Applies the bases of every top-level object. Returns how much the script grew.
    fn top_level(&mut self, script: &Script, limits: &Limits) -> Result<usize, OutOfMemory> {
        let allowance = limits.file_allowance(script.size());
        let (mut left, mut per_object) = (allowance, usize::MAX);
        for current in 0..self.nodes.len() {
            let Some(mut object) =
                self.nodes[current].as_object().filter(|object| object.written.inherits()).cloned()
            else {
                continue;
            };
            self.current = current;
            let budget = left.min(per_object);
            self.merger.budget = budget;
            let outcome = self.object(&mut object, None);
            left -= budget - self.merger.budget;
            let message = match outcome {
                Ok(()) if object.size() <= limits.memory / BYTES_PER_WRITTEN_STATEMENT => {
                    self.nodes[current] = Child::Object(object);
                    continue;
                }
                Err(TooLarge::Memory) => return Err(OutOfMemory),
                _ if !self.dropped.is_empty() => None,
                Ok(()) => {
                    Some("inheritance makes this object too large for the memory limit".to_owned())
                }
                Err(TooLarge::Size) => {
                    Some(format!("inheritance adds more than {allowance} statements to this file"))
                }
                Err(TooLarge::Height) => Some(format!(
                    "inheritance nests blocks more than {} deep",
                    limits.nesting_depth
                )),
            };
            if let Some(message) = message {
                self.report_excessive_growth(object.written, message);
                (left, per_object) =
                    (limits.with_growth(0).file_allowance(script.size()), MODEST_GROWTH);
            }
            self.dropped.insert(current);
        }
        if self.dropped.is_empty() {
            return Ok(allowance - left);
        }
        let is_modest =
            |object: &ObjectNode<'_>| object.size() <= object.written.size() + MODEST_GROWTH;
        let nodes = std::mem::take(&mut self.nodes).into_iter().zip(0..);
        self.nodes = nodes
            .filter(|(node, at)| {
                !self.dropped.contains(at) && node.as_object().is_none_or(is_modest)
            })
            .map(|(node, _)| node)
            .collect();
        Ok(allowance)
    }

    fn report_excessive_growth(&mut self, object: ast::Object<'f>, message: String) {
        self.merger.sink.report(code::LIMIT_EXCEEDED, object.header_span(), |draft| {
            draft.with_message(message).with_help(
                "look for a base that is inherited more than once; the objects in this file that \
                 grow a lot are left out",
            )
        });
    }

    fn object(
        &mut self,
        object: &mut ObjectNode<'f>,
        scope: Option<&Scope<'_, 'f>>,
    ) -> Result<(), TooLarge> {
        if object.copied || (object.merged.is_none() && !object.written.inherits()) {
            return Ok(());
        }
        let written = object.written;
        if object.edit_and_charge(&mut self.merger.meter)?.has_bases {
            for (base, position) in written.bases().zip(0..) {
                self.inherit(object, base, position == 0, scope)?;
            }
        }
        let merged = object.edit();
        for index in 0..merged.children.len() {
            with_child(written, merged, index, scope, |child, scope| {
                self.object(child, Some(scope))
            })?;
        }
        if !merged.inherited.is_empty() {
            merged.inherited.append(&mut merged.children);
            merged.children = std::mem::take(&mut merged.inherited);
            // A long chain of bases makes long lists, whose spare capacity would double the memory.
            if merged.children.len() > MODEST_GROWTH {
                merged.children.shrink_to_fit();
            }
        }
        self.merger.measure(merged, scope)
    }

    fn inherit(
        &mut self,
        object: &mut ObjectNode<'f>,
        name: ast::Atom<'f>,
        is_first: bool,
        scope: Option<&Scope<'_, 'f>>,
    ) -> Result<(), TooLarge> {
        let written = object.written;
        let Some(base) = self.find(name)? else {
            self.report_missing(written, name);
            return Ok(());
        };
        let is_enclosing = self.index.get(name.lexeme()) == Some(&self.current);
        if is_enclosing && scope.is_none() {
            self.report_cycle(name, &[]);
        }
        self.used_bases.insert(base.written.id());
        if written.class_id() == Class::OverlayElement {
            if !base.written.is_abstract() {
                return Ok(());
            }
            object.edit().has_template &= !is_first;
        }
        self.check_class(written, name, base.written);
        if is_enclosing {
            self.merger.apply_enclosing(Scope::chain(scope).count(), object, scope)
        } else {
            self.merger.apply(&base, object, scope)
        }
    }

    fn find(&mut self, name: ast::Atom<'f>) -> Result<Option<ObjectNode<'f>>, TooLarge> {
        let Some(&at) = self.index.get(name.lexeme()) else {
            let base = self
                .imported_bases
                .entry(name.lexeme())
                .or_insert_with(|| self.table.get(name.lexeme()).cloned());
            return Ok(base.clone());
        };
        if self.dropped.contains(&at) {
            return Err(TooLarge::Size);
        }
        let base = self.nodes[at].as_object().cloned();
        if let Some(later) =
            base.as_ref().filter(|base| at > self.current && base.written.inherits())
        {
            self.report_later_base(name, later.written, at);
        }
        Ok(base)
    }

    fn report_missing(&mut self, object: ast::Object<'f>, name: ast::Atom<'f>) {
        if !self.merger.sink.has_room(code::BASE_NOT_FOUND, object.source()) {
            return;
        }
        let might_supply_base =
            |(target, _): &&(&str, Import<'f>)| *target == "*" || *target == name.lexeme();
        let cause = self.failed.iter().find(might_supply_base).map(|(_, import)| import.span());
        let message = format!("cannot find the base {}", Quoted(name.lexeme()));
        let mut diagnostic = Diagnostic::new(code::BASE_NOT_FOUND, name.span(), message)
            .with_advice(self.advice_on_missing(object, name));
        // OGRE reports the error on the header's first line, but the base may be on a later line.
        let header = object.header_span();
        if header.spans_lines() {
            diagnostic.relate(header, "in this header");
        }
        // An overlay element's translator looks up the base again, and reports the same problem.
        let is_sought_again = object.class_id() == Class::OverlayElement && cause.is_none();
        self.merger.sink.push(if is_sought_again {
            diagnostic.explaining(name.span())
        } else {
            diagnostic.following_from(cause)
        });
    }

    fn advice_on_missing(&mut self, object: ast::Object<'f>, name: ast::Atom<'f>) -> Advice {
        let word = name.text();
        let advice = if name.lexeme() != word {
            let help = "OGRE keeps a base's quotation marks as part of its name: remove them";
            return Advice::rewording(help.to_owned(), name.lexeme(), word);
        } else if let Some(bare) = word.strip_suffix(',') {
            let help = "bases are separated by spaces, not commas";
            return Advice::respelling(help.to_owned(), word, bare);
        } else if object.class_id() == Class::OldElement {
            "OGRE still applies the template; to avoid the error, write both headers as \
             `overlay_element Name Type`"
        } else {
            let all_names =
                || self.index.keys().copied().chain(self.table.single_names()).collect();
            let own_names = self.own_names.get_or_insert_with(all_names).near(word);
            let names = own_names.chain(self.table.names_near(word));
            let heir = object.enclosing().last().and_then(ast::Object::name);
            match suggest::did_you_mean(word, names.filter(|&name| Some(name) != heir)) {
                Some(suggestion) => return suggestion,
                None => "a base must be a top-level object of this file, or be imported",
            }
        };
        advice.into()
    }

    fn check_class(&mut self, object: ast::Object<'f>, name: ast::Atom<'f>, base: ast::Object<'f>) {
        let family = |object: ast::Object<'_>| match object.class_id() {
            Class::Other => None,
            Class::Program(_) => Some(Class::Program(Default::default())),
            Class::ProgramRef(_) => Some(Class::DefaultParams),
            Class::TargetOutput => Some(Class::Target),
            Class::OldElement => Some(Class::OverlayElement),
            Class::Sampler => Some(Class::TextureUnit),
            class => Some(class),
        };
        if family(object).zip(family(base)).is_some_and(|(own, other)| own != other) {
            self.merger.sink.report(code::BASE_OF_OTHER_CLASS, name.span(), |draft| {
                draft
                    .with_message(format!(
                        "this {} inherits from {}, which is a {}",
                        object.class(),
                        Quoted(name.text()),
                        base.class()
                    ))
                    .with_related(
                        base.header_span(),
                        "the base is the last top-level object of that name",
                    )
                    .with_help(format!(
                        "OGRE still copies the base's contents; inherit from an `abstract {}` \
                         instead",
                        object.class()
                    ))
            });
        }
    }

    fn report_later_base(&mut self, name: ast::Atom<'f>, base: ast::Object<'f>, at: usize) {
        if !self.merger.sink.has_room(code::BASE_DEFINED_LATER, base.source()) {
            return;
        }
        let mut path = Vec::new();
        if self.leads_back(at, &mut path, &mut HashSet::default()) {
            return self.report_cycle(name, &path);
        }
        self.merger.sink.report(code::BASE_DEFINED_LATER, name.span(), |draft| {
            draft
                .with_message(format!(
                    "{} is defined further down, so what it inherits from its own bases is not \
                     passed on to this object",
                    Quoted(name.text())
                ))
                .with_related(base.header_span(), "OGRE has not applied this object's bases yet")
                .with_help("move the base above the objects that inherit from it")
        });
    }

    /// Returns `true` if the object at index `from` inherits from the current object, directly or
    /// indirectly. If so, `path` receives the names of the bases along the way.
    fn leads_back(
        &self,
        from: usize,
        path: &mut Vec<ast::Atom<'f>>,
        visited: &mut HashSet<usize>,
    ) -> bool {
        let Some(object) = self.nodes[from].as_object() else { return false };
        if visited.len() >= MAX_CYCLE_LENGTH || !visited.insert(from) {
            return false;
        }
        for base in object.written.bases().take(MAX_CYCLE_LENGTH) {
            path.push(base);
            if self
                .index
                .get(base.lexeme())
                .is_some_and(|&at| at == self.current || self.leads_back(at, path, visited))
            {
                return true;
            }
            path.pop();
        }
        false
    }

    fn report_cycle(&mut self, name: ast::Atom<'f>, path: &[ast::Atom<'f>]) {
        self.merger.sink.report(code::INHERITANCE_CYCLE, name.span(), |draft| {
            let Some(own) = path.last() else {
                return draft
                    .with_message(format!(
                        "{} inherits from itself, so its properties apply twice",
                        Quoted(name.text())
                    ))
                    .with_help(
                        "a local object hides an imported one of the same name: rename one of them",
                    );
            };
            let names: Vec<_> = [own, &name]
                .into_iter()
                .chain(path)
                .map(|step| Quoted(step.text()).to_string())
                .collect();
            let mut diagnostic = draft
                .with_message(format!("these bases form a cycle: {}", names.join(" -> ")))
                .with_help("remove one of the bases");
            for step in path {
                diagnostic.relate(step.span(), "the cycle continues here");
            }
            diagnostic
        });
    }
}

//! The third pass, which replaces each variable with the words of its value.

use std::convert::Infallible;

use super::globals::{Binding, Globals, Presets};
use super::tree::{Child, Expanded, ExpandedValue, ObjectNode, Scope, with_child};
use super::{Provenance, ResolvedScript};
use crate::base::diagnostic::code::{self, Code};
use crate::base::diagnostic::{Advice, Draft, Edit, Quoted, Sink, suggest};
use crate::base::memory::Meter;
use crate::compiler::ast::{Assignment, Atom, Property};
use crate::compiler::syntax::{self, TokenKind};
use crate::{Diagnostic, Dialect, Limits};

/// One use of a variable may consume the file's allowance divided by this number, so that some of
/// the allowance is left for other uses.
const SHARE_OF_ONE_USE: usize = 8;

/// Expands the variables in `nodes`. Returns how much the script grew.
pub(super) fn expand<'f>(
    nodes: &mut [Child<'f>],
    script: &ResolvedScript<'f>,
    dialect: Dialect,
    presets: &'f Presets,
    limits: &Limits,
    sink: &mut Sink,
    meter: &mut Meter,
) -> usize {
    let imported = script.imports.with_shared(script.shared_globals.as_deref().unwrap_or_default());
    let imported = imported.map(|&(imported, _)| imported);
    let globals = Globals::new(presets, std::iter::once(script.script).chain(imported));
    globals.report_repeats(limits.diagnostics_per_file.saturating_add(1), sink);
    let allowance = limits.allowance(script.script.size());
    let mut expander = Expander {
        dialect,
        globals,
        meter,
        provenance: script.provenance(),
        sink,
        depth_limit: limits.nesting_depth,
        budget: allowance,
        limit_per_use: allowance / SHARE_OF_ONE_USE,
        active: Vec::new(),
        words: Vec::new(),
        incomplete: false,
        property: None,
    };
    for node in nodes {
        match node {
            Child::Object(object) if object.written.is_abstract() => {}
            Child::Object(object) => {
                expander.provenance.definition = Some(object.written);
                expander.object(object, None, true);
            }
            Child::Property(property, values) => {
                expander.provenance.definition = None;
                *values = Some(expander.values(property.values(), None, true));
            }
        }
    }
    allowance - expander.budget
}

struct Expander<'e, 'f> {
    dialect: Dialect,
    globals: Globals<'f>,
    meter: &'e mut Meter,
    provenance: Provenance<'e>,
    sink: &'e mut Sink,
    depth_limit: usize,
    budget: usize,
    limit_per_use: usize,
    /// The variables being expanded, outermost first.
    active: Vec<(&'f str, Option<Assignment<'f>>)>,
    /// The values so far of the statement that is being expanded.
    words: Vec<ExpandedValue<'f>>,
    /// Whether a variable in that statement has failed to expand.
    incomplete: bool,
    /// The statement that is being expanded, if it is a property in a block.
    property: Option<Property<'f>>,
}

/// A limit was exceeded, so the rest of this use of a variable is not expanded.
struct PastLimit;

impl<'e, 'f: 'e> Expander<'e, 'f> {
    /// Expands the variables in an object and its descendants. Inside an abstract object, `expand`
    /// is false and variables are left unchanged.
    fn object(&mut self, object: &mut ObjectNode<'f>, outer: Option<&Scope<'_, 'f>>, expand: bool) {
        if !object.needs_expanding() {
            return;
        }
        let written = object.written;
        let expand = expand && !written.is_abstract();
        let Ok(merged) = object.edit_and_charge(self.meter) else { return };
        if written.values().any(Atom::is_variable) {
            let scope = Scope { written, object: merged, child: 0, outer };
            merged.values = Some(self.values(written.values(), Some(&scope), expand));
        }
        for index in 0..merged.children.len() {
            match merged.children[index] {
                Child::Property(property, _) if property.needs_expanding() => {
                    let scope = Scope { written, object: merged, child: index, outer };
                    self.property = Some(property);
                    let values = self.values(property.values(), Some(&scope), expand);
                    self.property = None;
                    merged.children[index] = Child::Property(property, Some(values));
                }
                Child::Property(..) => {}
                Child::Object(_) => {
                    let Ok(()) =
                        with_child::<Infallible>(written, merged, index, outer, |child, scope| {
                            self.object(child, Some(scope), expand);
                            Ok(())
                        });
                }
            }
        }
    }

    fn values(
        &mut self,
        atoms: impl Iterator<Item = Atom<'f>>,
        scope: Option<&Scope<'_, 'f>>,
        expand: bool,
    ) -> Expanded<'f> {
        for atom in atoms {
            if !(atom.is_variable() && expand) {
                if expand && atom.kind() == TokenKind::Quote {
                    self.check_quote(atom, scope);
                }
                self.words.push(ExpandedValue { text: atom.text(), atom, set: None });
                continue;
            }
            let (length, floor) =
                (self.words.len(), self.budget.saturating_sub(self.limit_per_use));
            if self.variable(atom.text(), atom, scope, floor).is_err() {
                self.words.truncate(length);
                self.incomplete = true;
                self.active.clear();
            }
        }
        if self.meter.charge(size_of_val(self.words.as_slice()) + size_of::<usize>()).is_err() {
            self.words.clear();
        }
        let values = self.words.as_slice().into();
        self.words.clear();
        Expanded { values, incomplete: std::mem::take(&mut self.incomplete) }
    }

    fn lookup(&self, name: &str, scope: Option<&Scope<'_, 'f>>) -> Option<Binding<'f>> {
        Scope::variable(scope, name).map(Binding::of).or_else(|| self.globals.get(name))
    }

    /// Appends the words of the variable `name`, which `atom` uses directly or through other
    /// variables.
    fn variable(
        &mut self,
        name: &'f str,
        atom: Atom<'f>,
        scope: Option<&Scope<'_, 'f>>,
        floor: usize,
    ) -> Result<(), PastLimit> {
        let Some(Binding { text, set }) = self.lookup(name, scope) else {
            self.incomplete = true;
            self.report_undefined(name, atom, scope);
            return self.charge(1, floor, atom);
        };
        let is_cycle = self.active.iter().any(|&(active, _)| active == name);
        if is_cycle || self.active.len() >= self.depth_limit {
            self.report_cycle_or_depth(name, atom, is_cycle);
            return Err(PastLimit);
        }
        self.charge(1 + text.len() / 8, floor, atom)?;
        self.active.push((name, set));
        let Some(tokens) = syntax::parse_value(text, self.dialect) else {
            self.report(code::INVALID_VARIABLE_VALUE, atom, |draft| {
                draft
                    .with_message(format!(
                        "the value of {} contains a colon, a brace, a line break or an unclosed \
                         quote",
                        Quoted(name)
                    ))
                    .with_help(format!(
                        "add a second, escaped pair of quotation marks, as in `set {name} \
                         \"\\\"a:b\\\"\"`; OGRE builds nothing in this file"
                    ))
                    .with_unsafe_fix(set.map(|set| {
                        Edit::replace(set.value().span(), syntax::quoted(&syntax::quoted(text)))
                    }))
            });
            return Err(PastLimit);
        };
        self.charge_memory(tokens.len(), text)?;
        for token in tokens {
            let lexeme = token.lexeme(text);
            match token.kind {
                TokenKind::Variable => self.variable(lexeme, atom, scope, floor)?,
                // Escapes were already removed when the value of the `set` was read.
                TokenKind::Quote => {
                    self.words.push(ExpandedValue { text: &lexeme[1..lexeme.len() - 1], atom, set })
                }
                _ => self.words.push(ExpandedValue { text: lexeme, atom, set }),
            }
        }
        self.active.pop();
        Ok(())
    }

    /// Charges the memory for adding `words` values to the statement, and for their `text`, which
    /// the model copies.
    fn charge_memory(&mut self, words: usize, text: &str) -> Result<(), PastLimit> {
        let wanted = self.words.len() + words;
        let growth = if wanted > self.words.capacity() { 2 * wanted } else { 0 };
        self.meter.charge(growth * size_of::<ExpandedValue<'_>>() + text.len()).or(Err(PastLimit))
    }

    fn charge(&mut self, cost: usize, floor: usize, atom: Atom<'f>) -> Result<(), PastLimit> {
        if let Some(left) = self.budget.checked_sub(cost).filter(|&left| left >= floor) {
            self.budget = left;
            return Ok(());
        }
        self.active.truncate(1);
        self.report(code::LIMIT_EXCEEDED, atom, |draft| {
            draft
                .with_message(format!("{} expands to too many values", Quoted(atom.text())))
                .with_help(
                    "look for a chain of variables that each use the next one more than once",
                )
        });
        Err(PastLimit)
    }

    /// Reports a problem at a use of a variable, with the chain of `set` statements as related
    /// places.
    fn report(&mut self, code: Code, atom: Atom<'f>, build: impl FnOnce(Draft) -> Diagnostic) {
        let span = atom.span();
        if self.sink.has_room(code, span.source()) {
            let mut diagnostic = build(Draft::new(code, span));
            // OGRE also reports the missing value, on the first line of the property.
            if let Some(whole) = self.property.map(Property::span).filter(crate::Span::spans_lines)
            {
                diagnostic.relate(whole, "as a result, this property is missing a value");
            }
            for (name, set) in &self.active {
                if let Some(set) = set {
                    diagnostic.relate(set.span(), format!("{} is set here", Quoted(name)));
                }
            }
            self.sink.push(self.provenance.trace(diagnostic));
        }
    }

    fn report_undefined(&mut self, name: &'f str, atom: Atom<'f>, scope: Option<&Scope<'_, 'f>>) {
        if !self.sink.has_room(code::UNDEFINED_VARIABLE, atom.span().source()) {
            return;
        }
        let is_new = !self.sink.has_seen(code::UNDEFINED_VARIABLE, &atom.span());
        let advice = is_new.then(|| self.advice_on_undefined(name, scope));
        self.report(code::UNDEFINED_VARIABLE, atom, |draft| {
            let fault = draft.with_message(format!("the variable {} is not set", Quoted(name)));
            advice.into_iter().fold(fault, Diagnostic::with_advice)
        });
    }

    fn advice_on_undefined(&self, name: &str, scope: Option<&Scope<'_, 'f>>) -> Advice {
        /// The longest prefix of the name that is looked up as a variable.
        const MAX_STEM_LENGTH: usize = 200;
        let mut stems = name.match_indices(['.', '/']).map(|(end, _)| &name[..end]);
        if let Some(stem) =
            stems.find(|stem| stem.len() <= MAX_STEM_LENGTH && self.lookup(stem, scope).is_some())
        {
            let stem = Quoted(stem);
            return format!(
                "a variable's name runs to the end of the word; put the whole value in {stem}"
            )
            .into();
        }
        /// The maximum number of local variables to compare. A script with more is generated, and
        /// so is unlikely to have typos.
        const MAX_LOCALS: usize = 512;
        let locals = Scope::chain(scope).flat_map(|scope| scope.object.variables.iter());
        let locals = locals.take(MAX_LOCALS).map(|set| -> &str { set.name() });
        suggest::did_you_mean(name, locals.chain(self.globals.names_near(name))).unwrap_or_else(
            || format!("add `set {name} VALUE` to this object, or to one around it").into(),
        )
    }

    fn report_cycle_or_depth(&mut self, name: &'f str, atom: Atom<'f>, is_cycle: bool) {
        if !is_cycle {
            let message = format!(
                "variables refer to other variables more than {} levels deep",
                self.depth_limit
            );
            self.active.truncate(1);
            return self.report(code::LIMIT_EXCEEDED, atom, |draft| {
                draft.with_message(message).with_help("set the value more directly")
            });
        }
        let cycle = self
            .active
            .iter()
            .map(|&(active, _)| active)
            .skip_while(|&active| active != name)
            .chain([name]);
        let names: Vec<_> = cycle.map(|name| Quoted(name).to_string()).collect();
        self.report(code::VARIABLE_CYCLE, atom, |draft| {
            draft
                .with_message(format!("these variables form a cycle: {}", names.join(" -> ")))
                .with_help(
                    "a variable cannot be used in its own value, even if an outer variable has the \
                 same name; OGRE crashes on this",
                )
        });
    }

    fn check_quote(&mut self, atom: Atom<'f>, scope: Option<&Scope<'_, 'f>>) {
        if atom.text().starts_with('$') && self.lookup(atom.text(), scope).is_some() {
            self.sink.report(code::UNEXPANDED_VARIABLE, atom.span(), |draft| {
                draft
                    .with_message("a variable in quotation marks is not expanded")
                    .with_help(format!("write {}", Quoted(atom.text())))
                    .with_unsafe_fix(Edit::replace(atom.span(), atom.text()))
            });
        }
    }
}

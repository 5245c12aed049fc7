//! Collects the locations of the lines that checks point to. They come from the resolved trees,
//! because the model does not store them.

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::{compositors, templates};
use crate::base::class::Class;
use crate::base::diagnostic::Sink;
use crate::base::memory::{Budget, Meter, OutOfMemory};
use crate::base::source::Point;
use crate::compiler::ast::ObjectId;
use crate::compiler::resolve::{Object, ResolvedScript};
use crate::compiler::{Inspector, Options};
use crate::{Diagnostic, Span};

/// The estimated memory for one line, here and in the tables of the check that uses it, not
/// counting its names.
const BYTES_PER_LINE: usize = 256;

/// A name and its location.
pub(super) struct Named {
    pub(super) name: SmolStr,
    pub(super) span: Span,
}

/// The program that a block of parameters belongs to.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Owner {
    /// The program that contains the block, identified by the location of its header.
    Enclosing(Point),
    /// The program that a reference names.
    Referenced(SmolStr),
}

pub(super) struct Parameters {
    pub(super) script: usize,
    pub(super) owner: Owner,
    pub(super) lines: Vec<Named>,
}

pub(super) struct Lines<'a> {
    options: &'a Options,
    budget: Budget,
    meter: Meter,
    /// The `param_named` and `param_named_auto` lines. Within a script, each line is listed only
    /// once for each program.
    pub(super) parameters: Vec<Parameters>,
    known_parameters: HashSet<(Owner, Point, SmolStr)>,
    /// The values of the `entry_point` lines, keyed by the program's header.
    pub(super) entry_points: HashMap<Point, Span>,
    /// The `preprocessor_defines` lines, keyed by the program's header.
    pub(super) defines: HashMap<Point, Span>,
    /// The `set_texture_alias` lines, keyed by the material's header.
    pub(super) aliases: HashMap<Point, Vec<Named>>,
    /// The headers of the materials in `aliases` that have a base, or contain an object that has
    /// one.
    pub(super) heirs: HashSet<Point>,
    /// The imported file names, each with the index of the script that imports it.
    pub(super) imports: Vec<(usize, Named)>,
    /// The bases of the elements in OGRE 1.10's overlay scripts, which need no import. Each is
    /// paired with the index of the script that names it.
    pub(super) element_bases: Vec<(usize, Named)>,
    /// The mistakes in each abstract object that has any.
    pub(super) templates: Vec<(ObjectId, Vec<Diagnostic>)>,
    /// The faults that can be found from a single tree.
    pub(super) diagnostics: Sink,
}

impl Inspector for Lines<'_> {
    fn inspect(&mut self, script: &ResolvedScript<'_>, index: usize) {
        if self.meter.check().is_ok() && self.script(script, index).is_err() {
            let place = script.script.source().between(0, 0);
            let left_out = "from here on, parameters, aliases and abstract objects are not checked";
            let fault = Diagnostic::out_of_memory(place, &self.options.limits, left_out);
            self.diagnostics.push(fault.into_warning());
        }
    }
}

impl<'a> Lines<'a> {
    pub(super) fn new(options: &'a Options) -> Self {
        // A separate budget ensures that checking never makes the compiler run out of memory and
        // drop a definition.
        let budget = Budget::new(options.limits.memory / 4);
        Self {
            options,
            meter: budget.meter(),
            budget,
            parameters: Vec::new(),
            known_parameters: HashSet::default(),
            entry_points: HashMap::default(),
            defines: HashMap::default(),
            aliases: HashMap::default(),
            heirs: HashSet::default(),
            imports: Vec::new(),
            element_bases: Vec::new(),
            templates: Vec::new(),
            diagnostics: Sink::new(&options.limits),
        }
    }

    fn script(&mut self, script: &ResolvedScript<'_>, index: usize) -> Result<(), OutOfMemory> {
        self.known_parameters.clear();
        for import in script.script.imports() {
            let file = self.keep(import.file().text(), import.file().span())?;
            self.imports.push((index, file));
        }
        for template in script.abstract_objects() {
            let mistakes = templates::mistakes(template, script, self.options, &self.budget);
            if !mistakes.is_empty() {
                self.meter.charge(mistakes.iter().map(Diagnostic::footprint).sum())?;
                self.templates.push((template.written.id(), mistakes));
            }
        }
        let mut definitions =
            script.view().objects().filter(|object| object.class_id().is_definition());
        definitions.try_for_each(|definition| self.object(definition, index))
    }

    fn keep(&mut self, name: &str, span: Span) -> Result<Named, OutOfMemory> {
        self.meter.charge(BYTES_PER_LINE + name.len())?;
        Ok(Named { name: name.into(), span })
    }

    fn object(&mut self, object: Object<'_>, script: usize) -> Result<(), OutOfMemory> {
        let header = || object.span().start_point();
        let lines = |keyword| object.properties().filter(move |line| line.name() == keyword);
        match object.class_id() {
            Class::Compositor => {
                compositors::check_local_names(object, self.options, &mut self.diagnostics);
            }
            Class::Material => {
                for alias in lines("set_texture_alias").filter_map(|line| line.value(0)) {
                    let alias = self.keep(alias.text(), alias.span())?;
                    self.aliases.entry(header()).or_default().push(alias);
                }
                if self.aliases.contains_key(&header()) && has_base(object) {
                    self.heirs.insert(header());
                }
            }
            Class::Program(_) => {
                if let Some(name) = lines("entry_point").filter_map(|line| line.value(0)).last() {
                    self.entry_points.insert(header(), name.span());
                }
                if let Some(line) = lines("preprocessor_defines").last() {
                    self.defines.insert(header(), line.span());
                }
                // OGRE reads only the last block.
                let blocks =
                    object.objects().filter(|object| object.class_id() == Class::DefaultParams);
                if let Some(block) = blocks.last() {
                    self.block(block, Owner::Enclosing(header()), script)?;
                }
            }
            Class::ProgramRef(_) => {
                self.block(
                    object,
                    Owner::Referenced(object.name().unwrap_or_default().into()),
                    script,
                )?;
            }
            _ if object.written.grammar().reads_lines() => {
                if let Some(base) = object.template() {
                    let base = self.keep(base.lexeme(), base.span())?;
                    self.element_bases.push((script, base));
                }
            }
            _ => {}
        }
        object.objects().try_for_each(|child| self.object(child, script))
    }

    fn block(&mut self, block: Object<'_>, owner: Owner, script: usize) -> Result<(), OutOfMemory> {
        let mut lines = Vec::new();
        for line in block.properties() {
            if matches!(line.name(), "param_named" | "param_named_auto")
                && !line.is_incomplete()
                && let Some(name) = line.value(0)
                && self.known_parameters.insert((
                    owner.clone(),
                    line.written.start_point(),
                    name.text().into(),
                ))
            {
                // OGRE reports a property at the line where it starts, so point there too.
                let is_on_first_line = !line.span().spans_lines();
                let span = if is_on_first_line { name.span() } else { line.span() };
                lines.push(self.keep(name.text(), span)?);
            }
        }
        if !lines.is_empty() {
            self.parameters.push(Parameters { script, owner, lines });
        }
        Ok(())
    }
}

fn has_base(object: Object<'_>) -> bool {
    object.written.inherits() || object.objects().any(has_base)
}

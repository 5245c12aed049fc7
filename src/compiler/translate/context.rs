//! What a translator has to work with.

use std::any::Any;
use std::fmt;

use foldhash::HashMap;

use super::registry::{Event, Registry};
use super::{AnyOutput, Extensions};
use crate::base::diagnostic::code::Code;
use crate::base::diagnostic::{Draft, Sink};
use crate::base::memory::{Meter, OutOfMemory};
use crate::base::source::Point;
use crate::compiler::dictionary::{Link, Naming};
use crate::compiler::listener::ResourceName;
use crate::compiler::model::{Definition, ProgramParameters, ResourceKind, Untyped};
use crate::compiler::resolve::{Provenance, ResolvedScript};
use crate::{Diagnostic, Dialect, Limits, Span};

/// What the model, the registry and a later check keep for a name, beyond its text.
pub(super) const BYTES_PER_NAME: usize = 320;

/// What a list keeps for a word, beyond its text.
pub(super) const BYTES_PER_WORD: usize = 48;

/// How a script's translation reaches what the scripts before it defined.
pub(crate) enum Linker<'a> {
    Now(&'a mut Registry),
    /// On another thread, ahead of its turn. If it has to ask the registry, its result is
    /// discarded.
    Later {
        events: &'a mut Vec<Event>,
        asked: &'a mut bool,
    },
}

/// What a script yields besides its definitions.
pub(crate) struct Translated {
    pub(crate) sink: Sink,
    pub(crate) custom: Vec<AnyOutput>,
    pub(crate) untyped: Vec<Untyped>,
    /// Holds the memory of all that was built, the definitions too.
    pub(crate) meter: Meter,
}

/// Parameters that have been read once, for every heir to copy.
pub(super) struct Reading {
    pub(super) parameters: ProgramParameters,
    /// What a copy costs.
    pub(super) bytes: usize,
}

impl Translated {
    pub(super) fn new(sink: Sink, meter: Meter) -> Self {
        Self { sink, custom: Vec::new(), untyped: Vec::new(), meter }
    }
}

/// A [`Translator`](super::Translator)'s access to the compiler.
pub struct Context<'a> {
    pub(super) dialect: Dialect,
    pub(super) limits: &'a Limits,
    pub(super) extensions: &'a Extensions,
    pub(super) provenance: Provenance<'a>,
    pub(super) linker: Linker<'a>,
    pub(super) out: Translated,
    /// What each run of inherited parameters has given, by the places of its lines.
    pub(super) inherited: HashMap<Vec<Point>, Reading>,
    /// How much of what was charged stays in use if the present object is given up.
    pub(super) lasting_bytes: usize,
}

impl Context<'_> {
    /// The dialect being compiled.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Reports a fault. One that is written in a base is reported once, however many objects
    /// inherit it.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.out.sink.push(self.provenance.trace(diagnostic));
    }
}

impl<'a> Context<'a> {
    pub(super) fn new(
        script: &'a ResolvedScript<'a>,
        dialect: Dialect,
        limits: &'a Limits,
        extensions: &'a Extensions,
        linker: Linker<'a>,
        out: Translated,
    ) -> Self {
        let (provenance, inherited) = (script.provenance(), HashMap::default());
        Self { dialect, limits, extensions, provenance, linker, out, inherited, lasting_bytes: 0 }
    }

    pub(super) fn take_or_keep<T: Any>(&mut self, output: AnyOutput) -> Option<T> {
        output.downcast().map(|wanted| *wanted).map_err(|other| self.keep(other)).ok()
    }

    pub(super) fn keep(&mut self, output: AnyOutput) {
        match Definition::downcast(output) {
            Ok(definition) => self.define(definition),
            Err(custom) => self.out.custom.push(custom),
        }
    }

    #[cold]
    pub(super) fn fault(
        &mut self,
        code: Code,
        span: Span,
        build: impl FnOnce(Draft) -> Diagnostic,
    ) {
        let provenance = self.provenance;
        self.out.sink.report(code, span, |draft| provenance.trace(build(draft)));
    }

    pub(super) fn emit(&mut self, event: Event) {
        match &mut self.linker {
            Linker::Now(registry) => registry.apply(event),
            Linker::Later { events, .. } => events.push(event),
        }
    }

    pub(super) fn registry(&mut self) -> Option<&mut Registry> {
        match &mut self.linker {
            Linker::Now(registry) => Some(registry),
            Linker::Later { asked, .. } => {
                **asked = true;
                None
            }
        }
    }

    pub(super) fn define(&mut self, definition: Definition) {
        /// Its places in the registry's list and in its table of names.
        const ENTRY: usize = 128;
        let bytes = ENTRY + definition.size() + definition.name().len();
        if self.out.meter.charge(bytes).is_err() {
            return;
        }
        self.lasting_bytes = self.out.meter.charged();
        for listener in &self.extensions.listeners {
            listener.definition(&definition);
        }
        self.emit(Event::Define(definition));
    }

    /// Charges for text and names, some of which the registry keeps whatever becomes of the object.
    pub(super) fn charge_lasting(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        self.out.meter.charge(bytes)?;
        self.lasting_bytes += bytes;
        Ok(())
    }

    /// A copy of a nested object's name. If the memory has no room for it, the object ends.
    pub(super) fn keep_name(&mut self, name: &str) -> smol_str::SmolStr {
        let _ = self.out.meter.charge(name.len());
        name.into()
    }

    /// A reference to a resource, renamed by the listeners and, if it must exist, checked.
    pub(super) fn link(&mut self, naming: Naming, name: &str, span: Span) -> Link {
        let mut name = smol_str::SmolStr::new(name);
        for listener in &self.extensions.listeners {
            name = listener
                .rename(&ResourceName { kind: naming.kind(), name: &name, span: &span })
                .map_or(name, Into::into);
        }
        let link = Link { name, span: Some(span) };
        if let Naming::Requires(kind) = naming
            && (kind != ResourceKind::Material || self.dialect.requires_materials())
        {
            match &mut self.linker {
                Linker::Now(registry) => registry.require(kind, &link),
                Linker::Later { events, .. } => events.push(Event::Require(kind, link.clone())),
            }
        }
        link
    }
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("dialect", &self.dialect).finish_non_exhaustive()
    }
}

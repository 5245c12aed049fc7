//! The state that is passed to every translator.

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

/// The bytes that the model, the registry and a later check need for a name, excluding its text.
pub(super) const BYTES_PER_NAME: usize = 320;

/// The bytes that a list needs for a word, excluding its text.
pub(super) const BYTES_PER_WORD: usize = 48;

/// How the translation of a script accesses the definitions of earlier scripts.
pub(crate) enum Linker<'a> {
    Now(&'a mut Registry),
    /// The script is translated on another thread, ahead of its turn, and its changes to the
    /// registry are recorded as events. If it needs to read the registry, the result is discarded.
    Later {
        events: &'a mut Vec<Event>,
        asked: &'a mut bool,
    },
}

/// The results of translating a script, other than its definitions.
pub(crate) struct Translated {
    pub(crate) sink: Sink,
    pub(crate) custom: Vec<AnyOutput>,
    pub(crate) untyped: Vec<Untyped>,
    /// Accounts for the memory of everything that was built, including the definitions.
    pub(crate) meter: Meter,
}

/// Inherited parameters that have been translated once, so that every heir can copy them.
pub(super) struct CachedParameters {
    pub(super) parameters: ProgramParameters,
    /// The bytes that each copy is charged.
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
    /// The result of each run of inherited parameter lines, keyed by the positions of those lines.
    pub(super) inherited: HashMap<Vec<Point>, CachedParameters>,
    /// The number of charged bytes that stay in use if the current object is abandoned.
    pub(super) retained_bytes: usize,
}

impl Context<'_> {
    /// Returns the dialect that is being compiled.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Reports a diagnostic. A problem in a base is reported only once, however many objects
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
        Self { dialect, limits, extensions, provenance, linker, out, inherited, retained_bytes: 0 }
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
        /// The bytes that a definition takes in the registry's list and in its table of names.
        const ENTRY: usize = 128;
        let bytes = ENTRY + definition.size() + definition.name().len();
        if self.out.meter.charge(bytes).is_err() {
            return;
        }
        self.retained_bytes = self.out.meter.charged();
        for listener in &self.extensions.listeners {
            listener.definition(&definition);
        }
        self.emit(Event::Define(definition));
    }

    /// Charges memory for text and names. The charge remains even if the object is abandoned,
    /// because the registry keeps some of them.
    pub(super) fn charge_retained(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        self.out.meter.charge(bytes)?;
        self.retained_bytes += bytes;
        Ok(())
    }

    /// Copies the name of a nested object, and charges it to the memory budget. If the budget is
    /// exhausted, a later check of the meter ends the object.
    pub(super) fn keep_name(&mut self, name: &str) -> smol_str::SmolStr {
        let _ = self.out.meter.charge(name.len());
        name.into()
    }

    /// Creates a reference to a resource. The listeners can rename it, and if the resource must
    /// already exist, the registry checks that it does.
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

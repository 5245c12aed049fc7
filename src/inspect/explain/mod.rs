//! Explains where each setting of a definition comes from.
//!
//! ```
//! use ogre_script::Compiler;
//! use ogre_script::loader::Memory;
//!
//! let script = "abstract material Plain { receive_shadows off }\nmaterial Wall : Plain { }";
//! let files = Memory::from_iter([("a.material", script)]);
//! let text = Compiler::builder().loader(files).build().explain("Wall")[0].to_string();
//! assert!(text.contains("receive_shadows off  // a.material:1, from `Plain`"));
//! ```

mod json;
mod next;
mod origins;
mod report;

pub use report::Explanation;

use crate::compiler::model::Definition;
use crate::compiler::resolve::Resolved;
use crate::inspect::compare::Part;
use crate::names::{Index, Kind, Occurrence, Place, Role};
use crate::{Compiler, Dialect};
use origins::Tracer;
use report::Use;

impl Compiler {
    /// Returns an explanation of each definition with this name, of any kind.
    pub fn explain(&self, name: &str) -> Vec<Explanation> {
        let (compiled, resolved) = (self.compile(), self.resolve());
        let index = Index::new(compiled.names(), &resolved);
        let definitions =
            compiled.registry.definitions.iter().filter(|definition| definition.name() == name);
        definitions
            .map(|definition| Explanation::of(definition, &resolved, &index, self.dialect()))
            .collect()
    }
}

impl Explanation {
    pub(crate) fn of(
        definition: &Definition,
        resolved: &Resolved,
        index: &Index,
        dialect: Dialect,
    ) -> Self {
        let (kind, name) = (definition.kind(), definition.name());
        let uses = index.of_kind(Kind::Resource(kind.as_referred_to()));
        let uses = uses.filter(|used| used.name == name && used.role != Role::Definition);
        let part = Part::of(definition);
        let trace = || Tracer::trace(resolved, dialect, &part, definition.span());
        Self {
            kind,
            name: name.to_owned(),
            lines: json::trace(definition, &part, dialect).unwrap_or_else(trace),
            used_by: uses.map(describe).collect(),
        }
    }
}

fn describe(Occurrence { role, place, owner, .. }: &Occurrence) -> Use {
    let (span, kind_of_file, line) = match place {
        Place::Script(word) => (&word.span, "script", Some(word.span.line())),
        Place::Mesh(span) => (span, "mesh", None),
    };
    let file = span.source().name();
    let (kind, name) =
        owner.as_ref().map_or((kind_of_file, file), |owner| (&owner.class, &owner.name));
    Use { role: *role, kind: kind.into(), name: name.into(), file: file.into(), line }
}

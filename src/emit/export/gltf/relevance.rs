//! Which of the scripts' diagnostics have nothing to do with the materials that a model uses.

use foldhash::{HashMap, HashSet};

use crate::base::diagnostic::code;
use crate::compiler::ast::Script;
use crate::names::Lineage;
use crate::{Compilation, Compiler, Diagnostic, Span};

/// `used` are the headers of the model's materials, and `unmatched` its other materials' names.
pub(super) fn unrelated(compiled: &Compilation, used: &[Span], unmatched: &[String]) -> Vec<Span> {
    if compiled.diagnostics().is_empty() {
        return Vec::new();
    }
    let parser = Compiler::builder().dialect(compiled.dialect()).build();
    let sources = compiled.scripts.iter().flat_map(|it| it.imports.iter().chain([&it.source]));
    let sources: HashMap<_, _> = sources.map(|source| (source.label(), source)).collect();
    let scripts: Vec<_> = sources.values().map(|&source| parser.parse(source.clone())).collect();
    let lineage = Lineage::of(&scripts);
    let needed = lineage.with_ancestors(used);

    // A mistake may be the very reason that a material of the model is not defined.
    let may_hide = |script: &&Script| {
        unmatched.iter().any(|name| script.source().text().contains(name.as_str()))
    };
    let suspects: HashSet<_> =
        scripts.iter().filter(may_hide).map(|script| script.source().label()).collect();
    let matters = |span: &Span| {
        suspects.contains(span.source().label())
            || lineage.objects_touched_by(span).any(|object| needed.contains(&object))
    };
    let is_unrelated = |diagnostic: &&Diagnostic| {
        let related = diagnostic.related().iter().map(|related| related.span());
        diagnostic.code() != code::LIMIT_EXCEEDED.name
            && !related.chain([diagnostic.span()]).chain(diagnostic.cause()).any(matters)
    };
    compiled.diagnostics().iter().filter(is_unrelated).map(|it| it.span().clone()).collect()
}

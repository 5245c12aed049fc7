//! Diagnostics for references to missing definitions.

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::images::Images;
use super::registry::Registry;
use crate::base::class::Class;
use crate::base::diagnostic::names::NameIndex;
use crate::base::diagnostic::{Advice, Draft, Quoted, Sink, code};
use crate::compiler::model::{Definition, ResourceKind};
use crate::{Diagnostic, Limits, Span};

impl Registry {
    /// Returns the registry's diagnostics, including one for each unresolved reference. Those are
    /// reported only now, when it is known which names were defined later.
    pub(crate) fn take_diagnostics(
        &mut self,
        limits: &Limits,
        is_made_at_run_time: impl Fn(&str) -> bool,
    ) -> Vec<Diagnostic> {
        let mut sink = std::mem::replace(&mut self.sink, Sink::new(limits));
        let (mut suggestions, mut reported) = (Suggestions::default(), HashSet::default());
        for (kind, link) in std::mem::take(&mut self.missing) {
            if let Some(span) = link.span.clone()
                && !is_made_at_run_time(&link)
            {
                if !reported.insert((span.source().id(), span.start, link.name.clone())) {
                    continue;
                }
                if sink.has_seen(code::UNDEFINED_REFERENCE, &span) {
                    // A variable in a template can expand to several missing names, which then
                    // share one diagnostic.
                    sink.push(
                        Diagnostic::new(code::UNDEFINED_REFERENCE, span.clone(), "")
                            .with_related(span, format!("{} is missing too", Quoted(&link))),
                    );
                } else {
                    sink.report(code::UNDEFINED_REFERENCE, span, |draft| {
                        missing_definition(draft, self, (kind, &link), None, &mut suggestions)
                    });
                }
            }
        }
        self.images = Images::default();
        sink.into_vec()
    }
}

/// A cache of the "did you mean" suggestions for missing names.
#[derive(Default)]
pub(crate) struct Suggestions {
    defined: HashMap<ResourceKind, NameIndex>,
    given: HashMap<(ResourceKind, SmolStr), Option<Advice>>,
}

impl Suggestions {
    fn for_name(&mut self, kind: ResourceKind, name: &str, registry: &Registry) -> Option<Advice> {
        /// If more names than this are missing, the cause is a missing folder and not a typo.
        const MAX_NAMES: usize = 200;
        if self.given.len() >= MAX_NAMES {
            return None;
        }
        let of_kind = registry
            .definitions
            .iter()
            .filter(|definition| definition.kind().as_referred_to() == kind);
        let foreign = registry.foreign_datablocks.iter().filter(|_| kind == ResourceKind::Material);
        let names = of_kind.map(Definition::name).chain(foreign.map(SmolStr::as_str));
        let defined = self.defined.entry(kind).or_insert_with(|| names.collect());
        self.given.entry((kind, name.into())).or_insert_with(|| defined.did_you_mean(name)).clone()
    }
}

/// Builds the diagnostic for a reference to a definition that does not exist, or that was defined
/// too late.
pub(crate) fn missing_definition(
    draft: Draft,
    registry: &Registry,
    (kind, name): (ResourceKind, &str),
    user: Option<&Definition>,
    suggestions: &mut Suggestions,
) -> Diagnostic {
    if let Some(later) = registry.referred_to(kind, name).and_then(Definition::span) {
        let diagnostic = draft.with_message(format!(
            "the {kind} {} is defined only later, in {}",
            Quoted(name),
            Quoted(later.source().name())
        ));
        let help = if diagnostic.span().source().id() == later.source().id() {
            "move the definition above its first use"
        } else if registry.group != 0 {
            "move the definition so that it loads earlier: groups load in order of name, and their \
             files load by extension (`.program` first) and then by path"
        } else {
            "move the definition so that it loads earlier: files load by extension (`.program` \
             first) and then by path, and importing a file only makes its objects available as \
             bases"
        };
        return diagnostic.with_related(later.clone(), "defined here").with_help(help);
    }
    let diagnostic = draft.with_message(format!("there is no {kind} called {}", Quoted(name)));
    let suggestion = suggestions.for_name(kind, name, registry).map(|advice| {
        let meant = advice.meant().and_then(|meant| registry.referred_to(kind, meant));
        let fits = meant.is_some_and(|meant| is_valid_suggestion(diagnostic.span(), meant, user));
        advice.keep_fix_if(fits)
    });
    let help = suggestion.unwrap_or_else(|| {
        "define it, add its folder with the option `include`, or use the option `allow-missing` if \
         the application creates it"
            .into()
    });
    diagnostic.with_advice(help)
}

/// Returns whether the suggested definition `meant` would be valid at `place`. A definition cannot
/// refer to itself, and a program must have the stage that the reference expects.
fn is_valid_suggestion(place: &Span, meant: &Definition, user: Option<&Definition>) -> bool {
    let class = place.text().split_whitespace().next().map(Class::of);
    match (meant, user, class) {
        _ if user.is_some_and(|user| std::ptr::eq(user, meant)) => false,
        // A delegate that is itself unified could lead back to its user, which crashes OGRE.
        (Definition::Program(meant), Some(Definition::Program(user)), _) => {
            meant.program_type == user.program_type
                && !meant.is_unified()
                && user.delegates.iter().all(|delegate| **delegate != *meant.name())
        }
        (Definition::Program(meant), _, Some(Class::ProgramRef(slot))) => {
            slot == meant.program_type.into()
        }
        _ => true,
    }
}

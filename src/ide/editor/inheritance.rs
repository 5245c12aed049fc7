//! The effects of inheritance and variables on a location in a script.

use foldhash::HashSet;

use super::document::Document;
use crate::Span;
use crate::compiler::resolve::{Object, Property};
use crate::inspect::compare::joined;

/// The value that a variable has in some definition.
pub(super) struct Value {
    pub(super) text: String,
    /// The `set` statement that gave the value, or `None` for a preset.
    pub(super) set: Option<Span>,
}

/// Visits an object and all its descendants.
fn walk<'a>(object: Object<'a>, visit: &mut impl FnMut(Object<'a>)) {
    visit(object);
    object.children().filter_map(|child| child.as_object()).for_each(|child| walk(child, visit));
}

impl<'a> Document<'a> {
    /// Returns the distinct values that one use of a variable has, across all the definitions that
    /// contain or inherit its line.
    pub(super) fn values_of(&self, variable: &Span) -> Vec<Value> {
        let (mut values, mut seen) = (Vec::new(), HashSet::default());
        let is_here = |span: Span| span.end == variable.end && self.has(&span);
        let definitions = self.analysis.resolved().files().flat_map(|file| file.objects());
        for definition in definitions {
            walk(definition, &mut |object| {
                for line in object.properties().filter(|line| line.written.needs_expanding()) {
                    let words = Vec::from_iter(line.values().filter(|value| is_here(value.span())));
                    let Some(first) = words.first() else { continue };
                    let text = joined(words.iter().map(|word| word.text()));
                    let set = first.assignment().map(|set| set.span());
                    if seen.insert((text.clone(), set.as_ref().map(Span::start_point))) {
                        values.push(Value { text, set });
                    }
                }
            });
        }
        values
    }

    /// Returns the lines that a block in this script inherits from its bases, in the order in which
    /// they apply.
    pub(super) fn inherited_by(
        &self,
        block: crate::compiler::ast::Object<'_>,
    ) -> Vec<Property<'a>> {
        let mut files = self.analysis.resolved().files();
        let Some(file) = files.find(|file| file.source().label() == self.source().label()) else {
            return Vec::new();
        };
        let (header, mut lines) = (block.header_span(), None);
        let all = file.objects().chain(file.0.abstract_objects());
        for outermost in
            all.filter(|object| object.written.span().range().contains(&header.range().start))
        {
            walk(outermost, &mut |object| {
                if object.span() == header {
                    let inherited = object
                        .properties()
                        .filter(|property| !object.written.holds(property.written));
                    lines.get_or_insert_with(|| inherited.collect());
                }
            });
        }
        lines.unwrap_or_default()
    }
}

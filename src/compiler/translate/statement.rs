//! Applies one property to a model through its dictionary, and turns the problems that the row
//! reports into diagnostics.

use smallvec::SmallVec;

use super::context::{BYTES_PER_NAME, BYTES_PER_WORD};
use super::{Context, CustomUse, Event, fixes, unknown};
use crate::base::diagnostic::code::{self, Code};
use crate::base::diagnostic::{Fix, Quoted};
use crate::base::memory::OutOfMemory;
use crate::compiler::dictionary::args::{Args, ChannelCounts, Description, Host, Step, Stop};
use crate::compiler::dictionary::rewrite::{Rewrite, Successor};
use crate::compiler::dictionary::shape::Shape;
use crate::compiler::dictionary::{
    AnyProperties, Constructor, Declaration, Link, Naming, Row, Value, ValueType, rows,
};
use crate::compiler::model::{Definition, ResourceKind, Untyped};
use crate::compiler::resolve::{self, Node, Object, Property};
use crate::compiler::syntax::quoted;
use crate::{Properties, Span};

/// Whether to continue translating the enclosing object.
pub(super) type Flow = Result<(), EndOfObject>;

pub(super) struct EndOfObject;

impl From<OutOfMemory> for EndOfObject {
    fn from(_: OutOfMemory) -> Self {
        Self
    }
}

/// Converts the result of a row. The object continues unless the row failed with `Stop::Object`.
pub(super) fn flow_after(step: Step) -> Flow {
    if step == Err(Stop::Object) { Err(EndOfObject) } else { Ok(()) }
}

impl Context<'_> {
    /// Reads a property's values as one `V`. If they are invalid, reports that and returns `None`.
    pub fn value<V: Value + Default>(&mut self, property: Property<'_>) -> Option<V> {
        let mut value = V::default();
        let row = Declaration::of_field("", "");
        let (step, _) = self.read_with(&row, property, None, &mut |args| value.read_into(args));
        step.is_ok().then_some(value)
    }

    /// Creates a `T` by applying the object's properties in order, through the dictionary of `T`.
    ///
    /// Unknown properties and invalid values are reported. Nested objects are left to the caller.
    pub fn properties<T: Properties>(&mut self, object: Object<'_>) -> T {
        let mut target = T::default();
        for property in object.properties() {
            if self.property(&mut target, property, &mut Vec::new()).is_err() {
                break;
            }
        }
        // Only user-defined rows need their names recorded here. The names in the model's own rows
        // are found through `Definition::references`.
        for row in rows(&target).filter(|row| row.is_field) {
            let Some(naming) = row.naming else { continue };
            let line = object.properties().filter(|line| line.name() == row.name()).last();
            line.into_iter()
                .flat_map(Property::values)
                .for_each(|value| self.mention(naming.kind(), value));
        }
        target
    }

    /// Records that a value names a file or a definition, as
    /// [`Parameter::mentions`](crate::dictionary::Parameter::mentions) does for a row.
    pub fn mention(&mut self, kind: ResourceKind, value: resolve::Value<'_>) {
        let Some(user) = self.provenance.definition.filter(|_| !value.text().is_empty()) else {
            return;
        };
        let span = value.assignment().map_or_else(|| value.span(), |set| set.value().span());
        let (header, owner) = (user.header_span(), user.name().unwrap_or_default().into());
        if self.charge_retained(BYTES_PER_NAME + value.text().len()).is_ok() {
            let name = value.text().into();
            self.emit(Event::Mention(Box::new(CustomUse { header, owner, kind, name, span })));
        }
    }

    /// Calls `visit` for each property and nested object that OGRE reads, until a call ends the
    /// object.
    #[inline(always)]
    pub(super) fn for_each_child<'o>(
        &mut self,
        object: Object<'o>,
        visit: impl FnMut(&mut Self, Node<'o>) -> Flow,
    ) -> Flow {
        self.for_each_node(object.children(), visit)
    }

    /// Like [`Self::for_each_child`], but visits only the given children.
    #[inline(always)]
    pub(super) fn for_each_node<'o>(
        &mut self,
        mut children: impl Iterator<Item = Node<'o>>,
        mut visit: impl FnMut(&mut Self, Node<'o>) -> Flow,
    ) -> Flow {
        while let Some(child) = children.next() {
            self.out.meter.check()?;
            let reported = self.out.sink.len();
            if !matches!(child, Node::Object(object) if object.is_skipped())
                && visit(self, child).is_err()
            {
                if let Some(next) = children.next()
                    && self.out.sink.len() > reported
                    && self.out.meter.check().is_ok()
                {
                    self.out.sink.relate_to_last(
                        next.span(),
                        "OGRE then skips the rest of the block, from here",
                    );
                }
                return Err(EndOfObject);
            }
        }
        Ok(())
    }

    /// Translates an object that expects only properties. Returns its unknown properties and
    /// objects.
    pub(super) fn read_leaf(
        &mut self,
        target: &mut dyn AnyProperties,
        object: Object<'_>,
    ) -> Vec<Untyped> {
        let mut kept = Vec::new();
        let _ = self.for_each_child(object, |context, node| match node {
            Node::Property(property) => context.property(target, property, &mut kept),
            Node::Object(child) => context.unexpected_child(child, object, &mut kept),
        });
        kept
    }

    /// Applies a property. An unknown property is reported and added to `kept`.
    pub(super) fn property(
        &mut self,
        target: &mut dyn AnyProperties,
        property: Property<'_>,
        kept: &mut Vec<Untyped>,
    ) -> Flow {
        match self.try_property(target, property) {
            Some((flow, _)) => return flow,
            None => kept.push(unknown::property(self, target, property, code::UNKNOWN_PROPERTY)),
        }
        Ok(())
    }

    /// Applies a property, and returns whether to continue and how the property named a resource,
    /// if it did. Returns `None` if the dictionary has no such property.
    pub(super) fn try_property(
        &mut self,
        target: &mut dyn AnyProperties,
        property: Property<'_>,
    ) -> Option<(Flow, Option<Naming>)> {
        if property.is_bare() {
            return Some((Ok(()), None));
        }
        let row = target.find_row(property.name(), Some(self.dialect))?;
        let (step, named) = self.read_row(row, target, property);
        Some((flow_after(step), named))
    }

    pub(super) fn read_row(
        &mut self,
        row: Row,
        target: &mut dyn AnyProperties,
        property: Property<'_>,
    ) -> (Step, Option<Naming>) {
        self.read_with(&row, property, Some(target.constructor()), &mut |args| {
            if row.is_deprecated() {
                report_deprecated(row, target, args);
            }
            row.read(target, args)
        })
    }

    fn read_with(
        &mut self,
        row: &Declaration,
        property: Property<'_>,
        blank: Option<Constructor>,
        read: &mut dyn FnMut(&mut Args<'_>) -> Step,
    ) -> (Step, Option<Naming>) {
        let mut words = SmallVec::new();
        property.collect_words(&mut words);
        if row.keeps_text {
            let per_word = if row.naming.is_some() && words.len() > 1 {
                BYTES_PER_NAME
            } else {
                BYTES_PER_WORD
            };
            let bytes: usize = words.iter().map(|word| per_word + word.len()).sum();
            if self.charge_retained(BYTES_PER_NAME + bytes).is_err() {
                return (Err(Stop::Object), None);
            }
        }
        let dialect = self.dialect;
        let mut host = PropertyHost {
            context: self,
            property,
            shape: (!row.is_field).then_some(&row.shape),
            blank,
            keeps_text: row.keeps_text,
            named: None,
            is_new_fault: false,
        };
        if let Some(colon) = property.colon()
            && !row.loose
        {
            host.report(code::INVALID_VALUE, Some(colon), &|| {
                ("a colon is not a value".to_owned(), None)
            });
        }

        let step = read(&mut row.args(&words, Some(dialect), &mut host));
        (step, host.named)
    }
}

#[cold]
fn report_deprecated(row: Row, target: &dyn AnyProperties, args: &mut Args<'_>) {
    let words = args.words();
    let values = || words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ");
    let advice = || row.advice(&values()).unwrap_or_default();
    if args.deprecate(None, &format_args!("`{}`", row.name()), &advice) {
        match row.successor {
            Successor::Unknown => {}
            Successor::Keyword(keyword) => args.offer_safe_fix(&|| vec![Rewrite::Keyword(keyword)]),
            // Removing the line is safe only if it sets the value that the object already has.
            Successor::Nothing => match row.text(target) {
                present if present.is_empty() || words == [&present] => {
                    args.offer_safe_fix(&|| vec![Rewrite::RemoveLine]);
                }
                _ => args.offer_guess(&|| Some(Rewrite::RemoveLine)),
            },
        }
    }
}

/// Receives a row's reports about one property, and turns them into diagnostics with locations.
struct PropertyHost<'s, 'c> {
    context: &'s mut Context<'c>,
    property: Property<'s>,
    shape: Option<&'s Shape>,
    /// Makes an object of the type that is being read, unless only a single value is.
    blank: Option<Constructor>,
    keeps_text: bool,
    named: Option<Naming>,
    /// Whether the last report added a new diagnostic. If so, that diagnostic is the last in the
    /// sink.
    is_new_fault: bool,
}

impl PropertyHost<'_, '_> {
    /// Returns the span to report for the value at `index`. This is the whole property if there is
    /// no such value, or if the value is on a later line than OGRE would report.
    fn place(&self, index: Option<usize>) -> Span {
        let whole = self.property.span();
        let is_on_first_line = |value: &Span| {
            !whole.text()[..(value.start - whole.start) as usize].contains(['\r', '\n'])
        };
        index
            .and_then(|index| self.property.value(index))
            .map(|value| value.span())
            .filter(is_on_first_line)
            .unwrap_or(whole)
    }
}

impl Host for PropertyHost<'_, '_> {
    fn report(&mut self, code: Code, at: Option<usize>, describe: &dyn Fn() -> Description) {
        self.is_new_fault = false;
        // A variable failed to expand and has already been reported. The missing values explain any
        // error here.
        if self.property.is_incomplete() {
            return;
        }
        let set = match at {
            // A deprecated line is reported once, whatever values its variables are given.
            _ if code == code::DEPRECATED => None,
            Some(index) => self.property.value(index).and_then(|value| value.assignment()),
            None => self.property.values().find_map(|value| value.assignment()),
        };
        let (span, cause) = (self.place(at), set.map(|set| set.span()));
        let (keyword, shape, provenance) =
            (self.property.name(), self.shape, self.context.provenance);
        self.context.out.sink.report_caused(code, span, cause.as_ref(), |draft| {
            self.is_new_fault = true;
            let (message, help) = describe();
            let help = help.or_else(|| Some(format!("write `{keyword} {}`", ValueType(*shape?))));
            let diagnostic = draft.with_message(message).with_optional_help(help);
            provenance.trace(match set {
                Some(set) => {
                    diagnostic.caused_at(set.span(), format!("{} is set here", Quoted(set.name())))
                }
                None => diagnostic,
            })
        });
    }

    fn offer_fix(&mut self, is_safe: bool, rewrites: &dyn Fn() -> Vec<Rewrite>) {
        let dialect = self.context.dialect;
        if let Some(fault) = self.context.out.sink.last_mut().filter(|_| self.is_new_fault) {
            let line = self.property;
            let overwrites = |mend: &dyn Fn(&mut Vec<String>)| {
                let mut words = Vec::from_iter(line.values().map(|value| value.text().to_owned()));
                mend(&mut words);
                let words = std::iter::once(line.name()).chain(words.iter().map(String::as_str));
                let siblings = fixes::siblings(line.written);
                match self.blank {
                    Some(blank) => {
                        fixes::overwrites(blank, &siblings, &Vec::from_iter(words), dialect)
                    }
                    None => siblings.iter().any(|sibling| sibling.name().text() == line.name()),
                }
            };
            let is_harmless = |rewrite: &Rewrite| match rewrite {
                Rewrite::RemoveSurplus(at) => {
                    !self.keeps_text && !overwrites(&|words| words.truncate(*at))
                }
                Rewrite::Value(at, text) => {
                    let respell = |words: &mut Vec<String>| {
                        words.iter_mut().skip(*at).take(1).for_each(|word| word.clone_from(text));
                    };
                    is_safe || !overwrites(&respell)
                }
                _ => true,
            };
            let edit = |rewrite| {
                Some(rewrite)
                    .filter(is_harmless)
                    .and_then(|rewrite| fixes::of_rewrite(rewrite, line))
            };
            let edits = rewrites().into_iter().map(edit);
            let edits =
                edits.collect::<Option<SmallVec<[_; 2]>>>().filter(|edits| !edits.is_empty());
            fault.set_fix(edits.map(|edits| Fix::new(is_safe, edits)));
        }
    }

    fn link(&mut self, naming: Naming, index: usize, name: &str) -> Link {
        self.named = Some(naming);
        // A missing file is best reported where its name is written. A required definition is
        // reported where it is used, as OGRE does.
        let written = self.span_of(index).filter(|_| !matches!(naming, Naming::Requires(_)));
        let span = written.unwrap_or_else(|| self.place(Some(index)));
        self.context.link(naming, name, span)
    }

    fn span_of(&self, index: usize) -> Option<Span> {
        let value = self.property.value(index)?;
        Some(value.assignment().map_or_else(|| value.span(), |set| set.value().span()))
    }

    fn channels_of(&mut self, node: &str) -> Option<ChannelCounts> {
        let registry = self.context.registry()?;
        let index = registry.index_of(ResourceKind::CompositorNode, node)?;
        let Definition::CompositorNode(node) = &registry.definitions[index] else { return None };
        Some(ChannelCounts {
            inputs: node.contents.inputs.len(),
            outputs: node.contents.out().len(),
        })
    }

    fn has_room_for_names(&mut self, count: usize, length: usize) -> bool {
        self.context.charge_retained(count.saturating_mul(BYTES_PER_NAME + length)).is_ok()
    }

    fn exists(&mut self, naming: Naming, name: &str) -> bool {
        let exists =
            self.context.registry().is_some_and(|registry| registry.has(naming.kind(), name));
        if !exists {
            self.named = None;
        }
        exists
    }
}

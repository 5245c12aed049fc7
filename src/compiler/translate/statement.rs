//! Applies one property to a model through its dictionary, and turns the row's findings into
//! diagnostics.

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

/// Whether to go on with the enclosing object.
pub(super) type Flow = Result<(), EndOfObject>;

pub(super) struct EndOfObject;

impl From<OutOfMemory> for EndOfObject {
    fn from(_: OutOfMemory) -> Self {
        Self
    }
}

/// A row that gives up only on its own line lets the object go on.
pub(super) fn flow_after(step: Step) -> Flow {
    if step == Err(Stop::Object) { Err(EndOfObject) } else { Ok(()) }
}

impl Context<'_> {
    /// A property's values as one `V`, or `None` once the fault has been reported.
    pub fn value<V: Value + Default>(&mut self, property: Property<'_>) -> Option<V> {
        let mut value = V::default();
        let row = Declaration::of_field("this property", "");
        let (step, _) = self.read_with(&row, property, None, &mut |args| value.read_into(args));
        step.is_ok().then_some(value)
    }

    /// A `T` with the object's properties applied through its dictionary, in order. Unknown
    /// properties and bad values are reported. The object's children are left to the caller.
    pub fn properties<T: Properties>(&mut self, object: Object<'_>) -> T {
        let mut target = T::default();
        for property in object.properties() {
            if self.property(&mut target, property, &mut Vec::new()).is_err() {
                break;
            }
        }
        // A definition's own names are found through the definition.
        for row in rows(&target).filter(|row| row.is_field) {
            let Some(naming) = row.naming else { continue };
            let line = object.properties().filter(|line| line.name() == row.name()).last();
            line.into_iter()
                .flat_map(Property::values)
                .for_each(|it| self.mention(naming.kind(), it));
        }
        target
    }

    /// Says that a value names a file or a definition, as [`mentions`] does for a row.
    ///
    /// [`mentions`]: crate::dictionary::Parameter::mentions
    pub fn mention(&mut self, kind: ResourceKind, value: resolve::Value<'_>) {
        let Some(user) = self.provenance.definition.filter(|_| !value.text().is_empty()) else {
            return;
        };
        let span = value.assignment().map_or_else(|| value.span(), |set| set.value().span());
        let (header, owner) = (user.header_span(), user.name().unwrap_or_default().into());
        if self.charge_lasting(BYTES_PER_NAME + value.text().len()).is_ok() {
            let name = value.text().into();
            self.emit(Event::Mention(Box::new(CustomUse { header, owner, kind, name, span })));
        }
    }

    /// Calls `visit` for each property and each object that OGRE reads, until one ends the object.
    #[inline(always)]
    pub(super) fn each<'o>(
        &mut self,
        object: Object<'o>,
        visit: impl FnMut(&mut Self, Node<'o>) -> Flow,
    ) -> Flow {
        self.each_of(object.children(), visit)
    }

    /// Like [`Self::each`], for some of an object's children.
    #[inline(always)]
    pub(super) fn each_of<'o>(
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

    /// Reads an object that has no children of its own kind. Returns what it could not use.
    pub(super) fn leaf(
        &mut self,
        target: &mut dyn AnyProperties,
        object: Object<'_>,
    ) -> Vec<Untyped> {
        let mut kept = Vec::new();
        let _ = self.each(object, |context, node| match node {
            Node::Property(property) => context.property(target, property, &mut kept),
            Node::Object(child) => context.other(child, object, &mut kept),
        });
        kept
    }

    /// Applies a property, or reports it as unknown and keeps it.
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

    /// `None` if the dictionary lacks the property. Otherwise also says what resource it named.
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
            if self.charge_lasting(BYTES_PER_NAME + bytes).is_err() {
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
            Successor::Keyword(keyword) => args.fix(&|| vec![Rewrite::Keyword(keyword)]),
            // The line can go unnoticed only if it says what holds already.
            Successor::Nothing => match row.text(target) {
                present if present.is_empty() || words == [&present] => {
                    args.fix(&|| vec![Rewrite::RemoveLine]);
                }
                _ => args.guess(&|| Some(Rewrite::RemoveLine)),
            },
        }
    }
}

/// Takes a row's findings about one property, and places them in the script.
struct PropertyHost<'s, 'c> {
    context: &'s mut Context<'c>,
    property: Property<'s>,
    shape: Option<&'s Shape>,
    /// Makes an object of the type that is being read, unless only a single value is.
    blank: Option<Constructor>,
    keeps_text: bool,
    named: Option<Naming>,
    /// Whether the last report added a diagnostic, which is then the last in the sink.
    is_new_fault: bool,
}

impl PropertyHost<'_, '_> {
    /// The value at `index`, unless it is on a later line than OGRE would report.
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
        // A variable that failed has left a hole, which explains whatever is wrong here.
        if self.property.is_incomplete() {
            return;
        }
        let set = match at {
            // A deprecated line is one fault, whatever values it is given.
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
            let diagnostic = draft.says(message).with_optional_help(help);
            provenance.trace(match set {
                Some(set) => {
                    diagnostic.caused_at(set.span(), format!("{} is set here", Quoted(set.name())))
                }
                None => diagnostic,
            })
        });
    }

    fn offer(&mut self, is_safe: bool, rewrites: &dyn Fn() -> Vec<Rewrite>) {
        let dialect = self.context.dialect;
        if let Some(fault) = self.context.out.sink.last_mut().filter(|_| self.is_new_fault) {
            let line = self.property;
            let overwrites = |mend: &dyn Fn(&mut Vec<String>)| {
                let mut words = Vec::from_iter(line.values().map(|it| it.text().to_owned()));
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
            let edit = |it| Some(it).filter(is_harmless).and_then(|it| fixes::of_rewrite(it, line));
            let edits = rewrites().into_iter().map(edit);
            let edits = edits.collect::<Option<SmallVec<[_; 2]>>>().filter(|it| !it.is_empty());
            fault.set_fix(edits.map(|edits| Fix::new(is_safe, edits)));
        }
    }

    fn link(&mut self, naming: Naming, index: usize, name: &str) -> Link {
        self.named = Some(naming);
        // A missing file is best shown where its name is written; OGRE reports the rest at the use.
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
        self.context.charge_lasting(count.saturating_mul(BYTES_PER_NAME + length)).is_ok()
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

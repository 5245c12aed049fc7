//! Puts the rows of a type and those of its parts into one table, at compile time.

use std::marker::PhantomData;

use crate::base::dialect::Dialects;
use crate::compiler::dictionary::args::{Args, Step};
use crate::compiler::dictionary::lines::Lines;
use crate::compiler::dictionary::{Access, Declaration, Link, Parameter, PartAccess};

/// A type that `model!` has declared.
pub(crate) trait Rows: Sized + 'static {
    /// Whether the rows accept any text, unless they say otherwise.
    const LOOSE: bool;
    /// The dialects that have the rows, unless they say otherwise.
    const DIALECTS: Dialects;
    /// The type's own rows, without those of its parts.
    const ROWS: &'static [Parameter<Self>];
}

/// An object that has, or may have, a part with rows of its own.
pub(crate) trait Holds<Part> {
    fn part(&self) -> Option<&Part>;
    fn part_mut(&mut self) -> Option<&mut Part>;
}

impl<T> Parameter<T> {
    /// Fills a [`Table`] until the real rows replace it.
    const UNFILLED: Self = Self {
        declaration: Declaration::of_field("", ""),
        access: Access::Functions {
            applies: None,
            read: |_, _| Ok(()),
            write: |_, _| (),
            clear: |_, _| (),
            links: None,
        },
    };
}

/// A table of `N` rows that is being filled.
pub(crate) struct Table<T: 'static, const N: usize> {
    pub(crate) rows: [Parameter<T>; N],
    filled: usize,
}

impl<T, const N: usize> Table<T, N> {
    pub(crate) const fn new(own: &[Parameter<T>]) -> Self {
        let unfilled = [Parameter::UNFILLED; N];
        let mut table = Self { rows: unfilled, filled: 0 };
        while table.filled < own.len() {
            let Parameter { declaration, access } = own[table.filled];
            table.push(declaration, access);
        }
        table
    }

    pub(crate) const fn with_part<Part: Rows>(mut self) -> Self
    where
        T: Holds<Part>,
    {
        let mut index = 0;
        while index < Part::ROWS.len() {
            let part = &Through::<Part>(PhantomData);
            self.push(Part::ROWS[index].declaration, Access::Part { part, index });
            index += 1;
        }
        self
    }

    const fn push(&mut self, declaration: Declaration, access: Access<T>) {
        self.rows[self.filled] = Parameter { declaration, access };
        self.filled += 1;
    }
}

/// Reaches the rows of `Part` in an object that holds one. Without the part, they do nothing.
struct Through<Part>(PhantomData<fn(Part)>);

impl<T: Holds<Part>, Part: Rows> PartAccess<T> for Through<Part> {
    fn applies_to(&self, index: usize, object: &T) -> bool {
        let Some(part) = object.part() else { return false };
        Part::ROWS[index].access.applies_to(part)
    }

    fn read(&self, index: usize, object: &mut T, args: &mut Args<'_>) -> Step {
        let Some(part) = object.part_mut() else { return Ok(()) };
        Part::ROWS[index].access.read(part, args)
    }

    fn write(&self, index: usize, object: &T, lines: &mut Lines) {
        if let Some(part) = object.part() {
            Part::ROWS[index].access.write(part, lines);
        }
    }

    fn clear(&self, index: usize, object: &mut T, keyword: &str) {
        if let Some(part) = object.part_mut() {
            Part::ROWS[index].access.clear(part, keyword);
        }
    }

    fn links<'o>(&self, index: usize, object: &'o T) -> &'o [Link] {
        let Some(part) = object.part() else { return &[] };
        Part::ROWS[index].access.links(part)
    }
}

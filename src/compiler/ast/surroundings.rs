//! Navigating the objects around a statement, and adding lines to a block in its existing layout.

use super::{Item, Object, Property, Script};
use crate::base::diagnostic::Edit;
use crate::compiler::syntax::{NodeKind, TokenKind};

/// The number of bytes at the start of a file that are searched for tabs, to guess its indentation.
const SAMPLE_BYTES: usize = 4096;

/// Returns the object at `index`, followed by its ancestors, innermost first.
fn self_and_ancestors(script: &Script, index: u32) -> impl Iterator<Item = Object<'_>> {
    let statements = &script.storage().statements;
    let indices =
        std::iter::successors(Some(index), |&child| Some(statements.get(child as usize)?.parent));
    indices
        .take_while(|&index| (index as usize) < statements.len())
        .map(|index| Object { script, index })
}

impl<'a> Property<'a> {
    /// Returns the objects that contain the property, innermost first.
    pub(crate) fn enclosing(self) -> impl Iterator<Item = Object<'a>> {
        self_and_ancestors(self.script, self.statement.parent)
    }
}

impl<'a> Object<'a> {
    /// Returns this object, followed by the objects that contain it, innermost first.
    pub(crate) fn enclosing(self) -> impl Iterator<Item = Self> {
        self_and_ancestors(self.script, self.index)
    }

    /// Returns the objects that are written directly in the block.
    pub(crate) fn objects(self) -> impl Iterator<Item = Self> {
        self.block()
            .filter_map(|item| if let Item::Object(object) = item { Some(object) } else { None })
    }

    /// Returns the properties that are written directly in the block.
    pub(crate) fn properties(self) -> impl Iterator<Item = Property<'a>> {
        self.block().filter_map(|item| {
            if let Item::Property(property) = item { Some(property) } else { None }
        })
    }

    /// Returns this object, followed by all the objects inside it, in source order.
    pub(crate) fn descendants(self) -> impl Iterator<Item = Self> {
        let (script, statements) = (self.script, &self.script.storage().statements);
        (self.index..statements[self.index as usize].next)
            .filter(|&index| statements[index as usize].kind == NodeKind::Object)
            .map(move |index| Self { script, index })
    }

    /// Returns the whitespace for one level of indentation, as used in this block or in the nearest
    /// enclosing block that is indented.
    fn indent(self) -> String {
        let step = |object: Self| {
            let first = match object.block().next()? {
                Item::Object(object) => object.header_span(),
                Item::Property(property) => property.span(),
                Item::Assignment(assignment) => assignment.span(),
                Item::Import(import) => import.span(),
            };
            let step = first.indentation().strip_prefix(object.header_span().indentation())?;
            (!step.is_empty()).then(|| step.to_owned())
        };
        let start = self.source().text().as_bytes().chunks(SAMPLE_BYTES).next().unwrap_or_default();
        let usual = || if start.contains(&b'\t') { "\t" } else { "    " };
        self_and_ancestors(self.script, self.index)
            .find_map(step)
            .unwrap_or_else(|| usual().to_owned())
    }

    /// Formats `lines` with the file's indentation and line breaks. Each leading tab in `lines`
    /// stands for one level of indentation.
    fn format_lines(self, lines: &str, indentation: &str) -> String {
        let (indent, line_break) = (self.indent(), self.header_span().line_break());
        let mut text = String::new();
        for line in lines.lines() {
            let words = line.trim_start_matches('\t');
            if !words.is_empty() {
                text.extend([indentation, &indent.repeat(line.len() - words.len()), words]);
            }
            text.push_str(line_break);
        }
        text
    }

    /// Returns an edit that adds lines at the end of the block, or `None` if the block is not
    /// closed.
    pub(crate) fn append(self, lines: &str) -> Option<Edit> {
        let tree = self.script.storage();
        let last = tree.tokens[tree.statements[self.index as usize].tokens_end as usize - 1];
        let brace = tree.span(&[last]);
        let (header, line_break) = (self.header_span(), brace.line_break());
        let outer = header.indentation();
        let text = self.format_lines(lines, &format!("{outer}{}", self.indent()));
        (last.kind == TokenKind::CloseBrace).then(|| match brace.is_first_on_line() {
            true => Edit::before(&brace.with_blanks_before(), text),
            false => {
                let blanks = brace.at_start().with_blanks_before();
                Edit::replace(blanks, format!("{line_break}{text}{outer}"))
            }
        })
    }

    /// Returns an edit that adds lines after the block, and after any comment on its last line.
    pub(crate) fn follow(self, lines: &str) -> Edit {
        let (header, end) = (self.header_span(), self.span().with_its_comment());
        let text = self.format_lines(lines, header.indentation());
        Edit::after(&end, format!("{}{}", header.line_break(), text.trim_end()))
    }

    pub(crate) fn script(self) -> &'a Script {
        self.script
    }

    /// Returns an edit that adds lines before the header.
    pub(crate) fn precede(self, lines: &str) -> Edit {
        let header = self.header_span();
        let text = self.format_lines(lines, header.indentation());
        match header.is_first_on_line() {
            true => Edit::before(&header.with_blanks_before(), text),
            false => Edit::before(&header, format!("{}{text}", header.line_break())),
        }
    }
}

#[cfg(any(feature = "project", feature = "export"))]
impl Script {
    /// Returns the objects that contain the character at `offset`, innermost first.
    pub(crate) fn objects_at(&self, offset: u32) -> impl Iterator<Item = Object<'_>> {
        let tree = self.storage();
        let around = self_and_ancestors(self, tree.statement_at(offset).unwrap_or(u32::MAX));
        around.filter(|object| tree.statements[object.index as usize].kind == NodeKind::Object)
    }
}

//! The objects around a statement, and edits that add lines to a block in its own layout.

use super::{Item, Object, Property, Script};
use crate::base::diagnostic::Edit;
use crate::compiler::syntax::{NodeKind, TokenKind};

/// How many bytes at the start of a file show whether it is indented with tabs.
const SAMPLE: usize = 4096;

/// The object at `index` and those around it, innermost first.
fn outwards(script: &Script, index: u32) -> impl Iterator<Item = Object<'_>> {
    let statements = &script.storage().statements;
    let indices =
        std::iter::successors(Some(index), |&it| Some(statements.get(it as usize)?.parent));
    indices
        .take_while(|&index| (index as usize) < statements.len())
        .map(|index| Object { script, index })
}

impl<'a> Property<'a> {
    /// The objects that it is written in, innermost first.
    pub(crate) fn enclosing(self) -> impl Iterator<Item = Object<'a>> {
        outwards(self.script, self.statement.parent)
    }
}

impl<'a> Object<'a> {
    /// Itself and the objects that it is written in, innermost first.
    pub(crate) fn enclosing(self) -> impl Iterator<Item = Self> {
        outwards(self.script, self.index)
    }

    /// The objects that are written directly in its block.
    pub(crate) fn objects(self) -> impl Iterator<Item = Self> {
        self.block().filter_map(|item| if let Item::Object(it) = item { Some(it) } else { None })
    }

    /// The properties that are written directly in its block.
    pub(crate) fn properties(self) -> impl Iterator<Item = Property<'a>> {
        self.block().filter_map(|item| if let Item::Property(it) = item { Some(it) } else { None })
    }

    /// Itself and the objects inside it at any depth, in order.
    pub(crate) fn descendants(self) -> impl Iterator<Item = Self> {
        let (script, statements) = (self.script, &self.script.storage().statements);
        (self.index..statements[self.index as usize].next)
            .filter(|&index| statements[index as usize].kind == NodeKind::Object)
            .map(move |index| Self { script, index })
    }

    /// One level of indentation, as this block or the nearest around it has it.
    fn indent(self) -> String {
        let step = |object: Self| {
            let first = match object.block().next()? {
                Item::Object(it) => it.header_span(),
                Item::Property(it) => it.span(),
                Item::Assignment(it) => it.span(),
                Item::Import(it) => it.span(),
            };
            let step = first.indentation().strip_prefix(object.header_span().indentation())?;
            (!step.is_empty()).then(|| step.to_owned())
        };
        let start = self.source().text().as_bytes().chunks(SAMPLE).next().unwrap_or_default();
        let usual = || if start.contains(&b'\t') { "\t" } else { "    " };
        outwards(self.script, self.index).find_map(step).unwrap_or_else(|| usual().to_owned())
    }

    /// `lines` in the file's layout. Each tab that starts one of them is a level.
    fn laid_out(self, lines: &str, indentation: &str) -> String {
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

    /// Adds lines at the end of the block. `None` if that is not closed.
    pub(crate) fn append(self, lines: &str) -> Option<Edit> {
        let tree = self.script.storage();
        let last = tree.tokens[tree.statements[self.index as usize].tokens_end as usize - 1];
        let brace = tree.span(&[last]);
        let (header, line_break) = (self.header_span(), brace.line_break());
        let outer = header.indentation();
        let text = self.laid_out(lines, &format!("{outer}{}", self.indent()));
        (last.kind == TokenKind::CloseBrace).then(|| match brace.is_first_on_line() {
            true => Edit::before(&brace.with_blanks_before(), text),
            false => {
                let blanks = brace.at_start().with_blanks_before();
                Edit::replace(blanks, format!("{line_break}{text}{outer}"))
            }
        })
    }

    /// Adds lines after the block, and after any comment on its last line.
    pub(crate) fn follow(self, lines: &str) -> Edit {
        let (header, end) = (self.header_span(), self.span().with_its_comment());
        let text = self.laid_out(lines, header.indentation());
        Edit::after(&end, format!("{}{}", header.line_break(), text.trim_end()))
    }

    pub(crate) fn script(self) -> &'a Script {
        self.script
    }

    /// Adds lines before the header.
    pub(crate) fn precede(self, lines: &str) -> Edit {
        let header = self.header_span();
        let text = self.laid_out(lines, header.indentation());
        match header.is_first_on_line() {
            true => Edit::before(&header.with_blanks_before(), text),
            false => Edit::before(&header, format!("{}{text}", header.line_break())),
        }
    }
}

#[cfg(any(feature = "project", feature = "export"))]
impl Script {
    /// The objects that hold the character at `offset`, innermost first.
    pub(crate) fn objects_at(&self, offset: u32) -> impl Iterator<Item = Object<'_>> {
        let tree = self.storage();
        let around = outwards(self, tree.statement_at(offset).unwrap_or(u32::MAX));
        around.filter(|it| tree.statements[it.index as usize].kind == NodeKind::Object)
    }
}

//! Changes to a block that keep the layout and the comments around them.

use std::fmt::Display;

use super::{Object, Property};
use crate::base::diagnostic::{Edit, Fix};
use crate::compiler::syntax::quoted;

/// Each value stays one word, whatever is in it.
fn words(values: impl IntoIterator<Item: Display>) -> String {
    values.into_iter().map(|value| format!(" {}", quoted(&value.to_string()))).collect()
}

/// Each of these gives a [`Fix`], which [`Compiler::revise`](crate::Compiler::revise) proves.
impl Object<'_> {
    /// Gives the last line with this keyword new values, or adds a line if the block has none.
    pub fn set(self, keyword: &str, values: impl IntoIterator<Item: Display>) -> Fix {
        match self.properties().filter(|line| line.name().text() == keyword).last() {
            Some(line) => line.set(values),
            None => self.insert(keyword, values),
        }
    }

    /// Adds a line after the block's last one. Use it for a list, such as that of `param_named`.
    pub fn insert(self, keyword: &str, values: impl IntoIterator<Item: Display>) -> Fix {
        let line = format!("{}{}", quoted(keyword), words(values));
        let last = self
            .properties()
            .last()
            .map(|property| property.span())
            .filter(|map| map.is_first_on_line());
        let Some(last) = last else { return self.add_at_end(&line).into() };
        let text = [last.line_break(), last.indentation(), &line].concat();
        Edit::after(&last.with_its_comment(), text).into()
    }

    /// Removes each line with this keyword. An inherited line stays in force.
    pub fn remove(self, keyword: &str) -> Fix {
        let lines = self.properties().filter(|line| line.name().text() == keyword);
        Fix::guess(lines.map(|line| Edit::remove_statement(&line.span())))
    }

    /// Adds script text at the end of the block, indented as the file is.
    pub fn insert_block(self, text: &str) -> Fix {
        let (mut lines, mut depth) = (String::new(), 0_usize);
        for line in text.trim().lines().map(str::trim) {
            let own_depth = depth.saturating_sub(usize::from(line.starts_with('}')));
            lines += &format!("{}{line}\n", "\t".repeat(own_depth));
            depth = (depth + line.matches('{').count()).saturating_sub(line.matches('}').count());
        }
        self.add_at_end(&lines).into()
    }

    /// Removes the header, and the block with all that is in it.
    pub fn delete(self) -> Fix {
        Edit::take_away(&self.span()).into()
    }

    /// A block that is not closed has no end to add to, so the text goes where the script ends.
    fn add_at_end(self, lines: &str) -> Edit {
        let span = self.span();
        self.append(lines)
            .unwrap_or_else(|| Edit::after(&span, [span.line_break(), lines].concat()))
    }
}

impl Property<'_> {
    /// Gives the line new values.
    pub fn set(self, values: impl IntoIterator<Item: Display>) -> Fix {
        let text = words(values);
        match self.values().next() {
            // The room after the keyword may line the values up with those of other lines.
            Some(first) => {
                Edit::replace_words(first.span().through(&self.span()), text.trim_start())
            }
            None => Edit::after(&self.span(), text),
        }
        .into()
    }

    /// Removes the line, but not its comments.
    pub fn delete(self) -> Fix {
        Edit::remove_statement(&self.span()).into()
    }
}

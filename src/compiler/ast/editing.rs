//! Editing a block while preserving the surrounding layout and comments.

use std::fmt::Display;

use super::{Object, Property};
use crate::base::diagnostic::{Edit, Fix};
use crate::compiler::syntax::quoted;

/// Formats the values, each preceded by a space. A value is quoted if that is needed to keep it one
/// word.
fn words(values: impl IntoIterator<Item: Display>) -> String {
    values.into_iter().map(|value| format!(" {}", quoted(&value.to_string()))).collect()
}

/// Editing methods. Each returns a [`Fix`], which [`Compiler::revise`](crate::Compiler::revise)
/// verifies and applies.
impl Object<'_> {
    /// Replaces the values of the last property with this keyword, or adds the property if the
    /// block does not have it.
    pub fn set(self, keyword: &str, values: impl IntoIterator<Item: Display>) -> Fix {
        match self.properties().filter(|line| line.name().text() == keyword).last() {
            Some(line) => line.set(values),
            None => self.insert(keyword, values),
        }
    }

    /// Adds a property after the last property in the block. Use it for a property that can be
    /// repeated, such as `param_named`.
    pub fn insert(self, keyword: &str, values: impl IntoIterator<Item: Display>) -> Fix {
        let line = format!("{}{}", quoted(keyword), words(values));
        let last = self
            .properties()
            .last()
            .map(|property| property.span())
            .filter(|span| span.is_first_on_line());
        let Some(last) = last else { return self.add_at_end(&line).into() };
        let text = [last.line_break(), last.indentation(), &line].concat();
        Edit::after(&last.with_its_comment(), text).into()
    }

    /// Removes every property with this keyword from the block. An inherited property still
    /// applies.
    pub fn remove(self, keyword: &str) -> Fix {
        let lines = self.properties().filter(|line| line.name().text() == keyword);
        Fix::guess(lines.map(|line| Edit::remove_statement(&line.span())))
    }

    /// Adds script text at the end of the block, with the file's style of indentation.
    pub fn insert_block(self, text: &str) -> Fix {
        let (mut lines, mut depth) = (String::new(), 0_usize);
        for line in text.trim().lines().map(str::trim) {
            let own_depth = depth.saturating_sub(usize::from(line.starts_with('}')));
            lines += &format!("{}{line}\n", "\t".repeat(own_depth));
            depth = (depth + line.matches('{').count()).saturating_sub(line.matches('}').count());
        }
        self.add_at_end(&lines).into()
    }

    /// Removes the whole object, including its block.
    pub fn delete(self) -> Fix {
        Edit::remove_with_comments(&self.span()).into()
    }

    /// Adds lines at the end of the block or, if the block is never closed, at the end of the
    /// script.
    fn add_at_end(self, lines: &str) -> Edit {
        let span = self.span();
        self.append(lines)
            .unwrap_or_else(|| Edit::after(&span, [span.line_break(), lines].concat()))
    }
}

impl Property<'_> {
    /// Replaces the property's values.
    pub fn set(self, values: impl IntoIterator<Item: Display>) -> Fix {
        let text = words(values);
        match self.values().next() {
            // Keep the whitespace after the keyword, which may align the values with other lines.
            Some(first) => {
                Edit::replace_words(first.span().through(&self.span()), text.trim_start())
            }
            None => Edit::after(&self.span(), text),
        }
        .into()
    }

    /// Removes the property, but keeps its comments.
    pub fn delete(self) -> Fix {
        Edit::remove_statement(&self.span()).into()
    }
}

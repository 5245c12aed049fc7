//! The tree of statements that the generators build, and its conversion to plain text.

/// A statement of a script that is being generated. It is only text, and may be invalid.
#[derive(Clone, Debug)]
pub(super) struct DraftStatement {
    /// The whole line of a property, or the header of an object.
    pub(super) line: String,
    pub(super) block: Option<Vec<DraftStatement>>,
}

impl DraftStatement {
    pub(super) fn line(line: impl Into<String>) -> Self {
        Self { line: line.into(), block: None }
    }

    pub(super) fn object(header: impl Into<String>, block: Vec<Self>) -> Self {
        Self { line: header.into(), block: Some(block) }
    }

    fn write(&self, depth: usize, text: &mut String) {
        let indent = "    ".repeat(depth);
        text.extend([indent.as_str(), &self.line]);
        if let Some(block) = &self.block {
            text.push_str(" {\n");
            for statement in block {
                statement.write(depth + 1, text);
            }
            text.extend([&indent, "}"]);
        }
        text.push('\n');
    }
}

/// Writes one statement per line, with each opening brace on the same line as its header.
pub(super) fn text(statements: &[DraftStatement]) -> String {
    let mut text = String::new();
    for statement in statements {
        statement.write(0, &mut text);
    }
    text
}

/// Joins the non-empty words with spaces.
pub(super) fn join(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let words: Vec<_> = words.into_iter().collect();
    words.iter().map(AsRef::as_ref).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

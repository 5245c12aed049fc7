//! The tree that the generators build, and its plainest text.

/// A statement of a script that is being generated. It is only text, and may be wrong.
#[derive(Clone, Debug)]
pub(super) struct DraftStatement {
    /// All of a property, or an object's header.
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

/// One statement a line, with each opening brace on its header's.
pub(super) fn text(statements: &[DraftStatement]) -> String {
    let mut text = String::new();
    for statement in statements {
        statement.write(0, &mut text);
    }
    text
}

/// The words that are not empty, with spaces between.
pub(super) fn join(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let words: Vec<_> = words.into_iter().collect();
    words.iter().map(AsRef::as_ref).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

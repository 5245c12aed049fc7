//! The formatter. It changes only the whitespace between tokens.
//!
//! ```
//! let untidy = b"material A:B{lod_values  10 // far\n}";
//! let tidy = ogre_script::Compiler::default().format("a.material", untidy)?;
//! assert_eq!(tidy, b"material A : B\n{\n    lod_values 10 // far\n}\n");
//! # Ok::<(), ogre_script::format::FormatError>(())
//! ```

mod doubts;
mod layout;
#[cfg(feature = "project")]
mod project;

use crate::base::diagnostic::{Levels, code};
use crate::compiler::syntax;
use crate::{Compiler, Diagnostic, Source, Span};

/// The memory that formatting needs, as a multiple of the syntax tree's size. Besides the tree, it
/// holds a role for each statement and an edit for each gap between tokens.
const MEMORY_PER_TREE: usize = 3;

/// Why a file was not formatted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the file was not formatted: {}", diagnostics.first().map_or("", Diagnostic::message))]
pub struct FormatError {
    diagnostics: Vec<Diagnostic>,
}

impl FormatError {
    /// Returns the problems that prevent formatting.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    fn of(fault: Diagnostic) -> Self {
        Self { diagnostics: vec![fault] }
    }
}

impl Compiler {
    /// Formats a file's indentation, braces and spacing, and returns the new bytes.
    ///
    /// Comments, single blank lines, line endings, the byte-order mark and the encoding are
    /// preserved. `name` appears in diagnostics, and its extension determines the kind of script.
    ///
    /// # Errors
    ///
    /// Returns an error if the file is not a script, is too large, or seems to be in another
    /// encoding, or if it contains a syntax error, a merge conflict or a template's placeholders.
    /// Invalid UTF-8 is accepted, unless a brace may be part of an undecodable character.
    pub fn format(&self, name: &str, bytes: &[u8]) -> Result<Vec<u8>, FormatError> {
        let (encoding, limits) = (self.options.encoding, &self.options.limits);
        let whole_file = || Span::of_file(name, None);
        let too_large = || {
            FormatError::of(Diagnostic::out_of_memory(
                whole_file(),
                limits,
                "the file was not formatted",
            ))
        };
        if bytes.len() as u64 > limits.file_size {
            let message = "the file is larger than the size limit";
            return Err(FormatError::of(Diagnostic::new(
                code::LIMIT_EXCEEDED,
                whole_file(),
                message,
            )));
        }
        if encoding.most_memory_to_decode(bytes, limits) > limits.memory / 2 {
            return Err(too_large());
        }
        let source = Source::decode(name, bytes, encoding);
        doubts::check_is_text(&source).map_err(FormatError::of)?;
        if syntax::most_memory_for(source.text(), self.options.dialect, limits)
            > limits.memory / MEMORY_PER_TREE
        {
            return Err(too_large());
        }
        let script = self.parse(source);
        let doubts = doubts::reasons_not_to_format(&script, limits);
        if doubts.len() > 0 {
            let diagnostics = doubts.finish(&Levels::default().deny("warnings"));
            return Err(FormatError { diagnostics });
        }
        let edits = layout::edits(script.syntax(), limits.memory / 8).ok_or_else(too_large)?;
        edits.apply().map_err(|error| {
            let code = code::UNDECODABLE_TEXT.error_if(true);
            FormatError::of(Diagnostic::new(code, whole_file(), error.to_string()))
        })
    }
}

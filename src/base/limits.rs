//! Bounds that keep hostile or runaway input from exhausting time, memory or the stack.

/// Limits on the size and complexity of the input. Exceeding one gives a `limit-exceeded` error.
///
/// ```
/// use ogre_script::{Compiler, Limits};
///
/// let strict = Compiler::builder().limits(Limits::default().with_nesting_depth(2)).build();
/// let result = strict.compile_source("material M { technique { pass { } } }");
/// assert_eq!(result.diagnostics()[0].code(), "limit-exceeded");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub(crate) file_size: u64,
    pub(crate) memory: usize,
    pub(crate) nesting_depth: usize,
    pub(crate) import_depth: usize,
    pub(crate) growth: usize,
    pub(crate) diagnostics_per_file: usize,
}

/// The highest allowed limit on a file's size. It leaves a margin, because offsets are 32 bits wide
/// and decoding can make a text longer.
pub(crate) const MAX_FILE_BYTES: u64 = 1 << 30;

/// The highest allowed limit on depth. Blocks, imports and variables are processed recursively. An
/// optimised build fits this many levels of each in a 2 MB stack, and a debug build fits the
/// default limits.
const MAX_DEPTH: usize = 256;

/// The maximum length of a list that a repeated property builds, and the maximum number of frames
/// or array elements. Such lists are searched linearly, and no GPU supports longer ones.
pub(crate) const MAX_LIST_LENGTH: usize = 4096;

/// The growth that each written statement allows, so that the allowance scales with the project.
const GROWTH_PER_STATEMENT: usize = 100;

impl Default for Limits {
    fn default() -> Self {
        Self {
            file_size: 512 << 20,
            memory: 2 << 30,
            // Real scripts nest 5 deep, and import 4 deep.
            nesting_depth: 64,
            import_depth: 128,
            growth: 1_000_000,
            diagnostics_per_file: 500,
        }
    }
}

impl Limits {
    /// Sets the maximum size of a file, in bytes after decompression. The default is 512 MiB, and
    /// values above 1 GiB are clamped.
    #[must_use]
    pub fn with_file_size(self, bytes: u64) -> Self {
        Self { file_size: bytes.min(MAX_FILE_BYTES), ..self }
    }

    /// Sets how many bytes one compilation may use for source text, trees, definitions and
    /// diagnostics. The usage is an estimate that errs on the high side. The default is 2 GiB.
    #[must_use]
    pub fn with_memory(self, bytes: usize) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Sets how deeply blocks may nest, and how long a chain of variables that refer to variables
    /// may be. The default is 64, and values above 256 are clamped.
    #[must_use]
    pub fn with_nesting_depth(self, depth: usize) -> Self {
        Self { nesting_depth: depth.min(MAX_DEPTH), ..self }
    }

    /// Sets the maximum length of a chain of imports. The default is 128, and values above 256 are
    /// clamped.
    #[must_use]
    pub fn with_import_depth(self, depth: usize) -> Self {
        Self { import_depth: depth.min(MAX_DEPTH), ..self }
    }

    /// Sets how many statements and values inheritance and variables may add, on top of a free
    /// allowance. The default is 1,000,000.
    ///
    /// The free allowance is 100 for each written statement. Within one file, it is at most ten
    /// million plus 5 for each statement. This limit also scales the limits on the total numbers of
    /// imports and of GLSL tokens, which `docs/limits.md` describes.
    #[must_use]
    pub fn with_growth(self, nodes: usize) -> Self {
        Self { growth: nodes, ..self }
    }

    /// Sets how many errors, and how many warnings, are kept for each file. The default is 500.
    #[must_use]
    pub fn with_diagnostics_per_file(self, count: usize) -> Self {
        Self { diagnostics_per_file: count.max(1), ..self }
    }

    /// Returns `true` if a worst case of `bytes` is such a small part of the memory limit that a
    /// better estimate is not worth computing.
    pub(crate) fn is_negligible(&self, bytes: usize) -> bool {
        bytes <= self.memory / 64
    }

    /// Returns how much inheritance may add to one file. This is stricter than [`Self::allowance`]
    /// for a large file, because the whole file is in memory at once.
    pub(crate) fn file_allowance(&self, statements: usize) -> usize {
        let in_large_file = statements.saturating_mul(5).saturating_add(10_000_000);
        self.allowance(statements).min(self.growth.saturating_add(in_large_file))
    }

    pub(crate) fn allowance(&self, statements: usize) -> usize {
        self.growth.saturating_add(statements.saturating_mul(GROWTH_PER_STATEMENT))
    }
}

//! Bounds that keep hostile or runaway input from exhausting time, memory or the stack.

/// Bounds on the input. Going past one gives a `limit-exceeded` error.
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

/// Offsets are 32 bits wide, and decoding can lengthen a text.
pub(crate) const LARGEST_FILE: u64 = 1 << 30;

/// Blocks, imports and variables are walked by recursion. An optimised build fits this many
/// levels of each in a 2 MB stack; a debug build fits the default.
const DEEPEST: usize = 256;

/// The longest list that a repeated property builds, and the most frames or array elements.
/// Such lists are searched linearly, and no GPU takes longer ones.
pub(crate) const LONGEST_LIST: usize = 4096;

/// What each written statement adds to the growth allowance, so that it scales with the project.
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
    /// The largest file, in bytes after decompression. The default is 512 MiB, the most 1 GiB.
    #[must_use]
    pub fn with_file_size(self, bytes: u64) -> Self {
        Self { file_size: bytes.min(LARGEST_FILE), ..self }
    }

    /// The bytes that one compilation may take for texts, trees, definitions and diagnostics, by
    /// an estimate that errs on the high side. The default is 2 GiB.
    #[must_use]
    pub fn with_memory(self, bytes: usize) -> Self {
        Self { memory: bytes, ..self }
    }

    /// How deep blocks may nest, and variables refer to variables. The default is 64, the most 256.
    #[must_use]
    pub fn with_nesting_depth(self, depth: usize) -> Self {
        Self { nesting_depth: depth.min(DEEPEST), ..self }
    }

    /// How long a chain of imports may be. The default is 128, the most 256.
    #[must_use]
    pub fn with_import_depth(self, depth: usize) -> Self {
        Self { import_depth: depth.min(DEEPEST), ..self }
    }

    /// How many statements and values inheritance and variables may add, beyond 100 for each
    /// written statement, or 5 for each once one file has gained ten million. The default is
    /// 1,000,000. It also scales the totals of imports and of GLSL that `docs/limits.md` gives.
    #[must_use]
    pub fn with_growth(self, nodes: usize) -> Self {
        Self { growth: nodes, ..self }
    }

    /// How many errors, and how many warnings, are kept for one file. The default is 500.
    #[must_use]
    pub fn with_diagnostics_per_file(self, count: usize) -> Self {
        Self { diagnostics_per_file: count.max(1), ..self }
    }

    /// Whether a worst case is so small a part of the memory that no closer estimate is needed.
    pub(crate) fn is_negligible(&self, bytes: usize) -> bool {
        bytes <= self.memory / 64
    }

    /// What inheritance may add to one file, all of which is in memory at once.
    pub(crate) fn file_allowance(&self, statements: usize) -> usize {
        let in_large_file = statements.saturating_mul(5).saturating_add(10_000_000);
        self.allowance(statements).min(self.growth.saturating_add(in_large_file))
    }

    pub(crate) fn allowance(&self, statements: usize) -> usize {
        self.growth.saturating_add(statements.saturating_mul(GROWTH_PER_STATEMENT))
    }
}

//! A hook that sees each resolved script. It is for callers that need the locations of lines, which
//! the model does not store.

use crate::compiler::resolve::ResolvedScript;

pub(crate) trait Inspector {
    /// Called before a script is translated, unless the script comes from an included loader.
    /// `index` is the position that it will have in the compilation's list of scripts.
    fn inspect(&mut self, script: &ResolvedScript<'_>, index: usize);
}

/// The inspector for a plain compilation, which does nothing.
impl Inspector for () {
    fn inspect(&mut self, _: &ResolvedScript<'_>, _: usize) {}
}

//! A look at each resolved script, for what needs the places of lines. The model keeps none.

use crate::compiler::resolve::ResolvedScript;

pub(crate) trait Inspector {
    /// Called before the script is translated, unless it is from an included loader. `index` is
    /// the place that it will have among the compilation's scripts.
    fn inspect(&mut self, script: &ResolvedScript<'_>, index: usize);
}

/// A plain compilation has none.
impl Inspector for () {
    fn inspect(&mut self, _: &ResolvedScript<'_>, _: usize) {}
}

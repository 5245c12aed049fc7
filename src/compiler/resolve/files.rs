//! The interface through which the resolver loads imported scripts.

use crate::base::diagnostic::{Advice, Sink};
use crate::compiler::ast::{Import, Script};

pub(crate) trait Files<'f>: Sync {
    /// Returns the script that `import` names. Reports any problem with the file to `sink`, except
    /// that it is missing, which the caller reports.
    fn import(&self, import: Import<'_>, sink: &mut Sink) -> Option<&'f Script>;

    /// Returns advice for an import of `name`, which matches no file.
    fn suggest(&self, name: &str) -> Advice;
}

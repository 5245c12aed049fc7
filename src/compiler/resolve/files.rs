//! Where imported scripts come from.

use crate::base::diagnostic::{Advice, Sink};
use crate::compiler::ast::{Import, Script};

pub(crate) trait Files<'f>: Sync {
    /// The script that an import names. What is wrong with it, other than its absence, is reported.
    fn import(&self, import: Import<'_>, sink: &mut Sink) -> Option<&'f Script>;

    /// Advice on a name that no file answers to.
    fn suggest(&self, name: &str) -> Advice;
}

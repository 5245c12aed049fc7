//! A compilation's definitions, kind by kind.

use super::Compilation;
use super::model::next::*;
use super::model::*;
use crate::base::kinds::*;

macro_rules! collections {
    ($($kind:ident $word:tt ($all:ident, $one:ident) $key:tt)*) => {
        impl Compilation {$(
            #[doc = concat!("Every [`", stringify!($kind), "`], in order.")]
            pub fn $all(&self) -> impl DoubleEndedIterator<Item = &$kind> + Clone {
                self.definitions().iter().filter_map(|definition| match definition {
                    Definition::$kind(it) => Some(&**it),
                    _ => None,
                })
            }

            #[doc = concat!("The [`", stringify!($kind), "`] of this name.")]
            pub fn $one(&self, name: &str) -> Option<&$kind> {
                match self.definition(ResourceKind::$kind, name)? {
                    Definition::$kind(it) => Some(it),
                    _ => None,
                }
            }
        )*}
    };
}
definition_kinds!(collections);

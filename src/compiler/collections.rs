//! The methods of `Compilation` that list and look up each kind of definition.

use super::Compilation;
use super::model::next::*;
use super::model::*;
use crate::base::kinds::*;

macro_rules! collections {
    ($($kind:ident $word:tt ($all:ident, $one:ident) $key:tt)*) => {
        impl Compilation {$(
            #[doc = concat!("Returns every [`", stringify!($kind), "`], in order.")]
            pub fn $all(&self) -> impl DoubleEndedIterator<Item = &$kind> + Clone {
                self.definitions().iter().filter_map(|definition| match definition {
                    Definition::$kind(value) => Some(&**value),
                    _ => None,
                })
            }

            #[doc = concat!("Returns the [`", stringify!($kind), "`] with this name.")]
            pub fn $one(&self, name: &str) -> Option<&$kind> {
                match self.definition(ResourceKind::$kind, name)? {
                    Definition::$kind(value) => Some(value),
                    _ => None,
                }
            }
        )*}
    };
}
definition_kinds!(collections);

//! Reports duplicate names that involve a custom datablock type. All types share one namespace,
//! but the compiler sees only clashes between the types that it builds.

use foldhash::HashMap;

use crate::base::class::Class;
use crate::base::diagnostic::{Quoted, code};
use crate::check::checker::Checker;

pub(super) fn check(checker: &mut Checker<'_>) {
    let (compiled, mut firsts) = (checker.compiled, HashMap::default());
    for kept in compiled.untyped().iter().filter(|kept| kept.keyword() == Class::Datablock.word()) {
        let Some((name, header)) = kept.name().zip(kept.span()) else { continue };
        let built = compiled.datablock(name).and_then(|datablock| datablock.span());
        let other = *firsts.entry(name).or_insert(built.unwrap_or(header));
        if other != header {
            // This is only a warning, because the names clash only if the application registers the
            // type.
            checker.sink.report(code::DUPLICATE_DEFINITION.as_warning(), header.clone(), |draft| {
                draft
                    .with_message(format!("the datablock {} is defined twice", Quoted(name)))
                    .with_related(other.clone(), "also defined here")
                    .with_help("rename or remove one; Ogre-Next keeps the one that loads first")
            });
        }
    }
}

//! Warnings that can be reported only after every script in the group has been read.

use crate::Dialect;
use crate::base::class::Class;
use crate::base::diagnostic::{Quoted, Sink, code};
use crate::compiler::Options;
use crate::compiler::ast::Extensions;
use crate::compiler::compilation::Template;
use crate::compiler::model::Untyped;

pub(super) fn report_strays(unused: &[Template], dialect: Dialect, sink: &mut Sink) {
    for template in unused {
        let Some(class) = template.nested_class else { continue };
        sink.report(code::TOP_LEVEL_STRAY, template.header.clone(), |draft| {
            let (word, home) = (Quoted(class.word()), class.home(dialect));
            draft
                .with_message(format!(
                    "OGRE ignores a {word} at the top level, and nothing inherits from this one"
                ))
                .with_help(format!(
                    "it belongs in {home}; if it is meant as a base, write `abstract` before it"
                ))
        });
    }
}

/// Reports a single warning if so many objects have Ogre-Next's classes that the project is
/// probably meant for that engine.
pub(super) fn report_other_dialect(
    untyped: &[Untyped],
    built: usize,
    options: &Options,
    sink: &mut Sink,
) {
    /// The maximum number of built definitions for each Ogre-Next object. It is generous, because
    /// an Ogre-Next project also has many programs and low-level materials for each node.
    const MAX_BUILT_PER_OBJECT: usize = 10;
    let foreign = untyped.iter().filter(|object| {
        let class = Class::of(object.keyword());
        class.is_definition()
            && !options.dialect.may_suggest(class.dialects())
            && !options.extensions.keeps(object.keyword())
    });
    let count = foreign.clone().count();
    let first = foreign.filter_map(Untyped::span).next();
    if let Some(first) = first.filter(|_| count * MAX_BUILT_PER_OBJECT >= built) {
        sink.report(code::OTHER_DIALECT, first.clone(), |draft| {
            draft
                .with_message(format!(
                    "this project uses Ogre-Next's classes in {count} of its objects"
                ))
                .with_help(format!("read it with the option `dialect {}`", Dialect::OF_DATABLOCKS))
        });
    }
}

//! Reads an object's name or type from its header.

use smol_str::SmolStr;

use super::Context;
use crate::Span;
use crate::base::class::Class;
use crate::base::diagnostic::{Edit, Quoted, code, suggest};
use crate::compiler::resolve::Object;
use crate::compiler::syntax::quoted;

pub(super) fn first_value(object: Object<'_>) -> Option<&str> {
    object.values().next().map(|value| value.text())
}

fn name_and_values(object: Object<'_>) -> Option<Span> {
    Some(object.written.name_atom()?.span().through(&object.written.values().last()?.span()))
}

impl Context<'_> {
    /// Returns the name of a definition, and reports an error if it has none.
    pub(super) fn required_name<'o>(&mut self, object: Object<'o>) -> Option<&'o str> {
        let name = object.name();
        if name.is_none() {
            self.fault(code::MISSING_NAME, object.span(), |draft| {
                draft
                    .with_message(format!("this `{}` has no name", object.class()))
                    .with_help(format!("write `{} Name`", object.class()))
            });
        }
        name
    }

    /// Like [`Self::required_name`], but also warns if the header has more words after the name.
    pub(super) fn sole_name(&mut self, object: Object<'_>) -> Option<SmolStr> {
        self.check_header(object);
        self.required_name(object).map(SmolStr::new)
    }

    pub(super) fn check_header(&mut self, object: Object<'_>) {
        if let Some(surplus) = object.written.values().next() {
            self.fault(code::IGNORED_VALUE, surplus.span(), |draft| {
                let name = object.name().unwrap_or_default();
                let words: Vec<_> = std::iter::once(name)
                    .chain(object.values().map(|value| value.text()))
                    .collect();
                draft
                    .with_message(format!(
                        "the name is only {}; OGRE ignores the words after it",
                        Quoted(name)
                    ))
                    .with_help(format!(
                        "to inherit from a base, put ` : ` before the base's name; if the name has \
                         spaces, quote it, as in `\"{}\"`",
                        words.join(" ")
                    ))
                    .with_unsafe_fix(
                        name_and_values(object)
                            .map(|span| Edit::replace(span, quoted(&words.join(" ")))),
                    )
            });
        }
    }

    /// Reports an error and returns `None` if the object has one of the newer types and the dialect
    /// lacks those types.
    pub(super) fn check_is_available(
        &mut self,
        object: Object<'_>,
        is_newer_type: bool,
    ) -> Option<()> {
        let dialect = self.dialect;
        if !is_newer_type || dialect.has_newer_effects() {
            return Some(());
        }
        self.fault(code::INVALID_VALUE, object.span(), |draft| {
            draft
                .with_message(format!(
                    "{} has no `{}` of this type",
                    dialect.engine(),
                    object.class()
                ))
                .with_help("it was added in a later version of OGRE; check the option `dialect`")
        });
        None
    }

    /// Parses `word` as the type in an object's header, such as `Box` in `emitter Box`. Reports an
    /// error if the type is missing or unknown.
    pub(super) fn header_type<T>(
        &mut self,
        object: Object<'_>,
        word: Option<&str>,
        words: &[&str],
        parse: fn(&str) -> Option<T>,
    ) -> Option<T> {
        let found = word.and_then(parse);
        if found.is_none() {
            self.fault(
                if word.is_some() { code::INVALID_VALUE } else { code::MISSING_VALUE },
                object.span(),
                |draft| {
                    let message = match word {
                        Some(word) => {
                            format!("there is no `{}` of the type {}", object.class(), Quoted(word))
                        }
                        None => format!("this `{}` needs a type in its header", object.class()),
                    };
                    let suggestion =
                        word.and_then(|word| suggest::did_you_mean(word, words.iter().copied()));
                    draft.with_message(message).with_advice(suggestion.unwrap_or_else(|| {
                        let is_open = matches!(object.class_id(), Class::Emitter | Class::Affector);
                        let own = match word.filter(|_| is_open) {
                            Some(_) => {
                                "; if the application registers this type, name it with the option \
                                 `classes`"
                            }
                            None => "",
                        };
                        format!("the types are `{}`{own}", words.join("`, `")).into()
                    }))
                },
            );
        }
        found
    }
}

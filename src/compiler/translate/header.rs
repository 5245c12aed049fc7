//! What a translator takes from an object's header: its name, or its type.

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
    /// A definition's name, which it must have.
    pub(super) fn required_name<'o>(&mut self, object: Object<'o>) -> Option<&'o str> {
        let name = object.name();
        if name.is_none() {
            self.fault(code::MISSING_NAME, object.span(), |draft| {
                draft
                    .says(format!("this `{}` has no name", object.class()))
                    .with_help(format!("write `{} Name`", object.class()))
            });
        }
        name
    }

    /// The name of an object whose header takes nothing else.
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
                    .says(format!(
                        "the name is {} alone; OGRE ignores the words after it",
                        Quoted(name)
                    ))
                    .with_help(format!(
                        "quote the whole name, as in `\"{}\"`, or put ` : ` before a base",
                        words.join(" ")
                    ))
                    .guessing(
                        name_and_values(object)
                            .map(|it| Edit::replace(it, quoted(&words.join(" ")))),
                    )
            });
        }
    }

    /// Fails for an object of a newer type in a dialect that lacks those.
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
                .says(format!("{} has no `{}` of this type", dialect.engine(), object.class()))
                .with_help("it came with a later version; check the option `dialect`")
        });
        None
    }

    /// The type that the first word in the header names, as in `emitter Box`.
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
                    draft.says(message).advising(suggestion.unwrap_or_else(|| {
                        let is_open = matches!(object.class_id(), Class::Emitter | Class::Affector);
                        let own = match word.filter(|_| is_open) {
                            Some(_) => "; name an application's own with the option `classes`",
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

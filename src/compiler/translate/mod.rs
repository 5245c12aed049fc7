//! Translates resolved objects into typed data. Implement [`Translator`] to add a class of your
//! own.

mod children;
mod compositor;
mod context;
mod dispatch;
pub(crate) mod fixes;
mod header;
mod images;
mod inherited;
mod line_property;
mod material;
mod next;
mod particle;
mod program;
mod registry;
mod routes;
mod statement;
mod trial;
mod ui;
mod undefined;
mod unknown;

use std::any::Any;
use std::sync::Arc;

pub use context::Context;
pub(crate) use context::{Linker, Translated};
pub(crate) use dispatch::translate_script;
pub(crate) use registry::{CustomUse, Event, Registry};
pub(crate) use trial::translate_template;
pub(crate) use undefined::{Suggestions, missing_definition};

use crate::base::class::Class;
use crate::compiler::ast;
use crate::compiler::listener::{Header, Listener};
use crate::compiler::resolve::Object;

/// Builds a value from each object of one class. Register it with
/// [`CompilerBuilder::translator`](crate::CompilerBuilder::translator).
///
/// If the output is the model's own type for the object, such as [`Pass`](crate::model::Pass), it
/// takes its usual place in the model. Output of any other type is returned by
/// [`Compilation::custom`](crate::Compilation::custom).
pub trait Translator: Send + Sync + 'static {
    /// The type of the value that the translator builds.
    type Output: Any + Send + Sync;

    /// Builds the value. On failure, it should report the reason and return `None`.
    fn translate(&self, object: Object<'_>, context: &mut Context<'_>) -> Option<Self::Output>;
}

pub(crate) type AnyOutput = Box<dyn Any + Send + Sync>;

type AnyTranslator = Arc<dyn Fn(Object<'_>, &mut Context<'_>) -> Option<AnyOutput> + Send + Sync>;

/// The application's translators and listeners.
#[derive(Clone, Default)]
pub(crate) struct Extensions {
    translators: Vec<(String, AnyTranslator)>,
    /// The classes that the application handles itself, without registering a translator here.
    pub(crate) kept_classes: Vec<String>,
    pub(crate) listeners: Vec<Arc<dyn Listener>>,
}

impl Extensions {
    pub(crate) fn add_translator(&mut self, class: String, translator: impl Translator) {
        self.translators.push((
            class,
            Arc::new(move |object, context| Some(Box::new(translator.translate(object, context)?))),
        ));
    }

    #[cfg(feature = "parallel")]
    pub(crate) fn is_empty(&self) -> bool {
        self.translators.is_empty() && self.listeners.is_empty()
    }

    pub(crate) fn has_translators(&self) -> bool {
        !self.translators.is_empty()
    }

    #[inline(always)]
    fn translator(&self, object: Object<'_>) -> Option<&AnyTranslator> {
        self.translators
            .iter()
            .rev()
            .find(|(key, _)| is_key_of(key, object))
            .map(|(_, translator)| translator)
    }
}

/// Returns whether a translator's key matches the object. A key is a class, optionally followed by
/// a type, as in `hlms Terra` and `pass custom`.
fn is_key_of(key: &str, object: Object<'_>) -> bool {
    let mut wanted = key.split(' ');
    let type_in_name = object.name().filter(|_| object.class_id() == Class::Pass);
    let mut types = type_in_name.into_iter().chain(object.values().map(|value| value.text()));
    wanted.next() == Some(object.class()) && wanted.all(|word| types.next() == Some(word))
}

impl ast::Extensions for Extensions {
    fn is_class(&self, word: &str) -> bool {
        self.translators.iter().any(|(class, _)| class == word) || self.keeps(word)
    }

    fn keeps(&self, word: &str) -> bool {
        self.kept_classes.iter().any(|class| class == word)
    }

    fn classes(&self) -> Vec<&str> {
        let translated = self.translators.iter().map(|(class, _)| class);
        translated.chain(&self.kept_classes).map(String::as_str).collect()
    }

    fn takes_no_name<'a>(&self, class: &str, parent: &dyn Fn() -> Option<&'a str>) -> bool {
        self.listeners
            .iter()
            .any(|listener| listener.takes_no_name(&Header { class, parent: parent() }))
    }
}

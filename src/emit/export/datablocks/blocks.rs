//! The samplers, macroblocks and blendblocks of a document, each of which is written once.

use std::marker::PhantomData;

use foldhash::HashMap;

use super::document::{Json, Object};
use crate::base::diagnostic::code;
use crate::compiler::model::next::keys::{Block, Keyed};
use crate::compiler::model::next::{Blendblock, Macroblock, Samplerblock};
use crate::{Diagnostic, Span};

#[derive(Default)]
pub(super) struct Blocks {
    pub(super) samplers: Table<Samplerblock>,
    pub(super) macroblocks: Table<Macroblock>,
    pub(super) blendblocks: Table<Blendblock>,
}

#[derive(Default)]
pub(super) struct Table<T> {
    section: Object,
    /// The name of each block, keyed by its JSON text.
    names: HashMap<String, String>,
    kind: PhantomData<T>,
}

impl Blocks {
    /// Returns an error at `place` for each kind of block that exceeds Ogre-Next's limit.
    pub(super) fn limit_errors(&self, place: &Span) -> impl Iterator<Item = Diagnostic> + use<> {
        let all = [
            self.samplers.limit_error(place),
            self.macroblocks.limit_error(place),
            self.blendblocks.limit_error(place),
        ];
        all.into_iter().flatten()
    }

    pub(super) fn into_sections(self) -> Object {
        let sections = [
            (Samplerblock::SECTION, self.samplers.section),
            (Macroblock::SECTION, self.macroblocks.section),
            (Blendblock::SECTION, self.blendblocks.section),
        ];
        let filled = sections.into_iter().filter(|(_, section)| !section.0.is_empty());
        Object(filled.map(|(name, section)| (name.to_owned(), section.into())).collect())
    }
}

impl<T: Block> Table<T> {
    /// Returns the name of the block with these settings, and adds the block if it is new.
    pub(super) fn name_of(&mut self, block: &T) -> Json {
        let json = Json::from(changed_keys(block));
        let name = self.names.entry(json.to_string()).or_insert_with(|| {
            let name = format!("{}{}", T::KEY, self.section.0.len() + 1);
            self.section.put(&name, json);
            name
        });
        Json::string(name)
    }

    fn limit_error(&self, place: &Span) -> Option<Diagnostic> {
        let has_default = self.names.contains_key(&Json::from(Object::default()).to_string());
        let (count, kinds) = (self.names.len() - usize::from(has_default), T::SECTION);
        (count > T::MAX_COUNT).then(|| {
            let message = format!(
                "these materials need {count} {kinds}, but Ogre-Next allows only {}",
                T::MAX_COUNT
            );
            Diagnostic::new(code::INEXPRESSIBLE.error_if(true), place.clone(), message)
                .with_help("export fewer materials at a time, or have them share more settings")
        })
    }
}

/// Returns a JSON object with the settings that differ from their defaults.
pub(super) fn changed_keys<T: Keyed>(settings: &T) -> Object {
    let (mut object, defaults) = (Object::default(), T::default());
    for (key, json) in settings.keys_differing_from(&defaults) {
        object.put_in(key.part, key.name, Json::Raw(json));
    }
    object
}

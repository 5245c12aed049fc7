//! Checks that the list of words that have an id in OGRE agrees with the rows that use those words.

use std::collections::BTreeSet;

use super::*;
use crate::base::class::Class;
use crate::compiler::ast::is_keyword;
use crate::compiler::ast::keyword::LISTS;
use crate::{Dialect, Properties};

/// The names of some rows, and the words that can occur in their values.
#[derive(Default)]
struct Vocabulary {
    rows: BTreeSet<(&'static str, String)>,
    words: BTreeSet<&'static str>,
}

impl Vocabulary {
    fn add<T: Properties>(&mut self) {
        for row in T::dictionary().parameters() {
            self.words.insert(row.name());
            self.words.extend(row.shape(&T::default()).words());
            for dialect in Dialect::ALL.into_iter().filter(|&dialect| row.exists_in(dialect)) {
                self.rows.insert((row.name(), dialect.to_string()));
            }
        }
    }

    /// Collects the vocabulary of the classes whose properties OGRE's translators look up by id.
    fn with_ids() -> Self {
        let mut all = Self::default();
        all.add::<Material>();
        all.add::<Technique>();
        all.add::<Pass>();
        all.add::<TextureUnit>();
        all.add::<ProgramParameters>();
        all.add::<SharedParams>();
        all.add::<CompositorTechnique>();
        all.add::<Target>();
        all.add::<CompositorPass>();
        all.add::<next::CompositorNode>();
        all.add::<next::ShadowNode>();
        all.add::<next::Workspace>();
        all.add::<next::NodeTarget>();
        all.add::<next::TargetView>();
        all.add::<next::NodePass>();
        all.add::<next::LoadActions>();
        all.add::<next::StoreActions>();
        all.add::<next::StencilFace>();
        all
    }
}

#[test]
fn the_lists_are_sorted_and_repeat_no_class() {
    for (words, dialects) in LISTS {
        assert!(words.is_sorted());
        for class in words.iter().map(|word| Class::of(word)).filter(|&map| map != Class::Other) {
            assert_ne!(dialects.and(class.dialects()), class.dialects(), "{class:?}");
        }
    }
}

#[test]
fn every_row_of_a_material_or_a_compositor_has_an_id_in_its_dialects() {
    let mut without_id = Vocabulary::with_ids().rows;
    without_id.retain(|(name, dialect)| !is_keyword(name, dialect.parse().unwrap()));
    assert_eq!(without_id, BTreeSet::new(), "add these to `ast/keyword.rs`");
}

#[test]
fn every_listed_word_is_in_a_row() {
    let mut vocabulary = Vocabulary::with_ids();
    vocabulary.add::<Program>();
    vocabulary.words.extend(CompositorPassType::WORDS.iter().chain(TextureType::WORDS));
    vocabulary.add::<next::Datablock>();
    vocabulary.words.extend(next::NodePassType::WORDS);
    // Rows accept these two old words, but never write or suggest them.
    vocabulary.words.extend([material::OLD_ARRAY, program::SUBROUTINE]);
    let listed = LISTS.into_iter().flat_map(|(words, _)| words.iter().copied());
    let unused: Vec<_> = listed.filter(|word| !vocabulary.words.contains(word)).collect();
    assert_eq!(unused, [""; 0]);
}

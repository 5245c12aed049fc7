//! Caches and structural edits.

use ogre_script::model::Pass;
use ogre_script::{Properties, testing, write};
use pretty_assertions::assert_eq;

use crate::{compiler, for_all};

#[cfg(feature = "json")]
#[test]
fn any_definition_survives_serde() {
    use ogre_script::model::Definition;
    for_all(60, testing::definitions, |definitions, dialect| {
        let text = serde_json::to_string(&definitions).unwrap();
        let bytes = postcard::to_allocvec(&definitions).unwrap();
        let copies: [Vec<Definition>; 2] =
            [serde_json::from_str(&text).unwrap(), postcard::from_bytes(&bytes).unwrap()];
        for copy in copies {
            assert_eq!(copy, *definitions);
            assert_eq!(write::script(&copy, dialect).0, write::script(&definitions[..], dialect).0);
        }
    });
}

#[test]
fn a_structural_edit_changes_one_setting_and_no_byte_outside_its_block() {
    const KEYWORD: &str = "point_size_max";
    let cases = |dialect| (testing::materials(dialect), testing::layouts(), 0..8_usize, 0..2);
    let edited = std::cell::Cell::new(0);
    for_all(60, cases, |(material, layout, place, removes), dialect| {
        let text = layout.apply(&write::script(&material.clone(), dialect).0);
        let old = compiler(dialect, [("a.material", text.clone())]);
        let (compiled, resolved) = (old.compile(), old.resolve());
        let passes =
            Vec::from_iter(resolved.materials(&compiled).flat_map(|material| material.passes()));
        let Some(place) = place.checked_rem(passes.len()) else { return };
        let block = passes[place].block();
        let (fix, value) = match removes > 0 {
            true => (block.remove(KEYWORD), Pass::default().get(KEYWORD).unwrap()),
            false => (block.set(KEYWORD, [77]), "77".to_owned()),
        };
        let revision = old.revise([fix]);
        assert_eq!(revision.diagnostics(), []);
        let new = revision.files().first().map_or(text.as_bytes(), |file| file.after());
        edited.set(edited.get() + revision.count());

        let range = block.span().byte_range();
        assert!(new.starts_with(&text.as_bytes()[..range.start]));
        assert!(new.ends_with(&text.as_bytes()[range.end..]));
        let mut expected = compiled.materials().next().unwrap().clone();
        expected.passes_mut().nth(place).unwrap().set(KEYWORD, &value).unwrap();
        let after = compiler(dialect, [("a.material", new)]).compile();
        assert_eq!(after.materials().next(), Some(&expected));
    });
    assert!(edited.get() > 20);
}

//! What imports, bases and variables mean, and what has no bearing on it.

use std::collections::BTreeMap;

use ogre_script::ast::{Item, Object};
use ogre_script::write::Writer;
use ogre_script::{Diagnostic, testing};
use pretty_assertions::assert_eq;

use crate::{bare, compiler, for_all, naive, outline};

#[test]
fn generated_scripts_have_valid_syntax() {
    for_all(
        200,
        |_| testing::scripts(),
        |text, dialect| {
            assert_eq!(bare(dialect).parse(text.as_str()).syntax().diagnostics(), []);
        },
    );
}

#[test]
fn the_resolver_agrees_with_the_naive_one() {
    for_all(
        400,
        |_| testing::projects(""),
        |project, dialect| {
            let files: BTreeMap<_, _> = project.files().collect();
            let expected =
                files.keys().map(|&name| (name.into(), naive::resolve(&files, name, dialect)));
            let resolved = compiler(dialect, project.files()).resolve();
            assert_eq!(outline::of(&resolved), expected.collect::<Vec<_>>());
        },
    );
}

#[test]
fn layout_and_comments_change_nothing() {
    let cases = |_| (testing::projects(""), testing::layouts());
    for_all(40, cases, |(project, layout), dialect| {
        let plain = compiler(dialect, project.files());
        let other =
            compiler(dialect, project.files().map(|(name, text)| (name, layout.apply(text))));
        assert_eq!(outline::of(&other.resolve()), outline::of(&plain.resolve()));

        let (plain, other) = (plain.compile(), other.compile());
        assert_eq!(other.definitions(), plain.definitions());
        let codes = |faults: &[Diagnostic]| {
            let mut codes: Vec<_> = faults.iter().map(Diagnostic::code).collect();
            codes.sort_unstable();
            codes
        };
        assert_eq!(codes(other.diagnostics()), codes(plain.diagnostics()));
    });
}

#[test]
fn resolving_is_idempotent() {
    for_all(
        80,
        |_| testing::projects(""),
        |project, dialect| {
            let once = compiler(dialect, project.files()).resolve();
            let flat = once.files().map(|file| {
                let mut writer = Writer::new(dialect);
                let text: String =
                    file.nodes().map(|node| writer.resolved(node).to_owned()).collect();
                (file.source().name(), text)
            });
            assert_eq!(outline::of(&compiler(dialect, flat).resolve()), outline::of(&once));
        },
    );
}

/// Whether the object, or one inside it, has a base.
fn inherits(object: Object<'_>) -> bool {
    object.bases().next().is_some()
        || object.items().any(|item| matches!(item, Item::Object(child) if inherits(child)))
}

#[test]
fn moving_bases_into_an_imported_file_changes_nothing() {
    for_all(
        80,
        |_| testing::projects(""),
        |project, dialect| {
            for (_, text) in project.files() {
                let script = bare(dialect).parse(text);
                let objects = script.items().filter_map(|item| match item {
                    Item::Object(object) => Some(object),
                    _ => None,
                });
                // A local name beats an imported one, and a base's own bases would stay behind.
                let is_unique = |candidate: &Object<'_>| {
                    objects.clone().filter(|o| o.name() == candidate.name()).count() == 1
                };
                let bases = objects.clone().filter(|candidate| {
                    candidate.is_abstract() && is_unique(candidate) && !inherits(*candidate)
                });
                let (mut rest, mut library) = (text.to_owned(), String::new());
                for base in bases.collect::<Vec<_>>().into_iter().rev() {
                    library.extend(rest.drain(base.span().range()).chain(['\n']));
                }
                rest.push_str("import * from library.material");

                let before = bare(dialect).resolve_source(text);
                let after = compiler(dialect, [("library.material", library)])
                    .resolve_source(rest.as_str());
                assert_eq!(outline::of(&after), outline::of(&before));
            }
        },
    );
}

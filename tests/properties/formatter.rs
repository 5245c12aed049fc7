//! The formatter settles at once, and changes no meaning.

use ogre_script::{Dialect, testing};
use pretty_assertions::assert_eq;

use crate::{bare, compiler, for_all, outline};

fn check(files: &[(&str, String)], dialect: Dialect) {
    let format =
        |bytes: &[u8]| String::from_utf8(bare(dialect).format("a", bytes).unwrap()).unwrap();
    let tidy: Vec<_> = files.iter().map(|(name, text)| (*name, format(text.as_bytes()))).collect();
    for (_, text) in &tidy {
        assert_eq!(&format(text.as_bytes()), text);
    }
    let resolve =
        |files: &[(&str, String)]| outline::of(&compiler(dialect, files.to_vec()).resolve());
    assert_eq!(resolve(&tidy), resolve(files));
}

#[test]
fn formatting_a_script_is_idempotent_and_keeps_its_tree() {
    for_all(200, |_| testing::scripts(), |text, dialect| check(&[("a.material", text)], dialect));
}

#[test]
fn formatting_a_project_is_idempotent_and_keeps_its_trees() {
    let cases = |_| (testing::projects(""), testing::layouts());
    for_all(30, cases, |(project, layout), dialect| {
        let files: Vec<_> =
            project.files().map(|(name, text)| (name, layout.apply(text))).collect();
        check(&files, dialect);
    });
}

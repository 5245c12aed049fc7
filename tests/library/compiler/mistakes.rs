//! One test for each of the authors' mistakes: the message as rendered, and what survives.

use ogre_script::Compiler;

use crate::{fixture, names};

fn check(case: &str) {
    let case = case.replace('_', "-");
    let checked = Compiler::open(fixture("mistakes").join(&case)).unwrap().check();
    let rendered: Vec<_> = checked.diagnostics().iter().map(ToString::to_string).collect();
    let rendered = rendered.join("\n\n").replace('\\', "/").replace("tests/fixtures/mistakes/", "");

    let table = std::fs::read_to_string(fixture("mistakes/expected.tsv")).unwrap();
    let row: Vec<_> = table
        .lines()
        .find(|row| row.starts_with(&format!("{case}\t")))
        .unwrap()
        .split('\t')
        .collect();
    let is_at_place = |fault: &&ogre_script::Diagnostic| {
        row[1].split('|').any(|place| {
            place == format!("{}:{}", fault.span().source().name(), fault.span().line())
        })
    };
    assert_eq!(
        checked.diagnostics().iter().any(|fault| is_at_place(&fault)),
        row[1] != "-",
        "{rendered}"
    );
    assert!(row[2].split(',').all(|word| rendered.contains(word)), "{rendered}");
    assert!(
        row[3].split(',').all(|survivor| names(&checked).contains(&survivor)),
        "{:?}",
        names(&checked)
    );
    insta::assert_snapshot!(case, rendered);
}

macro_rules! mistakes {
    ($($case:ident)*) => {$(
        #[test]
        fn $case() {
            check(stringify!($case));
        }
    )*};
}

mistakes! {
    abstract_without_class
    alias_warning_flood
    child_inherits_parent
    colon_without_base
    colour_not_three_numbers
    commented_out_texture
    cubic_texture_upgrade
    decimal_comma
    extra_closing_brace
    fontdef_unquoted_glyph
    fontdef_without_keyword
    import_and_variables
    import_cycle
    import_does_not_create
    import_of_missing_name
    import_without_source
    inheritance_cycle
    inherits_itself
    merge_conflict
    missing_closing_brace
    missing_import_cascade
    misspelt_enum
    override_pass_by_index
    pass_setting_in_technique
    same_texture_name_twice
    self_import
    set_without_value
    texture_file_missing
    texture_redeclared
    unclosed_comment
    unclosed_first_material
    unclosed_quote
    unquoted_multi_word_set
    variable_cycle
    variable_uses_itself
}

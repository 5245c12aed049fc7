//! Fixes, renaming and comparing.

use std::collections::BTreeMap;

use ogre_script::mend::{Fixes, Revision};
use ogre_script::{Compiler, Dialect, compare, testing, write};
use pretty_assertions::assert_eq;

use crate::{bare, compiler, for_all};

type Files = BTreeMap<String, Vec<u8>>;

fn files_of(project: &testing::Project) -> Files {
    project.files().map(|(name, text)| (name.to_owned(), text.into())).collect()
}

fn open(files: &Files, dialect: Dialect) -> Compiler {
    compiler(dialect, files.iter().map(|(name, bytes)| (name.as_str(), bytes.clone())))
}

fn with(files: &Files, revision: &Revision) -> Files {
    let changed =
        revision.files().iter().map(|file| (file.name().to_owned(), file.after().to_vec()));
    files.clone().into_iter().chain(changed).collect()
}

/// The project with deprecated lines in every material and pass.
fn aged(project: &testing::Project) -> Files {
    let age = |text: &str| -> String {
        let mut class = "";
        let with_addition = |line| {
            let words: Vec<_> =
                str::split_whitespace(line).filter(|word| *word != "abstract").collect();
            class = words.first().filter(|word| **word != "{").copied().unwrap_or(class);
            let addition = match (class, words.last()) {
                ("material", Some(&"{")) if text.len().is_multiple_of(2) => "lod_distances 5\n",
                ("material", Some(&"{")) => "lod_strategy PixelCount\n",
                ("pass", Some(&"{")) if line.len() % 2 == 0 => "cull_software back\n",
                ("pass", Some(&"{")) => "cull_software none\n",
                _ => "",
            };
            format!("{line}\n{addition}")
        };
        text.lines().map(with_addition).collect()
    };
    project.files().map(|(name, text)| (name.to_owned(), age(text).into())).collect()
}

#[test]
fn a_safe_fix_changes_no_definition() {
    let edits = std::cell::Cell::new(0);
    for_all(
        60,
        |_| testing::projects(""),
        |project, dialect| {
            let files = aged(&project);
            let revision = open(&files, dialect).fix(Fixes::Safe);
            edits.set(edits.get() + revision.count());
            let fixed = open(&with(&files, &revision), dialect);
            assert_eq!(
                fixed.compile().definitions(),
                open(&files, dialect).compile().definitions()
            );
            assert!(fixed.fix(Fixes::Safe).files().is_empty());
        },
    );
    assert!(edits.get() > 100);
}

#[test]
fn guesses_and_upgrades_add_no_error_and_come_to_rest() {
    for_all(
        40,
        |_| testing::projects(""),
        |project, dialect| {
            let files = aged(&project);
            let mend = |files: &Files| match dialect {
                Dialect::V14 => open(files, dialect).fix(Fixes::SafeAndUnsafe),
                _ => open(files, dialect).upgrade(),
            };
            let errors = |files: &Files| {
                let compiler = open(files, Dialect::V14);
                let found =
                    if dialect == Dialect::V14 { compiler.check() } else { compiler.compile() };
                found.diagnostics().iter().filter(|fault| fault.is_error()).count()
            };
            let mended = with(&files, &mend(&files));
            assert!(errors(&mended) <= errors(&files));
            assert_eq!(with(&mended, &mend(&mended)), mended);
        },
    );
}

#[test]
fn renaming_there_and_back_restores_every_byte() {
    let renamed = std::cell::Cell::new(0);
    for_all(
        60,
        |_| testing::projects(""),
        |project, dialect| {
            let files = files_of(&project);
            for kind in
                ["material", "program", "variable", "texture"].map(|word| word.parse().unwrap())
            {
                let Ok(there) = open(&files, dialect).rename(kind, "*", "new_*") else { continue };
                assert!(!there.has_errors(), "{:?}", there.diagnostics());
                let changed = with(&files, &there);
                renamed.set(renamed.get() + usize::from(changed != files));
                let back = open(&changed, dialect).rename(kind, "new_*", "*").unwrap();
                assert_eq!(with(&changed, &back), files);
            }
        },
    );
    assert!(renamed.get() > 150);
}

#[test]
fn a_project_does_not_differ_from_its_formatted_or_flattened_self() {
    for_all(
        60,
        |_| testing::projects(""),
        |project, dialect| {
            let compiled = compiler(dialect, project.files()).compile();
            let tidy = |(name, text): (_, &str)| {
                (name, bare(dialect).format(name, text.as_bytes()).unwrap())
            };
            assert_eq!(
                compare::differences(
                    &compiled,
                    &compiler(dialect, project.files().map(tidy)).compile()
                ),
                []
            );
            let (flat, losses) = write::script(compiled.definitions(), dialect);
            if losses.is_empty() && compiled.untyped().is_empty() {
                let flat = bare(dialect).compile_source(flat.as_str());
                let mut differences = compare::differences(&compiled, &flat);
                // Ogre-Next loses a script whose import is missing, and a flat one has no import.
                if dialect == Dialect::Next {
                    differences
                        .retain(|difference| difference.before() != Some("import-not-found"));
                }
                assert_eq!(differences, []);
            }
        },
    );
}

#[test]
fn removing_a_line_shows_as_a_difference_if_it_changes_a_definition() {
    for_all(60, testing::definitions, |definitions, dialect| {
        let (text, _) = write::script(&definitions, dialect);
        let whole = bare(dialect).compile_source(text.as_str());
        let is_setting =
            |line: &&str| line.starts_with(' ') && !line.trim().starts_with(['{', '}']);
        for line in text.lines().filter(is_setting).step_by(7).take(12) {
            let less = bare(dialect)
                .compile_source(text.replacen(&format!("\n{line}\n"), "\n", 1).as_str());
            if !less.has_errors() {
                let is_same = compare::differences(&whole, &less).is_empty();
                assert_eq!(is_same, whole.definitions() == less.definitions(), "{line}");
            }
        }
    });
}

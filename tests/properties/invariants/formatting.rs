//! The formatter changes only whitespace, settles at once, and refuses only with cause.

use ogre_script::ast::{Item, Script};
use ogre_script::{Compiler, Diagnostic, Encoding, Source};
use pretty_assertions::assert_eq;

use super::spans;

/// `script` is what `bytes` parse to.
pub fn check(compiler: &Compiler, script: &Script, bytes: &[u8]) {
    let name = script.source().name();
    match compiler.format(name, bytes) {
        Ok(tidy) => {
            let after = Source::decode(name, &tidy, Encoding::default());
            assert_eq!(without_blanks(&after), without_blanks(script.source()));
            assert_eq!(compiler.format(name, &tidy), Ok(tidy), "formatting is idempotent");
        }
        Err(refusal) => {
            assert!(!refusal.diagnostics().is_empty(), "{name} is refused without a reason");
            for reason in refusal.diagnostics() {
                spans::check_diagnostic(reason);
                assert!(has_cause(reason, script), "{name} gives no cause for {reason:?}");
            }
        }
    }
}

fn without_blanks(source: &Source) -> String {
    source.text().replace([' ', '\t', '\r', '\n'], "")
}

/// Whether the file shows what the formatter says of it. This asks the formatter nothing.
fn has_cause(reason: &Diagnostic, script: &Script) -> bool {
    let source = script.source();
    let (before, from_here) = source.text().split_at(reason.span().range().start);
    match reason.code() {
        "merge-conflict" => reason.span().text().contains("<<<<<<<"),
        "unknown-class" => reason.span().text().contains("glyph") && from_here.contains(['{', '}']),
        "not-a-script" => is_another_format(source) || is_prose(script),
        "template-placeholder" => starts_placeholder(before, from_here),
        "undecodable-text" => {
            str::from_utf8(source.bytes()).is_err() && source.text().contains('\u{fffd}')
        }
        // It takes hundreds of faults, each of at least a byte.
        "too-many-diagnostics" => source.text().len() > 500,
        // 1.10's line parsers let the end of the file close a block, so it can be only a warning.
        "unclosed-brace" => {
            script.syntax().diagnostics().iter().any(|fault| fault.code() == reason.code())
        }
        // This covers `limit-exceeded`, since the only limit that small input reaches is nesting.
        code => script
            .syntax()
            .diagnostics()
            .iter()
            .any(|fault| fault.is_error() && fault.code() == code),
    }
}

fn is_another_format(source: &Source) -> bool {
    let signatures: [&[u8]; 4] = [b"\x89PNG", b"\xff\xd8\xff", b"DDS |", b"glTF\x02"];
    let text = source.text().trim_start_matches('\u{feff}').trim_ascii_start();
    let is_json =
        text.strip_prefix('{').is_some_and(|rest| rest.trim_ascii_start().starts_with('"'));
    let controls =
        text.matches(|character: char| character < ' ' && !character.is_ascii_whitespace()).count();
    signatures.iter().any(|signature| source.bytes().starts_with(signature))
        || text.starts_with('<')
        || is_json
        || text.contains('\0')
        || controls > 1
}

/// Whether a file has lines of words at its top level, and nothing that only a script would have.
fn is_prose(script: &Script) -> bool {
    const CLASSES: [&str; 6] =
        ["material", "pass", "vertex_program", "particle_system", "compositor", "font"];
    let mut has_words = false;
    for item in script.items() {
        match item {
            Item::Import(_) | Item::Assignment(_) => return false,
            Item::Object(inner) if inner.is_abstract() || CLASSES.contains(&inner.class()) => {
                return false;
            }
            Item::Property(line) => has_words |= line.values().next().is_some(),
            _ => {}
        }
    }
    has_words && script.source().name().contains('.')
}

fn starts_placeholder(before: &str, from_here: &str) -> bool {
    const OPENINGS: [&str; 9] = ["${", "#{", "%{", "@{", "{{", "{%", "{#", "<%", "<?"];
    const JOINERS: [char; 3] = ['_', '-', '.'];
    if OPENINGS.iter().any(|opening| from_here.starts_with(opening)) {
        return true;
    }
    // What is left is a field inside a name, as in `wall_{index}.png`.
    let Some((field, after)) =
        from_here.strip_prefix('{').and_then(|inside| inside.split_once('}'))
    else {
        return false;
    };
    field.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
        && (before.ends_with(JOINERS) || after.starts_with(JOINERS))
}

//! Adjusts a shader so that glslang reads it as a driver would. The line numbers do not change.

use super::tokens::words;

/// The words that glslang reserves in every version, but that GLSL reserves only from version 130.
const RESERVED_FROM_130: [&str; 4] = ["active", "common", "filter", "partition"];

/// The prefixes of the legacy texture lookup functions.
const OLD_LOOKUPS: [&str; 6] =
    ["texture1D", "texture2D", "texture3D", "textureCube", "shadow1D", "shadow2D"];

/// Returns the `#version` line, which must be the first line.
pub(super) fn version_line(text: &str) -> Option<&str> {
    let line = text.lines().next()?;
    line.strip_prefix('#')?.trim_start().starts_with("version").then_some(line)
}

/// Returns the version number, and the profile if one is stated.
pub(super) fn version(text: &str) -> (u32, Option<&str>) {
    let mut stated = words(version_line(text).unwrap_or_default()).skip(1);
    (stated.next().and_then(|number| number.parse().ok()).unwrap_or(110), stated.next())
}

/// Returns the directives that glslang should read before `text`.
pub(super) fn preamble(text: &str) -> String {
    let (version, _) = version(text);
    let shares = |line: &str| line.contains("shared") && line.contains("layout");
    let is_shared_free = version < 430 && !text.contains("#extension") && !text.lines().any(shares);
    let free = RESERVED_FROM_130.into_iter().filter(|_| version < 130);
    let free = free.chain(is_shared_free.then_some("shared"));
    let mut preamble = String::from_iter(free.map(|word| format!("#define {word} {word}_\n")));
    // Drivers allow this block to be redeclared in any version that has blocks.
    if text.contains("gl_PerVertex") {
        preamble += "#extension GL_ARB_separate_shader_objects : enable\n";
    }
    preamble
}

pub(super) fn text(text: &str) -> String {
    // In the core profile, glslang declares the legacy lookups, but calling one fails an assertion.
    let (version, profile) = version(text);
    let is_declared = |word: &str| version < 420 || word.ends_with("ARB") || word.contains("Rect");
    let is_old = |word: &str| OLD_LOOKUPS.iter().any(|start| word.starts_with(start));
    let is_core = version >= 150 && matches!(profile, None | Some("core"));
    match is_core && words(text).any(|word| is_old(word) && is_declared(word)) {
        true => replace_characters(&with_version(text, &format!("{version} compatibility"))),
        false => replace_characters(text),
    }
}

/// Returns `text` with a different `#version`. If it had none, its lines move down by one.
pub(super) fn with_version(text: &str, version: &str) -> String {
    let body = version_line(text).map_or(text, |line| text[line.len()..].trim_start_matches('\n'));
    format!("#version {version}\n{body}")
}

fn replace_characters(text: &str) -> String {
    let (mut depth, mut last, mut is_in_function) = (0_usize, ';', false);
    // To the driver, the text ends at a NUL.
    let characters = text.chars().take_while(|&character| character != '\0').map(|character| {
        let is_between = depth == 0 && (last == ';' || (last == '}' && is_in_function));
        is_in_function = if depth == 0 && character == '{' { last == ')' } else { is_in_function };
        depth = (depth + usize::from(character == '{')).saturating_sub((character == '}').into());
        last = if character.is_whitespace() { last } else { character };
        match character {
            // Drivers ignore an extra semicolon between declarations.
            ';' if is_between => ' ',
            // glslang quotes single bytes in its log, which must be valid UTF-8. `@` is just as
            // invalid in GLSL as the character that it replaces.
            _ if !character.is_ascii() => '@',
            _ => character,
        }
    });
    characters.collect()
}

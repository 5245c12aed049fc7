//! The message and the fix for each construct that OGRE's preprocessor mishandles.

use crate::Span;
use crate::base::diagnostic::Edit;
use crate::formats::shader::Flaw;

/// Returns the message and the help for a flaw.
pub(super) fn describe(flaw: Flaw) -> (&'static str, &'static str) {
    match flaw {
        Flaw::GluedDirective => (
            "OGRE's preprocessor misses this directive, since no space follows its name",
            "put a space after the name",
        ),
        Flaw::DirectiveAfterComment => (
            "OGRE's preprocessor misses this directive, since a comment comes before it",
            "start a line with the directive",
        ),
        Flaw::BareDefined => (
            "OGRE's preprocessor fails on `defined` unless a bracket follows at once",
            "write `defined(NAME)`, even in a dead branch",
        ),
        Flaw::OpenQuote => (
            "OGRE's preprocessor takes this quote for the start of a string, and misses the \
             directives after it",
            "put the text into a comment, even in a dead branch",
        ),
        Flaw::SpacedCall => (
            "OGRE's preprocessor gives this macro no arguments, since a space follows its name",
            "remove the space before the bracket",
        ),
        Flaw::SpacedPaste => (
            "OGRE's preprocessor does not join these words, since there is a space at the `##`",
            "remove the space",
        ),
        Flaw::EmptyArgument => (
            "OGRE's preprocessor fails on a macro with empty brackets or an empty argument",
            "give each argument, or define the macro and use it without brackets",
        ),
        Flaw::DirectiveInArguments | Flaw::DirectiveBeforeArguments => (
            "OGRE's preprocessor garbles a macro's arguments if a directive is among them",
            "move the directive out; for uniforms, use `OGRE_UNIFORMS_BEGIN` and \
             `OGRE_UNIFORMS_END`",
        ),
        Flaw::SecondBranch => (
            "this OGRE's preprocessor takes this branch although it took an earlier one",
            "write `#else` and a nested `#if` in place of each `#elif`",
        ),
        Flaw::UnpastedInclude => (
            "OGRE does not paste this file, and a driver knows no `#include`",
            "OGRE 14 needs `#include` without a space, and takes a `/*` above it for an open \
             comment even within a `//` comment; older versions paste nothing",
        ),
        Flaw::LateVersion => (
            "`#version` must come before all other code, and before any include",
            "move it to the top of the program's own file",
        ),
        Flaw::TooManyArguments => {
            ("this macro gets more arguments than it takes", "compare it with its `#define`")
        }
        Flaw::UnfinishedCall => ("this macro's bracket is never closed", "add the `)`"),
        Flaw::BadCondition => (
            "OGRE's preprocessor cannot evaluate this condition",
            "no part may be negative or a fraction, or divide by zero; it evaluates all of every \
             condition, also in a dead branch and after `&&` or `||`",
        ),
        Flaw::MissingName => ("this directive lacks a macro's name", "add the name"),
        Flaw::UnclosedConditional => ("this conditional has no `#endif`", "add the `#endif`"),
        Flaw::UnopenedConditional => {
            ("this directive belongs to no `#if`", "remove it, or add the `#if`")
        }
        Flaw::DeepConditional => (
            "OGRE's preprocessor fails on conditionals that nest more than 31 deep",
            "join some of the conditions with `&&`",
        ),
    }
}

/// Returns an edit that makes OGRE read the text in the way that a driver would.
pub(super) fn respelling(flaw: Flaw, span: &Span) -> Option<Edit> {
    let text = span.text();
    let without_spaces = || String::from_iter(text.split([' ', '\t']));
    let respelt = match flaw {
        // Rewriting the text could lose a comment or a continuation line.
        _ if text.is_empty() || text.contains(['/', '\\', '\r', '\n']) => return None,
        Flaw::GluedDirective => return Some(Edit::after(span, " ")),
        Flaw::BareDefined if !text.ends_with(')') => {
            format!("defined({})", text.strip_prefix("defined")?.trim_start())
        }
        Flaw::BareDefined | Flaw::SpacedCall | Flaw::SpacedPaste => without_spaces(),
        _ => return None,
    };
    Some(Edit::replace(span.clone(), respelt))
}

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
            "put the directive at the start of its own line",
        ),
        Flaw::BareDefined => (
            "OGRE's preprocessor fails on `defined` unless an opening parenthesis follows it \
             directly",
            "write `defined(NAME)`, even in an inactive branch",
        ),
        Flaw::OpenQuote => (
            "OGRE's preprocessor reads this quotation mark as the start of a string, and misses \
             the directives after it",
            "put the text in a comment, even in an inactive branch",
        ),
        Flaw::SpacedCall => (
            "OGRE's preprocessor passes no arguments to this macro, because a space follows its \
             name",
            "remove the space before the parenthesis",
        ),
        Flaw::SpacedPaste => (
            "OGRE's preprocessor does not join these tokens, because there is a space next to the \
             `##`",
            "remove the space",
        ),
        Flaw::EmptyArgument => (
            "OGRE's preprocessor fails on a macro with empty parentheses or an empty argument",
            "give every argument a value, or define and use the macro without parentheses",
        ),
        Flaw::DirectiveInArguments | Flaw::DirectiveBeforeArguments => (
            "OGRE's preprocessor garbles a macro's arguments if a directive is among them",
            "move the directive out; for uniforms, use `OGRE_UNIFORMS_BEGIN` and \
             `OGRE_UNIFORMS_END`",
        ),
        Flaw::SecondBranch => (
            "in this version of OGRE, the preprocessor takes this branch even though it took an \
             earlier one",
            "write `#else` and a nested `#if` in place of each `#elif`",
        ),
        Flaw::UnpastedInclude => (
            "OGRE does not insert this file, and drivers do not support `#include`",
            "OGRE 14 expands `#include` only if there is no space after the `#` and no unclosed \
             `/*` above it, even in a `//` comment; older versions never expand it",
        ),
        Flaw::LateVersion => (
            "`#version` must come before all other code, and before any include",
            "move it to the top of the program's own file",
        ),
        Flaw::TooManyArguments => {
            ("this macro is given too many arguments", "compare it with its `#define`")
        }
        Flaw::UnfinishedCall => ("this macro's argument list is never closed", "add the `)`"),
        Flaw::BadCondition => (
            "OGRE's preprocessor cannot evaluate this condition",
            "avoid negative numbers, fractions and division by zero; OGRE evaluates every part of \
             every condition, even in an inactive branch or after `&&` or `||`",
        ),
        Flaw::MissingName => ("this directive needs a macro name", "add the name"),
        Flaw::UnclosedConditional => ("this conditional has no `#endif`", "add the `#endif`"),
        Flaw::UnopenedConditional => {
            ("this directive has no matching `#if`", "remove it, or add the `#if`")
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
    let replacement_edit = match flaw {
        // Rewriting the text could lose a comment or a continuation line.
        _ if text.is_empty() || text.contains(['/', '\\', '\r', '\n']) => return None,
        Flaw::GluedDirective => return Some(Edit::after(span, " ")),
        Flaw::BareDefined if !text.ends_with(')') => {
            format!("defined({})", text.strip_prefix("defined")?.trim_start())
        }
        Flaw::BareDefined | Flaw::SpacedCall | Flaw::SpacedPaste => without_spaces(),
        _ => return None,
    };
    Some(Edit::replace(span.clone(), replacement_edit))
}

//! Limits the total work on GLSL.
//!
//! A shader is preprocessed and compiled again for each set of macros that a program gives it. The
//! work is therefore the shader's size times the number of variants, so a small project could
//! otherwise take hours.

use crate::Diagnostic;
use crate::base::diagnostic::code;
use crate::check::checker::Checker;
use crate::compiler::model::Program;

/// The number of tokens that each variant adds to the budget. Few real shaders need so many.
const TOKENS_PER_VARIANT: usize = 50_000;

/// The number of tokens that each unit of the limit `growth` adds to the budget.
const TOKENS_PER_GROWTH: usize = 50;

#[derive(Default)]
pub(in crate::check) struct TokenBudget {
    /// The number of tokens that have been preprocessed so far.
    pub(in crate::check) spent: usize,
    variants: usize,
    is_exceeded: bool,
}

impl TokenBudget {
    /// Returns whether another variant may be preprocessed. The first program that is refused gets
    /// a warning.
    pub(in crate::check) fn admits(
        &mut self,
        checker: &mut Checker<'_>,
        program: &Program,
    ) -> bool {
        if self.is_exceeded {
            return false;
        }
        self.variants += 1;
        let fixed = checker.options.limits.growth.saturating_mul(TOKENS_PER_GROWTH);
        let most = self.variants.saturating_mul(TOKENS_PER_VARIANT).saturating_add(fixed);
        self.is_exceeded = self.spent > most;
        if let Some(header) = program.span().filter(|_| self.is_exceeded) {
            let message = format!(
                "the GLSL of this program and all later ones was not checked, because \
                 preprocessing exceeded the limit of {most} tokens"
            );
            let help = "include less code in the shaders that many programs use, or raise the \
                option `limit growth=N`";
            let code = code::LIMIT_EXCEEDED.as_warning();
            checker.sink.push(Diagnostic::new(code, header.clone(), message).with_help(help));
        }
        !self.is_exceeded
    }
}

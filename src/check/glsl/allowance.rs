//! Limits the total work on GLSL. A shader is compiled once for each set of macros, so a small
//! project could otherwise take hours.
//!
//! Programs that give one shader other macros each need it preprocessed and compiled anew. That is
//! the product of two sizes, which a small project can make take hours.

use crate::Diagnostic;
use crate::base::diagnostic::code;
use crate::check::checker::Checker;
use crate::compiler::model::Program;

/// The tokens that each variant adds to the allowance. Few real shaders take so many.
const TOKENS_PER_VARIANT: usize = 50_000;

/// The tokens that each unit of the limit `growth` adds.
const TOKENS_PER_GROWTH: usize = 50;

#[derive(Default)]
pub(in crate::check) struct Allowance {
    /// The tokens that preprocessing has gone through.
    pub(in crate::check) spent: usize,
    variants: usize,
    is_exceeded: bool,
}

impl Allowance {
    /// Whether one more variant may be preprocessed. The first that may not gets the warning.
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
                "the GLSL of this program and of those after it is not checked: the programs so \
                 far took more than {most} tokens to preprocess"
            );
            let help = "include less in the shaders that many programs use, or raise the limit \
                `growth`";
            let code = code::LIMIT_EXCEEDED.as_warning();
            checker.sink.push(Diagnostic::new(code, header.clone(), message).with_help(help));
        }
        !self.is_exceeded
    }
}

//! A datablock's `alpha_test`.

use super::parameters::{drop_datablock, split};
use crate::base::diagnostic::suggest;
use crate::base::text::{self, number};
use crate::compiler::model::CompareFunction;
use crate::compiler::model::prelude::*;

record! {
    /// An `alpha_test`.
    #[derive(Copy)]
    pub struct AlphaTest with setters {
        /// The comparison of a pixel's alpha with the threshold.
        func: CompareFunction = CompareFunction::AlwaysPass;
        /// The threshold, from 0 to 1.
        threshold: f32 = 0.5;
        /// Whether the test applies only when shadows are cast.
        shadow_caster_only: bool;
    }
}

const FUNCTIONS: &[&str] = CompareFunction::WORDS.split_at(2).1;

impl Field for AlphaTest {
    const SHAPE: Shape = Sequence(&[
        Words(FUNCTIONS),
        Optional(&Integer("threshold", 1)),
        Optional(&Bool("shadow_caster_only")),
    ]);

    /// The values can come in any order.
    fn take(args: &mut Args<'_>) -> Step<Self> {
        let mut test = Self { func: CompareFunction::Less, ..Self::default() };
        while let Some(word) = args.peek() {
            let is_number =
                !word.starts_with('+') && number::real(word).is_some_and(|(value, _)| value >= 0.0);
            if FUNCTIONS.contains(&word) {
                test.func = args.next()?;
            } else if is_number {
                test.threshold = args.next()?;
            } else if text::parse::<bool>(word).is_some() {
                test.shadow_caster_only = args.next()?;
            } else {
                return Err(reject(args, word));
            }
        }
        Ok(test)
    }

    fn write(&self, lines: &mut Lines) {
        if *self != Self::default() {
            lines.put(&self.func).put(&self.threshold).bare_if(self.shadow_caster_only, "true");
        }
    }

    fn convert(args: &mut Args<'_>) -> Step<Self> {
        split(args, Self::take)
    }
}

fn reject(args: &mut Args<'_>, word: &str) -> Stop {
    let (at, meant) = (args.position(), suggest::nearest(word, FUNCTIONS.iter().copied()));
    let help =
        meant.map_or(format!("the tests are `{}`", FUNCTIONS.join("`, `")), suggest::question);
    let stop = drop_datablock(args, at, "it is not a comparison, a threshold or a boolean", &help);
    args.offer_guess(&|| match meant {
        Some(meant) => Some(Rewrite::Value(at, meant.to_owned())),
        None => Some(Rewrite::RemoveLine),
    });
    stop
}

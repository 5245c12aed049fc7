//! The value of an `#if`, once its macros have been replaced.

use super::tokens::Token;

/// How deep brackets and signs may nest.
const DEEPEST: usize = 64;

/// The operators, from the loosest to the tightest.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// `None` if it is no expression. OGRE keeps each result as text and cannot read a minus sign back,
/// so it also fails if any part is negative.
pub(super) fn holds(tokens: &[Token]) -> Option<bool> {
    let mut expression = Expression(tokens);
    let value = expression.operation(0, 0)?;
    expression.0.is_empty().then_some(value != 0)
}

/// The tokens that are still to be read.
struct Expression<'a>(&'a [Token]);

impl<'a> Expression<'a> {
    /// An operand, and each operator after it whose level is at least `loosest`.
    fn operation(&mut self, loosest: usize, depth: usize) -> Option<i64> {
        let mut value = self.operand(depth)?;
        while let Some(operator) = self.0.first().map(|token| token.text.as_str())
            && let Some(level) = LEVELS.iter().position(|level| level.contains(&operator))
            && level >= loosest
        {
            self.take()?;
            value = apply(operator, value, self.operation(level + 1, depth + 1)?)?;
            (value >= 0).then_some(())?;
        }
        Some(value)
    }

    fn operand(&mut self, depth: usize) -> Option<i64> {
        let token = self.take().filter(|_| depth < DEEPEST)?;
        match token.text.as_str() {
            "(" => {
                let value = self.operation(0, depth + 1)?;
                (self.take()?.text == ")").then_some(value)
            }
            "!" => Some((self.operand(depth + 1)? == 0).into()),
            "-" => self.operand(depth + 1).filter(|&value| value == 0),
            "+" => self.operand(depth + 1),
            // A name that is no macro counts as zero.
            _ if token.is_name() => Some(0),
            number => match number.strip_prefix("0x") {
                Some(digits) => i64::from_str_radix(digits, 16).ok(),
                None if number.starts_with('0') => i64::from_str_radix(number, 8).ok(),
                None => number.parse().ok(),
            },
        }
    }

    fn take(&mut self) -> Option<&'a Token> {
        self.0.split_off_first()
    }
}

fn apply(operator: &str, left: i64, right: i64) -> Option<i64> {
    Some(match operator {
        "||" => (left != 0 || right != 0).into(),
        "&&" => (left != 0 && right != 0).into(),
        "|" => left | right,
        "^" => left ^ right,
        "&" => left & right,
        "==" => (left == right).into(),
        "!=" => (left != right).into(),
        "<" => (left < right).into(),
        "<=" => (left <= right).into(),
        ">" => (left > right).into(),
        ">=" => (left >= right).into(),
        "<<" => left.checked_shl(right.try_into().ok()?)?,
        ">>" => left.checked_shr(right.try_into().ok()?)?,
        "+" => left.wrapping_add(right),
        "-" => left.wrapping_sub(right),
        "*" => left.wrapping_mul(right),
        "/" => left.checked_div(right)?,
        _ => left.checked_rem(right)?,
    })
}

//! Evaluates the condition of an `#if`, after its macros have been expanded.

use super::tokens::Token;

/// The maximum nesting of brackets and operators.
const MAX_DEPTH: usize = 64;

/// The binary operators, from the lowest precedence to the highest.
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

/// Returns whether the condition is true, or `None` if it is not a valid expression.
///
/// Also returns `None` if any intermediate result is negative, because OGRE stores each result as
/// text and cannot read a minus sign back.
pub(super) fn evaluate(tokens: &[Token]) -> Option<bool> {
    let mut expression = Expression(tokens);
    let value = expression.operation(0, 0)?;
    expression.0.is_empty().then_some(value != 0)
}

/// The tokens that are still to be read.
struct Expression<'a>(&'a [Token]);

impl<'a> Expression<'a> {
    /// Evaluates an operand and the operators after it, while their precedence is at least
    /// `min_level`.
    fn operation(&mut self, min_level: usize, depth: usize) -> Option<i64> {
        let mut value = self.operand(depth)?;
        while let Some(operator) = self.0.first().map(|token| token.text.as_str())
            && let Some(level) = LEVELS.iter().position(|level| level.contains(&operator))
            && level >= min_level
        {
            self.take()?;
            value = apply(operator, value, self.operation(level + 1, depth + 1)?)?;
            (value >= 0).then_some(())?;
        }
        Some(value)
    }

    fn operand(&mut self, depth: usize) -> Option<i64> {
        let token = self.take().filter(|_| depth < MAX_DEPTH)?;
        match token.text.as_str() {
            "(" => {
                let value = self.operation(0, depth + 1)?;
                (self.take()?.text == ")").then_some(value)
            }
            "!" => Some((self.operand(depth + 1)? == 0).into()),
            "-" => self.operand(depth + 1).filter(|&value| value == 0),
            "+" => self.operand(depth + 1),
            // A name that is not a macro counts as zero.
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

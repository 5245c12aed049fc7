//! Parsing numbers as C's `strtod` and `strtoul` do, by taking the longest prefix that is a number.

fn skip_space(text: &str) -> &str {
    text.trim_start_matches([' ', '\t', '\n', '\r', '\x0b', '\x0c'])
}

fn split_sign(text: &str) -> (bool, &str) {
    match text.strip_prefix('-') {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn hexadecimal_digits(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

fn split_digits(text: &str, radix: u32) -> (&str, &str) {
    text.split_at(text.find(|character: char| !character.is_digit(radix)).unwrap_or(text.len()))
}

/// Parses the real number at the start of `text`. Returns the number and the remaining text.
pub(crate) fn real(text: &str) -> Option<(f64, &str)> {
    if let Some(value) = short_decimal(text.as_bytes()) {
        return Some((value, ""));
    }
    match fast_float2::parse_partial(text) {
        Ok((value, length)) if length == text.len() => Some((value, "")),
        _ => real_prefix(text),
    }
}

/// The fast path for numbers such as `1` or `0.75`, which are the most common in scripts. Both
/// operands of the division are exact, so the result is correctly rounded.
fn short_decimal(text: &[u8]) -> Option<f64> {
    const POWERS_OF_TEN: [f64; 9] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8];
    let (whole, decimals) = match text {
        [whole @ b'0'..=b'9'] => return Some((whole - b'0').into()),
        [whole @ b'0'..=b'9', b'.', decimals @ ..] => (whole, decimals),
        _ => return None,
    };
    let scale = POWERS_OF_TEN.get(decimals.len())?;
    let digits = decimals.iter().try_fold(u32::from(whole - b'0'), |digits, digit| {
        digit.is_ascii_digit().then(|| digits * 10 + u32::from(digit - b'0'))
    })?;
    Some(f64::from(digits) / scale)
}

fn real_prefix(text: &str) -> Option<(f64, &str)> {
    let text = skip_space(text);
    let (negative, unsigned) = split_sign(text);
    if let Some((value, rest)) = hexadecimal_digits(unsigned).and_then(hexadecimal_real) {
        return Some((if negative { -value } else { value }, rest));
    }
    let (value, length) = fast_float2::parse_partial(text).ok()?;
    Some((value, text.get(length..)?))
}

fn hexadecimal_real(text: &str) -> Option<(f64, &str)> {
    let (whole, rest) = split_digits(text, 16);
    let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), |rest| split_digits(rest, 16));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let digits = whole.chars().chain(fraction.chars()).filter_map(|digit| digit.to_digit(16));
    let mantissa = digits.fold(0.0, |value, digit| value * 16.0 + f64::from(digit));
    let exponent = rest.strip_prefix(['p', 'P']).and_then(|rest| {
        let (negative, unsigned) = split_sign(rest);
        let (digits, rest) = split_digits(unsigned, 10);
        digits
            .parse::<f64>()
            .ok()
            .map(|exponent| (if negative { -exponent } else { exponent }, rest))
    });
    let (exponent, rest) = exponent.unwrap_or((0.0, rest));
    Some((mantissa * (exponent - 4.0 * fraction.len() as f64).exp2(), rest))
}

/// Parses the integer at the start of `text`, which can be decimal, hexadecimal after `0x`, or
/// octal after `0`. Returns the number and the remaining text. The magnitude saturates at 2^64.
pub(crate) fn integer(text: &str) -> Option<(i128, &str)> {
    if let [digit @ b'0'..=b'9'] = text.as_bytes() {
        return Some(((digit - b'0').into(), ""));
    }
    let (negative, unsigned) = split_sign(skip_space(text));
    let (radix, unsigned) = match hexadecimal_digits(unsigned) {
        Some(digits) if digits.starts_with(|first: char| first.is_ascii_hexdigit()) => (16, digits),
        _ => (if unsigned.starts_with('0') { 8 } else { 10 }, unsigned),
    };
    whole_number(negative, unsigned, radix)
}

/// Like [`integer`], but always in decimal, as `scanf` reads `%d`.
pub(crate) fn decimal(text: &str) -> Option<(i128, &str)> {
    let (negative, unsigned) = split_sign(skip_space(text));
    whole_number(negative, unsigned, 10)
}

fn whole_number(negative: bool, unsigned: &str, radix: u32) -> Option<(i128, &str)> {
    let (digits, rest) = split_digits(unsigned, radix);
    let magnitude = u64::from_str_radix(digits, radix).map_or(1 << 64, i128::from);
    (!digits.is_empty()).then_some((if negative { -magnitude } else { magnitude }, rest))
}

/// Converts an integer as `strtoul` does. A negative number wraps, and a number that is out of
/// range becomes `u64::MAX`.
pub(crate) fn unsigned(value: i128) -> u64 {
    if value.unsigned_abs() > u64::MAX.into() { u64::MAX } else { value as u64 }
}

/// Converts an integer as `strtol` does, by clamping it to the range of `i64`.
pub(crate) fn signed(value: i128) -> i64 {
    value.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

/// Returns `true` if the whole text is a number. As in OGRE, an empty string counts as a number.
pub fn is_number(text: &str) -> bool {
    text.is_empty() || real(text).is_some_and(|(_, rest)| rest.is_empty())
}

/// Formats a number with six significant digits, as a C++ stream does.
pub(super) fn general(value: f64) -> String {
    const DIGITS: i32 = 6;
    if !value.is_finite() {
        return value.to_string().to_ascii_lowercase();
    }
    let trimmed = |digits: &str| {
        if digits.contains('.') {
            digits.trim_end_matches('0').trim_end_matches('.').to_owned()
        } else {
            digits.to_owned()
        }
    };
    let scientific = format!("{value:.*e}", DIGITS as usize - 1);
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    match exponent.parse().unwrap_or(0) {
        exponent @ -4..DIGITS => trimmed(&format!("{value:.*}", (DIGITS - 1 - exponent) as usize)),
        exponent => format!("{}e{exponent:+03}", trimmed(mantissa)),
    }
}

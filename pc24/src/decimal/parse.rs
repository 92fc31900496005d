use core::{fmt, str::FromStr};

use super::big::Big;
use crate::{F80, Rounding};

/// No half-way point between two 80-bit values has more significant digits.
const DECISIVE_DIGITS: i64 = 11_520;
/// Past 10 to this power, or under its reciprocal, a number is infinite or zero.
const EXTREME_POWER: i64 = 4960;

/// The text is not an 80-bit value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParseError;

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("expected a decimal number, `inf`, `nan`, or 20 hexadecimal digits of raw bits")
    }
}

impl core::error::Error for ParseError {}

/// Reads a decimal (rounded to nearest), `inf` or `nan`. Raw bits are written
/// `0x3fff8000000000000000` or `3fff:8000000000000000`.
impl FromStr for F80 {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        if let Some(digits) = text.strip_prefix("0x") {
            return digits.split_at_checked(4).and_then(raw_bits).ok_or(ParseError);
        }
        if let Some(fields) = text.split_once(':') {
            return raw_bits(fields).ok_or(ParseError);
        }
        let (negative, unsigned) = split_sign(text);
        let is = |word: &str| unsigned.eq_ignore_ascii_case(word);
        let magnitude = match () {
            () if is("inf") || is("infinity") => Self::INFINITY,
            () if is("nan") => Self::INDEFINITE,
            () => decimal(unsigned).ok_or(ParseError)?,
        };
        Ok(magnitude.with_sign(negative))
    }
}

fn raw_bits((high, low): (&str, &str)) -> Option<F80> {
    let mut digits = high.chars().chain(low.chars());
    let bits =
        digits.try_fold(0, |bits, digit| Some(bits << 4 | u128::from(digit.to_digit(16)?)))?;
    (high.len() == 4 && low.len() == 16).then_some(F80::from_bits(bits))
}

fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

fn all_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn decimal(text: &str) -> Option<F80> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let (shrinks, exponent) = split_sign(exponent);
    let has_digits = !exponent.is_empty() && whole.len() + fraction.len() > 0;
    if !has_digits || ![whole, fraction, exponent].into_iter().all(all_digits) {
        return None;
    }
    let exponent = i64::from(exponent.parse().unwrap_or(u32::MAX));
    let mut power = if shrinks { -exponent } else { exponent } - fraction.len() as i64;

    let (mut number, mut count, mut truncated) = (Big::new(0), 0, false);
    for digit in whole.bytes().chain(fraction.bytes()).skip_while(|&digit| digit == b'0') {
        if count < DECISIVE_DIGITS {
            number.multiply_add(10, (digit - b'0').into());
            count += 1;
        } else {
            truncated |= digit != b'0';
            power += 1;
        }
    }
    if count == 0 || count + power < -EXTREME_POWER {
        return Some(F80::ZERO);
    }
    if count + power > EXTREME_POWER {
        return Some(F80::INFINITY);
    }
    number.multiply_add(10, truncated.into());
    Some(nearest(number, power as i32 - 1))
}

/// The value nearest to `number` × 10^`power`, for a number that is not zero.
pub(super) fn nearest(number: Big, power: i32) -> F80 {
    number.times_power_of_ten(power).round_wide(Rounding::Nearest).value
}

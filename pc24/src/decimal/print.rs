use core::fmt;

use super::{big::Big, parse::nearest};
use crate::exact::Exact;
use crate::{Class, F80};

/// Prints the shortest decimal that reads back as the same value. NaNs print as `NaN`, and
/// unsupported encodings as their raw bits.
impl fmt::Display for F80 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.is_negative() { "-" } else { "" };
        match self.class() {
            Class::Unsupported => write!(f, "{self:?}"),
            Class::QuietNan | Class::SignalingNan => f.write_str("NaN"),
            Class::Infinity => write!(f, "{sign}inf"),
            Class::Zero => write!(f, "{sign}0.0"),
            Class::Normal | Class::Denormal | Class::PseudoDenormal => {
                f.write_str(sign)?;
                let (digits, power) = shortest(Exact::of(self.abs()));
                write_decimal(f, digits, power)
            }
        }
    }
}

/// The fewest digits, and their power of ten, that identify `x`.
fn shortest(x: Exact) -> (u128, i32) {
    // Scale to about 26 digits; 21 always suffice.
    let power = (i64::from(x.exponent) * 30_103).div_euclid(100_000) as i32 - 25;
    let scaled = Big::new(x.high().into()).times_power_of_ten(-power).scaled(x.exponent - 63);
    let digits = scaled.significand >> (127 - scaled.exponent);
    let shortened = (1..=digits.ilog10()).rev().flat_map(|dropped| {
        let unit = 10_u128.pow(dropped);
        let nearer = (digits + unit / 2) / unit;
        let farther = 2 * (digits / unit) + 1 - nearer;
        [nearer, farther].map(|digits| (digits, power + dropped as i32))
    });
    let mut faithful =
        shortened.filter(|&(digits, power)| nearest(Big::new(digits), power) == x.pack());
    let (mut digits, mut power) = faithful.next().unwrap_or((digits, power));
    while digits % 10 == 0 {
        (digits, power) = (digits / 10, power + 1);
    }
    (digits, power)
}

fn write_decimal(f: &mut fmt::Formatter<'_>, digits: u128, power: i32) -> fmt::Result {
    let magnitude = digits.ilog10() as i32 + power;
    let positional = (-4..21).contains(&magnitude);
    if positional && power >= 0 {
        return write!(f, "{}.0", digits * 10_u128.pow(power as u32));
    }
    let places = if positional { power.unsigned_abs() } else { digits.ilog10() };
    let unit = 10_u128.pow(places);
    write!(f, "{}", digits / unit)?;
    if places > 0 {
        write!(f, ".{:01$}", digits % unit, places as usize)?;
    }
    if positional { Ok(()) } else { write!(f, "e{magnitude}") }
}

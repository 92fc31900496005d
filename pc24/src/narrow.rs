//! Short cuts for operands of at most 28 bits whose result is rounded to 24.
//!
//! Each gives the first 25 bits of the exact result and whether any later bit is set, so it rounds
//! as the general routine's result does. One machine word is enough for that.

use core::hint::select_unpredictable as select;

use crate::F80;
use crate::exact::Exact;
use crate::f80::INTEGER_BIT;

/// Whether both are normal numbers of at most 28 significant bits.
#[inline(always)]
pub(crate) fn both_narrow(a: F80, b: F80) -> bool {
    const CHECKED: u64 = INTEGER_BIT | u64::MAX >> 28;
    let wrong = (a.significand() ^ INTEGER_BIT) | (b.significand() ^ INTEGER_BIT);
    wrong & CHECKED == 0 && a.has_normal_exponent() && b.has_normal_exponent()
}

/// ±`word` × 2^(`exponent` − 63), for a word that is not zero.
#[inline(always)]
fn from_word(negative: bool, word: u64, exponent: i32) -> Exact {
    let shift = word.leading_zeros();
    Exact {
        negative,
        exponent: exponent - shift as i32,
        significand: u128::from(word << shift) << 64,
    }
}

/// The sum, unless it is zero.
#[inline(always)]
pub(crate) fn sum(a: Exact, b: Exact) -> Option<Exact> {
    // Shifted by 32 places, an addend lies wholly below the other and below the result's
    // rounding bit. From there on only its presence counts.
    let exponent = a.exponent.max(b.exponent);
    let aligned = |x: Exact| {
        let magnitude = (x.high() >> 2 >> (exponent - x.exponent).min(32)) as i64;
        select(x.negative, -magnitude, magnitude)
    };
    let total = aligned(a) + aligned(b);
    (total != 0).then(|| from_word(total < 0, total.unsigned_abs(), exponent + 2))
}

#[inline(always)]
pub(crate) fn product(a: Exact, b: Exact) -> Exact {
    let word = (a.high() >> 32) * (b.high() >> 32);
    let full = word >> 63 != 0;
    let significand = u128::from(select(full, word, word << 1)) << 64;
    Exact {
        negative: a.negative != b.negative,
        exponent: a.exponent + b.exponent + i32::from(full),
        significand,
    }
}

#[inline(always)]
pub(crate) fn quotient(a: Exact, b: Exact) -> Exact {
    let divisor = b.high() >> 32;
    let word = (a.high() / divisor) << 1 | u64::from(!a.high().is_multiple_of(divisor));
    from_word(a.negative != b.negative, word, a.exponent - b.exponent + 30)
}

//! `fprem` and `fprem1`.

use crate::exact::Exact;
use crate::operand::{INVALID, screened};
use crate::{F80, Flagged};

/// What a remainder instruction says about its quotient.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quotient {
    /// The reduction is complete. These are the low three bits of the quotient's magnitude.
    Complete(u8),
    /// The exponents were 64 or more apart: run the instruction again on the result.
    Partial,
    /// The result is a NaN.
    None,
}

/// The result of one remainder instruction. It is always exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Remainder {
    /// The remainder, or the partial remainder.
    pub value: F80,
    /// The quotient.
    pub quotient: Quotient,
}

impl F80 {
    /// `fprem`: the quotient is truncated, as in C's `fmod`.
    pub fn rem_truncated(self, modulus: Self) -> Flagged<Remainder> {
        remainder(self, modulus, false)
    }

    /// `fprem1`: the quotient is rounded to nearest even, as in IEEE 754.
    pub fn rem_nearest(self, modulus: Self) -> Flagged<Remainder> {
        remainder(self, modulus, true)
    }
}

fn remainder(a: F80, b: F80, nearest: bool) -> Flagged<Remainder> {
    let mut quotient = Quotient::None;
    let result = screened(a, b, || {
        if a.is_infinite() || b.is_zero() {
            return INVALID;
        }
        let (value, bits) = match b.is_infinite() {
            true => (Exact::of(a), Quotient::Complete(0)),
            false => reduce(Exact::of(a), Exact::of(b), nearest),
        };
        quotient = bits;
        Flagged::exact(value.pack())
    });
    result.map(|value| Remainder { value, quotient })
}

fn reduce(a: Exact, b: Exact, nearest: bool) -> (Exact, Quotient) {
    let gap = a.exponent - b.exponent;
    if gap < -1 {
        return (a, Quotient::Complete(0));
    }
    let partial = gap >= 64;
    // Intel's partial step leaves a gap that is a multiple of 32.
    let steps = if partial { 32 + gap % 32 } else { gap };
    let (dividend, divisor) = (u128::from(a.high()) << (steps + 1), u128::from(b.high()) << 1);
    let (quotient, rest) = (dividend / divisor, dividend % divisor);
    let scale = a.exponent - 64 - steps;
    if partial {
        return (Exact::new(a.negative, rest, scale), Quotient::Partial);
    }
    let overshoot = nearest && 2 * rest + quotient % 2 > divisor;
    let rest = if overshoot { divisor - rest } else { rest };
    let low_bits = ((quotient + u128::from(overshoot)) % 8) as u8;
    (Exact::new(a.negative != overshoot, rest, scale), Quotient::Complete(low_bits))
}

//! The microcode's arithmetic: a 67-bit datapath whose multiplier has one 64-bit input.

use core::hint::select_unpredictable as select;

use crate::exact::{Exact, shift_right_sticky};
use crate::f80::INTEGER_BIT;
use crate::round::rounds_up;
use crate::{F80, Flagged, Flags, Rounding};

const WIDTH: u32 = 67;
const SPARE: u32 = 128 - WIDTH;

impl Exact {
    /// Toward zero, to 67 bits.
    #[inline(always)]
    pub(super) fn chop(self) -> Self {
        Self { significand: self.significand >> SPARE << SPARE, ..self }
    }

    /// Toward zero, to 64 bits.
    #[inline(always)]
    pub(super) fn chop64(self) -> Self {
        Self { significand: u128::from(self.high()) << 64, ..self }
    }

    /// To nearest even, at 64 bits.
    #[inline(always)]
    pub(super) fn near(self) -> Self {
        let up = rounds_up(self.high(), self.low(), self.negative, Rounding::Nearest);
        let (high, carry) = self.high().overflowing_add(up.into());
        let significand = u128::from(select(carry, INTEGER_BIT, high)) << 64;
        Self { significand, ..self.scaled(carry.into()) }
    }

    /// The product, chopped.
    #[inline(always)]
    pub(super) fn times(self, other: Self) -> Self {
        (self * other).chop()
    }

    /// The chopped product with the first 64 bits of `other`.
    #[inline(always)]
    pub(super) fn times64(self, other: Self) -> Self {
        self.times(other.chop64())
    }

    /// `self + other`, for an `other` of at most half the size. It saves the general sum's
    /// ordering and its search for the top bit.
    #[inline(always)]
    pub(super) fn nudged(self, other: Self) -> Self {
        debug_assert!(other.is_zero() || !self.scaled(-1).is_smaller_than(other));
        let aligned =
            shift_right_sticky(other.significand, (self.exponent - other.exponent) as u32);
        let adds = self.negative == other.negative;
        let (sum, wrapped) =
            self.significand.overflowing_add(select(adds, aligned, aligned.wrapping_neg()));
        let carry = wrapped & adds;
        match (carry, sum >> 127 != 0) {
            (false, true) => Self { significand: sum, ..self },
            (false, false) => Self { significand: sum << 1, ..self.scaled(-1) },
            (true, _) => Self { significand: 1 << 127 | sum >> 1 | sum & 1, ..self.scaled(1) },
        }
    }

    /// The quotient of two numbers of at most 67 bits, good for rounding to 67 bits or fewer.
    #[inline(always)]
    pub(super) fn over(self, divisor: Self) -> Self {
        let (n, d) = (self.significand >> SPARE, divisor.significand >> SPARE);
        // Dividing by the first 64 bits gives a quotient that is at most 2 too large.
        let coarse = (((n << 60) / u128::from(divisor.high())) as u64).saturating_sub(2);
        let rest = (n << 63).wrapping_sub(d.wrapping_mul(coarse.into())) << 6;
        // This one is at most 1 too small. Its reciprocal does not wait for the first division.
        let reciprocal = u64::MAX / ((divisor.high() >> 32) + 1);
        let mut fine = u128::from(((rest >> 50) as u64 * reciprocal) >> 49);
        let mut rest = rest - fine * d;
        if rest >= d {
            (fine, rest) = (fine + 1, rest - d);
        }
        let quotient = ((u128::from(coarse) << 6) + fine) << 1 | u128::from(rest != 0);
        Self::new(
            self.negative != divisor.negative,
            quotient,
            self.exponent - divisor.exponent - 70,
        )
    }

    /// The one rounding that ends an instruction. It counts as inexact even when it is not.
    #[inline(always)]
    pub(super) fn finish(self, rounding: Rounding) -> Flagged<F80> {
        let result = self.round_wide(rounding).raise(Flags::INEXACT);
        if result.value.biased_exponent() != 0 {
            return result;
        }
        result.raise(Flags::UNDERFLOW)
    }
}

/// Horner's rule, from the highest order down. Each product is chopped, each sum rounded.
#[inline(always)]
pub(super) fn horner<const N: usize>(u: Exact, coefficients: [Exact; N]) -> Exact {
    let mut sum = coefficients[0];
    for &coefficient in &coefficients[1..] {
        sum = coefficient.nudged(u.times(sum)).near();
    }
    sum
}

/// As [`horner`], but the first coefficient enters the multiplier by its narrow side.
#[inline(always)]
pub(super) fn horner64<const N: usize>(u: Exact, mut coefficients: [Exact; N]) -> Exact {
    coefficients[0] = coefficients[0].chop64();
    horner(u, coefficients)
}

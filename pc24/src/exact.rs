//! The inner number: a result before it is rounded.

use core::hint::select_unpredictable as select;
use core::ops::{Add, Mul, Neg, Sub};

use crate::f80::{BIAS, F80};

/// So far below any real exponent that a zero never wins an alignment.
const ZERO_EXPONENT: i32 = -(1 << 24);

/// `significand` × 2^(`exponent` − 127), with the top bit set unless the value is zero.
///
/// Operators keep 128 bits and record anything lost in the lowest one, which is enough for the
/// next rounding to be correct. Their operands must leave the low bits free for that.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exact {
    pub negative: bool,
    pub exponent: i32,
    pub significand: u128,
}

impl Exact {
    pub const ONE: Self = Self::new(false, 1, 0);

    /// ±`integer` × 2^`scale`.
    #[inline(always)]
    pub const fn new(negative: bool, integer: u128, scale: i32) -> Self {
        if integer == 0 {
            return Self { negative, exponent: ZERO_EXPONENT, significand: 0 };
        }
        let shift = integer.leading_zeros();
        Self { negative, exponent: scale + 127 - shift as i32, significand: integer << shift }
    }

    /// The value of any finite `x`.
    #[inline(always)]
    pub fn of(x: F80) -> Self {
        if x.biased_exponent() == 0 {
            return Self::new(x.is_negative(), x.significand().into(), 1 - BIAS - 63);
        }
        Self::of_normal(x)
    }

    #[inline(always)]
    pub fn of_normal(x: F80) -> Self {
        Self {
            negative: x.is_negative(),
            exponent: i32::from(x.biased_exponent()) - BIAS,
            significand: u128::from(x.significand()) << 64,
        }
    }

    #[inline(always)]
    pub const fn high(self) -> u64 {
        (self.significand >> 64) as u64
    }

    #[inline(always)]
    pub const fn low(self) -> u64 {
        self.significand as u64
    }

    #[inline(always)]
    pub const fn is_zero(self) -> bool {
        self.high() == 0
    }

    #[inline(always)]
    pub const fn with_sign(self, negative: bool) -> Self {
        Self { negative, ..self }
    }

    /// Times 2^`power`.
    #[inline(always)]
    pub const fn scaled(self, power: i32) -> Self {
        Self { exponent: self.exponent + power, ..self }
    }

    /// Whether the magnitude is below that of `other`.
    #[inline(always)]
    pub fn is_smaller_than(self, other: Self) -> bool {
        (self.exponent < other.exponent)
            | (self.exponent == other.exponent) & (self.significand < other.significand)
    }

    /// The quotient of two numbers of at most 64 bits, the divisor not zero.
    #[inline(always)]
    pub fn divide(self, divisor: Self) -> Self {
        let below_one = self.high() < divisor.high();
        let dividend = select(below_one, self.significand, self.significand >> 1);
        let quotient = (dividend / u128::from(divisor.high())) as u64;
        let remainder = (dividend as u64).wrapping_sub(quotient.wrapping_mul(divisor.high()));
        // A quotient of two 64-bit numbers is never half-way between two others.
        let above_half = remainder > divisor.high() - remainder;
        Self {
            negative: self.negative != divisor.negative,
            exponent: self.exponent - divisor.exponent - i32::from(below_one),
            significand: with_fraction(quotient, above_half, remainder != 0),
        }
    }
}

/// A significand whose part after the first 64 bits is known only as far as rounding needs.
#[inline(always)]
pub(crate) fn with_fraction(whole: u64, above_half: bool, inexact: bool) -> u128 {
    u128::from(whole) << 64 | u128::from(u64::from(above_half) << 63 | u64::from(inexact))
}

/// Shifts right, and sets the lowest bit if any set bit fell off.
#[inline(always)]
pub(crate) fn shift_right_sticky(value: u128, count: u32) -> u128 {
    let count = count.min(127);
    let kept = value >> count;
    kept | u128::from(kept << count != value)
}

impl Neg for Exact {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self.with_sign(!self.negative)
    }
}

impl Add for Exact {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let swap = self.is_smaller_than(other);
        let large = select(swap, other.significand, self.significand);
        let small = select(swap, self.significand, other.significand);
        // Both give up one bit to make room for a carry.
        let aligned = shift_right_sticky(small, self.exponent.abs_diff(other.exponent) + 1);
        let addend = select(self.negative == other.negative, aligned, aligned.wrapping_neg());
        Self::new(
            select(swap, other.negative, self.negative),
            (large >> 1).wrapping_add(addend),
            self.exponent.max(other.exponent) - 126,
        )
    }
}

impl Sub for Exact {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Exact {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let wide = |a: u64, b: u64| u128::from(a) * u128::from(b);
        // This is all of the low words' product for operands of up to 96 bits, which exact work has.
        let lowest = (self.low() >> 32) * (other.low() >> 32);
        let left = wide(self.high(), other.low()) + u128::from(lowest);
        let right = wide(self.low(), other.high()) + u128::from(left as u64);
        let product = wide(self.high(), other.high()) + (left >> 64) + (right >> 64);
        let full = product >> 127 != 0;
        Self {
            negative: self.negative != other.negative,
            exponent: self.exponent + other.exponent + i32::from(full),
            significand: select(full, product, product << 1) | u128::from(right as u64 != 0),
        }
    }
}

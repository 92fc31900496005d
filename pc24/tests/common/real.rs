//! Exact arithmetic on big integers, and rounding by its definition. It is slow and plain.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

use num_bigint::{BigInt, BigUint, Sign};
use pc24::{F80, Flagged, Flags, Rounding};

use super::{BIAS, TOP_BIT, flag_if, flagged};

/// Quotients and roots keep this many bits, then one that says whether any more are set.
const GUARD: i64 = 200;

/// `whole` × 2^`scale`.
#[derive(Clone, Debug)]
pub struct Real {
    pub whole: BigInt,
    pub scale: i64,
}

pub fn real(whole: impl Into<BigInt>, scale: i64) -> Real {
    Real { whole: whole.into(), scale }
}

/// The register that holds `x` exactly. An infinity or a NaN is widened as `fld` would.
pub fn f80(x: f64) -> F80 {
    let (exponent, fraction) = ((x.to_bits() >> 52 & 0x7ff) as i64, x.to_bits() & ((1 << 52) - 1));
    let magnitude = match exponent {
        0x7ff => F80::from_parts(false, 0x7fff, TOP_BIT | fraction << 11),
        0 => real(fraction, -1074).pack(),
        _ => real(fraction | 1 << 52, exponent - 1075).pack(),
    };
    magnitude.with_sign(x.is_sign_negative())
}

impl Real {
    pub fn of(x: F80) -> Self {
        let magnitude = real(x.significand(), i64::from(x.biased_exponent().max(1)) - BIAS - 63);
        magnitude.negated_if(x.is_negative())
    }

    pub fn is_zero(&self) -> bool {
        self.whole.sign() == Sign::NoSign
    }

    pub fn is_negative(&self) -> bool {
        self.whole.sign() == Sign::Minus
    }

    pub fn negated_if(&self, negate: bool) -> Self {
        if negate { -self } else { self.clone() }
    }

    pub fn abs(&self) -> Self {
        self.negated_if(self.is_negative())
    }

    pub fn scaled(&self, power: i64) -> Self {
        real(self.whole.clone(), self.scale + power)
    }

    /// The position of the leading bit.
    pub fn exponent(&self) -> i64 {
        self.whole.bits() as i64 - 1 + self.scale
    }

    pub fn over(&self, divisor: &Self) -> Self {
        let shift = GUARD + divisor.whole.bits() as i64;
        let (dividend, by) = (self.whole.magnitude() << shift, divisor.whole.magnitude());
        let quotient = &dividend / by;
        let exact = &quotient * by == dividend;
        sticky(quotient, exact, self.scale - divisor.scale - shift)
            .negated_if(self.is_negative() != divisor.is_negative())
    }

    pub fn sqrt(&self) -> Self {
        let shift = 2 * GUARD + self.scale.rem_euclid(2);
        let radicand = self.whole.magnitude() << shift;
        let root = radicand.sqrt();
        let exact = &root * &root == radicand;
        sticky(root, exact, (self.scale - shift) / 2)
    }

    /// The multiple of 2^`unit` that `rounding` picks, as a count of those units.
    pub fn count(&self, unit: i64, rounding: Rounding) -> Flagged<BigInt> {
        let dropped = unit - self.scale;
        if dropped <= 0 {
            return flagged(&self.whole << -dropped, Flags::empty());
        }
        let magnitude = self.whole.magnitude();
        let (kept, lowest) = (magnitude >> dropped, magnitude.trailing_zeros());
        let inexact = lowest.is_some_and(|lowest| lowest < dropped as u64);
        let half = dropped as u64 - 1;
        let up = match rounding {
            Rounding::Nearest => magnitude.bit(half) && (lowest != Some(half) || kept.bit(0)),
            Rounding::Down => inexact && self.is_negative(),
            Rounding::Up => inexact && !self.is_negative(),
            Rounding::Chop => false,
        };
        flagged(
            BigInt::from_biguint(self.whole.sign(), kept + u32::from(up)),
            flag_if(Flags::INEXACT, inexact) | flag_if(Flags::ROUNDED_UP, up),
        )
    }

    /// To `bits` significant bits, with no limit on the exponent.
    pub fn to_bits(&self, bits: i64, rounding: Rounding) -> Self {
        let unit = self.exponent() + 1 - bits;
        real(self.count(unit, rounding).value, unit)
    }

    /// To the format of `bits` bits whose largest exponent is `bias`, with exceptions masked.
    pub fn round_to(&self, bits: i64, bias: i64, rounding: Rounding) -> Flagged<F80> {
        let negative = self.is_negative();
        // The x87 judges both ends of the range after rounding.
        let exponent = self.to_bits(bits, rounding).exponent();
        if exponent > bias && !self.is_zero() {
            let away = if negative { Rounding::Down } else { Rounding::Up };
            let up = rounding == Rounding::Nearest || rounding == away;
            let largest = real(u64::MAX >> (64 - bits), bias + 1 - bits).pack();
            let flags = Flags::OVERFLOW | Flags::INEXACT | flag_if(Flags::ROUNDED_UP, up);
            return flagged(if up { F80::INFINITY } else { largest }.with_sign(negative), flags);
        }
        let unit = self.exponent().max(1 - bias) + 1 - bits;
        let Flagged { value, flags } = self.count(unit, rounding);
        let underflow = exponent < 1 - bias && flags.contains(Flags::INEXACT);
        let flags = flags | flag_if(Flags::UNDERFLOW, underflow);
        flagged(real(value, unit).pack().with_sign(negative), flags)
    }

    /// Into a register, under a precision of `bits`.
    pub fn round(&self, bits: i64, rounding: Rounding) -> Flagged<F80> {
        self.round_to(bits, BIAS, rounding)
    }

    /// The encoding of a value that a register holds exactly.
    pub fn pack(&self) -> F80 {
        let unit = self.exponent().max(1 - BIAS) - 63;
        let count = self.count(unit, Rounding::Chop);
        assert_eq!(count.flags, Flags::empty(), "no register holds {self:?}");
        let significand = u64::try_from(count.value.magnitude()).unwrap();
        let exponent = if significand < TOP_BIT { 0 } else { unit + 63 + BIAS };
        F80::from_parts(self.is_negative(), exponent as u16, significand)
    }
}

fn sticky(whole: BigUint, exact: bool, scale: i64) -> Real {
    real(whole * 2_u32 + u32::from(!exact), scale - 1)
}

impl Neg for &Real {
    type Output = Real;

    fn neg(self) -> Real {
        real(-&self.whole, self.scale)
    }
}

impl Add for &Real {
    type Output = Real;

    fn add(self, other: Self) -> Real {
        let scale = self.scale.min(other.scale);
        real((&self.whole << (self.scale - scale)) + (&other.whole << (other.scale - scale)), scale)
    }
}

impl Sub for &Real {
    type Output = Real;

    fn sub(self, other: Self) -> Real {
        self + &-other
    }
}

impl Mul for &Real {
    type Output = Real;

    fn mul(self, other: Self) -> Real {
        real(&self.whole * &other.whole, self.scale + other.scale)
    }
}

impl PartialEq for Real {
    fn eq(&self, other: &Self) -> bool {
        (self - other).is_zero()
    }
}

impl PartialOrd for Real {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some((self - other).whole.sign().cmp(&Sign::NoSign))
    }
}

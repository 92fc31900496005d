//! Conversions between registers and integers.

use crate::exact::{Exact, shift_right_sticky};
use crate::operand::screened;
use crate::round::{rounding_flags, rounds_up};
use crate::{F80, Flagged, Flags, Rounding};

impl F80 {
    /// `fild`: exact under every precision.
    #[inline]
    pub fn from_i64(n: i64) -> Self {
        Exact::new(n < 0, n.unsigned_abs().into(), 0).pack()
    }

    /// `fist word`. NaNs and values out of range give `i16::MIN` and the invalid flag.
    #[inline]
    pub fn to_i16(self, rounding: Rounding) -> Flagged<i16> {
        self.to_integer(i16::MIN, rounding)
    }

    /// `fist dword`. NaNs and values out of range give `i32::MIN` and the invalid flag.
    #[inline]
    pub fn to_i32(self, rounding: Rounding) -> Flagged<i32> {
        self.to_integer(i32::MIN, rounding)
    }

    /// `fistp qword`. NaNs and values out of range give `i64::MIN` and the invalid flag.
    #[inline]
    pub fn to_i64(self, rounding: Rounding) -> Flagged<i64> {
        self.to_integer(i64::MIN, rounding)
    }

    /// `frndint`.
    pub fn round_to_integer(self, rounding: Rounding) -> Flagged<Self> {
        screened(self, self, || match self.whole_magnitude(rounding) {
            Some(whole) => whole.map(|n| Exact::new(self.is_negative(), n.into(), 0).pack()),
            None => Flagged::exact(self),
        })
    }

    #[inline(always)]
    fn to_integer<T: TryFrom<i128>>(self, indefinite: T, rounding: Rounding) -> Flagged<T> {
        let converted = self.whole_magnitude(rounding).and_then(|whole| {
            let magnitude = i128::from(whole.value);
            let value = T::try_from(if self.is_negative() { -magnitude } else { magnitude });
            Some(Flagged::new(value.ok()?, whole.flags))
        });
        converted.unwrap_or(Flagged::new(indefinite, Flags::INVALID))
    }

    /// The magnitude after rounding to an integer, if it is below 2^64.
    #[inline(always)]
    pub(crate) fn whole_magnitude(self, rounding: Rounding) -> Option<Flagged<u64>> {
        let x = Exact::of(self);
        if !self.is_finite() || x.exponent > 63 {
            return None;
        }
        let fixed_point = shift_right_sticky(x.significand, (63 - x.exponent) as u32);
        let (whole, fraction) = ((fixed_point >> 64) as u64, fixed_point as u64);
        let up = rounds_up(whole, fraction, x.negative, rounding);
        Some(Flagged::new(whole + u64::from(up), rounding_flags(fraction, up)))
    }
}

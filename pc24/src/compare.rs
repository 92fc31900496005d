//! Ordering of values.

use core::cmp::Ordering;

use crate::operand::{denormal_flag, forced_result};
use crate::{F80, Flagged, Flags};

impl F80 {
    /// `fcom`. `None` is unordered, which raises the invalid flag.
    #[inline]
    pub fn compare(self, other: Self) -> Flagged<Option<Ordering>> {
        let result = self.compare_quiet(other);
        result.raise(Flags::INVALID.when(result.value.is_none()))
    }

    /// `fucom`: as [`F80::compare`], but a quiet NaN raises nothing.
    #[inline(always)]
    pub fn compare_quiet(self, other: Self) -> Flagged<Option<Ordering>> {
        if !(self.is_finite() && other.is_finite())
            && let Some(nan) = forced_result(self, other)
        {
            return nan.map(|_| None);
        }
        let flags = denormal_flag(self) | denormal_flag(other);
        Flagged::new(Some(self.rank().cmp(&other.rank())), flags)
    }

    /// An integer that is ordered as the values are.
    #[inline]
    fn rank(self) -> i128 {
        // Exponents 0 and 1 have the same scale.
        let exponent = self.biased_exponent().saturating_sub(1);
        let magnitude = i128::from(exponent) << 64 | i128::from(self.significand());
        if self.is_negative() { -magnitude } else { magnitude }
    }
}

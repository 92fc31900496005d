//! Taking a number's exponent apart and putting it back.

use crate::exact::Exact;
use crate::operand::{infinity, screened, special_product};
use crate::{F80, Flagged, Flags, Rounding};

/// Enough to carry any number past either end of the exponent range.
const FARTHEST: u64 = 1 << 17;

impl F80 {
    /// `fscale`: times 2 to the whole part of `power`. Precision control has no effect.
    pub fn scale(self, power: Self, rounding: Rounding) -> Flagged<Self> {
        screened(self, power, || {
            let factor = match (power.is_infinite(), power.is_negative()) {
                (true, true) => Self::ZERO,
                (true, false) => Self::INFINITY,
                (false, _) => Self::ONE,
            };
            special_product(self, factor).unwrap_or_else(|| {
                let whole = power.whole_magnitude(Rounding::Chop);
                let steps = whole.map_or(FARTHEST, |whole| whole.value.min(FARTHEST)) as i32;
                let steps = if power.is_negative() { -steps } else { steps };
                Exact::of(self).scaled(steps).round_wide(rounding)
            })
        })
    }

    /// `fxtract`: the exponent, then the significand.
    pub fn extract(self) -> Flagged<(Self, Self)> {
        let x = Exact::of(self);
        let exponent = screened(self, self, || match self {
            _ if self.is_zero() => infinity(true).raise(Flags::ZERO_DIVIDE),
            _ if self.is_infinite() => infinity(false),
            _ => Flagged::exact(Self::from_i64(x.exponent.into())),
        });
        exponent.map(|exponent| match exponent {
            _ if exponent.is_nan() => (exponent, exponent),
            _ if exponent.is_infinite() => (exponent, self),
            _ => (exponent, x.scaled(-x.exponent).pack()),
        })
    }
}

//! `fyl2x` and `fyl2xp1`.

use super::datapath::horner;
use super::rom::{LOG_HIGH, LOG_LONG, LOG_LOW, LOG_SHORT, LOG2E};
use crate::exact::Exact;
use crate::operand::{INVALID, screened, special_product};
use crate::{F80, Flagged, Flags, Rounding};

const EIGHTH: Exact = Exact::ONE.scaled(-3);

impl F80 {
    /// `fyl2x`: `self` × log2(`x`).
    pub fn times_log2(self, x: Self, rounding: Rounding) -> Flagged<Self> {
        screened(self, x, || {
            // A number of the logarithm's kind and sign.
            let like = match x {
                _ if x.is_zero() => -Self::INFINITY,
                _ if x.is_negative() => return INVALID,
                Self::INFINITY => Self::INFINITY,
                Self::ONE => Self::ZERO,
                _ => Self::ONE.with_sign(Exact::of(x).exponent < 0),
            };
            let pole = x.is_zero() && self.is_finite() && !self.is_zero();
            special_product(self, like)
                .unwrap_or_else(|| (Exact::of(self) * log2(Exact::of(x))).finish(rounding))
                .raise(Flags::ZERO_DIVIDE.when(pole))
        })
    }

    /// `fyl2xp1`: `self` × log2(1 + `x`). A finite `x` of −1 or less comes back unchanged.
    pub fn times_log2_of_one_plus(self, x: Self, rounding: Rounding) -> Flagged<Self> {
        screened(self, x, || {
            if x == -Self::INFINITY {
                return INVALID;
            }
            special_product(self, x).unwrap_or_else(|| match Exact::of(x) {
                Exact { negative: true, exponent: 0.., .. } => Flagged::new(x, Flags::INEXACT),
                x => (Exact::of(self) * log2_of_one_plus(x)).finish(rounding),
            })
        })
    }
}

fn log2(x: Exact) -> Exact {
    let excess = x - Exact::ONE;
    if EIGHTH.is_smaller_than(excess) {
        return from_table(x);
    }
    series(excess.near(), x + Exact::ONE)
}

fn log2_of_one_plus(x: Exact) -> Exact {
    if x.exponent < -69 {
        LOG2E.times(x)
    } else if EIGHTH.is_smaller_than(x) {
        log2((Exact::ONE + x).chop())
    } else {
        series(x, x + Exact::ONE.scaled(1))
    }
}

/// The logarithm of a number near 1, given as its difference from 1 and its sum with 1.
fn series(difference: Exact, sum: Exact) -> Exact {
    let [k1, k2, k3, k4, k5, k6] = LOG_LONG;
    let z = LOG2E.scaled(1).times(difference).over(sum.chop()).chop();
    let u = (z * z.chop64()).near();
    let v = u.times(u);
    let terms = horner(v, [k6, k4, k2]).times(v) + horner(v, [k5, k3, k1]).times(u);
    (terms.near().times(z) + z).chop()
}

fn from_table(x: Exact) -> Exact {
    let m = x.scaled(-x.exponent);
    // The cell is picked by the first six bits.
    let leading = x.high() >> 58;
    let index = leading as usize - 32;
    let centre = Exact::new(false, (2 * leading + 1).into(), -6);
    let [k1, k2, k3] = LOG_SHORT;
    let z = (m - centre).near().scaled(1).over((m + centre).near()).near();
    let u = z.times(z);
    let w = (horner(u, [k3, k2, k1]).times(u).times(z) + LOG2E.times(z)).near();
    let whole = Exact::new(x.exponent < 0, x.exponent.unsigned_abs().into(), 0);
    ((w + LOG_LOW[index]).chop() + (whole + LOG_HIGH[index]).near()).chop()
}

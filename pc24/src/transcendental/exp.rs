//! `f2xm1`.

use super::datapath::horner;
use super::rom::{EXP_ABOVE, EXP_BELOW, EXP_LONG, EXP_SHORT, LN2};
use crate::exact::Exact;
use crate::operand::screened;
use crate::{F80, Flagged, Flags, Rounding};

impl F80 {
    /// `f2xm1`: 2^x − 1. Finite operands outside [−1, 1] come back unchanged.
    pub fn exp2_minus_one(self, rounding: Rounding) -> Flagged<Self> {
        screened(self, self, || {
            let x = Exact::of(self);
            match x.exponent {
                _ if self.is_zero() || self == Self::INFINITY => Flagged::exact(self),
                _ if self.is_infinite() => Flagged::exact(-Self::ONE),
                _ if self == -Self::ONE => x.scaled(-1).finish(rounding),
                0.. => Flagged::new(self, Flags::INEXACT),
                -2.. => from_table(x).finish(rounding),
                -68.. => series(x).finish(rounding),
                _ => (LN2 * x).finish(rounding),
            }
        })
    }
}

fn series(x: Exact) -> Exact {
    let [k1, k2, k3, k4, k5, k6, k7, k8, k9, k10, k11] = EXP_LONG;
    let z = LN2.times(x);
    let u = z.times((LN2 * x).near());
    let p = z.times((u * horner(u, [k10, k8, k6, k4, k2])).near());
    let q = u.times((u * horner(u, [k11, k9, k7, k5, k3])).near());
    z + (u.times(k1) + (p + q).near()).near()
}

fn from_table(x: Exact) -> Exact {
    // Each of the two binades has 16 cells, picked by the first five bits.
    let leading = x.high() >> 59;
    let index = leading as usize - if x.exponent == -2 { 16 } else { 0 };
    let at_centre = if x.negative { EXP_BELOW[index] } else { EXP_ABOVE[index] };
    let centre = Exact::new(x.negative, (2 * leading + 1).into(), x.exponent - 5);
    let [k1, k2, k3, k4, k5, k6] = EXP_SHORT;
    let z = (LN2 * (x - centre)).near();
    let u = z.times(z);
    let p = (z + u.times(horner(u, [k5, k3, k1]))).near();
    let q = z.times(u.times(horner(u, [k6, k4, k2])));
    at_centre + (at_centre + Exact::ONE).near().times((p + q).near())
}

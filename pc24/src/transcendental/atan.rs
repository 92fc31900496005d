//! `fpatan`.

use core::hint::select_unpredictable as select;

use super::datapath::horner;
use super::estimate::{LEAST_EXPONENT, Polynomial, corrected};
use super::rom::{ATAN_AT, ATAN_LONG, ATAN_SHORT, PI};
use crate::exact::Exact;
use crate::operand::{screened, zero};
use crate::{F80, Flagged, Rounding};

impl F80 {
    /// `fpatan`: the angle of the point (`x`, `self`).
    pub fn atan2(self, x: Self, rounding: Rounding) -> Flagged<Self> {
        let y = self;
        if y.is_normal() && x.is_normal() {
            let angle =
                upper_half(Exact::of_normal(y.abs()), Exact::of_normal(x.abs()), x.is_negative());
            return angle.with_sign(y.is_negative()).finish(rounding);
        }
        screened(y, x, || {
            let angle = match (y.is_infinite(), x.is_infinite()) {
                (true, true) if x.is_negative() => PI - PI.scaled(-2),
                (true, true) => PI.scaled(-2),
                (_, on_axis) if on_axis || y.is_zero() => match x.is_negative() {
                    true => PI,
                    false => return zero(y.is_negative()),
                },
                (upright, _) if upright || x.is_zero() => PI.scaled(-1),
                _ => upper_half(Exact::of(y.abs()), Exact::of(x.abs()), x.is_negative()),
            };
            angle.with_sign(y.is_negative()).finish(rounding)
        })
    }
}

#[inline(always)]
fn upper_half(y: Exact, x: Exact, leftward: bool) -> Exact {
    let steep = x.is_smaller_than(y);
    let (small, large) = select(steep, (x, y), (y, x));
    let angle = first_octant(small.chop64(), large.chop64());
    let turned = PI.scaled(-i32::from(steep)) + angle.chop().with_sign(steep != leftward);
    select(steep | leftward, turned, angle)
}

#[inline(always)]
fn first_octant(small: Exact, large: Exact) -> Exact {
    let cell = nearest_32nd(small, large);
    if cell < 2 {
        let z = small.over(large).chop();
        if z.exponent < -40 {
            return z;
        }
        let [k1, k2, k3, k4, k5, k6] = ATAN_LONG;
        return series(z, &const { Polynomial::<5>::new(&ATAN_LONG) }, |v| {
            let odd = k2.nudged(v.times(horner(v, [k6, k4]))).chop();
            (odd, k1.nudged(v.times(horner(v, [k5, k3]))).chop())
        });
    }
    // In units that make both sums whole numbers of at most 76 bits.
    let gap = (large.exponent - small.exponent) as u32;
    let (low, high) = (u128::from(small.high()), u128::from(large.high()) << gap);
    let rise = (32 * low).wrapping_sub(high * u128::from(cell)) as i128;
    let run = Exact::new(false, 32 * high + low * u128::from(cell), 0).chop();
    let z = Exact::new(rise < 0, rise.unsigned_abs(), 0).chop().over(run).chop();
    let [k1, k2, k3, k4] = ATAN_SHORT;
    let polynomial = const { Polynomial::<3>::new(&ATAN_SHORT) };
    let offset = series(z, &polynomial, |v| (horner(v, [k4, k2]), k1.nudged(v.times(k3)).chop()));
    ATAN_AT[cell as usize - 2].nudged(offset.chop())
}

/// The n for which n/32 is nearest to the exact `small`/`large`. A tie goes down.
#[inline(always)]
fn nearest_32nd(small: Exact, large: Exact) -> u64 {
    let gap = large.exponent - small.exponent;
    if gap > 6 {
        return 0;
    }
    let (low, high) = (u128::from(small.high()), u128::from(large.high()) << gap);
    // An estimate from the top bits, which is at most 1 too small.
    let cell = u64::from((low >> 35) as u32 / ((high >> 40) as u32 + 1));
    cell + u64::from(64 * low > u128::from(2 * cell + 1) * high)
}

/// The arctangent of a small `z`. `halves` gives the two interleaved polynomials in z^4.
#[inline(always)]
fn series<const N: usize>(
    z: Exact,
    whole: &Polynomial<N>,
    halves: impl FnOnce(Exact) -> (Exact, Exact),
) -> Exact {
    // The steps below move the correction by less than 5 × 2^-64 of itself.
    if z.exponent >= LEAST_EXPONENT
        && let Some(estimate) = corrected(z, whole.correction(z), 61, 67)
    {
        return estimate;
    }
    let u = (z * z.chop64()).near();
    let (p, q) = halves(u.times(u));
    z.nudged(z.times(u).times(q.nudged(u.times(p)).near()))
}

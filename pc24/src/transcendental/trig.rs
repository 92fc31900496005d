//! `fsin`, `fcos`, `fsincos` and `fptan`.

use core::hint::select_unpredictable as select;

use super::datapath::{horner, horner64};
use super::estimate::{LEAST_EXPONENT, Polynomial, corrected, high_product, settled};
use super::rom::{COS_AT, COS_LONG, COS_SHORT, PI, SIN_AT, SIN_LONG, SIN_SHORT};
use crate::exact::Exact;
use crate::operand::{INVALID, denormal_flag, forced_result};
use crate::{F80, Flagged, Flags, Rounding};

/// The CPU's 66-bit pi/2, in units of 2^-65.
const QUARTER_TURN: u128 = PI.significand >> 62;
/// 2/pi, in units of 2^-64.
const TURNS_PER_RADIAN: u128 = u128::MAX / QUARTER_TURN.div_ceil(2);

impl F80 {
    /// `fsin`. `None` from 2^63 up, where the CPU sets C2 and leaves the operand.
    pub fn sin(self, rounding: Rounding) -> Option<Flagged<Self>> {
        evaluate(self, |sine, _| sine, |angle| angle.sine(0).finish(rounding))
    }

    /// `fcos`. `None` from 2^63 up, where the CPU sets C2 and leaves the operand.
    pub fn cos(self, rounding: Rounding) -> Option<Flagged<Self>> {
        let cosine = evaluate(self, |_, cosine| cosine, |angle| angle.sine(1).finish(rounding))?;
        // Only the sine of a denormal underflows.
        Some(Flagged::new(cosine.value, cosine.flags - Flags::UNDERFLOW))
    }

    /// `fsincos`: the sine, then the cosine. Their last bits can differ from those of
    /// [`F80::sin`] and [`F80::cos`]. `None` from 2^63 up.
    pub fn sin_cos(self, rounding: Rounding) -> Option<Flagged<(Self, Self)>> {
        evaluate(
            self,
            |sine, cosine| (sine, cosine),
            |angle| {
                let pair = match Cell::around(angle.rest) {
                    Some(cell) => cell.pair(Exact::chop64),
                    None => paired_series(angle.rest),
                };
                let [sine, cosine] = angle.place(pair).map(|value| value.finish(rounding));
                cosine.map(|cosine| (sine.value, cosine)).raise(sine.flags - Flags::ROUNDED_UP)
            },
        )
    }

    /// `fptan`, without the 1.0 that it pushes. `None` from 2^63 up.
    pub fn tan(self, rounding: Rounding) -> Option<Flagged<Self>> {
        evaluate(
            self,
            |tangent, _| tangent,
            |angle| {
                let pair = match Cell::around(angle.rest) {
                    Some(cell) => cell.pair(Exact::chop),
                    None => paired_series(angle.rest),
                };
                let [sine, cosine] = angle.place(pair).map(Exact::chop);
                sine.over(cosine).finish(rounding)
            },
        )
    }
}

/// Runs `kernel` on an ordinary operand. For the others, `pick` chooses from a sine and a cosine.
#[inline(always)]
fn evaluate<T>(
    x: F80,
    pick: impl FnOnce(F80, F80) -> T,
    kernel: impl FnOnce(Angle) -> Flagged<T>,
) -> Option<Flagged<T>> {
    if !x.is_finite() {
        return Some(forced_result(x, x).unwrap_or(INVALID).map(|nan| pick(nan, nan)));
    }
    let exact = Exact::of(x);
    match exact.exponent {
        63.. => None,
        -68.. => Some(kernel(Angle::reduce(exact))),
        _ => {
            let sine = exact.pack();
            let underflow = Flags::UNDERFLOW.when(sine.biased_exponent() == 0);
            let flags = (Flags::INEXACT | underflow).when(!x.is_zero()) | denormal_flag(x);
            Some(Flagged::new(pick(sine, F80::ONE), flags))
        }
    }
}

/// An angle as `quarters` × pi/2 ± `rest`.
#[derive(Clone, Copy)]
struct Angle {
    quarters: u8,
    backward: bool,
    rest: Exact,
}

impl Angle {
    #[inline(always)]
    fn reduce(x: Exact) -> Self {
        if x.exponent < -1 {
            return Self { quarters: 0, backward: x.negative, rest: x.with_sign(false) };
        }
        let halves = ((u128::from(x.high()) * TURNS_PER_RADIAN) >> 64) as u64 >> (62 - x.exponent);
        let mut quarters = halves.div_ceil(2);
        let scaled = u128::from(x.high()) << (x.exponent + 2);
        let mut rest = scaled.wrapping_sub(QUARTER_TURN.wrapping_mul(quarters.into())) as i128;
        // The estimate errs low only, since its constant and its product are both truncated.
        while 2 * rest > QUARTER_TURN as i128 {
            (quarters, rest) = (quarters + 1, rest - QUARTER_TURN as i128);
        }
        Self {
            quarters: select(x.negative, quarters.wrapping_neg(), quarters) as u8 % 4,
            backward: (rest < 0) != x.negative,
            rest: Exact::new(false, rest.unsigned_abs(), -65),
        }
    }

    /// For the sine `ahead` quarter turns on: whether it is the rest's cosine, and its sign.
    #[inline(always)]
    fn quadrant(self, ahead: u8) -> (bool, bool) {
        let quarters = (self.quarters + ahead) % 4;
        let cosine = quarters % 2 == 1;
        (cosine, (quarters >= 2) != (self.backward & !cosine))
    }

    /// The sine and cosine of the whole angle, from those of the rest.
    fn place(self, pair: [Exact; 2]) -> [Exact; 2] {
        [0, 1].map(|ahead| {
            let (cosine, negative) = self.quadrant(ahead);
            pair[usize::from(cosine)].with_sign(negative)
        })
    }

    /// The sine `ahead` quarter turns on, as `fsin` and `fcos` compute it.
    #[inline(always)]
    fn sine(self, ahead: u8) -> Exact {
        let (cosine, negative) = self.quadrant(ahead);
        let magnitude = match Cell::around(self.rest) {
            Some(cell) => cell.estimate(cosine).unwrap_or_else(|| cell.lone(cosine)),
            None => {
                estimate_series(self.rest, cosine).unwrap_or_else(|| lone_series(self.rest, cosine))
            }
        };
        magnitude.with_sign(negative)
    }
}

/// The short cut through [`lone_series`]. Its roundings move the correction by less than
/// 2.6 × 2^-64 of itself: two to nearest at 64 bits, and three chops at 67.
#[inline(always)]
fn estimate_series(r: Exact, cosine: bool) -> Option<Exact> {
    static POLYNOMIALS: [Polynomial<5>; 2] =
        [Polynomial::new(&SIN_LONG), Polynomial::new(&COS_LONG)];
    let base = select(cosine, Exact::ONE, r.chop64());
    if r.exponent < LEAST_EXPONENT {
        // Any correction this small rounds alike.
        return Some(base.nudged(-base.scaled(-70)));
    }
    corrected(base, POLYNOMIALS[usize::from(cosine)].correction(r.chop64()), 62, 65)
}

/// The sine or the cosine below 1/4, for `fsin` and `fcos`.
#[cold]
fn lone_series(r: Exact, cosine: bool) -> Exact {
    let u = r.times64(r);
    let v = u.times64(u);
    if cosine {
        Exact::ONE.nudged(odd_and_even_terms(u, v, COS_LONG).chop())
    } else {
        r.nudged(r.times64(odd_and_even_terms(u, v, SIN_LONG).near()))
    }
}

#[inline(always)]
fn odd_and_even_terms(u: Exact, v: Exact, [k1, k2, k3, k4, k5, k6]: [Exact; 6]) -> Exact {
    u.times64(horner64(v, [k5, k3, k1])).nudged(v.times64(horner64(v, [k6, k4, k2])))
}

/// The sine and the cosine below 1/4, for `fsincos` and `fptan`.
fn paired_series(r: Exact) -> [Exact; 2] {
    let u = r.times(r);
    let series = |[k1, k2, k3, k4, k5, k6]: [Exact; 6]| u * horner(u, [k6, k5, k4, k3, k2, k1]);
    [r.nudged(series(SIN_LONG).near().times(r)), Exact::ONE.nudged(series(COS_LONG).chop())]
}

/// A table entry, and how far an angle of at least 1/4 lies from its centre.
#[derive(Clone, Copy)]
struct Cell {
    index: usize,
    /// In units of 2^-65.
    offset: i64,
}

impl Cell {
    /// Centres, in units of 1/64.
    const CENTRES: [i64; 7] = [18, 22, 26, 30, 36, 44, 52];

    #[inline(always)]
    fn around(r: Exact) -> Option<Self> {
        if r.exponent < -2 {
            return None;
        }
        // Each of the two binades has four cells. The angle has no bit below 2^-65.
        let upper = r.exponent == -1;
        let index = (r.high() >> 61) as usize % 4 + 4 * usize::from(upper);
        let low_word = select(upper, (r.significand >> 63) as u64, r.high());
        let offset = low_word.wrapping_sub((Self::CENTRES[index] << 59) as u64) as i64;
        Some(Self { index, offset })
    }

    /// The offset's sine, and its cosine less 1. `narrow` is applied to the first coefficients.
    #[inline(always)]
    fn offset_pair(self, narrow: impl Fn(Exact) -> Exact) -> [Exact; 2] {
        let a = Exact::new(self.offset < 0, self.offset.unsigned_abs().into(), -65).chop64();
        let u = a.times(a);
        let ([s1, s2, s3, s4], [c1, c2, c3, c4]) = (SIN_SHORT, COS_SHORT);
        let sine = a.nudged(u.times(horner(u, [narrow(s4), s3, s2, s1])).times(a)).near();
        [sine, (u * horner(u, [narrow(c4), c3, c2, c1])).near()]
    }

    /// The short cut through [`Cell::lone`].
    #[inline(always)]
    fn estimate(self, cosine: bool) -> Option<Exact> {
        const SINE: Polynomial<3> = Polynomial::new(&SIN_SHORT);
        const COSINE: Polynomial<3> = Polynomial::new(&COS_SHORT);
        let a = Some(self.offset.unsigned_abs()).filter(|a| (1..1 << 61).contains(a))?;
        // In units of 2^-72.
        let u = ((u128::from(a) * u128::from(a)) >> 58) as u64;

        // The offset's sine, exactly as the microcode rounds it. `loss` is in 512ths of its last
        // place, and off by less than 6 of them.
        let shift = a.leading_zeros();
        let loss =
            high_product(a << shift, high_product(u, (SINE.at(u >> 4) >> 4) as u64) >> 1) + 256;
        let sine = (a << shift) - loss / 512;
        if (loss + 6) % 512 < 12 || sine <= 1 << 63 {
            return None;
        }
        // One less its cosine, in units of 2^-73, and off by less than 4 of them.
        let versine = high_product(u, (COSINE.at(u >> 4) >> 5) as u64);

        // In units of 2^-128. Every table entry is below 1.
        let fixed = |x: Exact| x.significand >> (-1 - x.exponent);
        let entry = |table: &[Exact; 7], other: &[Exact; 7]| {
            fixed(select(cosine, other, table)[self.index])
        };
        let (value, slope) = (entry(&SIN_AT, &COS_AT), entry(&COS_AT, &SIN_AT));
        let rise = ((slope >> 64) * u128::from(sine)
            + u128::from(high_product(slope as u64, sine)))
            >> (shift + 1);
        let sag = ((value >> 64) * u128::from(versine)) >> 9;
        let sum = (value - sag).wrapping_add(select(
            (self.offset < 0) == cosine,
            rise,
            rise.wrapping_neg(),
        ));
        // For an offset of exponent e, the microcode's chops and its rounded cosine lose less than
        // 2^(e − 64), and `sag` is off by less than 2^-70.5. The sum can be just under 1/4.
        let margin = (1 << (62 - shift)) + (3 << 56);
        let full = Some(sum >> 126).filter(|&top| top != 0)? > 1;
        let estimate = Exact {
            negative: false,
            exponent: i32::from(full) - 2,
            significand: select(full, sum, sum << 1),
        };
        settled(estimate, select(full, margin, margin << 1), 65)
    }

    /// The sine or the cosine of the centre plus the offset.
    #[inline(always)]
    fn rotate(self, [s, c]: [Exact; 2], cosine: bool) -> Exact {
        let value = select(cosine, &COS_AT, &SIN_AT)[self.index];
        let slope = select(cosine, &SIN_AT, &COS_AT)[self.index].with_sign(cosine);
        value.nudged(slope.times(s).nudged(value.times(c)).chop())
    }

    #[inline(never)]
    fn lone(self, cosine: bool) -> Exact {
        self.rotate(self.offset_pair(Exact::chop64), cosine)
    }

    fn pair(self, narrow: impl Fn(Exact) -> Exact) -> [Exact; 2] {
        let offset_pair = self.offset_pair(narrow);
        [false, true].map(|cosine| self.rotate(offset_pair, cosine))
    }
}

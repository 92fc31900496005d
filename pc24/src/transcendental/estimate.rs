//! A short cut through the microcode's polynomials.
//!
//! A polynomial is evaluated in fixed point, together with a bound on how far the microcode's own
//! result can lie from that. If everything within the bound rounds alike, the estimate serves.
//! Otherwise the caller takes the microcode's steps.

use crate::exact::Exact;

/// The arguments that an estimate takes lie in [2^this, 1/4).
pub(super) const LEAST_EXPONENT: i32 = -32;

#[inline(always)]
pub(super) fn high_product(a: u64, b: u64) -> u64 {
    ((u128::from(a) * u128::from(b)) >> 64) as u64
}

/// The magnitudes of a polynomial's coefficients, whose signs alternate.
pub(super) struct Polynomial<const N: usize> {
    /// In units of 2^-70.
    lowest: u128,
    /// In units of 2^-66, highest order first.
    rest: [u64; N],
}

impl<const N: usize> Polynomial<N> {
    /// From N + 1 coefficients, lowest order first.
    pub const fn new(coefficients: &[Exact]) -> Self {
        const fn fixed(x: Exact, places: i32) -> u128 {
            x.significand >> (127 - places - x.exponent)
        }
        let (mut rest, mut index) = ([0; N], 0);
        while index < N {
            rest[index] = fixed(coefficients[N - index], 66) as u64;
            index += 1;
        }
        Self { lowest: fixed(coefficients[0], 70), rest }
    }

    /// p(u) in units of 2^-70, to within 4 of them, for u in units of 2^-68.
    #[inline(always)]
    pub fn at(&self, u: u64) -> u128 {
        // Each step errs by two units of 2^-66, which the next damps by u.
        let rest = self.rest[1..]
            .iter()
            .fold(self.rest[0], |sum, coefficient| coefficient - (high_product(u, sum) >> 4));
        self.lowest - u128::from(high_product(u, rest))
    }

    /// −u·p(u) for u = `x`², to a relative error below 2^-65.
    #[inline(always)]
    pub fn correction(&self, x: Exact) -> Exact {
        let u = x * x;
        let sum = self.at(u.high() >> (-5 - u.exponent));
        // The lowest coefficients are 1/6, 1/3 and just under 1/2.
        let wide = sum >> 68 != 0;
        let significand = core::hint::select_unpredictable(wide, sum << 59, sum << 60);
        u * Exact { negative: true, exponent: i32::from(wide) - 3, significand }
    }
}

/// `base` × (1 + `correction`), if all values within 2^-`trust` of the correction give the same
/// first `bits` bits.
#[inline(always)]
pub(super) fn corrected(base: Exact, correction: Exact, trust: i32, bits: u32) -> Option<Exact> {
    let change = base * correction;
    let estimate = base.nudged(change);
    // The estimate's own sum may have lost a few units too.
    settled(
        estimate,
        1 << (change.exponent + 1 - trust - estimate.exponent + 127).clamp(3, 63),
        bits,
    )
}

/// `estimate`, if all within `margin` units of its 128th bit have the same first `bits` bits, and
/// some later ones.
#[inline(always)]
pub(super) fn settled(estimate: Exact, margin: u64, bits: u32) -> Option<Exact> {
    let (below, cell) = (estimate.low() << (bits - 64) >> (bits - 64), 1 << (128 - bits));
    (below > margin && cell - below > margin).then_some(estimate)
}

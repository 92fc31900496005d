//! Square roots of significands, by table and Newton's method.

use core::hint::select_unpredictable as select;

use crate::exact::{Exact, with_fraction};

/// For each 128th of [1, 4): 2^31 / sqrt(x) at its start, and how far that falls across it.
static RECIPROCAL_ROOTS: [(u32, u32); 512] = {
    const fn at(cell: usize) -> u32 {
        ((1_u128 << 69) / cell as u128).isqrt() as u32
    }
    let (mut table, mut cell) = ([(0, 0); 512], 128);
    while cell < table.len() {
        table[cell] = (at(cell), at(cell) - at(cell + 1));
        cell += 1;
    }
    table
};

/// For a radicand in [2^62, 2^64): its root rounded down, or a neighbour of that, and 2^62 over
/// the root to the table's 17 bits. One step of Newton's method doubles them for the root.
#[inline(always)]
fn estimate(radicand: u64) -> (u64, i64) {
    let (start, fall) = RECIPROCAL_ROOTS[(radicand >> 55) as usize];
    let reciprocal =
        u64::from(start) - ((u64::from(fall) * u64::from((radicand >> 39) as u16)) >> 16);
    let root = ((radicand >> 32) * reciprocal) >> 30;
    let residue = radicand.wrapping_sub(root.wrapping_mul(root)) as i64;
    let step = ((residue >> 20) * reciprocal as i64) >> 43;
    (root.wrapping_add_signed(step), reciprocal as i64)
}

impl Exact {
    /// The significand, halved if that is what makes the exponent even.
    #[inline(always)]
    fn radicand(self) -> u128 {
        select(self.exponent & 1 == 0, self.significand >> 1, self.significand)
    }

    /// The root of a positive number of at most 64 bits.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        let radicand = self.radicand();
        let (high, low) = ((radicand >> 64) as u64, radicand as u64);
        let (coarse, _) = estimate(high);
        let excess = high.wrapping_sub(coarse.wrapping_mul(coarse)) as i64;
        let upper = coarse - u64::from(excess < 0) + u64::from(excess > 2 * coarse as i64);
        // One division gives the lower half, or one more than that (Zimmermann's square root).
        let lower = (((high - upper * upper) << 31 | low >> 33) / upper).min(u32::MAX.into());
        let nearly = upper << 32 | lower;
        let excess = radicand.wrapping_sub(u128::from(nearly).pow(2));
        let over = (excess as i128) < 0;
        let root = nearly - u64::from(over);
        let remainder = excess.wrapping_add(select(over, 2 * u128::from(root) + 1, 0));
        debug_assert!(remainder <= 2 * u128::from(root));
        let significand = with_fraction(root, remainder > root.into(), remainder != 0);
        Self { negative: false, exponent: self.exponent >> 1, significand }
    }

    /// The first 54 bits of [`Self::sqrt`] and whether any later one is set, with no division.
    #[inline(always)]
    pub fn double_sqrt(self) -> Self {
        let radicand = self.radicand();
        let high = (radicand >> 64) as u64;
        let (coarse, reciprocal) = estimate(high);
        let error = (1 << 62) - coarse as i64 * reciprocal;
        let finer = reciprocal + (((error >> 16) * reciprocal) >> 46);
        // Newton's step, in units of the root's 64th bit, is wrong by less than 64 of them.
        let excess = high.wrapping_sub(coarse.wrapping_mul(coarse)) as i64;
        let step = ((excess >> 4) * finer) >> 27;
        // So the true root is less than one place from this 54-bit number.
        let near = (coarse << 22).wrapping_add_signed((step + 512) >> 10);
        let residue = ((radicand >> 20) as u64).wrapping_sub(near.wrapping_mul(near)) as i64;
        debug_assert!(residue.unsigned_abs() < 2 * near - 1);
        let root = (near << 10).wrapping_add_signed(residue.signum());
        Self { negative: false, exponent: self.exponent >> 1, significand: u128::from(root) << 64 }
    }

    /// The short cut of [`crate::narrow`] for the root of a positive number.
    #[inline(always)]
    pub fn narrow_sqrt(self) -> Self {
        let radicand = select(self.exponent & 1 == 0, self.high() >> 1, self.high());
        // The nearest 25-bit number; the true root is less than one such place from it.
        let near = (estimate(radicand).0 + 64) >> 7 << 7;
        let residue = radicand.wrapping_sub(near.wrapping_mul(near)) as i64;
        let root = near.wrapping_add_signed(residue.signum());
        Self { negative: false, exponent: self.exponent >> 1, significand: u128::from(root) << 96 }
    }
}

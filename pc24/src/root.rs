//! Square roots of significands, by table and Newton's method.

use crate::exact::{Exact, with_fraction};
use crate::narrow::from_word;

const FIRST_CELL: usize = 128;

/// 2^31 / sqrt(x) at x = 128/128, 129/128, … 512/128.
static RECIPROCAL_ROOTS: [u32; 385] = {
    let mut table = [0; 385];
    let mut index = 0;
    while index < table.len() {
        table[index] = ((1_u128 << 69) / (FIRST_CELL + index) as u128).isqrt() as u32;
        index += 1;
    }
    table
};

/// For a radicand in [2^62, 2^64): its root to within 2, and 2^62 over that root to 17 bits.
#[inline(always)]
fn estimate(radicand: u64) -> (u64, i64) {
    let cell = ((radicand >> 55) as usize).max(FIRST_CELL) - FIRST_CELL;
    let (left, right) = (u64::from(RECIPROCAL_ROOTS[cell]), u64::from(RECIPROCAL_ROOTS[cell + 1]));
    let reciprocal = left - (((left - right) * (radicand << 9 >> 48)) >> 16);
    let root = ((radicand >> 32) * reciprocal) >> 30;
    let residue = radicand.wrapping_sub(root.wrapping_mul(root)) as i64;
    let step = ((residue >> 20) * reciprocal as i64) >> 43;
    (root.wrapping_add_signed(step), reciprocal as i64)
}

impl Exact {
    /// The significand, halved if that is what makes the exponent even.
    #[inline(always)]
    fn radicand(self) -> u128 {
        core::hint::select_unpredictable(
            self.exponent & 1 == 0,
            self.significand >> 1,
            self.significand,
        )
    }

    /// The root of a positive number of at most 64 bits.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        let radicand = self.radicand();
        let residue = |root: u64| radicand.wrapping_sub(u128::from(root).pow(2)) as i128;
        let (coarse, reciprocal) = estimate((radicand >> 64) as u64);
        let step = |root: u64| {
            ((i128::from((residue(root) >> 40) as i64) * i128::from(reciprocal)) >> 55) as i64
        };
        // Each step gains 17 bits, which leaves the root one off at most.
        let mut root = coarse.min(u32::MAX.into()) << 32;
        root = root.saturating_add_signed(step(root));
        root = root.saturating_add_signed(step(root));
        let nearly = residue(root);
        root = root - u64::from(nearly < 0) + u64::from(nearly > 2 * i128::from(root));
        let remainder = residue(root);
        debug_assert!((0..=2 * i128::from(root)).contains(&remainder));
        let significand = with_fraction(root, remainder > i128::from(root), remainder != 0);
        Self { negative: false, exponent: self.exponent >> 1, significand }
    }

    /// The short cut of [`crate::narrow`] for the root of a positive number.
    #[inline(always)]
    pub fn narrow_sqrt(self) -> Self {
        let radicand = (self.radicand() >> 64) as u64;
        // The nearest 25-bit number; the true root is less than one such place from it.
        let near = (estimate(radicand).0 + 64) >> 7 << 7;
        let residue = radicand.wrapping_sub(near.wrapping_mul(near)) as i64;
        from_word(false, near.wrapping_add_signed(residue.signum()), (self.exponent >> 1) + 32)
    }
}

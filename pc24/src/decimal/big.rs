//! Just enough of a big integer to convert between binary and decimal, on the stack.

use crate::exact::Exact;

/// Room for the most digits that can affect a rounding, and for the power of five under them.
const LIMBS: usize = 640;

pub(super) struct Big {
    limbs: [u64; LIMBS],
    len: usize,
}

impl Big {
    pub fn new(value: u128) -> Self {
        let mut limbs = [0; LIMBS];
        limbs[..2].copy_from_slice(&[value as u64, (value >> 64) as u64]);
        Self { limbs, len: 2 }
    }

    pub fn multiply_add(&mut self, factor: u64, addend: u64) {
        let mut carry = addend;
        for limb in &mut self.limbs[..self.len] {
            (*limb, carry) = limb.carrying_mul(factor, carry);
        }
        if carry != 0 {
            self.limbs[self.len] = carry;
            self.len += 1;
        }
    }

    /// Multiplies by `base`^`exponent`, for a base of at most 5.
    fn multiply_power(&mut self, base: u64, exponent: u32) {
        for _ in 0..exponent / 27 {
            self.multiply_add(base.pow(27), 0);
        }
        self.multiply_add(base.pow(exponent % 27), 0);
    }

    fn bit_length(&self) -> u32 {
        let top = self.limbs[..self.len].iter().rposition(|&limb| limb != 0);
        top.map_or(0, |top| 64 * (top as u32 + 1) - self.limbs[top].leading_zeros())
    }

    /// Subtracts `other` unless it is larger, and says whether it did.
    fn reduce_by(&mut self, other: &Self) -> bool {
        let len = self.len.max(other.len);
        let fits = self.limbs[..len].iter().rev().ge(other.limbs[..len].iter().rev());
        if fits {
            let mut borrow = false;
            for (limb, &subtrahend) in self.limbs[..len].iter_mut().zip(&other.limbs) {
                (*limb, borrow) = limb.borrowing_sub(subtrahend, borrow);
            }
        }
        fits
    }

    /// `self` × 10^`power`, good for rounding to 100 bits or fewer.
    pub fn times_power_of_ten(mut self, power: i32) -> Exact {
        let mut divisor = Self::new(1);
        let scaled = if power < 0 { &mut divisor } else { &mut self };
        scaled.multiply_power(5, power.unsigned_abs());
        let gap = self.bit_length() as i32 - divisor.bit_length() as i32;
        let shorter = if gap < 0 { &mut self } else { &mut divisor };
        shorter.multiply_power(2, gap.unsigned_abs());
        let mut quotient = 0;
        for _ in 0..104 {
            quotient = quotient << 1 | u128::from(self.reduce_by(&divisor));
            self.multiply_add(2, 0);
        }
        Exact::new(false, quotient << 1 | u128::from(self.bit_length() != 0), power + gap - 104)
    }
}

//! Loads and stores of 32- and 64-bit floats.

use crate::exact::Exact;
use crate::f80::{BIAS, INTEGER_BIT};
use crate::operand::forced_result;
use crate::round::Grid;
use crate::{F80, Flagged, Flags, Rounding};

impl Grid {
    #[inline(always)]
    const fn sign_position(self) -> u32 {
        self.bits - 1 + self.special_exponent().count_ones()
    }

    #[inline(always)]
    fn widen(self, bits: u64) -> Flagged<F80> {
        let negative = bits >> self.sign_position() != 0;
        let exponent = (bits >> (self.bits - 1)) as i32 & self.special_exponent();
        let fraction = bits << (64 - self.bits) & !INTEGER_BIT;
        if exponent == 0 {
            let value = Exact::new(negative, fraction.into(), 1 - self.bias - 63).pack();
            return Flagged::new(value, Flags::DENORMAL.when(fraction != 0));
        }
        let widened = match exponent == self.special_exponent() {
            true => F80::INFINITY.biased_exponent(),
            false => (exponent - self.bias + BIAS) as u16,
        };
        Flagged::exact(F80::from_parts(negative, widened, INTEGER_BIT | fraction))
    }

    #[inline(always)]
    fn narrow(self, x: F80, rounding: Rounding) -> Flagged<u64> {
        let rounded = if x.is_normal() {
            Exact::of_normal(x).round_to(self, rounding)
        } else {
            self.round_unusual(x, rounding)
        };
        rounded.map(|x| {
            u64::from(x.is_negative()) << self.sign_position()
                | u64::from(x.biased_exponent()) << (self.bits - 1)
                | (x.significand() & !INTEGER_BIT) >> (64 - self.bits)
        })
    }

    fn round_unusual(self, x: F80, rounding: Rounding) -> Flagged<F80> {
        if x.is_zero() {
            return Flagged::exact(x);
        }
        if x.is_finite() {
            return Exact::of(x).round_to(self, rounding);
        }
        let exponent = self.special_exponent() as u16;
        let special = forced_result(x, x).unwrap_or(Flagged::exact(x));
        special.map(|x| F80::from_parts(x.is_negative(), exponent, x.significand()))
    }
}

/// Finishes a load: only a signalling NaN changes.
#[inline(always)]
pub(crate) fn quiet_loaded(widened: Flagged<F80>) -> Flagged<F80> {
    let x = widened.value;
    if x.is_finite() { widened } else { forced_result(x, x).unwrap_or(widened) }
}

impl F80 {
    /// `fld dword`: exact under every precision. A signalling NaN is quieted.
    #[inline(always)]
    pub fn from_f32(x: f32) -> Flagged<Self> {
        quiet_loaded(Self::widen_f32(x))
    }

    /// `fld qword`: exact under every precision. A signalling NaN is quieted.
    #[inline(always)]
    pub fn from_f64(x: f64) -> Flagged<Self> {
        quiet_loaded(Self::widen_f64(x))
    }

    /// `x` as arithmetic sees a memory operand: a signalling NaN still signals.
    #[inline(always)]
    pub fn widen_f32(x: f32) -> Flagged<Self> {
        Grid::F32.widen(x.to_bits().into())
    }

    /// `x` as arithmetic sees a memory operand: a signalling NaN still signals.
    #[inline(always)]
    pub fn widen_f64(x: f64) -> Flagged<Self> {
        Grid::F64.widen(x.to_bits())
    }

    /// `fst dword`.
    #[inline(always)]
    pub fn to_f32(self, rounding: Rounding) -> Flagged<f32> {
        Grid::F32.narrow(self, rounding).map(|bits| f32::from_bits(bits as u32))
    }

    /// `fst qword`.
    #[inline(always)]
    pub fn to_f64(self, rounding: Rounding) -> Flagged<f64> {
        Grid::F64.narrow(self, rounding).map(f64::from_bits)
    }
}

//! The one round-and-pack routine that every operation ends in.

use core::hint::select_unpredictable as select;

use crate::exact::{Exact, shift_right_sticky};
use crate::f80::{BIAS, F80, INTEGER_BIT};
use crate::{ControlWord, Flagged, Flags, Rounding};

/// The numbers that a format can hold.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    pub bits: u32,
    pub bias: i32,
}

impl Grid {
    pub const F32: Self = Self { bits: 24, bias: 127 };
    pub const F64: Self = Self { bits: 53, bias: 1023 };

    /// The exponent field of infinities and NaNs.
    #[inline(always)]
    pub const fn special_exponent(self) -> i32 {
        2 * self.bias + 1
    }
}

/// Whether to add one to `kept`, given the `dropped` fraction in units of 2^-64.
#[inline(always)]
pub(crate) fn rounds_up(kept: u64, dropped: u64, negative: bool, rounding: Rounding) -> bool {
    if rounding == Rounding::Nearest {
        dropped > INTEGER_BIT - (kept & 1)
    } else {
        (dropped != 0) & (rounding == select(negative, Rounding::Down, Rounding::Up))
    }
}

/// The flags of a rounding that dropped `dropped`.
#[inline(always)]
pub(crate) fn rounding_flags(dropped: u64, up: bool) -> Flags {
    Flags::INEXACT.when(dropped != 0) | Flags::ROUNDED_UP.when(up)
}

impl Exact {
    /// The top `bits` bits after rounding, still top-aligned. A carry out of them leaves zero.
    #[inline(always)]
    fn round_significand(self, bits: u32, rounding: Rounding) -> Flagged<u64> {
        // The bits of the high word that go. They are zero at 64 bits, where the low word decides.
        let (kept, gone) = (self.high() >> (64 - bits), self.high() << 1 << (bits - 1));
        let dropped = if bits == 64 { self.low() } else { gone | u64::from(self.low() != 0) };
        let up = rounds_up(kept, dropped, self.negative, rounding);
        Flagged::new(kept.wrapping_add(up.into()) << (64 - bits), rounding_flags(dropped, up))
    }

    /// Rounds a value that is not zero. The result's exponent field has the grid's bias.
    #[inline(always)]
    pub fn round_to(self, grid: Grid, rounding: Rounding) -> Flagged<F80> {
        let Flagged { value: significand, flags } = self.round_significand(grid.bits, rounding);
        let exponent = self.exponent + grid.bias + i32::from(significand == 0);
        if exponent <= 0 || exponent >= grid.special_exponent() {
            let Self { negative, exponent, significand } = self;
            return round_out_of_range(negative, exponent, significand, grid, rounding);
        }
        let value = F80::from_parts(self.negative, exponent as u16, significand | INTEGER_BIT);
        Flagged::new(value, flags)
    }

    /// Rounds into a register under precision control.
    #[inline(always)]
    pub fn round(self, control: ControlWord) -> Flagged<F80> {
        // Three copies, each with constant shifts.
        match control.precision().bits() {
            24 => self.round_to(Grid { bits: 24, bias: BIAS }, control.rounding()),
            53 => self.round_to(Grid { bits: 53, bias: BIAS }, control.rounding()),
            _ => self.round_wide(control.rounding()),
        }
    }

    /// Rounds into a register at all 64 bits.
    #[inline(always)]
    pub fn round_wide(self, rounding: Rounding) -> Flagged<F80> {
        self.round_to(Grid { bits: 64, bias: BIAS }, rounding)
    }

    /// Packs a value, zero included, that a register holds exactly.
    #[inline]
    pub fn pack(self) -> F80 {
        if self.is_zero() {
            return F80::ZERO.with_sign(self.negative);
        }
        self.round_wide(Rounding::Chop).value
    }
}

/// Takes the value in parts, which lets the caller keep it in registers.
#[cold]
fn round_out_of_range(
    negative: bool,
    exponent: i32,
    significand: u128,
    grid: Grid,
    rounding: Rounding,
) -> Flagged<F80> {
    if exponent > 0 {
        let up = rounds_up(0, u64::MAX, negative, rounding);
        let exponent = grid.special_exponent() as u16 - u16::from(!up);
        let significand = if up { INTEGER_BIT } else { u64::MAX << (64 - grid.bits) };
        let flags = Flags::OVERFLOW | rounding_flags(u64::MAX, up);
        return Flagged::new(F80::from_parts(negative, exponent, significand), flags);
    }
    let significand = shift_right_sticky(significand, (1 - grid.bias - exponent) as u32);
    let rounded = Exact { negative, exponent, significand }.round_significand(grid.bits, rounding);
    rounded
        .raise(Flags::UNDERFLOW.when(rounded.flags.contains(Flags::INEXACT)))
        .map(|bits| F80::from_parts(negative, u16::from(bits & INTEGER_BIT != 0), bits))
}

//! The five operations that obey precision control.

use crate::exact::Exact;
use crate::narrow::{self, both_narrow};
use crate::operand::{INVALID, infinity, screened, special_product, zero};
use crate::{ControlWord, F80, Flagged, Flags, Rounding};

/// Whether the inlined short cuts apply. Testing for one word lets the rounding fold to constants.
#[inline(always)]
fn is_narrow(a: F80, b: F80, control: ControlWord) -> bool {
    control == ControlWord::PC24 && both_narrow(a, b)
}

impl F80 {
    /// `fadd`.
    #[inline(always)]
    pub fn add(self, other: Self, control: ControlWord) -> Flagged<Self> {
        self.add_signed(other, false, control)
    }

    /// `fsub`.
    #[inline(always)]
    pub fn sub(self, other: Self, control: ControlWord) -> Flagged<Self> {
        self.add_signed(other, true, control)
    }

    /// `fmul`.
    #[inline(always)]
    pub fn mul(self, other: Self, control: ControlWord) -> Flagged<Self> {
        if is_narrow(self, other, control) {
            return narrow::product(Exact::of_normal(self), Exact::of_normal(other))
                .round(ControlWord::PC24);
        }
        multiply(self, other, control)
    }

    /// `fdiv`.
    #[inline(always)]
    pub fn div(self, divisor: Self, control: ControlWord) -> Flagged<Self> {
        if is_narrow(self, divisor, control) {
            return narrow::quotient(Exact::of_normal(self), Exact::of_normal(divisor))
                .round(ControlWord::PC24);
        }
        divide(self, divisor, control)
    }

    /// `fsqrt`.
    #[inline(always)]
    pub fn sqrt(self, control: ControlWord) -> Flagged<Self> {
        if is_narrow(self, self, control) && !self.is_negative() {
            return Exact::of_normal(self).narrow_sqrt().round(ControlWord::PC24);
        }
        root(self, control)
    }

    #[inline(always)]
    fn add_signed(self, other: Self, subtract: bool, control: ControlWord) -> Flagged<Self> {
        let addend = other.with_sign(other.is_negative() != subtract);
        if is_narrow(self, other, control)
            && let Some(sum) = narrow::sum(Exact::of_normal(self), Exact::of_normal(addend))
        {
            return sum.round(ControlWord::PC24);
        }
        // A NaN keeps its sign when it is subtracted.
        add(self, if other.is_nan() { other } else { addend }, control)
    }
}

#[inline(never)]
fn add(a: F80, b: F80, control: ControlWord) -> Flagged<F80> {
    let rounded = |sum: Exact| match (sum.is_zero(), a.is_negative() == b.is_negative()) {
        (false, _) => sum.round(control),
        (true, true) => zero(a.is_negative()),
        (true, false) => zero(control.rounding() == Rounding::Down),
    };
    if a.is_normal() && b.is_normal() {
        let sum = Exact::of_normal(a) + Exact::of_normal(b);
        if !sum.is_zero() {
            return sum.round(control);
        }
    }
    screened(a, b, || match (a.is_finite(), b.is_finite()) {
        (true, true) => rounded(Exact::of(a) + Exact::of(b)),
        (false, false) if a != b => INVALID,
        (false, _) => Flagged::exact(a),
        (true, false) => Flagged::exact(b),
    })
}

#[inline(never)]
fn multiply(a: F80, b: F80, control: ControlWord) -> Flagged<F80> {
    if a.is_normal() && b.is_normal() {
        return (Exact::of_normal(a) * Exact::of_normal(b)).round(control);
    }
    screened(a, b, || {
        special_product(a, b).unwrap_or_else(|| (Exact::of(a) * Exact::of(b)).round(control))
    })
}

#[inline(never)]
fn divide(a: F80, b: F80, control: ControlWord) -> Flagged<F80> {
    if a.is_normal() && b.is_normal() {
        return Exact::of_normal(a).divide(Exact::of_normal(b)).round(control);
    }
    let negative = a.is_negative() != b.is_negative();
    screened(a, b, || match (a.is_finite(), b.is_finite()) {
        (true, true) => match (a.significand(), b.significand()) {
            (0, 0) => INVALID,
            (0, _) => zero(negative),
            (_, 0) => infinity(negative).raise(Flags::ZERO_DIVIDE),
            _ => Exact::of(a).divide(Exact::of(b)).round(control),
        },
        (true, false) => zero(negative),
        (false, true) => infinity(negative),
        (false, false) => INVALID,
    })
}

#[inline(never)]
fn root(x: F80, control: ControlWord) -> Flagged<F80> {
    if x.is_normal() && !x.is_negative() {
        let x = Exact::of_normal(x);
        return if control.precision().bits() <= 53 { x.double_sqrt() } else { x.sqrt() }
            .round(control);
    }
    screened(x, x, || match x {
        _ if x.is_zero() || x == F80::INFINITY => Flagged::exact(x),
        _ if x.is_negative() => INVALID,
        _ => Exact::of(x).sqrt().round(control),
    })
}

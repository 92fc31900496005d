//! The rules for what Unicorn computes in the host's doubles.
//!
//! Rust's `f64` methods call the same C library that Unicorn is linked with.

use std::f64::consts::LN_2;
use std::hint::black_box;

use pc24::fpu::{Format, Function};
use pc24::{F80, Quotient, Rounding, StatusWord};

use super::values::narrowed;
use super::{Defective, Rule};

const TRIG_LIMIT: f64 = (1_u64 << 63) as f64;

pub fn to_double(x: F80, rounding: Rounding) -> f64 {
    f64::from_le_bytes(narrowed(x, Format::F64, rounding))
}

pub fn from_double(x: f64) -> F80 {
    F80::widen_f64(x).value
}

/// The compiler would turn a known base into `exp2`, which rounds differently.
fn pow2(x: f64) -> f64 {
    black_box(2.0_f64).powf(x)
}

/// What the C library gives for a transcendental of ST0 = `x` and ST1 = `y`: the result, and the
/// value pushed after it, if any.
pub fn library_function(function: Function, x: f64, y: f64) -> (f64, Option<f64>) {
    match function {
        Function::Fsin => (x.sin(), None),
        Function::Fcos => (x.cos(), None),
        Function::Fsincos => (x.sin(), Some(x.cos())),
        Function::Fptan => (x.tan(), Some(1.0)),
        Function::Fpatan => (y.atan2(x), None),
        Function::F2xm1 => (pow2(x) - 1.0, None),
        Function::Fyl2x => (x.ln() / LN_2 * y, None),
        Function::Fyl2xp1 => ((x + 1.0).ln() / LN_2 * y, None),
        _ => unreachable!("{function:?} is not transcendental"),
    }
}

impl Defective {
    pub(super) fn through_doubles(&mut self, function: Function) -> Option<()> {
        let is_remainder = matches!(function, Function::Fprem | Function::Fprem1);
        if !is_remainder && !function.is_transcendental() {
            return None;
        }
        let double = |index| to_double(self.fpu.st(index), self.fpu.control().rounding());
        let (x, y) = (double(0), if function.reads_st1() { double(1) } else { 0.0 });
        let rule = match function {
            _ if is_remainder => return self.remainder(x, y, function == Function::Fprem1),
            Function::Fpatan => Rule::FpatanThroughDouble,
            Function::F2xm1 => Rule::F2xm1ThroughDouble,
            Function::Fyl2x if x > 0.0 => Rule::LogarithmThroughDouble,
            Function::Fyl2xp1 if x + 1.0 > 0.0 => Rule::LogarithmThroughDouble,
            Function::Fyl2x | Function::Fyl2xp1 => {
                return self
                    .fires(Rule::LogarithmRefusesOperand, true)
                    .then(|| self.set_status(StatusWord::CODES, StatusWord::C2));
            }
            _ if x.abs() > TRIG_LIMIT => {
                let infinite = self.fpu.st(0).is_infinite();
                return self
                    .fires(Rule::TrigRangeAsDouble, infinite)
                    .then(|| self.set_status(StatusWord::C2, StatusWord::C2));
            }
            _ if x.abs() == TRIG_LIMIT && self.fpu.st(0).cos(Rounding::Nearest).is_none() => {
                Rule::TrigRangeAsDouble
            }
            _ => Rule::TrigThroughDouble,
        };
        self.fires(rule, true).then(|| {
            let (result, pushed) = library_function(function, x, y);
            if function.pops() {
                self.fpu.pop();
            }
            self.fpu.set_st(0, from_double(result));
            pushed.into_iter().for_each(|pushed| self.fpu.push(from_double(pushed)));
            self.set_status(StatusWord::C2.when(function.is_trigonometric()), StatusWord::empty());
        })
    }

    fn remainder(&mut self, x: f64, y: f64, nearest: bool) -> Option<()> {
        if !x.is_finite() || y.is_nan() || y == 0.0 {
            return self.fires(Rule::RemainderGivesPositiveNan, true).then(|| {
                self.fpu.set_st(0, F80::INDEFINITE.abs());
                self.set_status(StatusWord::CODES, StatusWord::empty());
            });
        }
        let gap = i32::from(self.fpu.st(0).biased_exponent())
            - i32::from(self.fpu.st(1).biased_exponent());
        self.fires(Rule::RemainderThroughDouble, true).then(|| match gap {
            ..0 => self.set_status(StatusWord::CODES, StatusWord::empty()),
            0..53 => {
                let quotient = if nearest { (x / y).round_ties_even() } else { (x / y).trunc() };
                self.fpu.set_st(0, from_double(x - y * quotient));
                self.fpu.set_status(
                    Quotient::Complete(quotient.abs() as u64 as u8).report(self.fpu.status()),
                );
            }
            _ => {
                let unit = pow2((gap - if nearest { 50 } else { 32 + gap % 32 }).into());
                let units = x / y / unit;
                let whole = if units < 0.0 { -units.abs().floor() } else { units.floor() };
                self.fpu.set_st(0, from_double(x - y * whole * unit));
                self.set_status(StatusWord::C2, StatusWord::C2);
            }
        })
    }
}

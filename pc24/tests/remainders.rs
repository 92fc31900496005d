//! `fprem` and `fprem1` against exact division.

use pc24::{ControlWord, F80, Quotient, Remainder, Rounding};
use rand::RngExt;

use crate::common::operands::{pair, pick, within};
use crate::common::real::{Real, f80, real};
use crate::common::unit::{C0, C1, C2, C3, Unit, holding};
use crate::common::*;

const FORMS: [(u16, Rounding); 2] = [(0xd9f8, Rounding::Chop), (0xd9f5, Rounding::Nearest)];

/// The whole remainder, and the low three bits of the quotient's magnitude.
fn divide(a: F80, b: F80, rounding: Rounding) -> (F80, [bool; 3]) {
    let (x, y) = (Real::of(a), Real::of(b));
    // Spell the dividend out in the divisor's units, so that the quotient has all its whole bits.
    let unit = x.scale.min(y.scale);
    let quotient = real(x.count(unit, rounding).value, unit).over(&y).count(0, rounding).value;
    let bits = [0, 1, 2].map(|bit| quotient.magnitude().bit(bit));
    let rest = &x - &(&real(quotient, 0) * &y);
    (if rest.is_zero() { F80::ZERO.with_sign(a.is_negative()) } else { rest.pack() }, bits)
}

fn gap(a: F80, b: F80) -> i64 {
    Real::of(a).exponent() - Real::of(b).exponent()
}

#[test]
fn one_step_is_exact_below_a_gap_of_64() {
    cases(6000, |rng| {
        let (mut a, b) = pair(rng);
        if rng.random_ratio(1, 4) {
            // A whole or half multiple, where the divisor is short enough for that to be exact.
            let multiple = &Real::of(b) * &real(rng.random_range(1..40), -1);
            a = multiple.round(64, Rounding::Chop).value;
        }
        for (code, rounding) in FORMS.into_iter().filter(|_| !a.is_zero()) {
            let mut fpu = holding(ControlWord::PC24, &[a, b]);
            fpu.run(code);
            if gap(a, b) >= 64 {
                assert_ne!(fpu.flags() & C2, 0, "{code:x} of {a:?} and {b:?}");
                continue;
            }
            let (rest, [q0, q1, q2]) = divide(a, b, rounding);
            let codes = (C1 * u16::from(q0)) | (C3 * u16::from(q1)) | (C0 * u16::from(q2));
            let flags = noting_denormals(exact(()), &[a, b]).flags.bits();
            assert_eq!(
                (fpu.stack(), fpu.flags()),
                (vec![rest, b], codes | flags),
                "{code:x} of {a:?} and {b:?}"
            );
        }
    });
}

#[test]
fn partial_steps_end_in_the_whole_remainder() {
    cases(500, |rng| {
        let farthest = pick(rng, &[80, 200, 200, BIAS]);
        let (a, b) = (within(rng, 64..=farthest), within(rng, -3..=0));
        for (code, rounding) in FORMS {
            let mut fpu = holding(ControlWord::PC24, &[a, b]);
            // The manual promises at least 32 bits a step.
            let finished = (0..=gap(a, b) / 32).any(|_| {
                fpu.run(code);
                fpu.flags() & C2 == 0
            });
            assert!(finished, "{code:x} of {a:?} and {b:?}");
            assert_eq!(fpu.st(0), divide(a, b, rounding).0, "{code:x} of {a:?} and {b:?}");
        }
    });
}

#[test]
fn zeros_and_infinities_follow_the_manual() {
    let three = f80(-3.0);
    for operation in [F80::rem_truncated, F80::rem_nearest] {
        for (a, b) in [(three, F80::INFINITY), (-F80::ZERO, three)] {
            let unchanged = Remainder { value: a, quotient: Quotient::Complete(0) };
            assert_eq!(operation(a, b), exact(unchanged));
        }
        for (a, b) in [(F80::INFINITY, three), (three, F80::ZERO), (F80::ZERO, F80::ZERO)] {
            let invalid = INVALID.map(|value| Remainder { value, quotient: Quotient::None });
            assert_eq!(operation(a, b), invalid);
        }
    }
}

//! Add, subtract, multiply, divide and square root against exact arithmetic.

use pc24::{ControlWord, F80, Flagged, Flags, Rounding};
use rand::RngExt;

use crate::common::operands::{neighbour, number, pair, pick, within};
use crate::common::real::{Real, f80, real};
use crate::common::*;

type Binary = fn(F80, F80, ControlWord) -> Flagged<F80>;
type Exactly = fn(&Real, &Real) -> Real;
type Native = fn(f64, f64) -> f64;

const OPERATIONS: [(&str, Binary, Exactly, Native); 4] = [
    ("+", F80::add, |a, b| a + b, |a, b| a + b),
    ("-", F80::sub, |a, b| a - b, |a, b| a - b),
    ("*", F80::mul, |a, b| a * b, |a, b| a * b),
    ("/", F80::div, Real::over, |a, b| a / b),
];

fn check(a: F80, b: F80, settings: &[Setting]) {
    for (name, operation, exactly, _) in OPERATIONS {
        let result = exactly(&Real::of(a), &Real::of(b));
        for &Setting { control, bits, rounding } in settings {
            let expected = match result.is_zero() {
                true => exact(F80::ZERO.with_sign(rounding == Rounding::Down)),
                false => result.round(bits, rounding),
            };
            let expected = noting_denormals(expected, &[a, b]);
            assert_eq!(operation(a, b, control), expected, "{a:?} {name} {b:?} under {control}");
        }
    }
}

fn check_root(x: F80, settings: &[Setting]) {
    let root = Real::of(x).sqrt();
    for &Setting { control, bits, rounding } in settings {
        let expected = noting_denormals(root.round(bits, rounding), &[x]);
        assert_eq!(x.sqrt(control), expected, "the root of {x:?} under {control}");
    }
}

/// Cut to about the width at which the short cuts under `0x007f` stop.
fn narrowed(rng: &mut Rng, x: F80) -> F80 {
    let kept = u64::MAX << (64 - pick(rng, &[24, 24, 25, 27, 28, 28, 29, 31, 33]));
    F80::from_parts(x.is_negative(), x.biased_exponent(), (x.significand() & kept).max(1))
}

#[test]
fn every_precision_and_rounding() {
    let all: Vec<_> = settings().collect();
    cases(4000, |rng| {
        let (a, b) = pair(rng);
        check(a, b, &all);
        check_root(a.abs(), &all);
    });
}

#[test]
fn short_operands_at_24_bits() {
    let pc24: Vec<_> = settings().take(1).collect();
    cases(30_000, |rng| {
        let (a, b) = pair(rng);
        let (a, b) = (narrowed(rng, a), narrowed(rng, b));
        check(a, b, &pc24);
        check_root(a.abs(), &pc24);
    });
}

/// Random quotients and roots are almost never near a tie, so these work back from the result.
#[test]
fn quotients_and_roots_beside_ties() {
    let all: Vec<_> = settings().collect();
    cases(2000, |rng| {
        let width = pick(rng, &[12, 14, 24, 25, 32, 53, 54, 64, 65]);
        let result = real(rng.random::<u128>() >> (128 - width) | 1 << (width - 1) | 1, -70);
        let divisor = within(rng, -9..=9);
        let divisor = if width < 32 { narrowed(rng, divisor) } else { divisor };
        let mut near = |x: Real| {
            let x = x.round(pick(rng, &[28, 64, 64]), Rounding::Nearest).value;
            neighbour(rng, x)
        };
        check(near(&result * &Real::of(divisor)), divisor, &all);
        check_root(near(&result * &result).abs(), &all);
    });
}

#[test]
fn zeros_and_infinities_follow_ieee_754() {
    let values = [0.0, -0.0, 1.0, -1.0, f64::INFINITY, f64::NEG_INFINITY];
    let expected = |result: f64, finite_operands: bool| match result.is_nan() {
        true => INVALID,
        false => {
            let pole = result.is_infinite() && finite_operands;
            flagged(f80(result), flag_if(Flags::ZERO_DIVIDE, pole))
        }
    };
    for Setting { control, rounding, .. } in settings() {
        for a in values {
            assert_eq!(f80(a).sqrt(control), expected(a.sqrt(), false), "the root of {a}");
            for b in values {
                for (name, operation, _, native) in OPERATIONS {
                    // Toward minus infinity, a sum is the mirror image of the one to nearest.
                    let mirrored = rounding == Rounding::Down && "+-".contains(name);
                    let result = if mirrored { -native(-a, -b) } else { native(a, b) };
                    assert_eq!(
                        operation(f80(a), f80(b), control),
                        expected(result, a.is_finite() && b.is_finite()),
                        "{a} {name} {b} under {control}"
                    );
                }
            }
        }
    }
}

#[test]
fn adding_zero_rounds_to_the_precision() {
    cases(300, |rng| {
        let x = number(rng);
        for Setting { control, bits, rounding } in settings() {
            let expected = noting_denormals(Real::of(x).round(bits, rounding), &[x]);
            assert_eq!(x.add(-F80::ZERO, control), expected, "{x:?} under {control}");
            assert_eq!(F80::ZERO.add(x, control), expected, "{x:?} under {control}");
        }
    });
}

/// The manual's rules for generating a quiet NaN, and its order of exceptions.
#[test]
fn nans_and_unsupported_encodings_decide_the_result() {
    let larger = F80::from_bits(0xffff_e000_0000_0000_0000);
    let denormal = F80::from_bits(1);
    for (a, b, expected) in [
        (QUIET_NAN, F80::ONE, exact(QUIET_NAN)),
        (QUIET_NAN, denormal, exact(QUIET_NAN)),
        (QUIET_NAN, larger, exact(larger)),
        (SIGNALING_NAN, F80::ZERO, flagged(QUIETED_NAN, Flags::INVALID)),
        (SIGNALING_NAN, QUIET_NAN, flagged(QUIET_NAN, Flags::INVALID)),
        (UNNORMAL, F80::ONE, INVALID),
        (UNNORMAL, QUIET_NAN, INVALID),
        (F80::from_bits(0x7fff << 64), denormal, INVALID),
    ] {
        for (name, operation, ..) in OPERATIONS {
            for control in [ControlWord::PC24, ControlWord::PC64] {
                assert_eq!(operation(a, b, control), expected, "{a:?} {name} {b:?}");
                assert_eq!(operation(b, a, control), expected, "{b:?} {name} {a:?}");
            }
        }
    }
    let pole = flagged(F80::INFINITY, Flags::ZERO_DIVIDE);
    assert_eq!(denormal.div(F80::ZERO, ControlWord::PC24), pole);
    assert_eq!((-denormal).sqrt(ControlWord::PC24), INVALID);
}

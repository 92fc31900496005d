//! `fscale` and `fxtract`.

use pc24::{F80, Flags, Rounding};
use rand::RngExt;

use crate::common::operands::{number, pick, within};
use crate::common::real::{Real, f80, real};
use crate::common::*;

#[test]
fn fscale_truncates_the_power_and_rounds_at_64_bits() {
    cases(4000, |rng| {
        let x = number(rng);
        let target = pick(rng, &[BIAS, -BIAS, -BIAS - 30, -BIAS - 63]) - Real::of(x).exponent();
        let aimed = real(4 * target + rng.random_range(-9..=9), -2).pack();
        let (small, any) = (within(rng, -2..=18), number(rng));
        let power = pick(rng, &[aimed, aimed, small, any]);
        let steps = Real::of(power).count(0, Rounding::Chop).value;
        let steps = i64::try_from(steps.clamp((-99_999).into(), 99_999.into())).unwrap();
        for rounding in Rounding::ALL {
            let expected = Real::of(x).scaled(steps).round(64, rounding);
            let expected = noting_denormals(expected, &[x, power]);
            assert_eq!(x.scale(power, rounding), expected, "{x:?} {power:?} {rounding:?}");
        }
    });
}

#[test]
fn fscale_of_zeros_and_infinities_follows_the_manual() {
    let (zero, infinity, three) = (F80::ZERO, F80::INFINITY, f80(3.0));
    for (x, power, expected) in [
        (-three, infinity, exact(-infinity)),
        (-three, -infinity, exact(-zero)),
        (-zero, three, exact(-zero)),
        (zero, -infinity, exact(zero)),
        (-infinity, -three, exact(-infinity)),
        (infinity, infinity, exact(infinity)),
        (zero, infinity, INVALID),
        (infinity, -infinity, INVALID),
    ] {
        assert_eq!(x.scale(power, Rounding::Chop), expected, "{x:?} {power:?}");
    }
}

#[test]
fn fxtract_normalises_even_denormals() {
    cases(3000, |rng| {
        let x = number(rng);
        let exponent = Real::of(x).exponent();
        let parts = (real(exponent, 0).pack(), Real::of(x).scaled(-exponent).pack());
        assert_eq!(x.extract(), noting_denormals(exact(parts), &[x]), "{x:?}");
    });
}

#[test]
fn fxtract_of_zeros_infinities_and_nans_follows_the_manual() {
    let (zero, infinity) = (F80::ZERO, F80::INFINITY);
    assert_eq!((-zero).extract(), flagged((-infinity, -zero), Flags::ZERO_DIVIDE));
    assert_eq!((-infinity).extract(), exact((infinity, -infinity)));
    assert_eq!(SIGNALING_NAN.extract(), flagged((QUIETED_NAN, QUIETED_NAN), Flags::INVALID));
}

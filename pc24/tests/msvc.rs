//! Microsoft's float-to-integer helpers.

use pc24::{ControlWord, F80, Rounding, cvttsd2si, ftol, ftol2, ftol2_sse};

use crate::common::operands::{any_f64, within};
use crate::common::real::{Real, f80, real};
use crate::common::*;

/// Measured by running each helper's steps on an Intel x87.
#[test]
fn measured_results() {
    let almost = |power: i64| real(u64::MAX, power - 64).pack();
    let (none, none32) = (i64::MIN, i32::MIN);
    for (x, control, first, second, sse) in [
        (f80(2.5), 0x007f, 2, 2, 2),
        (f80(3.5), 0x007f, 3, 3, 3),
        (f80(-2.5), 0x007f, -2, -2, -2),
        (f80(-0.75), 0x007f, 0, 0, 0),
        (almost(0), 0x007f, 0, 0, 1),
        (almost(0), 0x0e7f, 0, 0, 0),
        (real(i64::MAX, -32).pack(), 0x037f, 0x7fff_ffff, 0x7fff_ffff, none32),
        (f80(3e9), 0x007f, 0xb2d0_5e00, 0xb2d0_5e00, none32),
        (f80(1e10), 0x007f, 0x2_540b_e400, 0x2_540b_e400, none32),
        (QUIET_NAN, 0x007f, none, none, none32),
        (F80::INFINITY, 0x007f, none, none, none32),
        (real(1, 63).pack(), 0x007f, none, none, none32),
        (real(-1, 63).pack(), 0x007f, none, none, none32),
        (almost(63), 0x037f, i64::MAX, none, none32),
    ] {
        let control = ControlWord::from_bits(control);
        let got = (ftol(x), ftol2(x, control), ftol2_sse(x, control));
        assert_eq!(got, (first, second, sse), "{x:?} under {control}");
    }
}

#[test]
fn in_range_both_x87_helpers_truncate_under_every_control_word() {
    cases(2000, |rng| {
        let x = within(rng, -4..=61);
        let expected = i64::try_from(Real::of(x).count(0, Rounding::Chop).value).unwrap();
        assert_eq!(ftol(x), expected, "{x:?}");
        for Setting { control, .. } in settings() {
            assert_eq!(ftol2(x, control), expected, "{x:?} under {control}");
        }
    });
}

#[test]
fn the_sse_helper_rounds_to_an_f64_first() {
    cases(2000, |rng| {
        let x = within(rng, -2..=33);
        for Setting { control, rounding, .. } in settings().step_by(4) {
            let whole = Real::of(x).to_bits(53, rounding).count(0, Rounding::Chop).value;
            let expected = i32::try_from(whole).unwrap_or(i32::MIN);
            assert_eq!(ftol2_sse(x, control), expected, "{x:?} under {control}");
        }
    });
}

#[test]
fn cvttsd2si_does_not_saturate() {
    cases(2000, |rng| {
        let x = any_f64(rng);
        assert_eq!(
            cvttsd2si(x),
            if x.abs() < 2_147_483_648.0 { x as i32 } else { i32::MIN },
            "{x}"
        );
    });
}

//! The number types, against the host's IEEE arithmetic and against exact arithmetic.

use pc24::{F80, Number, Pc24, Pc53, Pc64, Rounding};

use crate::common::operands::{any_f32, any_f64, pair, within};
use crate::common::real::{Real, f80, real};
use crate::common::*;

/// The four operators, then the four assigning ones.
macro_rules! operators {
    ($a:expr, $b:expr) => {{
        let (a, b) = ($a, $b);
        let mut assigned = [a; 4];
        assigned[0] += b;
        assigned[1] -= b;
        assigned[2] *= b;
        assigned[3] /= b;
        [[a + b, a - b, a * b, a / b], assigned].concat()
    }};
}

/// Outside the native format's normal range, the register's wider exponent shows.
fn check(got: impl IntoIterator<Item = F80>, native: Vec<f64>, least: f64, operands: [f64; 2]) {
    for (index, (got, native)) in got.into_iter().zip(native).enumerate() {
        if native.is_finite() && native.abs() > least {
            assert_eq!(got, f80(native), "operator {index} of {operands:?}");
        }
    }
}

#[test]
fn pc24_is_f32_arithmetic_in_the_normal_range() {
    cases(5000, |rng| {
        let (a, b) = (any_f32(rng), any_f32(rng));
        let (x, y) = (Pc24::from(a), Pc24::from(b));
        let native = [operators!(a, b), vec![a.sqrt()]].concat();
        for got in [
            [operators!(x, y), vec![x.sqrt()]].concat(),
            operators!(x, b),
            vec![a + y, a - y, a * y, a / y],
        ] {
            let native = native.iter().map(|&result| result.into()).collect();
            let got = got.into_iter().map(Pc24::to_f80);
            check(got, native, f32::MIN_POSITIVE.into(), [a.into(), b.into()]);
        }
    });
}

#[test]
fn pc53_is_f64_arithmetic_in_the_normal_range() {
    cases(5000, |rng| {
        let (a, b) = (any_f64(rng), any_f64(rng));
        let (x, y) = (Pc53::from(a), Pc53::from(b));
        let got = operators!(x, y).into_iter().chain([x.sqrt()]).map(Pc53::to_f80);
        check(got, [operators!(a, b), vec![a.sqrt()]].concat(), f64::MIN_POSITIVE, [a, b]);
    });
}

#[test]
fn pc64_keeps_64_bits() {
    cases(500, |rng| {
        let (a, b) = pair(rng);
        let expected = (&Real::of(a) * &Real::of(b)).round(64, Rounding::Nearest).value;
        assert_eq!((Pc64::from(a) * Pc64::from(b)).to_f80(), expected, "{a:?} {b:?}");
    });
}

#[test]
fn a_run_time_mode_comes_from_the_left_operand() {
    cases(200, |rng| {
        let (a, b) = pair(rng);
        for Setting { control, bits, rounding } in settings() {
            let (x, y) = (Number::new(a, control), Number::new(b, Default::default()));
            let quotient = Real::of(a).over(&Real::of(b));
            assert_eq!((x / y).to_f80(), quotient.round(bits, rounding).value);
            let single = Real::of(a).round_to(24, 127, rounding).value;
            assert_eq!([f80(x.to_f32().into()), x.spill().to_f80()], [single; 2]);
            assert_eq!(f80(x.to_f64()), Real::of(a).round_to(53, 1023, rounding).value);
            let third = real(1, 0).over(&real(3, 0)).round(bits, rounding).value;
            assert_eq!((x.load(1.0) / x.load_integer(3)).to_f80(), third);
        }
    });
}

#[test]
fn the_exponent_stays_wide_until_a_spill() {
    let huge = Pc24::from(f32::MAX) * 4.0;
    assert_eq!((huge / 4.0).to_f32(), f32::MAX);
    assert_eq!((huge.spill() / 4.0).to_f32(), f32::INFINITY);
}

#[test]
fn comparisons_and_signs_are_those_of_f32() {
    cases(3000, |rng| {
        let (a, other) = (any_f32(rng), any_f32(rng));
        let x = Pc24::from(a);
        for b in [other, a, -a] {
            let y = Pc24::from(b);
            assert_eq!([x.partial_cmp(&y), x.partial_cmp(&b)], [a.partial_cmp(&b); 2], "{a} {b}");
            assert_eq!([x == y, x == b], [a == b; 2], "{a} {b}");
        }
        if !a.is_nan() {
            assert_eq!([(-x).to_f80(), x.abs().to_f80()], [-a, a.abs()].map(|a| f80(a.into())));
        }
    });
}

#[test]
fn integers_load_exactly_and_casts_wrap() {
    assert_eq!(Pc24::from(i32::MAX).to_f64(), 2_147_483_647.0);
    assert_eq!([-2.75, 3e9, f32::NAN].map(|x| Pc24::from(x).ftol()), [-2, -1_294_967_296, 0]);
    assert_eq!(Pc24::from(-2.75).to_string(), "-2.75");
}

#[test]
fn trigonometry_stays_wider_than_the_precision() {
    cases(300, |rng| {
        let [y, x] = [(); 2].map(|()| Pc24::from(within(rng, -4..=4)).spill());
        let (b, a) = (y.to_f64(), x.to_f64());
        for (got, native) in [(x.sin(), a.sin()), (x.cos(), a.cos()), (y.atan2(x), b.atan2(a))] {
            // The C library's last bits vary, but 24 bits would be off by about 1e-8.
            assert!((got.to_f64() - native).abs() < 1e-14, "{b} {a}: {got} for {native}");
        }
    });
    let beyond = Pc24::from(1e19);
    assert_eq!([beyond.sin().to_f80(), beyond.cos().to_f80()], [f80(1e19); 2]);
}

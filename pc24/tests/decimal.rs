//! Parsing and printing, against exact arithmetic, `rustc_apfloat` and Rust's own conversions.

use num_bigint::BigInt;
use pc24::{F80, ParseError, Rounding};
use rand::RngExt;
use rustc_apfloat::Float;
use rustc_apfloat::ieee::X87DoubleExtended;

use crate::common::operands::{any_f64, number, pick, within};
use crate::common::real::{Real, f80, real};
use crate::common::*;

const LARGEST: F80 = F80::from_parts(false, 0x7ffe, u64::MAX);
const LEAST: F80 = F80::from_bits(1);
const EDGES: [F80; 7] = [
    LEAST,
    F80::from_bits(2),
    F80::from_parts(false, 0, TOP_BIT - 1),
    F80::from_parts(false, 0, TOP_BIT),
    F80::from_parts(false, 1, TOP_BIT),
    F80::from_parts(false, 1, u64::MAX),
    LARGEST,
];

fn parse(text: &str) -> F80 {
    text.parse().unwrap_or_else(|_| panic!("{text:?} was refused"))
}

fn power_of(base: u32, exponent: i64) -> BigInt {
    BigInt::from(base).pow(exponent.max(0) as u32)
}

/// `digits` × 10^`power`, with enough bits to round.
fn value(digits: &BigInt, power: i64) -> Real {
    real(digits * power_of(5, power), power).over(&real(power_of(5, -power), 0))
}

fn nearest(x: &Real) -> F80 {
    x.round(64, Rounding::Nearest).value
}

/// The digits and the power of ten of a decimal, without its trailing zeros.
fn dissect(text: &str) -> (BigInt, i64) {
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    let digits = digits.trim_end_matches('0');
    let places = digits.len() as i64 - whole.len() as i64;
    (digits.parse().unwrap(), exponent.parse::<i64>().unwrap() - places)
}

#[test]
fn parsing_rounds_to_nearest() {
    cases(2500, |rng| {
        let length = pick(rng, &[1, 3, 19, 20, 21, 40, 300]);
        let digits: String = (0..length).map(|_| rng.random_range('0'..='9')).collect();
        let (point, anywhere) = (rng.random_range(0..=length), rng.random_range(-5000..5000));
        let magnitude = pick(rng, &[0, 0, 0, 20, -300, anywhere, 4932, -4932, -4950]);
        let exponent = magnitude + rng.random_range(-3..=3) - point as i64;
        let sign = pick(rng, &["", "+", "-"]);
        let text = format!("{sign}{}.{}e{exponent}", &digits[..point], &digits[point..]);
        let exact = value(&digits.parse().unwrap(), exponent - (length - point) as i64);
        assert_eq!(parse(&text), nearest(&exact).with_sign(sign == "-"), "{text}");
    });
}

#[test]
fn parsing_agrees_with_apfloat() {
    cases(1500, |rng| {
        let digits = rng.random::<u128>() >> rng.random_range(0..128);
        let limit = pick(rng, &[30, 30, 400, 4990]);
        let text = format!("{digits}e{}", rng.random_range(-limit..limit));
        let expected: X87DoubleExtended = text.parse().unwrap();
        assert_eq!(parse(&text).to_bits(), expected.to_bits(), "{text}");
    });
}

/// A tie near the bottom of the range has over 11,000 digits, and the last one decides.
#[test]
fn ties_go_to_even_and_any_later_digit_breaks_them() {
    let check = |x: F80| {
        let below = Real::of(x);
        let half = real(1, below.scale - 1);
        let (tie, above) = (&below + &half, &below + &half.scaled(1));
        let digits = &tie.whole * power_of(5, -tie.scale) * power_of(2, tie.scale);
        let (power, under) = (tie.scale.min(0), &digits - 1);
        for (text, expected) in [
            (format!("{digits}e{power}"), &tie),
            (format!("{digits}.{}e{power}", "0".repeat(50)), &tie),
            (format!("{digits}.{}1e{power}", "0".repeat(50)), &above),
            (format!("{under}.{}e{power}", "9".repeat(50)), &below),
        ] {
            assert_eq!(parse(&text), nearest(expected), "beside {x:?}");
        }
    };
    EDGES.into_iter().chain([F80::ZERO]).for_each(check);
    cases(20, |rng| check(number(rng).abs()));
    cases(300, |rng| check(within(rng, -200..=200).abs()));
}

#[test]
fn every_f64_reads_exactly_from_its_full_expansion() {
    cases(500, |rng| {
        let x = any_f64(rng);
        if !x.is_nan() {
            assert_eq!(parse(&format!("{x:.800e}")), f80(x), "{x:e}");
        }
    });
}

#[test]
fn huge_exponents_and_long_inputs() {
    let (zeros, nines) = ("0".repeat(100_000), "9".repeat(100_000));
    // 2^64 + 1 is half-way between two values.
    let (tie, even, odd) = ("18446744073709551617", real(1, 64), real(TOP_BIT + 1, 1));
    for (text, expected) in [
        ("1e4933".into(), F80::INFINITY),
        ("-1e2147483648".into(), -F80::INFINITY),
        ("1e4294967296".into(), F80::INFINITY),
        ("-1e-4294967297".into(), -F80::ZERO),
        ("1e-4951".into(), F80::ZERO),
        ("2e-4951".into(), LEAST),
        (format!("1e{nines}"), F80::INFINITY),
        (format!("1e-{nines}"), F80::ZERO),
        (format!("0e{nines}"), F80::ZERO),
        (format!("1e{zeros}1"), f80(10.0)),
        (format!("{zeros}1.{zeros}"), F80::ONE),
        (format!("1{zeros}e-100000"), F80::ONE),
        (format!("0.{zeros}1e100001"), F80::ONE),
        (format!("0.{nines}"), F80::ONE),
        (format!("{tie}.{zeros}"), even.pack()),
        (format!("{tie}.{zeros}1"), odd.pack()),
        (format!("{tie}.{zeros}10"), odd.pack()),
        (nines.clone(), F80::INFINITY),
    ] {
        assert_eq!(parse(&text), expected, "{text:.40}");
    }
    // The most digits at the most extreme powers need the most room.
    for power in (-4965..-4945).chain(4928..4936).chain(4955..4965) {
        let text = format!("0.{}e{power}", &nines[..12_000]);
        assert_eq!(parse(&text), nearest(&value(&1.into(), power)), "at 1e{power}");
    }
}

#[test]
fn the_grammar_is_that_of_f64() {
    let pieces =
        ["0", "1", "25", ".", ".", "e", "E", "+", "-", "inf", "INITY", "NaN", " ", "_", "é", "٣"];
    cases(30_000, |rng| {
        let text: String = (0..rng.random_range(0..6)).map(|_| pick(rng, &pieces)).collect();
        let (got, native) = (text.parse::<F80>(), text.parse::<f64>());
        assert_eq!(got.is_ok(), native.is_ok(), "{text:?}");
        if let (Ok(got), Ok(native)) = (got, native) {
            assert_eq!(got.is_negative(), native.is_sign_negative(), "{text:?}");
            // Rounding twice can miss the nearest f64, as it does for 1e126, but not both neighbours.
            let beside = [Rounding::Down, Rounding::Up].map(|rounding| got.to_f64(rounding).value);
            assert!(beside.contains(&native) || got.is_nan() && native.is_nan(), "{text:?}");
        }
    });
}

#[test]
fn raw_bits_need_exactly_20_digits() {
    cases(500, |rng| {
        let bits = rng.random::<u128>() >> 48;
        let x = F80::from_bits(bits);
        assert_eq!(format!("{x:?}"), format!("{:04x}:{:016x}", bits >> 64, bits as u64));
        for text in [format!("{bits:#022x}"), format!("0x{bits:020X}"), format!("{x:?}")] {
            assert_eq!(parse(&text), x, "{text}");
        }
    });
    for text in [
        "0x",
        ":",
        "0x3fff800000000000000",
        "0x3fff80000000000000000",
        "-0x3fff8000000000000000",
        "0x+fff8000000000000000",
        "0x3ffé800000000000000",
        "0x3fff:8000000000000000",
        "3ff:f8000000000000000",
        "03fff:8000000000000000",
        "3fff:800000000000000g",
        "3fff:8000000000000000000000000000000000000000",
    ] {
        assert_eq!(text.parse::<F80>(), Err(ParseError), "{text}");
    }
    assert!(ParseError.to_string().contains("20 hexadecimal digits"));
}

#[test]
fn printing_gives_the_nearest_of_the_shortest_decimals() {
    let check = |x: F80| {
        let (text, exact) = (x.to_string(), Real::of(x));
        let (digits, power) = dissect(&text);
        let reads_back = |digits: &BigInt, power| nearest(&value(digits, power)) == exact.pack();
        assert!(reads_back(&digits, power), "{x:?} as {text}");
        assert_eq!(parse(&text), exact.pack(), "{x:?} as {text}");
        for step in [-1, 0, 1] {
            assert!(!reads_back(&(&digits / 10 + step), power + 1), "{text} is too long");
            // Scaled to stay exact, so that a tie is seen as one.
            let miss = |digits: &BigInt| {
                let scaled = &exact * &real(power_of(10, -power), 0);
                (&real(digits * power_of(10, power), 0) - &scaled).abs()
            };
            let rival = &digits + step;
            assert!(!reads_back(&rival, power) || miss(&rival) >= miss(&digits), "{text} is off");
        }
    };
    EDGES.into_iter().for_each(check);
    // Below a power of two the gap is half as wide.
    (-300..300).for_each(|power| check(real(1, power).pack()));
    cases(200, |rng| check(number(rng)));
    cases(1500, |rng| check(within(rng, -90..=90)));
}

#[test]
fn short_decimals_print_as_they_were_written() {
    cases(1500, |rng| {
        let digits = rng.random_range(1..10_u64.pow(18)) >> rng.random_range(0..60) | 1;
        let limit = pick(rng, &[25, 25, 25, 25, 25, 300, 300, 4900]);
        let text = format!("{digits}e{}", rng.random_range(-limit..limit));
        let (digits, power) = dissect(&text);
        assert_eq!(dissect(&nearest(&value(&digits, power)).to_string()), (digits, power));
    });
}

#[test]
fn printed_forms() {
    for text in [
        "0.0",
        "-0.0",
        "1.0",
        "-1200.0",
        "0.1",
        "12.0625",
        "0.0001",
        "0.00012345678901234567",
        "9.9e-5",
        "-1e-5",
        "100000000000000000000.0",
        "1e21",
        "1.05e4000",
        "inf",
        "-inf",
    ] {
        let x = F80::from_bits(text.parse::<X87DoubleExtended>().unwrap().to_bits());
        assert_eq!(x.to_string(), text);
    }
    assert_eq!([QUIET_NAN, -SIGNALING_NAN].map(|x| x.to_string()), ["NaN"; 2]);
    assert_eq!((-UNNORMAL).to_string(), "bfff:4000000000000000");
}

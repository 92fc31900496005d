//! A second opinion on the arithmetic, from Berkeley SoftFloat. Its crate builds on x86-64 Linux.

use pc24::{Class, F80, Flags, Rounding};
use softfloat_sys as sf;

use crate::common::operands::{anything, pair};
use crate::common::*;

/// In the order of SoftFloat's bits. It has neither the denormal flag nor C1.
const FLAGS: [Flags; 5] =
    [Flags::INEXACT, Flags::UNDERFLOW, Flags::OVERFLOW, Flags::ZERO_DIVIDE, Flags::INVALID];

fn check(a: F80, b: F80) {
    // SoftFloat gives these encodings no meaning, and its choice between two NaNs is not the x87's.
    let odd = |x: F80| matches!(x.class(), Class::Unsupported | Class::PseudoDenormal);
    if odd(a) || odd(b) || a.is_nan() && b.is_nan() {
        return;
    }
    let [x, y] = [a, b]
        .map(|x| sf::extFloat80_t { signif: x.significand(), signExp: (x.to_bits() >> 64) as u16 });
    for Setting { control, bits, rounding } in settings() {
        let mode = match rounding {
            Rounding::Nearest => 0,
            Rounding::Chop => 1,
            Rounding::Down => 2,
            Rounding::Up => 3,
        };
        let width = match bits {
            24 => 32,
            53 => 64,
            _ => 80,
        };
        let ours = [F80::add, F80::sub, F80::mul, F80::div, |a, _, control| F80::sqrt(a, control)];
        for (index, operation) in ours.into_iter().enumerate() {
            // SAFETY: these functions take plain values, and their state is thread-local.
            let (result, raised) = unsafe {
                sf::softfloat_roundingMode_write_helper(mode);
                sf::extF80_roundingPrecision_write_helper(width);
                sf::softfloat_exceptionFlags_write_helper(0);
                let result = match index {
                    0 => sf::extF80_add(x, y),
                    1 => sf::extF80_sub(x, y),
                    2 => sf::extF80_mul(x, y),
                    3 => sf::extF80_div(x, y),
                    _ => sf::extF80_sqrt(x),
                };
                (result, sf::softfloat_exceptionFlags_read_helper())
            };
            let expected = flagged(
                F80::from_bits(u128::from(result.signExp) << 64 | u128::from(result.signif)),
                (0..5).map(|bit| flag_if(FLAGS[bit], raised >> bit & 1 != 0)).collect(),
            );
            let got = operation(a, b, control);
            let got = flagged(got.value, got.flags - Flags::DENORMAL - Flags::ROUNDED_UP);
            assert_eq!(got, expected, "operation {index} of {a:?} and {b:?} under {control}");
        }
    }
}

#[test]
fn the_five_operations_agree() {
    cases(10_000, |rng| {
        let (a, b) = pair(rng);
        check(a, b);
        check(anything(rng), anything(rng));
    });
}

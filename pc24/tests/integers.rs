//! Loads and stores of binary and packed decimal integers, and `frndint`.

use pc24::{ControlWord, F80, Flagged, Flags, Rounding};
use rand::RngExt;

use crate::common::operands::{neighbour, number, pick, within};
use crate::common::real::{Real, real};
use crate::common::unit::{Unit, holding, slash};
use crate::common::*;

const BCD_LIMIT: i128 = 10_i128.pow(18);
const FBLD: u16 = slash(0xdf, 4);
const FBSTP: u16 = slash(0xdf, 6);

fn operand(rng: &mut Rng) -> F80 {
    let limit = pick(rng, &[1 << 15, 1 << 31, 1 << 63, BCD_LIMIT]);
    let beside = real(4 * limit + rng.random_range(-6..=6), -2).round(64, Rounding::Nearest).value;
    match rng.random_range(0..8) {
        0 => pick(rng, &[F80::ZERO, F80::INFINITY, QUIET_NAN, UNNORMAL]).with_sign(rng.random()),
        1 => number(rng),
        2 | 3 => neighbour(rng, beside),
        _ => within(rng, -3..=65),
    }
}

/// `x` rounded to an integer, if that is in `range`.
fn integer(x: F80, rounding: Rounding, range: std::ops::Range<i128>) -> Option<Flagged<i128>> {
    let rounded = Real::of(x).count(0, rounding);
    let value = i128::try_from(rounded.value).ok().filter(|n| x.is_finite() && range.contains(n));
    Some(flagged(value?, rounded.flags))
}

/// Decimal digits, read as hexadecimal ones, are packed decimal.
fn bcd(negative: bool, magnitude: u128) -> [u8; 10] {
    let digits = u128::from_str_radix(&magnitude.to_string(), 16).unwrap();
    (digits | u128::from(negative) << 79).to_le_bytes()[..10].try_into().unwrap()
}

#[test]
fn loads_are_exact_even_at_24_bits() {
    cases(2000, |rng| {
        let (random, shift) = (rng.random::<i64>(), rng.random_range(0..64));
        for (code, size) in [(slash(0xdf, 0), 2), (slash(0xdb, 0), 4), (slash(0xdf, 5), 8)] {
            let n = pick(rng, &[random, random >> shift, i64::MIN, i64::MAX]) >> (64 - 8 * size);
            let mut fpu = holding(ControlWord::PC24, &[]);
            fpu.run_on(code, &mut n.to_le_bytes()[..size]);
            assert_eq!((fpu.stack(), fpu.flags()), (vec![real(n, 0).pack()], 0), "{n}");
        }
    });
}

#[test]
fn stores_round_or_give_the_indefinite() {
    // The opcode, its size, whether it pops and whether it truncates.
    let forms = [
        (slash(0xdf, 2), 2, false, false),
        (slash(0xdb, 2), 4, false, false),
        (slash(0xdf, 3), 2, true, false),
        (slash(0xdb, 3), 4, true, false),
        (slash(0xdf, 7), 8, true, false),
        (slash(0xdf, 1), 2, true, true),
        (slash(0xdb, 1), 4, true, true),
        (slash(0xdd, 1), 8, true, true),
    ];
    let all: Vec<_> = settings().collect();
    cases(6000, |rng| {
        let (x, Setting { control, rounding, .. }) = (operand(rng), pick(rng, &all));
        for (code, size, pops, truncates) in forms {
            let limit = 1 << (8 * size - 1);
            let rounding = if truncates { Rounding::Chop } else { rounding };
            let expected =
                integer(x, rounding, -limit..limit).unwrap_or(flagged(-limit, Flags::INVALID));
            let (mut fpu, mut memory) = (holding(control, &[x]), vec![0x55; size]);
            fpu.run_on(code, &mut memory);
            assert_eq!(
                (&memory[..], fpu.flags(), fpu.is_empty(0)),
                (&expected.value.to_le_bytes()[..size], expected.flags.bits(), pops),
                "{code:x} of {x:?} under {control}"
            );
        }
    });
}

#[test]
fn packed_decimals_load_exactly() {
    cases(2000, |rng| {
        let magnitude = rng.random_range(0..BCD_LIMIT as u128) >> rng.random_range(0..64);
        let negative = rng.random();
        let mut bytes = bcd(negative, magnitude);
        // The manual says that the rest of the sign's byte does not matter.
        bytes[9] |= rng.random::<u8>() >> 1;
        let mut fpu = holding(ControlWord::PC24, &[]);
        fpu.run_on(FBLD, &mut bytes);
        let expected = real(magnitude, 0).pack().with_sign(negative);
        assert_eq!((fpu.stack(), fpu.flags()), (vec![expected], 0), "{bytes:x?}");
    });
}

#[test]
fn packed_decimal_stores_round_or_give_the_indefinite() {
    let indefinite = flagged([0, 0, 0, 0, 0, 0, 0, 0xc0, 0xff, 0xff], Flags::INVALID);
    cases(1500, |rng| {
        let x = operand(rng);
        for Setting { control, rounding, .. } in settings().step_by(4) {
            let expected = integer(x, rounding, 1 - BCD_LIMIT..BCD_LIMIT)
                .map_or(indefinite, |n| n.map(|n| bcd(x.is_negative(), n.unsigned_abs())));
            let mut fpu = holding(control, &[x]);
            assert_eq!(
                (fpu.stored(FBSTP), fpu.status().bits()),
                (expected.value, expected.flags.bits()),
                "{x:?} under {control}"
            );
        }
    });
}

#[test]
fn frndint_keeps_the_sign() {
    cases(4000, |rng| {
        let x = Some(operand(rng)).filter(|x| x.is_finite()).unwrap_or(F80::ONE);
        for rounding in Rounding::ALL {
            let whole = Real::of(x).count(0, rounding);
            let expected = whole.map(|n| real(n, 0).pack().with_sign(x.is_negative()));
            let expected = noting_denormals(expected, &[x]);
            assert_eq!(x.round_to_integer(rounding), expected, "{x:?} {rounding:?}");
        }
    });
    assert_eq!((-F80::INFINITY).round_to_integer(Rounding::Chop), exact(-F80::INFINITY));
}

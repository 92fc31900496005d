//! Loads and stores of f32, f64 and 80-bit values.

use pc24::{ControlWord, F80, Flagged, Flags, Rounding};

use crate::common::operands::{any_f32, any_f64, anything, number};
use crate::common::real::{Real, f80};
use crate::common::unit::{Unit, holding, slash};
use crate::common::*;

#[test]
fn loads_are_exact_even_at_24_bits() {
    let check = |code, bytes: &mut [u8], x: f64, denormal, direct: Flagged<F80>| {
        if x.is_nan() {
            return;
        }
        let expected = flagged(f80(x), flag_if(Flags::DENORMAL, denormal));
        assert_eq!(direct, expected, "{x:e}");
        let mut fpu = holding(ControlWord::PC24, &[]);
        fpu.run_on(code, bytes);
        assert_eq!((fpu.stack(), fpu.flags()), (vec![expected.value], expected.flags.bits()));
    };
    cases(5000, |rng| {
        let (x, y) = (any_f32(rng), any_f64(rng));
        check(slash(0xd9, 0), &mut x.to_le_bytes(), x.into(), x.is_subnormal(), F80::from_f32(x));
        check(slash(0xdd, 0), &mut y.to_le_bytes(), y, y.is_subnormal(), F80::from_f64(y));
    });
}

#[test]
fn stores_round_once() {
    cases(8000, |rng| {
        let x = number(rng);
        for rounding in Rounding::ALL {
            let single = x.to_f32(rounding).map(|stored| f80(stored.into()));
            assert_eq!(single, Real::of(x).round_to(24, 127, rounding), "{x:?} {rounding:?}");
            let double = x.to_f64(rounding).map(f80);
            assert_eq!(double, Real::of(x).round_to(53, 1023, rounding), "{x:?} {rounding:?}");
        }
    });
}

#[test]
fn zeros_and_infinities_are_stored_as_they_are() {
    for x in [0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY] {
        assert_eq!(f80(x).to_f64(Rounding::Chop).map(f64::to_bits), exact(x.to_bits()));
        assert_eq!(f80(x).to_f32(Rounding::Up).map(f32::to_bits), exact((x as f32).to_bits()));
    }
}

#[test]
fn a_load_quiets_a_nan_and_keeps_its_payload() {
    let (quiet, signaling) = (0xffff_c000_0100_0000_0000, 0xffff_8000_0100_0000_0000);
    let [quiet, signaling] = [quiet, signaling].map(F80::from_bits);
    let (single, double) = (f32::from_bits(0xff80_0001), f64::from_bits(0xfff0_0000_2000_0000));
    assert_eq!(F80::from_f32(f32::from_bits(0xffc0_0001)), exact(quiet));
    assert_eq!([F80::from_f32(single), F80::from_f64(double)], [flagged(quiet, Flags::INVALID); 2]);
    assert_eq!([F80::widen_f32(single), F80::widen_f64(double)], [exact(signaling); 2]);
    let mut fpu = holding(ControlWord::PC24, &[]);
    fpu.run_on(slash(0xd9, 0), &mut single.to_le_bytes());
    fpu.run_on(slash(0xdd, 0), &mut double.to_le_bytes());
    assert_eq!((fpu.stack(), fpu.flags()), (vec![quiet; 2], 0x0001));
}

#[test]
fn a_store_truncates_a_nan() {
    for (x, single, double, flags) in [
        (0x7fff_dfff_ffff_ffff_ffff, 0x7fdf_ffff, 0x7ffb_ffff_ffff_ffff, Flags::empty()),
        (SIGNALING_NAN.to_bits(), 0x7fc0_0000, 0x7ff8 << 48, Flags::INVALID),
        (UNNORMAL.to_bits(), 0xffc0_0000, 0xfff8 << 48, Flags::INVALID),
    ] {
        let x = F80::from_bits(x);
        assert_eq!(x.to_f32(Rounding::Up).map(f32::to_bits), flagged(single, flags));
        assert_eq!(x.to_f64(Rounding::Up).map(f64::to_bits), flagged(double, flags));
    }
}

#[test]
fn ten_byte_moves_change_no_bit_and_raise_nothing() {
    cases(1000, |rng| {
        let x = anything(rng);
        let mut bytes: [u8; 10] = x.to_bits().to_le_bytes()[..10].try_into().unwrap();
        let mut fpu = holding(ControlWord::PC24, &[]);
        fpu.run_on(slash(0xdb, 5), &mut bytes);
        assert_eq!(fpu.stack(), [x]);
        assert_eq!((fpu.stored(slash(0xdb, 7)), fpu.status().bits()), (bytes, 0));
    });
}

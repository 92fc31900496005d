//! Every form of compare, and `fxam`.

use std::cmp::Ordering;

use pc24::fpu::Eflags;
use pc24::{Class, ControlWord, F80, Flagged, Flags, StatusWord};
use rand::RngExt;

use crate::common::operands::{anything, pair, pick};
use crate::common::real::{Real, f80};
use crate::common::unit::{C0, C1, C2, C3, Unit, holding, slash};
use crate::common::*;

fn order(a: F80, b: F80, quiet: bool) -> Flagged<Option<Ordering>> {
    let either = |class| a.class() == class || b.class() == class;
    if either(Class::SignalingNan) || either(Class::Unsupported) {
        return flagged(None, Flags::INVALID);
    }
    if either(Class::QuietNan) {
        return flagged(None, flag_if(Flags::INVALID, !quiet));
    }
    // Read as a number, an infinity's encoding is larger than any other.
    noting_denormals(exact(Real::of(a).partial_cmp(&Real::of(b))), &[a, b])
}

fn codes(order: Option<Ordering>) -> u16 {
    match order {
        Some(Ordering::Greater) => 0,
        Some(Ordering::Less) => C0,
        Some(Ordering::Equal) => C3,
        None => C3 | C2 | C0,
    }
}

fn operands(rng: &mut Rng) -> (F80, F80) {
    let (a, b) = if rng.random() { pair(rng) } else { (anything(rng), anything(rng)) };
    // A pseudo-denormal equals the same significand at exponent 1.
    let twin = F80::from_parts(a.is_negative(), a.biased_exponent().max(1), a.significand());
    (a, pick(rng, &[b, b, b, twin, -a]))
}

#[test]
fn register_compares_set_the_condition_codes() {
    // The opcode, whether a quiet NaN passes, and how many it pops. The last three are aliases.
    let forms = [
        (0xd8d1, false, 0),
        (0xd8d9, false, 1),
        (0xded9, false, 2),
        (0xdde1, true, 0),
        (0xdde9, true, 1),
        (0xdae9, true, 2),
        (0xdcd1, false, 0),
        (0xdcd9, false, 1),
        (0xded1, false, 1),
    ];
    cases(4000, |rng| {
        let ((a, b), (code, quiet, pops)) = (operands(rng), pick(rng, &forms));
        let mut fpu = holding(ControlWord::PC24, &[a, b]);
        fpu.set_status_bits(StatusWord::CODES, StatusWord::from_bits_retain(rng.random()));
        fpu.run(code);
        let expected = order(a, b, quiet);
        assert_eq!(fpu.flags(), codes(expected.value) | expected.flags.bits(), "{a:?} {b:?}");
        assert_eq!(fpu.stack(), [a, b][pops..], "{code:x}");
    });
}

#[test]
fn fcomi_sets_eflags_and_leaves_the_condition_codes() {
    let forms = [(0xdbf1, false, 0), (0xdff1, false, 1), (0xdbe9, true, 0), (0xdfe9, true, 1)];
    cases(2000, |rng| {
        let ((a, b), (code, quiet, pops)) = (operands(rng), pick(rng, &forms));
        let mut fpu = holding(ControlWord::PC24, &[a, b]);
        let (before, mut eflags) = (rng.random::<u16>() & (C0 | C2 | C3), Eflags::from_bits(!0));
        fpu.set_status_bits(StatusWord::CODES, StatusWord::from_bits_retain(before));
        fpu.run_with(code, &mut [], &mut eflags);
        let expected = order(a, b, quiet);
        // CF, PF and ZF lie where `fnstsw ax; sahf` would put C0, C2 and C3.
        assert_eq!(eflags.to_bits(), u32::from(codes(expected.value) >> 8 | 2), "{a:?} {b:?}");
        assert_eq!(fpu.flags(), before | expected.flags.bits(), "{a:?} {b:?}");
        assert_eq!(fpu.stack(), [a, b][pops..], "{code:x}");
    });
}

#[test]
fn ftst_compares_with_zero() {
    cases(500, |rng| {
        let x = anything(rng);
        let mut fpu = holding(ControlWord::PC24, &[x]);
        fpu.run(0xd9e4);
        let expected = order(x, F80::ZERO, false);
        assert_eq!(fpu.flags(), codes(expected.value) | expected.flags.bits(), "{x:?}");
    });
}

#[test]
fn a_denormal_in_memory_is_flagged_unless_the_compare_is_unordered() {
    for (x, expected) in [(F80::ONE, 0x0002), (QUIET_NAN, codes(None) | 0x0001)] {
        let mut fpu = holding(ControlWord::PC24, &[x]);
        fpu.run_on(slash(0xd8, 2), &mut 1_u32.to_le_bytes());
        assert_eq!(fpu.flags(), expected, "{x:?}");
    }
}

#[test]
fn fxam_names_each_class() {
    for (x, class) in [
        (UNNORMAL, 0),
        (QUIET_NAN, C0),
        (SIGNALING_NAN, C0),
        (f80(1.5), C2),
        (F80::INFINITY, C2 | C0),
        (F80::ZERO, C3),
        (F80::from_bits(1), C3 | C2),
    ] {
        for (x, sign) in [(x, 0), (-x, C1)] {
            let mut fpu = holding(ControlWord::PC24, &[x]);
            fpu.run(0xd9e5);
            assert_eq!(fpu.flags(), class | sign, "{x:?}");
            fpu.set_empty(0, true);
            fpu.run(0xd9e5);
            assert_eq!(fpu.flags(), C3 | C0 | sign, "{x:?} in an empty register");
        }
    }
}

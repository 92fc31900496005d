//! Moves on the register stack, and its faults, as Intel's manual describes them.

use pc24::fpu::{Eflags, Fpu};
use pc24::{ControlWord, F80, StatusWord};
use rand::RngExt;

use crate::common::real::f80;
use crate::common::unit::*;
use crate::common::{SIGNALING_NAN, UNNORMAL, cases};

const NAN: F80 = F80::INDEFINITE;

/// 1, 2, 3 and so on from ST0 down.
fn counting(depth: u8) -> Vec<F80> {
    (1..=depth).map(|n| f80(n.into())).collect()
}

/// The stack and the flags after `code`. C1 starts set, to show that it is written.
fn after(code: u16, values: &[F80]) -> (Vec<F80>, u16) {
    let mut fpu = holding(ControlWord::PC24, values);
    fpu.set_status_bits(StatusWord::C1, StatusWord::C1);
    fpu.run_on(code, &mut [0; 10]);
    (fpu.stack(), fpu.flags())
}

#[test]
fn moves_copy_any_pattern_and_raise_nothing() {
    let (a, b, c) = (SIGNALING_NAN, UNNORMAL, -F80::from_bits(1));
    let forms: [(&[u16], &[F80]); 5] = [
        (&[0xd9c2], &[c, a, b, c]),
        (&[0xd9ca, 0xddca, 0xdfca], &[c, b, a]),
        (&[0xddd2], &[a, b, a]),
        (&[0xddda, 0xd9da, 0xdfd2, 0xdfda], &[b, a]),
        (&[0xd9e0], &[-a, b, c]),
    ];
    for (codes, expected) in forms {
        for &code in codes {
            assert_eq!(after(code, &[a, b, c]), (expected.to_vec(), 0), "{code:x}");
        }
    }
    assert_eq!([after(0xd9e1, &[-a]), after(0xd9e1, &[a])], [(vec![a], 0), (vec![a], 0)]);
}

#[test]
fn ffree_and_the_rotations_move_no_value() {
    let full = counting(8);
    assert_eq!(after(0xddc2, &full).0, full[..2]);
    assert_eq!(after(0xdfc2, &full).0, full[1..2]);
    assert_eq!(after(0xd9f7, &full), ([&full[1..], &full[..1]].concat(), 0));
    assert_eq!(after(0xd9f6, &full), ([&full[7..], &full[..7]].concat(), 0));
}

#[test]
fn the_no_ops_change_nothing() {
    for code in [0xd9d0, 0xdbe0, 0xdbe1, 0xdbe4] {
        let mut fpu = holding(ControlWord::PC24, &counting(3));
        let before = fpu.clone();
        fpu.run(code);
        assert_eq!(fpu, before, "{code:x}");
    }
}

#[test]
fn a_push_onto_a_full_stack_gives_the_indefinite() {
    let full = counting(8);
    for code in [0xd9c1, 0xd9e8, slash(0xd9, 0), slash(0xdb, 5), slash(0xdf, 4), slash(0xdf, 5)] {
        assert_eq!(after(code, &full), ([&[NAN], &full[..7]].concat(), OVERFLOWED), "{code:x}");
    }
    for code in [0xd9f2, 0xd9f4, 0xd9fb] {
        let expected = [&[NAN, NAN], &full[1..7]].concat();
        assert_eq!(after(code, &full), (expected, OVERFLOWED), "{code:x}");
    }
}

#[test]
fn an_empty_operand_gives_the_indefinite() {
    let one = F80::ONE;
    let forms: [(&[u16], &[F80], &[F80]); 7] = [
        (&[0xd9e0, 0xd9e1, 0xd9f0, 0xd9fa, 0xd9fc, 0xd9fe, 0xd9ff, slash(0xd8, 0)], &[], &[NAN]),
        (&[0xd9f2, 0xd9f4, 0xd9fb, 0xd9c9], &[], &[NAN, NAN]),
        (&[0xd8c1, 0xdec1, 0xd9f1, 0xd9f3, 0xd9f5, 0xd9f8, 0xd9f9, 0xd9fd], &[one], &[NAN]),
        (&[0xdac1, 0xdbc1], &[one], &[NAN]),
        (&[0xd9c1, 0xd9c9], &[one], &[NAN, one]),
        (&[0xdcc1], &[one], &[one, NAN]),
        (&[0xddd9], &[], &[NAN]),
    ];
    for (codes, before, expected) in forms {
        for &code in codes {
            assert_eq!(after(code, before), (expected.to_vec(), UNDERFLOWED), "{code:x}");
        }
    }
}

#[test]
fn a_store_from_an_empty_register_writes_the_indefinite() {
    for (code, size, indefinite) in [
        (slash(0xd9, 3), 4, 0xffc0_0000_u128),
        (slash(0xdd, 3), 8, 0xfff8 << 48),
        (slash(0xdb, 7), 10, 0xffff_c000 << 48),
        (slash(0xdf, 6), 10, 0xffff_c000 << 48),
        (slash(0xdf, 3), 2, 1 << 15),
        (slash(0xdb, 3), 4, 1 << 31),
        (slash(0xdf, 7), 8, 1 << 63),
    ] {
        let (mut fpu, mut memory) = (Fpu::default(), [0; 16]);
        fpu.run_on(code, &mut memory[..size]);
        let got = (u128::from_le_bytes(memory), fpu.status().bits());
        assert_eq!(got, (indefinite, 0x0800 | UNDERFLOWED), "{code:x}");
    }
}

#[test]
fn a_compare_with_an_empty_register_is_unordered() {
    for code in [0xd8d1, 0xdde1] {
        assert_eq!(after(code, &[F80::ONE]).1, UNDERFLOWED | C0 | C2 | C3, "{code:x}");
    }
    assert_eq!(after(0xd9e4, &[]).1, UNDERFLOWED | C0 | C2 | C3);
    assert_eq!(after(0xdbf1, &[F80::ONE]).1, UNDERFLOWED);
    let mut eflags = Eflags::default();
    Fpu::default().run_with(0xdbe9, &mut [], &mut eflags);
    assert_eq!(eflags.to_bits(), 0x47);
}

#[test]
fn fcmov_tests_each_condition() {
    let values = counting(4);
    for bits in 0..0x100 {
        let [carry, parity, zero] = [0x01, 0x04, 0x40].map(|flag| bits & flag != 0);
        for (digit, holds) in (0..).zip([carry, zero, carry || zero, parity]) {
            for (opcode, moves) in [(0xda, holds), (0xdb, !holds)] {
                let (mut fpu, code) = (holding(ControlWord::PC24, &values), slash(opcode, digit));
                fpu.run_with(code | 0xc3, &mut [], &mut Eflags::from_bits(bits));
                let expected = [&[values[if moves { 3 } else { 0 }]], &values[1..]].concat();
                assert_eq!((fpu.stack(), fpu.flags()), (expected, 0), "{code:x} with {bits:x}");
            }
        }
    }
}

#[test]
fn exception_flags_stick_and_c1_does_not() {
    let mut fpu = holding(ControlWord::PC24, &[f80(1.0), f80(3.0), f80(0.0)]);
    // 1/3 rounds up at 24 bits. Then it is divided by zero.
    fpu.run(0xd8f1);
    assert_eq!(fpu.flags(), 0x0020 | C1);
    fpu.run(0xd8f2);
    assert_eq!(fpu.flags(), 0x0024);
}

/// Callers use these descriptions to skip checks, so they must match what running does.
#[test]
fn needs_pushes_and_pops_describe_every_instruction() {
    let reloads = [slash(0xd9, 4), slash(0xdd, 4), slash(0xdd, 6), 0xdbe3, 0xd9f6, 0xd9f7];
    for (code, instruction) in instructions().filter(|(code, _)| !reloads.contains(code)) {
        cases(40, |rng| {
            let mut fpu = holding(ControlWord::PC24, &counting(8));
            fpu.set_status(StatusWord::empty().with_top(rng.random()));
            (0..8).for_each(|index| fpu.set_empty(index, rng.random()));
            let before = fpu.clone();
            fpu.run_on(code, &mut [0; 28]);
            let top = before.status().top() + 8 + instruction.pops();
            assert_eq!(fpu.status().top(), (top - u8::from(instruction.pushes())) % 8, "{code:x}");
            // The alias `D9 D8+i` reads ST0 but does not fault without it.
            let unchecked = code & !7 == 0xd9d8 && before.is_empty(0);
            let troubled = fpu.flags() & 0x0040 != 0 || unchecked;
            assert_eq!(before.meets(instruction.needs()), !troubled, "{code:x} on {before:?}");
        });
    }
}
